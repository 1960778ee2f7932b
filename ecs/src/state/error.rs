use hecs::Entity;

/// Why a snapshot or checksum could not be taken, or a snapshot restored. The game is unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// hecs keeps type names only in a debug build, so this also tells where the component came from.
    #[error(
        "{count} component type(s) of {} are not registered{}. Its registered ones are [{known}], and it was first \
         put together by {origin}. Call `game.register::<T>()`, or `register_cosmetic`, for the rest",
        entity.map_or("an entity that is now gone".into(), |entity| format!("entity {entity:?}")),
        names.as_ref().map_or(String::new(), |names| format!(": {names}"))
    )]
    #[non_exhaustive]
    UnregisteredComponent {
        /// An entity that has it.
        entity: Option<Entity>,
        /// How many of its types are unknown.
        count: usize,
        /// Their names, or that of a bundle with one of them, where either is known.
        names: Option<String>,
        /// The names of the others.
        known: String,
        /// What first made such an entity.
        origin: String,
    },
    /// A resource or an event, with its type's name.
    #[error("`{0}` is not registered: call `game.register::<{0}>()`, or add the plugin that it belongs to")]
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
    /// The snapshot is of a game with another id, level, tick rate or set of types.
    #[error("the snapshot is from another game: {0}")]
    OtherGame(String),
}
