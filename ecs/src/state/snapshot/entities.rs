//! Putting a snapshot's entities back, with as much of the world's memory as the order of queries allows.

use std::any::TypeId;

use hecs::{Archetype, ColumnBatch, ColumnBatchType, Entity, World};
use rustc_hash::FxHashSet;

use super::{SavedArchetype, Snapshot};
use crate::{
    Census,
    simulation::Simulation,
    state::registry::{Role, Survivors},
};

/// Which components outside the state an entity keeps, if it lives through a jump.
#[derive(Default)]
pub(super) struct Keeping {
    pub(super) handles: bool,
    pub(super) cosmetics: bool,
    /// It keeps all looks but these; with `None`, none.
    pub(super) looks_except: Option<FxHashSet<(TypeId, Entity)>>,
}

impl Keeping {
    fn covers(&self, role: Role) -> bool {
        match role {
            Role::State(_) => false,
            Role::Cosmetic => self.cosmetics,
            Role::Look => self.looks_except.is_some(),
            Role::Handle => self.handles,
        }
    }

    fn excepts(&self, component: TypeId, entity: Entity) -> bool {
        self.looks_except.as_ref().is_some_and(|changed| changed.contains(&(component, entity)))
    }
}

impl Simulation {
    /// Queries go through archetypes in the order that they were made. So a world with any other archetypes than the
    /// snapshot's, as from a future that never happened, must be replaced: it would query in another order than a peer's.
    pub(super) fn load_entities(&mut self, snapshot: &Snapshot, keeping: &Keeping) {
        let same_archetypes = has_archetypes_of(&self.tick.world, snapshot);
        if same_archetypes && has_entities_of(&mut self.tick.world, snapshot) {
            return self.overwrite_columns(snapshot, keeping);
        }
        // The first archetype is that of entities with no components.
        let needed =
            snapshot.archetypes[1..].iter().filter(|saved| !(same_archetypes && saved.entities.is_empty()));
        let batches: Vec<_> = needed.map(|saved| (saved, self.batch_of(saved, keeping))).collect();
        if same_archetypes {
            self.tick.world.clear();
        } else {
            self.tick.world = World::new();
            self.tick.census = Census::UNKNOWN;
        }
        populate(&mut self.tick.world, snapshot, batches);
    }

    fn overwrite_columns(&self, snapshot: &Snapshot, keeping: &Keeping) {
        let pairs = self.tick.world.archetypes().zip(snapshot.archetypes.iter());
        for (archetype, saved) in pairs.filter(|(archetype, _)| !archetype.is_empty()) {
            for (id, column) in &saved.columns {
                let entry = self.registry.admitted(*id);
                let keeps = |row: usize| !keeping.excepts(*id, saved.entities[row]);
                entry.kind.overwrite_column(archetype, column, keeping.covers(entry.role).then_some(&keeps));
            }
        }
    }

    fn batch_of(&self, saved: &SavedArchetype, keeping: &Keeping) -> ColumnBatch {
        let mut types = ColumnBatchType::new();
        for (id, _) in &saved.columns {
            self.registry.admitted(*id).kind.declare(&mut types);
        }
        let batch = types.into_batch(saved.entities.len() as u32);
        for (id, column) in &saved.columns {
            let entry = self.registry.admitted(*id);
            let keeps = |entity| !keeping.excepts(*id, entity);
            let survivors =
                Survivors { world: &self.tick.world, destroyed: &self.tick.destroyed, keeps: &keeps };
            entry.kind.fill(&batch, column, &saved.entities, keeping.covers(entry.role).then_some(survivors));
        }
        batch.build().expect("every column was filled")
    }
}

fn has_archetypes_of(world: &World, snapshot: &Snapshot) -> bool {
    let is_alike = |(live, saved): (&Archetype, &SavedArchetype)| {
        let types = || saved.columns.iter().map(|(id, _)| *id);
        // A snapshot has its columns in hecs's order, and a saved game may not.
        live.component_types().eq(types())
            || live.component_types().len() == saved.columns.len() && types().all(|id| live.has_dynamic(id))
    };
    world.archetypes().len() == snapshot.archetypes.len()
        && world.archetypes().zip(snapshot.archetypes.iter()).all(is_alike)
}

/// The same handles in the same rows, and the same ones to come.
fn has_entities_of(world: &mut World, snapshot: &Snapshot) -> bool {
    let lengths = snapshot.archetypes.iter().map(|saved| saved.entities.len());
    let handles = snapshot.archetypes.iter().flat_map(|saved| saved.entities.iter().copied());
    world.archetypes().map(|live| live.len() as usize).eq(lengths)
        && world.freelist().eq(snapshot.freelist.iter().copied())
        && world.query_mut::<Entity>().into_iter().eq(handles)
}

/// Fills a world that has no entities.
fn populate(world: &mut World, snapshot: &Snapshot, batches: Vec<(&SavedArchetype, ColumnBatch)>) {
    // Spawning at an id searches the free list, so take every id off it first.
    let live: usize = snapshot.archetypes.iter().map(|archetype| archetype.entities.len()).sum();
    let placeholders: Vec<_> = world.reserve_entities((live + snapshot.freelist.len()) as u32).collect();
    world.flush();
    for (saved, batch) in batches {
        world.spawn_column_batch_at(&saved.entities, batch);
    }

    // Entities with no components share their archetype with the placeholders, so they come last.
    for free in &snapshot.freelist {
        world.despawn(placeholders[free.id() as usize]).expect("no entity has a free id");
    }
    world.set_freelist(&[]);
    let bare = &snapshot.archetypes[0].entities;
    let no_components = ColumnBatchType::new().into_batch(bare.len() as u32).build();
    world.spawn_column_batch_at(bare, no_components.expect("there is no column to fill"));
    world.set_freelist(&snapshot.freelist);
}
