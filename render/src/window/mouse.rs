//! miniquad's mouse, with its platforms' differences taken out.

use macroquad::{
    input::{MouseButton, is_mouse_button_down, is_mouse_button_released},
    miniquad::window::set_cursor_grab,
};

use crate::{Click, Control, DeviceEvent, Devices};

const BUTTONS: [MouseButton; 3] = [MouseButton::Left, MouseButton::Right, MouseButton::Middle];

pub(super) fn click(button: MouseButton) -> Option<Control> {
    match button {
        MouseButton::Left => Some(Click::Left.into()),
        MouseButton::Right => Some(Click::Right.into()),
        MouseButton::Middle => Some(Click::Middle.into()),
        MouseButton::Unknown => None,
    }
}

/// The notches in a wheel event, on the system that [`std::env::consts::OS`] names.
pub(super) fn notches(amount: f32, system: &str) -> f32 {
    match system {
        "windows" => amount / 120.0,
        "macos" => amount / 10.0,
        // X11 counts notches, and Wayland pixels.
        "linux" if amount.abs() == 1.0 => amount,
        "linux" => amount / 15.0,
        // A browser's pixels.
        _ => amount / 100.0,
    }
}

/// Neither X11 nor Windows tells miniquad of a release outside the window. So while a button is held, the pointer
/// stops at the window's edge.
#[derive(Default)]
pub(super) struct Fence {
    /// X11 said that the pointer left with a button held. No other system says so.
    has_left: bool,
}

impl Fence {
    /// Call it after the frame's events.
    pub(super) fn keep_held_buttons_inside(&mut self, devices: &Devices) {
        let is_held =
            |button: &MouseButton| click(*button).is_some_and(|click| devices.state.holds_with_mouse(click));
        let is_lost = |button: MouseButton| is_mouse_button_released(button) && !is_mouse_button_down(button);
        let any_held = BUTTONS.iter().any(is_held);
        self.has_left = any_held && (self.has_left || BUTTONS.into_iter().filter(is_held).any(is_lost));
        if self.has_left || cfg!(windows) && any_held {
            // macroquad undoes it before each frame.
            set_cursor_grab(true);
        }
    }

    /// macroquad reports the pointer's return as a release: of the button that is still held, or of an unknown one
    /// if none is. `is_pressed_again` says that the button goes down later in the frame.
    pub(super) fn released(&self, button: MouseButton, is_pressed_again: bool, devices: &mut Devices) {
        let released: &[_] = match button {
            MouseButton::Unknown if self.has_left => &BUTTONS,
            _ if !is_pressed_again && is_mouse_button_down(button) => &[],
            _ => &[button],
        };
        for control in released.iter().copied().filter_map(click) {
            devices.send(DeviceEvent::Released(control));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::notches;

    #[test]
    fn a_notch_is_one_everywhere_and_a_trackpad_counts_by_distance() {
        let wheels = [(120.0, "windows"), (10.0, "macos"), (1.0, "linux"), (15.0, "linux"), (100.0, "")];
        assert_eq!(wheels.map(|(amount, system)| notches(-amount, system)), [-1.0; 5]);
        assert_eq!([2.0, 300.0].map(|pixels| notches(pixels, "")), [0.02, 3.0]);
    }
}
