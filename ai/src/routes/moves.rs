//! The ways to get from one foothold to the next. Each steers toward a place, and so forgives a little.

use glam::vec2;
use quadrille_ecs::Input;
use quadrille_physics::{Position, navigation::Understudy};
use serde::{Deserialize, Serialize};

use super::course::{Course, Foothold, Hold};
use crate::steering::approach_speed;

/// A move that takes more seconds than this is getting nowhere.
const MAX_SECONDS: f32 = 8.0;
/// So is one that has not moved the body for this many ticks.
const MAX_STILL_TICKS: u8 = 4;
/// A move turns for its aim when its last jump has slowed to this share of its speed.
const TURNING_SHARE: f32 = 0.5;

/// How a move leaves its foothold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Start {
    /// Also off a ledge, a ladder or a wall.
    Walk,
    /// The lowest jump.
    Hop,
    Jump,
    /// A run, and a jump just before the feet pass this x.
    Leap(f64),
    /// Through a one-way floor.
    Drop,
    /// Up at -1, down at 1.
    Climb(i8),
}

/// What a move does in the air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Tricks {
    pub(super) air_jumps: u8,
    /// Whether each waits until the body has sunk to where the last began, which goes further and less high.
    pub(super) are_late: bool,
    /// At the top of the last jump.
    pub(super) dashes: bool,
    /// Any ladder at its aim.
    pub(super) grabs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Move {
    pub(super) start: Start,
    /// The x to head for first, to get round an overhang.
    pub(super) via: Option<f64>,
    /// The x to end at.
    pub(super) aim: f64,
    pub(super) tricks: Tricks,
}

impl Move {
    pub(super) fn new(start: Start, aim: f64) -> Self {
        Self { start, via: None, aim, tricks: Tricks::default() }
    }
}

/// A move, and how far along it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Attempt {
    /// Loses each part as that is done.
    left: Move,
    from: Option<Foothold>,
    /// The y of the feet at the latest jump, once there has been one.
    jumped_at: Option<f64>,
    pub(super) ticks: u32,
    still_ticks: u8,
    pub(super) has_flown: bool,
    /// Whether it has ever steered with less than all of the stick. If not, a further aim would have done the same.
    pub(super) has_eased: bool,
}

pub(super) enum Stage {
    Underway,
    Landed(Foothold),
    Failed,
}

impl Attempt {
    pub(super) fn new(tried: Move, from: Option<Foothold>) -> Self {
        Self {
            left: tried,
            from,
            jumped_at: None,
            ticks: 0,
            still_ticks: 0,
            has_flown: false,
            has_eased: false,
        }
    }

    /// What to press in the coming tick.
    pub(super) fn input(&mut self, me: &Understudy, course: &Course<'_>) -> Input {
        self.ticks = self.ticks.saturating_add(1);
        let is_due_to_dash = self.has_flown && self.left.tricks.air_jumps == 0 && me.body.speed().y >= 0.0;
        let dash =
            me.dash_action().filter(|_| is_due_to_dash && std::mem::take(&mut self.left.tricks.dashes));
        let jumps = self.holds_jump(me, course);
        let stick = vec2(self.steer(me, course), self.lean(me));
        let input = Input::default().with_stick(stick).with(me.legs.jump_action(), jumps);
        dash.map_or(input, |action| input.with(action, true))
    }

    fn holds_jump(&mut self, me: &Understudy, course: &Course<'_>) -> bool {
        let feet = me.body.position().to_dvec2();
        let next = feet
            + (me.body.velocity() + course.surfaces.drift(&me.body, course.map)).as_dvec2()
                * f64::from(course.dt);
        let tricks = self.left.tricks;
        let is_first = self.jumped_at.is_none() && self.left.start != Start::Walk;
        let is_due = match self.left.start {
            Start::Climb(_) => false,
            Start::Leap(edge) if is_first => {
                // It may yet gain speed in the coming tick.
                let reach = 1.5 * next.x - 0.5 * feet.x;
                self.has_flown || (reach - edge) * (self.left.aim - edge) >= 0.0
            }
            _ if is_first => true,
            _ => {
                let has_sunk = !tricks.are_late || self.jumped_at.is_none_or(|level| next.y >= level);
                tricks.air_jumps > 0 && self.has_flown && me.body.speed().y >= 0.0 && has_sunk
            }
        };
        let is_held = me.pad.held(me.legs.jump_action());
        if is_due && !is_held {
            self.jumped_at = Some(feet.y);
            self.left.tricks.air_jumps -= u8::from(!is_first);
            return true;
        }
        // It lets go a tick before the top, so that it can press again at once.
        let keeps_rising = me.body.speed().y + me.body.gravity_strength() * course.dt < 0.0;
        !is_due && is_held && keeps_rising && self.left.start != Start::Hop
    }

