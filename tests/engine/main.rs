//! The engine's promised behavior, through its public API.

mod animation;
mod bodies;
mod camera;
mod clock;
mod cooldowns;
mod events;
mod frames;
mod input;
mod lifecycle;
#[cfg(feature = "macroquad")]
mod manual;
mod mistakes;
mod overlay;
mod pace;
#[cfg(feature = "macroquad")]
mod pixels;
mod points;
#[cfg(feature = "macroquad")]
mod rewind;
mod scenes;
mod sequences;
mod smoothing;
mod sprites;
mod storage;
mod support;
mod time_scale;
#[cfg(feature = "ldtk")]
mod time_travel;
mod toolkit;
mod tweens;
mod values;
