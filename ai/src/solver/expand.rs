//! Trying every input from one state. Each thread does this in a game of its own.

use glam::IVec2;
use quadrille_ecs::{Game, Input, Snapshot, SnapshotError};
use rustc_hash::FxHashSet;

use super::{
    Solver,
    report::Spot,
    traits::{Player, Reader, Trait, any_has_left_the_map, list_players},
};

/// How long it waits for something new to happen.
const MAX_WAIT_SECONDS: f32 = 5.0;

/// One combination of the players' inputs, by its number, held for some ticks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hold {
    pub(super) combination: u16,
    pub(super) ticks: u32,
}

/// What the search knows. It changes only between rounds, so that no thread can see what another has done.
#[derive(Default)]
pub(super) struct Known {
    pub(super) traits: FxHashSet<u64>,
    pub(super) reached: FxHashSet<Spot>,
}

/// A state that had something new when its round began.
pub(super) struct Child {
    pub(super) hold: Hold,
    pub(super) new_traits: Vec<Trait>,
    pub(super) estimate: f32,
}

/// All that came of one state.
pub(super) struct Expansion {
    pub(super) snapshot: Snapshot,
    pub(super) children: Vec<Child>,
    pub(super) to_the_goal: Option<Hold>,
    pub(super) reached: FxHashSet<Spot>,
}

enum Outcome {
    Goal(Hold),
    New(Child),
    Nothing,
}

pub(super) struct Expander<'a> {
    solver: &'a Solver<'a>,
    combinations: &'a [Vec<Input>],
    game: Game,
    reader: Reader<'a>,
    players: Vec<Player>,
    traits: Vec<Trait>,
    /// The cells that players have been in during this expansion, and never before its round.
    reached: FxHashSet<Spot>,
}

impl<'a> Expander<'a> {
    pub(super) fn new(solver: &'a Solver<'a>, combinations: &'a [Vec<Input>], has_bodies: bool) -> Self {
        Self {
            solver,
            combinations,
            game: (solver.build)(),
            reader: Reader { solver, has_bodies },
            players: Vec::new(),
            traits: Vec::new(),
            reached: FxHashSet::default(),
        }
    }

    /// A state waits for its turn as its parent's snapshot and a hold, so that siblings share one snapshot.
    pub(super) fn expand(
        &mut self,
        parent: &Snapshot,
        hold: Hold,
        known: &Known,
    ) -> Result<Expansion, SnapshotError> {
        self.game.restore(parent)?;
        for _ in 0..hold.ticks {
            self.game.step(&self.combinations[usize::from(hold.combination)]);
        }
        let snapshot = self.game.snapshot()?;
        list_players(&self.game, &mut self.players);
        self.note_reached(known);
        let places = self.reader.read(&self.game, &self.players, &mut self.traits)?;

        let mut children = Vec::new();
        let mut to_the_goal = None;
        for combination in 0..self.combinations.len() as u16 {
            if combination > 0 {
                self.game.restore(&snapshot)?;
            }
            match self.try_holding(combination, places, known)? {
                Outcome::Goal(hold) => {
                    to_the_goal = Some(hold);
                    break;
                }
                Outcome::New(child) => children.push(child),
                Outcome::Nothing => {}
            }
        }
        Ok(Expansion { snapshot, children, to_the_goal, reached: std::mem::take(&mut self.reached) })
    }

    /// Holds it for a moment, and on for as long as that has changed too little to tell: a slow walk, or a wait.
    fn try_holding(
        &mut self,
        combination: u16,
        places_before: u64,
        known: &Known,
    ) -> Result<Outcome, SnapshotError> {
        let inputs = &self.combinations[usize::from(combination)];
        let is_a_wait = inputs.iter().all(|input| *input == Input::default());
        let rate = self.game.rate();
        let moment = rate.ticks(self.solver.hold_seconds).max(1);
        for ticks in 1..=rate.ticks(MAX_WAIT_SECONDS).max(moment) {
            self.game.step(inputs);
            list_players(&self.game, &mut self.players);
            if self.solver.is_lost.as_ref().is_some_and(|is_lost| is_lost(&self.game)) {
                break;
            }
            self.note_reached(known);
            let hold = Hold { combination, ticks };
            if (self.solver.goal)(&self.game) {
                return Ok(Outcome::Goal(hold));
            }
            if ticks % moment != 0 {
                continue;
            }
            if any_has_left_the_map(&self.game, &self.players) {
                break;
            }
            let places = self.reader.read(&self.game, &self.players, &mut self.traits)?;
            self.traits.retain(|it| !known.traits.contains(&it.hash));
            if !self.traits.is_empty() {
                let estimate = self.solver.heuristic.as_ref().map_or(0.0, |estimate| estimate(&self.game));
                return Ok(Outcome::New(Child { hold, new_traits: self.traits.clone(), estimate }));
            }
            let is_moving = self.players.iter().any(|player| player.body.moved() != glam::Vec2::ZERO);
            if places != places_before || !(is_a_wait || is_moving) {
                break;
            }
        }
        Ok(Outcome::Nothing)
    }

    fn note_reached(&mut self, known: &Known) {
        let level = self.game.level_number();
        let cells = self.players.iter().flat_map(|player| player.body.bounds().cells());
        let spots = cells.map(|cell: IVec2| (level, cell));
        self.reached.extend(spots.filter(|spot| !known.reached.contains(spot)));
    }

    /// The traits of the game as it was built.
    pub(super) fn first_traits(&mut self) -> Result<&[Trait], SnapshotError> {
        list_players(&self.game, &mut self.players);
        self.reader.read(&self.game, &self.players, &mut self.traits)?;
        Ok(&self.traits)
    }
}
