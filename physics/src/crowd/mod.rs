//! Keeping the members of a crowd apart, with no list of pairs.

mod grid;
mod push;

use glam::Vec2;
use hecs::World;
use quadrille_ecs::{TickRate, TimeScale};
use serde::{Deserialize, Serialize};

use self::{grid::Grid, push::Pushes};
use crate::{Body, InstructionSet, Parent, threads::share};

/// The push for each cell of overlap, in cells a second squared.
const STIFFNESS: f32 = 600.0;
/// The most that the stiffness can be, times a tick's seconds squared. More would overshoot, and shake.
const STABLE_STIFFNESS: f32 = 1.0 / 6.0;
/// The hardest push, in cells a second squared, so that a pile on one spot spreads and does not explode.
const MAX_PUSH: f32 = 150.0;

/// The component that keeps a [`Body`] apart from the others that have it, as in a horde of enemies.
///
/// Each is a disc as wide as its box's shorter side, from 1/8 to 16 cells. Overlapping discs push each other's bump, so
/// walls still hold. It needs no [`Collider`](crate::Collider), and costs about the same however tightly they pack.
///
/// ```
/// # use {quadrille_ecs::Game, quadrille_physics::*};
/// let mut game = Game::new(TileMap::default());
/// let pair = [(); 2].map(|()| game.spawn((Body::at(Position::default()), Crowd::default())));
/// (0..60).for_each(|_| game.tick());
/// let [a, b] = pair.map(|entity| *game.world().get::<&Body>(entity).unwrap());
/// assert!(a.distance_to(&b) > 0.75);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crowd {
    yielding: f32,
}

impl Default for Crowd {
    fn default() -> Self {
        Self::yielding(1.0)
    }
}

impl Crowd {
    /// Taking this share of the push, from 0 to 1. At 0 it parts the crowd and is never moved by it. NaN gives 0.
    pub fn yielding(share: f32) -> Self {
        Self { yielding: if share > 0.0 { share.min(1.0) } else { 0.0 } }
    }
}

/// Working memory for pushing, kept from tick to tick.
#[derive(Clone, Default)]
pub(crate) struct Crowds {
    grid: Grid,
    /// In the grid's order, in cells of overlap.
    pushes: Vec<Vec2>,
}

impl std::fmt::Debug for Crowds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a crowd of {}", self.pushes.len())
    }
}

impl Crowds {
    /// Bumps each member away from those that it overlaps, for one tick.
    pub(crate) fn push_apart(&mut self, world: &mut World, rate: TickRate, set: InstructionSet) {
        self.grid.rebuild(world, rate);
        if self.grid.places.is_empty() {
            return;
        }
        self.pushes.resize(self.grid.places.len(), Vec2::ZERO);
        share(Pushes { grid: &self.grid, first: 0, pushes: &mut self.pushes }, &|pushes| {
            set.run(pushes);
            false
        });

        let hz = rate.hz() as f32;
        let stiffness = STIFFNESS.min(STABLE_STIFFNESS * hz * hz);
        let mut places = &self.grid.places[..];
        for archetype in world.archetypes() {
            let Some(crowds) = archetype.get::<&Crowd>() else { continue };
            let Some(mut bodies) = archetype.get::<&mut Body>() else { continue };
            let own_places;
            (own_places, places) = places.split_at(bodies.len());
            if archetype.has::<Parent>() {
                continue;
            }
            let scales = archetype.get::<&TimeScale>();
            for (row, ((body, crowd), place)) in
                bodies.iter_mut().zip(crowds.iter()).zip(own_places).enumerate()
            {
                let dt = rate.dt() * scales.as_ref().map_or(1.0, |scales| scales[row].get());
                let push = self.pushes[*place as usize] * stiffness;
                let limit = Vec2::splat(MAX_PUSH);
                let push =
                    Vec2::select(push.cmpgt(limit), limit, Vec2::select(push.cmplt(-limit), -limit, push));
                body.nudge(push * (crowd.yielding * dt));
            }
        }
    }
}
