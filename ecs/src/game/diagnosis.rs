//! Looking a game over for mistakes, and telling of each once.

use hecs::{Entity, Query, With};

use crate::{Game, Mistake};

/// A debug build looks once in this many frames, or lone ticks.
const LOOK_INTERVAL: u64 = 16;
/// A message that differs each time must not flood the terminal.
const MAX_ANNOUNCED: usize = 64;

type Check = Box<dyn Fn(&Game, &mut Vec<Mistake>)>;

#[derive(Default)]
pub(super) struct Diagnosis {
    checks: Vec<Check>,
    announced: Vec<Mistake>,
    turns: u64,
}

impl Game {
    /// Looks for mistakes that would otherwise do nothing, silently, such as a `Platformer` with no `Controller`.
    ///
    /// Call it in a test, after some ticks. Those that show only while a system runs are found only in a debug build.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// struct Boss;
    /// let mut game = Game::new(());
    /// game.warn_of::<hecs::Without<&Boss, &Life>>("a `Boss` has no `Life`, so it cannot be beaten", "Add one");
    /// assert_eq!(game.diagnose(), []);
    /// let boss = game.spawn((Boss,));
    /// assert_eq!(game.diagnose()[0].entity, Some(boss));
    /// ```
    pub fn diagnose(&self) -> Vec<Mistake> {
        let mut found = self.sim.notes.mistakes.clone();
        for (player, mut uses) in self.sim.notes.actions.into_iter().enumerate() {
            uses.add(self.presentation.inputs.action_uses(player), None);
            found.extend(uses.clash(player));
        }
        self.diagnosis.checks.iter().for_each(|check| check(self, &mut found));
        found
    }

    /// The mistakes that a debug build has found by itself as the game ran, and has printed. A release build never looks.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.diagnosis.announced
    }

    /// Adds a check to [`diagnose`](Self::diagnose), which pushes what it finds.
    pub fn on_diagnose(&mut self, check: impl Fn(&Game, &mut Vec<Mistake>) + 'static) {
        self.diagnosis.checks.push(Box::new(check));
    }

    /// Makes it a mistake for any entity to match a query.
    pub fn warn_of<Q: Query>(&mut self, problem: &'static str, mend: &'static str) {
        self.on_diagnose(move |game, found| {
            let mut matching = game.sim.tick.world.query::<With<Entity, Q>>();
            found.extend(matching.iter().next().map(|entity| Mistake::new(problem, mend).on(entity)));
        });
    }

    #[inline]
    pub(super) fn announce_mistakes(&mut self) {
        if !cfg!(debug_assertions) {
            return;
        }
        let is_due = self.diagnosis.turns.is_multiple_of(LOOK_INTERVAL);
        self.diagnosis.turns += 1;
        if !is_due {
            return;
        }
        for mistake in self.diagnose() {
            let announced = &mut self.diagnosis.announced;
            if announced.len() < MAX_ANNOUNCED && !mistake.is_among(announced) {
                eprintln!("quadrille found a mistake: {mistake}");
                announced.push(mistake);
            }
        }
    }
}
