//! A snapshot's entities and components, and the memory that a dropped snapshot leaves to the next.
//!
//! An allocator gives large blocks back to the system, and filling fresh pages takes several times as long as the copy.

use std::{
    any::TypeId,
    mem,
    ops::Deref,
    sync::{Arc, Mutex, Weak},
};

use hecs::Entity;

use super::SavedResource;
use crate::{
    simulation::Simulation,
    state::{
        origins::Origin,
        registry::{Column, empty_and_fit},
    },
};

/// A smaller snapshot is freed when it is dropped.
const WORTH_KEEPING_BYTES: usize = 1 << 18;

pub(crate) struct SavedArchetype {
    pub(crate) origin: Origin,
    pub(crate) entities: Vec<Entity>,
    pub(crate) columns: Vec<(TypeId, Column)>,
}

/// What the last large snapshot to be dropped held. It never holds more than one snapshot's worth.
pub(crate) type Leftovers = Mutex<Memory>;

#[derive(Default)]
pub(crate) struct Memory {
    pub(super) archetypes: Vec<SavedArchetype>,
    /// A second handle to each of its large resources.
    pub(super) resources: Vec<SavedResource>,
}

/// In hecs's order, empty ones included: that order is the order of every later query.
pub(crate) struct SavedArchetypes {
    all: Memory,
    heir: Weak<Leftovers>,
}

impl SavedArchetypes {
    /// Ones that leave their memory to nobody.
    pub(crate) fn new(archetypes: Vec<SavedArchetype>) -> Self {
        Self { all: Memory { archetypes, resources: Vec::new() }, heir: Weak::new() }
    }
}

impl Deref for SavedArchetypes {
    type Target = [SavedArchetype];

    fn deref(&self) -> &[SavedArchetype] {
        &self.all.archetypes
    }
}

impl Drop for SavedArchetypes {
    fn drop(&mut self) {
        if let Some(heir) = self.heir.upgrade()
            && let Ok(mut leftovers) = heir.lock()
        {
            mem::swap(&mut *leftovers, &mut self.all);
        }
    }
}

impl Simulation {
    pub(super) fn copy_archetypes_and_resources(
        &self,
        bytes: &mut usize,
    ) -> (SavedArchetypes, Vec<SavedResource>) {
        let spare = self.leftovers.lock().map(|mut all| mem::take(&mut *all)).unwrap_or_default();
        let archetypes = self.copy_archetypes(spare.archetypes, bytes);
        let resources = self.copy_resources(spare.resources, bytes);
        // Not one that shares the live value's memory, as a map's copy does: keeping it would make the next edit copy that.
        let large = resources.iter().filter(|copy| {
            self.registry.admitted(copy.id).kind.heap_bytes_of(&*copy.value) >= WORTH_KEEPING_BYTES
        });
        let all = Memory { archetypes, resources: large.cloned().collect() };
        let heir = if *bytes < WORTH_KEEPING_BYTES { Weak::new() } else { Arc::downgrade(&self.leftovers) };
        (SavedArchetypes { all, heir }, resources)
    }

    fn copy_archetypes(&self, leftovers: Vec<SavedArchetype>, bytes: &mut usize) -> Vec<SavedArchetype> {
        let world = &self.tick.world;
        let mut leftovers = leftovers.into_iter();
        // An archetype has only the ids of its entities. A query has whole handles, in the same order.
        let mut query = world.query::<Entity>();
        let mut handles = query.iter();
        let mut all = Vec::with_capacity(world.archetypes().len());
        for (index, archetype) in world.archetypes().enumerate() {
            let spare = leftovers.next().map(|spare| (spare.entities, spare.columns));
            let (mut entities, spare_columns) = spare.unwrap_or_default();
            let mut spare_columns = spare_columns.into_iter().map(|(_, column)| column);

            empty_and_fit(&mut entities, archetype.len() as usize);
            entities.extend(handles.by_ref().take(archetype.len() as usize));
            debug_assert_eq!(entities.last().map(|last| last.id()), archetype.ids().last().copied());
            *bytes += size_of::<SavedArchetype>() + size_of_val(&entities[..]);

            let mut columns = Vec::with_capacity(archetype.component_types().len());
            for entry in archetype.component_types().filter_map(|id| self.registry.get(id)) {
                let (column, size) = entry.kind.copy_column(archetype, spare_columns.next());
                *bytes += size + size_of::<(TypeId, Column, Vec<()>)>();
                columns.push((entry.id, column));
            }
            all.push(SavedArchetype { origin: self.origins.of_archetype(index), entities, columns });
        }
        all
    }
}
