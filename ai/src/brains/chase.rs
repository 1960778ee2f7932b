use hecs::Entity;
use quadrille_ecs::{Brain, Input, Observation};
use quadrille_physics::TileMap;
use serde::{Deserialize, Serialize};

use super::{quarry::Quarry, sane};
use crate::Navigator;

/// Once it has noticed its quarry, that must get this many times as far away to be left alone.
const PERSISTENCE: f32 = 2.0;

/// The [`Brain`] that goes after a player or an entity, round walls and over gaps. See
/// [`ReadyBrains`](crate::ReadyBrains).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Chase {
    quarry: Quarry,
    range: f32,
    gap: f32,
    chasing: Option<Entity>,
    pub(super) navigator: Navigator,
}

impl Chase {
    /// After the nearest entity that a player controls.
    pub fn players() -> Self {
        Self::after(Quarry::PLAYERS)
    }

    /// After one entity, for as long as it lives.
    pub fn entity(entity: Entity) -> Self {
        Self::after(Quarry::Entity(entity))
    }

    fn after(quarry: Quarry) -> Self {
        Self { quarry, range: f32::MAX, gap: 0.0, chasing: None, navigator: Navigator::default() }
    }

    /// Starting when its quarry is within this many cells, walls or no walls, and giving up at twice that.
    pub fn within(self, cells: f32) -> Self {
        Self { range: sane(cells), ..self }
    }

    /// Standing still while its quarry's center is within this many cells and in sight, as an archer or a pet does.
    pub fn stopping_at(self, cells: f32) -> Self {
        Self { gap: sane(cells), ..self }
    }

    /// Who it is after now.
    pub fn target(&self) -> Option<Entity> {
        self.chasing
    }
}

impl Brain for Chase {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let range = if self.chasing.is_some() { self.range * PERSISTENCE } else { self.range };
        let sighting = self.quarry.sight(me, seen);
        self.chasing =
            sighting.filter(|sighting| sighting.distance() <= range).map(|sighting| sighting.entity);
        let Some(sighting) = sighting else { return self.navigator.give_up(me, seen) };
        let is_in_sight = || {
            let map = seen.resources.try_get::<TileMap>();
            map.is_none_or(|map| map.has_line_of_sight(sighting.own_center, sighting.center))
        };
        if self.chasing.is_none() || sighting.distance() < self.gap && is_in_sight() {
            return self.navigator.stop(me, seen);
        }
        self.navigator.go_to(sighting.center, me, seen)
    }
}
