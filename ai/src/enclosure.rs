//! Telling that a goal is walled in, without searching all the rest of the map.

use glam::{IVec2, ivec2};
use rustc_hash::FxHashSet;

/// A room of more cells than this is taken to be open.
const LARGEST_ROOM: usize = 1024;

/// Whether walls surely shut the cell `goal` off from the cell `start`.
pub(crate) fn is_walled_in(goal: IVec2, start: IVec2, is_wall: impl Fn(IVec2) -> bool) -> bool {
    let mut room = FxHashSet::from_iter([goal]);
    let mut edge = vec![goal];
    while let Some(cell) = edge.pop() {
        for next in (-1..=1).flat_map(|y| (-1..=1).map(move |x| cell + ivec2(x, y))) {
            if next == start || room.len() > LARGEST_ROOM {
                return false;
            }
            if !is_wall(next) && room.insert(next) {
                edge.push(next);
            }
        }
    }
    true
}
