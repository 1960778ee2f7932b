//! Where a game's steps come from and where they go: recording, playback and rewinding.

mod keyframes;
mod playback;
mod rewind;

use std::ops::RangeInclusive;

use self::{playback::Playback, rewind::History};
#[cfg(feature = "netplay")]
use super::netplay::{Netplay, NetplayError, NetplayStatus, Session};
use super::{
    recording::Recording,
    replay::{Header, Recorder},
};
use crate::{
    Inputs, Replay, ReplayError, RequestDropped, Snapshot, SnapshotError, TickRate,
    simulation::{Simulation, Step, requests::EncodedRequest},
    state::snapshot::Jump,
};

/// For the keyframes of a playback, unless the game keeps a history with a budget of its own.
const PLAYBACK_BUDGET: usize = 64 << 20;

/// What a game is recording, playing back or keeping for a rewind. Until one of those starts it costs nothing.
///
/// [`Game::timeline`](crate::Game::timeline) and [`Frame::timeline`](crate::Frame::timeline) give it, for a progress
/// bar or a message.
#[derive(Default)]
pub struct Timeline {
    pub(crate) recording: Recording,
    playback: Option<Playback>,
    history: Option<History>,
    #[cfg(feature = "netplay")]
    session: Option<Box<Session>>,
    /// The count of ticks after which no more run.
    pub(crate) last_tick: Option<u64>,
    /// Where a frame system has asked to go.
    pub(crate) wanted_tick: Option<u64>,
}

impl Timeline {
    /// Whether a replay is being written.
    pub fn is_recording(&self) -> bool {
        self.recording.is_running()
    }

    /// The replay that is being played.
    pub fn replay(&self) -> Option<&Replay> {
        self.playback.as_ref().map(|playback| &playback.replay)
    }

    /// The tick counts that [`Game::seek`](crate::Game::seek) can go to; `None` with no replay and no history.
    pub fn reach(&self) -> Option<RangeInclusive<u64>> {
        match &self.playback {
            Some(playback) => Some(playback.reach()),
            None => self.history.as_ref()?.reach(),
        }
    }

    /// About how much memory it holds in order to go back.
    pub fn history_bytes(&self) -> usize {
        match &self.playback {
            Some(playback) => playback.keyframes.bytes(),
            None => self.history.as_ref().map_or(0, History::bytes),
        }
    }

    /// The first thing that went wrong in the recording or the playback.
    pub fn error(&self) -> Option<&ReplayError> {
        match &self.playback {
            Some(playback) => playback.error.as_ref(),
            None => self.recording.error.as_ref(),
        }
    }

    /// Why no history is being kept just now: a type is not registered, or the budget is too small. It keeps trying.
    pub fn history_problem(&self) -> Option<&str> {
        self.history.as_ref()?.problem.as_deref()
    }

    /// How the game over the network is going, if there is one.
    #[cfg(feature = "netplay")]
    pub fn netplay(&self) -> Option<&NetplayStatus> {
        self.session.as_ref().map(|session| &session.status)
    }
}

// Starting.
impl Timeline {
    pub(crate) fn keep_history(&mut self, rate: TickRate, seconds: f32, budget: usize) {
        self.history = (seconds > 0.0 && budget > 0).then(|| History::new(rate, seconds, budget));
    }

    pub(crate) fn record(
        &mut self,
        sim: &mut Simulation,
        setup: &str,
        open: impl FnOnce(&Header) -> Result<Recorder, ReplayError>,
    ) -> Result<(), ReplayError> {
        if self.is_recording() || !self.awaits_peers() {
            self.refuse_if_busy()?;
        }
        self.recording = Recording::with(open(&Header::of(sim, setup)?)?);
        self.restart(sim);
        Ok(())
    }

    pub(crate) fn play(&mut self, sim: &mut Simulation, replay: Replay) -> Result<(), ReplayError> {
        self.refuse_if_busy()?;
        replay.admit(sim)?;
        self.recording = Recording::default();
        self.restart(sim);
        self.playback = Some(Playback::new(sim, replay)?);
        Ok(())
    }

    #[cfg(feature = "netplay")]
    pub(crate) fn connect(&mut self, sim: &mut Simulation, netplay: Netplay) -> Result<(), NetplayError> {
        if let Some(doing) = self.driver() {
            return Err(NetplayError::Setup(format!("the game is already {doing}")));
        }
        self.session = Some(Box::new(Session::start(sim, netplay)?));
        self.forget_history(sim);
        Ok(())
    }

    fn refuse_if_busy(&self) -> Result<(), ReplayError> {
        let recording = self.is_recording().then_some("recording");
        recording.or(self.driver()).map_or(Ok(()), |doing| Err(ReplayError::Busy(doing)))
    }

    /// What supplies the steps in place of the game's own sources and requests, if anything does.
    pub(crate) fn driver(&self) -> Option<&'static str> {
        #[cfg(feature = "netplay")]
        if self.session.is_some() {
            return Some("in netplay");
        }
        self.playback.as_ref().map(|_| "playing a replay")
    }

    /// Only until then can netplay start to be recorded: a rollback could go to before any later start.
    fn awaits_peers(&self) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(status) = self.netplay() {
            return !status.connected;
        }
        false
    }

    /// Counts steps from here, as a replay does.
    fn restart(&mut self, sim: &mut Simulation) {
        sim.tick.steps = 0;
        sim.disposal.forget();
        self.forget_history(sim);
    }

    fn forget_history(&mut self, sim: &mut Simulation) {
        self.history.iter_mut().for_each(History::clear);
        sim.disposal.note_new_future(sim.tick.steps);
    }
}

