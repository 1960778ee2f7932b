//! Games and labs that show what Quadrille does. Each builds a [`Game`](quadrille::Game) that needs no window, so the
//! binary, the tests and the benchmarks all run the same one.

mod address;
mod area;
pub mod arena;
mod art;
mod cli;
pub mod golden;
pub mod horde;
mod hud;
pub mod lab;
mod level_file;
mod menus;
mod phone;
mod pilot;
pub mod platformer;
pub mod quest;
mod run;
pub mod smoothing;
#[cfg(not(target_arch = "wasm32"))]
mod solve;
mod sounds;
pub mod swarm;
pub mod versus;
mod view;

pub use cli::{Options, main};
pub use pilot::Pilot;

/// What only a desktop can do is behind this, so that the web's download has none of its code.
const ON_THE_WEB: bool = cfg!(target_arch = "wasm32");

/// Why a demo could not run. Its message is for the person at the command line.
pub type Failure = Box<dyn std::error::Error>;

/// Writes a line to stderr. `eprintln!` would panic on a closed pipe.
fn tell(line: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{line}");
}
