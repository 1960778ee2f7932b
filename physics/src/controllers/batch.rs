//! Driving the controllers of one archetype: a group at a time, and on every thread if there are enough.

use hecs::{Archetype, Component};
use quadrille_ecs::{Controller, TickRate};

use super::{Moment, Platformer, TopDown, vector};
use crate::{
    Body, InstructionSet, TileMap,
    lanes::{Kernel, Simd, set_bits},
    threads::{Divisible, share},
};

/// No instruction set has smaller groups than this.
pub(super) const FEWEST_LANES: usize = 4;

/// A controller, in its scalar and its vector form.
pub(super) trait Drives: Component + Sized {
    fn drive_one(batch: &mut Batch<'_, Self>, row: usize);
    /// Returns a bit for each entity that it left untouched.
    fn drive_group<S: Simd>(
        simd: S,
        own: &mut [Self],
        bodies: &mut [Body],
        pads: &[Controller],
        rate: TickRate,
    ) -> u64;
}

impl Drives for Platformer {
    #[inline(never)]
    fn drive_one(batch: &mut Batch<'_, Self>, row: usize) {
        batch.own[row].drive(&mut batch.bodies[row], &batch.pads[row], batch.map, Moment::plain(batch.rate));
    }

    #[inline(always)]
    fn drive_group<S: Simd>(
        simd: S,
        own: &mut [Self],
        bodies: &mut [Body],
        pads: &[Controller],
        rate: TickRate,
    ) -> u64 {
        vector::drive_platformers(simd, own, bodies, pads, rate)
    }
}

impl Drives for TopDown {
    #[inline(never)]
    fn drive_one(batch: &mut Batch<'_, Self>, row: usize) {
        batch.own[row].drive(&mut batch.bodies[row], &batch.pads[row], Moment::plain(batch.rate));
    }

    #[inline(always)]
    fn drive_group<S: Simd>(
        simd: S,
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
    share(Batch { own: &mut own, bodies: &mut bodies, pads: &pads, map, rate }, &|mut batch| {
        if matches!(set, InstructionSet::Scalar | InstructionSet::Portable) || batch.len() < FEWEST_LANES {
            (0..batch.len()).for_each(|row| T::drive_one(&mut batch, row));
        } else {
            set.run(batch);
        }
        false
    });
}

pub(super) struct Batch<'a, T> {
    own: &'a mut [T],
    bodies: &'a mut [Body],
    pads: &'a [Controller],
    map: &'a TileMap,
    rate: TickRate,
}

impl<T: Drives> Divisible for Batch<'_, T> {
    fn len(&self) -> usize {
        self.own.len()
    }

    fn divide(self, at: usize) -> [Self; 2] {
        let (own, later_own) = self.own.split_at_mut(at);
        let (bodies, later_bodies) = self.bodies.split_at_mut(at);
        let (pads, later_pads) = self.pads.split_at(at);
        [
            Self { own, bodies, pads, ..self },
            Self { own: later_own, bodies: later_bodies, pads: later_pads, ..self },
        ]
    }
}

impl<T: Drives> Kernel for Batch<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) {
        let groups = self.len() / S::LANES;
        for first in (0..groups).map(|group| group * S::LANES) {
            let own = &mut self.own[first..][..S::LANES];
            let bodies = &mut self.bodies[first..][..S::LANES];
            let pads = &self.pads[first..][..S::LANES];
            let declined = T::drive_group(simd, own, bodies, pads, self.rate);
            set_bits(declined).for_each(|lane| T::drive_one(&mut self, first + lane));
        }
        (groups * S::LANES..self.len()).for_each(|row| T::drive_one(&mut self, row));
    }
}
