//! Recording, playing back, rewinding and connecting.

use std::{io::Write, path::Path};

use crate::{Game, Phase, Replay, ReplayError, Timeline, history::replay::Recorder};
#[cfg(feature = "netplay")]
use crate::{Netplay, NetplayError};

impl Game {
    /// What it is recording, playing back or keeping for a rewind.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Runs no more ticks once this many have run, even in the middle of a frame.
    pub fn stop_after(&mut self, ticks: u64) {
        self.timeline.last_tick = Some(ticks);
    }

    /// Whether it has run the ticks given to [`stop_after`](Self::stop_after), or its replay or its netplay has ended.
    pub fn is_finished(&self) -> bool {
        self.timeline.is_finished(&self.sim)
    }

    /// Starts to write a [`Replay`] of this game, a second at a time, so that a crash loses no more.
    ///
    /// Call it when the game is built: playback must start from the same state. `setup` is any text that will help to
    /// build it again, and comes back as [`Replay::setup`].
    ///
    /// # Errors
    /// If a type is not [registered](Self::register), the file cannot be made, something other than a replay has its
    /// name, or the game is already recording or playing. A file that was there is then as it was.
    pub fn record(&mut self, path: impl AsRef<Path>, setup: &str) -> Result<(), ReplayError> {
        self.timeline.record(&mut self.sim, setup, |header| Recorder::to_file(path.as_ref(), header))
    }

    /// Like [`record`](Self::record), to anything that takes bytes.
    ///
    /// # Errors
    /// The same.
    pub fn record_to(&mut self, writer: impl Write + 'static, setup: &str) -> Result<(), ReplayError> {
        self.timeline.record(&mut self.sim, setup, |header| Recorder::to_writer(Box::new(writer), header))
    }

    /// Ends the recording, if there is one. Dropping the game does so too, but cannot report.
    ///
    /// # Errors
    /// The first thing that went wrong while it ran. What was written until then still plays.
    pub fn finish_recording(&mut self) -> Result<(), ReplayError> {
        self.timeline.recording.finish(&self.sim)
    }

    /// Makes the game follow a replay. Its input sources are no longer asked and its requests are dropped.
    ///
    /// The clock pauses it and sets its speed as ever, and [`seek`](Self::seek) moves in it. It
    /// [finishes](Self::is_finished) at the replay's end, or where it stops agreeing with the recorded checksums:
    /// [`Timeline::error`] then names the tick.
    ///
    /// # Errors
    /// If the replay is of another game, rate, level, seed or starting state, or the game is recording or playing.
    pub fn play(&mut self, replay: Replay) -> Result<(), ReplayError> {
        self.timeline.play(&mut self.sim, replay)
    }

    /// Runs the rest of the replay that it is playing, with no frames.
    ///
    /// # Errors
    /// If the game does not follow it.
    pub fn play_to_end(&mut self) -> Result<(), ReplayError> {
        while self.timeline.replay().is_some() && !self.is_finished() {
            self.tick();
        }
        self.timeline.error().cloned().map_or(Ok(()), Err)
    }

    /// Keeps the last `seconds` of play for [`seek`](Self::seek), or as many as fit in `budget` bytes. With none of
    /// either it keeps nothing.
    ///
    /// It takes four snapshots a second. While it cannot, [`Timeline::history_problem`] says why.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// let mut game = Game::new(());
    /// game.keep_history(10.0, 16 << 20);
    /// game.on_fixed(|tick| tick.commands.spawn((Cooldowns::default(),)));
    /// (0..100).for_each(|_| game.tick());
    /// assert_eq!(game.seek(40), 40);
    /// assert_eq!(game.world().len(), 40);
    /// ```
    pub fn keep_history(&mut self, seconds: f32, budget: usize) {
        self.timeline.keep_history(self.sim.tick.rate, seconds, budget);
    }

    /// Goes to where this many ticks had run, or as near as it can [reach](Timeline::reach), and returns where that is.
    /// Cosmetic components go back too. The frame phases get a [`TimeJumped`](crate::TimeJumped), and no events from the
    /// ticks on the way.
    ///
    /// In live play it can go forward again until the next tick or request, which starts a new future. A recording
    /// keeps only what was not undone.
    pub fn seek(&mut self, tick_count: u64) -> u64 {
        let from = self.tick_count();
        let from_step = self.sim.tick.steps;
        let Some(target) = self.timeline.start_seek(&mut self.sim, tick_count) else { return from };
        while self.timeline.is_short_of(&self.sim, target) {
            let has_tick = self.tick_count() < target;
            self.timeline.keep_keyframe(&self.sim);
            if has_tick {
                self.run_phases_in_seek(Phase::Pre..=Phase::Pre);
            }
            self.timeline.pass_tick(&mut self.sim);
            if has_tick {
                self.run_phases_in_seek(Phase::Frame..=Phase::Final);
            }
            self.dispose();
        }
        if self.sim.tick.steps != from_step {
            self.announce_jump(from);
        }
        self.tick_count()
    }

    /// Plays the game with peers. Ticks wait until all have answered; from then on the remote players' inputs are
    /// guessed, and a wrong guess rolls the game back. The peers would not get a request, so each is dropped, with a
    /// [`RequestDropped`](crate::RequestDropped).
    ///
    /// With [`stop_after`](Self::stop_after), the game finishes only when every input up to there is certain. To record
    /// it, call [`record`](Self::record) before its first frame.
    ///
    /// # Errors
    /// If the players are not numbered from 0 with none missing, none is local, or a type is not registered.
    #[cfg(feature = "netplay")]
    pub fn connect(&mut self, netplay: Netplay) -> Result<(), NetplayError> {
        self.timeline.connect(&mut self.sim, netplay)
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // A panic may have left half a tick, whose checksum no playback would reach.
            self.timeline.recording.flush();
        } else {
            drop(self.finish_recording());
        }
    }
}
