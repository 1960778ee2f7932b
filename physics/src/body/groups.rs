//! Reading a group of bodies into lanes.

use glam::IVec2;

use super::position::{BITS, CELL};
use crate::{
    Body,
    lanes::{Lanes, Row, Simd},
};

const WORDS: usize = size_of::<Body>() / 4;
/// Where each row of four starts among a body's words.
pub(crate) const POSITION: usize = 0;
pub(crate) const VELOCITY: usize = 4;
pub(crate) const KEPT: usize = 8;
pub(crate) const MOVED_AND_FLAGS: usize = 12;
pub(crate) const FLAGS_AND_EXTENT: usize = 14;

pub(crate) const ONE_CELL: i32 = CELL as i32;
/// The bits of a length that are less than a cell.
pub(crate) const FRACTION: i32 = ONE_CELL - 1;

impl Body {
    #[inline(always)]
    pub(crate) fn row<const AT: usize>(&self) -> Row {
        let words: &[i32; WORDS] = bytemuck::cast_ref(&self.0);
        [words[AT], words[AT + 1], words[AT + 2], words[AT + 3]]
    }

    #[inline(always)]
    pub(crate) fn set_row<const AT: usize>(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [i32; WORDS]>(&mut self.0)[AT..AT + 4].copy_from_slice(&row);
    }

    /// Sets the first two words of a row.
    #[inline(always)]
    pub(crate) fn set_pair<const AT: usize>(&mut self, pair: u64) {
        bytemuck::bytes_of_mut(&mut self.0)[4 * AT..][..8].copy_from_slice(&pair.to_ne_bytes());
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
        let [_, _, extent_x, extent_y] = load_row::<FLAGS_AND_EXTENT, S>(simd, bodies);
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
