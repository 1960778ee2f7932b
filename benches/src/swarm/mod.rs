//! The swarm: bodies that walk, jump and get bumped on a map of platforms.

mod engine;
mod floor;
mod on_hecs;
#[cfg(feature = "peers")]
mod peers;
mod plain;

use std::ops::Range;

pub(crate) use engine::{Engine, spread};
use quadrille::{InstructionSet, glam::Vec2};

use crate::{Bench, Workload, bench::Contender};

/// The ticks that are measured. Before them the bodies are still falling from where they spawned, and long after they
/// have sunk to the bottom of the map, so a fast implementation starts again when it gets to the end.
pub(crate) const STEADY: Range<usize> = 60..280;

pub(crate) fn bench() -> Bench {
    let mut contenders = vec![
        contender("quadrille", engine::boxes),
        #[cfg(feature = "parallel")]
        Contender::new("quadrille-parallel", |count| {
            crate::threads::OnAllThreads::new(move || Steady::new(engine::in_parallel, count))
        }),
        contender("quadrille-avx2", |count| engine::using(InstructionSet::Avx2, count))
            .only_at(10_000..=100_000),
        contender("quadrille-simd128", |count| engine::using(InstructionSet::Simd128, count))
            .only_at(10_000..=100_000),
        contender("quadrille-portable", |count| engine::using(InstructionSet::Portable, count))
            .only_at(10_000..=100_000),
        contender("quadrille-scalar", |count| engine::using(InstructionSet::Scalar, count))
            .only_at(10_000..=100_000),
        contender("quadrille-64-archetypes", |count| Engine::new(spread(count, 64)))
            .only_at(10_000..=100_000),
        contender("quadrille-tenth-fast", engine::tenth_fast).only_at(10_000..=100_000),
        contender("quadrille-point", engine::points),
        contender("hecs", on_hecs::OnHecs::new),
    ];
    if !InstructionSet::available().any(|set| set == InstructionSet::Avx2) {
        contenders.retain(|contender| contender.name != "quadrille-avx2");
    }
    #[cfg(feature = "peers")]
    contenders.extend(peers::contenders());
    contenders.push(Contender::new("floor", floor::Floor::new));
    Bench { name: "swarm", counts: &[1000, 10_000, 100_000, 1_000_000], contenders }
}

/// The swarm on some engine.
trait Swarm {
    fn tick(&mut self);

    /// Where each body is, in cells, and whether it is on the ground. The order never changes.
    fn bodies(&mut self) -> Vec<(Vec2, bool)>;

    /// Checks what a variant adds to the workload.
    fn check_extras(&mut self) -> Result<(), String> {
        Ok(())
    }
}

/// The swarm on Quadrille, to take turns with another benchmark's rows as their yardstick.
pub(crate) fn yardstick() -> Contender {
    contender("swarm-body", engine::boxes)
}

fn contender<S: Swarm + 'static>(name: &'static str, build: fn(usize) -> S) -> Contender {
    Contender::new(name, move |count| Steady::new(build, count))
}

struct Steady<S> {
    swarm: S,
    ticks: usize,
    count: usize,
    build: fn(usize) -> S,
}

impl<S: Swarm> Steady<S> {
    fn new(build: fn(usize) -> S, count: usize) -> Self {
        let mut steady = Self { swarm: build(count), ticks: 0, count, build };
        (0..STEADY.start).for_each(|_| steady.step());
        steady
    }
}

impl<S: Swarm> Workload for Steady<S> {
    fn prepare(&mut self) {
        if self.ticks >= STEADY.end {
            *self = Self::new(self.build, self.count);
        }
    }

    fn step(&mut self) {
        self.swarm.tick();
        self.ticks += 1;
    }

    fn check(&mut self) -> Result<(), String> {
        // A small swarm is watched for longer, so that the shares are as sure as a large one's.
        let ticks = 100_000_usize.div_ceil(self.count);
        if self.ticks + ticks > STEADY.end {
            *self = Self::new(self.build, self.count);
        }
        let (mut before, mut moved, mut grounded) = (self.swarm.bodies(), 0, 0);
        for _ in 0..ticks {
            self.step();
            let after = self.swarm.bodies();
            moved += before.iter().zip(&after).filter(|(before, after)| before.0 != after.0).count();
            grounded += after.iter().filter(|(_, grounded)| *grounded).count();
            before = after;
        }
        let [moved, grounded] =
            [moved, grounded].map(|bodies| 100.0 * bodies as f64 / (ticks * before.len()) as f64);
        if moved > 99.0 && (9.0..=20.0).contains(&grounded) {
            return self.swarm.check_extras();
        }
        Err(format!("{moved:.1}% move and {grounded:.1}% are grounded, where over 99% and 9 to 20% should"))
    }
}

#[cfg(test)]
mod tests {
    use quadrille::prelude::*;

    use super::*;

    fn fault_of(build: fn(usize) -> Engine) -> String {
        Steady::new(build, 2000).check().unwrap_err()
    }

    fn hindered(count: usize, hinder: fn(&mut Body)) -> Engine {
        let mut engine = engine::boxes(count);
        let hinder = move |tick: &mut Tick| tick.world.query_mut::<&mut Body>().into_iter().for_each(hinder);
        engine.0.game_mut().on_fixed(hinder);
        engine
    }

    #[test]
    fn a_check_looks_only_at_ticks_that_are_timed() {
        let mut steady = Steady::new(engine::boxes, 1000);
        (STEADY.start..STEADY.end - 1).for_each(|_| steady.step());
        assert_eq!(steady.check(), Ok(()));
        assert!(STEADY.contains(&steady.ticks), "it ran to tick {}", steady.ticks);
    }

    #[test]
    fn a_swarm_that_does_less_is_caught() {
        assert!(fault_of(|count| hindered(count, Body::stop)).contains("where over 99%"));
        assert!(
            fault_of(|count| hindered(count, |body| body.set_ghost(true))).contains(" 0.0% are grounded")
        );
    }
}
