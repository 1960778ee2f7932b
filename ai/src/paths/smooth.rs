//! Turning a way from place to place into a few straight lines.

use glam::{DVec2, IVec2, Vec2, ivec2};
use quadrille_physics::Position;

use super::grid::{Grid, middle};
use crate::costs::WALL;

/// The cells that a shortcut keeps between the body and a wall, where the body's block has them to spare.
const CLEARANCE: f64 = 0.125;
/// Touching a cell is not being in it, even after rounding.
const TOUCH: f64 = 1e-5;

/// The points from `from`, in the way's first place, to `to`, in its last. No shortcut enters a place dearer than the
/// cheapest that it leaves out.
pub(super) fn pull_tight(
    grid: &Grid,
    way: &[IVec2],
    body_size: Vec2,
    from: Position,
    to: Position,
) -> Vec<Position> {
    let mut points = vec![from];
    points.extend(way.iter().map(|place| middle(*place, grid.span)));
    points.push(to);
    // In places, a body that fills its block reaches into the next one as soon as it leaves the middle.
    let snug = 1.0 - (grid.span.as_dvec2() - body_size.as_dvec2()) / 2.0;
    let roomy = (snug + CLEARANCE).min(DVec2::ONE);
    let can_skip = |first: usize, last: usize| {
        let places = &way[first.saturating_sub(1)..last.min(way.len())];
        let costs = places.iter().map(|place| grid.costs[grid.index(*place)].max(1));
        // The ends may lie right against a wall, and leaving out the middle beside one must still be possible.
        let is_at_an_end =
            first == 0 && last <= 2 || first + 2 >= points.len() - 1 && last == points.len() - 1;
        let line = [first, last].map(|end| grid.in_places(points[end]));
        is_clear(grid, line, if is_at_an_end { snug } else { roomy }, costs.min().unwrap_or(1))
    };
    let mut tight = vec![from];
    let mut at = 0;
    while at < points.len() - 1 {
        at = furthest(at + 1, points.len() - 1, |last| can_skip(at, last));
        tight.push(points[at]);
    }
    tight.dedup();
    tight
}

/// A late index up to `last` that passes, given that `known` does. Doubling and halving keep long paths cheap.
fn furthest(mut known: usize, last: usize, passes: impl Fn(usize) -> bool) -> usize {
    let mut stride = 1;
    let mut is_growing = true;
    while stride > 0 && known < last {
        let next = (known + stride).min(last);
        if passes(next) {
            known = next;
        } else {
            is_growing = false;
        }
        stride = if is_growing { stride * 2 } else { stride / 2 };
    }
    known
}

/// Whether every place less than `reach` from a line, on both axes, is open and costs at most `highest`.
fn is_clear(grid: &Grid, [from, to]: [DVec2; 2], reach: DVec2, highest: u8) -> bool {
    let reach = reach - TOUCH;
    let covered =
        |a: f64, b: f64, reach: f64| (a.min(b) - reach).ceil() as i32..=(a.max(b) + reach).floor() as i32;
    let way = to - from;
    let top_row = *covered(from.y, from.y, reach.y).end();
    covered(from.x, to.x, reach.x).all(|x| {
        let y_at = |x: f64| from.y + way.y * ((x - from.x) / way.x).clamp(0.0, 1.0);
        let [y0, y1] = if way.x == 0.0 {
            [from.y, to.y]
        } else {
            [-reach.x, reach.x].map(|side| y_at(f64::from(x) + side))
        };
        covered(y0, y1, reach.y).map(|y| ivec2(x, y)).all(|place| {
            // Every row that the way passes has been read, so this does not depend on earlier searches.
            grid.knows(place) && {
                let index = grid.index(place);
                let comes_down_on_platform = way.y > 0.0 && place.y >= top_row && grid.platforms[index];
                grid.costs[index] != WALL && grid.costs[index] <= highest && !comes_down_on_platform
            }
        })
    })
}
