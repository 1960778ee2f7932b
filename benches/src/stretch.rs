//! Timing a stretch of a game's ticks.

use std::ops::Range;

use crate::{Workload, bench::Contender};

/// A game on some engine.
pub(crate) trait Simulation {
    /// Runs a whole frame that holds one tick.
    fn tick(&mut self);

    /// Looks at what some ticks do, which may be as many as `CHECKED_TICKS`.
    fn check(&mut self) -> Result<(), String>;
}

pub(crate) const CHECKED_TICKS: usize = 50;

/// A game that is timed only within some ticks, and starts again when it gets to their end.
pub(crate) struct Stretch<S> {
    simulation: S,
    build: Box<dyn Fn() -> S>,
    timed: Range<usize>,
    ticks: usize,
}

pub(crate) fn contender<S: Simulation + 'static>(
    name: &'static str,
    timed: Range<usize>,
    build: fn(usize) -> S,
) -> Contender {
    Contender::new(name, move |count| Stretch::new(timed.clone(), move || build(count)))
}

/// The same with every thread.
#[cfg(feature = "parallel")]
pub(crate) fn parallel_contender<S: Simulation + 'static>(
    timed: Range<usize>,
    build: fn(usize) -> S,
) -> Contender {
    Contender::new("quadrille-parallel", move |count| {
        let timed = timed.clone();
        crate::threads::OnAllThreads::new(move || Stretch::new(timed, move || build(count)))
    })
}

impl<S: Simulation> Stretch<S> {
    pub(crate) fn new(timed: Range<usize>, build: impl Fn() -> S + 'static) -> Self {
        let mut simulation = build();
        (0..timed.start).for_each(|_| simulation.tick());
        Self { simulation, build: Box::new(build), ticks: timed.start, timed }
    }
}

impl<S: Simulation> Workload for Stretch<S> {
    fn prepare(&mut self) {
        if self.ticks >= self.timed.end {
            self.simulation = (self.build)();
            (0..self.timed.start).for_each(|_| self.simulation.tick());
            self.ticks = self.timed.start;
        }
    }

    fn step(&mut self) {
        self.simulation.tick();
        self.ticks += 1;
    }

    /// It may run a little past the end, as starting again can take a minute.
    fn check(&mut self) -> Result<(), String> {
        self.ticks += CHECKED_TICKS;
        self.simulation.check()
    }
}
