//! Quadrille's grid positions, velocities and collision.

mod tile;

pub use tile::{Shape, Slope, Tile};
