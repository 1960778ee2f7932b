//! Offering a place's eight neighbors the step to it, a row of them at a time. Which of them take it is hard to
//! foresee, so nothing here branches on that.

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use quadrille_physics::simd::{fours, set_bits};
use wide::{i8x16, i32x4, u32x4};

use super::spread::{STEPS, Way};
use crate::costs::{DIAGONAL, STRAIGHT, WALL};

/// The steps in the order in which the neighbors that take them are queued: the straight ones first.
const OFFER_ORDER: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];

/// Not a neighbor: the place itself, or one that fills a row of four.
const X: usize = 8;
/// The step that leads from each neighbor to the place. The last row starts one further left, to end within the map.
const ROWS: [[usize; 4]; 3] = [[1, 2, 3, X], [0, X, 4, X], [X, 7, 6, 5]];
/// Longer than any way, and than none.
const REFUSED: i32 = i32::MAX;

/// For each set of walls that are left of, above, right of and below a place, [`REFUSED`] where there is no offer to make.
/// No diagonal cuts a corner.
static REFUSALS: [[[i32; 4]; 3]; 16] = {
    let mut refusals = [[[0; 4]; 3]; 16];
    let mut at = 0;
    while at < 16 * 12 {
        let (walls, row, column) = (at / 12, at / 4 % 3, at % 4);
        let step = ROWS[row][column];
        let corners = 1 << (step / 2 % 4) | 1 << (step.div_ceil(2) % 4);
        if step == X || step % 2 == 1 && walls & corners != 0 {
            refusals[walls][row][column] = REFUSED;
        }
        at += 1;
    }
    refusals
};

/// For each set of the twelve places of the [`ROWS`], the same as bits in the [`OFFER_ORDER`].
static NEIGHBORS: [u8; 1 << 12] = {
    let mut neighbors = [0; _];
    let mut places = 1_usize;
    while places < neighbors.len() {
        let first = places.trailing_zeros() as usize;
        let step = ROWS[first / 4][first % 4];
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
    rows: [i32x4; 3],
}

impl Offers {
    #[inline(always)]
    pub(super) fn new(distance: u32, cost: u8) -> Self {
        let distances = [STRAIGHT, DIAGONAL].map(|step| distance + u32::from(cost.max(1)) * step);
        let offered = distances.map(|it| if it < Way::NONE.distance() { it as i32 } else { REFUSED });
        let row = |[a, b, c, d]: [usize; 4]| {
            i32x4::from_array([offered[a % 2], offered[b % 2], offered[c % 2], offered[d % 2]])
        };
        Self { distances, rows: [row(ROWS[0]), row(ROWS[1]), row(ROWS[2])] }
    }

    /// Returns a bit, in the [`OFFER_ORDER`], for each neighbor that had a longer way and is no wall. Walls take the
    /// offer too, so that a body pressed into one finds its way, but pass it on to nobody.
    #[inline(always)]
    pub(super) fn make(&self, ways: &mut [Way], costs: &[u8], place: u32, stride: u32) -> u8 {
        let firsts = [place - stride - 1, place - 1, place + stride - 2];
        let four_costs = fours(costs);
        let rows = [four_costs(firsts[0]), four_costs(firsts[1]), four_costs(firsts[2]), [0; 4]];
        let walls = cast::<_, i8x16>(rows.map(u32::from_le_bytes)).simd_eq(i8x16::splat(WALL as i8));
        let walls = NEIGHBORS[walls.to_bitmask() as usize % NEIGHBORS.len()];

        let ways = &mut ways[..costs.len()];
        let mut takers = 0;
        for (row, first) in firsts.into_iter().enumerate() {
            let steps = i32x4::from_array(ROWS[row].map(|step| 1 << step));
            let offered = self.rows[row] | i32x4::from_array(REFUSALS[usize::from(walls % 16)][row]);
            let four = &mut ways[first as usize..first as usize + 4];
            let old: i32x4 = pod_read_unaligned(cast_slice(four));
            let distances: i32x4 = cast(cast::<_, u32x4>(old) >> 8);
            let is_shorter = distances.simd_gt(offered);
            let with_step = old | steps & distances.simd_eq(offered);
            let new: i32x4 = is_shorter & (self.rows[row] << 8 | steps) | !is_shorter & with_step;
            cast_slice_mut(four).copy_from_slice(&new.to_array());
            takers |= (is_shorter.to_bitmask() as usize) << (4 * row);
        }
        NEIGHBORS[takers % NEIGHBORS.len()] & !walls
    }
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
