//! Reading a group of bodies into lanes, in rows of four words. The rows overlap, so that each system needs few:
//!
//! ```text
//! position | speed, flags, gravity | speed_kept, bump_kept | extent | bump | moved
//! POSITION | SPEED                 | KEPT                  | EXTENT_AND_BUMP
//!                                                                   | BUMP_AND_MOVED
//! ```

use glam::IVec2;

use super::position::{BITS, CELL};
use crate::{
    Body,
    lanes::{Lanes, Row, Simd},
};

const WORDS: usize = size_of::<Body>() / 4;
/// Where each row of four starts among a body's words.
pub(crate) const POSITION: usize = 0;
pub(crate) const SPEED: usize = 4;
pub(crate) const KEPT: usize = 8;
pub(crate) const EXTENT_AND_BUMP: usize = 12;
pub(crate) const BUMP_AND_MOVED: usize = 14;

pub(crate) const ONE_CELL: i32 = CELL as i32;
/// The bits of a length that are less than a cell.
pub(crate) const FRACTION: i32 = ONE_CELL - 1;

impl Body {
    #[inline(always)]
    fn row<const AT: usize>(&self) -> Row {
        let words: &[i32; WORDS] = bytemuck::cast_ref(&self.0);
        [words[AT], words[AT + 1], words[AT + 2], words[AT + 3]]
    }

    #[inline(always)]
    fn set_row<const AT: usize>(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [i32; WORDS]>(&mut self.0)[AT..AT + 4].copy_from_slice(&row);
    }
}

/// One row of each body, as four columns.
#[inline(always)]
pub(crate) fn load_row<const AT: usize, S: Simd>(simd: S, bodies: &[Body]) -> [Lanes<S>; 4] {
    Lanes::load(
        simd,
        #[inline(always)]
        |lane| bodies[lane].row::<AT>(),
    )
}

#[inline(always)]
pub(crate) fn store_row<const AT: usize, S: Simd>(columns: [Lanes<S>; 4], bodies: &mut [Body]) {
    Lanes::store(
        columns,
        #[inline(always)]
        |lane, row| bodies[lane].set_row::<AT>(row),
    );
}

/// As [`load_row`], for that row and the four words after it.
#[inline(always)]
pub(crate) fn load_two_rows<const AT: usize, S: Simd>(simd: S, bodies: &[Body]) -> [[Lanes<S>; 4]; 2] {
    Lanes::load_two(
        simd,
        #[inline(always)]
        |lane| bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&bodies[lane].0)[4 * AT..][..32]),
    )
}

/// Writes the rows that a move changes, each lane to the body at its `index`.
#[inline(always)]
pub(crate) fn store_moves<S: Simd>(
    [position, speed, bump_and_moved]: [[Lanes<S>; 4]; 3],
    bodies: &mut [Body],
    index: impl Fn(usize) -> usize,
) {
    Lanes::store_two(
        [position, speed],
        #[inline(always)]
        |lane, first, rows| {
            let words: &mut [i32; WORDS] = bytemuck::cast_mut(&mut bodies[index(lane)].0);
            words[POSITION + 4 * first..][..4 * rows.len()].copy_from_slice(rows.as_flattened());
        },
    );
    Lanes::store(
        bump_and_moved,
        #[inline(always)]
        |lane, row| bodies[index(lane)].set_row::<BUMP_AND_MOVED>(row),
    );
}

/// The [centers](Body::center) of a group of bodies, along x and along y.
pub struct Centers<S: Simd> {
    /// That of the body's position, in which the center need not lie.
    pub(crate) cell: [Lanes<S>; 2],
    /// The units from that cell's corner.
    pub(crate) offset: [Lanes<S>; 2],
    /// Of the box, in units.
    pub(crate) size: [Lanes<S>; 2],
}

impl<S: Simd> Centers<S> {
    /// Of the first bodies, one for each lane.
    #[inline(always)]
    pub fn of(simd: S, bodies: &[Body]) -> Self {
        let [cell_x, cell_y, ratio_x, ratio_y] = load_row::<POSITION, S>(simd, bodies);
        let [extent_x, extent_y, ..] = load_row::<EXTENT_AND_BUMP, S>(simd, bodies);
        // As `Extent::length` and `Extent::before`. Half a length is 32 of its 64ths.
        let width = extent_x.shift_right(8);
        let height = extent_y.shift_right(8);
        Self {
            cell: [cell_x, cell_y],
            offset: [ratio_x - width * ((extent_x & 0xff) - 32), ratio_y - height * ((extent_y & 0xff) - 32)],
            size: [width.shift_left(6), height.shift_left(6)],
        }
    }

    /// The [cell](crate::Position::cell) and the [ratio](crate::Position::ratio) of the point that lies some half cells
    /// left of and above each center.
    #[inline(always)]
    pub fn cell_and_ratio(&self, half_cells: IVec2) -> [[Lanes<S>; 2]; 2] {
        // As `Position::from_units`: a ratio along y runs from one unit to a whole cell.
        let x = self.offset[0] - half_cells.x * (ONE_CELL / 2);
        let y = self.offset[1] - (half_cells.y * (ONE_CELL / 2) + 1);
        let per_unit = 1.0 / ONE_CELL as f32;
        [
            [self.cell[0] + x.shift_right_signed(BITS), self.cell[1] + y.shift_right_signed(BITS)],
            [
                (x & FRACTION).as_float().float_times(per_unit),
                ((y & FRACTION) + 1).as_float().float_times(per_unit),
            ],
        ]
    }
}
