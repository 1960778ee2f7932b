//! The swarm on bevy_ecs: the point mover on one thread and on all, and the swept box.

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor, system::ScheduleSystem};
use bevy_tasks::{ComputeTaskPool, TaskPool};
use quadrille::{Rng, glam::Vec2};
use quadrille_demos::swarm::workload::BodySpec;

use super::{move_box, sweep::SweptBox};
use crate::{
    SEED,
    swarm::{
        Swarm,
        plain::{self, Contacts, Grid, Motion, Place, Previous, Walker},
    },
};

pub(super) struct OnBevy {
    world: World,
    schedule: Schedule,
}

#[derive(Resource)]
struct Dice(Rng);

pub(super) fn points(count: usize) -> OnBevy {
    OnBevy::new(count, Place::new, (wander, move_points).chain())
}

pub(super) fn points_in_parallel(count: usize) -> OnBevy {
    ComputeTaskPool::get_or_init(TaskPool::default);
    OnBevy::new(count, Place::new, (wander_in_parallel, move_points_in_parallel).chain())
}

pub(super) fn boxes(count: usize) -> OnBevy {
    OnBevy::new(count, SweptBox::new, (wander, move_boxes).chain())
}

impl OnBevy {
    fn new<Shape: Component, M>(
        count: usize,
        shape: fn(&BodySpec) -> Shape,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> Self {
        let (mut world, mut schedule, (grid, specs)) =
            (World::new(), Schedule::default(), plain::scene(count));
        world.insert_resource(grid);
        world.insert_resource(Dice(Rng::new(SEED)));
        let body = |spec| {
            (shape(spec), Previous::default(), Motion::default(), Contacts::default(), Walker::new(spec))
        };
        world.spawn_batch(specs.iter().map(body));
        // The systems form a chain, so the threaded executor would only add its overhead.
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems(systems);
        Self { world, schedule }
    }
}

impl Swarm for OnBevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        let mut bodies = self.world.query::<(&Previous, &Contacts)>();
        bodies.iter(&self.world).map(|(previous, contacts)| (previous.0, contacts.ground)).collect()
    }
}

fn wander(mut walkers: Query<(&mut Walker, &mut Motion, &Contacts)>, dice: ResMut<Dice>) {
    let Dice(rng) = dice.into_inner();
    walkers
        .iter_mut()
        .for_each(|(mut walker, mut motion, contacts)| walker.wander(&mut motion, contacts, rng));
}

/// Threads cannot share a generator, so each entity derives its own from the tick's.
fn wander_in_parallel(
    mut walkers: Query<(Entity, &mut Walker, &mut Motion, &Contacts)>,
    mut dice: ResMut<Dice>,
) {
    let seed = dice.0.bits();
    walkers.par_iter_mut().for_each(|(entity, mut walker, mut motion, contacts)| {
        walker.wander(&mut motion, contacts, &mut Rng::new(seed ^ entity.to_bits()));
    });
}

type Moving<Shape> = (&'static mut Shape, &'static mut Previous, &'static mut Motion, &'static mut Contacts);

fn move_points(mut bodies: Query<Moving<Place>>, grid: Res<Grid>) {
    bodies.iter_mut().for_each(|body| move_point(body, &grid));
}

fn move_points_in_parallel(mut bodies: Query<Moving<Place>>, grid: Res<Grid>) {
    bodies.par_iter_mut().for_each(|body| move_point(body, &grid));
}

#[inline]
fn move_point(body: (Mut<Place>, Mut<Previous>, Mut<Motion>, Mut<Contacts>), grid: &Grid) {
    let (mut place, mut previous, mut motion, mut contacts) = body;
    previous.0 = place.in_cells();
    *contacts = plain::move_point(&mut place, &mut motion, grid);
    motion.fade_and_fall(&contacts);
}

fn move_boxes(mut bodies: Query<Moving<SweptBox>>, grid: Res<Grid>) {
    bodies.iter_mut().for_each(|(mut shape, mut previous, mut motion, mut contacts)| {
        previous.0 = shape.in_cells();
        *contacts = move_box(&mut motion, |wanted| shape.slide(wanted, &grid));
    });
}
