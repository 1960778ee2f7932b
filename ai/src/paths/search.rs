//! A* over a [`Grid`], in eight directions, with no corner cut.

use glam::{IVec2, ivec2};
use quadrille_physics::TileMap;

use super::grid::Grid;
use crate::costs::{DIAGONAL, STRAIGHT, WALL};

/// The straight ones come last, so that they are taken first among equals.
const STEPS: [IVec2; 8] = [
    ivec2(1, 1),
    ivec2(-1, 1),
    ivec2(-1, -1),
    ivec2(1, -1),
    ivec2(1, 0),
    ivec2(0, 1),
    ivec2(-1, 0),
    ivec2(0, -1),
];
/// The low bits of a mark hold the number of a step.
const STEP_BITS: u32 = 3;

/// What to do at a place whose shortest way is now known.
pub(super) enum Visit {
    Expand,
    Skip,
    Stop,
}

/// What the latest search found. Numbering the searches spares clearing it.
pub(super) struct Marks {
    /// For each place: the search that last reached it with the step that did, and its distance.
    by_place: Vec<[u32; 2]>,
    search: u32,
    /// The places to go on from and their distances, each in the queue of its estimated total. The queues form a ring
    /// longer than any step adds to that. Taking the newest first makes it head straight for the goal among equals.
    queues: Vec<Vec<(IVec2, u32)>>,
}

impl Marks {
    pub(super) fn new(places: usize, highest_cost: u8) -> Self {
        let ring = (DIAGONAL as usize * (usize::from(highest_cost) + 1) + 1).next_power_of_two();
        Self { by_place: vec![[0; 2]; places], search: 0, queues: vec![Vec::new(); ring] }
    }

    fn begin(&mut self) {
        self.search += 1;
        if self.search >> (u32::BITS - STEP_BITS) != 0 {
            self.by_place.fill([0; 2]);
            self.search = 1;
        }
        self.queues.iter_mut().for_each(Vec::clear);
    }
}

/// The length of the shortest way between two places with nothing in it.
#[inline]
pub(super) fn length_between(a: IVec2, b: IVec2) -> u32 {
    let gap = (a - b).abs().as_uvec2();
    STRAIGHT * gap.max_element() + (DIAGONAL - STRAIGHT) * gap.min_element()
}

impl Grid {
    /// Visits places in order of their distance from `start` plus their `estimate`, which a step must not change by more
    /// than its length.
    pub(super) fn search(
        &mut self,
        map: &TileMap,
        start: IVec2,
        estimate: impl Fn(IVec2) -> u32,
        mut visit: impl FnMut(IVec2) -> Visit,
    ) {
        self.marks.begin();
        let last_queue = self.marks.queues.len() - 1;
        let mut turn = estimate(start) as usize & last_queue;
        let start_index = self.index(start);
        self.marks.by_place[start_index] = [self.marks.search << STEP_BITS, 0];
        self.marks.queues[turn].push((start, 0));
        let mut queued = 1_usize;
        while queued > 0 {
            let Some((place, distance)) = self.marks.queues[turn].pop() else {
                turn = (turn + 1) & last_queue;
                continue;
            };
            queued -= 1;
            // One that was reached again by a shorter way is still in its old queue.
            if self.distance_to(place) != distance {
                continue;
            }
            match visit(place) {
                Visit::Expand => {
                    self.read_around(map, place.y);
                    queued += self.expand(place, distance, &estimate);
                }
                Visit::Skip => {}
                Visit::Stop => return,
            }
        }
    }

    /// Queues each neighbor that this is the shortest way to so far, and returns how many there were.
    #[inline]
    fn expand(&mut self, place: IVec2, distance: u32, estimate: &impl Fn(IVec2) -> u32) -> usize {
        let index = self.index(place);
        let stride = self.stride() as isize;
        let Self { costs, platforms, marks, .. } = self;
        let last_queue = marks.queues.len() - 1;
        let mut queued = 0;
        for (number, step) in STEPS.into_iter().enumerate() {
            let along_x = index.wrapping_add_signed(step.x as isize);
            let along_y = index.wrapping_add_signed(step.y as isize * stride);
            let next = along_y.wrapping_add_signed(step.x as isize);
            let is_diagonal = step.x != 0 && step.y != 0;
            let is_blocked = costs[next] == WALL
                || is_diagonal && (costs[along_x] == WALL || costs[along_y] == WALL)
                || step.y > 0 && (platforms[next] || platforms[along_y]);
            if is_blocked {
                continue;
            }
            let length = u32::from(costs[next]) * if is_diagonal { DIAGONAL } else { STRAIGHT };
            let Some(further) = distance.checked_add(length) else { continue };
            let [mark, known] = marks.by_place[next];
            if mark >> STEP_BITS != marks.search || further < known {
                marks.by_place[next] = [marks.search << STEP_BITS | number as u32, further];
                let turn = further.wrapping_add(estimate(place + step)) as usize & last_queue;
                marks.queues[turn].push((place + step, further));
                queued += 1;
            }
        }
        queued
    }

    /// Of a place that the latest search visited.
    #[inline]
    pub(super) fn distance_to(&self, place: IVec2) -> u32 {
        self.marks.by_place[self.index(place)][1]
    }

    /// The places from the latest search's start to one that it visited.
    pub(super) fn way_to(&self, start: IVec2, end: IVec2) -> Vec<IVec2> {
        let before = |place: &IVec2| {
            let [mark, _] = self.marks.by_place[self.index(*place)];
            (*place != start).then(|| *place - STEPS[mark as usize % STEPS.len()])
        };
        let mut way: Vec<_> = std::iter::successors(Some(end), before).collect();
        way.reverse();
        way
    }
}
