use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::clock::SettingError;

/// The longest cooldown, timer or lifetime, in seconds: a day. Longer ones are cut to it.
pub(crate) const MAX_SECONDS: f32 = 86_400.0;

/// Ticks a second, from 1 to 1,000.
///
/// ```
/// # use quadrille_ecs::TickRate;
/// assert_eq!(TickRate::HZ_60.ticks(0.1), 6);
/// assert!(TickRate::new(0).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct TickRate(u16);

impl<'de> Deserialize<'de> for TickRate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(u16::deserialize(deserializer)?.into()).map_err(D::Error::custom)
    }
}

impl TickRate {
    /// gameBase's rate.
    pub const HZ_30: Self = Self(30);
    /// The default.
    pub const HZ_60: Self = Self(60);

    /// # Errors
    /// If `hz` is not within 1 to 1,000.
    pub fn new(hz: u32) -> Result<Self, SettingError> {
        SettingError::check("tick rate", hz.into(), 1.0, 1000.0)?;
        Ok(Self(hz as u16))
    }

    /// Ticks a second.
    #[inline]
    pub fn hz(self) -> u32 {
        self.0.into()
    }

    /// Seconds a tick.
    #[inline]
    pub fn dt(self) -> f32 {
        1.0 / f32::from(self.0)
    }

    /// The nearest whole number of ticks: at least one, at most a day's worth.
    #[inline]
    pub fn ticks(self, seconds: f32) -> u32 {
        whole_units(seconds, self.0)
    }
}

impl Default for TickRate {
    fn default() -> Self {
        Self::HZ_60
    }
}

#[inline]
pub(crate) fn whole_units(seconds: f32, per_second: u16) -> u32 {
    // NaN fails the comparison and casts to 0, so it lasts one unit.
    let seconds = if seconds > MAX_SECONDS { MAX_SECONDS } else { seconds };
    ((seconds * f32::from(per_second) + 0.5) as i32).max(1) as u32
}

/// From 0 to a day. NaN gives 0.
#[inline]
pub(crate) fn sane_seconds(seconds: f32) -> f32 {
    if seconds > 0.0 { seconds.min(MAX_SECONDS) } else { 0.0 }
}

/// Whether a sum of ticks has reached `seconds`. Both come from rounded `f32`s, which must not cost a tick more.
#[inline]
pub(crate) fn has_passed(elapsed: f64, seconds: f64) -> bool {
    elapsed >= seconds * (1.0 - 2.0 * f64::from(f32::EPSILON)) - 1e-6
}
