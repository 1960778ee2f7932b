//! The bytes of a slot. Numbers are little-endian.
//!
//! ```text
//! "QUADSLOT" | format: u32 | the game's version: u32 | length: u64 | MessagePack | XXH3 of all before it: u64
//! ```

use std::any::type_name;

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

use super::StorageError;

const MAGIC: &[u8; 8] = b"QUADSLOT";
const FORMAT_VERSION: u32 = 1;
/// Deep enough for any data that is not a linked list, and shallow enough for a browser's stack.
const MAX_NESTING: usize = 128;

/// A slot that an earlier version of the game wrote. See [`load_or_migrate`](super::Storage::load_or_migrate).
#[derive(Clone, Copy, Debug)]
pub struct OldSlot<'a> {
    name: &'a str,
    version: u32,
    value: &'a [u8],
}

impl OldSlot<'_> {
    /// The [version](super::Storage::with_version) that it was saved with.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Its value, as the type that it had then.
    ///
    /// # Errors
    /// If it is not a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, StorageError> {
        read_value(self.value).map_err(|cause| StorageError::WrongType {
            slot: self.name.into(),
            type_name: type_name::<T>(),
            cause,
        })
    }
}

fn read_value<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MAX_NESTING);
    T::deserialize(&mut reader).map_err(|error| error.to_string())
}

pub(super) fn encode<T: Serialize + DeserializeOwned>(version: u32, value: &T) -> Result<Vec<u8>, String> {
    let value = rmp_serde::to_vec_named(value).map_err(|error| error.to_string())?;
    // Found now, it costs the programmer a minute. Found on loading, it costs the player the slot.
    read_value::<T>(&value).map_err(|cause| format!("it would not load again: {cause}"))?;

    let mut bytes = MAGIC.to_vec();
    bytes.extend(FORMAT_VERSION.to_le_bytes());
    bytes.extend(version.to_le_bytes());
    bytes.extend((value.len() as u64).to_le_bytes());
    bytes.extend(value);
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    Ok(bytes)
}

pub(super) fn decode<'a>(name: &'a str, bytes: &'a [u8]) -> Result<OldSlot<'a>, StorageError> {
    let cut_off = || StorageError::CutOff { slot: name.into() };
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        let foreign = StorageError::Foreign { slot: name.into() };
        return Err(if MAGIC.starts_with(bytes) { cut_off() } else { foreign });
    };
    let (format, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
    if u32::from_le_bytes(*format) > FORMAT_VERSION {
        return Err(StorageError::Newer { slot: name.into() });
    }
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut_off)?;
    let (value, hash) = rest.split_last_chunk::<8>().ok_or_else(cut_off)?;
    if (value.len() as u64) < u64::from_le_bytes(*length) {
        return Err(cut_off());
    }
    if xxh3_64(&bytes[..bytes.len() - hash.len()]) != u64::from_le_bytes(*hash) {
        return Err(StorageError::Damaged { slot: name.into() });
    }
    Ok(OldSlot { name, version: u32::from_le_bytes(*version), value })
}
