//! What players do, from the source that yields it to the component that an entity reads.

mod action;
mod brain;
mod controller;
mod possession;
mod source;
mod value;

pub use action::{Action, ActionId, Button};
pub use brain::{Autopilot, Brain};
pub use controller::Controller;
pub(crate) use controller::fill_controllers;
pub use possession::Possess;
pub(crate) use possession::Possessions;
pub use source::{InputSource, Inputs, Observation, Script};
pub use value::{Input, MAX_PLAYERS};
