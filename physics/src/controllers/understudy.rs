//! Trying inputs out on a copy of one platformer, with no world.

use bytemuck::Zeroable;
use quadrille_ecs::{ActionId, Controller, Input, TickRate};
use serde::Serialize;

use super::{Abilities, Moment, Platformer};
use crate::{
    Body, Position, Surfaces, TileMap,
    body::{Raw, flag},
    mover::move_alone,
};

/// A copy of a platformer that the real controller and mover run, among tiles alone. Its position is its feet.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Understudy {
    /// Where it is.
    pub body: Body,
    /// How it runs and jumps.
    pub legs: Platformer,
    /// What else it can do.
    pub abilities: Option<Abilities>,
    /// What it last pressed.
    pub pad: Controller,
}

impl Understudy {
    /// For an entity whose controller was last given `last_input`.
    pub fn new(body: Body, legs: Platformer, abilities: Option<Abilities>, last_input: Input) -> Self {
        let feet = Position::from_units(body.center().units().with_y(body.bounds().max.y));
        let mut body = body.pivot(0.5, 1.0);
        body.0.position = feet;
        let mut pad = Controller::default();
        pad.set(last_input);
        Self { body, legs, abilities, pad }
    }

    /// With nothing left but its size and tuning, so that two of a kind are equal.
    #[must_use]
    pub fn at_rest(self) -> Self {
        let Raw { speed_kept, bump_kept, extent, flags, .. } = self.body.0;
        let flags = flags & (flag::GHOST | flag::POINT);
        let mut body = Body(Raw { speed_kept, bump_kept, extent, flags, ..Zeroable::zeroed() });
        body.set_size(self.standing_size());
        let mut legs = Platformer::default();
        legs.retune(self.legs);
        Self { body, legs, abilities: self.abilities.map(Abilities::at_rest), pad: Controller::default() }
    }

    /// Its width and height when it is not crouching.
    pub fn standing_size(&self) -> glam::Vec2 {
        let size = self.body.size();
        self.abilities
            .and_then(|abilities| abilities.standing_height())
            .map_or(size, |tall| size.with_y(tall))
    }

    /// The button that dashes, if it can.
    pub fn dash_action(&self) -> Option<ActionId> {
        self.abilities?.dash_action()
    }

    /// The cells a second by which the stick can change its speed along x in the coming tick.
    pub fn speed_change(&self, map: &TileMap, surfaces: &Surfaces, rate: TickRate) -> f32 {
        let share = if self.body.on_ground() { 1.0 } else { self.legs.tuning.air_control };
        self.legs.tuning.gait.change(self.moment(map, surfaces, rate)) * share
    }

    /// Runs one tick.
    pub fn step(&mut self, input: Input, map: &TileMap, surfaces: &Surfaces, rate: TickRate) {
        let moment = self.moment(map, surfaces, rate);
        let Self { body, legs, abilities, pad } = self;
        pad.advance(input);
        match abilities {
            Some(abilities) => {
                abilities.rest();
                abilities.drive_platformer(legs, body, pad, map, &|bounds| map.fits(bounds), moment);
            }
            None => legs.drive(body, pad, map, moment),
        }
        move_alone(body, legs.corners(), map, surfaces, rate);
    }

    fn moment(&self, map: &TileMap, surfaces: &Surfaces, rate: TickRate) -> Moment {
        Moment { grip: surfaces.grip(&self.body, map), ..Moment::plain(rate) }
    }
}
