//! Bodies that block as solids do, and are blocked as the others are.
//!
//! They move after the solids and before the rest, one at a time from the lowest up. To each, those that have had their
//! turn are moving solids, so a stack is carried from its foot.

use glam::I64Vec2;
use hecs::{Entity, Or, World};
use quadrille_ecs::TimeScale;
use serde::{Deserialize, Serialize};

use super::{
    Bounce, Solid, Step, among,
    carry::Rafts,
    extras::Extras,
    lineup::Lineup,
    solids::{Block, Solids},
    sweep::move_box,
    terrain::{ESCAPE_REACH, Terrain},
};
use crate::{
    Body, Bounds, Parent, Surfaces, Velocities,
    body::{
        flag,
        position::{CELL, vector_to_units},
        velocity::Pace,
    },
    controllers::Corners,
};

/// The component that makes a box [`Body`] a crate: it blocks and carries as a [`Solid`] does, but it also lands on
/// solids and other crates, and a [`Platformer`](crate::Platformer) or a [`TopDown`](crate::TopDown) can push it.
///
/// Give the body gravity for it to fall. It crushes nobody who has a way out, and pushes no other crate.
///
/// ```
/// # use {quadrille_ecs::Game, quadrille_physics::*};
/// let mut game = Game::new(TileMap::new(10, 10)?);
/// let crate_at = |y| (Body::at(Position::new(5.0, y)).sized(1.0, 1.0).gravity(60.0), Crate::default());
/// let [top, _] = [2.0, 5.0].map(|y| game.spawn(crate_at(y)));
/// (0..60).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Body>(top).unwrap().position(), Position::new(5.0, 9.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crate {
    pub(super) push_speed: f32,
}

impl Default for Crate {
    fn default() -> Self {
        Self::pushed_at(3.0)
    }
}

impl Crate {
    /// One that can be pushed at up to this many cells a second. The default is 3; 0 or NaN cannot be pushed.
    pub fn pushed_at(speed: f32) -> Self {
        Self { push_speed: if speed > 0.0 { speed.min(1e6) } else { 0.0 } }
    }
}

/// Scratch space.
#[derive(Clone, Debug, Default)]
pub(super) struct Crates {
    /// Where each began the tick, and its place in `turns`.
    starts: Lineup<u32>,
    turns: Vec<Turn>,
    /// The solids and crates that the one whose turn it is could meet.
    nearby: Solids,
    /// The most units that any solid or crate has moved along an axis in this tick.
    furthest: i64,
}

#[derive(Clone, Copy, Debug)]
struct Turn {
    entity: Entity,
    /// With no move until it has had its turn.
    block: Block,
}

impl Crates {
    /// Returns whether any was newly crushed. `step` holds the solids.
    pub(super) fn move_all(
        &mut self,
        world: &mut World,
        rafts: &Rafts,
        surfaces: &Surfaces,
        step: &Step<'_>,
    ) -> bool {
        self.turns.clear();
        let crates = world.query_mut::<(Entity, &Body)>().with::<&Crate>().without::<&Parent>().into_iter();
        self.turns.extend(crates.map(|(entity, body)| Turn { entity, block: Block::still(body.bounds()) }));
        if self.turns.is_empty() {
            return false;
        }
        self.turns.sort_unstable_by_key(|turn| (-turn.block.bounds.max.y, turn.entity.id()));
        self.starts.fill(self.turns.iter().map(|turn| turn.block.bounds).zip(0..), |turn| *turn);
        self.furthest = step.terrain.solids.map_or(0, Solids::furthest_move);
        let floor_move = rafts.furthest_move(surfaces, step.rate);
        let mut any_crushed = false;
        for turn in 0..self.turns.len() {
            type Parts<'a> =
                (&'a mut Body, Option<&'a mut Velocities>, Option<&'a Bounce>, Option<&'a TimeScale>);
            let Ok((body, velocities, bounce, scale)) =
                world.query_one_mut::<Parts<'_>>(self.turns[turn].entity)
            else {
                continue;
            };
            let pace = Pace::new(step.rate, scale.map_or(1.0, TimeScale::get));
            let mut extras =
                Extras { velocities, bounce: bounce.copied(), corners: Corners::default(), pace };
            let own_move = vector_to_units(extras.displacement(body, 0.5 * body.0.gravity));
            self.gather_nearby(turn, own_move.abs().max_element() + floor_move, step);
            let among_crates = among(&self.nearby, step.terrain.map, step.rate);

            // It waits for a solid that has crushed it to leave, but another crate might never.
            let was_crushed = body.is_crushed();
            if !step.terrain.solids.is_some_and(|solids| solids.blocked_before(body.bounds())) {
                body.0.flags &= !flag::CRUSHED;
            }
            move_box(body, extras, &among_crates);
            if was_crushed {
                body.0.flags &= !flag::NEWLY_CRUSHED;
            }
            rafts.carry(body, surfaces, &among_crates);

            any_crushed |= body.has(flag::NEWLY_CRUSHED);
            let shift = body.bounds().min - self.turns[turn].block.bounds.min;
            self.furthest = self.furthest.max(shift.abs().max_element());
            self.turns[turn].block = Block::of(body, Solid::default());
        }
        any_crushed
    }

    /// Where they all are once they have moved.
    pub(super) fn blocks(&self) -> impl ExactSizeIterator<Item = Block> {
        self.turns.iter().map(|turn| turn.block)
    }

    fn gather_nearby(&mut self, turn: usize, own_move: i64, step: &Step<'_>) {
        let bounds = self.turns[turn].block.bounds;
        // A slope lifts it as far as it goes along, and from inside something it may be freed some cells away.
        let reach = 2 * (own_move + self.furthest) + (ESCAPE_REACH + 1) * CELL;
        let region = bounds.grown(reach);
        let Self { starts, turns, nearby, furthest } = self;
        nearby.refill(|blocks| {
            if let Some(solids) = step.terrain.solids {
                solids.each_near(region, |block| blocks.push(*block));
            }
            for &(start, other) in starts.touching(region.grown(*furthest)) {
                // One that lies above it is yet to move, and will be lifted.
                if other as usize != turn && start.max.y > bounds.min.y {
                    blocks.push(turns[other as usize].block);
                }
            }
        });
    }

    /// Frees the bodies that a crate has just crushed, where there is a way out.
    pub(super) fn squeeze_out(&mut self, world: &mut World, terrain: Terrain<'_>) {
        if self.turns.is_empty() {
            return;
        }
        self.starts.fill(self.turns.iter().map(|turn| turn.block.bounds).zip(0..), |turn| *turn);
        for body in world.query_mut::<&mut Body>().without::<Or<&Solid, Or<&Crate, &Parent>>>() {
            let bounds = body.bounds();
            // Starting from inside the crate, the way out may lead through it.
            if body.is_crushed()
                && let Some((other, _)) =
                    self.starts.touching(bounds).find(|(other, _)| other.overlaps(bounds))
                && let Some(offset) =
                    terrain.way_out(bounds, body.position().units().clamp(other.min, other.max - 1))
            {
                body.0.flags &= !flag::PER_MOVE;
                body.arrive(body.position().units() + offset, body.moved_units() + offset);
            }
        }
    }
}

impl Bounds {
    fn grown(self, units: i64) -> Self {
        Self { min: self.min - I64Vec2::splat(units), max: self.max + I64Vec2::splat(units) }
    }
}
