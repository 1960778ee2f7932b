//! Ray casts and box sweeps.

mod entities;
mod path;
mod round;
mod tiles;

pub(super) use entities::{Met, Targets};
use glam::{I64Vec2, IVec2, Vec2};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use self::{
    entities::first_entity,
    path::{Contact, Face, Path},
    tiles::first_tile,
};
use crate::{
    Body, Bounds, CollisionLayers, Overlaps, Position, TileMap, body::position::vector_to_units,
    queries::overlaps::Outline,
};

/// A ray cast or a box sweep: it asks what a point or a box would hit first, going in a straight line.
///
/// Touching is not hitting: it can start on a surface, slide along it or end on it. One that starts inside something
/// hits that at once.
///
/// ```
/// # use {quadrille_physics::*, glam::*};
/// let mut map = TileMap::new(10, 4)?;
/// map.set(ivec2(6, 1), Tile::SOLID)?;
/// let hit = Ray::between(Position::new(1.0, 1.5), Position::new(9.0, 1.5)).hit_tile(&map).unwrap();
/// assert_eq!((hit.target, hit.point, hit.normal), (Target::Tile(ivec2(6, 1)), Position::new(6.0, 1.5), -Vec2::X));
///
/// let barrel = Bounds::new(Position::new(1.0, 0.5), vec2(2.0, 1.0));
/// assert_eq!(Ray::sweeping(barrel, vec2(8.0, 0.0)).hit_tile(&map).unwrap().distance, 3.0);
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ray {
    pub(super) start: Bounds,
    delta: I64Vec2,
    pub(super) platforms: bool,
    /// Colliders meet the circle in `start`.
    pub(super) round: bool,
    ignored: Option<Entity>,
}

/// What a [`Ray`] hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// This cell, which lies outside the map if a solid edge was hit.
    Tile(IVec2),
    /// This entity's [`Collider`](crate::Collider).
    Entity(Entity),
}

/// Where a [`Ray`] or a [`Projectile`](crate::Projectile) was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// By what.
    pub target: Target,
    /// The point on its surface. Where two sides meet flat, it is the middle of what they share.
    pub point: Position,
    /// The unit vector out of that surface; zero if the ray started inside.
    pub normal: Vec2,
    /// The cells that the ray had gone.
    pub distance: f32,
    /// Where a swept box then was.
    pub bounds: Bounds,
}

impl Ray {
    /// A point's, from one place to another.
    pub fn between(from: Position, to: Position) -> Self {
        Self::new(Bounds::new(from, Vec2::ZERO), to.units() - from.units())
    }

    /// A box's, by this many cells. NaN gives 0, and more than 2^30 is clamped on each axis.
    pub fn sweeping(start: Bounds, cells: Vec2) -> Self {
        Self::new(start, vector_to_units(cells))
    }

    pub(super) fn new(start: Bounds, delta: I64Vec2) -> Self {
        Self { start, delta, platforms: true, round: false, ignored: None }
    }

    /// Passing through one-way platforms and the tops of ladders, which otherwise stop it from above.
    pub fn through_platforms(self) -> Self {
        Self { platforms: false, ..self }
    }

    /// Passing through an entity, such as the one that it starts in.
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// The first wall, slope, platform or solid edge of the map on its way.
    pub fn hit_tile(self, map: &TileMap) -> Option<Hit> {
        self.cast(Some(map), None)
    }

    /// The first collider on these layers, as the overlaps last saw them. The lower id wins a tie.
    pub fn hit_entity(self, overlaps: &Overlaps, layers: CollisionLayers) -> Option<Hit> {
        self.cast(None, Some((overlaps, self.targets(layers))))
    }

    /// The first of either. A tile wins a tie.
    pub fn hit(self, map: &TileMap, overlaps: &Overlaps, layers: CollisionLayers) -> Option<Hit> {
        self.cast(Some(map), Some((overlaps, self.targets(layers))))
    }

    fn targets(self, layers: CollisionLayers) -> Targets {
        Targets { layers, except: [self.ignored, None], in_motion: false }
    }

