//! Where a game's steps come from and where they go: recording, playback and rewinding.

mod keyframes;
mod playing;
mod recording;
mod seeking;

use std::ops::RangeInclusive;

use self::{keyframes::Keyframes, playing::Playback, seeking::History};
use crate::{
    Game, Replay, ReplayError, Snapshot,
    history::replay::{Recorder, Step, Take},
    state::checks::Probe,
};

/// What a game is recording, playing back or keeping for a rewind. Until one of those starts it costs nothing.
///
/// [`Game::timeline`] and [`Frame::timeline`](crate::Frame::timeline) give it, for a progress bar or a message.
#[derive(Default)]
pub struct Timeline {
    recorder: Option<Recorder>,
    playback: Option<Playback>,
    history: Option<History>,
    error: Option<ReplayError>,
    /// Whether ticks are being run only to reach another, so that nobody is to hear of them.
    pub(crate) seeking: bool,
    /// Where a frame system has asked to go.
    pub(crate) wanted_tick: Option<u64>,
    pub(crate) probe: Option<Probe>,
    #[cfg(feature = "netplay")]
    pub(crate) session: Option<Box<crate::history::netplay::Session>>,
}

impl Timeline {
    /// Whether a replay is being written.
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// The replay that is being played.
    pub fn replay(&self) -> Option<&Replay> {
        self.playback.as_ref().map(|playback| &playback.replay)
    }

    /// The tick counts that [`Game::seek`] can go to; `None` with no replay and no history.
    pub fn reach(&self) -> Option<RangeInclusive<u64>> {
        match &self.playback {
            Some(playback) => Some(playback.replay.ticks().start..=playback.last_tick),
            None => self.history.as_ref()?.reach(),
        }
    }

    /// About how much memory it holds in order to go back.
    pub fn history_bytes(&self) -> usize {
        let for_playback = self.playback.as_ref().map(|playback| playback.keyframes.bytes());
        for_playback.or(self.history.as_ref().map(History::bytes)).unwrap_or(0)
    }

    /// The first thing that went wrong in the recording or the playback.
    pub fn error(&self) -> Option<&ReplayError> {
        self.error.as_ref()
    }

    /// Why no history is being kept although it was asked for: a type is not registered, or the budget is too small.
    pub fn history_problem(&self) -> Option<&str> {
        self.history.as_ref()?.problem.as_deref()
    }

    /// What supplies the steps in place of the game's own sources and requests, if anything does.
    pub(crate) fn driver(&self) -> Option<&'static str> {
        #[cfg(feature = "netplay")]
        if self.session.is_some() {
            return Some("in netplay");
        }
        self.playback.as_ref().map(|_| "playing a replay")
    }

    /// Whether a tick was due, and had to wait for a peer.
    pub(crate) fn is_waiting(&self) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(session) = &self.session {
            return session.is_waiting();
        }
        false
    }

    /// Only until then can netplay start to be recorded: a rollback could go to before any later start.
    fn awaits_peers(&self) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(status) = self.netplay() {
            return !status.connected;
        }
        false
    }

    pub(crate) fn take_at(&self, steps: u64) -> Option<Take> {
        self.recorder.as_ref()?.take_at(steps)
    }

    pub(crate) fn forget_history(&mut self) {
        self.history.iter_mut().for_each(History::clear);
    }

    fn fail(&mut self, error: impl Into<ReplayError>) {
        self.error.get_or_insert(error.into());
    }
}

impl Game {
    /// What it is recording, playing back or keeping for a rewind.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Whether it has run the ticks given to [`stop_after`](Self::stop_after), or its replay or its netplay has ended.
    pub fn is_finished(&self) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(session) = &self.timeline.session {
            return session.is_closed();
        }
        self.has_run_its_ticks() || self.is_played_out()
    }

    pub(crate) fn has_run_its_ticks(&self) -> bool {
        self.last_tick.is_some_and(|last| self.sim.number >= last)
    }

    /// Moves on by a tick, with inputs from the network, a replay or the game's own sources. Returns whether it did.
    pub(crate) fn run_due_tick(&mut self) -> bool {
        let before = self.sim.number;
        if self.is_finished() {
            return false;
        }
        if self.timeline.driver().is_none() {
            let inputs = std::array::from_fn(|player| self.inputs.poll(player, &self.sim));
            self.take_new_step(&Step::Tick(inputs));
        }
        self.play_tick();
        #[cfg(feature = "netplay")]
        self.run_network_tick();
        self.sim.number > before
    }

    /// What must go on in every frame, whether or not it has ticks.
    pub(crate) fn tend_timeline(&mut self, paused: bool) {
        #[cfg(feature = "netplay")]
        self.timeline.session.iter_mut().for_each(|session| session.poll(self.last_tick));
        if paused {
            self.flush_recording();
        }
    }

    /// Takes a step that has not been taken before. Any that a rewind has undone are now gone for good.
    pub(crate) fn take_new_step(&mut self, step: &Step) {
        self.remember(step);
        self.run_and_record(step);
    }

    pub(crate) fn run_and_record(&mut self, step: &Step) {
        let (at, before) = (self.sim.steps, self.sim.inputs);
        self.run_step(step);
        self.record_step(step, at, &before);
    }

    /// Returns whether this game understands it.
    fn run_step(&mut self, step: &Step) -> bool {
        match step {
            Step::Tick(inputs) => {
                self.simulate(*inputs);
                self.feed_probe();
                true
            }
            Step::Request(request) => self.apply_request(request),
        }
    }

    /// Hears that the game, which stood after `left_at` steps, was put back to a snapshot from outside the timeline.
    pub(crate) fn note_restore(&mut self, snapshot: &Snapshot, left_at: u64) {
        self.timeline.forget_history();
        if snapshot.take.is_none() || snapshot.take != self.timeline.take_at(snapshot.steps) {
            self.abandon_recording(left_at, "a restore to a snapshot that is not from its own past");
        }
    }

    /// Counts steps from here, as a replay does.
    fn restart_timeline(&mut self) {
        self.sim.steps = 0;
        self.timeline.error = None;
        self.timeline.forget_history();
    }
}
