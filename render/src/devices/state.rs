use glam::Vec2;

use super::{Bindings, Click, Control, Intent, Key, TouchButton, claim::Claim, touch::Finger};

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
    /// This character was typed.
    Typed(char),
}

/// The keyboard, mouse, touch screen and gamepads as they are in this frame. It is one of a game's cosmetics.
///
/// Read it for shortcuts and debug keys. What plays the game goes through [`DeviceInput`](crate::DeviceInput). What a
/// [`Menu`](crate::Menu) takes reaches neither.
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
    pub(crate) claim: Claim,
    pub(super) next_claim: Claim,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DeviceState {
    pub(crate) down: Vec<Control>,
    /// This frame's presses (true) and releases, in order.
    pub(crate) edges: Vec<(Control, bool)>,
    pub(crate) pointer: Option<Vec2>,
    pub(crate) motion: Vec2,
    pub(crate) wheel: f32,
    /// Where the latest click began, and whether a finger made it.
    pub(crate) clicked_at: Option<Vec2>,
    pub(super) clicked_by_touch: bool,
    pub(crate) typed: String,
    pub(super) fingers: Vec<Finger>,
    pub(crate) touched: bool,
    sticks: Vec<(u8, [Vec2; 2])>,
    /// Whether the latest press was on a gamepad.
    on_pad: bool,
    pub(crate) window: Vec2,
}

impl Devices {
    /// What the Backspace key [types](Self::typed).
    pub const BACKSPACE: char = '\u{8}';

    /// Takes in an event, for the coming frame.
    pub fn send(&mut self, event: DeviceEvent) {
        let state = &mut self.state;
        match event {
            DeviceEvent::Pressed(control) => {
                state.set(control, true);
                state.touched = false;
                match control {
                    Control::Key(Key::Backspace) => state.typed.push(Self::BACKSPACE),
                    Control::Click(_) => state.clicked_by_touch = false,
                    _ => {}
                }
            }
            DeviceEvent::Typed(letter) => {
                state.typed.extend(Some(letter).filter(|letter| !letter.is_control()))
            }
            DeviceEvent::Released(control) => state.set(control, false),
            DeviceEvent::PointerMoved(to) if to.is_finite() => {
                state.motion += to - state.pointer.replace(to).unwrap_or(to)
            }
            DeviceEvent::Touch(_, Some(at)) if !at.is_finite() => {}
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

    /// Whether a control is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        !self.covered && self.state.down.contains(&control) && !self.is_taken(control)
    }

    /// Whether it went down in this frame, even if it is up again.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.presses().any(|pressed| pressed == control)
    }

    /// Everything that went down in this frame, in order: what a "press a key" prompt needs.
    pub fn presses(&self) -> impl Iterator<Item = Control> {
        self.state.presses().filter(|control| !self.covered && !self.is_taken(*control))
    }

    /// The characters typed in this frame, by the player's layout and with repeats. The only control character among
    /// them is [`BACKSPACE`](Self::BACKSPACE).
    pub fn typed(&self) -> &str {
        if self.covered || self.claim.typing { "" } else { &self.state.typed }
    }

    /// The control to name in a prompt such as "Press E to talk": the first that is bound to this on the device that
    /// the player last pressed, or else on any. `None` if there is none, or the player uses the touch screen.
    ///
    /// ```
    /// # use {quadrille_ecs::Button, quadrille_render::*};
    /// let (mut devices, bindings) = (Devices::default(), Bindings::default());
    /// assert_eq!(devices.prompt(&bindings, Button::Use), Some(Key::E.into()));
    /// devices.send(DeviceEvent::Pressed(PadButton::Start.into()));
    /// assert_eq!(devices.prompt(&bindings, Button::Use), Some(PadButton::North.into()));
    /// devices.send(DeviceEvent::Touch(0, Some(glam::Vec2::ZERO)));
    /// assert_eq!(devices.prompt(&bindings, Button::Use), None);
    /// ```
    pub fn prompt(&self, bindings: &Bindings, intent: impl Into<Intent>) -> Option<Control> {
        let is_elsewhere = |control: &Control| matches!(control, Control::Pad(..)) != self.state.on_pad;
        bindings.controls(intent).min_by_key(is_elsewhere).filter(|_| !self.state.touched)
    }

    /// Where the mouse or finger is in the window, once it has been there.
    pub fn pointer(&self) -> Option<Vec2> {
        self.state.pointer
    }

    /// How far it moved in this frame, in logical pixels.
    pub fn motion(&self) -> Vec2 {
        self.state.motion
    }

    /// How many notches the wheel turned in this frame. A trackpad gives fractions.
    pub fn wheel(&self) -> f32 {
        if self.covered || self.claim.focused.is_some() { 0.0 } else { self.state.wheel }
    }

    pub(crate) fn sticks(&self, slot: u8) -> [Vec2; 2] {
        let pad = self.state.sticks.iter().find(|(other, _)| *other == slot);
        let [left, right] = pad.map(|(_, sticks)| *sticks).unwrap_or_default();
        [self.touch_stick(slot).unwrap_or(left), right]
    }

    /// The left stick that is tilted furthest, of any gamepad.
    pub(crate) fn strongest_stick(&self) -> Vec2 {
        let slots = self.state.sticks.iter().map(|(slot, _)| *slot).chain([0]);
        let tilts = slots.map(|slot| self.sticks(slot)[0]).filter(|tilt| tilt.is_finite());
        tilts.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
    }

    pub(crate) fn end_frame(&mut self) {
        self.state.edges.clear();
        self.state.typed.clear();
        self.state.motion = Vec2::ZERO;
        self.state.wheel = 0.0;
        self.claim = std::mem::take(&mut self.next_claim);
    }
}

impl DeviceState {
    pub(crate) fn presses(&self) -> impl Iterator<Item = Control> {
        self.edges.iter().filter(|(_, down)| *down).map(|(control, _)| *control)
    }

    /// Whether a finger pressed it, as an action's button or in place of the mouse's left one.
    pub(crate) fn is_by_touch(&self, control: Control) -> bool {
        matches!(control, Control::Touch(_)) || self.clicked_by_touch && control == Click::Left.into()
    }

    #[cfg(feature = "macroquad")]
    pub(crate) fn holds_with_mouse(&self, control: Control) -> bool {
        self.down.contains(&control) && !self.is_by_touch(control)
    }

    pub(super) fn set(&mut self, control: Control, down: bool) {
        if self.down.contains(&control) != down {
            self.down.retain(|other| *other != control);
            self.down.extend(down.then_some(control));
            self.edges.push((control, down));
            if down {
                self.on_pad = matches!(control, Control::Pad(..));
            }
            if down && matches!(control, Control::Click(_)) {
                self.clicked_at = self.pointer;
            }
        }
    }

    fn release(&mut self, which: impl Fn(&Control) -> bool) {
        self.edges.extend(self.down.extract_if(.., |control| which(control)).map(|control| (control, false)));
    }
}
