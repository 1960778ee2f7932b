//! Quadrille's grid positions, velocities and collision. Lengths are in cells and times in seconds.
//!
//! Most games use it through the `quadrille` crate. Start at [`Body`] and [`TileMap`].

mod body;
mod buckets;
mod controllers;
mod crowd;
mod debug_lines;
mod lanes;
mod mistakes;
mod mover;
mod plugin;
mod queries;
mod save;
mod tiles;

pub use body::Body;
pub use body::bounds::Bounds;
pub use body::parent::Parent;
pub use body::position::Position;
pub use body::tween::BodyTween;
pub use body::velocity::{Friction, Velocities};
pub use controllers::{Abilities, Platformer, Suspended, TopDown};
pub use crowd::Crowd;
pub use lanes::InstructionSet;
pub use mover::{Bounce, Crate, Crushed, Mover, PointHooks, Raft, Solid, Substep};
pub use queries::overlaps::{Collider, CollisionLayers, OverlapEnded, OverlapStarted, Overlaps};
pub use queries::projectiles::{Piercing, Projectile, ProjectileHit};
pub use queries::rays::{Hit, Ray, Target};
pub use tiles::map::{Edges, TileMap, TileMapError};
pub use tiles::surfaces::Surfaces;
pub use tiles::tile::{Shape, Slope, Tile};

/// What the engine's other crates need to find the way and to show it. It is no part of the public API.
#[doc(hidden)]
pub mod navigation {
    pub use crate::{controllers::Understudy, debug_lines::DebugLine};
}

/// What the engine's other crates need for vector code of their own. It is no part of the public API.
#[doc(hidden)]
pub mod simd {
    pub use crate::{
        body::groups::Centers,
        controllers::set_sticks,
        lanes::{Kernel, Lanes, Row, Simd, set_bits},
    };
}
