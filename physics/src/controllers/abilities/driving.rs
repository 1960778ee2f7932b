//! What [`Abilities`] do in a tick.

use glam::{I64Vec2, Vec2};
use quadrille_ecs::Controller;

use super::{Abilities, Dashing, State};
use crate::{
    Body, Bounds, Platformer, Position, TileMap, TopDown,
    body::{
        flag,
        position::{CELL, to_units},
    },
    controllers::{Moment, platformer::LEAN},
};

impl Abilities {
    /// Drops the notices of the last tick.
    pub(in crate::controllers) fn rest(&mut self) {
        self.state.air_jumped = false;
        self.state.dashed = false;
    }

    /// Gives up what it is in the middle of.
    pub(in crate::controllers) fn interrupt(&mut self) {
        self.state.dash = None;
        self.state.momentum = 0.0;
    }

    /// Does what [`Platformer::drive`] does, with the abilities between its steps. `fits` says whether a box is clear
    /// of tiles and solids.
    pub(in crate::controllers) fn drive_platformer(
        &mut self,
        legs: &mut Platformer,
        body: &mut Body,
        pad: &Controller,
        map: &TileMap,
        fits: &dyn Fn(Bounds) -> bool,
        mut moment: Moment,
    ) {
        let ladder = legs.sense(body, pad, map, moment);
        if body.on_ground() || legs.is_climbing() {
            self.state.land();
        }
        if body.has(flag::GROUND | flag::LEFT | flag::RIGHT) || legs.is_climbing() {
            self.state.momentum = 0.0;
        }
        self.crouch(body, pad.stick().y > LEAN && body.on_ground() && !legs.is_climbing(), fits);
        self.jump(legs, body, pad, moment);

        let way = if pad.stick().x == 0.0 { body.facing() } else { pad.stick().x.signum() };
        if self.dash(body, pad, Vec2::new(way, 0.0), legs.run_speed(), moment) {
            self.state.air_dash_used |= self.state.dashed && !body.on_ground();
            legs.give_way(body);
            self.keep_level(body, legs.gravity(moment.pace.rate), fits, moment.pace.dt);
        } else {
            moment.momentum = self.state.momentum;
            if let Some(crouch) = self.tuning.crouch.filter(|_| self.is_crouching()) {
                moment.speed_share = crouch.speed_share;
            }
            legs.steer(body, pad, ladder, moment);
            if self.tuning.slips_into_gaps {
                slip_into_gap(body, pad.stick().x, fits, moment.pace.dt);
            }
        }
        self.state.own_velocity = body.velocity().x * moment.pace.scale;
    }

    pub(in crate::controllers) fn drive_top_down(
        &mut self,
        legs: &TopDown,
        body: &mut Body,
        pad: &Controller,
        moment: Moment,
    ) {
        let way = pad.stick().try_normalize().or(body.speed().try_normalize());
        if !self.dash(body, pad, way.unwrap_or(Vec2::new(body.facing(), 0.0)), legs.run_speed(), moment) {
            legs.drive(body, pad, moment);
        }
    }

    fn jump(&mut self, legs: &mut Platformer, body: &mut Body, pad: &Controller, moment: Moment) {
        let from_air = self.air_jumps_left() > 0 && legs.allow_air_jump(pad);
        let from_wall = legs.would_jump_off_wall();
        legs.jump(body, pad.stick(), moment);
        if !legs.jumped() {
            return;
        }
        self.end_dash(body, if from_wall { f32::MAX } else { legs.run_speed() }, moment);
        if from_air {
            self.state.air_jumps_used += 1;
            self.state.air_jumped = true;
        } else if from_wall {
            self.state.land();
        } else if self.tuning.keeps_lift_speed && body.on_ground() {
            let floor = self.floor_velocity(body, moment);
            self.state.momentum = floor.x;
            body.0.speed[0] += floor.x;
            legs.boost_jump(body, floor.y);
        }
    }

    /// How the floor moved a standing body in the last tick, but never downward.
    fn floor_velocity(&self, body: &Body, moment: Moment) -> Vec2 {
        /// Less than this is rounding.
        const LEAST: f32 = 0.01;
        let moved = body.moved() * moment.pace.rate.hz() as f32;
        let x = moved.x - self.state.own_velocity;
        Vec2::new(
            if x.abs() < LEAST || body.on_wall().is_some() { 0.0 } else { x },
            if moved.y > -LEAST || body.has(flag::ON_SLOPE) { 0.0 } else { moved.y },
        )
    }

