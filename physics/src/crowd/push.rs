//! Adding up what pushes each member, with a member in each lane. The sums are of integers, so neither the number of
//! lanes nor the order of the neighbors can change them.

use std::ops::Range;

use glam::Vec2;
use quadrille_ecs::cache::prefetch_past;

use super::{class::Class, grid::Grid, members::STEPS_PER_CELL, runs::Runs};
use crate::lanes::{Kernel, Lanes, Simd};

/// The hardest push, in cells a second squared, so that a pile on one spot spreads and does not explode.
const MAX_PUSH: f32 = 150.0;
/// A member with more neighbors than this, itself included, shares its stiffness among them, or they would shake it.
const FULL_NEIGHBORS: i32 = 9;

/// Works out the pushes of the members from `first` on.
pub(super) struct Pushes<'a> {
    pub(super) grid: &'a Grid,
    pub(super) first: usize,
    /// The push for each cell of overlap.
    pub(super) stiffness: f32,
    /// Whether each member looks round by itself in its own class too. That is the plain way, and the oracle in tests.
    pub(super) one_by_one: bool,
    pub(super) pushes: &'a mut [Vec2],
}

impl Kernel for Pushes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { grid, first, stiffness, one_by_one, pushes } = self;
        for class in &grid.classes {
            let start = (class.first as usize).max(first);
            let end = ((class.first + class.len) as usize).min(first + pushes.len());
            let Some(pushes) = pushes.get_mut(start - first..end.saturating_sub(first)) else { continue };
            let own = OwnClass::new(grid, class);
            for (pushes, place) in pushes.chunks_mut(S::LANES).zip((start..).step_by(S::LANES)) {
                let members = place..place + pushes.len();
                let mut group = Group::new(simd, grid, place);
                let has_met_own = !one_by_one && group.meet_own_class(simd, &own, members.clone());
                for others in grid.classes.iter().filter(|others| !has_met_own || others.first != class.first)
                {
                    group.meet_one_by_one(simd, grid, others, members.clone());
                }
                group.write(stiffness, pushes);
            }
        }
    }
}

/// What every group of a class reads of the grid, looked up once.
struct OwnClass<'a> {
    class: Class,
    buckets: &'a [u32],
    starts: &'a [u32],
    /// All of one length.
    pushers: [&'a [u32]; 3],
    has_one_width: bool,
}

impl<'a> OwnClass<'a> {
    #[inline(always)]
    fn new(grid: &'a Grid, class: &Class) -> Self {
        let [xs, ys, widths] = grid.pushers();
        Self {
            class: *class,
            buckets: &grid.buckets,
            starts: grid.starts_of(class),
            pushers: [xs, &ys[..xs.len()], &widths[..xs.len()]],
            has_one_width: grid.has_one_width,
        }
    }
}

