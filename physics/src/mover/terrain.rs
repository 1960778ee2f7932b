//! Exact questions about a box and what is solid around it.

use glam::I64Vec2;

use crate::{
    Bounds, Shape, TileMap,
    position::{BITS, CELL},
};

/// How many cells away a body inside a wall looks for a free place.
const ESCAPE_REACH: i64 = 4;

pub(super) struct Terrain<'a> {
    pub(super) map: &'a TileMap,
}

impl Terrain<'_> {
    pub(super) fn is_blocked(&self, bounds: Bounds) -> bool {
        bounds.span(1).any(|y| bounds.span(0).any(|x| self.map.shape(x, y) == Shape::Solid))
    }

    /// How much of `wanted` a free box can move along an axis.
    pub(super) fn sweep(&self, bounds: Bounds, axis: usize, wanted: i64) -> i64 {
        let is_wall = |line: &i64| {
            let shape = |across| {
                if axis == 0 { self.map.shape(*line, across) } else { self.map.shape(across, *line) }
            };
            bounds.span(1 - axis).any(|across| shape(across) == Shape::Solid)
        };
        let (low, high) = (bounds.min[axis], bounds.max[axis]);
        if wanted > 0 {
            let wall = (((high - 1) >> BITS) + 1..=(high - 1 + wanted) >> BITS).find(is_wall);
            wall.map_or(wanted, |line| line * CELL - high)
        } else {
            let wall = ((low + wanted) >> BITS..low >> BITS).rfind(is_wall);
            wall.map_or(wanted, |line| (line + 1) * CELL - low)
        }
    }

    /// The shortest move that frees a box, by lining its sides up with the grid. Up wins a tie.
    pub(super) fn way_out(&self, bounds: Bounds) -> Option<I64Vec2> {
        let offsets = |axis: usize| {
            let (to_low, to_high) = (-bounds.min[axis] & (CELL - 1), -(bounds.max[axis] & (CELL - 1)));
            (0..ESCAPE_REACH)
                .flat_map(move |cells| [to_high - cells * CELL, to_low + cells * CELL])
                .chain([0])
        };
        let moves = offsets(1).flat_map(|y| offsets(0).map(move |x| I64Vec2::new(x, y)));
        let free = moves.filter(|offset| !self.is_blocked(bounds.offset(*offset)));
        free.min_by_key(|offset| (offset.length_squared(), offset.y, offset.x))
    }
}
