//! The members of a crowd, sorted by place.
//!
//! Members whose widths are within a factor of two form a *class*, with squares as wide as its widest. The rows of
//! squares are wound round a ring of buckets, each starting at a different place, so three squares side by side are
//! one run of members, and memory depends on how many there are, not on how far apart.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;
use hecs::World;
use quadrille_ecs::TickRate;

use super::Crowd;
use crate::{Body, body::position::BITS, buckets::count_into_starts, lanes::MAX_LANES};

/// Lengths here are in *steps* of this many bits to a cell. Places wrap round every 4 million cells.
const STEP_BITS: u32 = 10;
pub(super) const STEPS_PER_CELL: f32 = (1 << STEP_BITS) as f32;
const NARROWEST: i32 = 1 << (STEP_BITS - 3);
const WIDEST: i32 = 16 << STEP_BITS;
const CLASSES: usize = (WIDEST / NARROWEST).ilog2() as usize + 1;
/// Only this many members of a bucket push, which bounds the cost of a pile.
const MOST_PUSHERS: u32 = 12;

/// A member, in the sorted order.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Disc {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) radius: f32,
    pub(super) place: u32,
}

#[derive(Clone, Copy, Default)]
struct Member {
    center: IVec2,
    width: i32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    /// Where its members start among the discs, and how many there are.
    pub(super) first: u32,
    pub(super) len: u32,
    /// Of its widest member, and so of its squares.
    width: i32,
    /// 2^32 over the width, rounded down.
    squares_per_step: u64,
    first_bucket: u32,
    /// One less than the number of its buckets, which is a power of two.
    mask: u32,
    /// The buckets from one row to the next.
    stride: u32,
}

impl Class {
    fn lay_out(&mut self, first: u32, first_bucket: u32) {
        let buckets = (2 * self.len).next_power_of_two();
        self.first = first;
        self.first_bucket = first_bucket;
        self.mask = buckets - 1;
        // The golden ratio spreads any number of rows evenly.
        self.stride = ((u64::from(buckets) * 0x9e37_79b9) >> 32) as u32 | 1;
        self.squares_per_step = (1 << 32) / self.width.max(1) as u64;
    }

    /// The place on the ring of the square that holds a center. Only its bits within the mask count.
    #[inline(always)]
    pub(super) fn square(&self, Disc { x, y, .. }: &Disc) -> u32 {
        // Counted from the most negative place, so that the origin is no seam.
        let line = |steps: i32| {
            ((u64::from(steps.wrapping_sub(i32::MIN) as u32) * self.squares_per_step) >> 32) as u32
        };
        line(*y).wrapping_mul(self.stride).wrapping_add(line(*x))
    }

    /// Whether the three rows round a stretch of squares share no bucket. They start over a fifth of the ring apart.
    #[inline(always)]
    pub(super) fn are_rows_apart(&self, first: u32, last: u32) -> bool {
        (last.wrapping_sub(first) & self.mask) + 8 < self.mask / 5
    }

    /// How many squares away a member that touches a disc can be; `None` if the ring is too small to keep so many rows
    /// apart.
    #[inline(always)]
    pub(super) fn span_for(&self, disc: &Disc) -> Option<u32> {
        let width = self.width as u32;
        let span = ((2.0 * disc.radius) as i32 as u32 + width).div_ceil(2 * width);
        let side = 2 * span + 1;
        (self.len >= 4 * side * side).then_some(span)
    }
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// Those that have members, narrowest first.
    pub(super) classes: Vec<Class>,
    /// With some to spare at the end, so that a whole group can be read from any member on.
    pub(super) discs: Vec<Disc>,
    /// Each member's place among the discs, in the order of the world's archetypes.
    pub(super) places: Vec<u32>,
    /// The discs that push, if some bucket has too many. Otherwise it is empty, and they all do.
    thinned: Vec<Disc>,
    /// Where each bucket starts among those that push.
    starts: Vec<u32>,
    members: Vec<Member>,
}

#[inline(always)]
fn class_of(width: i32) -> usize {
    (width as u32 / NARROWEST as u32).ilog2() as usize % CLASSES
}

impl Member {
    #[inline(always)]
    fn disc(&self, place: u32) -> Disc {
        Disc { x: self.center.x, y: self.center.y, radius: self.width as f32 / 2.0, place }
    }

