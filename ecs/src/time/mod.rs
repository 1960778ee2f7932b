//! The clock, and everything that counts on it.

mod clock;
mod cooldowns;
mod pace;
mod rate;
pub(crate) mod scale;
mod steady;
pub(crate) mod timers;

pub use clock::{Clock, ClockSettings, SettingError};
pub(crate) use cooldowns::FINE_RATE;
pub use cooldowns::{Cooldowns, GameTime, RealCooldowns, RealTime};
pub(crate) use pace::Pace;
pub use pace::{HitStop, SlowMotion};
pub use rate::TickRate;
pub(crate) use rate::{has_passed, sane_seconds};
pub use scale::TimeScale;
pub use steady::SteadyTime;
pub use timers::{TimerId, Timers};
