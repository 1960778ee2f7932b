use std::fmt;

use hecs::Entity;

use super::registry::short_name;
use crate::Game;

/// Why a snapshot or checksum could not be taken, or a snapshot restored. The game is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// hecs keeps no type names, so this tells where the component came from instead.
    #[error(
        "{count} component type(s) of {} are not registered. Its registered ones are [{known}], and it was first \
         put together by {origin}. Call `game.register::<T>()`, or `register_cosmetic`, for the rest",
        entity.map_or("an entity that is now gone".into(), |entity| format!("entity {entity:?}"))
    )]
    #[non_exhaustive]
    UnregisteredComponent {
        /// An entity that has it.
        entity: Option<Entity>,
        /// How many of its types are unknown.
        count: usize,
        /// The names of the others.
        known: String,
        /// What first made such an entity.
        origin: String,
    },
    /// A resource or an event, with its type's name.
    #[error("`{0}` is not registered: call `game.register::<{0}>()`")]
    Unregistered(String),
    /// A type's `Serialize` failed.
    #[error("`{name}` cannot be serialized for a checksum: {cause}")]
    #[non_exhaustive]
    Unserializable {
        /// The type.
        name: String,
        /// What serde said.
        cause: String,
    },
    /// The snapshot is of a game with another id, tick rate or set of types.
    #[error("the snapshot is from another game: {0}")]
    OtherGame(String),
}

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

impl Game {
    /// Refuses a state that a snapshot or a checksum would cover only in part.
    pub(super) fn check_registered(&self) -> Result<(), SnapshotError> {
        let world = &self.sim.world;
        for (index, archetype) in world.archetypes().enumerate() {
            let count = archetype.component_types().filter(|id| self.registry.get(*id).is_none()).count();
            if count > 0 {
                let known = self.registry.entries.iter().filter(|entry| archetype.has_dynamic(entry.id));
                return Err(SnapshotError::UnregisteredComponent {
                    entity: world
                        .iter()
                        .map(|entity| entity.entity())
                        .find(|e| archetype.ids().first() == Some(&e.id())),
                    count,
                    known: known.map(|entry| entry.name.as_str()).collect::<Vec<_>>().join(", "),
                    origin: self.origins.get(index).unwrap_or(&Origin::Edit).to_string(),
                });
            }
        }
        let queues = self.sim.events.queues.borrow();
        let resources = self.sim.resources.entries.iter().map(|resource| (resource.id, resource.type_name));
        let mut others = resources.chain(queues.iter().map(|queue| queue.event_type()));
        match others.find(|(id, _)| self.registry.get(*id).is_none()) {
            Some((_, name)) => Err(SnapshotError::Unregistered(short_name(name))),
            None => Ok(()),
        }
    }
}
