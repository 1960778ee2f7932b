//! Members whose widths are within a factor of two form a *class*, with squares as wide as its widest.
//!
//! The rows of squares are wound round a ring of buckets, each starting at a different place, so three squares side by
//! side are one run of members, and memory depends on how many there are, not on how far apart.

use super::members::{NARROWEST, WIDEST};
use crate::lanes::{Lanes, Simd};

pub(super) const CLASSES: usize = (WIDEST / NARROWEST).ilog2() as usize + 1;
/// A class is searched by squares only if it has this many members for each square that a search covers.
const LEAST_PER_SQUARE: u32 = 4;

#[inline(always)]
pub(super) fn class_of(width: i32) -> usize {
    (width as u32 / NARROWEST as u32).ilog2() as usize % CLASSES
}

#[derive(Clone, Copy, Default)]
pub(super) struct Class {
    /// Where its members start in the sorted order, and how many there are.
    pub(super) first: u32,
    pub(super) len: u32,
    /// Of its widest member, and so of its squares.
    pub(super) width: i32,
    /// 2^32 over the width, rounded down.
    squares_per_step: u32,
    pub(super) first_bucket: u32,
    /// One less than the number of its buckets, which is a power of two.
    pub(super) mask: u32,
    /// The buckets from one row to the next.
    stride: u32,
}

impl Class {
    pub(super) fn lay_out(&mut self, first: u32, first_bucket: u32) {
        let buckets = (2 * self.len).next_power_of_two();
        self.first = first;
        self.first_bucket = first_bucket;
        self.mask = buckets - 1;
        // The golden ratio spreads any number of rows evenly.
        self.stride = ((u64::from(buckets) * 0x9e37_79b9) >> 32) as u32 | 1;
        self.squares_per_step = ((1 << 32) / self.width as u64) as u32;
    }

    /// The place on the ring of the square that holds a center. Only its bits within the mask count.
    #[inline(always)]
    pub(super) fn square(&self, x: i32, y: i32) -> u32 {
        // Counted from the most negative place, so that the origin is no seam.
        let line = |steps: i32| {
            ((u64::from(steps.wrapping_sub(i32::MIN) as u32) * u64::from(self.squares_per_step)) >> 32) as u32
        };
        line(y).wrapping_mul(self.stride).wrapping_add(line(x))
    }

    #[inline(always)]
    pub(super) fn bucket(&self, x: i32, y: i32) -> u32 {
        self.first_bucket + (self.square(x, y) & self.mask)
    }

    /// The same for a group.
    #[inline(always)]
    pub(super) fn buckets<S: Simd>(&self, x: Lanes<S>, y: Lanes<S>) -> Lanes<S> {
        let square = (y - i32::MIN).times_high(self.squares_per_step) * self.stride
            + (x - i32::MIN).times_high(self.squares_per_step);
        (square & self.mask) + self.first_bucket
    }

    /// Whether both put every center in the same bucket.
    pub(super) fn sorts_like(&self, other: &Self) -> bool {
        (self.width, self.mask, self.first_bucket) == (other.width, other.mask, other.first_bucket)
    }

    /// The bucket of the square that lies so far to the right of and below another.
    #[inline(always)]
    pub(super) fn bucket_beside(&self, square: u32, right: i32, down: i32) -> u32 {
        square.wrapping_add((down as u32).wrapping_mul(self.stride).wrapping_add_signed(right)) & self.mask
    }

    /// How many squares away a member that touches a disc of this width can be; `None` if the ring is too small to keep
    /// so many rows apart.
    #[inline(always)]
    pub(super) fn span_for(&self, width: u32) -> Option<i32> {
        let span = (width + self.width as u32).div_ceil(2 * self.width as u32);
        let side = 2 * span + 1;
        (self.len >= LEAST_PER_SQUARE * side * side).then_some(span as i32)
    }

    /// Whether [`span_for`](Self::span_for) gives its own members their span of 1.
    #[inline(always)]
    pub(super) fn has_rows_apart(&self) -> bool {
        self.len >= LEAST_PER_SQUARE * 3 * 3
    }
}
