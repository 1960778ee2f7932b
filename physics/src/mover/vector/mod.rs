//! The movers for the common cases, a group of bodies at a time and with no branch.
//!
//! Each reads one [patch](crate::tiles::patches::Patches) of the map for a body, or [`fold`]s a few into one. A body that
//! needs more is *declined*: its lane computes nonsense, and the body is put back as it was. Bodies fall through three
//! tiers, which agree bit for bit:
//!
//! 1. [`boxes`] (or [`points`]) takes every body, and moves those among walls and one-way floors.
//! 2. [`slopes`] takes the declined, packed into new groups, and moves those on slopes and on [`lifts`].
//! 3. The scalar mover takes what is left: bodies that bounce, slip round a corner, meet a solid in any other way or are stuck.

mod aside;
mod boxes;
mod fold;
mod lifts;
mod motion;
mod patch;
mod points;
mod slopes;

use glam::Vec2;

use self::{
    aside::Aside,
    boxes::{BLOCK, Pending},
};
use super::Step;
use crate::{
    Body,
    body::flag,
    lanes::{Kernel, Simd, set_bits_in},
};

/// The most bodies in one call.
pub(super) const CHUNK: usize = quadrille_ecs::threads::BATCH;

/// A set of the rows of a chunk.
#[derive(Clone, Copy)]
pub(super) struct Rows([u64; CHUNK / 64]);

impl Rows {
    /// Adds those of a group, which starts at a multiple of its size.
    #[inline(always)]
    fn add(&mut self, first: usize, lanes: u64) {
        self.0[first / 64] |= lanes << (first % 64);
    }

    #[inline(always)]
    pub(super) fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        set_bits_in(&self.0)
    }
}

/// How the other components of an archetype bear on its bodies.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Habits<'a> {
    /// The contacts that a controller may spare them by slipping round a corner.
    pub(super) slips: u32,
    /// None of them goes further aside for that, in units.
    pub(super) slip_reach: i32,
    pub(super) bounces: bool,
    /// The sum of each one's `Velocities`.
    pub(super) added_speeds: Option<&'a [Vec2]>,
}

impl Habits<'_> {
    const NONE: Self = Self { slips: 0, slip_reach: 0, bounces: false, added_speeds: None };
}

/// Moves those of up to [`CHUNK`] bodies that it can, and returns the rows that it left untouched.
pub(super) struct MoveChunk<'a> {
    pub(super) bodies: &'a mut [Body],
    pub(super) habits: Habits<'a>,
    pub(super) step: &'a Step<'a>,
    /// How many blocks ahead to ask the cache for.
    pub(super) prefetch: usize,
}

impl Kernel for MoveChunk<'_> {
    type Output = Rows;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Rows {
        // An array's length cannot be worked out from `S`.
        if const { S::LANES == 16 } {
            self.run_in_blocks::<S, { BLOCK / 16 }>(simd)
        } else if const { S::LANES == 8 } {
            self.run_in_blocks::<S, { BLOCK / 8 }>(simd)
        } else {
            self.run_in_blocks::<S, { BLOCK / 4 }>(simd)
        }
    }
}

impl MoveChunk<'_> {
    #[inline(always)]
    fn run_in_blocks<S: Simd, const GROUPS: usize>(self, simd: S) -> Rows {
        let Self { bodies, habits, step, prefetch } = self;
        debug_assert!(bodies.len() <= CHUNK);
        let mut declined = Rows([0; _]);
        let in_groups = bodies.len() / S::LANES * S::LANES;
        declined.add(in_groups % CHUNK, (1 << (bodies.len() - in_groups)) - 1);
        // Boxes and points seldom share an archetype. If they do, those of the other kind are declined.
        if bodies[bodies.len() / 2].has(flag::POINT) && habits.added_speeds.is_none() {
            points::run(simd, &mut bodies[..in_groups], step, &mut declined);
            return declined;
        }
        let planes = step.terrain.map.planes();
        let has_second_tier = planes.slopes.is_some() || step.terrain.solids.is_some();
        let is_plain = habits == Habits::NONE && planes.platforms.is_none() && !has_second_tier;
        let block = &mut [Pending::idle(simd, step); GROUPS];
        let ahead = prefetch * GROUPS;
        let aside = &mut Aside::new();
        for first in (0..in_groups).step_by(GROUPS * S::LANES) {
            let end = in_groups.min(first + GROUPS * S::LANES);
            let rows = (first, &mut bodies[first..end]);
            match is_plain {
                true => boxes::run::<S, true>(simd, block, rows, habits, step, ahead, aside),
                false => boxes::run::<S, false>(simd, block, rows, habits, step, ahead, aside),
            }
            if has_second_tier && (aside.has_enough() || end == in_groups) {
                while let Some((group, rows)) = aside.take_group(S::LANES, end == in_groups) {
                    slopes::run(simd, (group, rows), bodies, habits, step, &mut declined);
                }
            }
            if aside.has_enough() || end == in_groups {
                aside.put_back(bodies, &mut declined);
            }
        }
        declined
    }
}
