//! The box mover, and what is built on it.

mod controllers;
mod properties;
mod solids;
mod support;
mod tiles;
