//! A [`Platformer`](super::Platformer) as checksums and saves hold it. These fields and their order never change.

use std::fmt;

use quadrille_ecs::ActionId;
use serde::{Deserialize, Serialize};

use super::{
    Gait,
    platformer_parts::{self as parts, switch},
};

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Tuning {
    gait: Gait,
    air_control: f32,
    jump_height: f32,
    apex_seconds: f32,
    least_jump_height: f32,
    fall_gravity: f32,
    fall_speed: f32,
    coyote_seconds: f32,
    buffer_seconds: f32,
    corner_cells: f32,
    climb_speed: f32,
    walls: Option<(f32, f32)>,
    button: ActionId,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct State {
    may_jump: u32,
    wants_to_jump: u32,
    may_wall_jump: u32,
    ignores_stick: u32,
    wall_side: f32,
    rising: Option<f32>,
    jumped: bool,
    airborne: bool,
    climbing: bool,
    sliding: bool,
    /// Left out of checksums unless it is set.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_let_go: bool,
    /// Released checksums do not hold it.
    #[serde(default, with = "quadrille_ecs::saving::unhashed")]
    climbed_at: Option<f32>,
}

/// A struct with the fields that are listed first copied from another.
macro_rules! converted {
    ($type:ident { $($same:ident),* } from $source:ident, { $($rest:tt)* }) => {
        $type { $($same: $source.$same,)* $($rest)* }
    };
}

impl From<parts::Tuning> for Tuning {
    #[inline]
    fn from(tuning: parts::Tuning) -> Self {
        converted!(Self {
            gait, air_control, jump_height, apex_seconds, least_jump_height, fall_gravity, fall_speed,
            coyote_seconds, buffer_seconds, corner_cells, climb_speed
        } from tuning, {
            walls: tuning.walls(),
            button: tuning.button(),
        })
    }
}

impl From<Tuning> for parts::Tuning {
    fn from(stored: Tuning) -> Self {
        converted!(Self {
            gait, air_control, jump_height, apex_seconds, least_jump_height, fall_gravity, fall_speed,
            coyote_seconds, buffer_seconds, corner_cells, climb_speed
        } from stored, {
            slide_speed: stored.walls.map(|(slide, _)| slide).into(),
            push_speed: stored.walls.map_or(0.0, |(_, push)| push),
            button_bit: 1 << stored.button.index(),
            spare: 0,
        })
    }
}

impl From<parts::State> for State {
    #[inline]
    fn from(state: parts::State) -> Self {
        converted!(Self { may_jump, wants_to_jump, may_wall_jump, ignores_stick, wall_side } from state, {
            rising: state.rising.get(),
            jumped: state.is(switch::JUMPED),
            airborne: state.is(switch::AIRBORNE),
            climbing: state.is(switch::CLIMBING),
            sliding: state.is(switch::SLIDING),
            has_let_go: state.is(switch::HAS_LET_GO),
            climbed_at: state.climbed_at.get(),
        })
    }
}

impl From<State> for parts::State {
    fn from(stored: State) -> Self {
        let mut state = converted!(Self { may_jump, wants_to_jump, may_wall_jump, ignores_stick, wall_side } from stored, {
            rising: stored.rising.into(),
            climbed_at: stored.climbed_at.into(),
            switches: 0,
        });
        state.set(switch::JUMPED, stored.jumped);
        state.set(switch::AIRBORNE, stored.airborne);
        state.set(switch::CLIMBING, stored.climbing);
        state.set(switch::SLIDING, stored.sliding);
        state.set(switch::HAS_LET_GO, stored.has_let_go);
        state
    }
}

impl fmt::Debug for parts::Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Tuning::from(*self).fmt(f)
    }
}

impl fmt::Debug for parts::State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        State::from(*self).fmt(f)
    }
}
