//! Scripts that read as coroutines and are stored as data.
//!
//! A system walks the whole script every tick. Steps are numbered as they are met, and only the one that the cursor
//! points at does anything, so the state is a few numbers and no closure.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    Tick, TimeScale,
    time::{has_passed, sane_seconds},
};

/// The component that keeps an entity's place in a script: a boss's pattern or a cutscene.
///
/// [`run`](Self::run) the same script every tick, and it goes on from where it was, on the entity's time.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.spawn((Sequence::default(),));
/// game.on_fixed(|tick| {
///     for sequence in tick.world.query_mut::<&mut Sequence>() {
///         sequence.run(|steps| {
///             steps.repeat(3, |steps| {
///                 steps.then(|| tick.commands.spawn(("fireball",)));
///                 steps.wait(0.5);
///             });
///         });
///     }
/// });
/// (0..120).for_each(|_| game.tick());
/// assert_eq!(game.world().len(), 1 + 3);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sequence {
    /// One for the script, and one for each loop that it is in. Empty until it starts.
    cursors: SmallVec<[Cursor; 2]>,
    /// The seconds that the current step has had.
    elapsed: f64,
    /// The seconds that the next run lets pass.
    dt: f32,
    done: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Cursor {
    step: u32,
    round: u32,
    /// What the branches before `step` decided.
    choices: SmallVec<[i32; 2]>,
}

impl Sequence {
    /// The most rounds that its loops go through in one tick. The rest wait for the next.
    pub const MAX_ROUNDS_A_TICK: u32 = 1024;

    /// Goes through the script until a step has to wait. Returns true in the one tick in which it reaches the end.
    ///
    /// Its time passes only in ticks in which it is run. The script must list the same steps each time, so decide
    /// between steps with [`Steps::branch`] and not with a plain `if`.
    pub fn run(&mut self, script: impl FnOnce(&mut Steps<'_>)) -> bool {
        let dt = std::mem::take(&mut self.dt);
        if self.done || dt == 0.0 {
            return false;
        }
        if self.cursors.is_empty() {
            self.cursors.push(Cursor::default());
        } else {
            self.elapsed += f64::from(dt);
        }
        let mut steps = Steps {
            sequence: self,
            place: Place::default(),
            is_waiting: false,
            has_moved_on: false,
            spent_time: false,
            rounds_left: Self::MAX_ROUNDS_A_TICK,
        };
        script(&mut steps);
        self.done = !steps.is_waiting;
        self.done
    }

    /// Whether it has reached the end.
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// Goes back to the first step.
    pub fn restart(&mut self) {
        *self = Self { dt: self.dt, ..Self::default() };
    }

    /// Gives the next run `dt` seconds. A [`Game`](crate::Game) does this for components; call it for one that is
    /// kept elsewhere.
    pub fn advance(&mut self, dt: f32) {
        self.dt = sane_seconds(dt);
    }
}

/// How far a walk through the script has come.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The loops that it is in.
    depth: usize,
    /// The steps and the branches that it has met in the innermost.
    steps: u32,
    branches: usize,
}

/// What the script of a [`Sequence`] is written with. Seconds are clamped to 0 to a day, and NaN gives 0.
pub struct Steps<'a> {
    sequence: &'a mut Sequence,
    place: Place,
    /// Once a step waits, the rest of the walk does nothing.
    is_waiting: bool,
    /// Whether any step has ended in this tick.
    has_moved_on: bool,
    /// Whether a timed step has ended since the latest round of a `forever` was entered.
    spent_time: bool,
    rounds_left: u32,
}

