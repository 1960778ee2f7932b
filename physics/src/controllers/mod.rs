//! Optional components that turn a [`Controller`](quadrille_ecs::Controller)'s input into a body's speed.

mod batch;
mod getters;
mod platformer;
mod top_down;
mod vector;

pub(crate) use batch::drive_controllers;
pub use platformer::Platformer;
use serde::Serialize;
pub use top_down::TopDown;

/// How a controller's body slips round a corner that it only clips.
#[derive(Clone, Copy, Default)]
pub(crate) struct Corners {
    /// How far aside it may go, in units.
    pub(crate) reach: i64,
    /// The contacts that this can spare it. They are the same for every controller of a type.
    pub(crate) sides: u32,
    /// Whether it goes aside no faster than it was going ahead.
    pub(crate) gradual: bool,
}

/// Any setting, made safe to compute with: NaN and negative values give 0.
fn sane(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(1e6) } else { 0.0 }
}

/// A top speed, and how soon it is reached from rest.
#[derive(Clone, Copy, Debug, Serialize)]
#[repr(C)]
struct Gait {
    speed: f32,
    seconds: f32,
}

impl Gait {
    fn new(speed: f32, seconds: f32) -> Self {
        Self { speed: sane(speed), seconds: sane(seconds) }
    }

    /// The most that the speed can change in `dt`. With a top speed of 0 it stops at once, or it would slide for ever.
    fn change(self, dt: f32) -> f32 {
        if self.seconds > 0.0 && self.speed > 0.0 { self.speed * dt / self.seconds } else { f32::MAX }
    }
}
