//! The baseline: the point mover written plainly on hecs.

use hecs::World;
use quadrille::{Rng, glam::Vec2};

use super::{
    Swarm,
    plain::{self, Contacts, Grid, Motion, Place, Previous, Walker},
};
use crate::SEED;

pub(super) struct OnHecs {
    world: World,
    grid: Grid,
    rng: Rng,
}

impl OnHecs {
    pub(super) fn new(count: usize) -> Self {
        let (grid, specs) = plain::scene(count);
        let body = |spec| {
            (Place::new(spec), Previous::default(), Motion::default(), Contacts::default(), Walker::new(spec))
        };
        Self { world: specs.iter().map(body).collect(), grid, rng: Rng::new(SEED) }
    }
}

impl Swarm for OnHecs {
    fn tick(&mut self) {
        for (walker, motion, contacts) in self.world.query_mut::<(&mut Walker, &mut Motion, &Contacts)>() {
            walker.wander(motion, contacts, &mut self.rng);
        }
        let bodies = self.world.query_mut::<(&mut Place, &mut Previous, &mut Motion, &mut Contacts)>();
        for (place, previous, motion, contacts) in bodies {
            previous.0 = place.in_cells();
            *contacts = plain::move_point(place, motion, &self.grid);
            motion.fade_and_fall(contacts);
        }
    }

    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        let bodies = self.world.query_mut::<(&Place, &Contacts)>().into_iter();
        bodies.map(|(place, contacts)| (place.in_cells(), contacts.ground)).collect()
    }
}
