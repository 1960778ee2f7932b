use quadrille_ecs::{Action, Button};
use serde::{Deserialize, Serialize};

use super::{
    Corners, Gait,
    platformer_parts::{MaybeSpeed, State, Tuning, switch},
    sane,
};
use crate::{Body, body::flag, body::position::to_units};

/// How far the stick must lean to count as up or down.
pub(super) const LEAN: f32 = 0.5;
/// How much faster than expected a rise can be, by rounding, and still be its own jump.
pub(super) const OWN_JUMP_SLACK: f32 = 1e-3;

/// The component that runs and jumps a [`Body`] by its [`Controller`](quadrille_ecs::Controller).
///
/// The stick runs and climbs ladders, [`Button::Jump`] jumps, and down with it drops through a one-way platform. It
/// sets the body's speed, gravity and facing just before bodies move. An upward speed that you set yourself, for a
/// spring or a stomp, is left to run its course, and throws it off a ladder. [`Abilities`](crate::Abilities) adds
/// moves, and [`Suspended`](crate::Suspended) switches it off.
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
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Platformer {
    pub(super) tuning: Tuning,
    pub(super) state: State,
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
            slide_speed: MaybeSpeed::NONE,
            push_speed: 0.0,
            spare: 0,
            button_bit: 1 << Button::Jump.id().index(),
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
        self.tuning.slide_speed = Some(sane(slide_speed)).into();
        self.tuning.push_speed = sane(push_speed);
        self
    }

    /// Jumping by an action of the game's own.
    pub fn jump_button(mut self, action: impl Action) -> Self {
        self.tuning.button_bit = 1 << action.id().index();
        self
    }

    /// Takes another's settings in play, and keeps its own state: mid-jump or on a ladder, it carries on.
    pub fn retune(&mut self, other: Self) {
        self.tuning = other.tuning;
    }

    /// Drops off its ladder. It takes hold again only once the stick has been let go.
    pub fn let_go(&mut self) {
        self.state
            .set(switch::HAS_LET_GO, self.state.is(switch::HAS_LET_GO) || self.state.is(switch::CLIMBING));
        self.state.set(switch::CLIMBING, false);
    }

    /// Whether it jumped in this tick. Ask this and the next from [`Stage::Late`](quadrille_ecs::Stage::Late).
    pub fn jumped(&self) -> bool {
        self.state.is(switch::JUMPED)
    }

    /// Whether `body`, its own, landed in this tick.
    pub fn landed(&self, body: &Body) -> bool {
        self.state.is(switch::AIRBORNE) && body.on_ground()
    }

    /// Whether it is on a ladder.
    pub fn is_climbing(&self) -> bool {
        self.state.is(switch::CLIMBING)
    }

    /// Whether it is sliding down a wall.
    pub fn is_wall_sliding(&self) -> bool {
        self.state.is(switch::SLIDING)
    }

    pub(crate) fn corners(&self) -> Corners {
        Corners { reach: to_units(self.tuning.corner_cells.into()), sides: flag::CEILING, gradual: false }
    }
}
