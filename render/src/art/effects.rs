use glam::Vec2;
use quadrille_ecs::{Cosmetic, Frame, math, threads::share_each};

use crate::Rgba;

const SQUASH_HALF_LIFE: f32 = 0.06;
const BLINK_HALF_LIFE: f32 = 0.05;
/// Shakes and bumps are cut to this, and shakes and particles to the next, so that none outlasts its cause for good.
pub(crate) const MAX_CELLS: f32 = 1024.0;
pub(crate) const MAX_SECONDS: f32 = 60.0;

/// The share of something that is left after `seconds`.
pub(crate) fn decay(seconds: f32, half_life: f32) -> f32 {
    if half_life > 0.0 { math::pow(0.5, seconds / half_life) } else { 0.0 }
}

/// A tremor that is a function of its age, and so the same at any frame rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Tremor {
    cells: f32,
    seconds: f32,
    age: f32,
}

impl Tremor {
    /// A weaker one does not cut a stronger one short.
    pub(crate) fn start(&mut self, cells: f32, seconds: f32) {
        if cells.is_finite() && cells >= self.strength() {
            *self = Self { cells: cells.min(MAX_CELLS), seconds: seconds.clamp(0.0, MAX_SECONDS), age: 0.0 };
        }
    }

    pub(crate) fn advance(&mut self, dt: f32) {
        self.age += dt;
    }

    fn strength(&self) -> f32 {
        if self.age < self.seconds { self.cells * (1.0 - self.age / self.seconds) } else { 0.0 }
    }

    #[inline]
    pub(crate) fn offset(&self) -> Vec2 {
        match self.strength() {
            0.0 => Vec2::ZERO,
            strength => strength * Vec2::new(math::cos(67.0 * self.age), math::sin(0.3 + 103.0 * self.age)),
        }
    }
}

/// The cosmetic component for squash, blink and shake. Each fades by itself, as fast at any frame rate.
///
/// ```
/// # use quadrille_render::Effects;
/// let mut effects = Effects::default();
/// effects.squash(0.7); // on landing
/// assert_eq!(effects.scale().to_array(), [1.3, 0.7]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Effects {
    stretch: f32,
    blink: [u8; 4],
    blink_left: f32,
    shake: Tremor,
}

impl Cosmetic for Effects {}

impl Effects {
    /// Scales the height by this, from 0 to 2, and the width the other way. Above 1 it stretches.
    pub fn squash(&mut self, height: f32) {
        self.stretch = if height.is_nan() { 0.0 } else { height.clamp(0.0, 2.0) - 1.0 };
    }

    /// Floods the sprite with a color.
    pub fn blink(&mut self, color: impl Into<Rgba>) {
        // It starts above 1, to hold for a moment before it fades.
        (self.blink, self.blink_left) = (color.into().0, 2.0);
    }

    /// Trembles by up to `cells`, dying down over `seconds`: at most a minute.
    pub fn shake(&mut self, cells: f32, seconds: f32) {
        self.shake.start(cells, seconds);
    }

    /// What squash now does to the width and height.
    pub fn scale(&self) -> Vec2 {
        Vec2::new(1.0 - self.stretch, 1.0 + self.stretch)
    }

    /// The blink's color, with its strength now as the opacity.
    pub fn flood(&self) -> Rgba {
        Rgba(self.blink).with_alpha(self.blink_left.min(1.0) * f32::from(self.blink[3]) / 255.0)
    }

    /// The cells that shake now shifts it by.
    pub fn offset(&self) -> Vec2 {
        self.shake.offset()
    }

    #[inline]
    fn is_at_rest(&self) -> bool {
        self.stretch.to_bits() | self.blink_left.to_bits() | self.shake.seconds.to_bits() == 0
    }

    /// Keeps these shares of the squash and the blink.
    #[cold]
    fn fade(&mut self, squash: f32, blink: f32, dt: f32) {
        let settle = |value: f32| if value.abs() < 1e-3 { 0.0 } else { value };
        self.stretch = settle(self.stretch * squash);
        self.blink_left = settle(self.blink_left * blink);
        self.shake.advance(dt);
        if self.shake.strength() == 0.0 {
            self.shake = Tremor::default();
        }
    }
}

pub(crate) fn fade_effects(frame: &mut Frame<'_>) {
    let dt = frame.time().dt;
    let squash = decay(dt, SQUASH_HALF_LIFE);
    let blink = decay(dt, BLINK_HALF_LIFE);
    share_each::<Effects>(
        frame.world.edit_without_determinism(),
        #[inline(always)]
        |effects| {
            if !effects.is_at_rest() {
                effects.fade(squash, blink, dt);
            }
        },
    );
}
