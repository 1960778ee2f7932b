//! `asefile` trusts the sizes and indices that a file gives, and refuses some that Aseprite writes, such as those with
//! a color profile. So it is handed a copy with only the chunks that make the picture, each of them checked.
//! Catching its panics would not do instead: a failed allocation aborts, and on the web so does every panic.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Read,
};

use flate2::read::ZlibDecoder;
use quadrille_render::{Picture, PictureError};

use super::{
    Tag,
    bytes::{area, block, cut_off, dword, from, word},
    palette::{self, Palette},
};
use crate::{
    error::{Result, fail},
    import::context::is_aseprite,
};

const MAX_PIXELS: u64 = 1 << 27;
const MAX_LAYERS: usize = 1024;
const MAX_FRAMES: u16 = 4096;
/// In all of the tags together, repeats included.
const MAX_TAG_FRAMES: usize = u16::MAX as usize;

const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const TILESET: u16 = 0x2023;

#[derive(Default)]
pub(super) struct Screened {
    pub bytes: Vec<u8>,
    pub tags: Vec<Tag>,
    pub warnings: BTreeSet<&'static str>,
    frames: u16,
    frame: u16,
    pixel_bytes: u64,
    /// How many are to be unpacked or blended.
    pixels: u64,
    tag_frames: usize,
    /// Each one's depth among groups, and its tileset.
    layers: Vec<(u16, Option<u32>)>,
    /// Each one's number of tiles, and pixels in a tile.
    tilesets: BTreeMap<u32, (u64, u64)>,
    /// The pixels that drawing a cel takes, by frame and layer.
    cels: BTreeMap<(u16, u16), u64>,
}

fn unpack(packed: &[u8], length: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match ZlibDecoder::new(packed).take(length + 1).read_to_end(&mut bytes) {
        Ok(found) if found as u64 == length => Ok(bytes),
        Ok(_) => fail!("its pixels have the wrong length"),
        Err(error) => fail!("its pixels are damaged: {error}"),
    }
}

impl Screened {
    pub(super) fn new(file: &[u8]) -> Result<Self> {
        if !is_aseprite(file) {
            fail!("it is not an Aseprite file");
        }
        let (header, mut rest) = file.split_at_checked(128).ok_or_else(cut_off)?;
        let (frames, width, height) = (word(header, 6)?, word(header, 8)?.into(), word(header, 10)?.into());
        if u32::min(width, height) == 0 || width.max(height) > Picture::MAX_SIDE {
            fail!("{}", PictureError::Size(width, height));
        } else if !(1..=MAX_FRAMES).contains(&frames) {
            fail!("it has {frames} frames, but the limit is from 1 to {MAX_FRAMES}");
        }
        let mut own = Self {
            bytes: header.into(),
            frames,
            pixel_bytes: (word(header, 12)? / 8).into(),
            ..Self::default()
        };
        if !matches!(word(header, 12)?, 8 | 16 | 32) {
            fail!("its color depth is not 8, 16 or 32 bits");
        }
        own.spend(u64::from(frames) * area(header, 8)?)?;
        if header[34] != header[35] {
            own.warnings.insert("its pixels are not square, but are drawn so");
        }
        own.bytes[34..36].fill(1);
        let blends_groups = dword(header, 14)? & 2 != 0;
        for frame in 0..frames {
            own.frame = frame;
            let added = block(&mut rest, 16).and_then(|frame| own.add_frame(frame, blends_groups));
            added.map_err(|error| error.at(format_args!("frame {}", frame + 1)))?;
        }
        Ok(own)
    }

    fn spend(&mut self, pixels: u64) -> Result<()> {
        self.pixels = self.pixels.saturating_add(pixels);
        if self.pixels > MAX_PIXELS {
            fail!("its frames and cels are over the limit of {MAX_PIXELS} pixels");
        }
        Ok(())
    }

    fn add_frame(&mut self, frame: &[u8], blends_groups: bool) -> Result<()> {
        let (start, mut chunks, mut count) = (self.bytes.len(), &frame[16..], 0_u32);
        self.bytes.extend(&frame[..16]);
        let mut palette = Palette::default();
        while !chunks.is_empty() {
            let chunk = block(&mut chunks, 6)?;
            let (kind, mut data) = (word(chunk, 4)?, chunk[6..].to_vec());
            match kind {
                LAYER => self.layer(&mut data, blends_groups)?,
                CEL => self.cel(&data)?,
                TILESET => self.tileset(&data)?,
                _ if kind == palette::CHUNK || palette::OLD_CHUNKS.contains(&kind) => {
                    if self.frame == 0 {
                        palette.read(kind, &data)?;
                    } else if self.pixel_bytes == 1 {
                        self.warnings.insert("only its first frame's palette is used");
                    }
                    continue;
                }
                TAGS => {
                    self.read_tags(&data)?;
                    continue;
                }
                _ => continue,
            }
            self.bytes.extend(chunk[..6].iter().chain(&data));
            count += 1;
        }
        if let Some(chunk) = palette.to_chunk() {
            self.bytes.extend(chunk);
            count += 1;
        }
        let length = (self.bytes.len() - start) as u32;
        let header = &mut self.bytes[start..];
        header[..4].copy_from_slice(&length.to_le_bytes());
        header[6..8].fill(0);
        header[12..16].copy_from_slice(&count.to_le_bytes());
        Ok(())
    }

