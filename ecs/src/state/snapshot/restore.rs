//! Putting a snapshot back.

use std::{any::TypeId, cell::RefCell};

use hecs::{ColumnBatchType, Entity, World};
use rustc_hash::FxHashSet;

use super::Snapshot;
use crate::{
    SnapshotError,
    simulation::{ROLLBACK_TICKS, Simulation},
    state::registry::{Entry, Role, Survivors},
    world::resources::Resource,
};

/// Why a snapshot is put back. The state is the same for each; what lies around it is not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Jump {
    /// To show another moment of the same play.
    Seek,
    /// To go on anew from a checkpoint.
    Restore,
    /// To run the same ticks again, unseen.
    Rollback,
}

/// Which components outside the state an entity keeps, if it lives through a jump.
#[derive(Default)]
struct Keeping {
    handles: bool,
    cosmetics: bool,
    /// It keeps all looks but these; with `None`, none.
    looks_except: Option<FxHashSet<(TypeId, Entity)>>,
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
    /// Refuses a snapshot of another game.
    pub(crate) fn admit(&self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        let refuse = |difference| Err(SnapshotError::OtherGame(difference));
        let theirs = &snapshot.identity;
        if theirs.id != self.identity.id || snapshot.rate != self.tick.rate {
            return refuse(format!("\"{}\" at {} ticks a second", theirs.id, snapshot.rate.hz()));
        }
        if theirs.level_fingerprint != self.identity.level_fingerprint {
            return refuse(format!(
                "it has other levels, with the fingerprint {:016x}",
                theirs.level_fingerprint
            ));
        }
        let components = snapshot.archetypes.iter().flat_map(|saved| &saved.columns).map(|(id, _)| *id);
        let resources = snapshot.resources.iter().map(|saved| saved.id);
        let events = snapshot.events.iter().map(|queue| queue.event_type().0);
        if components.chain(resources).chain(events).any(|id| self.registry.get(id).is_none()) {
            return refuse("it holds a type that this one has not registered".into());
        }
        Ok(())
    }

    /// Puts back a snapshot that is its own, or has been [admitted](Self::admit).
    pub(crate) fn load(&mut self, snapshot: &Snapshot, jump: Jump) {
        let keeping = self.prepare_jump(snapshot, jump);
        self.tick.world = self.rebuild_world(snapshot, &keeping);
        self.origins.of_archetypes = snapshot.archetypes.iter().map(|archetype| archetype.origin).collect();
        let resources = snapshot.resources.iter().filter_map(|saved| {
            let (value, _) = self.entry(saved.id).kind.copy(&*saved.value)?;
            Some(Resource { id: saved.id, type_name: saved.type_name, value: RefCell::new(value) })
        });
        self.tick.resources.entries = resources.collect();

        let tick = &mut self.tick;
        tick.number = snapshot.tick;
        tick.steps = snapshot.steps;
        tick.inputs = snapshot.inputs;
        tick.rng = snapshot.rng.clone();
        tick.timers = snapshot.timers.clone();
        *tick.events.queues.get_mut() = snapshot.events.iter().map(|queue| queue.cloned()).collect();
        tick.destroyed.forget_revived(&tick.world);
    }

    /// Settles what has left the simulation, and decides what the living keep.
    fn prepare_jump(&mut self, snapshot: &Snapshot, jump: Jump) -> Keeping {
        let is_past = self.lineage.fork_at(snapshot.moment);
        let changed_looks = self.looks.undo_from(snapshot.tick);
        if !is_past {
            // An entity of the snapshot could be taken for one of these.
            self.dispose();
        }
        if jump != Jump::Rollback {
            self.outbox.forget_delivered();
        }
        if jump == Jump::Restore {
            self.disposal.forget();
        }
        let was_watched = self.tick.number <= snapshot.tick + ROLLBACK_TICKS;
        match jump {
            // Keyframes lie on one path, before the game or after it.
            Jump::Seek => Keeping { handles: true, ..Keeping::default() },
            _ if !is_past => Keeping::default(),
            Jump::Rollback if was_watched => {
                Keeping { handles: true, cosmetics: true, looks_except: Some(changed_looks) }
            }
            Jump::Restore | Jump::Rollback => Keeping { handles: true, cosmetics: true, looks_except: None },
        }
    }

    fn entry(&self, id: TypeId) -> &Entry {
        self.registry.get(id).expect("an admitted snapshot holds only registered types")
    }

    /// A fresh world, as a cleared one would keep archetypes from a future that never happened, and query in
    /// another order than a peer's.
    fn rebuild_world(&self, snapshot: &Snapshot, keeping: &Keeping) -> World {
        let mut world = World::new();
        // Spawning at an id searches the free list, so take every id off it first.
        let live: usize = snapshot.archetypes.iter().map(|archetype| archetype.entities.len()).sum();
        let placeholders: Vec<_> = world.reserve_entities((live + snapshot.freelist.len()) as u32).collect();
        world.flush();

        let (bare, others) =
            snapshot.archetypes.split_first().expect("a world starts with the empty archetype");
        for saved in others {
            let mut types = ColumnBatchType::new();
            for (id, _) in &saved.columns {
                self.entry(*id).kind.declare(&mut types);
            }
            let batch = types.into_batch(saved.entities.len() as u32);
            for (id, column) in &saved.columns {
                let entry = self.entry(*id);
                let keeps = |entity| !keeping.excepts(*id, entity);
                let survivors =
                    Survivors { world: &self.tick.world, destroyed: &self.tick.destroyed, keeps: &keeps };
                entry.kind.fill(
                    &batch,
                    column,
                    &saved.entities,
                    keeping.covers(entry.role).then_some(survivors),
                );
            }
            world.spawn_column_batch_at(&saved.entities, batch.build().expect("every column was filled"));
        }

        // Entities with no components share their archetype with the placeholders, so they come last.
        for free in &snapshot.freelist {
            world.despawn(placeholders[free.id() as usize]).expect("no entity has a free id");
        }
        world.set_freelist(&[]);
        let no_components = ColumnBatchType::new().into_batch(bare.entities.len() as u32).build();
        world.spawn_column_batch_at(&bare.entities, no_components.expect("there is no column to fill"));
        world.set_freelist(&snapshot.freelist);
        world
    }
}
