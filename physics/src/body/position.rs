use std::{
    fmt,
    ops::{Add, Sub},
};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, I64Vec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

/// Lengths are fixed point inside, in *units* of this many fractional bits, so that contacts are exact.
pub(crate) const BITS: u32 = 22;
/// The units in a cell.
pub(crate) const CELL: i64 = 1 << BITS;
const MAX_CELLS: f64 = (1 << 30) as f64;

/// NaN gives 0.
#[inline]
pub(crate) fn to_units(cells: f64) -> i64 {
    // Adding and taking away 1.5 * 2^52 rounds to even, as the vector mover does, with no call into libm.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let cells = cells.clamp(-MAX_CELLS, MAX_CELLS) * CELL as f64;
    if cells.abs() < ROUNDER / 3.0 { (cells + ROUNDER - ROUNDER) as i64 } else { cells as i64 }
}

#[inline]
pub(crate) fn vector_to_units(cells: Vec2) -> I64Vec2 {
    I64Vec2::new(to_units(cells.x.into()), to_units(cells.y.into()))
}

#[inline]
pub(crate) fn to_cells(units: I64Vec2) -> Vec2 {
    units.as_vec2() / CELL as f32
}

/// A place in the world: a cell, and a ratio within it. y points down.
///
/// It is exact to 1/4,194,304 of a cell everywhere, up to 2^30 cells from the origin; further is clamped, and NaN
/// gives 0. A point on a floor belongs to the cell above, with a ratio of 1.
///
/// ```
/// # use quadrille_physics::Position;
/// # use glam::{ivec2, vec2};
/// let feet = Position::in_cell(ivec2(3, 7));
/// assert_eq!((feet.cell(), feet.ratio()), (ivec2(3, 7), vec2(0.5, 1.0)));
/// assert_eq!(feet - Position::new(0.5, 8.0), vec2(3.0, 0.0));
/// ```
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Position {
    pub(crate) cell: [i32; 2],
    pub(crate) ratio: [i32; 2],
}

impl Position {
    /// From coordinates in cells.
    pub fn new(x: f64, y: f64) -> Self {
        Self::from_units(I64Vec2::new(to_units(x), to_units(y)))
    }

    /// Standing in the middle of a cell's floor.
    pub fn in_cell(cell: IVec2) -> Self {
        Self::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 1.0)
    }

    /// The cell: gameBase's `cx` and `cy`.
    #[inline]
    pub fn cell(self) -> IVec2 {
        self.cell.into()
    }

    /// Where in the cell, each from 0 to 1: gameBase's `xr` and `yr`.
    #[inline]
    pub fn ratio(self) -> Vec2 {
        IVec2::from(self.ratio).as_vec2() / CELL as f32
    }

    /// The coordinates in cells. Multiply by the grid size for pixels.
    #[inline]
    pub fn to_dvec2(self) -> DVec2 {
        self.units().as_dvec2() / CELL as f64
    }

    /// The same in `f32`, which grows coarse far from the origin. Subtract two positions to stay exact.
    #[inline]
    pub fn to_vec2(self) -> Vec2 {
        to_cells(self.units())
    }

    #[inline]
    pub(crate) fn units(self) -> I64Vec2 {
        IVec2::from(self.cell).as_i64vec2() * CELL + IVec2::from(self.ratio).as_i64vec2()
    }

    #[inline]
    pub(crate) fn from_units(units: I64Vec2) -> Self {
        let (x, y) = (units.x, units.y - 1);
        Self {
            cell: [(x >> BITS) as i32, (y >> BITS) as i32],
            ratio: [(x & (CELL - 1)) as i32, (y & (CELL - 1)) as i32 + 1],
        }
    }
}

impl Default for Position {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.units() == other.units()
    }
}

impl Eq for Position {}

impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.units().hash(state);
    }
}

impl From<Vec2> for Position {
    fn from(cells: Vec2) -> Self {
        cells.as_dvec2().into()
    }
}

impl From<DVec2> for Position {
    fn from(cells: DVec2) -> Self {
        Self::new(cells.x, cells.y)
    }
}

impl Add<Vec2> for Position {
    type Output = Self;

    #[inline]
    fn add(self, cells: Vec2) -> Self {
        Self::from_units(self.units() + vector_to_units(cells))
    }
}

impl Sub<Vec2> for Position {
    type Output = Self;

    #[inline]
    fn sub(self, cells: Vec2) -> Self {
        self + -cells
    }
}

impl Sub for Position {
    type Output = Vec2;

    #[inline]
    fn sub(self, other: Self) -> Vec2 {
        to_cells(self.units() - other.units())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DVec2 { x, y } = self.to_dvec2();
        write!(f, "({x:.7}, {y:.7})")
    }
}
