//! On-screen controls, and what each finger does.

use glam::Vec2;

use super::{Click, Control, Devices, Intent};

const MOUSE: Control = Control::Click(Click::Left);
/// How much further than it is drawn a button reaches.
const GRACE: f32 = 1.25;
const STICK_SCALE: f32 = 1.75;
/// The logical pixels between a button and a view that avoids it.
const CLEARANCE: f32 = 4.0;

/// A round on-screen button for an action or a control, or an on-screen stick. The window shows them while the player
/// [uses touch](Devices::uses_touch), except under an open menu.
///
/// ```
/// # use {quadrille_render::*, glam::vec2};
/// let mut devices = Devices::default();
/// devices.touch_buttons.push(TouchButton::new("Jump", Key::Space, vec2(-60.0, -60.0)));
/// devices.send(DeviceEvent::Resized(vec2(800.0, 600.0)));
/// devices.send(DeviceEvent::Touch(0, Some(vec2(740.0, 540.0))));
/// assert!(devices.held(Key::Space));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TouchButton {
    grip: Grip,
    pub(crate) label: String,
    offset: Vec2,
}

/// How far on-screen buttons reach into the window from its left, right and bottom edges, in logical pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reach {
    pub(crate) left: f32,
    pub(crate) right: f32,
    pub(crate) bottom: f32,
}

/// What a finger has hold of.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    Nothing,
    Mouse,
    Button(Control),
    /// The left stick of the gamepad in this slot.
    Stick(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Finger {
    id: u64,
    grip: Grip,
    at: Vec2,
}

impl Grip {
    fn control(self) -> Option<Control> {
        match self {
            Self::Mouse => Some(MOUSE),
            Self::Button(control) => Some(control),
            Self::Nothing | Self::Stick(_) => None,
        }
    }
}

impl TouchButton {
    /// In logical pixels: large enough for a thumb.
    pub const RADIUS: f32 = 36.0;

    /// With its center `offset` logical pixels from the window's top left. A negative coordinate counts from the
    /// right or the bottom.
    pub fn new(label: &str, control: impl Into<Control>, offset: Vec2) -> Self {
        Self { grip: Grip::Button(control.into()), label: label.into(), offset }
    }

    /// One that does an action or steers, however the player rebinds the keys. It serves the
    /// [`DeviceInput`](crate::DeviceInput) that has the first gamepad, or none.
    ///
    /// ```
    /// # use {quadrille_ecs::Button, quadrille_render::*, glam::vec2};
    /// let left = TouchButton::action("<", Intent::Left, vec2(44.0, -50.0));
    /// let jump = TouchButton::action("Jump", Button::Jump, vec2(-50.0, -50.0));
    /// Devices::default().touch_buttons = vec![left, jump];
    /// ```
    pub fn action(label: &str, intent: impl Into<Intent>, offset: Vec2) -> Self {
        Self::new(label, Control::Touch(intent.into()), offset)
    }

    /// One that acts as the left stick of the gamepad in this slot, plugged in or not. It is 1.75 times as wide as a
    /// button, and keeps the thumb that lands on it until that lifts.
    pub fn stick(slot: u8, offset: Vec2) -> Self {
        Self { grip: Grip::Stick(slot), label: String::new(), offset }
    }

    pub(crate) fn center(&self, window: Vec2) -> Vec2 {
        self.offset + Vec2::select(self.offset.cmplt(Vec2::ZERO), window, Vec2::ZERO)
    }

    pub(crate) fn scale(&self) -> f32 {
        if let Grip::Stick(_) = self.grip { STICK_SCALE } else { 1.0 }
    }

    /// Where a point is, in radii from the center.
    fn tilt(&self, point: Vec2, window: Vec2) -> Vec2 {
        (point - self.center(window)) / (Self::RADIUS * self.scale())
    }
}

impl Devices {
    /// Whether the player last used the touch screen, and not a key, the mouse or a gamepad. On a phone's web page it
    /// is true from the start. Choose hints by it.
    pub fn uses_touch(&self) -> bool {
        self.state.touched
    }

    /// An open list or dialogue gets every finger.
    pub(crate) fn live_touch_buttons(&self) -> &[TouchButton] {
        if self.claim.focused.is_some() { &[] } else { &self.touch_buttons }
    }

    /// Of the buttons that show and that are placed from the bottom, where the thumbs are.
    pub(crate) fn touch_reach(&self) -> Reach {
        let mut reach = Reach::default();
        for button in self.touch_buttons.iter().filter(|button| self.uses_touch() && button.offset.y < 0.0) {
            let far = button.offset.abs() + TouchButton::RADIUS * button.scale() + CLEARANCE;
            let side = if button.offset.x < 0.0 { &mut reach.right } else { &mut reach.left };
            *side = side.max(far.x);
            reach.bottom = reach.bottom.max(far.y);
        }
        reach
    }

    pub(super) fn touch(&mut self, id: u64, at: Option<Vec2>) {
        self.state.touched = true;
        let before = self.state.fingers.extract_if(.., |finger| finger.id == id).next();
        let now = at.map(|at| Finger { id, grip: self.grip(before.map(|finger| finger.grip), at), at });
        let state = &mut self.state;
        if let Some(finger) = now {
            if finger.grip == Grip::Mouse {
                state.motion += finger.at - before.unwrap_or(finger).at;
                state.pointer = Some(finger.at);
                state.clicked_by_touch = true;
            }
            state.fingers.push(finger);
            finger.grip.control().into_iter().for_each(|control| state.set(control, true));
        }
        if let Some(control) = before.and_then(|finger| finger.grip.control())
            && state.fingers.iter().all(|finger| finger.grip.control() != Some(control))
        {
            state.set(control, false);
        }
    }

    /// A thumb slides from button to button. The first finger that lands elsewhere is the mouse until it lifts.
    fn grip(&self, before: Option<Grip>, at: Vec2) -> Grip {
        let gap = |button: &&TouchButton| button.tilt(at, self.state.window).length();
        let nearest = self.live_touch_buttons().iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
        match (before, nearest.filter(|button| gap(button) < GRACE)) {
            (Some(kept @ (Grip::Mouse | Grip::Stick(_))), _) => kept,
            (_, Some(button)) => button.grip,
            (None, None) if self.state.fingers.iter().all(|finger| finger.grip != Grip::Mouse) => Grip::Mouse,
            _ => Grip::Nothing,
        }
    }

    pub(super) fn touch_stick(&self, slot: u8) -> Option<Vec2> {
        let thumb = self.state.fingers.iter().find(|finger| finger.grip == Grip::Stick(slot))?;
        let stick = self.touch_buttons.iter().find(|button| button.grip == thumb.grip)?;
        Some(stick.tilt(thumb.at, self.state.window).clamp_length_max(1.0))
    }

    /// Whether a button is held, and where a stick's knob is.
    #[cfg(feature = "macroquad")]
    pub(crate) fn touch_look(&self, button: &TouchButton) -> (bool, Option<Vec2>) {
        match button.grip {
            Grip::Stick(slot) => {
                (self.touch_stick(slot).is_some(), self.touch_stick(slot).or(Some(Vec2::ZERO)))
            }
            grip => (grip.control().is_some_and(|control| self.held(control)), None),
        }
    }
}
