//! A deterministic 2D entity engine for macroquad games.
//!
//! Start at [`Game`], [`Level`] and [`Body`]; `App` puts a game in a window. `use quadrille::prelude::*` brings in
//! what most games need. Lengths are in cells, times in seconds and angles in radians, and y points down.
//!
//! The modules below sort the API by topic. Each of their items is also at the root: `quadrille::Body` is
//! `quadrille::physics::Body`.

#[cfg(feature = "macroquad")]
mod app;
mod error;
#[cfg(all(doctest, feature = "macroquad"))]
mod manual;
#[cfg(feature = "sound")]
mod menu_sounds;
mod options;
pub mod prelude;
mod storage;

#[cfg(feature = "macroquad")]
pub use app::App;
pub use error::Error;
#[doc(inline)]
pub use quadrille_ecs::math;
#[cfg(feature = "sound")]
#[doc(no_inline)]
pub use sound::*;
#[doc(no_inline)]
pub use {
    self::ai::*, self::collision::*, self::controls::*, self::drawing::*, self::entities::*,
    self::game_loop::*, self::history::*, self::levels::*, self::menus::*, self::physics::*, self::saving::*,
    self::text::*, self::timing::*, self::toolkit::*,
};
pub use {glam, hecs};

/// The game, its systems and phases, scenes, and the runner that gives them frames.
pub mod game_loop {
    pub use quadrille_ecs::{
        Frame, FrameTime, Game, GameBuilder, Mistake, Phase, Plugin, Request, RequestDropped, Runner, Scenes,
        Stage, SystemInfo, SystemOptions, Tick,
    };
}

/// What systems work on: entities, resources, events and random numbers.
pub mod entities {
    pub use quadrille_ecs::{
        Commands, Cosmetic, CosmeticQuery, CosmeticWorld, Destroyed, Events, Name, Resources, ResourcesView,
        Rng, WorldView,
    };
}

/// The clock, cooldowns, timers, slow motion and hit-stop.
pub mod timing {
    pub use quadrille_ecs::{
        Clock, ClockSettings, Cooldowns, GameTime, HitStop, RealCooldowns, RealTime, SettingError,
        SlowMotion, SteadyTime, TickRate, TimeScale, TimerId, Timers,
    };
}

/// Input: actions, key bindings, keyboard, mouse, touch and gamepads, and AI or scripted players.
pub mod controls {
    pub use quadrille_ecs::{
        Action, ActionId, Button, Controller, Input, InputSource, Inputs, MAX_PLAYERS, Observation, Script,
        actions,
    };
    pub use quadrille_render::{
        Bindings, BindingsError, Click, Control, DeviceEvent, DeviceInput, Devices, Intent, Key, PadButton,
        TouchButton,
    };
}

/// Ready-made gameplay components: health, status effects, charged actions, lifetimes, tweens and sequences.
pub mod toolkit {
    pub use quadrille_ecs::{
        ChargeCompleted, Charges, Curve, Damaged, Died, Ease, Life, Sequence, StateMachine, StatusEnded,
        StatusStarted, Statuses, Steps, TimeToLive, Tween, TweenEnded, Tweenable,
    };
}

/// Snapshots, checksums, rewinding, replays, netplay, and the checks of determinism.
pub mod history {
    pub use quadrille_ecs::{
        CheckError, Checksum, Desync, Difference, Replay, ReplayError, Snapshot, SnapshotError, State,
        TimeJumped, Timeline, check_frame_rates, check_replay, check_rollback,
    };
    #[cfg(feature = "netplay")]
    pub use quadrille_ecs::{Netplay, NetplayError, NetplayStatus};
}

/// Bodies, tile maps, moving platforms, and the platformer and top-down controllers.
pub mod physics {
    pub use quadrille_physics::{
        Abilities, Body, BodyTween, Bounce, Bounds, Crate, Crowd, Crushed, Edges, Friction, InstructionSet,
        Mover, Parent, Platformer, PointHooks, Position, Raft, Shape, Slope, Solid, Substep, Surfaces,
        Suspended, Tile, TileMap, TileMapError, TopDown, Velocities,
    };
}

/// Hitboxes, overlaps, ray casts and projectiles.
pub mod collision {
    pub use quadrille_physics::{
        Collider, CollisionLayers, Hit, OverlapEnded, OverlapStarted, Overlaps, Piercing, Projectile,
        ProjectileHit, Ray, Target,
    };
}

/// Brains for enemies and players, path finding, and the level solver.
pub mod ai {
    pub use quadrille_ai::{Answer, Budget, Solution, Solver, SolverError, SolverReport};
    pub use quadrille_ai::{
        Chase, Flee, FlowField, GridPath, Navigator, PathFinder, Patrol, ReadyBrains, Route, RouteFinder,
        Wander,
    };
    pub use quadrille_ecs::{Autopilot, Brain, Possess};
}

/// Sprites, animation, particles, tile art, the camera, and drawing in a window.
pub mod drawing {
    pub use quadrille_render::{
        Animation, AnimationEnded, Atlas, Burst, Clip, DrawLayers, DrawList, Effects, Follow, FrameReached,
        Fullscreen, GameCamera, Jolt, LastFrame, Light, Lighting, Paint, Particles, Picture, PictureError,
        PictureId, PlacedTile, PlainTiles, Quad, Repeat, Rgba, Scaling, Scenery, Smoother, Smoothing, Sprite,
        SpriteTween, TileArt, TileLayer, Viewport, Visuals,
    };
    #[cfg(feature = "macroquad")]
    pub use quadrille_render::{Canvas, DebugOverlay, GameDrawing, MaterialError, Screen, Shaders, Space};
}

/// Fonts, text styles, and text on entities.
pub mod text {
    pub use quadrille_render::{FontError, Label, TextStyle, Typeface};
}

/// Menus, toolbars, dialogue boxes, and a ready options menu.
pub mod menus {
    pub use quadrille_render::{Dialogue, GameMenus, Menu, MenuEvent, ShownRow, Theme};

    pub use crate::options::PlayerOptions;
}

/// Sound effects, loops, music and volumes.
#[cfg(feature = "sound")]
pub mod sound {
    pub use quadrille_audio::{Audio, Listener, Mix, Music, PlaySound, SoundError, SoundLoop, Sounds};

    pub use crate::menu_sounds::MenuSounds;
}

/// Loading LDtk, Tiled, Aseprite and ASCII files, and playing levels.
pub mod levels {
    #[cfg(feature = "aseprite")]
    pub use quadrille_levels::Aseprite;
    #[cfg(feature = "hot-reload")]
    pub use quadrille_levels::HotReload;
    pub use quadrille_levels::{
        Carried, CurrentLevel, Disk, Embedded, Field, Fields, Importer, LayerReport, Level, LevelEntered,
        LevelError, LevelTransition, Levels, Loader, Neighbor, Object, ObjectKey, ObjectMarks, Project, Side,
        TileRules,
    };
}

/// Saved games, and named slots for them, for settings and for progress.
pub mod saving {
    pub use quadrille_ecs::SaveError;

    pub use crate::storage::{OldSlot, Storage, StorageError};
}
