use std::{any::Any, fmt};

use hecs::Entity;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{SnapshotError, registry::Entry};
use crate::Game;

/// A hash of the whole simulation, the same on every machine. It prints as 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checksum(0x{self})")
    }
}

#[derive(Default)]
pub(super) struct Hasher {
    hash: u64,
    bytes: Vec<u8>,
    error: Option<SnapshotError>,
}

impl Hasher {
    fn plain(&mut self, value: &impl Serialize) {
        // The engine's own plain values always serialize.
        let _ = postcard::to_io(value, &mut self.bytes);
        self.spill();
    }

    pub(super) fn registered(&mut self, entry: &Entry, value: &dyn Any) {
        if let Some(Err(cause)) = entry.encode.map(|encode| encode(value, &mut self.bytes)) {
            self.error =
                Some(SnapshotError::Unserializable { name: entry.name.clone(), cause: cause.to_string() });
        }
        self.spill();
    }

    fn spill(&mut self) {
        if self.bytes.len() >= 1 << 14 {
            self.hash = xxh3_64_with_seed(&self.bytes, self.hash);
            self.bytes.clear();
        }
    }

    pub(super) fn finish(self) -> Result<Checksum, SnapshotError> {
        self.error.map_or_else(|| Ok(Checksum(xxh3_64_with_seed(&self.bytes, self.hash))), Err)
    }
}

pub(super) fn hash_of(entry: &Entry, value: &dyn Any) -> Option<Checksum> {
    let mut hasher = Hasher::default();
    hasher.registered(entry, value);
    hasher.finish().ok()
}

impl Game {
    /// Hashes the simulation: entities with their ids and order, resources, timers, events and the generator.
    ///
    /// # Errors
    /// If it holds a type that is not [registered](Self::register).
    pub fn checksum(&self) -> Result<Checksum, SnapshotError> {
        self.check_registered()?;
        let (sim, mut hasher) = (&self.sim, Hasher::default());
        let hashed = || self.registry.entries.iter().filter(|entry| entry.encode.is_some());
        hasher.plain(&(sim.number, &sim.rng, &sim.inputs, &sim.timers));
        sim.world
            .query::<Entity>()
            .iter()
            .chain(sim.world.freelist())
            .for_each(|entity| hasher.plain(&entity));
        for archetype in sim.world.archetypes() {
            hasher.plain(&archetype.len());
            for entry in hashed().filter(|entry| archetype.has_dynamic(entry.id)) {
                hasher.plain(&entry.name);
                entry.kind.each_in_archetype(archetype, &mut |value| hasher.registered(entry, value));
            }
        }
        let queues = sim.events.queues.borrow();
        for entry in hashed() {
            if let Some(resource) = sim.resources.entry(entry.id) {
                hasher.plain(&entry.name);
                hasher.registered(entry, &**resource.value.borrow());
            }
            if let Some(queue) = queues.iter().find(|queue| queue.event_type().0 == entry.id) {
                for event in (0..).map_while(|index| entry.kind.in_queue(&**queue, index)) {
                    hasher.plain(&entry.name);
                    hasher.registered(entry, event);
                }
            }
        }
        hasher.finish()
    }
}
