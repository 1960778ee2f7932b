//! What chunks hold, in postcard's encoding. The order of fields and variants is the file format.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::ReplayError;
use crate::{
    Checksum, Input, SnapshotError,
    simulation::{Simulation, requests::EncodedRequest},
    state::checksum::Encoding,
};

const LEVEL: &str = "level";
const STARTING_STATE: &str = "starting state";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(super) game_id: String,
    pub(super) hz: u32,
    pub(super) seed: u64,
    level_fingerprint: u64,
    pub(super) first_tick: u64,
    first_checksum: Checksum,
    pub(super) setup: String,
}

impl Header {
    pub(crate) fn of(sim: &Simulation, setup: &str) -> Result<Self, SnapshotError> {
        Ok(Self {
            game_id: sim.identity.id.to_string(),
            hz: sim.tick.rate.hz(),
            seed: sim.identity.seed,
            level_fingerprint: sim.identity.level_fingerprint,
            first_tick: sim.tick.number,
            first_checksum: sim.checksum()?,
            setup: setup.into(),
        })
    }

    /// Refuses a game that starts otherwise, naming the most telling difference. With no encoding to check by, it does
    /// not look at the hashes.
    pub(super) fn admit(&self, sim: &Simulation, checked_by: Option<Encoding>) -> Result<(), ReplayError> {
        let mut here = Self::of(sim, "")?;
        match checked_by {
            Some(encoding) => here.first_checksum = sim.checksum_in(encoding)?,
            None => {
                here.first_checksum = self.first_checksum;
                here.level_fingerprint = self.level_fingerprint;
            }
        }
        let earlier_release = checked_by.is_some_and(|encoding| encoding != Encoding::CURRENT);
        let mut pairs = self.facts().into_iter().zip(here.facts());
        match pairs.find(|(recorded, here)| recorded != here) {
            Some(((what, recorded), (_, here))) => {
                // Only a hash can differ because the engine does.
                let earlier_release = earlier_release && [LEVEL, STARTING_STATE].contains(&what);
                Err(ReplayError::Mismatch { what, recorded, here, earlier_release })
            }
            None => Ok(()),
        }
    }

    fn facts(&self) -> [(&'static str, String); 5] {
        [
            ("game", format!("the id {:?}", self.game_id)),
            ("tick rate", format!("{} Hz", self.hz)),
            (LEVEL, format!("the fingerprint {:016x}", self.level_fingerprint)),
            ("seed", self.seed.to_string()),
            (STARTING_STATE, format!("the checksum {} at tick {}", self.first_checksum, self.first_tick)),
        ]
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    /// This many ticks for each digest, which is the low 16 bits of the checksum after them.
    CheckedTicks(u16, Vec<[u8; 2]>),
    /// This many ticks with no digest.
    Ticks(u16),
    /// A player's input from the next tick on, where keys can give it: `player * 9 + direction`, and the buttons.
    Keys(u8, u32),
    /// Any other input.
    Input(u8, Input),
    Request(EncodedRequest),
    /// The whole checksum at this point.
    Checksum([u8; 8]),
    /// Keep only this many steps: the game went back, and plays on from there.
    Rewind(u64),
    End,
}

const DIRECTIONS: u8 = 9;

impl Record {
    pub(super) fn input(player: u8, input: Input) -> Self {
        let mut codes = player * DIRECTIONS..(player + 1) * DIRECTIONS;
        match codes.find(|code| Self::keys(*code, input.buttons).1 == input) {
            Some(code) => Self::Keys(code, input.buttons),
            None => Self::Input(player, input),
        }
    }

    /// The player and the input that a [`Record::Keys`] stands for.
    pub(super) fn keys(code: u8, buttons: u32) -> (u8, Input) {
        let stick = Vec2::from([code % 3, code / 3 % 3].map(|axis| f32::from(axis) - 1.0));
        let mut input = Input::default().with_stick(stick);
        input.buttons = buttons;
        (code / DIRECTIONS, input)
    }
}
