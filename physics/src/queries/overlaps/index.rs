//! Colliders, sorted by where they are.
//!
//! Colliders of one role and of like size and speed form a *group*, so a huge trigger does not coarsen the search
//! among coins, and groups that cannot pair are never compared. Each group is cut into rows at least as tall as its
//! tallest box, and the rows are wound round one ring of buckets, each starting at a different place. A stretch of
//! a row is thus a run of buckets, and the ring's size depends on the number of boxes, not on how far apart they are.

use std::ops::Range;

use glam::{I64Vec2, IVec2};
use hecs::Entity;
use quadrille_ecs::{
    cache::{prefetch, prefetch_past},
    threads::share,
};

use super::{Outline, collider::Role, roster::Roster};
use crate::buckets::{Scratch, count_into_starts, sort_by_keys};
use crate::{Bounds, body::position::BITS};

/// The turn of the ring from one row to the next: the golden ratio, which spreads any number of rows evenly.
const ROW_TURN: u64 = 0x9e37_79b9_7f4a_7c15;
const BUCKETS_PER_BOX: u32 = 2;
/// Starting on a row costs about as much as testing this many boxes.
const ROW_COST: u64 = 4;
/// Lengths are classed by powers of four, from an eighth of a cell up.
const CLASSES: usize = 6;
/// The class of up to two cells. Within it, neither a box's shape nor its speed is worth another group.
const ORDINARY: usize = 2;
pub(super) const ORDINARY_MOVE: i64 = 2 << BITS;
/// Entries are written in order if at least one in this many looks for pairs.
const ENTRIES_PER_SEEKER: u64 = 8;
const NO_GROUP: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) bounds: Bounds,
    pub(crate) entity: Entity,
    /// The units that its last tick moved it.
    pub(crate) moved: IVec2,
}

impl Entry {
    const NOBODY: Self = Self {
        bounds: Bounds { min: I64Vec2::ZERO, max: I64Vec2::ZERO },
        entity: Entity::DANGLING,
        moved: IVec2::ZERO,
    };
}

/// Which of them may build an index.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Threads {
    All,
    One,
}

#[derive(Clone)]
pub(crate) struct Group {
    pub(super) role: Role,
    /// The greatest width and height.
    pub(crate) size: I64Vec2,
    /// No move along either axis is longer.
    pub(crate) moved: i64,
    pub(super) len: u32,
    first_bucket: u32,
    row_shift: u32,
    /// The turn of the ring for a unit along a row, a whole turn being 2^64.
    unit_turn: u64,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(super) groups: Vec<Group>,
    pub(super) entries: Vec<Entry>,
    /// Which entry is at each *place*: by group, then by bucket. It is empty if the entries are in that order themselves.
    pub(super) order: Vec<u32>,
    starts: Vec<u32>,
    staging: Scratch<Staging>,
}

crate::buckets::clone_by_field!(Index { groups, entries, order, starts, staging });

#[derive(Default)]
struct Staging {
    /// The group of each run's first entry, and then every entry's bucket.
    keys: Vec<u32>,
    /// Each role's group for each class of width, height and speed.
    roles: Vec<RoleGroups>,
}

type RoleGroups = (Role, [u32; CLASSES * CLASSES * CLASSES]);

/// Finds or makes the group for a collider, and grows it to hold that size.
#[inline]
fn group_for(
    groups: &mut Vec<Group>,
    roles: &mut Vec<RoleGroups>,
    role: Role,
    size: I64Vec2,
    distance: i64,
) -> u32 {
    // The latest role is the likeliest.
    let known = roles.iter().rposition(|(known, _)| *known == role).unwrap_or_else(|| {
        roles.push((role, [NO_GROUP; _]));
        roles.len() - 1
    });
    let key = &mut roles[known].1[kind_of(size, distance)];
    if *key == NO_GROUP {
        *key = groups.len() as u32;
        groups.push(Group::new(role));
    }
    let group = &mut groups[*key as usize];
    group.size = group.size.max(size);
    *key
}

/// Half the number of bits in its eighths of a cell, which is its logarithm to base four.
#[inline]
fn class_of(units: i64) -> usize {
    let eighths = (units.max(1) - 1) as u64 >> (BITS - 3);
    ((u64::BITS - eighths.leading_zeros()).div_ceil(2) as usize).min(CLASSES - 1)
}

