//! On-screen controls, and what each finger does.

use glam::Vec2;

use super::{Click, Control, Devices};

const MOUSE: Control = Control::Click(Click::Left);
/// How much further than it is drawn a button reaches.
const GRACE: f32 = 1.25;
const STICK_SCALE: f32 = 1.75;

/// A round on-screen button that acts as a control, or an on-screen stick. The window shows them once the screen
/// has been touched.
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
        let nearest = self.touch_buttons.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)));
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
