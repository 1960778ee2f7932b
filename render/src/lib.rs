//! Quadrille's sprites, smoothing, camera and input devices.

mod picture;
mod scenery;

pub use picture::{Picture, PictureError};
pub use scenery::{Paint, PlacedTile, Scenery, TileArt, TileLayer};