    fn layer(&mut self, data: &mut [u8], blends_groups: bool) -> Result<()> {
        const VISIBLE: u8 = 1;
        const REFERENCE: u8 = 64;
        let (kind, depth, name) = (word(data, 2)?, word(data, 4)?, word(data, 16)?);
        if self.layers.len() == MAX_LAYERS {
            fail!("it is over the limit of {MAX_LAYERS} layers");
        } else if depth > self.layers.last().map_or(0, |above| above.0 + 1) {
            fail!("a layer is in a group that is not there");
        }
        if data[0] & REFERENCE != 0 {
            data[0] &= !VISIBLE;
        }
        if kind == 1 && blends_groups && (word(data, 10)? != 0 || data[12] != 255) {
            self.warnings.insert("a group's own opacity and blend mode are not applied");
        }
        self.layers.push((depth, (kind == 2).then(|| dword(data, 18 + usize::from(name))).transpose()?));
        Ok(())
    }

    fn cel(&mut self, data: &[u8]) -> Result<()> {
        let layer = word(data, 0)?;
        let Some(&(_, tileset)) = self.layers.get(usize::from(layer)) else {
            fail!("a cel is in a layer that is not there")
        };
        if word(data, 9)? != 0 {
            self.warnings.insert("a cel's z-index is not applied");
        }
        let kind = word(data, 7)?;
        let pixels = match (kind, tileset.and_then(|id| self.tilesets.get(&id).copied())) {
            (0 | 2, _) => area(data, 16)?,
            (1, _) => match self.cels.get(&(word(data, 16)?, layer)) {
                Some(&pixels) => pixels,
                None => fail!("a cel is linked to one that is not there"),
            },
            (3, Some((count, pixels))) => (area(data, 16)? + count).saturating_mul(pixels),
            _ => fail!("a cel is of an unknown kind, or has no tileset"),
        };
        self.spend(pixels)?;
        self.cels.insert((self.frame, layer), pixels);
        if kind == 2 {
            unpack(from(data, 20)?, pixels * self.pixel_bytes)?;
        } else if let (3, Some(id)) = (kind, tileset) {
            let mask = dword(data, 22)?;
            for tile in unpack(from(data, 48)?, 4 * area(data, 16)?)?
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
            {
                if u64::from(tile & mask) >= self.tilesets[&id].0 {
                    fail!("tile {} is out of range of its tileset", tile & mask);
                }
                self.warnings.extend(
                    (tile & !mask != 0).then_some("flipped tiles in a tilemap layer are drawn unflipped"),
                );
            }
        }
        Ok(())
    }

    fn tileset(&mut self, data: &[u8]) -> Result<()> {
        let (flags, count, pixels) = (dword(data, 4)?, u64::from(dword(data, 8)?), area(data, 12)?);
        if flags & 2 == 0 {
            fail!("a tileset is kept in another file: embed it");
        } else if pixels == 0 || self.tilesets.insert(dword(data, 0)?, (count, pixels)).is_some() {
            fail!("a tileset is damaged");
        }
        self.spend(count * pixels)?;
        let start = 38 + usize::from(word(data, 32)?) + if flags & 1 == 0 { 0 } else { 8 };
        unpack(from(data, start)?, count * pixels * self.pixel_bytes).map(drop)
    }

    fn read_tags(&mut self, data: &[u8]) -> Result<()> {
        let mut rest = from(data, 10)?;
        for _ in 0..word(data, 0)? {
            let tag = rest.split_off(..19 + usize::from(word(rest, 17)?)).ok_or_else(cut_off)?;
            let (name, frames) = (String::from_utf8_lossy(&tag[19..]).into(), word(tag, 0)?..=word(tag, 2)?);
            if frames.is_empty() || *frames.end() >= self.frames {
                fail!("tag {name:?} is on frames that are not there");
            }
            let passes = word(tag, 5)?;
            self.tag_frames += frames.len() * usize::from(passes.max(1));
            if self.tag_frames > MAX_TAG_FRAMES {
                fail!("its tags are over the limit of {MAX_TAG_FRAMES} frames, repeats included");
            }
            self.tags.push(Tag {
                name,
                frames,
                backwards: tag[4] & 1 != 0,
                ping_pong: tag[4] & 2 != 0,
                passes,
            });
        }
        Ok(())
    }
}
