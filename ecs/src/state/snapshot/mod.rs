//! Saving, restoring and comparing the whole simulation.

mod checksum;
mod deliveries;
mod difference;
mod error;
mod registry;

use std::{
    any::{Any, TypeId},
    cell::RefCell,
};

pub use checksum::Checksum;
pub(crate) use deliveries::Deliveries;
pub use difference::Difference;
pub(crate) use error::Origin;
pub use error::SnapshotError;
use hecs::{ColumnBatchType, Entity, World};
use registry::Column;
pub(crate) use registry::Registry;
pub use registry::State;

use crate::{
    Game, Input, MAX_PLAYERS, Rng, TickRate, Timers, history::replay::Take, world::events::AnyQueue,
    world::resources::Resource,
};

/// A copy of a game's whole simulation, held in memory.
///
/// ```
/// # use quadrille_ecs::*;
/// #[derive(Clone, Debug, serde::Serialize)]
/// struct Dice(i32);
///
/// let mut game = Game::new(());
/// game.register::<Dice>();
/// game.on_fixed(|tick| tick.commands.spawn((Dice(tick.rng.int(1..7)),)));
/// let saved = game.snapshot()?;
/// game.tick();
/// let first_time = game.checksum()?;
/// game.restore(&saved)?;
/// game.tick();
/// assert_eq!(game.checksum()?, first_time);
/// # Ok::<(), SnapshotError>(())
/// ```
pub struct Snapshot {
    game_id: String,
    rate: TickRate,
    tick: u64,
    pub(crate) steps: u64,
    /// Its place in the recording that was running.
    pub(crate) take: Option<Take>,
    rng: Rng,
    inputs: [Input; MAX_PLAYERS],
    timers: Timers,
    /// In hecs's order, empty ones included: that order is the order of every later query.
    archetypes: Vec<SavedArchetype>,
    freelist: Vec<Entity>,
    resources: Vec<SavedResource>,
    events: Vec<Box<dyn AnyQueue>>,
    bytes: usize,
}

struct SavedArchetype {
    origin: Origin,
    entities: Vec<Entity>,
    columns: Vec<(TypeId, Column)>,
}

struct SavedResource {
    id: TypeId,
    type_name: &'static str,
    value: Box<dyn Any>,
}

impl Snapshot {
    /// How many ticks the game had run.
    pub fn tick_count(&self) -> u64 {
        self.tick
    }

    /// About how much memory it holds. Heap memory counts for types given to [`Game::register_large`].
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Snapshot")
            .field("tick", &self.tick)
            .field("bytes", &self.bytes)
            .finish_non_exhaustive()
    }
}

