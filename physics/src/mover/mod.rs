//! Moving every body for one tick.

mod extras;
mod instruction_set;
mod point;
mod solids;
mod sweep;
mod terrain;

mod vector;

pub use extras::Bounce;
use extras::Extras;
use hecs::{Archetype, Entity, World};
pub use instruction_set::InstructionSet;
pub use point::{PointHooks, Substep};
use quadrille_ecs::TickRate;
use serde::Serialize;
pub use solids::Solid;
use solids::Solids;
pub(crate) use sweep::Corners;
use terrain::Terrain;

use crate::{
    Body, Parent, Platformer, TileMap, TopDown, Velocities,
    body::{flag, parent::Children},
    queries::rays::with_projectiles_as_ghosts,
};

/// The event of a body getting caught in something solid. It is not sent again until the body has been free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Crushed {
    /// Who.
    pub entity: Entity,
}

/// What every body's move in one tick shares.
#[derive(Clone, Copy)]
struct Step<'a> {
    terrain: Terrain<'a>,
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
    solids: Solids,
    children: Children,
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
        Self {
            instruction_set,
            solids: Solids::default(),
            children: Children::default(),
            crushed: Vec::new(),
        }
    }

    /// Moves every [`Body`] for one tick, and returns those that this crushed.
    pub fn step(&mut self, world: &mut World, map: &TileMap, rate: TickRate) -> &[Crushed] {
        let (set, step) = (self.instruction_set, Step { terrain: Terrain { map, solids: None }, rate });
        let move_all = |world: &World, solid: bool, step: &Step<'_>| {
            let chosen =
                |archetype: &&Archetype| archetype.has::<Solid>() == solid && !archetype.has::<Parent>();
            world
                .archetypes()
                .filter(chosen)
                .fold(false, |any, archetype| move_archetype(archetype, set, step) | any)
        };
        let any_crushed = with_projectiles_as_ghosts(world, |world| {
            let solid_crushed = move_all(world, true, &step);
            self.solids.gather(world.query_mut::<(&Body, &Solid)>().without::<&Parent>().into_iter());
            let solids = Some(&self.solids).filter(|solids| !solids.is_empty());
            solid_crushed | move_all(world, false, &Step { terrain: Terrain { map, solids }, rate })
        });
        self.children.follow(world);
        self.crushed.clear();
        if any_crushed {
            let bodies = world.query_mut::<(Entity, &Body)>().without::<&Parent>().into_iter();
            let crushed = bodies.filter(|(_, body)| body.has(flag::NEWLY_CRUSHED));
            self.crushed.extend(crushed.map(|(entity, _)| Crushed { entity }));
        }
        &self.crushed
    }
}

/// Returns whether any body was newly crushed, as do the next two.
fn move_archetype(archetype: &Archetype, instruction_set: InstructionSet, step: &Step<'_>) -> bool {
    let Some(mut bodies) = archetype.get::<&mut Body>() else { return false };
    let (mut velocities, hooks) = (archetype.get::<&mut Velocities>(), archetype.get::<&PointHooks>());
    let (platformers, top_downs) = (archetype.get::<&Platformer>(), archetype.get::<&TopDown>());
    let (bounces, mut any_crushed) = (archetype.get::<&Bounce>(), false);
    let has_corners = platformers.is_some() || top_downs.is_some();
    if !(velocities.is_some() || hooks.is_some() || bounces.is_some() || has_corners) {
        return instruction_set.run_all(&mut bodies, step);
    }
    for (row, body) in bodies.iter_mut().enumerate() {
        let corners = platformers.as_ref().map(|column| column[row].corners());
        let extras = Extras {
            velocities: velocities.as_mut().map(|column| &mut column[row]),
            bounce: bounces.as_ref().map(|column| column[row]),
            corners: corners.or(top_downs.as_ref().map(|column| column[row].corners())).unwrap_or_default(),
        };
        any_crushed |= move_one(body, extras, hooks.as_ref().map(|column| &column[row]), step);
    }
    any_crushed
}

/// Kept out of line, or it would crowd the vector mover's loop.
#[inline(never)]
fn move_plain(body: &mut Body, step: &Step<'_>) -> bool {
    move_one(body, Extras::default(), None, step)
}

#[inline(always)]
fn move_one(body: &mut Body, extras: Extras<'_>, hooks: Option<&PointHooks>, step: &Step<'_>) -> bool {
    if body.has(flag::POINT) {
        point::move_point(body, extras, hooks, step);
    } else {
        sweep::move_box(body, extras, step);
    }
    body.has(flag::NEWLY_CRUSHED)
}
