//! Optional components that turn a [`Controller`](quadrille_ecs::Controller)'s input into a body's speed.

mod platformer;
mod top_down;

pub use platformer::Platformer;
use quadrille_ecs::{Controller, Tick};
use serde::Serialize;
pub use top_down::TopDown;

use crate::{Body, TileMap};

pub(crate) fn drive_controllers(tick: &mut Tick) {
    let (map, rate) = (tick.resources.get::<TileMap>(), tick.rate());
    for (platformer, body, pad) in tick.world.query_mut::<(&mut Platformer, &mut Body, &Controller)>() {
        platformer.drive(body, pad, &map, rate);
    }
    for (top_down, body, pad) in tick.world.query_mut::<(&TopDown, &mut Body, &Controller)>() {
        top_down.drive(body, pad, rate);
    }
}

/// Any setting, made safe to compute with: NaN and negative values give 0.
fn sane(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(1e6) } else { 0.0 }
}

/// A top speed, and how soon it is reached from rest.
#[derive(Clone, Copy, Debug, Serialize)]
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
