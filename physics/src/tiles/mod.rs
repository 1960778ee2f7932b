//! The grid that bodies collide with.

pub(crate) mod map;
pub(crate) mod patches;
pub(crate) mod planes;
pub(crate) mod surfaces;
pub(crate) mod tile;