    fn steer(&mut self, me: &Understudy, course: &Course<'_>) -> f32 {
        let launch_speed = 2.0 * me.legs.jump_height() / me.legs.jump_seconds().max(course.dt);
        let is_near_the_top = me.body.speed().y > -TURNING_SHARE * launch_speed;
        let has_just_jumped = self.jumped_at == Some(me.body.position().to_dvec2().y);
        if self.has_flown && self.left.tricks.air_jumps == 0 && is_near_the_top && !has_just_jumped {
            self.left.via = None;
        }
        match (self.left.start, self.left.via) {
            // The controller draws it to the ladder's middle.
            (Start::Climb(_), _) if me.legs.is_climbing() => 0.0,
            (Start::Leap(edge), _) if self.jumped_at.is_none() => (self.left.aim - edge).signum() as f32,
            (_, Some(via)) => stick_toward(via, me, course),
            (_, None) => {
                let stick = stick_toward(self.left.aim, me, course);
                self.has_eased |=
                    stick.abs() < 1.0 && me.speed_change(course.map, course.surfaces, course.rate) > 0.0;
                stick
            }
        }
    }

    fn lean(&self, me: &Understudy) -> f32 {
        let is_at_aim = (self.left.aim - me.body.position().to_dvec2().x).abs() < 0.5;
        match self.left.start {
            Start::Climb(way) => way.into(),
            Start::Drop if !self.has_flown => 1.0,
            _ if self.left.tricks.grabs && self.has_flown && is_at_aim => -1.0,
            _ => 0.0,
        }
    }

    /// Call it after each tick.
    pub(super) fn stage(&mut self, me: &Understudy, course: &Course<'_>) -> Stage {
        let held = course.foothold_of(me);
        let is_supported = me.body.on_ground() || me.legs.is_climbing() || held.is_some();
        self.has_flown |= !is_supported;
        let is_still = me.body.moved() == glam::Vec2::ZERO;
        self.still_ticks = if is_still { self.still_ticks.saturating_add(1) } else { 0 };
        let ends_on_foot = matches!(self.left.start, Start::Walk | Start::Climb(_));
        let was_in_the_air = self.has_flown || self.from.is_none() && self.left.start == Start::Walk;
        let cell = me.body.position().cell();
        let has_left_the_map =
            cell.y > course.map.size().y || cell.x < -16 || cell.x > course.map.size().x + 16;
        match held {
            Some(held) if self.has_flown || ends_on_foot && Some(held) != self.from => Stage::Landed(held),
            // It has come down on something that is no tile.
            None if was_in_the_air && me.body.on_ground() => Stage::Failed,
            _ if has_left_the_map || self.still_ticks >= MAX_STILL_TICKS => Stage::Failed,
            _ if self.ticks >= course.rate.ticks(MAX_SECONDS) => Stage::Failed,
            _ => Stage::Underway,
        }
    }
}

/// The stick that brings the feet to this x and stops them there.
pub(super) fn stick_toward(x: f64, me: &Understudy, course: &Course<'_>) -> f32 {
    let way = (x - me.body.position().to_dvec2().x) as f32;
    if me.legs.is_climbing() {
        return climbing_stick(way, me, course);
    }
    let change = me.speed_change(course.map, course.surfaces, course.rate);
    let speed = approach_speed(way.abs(), change, course.dt).copysign(way);
    let own_speed = speed - course.surfaces.drift(&me.body, course.map).x;
    (own_speed / me.legs.run_speed()).clamp(-1.0, 1.0)
}

fn climbing_stick(way: f32, me: &Understudy, course: &Course<'_>) -> f32 {
    (0.5 * way / (course.dt * me.legs.climb_speed())).clamp(-1.0, 1.0)
}

/// The input that brings a body to a stance. On a wall, it slides there.
pub(super) fn line_up(me: &Understudy, hold: Hold, stance: Position, course: &Course<'_>) -> Input {
    let along = stick_toward(stance.to_dvec2().x, me, course);
    Input::default().with_stick(match hold {
        Hold::Ground => vec2(along, 0.0),
        Hold::Ladder => vec2(along, climbing_stick((stance - me.body.position()).y, me, course)),
        Hold::Wall(side) => vec2(side.into(), 0.0),
    })
}
