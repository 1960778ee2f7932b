use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use quadrille_ecs::{Name, TickRate, math};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    Body,
    body::{Raw, flag},
    lanes::{Lanes, Simd},
};

/// A speed under this many cells a second becomes 0: gameBase's 0.0005 a tick at 30 Hz.
pub(crate) const REST_SPEED: f32 = 0.015;
/// A speed that grows by less than this in a tick might be cut back to 0 every time, by friction and [`REST_SPEED`].
const GENTLE_SPEED: f32 = 2.0 * REST_SPEED;
/// Takes the place of [`REST_SPEED`] while a speed is building up gently.
const CREEP_SPEED: f32 = 1e-6;
/// The rate at which a friction is held until a tick converts it.
const REFERENCE_HZ: f32 = 30.0;

/// How fast a velocity fades. It feels the same at any tick rate.
///
/// ```
/// # use quadrille_physics::*;
/// # use quadrille_ecs::TickRate;
/// let floor = Friction::half_life(0.13);
/// let air = Friction::per_tick(0.94, TickRate::HZ_30);
/// let body = Body::at(Position::new(4.0, 4.0)).friction(floor, air);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Friction(f32);

impl<'de> serde::Deserialize<'de> for Friction {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f32::deserialize(deserializer)? {
            share @ 0.0..=1.0 => Ok(Self::kept(share)),
            _ => Err(serde::de::Error::custom("a friction keeps from 0 to 1 of a speed")),
        }
    }
}

impl Friction {
    /// It never fades.
    pub const NONE: Self = Self(1.0);
    /// gameBase's friction on the base velocity: 0.82 is kept each tick at 30 Hz.
    pub const BASE: Self = Self(0.82);
    /// gameBase's friction on the bump velocity: 0.93 is kept each tick at 30 Hz.
    pub const BUMP: Self = Self(0.93);

    /// The speed halves every `seconds`.
    pub fn half_life(seconds: f32) -> Self {
        Self::kept(math::pow(0.5, 1.0 / (seconds.max(0.0) * REFERENCE_HZ)))
    }

    /// What a game at `rate` gets by multiplying the speed by `kept`, from 0 to 1, every tick.
    pub fn per_tick(kept: f32, rate: TickRate) -> Self {
        Self::kept(math::pow(kept.clamp(0.0, 1.0), rate.hz() as f32 / REFERENCE_HZ))
    }

    fn kept(share: f32) -> Self {
        Self(if share.is_nan() { 1.0 } else { share.abs() })
    }
}

/// The share of a speed that one tick keeps. A body does not know its game's rate, so a new friction waits with
/// its sign bit set, and the next tick converts it once.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Kept(f32);

impl From<Friction> for Kept {
    fn from(Friction(share): Friction) -> Self {
        Self(if share == 1.0 { share } else { -share })
    }
}

impl Kept {
    #[inline]
    fn fade(&mut self, speed: &mut f32, gently: bool, pace: Pace) {
        if self.0.is_sign_negative() {
            self.convert(pace.rate);
        }
        *speed *= if pace.scale == 1.0 { self.0 } else { math::pow(self.0, pace.scale) };
        if speed.abs() < if gently { CREEP_SPEED } else { REST_SPEED } {
            *speed = 0.0;
        }
    }

    #[cold]
    fn convert(&mut self, rate: TickRate) {
        self.0 = math::pow(-self.0, REFERENCE_HZ / rate.hz() as f32);
    }
}

/// How much time passes for a body in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) rate: TickRate,
    /// Its [`TimeScale`](quadrille_ecs::TimeScale).
    pub(crate) scale: f32,
    pub(crate) dt: f32,
}

impl Pace {
    #[inline]
    pub(crate) fn new(rate: TickRate, scale: f32) -> Self {
        Self { rate, scale, dt: rate.dt() * scale }
    }
}

/// Whether it is under [`GENTLE_SPEED`], and not 0.
#[inline(always)]
pub(crate) fn is_gentle(speed: f32) -> bool {
    // With the sign shifted out, floats compare as their bits do. Zero wraps round to the greatest.
    (speed.to_bits() << 1).wrapping_sub(1) < (GENTLE_SPEED.to_bits() << 1) - 1
}

/// A mask of the lanes for which [`is_gentle`] holds.
#[inline(always)]
pub(crate) fn are_gentle<S: Simd>(speeds: Lanes<S>) -> Lanes<S> {
    speeds.magnitude().exceeds(0) & speeds.magnitude().float_is_below(GENTLE_SPEED)
}

