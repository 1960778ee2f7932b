use std::fmt;

use crate::{BindingsError, LevelError, PictureError, SettingError, SnapshotError, TileMapError};

macro_rules! errors {
    ($($(#[$meta:meta])* $variant:ident($error:ty),)*) => {
        /// Any of the engine's errors, so that `?` works on all of them. `{:?}` prints the message too, so `main`
        /// can return it.
        #[derive(thiserror::Error)]
        #[non_exhaustive]
        pub enum Error {
            $($(#[$meta])* #[error(transparent)] $variant(#[from] $error),)*
        }
    };
}

errors! {
    /// A level did not load.
    Level(LevelError),
    /// A picture did not load.
    Picture(PictureError),
    /// A sound did not load.
    #[cfg(feature = "sound")]
    Sound(crate::SoundError),
    /// A font did not load.
    Font(crate::FontError),
    /// A shader did not load.
    #[cfg(feature = "macroquad")]
    Material(crate::MaterialError),
    /// A tile map could not be made or changed.
    TileMap(TileMapError),
    /// A setting is out of range.
    Setting(SettingError),
    /// A snapshot or checksum failed.
    Snapshot(SnapshotError),
    /// A replay could not be read, played or recorded.
    Replay(crate::ReplayError),
    /// A game is not deterministic.
    Check(crate::CheckError),
    /// A game over the network did not start, or ended early.
    #[cfg(feature = "netplay")]
    Netplay(crate::NetplayError),
    /// Saved bindings could not be read.
    Bindings(BindingsError),
    /// A game could not be saved or loaded.
    Save(crate::SaveError),
    /// A slot could not be saved or loaded.
    Storage(crate::StorageError),
    /// A file could not be read or written.
    Io(std::io::Error),
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
