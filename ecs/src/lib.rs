//! Quadrille's clock, phases, entity lifecycle, input and snapshots, on top of [`hecs`].
//!
//! Most games use it through the `quadrille` crate. Start at [`Game`]; [`Runner`] gives it frames.

mod checks;
mod commands;
mod destroyed;
mod events;
mod frame;
mod game;
mod input;
pub mod math;
mod name;
#[cfg(feature = "netplay")]
mod netplay;
mod replay;
mod requests;
mod resources;
mod rng;
mod runner;
mod scenes;
mod schedule;
mod snapshot;
mod spawns;
mod threads;
mod tick;
mod time;
mod timeline;
mod toolkit;
mod view;

pub use checks::{CheckError, check_frame_rates, check_replay, check_rollback};
pub use commands::Commands;
pub use destroyed::Destroyed;
pub use events::Events;
pub use frame::{Frame, FrameTime};
pub use game::{Game, GameBuilder, Plugin};
pub use input::{
    Action, ActionId, Button, Controller, Input, InputSource, Inputs, MAX_PLAYERS, Observation, Script,
};
pub use name::Name;
#[cfg(feature = "netplay")]
pub use netplay::{Netplay, NetplayError, NetplayStatus};
pub use replay::{Desync, Replay, ReplayError};
pub use requests::Request;
pub use resources::{Resources, ResourcesView};
pub use rng::Rng;
pub use runner::Runner;
pub use scenes::Scenes;
pub use schedule::{Phase, Stage, SystemInfo, SystemOptions};
pub use snapshot::{Checksum, Difference, Snapshot, SnapshotError, State};
pub use tick::Tick;
pub use time::{
    Clock, ClockSettings, Cooldowns, GameTime, HitStop, RealCooldowns, RealTime, SettingError, SlowMotion,
    SteadyTime, TickRate, TimerId, Timers,
};
pub use timeline::Timeline;
pub use toolkit::{
    ChargeCompleted, Charges, Damaged, Died, Life, StatusEnded, StatusStarted, Statuses, TimeToLive,
};
pub use view::{Cosmetic, CosmeticQuery, CosmeticWorld, WorldView};
