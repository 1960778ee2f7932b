//! Every collider as an update saw it, in no order that helps a search.

use glam::{I64Vec2, IVec2};
use hecs::Entity;
use quadrille_ecs::cache::prefetch_past;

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
    /// more. Gives up, and returns false, once it has `most`.
    pub(super) fn pick_from(&mut self, all: &Self, area: Bounds, most: usize) -> bool {
        self.pieces.resize_with(1, Vec::new);
        self.pieces[0].clear();
        self.pieces[0].reserve(all.pieces.iter().map(Vec::len).sum());
        self.records.clear();
        self.records.reserve(all.records.len());
        for (run, records) in all.runs() {
            let margin = i64::from(run.furthest);
            let first = area.min - run.outline.max - margin;
            let span = (area.max - run.outline.min + margin - first).as_u64vec2();
            let before = self.records.len();
            for record in records {
                prefetch_past(record);
                // One that lies before the first wraps round to far ahead.
                let ahead = (record.position.units() - first).as_u64vec2();
                if (ahead.x <= span.x) & (ahead.y <= span.y) {
                    self.records.push(*record);
                }
            }
            if self.records.len() >= most {
                return false;
            }
            let len = (self.records.len() - before) as u32;
            self.pieces[0].extend((len > 0).then_some(Run { len, ..*run }));
        }
        true
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.records[..]) + self.pieces.iter().map(|runs| size_of_val(&runs[..])).sum::<usize>()
    }
}