    /// It stands where it is about to be, so that a push eases off as two part, which damps their swinging.
    #[inline(always)]
    fn new(body: &Body, id: u32, half_ticks_ahead: i64) -> Self {
        let bounds = body.bounds();
        let center =
            ((bounds.min + bounds.max) >> 1_u32) + ((body.moved_units() * half_ticks_ahead) >> 1_u32);
        let width = ((bounds.max - bounds.min).min_element() >> (BITS - STEP_BITS)) as i32;
        // Up to 1/64 of a cell aside, each its own way, so that a pile on one spot scatters and a queue buckles.
        let scrambled = id.wrapping_mul(0x9e37_79b9) as i32;
        let aside = IVec2::new(scrambled >> 27, scrambled << 5 >> 27);
        let center = (center >> (BITS - STEP_BITS)).as_ivec2().wrapping_add(aside);
        Self { center, width: width.clamp(NARROWEST, WIDEST) }
    }
}

impl Grid {
    pub(super) fn rebuild(&mut self, world: &World, rate: TickRate) {
        self.gather(world, rate);
        self.places.clear();
        if self.members.is_empty() {
            return;
        }
        let mut classes = [Class::default(); CLASSES];
        for run in self.members.chunk_by(|a, b| a.width == b.width) {
            let class = &mut classes[class_of(run[0].width)];
            class.len += run.len() as u32;
            class.width = class.width.max(run[0].width);
        }
        let mut first = 0;
        let mut buckets = 0;
        self.classes.clear();
        for class in classes.iter_mut().filter(|class| class.len > 0) {
            class.lay_out(first, buckets);
            first += class.len;
            buckets += class.mask + 1;
            self.classes.push(*class);
        }

        self.places.extend(self.members.iter().map(|member| {
            let class = &classes[class_of(member.width)];
            class.first_bucket + (class.square(&member.disc(0)) & class.mask)
        }));
        count_into_starts(self.places.iter().copied(), buckets as usize, &mut self.starts);
        self.discs.resize(self.members.len() + MAX_LANES, Disc::default());
        for (member, bucket_then_place) in self.members.iter().zip(&mut self.places) {
            let next = &mut self.starts[*bucket_then_place as usize + 1];
            self.discs[*next as usize] = member.disc(*next);
            *bucket_then_place = *next;
            *next += 1;
        }
        self.thin();
    }

    fn thin(&mut self) {
        self.thinned.clear();
        let counts = self.starts.iter().zip(&self.starts[1..]).map(|(start, end)| end - start);
        // With `|`, unlike `any`, the compiler tests many at a time.
        if !counts.fold(false, |is_piled, count| is_piled | (count > MOST_PUSHERS)) {
            return;
        }
        let mut start = 0;
        for end in &mut self.starts[1..] {
            self.thinned.extend(&self.discs[start as usize..(*end).min(start + MOST_PUSHERS) as usize]);
            start = std::mem::replace(end, self.thinned.len() as u32);
        }
    }

    fn gather(&mut self, world: &World, rate: TickRate) {
        // A 120th of a second, and half a tick at slower rates: a whole one would overshoot, and shake.
        let half_ticks_ahead = i64::from(rate.hz() / 60).max(1);
        self.members.clear();
        for archetype in world.archetypes().filter(|archetype| archetype.has::<Crowd>()) {
            let Some(bodies) = archetype.get::<&Body>() else { continue };
            let members =
                bodies.iter().zip(archetype.ids()).map(|(body, id)| Member::new(body, *id, half_ticks_ahead));
            self.members.extend(members);
        }
    }

    #[inline(always)]
    pub(super) fn pushers(&self) -> &[Disc] {
        if self.thinned.is_empty() { &self.discs } else { &self.thinned }
    }

    #[inline(always)]
    fn start_of(&self, class: &Class, bucket: u32) -> usize {
        self.starts[(class.first_bucket + bucket) as usize] as usize
    }

    /// All the pushers of a class.
    #[inline(always)]
    pub(super) fn all_of(&self, class: &Class) -> Range<usize> {
        self.start_of(class, 0)..self.start_of(class, class.mask + 1)
    }

    /// The pushers within `span` squares of a stretch, in the row that is `down` from it, and the rest of them if those
    /// cross the ring's seam.
    #[inline(always)]
    pub(super) fn runs(
        &self,
        class: &Class,
        [first, last]: [u32; 2],
        down: i32,
        span: u32,
    ) -> [Range<usize>; 2] {
        let turn = (down as u32).wrapping_mul(class.stride);
        let from = first.wrapping_add(turn).wrapping_sub(span) & class.mask;
        let to = last.wrapping_add(turn).wrapping_add(span) & class.mask;
        let start = self.start_of(class, from);
        let end = self.start_of(class, to + 1);
        if from <= to {
            return [start..end, 0..0];
        }
        let all = self.all_of(class);
        [start..all.end, all.start..end]
    }
}
