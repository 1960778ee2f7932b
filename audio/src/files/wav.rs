//! Uncompressed WAV. hound loses its place after a chunk of odd length, which editors write for their tags.

use std::{ops::Range, sync::Arc};

use kira::Frame;

use super::{CUT_OFF, check_finite, check_format};

const FRAMES_IN_A_BLOCK: usize = 2048;
/// A recorder that writes to a pipe cannot go back to fill in the length, and leaves one at least this large.
const UNKNOWN_LENGTH: u32 = 0x7fff_0000;
const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
/// The true format follows, 24 bytes into the chunk.
const EXTENSIBLE: u16 = 0xfffe;

pub(crate) struct Wav {
    bytes: Arc<[u8]>,
    format: Format,
    data: Range<usize>,
    next: usize,
}

#[derive(Clone, Copy)]
struct Format {
    sample_rate: u32,
    channels: usize,
    sample_bytes: usize,
    is_float: bool,
}

impl Wav {
    pub(super) fn open(bytes: Arc<[u8]>, start: usize) -> Result<Self, String> {
        if &array_at(&bytes, start + 8)? != b"WAVE" {
            return Err("it is a RIFF file, but not a WAV".into());
        }
        let format = Format::parse(&bytes[find_chunk(&bytes, start, b"fmt ")?])?;
        let data = find_chunk(&bytes, start, b"data")?;
        if format.is_float {
            let samples = bytes[data.clone()].chunks_exact(format.sample_bytes);
            check_finite(samples.map(|sample| format.sample(sample)))?;
        }
        Ok(Self { next: data.start, bytes, format, data })
    }

    pub(super) fn sample_rate(&self) -> u32 {
        self.format.sample_rate
    }

    pub(super) fn read(&mut self, frames: &mut Vec<Frame>) -> bool {
        let format = self.format;
        let frame_bytes = format.channels * format.sample_bytes;
        let block = self.bytes[self.next..self.data.end].chunks_exact(frame_bytes).take(FRAMES_IN_A_BLOCK);
        let count = block.len();
        frames.extend(block.map(|frame| {
            // In mono the first sample is also the last.
            let left = format.sample(&frame[..format.sample_bytes]);
            let right = format.sample(&frame[frame_bytes - format.sample_bytes..]);
            Frame::new(left, right)
        }));
        self.next += count * frame_bytes;
        count > 0
    }

    pub(super) fn rewind(&mut self) {
        self.next = self.data.start;
    }
}

impl Format {
    fn parse(chunk: &[u8]) -> Result<Self, String> {
        let number_at = |offset| array_at(chunk, offset).map(u16::from_le_bytes);
        let encoding = match number_at(0)? {
            EXTENSIBLE => number_at(24)?,
            plain => plain,
        };
        let channels = number_at(2)?;
        let sample_rate = u32::from_le_bytes(array_at(chunk, 4)?);
        let bits = number_at(14)?;
        check_format(channels, sample_rate)?;
        match (encoding, bits) {
            (INTEGER, 8..=32) | (FLOAT, 32 | 64) => Ok(Self {
                sample_rate,
                channels: channels.into(),
                sample_bytes: bits.div_ceil(8).into(),
                is_float: encoding == FLOAT,
            }),
            (INTEGER | FLOAT, _) => Err(format!("it has {bits} bits to a sample: save it with 16")),
            _ => Err(format!("it is a compressed WAV (format {encoding}): save it as PCM or Ogg Vorbis")),
        }
    }

    fn sample(self, bytes: &[u8]) -> f32 {
        // Placed at the top of 64 bits, integers of every width have one scale.
        let mut padded = [0; 8];
        padded[8 - bytes.len()..].copy_from_slice(bytes);
        let bits = u64::from_le_bytes(padded);
        match (self.is_float, bytes) {
            (true, [_, _, _, _]) => f32::from_bits((bits >> 32) as u32),
            (true, _) => f64::from_bits(bits) as f32,
            (false, [unsigned]) => f32::from(*unsigned) / 128.0 - 1.0,
            (false, _) => bits.cast_signed() as f32 / i64::MAX as f32,
        }
    }
}

/// Where the contents of the first chunk with this id lie.
fn find_chunk(bytes: &[u8], riff_start: usize, wanted: &[u8; 4]) -> Result<Range<usize>, String> {
    let mut at = riff_start + 12;
    loop {
        let id = array_at(bytes, at)?;
        let length = u32::from_le_bytes(array_at(bytes, at + 4)?);
        let start = at + 8;
        if &id == b"data" && &id == wanted && length >= UNKNOWN_LENGTH {
            return Ok(start..bytes.len());
        }
        let length = length as usize;
        if length > bytes.len() - start {
            return Err(CUT_OFF.into());
        }
        if &id == wanted {
            return Ok(start..start + length);
        }
        at = start + length.next_multiple_of(2);
    }
}

fn array_at<const N: usize>(bytes: &[u8], offset: usize) -> Result<[u8; N], &'static str> {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(CUT_OFF)
}
