//! Choosing which colliders to index.
//!
//! Among thousands, often only those round the hero can pair or be hit. So an update indexes just that *focus*, and the
//! first query that reaches outside it has the rest indexed. No answer depends on which index gave it.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use glam::I64Vec2;

use super::{Index, collider::Role, index::Threads, roster::Roster};
use crate::{Bounds, body::position::BITS};

/// Fewer colliders than this are all indexed.
const FEWEST_TO_FOCUS: usize = 512;
/// So are all, if the focus would have one in this many.
const ALL_PER_FOCUSED: usize = 2;
/// And if one in this many looks for pairs.
const ALL_PER_SEEKER: usize = 16;
/// A place that a query has asked about stays in focus for up to this many updates, with some room to move.
const UPDATES_IN_FOCUS: u32 = 60;
const ROOM_TO_MOVE: i64 = 4 << BITS;
/// No query lies within it.
const NOWHERE: Bounds = Bounds { min: I64Vec2::splat(i64::MAX), max: I64Vec2::splat(i64::MIN) };

#[derive(Default)]
pub(super) struct Indexes {
    /// It has every collider that is in a pair.
    pub(super) focused: Index,
    /// All that touch this are in that index. With `None`, every collider is.
    focus: Option<Bounds>,
    /// The rest is working memory, which a clone starts without.
    picked: Roster,
    picked_rows: Vec<u16>,
    whole: OnceLock<Index>,
    strays: Mutex<Strays>,
}

/// What is kept for the queries that leave the focus.
#[derive(Default)]
struct Strays {
    area: Option<Bounds>,
    /// The updates since the first of them.
    age: u32,
    /// The memory of the last whole index.
    spare: Index,
}

impl Strays {
    /// By one update. Returns the area that is still in focus.
    fn grow_older(&mut self) -> Option<Bounds> {
        self.age += 1;
        if self.area.is_none() || self.age > UPDATES_IN_FOCUS {
            self.area = None;
            self.age = 0;
        }
        self.area
    }
}

impl Clone for Indexes {
    fn clone(&self) -> Self {
        Self { focused: self.focused.clone(), focus: self.focus, ..Self::default() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.focused.clone_from(&source.focused);
        self.focus = source.focus;
        self.drop_whole();
    }
}

impl Indexes {
    /// `foreseen` gives the places that are about to be searched, besides those of pairs.
    pub(super) fn rebuild(&mut self, roster: &Roster, foreseen: impl Iterator<Item = Bounds>) {
        self.drop_whole();
        self.focus = self.choose_focus(roster, foreseen);
        if self.focus.is_some() {
            self.focused.reserve(roster, roster.records.len() / ALL_PER_FOCUSED);
            self.strays().spare.reserve(roster, roster.records.len());
        }
        self.focused.rebuild(if self.focus.is_some() { &self.picked } else { roster }, Threads::All);
    }

    /// Leaves those that touch it in `picked`.
    fn choose_focus(&mut self, roster: &Roster, foreseen: impl Iterator<Item = Bounds>) -> Option<Bounds> {
        let count = roster.records.len();
        if count < FEWEST_TO_FOCUS {
            return None;
        }
        // Each pair has a member of the role that fewer have.
        let seeks = |role: Role| {
            let own = roster.roles.iter().find(|(other, _)| *other == role).map_or(0, |(_, own)| *own);
            roster.roles.iter().any(|(other, theirs)| role.pairs_with(*other) && own <= *theirs)
        };
        let seekers: u32 = roster.roles.iter().filter(|(role, _)| seeks(*role)).map(|(_, own)| own).sum();
        if seekers as usize * ALL_PER_SEEKER > count {
            return None;
        }
        let seekers = roster.runs().filter(|(run, _)| seekers > 0 && seeks(run.role));
        let seekers =
            seekers.flat_map(|(run, records)| records.iter().map(|record| run.entry(record).bounds));

        let asked = self.strays().grow_older();
        let Some(focus) = seekers.chain(foreseen).chain(asked).reduce(Bounds::joined) else {
            self.picked.records.clear();
            self.picked.pieces.iter_mut().for_each(Vec::clear);
            return Some(NOWHERE);
        };
        self.picked.pick_from(roster, focus, count / ALL_PER_FOCUSED, &mut self.picked_rows).then_some(focus)
    }

    /// One that has every collider of the roster that touches `area` at any point of its move.
    #[inline]
    pub(super) fn around(&self, roster: &Roster, area: Bounds) -> &Index {
        if self.focus.is_none_or(|focus| area.min.cmpge(focus.min).all() && area.max.cmple(focus.max).all()) {
            return &self.focused;
        }
        self.note_stray(area);
        self.whole(roster)
    }

    #[cold]
    fn note_stray(&self, area: Bounds) {
        let area = Bounds { min: area.min - ROOM_TO_MOVE, max: area.max + ROOM_TO_MOVE };
        let mut strays = self.strays();
        strays.area = Some(strays.area.map_or(area, |others| others.joined(area)));
    }

    pub(super) fn whole(&self, roster: &Roster) -> &Index {
        if self.focus.is_none() {
            return &self.focused;
        }
        self.whole.get_or_init(|| {
            let mut index = std::mem::take(&mut self.strays().spare);
            // The other threads may all be waiting for it.
            index.rebuild(roster, Threads::One);
            index
        })
    }

    fn drop_whole(&mut self) {
        if let Some(index) = self.whole.take() {
            self.strays().spare = index;
        }
    }

    fn strays(&self) -> MutexGuard<'_, Strays> {
        self.strays.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
