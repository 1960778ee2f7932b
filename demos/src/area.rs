//! The rectangles that the labs lay their instruments out in.

use quadrille::prelude::*;

const GAP: f32 = 4.0;

/// A rectangle of the view, in its pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
}

impl Area {
    pub(crate) const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { corner: vec2(x, y), size: vec2(width, height) }
    }

    pub(crate) fn center(self) -> Vec2 {
        self.corner + self.size / 2.0
    }

    /// One of `count` equal parts, side by side.
    pub(crate) fn column(self, index: usize, count: usize) -> Self {
        let stride = (self.size.x + GAP) / count as f32;
        let [left, right] = [index, index + 1].map(|edge| (self.corner.x + stride * edge as f32).round());
        Self::new(left, self.corner.y, right - left - GAP, self.size.y)
    }

    /// Lays a menu's rows side by side here.
    pub(crate) fn toolbar(self, menu: &mut Menu) {
        menu.toolbar(self.corner, self.size);
    }

    pub(crate) fn fill(self, canvas: &mut Canvas<'_>, color: impl Into<Rgba>) {
        canvas.rectangle(self.corner, self.size, color);
    }

    pub(crate) fn outline(self, canvas: &mut Canvas<'_>, line: f32, color: impl Into<Rgba>) {
        let color = color.into();
        for (along, across) in [(Vec2::X, Vec2::Y), (Vec2::Y, Vec2::X)] {
            let size = self.size * along + line * across;
            canvas.rectangle(self.corner, size, color);
            canvas.rectangle(self.corner + (self.size - line) * across, size, color);
        }
    }
}
