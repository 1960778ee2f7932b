//! Slots as the files of a folder.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::PathBuf,
    time::Duration,
};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use percent_encoding::{percent_decode_str, percent_encode_byte};
use tempfile::NamedTempFile;

use super::{Backend, MAX_SLOT_BYTES};

const EXTENSION: &str = ".slot";
const DRAFT_PREFIX: &str = ".slot-draft-";
/// A younger draft may be one that another copy of the game is writing.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

#[derive(Debug)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub(super) fn of_game(name: &str) -> io::Result<Self> {
        let data = choose_native_strategy().map_err(io::Error::other)?.data_dir();
        Ok(Self(data.join(escape(name, u8::is_ascii_alphanumeric))))
    }

    fn file(&self, slot: &str) -> PathBuf {
        self.0.join(file_name(slot))
    }

    /// A process that dies while saving leaves its draft. One that cannot be removed does no harm.
    fn remove_abandoned_drafts(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age() > Some(ABANDONED_AFTER)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Capitals are escaped, so that "A" and "a" are two slots on every file system.
fn file_name(slot: &str) -> String {
    escape(slot, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) + EXTENSION
}

/// Any text as one ordinary part of a path, with `%2F` for `/` and so on.
fn escape(name: &str, is_plain: fn(&u8) -> bool) -> String {
    // Windows takes these for devices, whatever their extension, and drops a space at the end.
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').to_ascii_lowercase();
    let is_special = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&&*stem) || name.ends_with(' ');
    let mut escaped = String::new();
    for byte in name.bytes() {
        if !is_special && (is_plain(&byte) || b"-_ ".contains(&byte)) {
            escaped.push(byte.into());
        } else {
            escaped.push_str(percent_encode_byte(byte));
        }
    }
    escaped
}

fn slot_name(file: &str) -> Option<String> {
    let slot = percent_decode_str(file.strip_suffix(EXTENSION)?).decode_utf8().ok()?;
    // A copy that the player made under some other name could be listed, but never loaded.
    (!slot.is_empty() && file_name(&slot) == file).then(|| slot.into())
}

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

impl Backend for Folder {
    fn read(&self, slot: &str) -> io::Result<Option<Vec<u8>>> {
        let path = self.file(slot);
        let Some(metadata) = unless_missing(fs::metadata(&path))? else { return Ok(None) };
        // Opening a pipe would wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other(format!("{} is not a file", path.display())));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_SLOT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn write(&self, slot: &str, bytes: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.0)?;
        self.remove_abandoned_drafts();
        let mut draft = NamedTempFile::with_prefix_in(DRAFT_PREFIX, &self.0)?;
        draft.as_file_mut().write_all(bytes)?;
        // Otherwise the rename can reach the disk before the bytes, and a power cut leaves an empty slot.
        draft.as_file().sync_all()?;
        draft.persist(self.file(slot))?;
        Ok(())
    }

    fn delete(&self, slot: &str) -> io::Result<()> {
        unless_missing(fs::remove_file(self.file(slot))).map(drop)
    }

    fn list(&self) -> io::Result<Vec<String>> {
        let mut slots = Vec::new();
        for entry in unless_missing(fs::read_dir(&self.0))?.into_iter().flatten() {
            slots.extend(entry?.file_name().to_str().and_then(slot_name));
        }
        Ok(slots)
    }
}
