//! A deterministic 2D entity engine for macroquad games.
//!
//! Start at [`Game`], [`Level`] and [`Body`]; `App` puts a game in a window. `use quadrille::prelude::*` brings in
//! what most games need. Lengths are in cells, times in seconds and angles in radians, and y points down.

#[cfg(feature = "macroquad")]
mod app;
mod error;
#[cfg(all(doctest, feature = "macroquad"))]
mod manual;
pub mod prelude;

#[cfg(feature = "macroquad")]
pub use app::App;
pub use error::Error;
pub use {glam, hecs};
#[doc(inline)]
pub use {quadrille_ecs::*, quadrille_levels::*, quadrille_physics::*, quadrille_render::*};
