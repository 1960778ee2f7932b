//! Moving every body for one tick.

mod batch;
mod extras;
mod floor;
mod point;
mod shove;
mod solids;
mod sweep;
mod terrain;
mod vector;

pub use extras::Bounce;
use hecs::{Entity, World};
pub use point::{PointHooks, Substep};
use quadrille_ecs::TickRate;
use serde::Serialize;
pub use solids::Solid;

use self::{batch::move_archetype, solids::Solids, terrain::Terrain};
use crate::{
    Body, InstructionSet, Parent, TileMap,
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
    pub(crate) instruction_set: InstructionSet,
    solids: Solids,
    children: Children,
    crushed: Vec<Crushed>,
}

impl Default for Mover {
    fn default() -> Self {
        Self::using(InstructionSet::fastest())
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
        let any_crushed = with_projectiles_as_ghosts(world, |world| {
            // The solids go first, so that the others can be carried to where they end up.
            let among_tiles = Step { terrain: Terrain { map, solids: None }, rate };
            let solid_crushed = self.move_all(world, true, &among_tiles);
            self.solids.gather(world.query_mut::<(&Body, &Solid)>().without::<&Parent>().into_iter());
            let solids = Some(&self.solids).filter(|solids| !solids.is_empty());
            solid_crushed | self.move_all(world, false, &Step { terrain: Terrain { map, solids }, rate })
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

    /// Moves the solids or the other bodies. Returns whether any was newly crushed.
    fn move_all(&self, world: &World, solids: bool, step: &Step<'_>) -> bool {
        let mut any_crushed = false;
        for archetype in world.archetypes() {
            if archetype.has::<Solid>() == solids && !archetype.has::<Parent>() {
                any_crushed |= move_archetype(archetype, self.instruction_set, step);
            }
        }
        any_crushed
    }
}
