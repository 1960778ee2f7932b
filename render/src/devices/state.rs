use glam::Vec2;

use super::{Click, Control};

/// Something that a device did. The window sends these; so can a test.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DeviceEvent {
    /// A control went down. A repeat is ignored.
    Pressed(Control),
    /// A control came up.
    Released(Control),
    /// The mouse moved to this point of the window.
    PointerMoved(Vec2),
    /// The wheel turned; away from the user is positive.
    Wheel(f32),
    /// A finger is at this point of the window, or with `None` has lifted.
    Touch(u64, Option<Vec2>),
    /// The gamepad in this slot has its left and right sticks here, y down.
    PadSticks(u8, [Vec2; 2]),
    /// The gamepad in this slot was unplugged: all that it held is released.
    PadUnplugged(u8),
    /// The window lost the focus: everything is released.
    FocusLost,
    /// The window has this logical size.
    Resized(Vec2),
}

/// A round on-screen button that acts as a control. The window shows them once the screen has been touched.
#[derive(Clone, Debug, PartialEq)]
pub struct TouchButton {
    pub(crate) control: Control,
    pub(crate) label: String,
    offset: Vec2,
}

impl TouchButton {
    /// In logical pixels: large enough for a thumb.
    pub const RADIUS: f32 = 36.0;

    /// With its center `offset` logical pixels from the window's top left. A negative coordinate counts from the
    /// right or the bottom.
    pub fn new(label: &str, control: impl Into<Control>, offset: Vec2) -> Self {
        Self { control: control.into(), label: label.into(), offset }
    }

    pub(crate) fn center(&self, window: Vec2) -> Vec2 {
        self.offset + Vec2::select(self.offset.cmplt(Vec2::ZERO), window, Vec2::ZERO)
    }
}

/// The keyboard, mouse, touch screen and gamepads as they are in this frame. It is one of a game's cosmetics.
///
/// Read it for menus and debug keys. What plays the game goes through [`DeviceInput`](crate::DeviceInput).
///
/// ```
/// # use quadrille_render::*;
/// let mut devices = Devices::default();
/// devices.send(DeviceEvent::Pressed(Key::Escape.into()));
/// assert!(devices.pressed(Key::Escape));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Devices {
    /// The on-screen buttons of this scene.
    pub touch_buttons: Vec<TouchButton>,
    pub(crate) state: DeviceState,
    /// Under another scene, presses are that scene's.
    pub(crate) covered: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DeviceState {
    pub(crate) down: Vec<Control>,
    /// This frame's presses (true) and releases, in order.
    pub(crate) edges: Vec<(Control, bool)>,
    pub(crate) pointer: Option<Vec2>,
    pub(crate) motion: Vec2,
    wheel: f32,
    /// What each finger holds. One that has slid off the buttons holds nothing.
    fingers: Vec<(u64, Option<Control>)>,
    pub(crate) touched: bool,
    sticks: Vec<(u8, [Vec2; 2])>,
    pub(crate) window: Vec2,
}

impl Devices {
    /// Takes in an event, for the coming frame.
    pub fn send(&mut self, event: DeviceEvent) {
        let state = &mut self.state;
        match event {
            DeviceEvent::Pressed(control) => state.set(control, true),
            DeviceEvent::Released(control) => state.set(control, false),
            DeviceEvent::PointerMoved(to) if to.is_finite() => {
                state.motion += to - state.pointer.replace(to).unwrap_or(to)
            }
            DeviceEvent::PointerMoved(_) => {}
            DeviceEvent::Wheel(turn) => state.wheel += turn,
            DeviceEvent::Touch(finger, at) => self.touch(finger, at),
            DeviceEvent::PadSticks(slot, sticks) => {
                state.sticks.retain(|(other, _)| *other != slot);
                state.sticks.push((slot, sticks));
            }
            DeviceEvent::PadUnplugged(slot) => {
                state.sticks.retain(|(other, _)| *other != slot);
                state.release(|control| matches!(control, Control::Pad(other, _) if *other == slot));
            }
            DeviceEvent::FocusLost => {
                state.fingers.clear();
                state.sticks.clear();
                state.release(|_| true);
            }
            DeviceEvent::Resized(size) => state.window = size,
        }
    }

    fn touch(&mut self, finger: u64, at: Option<Vec2>) {
        const MOUSE: Option<Control> = Some(Control::Click(Click::Left));
        let state = &mut self.state;
        state.touched = true;
        let before = state.fingers.extract_if(.., |(other, _)| *other == finger).next().map(|(_, held)| held);
        if let Some(at) = at {
            let gap = |button: &&TouchButton| button.center(state.window).distance(at);
            let nearest = self.touch_buttons.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
            let button = nearest
                .filter(|button| gap(button) < 1.25 * TouchButton::RADIUS)
                .map(|button| button.control);
            // A thumb slides from button to button; a finger that began elsewhere stays the mouse.
            let held = if before.map_or(button.is_none(), |held| held == MOUSE) { MOUSE } else { button };
            if held == MOUSE {
                state.motion += at - state.pointer.replace(at).filter(|_| before.is_some()).unwrap_or(at);
            }
            state.fingers.push((finger, held));
            held.into_iter().for_each(|control| state.set(control, true));
        }
        if let Some(control) =
            before.flatten().filter(|control| state.fingers.iter().all(|(_, held)| *held != Some(*control)))
        {
            state.set(control, false);
        }
    }

    /// Whether a control is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        !self.covered && self.state.down.contains(&control.into())
    }

    /// Whether it went down in this frame, even if it is up again.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.presses().any(|pressed| pressed == control)
    }

    /// Everything that went down in this frame, in order: what a "press a key" prompt needs.
    pub fn presses(&self) -> impl Iterator<Item = Control> {
        self.state.edges.iter().filter(|(_, down)| *down && !self.covered).map(|(control, _)| *control)
    }

    /// Where the mouse or finger is in the window, once it has been there.
    pub fn pointer(&self) -> Option<Vec2> {
        self.state.pointer
    }

    /// How far it moved in this frame, in logical pixels.
    pub fn motion(&self) -> Vec2 {
        self.state.motion
    }

    /// How many notches the wheel turned in this frame.
    pub fn wheel(&self) -> f32 {
        if self.covered { 0.0 } else { self.state.wheel }
    }

    pub(crate) fn sticks(&self, slot: u8) -> [Vec2; 2] {
        self.state
            .sticks
            .iter()
            .find(|(other, _)| *other == slot)
            .map(|(_, sticks)| *sticks)
            .unwrap_or_default()
    }

    pub(crate) fn end_frame(&mut self) {
        self.state.edges.clear();
        (self.state.motion, self.state.wheel) = (Vec2::ZERO, 0.0);
    }
}

impl DeviceState {
    fn set(&mut self, control: Control, down: bool) {
        if self.down.contains(&control) != down {
            self.down.retain(|other| *other != control);
            self.down.extend(down.then_some(control));
            self.edges.push((control, down));
        }
    }

    fn release(&mut self, which: impl Fn(&Control) -> bool) {
        self.edges.extend(self.down.extract_if(.., |control| which(control)).map(|control| (control, false)));
    }
}
