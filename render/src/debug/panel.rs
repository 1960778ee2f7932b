//! The look that the debug tools share.

use glam::{Vec2, vec2};

use crate::{Canvas, Rgba, TextStyle};

pub(super) const PANEL: Rgba = Rgba([10, 10, 20, 215]);
pub(super) const TEXT: u32 = 0xe2_e8_f0;
pub(super) const ACCENT: u32 = 0xfa_cc_15;

/// Writes text on a dark box. `pivot` is the share of the box's width and height that lies at `at`.
pub(super) fn panel(canvas: &mut Canvas<'_>, text: &str, at: Vec2, pivot: Vec2, style: impl Into<TextStyle>) {
    let style = style.into();
    let size = style.measure(text) + 8.0;
    let corner = (at - size * pivot).floor();
    canvas.rectangle(corner, size, PANEL);
    canvas.text(text, corner + vec2(4.0, 5.0), style);
}

/// A message in the middle of the window.
pub(super) fn notice(canvas: &mut Canvas<'_>, text: &str) {
    const WIDTH: f32 = 432.0;
    let style = TextStyle::new(ACCENT).wrapped(WIDTH.min(canvas.size().x - 8.0));
    panel(canvas, text, canvas.size() / 2.0, Vec2::splat(0.5), style);
}
