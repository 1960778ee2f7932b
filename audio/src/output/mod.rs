//! Getting the mix to the speakers. Each system has a `Device` with the same three functions:
//!
//! - `open` starts to play a [`Mix`](crate::Mix), and returns at once.
//! - `tend` is called each frame. An error says why there is no device, and is final.
//! - `awaits_gesture` says that a browser allows no sound yet.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(any(unix, windows), not(target_os = "macos")))]
mod thread;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(target_os = "macos")]
pub(crate) use macos::Device;
#[cfg(all(any(unix, windows), not(target_os = "macos")))]
pub(crate) use thread::Device;
#[cfg(target_arch = "wasm32")]
pub(crate) use web::{Device, warn};

/// `eprintln!` would panic on a closed pipe.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn warn(message: &str) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "warning: {message}");
}
