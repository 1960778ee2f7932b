//! Drawing the on-screen buttons and sticks.

use glam::Vec2;
use macroquad::{
    color::Color,
    shapes::{draw_poly, draw_poly_lines},
};

use super::Canvas;
use crate::{Devices, Rgba, TextStyle, TouchButton, text::GLYPH};

const SIDES: u8 = 48;
/// It shows the button on a dark level.
const RIM: Color = Color::new(1.0, 1.0, 1.0, 0.45);

pub(super) fn draw(canvas: &mut Canvas<'_>) {
    let devices = canvas.game.cosmetics().get::<Devices>();
    // By shares of the window, as a render target may stand in for it.
    let units_per_point = canvas.size() / devices.state.window;
    let radius = TouchButton::RADIUS * units_per_point.y;
    let disc = |at: Vec2, radius, color| draw_poly(at.x, at.y, SIDES, radius, 0.0, color);
    for button in devices.live_touch_buttons() {
        let at = button.center(devices.state.window) * units_per_point;
        let (is_held, knob) = devices.touch_look(button);
        let outer = radius * button.scale();
        disc(at, outer, Color::new(0.1, 0.1, 0.2, if is_held { 0.7 } else { 0.35 }));
        draw_poly_lines(at.x, at.y, SIDES, outer, 0.0, radius / 24.0, RIM);
        knob.into_iter().for_each(|tilt| disc(at + tilt * outer, radius * 0.6, RIM));
        // The view's pixels are tiny on an upright phone, so the label is sized by its button.
        let style = TextStyle::new(Rgba::WHITE).centered();
        let scale =
            (radius * 1.5 / style.measure(&button.label).x.max(GLYPH.x as f32 * 2.5)).max(1.0).floor();
        canvas.text(&button.label, at - Vec2::new(0.0, 4.0 * scale), style.scaled(scale as u8));
    }
}
