//! The framing of a replay file, which tells a cut from damage.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Replay, ReplayError};
use crate::state::checksum::Encoding;

pub(super) const MAGIC: &[u8; 8] = b"QDREPLAY";
/// Version 2 differs from 1 only in the [`Encoding`] of its checksums.
pub(super) const VERSION: u16 = 2;

/// Each chunk's hash is seeded with the one before, so that chunks cannot go missing or change places.
#[derive(Default)]
pub(super) struct Chain(u32);

impl Chain {
    fn link(&mut self, payload: &[u8]) -> [u8; 4] {
        self.0 = xxh3_64_with_seed(payload, self.0.into()) as u32;
        self.0.to_le_bytes()
    }

    /// The start of a file, up to the end of its header.
    pub(super) fn begin(&mut self, header: &[u8]) -> Vec<u8> {
        [&MAGIC[..], &VERSION.to_le_bytes(), &self.frame(header)].concat()
    }

    pub(super) fn frame(&mut self, payload: &[u8]) -> Vec<u8> {
        let length = payload.len() as u32;
        [&length.to_le_bytes()[..], &(!length).to_le_bytes(), payload, &self.link(payload)].concat()
    }
}

pub(super) struct Chunks<'a> {
    file_length: usize,
    rest: &'a [u8],
    /// Where the latest chunk starts.
    offset: usize,
    chain: Chain,
    pub(super) encoding: Encoding,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(file: &'a [u8]) -> Result<Self, ReplayError> {
        if file.iter().zip(MAGIC).any(|(found, wanted)| found != wanted) {
            return Err(ReplayError::NotAReplay);
        }
        let (version, rest) =
            file.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or(ReplayError::Empty)?;
        let offset = MAGIC.len();
        let encoding = match u16::from_le_bytes(*version) {
            0 => return Err(ReplayError::Damaged { offset, cause: "there is no format version 0".into() }),
            1 => Encoding::Version1,
            VERSION => Encoding::Version2,
            newer => return Err(ReplayError::Newer(newer)),
        };
        if file.len() > Replay::MAX_BYTES {
            return Err(ReplayError::TooLarge);
        }
        Ok(Self { file_length: file.len(), rest, offset, chain: Chain::default(), encoding })
    }

    /// The next payload, or `None` where the file stops, even in the middle of a chunk.
    pub(super) fn next(&mut self) -> Result<Option<&'a [u8]>, ReplayError> {
        self.offset = self.file_length - self.rest.len();
        let Some((&[a, b, c, d, e, f, g, h], body)) = self.rest.split_first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes([a, b, c, d]);
        if length != !u32::from_le_bytes([e, f, g, h]) {
            // After a power cut, a file system may show zeros where the last writes were to go.
            let unwritten = self.rest.iter().all(|byte| *byte == 0);
            return if unwritten { Ok(None) } else { Err(self.damaged("its length fails its check")) };
        }
        let Some((payload, after)) = body.split_at_checked(length as usize) else { return Ok(None) };
        let Some((hash, rest)) = after.split_first_chunk() else { return Ok(None) };
        if *hash != self.chain.link(payload) {
            return Err(self.damaged("its contents do not match their hash"));
        }
        self.rest = rest;
        Ok(Some(payload))
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub(super) fn damaged(&self, cause: impl ToString) -> ReplayError {
        ReplayError::Damaged { offset: self.offset, cause: cause.to_string() }
    }
}
