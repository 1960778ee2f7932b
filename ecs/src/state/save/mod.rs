//! The whole simulation as bytes that another process can load. `docs/save-format.md` has the format.

pub(crate) mod codec;
pub(crate) mod envelope;
mod error;
mod message_pack;
mod read;
mod senders;
pub mod unhashed;
mod write;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

pub use self::error::SaveError;
use crate::{Input, MAX_PLAYERS, Rng, time::timers::SavedTimers};

const MAGIC: &[u8; 8] = b"QUADSAVE";

/// What is in the envelope.
#[derive(Serialize, Deserialize)]
struct Contents<'a> {
    game: String,
    level_fingerprint: u64,
    tick: u64,
    rng: Rng,
    inputs: [Input; MAX_PLAYERS],
    timers: SavedTimers,
    /// Every type that the game could save. A resource that is not among them is one that it has gained since.
    types: Vec<String>,
    /// The systems of a tick, in order.
    systems: Vec<String>,
    /// In hecs's order, empty ones included: that order is the order of every later query.
    #[serde(borrow)]
    archetypes: Vec<Archetype<'a>>,
    /// The handles that will be used again, as `entities` has them.
    #[serde(borrow, with = "serde_bytes")]
    free: Cow<'a, [u8]>,
    #[serde(borrow)]
    resources: Vec<Values<'a>>,
    #[serde(borrow)]
    events: Vec<Events<'a>>,
}

/// The entities that have one set of components.
#[derive(Serialize, Deserialize)]
struct Archetype<'a> {
    /// Eight bytes each.
    #[serde(borrow, with = "serde_bytes")]
    entities: Cow<'a, [u8]>,
    #[serde(borrow)]
    columns: Vec<Values<'a>>,
}

/// Values of one type, one after another.
#[derive(Serialize, Deserialize)]
struct Values<'a> {
    name: String,
    #[serde(borrow, with = "serde_bytes")]
    bytes: Cow<'a, [u8]>,
}

/// Those that some system has yet to read.
#[derive(Serialize, Deserialize)]
struct Events<'a> {
    /// For each, the turn in the last tick in which it was sent.
    turns: Vec<u64>,
    #[serde(borrow)]
    values: Values<'a>,
}
