//! The demos, as a person at the command line, the keyboard or the mouse meets them.

mod arena;
mod command_line;
mod lab;
mod level_files;
mod platformer;
mod platformer_ai;
mod smoothing;
mod support;
mod swarm;
mod window;
