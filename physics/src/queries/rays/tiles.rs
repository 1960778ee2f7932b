//! The first tile on a path.

use glam::I64Vec2;

use super::path::{Contact, Face, Obstacle, Path, Share};
use crate::{
    Bounds, Edges, Shape, TileMap,
    body::position::{BITS, CELL},
};

/// Further than any path reaches.
const FAR: i64 = 1 << 56;
/// More units than `f64` can be off by anywhere on a path.
const SLACK: i64 = 256;

/// The contact and its cell. Only cells inside the map are walked, so a path of any length ends quickly.
pub(super) fn first_tile(map: &TileMap, path: &Path, platforms: bool) -> Option<(Contact, I64Vec2)> {
    let (hull, size) = (path.hull(), map.size().as_i64vec2());
    let (low, high) = (hull.min >> BITS, (hull.max - 1) >> BITS);
    let mut best =
        if low.min_element() < 0 || high.cmpge(size).any() { beyond_edges(map, path) } else { None };
    let (low, high) = (low.max(I64Vec2::ZERO), high.min(size - 1));
    // Lines of cells are taken in the order that the path reaches them.
    let along = usize::from(path.delta.y.abs() > path.delta.x.abs());
    let (across, delta) = (1 - along, path.delta[along]);
    for step in 0..high[along] - low[along] + 1 {
        let line = if delta < 0 { high[along] - step } else { low[along] + step };
        let (near, far) = (line * CELL - path.start.max[along], (line + 1) * CELL - path.start.min[along]);
        let reached = Share(if delta < 0 { -far } else { near }, delta.abs());
        if best.is_some_and(|(contact, _)| delta != 0 && contact.share.compare(reached).is_lt()) {
            break;
        }
        let (mut first, mut last) = (low[across], high[across]);
        if last - first > 1 && delta != 0 {
            let [a, b] =
                [near, far].map(|gone| (gone as f64 * path.delta[across] as f64 / delta as f64) as i64);
            first = first.max((path.start.min[across] + a.min(b) - SLACK) >> BITS);
            last = last.min((path.start.max[across] + a.max(b) + SLACK) >> BITS);
        }
        for other in first..last + 1 {
            let cell = if along == 0 { I64Vec2::new(line, other) } else { I64Vec2::new(other, line) };
            let shape = map.shape(cell.x, cell.y);
            if shape != Shape::Empty {
                best = earlier(best, contact_with(map, path, cell, shape, platforms).zip(Some(cell)));
            }
        }
    }
    best
}

fn contact_with(map: &TileMap, path: &Path, cell: I64Vec2, shape: Shape, platforms: bool) -> Option<Contact> {
    let bounds = Bounds::of_cell(cell.x, cell.y);
    match shape {
        Shape::Empty => None,
        Shape::Solid => path.contact(Obstacle::block(bounds)),
        Shape::Slope(slope) => path.contact(Obstacle::slope(bounds, slope)),
        Shape::Ladder if map.shape(cell.x, cell.y - 1) == Shape::Ladder => None,
        Shape::OneWay | Shape::Ladder => {
            path.contact(Obstacle::block(bounds)).filter(|contact| platforms && contact.face == Face::Top)
        }
    }
}

/// Of two at the same moment, the one in the upper and then the left cell.
fn earlier(a: Option<(Contact, I64Vec2)>, b: Option<(Contact, I64Vec2)>) -> Option<(Contact, I64Vec2)> {
    a.into_iter()
        .chain(b)
        .min_by(|(a, at_a), (b, at_b)| a.compare(b).then((at_a.y, at_a.x).cmp(&(at_b.y, at_b.x))))
}

#[cold]
fn beyond_edges(map: &TileMap, path: &Path) -> Option<(Contact, I64Vec2)> {
    let (Edges { left, right, top, bottom }, size) = (map.edges(), map.size().as_i64vec2() * CELL);
    let sides = [
        (left, [-FAR, -FAR], [0, FAR]),
        (right, [size.x, -FAR], [FAR, FAR]),
        (top, [-FAR, -FAR], [FAR, 0]),
        (bottom, [-FAR, size.y], [FAR, FAR]),
    ];
    let contacts = sides.into_iter().filter(|(is_solid, ..)| *is_solid).map(|(_, min, max)| {
        let side = Bounds { min: min.into(), max: max.into() };
        let contact = path.contact(Obstacle::block(side))?;
        Some((contact, path.arrival(&contact).1.clamp(side.min, side.max - 1) >> BITS))
    });
    contacts.fold(None, earlier)
}
