//! Searching the real simulation for inputs that reach a goal.

mod expand;
mod frontier;
mod report;
mod search;
mod traits;
mod workers;

use std::{
    hash::{BuildHasher, Hash},
    time::Duration,
};

use glam::{Vec2, vec2};
use quadrille_ecs::{Button, Game, Input, MAX_PLAYERS};
use rustc_hash::FxBuildHasher;

pub use self::report::{Answer, Budget, Solution, SolverError, SolverReport};

type Reading<'a, T> = Box<dyn Fn(&Game) -> T + Sync + 'a>;

/// A bot that plays the real game, enemies and lifts included, until it reaches a goal or has tried everything.
///
/// From each state that it keeps, it holds each input for a moment. It keeps a state if something in it is new: where a
/// player is and how it moves, or that together with a body nearby, a lift, its life, or how many entities of a kind
/// are left. Only [`Answer::Solved`] is a proof. The same settings give the same answer on any number of threads,
/// unless time runs out.
///
/// ```
/// # use {quadrille_ai::*, quadrille_ecs::*, quadrille_physics::*};
/// fn game() -> Game {
///     let mut game = Game::new(TileMap::new(20, 5).unwrap());
///     game.spawn((Body::at(Position::new(1.0, 5.0)), Platformer::default(), Controller::player(0)));
///     game
/// }
/// let is_across = |game: &Game| game.world().query::<&Body>().iter().any(|body| body.position().cell().x == 18);
/// Solver::new(game, Solver::platformer_inputs(), is_across).assert_solved();
/// ```
#[must_use]
pub struct Solver<'a> {
    build: Box<dyn Fn() -> Game + Sync + 'a>,
    inputs: Vec<Input>,
    players: usize,
    goal: Reading<'a, bool>,
    is_lost: Option<Reading<'a, bool>>,
    heuristic: Option<Reading<'a, f32>>,
    key: Option<Reading<'a, u64>>,
    extra_key: Option<Reading<'a, u64>>,
    resolution: f32,
    hold_seconds: f32,
    max_states: u64,
    max_bytes: usize,
    max_time: Option<Duration>,
    threads: usize,
    on_progress: Option<Box<dyn Fn(u64) + Sync + 'a>>,
}

impl<'a> Solver<'a> {
    /// Each thread calls `build` for a game of its own, whose types must be [registered](Game::register). `goal` is asked
    /// after every tick.
    pub fn new(
        build: impl Fn() -> Game + Sync + 'a,
        inputs: impl IntoIterator<Item = Input>,
        goal: impl Fn(&Game) -> bool + Sync + 'a,
    ) -> Self {
        Self {
            build: Box::new(build),
            inputs: inputs.into_iter().collect(),
            players: 1,
            goal: Box::new(goal),
            is_lost: None,
            heuristic: None,
            key: None,
            extra_key: None,
            resolution: 0.5,
            hold_seconds: 1.0 / 15.0,
            max_states: 2_000_000,
            max_bytes: 1 << 30,
            max_time: None,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            on_progress: None,
        }
    }

    /// Left, right or neither, each with [`Button::Jump`] and without; up; down; and down with jump.
    pub fn platformer_inputs() -> Vec<Input> {
        let input = |stick, jump| Input::default().with_stick(stick).with(Button::Jump, jump);
        let sideways = [Vec2::ZERO, Vec2::X, Vec2::NEG_X].into_iter();
        let mut inputs: Vec<_> =
            sideways.flat_map(|stick| [input(stick, false), input(stick, true)]).collect();
        inputs.extend([input(Vec2::NEG_Y, false), input(Vec2::Y, false), input(Vec2::Y, true)]);
        inputs
    }

    /// The stick at rest, and in eight directions.
    pub fn top_down_inputs() -> Vec<Input> {
        let axis = [0.0, 1.0, -1.0];
        axis.into_iter().flat_map(|x| axis.map(|y| Input::default().with_direction(vec2(x, y)))).collect()
    }

    /// Plays so many players, from 1 to [`MAX_PLAYERS`], with every combination of the inputs.
    pub fn players(self, count: usize) -> Self {
        Self { players: count.clamp(1, MAX_PLAYERS), ..self }
    }

    /// Goes no further from a state for which this holds, such as the hero's death. It is asked after every tick.
    pub fn avoid(self, is_lost: impl Fn(&Game) -> bool + Sync + 'a) -> Self {
        Self { is_lost: Some(Box::new(is_lost)), ..self }
    }

    /// Tries first the states for which this is least, such as the distance to the door. Without one it tries the
    /// earliest first, which finds a quicker way but takes longer.
    pub fn heuristic(self, estimate: impl Fn(&Game) -> f32 + Sync + 'a) -> Self {
        Self { heuristic: Some(Box::new(estimate)), ..self }
    }

    /// Also tells states apart by this, for progress that the solver cannot see, such as the switches that are on.
    pub fn tell_apart_by<K: Hash>(self, key: impl Fn(&Game) -> K + Sync + 'a) -> Self {
        Self { extra_key: Some(hashed(key)), ..self }
    }

    /// Tells states apart by this alone. A game whose players have no body gets [`Game::state_key`].
    pub fn key<K: Hash>(self, key: impl Fn(&Game) -> K + Sync + 'a) -> Self {
        Self { key: Some(hashed(key)), ..self }
    }

    /// Tells a player's places apart to so many cells, from 1/64 to 16, and holds each input for so many seconds, from a
    /// tick to 5. The default is half a cell and 1/15 s. Finer finds tighter jumps, and takes longer.
    pub fn resolution(self, cells: f32, seconds: f32) -> Self {
        let within = |value: f32, least: f32, most: f32| if value > least { value.min(most) } else { least };
        Self { resolution: within(cells, 1.0 / 64.0, 16.0), hold_seconds: within(seconds, 0.0, 5.0), ..self }
    }

    /// Keeps at most so many states. The default is 2 million.
    pub fn max_states(self, max_states: u64) -> Self {
        Self { max_states, ..self }
    }

    /// Uses at most so many bytes beside each thread's game. The default is 1 GiB. A type's heap memory counts if it was
    /// given to [`Game::register_large`].
    pub fn max_memory(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Stops after so long. There is no such limit by default, so that a slow machine gives the same answer. Not for the web.
    pub fn max_time(self, time: Duration) -> Self {
        Self { max_time: Some(time), ..self }
    }

    /// Uses so many threads, from 1 to 256. The default is one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: count.clamp(1, 256), ..self }
    }

    /// Calls this often with the count of states so far.
    pub fn on_progress(self, show: impl Fn(u64) + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(show)), ..self }
    }

    /// Searches.
    ///
    /// # Errors
    /// If the game holds a type that is not registered, the way found does not work in a game built anew, or there are
    /// over 4,096 combinations of inputs.
    pub fn solve(&self) -> Result<SolverReport, SolverError> {
        search::run(self)
    }

    /// For a test.
    ///
    /// # Panics
    /// If it finds no way, with the reason.
    #[track_caller]
    pub fn assert_solved(&self) -> Solution {
        match self.solve() {
            Ok(SolverReport { answer: Answer::Solved(solution), .. }) => solution,
            Ok(report) => panic!("the solver {report}"),
            Err(error) => panic!("the solver could not search: {error}"),
        }
    }
}

fn hashed<'a, K: Hash>(key: impl Fn(&Game) -> K + Sync + 'a) -> Reading<'a, u64> {
    Box::new(move |game| FxBuildHasher.hash_one(key(game)))
}
