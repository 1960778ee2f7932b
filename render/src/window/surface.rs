//! Where drawing goes: the window, a game's render target, or the input of a post-processing pass.

use glam::{Vec2, vec2};
use macroquad::{
    camera::{Camera2D, set_camera},
    miniquad::RenderPass,
    window::{InternalGlContext, get_internal_gl},
};

use crate::Viewport;

/// x, y, width and height, as OpenGL takes them.
pub(super) type GlRectangle = (i32, i32, i32, i32);

/// Runs `work` on macroquad's graphics context, after whatever macroquad has queued.
#[expect(unsafe_code, reason = "macroquad offers its context only through an unsafe call")]
pub(super) fn with_context<T>(work: impl FnOnce(InternalGlContext<'_>) -> T) -> T {
    // SAFETY: the borrow ends with this call, and `work` uses only the context that it is given.
    let mut gl = unsafe { get_internal_gl() };
    gl.flush();
    work(gl)
}

#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// `None` for the window.
    pub(super) pass: Option<RenderPass>,
    /// The part of the window that it stands for, in physical pixels.
    pub(super) corner: Vec2,
    pub(super) size: Vec2,
}

impl Surface {
    /// Which way OpenGL's y goes as ours goes down. A texture is drawn top row first, as macroquad reads them.
    pub(super) fn y_sign(&self) -> f32 {
        if self.pass.is_some() { 1.0 } else { -1.0 }
    }

    pub(super) fn gl_rectangle(&self, viewport: &Viewport) -> GlRectangle {
        let corner = viewport.corner - self.corner;
        let y = if self.pass.is_some() { corner.y } else { self.size.y - corner.y - viewport.size.y };
        (corner.x as i32, y as i32, viewport.size.x as i32, viewport.size.y as i32)
    }

    /// Points macroquad's camera so that `center` is mid-view and a unit is `unit` physical pixels. Nothing is
    /// drawn outside the viewport.
    pub(super) fn aim_clipped(&self, viewport: &Viewport, center: Vec2, unit: f32) {
        let camera = Camera2D { viewport: Some(self.gl_rectangle(viewport)), ..Default::default() };
        self.set_camera(center, 2.0 * unit / viewport.size, camera);
    }

    /// The same, but with the viewport's place in the camera's matrix, which `pop_camera_state` restores.
    pub(super) fn aim_unclipped(&self, viewport: &Viewport, center: Vec2, unit: f32) {
        let middle = viewport.corner - self.corner + viewport.size / 2.0;
        let offset = (2.0 * middle / self.size - 1.0) * vec2(1.0, self.y_sign());
        self.set_camera(center, 2.0 * unit / self.size, Camera2D { offset, ..Default::default() });
    }

    fn set_camera(&self, target: Vec2, zoom: Vec2, camera: Camera2D) {
        // A camera with no target of macroquad's own turns y over itself.
        set_camera(&Camera2D { target, zoom: zoom * vec2(1.0, -self.y_sign()), ..camera });
        with_context(|gl| gl.quad_gl.render_pass(self.pass));
    }
}
