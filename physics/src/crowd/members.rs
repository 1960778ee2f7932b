//! Reading each member of a crowd as a disc.

use bytemuck::{Pod, Zeroable};
use glam::IVec2;
use hecs::World;
use quadrille_ecs::{
    TickRate,
    threads::{BATCH, share},
};

use super::{Crowd, class::Class};
use crate::{
    Body, InstructionSet,
    body::{
        groups::{BUMP_AND_MOVED, Centers, load_row},
        position::BITS,
    },
    lanes::{Kernel, Lanes, Simd},
};

/// Lengths here are in *steps* of this many bits to a cell. Places wrap round every 4 million cells.
const STEP_BITS: u32 = 10;
const UNIT_BITS_IN_STEP: u32 = BITS - STEP_BITS;
pub(super) const STEPS_PER_CELL: f32 = (1 << STEP_BITS) as f32;
pub(super) const NARROWEST: i32 = 1 << (STEP_BITS - 3);
pub(super) const WIDEST: i32 = 16 << STEP_BITS;
/// Turns an entity's id into bits that look random.
const SCRAMBLE: u32 = 0x9e37_79b9;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Disc {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: i32,
    pub(super) bucket: u32,
}

impl Disc {
    /// It stands where it is about to be, so that a push eases off as two part, which damps their swinging.
    fn new(body: &Body, id: u32, half_ticks_ahead: i32, class: &Class) -> Self {
        let bounds = body.bounds();
        let ahead = (body.moved_units() * i64::from(half_ticks_ahead)) >> 1_u32;
        let center = ((bounds.min + bounds.max) >> 1_u32) + ahead;
        let width = ((bounds.max - bounds.min).min_element() >> UNIT_BITS_IN_STEP) as i32;
        // Up to 1/64 of a cell aside, each its own way, so that a pile on one spot scatters and a queue buckles.
        let scrambled = id.wrapping_mul(SCRAMBLE) as i32;
        let aside = IVec2::new(scrambled >> 27, scrambled << 5 >> 27);
        let IVec2 { x, y } = (center >> UNIT_BITS_IN_STEP).as_ivec2().wrapping_add(aside);
        Self { x, y, width: width.clamp(NARROWEST, WIDEST), bucket: class.bucket(x, y) }
    }
}

/// Every member, in the order of the world's archetypes.
#[derive(Clone, Default)]
pub(super) struct Members {
    pub(super) discs: Vec<Disc>,
    /// The least and the greatest width in each piece of the work.
    widths: Vec<[i32; 2]>,
}

impl Members {
    /// Gives each the bucket that it has if it is of this class, in its disc and in `buckets`.
    pub(super) fn gather(
        &mut self,
        world: &World,
        rate: TickRate,
        set: InstructionSet,
        class: &Class,
        buckets: &mut Vec<u32>,
    ) {
        // A 120th of a second, and half a tick at slower rates: a whole one would overshoot, and shake.
        let half_ticks_ahead = (rate.hz() as i32 / 60).max(1);
        let archetypes = || world.archetypes().filter(|archetype| archetype.satisfies::<(&Crowd, &Body)>());
        self.discs.resize(archetypes().map(|archetype| archetype.len() as usize).sum(), Disc::default());
        buckets.resize(self.discs.len(), 0);
        self.widths.clear();
        let mut first = 0;
        for archetype in archetypes() {
            let Some(bodies) = archetype.get::<&Body>() else { continue };
            let discs = self.discs[first..][..bodies.len()].chunks_mut(BATCH);
            let buckets = buckets[first..].chunks_mut(BATCH);
            let first_piece = self.widths.len();
            self.widths.resize(first_piece + discs.len(), [0; 2]);
            let pieces = bodies.chunks(BATCH).zip(archetype.ids().chunks(BATCH)).zip(discs.zip(buckets));
            share(
                bodies.len(),
                pieces.zip(&mut self.widths[first_piece..]),
                |(((bodies, ids), (discs, buckets)), widths)| {
                    *widths =
                        Gather { bodies, ids, discs, buckets, class: *class, half_ticks_ahead }.run_with(set);
                },
            );
            first += bodies.len();
        }
    }

