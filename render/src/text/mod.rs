//! Fonts, and setting text in them. None of it needs a window.

mod built_in;
mod face;
mod glyphs;
mod label;
mod outline;
mod style;
mod truetype;
mod typeface;
mod wrap;

#[cfg(feature = "macroquad")]
pub(crate) use built_in::GLYPH;
pub(crate) use glyphs::Glyphs;
pub use label::Label;
pub use style::TextStyle;
pub use typeface::{FontError, Typeface};
