//! Slots in a browser's `localStorage`. The other half is in the page's script, `web/page/start.js`.

use std::io::{self, ErrorKind};

use super::Backend;

/// Each of the first four returns a status. `get` and `keys` leave an answer, which `take` then copies.
#[expect(unsafe_code, reason = "the page's functions read and write the ranges that they are given")]
mod page {
    #[link(wasm_import_module = "env")]
    unsafe extern "C" {
        fn quadrille_storage_get(key: *const u8, key_len: usize) -> u32;
        fn quadrille_storage_set(key: *const u8, key_len: usize, value: *const u8, value_len: usize) -> u32;
        fn quadrille_storage_remove(key: *const u8, key_len: usize) -> u32;
        fn quadrille_storage_keys(prefix: *const u8, prefix_len: usize) -> u32;
        /// Copies no more than `capacity` bytes, and returns the answer's whole length.
        fn quadrille_storage_take(into: *mut u8, capacity: usize) -> usize;
    }

    pub(super) fn get(key: &str) -> u32 {
        // SAFETY: here and below, each pointer comes with its own length, and the page keeps neither.
        unsafe { quadrille_storage_get(key.as_ptr(), key.len()) }
    }

    pub(super) fn set(key: &str, value: &[u8]) -> u32 {
        unsafe { quadrille_storage_set(key.as_ptr(), key.len(), value.as_ptr(), value.len()) }
    }

    pub(super) fn remove(key: &str) -> u32 {
        unsafe { quadrille_storage_remove(key.as_ptr(), key.len()) }
    }

    pub(super) fn keys(prefix: &str) -> u32 {
        unsafe { quadrille_storage_keys(prefix.as_ptr(), prefix.len()) }
    }

    pub(super) fn answer() -> Vec<u8> {
        let mut bytes = vec![0; unsafe { quadrille_storage_take([0].as_mut_ptr(), 0) }];
        unsafe { quadrille_storage_take(bytes.as_mut_ptr(), bytes.len()) };
        bytes
    }
}

/// Whether the key was there.
fn check(status: u32) -> io::Result<bool> {
    match status {
        1 => Ok(true),
        2 => Ok(false),
        3 => Err(io::Error::new(ErrorKind::StorageFull, "the browser's storage is full")),
        4 => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the browser does not let this page store data"))
        }
        // miniquad's loader stands in for a missing function with one that returns 0.
        _ => {
            Err(io::Error::new(ErrorKind::Unsupported, "the page lacks the script that quadrille-web writes"))
        }
    }
}

#[derive(Debug)]
pub(super) struct LocalStorage {
    prefix: String,
}

impl LocalStorage {
    /// All the games of a site share its storage. With the length, no game's prefix begins another's.
    pub(super) fn of_game(name: &str) -> Self {
        Self { prefix: format!("quadrille/{}:{name}/", name.len()) }
    }

    fn key(&self, slot: &str) -> String {
        format!("{}{slot}", self.prefix)
    }
}

impl Backend for LocalStorage {
    fn read(&self, slot: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(check(page::get(&self.key(slot)))?.then(page::answer))
    }

    fn write(&self, slot: &str, bytes: &[u8]) -> io::Result<()> {
        check(page::set(&self.key(slot), bytes)).map(drop)
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        check(page::remove(&self.key(slot))).map(drop)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        check(page::keys(&self.prefix))?;
        // Each name ends with 0xFF, which UTF-8 never has.
        let names = page::answer();
        let names = names.split(|byte| *byte == 0xFF).filter(|name| !name.is_empty());
        Ok(names.map(|name| String::from_utf8_lossy(name).into()).collect())
    }
}
