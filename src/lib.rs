//! A deterministic 2D entity engine for macroquad games.

mod level;
mod loader;

pub use level::{Field, Fields, Level, LevelError, Neighbour, Object, Project, Side, TileRules};
pub use loader::{Disk, Embedded, Loader};
