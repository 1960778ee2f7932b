//! Quadrille's grid positions, velocities and collision. Lengths are in cells and times in seconds.
//!
//! Most games use it through the `quadrille` crate. Start at [`Body`] and [`TileMap`].

mod body;
mod bounds;
mod controllers;
mod mover;
mod overlaps;
mod parent;
mod plugin;
mod position;
mod rays;
mod tile;
mod tile_map;
mod velocity;
mod windows;

pub use body::Body;
pub use bounds::Bounds;
pub use controllers::{Platformer, TopDown};
pub use mover::{Bounce, Crushed, InstructionSet, Mover, PointHooks, Solid, Substep};
pub use overlaps::{Collider, CollisionLayers, OverlapEnded, OverlapStarted, Overlaps};
pub use parent::Parent;
pub use position::Position;
pub use rays::{Hit, Projectile, ProjectileHit, Ray, Target};
pub use tile::{Shape, Slope, Tile};
pub use tile_map::{Edges, TileMap, TileMapError};
pub use velocity::{Friction, Velocities};
