use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use quadrille_ecs::{Name, TickRate, math};
use serde::Serialize;
use smallvec::SmallVec;

use crate::Body;

/// A speed under this many cells a second becomes 0: gameBase's 0.0005 a tick at 30 Hz.
pub(crate) const REST_SPEED: f32 = 0.015;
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
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize)]
#[repr(transparent)]
pub(crate) struct Kept(f32);

impl From<Friction> for Kept {
    fn from(Friction(share): Friction) -> Self {
        Self(if share == 1.0 { share } else { -share })
    }
}

impl Kept {
    #[inline]
    pub(crate) fn fade(&mut self, speed: &mut f32, rate: TickRate) {
        if self.0.is_sign_negative() {
            self.convert(rate);
        }
        *speed = faded(*speed, self.0);
    }

    #[cold]
    fn convert(&mut self, rate: TickRate) {
        self.0 = math::pow(-self.0, REFERENCE_HZ / rate.hz() as f32);
    }
}

#[inline(always)]
pub(crate) fn faded(speed: f32, kept: f32) -> f32 {
    let speed = speed * kept;
    if speed.abs() < REST_SPEED { 0.0 } else { speed }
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
#[derive(Clone, Debug, Default, Serialize)]
pub struct Velocities(SmallVec<[Velocity; 2]>);

#[derive(Clone, Debug, Serialize)]
struct Velocity {
    name: Name,
    speed: Vec2,
    kept: [Kept; 2],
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
        self.entry(name).speed = speed;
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
        self.0.push(Velocity { name: Name::new(name), speed: Vec2::ZERO, kept: [Friction::NONE.into(); 2] });
        &mut self.0[at]
    }

    pub(crate) fn speeds(&mut self) -> impl Iterator<Item = &mut Vec2> {
        self.0.iter_mut().map(|velocity| &mut velocity.speed)
    }

    pub(crate) fn fade(&mut self, rate: TickRate) {
        for Velocity { speed, kept: [x, y], .. } in &mut self.0 {
            x.fade(&mut speed.x, rate);
            y.fade(&mut speed.y, rate);
        }
    }
}
