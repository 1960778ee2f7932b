//! What a [`Platformer`] does in a tick.

use glam::{IVec2, Vec2};
use quadrille_ecs::{Controller, TickRate};

use super::{
    Moment, Platformer,
    platformer::{LEAN, OWN_JUMP_SLACK},
    platformer_parts::{MaybeSpeed, State, Tuning, switch},
};
use crate::{
    Body, Position, Shape, TileMap,
    body::{position::BITS, velocity::is_gentle},
};

/// After a wall jump the stick is ignored this long, or it would steer straight back.
const WALL_JUMP_SECONDS: f32 = 0.15;

/// The ladder that a body is at.
#[derive(Clone, Copy)]
pub(super) struct Ladder {
    cell: IVec2,
    /// Whether there is more of it under the body's feet.
    goes_down: bool,
}

impl Platformer {
    #[inline]
    pub(super) fn drive(&mut self, body: &mut Body, pad: &Controller, map: &TileMap, moment: Moment) {
        let ladder = self.sense(body, pad, map, moment);
        self.jump(body, pad.stick(), moment);
        self.steer(body, pad, ladder, moment);
    }

    /// Takes note of the ground, walls, ladders and presses.
    #[inline]
    pub(super) fn sense(
        &mut self,
        body: &mut Body,
        pad: &Controller,
        map: &TileMap,
        moment: Moment,
    ) -> Option<Ladder> {
        let may_climb =
            self.tuning.climb_speed > 0.0 && (self.state.is(switch::CLIMBING) || pad.stick().y.abs() > LEAN);
        let ladder = if may_climb { ladder_at(body, map, pad.stick().y > LEAN) } else { None };
        self.grab_or_leave(body, pad.stick(), ladder);
        self.count_down(body, pad, moment);
        ladder
    }

    #[inline]
    pub(super) fn jump(&mut self, body: &mut Body, stick: Vec2, moment: Moment) {
        self.state.set(switch::JUMPED, false);
        if self.state.wants_to_jump == 0 || self.state.may_jump + self.state.may_wall_jump == 0 {
            return;
        }
        if body.on_one_way() && stick.y > LEAN {
            body.drop_through();
        } else {
            self.take_off(body, moment.pace.rate);
        }
        self.state.wants_to_jump = 0;
        self.state.may_jump = 0;
        self.state.may_wall_jump = 0;
    }

    /// Climbs, or runs and falls.
    #[inline]
    pub(super) fn steer(
        &mut self,
        body: &mut Body,
        pad: &Controller,
        ladder: Option<Ladder>,
        moment: Moment,
    ) {
        match ladder.filter(|_| self.state.is(switch::CLIMBING)) {
            Some(ladder) => self.climb(body, pad.stick(), ladder, moment),
            None => {
                self.run(body, pad.stick().x, moment);
                self.fly(body, pad, moment);
            }
        }
        self.state.set(switch::AIRBORNE, !body.on_ground() && !self.state.is(switch::CLIMBING));
    }

    /// On the way up.
    #[inline]
    pub(super) fn gravity(&self, rate: TickRate) -> f32 {
        self.launch_speed(rate) / self.apex_seconds(rate)
    }

    #[inline]
    fn launch_speed(&self, rate: TickRate) -> f32 {
        2.0 * self.tuning.jump_height / self.apex_seconds(rate)
    }

    /// A whole number of ticks, so that one of them ends at the very peak.
    #[inline]
    fn apex_seconds(&self, rate: TickRate) -> f32 {
        rate.ticks(self.tuning.apex_seconds) as f32 * rate.dt()
    }

    /// What a rise is cut to when the button is let go.
    #[inline]
    fn short_jump_speed(&self, rate: TickRate) -> f32 {
        (2.0 * self.gravity(rate) * self.tuning.least_jump_height).sqrt()
    }

    /// A faster rise than expected is the game's doing.
    #[inline]
    fn is_own_jump(&self, speed: f32) -> bool {
        self.state.rising.get().is_some_and(|expected| speed < 0.0 && speed >= expected - OWN_JUMP_SLACK)
    }

