//! The counting sort of a large crowd, in steps that threads can share.
//!
//! The front half of the members fills each bucket from its start, and the back half from its end. So neither needs the
//! other's counts, and a bucket's members are still in order. Counts are bytes, to fit in a core's own cache.

use quadrille_ecs::threads::{BATCH, share};

use super::grid::MOST_PUSHERS;
use crate::{buckets::add_up, lanes::MAX_WINDOW};

/// In every pile, one half or the other has at least this many members.
const CROWDED: u8 = MOST_PUSHERS as u8 / 2 + 1;

#[derive(Clone, Default)]
pub(super) struct Seating {
    front: Half,
    back: Half,
    /// For each member, how many of its half take their places in its bucket before it.
    turns: Vec<u8>,
}

#[derive(Clone, Default)]
struct Half {
    /// Its members in each bucket.
    counts: Vec<u8>,
    /// Its members in each [`BATCH`] of buckets.
    totals: Vec<u32>,
    /// The buckets where it has [`CROWDED`] members or more.
    crowded: Vec<u32>,
}

impl Seating {
    /// Takes each member's bucket. Returns false if a bucket has too many to count, and this sort cannot go on.
    pub(super) fn count(&mut self, members: &[u32], buckets: usize) -> bool {
        let middle = middle_of(members.len());
        self.turns.resize(members.len(), 0);
        let (front_turns, back_turns) = self.turns.split_at_mut(middle);
        let halves = [(&mut self.front, front_turns, true), (&mut self.back, back_turns, false)];
        share(members.len(), halves.into_iter(), |(half, turns, is_front)| match is_front {
            true => half.count(members[..middle].iter().zip(turns), buckets),
            false => half.count(members[middle..].iter().zip(turns).rev(), buckets),
        });
        // A count that has wrapped round leaves the sum short.
        self.totals().sum::<u32>() as usize == members.len()
    }

    /// The members in each [`BATCH`] of buckets.
    fn totals(&self) -> impl Iterator<Item = u32> {
        self.front.totals.iter().zip(&self.back.totals).map(|(front, back)| front + back)
    }

    /// The buckets that have too many, each once.
    pub(super) fn piles(&self) -> impl Iterator<Item = u32> {
        let Self { front, back, .. } = self;
        let only_in_back = back.crowded.iter().filter(|bucket| front.counts[**bucket as usize] < CROWDED);
        let members_in = |bucket: usize| u32::from(front.counts[bucket]) + u32::from(back.counts[bucket]);
        let crowded = front.crowded.iter().chain(only_in_back).copied();
        crowded.filter(move |bucket| members_in(*bucket as usize) > MOST_PUSHERS)
    }

    /// Turns each counted member's bucket into its place. Fills in the start of each bucket and then the end, and the
    /// member at each place and then some to spare.
    pub(super) fn seat(&self, buckets_then_places: &mut [u32], starts: &mut Vec<u32>, seated: &mut Vec<u32>) {
        self.find_starts(starts);
        self.find_places(buckets_then_places, starts);
        // Wiping them brings them into the cache much sooner than the scattered writes would.
        seated.clear();
        seated.resize(buckets_then_places.len() + MAX_WINDOW, 0);
        // On one thread, as two would keep writing to the same lines of the cache.
        let seated = &mut seated[..];
        buckets_then_places.iter().zip(0..).for_each(|(place, member)| seated[*place as usize] = member);
    }

    fn find_starts(&self, starts: &mut Vec<u32>) {
        starts.resize(self.front.counts.len() + 1, 0);
        starts[0] = 0;
        let first_places = self.totals().scan(0, |next, total| Some(std::mem::replace(next, *next + total)));
        let counts = self.front.counts.chunks(BATCH).zip(self.back.counts.chunks(BATCH));
        let pieces = starts[1..].chunks_mut(BATCH).zip(counts).zip(first_places);
        share(self.turns.len(), pieces, |((ends, (fronts, backs)), first_place)| {
            for (end, (front, back)) in ends.iter_mut().zip(fronts.iter().zip(backs)) {
                *end = u32::from(*front) + u32::from(*back);
            }
            ends[0] += first_place;
            add_up(ends);
        });
    }

