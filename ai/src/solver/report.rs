//! What a search gives.

use std::{cell::RefCell, fmt, io, rc::Rc};

use glam::IVec2;
use hecs::{Component, Entity};
use quadrille_ecs::{Game, Input, Replay, ReplayError, SnapshotError};
use quadrille_physics::Body;
use rustc_hash::FxHashSet;

/// A cell of one level.
pub(super) type Spot = (usize, IVec2);

/// What a [`Solver`](crate::Solver) found.
#[derive(Clone)]
pub struct SolverReport {
    /// Whether there is a way.
    pub answer: Answer,
    /// How many different states it kept.
    pub states: u64,
    pub(super) reached: FxHashSet<Spot>,
}

/// How a search ended.
#[derive(Clone, Debug)]
pub enum Answer {
    /// It reached the goal. This is a proof.
    Solved(Solution),
    /// It tried everything at its resolution. This is no proof: finer inputs might still get there.
    Exhausted,
    /// It stopped early, which says nothing of the level.
    OutOfBudget(Budget),
}

/// One of a search's limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// [`Solver::max_states`](crate::Solver::max_states).
    States,
    /// [`Solver::max_memory`](crate::Solver::max_memory).
    Memory,
    /// [`Solver::max_time`](crate::Solver::max_time).
    Time,
}

/// Why a [`Solver`](crate::Solver) could not search.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolverError {
    /// The game cannot be copied.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The way cannot be recorded.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// The game keeps something outside its state, or is not built the same each time.
    #[error(
        "the way that was found does not reach the goal in a game built anew: `check_rollback` can say why"
    )]
    NotDeterministic,
    /// There are too many inputs for so many players.
    #[error("there are over {0} combinations of inputs to try: give fewer inputs or players")]
    TooManyInputs(usize),
}

impl SolverReport {
    /// The way, if one was found.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.answer {
            Answer::Solved(solution) => Some(solution),
            Answer::Exhausted | Answer::OutOfBudget(_) => None,
        }
    }

    /// Whether a player's body was ever in this cell of the level that `game` is in.
    pub fn has_reached(&self, game: &Game, cell: IVec2) -> bool {
        self.reached.contains(&(game.level_number(), cell))
    }

    /// The entities of `game` with a `T` and a body, in none of whose cells a player ever was. A search stops at its goal,
    /// so give one that never holds.
    pub fn never_reached<T: Component>(&self, game: &Game) -> Vec<Entity> {
        let is_reached = |body: &Body| body.bounds().cells().any(|cell| self.has_reached(game, cell));
        let mut wanted = game.world().query::<(Entity, &Body)>().with::<&T>();
        wanted.iter().filter(|(_, body)| !is_reached(body)).map(|(entity, _)| entity).collect()
    }
}

/// As the rest of a sentence about the solver.
impl fmt::Display for SolverReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            Answer::Solved(solution) => write!(f, "found a way of {} ticks", solution.ticks())?,
            Answer::Exhausted => write!(f, "found no way, having tried everything at its resolution")?,
            Answer::OutOfBudget(Budget::States) => write!(f, "found no way before it ran out of states")?,
            Answer::OutOfBudget(Budget::Memory) => write!(f, "found no way before it ran out of memory")?,
            Answer::OutOfBudget(Budget::Time) => write!(f, "found no way before it ran out of time")?,
        }
        write!(f, " ({} states)", self.states)
    }
}

impl fmt::Debug for SolverReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SolverReport({self})")
    }
}

/// Inputs that have been seen to reach the goal in a game built anew.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The players' inputs, each with the ticks that they are held for.
    holds: Vec<(Vec<Input>, u32)>,
    replay: Replay,
}

impl Solution {
    /// Plays and records the inputs in `game`, which must then be at the goal.
    pub(super) fn prove(
        holds: Vec<(Vec<Input>, u32)>,
        mut game: Game,
        goal: &dyn Fn(&Game) -> bool,
    ) -> Result<Self, SolverError> {
        let file = MemoryFile::default();
        game.record_to(file.clone(), "")?;
        each_tick(&holds).for_each(|inputs| game.step(inputs));
        game.finish_recording()?;
        if !goal(&game) {
            return Err(SolverError::NotDeterministic);
        }
        Ok(Self { holds, replay: Replay::from_bytes(&file.0.take())? })
    }

    /// For [`Game::play`].
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Each tick's inputs, for [`Game::step`]. A game that is [recording](Game::record) writes them to a file.
    pub fn steps(&self) -> impl Iterator<Item = &[Input]> {
        each_tick(&self.holds)
    }

    /// How long it takes.
    pub fn ticks(&self) -> u64 {
        self.holds.iter().map(|(_, ticks)| u64::from(*ticks)).sum()
    }
}

fn each_tick(holds: &[(Vec<Input>, u32)]) -> impl Iterator<Item = &[Input]> {
    holds.iter().flat_map(|(inputs, ticks)| std::iter::repeat_n(&inputs[..], *ticks as usize))
}

#[derive(Clone, Default)]
struct MemoryFile(Rc<RefCell<Vec<u8>>>);

impl io::Write for MemoryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
