//! Mistakes that show only while a system runs, in calls that have no game at hand. Only a debug build keeps any.
//!
//! Such a call leaves a note with its thread, and the simulation collects the notes when the system returns.

use std::cell::RefCell;

use super::{ActionUses, Mistake};
use crate::{ActionId, MAX_PLAYERS};

/// A message that differs each time must not fill the memory.
const MAX_MISTAKES: usize = 64;

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) mistakes: Vec<Mistake>,
    pub(crate) actions: [ActionUses; MAX_PLAYERS],
}

thread_local! {
    static PENDING: RefCell<Option<Notes>> = const { RefCell::new(None) };
}

pub(super) fn note_mistake(mistake: Mistake) {
    PENDING.with_borrow_mut(|pending| pending.get_or_insert_default().keep(mistake));
}

pub(crate) fn note_action(player: usize, action_type: &'static str, id: ActionId) {
    PENDING.with_borrow_mut(|pending| {
        if let Some(uses) = pending.get_or_insert_default().actions.get_mut(player) {
            uses.note(action_type, id);
        }
    });
}

impl Notes {
    /// Drops what was noted outside a tick, which may be about another game.
    #[inline]
    pub(crate) fn drop_pending() {
        if cfg!(debug_assertions) {
            PENDING.set(None);
        }
    }

    /// Takes over what has been noted since the last call, and puts it down to this system.
    #[inline]
    pub(crate) fn collect(&mut self, system: &'static str) {
        if !cfg!(debug_assertions) || PENDING.with_borrow(Option::is_none) {
            return;
        }
        let pending = PENDING.take().unwrap_or_default();
        for mistake in pending.mistakes {
            self.keep(Mistake { system: Some(system), ..mistake });
        }
        for (known, new) in self.actions.iter_mut().zip(pending.actions) {
            known.add(new, Some(system));
        }
    }

    fn keep(&mut self, mistake: Mistake) {
        if self.mistakes.len() < MAX_MISTAKES && !mistake.is_among(&self.mistakes) {
            self.mistakes.push(mistake);
        }
    }
}
