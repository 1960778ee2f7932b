//! Fetching each body's patch of the map, and masks of the cells in it. Lengths are in units from its corner.

use crate::{
    body::{flag, position::BITS},
    lanes::{Lanes, Simd, fours},
    mover::solids::TRACKS_SIDE,
    tiles::patches::{COLUMNS, FIRST_COLUMN, Layout, MARGIN, Patches},
};

/// Where each body's patch lies in a plane.
#[derive(Clone, Copy)]
pub(super) struct Address<S: Simd> {
    byte: Lanes<S>,
    /// Negative for a patch that starts at an odd nibble, and so lies four bits up.
    odd: Lanes<S>,
}

impl<S: Simd> Address<S> {
    /// As [`Layout::locate`]. A ghost reads the same cells as any body: see [`tangible`].
    #[inline(always)]
    pub(super) fn new(layout: Layout, [column, row]: [Lanes<S>; 2]) -> Self {
        let strip = column.max(-COLUMNS).min(layout.width);
        let row = row.max(-MARGIN).min(layout.height);
        let nibble = strip * layout.nibbles_per_strip + row + (COLUMNS * layout.nibbles_per_strip + MARGIN);
        Self { byte: nibble.shift_right(1), odd: nibble.shift_left(31) }
    }

    /// In the solids' tracks, which repeat.
    #[inline(always)]
    pub(super) fn in_tracks(tracks: &Patches, [column, row]: [Lanes<S>; 2]) -> Self {
        Self::new(tracks.layout(), [column & (TRACKS_SIDE - 1), row & (TRACKS_SIDE - 1)])
    }

    #[inline(always)]
    pub(super) fn read(&self, plane: &Patches) -> Lanes<S> {
        let read = fours(plane.bytes());
        let mut words = self.byte;
        for (word, byte) in words.each().iter_mut().zip(self.byte.words()) {
            *word = u32::from_le_bytes(read(*byte));
        }
        self.align(words)
    }

    /// Takes a map's [`shapes`](crate::tiles::planes::Planes::shapes).
    #[inline(always)]
    pub(super) fn read_shapes(&self, shapes: &[[u8; 4]]) -> Cells<S> {
        // Each word has two rows of every plane. Transposing the four by four bytes gives each plane a word.
        let [first, second, third, fourth] = self.byte.load_from(shapes);
        let [upper_even, upper_odd] = transpose_pairs(first, second, 8, 0x00ff_00ff);
        let [lower_even, lower_odd] = transpose_pairs(third, fourth, 8, 0x00ff_00ff);
        let [plane_0, plane_2] = transpose_pairs(upper_even, lower_even, 16, 0xffff);
        let [plane_1, plane_3] = transpose_pairs(upper_odd, lower_odd, 16, 0xffff);
        let rising = self.align(plane_0);
        let gentle = self.align(plane_1);
        let slopes = self.align(plane_3);
        let raised = self.align(plane_2);
        Cells {
            solid: rising.without(slopes),
            platforms: gentle.without(slopes),
            slopes,
            rising,
            gentle,
            raised,
        }
    }

    #[inline(always)]
    fn align(&self, bytes: Lanes<S>) -> Lanes<S> {
        self.odd.choose(bytes.shift_right(4), bytes)
    }
}

/// Swaps the `low` fields of `b`, each this many bits wide, with the other fields of `a`.
#[inline(always)]
fn transpose_pairs<S: Simd>(a: Lanes<S>, b: Lanes<S>, bits: u32, low: u32) -> [Lanes<S>; 2] {
    [a & low | b.shift_left(bits).without(low), a.shift_right(bits) & low | b.without(low)]
}

/// Each body's patch of every kind of cell.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd> {
    pub(super) solid: Lanes<S>,
    pub(super) platforms: Lanes<S>,
    pub(super) slopes: Lanes<S>,
    /// The slopes that are higher on the right. In other cells this and the next mean nothing.
    pub(super) rising: Lanes<S>,
    /// Those that climb half a cell, not a whole one.
    pub(super) gentle: Lanes<S>,
    /// Those whose low end is half a cell up.
    pub(super) raised: Lanes<S>,
}

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub(super) fn only_walls(solid: Lanes<S>) -> Self {
        let none = solid.with(0);
        Self { solid, platforms: none, slopes: none, rising: none, gentle: none, raised: none }
    }

    /// With none left for the ghosts among bodies with these flags.
    #[inline(always)]
    pub(super) fn met_by(self, flags: Lanes<S>) -> Self {
        let tangible = tangible(flags);
        Self {
            solid: self.solid & tangible,
            platforms: self.platforms & tangible,
            slopes: self.slopes & tangible,
            ..self
        }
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
