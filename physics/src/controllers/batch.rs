//! Driving the controllers of one archetype: a group at a time, and on every thread if there are enough.

use hecs::{Archetype, Component};
use quadrille_ecs::{
    Controller, TickRate,
    threads::{BATCH, share_backward},
};

use super::{
    Moment, Platformer, TopDown,
    vector::{self, Tunings},
};
use crate::{
    Body, InstructionSet, TileMap,
    lanes::{Kernel, Simd, set_bits},
};

/// No instruction set has smaller groups than this.
pub(super) const FEWEST_LANES: usize = 4;

/// A controller, in its scalar and its vector form.
pub(super) trait Drives: Component + Sized {
    /// What one group leaves for the next.
    type Known<S: Simd>;

    fn drive_one(batch: &mut Batch<'_, Self>, row: usize);
    /// Returns a bit for each entity that it left untouched.
    fn drive_group<S: Simd>(
        simd: S,
        known: &mut Option<Self::Known<S>>,
        own: &mut [Self],
        bodies: &mut [Body],
        pads: &[Controller],
        rate: TickRate,
    ) -> u64;
}

impl Drives for Platformer {
    type Known<S: Simd> = Tunings<S>;

    #[inline(never)]
    fn drive_one(batch: &mut Batch<'_, Self>, row: usize) {
        batch.own[row].drive(&mut batch.bodies[row], &batch.pads[row], batch.map, Moment::plain(batch.rate));
    }

    #[inline(always)]
    fn drive_group<S: Simd>(
        simd: S,
        known: &mut Option<Self::Known<S>>,
        own: &mut [Self],
        bodies: &mut [Body],
        pads: &[Controller],
        rate: TickRate,
    ) -> u64 {
        simd.prefetch_after(own);
        let tunings = match known {
            Some(tunings) if tunings.hold_for(simd, own) => tunings,
            _ => known.insert(Tunings::of(simd, own, rate)),
        };
        vector::drive_platformers(simd, tunings, own, bodies, pads, rate.dt())
    }
}

impl Drives for TopDown {
    type Known<S: Simd> = ();

    #[inline(never)]
    fn drive_one(batch: &mut Batch<'_, Self>, row: usize) {
        batch.own[row].drive(&mut batch.bodies[row], &batch.pads[row], Moment::plain(batch.rate));
    }

    #[inline(always)]
    fn drive_group<S: Simd>(
        simd: S,
        _: &mut Option<Self::Known<S>>,
        own: &mut [Self],
        bodies: &mut [Body],
        pads: &[Controller],
        rate: TickRate,
    ) -> u64 {
        vector::drive_top_downs(simd, own, bodies, pads, rate)
    }
}

pub(super) fn drive_all<T: Drives>(
    archetype: &Archetype,
    map: &TileMap,
    rate: TickRate,
    set: InstructionSet,
) {
    let Some(mut own) = archetype.get::<&mut T>() else { return };
    let Some(mut bodies) = archetype.get::<&mut Body>() else { return };
    let Some(pads) = archetype.get::<&Controller>() else { return };
    let pieces = own.chunks_mut(BATCH).zip(bodies.chunks_mut(BATCH)).zip(pads.chunks(BATCH));
    share_backward(pads.len(), pieces, |((own, bodies), pads)| {
        let mut batch = Batch { own, bodies, pads, map, rate };
        if set == InstructionSet::Scalar || pads.len() < FEWEST_LANES {
            (0..pads.len()).for_each(|row| T::drive_one(&mut batch, row));
        } else {
            set.run(batch);
        }
    });
}

pub(super) struct Batch<'a, T> {
    own: &'a mut [T],
    bodies: &'a mut [Body],
    pads: &'a [Controller],
    map: &'a TileMap,
    rate: TickRate,
}

impl<T: Drives> Kernel for Batch<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let mut known = None;
        // With one lane, the scalar controller is quicker.
        let groups = if S::LANES < FEWEST_LANES { 0 } else { self.pads.len() / S::LANES };
        for first in (0..groups).map(|group| group * S::LANES) {
            let own = &mut self.own[first..][..S::LANES];
            let bodies = &mut self.bodies[first..][..S::LANES];
            let pads = &self.pads[first..][..S::LANES];
            let declined = T::drive_group(simd, &mut known, own, bodies, pads, self.rate);
            set_bits(declined).for_each(|lane| T::drive_one(&mut self, first + lane));
        }
        (groups * S::LANES..self.pads.len()).for_each(|row| T::drive_one(&mut self, row));
    }
}
