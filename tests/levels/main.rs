//! Levels and art: each importer, and playing what they load.

mod ascii;
mod aseprite;
mod brains;
mod damage;
mod ldtk;
mod ldtk_errors;
mod play;
#[cfg(feature = "hot-reload")]
mod reload;
mod rooms;
mod samples;
mod saves;
mod support;
mod tiled;
mod tiled_errors;
mod walls;
