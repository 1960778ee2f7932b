use std::{
    collections::BTreeSet,
    fmt,
    sync::{Arc, OnceLock},
};

use hecs::Entity;
use quadrille_ecs::Name;
use quadrille_physics::{Body, Position, TileMap};
use serde::{Deserialize, Serialize, Serializer};

use super::crossing::{Crossing, Edge};
use crate::{Field, Level, Object, ObjectKey, Project, TileRules};

/// The resource that says which of a project's [`Levels`](crate::Levels) is being played, asks for another, and
/// remembers what has become of their objects.
///
/// A change is made as the tick ends, or the next one if it was asked for between ticks. With a
/// [transition](crate::Levels::transition), it is made once that covers the view.
#[derive(Clone)]
pub struct CurrentLevel {
    pub(super) designs: Arc<Designs>,
    pub(super) index: usize,
    pub(super) next: Option<(usize, Arrival)>,
    pub(super) visit: Visit,
    /// Snapshots share it until it changes.
    pub(super) marks: Arc<Marks>,
}

/// With no name, the object is removed.
type Marks = BTreeSet<(ObjectKey, Option<Name>)>;

/// Which objects are [removed](CurrentLevel::remove) or [marked](CurrentLevel::mark), to keep in a save file.
///
/// Unlike a whole saved game, it still loads after the levels have been edited. The default is a new game's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectMarks(Arc<Marks>);

/// What no tick changes, so snapshots share it.
pub(super) struct Designs {
    pub(super) project: Project,
    rules: TileRules,
    maps: Vec<OnceLock<TileMap>>,
    /// Half of the transition.
    pub(super) cover_ticks: u32,
}

/// What lasts only while the game is in one level.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Visit {
    /// The object at which it began, by its place in the level.
    pub(super) door: Option<usize>,
    /// The edge of the level before, if a player walked here.
    pub(super) came_by: Option<Edge>,
    /// How many ticks into the transition it is: up to `cover_ticks`, and down again.
    pub(super) cover: u32,
    /// The carried bodies as they were when the transition began.
    pub(super) held: Vec<(Entity, Body)>,
    /// Where each player first stood.
    pub(super) starts: Vec<(Entity, Position)>,
    /// Those that another player brought here, with the ticks until they can leave by an edge.
    pub(super) waiting: Vec<(Entity, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Arrival {
    Placed,
    Walked(Crossing),
    /// The level was edited under the game.
    Reloaded,
    /// At an object, by its place in the level.
    At(usize),
}

/// The event of a level starting, or starting again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LevelEntered {
    /// Whether a player walked in from a neighbor.
    pub walked: bool,
}

impl CurrentLevel {
    pub(super) fn new(project: Project, rules: TileRules, cover_ticks: u32) -> Self {
        let maps = vec![OnceLock::new(); project.levels().len()];
        let designs = Arc::new(Designs { project, rules, maps, cover_ticks });
        Self { designs, index: 0, next: None, visit: Visit::default(), marks: Arc::default() }
    }

    /// The level as it was designed.
    pub fn level(&self) -> &Level {
        &self.project().levels()[self.index]
    }

    /// All the levels.
    pub fn project(&self) -> &Project {
        &self.designs.project
    }

    /// The object at which the players arrived, if they were sent to one.
    pub fn entrance(&self) -> Option<&Object> {
        self.level().objects().get(self.visit.door?)
    }

    /// Starts the level afresh, tiles included. The players go to the [entrance](Self::entrance), or else to their
    /// [markers](crate::Carried::in_place_of), or else to where they first stood in it.
    pub fn restart(&mut self) {
        self.next = Some((self.index, self.visit.door.map_or(Arrival::Placed, Arrival::At)));
    }

    /// Goes to the level with this name or id. Returns false, and stays, if there is none.
    pub fn go_to(&mut self, name_or_id: &str) -> bool {
        let index = self.project().index_of(name_or_id);
        index.inspect(|index| self.next = Some((*index, Arrival::Placed))).is_some()
    }

    /// Goes to a level, which may be this one, and stands every [`Carried`](crate::Carried) body at the object with
    /// this name, label or id. Returns false, and stays, if there is no such level or object.
    pub fn go_to_object(&mut self, level: &str, object: &str) -> bool {
        let place = self.project().place_of(level, object);
        place.inspect(|(index, door)| self.next = Some((*index, Arrival::At(*door)))).is_some()
    }

    /// Goes to the object with this key in whichever level has it, as [`go_to_object`](Self::go_to_object) does: to the
    /// last checkpoint, say. Returns false, and stays, if no level has it.
    pub fn go_to_key(&mut self, object: ObjectKey) -> bool {
        let place = self.project().levels().iter().enumerate().find_map(|(index, level)| {
            Some((index, level.objects().iter().position(|other| other.key() == object)?))
        });
        place.inspect(|(index, door)| self.next = Some((*index, Arrival::At(*door)))).is_some()
    }

    /// Goes to the object that a field refers to, as [`go_to_object`](Self::go_to_object) does. Returns false, and
    /// stays, if it is not a [`Field::Reference`] to one.
    pub fn follow(&mut self, reference: &Field) -> bool {
        matches!(reference, Field::Reference { level, object } if self.go_to_object(level, object))
    }

    /// Makes an object of this level the [entrance](Self::entrance), as a checkpoint does. Returns false if it is in
    /// another level.
    pub fn set_checkpoint(&mut self, object: ObjectKey) -> bool {
        let door = self.level().objects().iter().position(|other| other.key() == object);
        door.inspect(|door| self.visit.door = Some(*door)).is_some()
    }

