//! Running the dispose hooks once for each death, however often its tick runs.

use std::collections::BTreeSet;

use hecs::{Entity, EntityRef};

use super::ROLLBACK_TICKS;
use crate::Destroyed;

type DisposeFn = Box<dyn FnMut(Entity, EntityRef<'_>)>;

#[derive(Default)]
pub(crate) struct Disposal {
    pub(crate) hooks: Vec<DisposeFn>,
    /// The steps before this one ran once before a seek went back, and their dead have been disposed of.
    first_new_step: u64,
    /// The recent deaths, each with its step. After a rollback only some of them happen again.
    disposed: BTreeSet<(u64, Entity)>,
}

impl Disposal {
    /// Hears that a seek leaves the game, which has come as far as this step.
    pub(crate) fn note_reached(&mut self, step: u64) {
        self.first_new_step = self.first_new_step.max(step);
        self.disposed.clear();
    }

    /// Hears that from this step on the game no longer follows what a seek undid.
    pub(crate) fn note_new_future(&mut self, step: u64) {
        self.first_new_step = self.first_new_step.min(step);
    }

    /// Makes every death from here on a new one.
    pub(crate) fn forget(&mut self) {
        self.first_new_step = 0;
        self.disposed.clear();
    }

    pub(super) fn run(&mut self, destroyed: &mut Destroyed, can_roll_back: bool) {
        destroyed.dispose(|step, entity, components| {
            if self.hooks.is_empty() || step < self.first_new_step {
                return;
            }
            if can_roll_back {
                while self.disposed.first().is_some_and(|(oldest, _)| oldest + ROLLBACK_TICKS < step) {
                    self.disposed.pop_first();
                }
                let is_new = self.disposed.insert((step, entity));
                if !is_new {
                    return;
                }
            }
            self.hooks.iter_mut().for_each(|hook| hook(entity, components));
        });
    }
}
