//! macroquad's ordered input events, as [`DeviceEvent`]s.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use glam::Vec2;
use macroquad::{
    experimental::coroutines::start_coroutine,
    input::{KeyCode, MouseButton, utils},
    miniquad::{EventHandler, KeyMods, TouchPhase},
    ui::root_ui,
    window::{next_frame, screen_dpi_scale},
};

use super::{
    keyboard::Keyboard,
    mouse::{self, Fence},
};
use crate::{DeviceEvent, Devices};

pub(super) struct Pump {
    subscriber: usize,
    /// How many of macroquad's frames have ended since the last run.
    frames_since: Arc<AtomicU32>,
    keyboard: Keyboard,
    fence: Fence,
    /// The fingers that came down on a window of macroquad's UI.
    ui_fingers: Vec<u64>,
    #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
    gamepads: Option<super::gamepads::Gamepads>,
}

/// Points are in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Typed(char),
    KeyDown(KeyCode),
    KeyUp(KeyCode),
    Moved(Vec2),
    ButtonDown(MouseButton, Vec2),
    ButtonUp(MouseButton, Vec2),
    Wheel(f32),
    Touch(TouchPhase, u64, Vec2),
    FocusLost,
}

impl Pump {
    pub(super) fn new() -> Self {
        let frames_since = Arc::new(AtomicU32::new(0));
        let counter = Arc::downgrade(&frames_since);
        start_coroutine(async move {
            while counter.upgrade().map(|frames| frames.fetch_add(1, Ordering::Relaxed)).is_some() {
                next_frame().await;
            }
        });
        Self {
            subscriber: utils::register_input_subscriber(),
            frames_since,
            keyboard: Keyboard::default(),
            fence: Fence::default(),
            ui_fingers: Vec::new(),
            #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
            gamepads: super::gamepads::Gamepads::open(),
        }
    }

    pub(super) fn run(&mut self, devices: &mut Devices) {
        let mut recorder = Recorder { events: Vec::new(), dpi: screen_dpi_scale() };
        utils::repeat_all_miniquad_input(&mut recorder, self.subscriber);
        for (index, event) in recorder.events.iter().enumerate() {
            self.translate(*event, &recorder.events[index + 1..], devices);
        }
        self.fence.keep_held_buttons_inside(devices);
        #[cfg(all(feature = "gamepad", not(target_family = "wasm")))]
        self.gamepads.iter_mut().for_each(|gamepads| gamepads.run(devices));
        // Presses in frames that the game sat out were meant for something else. What is still down stays down.
        if self.frames_since.swap(0, Ordering::Relaxed) > 1 {
            devices.end_frame();
        }
    }

    fn translate(&mut self, event: Event, later: &[Event], devices: &mut Devices) {
        let is_on_ui = |point| root_ui().is_mouse_over(point);
        match event {
            Event::Typed(letter) => self.keyboard.typed(letter, devices),
            Event::KeyDown(code) => self.keyboard.pressed(code, devices),
            Event::KeyUp(code) => self.keyboard.released(code, devices),
            Event::Moved(point) => devices.send(DeviceEvent::PointerMoved(point)),
            Event::ButtonDown(button, point) => {
                devices.send(DeviceEvent::PointerMoved(point));
                if let Some(control) = mouse::click(button).filter(|_| !is_on_ui(point)) {
                    devices.send(DeviceEvent::Pressed(control));
                }
            }
            Event::ButtonUp(button, _) => {
                let presses_it =
                    |event: &Event| matches!(event, Event::ButtonDown(other, _) if *other == button);
                self.fence.released(button, later.iter().any(presses_it), devices);
            }
            Event::Wheel(_) if devices.pointer().is_some_and(is_on_ui) => {}
            Event::Wheel(amount) => {
                devices.send(DeviceEvent::Wheel(mouse::notches(amount, std::env::consts::OS)))
            }
            Event::Touch(phase, finger, point) => {
                if phase == TouchPhase::Started {
                    self.ui_fingers.retain(|other| *other != finger);
                    self.ui_fingers.extend(is_on_ui(point).then_some(finger));
                }
                let is_down = matches!(phase, TouchPhase::Started | TouchPhase::Moved);
                if !self.ui_fingers.contains(&finger) {
                    devices.send(DeviceEvent::Touch(finger, is_down.then_some(point)));
                }
                self.ui_fingers.retain(|other| is_down || *other != finger);
            }
            Event::FocusLost => devices.send(DeviceEvent::FocusLost),
        }
    }
}

struct Recorder {
    events: Vec<Event>,
    dpi: f32,
}

impl Recorder {
    fn point(&self, x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y) / self.dpi
    }
}

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, letter: char, modifiers: KeyMods, _repeat: bool) {
        // Windows reports AltGr, which types, as Control with Alt.
        let is_shortcut = modifiers.logo || modifiers.ctrl && !modifiers.alt;
        // macOS has private characters for the arrows and function keys.
        if !is_shortcut && !('\u{f700}'..='\u{f8ff}').contains(&letter) {
            self.events.push(Event::Typed(letter));
        }
    }

    // Repeats count too: on X11 the first real press after losing the focus arrives marked as one.
    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _repeat: bool) {
        self.events.push(Event::KeyDown(code));
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.events.push(Event::KeyUp(code));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::Moved(self.point(x, y)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.push(Event::ButtonDown(button, self.point(x, y)));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.events.push(Event::ButtonUp(button, self.point(x, y)));
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        self.events.push(Event::Wheel(y));
    }

    fn touch_event(&mut self, phase: TouchPhase, finger: u64, x: f32, y: f32) {
        let point = self.point(x, y);
        // Just before a touch, macroquad makes up a mouse event for its own UI. `Devices` has its own rule for that.
        let made_up = match phase {
            TouchPhase::Started => Some(Event::ButtonDown(MouseButton::Left, point)),
            TouchPhase::Moved => Some(Event::Moved(point)),
            TouchPhase::Ended => Some(Event::ButtonUp(MouseButton::Left, point)),
            TouchPhase::Cancelled => None,
        };
        self.events.pop_if(|last| Some(*last) == made_up);
        self.events.push(Event::Touch(phase, finger, point));
    }

    fn window_minimized_event(&mut self) {
        self.events.push(Event::FocusLost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mouse_events_that_macroquad_makes_of_touches_are_left_out() {
        let mut recorder = Recorder { events: Vec::new(), dpi: 2.0 };
        recorder.mouse_motion_event(2.0, 2.0);
        recorder.mouse_button_down_event(MouseButton::Left, 8.0, 6.0);
        recorder.touch_event(TouchPhase::Started, 7, 8.0, 6.0);
        recorder.mouse_button_up_event(MouseButton::Left, 8.0, 6.0);
        recorder.touch_event(TouchPhase::Ended, 7, 8.0, 6.0);
        let touch = |phase| Event::Touch(phase, 7, Vec2::new(4.0, 3.0));
        assert_eq!(
            recorder.events,
            [Event::Moved(Vec2::ONE), touch(TouchPhase::Started), touch(TouchPhase::Ended)]
        );
    }
}
