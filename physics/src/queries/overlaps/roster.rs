//! Every collider as an update saw it, in no order that helps a search.

use glam::{I64Vec2, IVec2};
use hecs::Entity;
use quadrille_ecs::{cache::prefetch_past, threads::share};

use super::{Entry, collider::Role};
use crate::{Bounds, Position};

#[derive(Clone, Copy)]
pub(super) struct Record {
    pub(super) position: Position,
    /// The units that its last tick moved it.
    pub(super) moved: IVec2,
    pub(super) entity: Entity,
}

impl Record {
    pub(super) const NOBODY: Self = Self {
        position: Position { cell: [0; 2], ratio: [0; 2] },
        moved: IVec2::ZERO,
        entity: Entity::DANGLING,
    };
}

/// Neighbors in the roster of one role, size and pivot, at ordinary speeds or else just one.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) role: Role,
    /// The box round each one's outline, from its position.
    pub(super) outline: Bounds,
    /// No move along either axis is longer.
    pub(super) furthest: u32,
    pub(super) len: u32,
}

impl Run {
    #[inline]
    pub(super) fn size(&self) -> I64Vec2 {
        self.outline.max - self.outline.min
    }

    #[inline]
    pub(super) fn entry(&self, record: &Record) -> Entry {
        Entry {
            bounds: self.outline.offset(record.position.units()),
            entity: record.entity,
            moved: record.moved,
        }
    }
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) records: Vec<Record>,
    /// The runs of those, in a list for each piece of the work that threads share.
    pub(super) pieces: Vec<Vec<Run>>,
    /// Each role once, with how many have it.
    pub(super) roles: Vec<(Role, u32)>,
}

crate::buckets::clone_by_field!(Roster { records, pieces, roles });

impl Roster {
    pub(super) fn runs(&self) -> impl Iterator<Item = (&Run, &[Record])> {
        let mut rest = &self.records[..];
        self.pieces
            .iter()
            .flatten()
            .map(move |run| (run, rest.split_off(..run.len as usize).unwrap_or_default()))
    }

    /// The runs and the records of each piece.
    fn pieces(&self) -> impl Iterator<Item = (&[Run], &[Record])> {
        let mut rest = &self.records[..];
        self.pieces.iter().map(move |runs| (&runs[..], rest.split_off(..len_of(runs)).unwrap_or_default()))
    }

    pub(super) fn count_roles(&mut self) {
        self.roles.clear();
        for run in self.pieces.iter().flatten() {
            // The latest role is the likeliest.
            match self.roles.iter_mut().rfind(|(role, _)| *role == run.role) {
                Some((_, count)) => *count += run.len,
                None => self.roles.push((run.role, run.len)),
            }
        }
    }

    /// Takes the place of its list with those of another that touch `area` at any point of their moves, and a few
    /// more. Returns false instead if those are `most` or more. `rows` is working memory.
    pub(super) fn pick_from(&mut self, all: &Self, area: Bounds, most: usize, rows: &mut Vec<u16>) -> bool {
        self.pieces.resize_with(all.pieces.len(), Vec::new);
        rows.resize(all.records.len(), 0);
        let mut unused = &mut rows[..];
        let pieces = all.pieces().zip(&mut self.pieces).map(|((runs, records), picked)| {
            (runs, records, picked, unused.split_off_mut(..records.len()).unwrap_or_default())
        });
        share(all.records.len(), pieces, |(runs, records, picked, rows)| {
            pick_in_piece(runs, records, area, picked, rows);
        });
        if self.pieces.iter().map(|runs| len_of(runs)).sum::<usize>() >= most {
            return false;
        }

        self.records.clear();
        self.records.reserve(most);
        let mut first = 0;
        for ((_, records), picked) in all.pieces().zip(&self.pieces) {
            self.records.extend(rows[first..][..len_of(picked)].iter().map(|row| records[usize::from(*row)]));
            first += records.len();
        }
        true
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.records[..]) + self.pieces.iter().map(|runs| size_of_val(&runs[..])).sum::<usize>()
    }
}

fn len_of(runs: &[Run]) -> usize {
    runs.iter().map(|run| run.len as usize).sum()
}

/// Lists the rows of those that may touch `area`, and the runs that they form.
fn pick_in_piece(runs: &[Run], records: &[Record], area: Bounds, picked: &mut Vec<Run>, rows: &mut [u16]) {
    picked.clear();
    picked.reserve(runs.len());
    let mut start = 0;
    let mut found = 0;
    for run in runs {
        let margin = i64::from(run.furthest);
        let first = area.min - run.outline.max - margin;
        let span = (area.max - run.outline.min + margin - first).as_u64vec2();
        let before = found;
        for (row, record) in (start..).zip(&records[usize::from(start)..][..run.len as usize]) {
            prefetch_past(record);
            // One that lies before the first wraps round to far ahead.
            let ahead = (record.position.units() - first).as_u64vec2();
            // Each is written and few are counted, as a branch would often be guessed wrong.
            rows[found] = row;
            found += usize::from((ahead.x <= span.x) & (ahead.y <= span.y));
        }
        picked.extend((found > before).then_some(Run { len: (found - before) as u32, ..*run }));
        start += run.len as u16;
    }
}
