//! A platformer's legs as one would write them without Quadrille: one tuning for all, in constants. It is the default
//! `Platformer`'s, less ladders, wall jumps and corner correction, which this map would seldom or never use.

use bevy_ecs::component::Component;
use quadrille::glam::{BVec2, Vec2, vec2};

pub(super) const SIZE: Vec2 = vec2(0.75, 0.875);
pub(super) const DT: f32 = 1.0 / 60.0;
const RUN_SPEED: f32 = 8.0;
const RUN_CHANGE: f32 = RUN_SPEED * DT / 0.08;
const AIR_CONTROL: f32 = 0.7;
const LAUNCH: f32 = 2.0 * 3.25 / 0.35;
const GRAVITY: f32 = LAUNCH / 0.35;
/// The speed that rises one more cell.
const LEAST_RISE: f32 = 10.3;
const FALL_GRAVITY: f32 = 1.25 * GRAVITY;
const FALL_SPEED: f32 = 24.0;
const GRACE_TICKS: u8 = 7;

#[derive(Component, Default)]
pub(super) struct Pad {
    stick: f32,
    jump: bool,
    jump_before: bool,
}

impl Pad {
    #[inline]
    pub(super) fn set(&mut self, (stick, jump): (f32, bool)) {
        *self = Self { stick, jump, jump_before: self.jump };
    }
}

#[derive(Component, Default)]
pub(super) struct Legs {
    speed: Vec2,
    may_jump: u8,
    wants_to_jump: u8,
    pub(super) on_ground: bool,
    pub(super) at_wall: bool,
}

impl Legs {
    /// Returns the cells that it wants to move in this tick.
    #[inline]
    pub(super) fn drive(&mut self, pad: &Pad) -> Vec2 {
        self.may_jump = if self.on_ground { GRACE_TICKS } else { self.may_jump.saturating_sub(1) };
        let pressed = pad.jump && !pad.jump_before;
        self.wants_to_jump = if pressed { GRACE_TICKS } else { self.wants_to_jump.saturating_sub(1) };
        if self.wants_to_jump > 0 && self.may_jump > 0 {
            self.speed.y = -LAUNCH;
            self.wants_to_jump = 0;
            self.may_jump = 0;
        }
        let change = if self.on_ground { RUN_CHANGE } else { RUN_CHANGE * AIR_CONTROL };
        self.speed.x += (pad.stick * RUN_SPEED - self.speed.x).clamp(-change, change);
        let fastest_rise = if pad.jump { LAUNCH } else { LEAST_RISE };
        let before = self.speed.y.clamp(-fastest_rise, FALL_SPEED);
        self.speed.y = before + DT * if before < 0.0 { GRAVITY } else { FALL_GRAVITY };
        vec2(self.speed.x, before.midpoint(self.speed.y)) * DT
    }

    /// Takes the axes on which something stopped the move.
    #[inline]
    pub(super) fn stop(&mut self, stopped: BVec2, wanted: Vec2) {
        self.at_wall = stopped.x;
        self.on_ground = stopped.y && wanted.y > 0.0;
        self.speed = Vec2::select(stopped, Vec2::ZERO, self.speed);
    }
}
