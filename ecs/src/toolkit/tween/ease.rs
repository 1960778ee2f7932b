use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

use crate::math;

/// How a [`Tween`](crate::Tween) gathers and loses speed. Every easing gives the same bits on every machine.
///
/// ```
/// # use quadrille_ecs::{Curve, Ease};
/// assert_eq!(Ease::In(Curve::Quad).at(0.5), 0.25);
/// assert_eq!(Ease::Out(Curve::Quad).at(0.5), 0.75);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ease {
    /// At one speed.
    #[default]
    Linear,
    /// Slow at the start.
    In(Curve),
    /// Slow at the end.
    Out(Curve),
    /// Slow at both.
    InOut(Curve),
}

/// The shape of an [`Ease`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Curve {
    /// A quarter of a wave: the gentlest.
    Sine,
    /// The square.
    Quad,
    /// The cube.
    Cubic,
    /// The fourth power.
    Quart,
    /// The fifth power.
    Quint,
    /// Doubles ten times.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// Overshoots by a tenth.
    Back,
    /// Overshoots and swings, as a spring does.
    Elastic,
    /// Rebounds three times, as a ball does.
    Bounce,
}

impl Ease {
    /// The share of the way that it has come at this share of the time: exactly 0 up to 0, and 1 from 1 on.
    pub fn at(self, time: f32) -> f32 {
        if time.is_nan() || time <= 0.0 {
            return 0.0;
        }
        match self {
            _ if time >= 1.0 => 1.0,
            Self::Linear => time,
            Self::In(curve) => curve.ease_in(time),
            Self::Out(curve) => 1.0 - curve.ease_in(1.0 - time),
            Self::InOut(curve) if time < 0.5 => curve.ease_in(2.0 * time) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * time) / 2.0,
        }
    }
}

impl Curve {
    fn ease_in(self, t: f32) -> f32 {
        /// Makes the overshoot a tenth.
        const PULL_BACK: f32 = 1.70158;
        /// Of the whole time.
        const SWING: f32 = 0.3;
        match self {
            Self::Sine => 1.0 - math::cos(t * FRAC_PI_2),
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => t * t * t * t,
            Self::Quint => t * t * t * t * t,
            Self::Expo => (math::pow(1024.0, t) - 1.0) / 1023.0,
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => t * t * (t + PULL_BACK * (t - 1.0)),
            Self::Elastic => Self::Expo.ease_in(t) * math::cos((1.0 - t) * TAU / SWING),
            Self::Bounce => ball_height(1.0 - t),
        }
    }
}

/// The height of a ball that is dropped from 1, keeps half its speed at each bounce, and lands a fourth time at 1.
fn ball_height(time: f32) -> f32 {
    // In units of the first fall, the arcs last 1, 1, 1/2 and 1/4.
    let time = 2.75 * time;
    let (peak_time, peak) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.25),
        ..2.5 => (2.25, 0.0625),
        _ => (2.625, 0.015625),
    };
    peak - (time - peak_time) * (time - peak_time)
}
