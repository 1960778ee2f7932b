use std::{fmt, ops::RangeInclusive};

use glam::{I64Vec2, IVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use crate::{
    Position,
    body::position::{BITS, CELL, to_cells, vector_to_units},
};

/// An upright box in the world. Two that only touch do not overlap.
///
/// ```
/// # use quadrille_physics::{Bounds, Position};
/// # use glam::vec2;
/// let a = Bounds::new(Position::new(0.0, 0.0), vec2(2.0, 1.0));
/// assert!(a.overlaps(Bounds::around(Position::new(2.0, 1.0), vec2(1.0, 1.0))));
/// assert!(!a.overlaps(Bounds::new(Position::new(2.0, 0.0), vec2(1.0, 1.0))));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Bounds {
    pub(crate) min: I64Vec2,
    pub(crate) max: I64Vec2,
}

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// Past any position plus any size, and far from overflowing.
        const LIMIT: i64 = 1 << (33 + BITS);
        #[derive(Deserialize)]
        struct Corners {
            min: I64Vec2,
            max: I64Vec2,
        }
        let Corners { min, max } = Corners::deserialize(deserializer)?;
        if min.cmpgt(max).any() || min.min_element() < -LIMIT || max.max_element() > LIMIT {
            return Err(D::Error::custom("a box is inside out, or outside the world"));
        }
        Ok(Self { min, max })
    }
}

impl Bounds {
    /// From its top left corner and its size in cells.
    pub fn new(top_left: Position, size: Vec2) -> Self {
        Self { min: top_left.units(), max: top_left.units() + vector_to_units(size).max(I64Vec2::ZERO) }
    }

    /// From its center and its size in cells.
    pub fn around(center: Position, size: Vec2) -> Self {
        Self::new(center - size.max(Vec2::ZERO) / 2.0, size)
    }

    /// The top left corner.
    pub fn min(self) -> Position {
        Position::from_units(self.min)
    }

    /// The bottom right corner.
    pub fn max(self) -> Position {
        Position::from_units(self.max)
    }

    /// The center.
    #[inline]
    pub fn center(self) -> Position {
        Position::from_units((self.min + self.max) >> 1)
    }

    /// The width and height in cells.
    pub fn size(self) -> Vec2 {
        to_cells(self.max - self.min)
    }

    /// The same box, moved by some cells.
    #[must_use]
    pub fn shifted(self, cells: Vec2) -> Self {
        self.offset(vector_to_units(cells))
    }

    /// Whether they share any area.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.overlaps_on(0, other) & self.overlaps_on(1, other)
    }

    /// Whether a point is inside or on the edge.
    pub fn contains(self, point: Position) -> bool {
        point.units().cmpge(self.min).all() && point.units().cmple(self.max).all()
    }

    /// The cells that it overlaps, row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        self.span(1).flat_map(move |y| self.span(0).map(move |x| IVec2::new(x as i32, y as i32)))
    }

    #[inline]
    pub(crate) fn overlaps_on(self, axis: usize, other: Self) -> bool {
        (self.min[axis] < other.max[axis]) & (other.min[axis] < self.max[axis])
    }

    #[inline]
    pub(crate) fn offset(self, units: I64Vec2) -> Self {
        Self { min: self.min + units, max: self.max + units }
    }

    /// All that it covers on the way to this offset.
    #[inline]
    pub(crate) fn swept(self, units: I64Vec2) -> Self {
        Self { min: self.min + units.min(I64Vec2::ZERO), max: self.max + units.max(I64Vec2::ZERO) }
    }

    /// The box round both.
    #[inline]
    pub(crate) fn joined(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The columns (axis 0) or rows (axis 1) that it overlaps.
    #[inline]
    pub(crate) fn span(self, axis: usize) -> RangeInclusive<i64> {
        self.min[axis] >> BITS..=(self.max[axis] - 1) >> BITS
    }

    pub(crate) fn of_cell(x: i64, y: i64) -> Self {
        Self { min: I64Vec2::new(x, y) * CELL, max: I64Vec2::new(x + 1, y + 1) * CELL }
    }
}

impl fmt::Debug for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to {:?}", self.min(), self.max())
    }
}
