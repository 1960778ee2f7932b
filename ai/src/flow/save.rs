//! A [`FlowField`] in checksums and in saved games.

use quadrille_physics::Position;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    FlowField, Stage,
    costs::Costs,
    spread::{Spread, Way},
};

/// The field with its work in progress, as a game must go on exactly as it would have.
#[derive(Serialize, Deserialize)]
struct Saved {
    budget: u32,
    costs: Costs,
    goals: Vec<Position>,
    ways: Vec<Way>,
    spread: Spread,
    stage: Stage,
    inputs_hash: u64,
}

/// A checksum gets only what it needs. A human-readable format, as a save is, gets all.
impl Serialize for FlowField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return (self.inputs_hash, &self.goals).serialize(serializer);
        }
        let Self { budget, costs, goals, ways, spread, stage, inputs_hash } = self.clone();
        Saved { budget, costs, goals, ways, spread, stage, inputs_hash }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FlowField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved { budget, costs, goals, ways, spread, stage, inputs_hash } =
            Saved::deserialize(deserializer)?;
        let is_whole = costs.is_whole() && ways.len() == costs.places();
        if !is_whole || stage == Stage::Spreading && !spread.fits(&costs) {
            return Err(D::Error::custom("the parts of its flow field do not fit together"));
        }
        Ok(Self { budget, costs, goals, ways, spread, stage, inputs_hash })
    }
}
