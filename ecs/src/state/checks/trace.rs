//! The states that a run went through, and running a game to see them.

use std::fmt;

use super::CheckError;
use crate::{Checksum, Desync, Game, Runner, Snapshot, simulation::TracedState};

/// Past this much memory only checksums are kept, so a difference gets its tick but not its entity.
const SNAPSHOT_BUDGET: usize = 256 << 20;
/// Of real time with no tick, which no slow motion or hit-stop should last.
const STALL_SECONDS: f64 = 60.0;

#[derive(Default)]
pub(super) struct Trace {
    first_tick: Option<u64>,
    checksums: Vec<Checksum>,
    snapshots: Vec<Snapshot>,
    bytes: usize,
}

impl Trace {
    pub(super) fn keep(&mut self, (checksum, snapshot): TracedState) -> Result<(), CheckError> {
        self.first_tick.get_or_insert(snapshot.tick_count() - 1);
        self.checksums.push(checksum);
        self.bytes = self.bytes.saturating_add(snapshot.bytes());
        self.snapshots.extend((self.bytes <= SNAPSHOT_BUDGET).then_some(snapshot));
        Ok(())
    }

    pub(super) fn compare(
        &self,
        game: &Game,
        (checksum, snapshot): &TracedState,
        runs: &str,
        suspects: &'static str,
    ) -> Result<(), CheckError> {
        let tick = snapshot.tick_count() - 1;
        let index = tick.wrapping_sub(self.first_tick.unwrap_or(0)) as usize;
        if self.checksums.get(index) == Some(checksum) {
            return Ok(());
        }
        let difference = self.snapshots.get(index).and_then(|kept| game.compare(kept, snapshot));
        let desync =
            Desync { tick, earliest: tick, difference: difference.map(Box::new), earlier_release: false };
        Err(CheckError::Diverged { runs: runs.into(), desync, suspects })
    }

    /// With no ticks, that of a game just built.
    pub(super) fn last_checksum(&self, build: impl FnOnce() -> Game) -> Result<Checksum, CheckError> {
        Ok(self.checksums.last().copied().map_or_else(|| build().checksum(), Ok)?)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) fps: f64,
    pub(super) scale: f64,
}

impl Pace {
    /// Runs whole frames until `ticks` ticks are done, and shows `see` the state after each.
    pub(super) fn run(
        self,
        mut game: Game,
        ticks: u64,
        mut see: impl FnMut(&Game, TracedState) -> Result<(), CheckError>,
    ) -> Result<Runner, CheckError> {
        game.stop_after(
            game.timeline.last_tick.unwrap_or(u64::MAX).min(game.tick_count().saturating_add(ticks)),
        );
        game.sim.trace = Some(Vec::new());
        let mut runner = Runner::new(game);
        runner.clock_mut().set_scale(self.scale);
        let mut done = 0;
        let mut idle_seconds = 0.0;
        while done < ticks {
            runner.run_for(self.fps.recip());
            idle_seconds += self.fps.recip();
            let game = runner.game_mut();
            for state in game.sim.trace.as_mut().map(std::mem::take).unwrap_or_default() {
                see(game, state?)?;
                done += 1;
                idle_seconds = 0.0;
            }
            if done < ticks && (idle_seconds > STALL_SECONDS || game.is_finished()) {
                return Err(game
                    .timeline
                    .error()
                    .map_or(CheckError::Stalled(done), |error| error.clone().into()));
            }
        }
        Ok(runner)
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} fps at {}x", self.fps, self.scale)
    }
}
