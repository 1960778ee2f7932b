//! What a tick works on: entities, resources, events and randomness.

pub(crate) mod cache;
pub(crate) mod census;
pub(crate) mod commands;
pub(crate) mod destroy_hooks;
pub(crate) mod destroyed;
pub(crate) mod events;
pub(crate) mod name;
#[cfg(feature = "parallel")]
mod pool;
pub(crate) mod resources;
pub(crate) mod rng;
pub(crate) mod spawns;
pub(crate) mod threads;
pub(crate) mod tick;
pub(crate) mod view;
