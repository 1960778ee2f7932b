//! Who a brain minds.

use hecs::Entity;
use quadrille_ecs::{Controller, Observation};
use quadrille_physics::{Body, Position};
use serde::{Deserialize, Serialize};

/// It looks for the nearest player once in this many seconds, as that reads every controller.
const LOOK_SECONDS: f32 = 0.25;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Quarry {
    Entity(Entity),
    /// The one that was nearest, and the ticks until it looks again.
    NearestPlayer(Option<Entity>, u32),
}

/// The centers of an entity and of its quarry.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub(super) entity: Entity,
    pub(super) own_center: Position,
    pub(super) center: Position,
}

impl Sighting {
    pub(super) fn distance(self) -> f32 {
        (self.center - self.own_center).length()
    }
}

impl Quarry {
    pub(super) const PLAYERS: Self = Self::NearestPlayer(None, 0);

    /// `None` if either is gone or has no body.
    pub(super) fn sight(&mut self, me: Entity, seen: &Observation<'_>) -> Option<Sighting> {
        let center_of = |entity| seen.world.get::<&Body>(entity).ok().map(|body| body.center());
        let own_center = center_of(me)?;
        let entity = match self {
            Self::Entity(entity) => *entity,
            Self::NearestPlayer(nearest, wait) => {
                if *wait == 0 {
                    *nearest = nearest_player(me, own_center, seen);
                    // By turns, so that a crowd does not all look in one tick.
                    *wait = seen.rate.ticks(LOOK_SECONDS) + me.id() % 8;
                }
                *wait -= 1;
                (*nearest)?
            }
        };
        Some(Sighting { entity, own_center, center: center_of(entity)? })
    }
}

fn nearest_player(me: Entity, from: Position, seen: &Observation<'_>) -> Option<Entity> {
    let mut played = seen.world.query::<(Entity, &Controller, &Body)>();
    let others = played.iter().filter(|(entity, pad, _)| pad.player_index().is_some() && *entity != me);
    let distances = others.map(|(entity, _, body)| (entity, (body.center() - from).length_squared()));
    distances.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(entity, _)| entity)
}
