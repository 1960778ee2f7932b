//! Keeping the members of a crowd apart, with no list of pairs.

mod class;
mod grid;
mod members;
mod push;
mod runs;
mod seating;

use glam::Vec2;
use hecs::World;
use quadrille_ecs::{
    TickRate, TimeScale,
    cache::{prefetch, prefetch_past},
    threads::{BATCH, share},
};
use serde::{Deserialize, Serialize};

use self::{grid::Grid, push::Pushes};
use crate::{Body, InstructionSet, Parent};

/// The push for each cell of overlap, in cells a second squared.
const STIFFNESS: f32 = 600.0;
/// The most that the stiffness can be, times a tick's seconds squared. More would overshoot, and shake.
const STABLE_STIFFNESS: f32 = 1.0 / 6.0;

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
    /// In the grid's order, in cells a second squared.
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
        self.grid.rebuild(world, rate, set);
        let grid = &self.grid;
        if grid.places.is_empty() {
            return;
        }
        let hz = rate.hz() as f32;
        let stiffness = STIFFNESS.min(STABLE_STIFFNESS * hz * hz);
        self.pushes.resize(grid.places.len(), Vec2::ZERO);
        share(grid.places.len(), self.pushes.chunks_mut(BATCH).enumerate(), |(index, pushes)| {
            let one_by_one = set == InstructionSet::Scalar;
            set.run(Pushes { grid, first: index * BATCH, stiffness, one_by_one, pushes });
        });

        let mut places = &grid.places[..];
        for archetype in world.archetypes() {
            let Some(crowds) = archetype.get::<&Crowd>() else { continue };
            let Some(mut bodies) = archetype.get::<&mut Body>() else { continue };
            let own_places;
            (own_places, places) = places.split_at(bodies.len());
            if archetype.has::<Parent>() {
                continue;
            }
            let scales = archetype.get::<&TimeScale>();
            let scales = scales.as_deref();
            let pieces = bodies.chunks_mut(BATCH).zip(crowds.chunks(BATCH)).zip(own_places.chunks(BATCH));
            share(crowds.len(), pieces.enumerate(), |(index, ((bodies, crowds), places))| {
                let scales = scales.map(|scales| &scales[index * BATCH..]);
                nudge(bodies, crowds, places, scales, &self.pushes, rate.dt());
            });
        }
    }
}

fn nudge(
    bodies: &mut [Body],
    crowds: &[Crowd],
    places: &[u32],
    scales: Option<&[TimeScale]>,
    pushes: &[Vec2],
    dt: f32,
) {
    /// Enough rows for a push to arrive from anywhere in the list.
    const AHEAD: usize = 24;
    for (row, ((body, crowd), place)) in bodies.iter_mut().zip(crowds).zip(places).enumerate() {
        prefetch_past(&body.0.bump);
        if let Some(later) = places.get(row + AHEAD) {
            prefetch(pushes.as_ptr().wrapping_add(*later as usize));
        }
        let dt = scales.map_or(dt, |scales| dt * scales[row].get());
        body.nudge(pushes[*place as usize] * (crowd.yielding * dt));
    }
}
