use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Action;

/// How many players a game can have.
pub const MAX_PLAYERS: usize = 8;

const STICK_STEPS: f32 = 127.0;
const POINTER_STEPS: f64 = 256.0;

/// What one player does in one tick: buttons, two sticks and a pointer, all quantised so that a replay or a
/// peer gets exactly the same.
///
/// ```
/// # use quadrille_ecs::{Button, Input};
/// # use glam::vec2;
/// let input = Input::default().with_stick(vec2(1.0, 0.0)).with(Button::Jump, true);
/// assert!(input.held(Button::Jump) && input.stick().x == 1.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub(crate) buttons: u32,
    pub(crate) stick: [i8; 2],
    aim: [i8; 2],
    pointer: Option<[i32; 2]>,
    motion: [i16; 2],
}

fn quantise(stick: Vec2) -> [i8; 2] {
    stick.to_array().map(|axis| (axis.clamp(-1.0, 1.0) * STICK_STEPS).round() as i8)
}

fn expand(stick: [i8; 2]) -> Vec2 {
    Vec2::from(stick.map(|axis| f32::from(axis.max(-127)) / STICK_STEPS))
}

impl Input {
    /// With a button held or not.
    #[must_use]
    pub fn with(mut self, action: impl Action, held: bool) -> Self {
        self.buttons = self.buttons & !action.id().bit() | if held { action.id().bit() } else { 0 };
        self
    }

    /// With the movement stick here: each axis from -1 to 1, y down.
    #[must_use]
    pub fn with_stick(self, stick: Vec2) -> Self {
        Self { stick: quantise(stick), ..self }
    }

    /// With the aiming stick here.
    #[must_use]
    pub fn with_aim(self, aim: Vec2) -> Self {
        Self { aim: quantise(aim), ..self }
    }

    /// With the pointer at this place in the world, in cells, to 1/256 of one and within 8 million.
    #[must_use]
    pub fn with_pointer(self, cells: DVec2) -> Self {
        Self { pointer: Some(cells.to_array().map(|axis| (axis * POINTER_STEPS).round() as i32)), ..self }
    }

    /// With the mouse having moved this many whole screen pixels since the last tick.
    #[must_use]
    pub fn with_motion(self, pixels: Vec2) -> Self {
        Self { motion: pixels.to_array().map(|axis| axis.round() as i16), ..self }
    }

    /// Whether a button is held.
    #[inline]
    pub fn held(&self, action: impl Action) -> bool {
        self.buttons & action.id().bit() != 0
    }

    /// The movement stick.
    #[inline]
    pub fn stick(&self) -> Vec2 {
        expand(self.stick)
    }

    /// The aiming stick.
    pub fn aim(&self) -> Vec2 {
        expand(self.aim)
    }

    /// Where the pointer is in the world, in cells, if this player has one.
    pub fn pointer(&self) -> Option<DVec2> {
        self.pointer.map(|pointer| DVec2::from(pointer.map(f64::from)) / POINTER_STEPS)
    }

    /// How far the mouse moved since the last tick, in screen pixels.
    pub fn motion(&self) -> Vec2 {
        Vec2::from(self.motion.map(f32::from))
    }
}