    /// Its way as colliders meet it.
    #[inline]
    fn path_among_colliders(self) -> Path {
        let mut path = Path::new(Outline::within(self.start, self.round).bounds, self.delta);
        path.round = self.round;
        path
    }

    #[inline(always)]
    pub(super) fn cast(self, map: Option<&TileMap>, entities: Option<(&Overlaps, Targets)>) -> Option<Hit> {
        let path = Path::new(self.start, self.delta);
        let tile = map.and_then(|map| first_tile(map, &path, self.platforms));
        if let Some((overlaps, targets)) = entities {
            let path = self.path_among_colliders();
            let met = first_entity(overlaps.index_around(path.hull()), &path, targets)
                .filter(|met| comes_before(met, tile));
            if let Some(met) = met {
                return Some(self.describe(&path, &met.contact, Target::Entity(met.entity)));
            }
        }
        tile.map(|(contact, cell)| self.describe(&path, &contact, Target::Tile(cell.as_ivec2())))
    }

    /// Every hit on its way, in order, up to the first tile. A collider may come twice. `found` is working memory.
    pub(super) fn cast_through(
        self,
        map: Option<&TileMap>,
        overlaps: &Overlaps,
        targets: Targets,
        found: &mut Vec<Met>,
    ) -> impl Iterator<Item = Hit> {
        let path = Path::new(self.start, self.delta);
        let tile = map.and_then(|map| first_tile(map, &path, self.platforms));
        let among_colliders = self.path_among_colliders();
        found.clear();
        entities::search(overlaps.index_around(among_colliders.hull()), &among_colliders, targets, |met| {
            found.extend(comes_before(&met, tile).then_some(met));
            tile.map(|(contact, _)| contact.share)
        });
        found.sort_unstable_by(Met::compare);
        let on_entities = found
            .iter()
            .map(move |met| self.describe(&among_colliders, &met.contact, Target::Entity(met.entity)));
        on_entities
            .chain(tile.map(|(contact, cell)| self.describe(&path, &contact, Target::Tile(cell.as_ivec2()))))
    }

    fn describe(self, path: &Path, contact: &Contact, target: Target) -> Hit {
        let (moved, point) = path.arrival(contact);
        let (point, normal) = match contact.face {
            Face::Curve => round::touch(path, contact),
            _ => (point, contact.normal()),
        };
        let from = self.start.center();
        let bounds = self.start.offset(moved);
        let is_point = self.start.min == self.start.max;
        let point = if is_point && contact.face == Face::Inside { from } else { Position::from_units(point) };
        let to = if is_point { point } else { bounds.center() };
        Hit { target, point, normal, distance: (to - from).length(), bounds }
    }
}

/// A tile wins a tie.
#[inline]
fn comes_before(met: &Met, tile: Option<(Contact, I64Vec2)>) -> bool {
    tile.is_none_or(|(tile, _)| met.contact.share.compare(tile.share).is_lt())
}

impl TileMap {
    /// Whether no wall or slope lies between two places. It is the same both ways, and sees through platforms and
    /// ladders but not between two walls that meet at a corner.
    pub fn has_line_of_sight(&self, from: Position, to: Position) -> bool {
        first_tile(self, &Path::new(Bounds::new(from, Vec2::ZERO), to.units() - from.units()), false)
            .is_none()
    }
}

impl Body {
    /// Whether there is a [line of sight](TileMap::has_line_of_sight) from its center to another's.
    ///
    /// ```
    /// # use {quadrille_physics::*, glam::ivec2};
    /// let mut map = TileMap::new(9, 3)?;
    /// let [guard, thief] = [1, 7].map(|x| Body::at(Position::in_cell(ivec2(x, 2))));
    /// assert!(guard.can_see(&thief, &map));
    /// map.set(ivec2(4, 2), Tile::SOLID)?;
    /// assert!(!guard.can_see(&thief, &map));
    /// # Ok::<(), TileMapError>(())
    /// ```
    pub fn can_see(&self, other: &Self, map: &TileMap) -> bool {
        map.has_line_of_sight(self.center(), other.center())
    }
}
