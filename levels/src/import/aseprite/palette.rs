//! The colors of an indexed sprite. Aseprite draws an index past the palette as transparent, and `asefile` refuses
//! it, so `asefile` is given all 256.

use super::bytes::{dword, from, take, word};
use crate::error::{Result, fail};

pub(super) const CHUNK: u16 = 0x2019;
/// With 8 and with 6 bits to a channel.
pub(super) const OLD_CHUNKS: [u16; 2] = [0x0004, 0x0011];

#[derive(Default)]
pub(super) struct Palette {
    colors: Vec<[u8; 4]>,
    /// The old kinds of chunk count only in a file that lacks the new one.
    is_new: bool,
}

impl Palette {
    pub(super) fn read(&mut self, kind: u16, data: &[u8]) -> Result<()> {
        match kind {
            CHUNK => self.read_new(data),
            _ if self.is_new => Ok(()),
            _ => self.read_old(data, kind == OLD_CHUNKS[1]),
        }
    }

    fn read_new(&mut self, data: &[u8]) -> Result<()> {
        let indices = dword(data, 4)?..=dword(data, 8)?;
        if indices.is_empty() || *indices.end() > u16::MAX.into() {
            fail!("its palette is damaged");
        }
        self.is_new = true;
        let mut rest = from(data, 20)?;
        for index in indices {
            let entry = take(&mut rest, 6)?;
            self.set(index as usize, [entry[2], entry[3], entry[4], entry[5]]);
            let has_name = entry[0] & 1 != 0;
            if has_name {
                let length = word(rest, 0)?;
                take(&mut rest, 2 + usize::from(length))?;
            }
        }
        Ok(())
    }

    fn read_old(&mut self, data: &[u8], has_six_bits: bool) -> Result<()> {
        let widen = |channel: u8| if has_six_bits { channel << 2 | channel >> 4 } else { channel };
        let mut rest = from(data, 2)?;
        let mut first = 0;
        for _ in 0..word(data, 0)? {
            let packet = take(&mut rest, 2)?;
            first += usize::from(packet[0]);
            let count = if packet[1] == 0 { 256 } else { usize::from(packet[1]) };
            for (index, rgb) in (first..).zip(take(&mut rest, 3 * count)?.chunks(3)) {
                self.set(index, [widen(rgb[0]), widen(rgb[1]), widen(rgb[2]), 255]);
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, color: [u8; 4]) {
        if index < 256 {
            self.colors.resize(256, [0; 4]);
            self.colors[index] = color;
        }
    }

    /// A whole chunk with 256 colors, unless the file has no palette.
    pub(super) fn to_chunk(&self) -> Option<Vec<u8>> {
        let length = 6 + 20 + 6 * self.colors.len() as u32;
        let mut chunk = length.to_le_bytes().to_vec();
        chunk.extend(CHUNK.to_le_bytes());
        // The size, the first and last index, and eight spare bytes.
        chunk.extend([256_u32, 0, 255, 0, 0].map(u32::to_le_bytes).as_flattened());
        for color in &self.colors {
            chunk.extend([0, 0].iter().chain(color));
        }
        (!self.colors.is_empty()).then_some(chunk)
    }
}
