//! Moving every body for one tick.

mod batch;
mod carry;
mod crates;
mod extras;
mod floor;
mod lineup;
mod point;
mod pushing;
mod room;
mod shove;
mod solids;
mod sweep;
mod terrain;
mod vector;

pub use carry::Raft;
pub use crates::Crate;
pub use extras::Bounce;
use hecs::{Archetype, Entity, Or, World};
pub use point::{PointHooks, Substep};
use quadrille_ecs::{Census, TickRate};
pub(crate) use room::any_solid_overlaps;
use serde::{Deserialize, Serialize};
pub use solids::Solid;

use self::{
    batch::move_archetype,
    carry::Rafts,
    crates::Crates,
    extras::Extras,
    pushing::Pushing,
    solids::{Block, Solids},
    terrain::Terrain,
};
use crate::{
    Body, Crowd, InstructionSet, Parent, Platformer, Projectile, Surfaces, TileMap, TopDown,
    body::{flag, parent::Children, velocity::Pace},
    controllers::{Corners, drive_controllers},
    crowd::Crowds,
    queries::projectiles::with_projectiles_as_ghosts,
};

/// The event of a body getting caught in something solid. It is not sent again until the body has been free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    crates: Crates,
    pushing: Pushing,
    rafts: Rafts,
    children: Children,
    crowds: Crowds,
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
            crates: Crates::default(),
            pushing: Pushing::default(),
            rafts: Rafts::default(),
            children: Children::default(),
            crowds: Crowds::default(),
            crushed: Vec::new(),
        }
    }

    /// Lets each [`Platformer`](crate::Platformer) and [`TopDown`](crate::TopDown) set its body's speed. Call it before
    /// each [`step`](Self::step), once every [`Controller`](quadrille_ecs::Controller) has been
    /// [advanced](quadrille_ecs::Controller::advance).
    pub fn drive(&mut self, world: &mut World, map: &TileMap, rate: TickRate) {
        drive_controllers(world, &Census::UNKNOWN, map, Surfaces::NONE, rate, self.instruction_set);
    }

    /// Moves every [`Body`] for one tick, pushes each [`Crowd`](crate::Crowd) member apart, and returns those that
    /// the move crushed.
    pub fn step(&mut self, world: &mut World, map: &TileMap, rate: TickRate) -> &[Crushed] {
        self.step_over(world, &Census::UNKNOWN, map, Surfaces::NONE, rate)
    }

    pub(crate) fn step_over(
        &mut self,
        world: &mut World,
        census: &Census,
        map: &TileMap,
        surfaces: &Surfaces,
        rate: TickRate,
    ) -> &[Crushed] {
        if census.may_have::<Crate>() {
            self.pushing.push_crates(world, map, surfaces, rate);
        }
        let mut move_bodies = |world: &mut World| self.move_in_order(world, census, map, surfaces, rate);
        let any_crushed = match census.may_have::<Projectile>() {
            true => with_projectiles_as_ghosts(world, move_bodies),
            false => move_bodies(world),
        };
        if census.may_have::<Parent>() {
            self.children.follow(world);
        }
        if census.may_have::<Crowd>() {
            self.crowds.push_apart(world, rate, self.instruction_set);
        }
        self.crushed.clear();
        if any_crushed {
            let bodies = world.query_mut::<(Entity, &Body)>().without::<&Parent>().into_iter();
            let crushed = bodies.filter(|(_, body)| body.has(flag::NEWLY_CRUSHED));
            self.crushed.extend(crushed.map(|(entity, _)| Crushed { entity }));
        }
        &self.crushed
    }

    /// What carries goes before what it carries. Returns whether any body was newly crushed.
    fn move_in_order(
        &mut self,
        world: &mut World,
        census: &Census,
        map: &TileMap,
        surfaces: &Surfaces,
        rate: TickRate,
    ) -> bool {
        let set = self.instruction_set;
        let carries = |archetype: &Archetype| archetype.has::<Solid>() || archetype.has::<Raft>();
        let among_tiles = Step { terrain: Terrain { map, solids: None }, rate };
        let has_conveyors = surfaces.drifts().next().is_some();
        if !(census.may_have::<Solid>()
            || census.may_have::<Raft>()
            || census.may_have::<Crate>()
            || has_conveyors)
        {
            if (world.len() as usize) < batch::FEW && batch::has_no_extras(census) {
                return move_few(world, map, rate);
            }
            return move_all(world, census, |_| true, set, &among_tiles);
        }
        let mut any_crushed = move_all(world, census, carries, set, &among_tiles);
        self.rafts.gather(world);
        self.solids.gather(solid_blocks(world));

        any_crushed |= self.crates.move_all(world, &self.rafts, surfaces, &among(&self.solids, map, rate));
        if self.crates.blocks().len() > 0 {
            self.solids.gather(solid_blocks(world).chain(self.crates.blocks()));
        }

        let step = among(&self.solids, map, rate);
        any_crushed |= move_all(world, census, |archetype| !carries(archetype), set, &step);
        self.crates.squeeze_out(world, step.terrain);
        self.rafts.carry_all(world, surfaces, &step);
        any_crushed
    }
}

/// In a game as small as a search steps, borrowing columns would cost more than moving. A query borrows none. Returns
/// whether any body was newly crushed.
fn move_few(world: &mut World, map: &TileMap, rate: TickRate) -> bool {
    let mut any_crushed = false;
    for (body, platformer, top_down) in
        world.query_mut::<(&mut Body, Option<&Platformer>, Option<&TopDown>)>()
    {
        move_alone(body, Corners::of(platformer, top_down), map, Surfaces::NONE, rate);
        any_crushed |= body.has(flag::NEWLY_CRUSHED);
    }
    any_crushed
}

/// Moves one body for a tick as if the map held nothing else.
pub(crate) fn move_alone(
    body: &mut Body,
    corners: Corners,
    map: &TileMap,
    surfaces: &Surfaces,
    rate: TickRate,
) {
    let step = Step { terrain: Terrain { map, solids: None }, rate };
    let extras = Extras { velocities: None, bounce: None, corners, pace: Pace::new(rate, 1.0) };
    if body.has(flag::POINT) {
        point::move_point(body, extras, None, &step);
    } else {
        sweep::move_box(body, extras, &step);
    }
    if surfaces.drifts().next().is_some() {
        Rafts::default().carry(body, surfaces, &step);
    }
}

fn among<'a>(solids: &'a Solids, map: &'a TileMap, rate: TickRate) -> Step<'a> {
    Step { terrain: Terrain { map, solids: Some(solids).filter(|solids| !solids.is_empty()) }, rate }
}

fn solid_blocks(world: &mut World) -> impl Iterator<Item = Block> {
    let solids = world.query_mut::<(&Body, &Solid)>().without::<Or<&Parent, &Crate>>();
    solids.into_iter().map(|(body, solid)| Block::of(body, *solid))
}

/// Moves the chosen archetypes, but for children and crates. Returns whether any body was newly crushed.
fn move_all(
    world: &World,
    census: &Census,
    is_chosen: impl Fn(&Archetype) -> bool,
    set: InstructionSet,
    step: &Step<'_>,
) -> bool {
    let mut any_crushed = false;
    for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
        if is_chosen(archetype) && !census.finds::<Parent>(archetype) && !census.finds::<Crate>(archetype) {
            any_crushed |= move_archetype(archetype, census, set, step);
        }
    }
    any_crushed
}
