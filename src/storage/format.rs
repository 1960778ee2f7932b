//! The bytes of a slot: its value in the envelope that saved games have, tagged with the game's own version.

use std::any::type_name;

use quadrille_ecs::saving::{Flaw, read_value, seal, unseal};
use serde::{Serialize, de::DeserializeOwned};

use super::StorageError;

const MAGIC: &[u8; 8] = b"QUADSLOT";

/// A slot that an earlier version of the game wrote. See [`load_or_migrate`](super::Storage::load_or_migrate).
#[derive(Clone, Copy, Debug)]
pub struct OldSlot<'a> {
    name: &'a str,
    version: u32,
    value: &'a [u8],
}

impl OldSlot<'_> {
    /// The [version](super::Storage::with_version) that it was saved with.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Its value, as the type that it had then.
    ///
    /// # Errors
    /// If it is not a `T`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, StorageError> {
        read_value(self.value).map_err(|cause| StorageError::WrongType {
            slot: self.name.into(),
            type_name: type_name::<T>(),
            cause,
        })
    }
}

pub(super) fn encode<T: Serialize + DeserializeOwned>(version: u32, value: &T) -> Result<Vec<u8>, String> {
    let bytes = seal(MAGIC, version, value, 0)?;
    let (_, contents) = unseal(MAGIC, &bytes).expect("it has just been sealed");
    read_value::<T>(contents).map_err(|cause| format!("it would not load again: {cause}"))?;
    Ok(bytes)
}

pub(super) fn decode<'a>(name: &'a str, bytes: &'a [u8]) -> Result<OldSlot<'a>, StorageError> {
    let (version, value) = unseal(MAGIC, bytes).map_err(|flaw| match flaw {
        Flaw::Foreign => StorageError::Foreign { slot: name.into() },
        Flaw::CutOff => StorageError::CutOff { slot: name.into() },
        Flaw::Damaged => StorageError::Damaged { slot: name.into() },
        Flaw::Newer => StorageError::Newer { slot: name.into() },
    })?;
    Ok(OldSlot { name, version, value })
}
