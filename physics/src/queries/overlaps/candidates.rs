//! Listing the colliders that may overlap, and testing them in batches. How many candidates a box has, and which of
//! them overlap it, is random, so loops that branched on either would spend most of their time mispredicted.

use std::ops::Range;

use hecs::Entity;

use super::{
    index::{Entry, Index},
    outline::Outline,
};

const BATCH: usize = 1024;
/// Candidates are written this many at a time, whether or not a run has that many.
const LANES: usize = 8;

/// Two entity ids, the lower in the upper half, so that pairs compare in the order that games see them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair(pub(super) u64);

impl Pair {
    #[inline]
    pub(super) fn new(first: u32, second: u32) -> Self {
        Self(u64::from(first) << 32 | u64::from(second))
    }

    #[inline]
    pub(super) fn ids(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) entity: Entity,
    /// In the index.
    pub(super) group: u32,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) pairs: Vec<Pair>,
    /// By entity id. Only those that are in a pair are up to date.
    pub(super) members: Vec<Member>,
}

crate::buckets::clone_by_field!(Found { pairs, members });

/// Two lists of places in the index, to be tested side by side.
pub(super) struct Candidates {
    seekers: [u32; BATCH + LANES],
    others: [u32; BATCH + LANES],
}

impl Candidates {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { seekers: [0; _], others: [0; _] })
    }
}

/// Tests the members of one group against those of the same or another.
pub(super) struct Tester<'a> {
    index: &'a Index,
    /// Of the seekers and of the others, as is the next.
    groups: [u32; 2],
    round: [bool; 2],
    candidates: &'a mut Candidates,
    len: usize,
    found: &'a mut Found,
}

impl<'a> Tester<'a> {
    pub(super) fn new(
        index: &'a Index,
        groups: [usize; 2],
        candidates: &'a mut Candidates,
        found: &'a mut Found,
    ) -> Self {
        let round = groups.map(|group| index.groups[group].role.round);
        Self { index, groups: groups.map(|group| group as u32), round, candidates, len: 0, found }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, seeker: usize, mut run: Range<usize>) {
        loop {
            if self.len >= BATCH {
                self.test_all();
            }
            let count = run.len().min(LANES);
            self.list(seeker, run.start, count);
            run.start += count;
            if run.is_empty() {
                return;
            }
        }
    }

    #[inline]
    pub(super) fn offer_each(&mut self, seeker: usize, places: &[u32]) {
        for place in places {
            if self.len >= BATCH {
                self.test_all();
            }
            self.candidates.seekers[self.len] = seeker as u32;
            self.candidates.others[self.len] = *place;
            self.len += 1;
        }
    }

    /// Nearly every box has two short runs, and then takes one branch for both. Returns whether it took them.
    #[inline(always)]
    pub(super) fn offer_short(
        &mut self,
        seeker: usize,
        [first, second]: [Range<usize>; 2],
        refuse: bool,
    ) -> bool {
        let first_count = first.end.wrapping_sub(first.start);
        let second_count = second.end.wrapping_sub(second.start);
        let takes = !refuse & (first_count | second_count < LANES) & (self.len < BATCH - LANES);
        if takes {
            self.list(seeker, first.start, first_count);
            self.list(seeker, second.start, second_count);
        }
        takes
    }

    #[inline(always)]
    fn list(&mut self, seeker: usize, first: usize, count: usize) {
        debug_assert!(self.len < BATCH && count <= LANES);
        // The remainder changes nothing, but shows the compiler that this is in bounds.
        let lanes = self.len % BATCH..self.len % BATCH + LANES;
        let others: [u32; LANES] = std::array::from_fn(|lane| first as u32 + lane as u32);
        self.candidates.seekers[lanes.clone()].fill(seeker as u32);
        self.candidates.others[lanes].copy_from_slice(&others);
        self.len += count;
    }

    #[inline(never)]
    pub(super) fn test_all(&mut self) {
        let Candidates { seekers, others } = &mut *self.candidates;
        let Index { entries, order, .. } = self.index;
        let entries = &entries[..];
        if !order.is_empty() {
            let places = seekers[..self.len].iter_mut().chain(&mut others[..self.len]);
            places.for_each(|place| *place = order[*place as usize]);
        }
        let mut kept = 0;
        for at in 0..std::mem::take(&mut self.len) {
            seekers[kept] = seekers[at];
            others[kept] = others[at];
            let a = entries[seekers[kept] as usize].bounds;
            let b = entries[others[kept] as usize].bounds;
            // They overlap if all four differences are negative, which their sign bits show.
            let before = a.min - b.max;
            let after = b.min - a.max;
            kept += usize::from(before.x & before.y & after.x & after.y < 0);
        }
        let Found { pairs, members } = &mut *self.found;
        for (seeker, other) in seekers[..kept].iter().zip(&others[..kept]) {
            let a = &entries[*seeker as usize];
            let b = &entries[*other as usize];
            let outline = |entry: &Entry, round| Outline { bounds: entry.bounds, round };
            if !outline(a, self.round[0]).overlaps(outline(b, self.round[1])) {
                continue;
            }
            let low = a.entity.id().min(b.entity.id());
            let high = a.entity.id().max(b.entity.id());
            if members.len() <= high as usize {
                members.resize(high as usize + 1, Member { entity: Entity::DANGLING, group: 0 });
            }
            members[a.entity.id() as usize] = Member { entity: a.entity, group: self.groups[0] };
            members[b.entity.id() as usize] = Member { entity: b.entity, group: self.groups[1] };
            pairs.push(Pair::new(low, high));
        }
    }
}
