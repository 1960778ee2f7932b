//! The walkers on rapier2d's character controller.

use quadrille::{
    Rng, Shape, Slope,
    glam::{BVec2, Vec2},
};
use rapier2d::{
    control::{CharacterLength, KinematicCharacterController},
    prelude::*,
};

use super::{
    Walkers,
    game::{self, SIDE, Wanderer},
    plain::{DT, Legs, Pad, SIZE},
};
use crate::SEED;

/// The gap that the controller keeps around a body, in cells.
const SKIN: f32 = 0.01;
const ONE_WAY: u128 = 1;

pub(super) struct OnRapier {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    walkers: Vec<(Vector, Legs, Pad, Wanderer)>,
    rng: Rng,
}

impl OnRapier {
    pub(super) fn new(count: usize) -> Self {
        let mut world = PhysicsWorld::new();
        let side = SIDE as f32;
        let mut add = |collider: ColliderBuilder| _ = world.insert_collider(collider, None);
        let block = |corner: Vector, size: Vector| {
            ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0).translation(corner + size / 2.0)
        };
        add(block(Vector::new(-1.0, 0.0), Vector::new(1.0, side)));
        add(block(Vector::new(side, 0.0), Vector::new(1.0, side)));
        add(block(Vector::new(0.0, -1.0), Vector::new(side, 1.0)));
        // One collider for each floor, ledge and hill, as a level loader would merge them.
        for cell in game::cells() {
            let corner = Vector::new(cell.x as f32, cell.y as f32);
            match game::shape_at(cell) {
                Shape::Solid if cell.x == 0 => add(block(corner, Vector::new(side, 1.0))),
                Shape::OneWay if cell.x % 16 == 2 => {
                    add(block(corner, Vector::new(5.0, 0.1)).user_data(ONE_WAY))
                }
                Shape::Slope(Slope::Up) => {
                    let hill = [(0.0, 1.0), (1.0, 0.0), (3.0, 0.0), (4.0, 1.0)]
                        .map(|(x, y)| corner + Vector::new(x, y));
                    add(ColliderBuilder::convex_hull(&hill).expect("a hill has an area"));
                }
                _ => {}
            }
        }
        world.step();
        let controller = KinematicCharacterController {
            up: Vector::NEG_Y,
            offset: CharacterLength::Absolute(SKIN),
            max_slope_climb_angle: 1.0,
            min_slope_slide_angle: 1.0,
            ..Default::default()
        };
        let walker = |(feet, ai): (Vec2, _)| {
            (Vector::new(feet.x, feet.y - SIZE.y / 2.0 - SKIN), Legs::default(), Pad::default(), ai)
        };
        Self {
            world,
            controller,
            walkers: game::cast(count, SEED).map(walker).collect(),
            rng: Rng::new(SEED),
        }
    }
}

impl Walkers for OnRapier {
    fn tick(&mut self) {
        let shape = Cuboid::new(Vector::new(SIZE.x, SIZE.y) / 2.0 - SKIN);
        for (center, legs, pad, ai) in &mut self.walkers {
            pad.set(ai.decide(legs.at_wall, legs.on_ground, &mut self.rng));
            let wanted = legs.drive(pad);
            let feet = center.y + SIZE.y / 2.0;
            let blocks =
                |_, collider: &Collider| collider.user_data != ONE_WAY || feet < collider.translation().y;
            let map = self.world.query_pipeline().with_filter(QueryFilter::default().predicate(&blocks));
            let mut stopped = BVec2::FALSE;
            let pose = Pose::from_translation(*center);
            let moved =
                self.controller.move_shape(DT, &map, &shape, &pose, Vector::new(wanted.x, wanted.y), |met| {
                    stopped.x |= met.hit.normal1.x.abs() > 0.9;
                    stopped.y |= met.hit.normal1.y > 0.9;
                });
            *center += moved.translation;
            legs.stop(BVec2::new(stopped.x, stopped.y || moved.grounded && wanted.y > 0.0), wanted);
        }
    }

    fn feet(&mut self) -> Vec<(Vec2, bool)> {
        let feet = |center: &Vector| Vec2::new(center.x, center.y + SIZE.y / 2.0);
        self.walkers.iter().map(|(center, legs, ..)| (feet(center), legs.on_ground)).collect()
    }
}
