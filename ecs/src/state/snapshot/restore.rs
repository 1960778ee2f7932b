//! Putting a snapshot back.

use std::cell::RefCell;

use super::{Snapshot, entities::Keeping};
use crate::{
    SnapshotError,
    simulation::{ROLLBACK_TICKS, Simulation},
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
        self.load_entities(snapshot, &keeping);
        self.origins.of_archetypes.clear();
        self.origins.of_archetypes.extend(snapshot.archetypes.iter().map(|archetype| archetype.origin));
        self.load_resources(snapshot);
        self.load_events(snapshot);

        let tick = &mut self.tick;
        tick.number = snapshot.tick;
        tick.steps = snapshot.steps;
        tick.inputs = snapshot.inputs;
        tick.rng = snapshot.rng.clone();
        tick.timers.overwrite(&snapshot.timers);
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

    /// Overwrites the first ones for as long as their types agree, which keeps their memory, and copies the rest.
    fn load_resources(&mut self, snapshot: &Snapshot) {
        let live = &mut self.tick.resources.entries;
        let agreeing =
            live.iter().zip(&snapshot.resources).take_while(|(live, saved)| live.id == saved.id).count();
        live.truncate(agreeing);
        for (place, saved) in snapshot.resources.iter().enumerate() {
            let kind = &self.registry.admitted(saved.id).kind;
            match live.get_mut(place) {
                Some(resource) => kind.overwrite(&mut **resource.value.get_mut(), &*saved.value),
                None => {
                    let value = kind.copy(&*saved.value).expect("a saved resource can be copied");
                    live.push(Resource {
                        id: saved.id,
                        type_name: saved.type_name,
                        value: RefCell::new(value),
                    });
                }
            }
        }
    }

    /// As for resources.
    fn load_events(&mut self, snapshot: &Snapshot) {
        let live = self.tick.events.queues.get_mut();
        let pairs = live.iter().zip(&snapshot.events);
        let agreeing = pairs.take_while(|(live, saved)| live.event_type().0 == saved.event_type().0).count();
        live.truncate(agreeing);
        for (place, saved) in snapshot.events.iter().enumerate() {
            match live.get_mut(place) {
                Some(queue) => queue.overwrite(&**saved),
                None => live.push(saved.cloned()),
            }
        }
    }
}
