//! Floors that take bodies along: conveyors, and rafts in a game seen from above.

use glam::{I64Vec2, Vec2};
use hecs::{Entity, Or, World};
use quadrille_ecs::TickRate;
use serde::{Deserialize, Serialize};

use super::{Crate, Solid, Step, lineup::Lineup};
use crate::{
    Body, Bounds, Parent, Surfaces,
    body::{flag, position::vector_to_units},
};

/// The component that makes a [`Body`] a moving platform in a game seen from above.
///
/// It blocks nothing, and carries each box whose position is on it. Walls still stop what it carries, and ghosts and
/// projectiles fly over it. Move it by its speed or a [`BodyTween`](crate::BodyTween).
///
/// ```
/// # use {quadrille_ecs::Game, quadrille_physics::*, glam::vec2};
/// let mut game = Game::new(TileMap::default());
/// game.spawn((Body::at(Position::new(0.0, 1.0)).sized(3.0, 2.0).moving(vec2(0.0, 7.5)), Raft));
/// let rider = game.spawn((Body::at(Position::default()),));
/// (0..80).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Body>(rider).unwrap().position(), Position::new(0.0, 10.0));
/// ```
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Raft;

/// Where each raft was before this tick, with its entity and its move.
#[derive(Clone, Debug, Default)]
pub(super) struct Rafts(Lineup<(Entity, I64Vec2)>);

impl Rafts {
    /// Takes them once they have moved.
    pub(super) fn gather(&mut self, world: &mut World) {
        let rafts = world.query_mut::<(Entity, &Body)>().with::<&Raft>().without::<&Parent>().into_iter();
        let moves = rafts
            .map(|(entity, body)| (body.bounds().offset(-body.moved_units()), (entity, body.moved_units())));
        self.0.fill(moves, |(entity, _)| entity.id());
    }

    /// The most units that [`carry`](Self::carry) can want along an axis.
    pub(super) fn furthest_move(&self, surfaces: &Surfaces, rate: TickRate) -> i64 {
        let rafts = self.0.entries.iter().map(|(_, (_, moved))| *moved);
        let belts = surfaces.drifts().map(|drift| belt_move(drift, rate));
        rafts.chain(belts).map(|moved| moved.abs().max_element()).max().unwrap_or(0)
    }

    /// Carries every body that has moved by itself. Crates have been carried in their turn.
    pub(super) fn carry_all(&self, world: &mut World, surfaces: &Surfaces, step: &Step<'_>) {
        type Apart<'a> = Or<Or<&'a Solid, &'a Raft>, Or<&'a Crate, &'a Parent>>;
        if surfaces.drifts().next().is_some() || !self.0.entries.is_empty() {
            for body in world.query_mut::<&mut Body>().without::<Apart<'_>>() {
                self.carry(body, surfaces, step);
            }
        }
    }

    /// Adds the floor's move to the one that a body has just made.
    pub(super) fn carry(&self, body: &mut Body, surfaces: &Surfaces, step: &Step<'_>) {
        if body.has(flag::GHOST | flag::POINT | flag::CRUSHED) {
            return;
        }
        let from = body.previous_position().units();
        let raft = self.0.touching(Bounds { min: from, max: from }).map(|(_, (_, moved))| *moved).next();
        let wanted = raft.unwrap_or_else(|| belt_move(surfaces.drift(body, step.terrain.map), step.rate));
        if wanted == I64Vec2::ZERO {
            return;
        }
        let mut moved = step.terrain.slide(body.bounds(), 0, wanted.x);
        moved += step.terrain.slide(body.bounds().offset(moved), 1, wanted.y);
        if body.has(flag::ON_SLOPE) {
            // The ground falls away by at most as much as it has gone along.
            let floor = step.terrain.floor(body.bounds().offset(moved), moved.x.abs() + 2, false);
            moved.y += floor.map_or(0, |(gap, _)| gap);
        }
        body.arrive(body.position().units() + moved, body.moved_units() + moved);
    }
}

fn belt_move(drift: Vec2, rate: TickRate) -> I64Vec2 {
    vector_to_units((drift * rate.dt()).clamp(Vec2::splat(-Body::MAX_STEP), Vec2::splat(Body::MAX_STEP)))
}