    /// The least and the greatest, if there are any members.
    pub(super) fn widths(&self) -> Option<[i32; 2]> {
        self.widths.iter().copied().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}

/// Fills in the discs, and returns their least and greatest width.
struct Gather<'a> {
    bodies: &'a [Body],
    ids: &'a [u32],
    discs: &'a mut [Disc],
    buckets: &'a mut [u32],
    class: Class,
    half_ticks_ahead: i32,
}

impl Gather<'_> {
    fn run_with(mut self, set: InstructionSet) -> [i32; 2] {
        if set == InstructionSet::Scalar { self.one_by_one(0, [WIDEST, NARROWEST]) } else { set.run(self) }
    }

    fn one_by_one(&mut self, first: usize, [mut least, mut greatest]: [i32; 2]) -> [i32; 2] {
        for row in first..self.bodies.len() {
            self.discs[row] = Disc::new(&self.bodies[row], self.ids[row], self.half_ticks_ahead, &self.class);
            self.buckets[row] = self.discs[row].bucket;
            least = least.min(self.discs[row].width);
            greatest = greatest.max(self.discs[row].width);
        }
        [least, greatest]
    }
}

impl Kernel for Gather<'_> {
    type Output = [i32; 2];

    /// As [`Disc::new`].
    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S) -> [i32; 2] {
        let mut least = Lanes::splat(simd, WIDEST);
        let mut greatest = Lanes::splat(simd, NARROWEST);
        let groups = self.bodies.chunks_exact(S::LANES).zip(self.ids.chunks_exact(S::LANES));
        let filled = self.discs.chunks_exact_mut(S::LANES).zip(self.buckets.chunks_exact_mut(S::LANES));
        for ((bodies, ids), (discs, buckets)) in groups.zip(filled) {
            simd.prefetch_after(bodies);
            let Centers { cell, offset, size } = Centers::of(simd, bodies);
            let [.., moved_x, moved_y] = load_row::<BUMP_AND_MOVED, S>(simd, bodies);
            let scrambled = Lanes::read(simd, ids) * SCRAMBLE;
            let x =
                steps(cell[0], offset[0], moved_x, self.half_ticks_ahead) + scrambled.shift_right_signed(27);
            let y = steps(cell[1], offset[1], moved_y, self.half_ticks_ahead)
                + scrambled.shift_left(5).shift_right_signed(27);
            let width = size[0].min(size[1]).shift_right(UNIT_BITS_IN_STEP).max(NARROWEST).min(WIDEST);
            least = least.min(width);
            greatest = greatest.max(width);
            let bucket = self.class.buckets(x, y);
            bucket.write(buckets);
            Lanes::store(
                [x, y, width, bucket],
                #[inline(always)]
                |lane, row| discs[lane] = bytemuck::cast(row),
            );
        }
        let widths = [-(least.with(0) - least).greatest(), greatest.greatest()];
        self.one_by_one(self.bodies.len() / S::LANES * S::LANES, widths)
    }
}

/// One axis of a center, some half ticks ahead. The move is split into pairs of steps and a rest, so nothing overflows.
#[inline(always)]
fn steps<S: Simd>(cell: Lanes<S>, offset: Lanes<S>, moved: Lanes<S>, half_ticks: i32) -> Lanes<S> {
    let whole = moved.shift_right_signed(UNIT_BITS_IN_STEP + 1) * half_ticks;
    let rest = ((moved & ((2 << UNIT_BITS_IN_STEP) - 1)) * half_ticks).shift_right(1);
    cell.shift_left(STEP_BITS) + whole + (offset + rest).shift_right_signed(UNIT_BITS_IN_STEP)
}
