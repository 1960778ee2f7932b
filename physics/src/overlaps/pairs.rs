//! Finding every overlapping pair, and putting them in order.

use hecs::Entity;

use super::{
    buckets::{Scratch, sort_into},
    index::{Entry, Group, Index},
};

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
    found: Scratch<Vec<Pair>>,
    keys: Scratch<Vec<u32>>,
    starts: Scratch<Vec<u32>>,
}

impl Pairs {
    pub(super) fn find(&mut self, index: &Index) {
        let found = &mut self.found.0;
        found.clear();
        for (first, one) in index.groups.iter().enumerate() {
            for (second, other) in index.groups.iter().enumerate().skip(first) {
                if !one.role.pairs_with(other.role) {
                    continue;
                }
                let mut add = |a: &Entry, b: &Entry| {
                    let (entities, groups) = ([a.entity, b.entity], [first as u32, second as u32]);
                    let low = usize::from(b.entity.id() < a.entity.id());
                    found.push(Pair {
                        entities: [entities[low], entities[1 - low]],
                        groups: [groups[low], groups[1 - low]],
                    });
                };
                if first == second {
                    within(index, one, add);
                } else if cost_of_searching(one, other) <= cost_of_searching(other, one) {
                    index.entries_of(one).iter().for_each(|a| index.search(other, a.bounds, |b| add(a, b)));
                } else {
                    index.entries_of(other).iter().for_each(|b| index.search(one, b.bounds, |a| add(a, b)));
                }
            }
        }
        self.sort();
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
fn within(index: &Index, group: &Group, mut add: impl FnMut(&Entry, &Entry)) {
    let (all, entries) = (index.range_of(group), &index.entries[..]);
    let is_small = group.search_cost(group.size).is_none();
    for at in all.clone() {
        let a = &entries[at];
        if is_small {
            entries[at + 1..all.end].iter().filter(|b| a.bounds.overlaps(b.bounds)).for_each(|b| add(a, b));
            continue;
        }
        let mut look = |runs: [std::ops::Range<usize>; 2], row: i64| {
            for run in runs {
                for b in &entries[run] {
                    if a.bounds.overlaps(b.bounds) & (group.row(b.bounds.min.y) == row) {
                        add(a, b);
                    }
                }
            }
        };
        let (min, max, row) = (a.bounds.min, a.bounds.max, group.row(a.bounds.min.y));
        let [ahead, past_seam] = index.stretch(group, row, min.x, max.x);
        look([at + 1..ahead.end, past_seam], row);
        if group.row(max.y - 1) != row {
            look(index.stretch(group, row + 1, min.x - group.size.x, max.x), row + 1);
        }
    }
}
