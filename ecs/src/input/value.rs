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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Input {
    pub(crate) buttons: u32,
    pub(crate) stick: [i8; 2],
    pub(crate) aim: [i8; 2],
    pub(super) pointer: Option<[i32; 2]>,
    pub(super) motion: [i16; 2],
}

#[inline]
fn quantise(stick: Vec2) -> [i8; 2] {
    [quantise_axis(stick.x), quantise_axis(stick.y)]
}

/// Rounds halves away from zero, as `f32::round` does, but with no call into libm.
#[inline]
fn quantise_axis(axis: f32) -> i8 {
    // A whole half would round the sum up for the number just under it.
    const ALMOST_HALF: f32 = 0.5_f32.next_down();
    let steps = axis.clamp(-1.0, 1.0) * STICK_STEPS;
    (steps + ALMOST_HALF.copysign(steps)) as i8
}

#[inline]
fn expand(stick: [i8; 2]) -> Vec2 {
    /// Each byte's axis, which spares a division.
    static AXES: [f32; 256] = {
        let mut axes = [-1.0; 256];
        let mut steps = -127_i32;
        while steps <= 127 {
            axes[steps as u8 as usize] = steps as f32 / STICK_STEPS;
            steps += 1;
        }
        axes
    };
    Vec2::new(AXES[usize::from(stick[0] as u8)], AXES[usize::from(stick[1] as u8)])
}

impl Input {
    /// With a button held or not.
    #[must_use]
    #[inline]
    pub fn with(mut self, action: impl Action, held: bool) -> Self {
        self.buttons = self.buttons & !action.id().bit() | if held { action.id().bit() } else { 0 };
        self
    }

    /// With the movement stick here: each axis from -1 to 1, y down.
    #[must_use]
    #[inline]
    pub fn with_stick(self, stick: Vec2) -> Self {
        Self { stick: quantise(stick), ..self }
    }

    /// With the movement stick pointing this way. A long direction is shortened to 1 and keeps its angle, where
    /// [`with_stick`](Self::with_stick) would clamp each axis alone.
    #[must_use]
    #[inline]
    pub fn with_direction(self, direction: Vec2) -> Self {
        // Shrunk by its longer axis first, so that its length cannot overflow.
        let finite = direction.clamp(Vec2::MIN, Vec2::MAX);
        let short = finite / finite.abs().max_element().max(1.0);
        let stick = if direction.is_nan() { Vec2::ZERO } else { short.clamp_length_max(1.0) };
        self.with_stick(stick)
    }

    /// With the aiming stick here.
    #[must_use]
    #[inline]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_rounds_as_f32_round_does_on_either_side_of_every_half() {
        for halves in -260..=260 {
            let middle = halves as f32 / 2.0 / STICK_STEPS;
            for axis in [middle.next_down(), middle, middle.next_up(), f32::NAN] {
                let steps = (axis.clamp(-1.0, 1.0) * STICK_STEPS).round() as i8;
                assert_eq!(quantise_axis(axis), steps, "{axis}");
                assert_eq!(expand([steps, i8::MIN]), Vec2::new(f32::from(steps) / STICK_STEPS, -1.0));
            }
        }
    }
}
