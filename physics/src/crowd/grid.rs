//! The members of a crowd, sorted by class and then by bucket.

use std::ops::Range;

use hecs::World;
use quadrille_ecs::{
    TickRate,
    threads::{BATCH, share, threads_for},
};

use super::{
    class::{CLASSES, Class, class_of},
    members::{Disc, Members},
    seating::Seating,
};
use crate::{
    InstructionSet,
    buckets::count_into_starts,
    lanes::{Kernel, Lanes, MAX_WINDOW, Simd},
};

/// Only this many members of a bucket push, which bounds the cost of a pile.
pub(super) const MOST_PUSHERS: u32 = 12;

/// Discs as a column each for x, y and width. There are some to spare at the end, so that a whole window can be read
/// from any of them on.
pub(super) type Columns = [Vec<u32>; 3];

#[derive(Clone, Default)]
pub(super) struct Grid {
    /// Those that have members, narrowest first.
    pub(super) classes: Vec<Class>,
    pub(super) has_one_width: bool,
    /// Each member's place, in the order of the world's archetypes.
    pub(super) places: Vec<u32>,
    /// The member at each place. This and the next two have some to spare, as the columns do.
    seated: Vec<u32>,
    /// That member's bucket.
    pub(super) buckets: Vec<u32>,
    /// How many pushers come before it, if some are left out.
    ranks: Vec<u32>,
    pub(super) sorted: Columns,
    /// The buckets that have too many.
    piles: Vec<u32>,
    /// The discs that push, if some bucket has too many. Otherwise they all do.
    thinned: Columns,
    /// Where each bucket starts among those that push, and then the end a few times.
    starts: Vec<u32>,
    members: Members,
    seating: Seating,
}

