//! The demos, as a person at the command line, the keyboard or the mouse meets them.

mod arena;
mod command_line;
mod golden;
mod horde;
mod lab;
mod level_files;
mod netplay;
mod phones;
mod platformer;
mod platformer_ai;
mod quest;
mod quest_solver;
mod released;
mod replays;
mod saves;
mod smoothing;
mod soak;
mod solve;
mod sound;
mod support;
mod swarm;
mod versus;
mod window;
