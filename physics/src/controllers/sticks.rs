//! Reading and writing the sticks of a group of controllers, in the steps that an [`Input`](quadrille_ecs::Input) holds.

use quadrille_ecs::Controller;

use crate::lanes::{Lanes, Simd};

const STEPS: f32 = 127.0;

/// As [`Controller::stick`], for one axis: the steps are in the top byte.
#[inline(always)]
fn expand<S: Simd>(steps: Lanes<S>) -> Lanes<S> {
    // Quicker than a division, and as exact: the first product is not rounded, and the second is small.
    const COARSE: f32 = 129.0 / 16_384.0;
    const FINE: f32 = (1.0 / STEPS as f64 - COARSE as f64) as f32;
    let steps = steps.shift_right_signed(24).max(-127).as_float();
    steps.float_times(COARSE).float_plus(steps.float_times(FINE))
}

/// Both axes of the movement stick, from the second of a controller's `words`.
#[inline(always)]
pub(super) fn sticks<S: Simd>(word: Lanes<S>) -> [Lanes<S>; 2] {
    [expand(word.shift_left(24)), expand(word.shift_left(16))]
}

/// A mask of the movement sticks that are further up or down than this share, which lies between two steps.
#[inline(always)]
pub(super) fn leans_further_than<S: Simd>(word: Lanes<S>, share: f32) -> Lanes<S> {
    let steps = word.shift_left(16).shift_right_signed(24);
    steps.absolute().exceeds((share * STEPS) as i32)
}

/// As `Input::with_stick`, for an axis that is not NaN: the steps are in the low byte.
#[inline(always)]
fn quantise<S: Simd>(axis: Lanes<S>) -> Lanes<S> {
    let steps = axis.float_at_least(-1.0).float_at_most(1.0).float_times(STEPS);
    steps.float_plus(steps & i32::MIN | 0.5_f32.next_down()).truncate() & 0xff
}

/// The [`words`](Controller::words) of a group.
#[inline(always)]
pub(super) fn load_pads<S: Simd>(simd: S, pads: &[Controller]) -> [Lanes<S>; 4] {
    Lanes::load(
        simd,
        #[inline(always)]
        |lane| *bytemuck::cast_ref(pads[lane].words()),
    )
}

/// Sets the stick of each controller that no player holds.
#[inline(always)]
pub fn set_sticks<S: Simd>(simd: S, pads: &mut [Controller], [x, y]: [Lanes<S>; 2]) {
    let pads = &mut pads[..S::LANES];
    let [_, old, _, player] = load_pads(simd, pads);
    let new = player.equals(0).choose(old.without(0xffff) | quantise(x) | quantise(y).shift_left(8), old);
    pads.iter_mut().zip(new.words()).for_each(|(pad, word)| pad.set_sticks_word(*word));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{InstructionSet, controllers::platformer::LEAN, lanes::Kernel};

    struct EveryStep;

    impl Kernel for EveryStep {
        type Output = ();

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) {
            for steps in 0..=255 {
                let mut pad = Controller::default();
                pad.set_sticks_word(steps << 8 | (255 - steps));
                let word = Lanes::splat(simd, pad.words()[1]);
                let [x, y] = sticks(word);
                assert_eq!([x.words()[0], y.words()[0]], pad.stick().to_array().map(f32::to_bits));
                assert_eq!(leans_further_than(word, LEAN).nonzero_bits() != 0, pad.stick().y.abs() > LEAN);
            }
        }
    }

    #[test]
    fn lanes_read_every_step_of_a_stick_as_a_controller_does() {
        InstructionSet::available().for_each(|set| set.run(EveryStep));
    }
}
