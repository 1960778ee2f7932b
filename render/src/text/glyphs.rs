//! Text as quads. Each letter is drawn once at each size, and then lies on the sprites' pages.

use glam::{UVec2, Vec2, vec2};
use rustc_hash::FxHashMap;

use super::{
    TextStyle, built_in,
    style::{Edge, Placed},
    typeface::address,
};
use crate::{
    Picture, Quad, Rgba,
    draw::{Art, Pages},
};

/// Larger letters are stretched from this many physical pixels to the em.
const MAX_PIXELS_PER_EM: f32 = 512.0;
const MAX_OUTLINE: f32 = 24.0;
/// A letter that has not been set for this many frames is forgotten.
const IDLE_FRAMES: u64 = 1024;

#[derive(Default)]
pub(crate) struct Glyphs {
    drawn: FxHashMap<Key, Glyph>,
    frame: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// 0 for the built-in font, as is the size.
    face: usize,
    letter: char,
    pixels_per_em: u16,
    outline: u8,
}

struct Glyph {
    /// A letter with no ink has none.
    picture: Option<Picture>,
    offset: Vec2,
    /// Its place on a page, which holds for the frame that it was last set in.
    art: Option<Art>,
    last_set: Option<u64>,
}

/// One of the two times that a text is gone through: its shadow or outline, and then its letters.
#[derive(Clone, Copy)]
struct Coat {
    color: Rgba,
    shift: f32,
    is_outline: bool,
}

impl Glyphs {
    pub(crate) fn next_frame(&mut self) {
        self.frame += 1;
        if self.frame.is_multiple_of(IDLE_FRAMES / 4) {
            self.drawn
                .retain(|_, glyph| glyph.last_set.is_some_and(|frame| frame + IDLE_FRAMES > self.frame));
        }
    }

    /// `at` is in physical pixels, and `pixel` is how many of those make one of the view's.
    pub(crate) fn set(
        &mut self,
        text: &str,
        at: Vec2,
        pixel: f32,
        style: TextStyle,
        pages: &mut Pages,
        quads: &mut Vec<Quad>,
    ) {
        let letters = Coat { color: style.color, shift: 0.0, is_outline: false };
        let faded = |color: Rgba| color.times(Rgba([255, 255, 255, style.color.0[3]]));
        let edge = match style.edge {
            Edge::Plain => None,
            Edge::Shadow(color) => Some(Coat { color: faded(color), shift: pixel * style.scale, ..letters }),
            Edge::Outline(color) => Some(Coat { color: faded(color), is_outline: true, ..letters }),
        };
        let revealed_bytes = text.char_indices().nth(style.revealed).map_or(text.len(), |(at, _)| at);
        for coat in edge.into_iter().chain([letters]) {
            for (row, line) in style.lines(text).enumerate() {
                let line_start = line.as_ptr().addr() - text.as_ptr().addr();
                let shown = &line[..revealed_bytes.saturating_sub(line_start).min(line.len())];
                let corner = vec2(-style.width_of(line) * style.pivot, row as f32 * style.line_height());
                let mut pen = (at + coat.shift + corner * pixel).round() + vec2(0.0, style.ascent() * pixel);
                for placed in style.letters(shown) {
                    pen.x += placed.kerning * pixel;
                    quads.extend(self.quad(&placed, pen, pixel, style, coat, pages));
                    pen.x += placed.advance * pixel;
                }
            }
        }
    }

    fn quad(
        &mut self,
        placed: &Placed,
        pen: Vec2,
        pixel: f32,
        style: TextStyle,
        coat: Coat,
        pages: &mut Pages,
    ) -> Option<Quad> {
        if placed.letter.is_whitespace() {
            return None;
        }
        let mut key =
            Key { face: 0, letter: placed.letter, pixels_per_em: 0, outline: coat.is_outline.into() };
        let mut stretch = style.dot() * pixel;
        let mut pen = pen;
        if let Some(face) = placed.face {
            let pixels_per_em = (style.em() * pixel).round();
            stretch = (pixels_per_em / MAX_PIXELS_PER_EM).max(1.0);
            pen = pen.round();
            key.face = address(face);
            key.pixels_per_em = pixels_per_em.min(MAX_PIXELS_PER_EM) as u16;
            key.outline *= (style.scale * pixel / stretch).round().clamp(1.0, MAX_OUTLINE) as u8;
        }
        let glyph = self.drawn.entry(key).or_insert_with(|| Glyph::new(key, placed));
        if glyph.last_set.replace(self.frame) != Some(self.frame) {
            glyph.art = glyph.picture.as_ref().and_then(|ink| Art::of(pages, ink, UVec2::ZERO, ink.size()));
        }
        let art = glyph.art?;
        let corner = pen + glyph.offset * stretch;
        Some(Quad::between(corner, corner + art.pixels() * stretch, art, coat.color))
    }
}

impl Glyph {
    #[cold]
    fn new(key: Key, placed: &Placed) -> Self {
        let bitmap = match placed.face {
            Some(face) => face.rasterize(key.letter, key.pixels_per_em.into()),
            None => built_in::rasterize(key.letter),
        };
        let bitmap = bitmap.thickened(key.outline);
        let rgba: Vec<u8> = bitmap.coverage.iter().flat_map(|alpha| [255, 255, 255, *alpha]).collect();
        let picture = Picture::from_rgba(bitmap.size.x, bitmap.size.y, rgba).ok();
        Self { picture, offset: bitmap.offset.as_vec2(), art: None, last_set: None }
    }
}