impl Steps<'_> {
    /// Does something once.
    pub fn then(&mut self, action: impl FnOnce()) {
        if self.meet_step() {
            action();
            self.end_step();
        }
    }

    /// Waits. What a tick overshoots by counts toward the next wait, so a pattern keeps its beat.
    pub fn wait(&mut self, seconds: f32) {
        self.during(seconds, |_| {});
    }

    /// Does something in every tick for `seconds`. It is given the share that has passed, and last of all 1.
    pub fn during(&mut self, seconds: f32, action: impl FnOnce(f32)) {
        if !self.meet_step() {
            return;
        }
        let elapsed = self.sequence.elapsed;
        let seconds = f64::from(sane_seconds(seconds));
        if has_passed(elapsed, seconds) {
            action(1.0);
            self.sequence.elapsed = if elapsed > seconds { elapsed - seconds } else { 0.0 };
            self.spent_time |= seconds > 0.0;
            self.end_step();
        } else {
            action((elapsed / seconds) as f32);
            self.is_waiting = true;
        }
    }

    /// Waits until the condition holds, which may be at once.
    pub fn wait_until(&mut self, condition: bool) {
        if self.meet_step() {
            self.stop_clock();
            if condition {
                self.end_step();
            } else {
                self.is_waiting = true;
            }
        }
    }

    /// The condition as it was when the script got here: `if steps.branch(angry) { .. } else { .. }`.
    pub fn branch(&mut self, condition: bool) -> bool {
        self.choose(|| condition.into()) != 0
    }

    /// A number that is picked once, when the script gets here: `match steps.choose(|| rng.int(0..3)) { .. }`. It is
    /// 0 until then.
    pub fn choose(&mut self, pick: impl FnOnce() -> i32) -> i32 {
        if self.meet_step() {
            self.cursor().choices.push(pick());
            self.end_step();
        }
        let index = self.place.branches;
        self.place.branches += 1;
        self.cursor().choices.get(index).copied().unwrap_or(0)
    }

    /// Goes through some steps this many times.
    pub fn repeat(&mut self, rounds: u32, body: impl FnMut(&mut Self)) {
        self.go_round(Some(rounds), body);
    }

    /// Goes through some steps again and again. A round that takes no time is followed by the next a tick later.
    pub fn forever(&mut self, body: impl FnMut(&mut Self)) {
        self.go_round(None, body);
    }

    fn go_round(&mut self, rounds: Option<u32>, mut body: impl FnMut(&mut Self)) {
        if !self.meet_step() {
            return;
        }
        let outside = self.place;
        let inside = Place { depth: outside.depth + 1, ..Place::default() };
        if self.sequence.cursors.len() == inside.depth {
            self.sequence.cursors.push(Cursor::default());
        }
        self.place = inside;
        while !self.is_waiting && rounds.is_none_or(|rounds| self.cursor().round < rounds) {
            if self.rounds_left == 0 {
                self.yield_tick();
                break;
            }
            self.rounds_left -= 1;
            self.spent_time &= rounds.is_some();
            body(self);
            self.place = inside;
            if !self.is_waiting {
                let round = self.cursor().round.saturating_add(1);
                *self.cursor() = Cursor { round, ..Cursor::default() };
                if rounds.is_none() && !self.spent_time {
                    self.yield_tick();
                }
            }
        }
        self.place = outside;
        if !self.is_waiting {
            self.end_step();
        }
    }

    fn yield_tick(&mut self) {
        self.is_waiting = true;
        self.sequence.elapsed = 0.0;
    }

    /// Time spent on a condition is not owed to the next wait. One that held at once has taken none.
    fn stop_clock(&mut self) {
        if !self.has_moved_on {
            self.sequence.elapsed = 0.0;
        }
    }

    /// Numbers a step, and returns whether it is the one to run.
    fn meet_step(&mut self) -> bool {
        let number = self.place.steps;
        self.place.steps = number.saturating_add(1);
        !self.is_waiting && self.cursor().step == number
    }

    fn end_step(&mut self) {
        self.sequence.cursors.truncate(self.place.depth + 1);
        self.cursor().step += 1;
        self.has_moved_on = true;
    }

    fn cursor(&mut self) -> &mut Cursor {
        &mut self.sequence.cursors[self.place.depth]
    }
}

pub(crate) fn advance_sequences(tick: &mut Tick) {
    let dt = tick.dt();
    for (sequence, scale) in tick.world.query_mut::<(&mut Sequence, Option<&TimeScale>)>() {
        sequence.advance(dt * scale.map_or(1.0, TimeScale::get));
    }
}
