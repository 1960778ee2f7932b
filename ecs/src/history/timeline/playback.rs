//! Following a replay, and checking that the game does.

use std::ops::RangeInclusive;

use super::keyframes::Keyframes;
use crate::{
    Desync, Replay, ReplayError, SnapshotError,
    simulation::{Simulation, Step},
};

pub(super) struct Playback {
    pub(super) replay: Replay,
    pub(super) keyframes: Keyframes,
    /// Where it stops, in steps and in ticks: at the end of the replay, or where the game left it.
    pub(super) end: u64,
    last_tick: u64,
    pub(super) error: Option<ReplayError>,
}

impl Playback {
    pub(super) fn new(sim: &Simulation, replay: Replay) -> Result<Self, SnapshotError> {
        let mut keyframes = Keyframes::new(sim.tick.rate);
        keyframes.push(sim.snapshot()?);
        Ok(Self { end: replay.tape.end, last_tick: replay.ticks().end, replay, keyframes, error: None })
    }

    pub(super) fn reach(&self) -> RangeInclusive<u64> {
        self.replay.ticks().start..=self.last_tick
    }

    pub(super) fn is_over(&self, sim: &Simulation) -> bool {
        sim.tick.steps >= self.end
    }

    /// A snapshot that fails only makes seeks longer.
    pub(super) fn keep_keyframe(&mut self, sim: &Simulation, budget: usize) {
        if self.keyframes.is_due(sim.tick.number)
            && let Ok(keyframe) = sim.snapshot()
        {
            self.keyframes.push(keyframe);
            self.keyframes.thin_to(budget);
        }
    }

    /// Plays the next tick with the requests before it, and after the last tick those that follow.
    pub(super) fn play_tick(&mut self, sim: &mut Simulation) {
        let next = sim.tick.number + 1;
        while !self.is_over(sim) && (sim.tick.number < next || sim.tick.number >= self.last_tick) {
            if let Err(error) = self.play_step(sim) {
                self.error.get_or_insert(error);
                self.end = sim.tick.steps;
                self.last_tick = sim.tick.number;
            }
        }
    }

    fn play_step(&self, sim: &mut Simulation) -> Result<(), ReplayError> {
        let tape = &self.replay.tape;
        let step = tape.step(sim.tick.steps, sim.tick.inputs);
        let understood = sim.run_step(&step);
        if !understood && let Step::Request(request) = step {
            return Err(ReplayError::UnknownRequest(request.name));
        }
        let steps = sim.tick.steps;
        let is_checked = self.replay.is_checked && tape.has_check(steps);
        if !is_checked || tape.agrees(steps, sim.checksum_in(self.replay.encoding)?) {
            return Ok(());
        }
        let tick = sim.tick.number.saturating_sub(1);
        let earliest = sim.tick.number.saturating_sub(tape.ticks_since_check(steps)).min(tick);
        let earlier_release = self.replay.is_from_earlier_release();
        Err(ReplayError::Desync(Desync { tick, earliest, difference: None, earlier_release }))
    }
}
