//! The ticks that led here: rewinding, replays and netplay.

#[cfg(feature = "netplay")]
pub(crate) mod netplay;
pub(crate) mod replay;
pub(crate) mod timeline;
