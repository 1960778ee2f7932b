//! Snapshots, rollback, replays, rewinding and netplay.

mod bad_replays;
mod brains;
mod checks;
mod disposal;
mod effects;
#[cfg(feature = "netplay")]
mod netplay;
mod playback;
mod recording;
mod rewinding;
mod rollback;
mod snapshots;
mod support;
