use glam::{IVec2, Vec2};
use quadrille_ecs::{Action, ActionId, Button, Controller, TickRate};
use serde::Serialize;

use super::{Corners, Gait, sane};
use crate::{
    Body, Position, Shape, TileMap,
    body::flag,
    body::position::{BITS, to_units},
};

/// How far the stick must lean to count as up or down.
pub(super) const LEAN: f32 = 0.5;
/// How much faster than expected a rise can be, by rounding, and still be its own jump.
pub(super) const OWN_JUMP_SLACK: f32 = 1e-3;
/// After a wall jump the stick is ignored this long, or it would steer straight back.
const WALL_JUMP_SECONDS: f32 = 0.15;

/// The component that runs and jumps a [`Body`] by its [`Controller`].
///
/// The stick runs and climbs ladders, [`Button::Jump`] jumps, and down with it drops through a one-way platform. It
/// sets the body's speed, gravity and facing just before bodies move. An upward speed that you set yourself, for a
/// spring or a stomp, is left to run its course.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*};
/// let mut game = Game::new(TileMap::new(10, 10)?);
/// let legs = Platformer::default().jumping(4.0, 0.4);
/// let hero = game.spawn((Body::at(Position::new(5.0, 10.0)), legs, Controller::player(0)));
/// game.inputs().set(0, Script::default().hold(1..60, Input::default().with(Button::Jump, true)));
/// (0..25).for_each(|_| game.tick());
/// assert!((game.world().get::<&Body>(hero).unwrap().position().to_vec2().y - 6.0).abs() < 1e-3);
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug, Serialize)]
#[must_use]
pub struct Platformer {
    pub(super) tuning: Tuning,
    pub(super) state: State,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[repr(C)] // The vector controller loads four at a time.
pub(super) struct Tuning {
    pub(super) gait: Gait,
    pub(super) air_control: f32,
    pub(super) jump_height: f32,
    pub(super) apex_seconds: f32,
    pub(super) least_jump_height: f32,
    pub(super) fall_gravity: f32,
    pub(super) fall_speed: f32,
    pub(super) coyote_seconds: f32,
    pub(super) buffer_seconds: f32,
    pub(super) corner_cells: f32,
    pub(super) climb_speed: f32,
    /// The speeds of the slide and of the push off the wall.
    pub(super) walls: Option<(f32, f32)>,
    pub(super) button: ActionId,
}

/// Each count is the ticks for which something still holds.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct State {
    pub(super) may_jump: u32,
    pub(super) wants_to_jump: u32,
    pub(super) may_wall_jump: u32,
    pub(super) ignores_stick: u32,
    pub(super) wall_side: f32,
    /// The vertical speed that the next tick should find, while it rises from a jump of its own.
    pub(super) rising: Option<f32>,
    pub(super) jumped: bool,
    pub(super) airborne: bool,
    pub(super) climbing: bool,
    pub(super) sliding: bool,
}

impl Default for Platformer {
    fn default() -> Self {
        let tuning = Tuning {
            gait: Gait::new(8.0, 0.08),
            air_control: 0.7,
            jump_height: 3.25,
            apex_seconds: 0.35,
            least_jump_height: 1.0,
            fall_gravity: 1.25,
            fall_speed: 24.0,
            coyote_seconds: 0.1,
            buffer_seconds: 0.1,
            corner_cells: 0.25,
            climb_speed: 5.0,
            walls: None,
            button: Button::Jump.id(),
        };
        Self { tuning, state: State::default() }
    }
}

impl Platformer {
    /// At `speed` cells a second, reached from rest in `seconds`. The default is 8 and 0.08.
    pub fn running(mut self, speed: f32, seconds: f32) -> Self {
        self.tuning.gait = Gait::new(speed, seconds);
        self
    }

    /// With this share of its acceleration in the air. The default is 0.7.
    pub fn air_control(mut self, share: f32) -> Self {
        self.tuning.air_control = sane(share).min(1.0);
        self
    }

    /// `height` cells high, reached in `seconds`, which round to ticks. Together they set its gravity. The default is
    /// 3.25 and 0.35.
    pub fn jumping(mut self, height: f32, seconds: f32) -> Self {
        (self.tuning.jump_height, self.tuning.apex_seconds) = (sane(height), sane(seconds));
        self
    }

