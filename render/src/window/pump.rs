//! macroquad's ordered input events, as [`DeviceEvent`]s.

use glam::Vec2;
use macroquad::{
    input::{KeyCode, MouseButton, simulate_mouse_with_touch, utils},
    miniquad::{EventHandler, KeyMods, TouchPhase},
    window::screen_dpi_scale,
};

use crate::{Click, Control, DeviceEvent, Devices, Key};

pub(super) struct Pump {
    subscriber: usize,
    #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
    gamepads: Option<super::gamepads::Gamepads>,
}

impl Pump {
    pub(super) fn new() -> Self {
        // `Devices` does this itself, for the touches that are on no button.
        simulate_mouse_with_touch(false);
        Self {
            subscriber: utils::register_input_subscriber(),
            #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
            gamepads: super::gamepads::Gamepads::open(),
        }
    }

    pub(super) fn run(&mut self, devices: &mut Devices) {
        utils::repeat_all_miniquad_input(
            &mut Translator { devices, dpi: screen_dpi_scale() },
            self.subscriber,
        );
        #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
        self.gamepads.iter_mut().for_each(|gamepads| gamepads.run(devices));
        // A button released outside the window leaves no event in that stream.
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
            if macroquad::input::is_mouse_button_released(button)
                && !macroquad::input::is_mouse_button_down(button)
            {
                click(button).into_iter().for_each(|control| devices.send(DeviceEvent::Released(control)));
            }
        }
    }
}

fn click(button: MouseButton) -> Option<Control> {
    match button {
        MouseButton::Left => Some(Click::Left.into()),
        MouseButton::Right => Some(Click::Right.into()),
        MouseButton::Middle => Some(Click::Middle.into()),
        MouseButton::Unknown => None,
    }
}

struct Translator<'a> {
    devices: &'a mut Devices,
    dpi: f32,
}

impl Translator<'_> {
    fn send(&mut self, event: fn(Control) -> DeviceEvent, control: Option<impl Into<Control>>) {
        control.into_iter().for_each(|control| self.devices.send(event(control.into())));
    }
}

impl EventHandler for Translator<'_> {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    // Repeats count too: on X11 the first real press after losing the focus arrives marked as one.
    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, _repeat: bool) {
        self.send(DeviceEvent::Pressed, Key::from_macroquad(key));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.send(DeviceEvent::Released, Key::from_macroquad(key));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.devices.send(DeviceEvent::PointerMoved(Vec2::new(x, y) / self.dpi));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.mouse_motion_event(x, y);
        self.send(DeviceEvent::Pressed, click(button));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, _: f32, _: f32) {
        self.send(DeviceEvent::Released, click(button));
    }

    // Platforms disagree on how large a notch is, so only the direction counts.
    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.devices.send(DeviceEvent::Wheel(y.clamp(-1.0, 1.0)));
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let touching = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
        self.devices.send(DeviceEvent::Touch(id, touching.then_some(Vec2::new(x, y) / self.dpi)));
    }

    fn window_minimized_event(&mut self) {
        self.devices.send(DeviceEvent::FocusLost);
    }
}
