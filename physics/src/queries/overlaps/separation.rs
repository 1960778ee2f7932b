//! Easing crowds apart.

use glam::Vec2;
use hecs::{Entity, World};
use quadrille_ecs::{Rng, TickRate};

use super::{
    Collider, CollisionLayers, Overlaps,
    pairs::{Pair, order},
};
use crate::{Body, Bounds, body::position::to_cells};

/// The share of the push that a shallow overlap gets. One that faded to nothing would leave them stuck together.
const LEAST_PUSH: f32 = 0.125;
/// As a share of the smaller box.
const LEAN: f32 = 0.05;

impl Overlaps {
    /// Bumps each collider away from those that it is [pushed by](Collider::pushed_by), for one tick. A game does
    /// this itself.
    pub fn separate(&mut self, world: &mut World, rate: TickRate) {
        let groups = &self.index.groups;
        if groups.iter().all(|group| group.role.pushed_by == CollisionLayers::NONE) {
            return;
        }
        let pushes = &mut self.pushes.0;
        pushes.clear();
        for Pair { entities, groups: of_pair } in &self.pairs.sorted {
            let [a, b] = of_pair.map(|group| groups[group as usize].role);
            let yields = [a.pushed_by.intersects(b.layers), b.pushed_by.intersects(a.layers)];
            if yields == [false; 2] {
                continue;
            }
            let [Ok(a), Ok(b)] = world.query_disjoint_mut::<&Body, 2>(*entities) else { continue };
            let push = push_on_second(a.bounds(), b.bounds(), *entities);
            pushes.resize(pushes.len().max(entities[1].id() as usize + 1), Vec2::ZERO);
            for (side, push) in [-push, push].into_iter().enumerate().filter(|(side, _)| yields[*side]) {
                pushes[entities[side].id() as usize] += push;
            }
        }
        for (entity, body, collider) in world.query_mut::<(Entity, &mut Body, &Collider)>() {
            if let Some(push) = pushes.get(entity.id() as usize).filter(|push| **push != Vec2::ZERO) {
                body.nudge(push.clamp_length_max(1.0) * collider.push * rate.dt());
            }
        }
    }
}

/// From center to center, with a length that grows to 1 where one holds the other.
fn push_on_second(a: Bounds, b: Bounds, entities: [Entity; 2]) -> Vec2 {
    let shared = to_cells(a.max.min(b.max) - a.min.max(b.min));
    let smaller = a.size().min(b.size());
    let depth = (shared / smaller).min_element().max(LEAST_PUSH);
    // Each pair leans its own way a little, so that a pile on one spot scatters and a queue along a wall buckles.
    let mut rng = Rng::new(order(entities));
    let lean = Vec2::new(rng.float(-LEAN..LEAN), rng.float(-LEAN..LEAN)) * smaller;
    (b.center() - a.center() + lean).normalize_or_zero() * depth
}
