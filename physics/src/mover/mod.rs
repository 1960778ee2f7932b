//! Moving every body for one tick.

mod extras;
mod instruction_set;
mod point;
mod sweep;
mod terrain;
mod transpose;
mod vector;

use extras::Extras;
use hecs::{Entity, World};
pub use instruction_set::InstructionSet;
pub use point::{PointHooks, Substep};
use quadrille_ecs::TickRate;
use serde::Serialize;

use crate::{Body, Parent, TileMap, Velocities, body::flag, parent};

/// The event of a body getting caught in something solid. It is not sent again until the body has been free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Crushed {
    /// Who.
    pub entity: Entity,
}

/// What every body's move in one tick shares.
struct Step<'a> {
    map: &'a TileMap,
    rate: TickRate,
}

/// Moves the bodies of a hecs world. A game has one already; use it directly in a loop of your own.
///
/// ```
/// # use quadrille_physics::*;
/// # use quadrille_ecs::TickRate;
/// let (mut world, map, mut mover) = (hecs::World::new(), TileMap::default(), Mover::default());
/// let ship = world.spawn((Body::at(Position::default()).moving(glam::vec2(15.0, 0.0)),));
/// mover.step(&mut world, &map, TickRate::HZ_30);
/// assert_eq!(world.get::<&Body>(ship).unwrap().position(), Position::new(0.5, 0.0));
/// ```
#[derive(Clone, Debug)]
pub struct Mover {
    instruction_set: InstructionSet,
    crushed: Vec<Crushed>,
}

impl Default for Mover {
    fn default() -> Self {
        Self::using(InstructionSet::available().last().unwrap_or(InstructionSet::Portable))
    }
}

impl Mover {
    /// One that uses these instructions, or portable ones if the processor lacks them.
    pub fn using(instruction_set: InstructionSet) -> Self {
        Self { instruction_set, crushed: Vec::new() }
    }

    /// Moves every [`Body`] for one tick, and returns those that this crushed.
    pub fn step(&mut self, world: &mut World, map: &TileMap, rate: TickRate) -> &[Crushed] {
        let step = Step { map, rate };
        let mut any_crushed = false;
        for archetype in world.archetypes().filter(|archetype| !archetype.has::<Parent>()) {
            let Some(mut bodies) = archetype.get::<&mut Body>() else { continue };
            let (mut velocities, hooks) =
                (archetype.get::<&mut Velocities>(), archetype.get::<&PointHooks>());
            if velocities.is_none() && hooks.is_none() {
                self.instruction_set.run(&mut bodies, &step, |body| any_crushed |= move_plain(body, &step));
                continue;
            }
            for (row, body) in bodies.iter_mut().enumerate() {
                let extras = Extras { velocities: velocities.as_mut().map(|column| &mut column[row]) };
                any_crushed |= move_one(body, extras, hooks.as_ref().map(|column| &column[row]), &step);
            }
        }
        parent::follow(world);
        self.crushed.clear();
        if any_crushed {
            let bodies = world.query_mut::<(Entity, &Body)>().into_iter();
            self.crushed.extend(
                bodies
                    .filter(|(_, body)| body.has(flag::NEWLY_CRUSHED))
                    .map(|(entity, _)| Crushed { entity }),
            );
        }
        &self.crushed
    }
}

/// Kept out of line, or it would crowd the vector mover's loop.
#[inline(never)]
fn move_plain(body: &mut Body, step: &Step<'_>) -> bool {
    move_one(body, Extras::default(), None, step)
}

/// Returns whether it was newly crushed.
#[inline(always)]
fn move_one(body: &mut Body, extras: Extras<'_>, hooks: Option<&PointHooks>, step: &Step<'_>) -> bool {
    if body.has(flag::POINT) {
        point::move_point(body, extras, hooks, step);
    } else {
        sweep::move_box(body, extras, step);
    }
    body.has(flag::NEWLY_CRUSHED)
}