impl Game {
    /// Copies the simulation.
    ///
    /// # Errors
    /// If it holds a type that is not [registered](Self::register).
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        self.deliveries.start();
        self.copy_state()
    }

    pub(crate) fn copy_state(&self) -> Result<Snapshot, SnapshotError> {
        self.check_registered()?;
        let sim = &self.sim;
        let freelist: Vec<_> = sim.world.freelist().collect();
        let mut bytes =
            size_of::<Snapshot>() + (freelist.len() + sim.world.len() as usize) * size_of::<Entity>();
        let mut handles = sim.world.query::<Entity>();
        let mut handles = handles.iter();
        let archetypes = sim.world.archetypes().enumerate().map(|(index, archetype)| {
            let entries = archetype.component_types().filter_map(|id| self.registry.get(id));
            let columns = entries.map(|entry| {
                let (column, size) = entry.kind.copy_column(archetype);
                bytes += size + size_of::<(TypeId, Column, Vec<()>)>();
                (entry.id, column)
            });
            let mut entities = Vec::with_capacity(archetype.len() as usize);
            entities.extend(handles.by_ref().take(archetype.len() as usize));
            let origin = self.origins.get(index).copied().unwrap_or(Origin::Edit);
            SavedArchetype { origin, entities, columns: columns.collect() }
        });
        let archetypes: Vec<_> = archetypes.collect();
        let resources = sim.resources.entries.iter().filter_map(|resource| {
            let (value, size) = self.registry.get(resource.id)?.kind.copy(&**resource.value.borrow())?;
            bytes += size + size_of::<SavedResource>();
            Some(SavedResource { id: resource.id, type_name: resource.type_name, value })
        });
        let resources = resources.collect();
        Ok(Snapshot {
            game_id: self.id.clone(),
            rate: sim.rate,
            tick: sim.number,
            steps: sim.steps,
            take: self.timeline.take_at(sim.steps),
            rng: sim.rng.clone(),
            inputs: sim.inputs,
            timers: sim.timers.clone(),
            bytes: bytes + size_of_val(&archetypes[..]),
            archetypes,
            freelist,
            resources,
            events: sim.events.queues.borrow().iter().map(|queue| queue.cloned()).collect(),
        })
    }

    /// Puts the simulation back as it was, for an undo or a checkpoint. What happens next counts as new.
    ///
    /// # Errors
    /// If the snapshot is from another game; this one is then unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.roll_back(snapshot)?;
        self.deliveries.forget();
        Ok(())
    }

    /// Like [`restore`](Self::restore), in order to run the same ticks again with corrected inputs. Events that the
    /// last 256 ticks gave to the frame phases are not given again, so no sound plays twice.
    ///
    /// # Errors
    /// If the snapshot is from another game; this one is then unchanged.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let left_at = self.sim.steps;
        self.load(snapshot)?;
        self.note_restore(snapshot, left_at);
        Ok(())
    }

    pub(crate) fn load(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        if (snapshot.game_id.as_str(), snapshot.rate) != (self.id(), self.rate()) {
            let (id, hz) = (&snapshot.game_id, snapshot.rate.hz());
            return Err(SnapshotError::OtherGame(format!("\"{id}\" at {hz} ticks a second")));
        }
        if snapshot.events.iter().any(|queue| self.registry.get(queue.event_type().0).is_none()) {
            return Err(other_types());
        }
        let world = self.rebuild_world(snapshot)?;
        let resources = snapshot.resources.iter().map(|saved| {
            let (value, _) = self.registry.get(saved.id)?.kind.copy(&*saved.value)?;
            Some(Resource { id: saved.id, type_name: saved.type_name, value: RefCell::new(value) })
        });
        self.sim.resources.entries = resources.collect::<Option<_>>().ok_or_else(other_types)?;
        self.origins = snapshot.archetypes.iter().map(|archetype| archetype.origin).collect();
        let sim = &mut self.sim;
        sim.world = world;
        (sim.number, sim.steps, sim.inputs) = (snapshot.tick, snapshot.steps, snapshot.inputs);
        (sim.rng, sim.timers) = (snapshot.rng.clone(), snapshot.timers.clone());
        *sim.events.queues.get_mut() = snapshot.events.iter().map(|queue| queue.cloned()).collect();
        sim.destroyed.forget_revived(&sim.world);
        Ok(())
    }

    /// A fresh world, as a cleared one would keep archetypes from a future that never happened, and query in
    /// another order than a peer's.
    fn rebuild_world(&self, snapshot: &Snapshot) -> Result<World, SnapshotError> {
        let mut world = World::new();
        // Spawning at an id searches the free list, so take every id off it first.
        let live: usize = snapshot.archetypes.iter().map(|archetype| archetype.entities.len()).sum();
        let placeholders: Vec<_> = world.reserve_entities((live + snapshot.freelist.len()) as u32).collect();
        world.flush();
        for saved in &snapshot.archetypes[1..] {
            let entries = saved.columns.iter().map(|(id, _)| self.registry.get(*id));
            let entries: Vec<_> = entries.collect::<Option<_>>().ok_or_else(other_types)?;
            let mut types = ColumnBatchType::new();
            entries.iter().for_each(|entry| entry.kind.declare(&mut types));
            let batch = types.into_batch(saved.entities.len() as u32);
            for (entry, (_, column)) in entries.iter().zip(&saved.columns) {
                let keep_from = entry.encode.is_none().then_some(&self.sim.world);
                entry.kind.fill(&batch, column, &saved.entities, keep_from);
            }
            world.spawn_column_batch_at(&saved.entities, batch.build().map_err(|_| other_types())?);
        }
        // Entities with no components share their archetype with the placeholders, so they come last.
        let bare = &snapshot.archetypes[0].entities;
        for free in &snapshot.freelist {
            world.despawn(placeholders[free.id() as usize]).map_err(|_| other_types())?;
        }
        world.set_freelist(&[]);
        let no_components = ColumnBatchType::new().into_batch(bare.len() as u32).build();
        world.spawn_column_batch_at(bare, no_components.map_err(|_| other_types())?);
        world.set_freelist(&snapshot.freelist);
        Ok(world)
    }
}

fn other_types() -> SnapshotError {
    SnapshotError::OtherGame("it holds a type that this one has not registered".into())
}
