//! The movers for the common cases, a group of bodies at a time and with no branch.
//!
//! Each reads one [patch](crate::tiles::patches::Patches) of the map for a body. A body that needs more is *declined*:
//! its lane computes nonsense, which is thrown away. Bodies fall through three tiers, which agree bit for bit:
//!
//! 1. [`boxes`] (or [`points`]) takes every body, and moves those among walls and one-way floors.
//! 2. [`slopes`] takes the declined, packed into new groups, and moves those on slopes or not quite at a solid.
//! 3. The scalar mover takes what is left: bodies that bounce, slip round a corner, touch a solid or are stuck.

mod boxes;
mod motion;
mod patch;
mod points;
mod slopes;

use glam::Vec2;

use super::Step;
use crate::{
    Body,
    body::flag,
    lanes::{Kernel, MAX_LANES, Simd, set_bits},
};

/// The most bodies that go through the tiers together. They stay in the cache meanwhile.
pub(super) const CHUNK: usize = 1024;

/// A set of the rows of a chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct Rows([u64; CHUNK / 64]);

impl Rows {
    /// Adds those of a group, which starts at a multiple of its size.
    #[inline(always)]
    fn add(&mut self, first: usize, lanes: u64) {
        self.0[first / 64] |= lanes << (first % 64);
    }

    #[inline(always)]
    fn remove(&mut self, row: usize) {
        self.0[row / 64] &= !(1 << (row % 64));
    }

    #[inline(always)]
    pub(super) fn contains(&self, row: usize) -> bool {
        self.0[row / 64] >> (row % 64) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        (0..CHUNK / 64).flat_map(move |word| set_bits(self.0[word]).map(move |bit| 64 * word + bit))
    }
}

/// How the other components of an archetype bear on its bodies.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Habits<'a> {
    /// The contacts that a controller may spare them by slipping round a corner.
    pub(super) slips: u32,
    pub(super) bounces: bool,
    /// The sum of each one's `Velocities`.
    pub(super) added_speeds: Option<&'a [Vec2]>,
}

impl Habits<'_> {
    const NONE: Self = Self { slips: 0, bounces: false, added_speeds: None };
}

/// Moves those of up to [`CHUNK`] bodies that it can, and returns the rows that it left untouched.
pub(super) struct MoveChunk<'a> {
    pub(super) bodies: &'a mut [Body],
    pub(super) habits: Habits<'a>,
    pub(super) step: &'a Step<'a>,
    /// How many groups ahead to ask the cache for.
    pub(super) prefetch: usize,
}

impl Kernel for MoveChunk<'_> {
    type Output = Rows;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Rows {
        let Self { bodies, habits, step, prefetch } = self;
        debug_assert!(bodies.len() <= CHUNK);
        let mut declined = Rows::default();
        let in_groups = bodies.len() / S::LANES * S::LANES;
        declined.add(in_groups % CHUNK, (1 << (bodies.len() - in_groups)) - 1);
        // Boxes and points seldom share an archetype. If they do, those of the other kind are declined.
        if bodies[bodies.len() / 2].has(flag::POINT) && habits.added_speeds.is_none() {
            points::run(simd, &mut bodies[..in_groups], step, &mut declined);
            return declined;
        }
        let planes = step.terrain.map.planes();
        let has_second_tier = planes.slopes.is_some() || step.terrain.solids.is_some();
        if habits == Habits::NONE && planes.platforms.is_none() && !has_second_tier {
            boxes::run::<S, true>(simd, &mut bodies[..in_groups], habits, step, prefetch, &mut declined);
            return declined;
        }
        boxes::run::<S, false>(simd, &mut bodies[..in_groups], habits, step, prefetch, &mut declined);
        if has_second_tier {
            regroup(simd, bodies, habits, step, &mut declined);
        }
        declined
    }
}

/// Packs the declined into groups for the second tier.
#[inline(always)]
fn regroup<S: Simd>(simd: S, bodies: &mut [Body], habits: Habits<'_>, step: &Step<'_>, declined: &mut Rows) {
    let mut rows = [0_u16; CHUNK + MAX_LANES];
    let mut count = 0;
    for row in declined.iter() {
        rows[count] = row as u16;
        count += 1;
    }
    // The scalar mover is quicker than a group with one body in it.
    if count % S::LANES == 1 {
        count -= 1;
    }
    // Spare lanes repeat the last body, and come to the same result for it.
    let last = rows[count.saturating_sub(1)];
    rows[count..][..MAX_LANES].fill(last);
    for rows in rows[..count.next_multiple_of(S::LANES)].chunks_exact(S::LANES) {
        let moved = !slopes::run(simd, bodies, rows, habits, step) & ((1 << S::LANES) - 1);
        set_bits(moved).for_each(|lane| declined.remove(rows[lane].into()));
    }
}
