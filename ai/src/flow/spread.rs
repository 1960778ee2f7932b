//! Dijkstra's search outward from the goals, a part at a time.

use glam::{Vec2, vec2};
use quadrille_ecs::{
    Rng,
    cache::{prefetch, prefetch_all},
};
use quadrille_physics::{
    InstructionSet,
    simd::{Kernel, Simd},
};
use serde::{Deserialize, Serialize};

use super::{
    costs::Costs,
    neighbors::{Offers, Takers},
};
use crate::costs::{DIAGONAL, STRAIGHT};

/// Clockwise from the right, so that the odd ones are diagonal and lie between their two neighbors in the list.
pub(super) const STEPS: [[i8; 2]; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
/// Forgetting a place's old way takes about this many times less than spreading to it.
const CLEARED_PER_CELL: usize = 64;
/// The most places that make their offers before those who took them are queued.
const AT_ONCE: usize = 128;
/// The places of a queue lie all over the map. Unless all of it is cached, their ways are asked for this many turns early.
const PLACES_AHEAD: usize = 10;

/// A place's distance from a goal, above a bit for each of the [`STEPS`] that starts a shortest way there.
#[derive(Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub(super) struct Way(u32);

impl Way {
    pub(super) const NONE: Self = Self(u32::MAX << 8);
    const GOAL: Self = Self(0);

    #[inline]
    pub(super) fn distance(self) -> u32 {
        self.0 >> 8
    }

    pub(super) fn cells(self) -> Option<f32> {
        (self != Self::NONE).then(|| self.distance() as f32 / STRAIGHT as f32)
    }

    /// From the middle of its place to the point to head for; `None` at a goal, and where there is no way.
    #[inline]
    pub(super) fn next(self) -> Option<Vec2> {
        let halves = self.next_in_halves();
        (halves != 0).then(|| vec2((halves as i16).into(), ((halves >> 16) as i16).into()) / 2.0)
    }

    /// The same in half cells, with x in the lower half of the word and y in the upper; 0 for `None`.
    #[inline(always)]
    pub(super) fn next_in_halves(self) -> u32 {
        AIMS[usize::from(self.0 as u8)]
    }
}

/// For each set of steps, one of them. Where two that lie side by side are as good, it is halfway between the two,
/// which doubles the directions, so that a crowd does not file along eight lines.
static AIMS: [u32; 256] = {
    let mut aims = [0; 256];
    let mut steps = 1_u8;
    while steps != 0 {
        let with_next = steps & steps.rotate_right(1);
        let first = if with_next == 0 { steps } else { with_next }.trailing_zeros() as usize;
        let second = if with_next == 0 { first } else { (first + 1) % 8 };
        let [x, y] = [STEPS[first][0] + STEPS[second][0], STEPS[first][1] + STEPS[second][1]];
        aims[steps as usize] = x as u16 as u32 | (y as u16 as u32) << 16;
        steps = steps.wrapping_add(1);
    }
    aims
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Spread {
    goals: Vec<u32>,
    ways: Vec<Way>,
    /// How many of `ways`, which holds an older field, have been cleared.
    cleared: usize,
    /// The places to spread from, each in the queue of its distance. The queues form a ring longer than any step.
    queues: Vec<Vec<u32>>,
    queued: usize,
    distance: u32,
}

impl Spread {
    pub(super) fn goals(&self) -> &[u32] {
        &self.goals
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let queues = self.queues.iter().map(|queue| size_of_val(queue) + size_of_val(&queue[..]));
        size_of_val(&self.goals[..]) + size_of_val(&self.ways[..]) + queues.sum::<usize>()
    }

    pub(super) fn goals_hash(&self) -> u64 {
        self.goals.iter().fold(0, |hash, place| Rng::new(hash ^ u64::from(*place)).bits())
    }

    pub(super) fn start(&mut self, costs: &Costs, goals: impl Iterator<Item = u32>) {
        self.goals.clear();
        self.goals.extend(goals);
        self.ways.resize(costs.places(), Way::NONE);
        self.cleared = 0;
        let ring = (longest_step(costs) + 1).next_power_of_two();
        // With room for a front as long as the map's edge, an open map never makes them grow.
        let room = 32 * costs.stride() / ring + 4 * AT_ONCE;
        self.queues.resize_with(ring, || Vec::with_capacity(room));
        self.queues.iter_mut().for_each(Vec::clear);
        self.queued = 0;
        self.distance = 0;
    }

    /// Whether it can go on over these costs, as one from a file may not.
    pub(super) fn fits(&self, costs: &Costs) -> bool {
        let queued = || self.queues.iter().flatten();
        self.ways.len() == costs.places()
            && self.cleared <= self.ways.len()
            && self.queues.len().is_power_of_two()
            && self.queues.len() > longest_step(costs)
            && queued().count() == self.queued
            && (self.cleared == self.ways.len() || self.queued == 0)
            && self.distance < Way::NONE.distance()
            && queued().chain(&self.goals).all(|place| costs.is_in_map(*place as usize))
    }

    pub(super) fn swap_into(&mut self, finished: &mut Vec<Way>) {
        std::mem::swap(&mut self.ways, finished);
    }

    /// Returns whether the field is finished.
    pub(super) fn advance(&mut self, costs: &Costs, mut budget: usize) -> bool {
        if self.cleared < self.ways.len() {
            let count = (self.ways.len() - self.cleared).min(budget.saturating_mul(CLEARED_PER_CELL));
            self.ways[self.cleared..][..count].fill(Way::NONE);
            self.cleared += count;
            budget -= count / CLEARED_PER_CELL;
            if self.cleared < self.ways.len() {
                return false;
            }
            self.goals.iter().for_each(|goal| self.ways[*goal as usize] = Way::GOAL);
            self.queues[0].extend(&self.goals);
            self.queued = self.goals.len();
        }
        InstructionSet::fastest().run(Spreading { spread: self, costs, budget });
        self.queued == 0
    }

    #[inline(always)]
    fn spread<S: Simd>(&mut self, simd: S, costs: &Costs, mut budget: usize) {
        let is_cached = costs.is_worth_caching_for(budget);
        if is_cached {
            prefetch_all(&self.ways);
            prefetch_all(costs.by_place());
        }
        let takers = Takers::of_each_kind(costs.stride() as u32);
        while self.queued > 0 && budget > 0 {
            let turn = self.distance as usize & (self.queues.len() - 1);
            if self.queues[turn].is_empty() {
                self.distance += 1;
                continue;
            }
            // Every step leads to another queue.
            let mut queue = std::mem::take(&mut self.queues[turn]);
            while !queue.is_empty() && budget > 0 {
                let done = self.spread_from(
                    simd,
                    &queue[queue.len().saturating_sub(budget)..],
                    costs,
                    &takers,
                    is_cached,
                );
                queue.truncate(queue.len() - done);
                self.queued -= done;
                budget -= done;
            }
            self.queues[turn] = queue;
        }
    }

    /// Takes some of the last places, as long as they cost the same, and returns how many.
    #[inline(always)]
    fn spread_from<S: Simd>(
        &mut self,
        simd: S,
        places: &[u32],
        costs: &Costs,
        takers: &[Takers; 2],
        is_cached: bool,
    ) -> usize {
        // Knowing these bounds, the compiler checks all of a place's neighbors at once.
        let stride = costs.stride() as u32 as usize;
        assert!(stride >= 3);
        let costs = costs.by_place();
        let ways: &mut [u32] = bytemuck::cast_slice_mut(&mut self.ways[..costs.len()]);
        let cost = costs[places[places.len() - 1] as usize];
        let distance = self.distance;
        let offers = Offers::new(distance, cost);
        let mut taken = [0; AT_ONCE];
        let mut done = 0;
        for (place, taken) in places.iter().rev().zip(&mut taken) {
            if !is_cached && let Some(later) = places.get(places.len().wrapping_sub(done + PLACES_AHEAD)) {
                let middle = ways.as_ptr().wrapping_add(*later as usize);
                prefetch(middle.wrapping_sub(stride));
                prefetch(middle);
                prefetch(middle.wrapping_add(stride));
            }
            if costs[*place as usize] != cost {
                break;
            }
            let first = *place as usize - stride - 1;
            let around = &mut ways[first..][..2 * stride + 3];
            // One that was reached again by a shorter way is still in its old queue.
            if Way(around[stride + 1]).distance() == distance {
                *taken = offers.make(simd, around, &costs[first..][..around.len()], stride);
            }
            done += 1;
        }
        let last_turn = self.queues.len() - 1;
        for (kind, distance) in offers.distances.into_iter().enumerate() {
            let queue = &mut self.queues[distance as usize & last_turn];
            let before = queue.len();
            let sets = taken[..done].iter().map(|taken| taken >> (4 * kind));
            takers[kind].queue(places.iter().rev().copied().zip(sets), queue);
            self.queued += queue.len() - before;
        }
        done
    }
}

fn longest_step(costs: &Costs) -> usize {
    DIAGONAL as usize * usize::from(costs.highest())
}

struct Spreading<'a> {
    spread: &'a mut Spread,
    costs: &'a Costs,
    budget: usize,
}

impl Kernel for Spreading<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.spread.spread(simd, self.costs, self.budget);
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec2;
    use quadrille_physics::TileMap;

    use super::*;

    #[test]
    fn the_walls_on_both_sides_of_a_map_one_cell_wide_get_their_ways() {
        let map = TileMap::new(1, 2).unwrap();
        let mut costs = Costs::new(IVec2::ONE);
        costs.resize(map.size());
        costs.read(&map, &mut 100);
        let mut spread = Spread::default();
        spread.start(&costs, [4].into_iter());
        assert!(spread.advance(&costs, 100));
        let distances: Vec<_> = spread.ways[3..9].iter().map(|way| way.distance()).collect();
        assert_eq!(distances, [5, 0, 5, 10, 5, 10]);
    }
}
