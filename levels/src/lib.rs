//! Quadrille's levels: the model, the importers that fill it, and playing it.
//!
//! Most games use it through the `quadrille` crate. Start at [`Project`] and [`Levels`].
#![cfg_attr(
    not(all(feature = "ldtk", feature = "tiled")),
    allow(dead_code, reason = "each importer fills only part of the model")
)]

mod error;
mod import;
mod model;
mod play;

pub use error::LevelError;
#[cfg(feature = "aseprite")]
pub use import::Aseprite;
pub use import::Importer;
pub use model::{Field, Fields, LayerReport, Level, Neighbor, Object, ObjectKey, Project, Side, TileRules};
#[cfg(feature = "hot-reload")]
pub use play::HotReload;
pub use play::{Carried, CurrentLevel, LevelEntered, LevelTransition, Levels, ObjectMarks};
pub use quadrille_ecs::{Disk, Embedded, Loader};
