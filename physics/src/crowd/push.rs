//! Adding up what pushes each member. Members that are next to each other in the grid have nearly the same neighbors,
//! so a group of them, one in each lane, meets all those neighbors one by one. The sums are of integers, so the number
//! of lanes cannot change them.

use std::ops::Range;

use glam::Vec2;

use super::grid::{Class, Disc, Grid, STEPS_PER_CELL};
use crate::{
    lanes::{Kernel, Lanes, Simd},
    threads::Divisible,
};

/// A member with more neighbors than this, itself included, shares its stiffness among them, or they would shake it.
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
        let Self { grid, first, pushes } = self;
        for class in &grid.classes {
            let start = (class.first as usize).max(first);
            let end = ((class.first + class.len) as usize).min(first + pushes.len());
            for place in (start..end).step_by(S::LANES) {
                let count = S::LANES.min(end - place);
                let mut group = Group::new(simd, &grid.discs[place..][..S::LANES]);
                group.meet_all(grid, class, &grid.discs[place..][..count]);
                group.write(&mut pushes[place - first..][..count]);
            }
        }
    }
}

/// Some members, and what their neighbors so far add up to.
struct Group<S: Simd> {
    x: Lanes<S>,
    y: Lanes<S>,
    radius: Lanes<S>,
    place: Lanes<S>,
    push_x: Lanes<S>,
    push_y: Lanes<S>,
    neighbors: Lanes<S>,
}

impl<S: Simd> Group<S> {
    #[inline(always)]
    fn new(simd: S, discs: &[Disc]) -> Self {
        let [x, y, radius, place] = Lanes::load(
            simd,
            #[inline(always)]
            |lane| bytemuck::cast(discs[lane]),
        );
        let zero = x.with(0);
        Self { x, y, radius, place, push_x: zero, push_y: zero, neighbors: zero }
    }

    #[inline(always)]
    fn meet_all(&mut self, grid: &Grid, own_class: &Class, members: &[Disc]) {
        let everyone = self.x.with(-1);
        for class in &grid.classes {
            if class.first == own_class.first {
                let first = class.square(&members[0]);
                let last = class.square(&members[members.len() - 1]);
                if class.are_rows_apart(first, last) {
                    self.meet_rows(grid, class, [first, last], 1, everyone);
                    continue;
                }
            }
            // In another class's grid the members lie anywhere, so each looks round by itself.
            for member in members {
                let only = self.place.equals(member.place);
                match class.span_for(member) {
                    Some(span) => self.meet_rows(grid, class, [class.square(member); 2], span, only),
                    None => self.meet(grid, grid.all_of(class), only),
                }
            }
        }
    }

    /// Meets those within `span` squares of a stretch of squares.
    #[inline(always)]
    fn meet_rows(&mut self, grid: &Grid, class: &Class, stretch: [u32; 2], span: u32, lanes: Lanes<S>) {
        for down in -(span as i32)..span as i32 + 1 {
            for run in grid.runs(class, stretch, down, span) {
                self.meet(grid, run, lanes);
            }
        }
    }

    /// Each neighbor pushes along the line between the centers, by the depth of the overlap:
    ///
    /// ```text
    /// push = away / distance * (radii - distance) = away * (radii / distance - 1)
    /// ```
    #[inline(always)]
    fn meet(&mut self, grid: &Grid, run: Range<usize>, lanes: Lanes<S>) {
        for other in &grid.pushers()[run] {
            // Of two on the very same spot, the later is a step aside. A member gets no push from itself.
            let away_x = (self.x - other.x - self.place.exceeds(other.place)).as_float();
            let away_y = (self.y - other.y).as_float();
            let radii = self.radius.float_plus(other.radius);
            let squared = away_x.float_times(away_x).float_plus(away_y.float_times(away_y));
            let distance = squared.float_plus(0.25).square_root();
            let touches = distance.float_is_below(radii) & lanes;
            let weight = radii.float_over(distance).float_minus(1.0) & touches;
            self.push_x = self.push_x + away_x.float_times(weight).truncate();
            self.push_y = self.push_y + away_y.float_times(weight).truncate();
            // A mask is -1.
            self.neighbors = self.neighbors - touches;
        }
    }

    /// In cells of overlap.
    #[inline(always)]
    fn write(&self, pushes: &mut [Vec2]) {
        let full = self.x.with(FULL_NEIGHBORS as f32 / STEPS_PER_CELL);
        let share = full.float_over(self.neighbors.max(FULL_NEIGHBORS).as_float());
        let mut xs = self.push_x.as_float().float_times(share);
        let mut ys = self.push_y.as_float().float_times(share);
        for (push, (x, y)) in pushes.iter_mut().zip(xs.each().iter().zip(ys.each())) {
            *push = Vec2::new(f32::from_bits(*x), f32::from_bits(*y));
        }
    }
}
