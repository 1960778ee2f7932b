//! TTF and OTF files. Letters are read as they are first met, so a large font loads at once.

use std::sync::Mutex;

use glam::Vec2;
use rustc_hash::FxHashMap;
use ttf_parser::{
    GlyphId, RawFace, Tag,
    gpos::{PairAdjustment, PositioningSubtable},
};

use super::{
    face::{Bitmap, Face},
    outline::Outline,
};

/// A letter that claims to be larger than this is damaged, and counts as missing.
const MAX_EMS: f32 = 8.0;

pub(super) struct TrueType {
    font: ttf_parser::Face<'static>,
    advances: Mutex<FxHashMap<char, Option<f32>>>,
    kerning: Mutex<FxHashMap<[char; 2], f32>>,
}

impl TrueType {
    /// Keeps a copy of the bytes for good. The error is the cause, as the end of a sentence.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        check(bytes)?;
        let font = ttf_parser::Face::parse(bytes.to_vec().leak(), 0).map_err(damaged)?;
        Ok(Self { font, advances: Mutex::default(), kerning: Mutex::default() })
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.font.raw_face().data
    }

    fn ems(&self, units: impl Into<f32>) -> f32 {
        units.into() / f32::from(self.font.units_per_em())
    }

    fn glyph(&self, letter: char) -> Option<GlyphId> {
        self.font.glyph_index(letter).filter(|glyph| glyph.0 != 0)
    }

    fn read_advance(&self, letter: char) -> Option<f32> {
        let glyph = self.glyph(letter)?;
        let [min, max] = Outline::of(&self.font, glyph, self.ems(1.0_f32)).bounds();
        let is_sane = (max - min).cmplt(Vec2::splat(MAX_EMS)).all();
        self.font.glyph_hor_advance(glyph).filter(|_| is_sane).map(|units| self.ems(units))
    }

    /// `None` if the font's `GPOS` table has no `kern` feature.
    fn positioned(&self, left: GlyphId, right: GlyphId) -> Option<f32> {
        let table = self.font.tables().gpos?;
        // Each script lists the feature again, mostly with the same lookups.
        let features = table.features.into_iter().filter(|feature| feature.tag == Tag::from_bytes(b"kern"));
        let mut lookups: Vec<u16> = features.flat_map(|feature| feature.lookup_indices).collect();
        lookups.sort_unstable();
        lookups.dedup();
        let adjustments = lookups.iter().filter_map(|index| {
            table.lookups.get(*index)?.subtables.into_iter().find_map(|part| adjustment(part, left, right))
        });
        (!lookups.is_empty()).then(|| adjustments.map(f32::from).sum())
    }

    fn read_kerning(&self, left: char, right: char) -> Option<f32> {
        let [left, right] = [self.glyph(left)?, self.glyph(right)?];
        let from_old_table = || {
            let mut parts = self.font.tables().kern?.subtables.into_iter().filter(|part| part.horizontal);
            parts.find_map(|part| part.glyphs_kerning(left, right)).map(f32::from)
        };
        self.positioned(left, right).or_else(from_old_table).map(|units| self.ems(units))
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the font is damaged: {cause}")
}

/// The parser skips what it cannot read, which would give a font of blanks.
fn check(bytes: &[u8]) -> Result<(), String> {
    match bytes.first_chunk() {
        Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => {}
        Some(b"wOFF" | b"wOF2") => return Err("it is a WOFF web font; convert it to TTF or OTF".into()),
        _ => return Err("it is not a TTF or OTF font".into()),
    }
    let is_whole = RawFace::parse(bytes, 0).is_ok_and(|face| {
        let mut tables = face.table_records.into_iter();
        tables.all(|table| u64::from(table.offset) + u64::from(table.length) <= bytes.len() as u64)
    });
    if !is_whole {
        return Err("the font is cut off".into());
    }
    let font = ttf_parser::Face::parse(bytes, 0).map_err(damaged)?;
    let tables = font.tables();
    if tables.glyf.is_none() && tables.cff.is_none() {
        return Err(
            "the font has no TrueType or CFF outlines; bitmap and color fonts are not supported".into()
        );
    }
    let counts_fit = font.raw_face().table(Tag::from_bytes(b"cmap")).and_then(counts_fit) == Some(true);
    if !counts_fit || !tables.cmap.is_some_and(|map| map.subtables.into_iter().any(|part| part.is_unicode()))
    {
        return Err(damaged("it has no map of Unicode characters"));
    }
    if tables.hmtx.is_none() || line_height(&font) <= 0.0 {
        return Err(damaged("its letters have no size"));
    }
    Ok(())
}

/// Whether each 32-bit count in a `cmap` table is below its length. In a debug build the parser asserts as much.
fn counts_fit(table: &[u8]) -> Option<bool> {
    let number = |at: usize, length: usize| {
        let bytes = table.get(at..)?.get(..length)?;
        Some(bytes.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    };
    for record in 0..number(2, 2)? {
        let start = number(8 + 8 * record, 4)?;
        let count_at = match number(start, 2)? {
            10 => 16,
            12 | 13 => 12,
            14 => 6,
            _ => continue,
        };
        if number(start + count_at, 4)? > table.len() {
            return Some(false);
        }
    }
    Some(true)
}

fn line_height(font: &ttf_parser::Face<'_>) -> f32 {
    f32::from(font.ascender()) - f32::from(font.descender()) + f32::from(font.line_gap())
}

fn adjustment(subtable: PositioningSubtable<'_>, left: GlyphId, right: GlyphId) -> Option<i16> {
    let PositioningSubtable::Pair(pairs) = subtable else { return None };
    let index = pairs.coverage().get(left)?;
    let (of_left, _) = match pairs {
        PairAdjustment::Format1 { sets, .. } => sets.get(index)?.get(right)?,
        PairAdjustment::Format2 { classes, matrix, .. } => {
            matrix.get((classes.0.get(left), classes.1.get(right)))?
        }
    };
    Some(of_left.x_advance)
}

impl Face for TrueType {
    fn advance(&self, letter: char) -> Option<f32> {
        let mut known = self.advances.lock().expect("nothing panics while it is locked");
        *known.entry(letter).or_insert_with(|| self.read_advance(letter))
    }

    fn kerning(&self, left: char, right: char) -> f32 {
        let mut known = self.kerning.lock().expect("nothing panics while it is locked");
        *known.entry([left, right]).or_insert_with(|| self.read_kerning(left, right).unwrap_or(0.0))
    }

    fn ascent(&self) -> f32 {
        self.ems(self.font.ascender())
    }

    fn line_height(&self) -> f32 {
        self.ems(line_height(&self.font))
    }

    fn rasterize(&self, letter: char, pixels_per_em: f32) -> Bitmap {
        Outline::of(&self.font, self.glyph(letter).unwrap_or_default(), self.ems(pixels_per_em)).fill()
    }
}
