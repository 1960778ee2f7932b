//! A deterministic 2D entity engine for macroquad games.
//!
//! Start at [`Game`], [`Level`] and [`Body`]; `App` puts a game in a window. `use quadrille::prelude::*` brings in
//! what most games need. Lengths are in cells, times in seconds and angles in radians, and y points down.

#[cfg(feature = "macroquad")]
mod app;
mod error;
mod level;
mod loader;
#[cfg(all(doctest, feature = "macroquad"))]
mod manual;
mod play;
pub mod prelude;

#[cfg(feature = "macroquad")]
pub use app::App;
pub use error::Error;
#[cfg(feature = "aseprite")]
pub use level::Aseprite;
pub use level::{Field, Fields, Level, LevelError, Neighbor, Object, Project, Side, TileRules};
pub use loader::{Disk, Embedded, Loader};
#[cfg(feature = "hot-reload")]
pub use play::HotReload;
pub use play::{Carried, CurrentLevel, LevelEntered, Levels};
pub use {glam, hecs};
#[doc(inline)]
pub use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
