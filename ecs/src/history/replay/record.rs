//! What chunks hold, in postcard's encoding. The order of fields and variants is the file format.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::ReplayError;
use crate::{Checksum, Game, Input, SnapshotError, game::requests::EncodedRequest};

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
    pub(crate) fn of(game: &Game, setup: &str) -> Result<Self, SnapshotError> {
        Ok(Self {
            game_id: game.id.clone(),
            hz: game.rate().hz(),
            seed: game.seed,
            level_fingerprint: game.level_fingerprint,
            first_tick: game.tick_count(),
            first_checksum: game.checksum()?,
            setup: setup.into(),
        })
    }

    /// Refuses a game that starts otherwise, naming the most telling difference.
    pub(crate) fn admit(&self, game: &Game) -> Result<(), ReplayError> {
        let mut pairs = self.facts().into_iter().zip(Self::of(game, "")?.facts());
        match pairs.find(|(recorded, here)| recorded != here) {
            Some(((what, recorded), (_, here))) => Err(ReplayError::Mismatch { what, recorded, here }),
            None => Ok(()),
        }
    }

    fn facts(&self) -> [(&'static str, String); 5] {
        [
            ("game", format!("the id {:?}", self.game_id)),
            ("tick rate", format!("{} Hz", self.hz)),
            ("level", format!("the fingerprint {:016x}", self.level_fingerprint)),
            ("seed", self.seed.to_string()),
            ("starting state", format!("the checksum {} at tick {}", self.first_checksum, self.first_tick)),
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