// Going forward.
impl Timeline {
    pub(crate) fn is_finished(&self, sim: &Simulation) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(session) = &self.session {
            return session.is_closed();
        }
        let has_run_its_ticks = self.last_tick.is_some_and(|last| sim.tick.number >= last);
        has_run_its_ticks || self.playback.as_ref().is_some_and(|playback| playback.is_over(sim))
    }

    /// Whether a tick was due, and had to wait for a peer.
    pub(crate) fn is_waiting(&self) -> bool {
        #[cfg(feature = "netplay")]
        if let Some(session) = &self.session {
            return session.is_waiting();
        }
        false
    }

    /// Moves on by a tick, with inputs from the network, a replay or the game's own sources. Returns whether it did.
    pub(crate) fn run_due_tick(&mut self, sim: &mut Simulation, inputs: &mut Inputs) -> bool {
        if self.is_finished(sim) {
            return false;
        }
        #[cfg(feature = "netplay")]
        if let Some(session) = &mut self.session {
            return session.run_due_tick(sim, inputs, &mut self.recording, self.last_tick);
        }
        let before = sim.tick.number;
        self.keep_keyframe(sim);
        match &mut self.playback {
            Some(playback) => playback.play_tick(sim),
            None => {
                let step = Step::Tick(std::array::from_fn(|player| inputs.poll(player, &sim.tick)));
                self.take_new_step(sim, &step);
            }
        }
        sim.tick.number > before
    }

    /// Applies a request, or says that it cannot.
    pub(crate) fn request(&mut self, sim: &mut Simulation, request: EncodedRequest) {
        if self.driver().is_none() {
            return self.take_new_step(sim, &Step::Request(request));
        }
        #[cfg(feature = "netplay")]
        if let Some(session) = &mut self.session {
            session.status.dropped_requests += 1;
        }
        sim.outbox.open_to_send().send(RequestDropped { name: request.name });
    }

    /// Takes a step that has not been taken before. Any that a rewind has undone are now gone for good.
    pub(crate) fn take_new_step(&mut self, sim: &mut Simulation, step: &Step) {
        sim.disposal.note_new_future(sim.tick.steps);
        if let Some(history) = &mut self.history {
            history.remember(sim, step);
        }
        self.recording.run_step(sim, step);
    }

    /// What must go on in every frame, whether or not it has ticks.
    pub(crate) fn tend(&mut self, paused: bool) {
        #[cfg(feature = "netplay")]
        if let Some(session) = &mut self.session {
            session.poll(self.last_tick);
        }
        if paused {
            self.recording.flush();
        }
    }

    /// Makes a change that is neither a tick nor a request. If it changes anything, nothing before leads to it.
    pub(crate) fn off_the_record<T>(
        &mut self,
        sim: &mut Simulation,
        change: impl FnOnce(&mut Simulation) -> T,
    ) -> T {
        let before = self.is_recording().then(|| sim.checksum());
        self.forget_history(sim);
        let result = change(sim);
        if before.is_some_and(|before| before != sim.checksum()) {
            self.recording.abandon(sim.tick.steps, "a direct edit: make the change in a request");
        }
        result
    }
}

// Going back.
impl Timeline {
    /// Puts the game back to a snapshot that was taken outside the timeline.
    pub(crate) fn load(
        &mut self,
        sim: &mut Simulation,
        snapshot: &Snapshot,
        jump: Jump,
    ) -> Result<(), SnapshotError> {
        sim.admit(snapshot)?;
        self.recording.note_restore(sim, snapshot);
        sim.load(snapshot, jump);
        self.forget_history(sim);
        Ok(())
    }

    /// Takes a keyframe if one is due. Call it before a frame's systems, so that it has the looks that were last drawn.
    pub(crate) fn keep_keyframe(&mut self, sim: &Simulation) {
        let is_live = self.driver().is_none();
        if let Some(playback) = &mut self.playback {
            playback.keep_keyframe(sim, self.history.as_ref().map_or(PLAYBACK_BUDGET, |own| own.budget));
        } else if is_live && let Some(history) = &mut self.history {
            history.keep_keyframe(sim);
        }
    }

    /// Goes to the best keyframe for a seek, and returns the nearest count of ticks that it can reach.
    pub(crate) fn start_seek(&mut self, sim: &mut Simulation, tick_count: u64) -> Option<u64> {
        let reach = self.reach()?;
        let target = tick_count.min(*reach.end()).min(self.last_tick.unwrap_or(u64::MAX)).max(*reach.start());
        let keyframes = match &self.playback {
            Some(playback) => &playback.keyframes,
            None => &self.history.as_ref()?.keyframes,
        };
        let keyframe = keyframes.latest_up_to(target)?;
        sim.dispose();
        sim.disposal.note_reached(sim.tick.steps);
        sim.outbox.forget_delivered();
        let is_on_the_way = (keyframe.tick_count()..=target).contains(&sim.tick.number);
        if !is_on_the_way {
            sim.load(keyframe, Jump::Seek);
        }
        Some(target)
    }

    /// Whether a seek has steps left to take. One to the very end takes the requests after the last tick too.
    pub(crate) fn is_short_of(&self, sim: &Simulation, target: u64) -> bool {
        let end = match &self.playback {
            Some(playback) => playback.end,
            None => self.history.as_ref().map_or(0, History::end),
        };
        let is_last = self.reach().is_some_and(|reach| target == *reach.end());
        sim.tick.steps < end && (sim.tick.number < target || is_last)
    }

    /// Takes a seek a tick further, with no events for the frame phases.
    pub(crate) fn pass_tick(&mut self, sim: &mut Simulation) {
        sim.outbox.is_muted = true;
        if let Some(playback) = &mut self.playback {
            playback.play_tick(sim);
        } else if let Some(history) = &self.history {
            history.repeat_tick(sim);
        }
        sim.outbox.is_muted = false;
    }
}
