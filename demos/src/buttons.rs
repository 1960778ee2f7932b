//! On-screen buttons that a click, a touch or a key presses.

use quadrille::{Resources, prelude::*};

use crate::hud;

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

    /// Where the mouse or a finger is within it, if it is.
    pub(crate) fn pointer(self, cosmetics: &Resources) -> Option<Vec2> {
        let viewport = cosmetics.get::<GameCamera>().viewport();
        let point = viewport.window_to_view(cosmetics.get::<Devices>().pointer()?) - self.corner;
        (point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size).all()).then_some(point)
    }

    /// Whether the mouse button or a finger is down on it, or tapped it in this frame.
    pub(crate) fn is_held(self, cosmetics: &Resources) -> bool {
        let devices = cosmetics.get::<Devices>();
        (devices.held(Click::Left) || devices.pressed(Click::Left)) && self.pointer(cosmetics).is_some()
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

    /// Draws it as a button, with its key's name before its label.
    pub(crate) fn button(self, canvas: &mut Canvas<'_>, key: &str, label: &str, lit: bool) {
        let cosmetics = canvas.game.cosmetics();
        let color = match (self.is_held(cosmetics), lit, self.pointer(cosmetics).is_some()) {
            (true, ..) => 0x64_74_a8,
            (_, true, _) => 0x1d_4e_d8,
            (_, _, true) => 0x3b_45_6b,
            _ => 0x2a_31_4f,
        };
        self.fill(canvas, color);
        let text = format!("{key} {label}");
        let at = (self.center() - TextStyle::new(hud::TEXT).measure(text.trim()) / 2.0 + Vec2::Y).floor();
        canvas.text(text.trim(), at, hud::TEXT);
        canvas.text(key, at, hud::ACCENT);
    }
}

/// A key, the name to show for it, a label, and what it does.
pub(crate) type Choice<A> = (Key, &'static str, &'static str, A);

/// Buttons side by side.
pub(crate) struct Row<A: 'static>(pub(crate) Area, pub(crate) &'static [Choice<A>]);

impl<A: Copy> Row<A> {
    fn buttons(&self) -> impl Iterator<Item = (Area, Choice<A>)> {
        self.1.iter().enumerate().map(|(index, choice)| (self.0.column(index, self.1.len()), *choice))
    }

    /// What was pressed in this frame.
    pub(crate) fn pressed(&self, cosmetics: &Resources) -> Vec<A> {
        let devices = cosmetics.get::<Devices>();
        let clicked = |area: Area| devices.pressed(Click::Left) && area.pointer(cosmetics).is_some();
        let pressed = self.buttons().filter(|(area, (key, ..))| devices.pressed(*key) || clicked(*area));
        pressed.map(|(_, (.., action))| action).collect()
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas<'_>, lit: impl Fn(A) -> bool) {
        self.buttons()
            .for_each(|(area, (_, key, label, action))| area.button(canvas, key, label, lit(action)));
    }
}
