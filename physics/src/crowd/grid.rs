//! The members of a crowd, sorted by class and then by bucket.

use std::ops::Range;

use hecs::World;
use quadrille_ecs::{
    TickRate,
    threads::{BATCH, share},
};

use super::{
    class::{CLASSES, Class, class_of},
    members::{Disc, Members},
};
use crate::{
    InstructionSet,
    buckets::count_into_starts,
    lanes::{Kernel, Lanes, MAX_WINDOW, Simd},
};

/// Only this many members of a bucket push, which bounds the cost of a pile.
const MOST_PUSHERS: u32 = 12;

/// Discs as a column each for x, y, width and place in the sorted order. There are some to spare at the end, so that a
/// whole window can be read from any of them on.
pub(super) type Columns = [Vec<u32>; 4];

/// Who is at a place in the sorted order.
#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    member: u32,
    pub(super) bucket: u32,
}

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// Those that have members, narrowest first.
    pub(super) classes: Vec<Class>,
    /// Each member's place, in the order of the world's archetypes.
    pub(super) places: Vec<u32>,
    /// By place, with some to spare as in the columns.
    pub(super) seats: Vec<Seat>,
    pub(super) sorted: Columns,
    /// The discs that push, if some bucket has too many. Otherwise it is empty, and they all do.
    thinned: Columns,
    /// Where each bucket starts among those that push, and then the end a few times.
    starts: Vec<u32>,
    members: Members,
}

impl Grid {
    pub(super) fn rebuild(&mut self, world: &World, rate: TickRate, set: InstructionSet) {
        self.members.gather(world, rate, set);
        self.places.resize(self.members.discs.len(), 0);
        let Some(widths) = self.members.widths() else { return };
        let classes = self.lay_out(widths);
        self.find_buckets(&classes, set);
        let fullest = self.seat();
        self.fill_columns(set);
        self.thinned.iter_mut().for_each(Vec::clear);
        if fullest > MOST_PUSHERS {
            self.thin();
        }
    }

    /// Counts the members of each class, and gives each its buckets.
    fn lay_out(&mut self, [least, greatest]: [i32; 2]) -> [Class; CLASSES] {
        let mut classes = [Class::default(); CLASSES];
        let mut count = |len: usize, width: i32| {
            let class = &mut classes[class_of(width)];
            class.len += len as u32;
            class.width = class.width.max(width);
        };
        if class_of(least) == class_of(greatest) {
            count(self.members.discs.len(), greatest);
        } else {
            self.members
                .discs
                .chunk_by(|a, b| a.width == b.width)
                .for_each(|run| count(run.len(), run[0].width));
        }
        let mut first = 0;
        let mut buckets = 0;
        self.classes.clear();
        for class in classes.iter_mut().filter(|class| class.len > 0) {
            class.lay_out(first, buckets);
            first += class.len;
            buckets += class.mask + 1;
            self.classes.push(*class);
        }
        classes
    }

    /// Leaves each member's bucket in `places`.
    fn find_buckets(&mut self, classes: &[Class; CLASSES], set: InstructionSet) {
        let members = &self.members.discs;
        let sole = (self.classes.len() == 1).then(|| &self.classes[0]);
        share(
            members.len(),
            members.chunks(BATCH).zip(self.places.chunks_mut(BATCH)),
            |(members, buckets)| {
                let in_groups = sole.map_or(0, |class| set.run(FindBuckets { class, members, buckets }));
                for (member, bucket) in members.iter().zip(buckets).skip(in_groups) {
                    let class = &classes[class_of(member.width)];
                    *bucket = class.first_bucket + (class.square(member.x, member.y) & class.mask);
                }
            },
        );
    }

    /// Turns each member's bucket into its place. Returns the most that a bucket holds.
    fn seat(&mut self) -> u32 {
        let buckets = self.classes.iter().map(|class| class.mask as usize + 1).sum::<usize>();
        let fullest = count_into_starts(self.places.iter().copied(), buckets + 2, &mut self.starts);
        // Wiping them brings them into the cache much sooner than the scattered writes would.
        self.seats.clear();
        self.seats.resize(self.places.len() + MAX_WINDOW, Seat::default());
        let next_places = &mut self.starts[1..];
        let seats = &mut self.seats[..];
        for (bucket_then_place, member) in self.places.iter_mut().zip(0..) {
            let bucket = *bucket_then_place;
            let next = &mut next_places[bucket as usize];
            *bucket_then_place = std::mem::replace(next, *next + 1);
            seats[*bucket_then_place as usize] = Seat { member, bucket };
        }
        fullest
    }

