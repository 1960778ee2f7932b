use glam::{IVec2, Vec2};
use quadrille_ecs::Name;
use serde::{Deserialize, Serialize};

use crate::{Body, Shape, Tile, TileMap, body::position::BITS};

/// The resource that makes tiles with some tags conveyors or ice.
///
/// A body with gravity feels the tile that it stands on. One without, as in a game seen from above, feels the tile
/// that its position is in.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::*};
/// let mut map = TileMap::new(8, 4)?;
/// (0..8).try_for_each(|x| map.set(ivec2(x, 3), Tile::SOLID.tagged("belt")))?;
/// let mut game = Game::new(map);
/// game.insert_resource(Surfaces::default().conveyor("belt", vec2(3.75, 0.0)).ice("ice", 0.1));
/// let parcel = game.spawn((Body::at(Position::new(1.0, 3.0)).gravity(60.0),));
/// (0..32).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Body>(parcel).unwrap().position(), Position::new(3.0, 3.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Surfaces {
    conveyors: Vec<(Name, Vec2)>,
    ice: Vec<(Name, f32)>,
}

impl Surfaces {
    /// For a game that has inserted none.
    pub(crate) const NONE: &'static Self = &Self { conveyors: Vec::new(), ice: Vec::new() };

    /// With tiles of this tag carrying what is on them at `velocity`, in cells a second. One that is not finite gives
    /// none.
    pub fn conveyor(mut self, tag: &str, velocity: Vec2) -> Self {
        self.conveyors.retain(|(other, _)| !other.is(tag));
        self.conveyors.extend(velocity.is_finite().then(|| (Name::new(tag), velocity)));
        self
    }

    /// With controllers and crates keeping only this share of their grip, from 0 to 1, on tiles of this tag. NaN gives 1.
    pub fn ice(mut self, tag: &str, grip: f32) -> Self {
        self.ice.retain(|(other, _)| !other.is(tag));
        self.ice.extend((grip < 1.0).then(|| (Name::new(tag), if grip > 0.0 { grip } else { 0.0 })));
        self
    }

    pub(crate) fn has_ice(&self) -> bool {
        !self.ice.is_empty()
    }

    pub(crate) fn drifts(&self) -> impl Iterator<Item = Vec2> {
        self.conveyors.iter().map(|(_, drift)| *drift)
    }

    pub(crate) fn grip(&self, body: &Body, map: &TileMap) -> f32 {
        underfoot(&self.ice, body, map).unwrap_or(1.0)
    }

    /// The cells a second at which the conveyor under a body carries it; zero on any other floor.
    pub fn drift(&self, body: &Body, map: &TileMap) -> Vec2 {
        underfoot(&self.conveyors, body, map).unwrap_or_default()
    }
}

fn underfoot<T: Copy>(by_tag: &[(Name, T)], body: &Body, map: &TileMap) -> Option<T> {
    by_tag.first()?;
    let tag = tile_underfoot(body, map)?.tag()?;
    by_tag.iter().find(|(other, _)| *other == tag).map(|(_, value)| *value)
}

/// The floor under a body's middle, or if that hangs over an edge, under a corner.
fn tile_underfoot(body: &Body, map: &TileMap) -> Option<Tile> {
    if body.0.gravity == 0.0 {
        return Some(map.get(body.position().cell()));
    }
    let bounds = Some(body.bounds()).filter(|_| body.on_ground())?;
    let columns = [bounds.min.x.midpoint(bounds.max.x), bounds.min.x, bounds.max.x - 1];
    let tiles = columns.map(|x| map.get(IVec2::new((x >> BITS) as i32, (bounds.max.y >> BITS) as i32)));
    tiles.into_iter().find(|tile| tile.shape() != Shape::Empty)
}
