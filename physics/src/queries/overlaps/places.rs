//! Asking what is at a place.

use glam::I64Vec2;
use hecs::Entity;
use smallvec::SmallVec;

use super::{CollisionLayers, Outline, Overlaps, outline::squared};
use crate::{Bounds, Position, body::position::to_units};

impl Overlaps {
    /// The colliders on these layers that overlap a box, by id.
    pub fn in_box(&self, area: Bounds, layers: CollisionLayers) -> impl Iterator<Item = Entity> + use<> {
        self.collect(area, layers, |outline| outline.overlaps(Outline { bounds: area, round: false }))
    }

    /// The colliders on these layers that come within `radius` cells of a point, by id. With a radius of 0
    /// they are those that [contain](Bounds::contains) it; with a negative one or NaN there are none.
    pub fn in_circle(
        &self,
        center: Position,
        radius: f32,
        layers: CollisionLayers,
    ) -> impl Iterator<Item = Entity> + use<> {
        let center = center.units();
        let reach = to_units(radius.max(0.0).into());
        let layers = if radius >= 0.0 { layers } else { CollisionLayers::NONE };
        self.collect(square(center, reach), layers, |outline| outline.is_within(reach, center))
    }

    /// Of those [in a circle](Self::in_circle) that `accept` takes, the one that is closest to its center. The
    /// lower id wins a tie. The radius may be infinite, and `accept` may be asked about one entity more than once.
    ///
    /// ```
    /// # use quadrille_physics::*;
    /// let mut world = hecs::World::new();
    /// let [me, near, _far] = [0.0, 3.0, -9.0]
    ///     .map(|x| world.spawn((Body::at(Position::new(x, 0.0)), Collider::on(CollisionLayers::single(0)))));
    /// let mut overlaps = Overlaps::default();
    /// overlaps.update(&mut world);
    /// assert_eq!(overlaps.nearest(Position::default(), f32::INFINITY, CollisionLayers::ALL, |other| other != me), Some(near));
    /// ```
    pub fn nearest(
        &self,
        center: Position,
        radius: f32,
        layers: CollisionLayers,
        accept: impl Fn(Entity) -> bool,
    ) -> Option<Entity> {
        // Opposite corners of the world are further apart than any length that converts to units.
        let limit = if radius == f32::INFINITY { 1 << 56 } else { to_units(radius.into()) };
        let center = center.units();
        let mut best = Nearest { gap_squared: squared(limit), id: u32::MAX, entity: None };
        let index = self.index_around(square(center, limit.max(0)));
        for group in index.groups_on(layers).filter(|_| radius >= 0.0) {
            let mut reach = group.size.max_element();
            loop {
                let is_last = reach >= limit || group.search_cost(I64Vec2::splat(2 * reach)).is_none();
                index.search(group, square(center, if is_last { limit } else { reach }), |entry| {
                    let gap_squared = group.outline(entry).gap_squared(center);
                    let id = entry.entity.id();
                    if (gap_squared, id) < (best.gap_squared, best.id) && accept(entry.entity) {
                        best = Nearest { gap_squared, id, entity: Some(entry.entity) };
                    }
                });
                if is_last || best.gap_squared <= squared(reach) {
                    break;
                }
                reach *= 2;
            }
        }
        best.entity
    }

    fn collect(
        &self,
        area: Bounds,
        layers: CollisionLayers,
        keep: impl Fn(Outline) -> bool,
    ) -> smallvec::IntoIter<[Entity; 32]> {
        let mut found = SmallVec::new();
        let index = self.index_around(area);
        for group in index.groups_on(layers) {
            index.search(group, area, |entry| {
                found.extend(keep(group.outline(entry)).then_some(entry.entity))
            });
        }
        found.sort_unstable_by_key(|entity: &Entity| entity.id());
        found.into_iter()
    }
}

/// A box that overlaps everything within `reach` of a point, or just touching that.
fn square(center: I64Vec2, reach: i64) -> Bounds {
    Bounds { min: center - (reach + 1), max: center + (reach + 1) }
}

struct Nearest {
    gap_squared: i128,
    id: u32,
    entity: Option<Entity>,
}