/// Some members, and what their neighbors so far add up to.
struct Group<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    width: Lanes<S>,
    /// How many pushers come before each.
    rank: Lanes<S>,
    push_x: Lanes<S>,
    push_y: Lanes<S>,
    neighbors: Lanes<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, grid: &Grid, first: usize) -> Self {
        let [xs, ys, widths] = &grid.sorted;
        let zero = Lanes::splat(simd, 0);
        Self {
            x: Lanes::read(simd, &xs[first..]),
            y: Lanes::read(simd, &ys[first..]),
            width: Lanes::read(simd, &widths[first..]),
            rank: grid.ranks_from(simd, first),
            push_x: zero,
            push_y: zero,
            neighbors: zero,
        }
    }

    /// How far a member has to look in another class depends on its width, so each does that by itself.
    #[inline(always)]
    fn meet_one_by_one(&mut self, simd: S, grid: &Grid, class: &Class, members: Range<usize>) {
        let [xs, ys, widths] = &grid.sorted;
        for (member, lane) in members.zip(0_u32..) {
            let only = Lanes::numbered(simd).equals(lane);
            let Some(span) = class.span_for(widths[member]) else {
                self.meet(grid, grid.all_of(class), only);
                continue;
            };
            let square = class.square(xs[member] as i32, ys[member] as i32);
            for down in -span..span + 1 {
                for run in grid.runs(class, square, down, span) {
                    self.meet(grid, run, only);
                }
            }
        }
    }

    /// Each member meets those in its own three rows of three squares. Returns false, having met nobody, if the ring is
    /// too small or its seam is in the way.
    #[inline(always)]
    fn meet_own_class(&mut self, simd: S, own: &OwnClass<'_>, members: Range<usize>) -> bool {
        let OwnClass { class, starts, .. } = own;
        let buckets = &own.buckets[members.start..][..S::LANES];
        let first_square = buckets[0] - class.first_bucket;
        let last_ahead = buckets[members.len() - 1] - buckets[0];
        let above = class.bucket_beside(first_square, -1, -1);
        let beside = class.bucket_beside(first_square, -1, 0);
        let below = class.bucket_beside(first_square, -1, 1);
        if !class.has_rows_apart() || above.max(beside).max(below) + last_ahead + 2 > class.mask {
            return false;
        }

        let is_member = self.x.with(members.len() as u32).exceeds(Lanes::numbered(simd));
        let ahead = (Lanes::read(simd, buckets) - buckets[0]) & is_member;
        // All three are worked out first. The processor then knows early where each loop ends, and need not guess.
        let above = Runs::new(&starts[above as usize..], ahead, last_ahead, is_member);
        let beside = Runs::new(&starts[beside as usize..], ahead, last_ahead, is_member);
        let below = Runs::new(&starts[below as usize..], ahead, last_ahead, is_member);
        self.meet_row(own, above, false);
        self.meet_row(own, beside, true);
        self.meet_row(own, below, false);
        true
    }

    #[inline(always)]
    fn meet_row(&mut self, own: &OwnClass<'_>, mut runs: Runs<S>, is_own_row: bool) {
        // The members are in order, so their runs are too, and all lie in one window as a rule.
        loop {
            self.meet_in_window(own, &runs, is_own_row);
            if !runs.move_to_next_window() {
                break;
            }
        }
    }

    /// Each lane goes through as much of its own run as lies in the window.
    #[inline(always)]
    fn meet_in_window(&mut self, own: &OwnClass<'_>, runs: &Runs<S>, is_own_row: bool) {
        let [xs, ys, widths] = own.pushers;
        let window = runs.window as usize..runs.window as usize + S::WINDOW;
        let [xs, ys, widths] = [&xs[window.clone()], &ys[window.clone()], &widths[window]];
        prefetch_past(&xs[0]);
        prefetch_past(&ys[0]);
        let rank = self.rank - runs.window;
        let [mut next, end] = runs.in_window();
        let own_radii = self.radii_with(self.width);
        // Those of another row all come before a member, or all after it.
        let starts_earlier = rank.exceeds(next);
        for _ in 0..runs.longest {
            let is_earlier = if is_own_row { rank.exceeds(next) } else { starts_earlier };
            let radii = if own.has_one_width { own_radii } else { self.radii_with(next.pick(widths)) };
            self.add_push([next.pick(xs), next.pick(ys)], radii, is_earlier, end.exceeds(next));
            next = next + 1;
        }
    }

    /// Some lanes meet every pusher of a run.
    #[inline(always)]
    fn meet(&mut self, grid: &Grid, run: Range<usize>, lanes: Lanes<S>) {
        let [xs, ys, widths] = grid.pushers();
        for other in run {
            let center = [lanes.with(xs[other]), lanes.with(ys[other])];
            let radii = self.radii_with(lanes.with(widths[other]));
            self.add_push(center, radii, self.rank.exceeds(other as u32), lanes);
        }
    }

    /// Each one's radius plus another's, as an `f32`.
    #[inline(always)]
    fn radii_with(&self, width: Lanes<S>) -> Lanes<S> {
        (self.width + width).as_float().float_times(0.5)
    }

    /// Each neighbor pushes along the line between the centers, by the depth of the overlap:
    ///
    /// ```text
    /// push = away / distance * (radii - distance) = away * (radii / distance - 1)
    /// ```
    #[inline(always)]
    fn add_push(&mut self, [x, y]: [Lanes<S>; 2], radii: Lanes<S>, is_earlier: Lanes<S>, lanes: Lanes<S>) {
        // Of two on the very same spot, the later is a step aside. A member gets no push from itself.
        let away_x = (is_earlier.choose(self.x + 1, self.x) - x).as_float();
        let away_y = (self.y - y).as_float();
        let squared = away_x.float_times(away_x).float_plus(away_y.float_times(away_y));
        let distance = squared.float_plus(0.25).square_root();
        let touches = distance.float_is_below(radii) & lanes;
        let weight = radii.float_over(distance).float_minus(1.0) & touches;
        self.push_x = self.push_x + away_x.float_times(weight).truncate();
        self.push_y = self.push_y + away_y.float_times(weight).truncate();
        // A mask is -1 where it holds.
        self.neighbors = self.neighbors - touches;
    }

    /// In cells a second squared.
    #[inline(always)]
    fn write(&self, stiffness: f32, pushes: &mut [Vec2]) {
        let full = self.x.with(FULL_NEIGHBORS as f32 / STEPS_PER_CELL);
        let share = full.float_over(self.neighbors.max(FULL_NEIGHBORS).as_float());
        let xs = limited(self.push_x.as_float().float_times(share).float_times(stiffness));
        let ys = limited(self.push_y.as_float().float_times(share).float_times(stiffness));
        let count = pushes.len();
        let mut write = |count: usize| {
            for (push, (x, y)) in pushes[..count].iter_mut().zip(xs.words().iter().zip(ys.words())) {
                *push = Vec2::new(f32::from_bits(*x), f32::from_bits(*y));
            }
        };
        // With a count that it knows, the compiler writes the whole group at once.
        if count == S::LANES { write(S::LANES) } else { write(count) }
    }
}

#[inline(always)]
fn limited<S: Simd>(push: Lanes<S>) -> Lanes<S> {
    push.float_at_least(-MAX_PUSH).float_at_most(MAX_PUSH)
}
