//! Keeping a recording in step with a game that rewinds, restores and is edited.

use super::replay::Recorder;
use crate::{
    ReplayError, Snapshot,
    simulation::{Simulation, Step},
    state::lineage::Branch,
};

/// The replay that is being written, if any, and the first thing that went wrong with it.
#[derive(Default)]
pub(crate) struct Recording {
    recorder: Option<Recorder>,
    pub(super) error: Option<ReplayError>,
}

impl Recording {
    pub(super) fn with(recorder: Recorder) -> Self {
        Self { recorder: Some(recorder), error: None }
    }

    pub(super) fn is_running(&self) -> bool {
        self.recorder.is_some()
    }

    /// Runs a step, and records it.
    pub(super) fn run_step(&mut self, sim: &mut Simulation, step: &Step) {
        let steps_before = sim.tick.steps;
        let inputs_before = sim.tick.inputs;
        sim.run_step(step);
        let Some(recorder) = &mut self.recorder else { return };
        let wants_checksum = matches!(step, Step::Tick(_)) && recorder.wants_checksum(sim.tick.world.len());
        let checksum = wants_checksum.then(|| sim.checksum()).transpose();
        // With no checksum the inputs are still worth having.
        let checksum = checksum.unwrap_or_else(|error| {
            self.error.get_or_insert(error.into());
            None
        });
        recorder.resume_at(steps_before);
        let written = recorder.push(step, &inputs_before, checksum);
        self.stop_on_error(written);
    }

    /// For when no tick may come for long.
    pub(crate) fn flush(&mut self) {
        let written = self.recorder.as_mut().map_or(Ok(()), Recorder::flush);
        self.stop_on_error(written);
    }

    pub(crate) fn finish(&mut self, sim: &Simulation) -> Result<(), ReplayError> {
        if let Some(mut recorder) = self.recorder.take() {
            recorder.resume_at(sim.tick.steps);
            let checksum = sim.checksum();
            let written = recorder.finish(checksum.as_ref().ok().copied());
            self.stop_on_error(checksum.map_err(ReplayError::from).and(written));
        }
        self.error.clone().map_or(Ok(()), Err)
    }

    /// The branch that holds the state after so many steps.
    pub(crate) fn branch_at(&self, steps: u64) -> Option<Branch> {
        self.recorder.as_ref()?.branch_at(steps)
    }

    /// Hears that the game is about to be put back to a snapshot. It goes on only if its own steps lead there.
    pub(super) fn note_restore(&mut self, sim: &Simulation, snapshot: &Snapshot) {
        let change = match snapshot.recorded_on {
            Some(branch) if self.branch_at(snapshot.steps) == Some(branch) => return,
            Some(_) => {
                "a restore to a snapshot that is not from its own past: the game went back past it and played on, \
                 which drops the steps that led to it"
            }
            None => {
                "a restore to a snapshot that is not from its own past: it was not taken during the recording"
            }
        };
        self.abandon(sim.tick.steps, change);
    }

    /// Ends it after `steps`, because of a change that it cannot hold.
    pub(super) fn abandon(&mut self, steps: u64, change: &'static str) {
        if let Some(mut recorder) = self.recorder.take() {
            recorder.resume_at(steps);
            let written = recorder.finish(None);
            self.stop_on_error(written.and(Err(ReplayError::Unrecordable(change))));
        }
    }

    fn stop_on_error(&mut self, outcome: Result<(), ReplayError>) {
        if let Err(error) = outcome {
            self.recorder = None;
            self.error.get_or_insert(error);
        }
    }
}