/// Whether a change of speed is the first step of a gentle acceleration. Every setter asks, so the test that nearly
/// all fail comes first.
#[inline(always)]
pub(crate) fn starts_gently(old: f32, new: f32) -> bool {
    if !is_gentle(new) {
        return false;
    }
    std::hint::cold_path();
    old == 0.0
}

/// The same for both axes at once. The sliver of sideways speed in a shot or a knock is no acceleration.
#[inline(always)]
pub(crate) fn vector_starts_gently(old: Vec2, new: Vec2) -> bool {
    starts_gently(old.x, new.x) && (new.y - old.y).abs() < GENTLE_SPEED
        || starts_gently(old.y, new.y) && (new.x - old.x).abs() < GENTLE_SPEED
}

impl Body {
    /// Applies a tick's friction, and brings what is all but still to rest.
    #[inline]
    pub(crate) fn fade(&mut self, pace: Pace) {
        let gently = self.has(flag::GENTLE);
        let Raw { speed, bump, speed_kept, bump_kept, gravity, .. } = &mut self.0;
        speed_kept[0].fade(&mut speed[0], gently, pace);
        speed_kept[1].fade(&mut speed[1], gently || is_gentle(*gravity * pace.dt), pace);
        bump_kept[0].fade(&mut bump[0], gently, pace);
        bump_kept[1].fade(&mut bump[1], gently, pace);
        if gently && !speed.iter().chain(&*bump).copied().any(is_gentle) {
            self.0.flags &= !flag::GENTLE;
        }
    }
}

/// A component of more velocities for a [`Body`], such as wind or a conveyor, beside its base and bump.
///
/// They all add up to move it, and each fades by its own friction. A wall stops them all.
///
/// ```
/// # use quadrille_physics::*;
/// # use glam::vec2;
/// let mut extra = Velocities::default().with("wind", Friction::NONE, Friction::NONE);
/// extra.set("wind", vec2(3.0, 0.0));
/// assert_eq!(extra.sum(), vec2(3.0, 0.0));
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Velocities(SmallVec<[Velocity; 2]>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Velocity {
    name: Name,
    speed: Vec2,
    kept: [Kept; 2],
    /// As a body's [`flag::GENTLE`]. Left out of checksums unless it is set.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    gentle: bool,
}

impl Velocities {
    /// Adds a velocity, at rest, with its friction on each axis.
    #[must_use]
    pub fn with(mut self, name: &str, friction_x: Friction, friction_y: Friction) -> Self {
        self.entry(name).kept = [friction_x.into(), friction_y.into()];
        self
    }

    /// Sets one, in cells a second. A new name has no friction.
    #[inline]
    pub fn set(&mut self, name: &str, speed: Vec2) {
        let velocity = self.entry(name);
        velocity.gentle |= vector_starts_gently(velocity.speed, speed);
        velocity.speed = speed;
    }

    /// One, in cells a second.
    #[inline]
    pub fn get(&self, name: &str) -> Vec2 {
        self.0.iter().find(|velocity| velocity.name.is(name)).map_or(Vec2::ZERO, |velocity| velocity.speed)
    }

    /// All of them added up.
    #[inline]
    pub fn sum(&self) -> Vec2 {
        self.0.iter().map(|velocity| velocity.speed).sum()
    }

    /// Clears all of them, and the body's own two.
    pub fn stop(&mut self, body: &mut Body) {
        self.speeds().for_each(|speed| *speed = Vec2::ZERO);
        body.stop();
    }

    #[inline]
    fn entry(&mut self, name: &str) -> &mut Velocity {
        match self.0.iter().position(|velocity| velocity.name.is(name)) {
            Some(at) => &mut self.0[at],
            None => self.add(name),
        }
    }

    #[cold]
    fn add(&mut self, name: &str) -> &mut Velocity {
        let at = self.0.len();
        self.0.push(Velocity {
            name: Name::new(name),
            speed: Vec2::ZERO,
            kept: [Friction::NONE.into(); 2],
            gentle: false,
        });
        &mut self.0[at]
    }

    pub(crate) fn speeds(&mut self) -> impl Iterator<Item = &mut Vec2> {
        self.0.iter_mut().map(|velocity| &mut velocity.speed)
    }

    pub(crate) fn fade(&mut self, pace: Pace) {
        for Velocity { speed, kept: [x, y], gentle, .. } in &mut self.0 {
            x.fade(&mut speed.x, *gentle, pace);
            y.fade(&mut speed.y, *gentle, pace);
            *gentle = *gentle && (is_gentle(speed.x) || is_gentle(speed.y));
        }
    }
}
