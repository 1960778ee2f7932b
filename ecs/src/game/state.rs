//! Registering types, and saving, restoring and comparing the simulation.

use std::fmt::Debug;

use hecs::Entity;

use crate::{
    Checksum, Cosmetic, Difference, Game, Snapshot, SnapshotError, State, TimeJumped,
    state::{
        checksum::Hashing,
        registry::{Cloned, Entry, Moved, Role},
        snapshot::Jump,
    },
};

impl Game {
    /// Lets snapshots, checksums and the inspector handle a component, resource or event of the game's own.
    ///
    /// A game that never takes a snapshot need not register anything.
    pub fn register<T: State>(&mut self) -> &mut Self {
        self.sim.registry.add::<T>(Role::State(Hashing::of::<T>()), Cloned::<T, false> { heap_bytes: None });
        self
    }

    /// Like [`register`](Self::register), for a type whose clones hold much heap memory, which then counts toward
    /// the rewind budget.
    pub fn register_large<T: State>(&mut self, heap_bytes: fn(&T) -> usize) -> &mut Self {
        let kind = Cloned::<T, false> { heap_bytes: Some(heap_bytes) };
        self.sim.registry.add::<T>(Role::State(Hashing::of::<T>()), kind);
        self
    }

    /// Registers a [`Cosmetic`] event, or a component that the frame phases look after. Checksums skip it. An entity
    /// that lives through a restore or a rollback keeps it, and a [seek](Self::seek) puts it back as it was.
    pub fn register_cosmetic<T: Cosmetic + Clone + Debug>(&mut self) -> &mut Self {
        self.sim.registry.add::<T>(Role::Cosmetic, Cloned::<T, true> { heap_bytes: None });
        self
    }

    /// Registers a [`Cosmetic`] component that ticks write too, as they do a sprite. A seek or a restore puts it back as
    /// it was. A rollback does so where a tick has changed it since.
    pub fn register_look<T: Cosmetic + Clone + Debug + PartialEq>(&mut self) -> &mut Self {
        if self.sim.registry.add::<T>(Role::Look, Cloned::<T, true> { heap_bytes: None }) {
            self.sim.looks.watch::<T>();
        }
        self
    }

    /// Registers a [`Cosmetic`] component that holds something outside the game, such as a playing sound. Snapshots
    /// never copy it: an entity that lives through a jump in time keeps its own, and one that comes back has the default.
    ///
    /// A jump can remove an entity with no [dispose hook](Self::on_dispose), so it is best to release in `Drop`.
    pub fn register_handle<T: Cosmetic + Default + Debug>(&mut self) -> &mut Self {
        self.sim.registry.add::<T>(Role::Handle, Moved { empty: T::default });
        self
    }

    /// The name and `Debug` text of each component of an entity, for inspectors. Empty if it is gone.
    pub fn inspect(&self, entity: Entity) -> Vec<(String, String)> {
        let Ok(entity) = self.sim.tick.world.entity(entity) else { return Vec::new() };
        let described = |entry: &Entry| Some((entry.name.clone(), entry.kind.describe_on(entity)?));
        let mut components: Vec<_> = self.sim.registry.entries.iter().filter_map(described).collect();
        let unregistered = entity.len() - components.len();
        if unregistered > 0 {
            components.push((format!("{unregistered} more"), "not registered".into()));
        }
        components
    }

    /// Hashes the simulation: entities with their ids and order, resources, timers, events and the generator. The two
    /// zeros hash alike, and so do all NaNs.
    ///
    /// # Errors
    /// If it holds a type that is not [registered](Self::register).
    pub fn checksum(&self) -> Result<Checksum, SnapshotError> {
        self.sim.checksum()
    }

    /// A [checksum](Self::checksum) that leaves out how many ticks have run, so that a search knows a state that it has
    /// reached before. What counts time in the state itself, such as a running cooldown, still tells two apart.
    ///
    /// # Errors
    /// If it holds a type that is not [registered](Self::register).
    pub fn state_key(&self) -> Result<u64, SnapshotError> {
        self.sim.state_key()
    }

    /// Copies the simulation.
    ///
    /// # Errors
    /// If it holds a type that is not [registered](Self::register).
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        let mut snapshot = self.sim.snapshot_for_rollback()?;
        snapshot.recorded_on = self.timeline.recording.branch_at(snapshot.steps);
        Ok(snapshot)
    }

    /// Puts the simulation back as it was, for an undo or a checkpoint. What happens next counts as new, and the frame
    /// phases get a [`TimeJumped`]. A game that still has the snapshot's entities reuses its memory.
    ///
    /// # Errors
    /// If the snapshot is from another game, or one with other levels; this one is then unchanged.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let from = self.tick_count();
        self.timeline.load(&mut self.sim, snapshot, Jump::Restore)?;
        self.announce_jump(from);
        Ok(())
    }

    /// Like [`restore`](Self::restore), in order to run the same ticks again with corrected inputs. An event equal to
    /// one that its tick gave to the frame phases within the last 256 is not given again, so no sound plays twice.
    ///
    /// # Errors
    /// If the snapshot is from another game, or one with other levels; this one is then unchanged.
    pub fn roll_back(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        self.timeline.load(&mut self.sim, snapshot, Jump::Rollback)
    }

    /// What differs between two snapshots of this game; `None` if only cosmetic values do.
    pub fn compare(&self, left: &Snapshot, right: &Snapshot) -> Option<Difference> {
        self.sim.registry.compare(left, right)
    }

    pub(crate) fn announce_jump(&mut self, from: u64) {
        let to = self.tick_count();
        self.sim.outbox.open_to_send().send(TimeJumped { from, to });
    }
}
