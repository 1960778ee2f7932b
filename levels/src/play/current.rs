use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use glam::DVec2;
use quadrille_physics::TileMap;
use serde::{Serialize, Serializer};

use crate::{Level, Project, TileRules};

/// The resource that says which of a project's [`Levels`](crate::Levels) is being played, and asks for another.
///
/// A change is made as the tick ends, or the next one if it was asked for between ticks.
#[derive(Clone)]
pub struct CurrentLevel {
    pub(super) shelf: Arc<Shelf>,
    pub(super) index: usize,
    pub(super) next: Option<(usize, Arrival)>,
}

/// What no tick changes, so snapshots share it.
pub(super) struct Shelf {
    pub(super) project: Project,
    rules: TileRules,
    maps: Vec<OnceLock<TileMap>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) enum Arrival {
    Placed,
    /// With the cells to add to every carried position.
    Walked(DVec2),
    /// The level was edited under the game.
    Reloaded,
}

/// The event of a level starting, or starting again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LevelEntered {
    /// Whether a player walked in from a neighbor.
    pub walked: bool,
}

impl CurrentLevel {
    pub(super) fn new(project: Project, rules: TileRules) -> Self {
        let maps = vec![OnceLock::new(); project.levels().len()];
        Self { shelf: Arc::new(Shelf { project, rules, maps }), index: 0, next: None }
    }

    /// The level as it was designed.
    pub fn level(&self) -> &Level {
        &self.project().levels()[self.index]
    }

    /// All the levels.
    pub fn project(&self) -> &Project {
        &self.shelf.project
    }

    /// Starts the level afresh, tiles included.
    pub fn restart(&mut self) {
        self.next = Some((self.index, Arrival::Placed));
    }

    /// Goes to the level with this name or id. Returns false, and stays, if there is none.
    pub fn go_to(&mut self, name_or_id: &str) -> bool {
        let index = self.project().index_of(name_or_id);
        index.inspect(|index| self.next = Some((*index, Arrival::Placed))).is_some()
    }

    /// Plays on in the level of the same id, which restarts only if it would play differently.
    #[cfg(feature = "hot-reload")]
    pub(super) fn swap(&mut self, project: Project) {
        let find = |index: usize| project.index_of(self.project().levels()[index].id());
        let (same, next) =
            (find(self.index), self.next.and_then(|(index, arrival)| Some((find(index)?, arrival))));
        let restart = match same {
            Some(index) if project.levels()[index].fingerprint() == self.level().fingerprint() => None,
            Some(index) => Some((index, Arrival::Reloaded)),
            None => Some((0, Arrival::Placed)),
        };
        let rules = self.shelf.rules.clone();
        *self = Self { index: same.unwrap_or(0), next: next.or(restart), ..Self::new(project, rules) };
    }

    pub(super) fn arrive(&mut self) -> Option<Arrival> {
        let arrival;
        (self.index, arrival) = self.next.take()?;
        Some(arrival)
    }

    pub(super) fn fresh_map(&self) -> TileMap {
        self.shelf.map(self.index).clone()
    }
}

impl Shelf {
    pub(super) fn map(&self, index: usize) -> &TileMap {
        self.maps[index].get_or_init(|| self.project.levels()[index].tile_map(&self.rules))
    }
}

/// Only what a checksum needs.
impl Serialize for CurrentLevel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.index, self.next).serialize(serializer)
    }
}

impl fmt::Debug for CurrentLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CurrentLevel").field("level", self.level()).field("next", &self.next).finish()
    }
}
