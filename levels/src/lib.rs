//! Quadrille's levels: the model, the importers that fill it, and playing it.
//!
//! Most games use it through the `quadrille` crate. Start at [`Project`] and [`Levels`].

mod level;
mod loader;
mod play;

#[cfg(feature = "aseprite")]
pub use level::Aseprite;
pub use level::{Field, Fields, Level, LevelError, Neighbor, Object, Project, Side, TileRules};
#[cfg(feature = "hot-reload")]
pub use play::HotReload;
pub use play::{Carried, CurrentLevel, LevelEntered, Levels};
pub use quadrille_ecs::{Disk, Embedded, Loader};
