//! The swarm on macroquad-platformer, whose actors move a pixel at a time.

use macroquad_platformer::{Actor, Tile, World};
use quadrille::{
    Rng,
    glam::{BVec2, Vec2},
};
use quadrille_demos::swarm::workload::{BodySpec, SIDE};

use super::{corner, move_box};
use crate::{
    SEED,
    swarm::{
        Swarm,
        plain::{self, Contacts, Motion, Previous, Walker},
    },
};

/// The pixels in a cell, as in the demos.
const GRID: f32 = 16.0;

pub(super) struct OnPlatformer {
    world: World,
    bodies: Vec<(Actor, Previous, Motion, Contacts, Walker)>,
    rng: Rng,
}

impl OnPlatformer {
    pub(super) fn new(count: usize) -> Self {
        let (mut world, (grid, specs)) = (World::new(), plain::scene(count));
        let tiles = grid.cells.iter().map(|solid| if *solid { Tile::Solid } else { Tile::Empty });
        world.add_static_tiled_layer(tiles.collect(), GRID, GRID, SIDE as usize, 1);
        let body = |spec: &BodySpec| {
            let size = (spec.size * GRID).as_ivec2();
            let actor = world.add_actor((corner(spec) * GRID).ceil(), size.x, size.y);
            (actor, Previous::default(), Motion::default(), Contacts::default(), Walker::new(spec))
        };
        Self { bodies: specs.iter().map(body).collect(), world, rng: Rng::new(SEED) }
    }
}

impl Swarm for OnPlatformer {
    fn tick(&mut self) {
        let world = &mut self.world;
        for (actor, previous, motion, contacts, walker) in &mut self.bodies {
            walker.wander(motion, contacts, &mut self.rng);
            previous.0 = world.actor_pos(*actor);
            *contacts = move_box(motion, |wanted| {
                let x = !world.move_h(*actor, wanted.x * GRID);
                // A fall of under a pixel meets nothing, so the crate's own example probes for the floor too.
                let stands = wanted.y > 0.0 && world.collide_check(*actor, world.actor_pos(*actor) + Vec2::Y);
                BVec2::new(x, stands || !world.move_v(*actor, wanted.y * GRID))
            });
        }
    }

    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        self.bodies.iter().map(|(_, previous, _, contacts, _)| (previous.0 / GRID, contacts.ground)).collect()
    }
}
