//! Finding every overlapping pair, and putting them in order.

use std::ops::Range;

use hecs::Entity;

use super::index::{Entry, Group, Index};
use crate::buckets::{Scratch, sort_into};

const BATCH: usize = 1024;
const LANES: usize = 8;

/// Two lists of places in the index, to be tested side by side.
type Candidates = [[u32; BATCH + LANES]; 2];

#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// The lower id first.
    pub(super) entities: [Entity; 2],
    pub(super) groups: [u32; 2],
}

#[derive(Clone, Default)]
pub(super) struct Pairs {
    /// By id, so that nothing a game sees depends on how the index is laid out.
    pub(super) sorted: Vec<Pair>,
    candidates: Scratch<Option<Box<Candidates>>>,
    found: Scratch<Vec<Pair>>,
    keys: Scratch<Vec<u32>>,
    starts: Scratch<Vec<u32>>,
}

impl Pairs {
    pub(super) fn find(&mut self, index: &Index) {
        self.found.0.clear();
        for (first, one) in (0..).zip(&index.groups) {
            for (second, other) in (0..).zip(&index.groups).skip(first as usize) {
                if !one.role.pairs_with(other.role) {
                    continue;
                }
                let is_turned = cost_of_searching(other, one) < cost_of_searching(one, other);
                let groups = if is_turned { [second, first] } else { [first, second] };
                let [seekers, among] = groups.map(|group| &index.groups[group as usize]);
                let candidates = self.candidates.0.get_or_insert_with(|| Box::new([[0; _]; 2]));
                let mut sieve =
                    Sieve { entries: &index.entries, groups, candidates, len: 0, found: &mut self.found.0 };
                match first == second {
                    true => within(index, among, &mut sieve),
                    false => across(index, seekers, among, &mut sieve),
                }
                sieve.sift();
            }
        }
        self.sort();
        // Rows share buckets, so a pair can be met twice.
        self.sorted.dedup_by_key(|pair| order(pair.entities));
    }

    /// Deals them into about as many buckets as there are pairs, which leaves little to compare.
    fn sort(&mut self) {
        let (found, keys, starts) = (&self.found.0, &mut self.keys.0, &mut self.starts.0);
        keys.clear();
        keys.extend(found.iter().map(|pair| pair.entities[0].id()));
        let highest = keys.iter().copied().max().unwrap_or(0);
        let shift =
            (highest / (4 * found.len() as u32 + 1)).checked_ilog2().map_or(0, |bits| bits + 1).min(31);
        keys.iter_mut().for_each(|key| *key >>= shift);
        sort_into(found, keys, (highest >> shift) as usize + 1, starts, &mut self.sorted);
        let bucket = |pair: &Pair| pair.entities[0].id() >> shift;
        for run in self.sorted.chunk_by_mut(|a, b| bucket(a) == bucket(b)) {
            run.sort_unstable_by_key(|pair| order(pair.entities));
        }
    }
}

#[inline]
pub(super) fn order([first, second]: [Entity; 2]) -> u64 {
    u64::from(first.id()) << 32 | u64::from(second.id())
}

fn cost_of_searching(seekers: &Group, among: &Group) -> u64 {
    u64::from(seekers.len) * among.search_cost(seekers.size).unwrap_or(among.len.into())
}

/// Each box looks ahead along its own row, and at the row below: the others look at it.
fn within(index: &Index, group: &Group, sieve: &mut Sieve<'_>) {
    let all = index.range_of(group);
    if group.search_cost(group.size).is_none() {
        return all.clone().for_each(|at| sieve.offer(at, [at + 1..all.end, 0..0]));
    }
    // A copy, which the compiler can keep in registers.
    let group = &group.clone();
    for (at, entry) in all.zip(index.entries_of(group)) {
        let (min, max, row) = (entry.bounds.min, entry.bounds.max, group.row(entry.bounds.min.y));
        let [ahead, past_seam] = index.stretch(group, row, min.x, max.x);
        let [below, below_past_seam] = index.stretch(group, row + 1, min.x - group.size.x, max.x);
        let ahead = at + 1..ahead.end;
        let [ahead_count, below_count] = [&ahead, &below].map(|run| run.end.wrapping_sub(run.start));
        // Nearly every box has two short runs that cross no seam, and then takes one branch for both.
        if (past_seam.end | below_past_seam.end == 0)
            & (ahead_count | below_count < LANES)
            & (sieve.len < BATCH - LANES)
        {
            sieve.list(at, ahead.start, ahead_count);
            sieve.list(at, below.start, below_count);
        } else {
            sieve.offer(at, [ahead, past_seam]);
            sieve.offer(at, [below, below_past_seam]);
        }
    }
}

fn across(index: &Index, seekers: &Group, among: &Group, sieve: &mut Sieve<'_>) {
    let is_by_rows = among.search_cost(seekers.size).is_some();
    for (at, entry) in index.range_of(seekers).zip(index.entries_of(seekers)) {
        let (first, last) = (entry.bounds.min - among.size, entry.bounds.max);
        if is_by_rows || among.search_cost(last - entry.bounds.min).is_some() {
            for row in among.row(first.y + 1)..among.row(last.y - 1) + 1 {
                sieve.offer(at, index.stretch(among, row, first.x, last.x));
            }
        } else {
            sieve.offer(at, [index.range_of(among), 0..0]);
        }
    }
}

/// Lists candidates and tests them in batches. How many a box has, and which of them overlap it, is random, so
/// loops that branched on either would spend most of their time mispredicted.
struct Sieve<'a> {
    entries: &'a [Entry],
    groups: [u32; 2],
    candidates: &'a mut Candidates,
    len: usize,
    found: &'a mut Vec<Pair>,
}

impl Sieve<'_> {
    #[inline(always)]
    fn offer(&mut self, seeker: usize, runs: [Range<usize>; 2]) {
        let [mut run, mut rest] = runs;
        loop {
            if self.len >= BATCH {
                self.sift();
            }
            let count = run.len().min(LANES);
            self.list(seeker, run.start, count);
            run.start += count;
            if run.is_empty() {
                if rest.is_empty() {
                    return;
                }
                run = std::mem::take(&mut rest);
            }
        }
    }

    /// Takes a short run, with room for it. It writes a fixed number, and counts only those that the run has.
    #[inline(always)]
    fn list(&mut self, seeker: usize, first: usize, count: usize) {
        let lanes = self.len % BATCH..self.len % BATCH + LANES;
        self.candidates[0][lanes.clone()].fill(seeker as u32);
        self.candidates[1][lanes]
            .copy_from_slice(&std::array::from_fn::<_, LANES, _>(|lane| first as u32 + lane as u32));
        self.len += count;
    }

    #[inline(never)]
    fn sift(&mut self) {
        let ([seekers, others], entries, mut kept) = (&mut *self.candidates, self.entries, 0);
        for at in 0..std::mem::take(&mut self.len) {
            let (seeker, other) = (seekers[at], others[at]);
            let (a, b) = (entries[seeker as usize].bounds, entries[other as usize].bounds);
            let (before, after) = (a.min - b.max, b.min - a.max);
            (seekers[kept], others[kept]) = (seeker, other);
            kept += usize::from(before.x & before.y & after.x & after.y < 0);
        }
        self.found.extend(seekers[..kept].iter().zip(&others[..kept]).map(|(seeker, other)| {
            let entities = [seeker, other].map(|at| entries[*at as usize].entity);
            let low = usize::from(entities[1].id() < entities[0].id());
            Pair {
                entities: [entities[low], entities[1 - low]],
                groups: [self.groups[low], self.groups[1 - low]],
            }
        }));
    }
}
