use std::ops::RangeInclusive;

use super::Keyframes;
use crate::{
    Game, Snapshot,
    history::replay::{Step, Tape},
};

/// The last seconds of live play.
pub(super) struct History {
    keyframes: Keyframes,
    tape: Tape,
    last_tick: u64,
    ticks: u64,
    pub(super) budget: usize,
    pub(super) problem: Option<String>,
}

impl History {
    pub(super) fn reach(&self) -> Option<RangeInclusive<u64>> {
        Some(self.keyframes.get(0)?.tick_count()..=self.last_tick)
    }

    pub(super) fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.tape.bytes()
    }

    pub(super) fn clear(&mut self) {
        self.keyframes.retain(|_| false);
        self.tape = Tape::default();
    }

    fn trim(&mut self) {
        let too_old = |second: &Snapshot, now, ticks| second.tick_count() + ticks <= now;
        while let Some(oldest) = self.keyframes.get(0) {
            self.tape.forget_before(oldest.steps);
            let spare = self.keyframes.get(1).is_some_and(|next| too_old(next, self.last_tick, self.ticks));
            if !spare && self.bytes() <= self.budget {
                return;
            }
            self.keyframes.drop_oldest();
        }
        self.clear();
    }
}

impl Game {
    /// Keeps the last `seconds` of play for [`seek`](Self::seek), or as many as fit in `budget` bytes. With none of
    /// either it keeps nothing.
    ///
    /// It takes four snapshots a second. If it cannot, [`Timeline::history_problem`](crate::Timeline::history_problem)
    /// says why.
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
        self.timeline.history = (seconds > 0.0 && budget > 0).then(|| History {
            keyframes: Keyframes::new(self.rate()),
            tape: Tape::default(),
            last_tick: 0,
            ticks: self.rate().ticks(seconds).into(),
            budget,
            problem: None,
        });
    }

    /// Goes to where this many ticks had run, or as near as it can [reach](crate::Timeline::reach), and returns where
    /// that is. The ticks on the way send the frame phases no events.
    ///
    /// In live play it can go forward again until the next tick or request, which starts a new future. A recording
    /// keeps only what was not undone.
    pub fn seek(&mut self, tick_count: u64) -> u64 {
        let Some(reach) = self.timeline.reach() else { return self.sim.number };
        let target = tick_count.min(*reach.end()).min(self.last_tick.unwrap_or(u64::MAX)).max(*reach.start());
        // Out of the game for the moment, as a restore needs all of it.
        let (playback, history) = (self.timeline.playback.take(), self.timeline.history.take());
        let keyframes = playback.as_ref().map(|playback| &playback.keyframes);
        let keyframes = keyframes.or(history.as_ref().map(|history| &history.keyframes));
        let helps = |keyframe: &&Snapshot| !(keyframe.tick_count()..=target).contains(&self.sim.number);
        let keyframe = keyframes.and_then(|keyframes| keyframes.latest_up_to(target)).filter(helps);
        let outcome = keyframe.map_or(Ok(()), |keyframe| self.load(keyframe));
        (self.timeline.playback, self.timeline.history) = (playback, history);
        match outcome {
            Ok(()) => self.run_quietly_to(target),
            Err(error) => self.timeline.fail(error),
        }
        self.deliveries.forget();
        self.sim.number
    }

    fn run_quietly_to(&mut self, target: u64) {
        self.timeline.seeking = true;
        loop {
            match (&self.timeline.playback, &self.timeline.history) {
                (Some(_), _) if self.sim.number < target && !self.is_played_out() => self.play_tick(),
                (None, Some(History { tape, last_tick, .. }))
                    if self.sim.steps < tape.end && (self.sim.number < target || target == *last_tick) =>
                {
                    self.run_step(&tape.step(self.sim.steps, self.sim.inputs));
                }
                _ => break,
            }
            self.dispose();
        }
        self.timeline.seeking = false;
    }

    /// Adds a step that is about to be taken to the history.
    pub(super) fn remember(&mut self, step: &Step) {
        let Some(mut history) = self.timeline.history.take_if(|history| history.problem.is_none()) else {
            return;
        };
        if self.sim.steps < history.tape.end {
            history.keyframes.retain(|keyframe| keyframe.steps <= self.sim.steps);
        }
        history.tape.truncate(self.sim.steps);
        if history.keyframes.is_due(self.sim.number) {
            match self.copy_state() {
                Ok(keyframe) if keyframe.bytes() <= history.budget => history.keyframes.push(keyframe),
                Ok(keyframe) => {
                    let (bytes, budget) = (keyframe.bytes(), history.budget);
                    history.problem =
                        Some(format!("one snapshot takes {bytes} bytes, of a budget of {budget}"));
                }
                Err(error) => history.problem = Some(error.to_string()),
            }
        }
        history.tape.push(step, &self.sim.inputs);
        history.last_tick = self.sim.number + u64::from(matches!(step, Step::Tick(_)));
        match history.problem {
            Some(_) => history.clear(),
            None => history.trim(),
        }
        self.timeline.history = Some(history);
    }
}