    fn grab_or_leave(&mut self, body: &mut Body, stick: Vec2, ladder: Option<Ladder>) {
        let own_speed = std::mem::replace(&mut self.state.climbed_at, MaybeSpeed::NONE)
            .get()
            .unwrap_or(-self.tuning.climb_speed)
            .min(0.0);
        if self.state.is(switch::CLIMBING) && body.speed().y < own_speed - OWN_JUMP_SLACK {
            self.let_go();
        }
        let state = &mut self.state;
        let leans = stick.y.abs() > LEAN;
        state.set(switch::HAS_LET_GO, state.is(switch::HAS_LET_GO) && leans && ladder.is_some());
        let can_descend = body.on_one_way() && ladder.is_some_and(|ladder| ladder.goes_down);
        let at_the_foot = body.on_ground() && !can_descend && stick.y >= -LEAN;
        let grabs = leans && state.rising.get().is_none() && !state.is(switch::HAS_LET_GO);
        let climbing = ladder.is_some() && !at_the_foot && (state.is(switch::CLIMBING) || grabs);
        if state.is(switch::CLIMBING) && !climbing {
            body.0.speed[1] = 0.0;
        }
        state.set(switch::CLIMBING, climbing);
    }

    fn count_down(&mut self, body: &Body, pad: &Controller, moment: Moment) {
        let Self { tuning, state } = self;
        let renew = |count: &mut u32, now: bool, seconds: f32| {
            let grace = if seconds > 0.0 { moment.pace.rate.ticks(seconds) } else { 0 };
            *count = if now { grace + 1 } else { count.saturating_sub(moment.ticks) };
        };
        let wall = body.on_wall().filter(|_| tuning.walls().is_some() && !body.on_ground());
        let has_footing = body.on_ground() || state.is(switch::CLIMBING);
        renew(&mut state.may_jump, has_footing, tuning.coyote_seconds);
        renew(&mut state.wants_to_jump, pad.pressed(tuning.button()), tuning.buffer_seconds);
        renew(&mut state.may_wall_jump, wall.is_some(), tuning.coyote_seconds);
        state.ignores_stick = state.ignores_stick.saturating_sub(moment.ticks);
        state.wall_side = wall.unwrap_or(state.wall_side);
        state.set(switch::SLIDING, wall.is_some() && body.speed().y > 0.0 && !state.is(switch::CLIMBING));
    }

    fn take_off(&mut self, body: &mut Body, rate: TickRate) {
        let rise = -body.speed().y;
        let launch = self.launch_speed(rate);
        let is_thrown = !self.state.is(switch::CLIMBING) && !self.is_own_jump(-rise) && rise > 0.0;
        // Letting go of the button must not leave it slower than it was thrown.
        let may_cut_short = !(is_thrown && rise > self.short_jump_speed(rate));
        let state = &mut self.state;
        if let (0, Some((_, push))) = (state.may_jump, self.tuning.walls()) {
            body.0.speed[0] = -state.wall_side * push;
            body.face(-state.wall_side);
            state.ignores_stick = rate.ticks(WALL_JUMP_SECONDS);
            state.set(switch::JUMPED, true);
        }
        if state.is(switch::CLIMBING) || rise <= launch || rise.is_nan() {
            body.0.speed[1] = -launch;
            state.rising = may_cut_short.then_some(-launch).into();
            state.set(switch::JUMPED, true);
        }
        state.set(switch::CLIMBING, false);
        state.set(switch::SLIDING, false);
    }

    fn run(&self, body: &mut Body, stick: f32, moment: Moment) {
        if self.state.ignores_stick == 0 {
            let Tuning { gait, air_control, .. } = self.tuning;
            let change = gait.change(moment) * if body.on_ground() { 1.0 } else { air_control };
            let wanted = stick * gait.speed * moment.speed_share + moment.momentum;
            body.be_gentle_if(is_gentle(change));
            body.0.speed[0] += (wanted - body.speed().x).clamp(-change, change);
            body.face(stick);
        }
    }

