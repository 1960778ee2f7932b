//! Reading and writing the sticks of a group of controllers, in the steps that an [`Input`](quadrille_ecs::Input) holds.

use quadrille_ecs::Controller;

use crate::lanes::{Lanes, Simd};

const STEPS: f32 = 127.0;

/// As [`Controller::stick`], for one axis: the steps are in the top byte.
#[inline(always)]
fn expand<S: Simd>(steps: Lanes<S>) -> Lanes<S> {
    steps.shift_right_signed(24).max(-127).as_float().float_over(STEPS)
}

/// Both axes of the movement stick, from the second of a controller's `words`.
#[inline(always)]
pub(super) fn sticks<S: Simd>(word: Lanes<S>) -> [Lanes<S>; 2] {
    [expand(word.shift_left(24)), expand(word.shift_left(16))]
}

/// As `Input::with_stick`, for an axis that is not NaN: the steps are in the low byte.
#[inline(always)]
fn quantise<S: Simd>(axis: Lanes<S>) -> Lanes<S> {
    let steps = axis.float_at_least(-1.0).float_at_most(1.0).float_times(STEPS);
    steps.float_plus(steps & i32::MIN | 0.5_f32.next_down()).truncate() & 0xff
}

/// Sets the stick of each controller that no player holds.
#[inline(always)]
pub fn set_sticks<S: Simd>(pads: &mut [Controller], [x, y]: [Lanes<S>; 2]) {
    let mut words = quantise(x) | quantise(y).shift_left(8);
    for (pad, word) in pads[..S::LANES].iter_mut().zip(words.each()) {
        if pad.player_index().is_none() {
            pad.set_stick_word(*word);
        }
    }
}
