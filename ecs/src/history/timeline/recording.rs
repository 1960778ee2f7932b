use std::{io::Write, path::Path};

use crate::{
    Game, Input, MAX_PLAYERS, ReplayError,
    history::replay::{Header, Recorder, Step},
};

impl Game {
    /// Starts to write a [`Replay`](crate::Replay) of this game, a second at a time, so that a crash loses no more.
    ///
    /// Call it when the game is built: playback must start from the same state. `setup` is any text that will help to
    /// build it again, and comes back as [`Replay::setup`](crate::Replay::setup).
    ///
    /// # Errors
    /// If a type is not [registered](Self::register), the file cannot be made, or the game is already recording or
    /// playing. A file that was there is then as it was.
    pub fn record(&mut self, path: impl AsRef<Path>, setup: &str) -> Result<(), ReplayError> {
        self.start_recording(setup, |header| Recorder::to_file(path.as_ref(), header))
    }

    /// Like [`record`](Self::record), to anything that takes bytes.
    ///
    /// # Errors
    /// The same.
    pub fn record_to(&mut self, writer: impl Write + 'static, setup: &str) -> Result<(), ReplayError> {
        self.start_recording(setup, |header| Recorder::to_writer(Box::new(writer), header))
    }

    /// Ends the recording, if there is one. Dropping the game does so too, but cannot report.
    ///
    /// # Errors
    /// The first thing that went wrong while it ran. What was written until then still plays.
    pub fn finish_recording(&mut self) -> Result<(), ReplayError> {
        if let Some(mut recorder) = self.timeline.recorder.take() {
            recorder.resume_at(self.sim.steps);
            let checksum = self.checksum().map_err(|error| self.timeline.fail(error)).ok();
            recorder.finish(checksum).unwrap_or_else(|error| self.timeline.fail(error));
        }
        self.timeline.error.clone().filter(|_| self.timeline.playback.is_none()).map_or(Ok(()), Err)
    }

    fn start_recording(
        &mut self,
        setup: &str,
        open: impl FnOnce(&Header) -> Result<Recorder, ReplayError>,
    ) -> Result<(), ReplayError> {
        self.refuse_if_busy(self.timeline.driver().filter(|_| !self.timeline.awaits_peers()))?;
        self.timeline.recorder = Some(open(&Header::of(self, setup)?)?);
        self.restart_timeline();
        Ok(())
    }

    pub(super) fn refuse_if_busy(&self, driver: Option<&'static str>) -> Result<(), ReplayError> {
        let recording = self.timeline.is_recording().then_some("recording");
        recording.or(driver).map_or(Ok(()), |doing| Err(ReplayError::Busy(doing)))
    }

    pub(super) fn record_step(&mut self, step: &Step, at: u64, before: &[Input; MAX_PLAYERS]) {
        let Some(recorder) = &self.timeline.recorder else { return };
        let wanted = matches!(step, Step::Tick(_)) && recorder.wants_checksum(self.sim.world.len());
        // With no checksum the inputs are still worth having.
        let checksum = wanted.then(|| self.checksum().map_err(|error| self.timeline.fail(error)).ok());
        self.with_recorder(|recorder| {
            recorder.resume_at(at);
            recorder.push(step, before, checksum.flatten())
        });
    }

    /// For when no tick may come for long.
    pub(super) fn flush_recording(&mut self) {
        self.with_recorder(Recorder::flush);
    }

    /// Makes a change that is neither a tick nor a request. If it changes anything, nothing before leads to it.
    pub(crate) fn off_the_record<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.timeline.is_recording().then(|| self.checksum());
        let result = change(self);
        self.timeline.forget_history();
        if before.is_some_and(|before| before != self.checksum()) {
            self.abandon_recording(self.sim.steps, "a direct edit: make the change in a request");
        }
        result
    }

    /// Ends the recording after `steps`, because of a change that it cannot hold.
    pub(super) fn abandon_recording(&mut self, steps: u64, change: &'static str) {
        if let Some(mut recorder) = self.timeline.recorder.take() {
            recorder.resume_at(steps);
            self.timeline.fail(recorder.finish(None).err().unwrap_or(ReplayError::Unrecordable(change)));
        }
    }

    fn with_recorder(&mut self, work: impl FnOnce(&mut Recorder) -> Result<(), ReplayError>) {
        if let Some(Err(error)) = self.timeline.recorder.as_mut().map(work) {
            self.timeline.recorder = None;
            self.timeline.fail(error);
        }
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        // A panic may have left half a tick, whose checksum no playback would reach.
        match std::thread::panicking() {
            true => self.flush_recording(),
            false => drop(self.finish_recording()),
        }
    }
}
