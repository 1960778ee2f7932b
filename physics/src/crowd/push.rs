//! Adding up what pushes each member, a group of neighbors at a time. The sums are of integers, so that the number of
//! lanes cannot change them.

use std::ops::Range;

use glam::Vec2;

use super::grid::{Class, Grid, STEPS_PER_CELL};
use crate::{
    lanes::{Kernel, Lanes, MAX_LANES, Simd},
    threads::Divisible,
};

/// A member feels at most this many others for each square that it looks in, which bounds the cost of a pile.
const MOST_IN_A_SQUARE: u32 = 11;
/// A member with more neighbors than this shares its stiffness among them, or they would shake it.
const FULL_NEIGHBORS: i32 = 9;

/// Works out the pushes of the members from `first` on.
pub(super) struct Pushes<'a> {
    pub(super) grid: &'a Grid,
    pub(super) first: usize,
    pub(super) pushes: &'a mut [Vec2],
}

impl Divisible for Pushes<'_> {
    fn len(&self) -> usize {
        self.pushes.len()
    }

    fn divide(self, at: usize) -> [Self; 2] {
        let (pushes, later) = self.pushes.split_at_mut(at);
        [Self { pushes, ..self }, Self { first: self.first + at, pushes: later, ..self }]
    }
}

impl Kernel for Pushes<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        const COUNTING: [i32; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let Self { grid, first, pushes } = self;
        let lane = Lanes::read(simd, &COUNTING);
        for (place, push) in (first..).zip(pushes) {
            let mut sums = Sums::new(simd, grid, place, lane);
            for class in &grid.classes {
                sums.add_class(class);
            }
            *push = sums.total();
        }
    }
}

/// One member, and what its neighbors so far add up to in each lane.
struct Sums<'a, S: Simd> {
    simd: S,
    grid: &'a Grid,
    place: usize,
    lane: Lanes<S>,
    own: [Lanes<S>; 3],
    push_x: Lanes<S>,
    push_y: Lanes<S>,
    neighbors: Lanes<S>,
}

impl<'a, S: Simd> Sums<'a, S> {
    #[inline(always)]
    fn new(simd: S, grid: &'a Grid, place: usize, lane: Lanes<S>) -> Self {
        let zero = lane.with(0);
        let own = [lane.with(grid.xs[place]), lane.with(grid.ys[place]), lane.with(grid.radii[place])];
        Self { simd, grid, place, lane, own, push_x: zero, push_y: zero, neighbors: zero }
    }

    #[inline(always)]
    fn add_class(&mut self, class: &Class) {
        let grid = self.grid;
        // How many squares away the center of a member that touches it can be.
        let own_width = (2.0 * f32::from_bits(grid.radii[self.place] as u32)) as u32;
        let width = class.width as u32;
        let span = if own_width <= width { 1 } else { (own_width + width).div_ceil(2 * width) };
        let side = 2 * span + 1;
        // A ring this small would show the same members in two rows.
        if class.len < 2 * side * side {
            return self.add_run(class.first..class.first + class.len);
        }
        let square = class.square(grid.xs[self.place], grid.ys[self.place]);
        for down in -(span as i32)..span as i32 + 1 {
            let [run, past_seam] = grid.runs(class, square, down, span);
            self.add_run(self.thinned(run, MOST_IN_A_SQUARE * side));
            if !past_seam.is_empty() {
                std::hint::cold_path();
                self.add_run(self.thinned(past_seam, MOST_IN_A_SQUARE * side));
            }
        }
    }

    /// At most `most` of a run: those round the member if it is among them, and else those in the middle.
    #[inline(always)]
    fn thinned(&self, run: Range<u32>, most: u32) -> Range<u32> {
        if run.end - run.start <= most {
            return run;
        }
        std::hint::cold_path();
        let place = self.place as u32;
        let middle = if run.contains(&place) { place } else { run.start.midpoint(run.end) };
        let start = middle.saturating_sub(most / 2).clamp(run.start, run.end - most);
        start..start + most
    }

    /// Each neighbor pushes along the line between the centers, by the depth of the overlap:
    ///
    /// ```text
    /// push = away / distance * (radii - distance) = away * (radii / distance - 1)
    /// ```
    #[inline(always)]
    fn add_run(&mut self, run: Range<u32>) {
        let Self { simd, grid, own: [x, y, radius], .. } = *self;
        let mut first = run.start as usize;
        // Once even for an empty run: a branch on that would be hard to predict.
        loop {
            let places = self.lane + first as i32;
            // Two on the very same spot part by their order. The member itself then gets no push.
            let order = (places.with(self.place as i32) - places).min(1).max(-1);
            let away_x = (x - Lanes::read(simd, &grid.xs[first..]) + order).as_float();
            let away_y = (y - Lanes::read(simd, &grid.ys[first..])).as_float();
            let radii = radius.float_plus(Lanes::read(simd, &grid.radii[first..]));
            let distance = away_x
                .float_times(away_x)
                .float_plus(away_y.float_times(away_y))
                .float_plus(0.25)
                .square_root();
            let touches = distance.float_is_below(radii) & places.with(run.end).exceeds(places);
            let weight = radii.float_over(distance).float_minus(1.0) & touches;
            self.push_x = self.push_x + away_x.float_times(weight).truncate();
            self.push_y = self.push_y + away_y.float_times(weight).truncate();
            // A mask is -1.
            self.neighbors = self.neighbors - touches;
            first += S::LANES;
            if first >= run.end as usize {
                return;
            }
        }
    }

    /// In cells of overlap.
    #[inline(always)]
    fn total(&self) -> Vec2 {
        let mut totals = [0_i32; 4];
        Lanes::store(
            [self.push_x, self.push_y, self.neighbors, self.neighbors],
            #[inline(always)]
            |_, row| totals = std::array::from_fn(|word| totals[word].wrapping_add(row[word])),
        );
        let [x, y, neighbors, _] = totals;
        let share = FULL_NEIGHBORS as f32 / STEPS_PER_CELL / neighbors.max(FULL_NEIGHBORS) as f32;
        Vec2::new(x as f32, y as f32) * share
    }
}
