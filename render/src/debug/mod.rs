//! The debug overlay: readings, hitboxes, an inspector, and a bar for moving through time.

mod overlay;
mod panel;
mod transport;

pub use overlay::DebugOverlay;