/// A number for each combination of classes that is worth a group.
#[inline]
fn kind_of(size: I64Vec2, distance: i64) -> usize {
    let longest = class_of(size.max_element());
    if longest <= ORDINARY && distance <= ORDINARY_MOVE {
        return longest;
    }
    let [width, height] = size.to_array().map(|side| class_of(side).max(ORDINARY));
    (class_of(distance).saturating_sub(ORDINARY) * CLASSES + width) * CLASSES + height
}

impl Group {
    fn new(role: Role) -> Self {
        Self { role, size: I64Vec2::ONE, moved: 0, len: 0, first_bucket: 0, row_shift: 0, unit_turn: 0 }
    }

    #[inline]
    pub(crate) fn is_round(&self) -> bool {
        self.role.round
    }

    #[inline]
    pub(super) fn outline(&self, entry: &Entry) -> Outline {
        Outline { bounds: entry.bounds, round: self.role.round }
    }

    fn buckets(&self) -> u32 {
        self.len * BUCKETS_PER_BOX
    }

    fn lay_out(&mut self, first_bucket: u32) {
        // An odd share of the width, or boxes at round distances would all fall into the same few buckets.
        let bucket_width = self.size.x as u64 * 1613 / 1024 + 1;
        self.first_bucket = first_bucket;
        self.row_shift = (self.size.y as u64).next_power_of_two().ilog2();
        self.unit_turn = u64::MAX / (bucket_width * u64::from(self.buckets()));
    }

    #[inline]
    pub(super) fn row(&self, y: i64) -> i64 {
        y >> self.row_shift
    }

    /// The top half of a turn, times the number of buckets, is the bucket that it points at.
    #[inline]
    fn bucket(&self, x: i64, row: i64) -> usize {
        let turn = (x as u64).wrapping_mul(self.unit_turn).wrapping_add((row as u64).wrapping_mul(ROW_TURN));
        self.first_bucket as usize + (((turn >> 32) * u64::from(self.buckets())) >> 32) as usize
    }

    /// About how many tests it takes to search a box of this size row by row; `None` if testing all takes fewer.
    /// With `Some`, no stretch of a row goes round the ring.
    #[inline]
    pub(crate) fn search_cost(&self, size: I64Vec2) -> Option<u64> {
        let reach = size + self.size;
        let turn = (reach.x as u64).checked_mul(self.unit_turn)?;
        let per_row = (((turn >> 32) * u64::from(self.len)) >> 32) + ROW_COST;
        per_row.checked_mul(self.row(reach.y) as u64 + 1).filter(|cost| *cost < self.len.into())
    }
}

impl Index {
    /// Makes room for this many of a roster, so that indexing them allocates nothing.
    pub(super) fn reserve(&mut self, roster: &Roster, entries: usize) {
        fn make_room<T>(list: &mut Vec<T>, len: usize) {
            list.reserve(len.saturating_sub(list.len()));
        }
        let runs = roster.pieces.iter().map(Vec::len).sum::<usize>();
        make_room(&mut self.groups, runs.min(roster.roles.len() * CLASSES.pow(3)));
        make_room(&mut self.staging.0.roles, roster.roles.len());
        make_room(&mut self.entries, entries);
        make_room(&mut self.order, entries);
        make_room(&mut self.starts, entries * BUCKETS_PER_BOX as usize + 2);
        make_room(&mut self.staging.0.keys, entries);
    }

    pub(super) fn rebuild(&mut self, roster: &Roster, threads: Threads) {
        let Staging { keys, roles, .. } = &mut self.staging.0;
        let count = roster.records.len();
        self.entries.resize(count, Entry::NOBODY);
        keys.resize(count, 0);
        roles.clear();
        self.groups.clear();
        let mut first = 0;
        for (run, _) in roster.runs() {
            keys[first] = group_for(&mut self.groups, roles, run.role, run.size(), run.furthest.into());
            let group = &mut self.groups[keys[first] as usize];
            group.len += run.len;
            group.moved = group.moved.max(run.furthest.into());
            first += run.len as usize;
        }
        let mut buckets = 0;
        for group in &mut self.groups {
            group.lay_out(buckets);
            buckets += group.buckets();
        }

        let goes_in_order = self.seekers() * ENTRIES_PER_SEEKER >= count as u64;
        let keys = &mut self.staging.0.keys;
        let mut rest = (&roster.records[..], &mut self.entries[..], &mut keys[..]);
        let pieces = roster.pieces.iter().filter_map(|runs| {
            let len = ..runs.iter().map(|run| run.len as usize).sum();
            Some((runs, rest.0.split_off(len)?, rest.1.split_off_mut(len)?, rest.2.split_off_mut(len)?))
        });
        share(if threads == Threads::All { count } else { 0 }, pieces, |(runs, records, entries, keys)| {
            let mut first = 0;
            for run in runs {
                let rows = first..first + run.len as usize;
                first = rows.end;
                // Copies, which the compiler can keep in registers.
                let run = *run;
                let group = self.groups[keys[rows.start] as usize].clone();
                let filled = entries[rows.clone()].iter_mut().zip(&mut keys[rows.clone()]);
                for (record, (entry, key)) in records[rows].iter().zip(filled) {
                    prefetch_past(record);
                    let corner = run.entry(record).bounds.min;
                    *key = group.bucket(corner.x, group.row(corner.y)) as u32;
                    if goes_in_order {
                        // The entries are about to be written all over.
                        prefetch(entry);
                    } else {
                        prefetch_past(entry);
                        *entry = run.entry(record);
                    }
                }
            }
        });
        if goes_in_order {
            self.write_in_order(roster, buckets as usize);
        } else {
            sort_by_keys(keys, buckets as usize, &mut self.starts, &mut self.order);
        }
    }

