//! Destroy-then-dispose on bevy_ecs: a marker component, and a last system that despawns whatever has it.

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};

use super::{Churn, Part, TicksLeft, components};

#[derive(Component, Default)]
pub(super) struct Dead;

/// Adding this one moves no other component.
#[derive(Component, Default)]
#[component(storage = "SparseSet")]
pub(super) struct SparseDead;

#[derive(Resource, Default)]
struct Disposed(usize);

pub(super) struct OnBevy {
    world: World,
    schedule: Schedule,
}

impl OnBevy {
    pub(super) fn new<Marker: Component + Default>(count: usize) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.init_resource::<Disposed>();
        let spawn = move |mut commands: Commands| {
            commands.spawn_batch((0..count).map(|_| components()));
        };
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems((age::<Marker>, spawn, dispose::<Marker>).chain());
        Self { world, schedule }
    }
}

fn age<Marker: Component + Default>(
    mut living: Query<(Entity, &mut TicksLeft), Without<Marker>>,
    mut commands: Commands,
) {
    for (entity, mut left) in &mut living {
        left.0 -= 1;
        if left.0 == 0 {
            commands.entity(entity).insert(Marker::default());
        }
    }
}

fn dispose<Marker: Component>(
    dead: Query<(Entity, &Part<1>), With<Marker>>,
    mut disposed: ResMut<Disposed>,
    mut commands: Commands,
) {
    for (entity, part) in &dead {
        disposed.0 += part.0[0] as usize;
        commands.entity(entity).despawn();
    }
}

impl Churn for OnBevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn census(&mut self) -> [usize; 2] {
        [self.world.query::<&TicksLeft>().iter(&self.world).len(), self.world.resource::<Disposed>().0]
    }
}
