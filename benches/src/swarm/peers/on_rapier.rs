//! The swarm on rapier2d's character controller. The bodies ignore each other, so they need no colliders of their
//! own, and the physics pipeline runs only once, to index the map.

use quadrille::{
    Rng,
    glam::{BVec2, Vec2},
};
use quadrille_demos::swarm::workload::{BodySpec, RATE, SIDE};
use rapier2d::{
    control::{CharacterLength, KinematicCharacterController},
    prelude::*,
};

use super::{corner, move_box};
use crate::{
    SEED,
    swarm::{
        Swarm,
        plain::{self, Contacts, Motion, Previous, Walker},
    },
};

/// The gap that the controller keeps around a body, in cells.
const SKIN: f32 = 0.01;

pub(super) struct OnRapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    bodies: Vec<(Vector, Cuboid, Previous, Motion, Contacts, Walker)>,
    rng: Rng,
}

fn vector(cells: Vec2) -> Vector {
    Vector::new(cells.x, cells.y)
}

impl OnRapier {
    pub(super) fn new(count: usize) -> Self {
        let (mut world, (grid, specs)) = (PhysicsWorld::new(), plain::scene(count));
        // One collider for each run of solid cells, as a level loader would merge them.
        for (y, row) in grid.cells.chunks(SIDE as usize).enumerate() {
            let mut x = 0.0;
            for run in row.chunk_by(|a, b| a == b) {
                let half = run.len() as f32 / 2.0;
                if run[0] {
                    let center = Vector::new(x + half, y as f32 + 0.5);
                    world.insert_collider(ColliderBuilder::cuboid(half, 0.5).translation(center), None);
                }
                x += 2.0 * half;
            }
        }
        world.step();
        let controller = KinematicCharacterController {
            up: Vector::NEG_Y,
            offset: CharacterLength::Absolute(SKIN),
            snap_to_ground: None,
            ..Default::default()
        };
        let body = |spec: &BodySpec| {
            let center = vector(corner(spec) + spec.size / 2.0);
            let shape = Cuboid::new(vector(spec.size / 2.0 - SKIN));
            (center, shape, Previous::default(), Motion::default(), Contacts::default(), Walker::new(spec))
        };
        Self { world, controller, bodies: specs.iter().map(body).collect(), rng: Rng::new(SEED) }
    }
}

impl Swarm for OnRapier {
    fn tick(&mut self) {
        let map = self.world.query_pipeline();
        for (center, shape, previous, motion, contacts, walker) in &mut self.bodies {
            walker.wander(motion, contacts, &mut self.rng);
            previous.0 = Vec2::new(center.x, center.y);
            *contacts = move_box(motion, |wanted| {
                let (pose, mut stopped) = (Pose::from_translation(*center), BVec2::FALSE);
                let moved =
                    self.controller.move_shape(RATE.dt(), &map, shape, &pose, vector(wanted), |met| {
                        stopped.x |= met.hit.normal1.x.abs() > 0.7;
                        stopped.y |= met.hit.normal1.y.abs() > 0.7;
                    });
                *center += moved.translation;
                BVec2::new(stopped.x, stopped.y || moved.grounded && wanted.y > 0.0)
            });
        }
    }

    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        self.bodies.iter().map(|(_, _, previous, _, contacts, _)| (previous.0, contacts.ground)).collect()
    }
}
