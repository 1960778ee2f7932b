use quadrille_ecs::{Name, Rng};
use serde::{Deserialize, Serialize};

use crate::{Bounds, body::position::CELL};

/// How a cell of the tile map treats bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    #[default]
    Empty,
    /// Blocks from every side.
    Solid,
    /// Blocks only what falls onto its top.
    OneWay,
    /// Can be climbed. The top of a ladder is a one-way platform.
    Ladder,
    /// Solid below a slanted floor.
    Slope(Slope),
}

/// A slanted floor, named by what it does from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Slope {
    /// From the cell's floor to its ceiling: `/`.
    Up,
    /// From the cell's ceiling to its floor: `\`.
    Down,
    /// From the floor to half height.
    UpLow,
    /// From half height to the ceiling.
    UpHigh,
    /// From the ceiling to half height.
    DownHigh,
    /// From half height to the floor.
    DownLow,
}

impl Slope {
    /// Its height above the cell's floor at the left and right edges, in cells.
    pub fn heights(self) -> [f32; 2] {
        self.half_cells().map(|halves| halves as f32 / 2.0)
    }

    /// The same in half cells.
    pub(crate) fn half_cells(self) -> [i64; 2] {
        match self {
            Self::Up => [0, 2],
            Self::Down => [2, 0],
            Self::UpLow => [0, 1],
            Self::UpHigh => [1, 2],
            Self::DownHigh => [2, 1],
            Self::DownLow => [1, 0],
        }
    }

    /// The y of its surface at `x`, in units and rounded upward, when it lies in this column and row.
    pub(crate) fn top_at(self, column: i64, row: i64, x: i64) -> i64 {
        let [left, right] = self.half_cells();
        let along = (x - column * CELL).clamp(0, CELL);
        (row + 1) * CELL - (left * CELL + (right - left) * along + 1) / 2
    }

    /// The highest point of its surface within a box's width.
    pub(crate) fn top_under(self, column: i64, row: i64, bounds: Bounds) -> i64 {
        self.top_at(column, row, bounds.min.x).min(self.top_at(column, row, bounds.max.x))
    }
}

/// One cell of the tile map: a shape, and optionally a tag of the game's own.
///
/// ```
/// # use quadrille_physics::{Shape, Tile};
/// let water = Tile::EMPTY.tagged("water");
/// assert!(water.is("water") && water.shape() == Shape::Empty);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tile {
    shape: Shape,
    tag: Option<Name>,
}

impl Tile {
    /// Nothing.
    pub const EMPTY: Self = Self::new(Shape::Empty);
    /// A wall.
    pub const SOLID: Self = Self::new(Shape::Solid);

    /// A tile with no tag.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, tag: None }
    }

    /// The same shape with a tag, such as `"water"` or `"spikes"`.
    #[must_use]
    pub fn tagged(self, tag: &str) -> Self {
        Self { tag: Some(Name::new(tag)), ..self }
    }

    /// The same tag on another shape.
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// How it treats bodies.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// Its tag.
    #[inline]
    pub fn tag(self) -> Option<Name> {
        self.tag
    }

    /// Whether it has this tag.
    #[inline(always)]
    pub fn is(self, tag: &str) -> bool {
        self.tag.is_some_and(|own| own.is(tag))
    }

    /// A hash for checksums. The numbers never change.
    pub(crate) fn digest(self) -> u64 {
        let shape = match self.shape {
            Shape::Empty => 0,
            Shape::Solid => 1,
            Shape::OneWay => 2,
            Shape::Ladder => 3,
            Shape::Slope(slope) => 16 + slope as u64,
        };
        Rng::new(shape << 32 | u64::from(self.tag.map_or(0, Name::to_bits))).bits()
    }
}
