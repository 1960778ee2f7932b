//! The last seconds of live play: keyframes, and the steps between them.

use std::ops::RangeInclusive;

use super::keyframes::Keyframes;
use crate::{
    TickRate,
    history::replay::Tape,
    simulation::{Simulation, Step},
};

pub(super) struct History {
    pub(super) keyframes: Keyframes,
    /// From the first keyframe on.
    tape: Tape,
    /// The count of ticks at the end of the tape.
    last_tick: u64,
    /// How far back it is to reach.
    span_ticks: u64,
    pub(super) budget: usize,
    /// Why the latest keyframe could not be kept.
    pub(super) problem: Option<String>,
    /// The count of ticks before which none is tried again.
    retry_at: u64,
}

impl History {
    pub(super) fn new(rate: TickRate, seconds: f32, budget: usize) -> Self {
        Self {
            keyframes: Keyframes::new(rate),
            tape: Tape::default(),
            last_tick: 0,
            span_ticks: rate.ticks(seconds).into(),
            budget,
            problem: None,
            retry_at: 0,
        }
    }

    pub(super) fn reach(&self) -> Option<RangeInclusive<u64>> {
        Some(self.keyframes.get(0)?.tick_count()..=self.last_tick)
    }

    /// The count of steps at the end of the tape.
    pub(super) fn end(&self) -> u64 {
        self.tape.end
    }

    pub(super) fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.tape.bytes()
    }

    pub(super) fn clear(&mut self) {
        self.keyframes.retain(|_| false);
        self.tape = Tape::default();
        self.retry_at = 0;
    }

    pub(super) fn keep_keyframe(&mut self, sim: &Simulation) {
        let now = sim.tick.number;
        if now < self.retry_at || !self.keyframes.is_due(now) {
            return;
        }
        let problem = match sim.snapshot() {
            Ok(keyframe) if keyframe.bytes() <= self.budget => {
                if self.keyframes.is_empty() {
                    self.tape.truncate(sim.tick.steps);
                    self.last_tick = now;
                }
                self.keyframes.push(keyframe);
                self.problem = None;
                return self.trim();
            }
            Ok(large) => {
                format!("one snapshot takes {} bytes, of a budget of {}", large.bytes(), self.budget)
            }
            Err(error) => error.to_string(),
        };
        self.clear();
        self.problem = Some(problem);
        self.retry_at = now + self.keyframes.ticks_apart();
    }

    /// Adds a step that is about to be taken, in place of any that a seek has undone.
    pub(super) fn remember(&mut self, sim: &Simulation, step: &Step) {
        let steps = sim.tick.steps;
        if steps < self.tape.end {
            self.keyframes.retain(|keyframe| keyframe.steps <= steps);
            self.tape.truncate(steps);
            self.last_tick = sim.tick.number;
        }
        self.keep_keyframe(sim);
        if self.keyframes.is_empty() {
            return;
        }
        debug_assert_eq!(self.tape.end, steps, "every step since the first keyframe is on the tape");
        self.tape.push(step, &sim.tick.inputs);
        self.last_tick = sim.tick.number + u64::from(matches!(step, Step::Tick(_)));
        self.trim();
    }

    /// Runs the tape up to the end of its next tick, or to its own end.
    pub(super) fn repeat_tick(&self, sim: &mut Simulation) {
        let number = sim.tick.number;
        while sim.tick.number == number && sim.tick.steps < self.tape.end {
            sim.run_step(&self.tape.step(sim.tick.steps, sim.tick.inputs));
        }
    }

    /// Drops the oldest keyframes while the next one is old enough, or the budget is spent.
    fn trim(&mut self) {
        while let Some(oldest) = self.keyframes.get(0) {
            self.tape.forget_before(oldest.steps);
            let next = self.keyframes.get(1);
            let is_spare = next.is_some_and(|next| next.tick_count() + self.span_ticks <= self.last_tick);
            if !is_spare && self.bytes() <= self.budget {
                return;
            }
            self.keyframes.drop_oldest();
        }
        self.clear();
    }
}
