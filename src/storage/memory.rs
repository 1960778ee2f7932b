//! Slots that are gone with the process.

use std::{
    collections::BTreeMap,
    io,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::Backend;

#[derive(Debug, Default)]
pub(super) struct Memory(Mutex<BTreeMap<String, Vec<u8>>>);

impl Memory {
    fn slots(&self) -> MutexGuard<'_, BTreeMap<String, Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Backend for Memory {
    fn read(&self, slot: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.slots().get(slot).cloned())
    }

    fn write(&self, slot: &str, bytes: &[u8]) -> io::Result<()> {
        self.slots().insert(slot.into(), bytes.into());
        Ok(())
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        self.slots().remove(slot);
        Ok(())
    }

    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.slots().keys().cloned().collect())
    }
}
