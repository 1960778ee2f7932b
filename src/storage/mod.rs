//! Named slots that outlive the process: settings, bindings, progress and saved games.

#[cfg(target_family = "wasm")]
mod browser;
mod error;
#[cfg(not(target_family = "wasm"))]
mod folder;
mod format;
mod memory;

use std::{any::type_name, fmt, io, sync::Arc};

pub use error::StorageError;
pub use format::OldSlot;
use serde::{Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;

use crate::{Error, Game};

const MAX_NAME_BYTES: usize = 64;
const MAX_SLOT_BYTES: usize = 256 << 20;

/// Where the bytes of slots are kept.
trait Backend: fmt::Debug + Send + Sync {
    /// Reads no more than one byte past [`MAX_SLOT_BYTES`].
    fn read(&self, slot: &str) -> io::Result<Option<Vec<u8>>>;
    /// Replaces the whole slot, or fails and leaves it as it was.
    fn write(&self, slot: &str, bytes: &[u8]) -> io::Result<()>;
    fn delete(&self, slot: &str) -> io::Result<()>;
    fn list(&self) -> io::Result<Vec<String>>;
}

/// Named slots of any serde value, in the user's data folder or the browser's local storage.
///
/// A slot's name is any text of 1 to 64 bytes, and a slot holds up to 256 MiB. Fields are stored by name, so a
/// type can gain one that has `#[serde(default)]`. The default storage is [in memory](Self::in_memory).
///
/// ```
/// # use quadrille::{Bindings, Storage};
/// let storage = Storage::in_memory(); // In a game: Storage::for_game("My game")?
/// let bindings: Bindings = storage.load("bindings")?.unwrap_or_default();
/// storage.save("bindings", &bindings)?;
/// assert_eq!(storage.list()?, ["bindings"]);
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// # In menus and systems
///
/// A clone is another handle on the same slots. To give a menu a store, load its values before making it, and
/// move a clone into the closure that it calls when they change. The menu need not know what a `Storage` is, and
/// the closure's error is a sentence that it can show.
///
/// ```
/// # use quadrille::Storage;
/// # let storage = Storage::in_memory();
/// let volume: f32 = storage.load("volume")?.unwrap_or(1.0);
/// let store = storage.clone();
/// let on_change = move |volume: &f32| store.save("volume", volume).map_err(|error| error.to_string());
/// # assert_eq!(on_change(&(volume / 2.0)), Ok(()));
/// # assert_eq!(storage.load("volume")?, Some(0.5));
/// # Ok::<(), quadrille::Error>(())
/// ```
///
/// Use it in the per-frame phases and in your own loop, never in a tick: ticks run again in replays and rollbacks.
#[derive(Clone, Debug)]
pub struct Storage {
    backend: Arc<dyn Backend>,
    version: u32,
}

impl Default for Storage {
    fn default() -> Self {
        Self::in_memory()
    }
}

impl Storage {
    /// The player's own slots for the game of this name. Nothing is created before the first save.
    ///
    /// | System | Place |
    /// |---|---|
    /// | Linux | `$XDG_DATA_HOME/NAME`, or `~/.local/share/NAME` |
    /// | macOS | `~/Library/Application Support/NAME` |
    /// | Windows | `%APPDATA%\NAME` |
    /// | The web | `localStorage`, under keys that start with the name |
    ///
    /// # Errors
    /// If the name is empty or over 64 bytes, or the user has no home folder.
    pub fn for_game(name: &str) -> Result<Self, StorageError> {
        check_name(name)?;
        #[cfg(not(target_family = "wasm"))]
        let backend = folder::Folder::of_game(name).map_err(StorageError::Unavailable)?;
        #[cfg(target_family = "wasm")]
        let backend = browser::LocalStorage::of_game(name);
        Ok(Self::on(backend))
    }

    /// A file for each slot, in this folder. Not for the web.
    #[cfg(not(target_family = "wasm"))]
    pub fn in_folder(folder: impl Into<std::path::PathBuf>) -> Self {
        Self::on(folder::Folder::new(folder.into()))
    }

    /// Slots that last as long as this storage and its clones.
    pub fn in_memory() -> Self {
        Self::on(memory::Memory::default())
    }

    fn on(backend: impl Backend + 'static) -> Self {
        Self { backend: Arc::new(backend), version: 1 }
    }

    /// The same slots, with the version of the game's own data, which is 1 at first. Each save is marked with it,
    /// a slot of a later version is refused, and one of an earlier version can be [migrated](Self::load_or_migrate).
    #[must_use]
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Replaces what the slot holds. If it fails, or the process dies meanwhile, the slot is as it was.
    ///
    /// # Errors
    /// If the value cannot be written or would not read back, or the disk or the browser refuses it.
    pub fn save<T: Serialize + DeserializeOwned>(&self, slot: &str, value: &T) -> Result<(), StorageError> {
        check_name(slot)?;
        let unsavable = |cause| StorageError::Unsavable { type_name: type_name::<T>(), cause };
        let bytes = format::encode(self.version, value).map_err(unsavable)?;
        if bytes.len() > MAX_SLOT_BYTES {
            return Err(StorageError::TooLarge { slot: slot.into() });
        }
        self.backend.write(slot, &bytes).map_err(StorageError::io("saved", slot))
    }

    /// What the slot holds, or `None` if there is no such slot. One of an earlier version is read as a `T` too.
    ///
    /// # Errors
    /// If it is cut off, damaged, newer, not a slot, or not a `T`. Loading never changes a slot.
    pub fn load<T: DeserializeOwned>(&self, slot: &str) -> Result<Option<T>, StorageError> {
        self.load_or_migrate(slot, |old| old.read())
    }

    /// As [`load`](Self::load), but a slot of an earlier [version](Self::with_version) goes through `migrate`.
    ///
    /// ```
    /// # use quadrille::Storage;
    /// # let storage = Storage::in_memory();
    /// storage.save("best", &120_u32)?; // Version 1 kept one score, and version 2 keeps a list.
    /// let best = storage.with_version(2).load_or_migrate("best", |old| Ok(vec![old.read::<u32>()?]))?;
    /// assert_eq!(best, Some(vec![120]));
    /// # Ok::<(), quadrille::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `load`, and of `migrate`.
    pub fn load_or_migrate<T: DeserializeOwned>(
        &self,
        slot: &str,
        migrate: impl FnOnce(OldSlot<'_>) -> Result<T, StorageError>,
    ) -> Result<Option<T>, StorageError> {
        check_name(slot)?;
        let Some(bytes) = self.backend.read(slot).map_err(StorageError::io("read", slot))? else {
            return Ok(None);
        };
        if bytes.len() > MAX_SLOT_BYTES {
            return Err(StorageError::TooLarge { slot: slot.into() });
        }
        let stored = format::decode(slot, &bytes)?;
        if stored.version() > self.version {
            return Err(StorageError::Newer { slot: slot.into() });
        }
        let value = if stored.version() < self.version { migrate(stored) } else { stored.read() };
        value.map(Some)
    }

    /// Puts a [saved game](Game::save) in the slot.
    ///
    /// # Errors
    /// Those of [`Game::save`] and [`save`](Self::save). The slot is then as it was.
    pub fn save_game(&self, slot: &str, game: &Game) -> Result<(), Error> {
        Ok(self.save(slot, &ByteBuf::from(game.save()?))?)
    }

    /// Has the game [go on](Game::load) from the slot. Returns false if there is no such slot.
    ///
    /// # Errors
    /// Those of [`load`](Self::load) and [`Game::load`]. The game and the slot are then as they were.
    pub fn load_game(&self, slot: &str, game: &mut Game) -> Result<bool, Error> {
        let Some(save) = self.load::<ByteBuf>(slot)? else { return Ok(false) };
        game.load(&save)?;
        Ok(true)
    }

    /// Removes the slot, if there is one.
    ///
    /// # Errors
    /// If the disk or the browser refuses.
    pub fn delete(&self, slot: &str) -> Result<(), StorageError> {
        check_name(slot)?;
        self.backend.delete(slot).map_err(StorageError::io("deleted", slot))
    }

    /// The names of the slots, sorted.
    ///
    /// # Errors
    /// If the disk or the browser refuses.
    pub fn list(&self) -> Result<Vec<String>, StorageError> {
        let mut slots = self.backend.list().map_err(StorageError::Unavailable)?;
        slots.sort();
        Ok(slots)
    }
}

fn check_name(name: &str) -> Result<(), StorageError> {
    if (1..=MAX_NAME_BYTES).contains(&name.len()) { Ok(()) } else { Err(StorageError::Name(name.into())) }
}
