//! Saving.

use hecs::Entity;

use super::{Archetype, Contents, Events, MAGIC, SaveError, Values, codec::Codec, envelope::seal};
use crate::{
    simulation::{STAMPS_PER_TICK, Simulation},
    state::registry::{Entry, Role},
};

/// The name of a component that holds something outside the game, of which only the presence is saved.
pub(super) fn handle_name(entry: &Entry) -> String {
    format!("handle {}", entry.name)
}

fn handles(entities: impl Iterator<Item = Entity>, count: usize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(8 * count);
    entities.for_each(|entity| bytes.extend_from_slice(&entity.to_bits().get().to_le_bytes()));
    bytes
}

impl Simulation {
    pub(crate) fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.check_registered()?;
        let tick = &self.tick;
        let contents = Contents {
            game: self.identity.id.to_string(),
            level_fingerprint: self.identity.level_fingerprint,
            tick: tick.number,
            rng: tick.rng.clone(),
            inputs: tick.inputs,
            timers: tick.timers.to_saved(),
            types: self.savables.0.iter().map(|savable| savable.name.into()).collect(),
            systems: self.system_names(),
            archetypes: self.write_archetypes()?,
            free: handles(tick.world.freelist(), 0).into(),
            resources: self.write_resources()?,
            events: self.write_events()?,
        };
        let columns = contents.archetypes.iter().flat_map(|archetype| &archetype.columns);
        let values: usize = columns.chain(&contents.resources).map(|values| values.bytes.len() + 64).sum();
        let capacity = values + 8 * tick.world.len() as usize + contents.free.len() + 8192;
        Ok(seal(MAGIC, tick.rate.hz(), &contents, capacity).expect("plain data always serializes"))
    }

    fn write_archetypes(&self) -> Result<Vec<Archetype<'static>>, SaveError> {
        // An archetype has only the ids of its entities. A query has whole handles, in the same order.
        let mut query = self.tick.world.query::<Entity>();
        let mut entities = query.iter();
        let archetypes = self.tick.world.archetypes().map(|archetype| {
            let count = archetype.len() as usize;
            let types = self.registry.entries.iter().filter(|entry| archetype.has_dynamic(entry.id));
            let columns = types.map(|entry| match entry.role {
                Role::Handle => Ok(Values { name: handle_name(entry), bytes: Vec::new().into() }),
                _ => self.write(entry, |codec, bytes| codec.write_column(archetype, bytes)),
            });
            let columns = columns.collect::<Result<_, _>>()?;
            Ok(Archetype { entities: handles(entities.by_ref().take(count), count).into(), columns })
        });
        archetypes.collect()
    }

    fn write_resources(&self) -> Result<Vec<Values<'static>>, SaveError> {
        let resources = self.tick.resources.entries.iter().filter_map(|resource| {
            let entry = self.registry.get(resource.id).filter(|entry| !matches!(entry.role, Role::Handle))?;
            Some(self.write(entry, |codec, bytes| codec.write_resource(&**resource.value.borrow(), bytes)))
        });
        resources.collect()
    }

    fn write_events(&self) -> Result<Vec<Events<'static>>, SaveError> {
        let last_tick = self.tick.number.saturating_sub(1) * STAMPS_PER_TICK;
        let mut saved = Vec::new();
        for queue in self.tick.events.queues.borrow().iter() {
            let turns: Vec<_> = queue.stamps().iter().map(|stamp| stamp.saturating_sub(last_tick)).collect();
            // A cosmetic event has been shown or heard already.
            let entry = self.registry.get(queue.event_type().0).filter(|entry| entry.hashing().is_some());
            if let Some(entry) = entry.filter(|_| !turns.is_empty()) {
                let values = self.write(entry, |codec, bytes| codec.write_events(&**queue, bytes))?;
                saved.push(Events { turns, values });
            }
        }
        Ok(saved)
    }

    fn write(
        &self,
        entry: &Entry,
        write: impl FnOnce(&dyn Codec, &mut Vec<u8>) -> Result<(), String>,
    ) -> Result<Values<'static>, SaveError> {
        let unsavable = |cause| SaveError::Unsavable { type_name: entry.name.clone(), cause };
        let mend =
            || format!("derive `Deserialize`, and call `game.register_saved::<{}>(\"a name\")`", entry.name);
        let savable = self.savables.of_type(entry.id).ok_or_else(|| unsavable(mend()))?;
        let mut bytes = Vec::new();
        write(&*savable.codec, &mut bytes).map_err(unsavable)?;
        Ok(Values { name: savable.name.into(), bytes: bytes.into() })
    }
}