    /// Keeps an object from ever spawning again, as a collected coin must not. It destroys no entity.
    pub fn remove(&mut self, object: ObjectKey) {
        Arc::make_mut(&mut self.marks).insert((object, None));
    }

    /// Whether it has been [removed](Self::remove).
    pub fn is_removed(&self, object: ObjectKey) -> bool {
        self.marks.contains(&(object, None))
    }

    /// Sets or clears a mark such as `"opened"`, which an object keeps through restarts and changes of level.
    pub fn mark(&mut self, object: ObjectKey, mark: &str, is_set: bool) {
        let entry = (object, Some(Name::new(mark)));
        let marks = Arc::make_mut(&mut self.marks);
        if is_set {
            marks.insert(entry);
        } else {
            marks.remove(&entry);
        }
    }

    /// Whether it has this [mark](Self::mark).
    pub fn is_marked(&self, object: ObjectKey, mark: &str) -> bool {
        self.marks.contains(&(object, Some(Name::new(mark))))
    }

    /// What every [`remove`](Self::remove) and [`mark`](Self::mark) so far has left.
    pub fn marks(&self) -> ObjectMarks {
        ObjectMarks(self.marks.clone())
    }

    /// Replaces the [`marks`](Self::marks): with a save's, or with the default for a new game. Objects that are
    /// spawned already stay until the level starts again.
    pub fn set_marks(&mut self, marks: ObjectMarks) {
        self.marks = marks.0;
    }

    /// Whether a change of level or a restart has been asked for, and is yet to be made.
    pub fn is_leaving(&self) -> bool {
        self.next.is_some()
    }

    /// How much of the view the [transition](crate::Levels::transition) covers, from 0 to 1.
    pub fn cover(&self) -> f32 {
        (self.visit.cover as f32 / self.designs.cover_ticks.max(1) as f32).min(1.0)
    }

    /// Plays on in the level of the same id, which restarts only if it would play differently.
    #[cfg(feature = "hot-reload")]
    pub(super) fn swap(&mut self, project: Project) {
        let old = self.project().clone();
        let find = |index: usize| project.index_of(old.levels()[index].id());
        let find_door = |index: usize, door: usize| {
            let level = &old.levels()[index];
            project.place_of(level.id(), level.objects().get(door)?.id()).map(|(_, door)| door)
        };
        let same = find(self.index);
        let asked = self.next.and_then(|(index, arrival)| match arrival {
            Arrival::At(door) => Some((find(index)?, Arrival::At(find_door(index, door)?))),
            _ => Some((find(index)?, arrival)),
        });
        let restart = match same {
            Some(index) if project.levels()[index].fingerprint() == self.level().fingerprint() => None,
            Some(index) => Some((index, Arrival::Reloaded)),
            None => Some((0, Arrival::Placed)),
        };
        self.visit.door = self.visit.door.and_then(|door| find_door(self.index, door));
        self.index = same.unwrap_or(0);
        self.next = asked.or(restart);
        self.designs = Self::new(project, self.designs.rules.clone(), self.designs.cover_ticks).designs;
    }

    /// Returns whether it was in that level already.
    pub(super) fn arrive(&mut self, index: usize, arrival: Arrival) -> bool {
        let is_restart = std::mem::replace(&mut self.index, index) == index;
        let before = std::mem::take(&mut self.visit);
        self.next = None;
        self.visit.cover = before.cover;
        match arrival {
            Arrival::Placed if is_restart => self.visit.starts = before.starts,
            Arrival::Placed => {}
            Arrival::Walked(crossing) => self.visit.came_by = Some(crossing.edge),
            Arrival::Reloaded => self.visit = before,
            Arrival::At(door) => self.visit.door = Some(door),
        }
        is_restart
    }

    pub(super) fn fresh_map(&self) -> TileMap {
        self.designs.map(self.index).clone()
    }
}

impl Designs {
    pub(super) fn map(&self, index: usize) -> &TileMap {
        self.maps[index].get_or_init(|| self.project.levels()[index].tile_map(&self.rules))
    }
}

impl Visit {
    /// Hears that a player is pressing on an edge, and returns whether it has to wait. It does until it lets go, or
    /// two players who pull opposite ways would take the game back and forth.
    pub(super) fn keep_waiting(&mut self, player: Entity) -> bool {
        let waiting = self.waiting.iter_mut().find(|(entity, _)| *entity == player);
        waiting.map(|(_, ticks)| *ticks = (*ticks).max(3)).is_some()
    }

    pub(super) fn count_down_waits(&mut self) {
        self.waiting.retain_mut(|(_, ticks)| {
            *ticks = ticks.saturating_sub(1);
            *ticks > 0
        });
    }
}

/// Only what a checksum needs. A game with no doors, marks or transition hashes only the first two, and what is left
/// out shows in the bodies' places as soon as it matters.
impl Serialize for CurrentLevel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Visit { door, cover, .. } = self.visit;
        if door.is_none() && cover == 0 && self.marks.is_empty() {
            (self.index, self.next).serialize(serializer)
        } else {
            (self.index, self.next, door, cover, &self.marks).serialize(serializer)
        }
    }
}

impl fmt::Debug for CurrentLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CurrentLevel");
        fields.field("level", self.level()).field("next", &self.next);
        fields
            .field("door", &self.visit.door)
            .field("cover", &self.visit.cover)
            .field("marks", &self.marks)
            .finish()
    }
}
