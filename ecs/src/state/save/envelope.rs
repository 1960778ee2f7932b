//! What saved games and storage slots are both wrapped in, and how both write values. Numbers are little-endian.
//!
//! ```text
//! magic: 8 bytes | format: u32 | tag: u32 | length: u64 | contents | XXH3 of all before it: u64
//! ```

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::message_pack::Reader;

const FORMAT_VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;

/// Why bytes are not a whole envelope.
#[derive(Clone, Copy, Debug)]
pub enum Flaw {
    /// They start with something else.
    Foreign,
    /// Their end is missing.
    CutOff,
    /// The hash differs.
    Damaged,
    /// The format is a later one.
    Newer,
}

/// Wraps a value. `capacity` is a guess at its size.
///
/// # Errors
/// What serde says.
pub fn seal(magic: &[u8; 8], tag: u32, value: &impl Serialize, capacity: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(capacity);
    bytes.extend(magic);
    bytes.extend(FORMAT_VERSION.to_le_bytes());
    bytes.extend(tag.to_le_bytes());
    bytes.resize(HEADER_BYTES, 0);
    write_value(value, &mut bytes)?;
    let length = (bytes.len() - HEADER_BYTES) as u64;
    bytes[HEADER_BYTES - 8..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

/// The tag and the contents.
///
/// # Errors
/// If the bytes are not just as they were sealed.
pub fn unseal<'a>(magic: &[u8; 8], bytes: &'a [u8]) -> Result<(u32, &'a [u8]), Flaw> {
    let Some(rest) = bytes.strip_prefix(magic) else {
        return Err(if magic.starts_with(bytes) { Flaw::CutOff } else { Flaw::Foreign });
    };
    let (format, rest) = rest.split_first_chunk().ok_or(Flaw::CutOff)?;
    if u32::from_le_bytes(*format) > FORMAT_VERSION {
        return Err(Flaw::Newer);
    }
    let (tag, rest) = rest.split_first_chunk().ok_or(Flaw::CutOff)?;
    let (length, rest) = rest.split_first_chunk().ok_or(Flaw::CutOff)?;
    let (contents, hash) = rest.split_last_chunk::<8>().ok_or(Flaw::CutOff)?;
    if (contents.len() as u64) < u64::from_le_bytes(*length) {
        return Err(Flaw::CutOff);
    }
    if xxh3_64(&bytes[..bytes.len() - hash.len()]) != u64::from_le_bytes(*hash) {
        return Err(Flaw::Damaged);
    }
    Ok((u32::from_le_bytes(*tag), contents))
}

/// Adds a value as MessagePack, with its fields by name.
///
/// It claims to be human-readable, which checksums do not. That is how a type whose checksum is only a digest knows
/// to write all of itself, however deep inside a game's own type it lies.
pub(crate) fn write_value(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<(), String> {
    let mut writer = rmp_serde::Serializer::new(bytes).with_struct_map().with_human_readable();
    value.serialize(&mut writer).map_err(|error| error.to_string())
}

/// Reads so many values that follow one another, and hands each over.
pub(crate) fn read_values<'a, T: Deserialize<'a>>(
    bytes: &'a [u8],
    count: usize,
    mut take: impl FnMut(T) -> Result<(), String>,
) -> Result<(), String> {
    let mut reader = Reader::new(bytes);
    (0..count).try_for_each(|_| take(T::deserialize(&mut reader).map_err(|error| error.to_string())?))
}

/// Reads the contents of an envelope.
///
/// # Errors
/// What serde says.
pub fn read_value<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    let mut found = None;
    read_values(bytes, 1, |value| {
        found = Some(value);
        Ok(())
    })?;
    Ok(found.expect("one was read"))
}
