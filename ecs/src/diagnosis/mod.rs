//! Mistakes that would otherwise do nothing, silently: a forgotten component, a name that matches nothing.

mod actions;
mod notes;

use std::fmt;

use hecs::Entity;

pub use self::actions::ActionUses;
pub(crate) use self::notes::{Notes, note_action};

/// Something in a game that is allowed, but cannot be what was meant. See [`Game::diagnose`](crate::Game::diagnose).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// One of the entities that have it, if it is about any.
    pub entity: Option<Entity>,
    /// The system that makes it, if one does.
    pub system: Option<&'static str>,
    /// What is wrong.
    pub problem: String,
    /// How to put it right.
    pub mend: String,
}

impl Mistake {
    /// Each text is a sentence with no full stop.
    pub fn new(problem: impl Into<String>, mend: impl Into<String>) -> Self {
        Self { entity: None, system: None, problem: problem.into(), mend: mend.into() }
    }

    /// About this entity.
    #[must_use]
    pub fn on(self, entity: Entity) -> Self {
        Self { entity: Some(entity), ..self }
    }

    /// Puts it down to the fixed system that is running. A release build drops it, so look for it only
    /// `if cfg!(debug_assertions)`.
    pub fn report(self) {
        if cfg!(debug_assertions) {
            notes::note_mistake(self);
        }
    }

    /// The same problem on another entity is no news.
    pub(crate) fn is_among(&self, known: &[Self]) -> bool {
        known.iter().any(|other| other.problem == self.problem && other.system == self.system)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(f, "entity {entity:?}: ")?;
        }
        if let Some(system) = self.system {
            write!(f, "system `{system}`: ")?;
        }
        write!(f, "{}. {}.", self.problem, self.mend)
    }
}
