//! Finding every overlapping pair, and putting them in order.

use std::ops::Range;

use hecs::Entity;

use super::{
    candidates::{Candidates, Found, Member, Pair, Tester},
    index::{Group, Index},
    piles::{LONG_RUN, Piles},
};
use crate::{
    Bounds,
    buckets::{Scratch, count_into_starts},
};

/// With fewer pairs than one for this many ids, comparing them is quicker than counting them by id.
const IDS_PER_PAIR: usize = 8;

#[derive(Default)]
pub(super) struct Pairs {
    /// Its pairs are in the order of ids, so that nothing a game sees depends on how the index is laid out.
    found: Found,
    candidates: Scratch<Option<Box<Candidates>>>,
    piles: Scratch<Piles>,
    half_sorted: Scratch<Vec<Pair>>,
    starts: Scratch<Vec<u32>>,
}

crate::buckets::clone_by_field!(Pairs { found, candidates, piles, half_sorted, starts });

impl Pairs {
    #[inline]
    pub(super) fn all(&self) -> &[Pair] {
        &self.found.pairs
    }

    /// Of an entity id that is in a pair.
    #[inline]
    pub(super) fn member(&self, id: usize) -> Member {
        self.found.members[id]
    }

    /// The lower id first.
    #[inline]
    pub(super) fn members(&self, pair: Pair) -> [Member; 2] {
        pair.ids().map(|id| self.member(id as usize))
    }

    #[inline]
    pub(super) fn entities(&self, pair: Pair) -> [Entity; 2] {
        self.members(pair).map(|member| member.entity)
    }

    /// One more than any id in a pair.
    pub(super) fn ids(&self) -> usize {
        self.found.members.len()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of_val(self.all()) + size_of_val(&self.found.members[..])
    }

    pub(super) fn find(&mut self, index: &Index) {
        self.found.pairs.clear();
        for (first, one) in index.groups.iter().enumerate() {
            for (second, other) in index.groups.iter().enumerate().skip(first) {
                if !one.role.pairs_with(other.role) {
                    continue;
                }
                let is_turned = cost_of_searching(other, one) < cost_of_searching(one, other);
                let groups = if is_turned { [second, first] } else { [first, second] };
                let [seekers, among] = groups.map(|group| &index.groups[group]);
                let candidates = self.candidates.0.get_or_insert_with(Candidates::new);
                let mut tester = Tester::new(index, groups, candidates, &mut self.found);
                match first == second {
                    true => within(index, among, &mut tester),
                    false => across(index, seekers, among, &mut self.piles.0, &mut tester),
                }
                tester.test_all();
            }
        }
        self.sort();
        // Rows share buckets, so a pair can be met twice.
        self.found.pairs.dedup();
    }

    fn sort(&mut self) {
        let ids = self.ids();
        let pairs = &mut self.found.pairs;
        if pairs.len() * IDS_PER_PAIR <= ids {
            return pairs.sort_unstable();
        }
        // The second pass keeps the order of the first among pairs with the same lower id.
        deal(pairs, &mut self.half_sorted.0, &mut self.starts.0, ids, |pair| pair.ids()[1]);
        deal(&self.half_sorted.0, pairs, &mut self.starts.0, ids, |pair| pair.ids()[0]);
    }
}

/// A stable counting sort by one of the ids.
#[inline]
fn deal(pairs: &[Pair], sorted: &mut Vec<Pair>, starts: &mut Vec<u32>, ids: usize, id: impl Fn(Pair) -> u32) {
    count_into_starts(pairs.iter().map(|pair| id(*pair)), ids, starts, |_, _| ());
    sorted.resize(pairs.len(), Pair::default());
    for pair in pairs {
        let next = &mut starts[id(*pair) as usize + 1];
        sorted[*next as usize] = *pair;
        *next += 1;
    }
}

fn cost_of_searching(seekers: &Group, among: &Group) -> u64 {
    u64::from(seekers.len) * among.search_cost(seekers.size).unwrap_or(among.len.into())
}

/// Each box looks ahead along its own row, and at the row below: the others look at it.
fn within(index: &Index, group: &Group, tester: &mut Tester<'_>) {
    let all = index.range_of(group);
    if group.search_cost(group.size).is_none() {
        return all.clone().for_each(|at| tester.offer(at, at + 1..all.end));
    }
    // A copy, which the compiler can keep in registers.
    let group = &group.clone();
    for (at, entry) in all.zip(index.entries_of(group)) {
        let Bounds { min, max } = entry.bounds;
        let row = group.row(min.y);
        let [ahead, past_seam] = index.stretch(group, row, min.x, max.x);
        let [below, below_past_seam] = index.stretch(group, row + 1, min.x - group.size.x, max.x);
        let ahead = at + 1..ahead.end;
        let crosses_seam = past_seam.end | below_past_seam.end != 0;
        if !tester.offer_short(at, [ahead.clone(), below.clone()], crosses_seam) {
            tester.offer(at, ahead);
            tester.offer(at, below);
            if crosses_seam {
                tester.offer(at, past_seam);
                tester.offer(at, below_past_seam);
            }
        }
    }
}

fn across(index: &Index, seekers: &Group, among: &Group, piles: &mut Piles, tester: &mut Tester<'_>) {
    let is_by_rows = among.search_cost(seekers.size).is_some();
    piles.forget();
    for (at, entry) in index.range_of(seekers).zip(index.entries_of(seekers)) {
        let mut offer = |run: Range<usize>| match run.len() < LONG_RUN {
            true => tester.offer(at, run),
            false => piles.offer(index, at, run, tester),
        };
        let first = entry.bounds.min - among.size;
        let last = entry.bounds.max;
        if !is_by_rows && among.search_cost(last - entry.bounds.min).is_none() {
            offer(index.range_of(among));
            continue;
        }
        for row in among.row(first.y + 1)..among.row(last.y - 1) + 1 {
            let [run, past_seam] = index.stretch(among, row, first.x, last.x);
            offer(run);
            if !past_seam.is_empty() {
                offer(past_seam);
            }
        }
    }
}
