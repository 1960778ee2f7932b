//! The box mover, and what is built on it.

mod abilities;
mod controllers;
mod crowds;
mod faults;
mod floors;
mod playground;
mod properties;
mod solids;
mod support;
mod tiles;
