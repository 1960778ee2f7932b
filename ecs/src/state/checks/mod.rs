//! One-call checks that a game is deterministic, for its own tests.

mod trace;

use std::{cell::RefCell, fmt, io, rc::Rc};

use trace::{Pace, Trace};

use crate::{
    Checksum, Controller, Desync, Game, Input, MAX_PLAYERS, Observation, Replay, ReplayError, Rng,
    SnapshotError, simulation::Step,
};

const USUAL: Pace = Pace { fps: 60.0, scale: 1.0 };
const OTHER_PACES: [Pace; 5] = [
    Pace { fps: 24.0, scale: 1.0 },
    Pace { fps: 144.0, scale: 1.0 },
    Pace { fps: 240.0, scale: 1.0 },
    Pace { fps: 60.0, scale: 0.25 },
    Pace { fps: 60.0, scale: 4.0 },
];
/// As far as netplay guesses ahead.
const MAX_WRONG_TICKS: i32 = 8;

/// What [`check_frame_rates`], [`check_replay`] or [`check_rollback`] found. `{:?}` prints the message too, so
/// `unwrap` reads well.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// Two runs parted.
    #[error("{runs}: {desync}. Look for {suspects}")]
    #[non_exhaustive]
    Diverged {
        /// Which two.
        runs: String,
        /// The tick, the entity and the component.
        desync: Desync,
        /// What usually causes it.
        suspects: &'static str,
    },
    /// The count of ticks after which the game ran no more.
    #[error("the game ran no more ticks after {0}: it has finished, paused, stopped or left its scene")]
    Stalled(u64),
    /// A type is not registered.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// The recording or the playback failed.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Checks that a game goes through the same states for `ticks` ticks at 24, 60, 144 and 240 frames a second, and at
/// 0.25x and 4x. Returns the last checksum.
///
/// `build` makes the game, with its input sources. In all three checks, a player who has a [`Controller`] at the start
/// and no source presses things at random.
///
/// ```
/// # use quadrille_ecs::*;
/// let game = || {
///     let mut game = Game::new(());
///     game.register::<f32>().spawn((0.0_f32,));
///     // Wrong: this moves by the frame.
///     game.on_frame(|frame| {
///         frame.world.edit_without_determinism().query_mut::<&mut f32>().into_iter().for_each(|x| *x += 1.0);
///     });
///     game
/// };
/// assert!(check_frame_rates(game, 60).unwrap_err().to_string().contains("in tick 1, at entity 0v1, f32"));
/// ```
///
/// # Errors
/// With the first tick, entity and component that differ.
pub fn check_frame_rates(mut build: impl FnMut() -> Game, ticks: u64) -> Result<Checksum, CheckError> {
    let mut trace = Trace::default();
    USUAL.run(with_players(build()), ticks, |_, state| trace.keep(state))?;
    for pace in OTHER_PACES {
        let runs = format!("{USUAL} against {pace}");
        let suspects = "a frame phase that changes the game, a tick that reads a cosmetic value, or a global";
        pace.run(with_players(build()), ticks, |game, state| trace.compare(game, &state, &runs, suspects))?;
    }
    trace.last_checksum(build)
}

/// Checks that a recording of `ticks` ticks, played in a fresh game at another frame rate, goes through the same states.
/// Returns the last checksum.
///
/// ```
/// # use quadrille_ecs::*;
/// let game = || {
///     let mut game = Game::new(());
///     game.spawn((Controller::player(0),));
///     game
/// };
/// assert_eq!(check_replay(game, 100)?, check_rollback(game, 100)?);
/// # Ok::<(), CheckError>(())
/// ```
///
/// # Errors
/// With the first tick, entity and component that differ.
pub fn check_replay(mut build: impl FnMut() -> Game, ticks: u64) -> Result<Checksum, CheckError> {
    let mut trace = Trace::default();
    let file = SharedBytes::default();
    let mut game = with_players(build());
    game.record_to(file.clone(), "")?;
    USUAL.run(game, ticks, |_, state| trace.keep(state))?.game_mut().finish_recording()?;
    let mut game = build();
    game.play(Replay::from_bytes(&file.0.borrow())?)?;
    let runs = "the recorded game against its replay";
    let suspects =
        "a change that is neither an input nor a request, or a clock, a global or a `HashMap` in a tick";
    let compare = |game: &Game, state| trace.compare(game, &state, runs, suspects);
    OTHER_PACES[1].run(game, ticks, compare)?.game_mut().play_to_end()?;
    trace.last_checksum(build)
}