    /// Rising at most `height` more cells once the button is let go. The default is 1; the full height turns it off.
    pub fn short_jumps(mut self, height: f32) -> Self {
        self.tuning.least_jump_height = sane(height);
        self
    }

    /// With gravity this many times as strong on the way down, up to `speed` cells a second. The default is 1.25 and 24.
    pub fn falling(mut self, gravity_factor: f32, speed: f32) -> Self {
        (self.tuning.fall_gravity, self.tuning.fall_speed) = (sane(gravity_factor), sane(speed));
        self
    }

    /// Still able to jump this many seconds after leaving the ground or a wall. The default is 0.1.
    pub fn coyote_time(mut self, seconds: f32) -> Self {
        self.tuning.coyote_seconds = sane(seconds);
        self
    }

    /// Keeping a press that comes this many seconds too early. The default is 0.1.
    pub fn jump_buffer(mut self, seconds: f32) -> Self {
        self.tuning.buffer_seconds = sane(seconds);
        self
    }

    /// Slipping past a tile's corner that its head clips by up to this many cells, under 1. The default is 0.25.
    pub fn corner_correction(mut self, cells: f32) -> Self {
        self.tuning.corner_cells = sane(cells);
        self
    }

    /// Climbing ladders at `speed` cells a second. The default is 5; 0 ignores them.
    pub fn climbing(mut self, speed: f32) -> Self {
        self.tuning.climb_speed = sane(speed);
        self
    }

    /// Sliding down a wall that it leans on at `slide_speed`, and jumping off it at `push_speed`. Off by default.
    pub fn wall_jumping(mut self, slide_speed: f32, push_speed: f32) -> Self {
        self.tuning.walls = Some((sane(slide_speed), sane(push_speed)));
        self
    }

    /// Jumping by an action of the game's own.
    pub fn jump_button(mut self, action: impl Action) -> Self {
        self.tuning.button = action.id();
        self
    }

    /// Whether it jumped in this tick. Ask this and the next from [`Stage::Late`](quadrille_ecs::Stage::Late).
    pub fn jumped(&self) -> bool {
        self.state.jumped
    }

    /// Whether `body`, its own, landed in this tick.
    pub fn landed(&self, body: &Body) -> bool {
        self.state.airborne && body.on_ground()
    }

    /// Whether it is on a ladder.
    pub fn is_climbing(&self) -> bool {
        self.state.climbing
    }

    /// Whether it is sliding down a wall.
    pub fn is_wall_sliding(&self) -> bool {
        self.state.sliding
    }

    pub(crate) fn corners(&self) -> Corners {
        Corners { reach: to_units(self.tuning.corner_cells.into()), sides: flag::CEILING, gradual: false }
    }

    pub(super) fn drive(&mut self, body: &mut Body, pad: &Controller, map: &TileMap, rate: TickRate) {
        // A whole number of ticks, so that one of them ends at the very peak.
        let apex = rate.ticks(self.tuning.apex_seconds) as f32 * rate.dt();
        let launch = 2.0 * self.tuning.jump_height / apex;
        let may_climb = self.tuning.climb_speed > 0.0 && (self.state.climbing || pad.stick().y.abs() > LEAN);
        let ladder = if may_climb { ladder_at(body, map, pad.stick().y > LEAN) } else { None };
        self.grab_or_leave(body, pad.stick(), ladder.is_some());
        self.count_down(body, pad, rate);
        self.jump(body, pad.stick(), launch, rate);
        match ladder.filter(|_| self.state.climbing) {
            Some(ladder) => self.climb(body, pad.stick(), ladder, rate),
            None => {
                self.run(body, pad.stick().x, rate);
                self.fly(body, pad, launch / apex, rate);
            }
        }
        self.state.airborne = !body.on_ground() && !self.state.climbing;
    }

    fn grab_or_leave(&mut self, body: &mut Body, stick: Vec2, at_ladder: bool) {
        let state = &mut self.state;
        let at_the_foot = body.on_ground() && !body.on_one_way() && stick.y >= -LEAN;
        let grabs = stick.y.abs() > LEAN && state.rising.is_none();
        let climbing = at_ladder && !at_the_foot && (state.climbing || grabs);
        if std::mem::replace(&mut state.climbing, climbing) && !climbing {
            body.set_speed_y(0.0);
        }
    }

