//! Quadrille's clock, phases, entity lifecycle, input and snapshots, on top of [`hecs`].
//!
//! Most games use it through the `quadrille` crate. Start at [`Game`]; [`Runner`] gives it frames.

mod diagnosis;
mod game;
mod history;
mod input;
mod loader;
pub mod math;
mod simulation;
mod state;
mod time;
mod toolkit;
mod world;

pub use diagnosis::{ActionUses, Mistake};
pub use game::frame::{Frame, FrameTime};
pub use game::runner::Runner;
pub use game::scenes::Scenes;
pub use game::{Game, GameBuilder, Plugin};
#[cfg(feature = "netplay")]
pub use history::netplay::{Netplay, NetplayError, NetplayStatus};
pub use history::replay::{Desync, Replay, ReplayError};
pub use history::timeline::Timeline;
pub use input::{
    Action, ActionId, Autopilot, Brain, Button, Controller, Input, InputSource, Inputs, MAX_PLAYERS,
    Observation, Possess, Script,
};
pub use loader::{Disk, Embedded, Loader};
pub use simulation::TimeJumped;
pub use simulation::requests::{Request, RequestDropped};
pub use simulation::schedule::{Phase, Stage, SystemInfo, SystemOptions};
pub use state::checks::{CheckError, check_frame_rates, check_replay, check_rollback};
pub use state::checksum::Checksum;
pub use state::error::SnapshotError;
pub use state::registry::State;
pub use state::snapshot::{Difference, Snapshot};
pub use time::{
    Clock, ClockSettings, Cooldowns, GameTime, HitStop, RealCooldowns, RealTime, SettingError, SlowMotion,
    SteadyTime, TickRate, TimeScale, TimerId, Timers,
};
pub use toolkit::{
    ChargeCompleted, Charges, Curve, Damaged, Died, Ease, Life, Sequence, StateMachine, StatusEnded,
    StatusStarted, Statuses, Steps, TimeToLive, Tween, TweenEnded, Tweenable,
};
#[doc(hidden)]
pub use world::census::Census;
pub use world::commands::Commands;
pub use world::destroyed::Destroyed;
pub use world::events::Events;
pub use world::name::Name;
pub use world::resources::{Resources, ResourcesView};
pub use world::rng::Rng;
pub use world::tick::Tick;
pub use world::view::{Cosmetic, CosmeticQuery, CosmeticWorld, WorldView};

/// For the engine's other crates, which give paths to a [`Loader`].
#[doc(hidden)]
pub mod paths {
    pub use crate::loader::{given, normalize};
}
pub use state::save::SaveError;

/// What the engine's other crates need for saved games and storage. It is no part of the public API.
#[doc(hidden)]
pub mod saving {
    pub use crate::state::save::{
        codec::{Packed, put_words, take_words},
        envelope::{Flaw, read_value, seal, unseal},
        unhashed,
    };
}

/// How the engine's other crates share their work among threads. It is no part of the public API.
#[doc(hidden)]
pub mod threads {
    pub use crate::world::threads::{BATCH, Report, Reports, share, share_backward, share_each, threads_for};
}

/// Prefetching, for the engine's other crates. It is no part of the public API.
#[doc(hidden)]
pub mod cache {
    pub use crate::world::cache::{prefetch, prefetch_all, prefetch_past};
}
