//! What most games need. It imports cleanly beside macroquad's prelude.

pub use glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
pub use hecs::Entity;

pub use crate::{
    Abilities, Action, Animation, Atlas, Autopilot, Bindings, Body, BodyTween, Bounce, Bounds, Brain, Burst,
    Button, Carried, Click, Clip, Collider, CollisionLayers, Controller, Cooldowns, Cosmetic, Crate,
    CurrentLevel, Curve, Damaged, DeviceInput, Devices, Dialogue, Died, Disk, Ease, Effects, Embedded, Error,
    Follow, Frame, Friction, Game, GameCamera, GameMenus, HitStop, Input, InputSource, Jolt, Key, Label,
    Level, Levels, Life, Menu, Object, Observation, OverlapEnded, OverlapStarted, Overlaps, Parent, Picture,
    Platformer, Plugin, Position, Possess, Project, Projectile, ProjectileHit, Raft, Ray, Rgba, Runner,
    Script, Sequence, Shape, SlowMotion, Smoothing, Solid, Solver, Sprite, SpriteTween, Stage, StateMachine,
    Surfaces, Suspended, Target, TextStyle, Tick, TickRate, Tile, TileMap, TileRules, TimeScale, TimeToLive,
    TopDown, Tween, Typeface, Visuals, actions,
};
#[cfg(feature = "macroquad")]
pub use crate::{App, Canvas, DebugOverlay, GameDrawing, Space};
#[cfg(feature = "sound")]
pub use crate::{Audio, Music, PlaySound, SoundLoop, Sounds};
