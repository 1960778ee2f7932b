//! Easing apart the colliders that are pushed by others.

use glam::{I64Vec2, Vec2};
use hecs::{Entity, World};
use quadrille_ecs::{Rng, TickRate, TimeScale};

use super::{Collider, CollisionLayers, Overlaps, candidates::Pair};
use crate::{Body, Bounds, body::position::to_cells};

/// The share of the push that a shallow overlap gets. One that faded to nothing would leave them stuck together.
const LEAST_PUSH: f32 = 0.125;
/// As a share of the smaller box.
const LEAN: f32 = 0.05;
/// Pushes are worked out this many at a time, in a loop of floats alone that the compiler vectorizes.
const BATCH: usize = 64;

/// A collider's body as it is now, and the sum of the pushes on it so far.
#[derive(Clone, Copy)]
pub(super) struct Pushed {
    entity: Entity,
    bounds: Bounds,
    size: Vec2,
    push: Vec2,
}

impl Pushed {
    const NOBODY: Self = Self {
        entity: Entity::DANGLING,
        bounds: Bounds { min: I64Vec2::ZERO, max: I64Vec2::ZERO },
        size: Vec2::ONE,
        push: Vec2::ZERO,
    };
}

impl Overlaps {
    /// Bumps each collider away from those that it is [pushed by](Collider::pushed_by), for one tick. A game does
    /// this itself.
    pub fn separate(&mut self, world: &mut World, rate: TickRate) {
        let groups = &self.indexes.focused.groups;
        if groups.iter().all(|group| group.role.pushed_by == CollisionLayers::NONE)
            || self.pairs.all().is_empty()
        {
            return;
        }
        let by_id = &mut self.pushed.0;
        by_id.clear();
        by_id.resize(self.pairs.ids(), Pushed::NOBODY);
        for (entity, body) in world.query_mut::<(Entity, &Body)>().with::<&Collider>() {
            if let Some(pushed) = by_id.get_mut(entity.id() as usize) {
                *pushed = Pushed { entity, bounds: body.bounds(), size: body.size(), push: Vec2::ZERO };
            }
        }

        // Sums of floats depend on their order, which is that of the pairs.
        let mut batch = Batch::default();
        for pair in self.pairs.all() {
            let [first, second] = self.pairs.members(*pair);
            let [a, b] = pair.ids().map(|id| &by_id[id as usize]);
            let [of_a, of_b] = [first, second].map(|member| groups[member.group as usize].role);
            let yields = [of_a.pushed_by.intersects(of_b.layers), of_b.pushed_by.intersects(of_a.layers)];
            if yields != [false; 2] && a.entity == first.entity && b.entity == second.entity {
                batch.add(*pair, yields, a, b);
            }
            if batch.len == BATCH {
                batch.push(by_id);
            }
        }
        batch.push(by_id);

        for (entity, body, collider, scale) in
            world.query_mut::<(Entity, &mut Body, &Collider, Option<&TimeScale>)>()
        {
            if let Some(pushed) = by_id.get(entity.id() as usize).filter(|pushed| pushed.push != Vec2::ZERO) {
                let dt = rate.dt() * scale.map_or(1.0, TimeScale::get);
                body.nudge(pushed.push.clamp_length_max(1.0) * collider.push * dt);
            }
        }
    }
}

/// Some pairs, with a column for each axis of each length in cells.
struct Batch {
    len: usize,
    pairs: [(Pair, [bool; 2]); BATCH],
    shared: [[f32; BATCH]; 2],
    smaller: [[f32; BATCH]; 2],
    /// From the first center to the second, and then the push on the second.
    apart: [[f32; BATCH]; 2],
}

impl Default for Batch {
    fn default() -> Self {
        let ones = [[1.0; BATCH]; 2];
        Self { len: 0, pairs: [Default::default(); BATCH], shared: ones, smaller: ones, apart: ones }
    }
}

/// The lesser of two numbers that are not NaN, in one instruction.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Batch {
    #[inline(always)]
    fn add(&mut self, pair: Pair, yields: [bool; 2], a: &Pushed, b: &Pushed) {
        let center = |bounds: Bounds| (bounds.min + bounds.max) >> 1;
        let shared = to_cells(a.bounds.max.min(b.bounds.max) - a.bounds.min.max(b.bounds.min));
        let apart = to_cells(center(b.bounds) - center(a.bounds));
        let at = self.len % BATCH;
        // Each pair leans its own way a little, so that a pile on one spot scatters and a queue along a wall buckles.
        let mut rng = Rng::new(pair.0);
        for axis in [0, 1] {
            let smaller = lesser(a.size[axis], b.size[axis]);
            self.shared[axis][at] = shared[axis];
            self.smaller[axis][at] = smaller;
            self.apart[axis][at] = apart[axis] + rng.float(-LEAN..LEAN) * smaller;
        }
        self.pairs[at] = (pair, yields);
        self.len += 1;
    }

    /// Each push goes from center to center, with a length that grows to 1 where one box holds the other.
    fn push(&mut self, by_id: &mut [Pushed]) {
        let Self { shared, smaller, apart: [xs, ys], .. } = self;
        for at in 0..BATCH {
            let depth = lesser(shared[0][at] / smaller[0][at], shared[1][at] / smaller[1][at]);
            let depth = if depth > LEAST_PUSH { depth } else { LEAST_PUSH };
            // As glam's `normalize_or_zero`.
            let shrink = 1.0 / (xs[at] * xs[at] + ys[at] * ys[at]).sqrt();
            let shrink = if shrink < f32::INFINITY { shrink } else { 0.0 };
            xs[at] = xs[at] * shrink * depth;
            ys[at] = ys[at] * shrink * depth;
        }
        for (at, (pair, [first_yields, second_yields])) in
            self.pairs[..std::mem::take(&mut self.len)].iter().enumerate()
        {
            let push = Vec2::new(xs[at], ys[at]);
            let [first, second] = pair.ids();
            if *first_yields {
                by_id[first as usize].push -= push;
            }
            if *second_yields {
                by_id[second as usize].push += push;
            }
        }
    }
}