    fn count_down(&mut self, body: &Body, pad: &Controller, rate: TickRate) {
        let Self { tuning, state } = self;
        let renew = |count: &mut u32, now: bool, seconds: f32| {
            let grace = if seconds > 0.0 { rate.ticks(seconds) } else { 0 };
            *count = if now { grace + 1 } else { count.saturating_sub(1) };
        };
        let wall = body.on_wall().filter(|_| tuning.walls.is_some() && !body.on_ground());
        renew(&mut state.may_jump, body.on_ground() || state.climbing, tuning.coyote_seconds);
        renew(&mut state.wants_to_jump, pad.pressed(tuning.button), tuning.buffer_seconds);
        renew(&mut state.may_wall_jump, wall.is_some(), tuning.coyote_seconds);
        state.ignores_stick = state.ignores_stick.saturating_sub(1);
        state.wall_side = wall.unwrap_or(state.wall_side);
        state.sliding = wall.is_some() && body.speed().y > 0.0 && !state.climbing;
    }

    fn jump(&mut self, body: &mut Body, stick: Vec2, launch: f32, rate: TickRate) {
        let state = &mut self.state;
        state.jumped = false;
        if state.wants_to_jump == 0 || state.may_jump + state.may_wall_jump == 0 {
            return;
        }
        if body.on_one_way() && stick.y > LEAN {
            body.drop_through();
        } else {
            if let (0, Some((_, push))) = (state.may_jump, self.tuning.walls) {
                body.set_speed_x(-state.wall_side * push);
                body.face(-state.wall_side);
                state.ignores_stick = rate.ticks(WALL_JUMP_SECONDS);
            }
            body.set_speed_y(-launch);
            (state.rising, state.jumped, state.climbing, state.sliding) = (Some(-launch), true, false, false);
        }
        (state.wants_to_jump, state.may_jump, state.may_wall_jump) = (0, 0, 0);
    }

    fn run(&self, body: &mut Body, stick: f32, rate: TickRate) {
        if self.state.ignores_stick == 0 {
            let Tuning { gait, air_control, .. } = self.tuning;
            let change = gait.change(rate.dt()) * if body.on_ground() { 1.0 } else { air_control };
            body.set_speed_x(body.speed().x + (stick * gait.speed - body.speed().x).clamp(-change, change));
            body.face(stick);
        }
    }

    fn fly(&mut self, body: &mut Body, pad: &Controller, gravity: f32, rate: TickRate) {
        let (Self { tuning, state }, mut speed) = (self, body.speed().y);
        // A faster rise than expected is the game's doing.
        let own_jump = state.rising.is_some_and(|expected| speed < 0.0 && speed >= expected - OWN_JUMP_SLACK);
        if own_jump && !pad.held(tuning.button) {
            speed = speed.max(-(2.0 * gravity * tuning.least_jump_height).sqrt());
        }
        if speed < 0.0 {
            state.may_jump = 0;
        }
        let limit = tuning.walls.filter(|_| state.sliding).map_or(tuning.fall_speed, |(slide, _)| slide);
        let gravity = if speed < 0.0 { gravity } else { gravity * tuning.fall_gravity };
        // The mover adds half a tick of gravity, so this makes the limit exact.
        let limit = (limit - 0.5 * gravity * rate.dt()).max(0.0);
        body.set_speed_y(speed.min(limit));
        body.set_gravity(gravity);
        state.rising = own_jump.then_some(speed + gravity * rate.dt());
    }

    fn climb(&self, body: &mut Body, stick: Vec2, ladder: IVec2, rate: TickRate) {
        let (mut speed, limit) = (stick * self.tuning.climb_speed, self.tuning.climb_speed);
        // Drawn to the ladder's middle, so that it fits through the hole in a floor.
        if stick.x == 0.0 && stick.y != 0.0 {
            speed.x = ((Position::in_cell(ladder) - body.center()).x * rate.hz() as f32).clamp(-limit, limit);
        }
        if stick.y > 0.0 {
            body.drop_through();
        }
        body.set_speed(speed);
        body.set_gravity(0.0);
    }
}

/// The ladder on a body's middle line, or if it is going down also the one under its feet.
fn ladder_at(body: &Body, map: &TileMap, going_down: bool) -> Option<IVec2> {
    let (bounds, column) = (body.bounds(), body.center().cell().x);
    let rows = body.center().cell().y..=((bounds.max.y - i64::from(!going_down)) >> BITS) as i32;
    rows.map(|row| IVec2::new(column, row)).find(|cell| map.get(*cell).shape() == Shape::Ladder)
}
