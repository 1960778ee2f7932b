//! The engine's promised behavior, through its public API.

mod animation;
mod bodies;
mod camera;
mod clock;
mod cooldowns;
mod events;
mod extending;
mod frames;
mod input;
mod lifecycle;
mod lighting;
#[cfg(feature = "macroquad")]
mod manual;
mod menus;
mod mistakes;
mod overlay;
mod pace;
#[cfg(feature = "macroquad")]
mod pixels;
#[cfg(feature = "macroquad")]
mod pixels_of_looks;
mod points;
#[cfg(feature = "macroquad")]
mod rewind;
mod scenes;
mod sequences;
mod smoothing;
mod sprites;
mod storage;
mod support;
mod text;
mod time_scale;
#[cfg(feature = "ldtk")]
mod time_travel;
mod tiny_font;
mod toolkit;
mod tweens;
mod values;
