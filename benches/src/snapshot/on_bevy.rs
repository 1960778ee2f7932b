//! Rollback on bevy_ecs, which has none of its own: for each component type, a map from entity to value. The restore
//! writes into the entities that are there, so it has less to do than one that brings back ids and query order.

use bevy_ecs::{component::Mutable, entity::EntityHashMap, prelude::*};
use quadrille::{Body, Cooldowns, Position};
use quadrille_demos::swarm::workload;

use super::ARCHETYPES;
use crate::{SEED, Workload};

/// The same data as Quadrille saves.
#[derive(Component, Clone)]
struct Holds<T: Send + Sync + 'static>(T);

#[derive(Component, Clone)]
struct Kind<const BIT: usize>;

/// Puts one component type back.
type Saved = Box<dyn Fn(&mut World)>;

pub(super) struct OnBevy(World);

impl OnBevy {
    pub(super) fn new(count: usize) -> Self {
        fn mark<const BIT: usize>(kinds: usize, entity: &mut EntityWorldMut) {
            if kinds >> BIT & 1 == 1 {
                entity.insert(Kind::<BIT>);
            }
        }
        let (mut world, map) = (World::new(), workload::map(SEED));
        for (index, spec) in workload::bodies(&map, SEED).take(count).enumerate() {
            let (body, cooldowns) = spec.components();
            let mut entity = world.spawn((Holds(body), Holds(cooldowns)));
            for mark in [mark::<0>, mark::<1>, mark::<2>, mark::<3>] {
                mark(index % ARCHETYPES, &mut entity);
            }
        }
        Self(world)
    }

    fn save_and_restore(&mut self, between: impl FnOnce(&mut World)) {
        let data = [save::<Holds<Body>>, save::<Holds<Cooldowns>>];
        let kinds = [save::<Kind<0>>, save::<Kind<1>>, save::<Kind<2>>, save::<Kind<3>>];
        let saved: Vec<_> = data.into_iter().chain(kinds).map(|save| save(&mut self.0)).collect();
        between(&mut self.0);
        saved.iter().for_each(|restore| restore(&mut self.0));
    }

    fn positions(&mut self) -> Vec<Position> {
        self.0.query::<&Holds<Body>>().iter(&self.0).map(|body| body.0.position()).collect()
    }
}

fn save<C: Component<Mutability = Mutable> + Clone>(world: &mut World) -> Saved {
    let mut all = world.query::<(Entity, &C)>();
    let saved: EntityHashMap<C> = all.iter(world).map(|(entity, value)| (entity, value.clone())).collect();
    Box::new(move |world| {
        for (entity, mut value) in world.query::<(Entity, &mut C)>().iter_mut(world) {
            if let Some(old) = saved.get(&entity) {
                value.clone_from(old);
            }
        }
    })
}

impl Workload for OnBevy {
    fn step(&mut self) {
        self.save_and_restore(|_| {});
    }

    fn check(&mut self) -> Result<(), String> {
        let before = self.positions();
        self.save_and_restore(|world| {
            world.query::<&mut Holds<Body>>().iter_mut(world).for_each(|mut body| body.0.teleport_x(-1.0));
        });
        (self.positions() == before).then_some(()).ok_or("a restore does not undo a move".into())
    }
}
