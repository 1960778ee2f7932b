//! What a [`Platformer`](super::Platformer) holds. In memory it is plain words, in the rows of four that the vector
//! controller loads. Checksums and saves have the stored forms, whose fields and order never change.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use quadrille_ecs::{Action, ActionId, Button};
use serde::{Deserialize, Serialize};

use super::Gait;
use crate::lanes::Row;

/// An `Option<f32>` in one word, with NaN for none. Every comparison with that fails.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct MaybeSpeed(f32);

impl MaybeSpeed {
    pub(super) const NONE: Self = Self(f32::NAN);

    #[inline]
    pub(super) fn get(self) -> Option<f32> {
        (!self.0.is_nan()).then_some(self.0)
    }
}

impl From<Option<f32>> for MaybeSpeed {
    #[inline]
    fn from(speed: Option<f32>) -> Self {
        speed.map_or(Self::NONE, Self)
    }
}

#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "StoredTuning", into = "StoredTuning")]
#[repr(C)]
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
    /// Down a wall, if it jumps off walls.
    pub(super) slide_speed: MaybeSpeed,
    /// Among an input's buttons.
    pub(super) button_bit: u32,

    /// Off a wall.
    pub(super) push_speed: f32,
    pub(super) corner_cells: f32,
    pub(super) climb_speed: f32,
}

impl Tuning {
    /// The speeds of the slide and of the push off the wall.
    #[inline]
    pub(super) fn walls(&self) -> Option<(f32, f32)> {
        self.slide_speed.get().map(|slide| (slide, self.push_speed))
    }

    #[inline]
    pub(super) fn button(&self) -> ActionId {
        ActionId::new(self.button_bit.trailing_zeros() as u8).unwrap_or(Button::Jump.id())
    }

    #[inline(always)]
    pub(super) fn row(&self, number: usize) -> Row {
        bytemuck::cast_ref::<_, [i32; 15]>(self).as_chunks().0[number]
    }
}

/// The bits of [`State::switches`].
pub(super) mod switch {
    pub(crate) const JUMPED: u32 = 1 << 0;
    pub(crate) const AIRBORNE: u32 = 1 << 1;
    pub(crate) const CLIMBING: u32 = 1 << 2;
    pub(crate) const SLIDING: u32 = 1 << 3;
    /// It takes no ladder until the stick is let go or the ladder is left.
    pub(crate) const HAS_LET_GO: u32 = 1 << 4;
}

/// Each count is the ticks for which something still holds.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "StoredState", into = "StoredState")]
#[repr(C)]
pub(super) struct State {
    pub(super) may_jump: u32,
    pub(super) wants_to_jump: u32,
    /// The vertical speed that the next tick should find, while it rises from a jump of its own.
    pub(super) rising: MaybeSpeed,
    switches: u32,

    pub(super) may_wall_jump: u32,
    pub(super) ignores_stick: u32,
    /// The vertical speed that its last tick on a ladder set.
    pub(super) climbed_at: MaybeSpeed,
    pub(super) wall_side: f32,
}

impl Default for State {
    fn default() -> Self {
        Self { rising: MaybeSpeed::NONE, climbed_at: MaybeSpeed::NONE, ..Self::zeroed() }
    }
}

impl State {
    #[inline]
    pub(super) fn is(&self, switch: u32) -> bool {
        self.switches & switch != 0
    }

    #[inline]
    pub(super) fn set(&mut self, switch: u32, on: bool) {
        self.switches = self.switches & !switch | if on { switch } else { 0 };
    }

    #[inline(always)]
    pub(super) fn row(&self, number: usize) -> Row {
        bytemuck::cast_ref::<_, [Row; 2]>(self)[number]
    }

    #[inline(always)]
    pub(super) fn set_first_row(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [Row; 2]>(self)[0] = row;
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Tuning")]
struct StoredTuning {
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
#[serde(rename = "State")]
struct StoredState {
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

impl From<Tuning> for StoredTuning {
    #[inline]
    fn from(tuning: Tuning) -> Self {
        converted!(Self {
            gait, air_control, jump_height, apex_seconds, least_jump_height, fall_gravity, fall_speed,
            coyote_seconds, buffer_seconds, corner_cells, climb_speed
        } from tuning, {
            walls: tuning.walls(),
            button: tuning.button(),
        })
    }
}

impl From<StoredTuning> for Tuning {
    fn from(stored: StoredTuning) -> Self {
        converted!(Self {
            gait, air_control, jump_height, apex_seconds, least_jump_height, fall_gravity, fall_speed,
            coyote_seconds, buffer_seconds, corner_cells, climb_speed
        } from stored, {
            slide_speed: stored.walls.map(|(slide, _)| slide).into(),
            push_speed: stored.walls.map_or(0.0, |(_, push)| push),
            button_bit: 1 << stored.button.index(),
        })
    }
}

impl From<State> for StoredState {
    #[inline]
    fn from(state: State) -> Self {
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

impl From<StoredState> for State {
    fn from(stored: StoredState) -> Self {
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

impl fmt::Debug for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        StoredTuning::from(*self).fmt(f)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        StoredState::from(*self).fmt(f)
    }
}
