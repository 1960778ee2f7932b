//! The box mover, and what is built on it.

mod abilities;
mod controllers;
mod crowds;
mod faults;
mod floors;
mod playground;
mod properties;
mod random;
mod solids;
mod support;
#[cfg(feature = "parallel")]
mod threads;
mod tiles;
mod vector_mover;
