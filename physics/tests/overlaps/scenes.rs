//! Seeded worlds of colliders.

use glam::{DVec2, Vec2, dvec2, vec2};
use hecs::{Entity, World};
use quadrille_ecs::Rng;
use quadrille_physics::{Body, Bounds, Collider, CollisionLayers, Position};

pub(crate) const RED: CollisionLayers = CollisionLayers::single(0);
pub(crate) const BLUE: CollisionLayers = CollisionLayers::single(1);
pub(crate) const GREEN: CollisionLayers = CollisionLayers::single(31);

/// A body from its top left corner.
pub(crate) fn block(x: f64, y: f64, width: f32, height: f32) -> Body {
    Body::at(Position::new(x, y)).sized(width, height).pivot(0.0, 0.0)
}

pub(crate) fn some_layers(rng: &mut Rng) -> CollisionLayers {
    *rng.pick(&[RED, RED, BLUE, GREEN, RED | BLUE, CollisionLayers::ALL, CollisionLayers::NONE]).unwrap()
}

pub(crate) struct Scene {
    pub(crate) rng: Rng,
    clusters: Vec<DVec2>,
    spread: f32,
    /// On a lattice many boxes just touch, which must not count.
    lattice: Option<f32>,
    sizes: Vec<f32>,
}

impl Scene {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let places = [DVec2::ZERO, dvec2(2_783_488.0, -77.0), dvec2(-1e9, 1e9), dvec2(1024.0, 4096.0)];
        let clusters = (0..rng.int(1..4)).map(|_| *rng.pick(&places).unwrap()).collect();
        let sizes =
            (0..rng.int(1..4)).map(|_| *rng.pick(&[0.1, 0.5, 1.0, 1.0, 3.0, 20.0]).unwrap()).collect();
        let (spread, lattice) = (*rng.pick(&[2.0, 12.0, 60.0]).unwrap(), rng.chance(0.4).then_some(0.25));
        Self { rng, clusters, spread, lattice, sizes }
    }

    pub(crate) fn off_lattice(self) -> Self {
        Self { lattice: None, ..self }
    }

    pub(crate) fn vector(&mut self, low: f32, high: f32) -> Vec2 {
        let vector = vec2(self.rng.float(low..high), self.rng.float(low..high));
        self.lattice.map_or(vector, |step| (vector / step).round() * step)
    }

    pub(crate) fn place(&mut self) -> Position {
        Position::from(*self.rng.pick(&self.clusters).unwrap()) + self.vector(-self.spread, self.spread)
    }

    pub(crate) fn size(&mut self) -> Vec2 {
        let most = if self.rng.chance(0.01) { 255.0 } else { *self.rng.pick(&self.sizes).unwrap() };
        self.vector(most * 0.2, most)
    }

    pub(crate) fn world(&mut self) -> World {
        let mut world = World::new();
        let colliders: Vec<_> = (0..self.rng.int(1..4))
            .map(|_| Collider::on(some_layers(&mut self.rng)).meets(some_layers(&mut self.rng)))
            .collect();
        for _ in 0..*self.rng.pick(&[0, 1, 9, 40, 300, 900]).unwrap() {
            let size = self.size();
            let body = Body::at(self.place()).sized(size.x, size.y).pivot(0.0, 0.0);
            let entity = world.spawn((body, *self.rng.pick(&colliders).unwrap()));
            // Other archetypes and reused ids, so that the order of a query is not that of the ids.
            match self.rng.int(0..10) {
                0 => world.despawn(entity).unwrap(),
                1 | 2 => world.insert_one(entity, true).unwrap(),
                _ => {}
            }
        }
        world
    }
}

/// Every collider, by id.
pub(crate) fn listed(world: &World) -> Vec<(Entity, Bounds, Collider)> {
    let mut query = world.query::<(Entity, &Body, &Collider)>();
    let mut all: Vec<_> =
        query.iter().map(|(entity, body, collider)| (entity, body.bounds(), *collider)).collect();
    all.sort_by_key(|(entity, ..)| entity.id());
    all
}
