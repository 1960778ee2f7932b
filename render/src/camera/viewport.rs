use glam::{UVec2, Vec2, vec2};

use crate::devices::Reach;

/// How the view is fitted to the window.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// By the largest whole number, with bars around it: crisp pixel art.
    #[default]
    Whole,
    /// By any factor, with bars on two sides at most.
    Fit,
    /// By the largest whole number, and then the view grows to fill the window.
    Expand,
}

/// Whether the window fills the screen. Among the values that all scenes [share](quadrille_ecs::Scenes::shared),
/// the window follows it. A browser allows it only just after a key, a click or a touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fullscreen(pub bool);

/// Where the view lies in the window.
///
/// *View* pixels are the game's own. *Window* coordinates are logical ones, as the mouse has them.
///
/// ```
/// # use {quadrille_render::*, glam::*};
/// let viewport = Viewport::new(vec2(1280.0, 800.0), 2.0, uvec2(320, 180), Scaling::Whole);
/// assert_eq!(viewport.scale(), 8.0);
/// assert_eq!(viewport.window_to_view(vec2(640.0, 400.0)), vec2(160.0, 90.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In physical pixels, as are the next two.
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
    pub(crate) window: Vec2,
    pub(crate) dpi: f32,
    scale: f32,
}

impl Viewport {
    /// For a window of this logical size, with `dpi` physical pixels to a logical one.
    pub fn new(window: Vec2, dpi: f32, view: UVec2, scaling: Scaling) -> Self {
        let dpi = if dpi.is_normal() { dpi.abs() } else { 1.0 };
        let (window, view) = ((window * dpi).round().max(Vec2::ONE), view.max(UVec2::ONE).as_vec2());
        let fit = (window / view).min_element();
        // A window smaller than the view shrinks it, rather than cutting it off.
        let scale = if scaling == Scaling::Fit || fit < 1.0 { fit } else { fit.floor() };
        let size = if scaling == Scaling::Expand { window } else { (view * scale).round() };
        Self { corner: ((window - size) / 2.0).floor(), size, window, dpi, scale }
    }

    /// Above the on-screen buttons in an upright window, and otherwise between them. If they take over half of it, the
    /// view lies under them.
    pub(crate) fn beside(buttons: Reach, window: Vec2, dpi: f32, view: UVec2, scaling: Scaling) -> Self {
        let (corner, taken) = if window.y > window.x {
            (Vec2::ZERO, vec2(0.0, buttons.bottom))
        } else {
            (vec2(buttons.left, 0.0), vec2(buttons.left + buttons.right, 0.0))
        };
        let whole = Self::new(window, dpi, view, scaling);
        if taken.cmpgt(window / 2.0).any() {
            return whole;
        }
        let inner = Self::new(window - taken, dpi, view, scaling);
        Self { corner: inner.corner + (corner * inner.dpi).floor(), window: whole.window, ..inner }
    }

    /// As [`Scaling::Expand`], but on a small screen it shows less than `view` rather than text too small to read.
    #[cfg(feature = "macroquad")]
    pub(crate) fn legible(window: Vec2, dpi: f32, view: UVec2) -> Self {
        /// The logical pixels in a pixel of the built-in font, whose capitals are then about 10 high.
        const LEGIBLE: f32 = 1.4;
        let fitted = Self::new(window, dpi, view, Scaling::Expand);
        Self { scale: fitted.scale.max((LEGIBLE * fitted.dpi).round()), ..fitted }
    }

    /// The physical pixels to a view pixel.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The view's width and height in its own pixels.
    pub fn view_size(&self) -> Vec2 {
        self.size / self.scale
    }

    /// The view pixel under a point of the window.
    pub fn window_to_view(&self, point: Vec2) -> Vec2 {
        (point * self.dpi - self.corner) / self.scale
    }

    /// The point of the window at a view pixel.
    pub fn view_to_window(&self, point: Vec2) -> Vec2 {
        (point * self.scale + self.corner) / self.dpi
    }
}
