//! Hashing the simulation. Replays store the result, so what is hashed, and in what order, is a file format:
//! `docs/replay-format.md` has it.

mod encoder;

use std::{any::Any, fmt};

use hecs::{Archetype, Entity};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::encoder::Encoder;
pub(crate) use self::encoder::Encoding;
use super::registry::Entry;
use crate::{SnapshotError, State, cache::prefetch_past, simulation::Simulation};

/// The bytes are hashed each time that a value brings them to this many, with the hash so far as the seed.
const BLOCK_BYTES: usize = 1 << 14;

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

struct Hasher {
    hash: u64,
    encoder: Encoder,
}

impl Hasher {
    fn new(encoding: Encoding, capacity: usize) -> Self {
        Self { hash: 0, encoder: Encoder::new(encoding, capacity) }
    }

    #[inline(always)]
    fn add(&mut self, value: &impl Serialize) -> postcard::Result<()> {
        value.serialize(&mut self.encoder)?;
        if self.encoder.len() >= BLOCK_BYTES {
            self.hash_block();
        }
        Ok(())
    }

    /// For the engine's own plain values.
    #[inline(always)]
    fn add_plain(&mut self, value: &impl Serialize) {
        self.add(value).expect("plain data always serializes");
    }

    #[cold]
    fn hash_block(&mut self) {
        let bytes = self.encoder.bytes();
        self.hash = xxh3_64_with_seed(bytes, self.hash);
        bytes.clear();
    }

    fn finish(mut self) -> Checksum {
        self.hash_block();
        Checksum(self.hash)
    }
}

/// How to hash a type without naming it. A whole column takes one call, so that its loop is compiled for the type.
#[derive(Clone, Copy)]
pub(crate) struct Hashing {
    column: fn(&Archetype, &mut Hasher) -> postcard::Result<()>,
    value: fn(&dyn Any, &mut Hasher) -> postcard::Result<()>,
}

impl Hashing {
    /// The format has each value as a `Some`.
    pub(crate) fn of<T: State>() -> Self {
        Self {
            column: |archetype, hasher| {
                let column = archetype.get::<&T>();
                let values: &[T] = column.as_deref().unwrap_or_default();
                values
                    .iter()
                    .inspect(|value| prefetch_past(*value))
                    .try_for_each(|value| hasher.add(&Some(value)))
            },
            value: |value, hasher| hasher.add(&value.downcast_ref::<T>()),
        }
    }

    pub(super) fn of_one(self, value: &dyn Any) -> Option<Checksum> {
        let mut hasher = Hasher::new(Encoding::CURRENT, 64);
        (self.value)(value, &mut hasher).ok()?;
        Some(hasher.finish())
    }
}

impl Simulation {
    pub(crate) fn checksum(&self) -> Result<Checksum, SnapshotError> {
        self.checksum_in(Encoding::CURRENT)
    }

    pub(crate) fn checksum_in(&self, encoding: Encoding) -> Result<Checksum, SnapshotError> {
        self.hash_as_of(self.tick.number, encoding)
    }

    pub(crate) fn state_key(&self) -> Result<u64, SnapshotError> {
        Ok(self.hash_as_of(0, Encoding::CURRENT)?.0)
    }

    fn hash_as_of(&self, tick_number: u64, encoding: Encoding) -> Result<Checksum, SnapshotError> {
        self.check_registered()?;
        let tick = &self.tick;
        let types = || self.registry.entries.iter().filter_map(|entry| Some((entry, entry.hashing()?)));
        let mut hasher = Hasher::new(encoding, BLOCK_BYTES + 1024);

        hasher.add_plain(&(tick_number, &tick.rng, &tick.inputs, &tick.timers));
        for entity in tick.world.query::<Entity>().iter() {
            hasher.add_plain(&entity);
        }
        for entity in tick.world.freelist() {
            hasher.add_plain(&entity);
        }
        for archetype in tick.world.archetypes() {
            hasher.add_plain(&archetype.len());
            for (entry, hashing) in types().filter(|(entry, _)| archetype.has_dynamic(entry.id)) {
                hasher.add_plain(&entry.name);
                (hashing.column)(archetype, &mut hasher).map_err(|cause| unserializable(entry, cause))?;
            }
        }

        let queues = tick.events.queues.borrow();
        for (entry, hashing) in types() {
            let mut add_named = |value: &dyn Any| {
                hasher.add_plain(&entry.name);
                (hashing.value)(value, &mut hasher).map_err(|cause| unserializable(entry, cause))
            };
            if let Some(resource) = tick.resources.entry(entry.id) {
                add_named(&**resource.value.borrow())?;
            }
            if let Some(queue) = queues.iter().find(|queue| queue.event_type().0 == entry.id) {
                (0..).map_while(|index| entry.kind.in_queue(&**queue, index)).try_for_each(add_named)?;
            }
        }
        Ok(hasher.finish())
    }
}

fn unserializable(entry: &Entry, cause: postcard::Error) -> SnapshotError {
    SnapshotError::Unserializable { name: entry.name.clone(), cause: cause.to_string() }
}
