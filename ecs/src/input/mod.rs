//! What players do, from the source that yields it to the component that an entity reads.

mod action;
mod controller;
mod source;
mod value;

pub use action::{Action, ActionId, Button};
pub use controller::Controller;
pub(crate) use controller::fill_controllers;
pub use source::{InputSource, Inputs, Observation, Script};
pub use value::{Input, MAX_PLAYERS};