impl Grid {
    pub(super) fn rebuild(&mut self, world: &World, rate: TickRate, set: InstructionSet) {
        // Most crowds are of one class, whose squares seldom change. So the last tick's serve as the members are read.
        let likely = self.classes.first().copied().unwrap_or_default();
        self.members.gather(world, rate, set, &likely, &mut self.places);
        let Some(widths) = self.members.widths() else { return };
        self.has_one_width = widths[0] == widths[1];
        let classes = self.lay_out(widths);
        if !matches!(&self.classes[..], [sole] if sole.sorts_like(&likely)) {
            self.find_buckets(&classes);
        }
        self.seat();
        self.fill_columns(set);
        if !self.piles.is_empty() {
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

    /// Leaves each member's bucket in its disc and in `places`.
    fn find_buckets(&mut self, classes: &[Class; CLASSES]) {
        let members = &mut self.members.discs;
        share(
            members.len(),
            members.chunks_mut(BATCH).zip(self.places.chunks_mut(BATCH)),
            |(members, buckets)| {
                for (member, bucket) in members.iter_mut().zip(buckets) {
                    member.bucket = classes[class_of(member.width)].bucket(member.x, member.y);
                    *bucket = member.bucket;
                }
            },
        );
    }

    /// Turns each member's bucket into its place.
    fn seat(&mut self) {
        let buckets = self.classes.iter().map(|class| class.mask as usize + 1).sum::<usize>();
        self.piles.clear();
        self.piles.reserve(self.places.len() / MOST_PUSHERS as usize);
        // On one thread the plain sort is as fast or faster.
        if threads_for(self.places.len()) > 1 && self.seating.count(&self.places, buckets + 3) {
            self.piles.extend(self.seating.piles());
            self.seating.seat(&mut self.places, &mut self.starts, &mut self.seated);
        } else {
            self.seat_on_one_thread(buckets);
        }
    }

    fn seat_on_one_thread(&mut self, buckets: usize) {
        count_into_starts(self.places.iter().copied(), buckets + 2, &mut self.starts, |bucket, count| {
            if count == MOST_PUSHERS + 1 {
                std::hint::cold_path();
                self.piles.push(bucket);
            }
        });
        // Wiping them brings them into the cache much sooner than the scattered writes would.
        self.seated.clear();
        self.seated.resize(self.places.len() + MAX_WINDOW, 0);
        let next_places = &mut self.starts[1..];
        let seated = &mut self.seated[..];
        for (bucket_then_place, member) in self.places.iter_mut().zip(0..) {
            let next = &mut next_places[*bucket_then_place as usize];
            *bucket_then_place = std::mem::replace(next, *next + 1);
            seated[*bucket_then_place as usize] = member;
        }
    }

    fn fill_columns(&mut self, set: InstructionSet) {
        let Self { seated, sorted: [xs, ys, widths], buckets, members, .. } = self;
        let [xs, ys, widths, buckets] = [xs, ys, widths, buckets].map(|column| {
            column.resize(seated.len(), 0);
            column.chunks_mut(BATCH)
        });
        let pieces = seated.chunks(BATCH).zip(xs.zip(ys).zip(widths.zip(buckets)));
        share(seated.len(), pieces, |(seated, ((xs, ys), (widths, buckets)))| {
            set.run(FillColumns { members: &members.discs, seated, columns: [xs, ys, widths, buckets] });
        });
    }

    /// Leaves out those past the most of each bucket. What lies between two piles is copied in one piece.
    fn thin(&mut self) {
        let Self { piles, starts, sorted, thinned, ranks, seated, .. } = self;
        piles.sort_unstable();
        thinned.iter_mut().for_each(Vec::clear);
        ranks.clear();
        let mut keep = |until: u32, and_skip_until: u32| {
            let pushers = thinned[0].len() as u32;
            let places = ranks.len()..until as usize;
            ranks.extend(pushers..pushers + places.len() as u32);
            ranks.resize(and_skip_until as usize, pushers + places.len() as u32);
            thinned.iter_mut().zip(&*sorted).for_each(|(kept, all)| kept.extend(&all[places.clone()]));
        };
        for pile in piles.iter().map(|bucket| *bucket as usize) {
            keep(starts[pile] + MOST_PUSHERS, starts[pile + 1]);
        }
        keep(seated.len() as u32, seated.len() as u32);

        // From the end, so that each pile's own start is still its place.
        let mut end = starts.len();
        for pile in piles.iter().rev().map(|bucket| *bucket as usize) {
            let left_out = starts[pile + 1] - ranks[starts[pile + 1] as usize];
            starts[pile + 1..end].iter_mut().for_each(|start| *start -= left_out);
            end = pile + 1;
        }
    }

    #[inline(always)]
    pub(super) fn pushers(&self) -> &Columns {
        if self.piles.is_empty() { &self.sorted } else { &self.thinned }
    }

    /// How many pushers come before each place from `first` on.
    #[inline(always)]
    pub(super) fn ranks_from<S: Simd>(&self, simd: S, first: usize) -> Lanes<S> {
        match self.piles.is_empty() {
            true => Lanes::numbered(simd) + first as u32,
            false => Lanes::read(simd, &self.ranks[first..]),
        }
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

/// Copies the discs of as many whole groups of places as there are. The rest are spare ones.
struct FillColumns<'a> {
    members: &'a [Disc],
    seated: &'a [u32],
    columns: [&'a mut [u32]; 4],
}

impl Kernel for FillColumns<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { members, seated, columns: [xs, ys, widths, buckets] } = self;
        for (group, seated) in seated.chunks_exact(S::LANES).enumerate() {
            let [x, y, width, bucket] = Lanes::load(
                simd,
                #[inline(always)]
                |lane| bytemuck::cast(members[seated[lane] as usize]),
            );
            x.write(&mut xs[group * S::LANES..]);
            y.write(&mut ys[group * S::LANES..]);
            width.write(&mut widths[group * S::LANES..]);
            bucket.write(&mut buckets[group * S::LANES..]);
        }
    }
}
