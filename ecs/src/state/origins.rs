//! Finding the types that are not registered, and saying where they came from.

use std::{any::TypeId, fmt};

use hecs::{Archetype, DynamicBundle, Entity, EntityBuilder, World};

use super::registry::{Registry, short_name};
use crate::{SnapshotError, simulation::Simulation};

/// What first made an archetype.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Spawn(&'static str),
    System(&'static str),
    Edit,
    Request,
    DestroyHook,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spawn(bundle) => write!(f, "`game.spawn` of `{}`", short_name(bundle)),
            Self::System(name) => write!(f, "the system `{name}`"),
            Self::Edit => f.write_str("a direct edit or the start of the first level"),
            Self::Request => f.write_str("a request handler"),
            Self::DestroyHook => f.write_str("a destroy hook"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Origins {
    /// In hecs's order.
    pub(crate) of_archetypes: Vec<Origin>,
    /// Of components that were not registered when they were first seen.
    type_names: Vec<(TypeId, String)>,
}

impl Origins {
    /// Puts the archetypes that are new since the last call down to `origin`.
    #[inline]
    pub(crate) fn note(&mut self, world: &mut World, registry: &Registry, origin: Origin) {
        let count = world.archetypes().len();
        if cfg!(debug_assertions) {
            for index in self.of_archetypes.len()..count {
                self.learn_type_names(world, registry, index);
            }
        }
        self.of_archetypes.resize(count, origin);
    }

    pub(crate) fn of_archetype(&self, index: usize) -> Origin {
        self.of_archetypes.get(index).copied().unwrap_or(Origin::Edit)
    }

    fn type_name(&self, id: TypeId) -> Option<&str> {
        self.type_names.iter().find(|(known, _)| *known == id).map(|(_, name)| name.as_str())
    }

    /// A debug build of hecs has the names, but shows them only in the `Debug` text of an entity that is taken out.
    /// An archetype's last entity can be taken out and put back with no change to any order.
    fn learn_type_names(&mut self, world: &mut World, registry: &Registry, archetype: usize) {
        let is_nameless = |id| registry.get(id).is_none() && self.type_name(id).is_none();
        let archetype =
            world.archetypes().nth(archetype).filter(|found| found.component_types().any(is_nameless));
        let Some(entity) = archetype.and_then(|archetype| last_entity(world, archetype)) else { return };
        let Ok(components) = world.take(entity) else { return };
        for info in components.type_info() {
            let text = format!("{info:?}");
            let name = text.split('"').nth(1).map(short_name);
            self.type_names.extend(name.map(|name| (info.id(), name)));
        }
        let mut builder = EntityBuilder::new();
        builder.add_bundle(components);
        world.spawn_at(entity, builder.build());
    }
}

fn last_entity(world: &World, archetype: &Archetype) -> Option<Entity> {
    let id = *archetype.ids().last()?;
    world.iter().map(|entity| entity.entity()).find(|entity| entity.id() == id)
}

impl Simulation {
    /// Refuses a state that a snapshot or a checksum would cover only in part.
    pub(crate) fn check_registered(&self) -> Result<(), SnapshotError> {
        let is_unknown = |id| self.registry.get(id).is_none();
        for (index, archetype) in self.tick.world.archetypes().enumerate() {
            if archetype.component_types().any(is_unknown) {
                return Err(self.unregistered_components(index, archetype));
            }
        }
        let queues = self.tick.events.queues.borrow();
        let resources = self.tick.resources.entries.iter().map(|resource| (resource.id, resource.type_name));
        let mut others = resources.chain(queues.iter().map(|queue| queue.event_type()));
        match others.find(|(id, _)| is_unknown(*id)) {
            Some((_, name)) => Err(SnapshotError::Unregistered(short_name(name))),
            None => Ok(()),
        }
    }

    fn unregistered_components(&self, index: usize, archetype: &Archetype) -> SnapshotError {
        let unknown: Vec<_> =
            archetype.component_types().filter(|id| self.registry.get(*id).is_none()).collect();
        let known = self.registry.entries.iter().filter(|entry| archetype.has_dynamic(entry.id));
        let names: Option<Vec<_>> = unknown.iter().map(|id| self.origins.type_name(*id)).collect();
        let names = names.map(|mut names| {
            names.sort_unstable();
            format!("`{}`", names.join("`, `"))
        });
        let bundle = || self.tick.commands.spawns.bundle_with(unknown[0]);
        SnapshotError::UnregisteredComponent {
            entity: last_entity(&self.tick.world, archetype),
            count: unknown.len(),
            names: names.or_else(|| Some(format!("one is in `{}`", short_name(bundle()?)))),
            known: known.map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", "),
            origin: self.origins.of_archetype(index).to_string(),
        }
    }
}
