//! How moving solids carry and push a box.

use glam::I64Vec2;

use super::{
    solids::{Block, Solids},
    terrain::Terrain,
};
use crate::{Bounds, TileMap};

/// What the solids' moves did to a box.
#[derive(Clone, Copy, Default)]
pub(super) struct Shove {
    pub(super) moved: I64Vec2,
    pub(super) crushed: bool,
}

/// The moves along one axis that leave a box clear of the solids.
struct Demands {
    least: i64,
    most: i64,
    wanted: i64,
}

/// For a box that was free of the solids before they moved. One that `rides` is held on them by gravity.
pub(super) fn shove(solids: &Solids, map: &TileMap, start: Bounds, rides: bool) -> Shove {
    if !solids.touch(start) {
        return Shove::default();
    }
    let tiles = Terrain { map, solids: None };
    let mut moved = I64Vec2::ZERO;
    for axis in [0, 1] {
        let bounds = start.offset(moved);
        let carried = if rides { carried(solids, bounds, axis) } else { 0 };
        let Demands { least, most, wanted } = demands(solids, bounds, axis, carried);
        if least > most {
            return Shove { moved, crushed: true };
        }
        let step = tiles.slide(bounds, axis, wanted);
        moved += step;
        if !(least..=most).contains(&step[axis]) {
            return Shove { moved, crushed: true };
        }
    }
    Shove { moved, crushed: solids.block(start.offset(moved)) }
}

/// As [`shove`], where there is no tile and only this block, which the box can meet with nothing but its feet.
#[inline]
pub(super) fn shove_from_below(block: &Block, start: Bounds, rides: bool) -> I64Vec2 {
    let gap = block.before(0).min.y - start.max.y;
    let stands = rides && gap == 0;
    let across = if stands && block.before(0).overlaps_on(0, start) { block.moved.x } else { 0 };
    let is_over = gap >= 0 && block.bounds.overlaps_on(0, start.offset(I64Vec2::X * across));
    let along = if stands { block.moved.y } else { (gap + block.moved.y).min(0) };
    I64Vec2::new(across, if is_over { along } else { 0 })
}

/// The move of what a box stands on. Standing on two, it goes with the one that moves further.
fn carried(solids: &Solids, bounds: Bounds, axis: usize) -> i64 {
    let mut furthest = 0_i64;
    solids.each_near(bounds, |block: &Block| {
        let before = block.before(axis);
        let units = block.moved[axis];
        let is_under = before.min.y == bounds.max.y && before.overlaps_on(0, bounds);
        if is_under && (units.abs(), units) > (furthest.abs(), furthest) {
            furthest = units;
        }
    });
    furthest
}

fn demands(solids: &Solids, bounds: Bounds, axis: usize, carried: i64) -> Demands {
    let mut demands = Demands { least: i64::MIN, most: i64::MAX, wanted: carried };
    if solids.are_one_way && axis == 0 {
        return demands;
    }
    let mut lifted = carried;
    // A push can drive it into a block that is further off, so look again as far as it is going.
    loop {
        let searched = demands.wanted;
        solids.each_near(bounds.swept(I64Vec2::AXES[axis] * searched), |block| {
            let before = block.before(axis);
            if !before.overlaps_on(1 - axis, bounds) {
                return;
            }
            let units = block.moved[axis];
            let gap_ahead = before.min[axis] - bounds.max[axis];
            let gap_behind = before.max[axis] - bounds.min[axis];
            match block.one_way {
                true if axis == 1 && gap_ahead >= 0 => lifted = lifted.min(gap_ahead + units),
                false if gap_ahead >= 0 => demands.most = demands.most.min(gap_ahead + units),
                false if gap_behind <= 0 => demands.least = demands.least.max(gap_behind + units),
                _ => {}
            }
        });
        demands.wanted = lifted.min(demands.most).max(demands.least);
        if demands.wanted == searched {
            return demands;
        }
    }
}
