use super::Keyframes;
use crate::{Desync, Game, Replay, ReplayError, history::replay::Step};

/// For the keyframes of a playback, unless the game keeps a history with a budget of its own.
const DEFAULT_BUDGET: usize = 64 << 20;

pub(super) struct Playback {
    pub(super) replay: Replay,
    pub(super) keyframes: Keyframes,
    /// Where it stops, in steps and in ticks: at the end of the replay, or where the game left it.
    pub(super) end: u64,
    pub(super) last_tick: u64,
}

impl Game {
    /// Makes the game follow a replay. Its input sources are no longer asked and its requests are dropped.
    ///
    /// The clock pauses it and sets its speed as ever, and [`seek`](Self::seek) moves in it. It
    /// [finishes](Self::is_finished) at the replay's end, or where it stops agreeing with the recorded checksums:
    /// [`Timeline::error`](crate::Timeline::error) then names the tick.
    ///
    /// # Errors
    /// If the replay is of another game, rate, level, seed or starting state, or the game is recording or playing.
    pub fn play(&mut self, replay: Replay) -> Result<(), ReplayError> {
        self.refuse_if_busy(self.timeline.driver())?;
        replay.header.admit(self)?;
        self.restart_timeline();
        let mut keyframes = Keyframes::new(self.rate());
        keyframes.push(self.copy_state()?);
        let (end, last_tick) = (replay.tape.end, replay.ticks().end);
        self.timeline.playback = Some(Playback { replay, keyframes, end, last_tick });
        Ok(())
    }

    /// Runs the rest of the replay that it is playing, with no frames.
    ///
    /// # Errors
    /// If the game does not follow it.
    pub fn play_to_end(&mut self) -> Result<(), ReplayError> {
        while self.timeline.playback.is_some() && !self.is_finished() {
            self.tick();
        }
        self.timeline.error.clone().map_or(Ok(()), Err)
    }

    pub(super) fn is_played_out(&self) -> bool {
        self.timeline.playback.as_ref().is_some_and(|playback| self.sim.steps >= playback.end)
    }

    /// Plays the next tick with the requests before it, and after the last tick those that follow.
    pub(super) fn play_tick(&mut self) {
        let next = self.sim.number + 1;
        while let Some(playback) = &self.timeline.playback
            && self.sim.steps < playback.end
            && (self.sim.number < next || self.sim.number >= playback.last_tick)
        {
            if let Err(error) = self.play_step() {
                self.timeline.fail(error);
                if let Some(playback) = &mut self.timeline.playback {
                    (playback.end, playback.last_tick) = (self.sim.steps, self.sim.number);
                }
            }
        }
    }

    fn play_step(&mut self) -> Result<(), ReplayError> {
        let Some(playback) = &self.timeline.playback else { return Ok(()) };
        let (tape, keyframe_due) = (playback.replay.tape.clone(), playback.keyframes.is_due(self.sim.number));
        let keyframe = keyframe_due.then(|| self.copy_state().ok()).flatten();
        if let Some((playback, keyframe)) = self.timeline.playback.as_mut().zip(keyframe) {
            playback.keyframes.push(keyframe);
            playback
                .keyframes
                .thin_to(self.timeline.history.as_ref().map_or(DEFAULT_BUDGET, |own| own.budget));
        }
        let step = tape.step(self.sim.steps, self.sim.inputs);
        if !self.run_step(&step)
            && let Step::Request(request) = step
        {
            return Err(ReplayError::UnknownRequest(request.name));
        }
        if tape.has_check(self.sim.steps) && !tape.agrees(self.sim.steps, self.checksum()?) {
            let tick = self.sim.number.saturating_sub(1);
            let earliest = self.sim.number.saturating_sub(tape.ticks_since_check(self.sim.steps)).min(tick);
            return Err(ReplayError::Desync(Desync { tick, earliest, difference: None }));
        }
        Ok(())
    }
}
