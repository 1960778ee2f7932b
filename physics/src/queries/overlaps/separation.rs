//! Easing apart the colliders that are pushed by others.

use std::cell::RefCell;

use glam::{I64Vec2, Vec2};
use hecs::{PreparedQuery, PreparedView, World};
use quadrille_ecs::{Rng, TickRate, TimeScale};

use super::{
    Collider, CollisionLayers, Overlaps, candidates::Pair, collider::Role, index::Group, pairs::Pairs,
};
use crate::{Body, Bounds, body::position::to_cells, lanes::set_bits_in};

/// The share of the push that a shallow overlap gets. One that faded to nothing would leave them stuck together.
const LEAST_PUSH: f32 = 0.125;
/// As a share of the smaller box.
const LEAN: f32 = 0.05;
/// Pushes are worked out this many at a time, in a loop of floats alone that the compiler vectorizes.
const BATCH: usize = 64;

type Pushable = (&'static mut Body, &'static Collider, Option<&'static TimeScale>);

thread_local! {
    // Kept so that a view of the same world allocates nothing. It is not `Send`, so `Overlaps` cannot hold it.
    static PUSHABLE: RefCell<PreparedQuery<Pushable>> = RefCell::default();
}

/// A collider's body as it is now, and the sum of the pushes on it so far.
#[derive(Clone, Copy)]
struct Pushed {
    bounds: Bounds,
    size: Vec2,
    push: Vec2,
    layers: CollisionLayers,
    pushed_by: CollisionLayers,
}

impl Pushed {
    /// For one that has gone since the update. It neither pushes nor yields.
    const NOBODY: Self = Self {
        bounds: Bounds { min: I64Vec2::ZERO, max: I64Vec2::ZERO },
        size: Vec2::ONE,
        push: Vec2::ZERO,
        layers: CollisionLayers::NONE,
        pushed_by: CollisionLayers::NONE,
    };
}

/// The colliders that are in a pair. In a loose crowd they are few, and the rest cost nothing.
#[derive(Default)]
pub(super) struct Paired {
    /// A bit for each entity id.
    ids: Vec<u64>,
    /// By entity id. Only those with a bit are up to date.
    by_id: Vec<Pushed>,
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
        let paired = &mut self.paired.0;
        PUSHABLE.with_borrow_mut(|pushable| {
            let mut pushable = pushable.view_mut(world);
            paired.gather(&self.pairs, groups, &mut pushable);
            paired.add_up_pushes(&self.pairs);
            paired.bump(&self.pairs, &mut pushable, rate);
        });
    }
}

impl Paired {
    fn gather(&mut self, pairs: &Pairs, groups: &[Group], pushable: &mut PreparedView<'_, Pushable>) {
        self.ids.clear();
        self.ids.resize(pairs.ids().div_ceil(64), 0);
        for id in pairs.all().iter().flat_map(|pair| pair.ids()) {
            self.ids[id as usize / 64] |= 1 << (id % 64);
        }
        self.by_id.resize(pairs.ids(), Pushed::NOBODY);
        for id in set_bits_in(&self.ids) {
            let member = pairs.member(id);
            let Role { layers, pushed_by, .. } = groups[member.group as usize].role;
            self.by_id[id] = pushable.get_mut(member.entity).map_or(Pushed::NOBODY, |(body, ..)| Pushed {
                bounds: body.bounds(),
                size: body.size(),
                push: Vec2::ZERO,
                layers,
                pushed_by,
            });
        }
    }

    /// Sums of floats depend on their order, which is that of the pairs.
    fn add_up_pushes(&mut self, pairs: &Pairs) {
        let mut batch = Batch::default();
        for pair in pairs.all() {
            let [a, b] = pair.ids().map(|id| &self.by_id[id as usize]);
            let yields = [a.pushed_by.intersects(b.layers), b.pushed_by.intersects(a.layers)];
            if yields != [false; 2] {
                batch.add(*pair, yields, a, b);
            }
            if batch.len == BATCH {
                batch.push(&mut self.by_id);
            }
        }
        batch.push(&mut self.by_id);
    }

    fn bump(&self, pairs: &Pairs, pushable: &mut PreparedView<'_, Pushable>, rate: TickRate) {
        for id in set_bits_in(&self.ids) {
            let push = self.by_id[id].push;
            if push != Vec2::ZERO
                && let Some((body, collider, scale)) = pushable.get_mut(pairs.member(id).entity)
            {
                let dt = rate.dt() * scale.map_or(1.0, TimeScale::get);
                body.nudge(push.clamp_length_max(1.0) * collider.push * dt);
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
