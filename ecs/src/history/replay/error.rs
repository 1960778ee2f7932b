use std::{fmt, io, path::PathBuf, sync::Arc};

use super::{Replay, chunks::VERSION};
use crate::{Difference, SnapshotError};

/// Why a replay could not be read, played or recorded.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The system refused.
    #[error("cannot {doing}: {cause}")]
    #[non_exhaustive]
    Io {
        /// What was being done, and to which file.
        doing: String,
        /// What the system said.
        cause: Arc<io::Error>,
    },
    /// It does not start as a replay does.
    #[error("this is not a Quadrille replay")]
    NotAReplay,
    /// It ends before its header does.
    #[error("the replay is empty, or cut short before its first tick")]
    Empty,
    /// The format version that it has.
    #[error(
        "the replay has format version {0}, which is newer than the version {VERSION} that this game reads"
    )]
    Newer(u16),
    /// Some of its bytes have changed.
    #[error("the replay is damaged in the part at byte {offset}: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Where the chunk starts.
        offset: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// It is, or would become, larger than [`Replay::MAX_BYTES`].
    #[error("the replay is over the limit of {} MiB", Replay::MAX_BYTES >> 20)]
    TooLarge,
    /// It was recorded with something else than this game has.
    #[error("the replay is from another {what}: it has {recorded}, and this game has {here}{}", release_note(*earlier_release))]
    #[non_exhaustive]
    Mismatch {
        /// "game", "tick rate", "level", "seed" or "starting state".
        what: &'static str,
        /// What the replay has.
        recorded: String,
        /// What this game has.
        here: String,
        /// Whether the cause may be that an earlier release of the engine recorded it.
        earlier_release: bool,
    },
    /// The name of a recorded request that this game has no handler for, or whose type has changed.
    #[error("the replay holds a request \"{0}\" that this game does not understand")]
    UnknownRequest(String),
    /// The same inputs did not give the same game.
    #[error("the game does not follow the replay: {0}")]
    Desync(Desync),
    /// What the game is already doing that rules this out.
    #[error("the game is already {0}")]
    Busy(&'static str),
    /// What changed the game in a way that no replay can hold. The recording ends just before it.
    #[error("the recording ended early, as a replay cannot hold {0}")]
    Unrecordable(&'static str),
    /// The file that a recording would have replaced.
    #[error("{} is not a replay, so it is not recorded over: choose another name, or remove it", .0.display())]
    WouldReplace(PathBuf),
    /// The game could not be saved or hashed.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
}

impl ReplayError {
    pub(crate) fn io(doing: String, cause: io::Error) -> Self {
        Self::Io { doing, cause: Arc::new(cause) }
    }
}

/// Where two runs of one game parted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The [number](crate::Tick::number) of the first tick whose results were seen to differ.
    pub tick: u64,
    /// The first tick that can be at fault: the same, unless some ticks before it went unchecked.
    pub earliest: u64,
    /// The entity and the component, where both states were at hand.
    pub difference: Option<Box<Difference>>,
    /// Whether one run is a replay that an earlier release of the engine recorded.
    pub earlier_release: bool,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.earliest < self.tick {
            write!(f, "they first differ in one of ticks {} to {}", self.earliest, self.tick)?;
        } else {
            write!(f, "they first differ in tick {}", self.tick)?;
        }
        if let Some(difference) = &self.difference {
            write!(f, ", at {difference}")?;
        }
        f.write_str(release_note(self.earlier_release))
    }
}

fn release_note(earlier_release: bool) -> &'static str {
    let note = ". An earlier release of Quadrille recorded it, and may have had a fault there. It can be played unchecked";
    if earlier_release { note } else { "" }
}
