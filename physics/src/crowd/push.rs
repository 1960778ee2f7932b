//! Adding up what pushes each member, with a member in each lane. The sums are of integers, so neither the number of
//! lanes nor the order of the neighbors can change them.

use std::ops::Range;

use glam::Vec2;

use super::{class::Class, grid::Grid, members::STEPS_PER_CELL};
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
            for place in (start..end).step_by(S::LANES) {
                let count = S::LANES.min(end - place);
                let mut group = Group::new(simd, grid, place);
                for others in &grid.classes {
                    let members = place..place + count;
                    let is_own = others.first == class.first && !one_by_one;
                    if !(is_own && group.meet_own_class(simd, grid, class, members.clone())) {
                        group.meet_one_by_one(grid, others, members);
                    }
                }
                group.write(stiffness, &mut pushes[place - first..][..count]);
            }
        }
    }
}

/// Some members, and what their neighbors so far add up to.
struct Group<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    width: Lanes<S>,
    place: Lanes<S>,
    push_x: Lanes<S>,
    push_y: Lanes<S>,
    neighbors: Lanes<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, Grid { sorted: [xs, ys, widths, places], .. }: &Grid, first: usize) -> Self {
        let zero = Lanes::splat(simd, 0);
        Self {
            x: Lanes::read(simd, &xs[first..]),
            y: Lanes::read(simd, &ys[first..]),
            width: Lanes::read(simd, &widths[first..]),
            place: Lanes::read(simd, &places[first..]),
            push_x: zero,
            push_y: zero,
            neighbors: zero,
        }
    }

    /// How far a member has to look in another class depends on its width, so each does that by itself.
    #[inline(always)]
    fn meet_one_by_one(&mut self, grid: &Grid, class: &Class, members: Range<usize>) {
        let [xs, ys, widths, _] = &grid.sorted;
        for member in members {
            let only = self.place.equals(member as u32);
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
    fn meet_own_class(&mut self, simd: S, grid: &Grid, class: &Class, members: Range<usize>) -> bool {
        let seats = &grid.seats[members.start..][..S::LANES];
        let first_square = seats[0].bucket - class.first_bucket;
        let last_square = seats[members.len() - 1].bucket - class.first_bucket;
        let squares = last_square - first_square + 3;
        let is_at_seam = |down| class.bucket_beside(first_square, -1, down) + squares > class.mask + 1;
        if !class.has_rows_apart() || is_at_seam(-1) | is_at_seam(0) | is_at_seam(1) {
            return false;
        }
        // Meeting itself only adds a neighbor, so it skips that. In a thinned grid it may not be among the pushers.
        let skipped = if grid.is_thinned() { self.place.with(-1) } else { self.place };
        self.neighbors = self.neighbors + i32::from(!grid.is_thinned());

        let starts = grid.starts_of(class);
        let is_member = self.place.with(members.end as u32).exceeds(self.place);
        for down in -1..2 {
            let left = |lane: usize| {
                class.bucket_beside(seats[lane].bucket.wrapping_sub(class.first_bucket), -1, down) as usize
            };
            let [start, _, _, end] = Lanes::load(
                simd,
                #[inline(always)]
                |lane| {
                    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&starts[left(lane)..left(lane) + 4]))
                },
            );
            // The members are in order, so their runs are too, and all lie in one or two windows as a rule.
            let mut window = starts[left(0)] as usize;
            let last_end = starts[left(members.len() - 1) + 3] as usize;
            while window < last_end {
                self.meet_in_window(grid, window, [start, end & is_member], skipped);
                window += S::WINDOW;
            }
        }
        true
    }

    /// Each lane goes through as much of its own run of pushers as lies in the window that starts at `first`.
    #[inline(always)]
    fn meet_in_window(&mut self, grid: &Grid, first: usize, [start, end]: [Lanes<S>; 2], skipped: Lanes<S>) {
        let [xs, ys, widths, places] = grid.pushers();
        let [xs, ys, widths, places] = [xs, ys, widths, places].map(
            #[inline(always)]
            |column| &column[first..first + S::WINDOW],
        );
        let skipped = skipped - first as u32;
        let end = (end - first as u32).min(S::WINDOW as u32);
        let mut next = (start - first as u32).max(0);
        loop {
            // A mask is -1.
            next = next - next.equals(skipped);
            let has_more = end.exceeds(next);
            if has_more.nonzero_bits() == 0 {
                return;
            }
            self.add_push([next.pick(xs), next.pick(ys), next.pick(widths), next.pick(places)], has_more);
            next = next + 1;
        }
    }

    /// Some lanes meet every pusher of a run.
    #[inline(always)]
    fn meet(&mut self, grid: &Grid, run: Range<usize>, lanes: Lanes<S>) {
        let [xs, ys, widths, places] = grid.pushers();
        for other in run {
            let (x, y) = (lanes.with(xs[other]), lanes.with(ys[other]));
            self.add_push([x, y, lanes.with(widths[other]), lanes.with(places[other])], lanes);
        }
    }

    /// Each neighbor pushes along the line between the centers, by the depth of the overlap:
    ///
    /// ```text
    /// push = away / distance * (radii - distance) = away * (radii / distance - 1)
    /// ```
    #[inline(always)]
    fn add_push(&mut self, [x, y, width, place]: [Lanes<S>; 4], lanes: Lanes<S>) {
        // Of two on the very same spot, the later is a step aside. A member gets no push from itself.
        let away_x = (self.x - x - self.place.exceeds(place)).as_float();
        let away_y = (self.y - y).as_float();
        let radii = (self.width + width).as_float().float_times(0.5);
        let squared = away_x.float_times(away_x).float_plus(away_y.float_times(away_y));
        let distance = squared.float_plus(0.25).square_root();
        let touches = distance.float_is_below(radii) & lanes;
        let weight = radii.float_over(distance).float_minus(1.0) & touches;
        self.push_x = self.push_x + away_x.float_times(weight).truncate();
        self.push_y = self.push_y + away_y.float_times(weight).truncate();
        // A mask is -1.
        self.neighbors = self.neighbors - touches;
    }

    /// In cells a second squared.
    #[inline(always)]
    fn write(&self, stiffness: f32, pushes: &mut [Vec2]) {
        let full = self.x.with(FULL_NEIGHBORS as f32 / STEPS_PER_CELL);
        let share = full.float_over(self.neighbors.max(FULL_NEIGHBORS).as_float());
        let mut xs = limited(self.push_x.as_float().float_times(share).float_times(stiffness));
        let mut ys = limited(self.push_y.as_float().float_times(share).float_times(stiffness));
        for (push, (x, y)) in pushes.iter_mut().zip(xs.each().iter().zip(ys.each())) {
            *push = Vec2::new(f32::from_bits(*x), f32::from_bits(*y));
        }
    }
}

#[inline(always)]
fn limited<S: Simd>(push: Lanes<S>) -> Lanes<S> {
    push.float_at_least(-MAX_PUSH).float_at_most(MAX_PUSH)
}
