use std::io;

use super::{MAX_NAME_BYTES, MAX_SLOT_BYTES};

/// Why a [`Storage`](super::Storage) failed. The message is a sentence that a game can show.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StorageError {
    /// A slot or a game has a name that is empty or too long.
    #[error("the name {0:?} must have 1 to {MAX_NAME_BYTES} bytes")]
    Name(String),
    /// There is nowhere to keep slots, or they cannot be listed.
    #[error("saved data is not available: {0}")]
    Unavailable(io::Error),
    /// The disk or the browser refused.
    #[error("{slot:?} could not be {action}: {cause}")]
    Io {
        /// The slot's name.
        slot: String,
        /// "read", "saved" or "deleted".
        action: &'static str,
        /// In a browser too, its kind is `StorageFull` when there is no room, and `PermissionDenied` when
        /// storing is forbidden.
        cause: io::Error,
    },
    /// A value could not be written, or would not have read back.
    #[error("a `{type_name}` cannot be saved: {cause}")]
    Unsavable {
        /// The value's type.
        type_name: &'static str,
        /// What serde says.
        cause: String,
    },
    /// The slot is over the limit.
    #[error("{slot:?} is over the limit of {} MiB", MAX_SLOT_BYTES >> 20)]
    TooLarge {
        /// The slot's name.
        slot: String,
    },
    /// Something other than a `Storage` wrote it.
    #[error("{slot:?} is not saved data of this game")]
    Foreign {
        /// The slot's name.
        slot: String,
    },
    /// Its end is missing.
    #[error("{slot:?} is cut off")]
    CutOff {
        /// The slot's name.
        slot: String,
    },
    /// It has changed since it was written.
    #[error("{slot:?} is damaged")]
    Damaged {
        /// The slot's name.
        slot: String,
    },
    /// A later version of the game or the engine wrote it.
    #[error("{slot:?} was saved by a newer version of the game")]
    Newer {
        /// The slot's name.
        slot: String,
    },
    /// It is whole, but holds another type.
    #[error("{slot:?} does not hold a `{type_name}`: {cause}")]
    WrongType {
        /// The slot's name.
        slot: String,
        /// The type that was asked for.
        type_name: &'static str,
        /// What serde says.
        cause: String,
    },
}

impl StorageError {
    pub(super) fn io(action: &'static str, slot: &str) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { slot: slot.into(), action, cause }
    }
}
