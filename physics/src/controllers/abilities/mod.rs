//! More moves for the controllers.

mod driving;

use glam::Vec2;
use quadrille_ecs::{Action, ActionId, Button};
use serde::{Deserialize, Serialize};

use super::sane;
#[cfg(doc)]
use crate::{Platformer, TopDown};

/// The component that gives a [`Platformer`] more moves: air jumps, a dash and a crouch. A [`TopDown`] takes the dash.
///
/// All are off by default. The builders keep its state, so `*abilities = abilities.air_jumps(1)` unlocks one in play.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*};
/// let mut game = Game::new(TileMap::new(20, 10)?);
/// let moves = Abilities::default().air_jumps(1).dashing(4.0, 0.15, 0.3);
/// let hero = game.spawn((Body::at(Position::new(5.0, 10.0)), Platformer::default(), moves, Controller::player(0)));
/// game.inputs().set(0, Script::default().hold(0..1, Input::default().with(Button::Dash, true)));
/// (0..9).for_each(|_| game.tick());
/// assert!((game.world().get::<&Body>(hero).unwrap().position().to_vec2().x - 9.0).abs() < 1e-4);
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Abilities {
    tuning: Tuning,
    state: State,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Tuning {
    air_jumps: u32,
    dash: Option<Dash>,
    dash_button: ActionId,
    crouch: Option<Crouch>,
    slips_into_gaps: bool,
    keeps_lift_speed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Dash {
    cells: f32,
    seconds: f32,
    cooldown: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Crouch {
    height: f32,
    speed_share: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct State {
    air_jumps_used: u32,
    air_dash_used: bool,
    dash: Option<Dashing>,
    /// The ticks until it may dash again.
    dash_cooldown: u32,
    /// Its full height, while it crouches.
    standing_height: Option<f32>,
    /// The speed along x that it took from a lift, until it touches something.
    momentum: f32,
    /// The velocity along x that it last moved by itself. What it moved beyond that was the floor's doing.
    own_velocity: f32,
    air_jumped: bool,
    dashed: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Dashing {
    velocity: Vec2,
    /// With a fraction under a time scale, so that it covers the same distance.
    ticks_left: f32,
    /// The units that gravity was to pull it down in the last tick.
    sink: i64,
}

impl Default for Abilities {
    fn default() -> Self {
        let tuning = Tuning {
            air_jumps: 0,
            dash: None,
            dash_button: Button::Dash.id(),
            crouch: None,
            slips_into_gaps: false,
            keeps_lift_speed: false,
        };
        Self { tuning, state: State::default() }
    }
}

impl Abilities {
    /// Jumping this many more times before it lands, climbs or jumps off a wall. 1 is a double jump.
    pub fn air_jumps(mut self, count: u32) -> Self {
        self.tuning.air_jumps = count;
        self
    }

    /// Dashing `cells` in `seconds`, and not again for `cooldown` seconds after it.
    ///
    /// A [`Platformer`] dashes level, once in the air, and can jump out of it. A [`TopDown`] dashes along the stick.
    pub fn dashing(mut self, cells: f32, seconds: f32, cooldown: f32) -> Self {
        self.tuning.dash =
            Some(Dash { cells: sane(cells), seconds: sane(seconds), cooldown: sane(cooldown) });
        self
    }

    /// Dashing by an action of the game's own, in place of [`Button::Dash`].
    pub fn dash_button(mut self, action: impl Action) -> Self {
        self.tuning.dash_button = action.id();
        self
    }

    /// Shrinking to `height` cells while down is held on the ground, and running at this share of its speed. It stands
    /// up only where there is room.
    pub fn crouching(mut self, height: f32, speed_share: f32) -> Self {
        self.tuning.crouch = Some(Crouch { height: sane(height), speed_share: sane(speed_share) });
        self
    }

    /// Entering a gap that it only just fits, when it falls along a wall and leans on it.
    pub fn slipping_into_gaps(mut self) -> Self {
        self.tuning.slips_into_gaps = true;
        self
    }

    /// Keeping the sideways and upward speed of the lift or conveyor that it jumps off.
    pub fn keeping_lift_speed(mut self) -> Self {
        self.tuning.keeps_lift_speed = true;
        self
    }

    /// Gives back its air jumps and its dash, as a pickup or a stomp might.
    pub fn refill(&mut self) {
        self.state.land();
        self.state.dash_cooldown = 0;
    }

    /// How many more times it can jump before it lands.
    pub fn air_jumps_left(&self) -> u32 {
        self.tuning.air_jumps.saturating_sub(self.state.air_jumps_used)
    }

    /// Whether it jumped from the air in this tick. Ask this and the next from
    /// [`Stage::Late`](quadrille_ecs::Stage::Late).
    pub fn air_jumped(&self) -> bool {
        self.state.air_jumped
    }

    /// Whether a dash began in this tick.
    pub fn dashed(&self) -> bool {
        self.state.dashed
    }

    /// Whether it is dashing.
    pub fn is_dashing(&self) -> bool {
        self.state.dash.is_some()
    }

    /// Whether it is crouching.
    pub fn is_crouching(&self) -> bool {
        self.state.standing_height.is_some()
    }

    pub(super) fn standing_height(&self) -> Option<f32> {
        self.state.standing_height
    }

    pub(super) fn dash_action(&self) -> Option<ActionId> {
        self.tuning.dash.map(|_| self.tuning.dash_button)
    }

    pub(super) fn at_rest(self) -> Self {
        Self { state: State::default(), ..self }
    }
}
