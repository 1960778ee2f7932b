//! Copying the whole simulation, putting it back, and comparing two copies.

mod archetypes;
mod difference;
mod entities;
mod restore;

use std::{any::TypeId, sync::Arc};

use hecs::Entity;

pub use self::difference::Difference;
pub(crate) use self::{
    archetypes::{Leftovers, SavedArchetype, SavedArchetypes},
    restore::Jump,
};
use super::{
    lineage::{Branch, Moment},
    registry::{Shared, SharedQueue},
};
use crate::{
    Input, MAX_PLAYERS, Rng, SnapshotError, TickRate, Timers,
    simulation::{Identity, Simulation},
};

/// A copy of a game's whole simulation, held in memory.
///
/// Clones share their data. Any game that was built alike can [restore](crate::Game::restore) it, on any thread.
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
#[derive(Clone)]
pub struct Snapshot {
    pub(super) identity: Identity,
    pub(super) rate: TickRate,
    pub(super) moment: Moment,
    /// Its branch of the recording that was running.
    pub(crate) recorded_on: Option<Branch>,
    pub(super) tick: u64,
    pub(crate) steps: u64,
    pub(super) rng: Rng,
    pub(super) inputs: [Input; MAX_PLAYERS],
    pub(super) timers: Timers,
    pub(super) archetypes: Arc<SavedArchetypes>,
    pub(super) freelist: Vec<Entity>,
    pub(super) resources: Vec<SavedResource>,
    pub(super) events: Vec<SharedQueue>,
    pub(super) bytes: usize,
}

#[derive(Clone)]
pub(super) struct SavedResource {
    pub(super) id: TypeId,
    pub(super) type_name: &'static str,
    pub(super) value: Shared,
}

impl Snapshot {
    /// How many ticks the game had run.
    pub fn tick_count(&self) -> u64 {
        self.tick
    }

    /// About how much memory it holds. Heap memory counts for types given to [`register_large`](crate::Game::register_large).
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

impl Simulation {
    /// A snapshot that a rollback may go to, which from now on has to be prepared for.
    pub(crate) fn snapshot_for_rollback(&self) -> Result<Snapshot, SnapshotError> {
        self.rollback_tick.set(self.rollback_tick.get().max(Some(self.tick.number)));
        self.snapshot()
    }

    pub(crate) fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        self.check_registered()?;
        let tick = &self.tick;
        let mut bytes = size_of::<Snapshot>();
        let (archetypes, resources) = self.copy_archetypes_and_resources(&mut bytes);
        let freelist: Vec<_> = tick.world.freelist().collect();
        bytes += size_of_val(&freelist[..]);
        Ok(Snapshot {
            identity: self.identity.clone(),
            rate: tick.rate,
            moment: self.lineage.now(),
            recorded_on: None,
            tick: tick.number,
            steps: tick.steps,
            rng: tick.rng.clone(),
            inputs: tick.inputs,
            timers: tick.timers.clone(),
            archetypes: archetypes.into(),
            freelist,
            resources,
            events: self.copy_events(),
            bytes,
        })
    }

    fn copy_events(&self) -> Vec<SharedQueue> {
        let queues = self.tick.events.queues.borrow();
        let copies = queues
            .iter()
            .filter_map(|queue| self.registry.get(queue.event_type().0)?.kind.share_queue(&**queue));
        copies.collect()
    }

    /// Into the memory of the `spare` ones, where it can.
    pub(super) fn copy_resources(
        &self,
        mut spare: Vec<SavedResource>,
        total: &mut usize,
    ) -> Vec<SavedResource> {
        let copies = self.tick.resources.entries.iter().filter_map(|resource| {
            let spare = spare.extract_if(.., |spare| spare.id == resource.id).next().map(|spare| spare.value);
            let (value, bytes) =
                self.registry.get(resource.id)?.kind.share(&**resource.value.borrow(), spare)?;
            *total += bytes + size_of::<SavedResource>();
            Some(SavedResource { id: resource.id, type_name: resource.type_name, value })
        });
        copies.collect()
    }
}
