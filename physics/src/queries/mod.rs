//! Asking what is where: overlaps between entities, rays and projectiles.

pub(crate) mod overlaps;
pub(crate) mod rays;