    fn fill_columns(&mut self, set: InstructionSet) {
        let Self { seats, sorted, members, .. } = self;
        let [xs, ys, widths, places] = sorted;
        for column in [&mut *xs, ys, widths] {
            column.resize(seats.len(), 0);
        }
        places.extend(places.len() as u32..seats.len() as u32);
        let columns = xs.chunks_mut(BATCH).zip(ys.chunks_mut(BATCH)).zip(widths.chunks_mut(BATCH));
        share(seats.len(), seats.chunks(BATCH).zip(columns), |(seats, ((xs, ys), widths))| {
            set.run(FillColumns { members: &members.discs, seats, columns: [xs, ys, widths] });
        });
    }

    /// Leaves out those past the most of each bucket. What lies between two piles is copied in one piece.
    fn thin(&mut self) {
        let mut keep = |places: Range<usize>| {
            self.thinned
                .iter_mut()
                .zip(&self.sorted)
                .for_each(|(kept, all)| kept.extend(&all[places.clone()]));
        };
        let mut start = 0;
        let mut uncopied = 0;
        let mut left_out = 0;
        for end in &mut self.starts[1..] {
            if *end - start > MOST_PUSHERS {
                keep(uncopied..(start + MOST_PUSHERS) as usize);
                uncopied = *end as usize;
                left_out += *end - start - MOST_PUSHERS;
            }
            start = std::mem::replace(end, *end - left_out);
        }
        keep(uncopied..self.seats.len());
    }

    #[inline(always)]
    pub(super) fn is_thinned(&self) -> bool {
        !self.thinned[0].is_empty()
    }

    #[inline(always)]
    pub(super) fn pushers(&self) -> &Columns {
        if self.is_thinned() { &self.thinned } else { &self.sorted }
    }

    /// Where each of a class's buckets starts among the pushers, and the next three.
    #[inline(always)]
    pub(super) fn starts_of(&self, class: &Class) -> &[u32] {
        &self.starts[class.first_bucket as usize..][..class.mask as usize + 4]
    }

    /// All the pushers of a class.
    #[inline(always)]
    pub(super) fn all_of(&self, class: &Class) -> Range<usize> {
        let starts = self.starts_of(class);
        starts[0] as usize..starts[class.mask as usize + 1] as usize
    }

    /// The pushers within `span` squares of a square, in the row that is `down` from it, and the rest of them if those
    /// cross the ring's seam.
    #[inline(always)]
    pub(super) fn runs(&self, class: &Class, square: u32, down: i32, span: i32) -> [Range<usize>; 2] {
        let from = class.bucket_beside(square, -span, down) as usize;
        let to = class.bucket_beside(square, span, down) as usize;
        let start = self.starts_of(class)[from] as usize;
        let end = self.starts_of(class)[to + 1] as usize;
        if from <= to {
            return [start..end, 0..0];
        }
        let all = self.all_of(class);
        [start..all.end, all.start..end]
    }
}

/// Finds the buckets of as many whole groups of one class as there are, and returns the number of members in them.
struct FindBuckets<'a> {
    class: &'a Class,
    members: &'a [Disc],
    buckets: &'a mut [u32],
}

impl Kernel for FindBuckets<'_> {
    type Output = usize;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> usize {
        let Self { class, members, buckets } = self;
        for (members, buckets) in members.chunks_exact(S::LANES).zip(buckets.chunks_exact_mut(S::LANES)) {
            let [x, y, ..] = Lanes::load(
                simd,
                #[inline(always)]
                |lane| bytemuck::cast(members[lane]),
            );
            ((class.squares(x, y) & class.mask) + class.first_bucket).write(buckets);
        }
        members.len() / S::LANES * S::LANES
    }
}

/// Copies the discs of as many whole groups of seats as there are. The rest are spare ones.
struct FillColumns<'a> {
    members: &'a [Disc],
    seats: &'a [Seat],
    columns: [&'a mut [u32]; 3],
}

impl Kernel for FillColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { members, seats, columns: [xs, ys, widths] } = self;
        for (group, seats) in seats.chunks_exact(S::LANES).enumerate() {
            let [x, y, width, _] = Lanes::load(
                simd,
                #[inline(always)]
                |lane| bytemuck::cast(members[seats[lane].member as usize]),
            );
            x.write(&mut xs[group * S::LANES..]);
            y.write(&mut ys[group * S::LANES..]);
            width.write(&mut widths[group * S::LANES..]);
        }
    }
}
