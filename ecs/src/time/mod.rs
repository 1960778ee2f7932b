//! The clock, and everything that counts on it.

mod clock;
mod cooldowns;
mod pace;
mod rate;
mod steady;
mod timers;

pub use clock::{Clock, ClockSettings, SettingError};
pub(crate) use cooldowns::FINE_RATE;
pub use cooldowns::{Cooldowns, GameTime, RealCooldowns, RealTime};
pub(crate) use pace::Pace;
pub use pace::{HitStop, SlowMotion};
pub use rate::TickRate;
pub use steady::SteadyTime;
pub use timers::{TimerId, Timers};
