//! The current level in a saved game. The levels themselves are not saved: they come from the game that loads.

use std::{collections::BTreeSet, sync::Arc};

use quadrille_ecs::{Game, Name, ResourcesView};
use serde::{Deserialize, Serialize};

use super::{Arrival, Carried, CurrentLevel, LevelEntered, current::Visit};
use crate::ObjectKey;

#[derive(Serialize, Deserialize)]
struct SavedLevel {
    /// The save's own is of the levels that the game began with, and a hot reload may have changed those.
    fingerprint: u64,
    index: usize,
    next: Option<(usize, Arrival)>,
    visit: Visit,
    marks: Arc<BTreeSet<(ObjectKey, Option<Name>)>>,
}

pub(super) fn register(game: &mut Game) {
    game.register_saved::<Carried>("quadrille.Carried");
    game.register_saved::<LevelEntered>("quadrille.LevelEntered");
    game.register_saved::<ObjectKey>("quadrille.ObjectKey");
    game.register_saved_as("quadrille.CurrentLevel", to_saved, from_saved);
}

fn to_saved(current: &CurrentLevel) -> Result<SavedLevel, String> {
    let CurrentLevel { designs, index, next, visit, marks } = current.clone();
    Ok(SavedLevel { fingerprint: designs.project.fingerprint(), index, next, visit, marks })
}

fn from_saved(saved: SavedLevel, running: ResourcesView<'_>) -> Result<CurrentLevel, String> {
    let SavedLevel { fingerprint, index, next, visit, marks } = saved;
    let designs = running.try_get::<CurrentLevel>().ok_or("the game has no levels")?.designs.clone();
    if fingerprint != designs.project.fingerprint() {
        return Err("the levels have changed since the game was saved".into());
    }
    let furthest = next.map_or(index, |(next, _)| next.max(index));
    if furthest >= designs.project.levels().len() {
        return Err("it is in a level that is not there".into());
    }
    Ok(CurrentLevel { designs, index, next, visit, marks })
}