    /// Starts, carries on or ends a dash. Returns whether it has the body in this tick.
    fn dash(&mut self, body: &mut Body, pad: &Controller, way: Vec2, top_speed: f32, moment: Moment) -> bool {
        let Self { tuning, state } = self;
        let rate = moment.pace.rate;
        state.dash_cooldown = state.dash_cooldown.saturating_sub(moment.ticks);
        let is_ready = state.dash.is_none() && state.dash_cooldown == 0 && !state.air_dash_used;
        if let Some(dash) = tuning.dash.filter(|_| is_ready && pad.pressed(tuning.dash_button)) {
            let ticks = rate.ticks(dash.seconds) as f32;
            state.dash = Some(Dashing {
                velocity: way * dash.cells / (ticks * rate.dt()),
                ticks_left: ticks,
                sink: 0,
            });
            state.dashed = true;
            state.momentum = 0.0;
            body.face(way.x);
        }
        match &mut state.dash {
            Some(dash) if dash.ticks_left > 0.0 => {
                let ticks = dash.ticks_left.min(moment.pace.scale);
                dash.ticks_left -= ticks;
                body.0.speed = (dash.velocity * (ticks / moment.pace.scale)).into();
                true
            }
            _ => {
                self.end_dash(body, top_speed, moment);
                false
            }
        }
    }

    /// On the ground a dash keeps its gravity, to follow slopes and ride lifts. Once it is over an edge it takes back
    /// the one step that it fell, so that it reaches the far side of a pit.
    fn keep_level(&mut self, body: &mut Body, gravity: f32, fits: &dyn Fn(Bounds) -> bool, dt: f32) {
        let Some(dash) = &mut self.state.dash else { return };
        let up = I64Vec2::new(0, -dash.sink);
        if !body.on_ground() && dash.sink > 0 && fits(body.bounds().swept(up)) {
            body.set_position(Position::from_units(body.position().units() + up));
        }
        body.set_gravity(if body.on_ground() { gravity } else { 0.0 });
        dash.sink = to_units((0.5 * body.0.gravity * dt * dt).into());
    }

    /// Leaves the body no faster along the dash than `top_speed`.
    fn end_dash(&mut self, body: &mut Body, top_speed: f32, moment: Moment) {
        let Some(dash) = self.state.dash.take() else { return };
        let cooldown = self.tuning.dash.map_or(0.0, |dash| dash.cooldown);
        self.state.dash_cooldown = moment.pace.rate.ticks(cooldown);
        if dash.velocity.y == 0.0 {
            body.0.speed[0] = body.speed().x.clamp(-top_speed, top_speed);
        } else {
            body.0.speed = body.speed().clamp_length_max(top_speed).into();
        }
    }

    fn crouch(&mut self, body: &mut Body, wanted: bool, fits: &dyn Fn(Bounds) -> bool) {
        match (self.state.standing_height, self.tuning.crouch) {
            (None, Some(crouch)) if wanted => {
                self.state.standing_height = Some(body.size().y);
                *body = with_height(body, crouch.height.min(body.size().y));
            }
            (Some(height), _) if !wanted && fits(with_height(body, height).bounds()) => {
                self.state.standing_height = None;
                *body = with_height(body, height);
            }
            _ => {}
        }
    }
}

impl State {
    pub(super) fn land(&mut self) {
        self.air_jumps_used = 0;
        self.air_dash_used = false;
    }
}

/// Its feet stay where they are, wherever its pivot is.
fn with_height(body: &Body, height: f32) -> Body {
    let mut resized = body.sized(body.size().x, height);
    let sunk = resized.bounds().max.y - body.bounds().max.y;
    resized.0.position = Position::from_units(body.position().units() - I64Vec2::new(0, sunk));
    resized
}

/// A fall can step right over the few heights at which a body fits a gap. This stops it level with the gap's floor, so
/// that its move along x, which comes first, takes it in.
fn slip_into_gap(body: &mut Body, stick: f32, fits: &dyn Fn(Bounds) -> bool, dt: f32) {
    let Some(side) = body.on_wall().filter(|side| side * stick > 0.0 && !body.on_ground()) else { return };
    let bounds = body.bounds();
    let down = I64Vec2::new(0, -bounds.max.y & (CELL - 1));
    let fall = to_units(((body.velocity().y + 0.5 * body.0.gravity * dt) * dt).into());
    let inward = I64Vec2::new(side as i64, 0);
    let inside = bounds.offset(down + inward);
    if down.y < fall && fits(bounds.swept(down)) && fits(inside) && !fits(inside.offset(I64Vec2::Y)) {
        body.set_position(Position::from_units(body.position().units() + down));
        body.0.speed[1] = 0.0;
    }
}
