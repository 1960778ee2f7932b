use glam::Vec2;

use super::{
    Typeface,
    built_in::{ASCENT, GLYPH},
    face::Face,
    typeface::address,
    wrap,
};
use crate::Rgba;

const SHADOW: Rgba = Rgba([16, 14, 30, 255]);
const MAX_SIZE: f32 = 4096.0;

/// How a text is set: its font, color, alignment, wrapping, and shadow or outline. A color alone converts to one.
///
/// At first it has the built-in font, 6 by 10 pixels a character, with a shadow. Lengths are in view pixels.
///
/// ```
/// # use {quadrille_render::TextStyle, glam::vec2};
/// let style = TextStyle::new(0xffffff).outlined(0x000000).wrapped(60.0);
/// assert_eq!(style.measure("Déjà vu, encore"), vec2(48.0, 20.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct TextStyle {
    pub(crate) color: Rgba,
    pub(super) scale: f32,
    pub(super) pivot: f32,
    width: f32,
    font: Option<Typeface>,
    size: f32,
    pub(super) edge: Edge,
    #[serde(deserialize_with = "saturating")]
    pub(super) revealed: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) enum Edge {
    Plain,
    Shadow(Rgba),
    Outline(Rgba),
}

/// A character of a line, and where it goes.
pub(super) struct Placed {
    pub(super) letter: char,
    /// `None` for the built-in font.
    pub(super) face: Option<&'static dyn Face>,
    /// From the pen to where the letter starts, and from there to the next pen.
    pub(super) kerning: f32,
    pub(super) advance: f32,
}

/// A desktop's "all letters" is more than a browser's `usize` holds.
fn saturating<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    let count: u64 = serde::Deserialize::deserialize(deserializer)?;
    Ok(count.try_into().unwrap_or(usize::MAX))
}

impl<C: Into<Rgba>> From<C> for TextStyle {
    fn from(color: C) -> Self {
        Self::new(color)
    }
}

impl TextStyle {
    /// In this color, starting at the given point.
    pub fn new(color: impl Into<Rgba>) -> Self {
        Self {
            color: color.into(),
            scale: 1.0,
            pivot: 0.0,
            width: f32::INFINITY,
            font: None,
            size: GLYPH.y as f32,
            edge: Edge::Shadow(SHADOW),
            revealed: usize::MAX,
        }
    }

    /// In another color. Its opacity fades the shadow or outline too.
    pub fn colored(self, color: impl Into<Rgba>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// In a TTF or OTF font, at `size` view pixels to the em, from 1 to 4,096. It is drawn at the window's own
    /// resolution.
    pub fn font(self, font: Typeface, size: f32) -> Self {
        let size = if size.is_nan() { 1.0 } else { size.clamp(1.0, MAX_SIZE) };
        Self { font: Some(font), size, ..self }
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

    /// With a drop shadow of this color, one pixel down and to the right.
    pub fn shadowed(self, color: impl Into<Rgba>) -> Self {
        Self { edge: Edge::Shadow(color.into()), ..self }
    }

    /// With an outline of this color, one pixel thick, in place of the shadow.
    pub fn outlined(self, color: impl Into<Rgba>) -> Self {
        Self { edge: Edge::Outline(color.into()), ..self }
    }

    /// With no shadow or outline.
    pub fn plain(self) -> Self {
        Self { edge: Edge::Plain, ..self }
    }

    /// With only the first `characters` drawn, each where it is in the whole text: a typewriter.
    pub fn revealed(self, characters: usize) -> Self {
        Self { revealed: characters, ..self }
    }

    /// The width and height of a text in view pixels.
    pub fn measure(self, text: &str) -> Vec2 {
        let add_line =
            |size: Vec2, line| Vec2::new(size.x.max(self.width_of(line)), size.y + self.line_height());
        self.lines(text).fold(Vec2::ZERO, add_line)
    }

    /// The lines that a text is set in.
    pub fn lines(self, text: &str) -> impl Iterator<Item = &str> {
        wrap::lines(text, self.width, move |previous, letter| {
            let placed = self.place(previous, letter);
            placed.kerning + placed.advance
        })
    }

    pub(crate) fn line_height(self) -> f32 {
        self.font.map_or(GLYPH.y as f32 * self.scale, |font| (font.face.line_height() * self.em()).ceil())
    }

    /// From the top of a line to its baseline.
    pub(super) fn ascent(self) -> f32 {
        self.font.map_or(ASCENT as f32 * self.scale, |font| (font.face.ascent() * self.em()).round())
    }

    pub(super) fn em(self) -> f32 {
        self.size * self.scale
    }

    /// The view pixels in a pixel of the built-in font, which grows to stand in for another.
    pub(super) fn dot(self) -> f32 {
        (self.size / GLYPH.y as f32).round().max(1.0) * self.scale
    }

    pub(super) fn width_of(self, line: &str) -> f32 {
        self.letters(line).map(|placed| placed.kerning + placed.advance).sum()
    }

    pub(super) fn letters(self, line: &str) -> impl Iterator<Item = Placed> {
        let mut previous = None;
        line.chars().map(move |letter| self.place(previous.replace(letter), letter))
    }

    fn place(self, previous: Option<char>, letter: char) -> Placed {
        let letter = if letter == '\t' { ' ' } else { letter };
        let find = |letter| self.font?.find(letter);
        let Some((face, advance)) = find(letter) else {
            return Placed { letter, face: None, kerning: 0.0, advance: GLYPH.x as f32 * self.dot() };
        };
        let in_same_font =
            |left: &char| find(*left).is_some_and(|(other, _)| address(other) == address(face));
        let kerning = previous.filter(in_same_font).map_or(0.0, |left| face.kerning(left, letter));
        Placed { letter, face: Some(face), kerning: kerning * self.em(), advance: advance * self.em() }
    }
}
