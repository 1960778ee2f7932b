//! The swarm on Quadrille, through its public API: a frame of all five phases for each tick.

use quadrille::{InstructionSet, Mover, hecs::EntityBuilder, prelude::*};
use quadrille_demos::swarm::workload::{self, BUMP_KEPT, BodySpec, GRAVITY, RATE, SPEED_KEPT};
use serde::{Deserialize, Serialize};

use super::Swarm;
use crate::SEED;

/// In cells a tick: still over one after a bump backward.
const FAST: f32 = 1.5;

pub(crate) struct Engine(pub(crate) Runner);

impl Engine {
    pub(crate) fn new(game: Game) -> Self {
        Self(Runner::new(game))
    }

    /// Runs a frame that holds one tick.
    pub(crate) fn frame(&mut self) {
        let (before, hz) = (self.0.game().tick_count(), self.0.game().rate().hz());
        self.0.run_for(1.0 / f64::from(hz));
        assert_eq!(self.0.game().tick_count(), before + 1, "a frame should hold one tick");
    }
}

impl Swarm for Engine {
    fn tick(&mut self) {
        self.frame();
    }

    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        let mut bodies = self.0.game().world().query::<&Body>();
        bodies.iter().map(|body| (body.position().to_vec2(), body.on_ground())).collect()
    }
}

pub(crate) fn boxes(count: usize) -> Engine {
    Engine::new(workload::game(count, SEED))
}

pub(super) fn using(instruction_set: InstructionSet, count: usize) -> Engine {
    let mut game = workload::scene(count, SEED, Mover::using(instruction_set));
    game.on_fixed(workload::wander);
    Engine::new(game)
}

#[cfg(feature = "parallel")]
pub(super) fn in_parallel(count: usize) -> Engine {
    let mut game = workload::scene(count, SEED, Mover::default());
    game.on_fixed(|tick| {
        tick.for_each_parallel::<(&mut Body, &mut Cooldowns)>(|(body, cooldowns), rng| {
            workload::steer(body, cooldowns, rng)
        });
    });
    Engine::new(game)
}

/// Every tenth body is fast. They are mixed in with the rest, which is the hard case for a mover that works in blocks.
pub(super) struct TenthFast(Engine);

pub(super) fn tenth_fast(count: usize) -> TenthFast {
    let mut game = workload::game(count, SEED);
    game.on_fixed(|tick| {
        for body in tick.world.query_mut::<&mut Body>().into_iter().step_by(10) {
            body.set_speed_x(FAST * RATE.hz() as f32 * body.facing());
        }
    });
    TenthFast(Engine::new(game))
}

impl Swarm for TenthFast {
    fn tick(&mut self) {
        self.0.frame();
    }

    /// The ordinary ones: the fast run off every platform, and are seldom grounded.
    fn bodies(&mut self) -> Vec<(Vec2, bool)> {
        self.0.bodies().chunks(10).flat_map(|ten| &ten[1..]).copied().collect()
    }

    fn check_extras(&mut self) -> Result<(), String> {
        let mut bodies = self.0.0.game().world().query::<&Body>();
        let is_fast = |body: &Body| body.moved().x.abs() > 1.0 || body.on_wall().is_some();
        let slow = bodies.iter().step_by(10).filter(|body| !is_fast(body)).count();
        if slow == 0 { Ok(()) } else { Err(format!("{slow} of the fast bodies are slow")) }
    }
}

pub(super) fn points(count: usize) -> Engine {
    let (hz, friction) = (RATE.hz() as f32, |kept| Friction::per_tick(kept, RATE));
    Engine::new(with_bodies(count, |_, spec, entity| {
        let (boxed, cooldowns) = spec.components();
        let mut body = Body::point_at(boxed.position())
            .gravity(GRAVITY * hz * hz)
            .friction(friction(SPEED_KEPT.x), friction(SPEED_KEPT.y))
            .bump_friction(friction(BUMP_KEPT), friction(BUMP_KEPT));
        body.face(spec.facing);
        entity.add(body).add(cooldowns);
    }))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Kind<const BIT: usize>;

/// The swarm dealt into up to 64 archetypes by marker components.
pub(crate) fn spread(count: usize, archetypes: usize) -> Game {
    fn mark<const BIT: usize>(kinds: usize, entity: &mut EntityBuilder) {
        if kinds >> BIT & 1 == 1 {
            entity.add(Kind::<BIT>);
        }
    }
    let mut game = with_bodies(count, |index, spec, entity| {
        entity.add_bundle(spec.components());
        for mark in [mark::<0>, mark::<1>, mark::<2>, mark::<3>, mark::<4>, mark::<5>] {
            mark(index % archetypes, entity);
        }
    });
    game.register_saved::<Kind<0>>("kind 0")
        .register_saved::<Kind<1>>("kind 1")
        .register_saved::<Kind<2>>("kind 2");
    game.register_saved::<Kind<3>>("kind 3")
        .register_saved::<Kind<4>>("kind 4")
        .register_saved::<Kind<5>>("kind 5");
    game
}

fn with_bodies(count: usize, make: impl Fn(usize, BodySpec, &mut EntityBuilder)) -> Game {
    let (mut game, map, mut entity) = (workload::game(0, SEED), workload::map(SEED), EntityBuilder::new());
    game.edit(|tick| {
        for (index, spec) in workload::bodies(&map, SEED).take(count).enumerate() {
            make(index, spec, &mut entity);
            tick.world.spawn(entity.build());
        }
    });
    game
}
