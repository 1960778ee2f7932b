//! Reading little-endian numbers and blocks that may not be there.

use crate::{LevelError, error::Result};

pub(super) fn from(bytes: &[u8], at: usize) -> Result<&[u8]> {
    bytes.get(at..).ok_or_else(cut_off)
}

pub(super) fn word(bytes: &[u8], at: usize) -> Result<u16> {
    from(bytes, at)?.first_chunk().map(|bytes| u16::from_le_bytes(*bytes)).ok_or_else(cut_off)
}

pub(super) fn dword(bytes: &[u8], at: usize) -> Result<u32> {
    Ok(u32::from(word(bytes, at)?) | u32::from(word(bytes, at + 2)?) << 16)
}

pub(super) fn area(bytes: &[u8], at: usize) -> Result<u64> {
    Ok(u64::from(word(bytes, at)?) * u64::from(word(bytes, at + 2)?))
}

/// Takes a frame or a chunk, which starts with its own length, off the front.
pub(super) fn block<'a>(bytes: &mut &'a [u8], header: usize) -> Result<&'a [u8]> {
    let length = dword(bytes, 0)? as usize;
    bytes.split_off(..length).filter(|_| length >= header).ok_or_else(cut_off)
}

pub(super) fn cut_off() -> LevelError {
    LevelError::new("the file is cut off or damaged")
}

pub(super) fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    bytes.split_off(..length).ok_or_else(cut_off)
}
