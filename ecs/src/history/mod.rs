//! The ticks that led here: rewinding, replays and netplay. Each borrows the simulation to move it.

#[cfg(feature = "netplay")]
pub(crate) mod netplay;
pub(crate) mod recording;
pub(crate) mod replay;
pub(crate) mod timeline;
