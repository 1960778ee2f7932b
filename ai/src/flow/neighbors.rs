//! Offering a place's eight neighbors the step to it, all at once. Which of them take it is hard to foresee, so nothing
//! here branches on that.

use bytemuck::cast;
use quadrille_physics::simd::{Lanes, Simd, set_bits};
use wide::{i8x16, u32x4};

use super::spread::{STEPS, Way};
use crate::costs::{DIAGONAL, STRAIGHT, WALL};

/// The steps in the order in which the neighbors that take them are queued: the straight ones first.
const OFFER_ORDER: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];

/// A word for each neighbor of a place, in rows of four. The fourth row only fills the widest lanes.
type Around = [u32; 16];

/// Not a neighbor: the place itself, or one that fills a row.
const X: u32 = 8;
/// The step that leads from each neighbor to the place. The third row starts one further left, to end within the map.
#[rustfmt::skip]
const STEP_FROM: Around = [
    1, 2, 3, X,
    0, X, 4, X,
    X, 7, 6, 5,
    X, X, X, X,
];
/// Longer than any way, and than none.
const REFUSED: u32 = i32::MAX as u32;

/// For each set of walls that are left of, above, right of and below a place, [`REFUSED`] where there is no offer to make.
/// No diagonal cuts a corner.
static REFUSALS: [Around; 16] = {
    let mut refusals = [[0; 16]; 16];
    let mut at = 0;
    while at < 16 * 16 {
        let (walls, neighbor) = (at / 16, at % 16);
        let step = STEP_FROM[neighbor];
        let corners = 1 << (step / 2 % 4) | 1 << (step.div_ceil(2) % 4);
        if step == X || step % 2 == 1 && walls & corners != 0 {
            refusals[walls][neighbor] = REFUSED;
        }
        at += 1;
    }
    refusals
};

/// For each set of the places in the first three rows, the same as bits in the [`OFFER_ORDER`].
static NEIGHBORS: [u8; 1 << 12] = {
    let mut neighbors = [0; _];
    let mut places = 1_usize;
    while places < neighbors.len() {
        let step = STEP_FROM[places.trailing_zeros() as usize];
        let bit = if step == X { 0 } else { 1 << (step % 2 * 4 + step / 2) };
        neighbors[places] = neighbors[places & (places - 1)] | bit;
        places += 1;
    }
    neighbors
};

/// What the places of one cost at one distance offer.
pub(super) struct Offers {
    /// By a straight step and by a diagonal one.
    pub(super) distances: [u32; 2],
    /// To each neighbor.
    each: Around,
}

impl Offers {
    #[inline(always)]
    pub(super) fn new(distance: u32, cost: u8) -> Self {
        let distances = [STRAIGHT, DIAGONAL].map(|step| distance + u32::from(cost.max(1)) * step);
        let [straight, diagonal] = distances.map(|it| if it < Way::NONE.distance() { it } else { REFUSED });
        let mut each = [straight; _];
        (0..12).filter(|at| STEP_FROM[*at] % 2 == 1).for_each(|at| each[at] = diagonal);
        Self { distances, each }
    }

    /// Takes the places from a place's first neighbor to its last.
    ///
    /// Returns a bit, in the [`OFFER_ORDER`], for each neighbor that had a longer way and is no wall. Walls take the
    /// offer too, so that a body pressed into one finds its way, but pass it on to nobody.
    #[inline(always)]
    pub(super) fn make<S: Simd>(&self, simd: S, ways: &mut [u32], costs: &[u8], stride: usize) -> u8 {
        let [above, beside, below] = [0, stride, 2 * stride - 1];
        let walls = cast::<_, i8x16>([four(costs, above), four(costs, beside), four(costs, below), [0; 4]])
            .simd_eq(i8x16::splat(WALL as i8));
        let walls = NEIGHBORS[walls.to_bitmask() as usize % NEIGHBORS.len()];
        let refusals = &REFUSALS[usize::from(walls % 16)];

        // Filling the fourth row with a copy takes fewer instructions than with zeros.
        let mut around: Around =
            cast([four(ways, above), four(ways, beside), four(ways, below), four(ways, beside)]);
        let mut takers = 0;
        for first in (0..12).step_by(S::LANES) {
            let steps = Lanes::read(simd, &STEP_FROM[first..]).power_of_two();
            let distance = Lanes::read(simd, &self.each[first..]);
            let offered = distance | Lanes::read(simd, &refusals[first..]);
            let old = Lanes::read(simd, &around[first..]);
            let is_shorter = old.shift_right(8).exceeds(offered);
            let with_step = old | steps & old.shift_right(8).equals(offered);
            is_shorter.choose(distance.shift_left(8) | steps, with_step).write(&mut around[first..]);
            takers |= is_shorter.nonzero_bits() << first;
        }
        // On a map one cell wide, the words that fill the outer rows are neighbors in the middle one. So that goes last.
        for (first, row) in [(above, 0), (below, 2), (beside, 1)] {
            ways[first..first + 4].copy_from_slice(&around[4 * row..][..4]);
        }
        NEIGHBORS[takers as usize % NEIGHBORS.len()] & !walls
    }
}

#[inline(always)]
fn four<T: Copy>(items: &[T], first: usize) -> [T; 4] {
    *items[first..].first_chunk().expect("each row of neighbors lies among the places")
}

/// For each set of the four straight neighbors or of the four diagonal ones, how far each is from the place.
pub(super) struct Takers([u32x4; 16]);

impl Takers {
    /// The straight, then the diagonal.
    pub(super) fn of_each_kind(stride: u32) -> [Self; 2] {
        [0, 4].map(|first| {
            Self(std::array::from_fn(|set| {
                let mut offsets = [0; 4];
                for (offset, bit) in offsets.iter_mut().zip(set_bits(set as u64)) {
                    let [x, y] = STEPS[OFFER_ORDER[first + bit]].map(i32::from);
                    *offset = (-x - y * stride as i32) as u32;
                }
                offsets.into()
            }))
        })
    }

    /// Queues the neighbors of each place whose bits, of the low four, are set.
    #[inline(always)]
    pub(super) fn queue(&self, places: impl ExactSizeIterator<Item = (u32, u8)>, queue: &mut Vec<u32>) {
        const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let mut len = queue.len();
        queue.resize(len + 4 * places.len(), 0);
        let room = &mut queue[..];
        for (place, set) in places {
            let set = usize::from(set % 16);
            room[len..len + 4].copy_from_slice(&(self.0[set] + u32x4::splat(place)).to_array());
            len += usize::from(COUNTS[set]);
        }
        queue.truncate(len);
    }
}
