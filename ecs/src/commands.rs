use hecs::{CommandBuffer, Component, DynamicBundle, Entity};
use rustc_hash::FxHashSet;

/// Changes to the set of entities, queued from inside a loop and applied when the system returns.
///
/// Commands on an entity that is already gone do nothing.
#[derive(Default)]
pub struct Commands {
    pub(crate) buffer: CommandBuffer,
    pub(crate) doomed: Vec<Entity>,
    /// The same entities, only ever looked up: its order never matters.
    pub(crate) doomed_set: FxHashSet<Entity>,
}

impl Commands {
    /// Spawns an entity. Outside a loop, `tick.world.spawn` does it at once and returns the handle.
    pub fn spawn(&mut self, components: impl DynamicBundle) {
        self.buffer.spawn(components);
    }

    /// Adds components to an entity, in place of any of the same types.
    pub fn insert(&mut self, entity: Entity, components: impl DynamicBundle) {
        self.buffer.insert(entity, components);
    }

    /// Takes a component off an entity.
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.buffer.remove_one::<T>(entity);
    }

    /// Takes an entity out of every later query; see [`Destroyed`](crate::Destroyed).
    ///
    /// Returns false if this system has already destroyed it, so that two bullets score one kill.
    pub fn destroy(&mut self, entity: Entity) -> bool {
        let first = self.doomed_set.insert(entity);
        if first {
            self.doomed.push(entity);
        }
        first
    }

    /// Whether this system has destroyed the entity.
    pub fn is_destroyed(&self, entity: Entity) -> bool {
        self.doomed_set.contains(&entity)
    }
}
