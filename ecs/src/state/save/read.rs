//! Loading. All of a save is checked and made into a snapshot before the running game is touched.

use std::any::TypeId;

use hecs::Entity;
use rustc_hash::FxHashSet;

use super::{
    Archetype, Contents, MAGIC, SaveError, Values,
    codec::Savable,
    envelope::{read_value, unseal},
    senders::turns_now,
    write::handle_name,
};
use crate::{
    ResourcesView, Snapshot, Timers,
    simulation::{STAMPS_PER_TICK, Simulation},
    state::{
        lineage::Lineage,
        origins::Origin,
        registry::{Column, Role, SharedQueue},
        snapshot::{SavedArchetype, SavedArchetypes, SavedResource},
    },
};

/// Thousands of years at any rate, and far from overflowing an event's stamp.
const MAX_TICK: u64 = 1 << 46;

fn damaged(what: impl Into<String>) -> SaveError {
    SaveError::Damaged(what.into())
}

fn unloadable(values: &Values) -> impl FnOnce(String) -> SaveError {
    |cause| SaveError::Unloadable { name: values.name.clone(), cause }
}

fn entities(bytes: &[u8]) -> Result<Vec<Entity>, SaveError> {
    let (handles, []) = bytes.as_chunks() else { return Err(damaged("a list of entities is cut short")) };
    let mut entities = Vec::with_capacity(handles.len());
    for handle in handles {
        entities.push(
            Entity::from_bits(u64::from_le_bytes(*handle)).ok_or_else(|| damaged("a handle is not valid"))?,
        );
    }
    Ok(entities)
}

fn check_distinct(ids: impl ExactSizeIterator<Item = TypeId>) -> Result<(), SaveError> {
    let count = ids.len();
    if FxHashSet::from_iter(ids).len() == count { Ok(()) } else { Err(damaged("it has a type twice")) }
}

/// A world has each id from 0 up once, living or free, and only its first archetype has no components.
fn check_world(archetypes: &[SavedArchetype], free: &[Entity]) -> Result<(), SaveError> {
    let is_bare = |archetype: &SavedArchetype| archetype.columns.is_empty();
    if !archetypes.split_first().is_some_and(|(first, others)| is_bare(first) && !others.iter().any(is_bare))
    {
        return Err(damaged("its sets of components are out of order"));
    }
    let lists = || archetypes.iter().map(|archetype| &archetype.entities[..]).chain([free]);
    let mut is_used = vec![false; lists().map(<[_]>::len).sum()];
    for entity in lists().flatten() {
        match is_used.get_mut(entity.id() as usize) {
            Some(is_used @ false) => *is_used = true,
            _ => return Err(damaged("its entities' ids do not add up")),
        }
    }
    Ok(())
}

impl Simulation {
    pub(crate) fn read_save(&self, bytes: &[u8]) -> Result<Snapshot, SaveError> {
        let (hz, contents) = unseal(MAGIC, bytes)?;
        let contents: Contents = read_value(contents).map_err(damaged)?;
        if contents.game != *self.identity.id || hz != self.tick.rate.hz() {
            return Err(SaveError::OtherGame(format!("{:?} at {hz} ticks a second", contents.game)));
        }
        if contents.level_fingerprint != self.identity.level_fingerprint {
            return Err(SaveError::LevelChanged);
        }
        if contents.tick > MAX_TICK {
            return Err(damaged("its tick is out of range"));
        }
        let archetypes = contents.archetypes.iter().map(|archetype| self.read_archetype(archetype));
        let archetypes = archetypes.collect::<Result<Vec<_>, _>>()?;
        let freelist = entities(&contents.free)?;
        check_world(&archetypes, &freelist)?;
        Ok(Snapshot {
            identity: self.identity.clone(),
            rate: self.tick.rate,
            // It lies in no past of this game, so none of the running entities is taken for one of its own.
            moment: Lineage::default().now(),
            recorded_on: None,
            tick: contents.tick,
            steps: self.tick.steps,
            rng: contents.rng.clone(),
            inputs: contents.inputs,
            archetypes: SavedArchetypes::new(archetypes).into(),
            freelist,
            resources: self.read_resources(&contents)?,
            events: self.read_events(&contents)?,
            timers: Timers::from_saved(contents.timers, self.tick.rate)
                .ok_or_else(|| damaged("its timers are"))?,
            bytes: bytes.len(),
        })
    }

    fn running(&self) -> ResourcesView<'_> {
        ResourcesView(&self.tick.resources)
    }

    fn savable(&self, values: &Values) -> Result<&Savable, SaveError> {
        let savable = self.savables.named(&values.name);
        savable.ok_or_else(|| {
            unloadable(values)("this version of the game saves nothing under that name".into())
        })
    }

    fn read_archetype(&self, archetype: &Archetype) -> Result<SavedArchetype, SaveError> {
        let entities = entities(&archetype.entities)?;
        let read_column = |values: &Values| -> Result<(TypeId, Column), SaveError> {
            let mut handles = self.registry.entries.iter().filter(|entry| matches!(entry.role, Role::Handle));
            if let Some(handle) = handles.find(|entry| handle_name(entry) == values.name) {
                return Ok((handle.id, std::sync::Arc::new(())));
            }
            let savable = self.savable(values)?;
            let column = savable.codec.read_column(&values.bytes, entities.len(), self.running());
            Ok((savable.id, column.map_err(unloadable(values))?))
        };
        let columns = archetype.columns.iter().map(read_column).collect::<Result<Vec<_>, _>>()?;
        check_distinct(columns.iter().map(|(id, _)| *id))?;
        Ok(SavedArchetype { origin: Origin::Edit, entities, columns })
    }

    fn read_resources(&self, contents: &Contents) -> Result<Vec<SavedResource>, SaveError> {
        let mut resources = Vec::new();
        for values in &contents.resources {
            let Savable { id, type_name, codec, .. } = self.savable(values)?;
            let value = codec.read_resource(&values.bytes, self.running()).map_err(unloadable(values))?;
            resources.push(SavedResource { id: *id, type_name, value });
        }
        check_distinct(resources.iter().map(|resource| resource.id))?;

        // What the game has gained since keeps the value that it has.
        let was_known = |id| {
            self.savables.of_type(id).is_some_and(|own| contents.types.iter().any(|name| name == own.name))
        };
        for gained in self.copy_resources(Vec::new(), &mut 0) {
            if !was_known(gained.id) && resources.iter().all(|saved| saved.id != gained.id) {
                resources.push(gained);
            }
        }
        Ok(resources)
    }

    fn read_events(&self, contents: &Contents) -> Result<Vec<SharedQueue>, SaveError> {
        let turns = turns_now(&contents.systems, &self.system_names());
        let last_tick = contents.tick.saturating_sub(1) * STAMPS_PER_TICK;
        let stamp = |turn: &u64| {
            // The other turns are those before and after all the systems.
            let of_system = turn.checked_sub(1).and_then(|index| turns.get(usize::try_from(index).ok()?));
            last_tick + *of_system.unwrap_or(turn).min(&STAMPS_PER_TICK)
        };
        let mut queues = Vec::new();
        for events in &contents.events {
            let stamps: Vec<_> = events.turns.iter().map(stamp).collect();
            let queue = self.savable(&events.values)?.codec.read_events(
                &events.values.bytes,
                &stamps,
                self.running(),
            );
            queues.push(queue.map_err(unloadable(&events.values))?);
        }
        check_distinct(queues.iter().map(|queue| queue.event_type().0))?;
        Ok(queues)
    }
}
