//! Exact questions about a box and what is solid around it.

use glam::I64Vec2;

use super::{floor::Floor, solids::Solids};
use crate::{
    Bounds, Shape, TileMap,
    body::position::{BITS, CELL},
};

/// How many cells away a body inside a wall looks for a free place.
pub(super) const ESCAPE_REACH: i64 = 4;

#[derive(Clone, Copy)]
pub(super) struct Terrain<'a> {
    pub(super) map: &'a TileMap,
    /// Where they are at the end of this tick.
    pub(super) solids: Option<&'a Solids>,
}

impl Terrain<'_> {
    /// Whether a box overlaps the cell of a wall or a slope: a quick test that spares the exact one in open space.
    #[inline(always)]
    fn has_walls_or_slopes_in(&self, bounds: Bounds) -> bool {
        let planes = self.map.planes();
        planes.solid.any_in(bounds) || planes.slopes.as_ref().is_some_and(|slopes| slopes.any_in(bounds))
    }

    #[inline]
    pub(super) fn is_in_tile(&self, bounds: Bounds) -> bool {
        let blocks = |x, y| match self.map.shape(x, y) {
            Shape::Solid => true,
            Shape::Slope(slope) => slope.top_under(x, y, bounds) < bounds.max.y,
            _ => false,
        };
        self.has_walls_or_slopes_in(bounds) && bounds.span(1).any(|y| bounds.span(0).any(|x| blocks(x, y)))
    }

    #[inline]
    pub(super) fn is_blocked(&self, bounds: Bounds) -> bool {
        self.is_in_tile(bounds) || self.solids.is_some_and(|solids| solids.block(bounds))
    }

    /// How much of `wanted` the solids leave a free box to move along an axis.
    #[inline]
    fn room(&self, bounds: Bounds, axis: usize, wanted: i64) -> i64 {
        self.solids.map_or(wanted, |solids| solids.room(bounds, axis, wanted))
    }

    /// Moves a free box along x as far toward `wanted` as it can go. Slopes lift it on the way.
    #[inline]
    pub(super) fn walk(&self, start: Bounds, wanted: i64) -> I64Vec2 {
        if wanted == 0 {
            return I64Vec2::ZERO;
        }
        if !self.has_walls_or_slopes_in(start.swept(I64Vec2::X * wanted)) {
            return I64Vec2::X * self.room(start, 0, wanted);
        }
        let mut moved = I64Vec2::ZERO;
        while moved.x != wanted {
            let bounds = start.offset(moved);
            let left = wanted - moved.x;
            // The front goes through one column at a time.
            let front = if left > 0 { bounds.max.x } else { bounds.min.x };
            let column = if left > 0 { front >> BITS } else { (front - 1) >> BITS };
            let piece = left.clamp(column * CELL - front, (column + 1) * CELL - front);
            let mut slope_underfoot = None;
            for row in bounds.span(1) {
                match self.map.shape(column, row) {
                    Shape::Solid => return moved,
                    Shape::Slope(slope) if slope.top_at(column, row, front) < bounds.max.y => return moved,
                    Shape::Slope(slope) => slope_underfoot = Some((slope, row)),
                    _ => {}
                }
            }
            let free = self.room(bounds, 0, piece);
            let step = match slope_underfoot {
                None => I64Vec2::new(free, 0),
                Some((slope, row)) => {
                    self.climb(bounds, free, |x| (slope.top_at(column, row, front + x) - bounds.max.y).min(0))
                }
            };
            moved += step;
            if step.x != piece {
                break;
            }
        }
        moved
    }

    /// The longest part of a move up a slope that leaves the box's head free.
    fn climb(&self, bounds: Bounds, wanted: i64, lift: impl Fn(i64) -> i64) -> I64Vec2 {
        let at = |x| I64Vec2::new(x, lift(x));
        let is_free = |x| !self.is_blocked(bounds.offset(at(x)));
        if is_free(wanted) {
            return at(wanted);
        }
        let mut free = 0_i64;
        let mut blocked = wanted;
        while (blocked - free).abs() > 1 {
            let middle = free.midpoint(blocked);
            if is_free(middle) { free = middle } else { blocked = middle }
        }
        at(free)
    }

    /// How much of `wanted`, which is not positive, a free box can move up.
    #[inline]
    pub(super) fn rise(&self, bounds: Bounds, wanted: i64) -> i64 {
        debug_assert!(wanted <= 0);
        let is_ceiling =
            |y: &i64| bounds.span(0).any(|x| matches!(self.map.shape(x, *y), Shape::Solid | Shape::Slope(_)));
        let ceiling = ((bounds.min.y + wanted) >> BITS..bounds.min.y >> BITS).rfind(is_ceiling);
        let free = ceiling.map_or(wanted, |row| (row + 1) * CELL - bounds.min.y);
        self.room(bounds, 1, free)
    }

    /// The first floor that is less than `reach` under a free box, and how far down it is. One that is `dropping`
    /// passes the one-way floor that it stands on.
    #[inline]
    pub(super) fn floor(&self, bounds: Bounds, reach: i64, dropping: bool) -> Option<(i64, Floor)> {
        let tile = self.tile_floor(bounds, reach, dropping);
        let solid = self.solids.and_then(|solids| solids.floor(bounds, reach, dropping));
        tile.into_iter().chain(solid).min().filter(|(gap, _)| *gap < reach)
    }

    #[inline]
    fn tile_floor(&self, bounds: Bounds, reach: i64, dropping: bool) -> Option<(i64, Floor)> {
        debug_assert!(reach > 0);
        let planes = self.map.planes();
        let feet = bounds.max.y;
        let floor_in = |x, y| match self.map.shape(x, y) {
            Shape::Slope(slope) => Some((slope.top_under(x, y, bounds) - feet, Floor::Slope)),
            Shape::Ladder if self.map.shape(x, y - 1) == Shape::Ladder => None,
            Shape::OneWay | Shape::Ladder if y * CELL >= feet + i64::from(dropping) => {
                Some((y * CELL - feet, Floor::OneWay))
            }
            _ => None,
        };
        let mut rows = (feet - 1) >> BITS..=(feet - 1 + reach) >> BITS;
        rows.find_map(|y| {
            let row = Bounds {
                min: I64Vec2::new(bounds.min.x, y * CELL),
                max: I64Vec2::new(bounds.max.x, y * CELL + 1),
            };
            // A wall's top is the row's, so nothing else in the row is nearer.
            if planes.solid.any_in(row) {
                return Some((y * CELL - feet, Floor::Solid));
            }
            let has_others = planes.platforms.as_ref().is_some_and(|platforms| platforms.any_in(row))
                || planes.slopes.as_ref().is_some_and(|slopes| slopes.any_in(row));
            if has_others { bounds.span(0).filter_map(|x| floor_in(x, y)).min() } else { None }
        })
    }

    /// Moves a free box along either axis as far toward `wanted` as it can go.
    pub(super) fn slide(&self, bounds: Bounds, axis: usize, wanted: i64) -> I64Vec2 {
        match axis {
            0 => self.walk(bounds, wanted),
            _ if wanted > 0 => I64Vec2::Y * self.floor(bounds, wanted, false).map_or(wanted, |(gap, _)| gap),
            _ => I64Vec2::Y * self.rise(bounds, wanted),
        }
    }

    /// The shortest move that frees a box, by lining a side up with the grid or with what it is in. Up wins a tie,
    /// and none takes `pivot` across a wall.
    pub(super) fn way_out(&self, bounds: Bounds, pivot: I64Vec2) -> Option<I64Vec2> {
        let slopes = bounds.span(1).flat_map(|y| bounds.span(0).map(move |x| (x, y))).filter_map(|(x, y)| {
            let Shape::Slope(slope) = self.map.shape(x, y) else { return None };
            Some(slope.top_under(x, y, bounds) - bounds.max.y)
        });
        let onto_slope = slopes.min();
        let around = self.solids.and_then(|solids| solids.around(bounds));
        let offsets = |axis: usize| {
            // The moves that put its low side, and its high side, on a line of the grid.
            let to_low = -bounds.min[axis] & (CELL - 1);
            let to_high = -(bounds.max[axis] & (CELL - 1));
            let past_solids = around.into_iter().flat_map(move |solids| {
                [solids.min[axis] - bounds.max[axis], solids.max[axis] - bounds.min[axis]]
            });
            (0..ESCAPE_REACH)
                .flat_map(move |cells| [to_high - cells * CELL, to_low + cells * CELL])
                .chain(past_solids.chain(onto_slope.filter(|_| axis == 1)).chain([0]))
                .filter(|offset| offset.abs() <= ESCAPE_REACH * CELL)
        };
        let moves = offsets(1).flat_map(|y| offsets(0).map(move |x| I64Vec2::new(x, y)));
        let rank = |offset: I64Vec2| (offset.length_squared(), offset.y, offset.x);
        moves.fold(None, |best, offset| {
            let is_better = best.is_none_or(|best| rank(offset) < rank(best))
                && !self.is_blocked(bounds.offset(offset))
                && !self.is_cut_off(pivot, bounds, bounds.offset(offset));
            if is_better { Some(offset) } else { best }
        })
    }
}