/// Checks that a game which keeps running ahead on wrong inputs and rolling back, as in netplay, goes through the same
/// states for `ticks` ticks as one that never does. Returns the last checksum.
///
/// ```
/// # use quadrille_ecs::*;
/// let game = || {
///     let (mut game, mut count) = (Game::new(()), 0_u32);
///     game.register::<u32>();
///     // Wrong: no snapshot holds `count`.
///     game.on_fixed(move |tick| {
///         count += 1;
///         tick.resources.insert(count);
///     });
///     game
/// };
/// assert!(check_rollback(game, 60).unwrap_err().to_string().contains("in tick 0, at u32"));
/// ```
///
/// # Errors
/// With the first tick, entity and component that differ.
pub fn check_rollback(mut build: impl FnMut() -> Game, ticks: u64) -> Result<Checksum, CheckError> {
    let mut trace = Trace::default();
    let mut steady = with_players(build());
    let mut right_inputs = Vec::new();
    for done in 0..ticks {
        steady.sim.forget_frame();
        if !steady.run_due_tick() {
            return Err(CheckError::Stalled(done));
        }
        right_inputs.push(steady.sim.tick.inputs);
        trace.keep(steady.sim.traced_state()?)?;
    }
    let runs = "a game that never rolled back against one that did";
    let suspects =
        "state outside components and resources: a captured variable, a global, or an `Arc` that is written";
    let mut game = build();
    let mut rng = Rng::new(1);
    for (index, inputs) in right_inputs.into_iter().enumerate() {
        if index == 0 || rng.chance(0.4) {
            let saved = game.snapshot()?;
            for _ in 0..rng.int(1..MAX_WRONG_TICKS + 1) {
                let wrong = inputs.map(|right| random_input(right, &mut rng));
                game.timeline.take_new_step(&mut game.sim, &Step::Tick(wrong));
            }
            game.roll_back(&saved)?;
        }
        game.sim.forget_frame();
        game.timeline.take_new_step(&mut game.sim, &Step::Tick(inputs));
        trace.compare(&game, &game.sim.traced_state()?, runs, suspects)?;
    }
    trace.last_checksum(build)
}

fn with_players(mut game: Game) -> Game {
    let players: Vec<_> =
        game.world().query::<&Controller>().iter().filter_map(Controller::player_index).collect();
    for player in players {
        if player < MAX_PLAYERS && !game.inputs().has(player) {
            let mut rng = Rng::new(player as u64);
            let mut input = Input::default();
            game.inputs().set(player, move |_: &Observation<'_>| {
                if rng.chance(0.1) {
                    input = random_input(input, &mut rng);
                }
                input
            });
        }
    }
    game
}

fn random_input(like: Input, rng: &mut Rng) -> Input {
    let mut stick = || glam::ivec2(rng.int(-1..2), rng.int(-1..2)).as_vec2();
    let mut input = like.with_stick(stick()).with_aim(stick());
    if let Some(pointer) = like.pointer() {
        input = input.with_pointer(pointer + stick().as_dvec2());
    }
    input.buttons = rng.bits() as u32;
    input
}

#[derive(Clone, Default)]
struct SharedBytes(Rc<RefCell<Vec<u8>>>);

impl io::Write for SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
