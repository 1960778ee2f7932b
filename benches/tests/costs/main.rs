//! What can be said of the engine's costs without a clock.

mod harness;
mod memory;