    fn find_places(&self, buckets_then_places: &mut [u32], starts: &[u32]) {
        let middle = middle_of(self.turns.len());
        let pieces = buckets_then_places.chunks_mut(BATCH).zip(self.turns.chunks(BATCH));
        share(self.turns.len(), pieces.enumerate(), |(index, (places, turns))| {
            let members = places.iter_mut().zip(turns.iter().map(|turn| u32::from(*turn)));
            match index * BATCH < middle {
                true => members.for_each(|(place, turn)| *place = starts[*place as usize] + turn),
                false => members.for_each(|(place, turn)| *place = starts[*place as usize + 1] - 1 - turn),
            }
        });
    }
}

/// Where the back half of so many members starts. No piece of the work has some of both halves.
fn middle_of(members: usize) -> usize {
    (members + BATCH) / (2 * BATCH) * BATCH
}

impl Half {
    /// Takes each member's bucket, and where to note its turn.
    fn count<'a>(&mut self, members: impl Iterator<Item = (&'a u32, &'a mut u8)>, buckets: usize) {
        self.counts.clear();
        self.counts.resize(buckets, 0);
        self.crowded.clear();
        let counts = &mut self.counts[..];
        for (bucket, turn) in members {
            let count = &mut counts[*bucket as usize];
            *turn = *count;
            *count = count.wrapping_add(1);
            if *count == CROWDED {
                std::hint::cold_path();
                self.crowded.push(*bucket);
            }
        }
        self.totals.clear();
        self.totals.extend(counts.chunks(BATCH).map(total));
    }
}

fn total(counts: &[u8]) -> u32 {
    // The sum of 256 bytes fits in 16 bits, of which a vector holds twice as many as of 32.
    let short_sum = |counts: &[u8]| counts.iter().map(|count| u16::from(*count)).sum::<u16>();
    counts.chunks(256).map(|counts| u32::from(short_sum(counts))).sum()
}

#[cfg(test)]
mod tests {
    use quadrille_ecs::Rng;

    use super::*;
    use crate::buckets::sort_by_keys;

    fn assert_sorts_as_the_plain_sort(seating: &mut Seating, members: &[u32], buckets: usize) {
        let mut plain_starts = Vec::new();
        let mut plain_order = Vec::new();
        sort_by_keys(members, buckets, &mut plain_starts, &mut plain_order);
        let members_in = |bucket: u32| plain_starts[bucket as usize + 1] - plain_starts[bucket as usize];
        let plain_piles = (0..buckets as u32).filter(|bucket| members_in(*bucket) > MOST_PUSHERS);

        assert!(seating.count(members, buckets));
        let mut piles: Vec<_> = seating.piles().collect();
        piles.sort_unstable();
        assert_eq!(piles, Vec::from_iter(plain_piles));

        let mut places = members.to_vec();
        // As an earlier tick leaves them.
        let mut starts = vec![7; 5000];
        let mut seated = vec![7; 5000];
        seating.seat(&mut places, &mut starts, &mut seated);
        assert_eq!(starts, plain_starts[..=buckets]);
        assert_eq!(seated, [&plain_order[..], &[0; MAX_WINDOW]].concat());
        assert!(places.iter().zip(0..).all(|(place, member)| seated[*place as usize] == member));
    }

    #[test]
    fn it_sorts_as_the_plain_sort_does() {
        let mut rng = Rng::new(1);
        let mut seating = Seating::default();
        for members in [40_000, 1, BATCH - 1, BATCH, 3 * BATCH, 3 * BATCH + 1] {
            // From half a member in each bucket, through the edge of a pile, to piles alone.
            for buckets in [2 * members, members / 12 + 1, members / 100 + 1] {
                let members: Vec<_> = (0..members).map(|_| rng.int(0..buckets as i32) as u32).collect();
                assert_sorts_as_the_plain_sort(&mut seating, &members, buckets);
            }
        }
    }

    #[test]
    fn it_declines_a_bucket_where_either_half_has_over_255() {
        let crowd_with = |in_front: usize, in_back: usize| {
            let mut members: Vec<_> = (1..=2 * BATCH as u32).collect();
            members[..in_front].fill(0);
            members[BATCH..][..in_back].fill(0);
            members
        };
        let buckets = 2 * BATCH + 1;
        let mut seating = Seating::default();
        assert!(!seating.count(&crowd_with(256, 0), buckets));
        assert!(!seating.count(&crowd_with(0, 256), buckets));
        assert_sorts_as_the_plain_sort(&mut seating, &crowd_with(255, 255), buckets);
    }
}
