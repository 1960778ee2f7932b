//! Values that change over time.

mod ease;

pub use ease::{Curve, Ease};
use glam::Vec2;
use hecs::{Component, Entity};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    FrameTime, Tick, TimeScale,
    time::{has_passed, sane_seconds},
};

/// A value that a [`Tween`] can blend.
pub trait Tweenable: Copy {
    /// The value this share of the way to `to`. Some easings go a little outside 0 to 1.
    fn blend(self, to: Self, share: f32) -> Self;
}

impl Tweenable for f32 {
    fn blend(self, to: Self, share: f32) -> Self {
        self + (to - self) * share
    }
}

impl Tweenable for Vec2 {
    fn blend(self, to: Self, share: f32) -> Self {
        self + (to - self) * share
    }
}

/// A value that goes through a chain of others over time, with easing.
///
/// As a component, a `Tween<f32>` or a `Tween<Vec2>` runs on its entity's time and sends [`TweenEnded`]. Keep one
/// anywhere else, and [`advance`](Self::advance) it yourself. Seconds are clamped to 0 to a day, and NaN gives 0.
///
/// ```
/// # use quadrille_ecs::*;
/// let glow = Tween::new(0.0_f32).to(8.0, 1.0, Ease::In(Curve::Quad)).wait(0.5).yoyo().forever();
/// let mut game = Game::new(());
/// let lamp = game.spawn((glow,));
/// (0..30).for_each(|_| game.tick());
/// assert!((game.world().get::<&Tween>(lamp).unwrap().value() - 2.0).abs() < 1e-5);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Tween<T = f32> {
    start: T,
    legs: SmallVec<[Leg<T>; 2]>,
    delay: f32,
    /// `None` is for ever.
    rounds: Option<u32>,
    yoyo: bool,
    real_time: bool,
    backward: bool,
    /// The seconds since the start of the delay.
    elapsed: f64,
    /// Whether `advance` has reported the end that it is at.
    announced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Leg<T> {
    to: T,
    seconds: f32,
    ease: Ease,
}

/// The event of an entity's tween reaching its end, or its start if it is playing backward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TweenEnded {
    /// Whose.
    pub entity: Entity,
}

impl TweenEnded {
    /// The event for an entity, to send for a tween that you advance yourself.
    pub fn new(entity: Entity) -> Self {
        Self { entity }
    }
}

impl<T: Tweenable> Tween<T> {
    /// Starts at this value.
    pub fn new(start: T) -> Self {
        Self {
            start,
            legs: SmallVec::new(),
            delay: 0.0,
            rounds: Some(1),
            yoyo: false,
            real_time: false,
            backward: false,
            elapsed: 0.0,
            announced: false,
        }
    }

    /// Then goes to `value` in `seconds`. Call it again to chain another.
    pub fn to(mut self, value: T, seconds: f32, ease: Ease) -> Self {
        self.legs.push(Leg { to: value, seconds: sane_seconds(seconds), ease });
        self
    }

    /// Then stays where it is for `seconds`, in every round.
    pub fn wait(self, seconds: f32) -> Self {
        let value = self.last_value();
        self.to(value, seconds, Ease::Linear)
    }

    /// Starting only after `seconds`, once.
    pub fn delay(self, seconds: f32) -> Self {
        Self { delay: sane_seconds(seconds), ..self }
    }

    /// Playing this many rounds in all: at least one.
    pub fn repeat(self, rounds: u32) -> Self {
        Self { rounds: Some(rounds.max(1)), ..self }
    }

    /// Playing round after round without end.
    pub fn forever(self) -> Self {
        Self { rounds: None, ..self }
    }

    /// Going there and back again in each round.
    pub fn yoyo(self) -> Self {
        Self { yoyo: true, ..self }
    }

    /// Running on in pause and slow motion. This is for cosmetic tweens: ticks know no real time.
    pub fn real_time(self) -> Self {
        Self { real_time: true, ..self }
    }

    /// The value now.
    pub fn value(&self) -> T {
        let way = self.way_seconds();
        let round = self.round_seconds();
        let played = self.elapsed - f64::from(self.delay);
        if self.elapsed >= self.total_seconds() {
            return if self.yoyo { self.start } else { self.last_value() };
        }
        if played <= 0.0 || round == 0.0 {
            return self.start;
        }
        let into_round = played % round;
        self.value_along_legs(if into_round > way { round - into_round } else { into_round })
    }

    /// Whether it has reached its end, or its start if it is playing backward.
    pub fn is_done(&self) -> bool {
        if self.backward { self.elapsed <= 0.0 } else { self.elapsed >= self.total_seconds() }
    }

    /// Plays on toward its end, or with `false` back toward its start, from where it is: a door that opens and shuts.
    pub fn set_forward(&mut self, forward: bool) {
        if self.backward == forward {
            self.backward = !forward;
            self.announced = self.is_done();
        }
    }

    /// Jumps to this many seconds from its start, its delay included. 0 starts it again.
    pub fn seek(&mut self, seconds: f32) {
        self.elapsed = f64::from(sane_seconds(seconds)).min(self.total_seconds());
        self.announced = false;
    }

    /// Lets `dt` seconds pass. Returns true in the one call in which it ends.
    pub fn advance(&mut self, dt: f32) -> bool {
        let dt = f64::from(sane_seconds(dt));
        let total = self.total_seconds();
        if dt == 0.0 {
            return false;
        }
        self.elapsed = match self.backward {
            true if has_passed(dt, self.elapsed) => 0.0,
            true => self.elapsed - dt,
            false if has_passed(self.elapsed + dt, total) => total,
            false => self.elapsed + dt,
        };
        let was_announced = self.announced;
        self.announced = self.is_done();
        self.announced && !was_announced
    }

    /// Lets a frame pass, on game time or on [real time](Self::real_time): for menus and other cosmetics.
    pub fn advance_frame(&mut self, time: FrameTime) -> bool {
        self.advance(if self.real_time { time.real_dt } else { time.dt })
    }

    fn last_value(&self) -> T {
        self.legs.last().map_or(self.start, |leg| leg.to)
    }

    /// Through the legs once.
    fn way_seconds(&self) -> f64 {
        self.legs.iter().fold(0.0, |sum, leg| sum + f64::from(leg.seconds))
    }

    fn round_seconds(&self) -> f64 {
        self.way_seconds() * if self.yoyo { 2.0 } else { 1.0 }
    }

    fn total_seconds(&self) -> f64 {
        self.rounds
            .map_or(f64::INFINITY, |rounds| f64::from(self.delay) + self.round_seconds() * f64::from(rounds))
    }

    fn value_along_legs(&self, mut seconds: f64) -> T {
        let mut from = self.start;
        for leg in &self.legs {
            let length = f64::from(leg.seconds);
            if seconds < length {
                return from.blend(leg.to, leg.ease.at((seconds / length) as f32));
            }
            seconds -= length;
            from = leg.to;
        }
        from
    }
}

pub(crate) fn advance_tweens<T: Tweenable + Component>(tick: &mut Tick) {
    let dt = tick.dt();
    for (entity, tween, scale) in tick.world.query_mut::<(Entity, &mut Tween<T>, Option<&TimeScale>)>() {
        if tween.advance(dt * scale.map_or(1.0, TimeScale::get)) {
            tick.events.send(TweenEnded { entity });
        }
    }
}
