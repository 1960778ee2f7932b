//! Spawning, destroying and disposing of entities with ten components, through commands from inside a system.

#[cfg(feature = "peers")]
mod on_bevy;

use std::{cell::Cell, rc::Rc};

use quadrille::{Stage, prelude::*};

use crate::{Bench, Workload, bench::Contender, swarm::Engine};

/// The ticks that an entity lives. Each tick spawns and destroys as many as the count says.
const LIFETIME: u32 = 2;

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        contender("quadrille", OnQuadrille::new),
        #[cfg(feature = "peers")]
        contender("bevy_ecs", on_bevy::OnBevy::new::<on_bevy::Dead>),
        #[cfg(feature = "peers")]
        contender("bevy_ecs-sparse-marker", on_bevy::OnBevy::new::<on_bevy::SparseDead>),
    ];
    Bench { name: "churn", counts: &[1000, 10_000, 100_000], contenders }
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
struct TicksLeft(u32);

#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
struct Part<const WORDS: usize>([u32; WORDS]);

type Components =
    (TicksLeft, Part<1>, Part<2>, Part<3>, Part<4>, Part<5>, Part<6>, Part<7>, Part<8>, Part<9>);

fn components() -> Components {
    fn part<const WORDS: usize>() -> Part<WORDS> {
        Part([1; WORDS])
    }
    (TicksLeft(LIFETIME), part(), part(), part(), part(), part(), part(), part(), part(), part())
}

trait Churn {
    fn tick(&mut self);

    /// How many are alive, and how many have had a component read after they were destroyed.
    fn census(&mut self) -> [usize; 2];
}

fn contender<C: Churn + 'static>(name: &'static str, build: fn(usize) -> C) -> Contender {
    Contender::new(name, move |count| {
        let mut churn = build(count);
        (0..2 * LIFETIME).for_each(|_| churn.tick());
        Counted { churn, count }
    })
}

struct Counted<C> {
    churn: C,
    count: usize,
}

impl<C: Churn> Workload for Counted<C> {
    fn step(&mut self) {
        self.churn.tick();
    }

    fn check(&mut self) -> Result<(), String> {
        let [_, before] = self.churn.census();
        self.step();
        let [alive, after] = self.churn.census();
        let right = [alive, after - before] == [LIFETIME as usize * self.count, self.count];
        right.then_some(()).ok_or(format!("{alive} are alive, and a tick disposes of {}", after - before))
    }
}

struct OnQuadrille {
    engine: Engine,
    disposed: Rc<Cell<usize>>,
}

impl OnQuadrille {
    fn new(count: usize) -> Self {
        let (mut game, disposed) = (Game::new(()), Rc::new(Cell::new(0)));
        game.on_fixed(|tick| {
            for (entity, TicksLeft(left)) in tick.world.query_mut::<(Entity, &mut TicksLeft)>() {
                *left -= 1;
                if *left == 0 {
                    tick.commands.destroy(entity);
                }
            }
        });
        game.on_fixed(move |tick| (0..count).for_each(|_| tick.commands.spawn(components())))
            .in_stage(Stage::Late);
        let tally = Rc::clone(&disposed);
        game.on_dispose(move |_, dead| {
            tally.update(|sum| sum + dead.get::<&Part<1>>().map_or(0, |part| part.0[0] as usize));
        });
        Self { engine: Engine::new(game), disposed }
    }
}

impl Churn for OnQuadrille {
    fn tick(&mut self) {
        self.engine.frame();
    }

    fn census(&mut self) -> [usize; 2] {
        [self.engine.0.game().world().len() as usize, self.disposed.get()]
    }
}
