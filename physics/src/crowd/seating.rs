//! The counting sort of a crowd on several threads. Each takes a range of the buckets, so no two write to one place.

use std::ops::Range;

use quadrille_ecs::threads::{BATCH, share};

use super::grid::MOST_PUSHERS;
use crate::buckets::add_up;

/// Each part reads every member's bucket, so more would gain little.
const MOST_PARTS: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Seating {
    parts: Vec<Part>,
}

#[derive(Clone, Default)]
struct Part {
    buckets: Range<usize>,
    /// The first `len` are the members in those buckets, in order.
    members: Vec<Member>,
    len: usize,
    piles: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Member {
    number: u32,
    /// Its bucket, counted from the part's first, until it has its place.
    bucket_then_place: u32,
}

impl Seating {
    /// Turns each member's bucket into its place, and fills in the start of each bucket and the member at each place.
    /// Returns the buckets that have too many.
    pub(super) fn seat(
        &mut self,
        threads: usize,
        buckets_then_places: &mut [u32],
        mut starts: &mut [u32],
        mut seated: &mut [u32],
    ) -> impl Iterator<Item = u32> {
        let count = buckets_then_places.len();
        let parts = threads.min(MOST_PARTS);
        self.parts.resize_with(parts, Part::default);
        share(count, self.parts.iter_mut().enumerate(), |(index, part)| {
            part.buckets = index * starts.len() / parts..(index + 1) * starts.len() / parts;
            part.find_members(buckets_then_places);
        });

        let mut places = 0;
        let pieces = self.parts.iter_mut().filter_map(|part| {
            let first_place = places;
            places += part.len as u32;
            let starts = starts.split_off_mut(..part.buckets.len())?;
            let seated = seated.split_off_mut(..part.len)?;
            Some((part, first_place, starts, seated))
        });
        share(count, pieces, |(part, first_place, starts, seated)| part.seat(first_place, starts, seated));

        share(count, buckets_then_places.chunks_mut(BATCH).enumerate(), |(index, places)| {
            self.parts.iter().for_each(|part| part.copy_places(index * BATCH, places));
        });
        self.parts.iter().flat_map(|part| part.piles.iter().copied())
    }
}

impl Part {
    fn find_members(&mut self, buckets: &[u32]) {
        self.members.resize(buckets.len(), Member::default());
        let members = &mut self.members[..];
        let first = self.buckets.start as u32;
        let count = self.buckets.len() as u32;
        let mut len = 0;
        for (number, bucket) in (0..).zip(buckets) {
            // Each is written and only some are counted, as a branch would often be guessed wrong.
            let own_bucket = bucket.wrapping_sub(first);
            members[len] = Member { number, bucket_then_place: own_bucket };
            len += usize::from(own_bucket < count);
        }
        self.len = len;
    }

    fn seat(&mut self, first_place: u32, starts: &mut [u32], seated: &mut [u32]) {
        let members = &mut self.members[..self.len];
        self.piles.clear();
        starts.fill(0);
        for bucket in members.iter().map(|member| member.bucket_then_place) {
            starts[bucket as usize] += 1;
            if starts[bucket as usize] == MOST_PUSHERS + 1 {
                std::hint::cold_path();
                self.piles.push(self.buckets.start as u32 + bucket);
            }
        }
        starts[0] += first_place;
        add_up(starts);
        // Wiping them brings them into the cache much sooner than the scattered writes would.
        seated.fill(0);
        // Those are now the buckets' ends. Dealing from the last member back counts each down to its start.
        for member in members.iter_mut().rev() {
            let start = &mut starts[member.bucket_then_place as usize];
            *start -= 1;
            member.bucket_then_place = *start;
            seated[(*start - first_place) as usize] = member.number;
        }
    }

    /// Those of its own members, among the places of the members from `first` on.
    fn copy_places(&self, first: usize, places: &mut [u32]) {
        let members = &self.members[..self.len];
        for member in &members[members.partition_point(|member| (member.number as usize) < first)..] {
            let Some(place) = places.get_mut(member.number as usize - first) else { break };
            *place = member.bucket_then_place;
        }
    }
}
