//! Noticing that one player's input is used both as `Button` and as an enum of the game's own.

use std::any::type_name;

use super::Mistake;
use crate::{ActionId, Button, state::registry::short_name};

/// In the order of their bits.
const BUTTONS: [Button; 4] = [Button::Jump, Button::Fire, Button::Dash, Button::Use];

/// The types that the bits of [`Button`] have been bound or read as. It is empty in a release build.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ActionUses {
    as_button: [bool; BUTTONS.len()],
    /// The game's own enum, and a system that reads it.
    as_own: [Option<(&'static str, Option<&'static str>)>; BUTTONS.len()],
}

/// They are only notes, and make no two bindings differ.
impl PartialEq for ActionUses {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ActionUses {
    /// `action_type` is the type name of the value that `id` came from.
    pub fn note(&mut self, action_type: &'static str, id: ActionId) {
        if !cfg!(debug_assertions) || id.index() >= BUTTONS.len() || action_type == type_name::<ActionId>() {
            return;
        }
        if action_type == type_name::<Button>() {
            self.as_button[id.index()] = true;
        } else {
            self.as_own[id.index()].get_or_insert((action_type, None));
        }
    }

    /// For an action that is no longer bound.
    pub fn forget(&mut self, id: ActionId) {
        if id.index() < BUTTONS.len() {
            self.as_button[id.index()] = false;
            self.as_own[id.index()] = None;
        }
    }

    /// Adds those of `other`, which were made in `system` if they name none.
    pub(crate) fn add(&mut self, other: Self, system: Option<&'static str>) {
        for bit in 0..BUTTONS.len() {
            self.as_button[bit] |= other.as_button[bit];
            let own = other.as_own[bit].map(|(name, reader)| (name, reader.or(system)));
            self.as_own[bit] = self.as_own[bit].or(own);
        }
    }

    pub(crate) fn clash(&self, player: usize) -> Option<Mistake> {
        let bit = (0..BUTTONS.len()).find(|bit| self.as_button[*bit] && self.as_own[*bit].is_some())?;
        let (own, system) = self.as_own[bit]?;
        let own = short_name(own);
        let problem = format!(
            "player {player} uses both `Button::{:?}` and action {bit} of `{own}`, which are the same bit, so one key \
             does both",
            BUTTONS[bit]
        );
        let mend = format!(
            "Write `= {}` after the first action of `{own}`, or use only `{own}`, from `Bindings::empty()`",
            BUTTONS.len()
        );
        Some(Mistake { system, ..Mistake::new(problem, mend) })
    }
}
