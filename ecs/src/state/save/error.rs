use super::envelope::Flaw;
use crate::SnapshotError;

/// Why a game could not be [saved](crate::Game::save) or [loaded](crate::Game::load).
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The game holds a type that is not even registered.
    #[error(transparent)]
    Unregistered(#[from] SnapshotError),
    /// The game holds a type that cannot be saved.
    #[error("`{type_name}` cannot be saved: {cause}")]
    Unsavable {
        /// The type.
        type_name: String,
        /// Why not, and the mend.
        cause: String,
    },
    /// The bytes are something else.
    #[error("it is not a saved game")]
    Foreign,
    /// Their end is missing.
    #[error("the save is cut off")]
    CutOff,
    /// What is wrong with them.
    #[error("the save is damaged: {0}")]
    Damaged(String),
    /// A later release of the engine wrote them.
    #[error("the save is from a newer version of the game")]
    Newer,
    /// The id and tick rate of the game that wrote them.
    #[error("the save is from another game: {0}")]
    OtherGame(String),
    /// The levels' collision, objects or fields are not what they were.
    #[error("the levels have changed since the game was saved")]
    LevelChanged,
    /// The save holds a type that this game does not know, or can no longer read.
    #[error("the save's {name:?} cannot be loaded: {cause}")]
    Unloadable {
        /// The name that it was saved under.
        name: String,
        /// Why not.
        cause: String,
    },
    /// What the game is doing, which a load would break.
    #[error("a game cannot be loaded while it is {0}")]
    Busy(&'static str),
}

impl From<Flaw> for SaveError {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Foreign => Self::Foreign,
            Flaw::CutOff => Self::CutOff,
            Flaw::Damaged => Self::Damaged("it has changed since it was written".into()),
            Flaw::Newer => Self::Newer,
        }
    }
}