    fn fly(&mut self, body: &mut Body, pad: &Controller, Moment { pace, .. }: Moment) {
        let mut speed = body.speed().y;
        let own_jump = self.is_own_jump(speed);
        if own_jump && !pad.held(self.tuning.button()) {
            speed = speed.max(-self.short_jump_speed(pace.rate));
        }
        let gravity = self.gravity(pace.rate);
        let Self { tuning, state } = self;
        if speed < 0.0 {
            state.may_jump = 0;
        }
        let limit = tuning
            .walls()
            .filter(|_| state.is(switch::SLIDING))
            .map_or(tuning.fall_speed, |(slide, _)| slide);
        let gravity = if speed < 0.0 { gravity } else { gravity * tuning.fall_gravity };
        // The mover adds half a tick of gravity, so this makes the limit exact.
        let limit = (limit - 0.5 * gravity * pace.dt).max(0.0);
        body.0.speed[1] = speed.min(limit);
        body.set_gravity(gravity);
        state.rising = own_jump.then_some(speed + gravity * pace.dt).into();
    }

    fn climb(&mut self, body: &mut Body, stick: Vec2, ladder: Ladder, Moment { pace, .. }: Moment) {
        let limit = self.tuning.climb_speed;
        let mut speed = stick * limit;
        // Drawn to the ladder's middle, so that it fits through the hole in a floor.
        if stick.x == 0.0 && stick.y != 0.0 {
            let aside = (Position::in_cell(ladder.cell) - body.center()).x;
            speed.x = (aside * pace.rate.hz() as f32 / pace.scale).clamp(-limit, limit);
        }
        if stick.y > 0.0 && ladder.goes_down {
            body.drop_through();
        }
        body.0.speed = speed.into();
        body.set_gravity(0.0);
        self.state.climbed_at = Some(speed.y).into();
    }
}

/// What abilities, suspensions and frozen time need of it.
impl Platformer {
    /// Lets a press that nothing else allows make a jump. Returns whether there is one.
    pub(super) fn allow_air_jump(&mut self, pad: &Controller) -> bool {
        let is_wanted =
            pad.pressed(self.tuning.button()) && self.state.may_jump + self.state.may_wall_jump == 0;
        self.state.may_jump |= u32::from(is_wanted);
        is_wanted
    }

    pub(super) fn would_jump_off_wall(&self) -> bool {
        self.state.may_jump == 0 && self.state.may_wall_jump > 0
    }

    /// Adds to the speed of the jump that it has just made.
    pub(super) fn boost_jump(&mut self, body: &mut Body, speed: f32) {
        body.0.speed[1] += speed;
        self.state.rising = self.state.rising.get().map(|_| body.speed().y).into();
    }

    /// Stands in for [`steer`](Self::steer) while something else moves the body.
    pub(super) fn give_way(&mut self, body: &Body) {
        self.state.rising = MaybeSpeed::NONE;
        self.state.set(switch::CLIMBING, false);
        self.state.set(switch::SLIDING, false);
        self.state.set(switch::AIRBORNE, !body.on_ground());
    }

    /// Drops the notices of the last tick.
    pub(super) fn rest(&mut self, body: &Body) {
        self.state.set(switch::JUMPED, false);
        self.state.set(switch::AIRBORNE, self.state.is(switch::AIRBORNE) && !body.on_ground());
    }

    /// Drops all that it was doing, but still notices a landing.
    pub(super) fn forget(&mut self, body: &Body) {
        self.state = State::default();
        self.state.set(switch::AIRBORNE, !body.on_ground());
    }
}

/// The ladder on a body's middle line, or if it is going down also the one under its feet.
fn ladder_at(body: &Body, map: &TileMap, going_down: bool) -> Option<Ladder> {
    let feet = body.bounds().max.y;
    let center = body.center().cell();
    let is_ladder = |row: &i32| map.get(IVec2::new(center.x, *row)).shape() == Shape::Ladder;
    let row = (center.y..=((feet - i64::from(!going_down)) >> BITS) as i32).find(is_ladder)?;
    Some(Ladder { cell: IVec2::new(center.x, row), goes_down: is_ladder(&((feet >> BITS) as i32)) })
}
