//! What it costs a body to cross a cell. Flow fields, paths and routes all count by this.

use glam::{IVec2, Vec2, ivec2};
use quadrille_ecs::{Name, Rng};
use quadrille_physics::{Shape, Tile, TileMap};
use serde::{Deserialize, Serialize};

/// The most cells along a side of a body.
pub(crate) const MAX_SPAN: i32 = 16;
/// The cost of a place where the body does not fit, or must not go.
pub(crate) const WALL: u8 = 0;
/// The lengths of a step along an axis and of a diagonal one: 7/5 is within 1% of the square root of two.
pub(crate) const STRAIGHT: u32 = 5;
pub(crate) const DIAGONAL: u32 = 7;

/// The columns and rows of the smallest block of cells that holds a body.
pub(crate) fn span_of(body_size: Vec2) -> IVec2 {
    body_size.ceil().as_ivec2().clamp(IVec2::ONE, IVec2::splat(MAX_SPAN))
}

/// The same for two maps that a body cannot tell apart.
pub(crate) fn stamp_of(map: &TileMap) -> u64 {
    let size = map.size();
    let outside = [ivec2(-1, 0), ivec2(size.x, 0), ivec2(0, -1), ivec2(0, size.y)];
    let edges = outside.into_iter().fold(0, |bits, cell| bits << 1 | u64::from(map.is_solid(cell)));
    map.tiles_hash() ^ Rng::new((size.x as u64) << 32 | (size.y as u64) << 4 | edges).bits()
}

/// Whether a cell holds what lands on it, and lets all else through.
pub(crate) fn is_platform(map: &TileMap, cell: IVec2) -> bool {
    match map.get(cell).shape() {
        Shape::OneWay => true,
        Shape::Ladder => map.get(cell - IVec2::Y).shape() != Shape::Ladder,
        _ => false,
    }
}

/// The cost of each tile tag that has one. Other tiles cost 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TagCosts(Vec<(Name, u8)>);

impl TagCosts {
    pub(crate) fn set(&mut self, tag: Name, cost: u8) {
        self.0.retain(|(other, _)| *other != tag);
        self.0.push((tag, cost));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn highest(&self) -> u8 {
        self.0.iter().map(|(_, cost)| *cost).fold(1, u8::max)
    }

    /// That of the dearest of some tiles, whatever their shapes; [`WALL`] if any is one.
    pub(crate) fn of_tiles(&self, mut tiles: impl Iterator<Item = Tile>) -> u8 {
        let worst = tiles.try_fold(1, |worst, tile| {
            let cost = self.of_tag(tile);
            (cost != WALL).then_some(cost.max(worst))
        });
        worst.unwrap_or(WALL)
    }

    /// That of the dearest cell in a block, as seen from above, where solid tiles and slopes are walls.
    pub(crate) fn of_block(&self, map: &TileMap, corner: IVec2, span: IVec2) -> u8 {
        if (corner + span).cmpgt(map.size()).any() {
            return WALL;
        }
        let mut highest = 1;
        for y in 0..span.y {
            for x in 0..span.x {
                let tile = map.get(corner + ivec2(x, y));
                let cost = self.of_tag(tile);
                if cost == WALL || matches!(tile.shape(), Shape::Solid | Shape::Slope(_)) {
                    return WALL;
                }
                highest = cost.max(highest);
            }
        }
        highest
    }

    fn of_tag(&self, tile: Tile) -> u8 {
        self.0.iter().find(|(tag, _)| tile.tag() == Some(*tag)).map_or(1, |(_, cost)| *cost)
    }
}
