//! Fetching each body's patch of the map, and masks of the cells in it. Lengths are in units from its corner.

use crate::{
    body::{flag, position::BITS},
    lanes::{Lanes, Simd},
    mover::solids::TRACKS_SIDE,
    tiles::patches::{COLUMNS, FIRST_COLUMN, Layout, MARGIN, Patches},
};

/// Where each body's patch lies in a plane.
#[derive(Clone, Copy)]
pub(super) struct Address<S: Simd> {
    nibble: Lanes<S>,
}

impl<S: Simd> Address<S> {
    /// As [`Layout::locate`]. A ghost reads the same cells as any body: see [`tangible`].
    #[inline(always)]
    pub(super) fn new(layout: Layout, [column, row]: [Lanes<S>; 2]) -> Self {
        let strip = column.max(-COLUMNS).min(layout.width);
        let row = row.max(-MARGIN).min(layout.height);
        Self {
            nibble: strip * layout.nibbles_per_strip + row + (COLUMNS * layout.nibbles_per_strip + MARGIN),
        }
    }

    /// In the solids' tracks, which repeat.
    #[inline(always)]
    pub(super) fn in_tracks(tracks: &Patches, [column, row]: [Lanes<S>; 2]) -> Self {
        Self::new(tracks.layout(), [column & (TRACKS_SIDE - 1), row & (TRACKS_SIDE - 1)])
    }

    /// The four bytes that hold each patch. [`align`](Self::align) them later, when they have arrived.
    #[inline(always)]
    pub(super) fn fetch(self, plane: &Patches) -> Lanes<S> {
        let read = plane.reader();
        let mut words = self.nibble.shift_right(1);
        words.each().iter_mut().for_each(|word| *word = read(*word));
        words
    }

    /// A patch that starts at an odd nibble lies four bits up.
    #[inline(always)]
    pub(super) fn align(self, fetched: Lanes<S>) -> Lanes<S> {
        self.nibble.shift_left(31).choose(fetched.shift_right(4), fetched)
    }

    #[inline(always)]
    pub(super) fn read(self, plane: &Patches) -> Lanes<S> {
        self.align(self.fetch(plane))
    }
}

/// A mask of the bodies that are not ghosts.
#[inline(always)]
pub(super) fn tangible<S: Simd>(flags: Lanes<S>) -> Lanes<S> {
    (flags & flag::GHOST).equals(0)
}

/// Some columns, given as a nibble for each column that may hold the unit.
#[inline(always)]
fn by_column<S: Simd>(unit: Lanes<S>, [a, b, c, d]: [i32; 4]) -> Lanes<S> {
    unit.shift_right(BITS).look_up([a * FIRST_COLUMN, b * FIRST_COLUMN, c * FIRST_COLUMN, d * FIRST_COLUMN])
}

/// The column that holds this unit.
#[inline(always)]
pub(super) fn column<S: Simd>(unit: Lanes<S>) -> Lanes<S> {
    by_column(unit, [0b0001, 0b0010, 0b0100, 0b1000])
}

/// The column to the left of that, if the patch has one.
#[inline(always)]
pub(super) fn column_before<S: Simd>(unit: Lanes<S>) -> Lanes<S> {
    by_column(unit, [0b0000, 0b0001, 0b0010, 0b0100])
}

/// The column to the right of that, if the patch has one.
#[inline(always)]
pub(super) fn column_after<S: Simd>(unit: Lanes<S>) -> Lanes<S> {
    by_column(unit, [0b0010, 0b0100, 0b1000, 0b0000])
}

/// From the first column through the one that holds this unit.
#[inline(always)]
pub(super) fn columns_to<S: Simd>(last: Lanes<S>) -> Lanes<S> {
    by_column(last, [0b0001, 0b0011, 0b0111, 0b1111])
}

#[inline(always)]
pub(super) fn columns<S: Simd>(first: Lanes<S>, last: Lanes<S>) -> Lanes<S> {
    by_column(first, [0b1111, 0b1110, 0b1100, 0b1000]) & columns_to(last)
}

/// The first cell of the row that holds this unit: bit 4 times its number.
#[inline(always)]
fn row_start<S: Simd>(unit: Lanes<S>) -> Lanes<S> {
    (unit.shift_right(BITS - 2) & 0b11100).power_of_two()
}

/// The row that holds this unit. Shifted by four bits, it is the next.
#[inline(always)]
pub(super) fn row<S: Simd>(unit: Lanes<S>) -> Lanes<S> {
    rows(unit, unit)
}

/// From the first row through the one that holds this unit: every bit under the next row's first.
#[inline(always)]
pub(super) fn rows_to<S: Simd>(last: Lanes<S>) -> Lanes<S> {
    row_start(last).shift_left(4) - 1
}

/// The difference of two powers of two is the run of bits from the lower up to the higher.
#[inline(always)]
pub(super) fn rows<S: Simd>(first: Lanes<S>, last: Lanes<S>) -> Lanes<S> {
    row_start(last).shift_left(4) - row_start(first)
}
