//! Searching a long run of the index that many boxes ask for.
//!
//! Each member of a pile asks for the same few runs. Tested box by box, a pile beside another would cost a test for
//! every two members, however few of them touch. So such a run gets a tree of the boxes round its parts.

use std::ops::Range;

use glam::{I64Vec4, Vec4Swizzles};

use super::{candidates::Tester, index::Index};
use crate::Bounds;

/// A shorter run is tested box by box.
pub(super) const LONG_RUN: usize = 64;
/// Making a tree costs about as much as testing its run this many times.
const ASKS_FOR_A_TREE: usize = 16;
/// A part with no more boxes than this is not split.
const LEAF: usize = 16;

/// The latest long runs.
#[derive(Default)]
pub(super) struct Piles {
    known: [Pile; 8],
    oldest: usize,
}

#[derive(Default)]
struct Pile {
    run: Range<usize>,
    asks: usize,
    /// Those of the run, with each part's side by side.
    places: Vec<u32>,
    /// Each is followed by the parts that it is split into.
    parts: Vec<Part>,
}

struct Part {
    hull: Bounds,
    /// Among the places. It is empty if the part is split.
    members: Range<usize>,
    /// The first part that does not lie within it.
    next: usize,
}

impl Piles {
    /// For when the index has changed.
    pub(super) fn forget(&mut self) {
        self.known.iter_mut().for_each(|pile| pile.run = 0..0);
        self.oldest = 0;
    }

    /// Offers those of a run that may overlap the box at the place `seeker`.
    #[inline(never)]
    pub(super) fn offer(&mut self, index: &Index, seeker: usize, run: Range<usize>, tester: &mut Tester<'_>) {
        let pile = self.pile_of(&run);
        pile.asks += 1;
        if pile.asks < ASKS_FOR_A_TREE {
            return tester.offer(seeker, run);
        }
        if pile.asks == ASKS_FOR_A_TREE {
            pile.places.clear();
            pile.places.extend(run.start as u32..run.end as u32);
            pile.parts.clear();
            pile.add_part(index, 0..run.len());
        }
        let bounds = index.entry_at(seeker).bounds;
        let mut at = 0;
        while let Some(part) = pile.parts.get(at) {
            if part.hull.overlaps(bounds) {
                tester.offer_each(seeker, &pile.places[part.members.clone()]);
                at += 1;
            } else {
                at = part.next;
            }
        }
    }

    fn pile_of(&mut self, run: &Range<usize>) -> &mut Pile {
        let at = self.known.iter().position(|pile| pile.run == *run).unwrap_or_else(|| {
            let at = self.oldest;
            self.oldest = (at + 1) % self.known.len();
            self.known[at].run = run.clone();
            self.known[at].asks = 0;
            at
        });
        &mut self.known[at]
    }
}

impl Pile {
    /// Splits it by whichever side of its boxes varies the most. That halves the spread, so the depth is bounded.
    fn add_part(&mut self, index: &Index, members: Range<usize>) {
        let sides_at = |place: u32| {
            let Bounds { min, max } = index.entry_at(place as usize).bounds;
            I64Vec4::from((min, max))
        };
        let places = &mut self.places[members.clone()];
        let mut lowest = I64Vec4::MAX;
        let mut highest = I64Vec4::MIN;
        for sides in places.iter().copied().map(sides_at) {
            lowest = lowest.min(sides);
            highest = highest.max(sides);
        }
        let hull = Bounds { min: lowest.xy(), max: highest.zw() };
        let at = self.parts.len();
        if places.len() <= LEAF || lowest == highest {
            return self.parts.push(Part { hull, members, next: at + 1 });
        }

        let spread = highest - lowest;
        let side = (0..4).max_by_key(|side| spread[*side]).unwrap_or_default();
        let middle = lowest[side] + spread[side] / 2;
        let mut before = 0;
        for member in 0..places.len() {
            if sides_at(places[member])[side] <= middle {
                places.swap(before, member);
                before += 1;
            }
        }
        self.parts.push(Part { hull, members: 0..0, next: 0 });
        self.add_part(index, members.start..members.start + before);
        self.add_part(index, members.start + before..members.end);
        self.parts[at].next = self.parts.len();
    }
}
