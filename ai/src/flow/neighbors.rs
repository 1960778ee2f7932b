//! Offering a place's eight neighbors the step to it, a row of them at a time. Which of them take it is hard to
//! foresee, so nothing here branches on that.

use bytemuck::{cast, cast_slice, cast_slice_mut, pod_read_unaligned};
use wide::{i32x4, u32x4};

use super::spread::Way;
use crate::costs::WALL;

/// The steps in the order in which the neighbors that take them are queued: the straight ones first.
pub(super) const OFFER_ORDER: [usize; 8] = [0, 2, 4, 6, 1, 3, 5, 7];

/// Not a neighbor: the place itself, or one that fills a row of four.
const X: usize = 8;
/// The step that leads from each neighbor to the place. The last row starts one further left, to end within the map.
const ROWS: [[usize; 4]; 3] = [[1, 2, 3, X], [0, X, 4, X], [X, 7, 6, 5]];
const DIAGONAL_STEPS: i32 = 0b1010_1010;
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

/// For each row and each set of its four places, the same as bits in the [`OFFER_ORDER`].
static TAKERS: [[u8; 16]; 3] = {
    let mut takers = [[0; 16]; 3];
    let mut at = 0;
    while at < 3 * 16 * 4 {
        let (row, places, column) = (at / 64, at / 4 % 16, at % 4);
        let step = ROWS[row][column];
        if step != X && places >> column & 1 != 0 {
            takers[row][places] |= 1 << (step % 2 * 4 + step / 2);
        }
        at += 1;
    }
    takers
};

/// Takes the distance by a straight step and by a diagonal one. Returns a bit, in the [`OFFER_ORDER`], for each neighbor
/// that had a longer way.
#[inline(always)]
pub(super) fn offer_neighbors(
    ways: &mut [Way],
    costs: &[u8],
    place: usize,
    stride: usize,
    offers: [u32; 2],
) -> u8 {
    let wall = |at: usize, side: usize| usize::from(costs[at] == WALL) << side;
    let walls = wall(place - 1, 0) | wall(place - stride, 1) | wall(place + 1, 2) | wall(place + stride, 3);
    let [straight, diagonal] = offers.map(|distance| {
        i32x4::splat(if distance < Way::NONE.distance() { distance as i32 } else { REFUSED })
    });
    let mut takers = 0;
    for (row, first) in [place - stride - 1, place - 1, place + stride - 2].into_iter().enumerate() {
        let [a, b, c, d] = ROWS[row];
        let steps = i32x4::from_array([1 << a, 1 << b, 1 << c, 1 << d]);
        let is_straight = (steps & i32x4::splat(DIAGONAL_STEPS)).simd_eq(i32x4::ZERO);
        let offered =
            is_straight & straight | !is_straight & diagonal | i32x4::from_array(REFUSALS[walls][row]);

        let four = &mut ways[first..first + 4];
        let old: i32x4 = pod_read_unaligned(cast_slice(four));
        let distances: i32x4 = cast(cast::<_, u32x4>(old) >> 8);
        let is_shorter = distances.simd_gt(offered);
        let with_step = old | steps & distances.simd_eq(offered);
        let new: i32x4 = is_shorter & (offered << 8 | steps) | !is_shorter & with_step;
        cast_slice_mut(four).copy_from_slice(&new.to_array());
        takers |= TAKERS[row][is_shorter.to_bitmask() as usize % 16];
    }
    takers
}
