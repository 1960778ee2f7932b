//! The cells of a tile layer, in each encoding.

use std::io::Read;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::{IVec2, UVec2};
use ruzstd::decoding::StreamingDecoder;

use super::{json::whole, node::Node};
use crate::{
    LevelError,
    error::{Result, fail},
    model::terrain::check_size,
};

/// A rectangle of the map's cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Area {
    pub corner: IVec2,
    pub size: UVec2,
}

impl Area {
    /// Of a chunk, a layer or the map.
    pub(super) fn of(node: &Node) -> Result<Self> {
        let size = check_size(node.required::<u32>("width")?.into(), node.required::<u32>("height")?.into())?;
        let corner = IVec2::new(node.int("x")?.unwrap_or(0), node.int("y")?.unwrap_or(0));
        if corner.as_i64vec2().abs().max_element() > 1 << 17 {
            fail!("it starts at {corner}, over the limit of {} cells from the origin", 1 << 17);
        }
        Ok(Self { corner, size })
    }

    /// What holds all of these, or `None` if there are none.
    pub(super) fn around<'a>(chunks: impl Iterator<Item = &'a Node>) -> Result<Option<Self>> {
        let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
        for chunk in chunks {
            let Self { corner, size } = Self::of(chunk)?;
            (min, max) = (min.min(corner), max.max(corner + size.as_ivec2()));
        }
        let size = (min.x <= max.x).then(|| check_size((max.x - min.x) as u64, (max.y - min.y) as u64));
        Ok(size.transpose()?.map(|size| Self { corner: min, size }))
    }

    pub(super) fn cells(self) -> usize {
        (self.size.x * self.size.y) as usize
    }
}

/// The global ids that `holder`, a layer or one of its chunks, has for `area`, row by row.
pub(super) fn decode(layer: &Node, holder: &Node, area: Area) -> Result<Vec<u32>> {
    let (text, cells) = (holder.text("data"), area.cells());
    // One more than fits is enough to know that there are too many.
    let gids: Vec<u32> = match layer.text("encoding") {
        "" | "csv" => {
            let number = |cell: &str| {
                let wrong =
                    |_| LevelError::new(format!("its data has `{:.20}` in place of a tile id", cell.trim()));
                whole(cell.trim()).parse().map_err(wrong)
            };
            text.trim().split_terminator(',').take(cells + 1).map(number).collect::<Result<_>>()?
        }
        "base64" => {
            let bytes = unpack(text, layer.text("compression"), 4 * (cells + 1))?;
            let (words, rest) = bytes.as_chunks();
            if !rest.is_empty() {
                fail!("its data has the wrong length: {} bytes, where a cell takes 4", bytes.len());
            }
            words.iter().copied().map(u32::from_le_bytes).collect()
        }
        other => fail!("its encoding {other:?} is not csv or base64"),
    };
    if gids.len() != cells {
        let found = if gids.len() > cells { "too many".into() } else { gids.len().to_string() };
        let UVec2 { x, y } = area.size;
        fail!("its data has the wrong length: {found} values for {x} x {y} = {cells} cells");
    }
    Ok(gids)
}

fn unpack(text: &str, compression: &str, limit: usize) -> Result<Vec<u8>> {
    let damaged = |error: &dyn std::error::Error| LevelError::new(format!("its data is damaged: {error}"));
    let packed = text.split_ascii_whitespace().collect::<String>();
    let packed = &BASE64_STANDARD.decode(packed).map_err(|error| damaged(&error))?[..];
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(|error| damaged(&error))?),
        other => fail!("its compression {other:?} is not zlib, gzip or zstd"),
    };
    let mut bytes = Vec::new();
    reader.take(limit as u64).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
