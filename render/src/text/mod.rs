//! Fonts, and setting text in them.

mod wrap;

use glam::{UVec2, Vec2};

use crate::{
    Picture, Quad, Rgba,
    draw::{Art, Pages},
};

/// The pixels that a character takes, with the gaps to the next one and the next line.
pub(crate) const GLYPH: UVec2 = UVec2::new(6, 10);
const SHADOW: Rgba = Rgba([16, 14, 30, 255]);

/// How [`Canvas::text`](crate::Canvas::text) sets a text in the built-in font: ASCII, 6 by 10 pixels a character,
/// with a shadow. A color alone converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct TextStyle {
    color: Rgba,
    scale: f32,
    pivot: f32,
    width: f32,
}

impl<C: Into<Rgba>> From<C> for TextStyle {
    fn from(color: C) -> Self {
        Self::new(color)
    }
}

impl TextStyle {
    /// In this color, starting at the given point.
    pub fn new(color: impl Into<Rgba>) -> Self {
        Self { color: color.into(), scale: 1.0, pivot: 0.0, width: f32::INFINITY }
    }

    /// This many times as large.
    pub fn scaled(self, scale: u8) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// With each line centered on the point.
    pub fn centered(self) -> Self {
        Self { pivot: 0.5, ..self }
    }

    /// With each line ending at the point.
    pub fn right_aligned(self) -> Self {
        Self { pivot: 1.0, ..self }
    }

    /// With word wrapping, so that no line is wider than this many view pixels.
    pub fn wrapped(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub(crate) fn lines(self, text: &str) -> impl Iterator<Item = &str> {
        wrap::lines(text, self.width, move |_, _| GLYPH.x as f32 * self.scale)
    }

    /// The width and height of a text in view pixels.
    pub fn measure(self, text: &str) -> Vec2 {
        let columns = self.lines(text).map(|line| line.chars().count()).max().unwrap_or(0);
        Vec2::new(columns as f32, self.lines(text).count() as f32) * GLYPH.as_vec2() * self.scale
    }
}

pub(crate) struct Font(Option<Picture>);

impl Font {
    /// Each line of the file is a character and its rows of pixels.
    pub(crate) fn new() -> Self {
        let width = 128 * GLYPH.x as usize;
        let mut pixels = vec![[0_u8; 4]; width * GLYPH.y as usize];
        for line in include_str!("font.txt").lines() {
            let left = usize::from(line.as_bytes()[0]) * GLYPH.x as usize;
            for (y, row) in line.split(' ').skip(1).enumerate() {
                row.match_indices('#').for_each(|(x, _)| pixels[y * width + left + x] = [255; 4]);
            }
        }
        Self(Picture::from_rgba(width as u32, GLYPH.y, pixels.into_flattened()).ok())
    }

    /// `at` is in physical pixels, and `pixel` is how many of those make one of the view's.
    pub(crate) fn set(
        &self,
        text: &str,
        at: Vec2,
        pixel: f32,
        style: TextStyle,
        pages: &mut Pages,
        quads: &mut Vec<Quad>,
    ) {
        let Some(picture) = &self.0 else { return };
        let (dot, shadow) = (pixel * style.scale, SHADOW.times(Rgba([255, 255, 255, style.color.0[3]])));
        let size = GLYPH.as_vec2() * dot;
        for (shift, color) in [(dot, shadow), (0.0, style.color)] {
            for (row, line) in style.lines(text).enumerate() {
                let start =
                    at + shift + Vec2::new(-style.measure(line).x * pixel * style.pivot, row as f32 * size.y);
                for (column, letter) in line.chars().enumerate().filter(|(_, letter)| *letter != ' ') {
                    let code = if letter.is_ascii_graphic() { letter } else { '?' } as u32;
                    let corner = start.round() + Vec2::new(column as f32 * size.x, 0.0);
                    let art = Art::of(pages, picture, UVec2::new(code * GLYPH.x, 0), GLYPH);
                    quads.extend(art.map(|art| Quad::between(corner, corner + size, art, color)));
                }
            }
        }
    }
}