    /// About how many colliders will look for pairs: of two groups, the smaller looks among the larger.
    fn seekers(&self) -> u64 {
        let partners = |one: &Group| {
            let pairing = self.groups.iter().filter(|other| one.role.pairs_with(other.role));
            pairing.map(|other| u64::from(one.len.min(other.len))).sum::<u64>()
        };
        self.groups.iter().map(partners).sum()
    }

    /// Writes each entry at its place. That takes longer than listing their order, and makes each look at one quicker.
    fn write_in_order(&mut self, roster: &Roster, buckets: usize) {
        let keys = &self.staging.0.keys;
        count_into_starts(keys.iter().copied(), buckets, &mut self.starts, |_, _| ());
        self.order.clear();
        let next_places = &mut self.starts[1..];
        let entries = &mut self.entries[..];
        let mut keys = keys.iter();
        for (&run, records) in roster.runs() {
            for (record, key) in records.iter().zip(&mut keys) {
                prefetch_past(record);
                let next = &mut next_places[*key as usize];
                entries[std::mem::replace(next, *next + 1) as usize] = run.entry(record);
            }
        }
    }

    #[inline]
    pub(super) fn entry_at(&self, place: usize) -> &Entry {
        &self.entries[self.order.get(place).map_or(place, |entry| *entry as usize)]
    }

    #[inline]
    pub(super) fn entries_at(&self, places: Range<usize>) -> impl ExactSizeIterator<Item = &Entry> + Clone {
        places.map(|place| self.entry_at(place))
    }

    pub(crate) fn groups_on(&self, layers: super::CollisionLayers) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(move |group| group.role.layers.intersects(layers))
    }

    #[inline]
    pub(super) fn range_of(&self, group: &Group) -> Range<usize> {
        let first = (group.first_bucket / BUCKETS_PER_BOX) as usize;
        first..first + group.len as usize
    }

    #[inline]
    pub(crate) fn entries_of(&self, group: &Group) -> impl ExactSizeIterator<Item = &Entry> + Clone {
        self.entries_at(self.range_of(group))
    }

    /// The entries that may have their corner in a stretch of a row, and the rest of them if it crosses the ring's seam.
    #[inline]
    pub(super) fn stretch(&self, group: &Group, row: i64, left: i64, right: i64) -> [Range<usize>; 2] {
        let from = group.bucket(left, row);
        let to = group.bucket(right, row);
        let start = self.starts[from] as usize;
        let end = self.starts[to + 1] as usize;
        if from <= to {
            return [start..end, 0..0];
        }
        let all = self.range_of(group);
        [start..all.end, all.start..end]
    }

    /// Visits each entry of a group that overlaps `area`, once, in no useful order.
    #[inline]
    pub(crate) fn search(&self, group: &Group, area: Bounds, mut visit: impl FnMut(&Entry)) {
        if group.search_cost(area.max - area.min).is_none() {
            return self.entries_of(group).filter(|entry| entry.bounds.overlaps(area)).for_each(visit);
        }
        let first = area.min - group.size;
        for row in group.row(first.y + 1)..group.row(area.max.y - 1) + 1 {
            for run in self.stretch(group, row, first.x, area.max.x) {
                for entry in self.entries_at(run) {
                    if entry.bounds.overlaps(area) & (group.row(entry.bounds.min.y) == row) {
                        visit(entry);
                    }
                }
            }
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(&self.groups[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.order[..])
            + size_of_val(&self.starts[..])
    }
}
