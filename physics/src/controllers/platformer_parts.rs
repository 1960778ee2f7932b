//! What a [`Platformer`](super::Platformer) holds. In memory it is plain words, in the rows of four that the vector
//! controller loads.

use bytemuck::{Pod, Zeroable};
use quadrille_ecs::{Action, ActionId, Button};
use serde::{Deserialize, Serialize};

use super::{Gait, platformer_stored as stored};
use crate::lanes::{MAX_LANES, Row};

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
#[serde(from = "stored::Tuning", into = "stored::Tuning")]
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
    /// It fills the widest lanes, which compare two tunings at once.
    pub(super) spare: u32,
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
    pub(super) fn words(&self) -> &[u32; MAX_LANES] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub(super) fn row(&self, number: usize) -> Row {
        bytemuck::cast_ref::<_, [Row; 4]>(self)[number]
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
#[serde(from = "stored::State", into = "stored::State")]
#[repr(C)]
pub(super) struct State {
    pub(super) may_jump: u32,
    pub(super) wants_to_jump: u32,
    /// The vertical speed that the next tick should find, while it rises from a jump of its own.
    pub(super) rising: MaybeSpeed,
    pub(super) switches: u32,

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
    pub(super) fn set_first_row(&mut self, row: Row) {
        bytemuck::cast_mut::<_, [Row; 2]>(self)[0] = row;
    }
}
