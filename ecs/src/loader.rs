//! Where levels, pictures, fonts and sounds come from: the disk, the executable, or a source of the game's own.

use std::{
    borrow::Cow,
    fs,
    io::{self, ErrorKind, Read},
    path::Path,
};

/// A source of files.
pub trait Loader {
    /// The whole file. `path` has forward slashes, no `.`, and `..` only at its start.
    ///
    /// # Errors
    /// The cause alone: the caller adds the path.
    fn read(&self, path: &str) -> io::Result<Cow<'_, [u8]>>;

    /// The names of the files in a folder, which is `""` for the top one. Only the patterns of a Tiled world need it.
    ///
    /// # Errors
    /// The cause alone. By default, always.
    fn list(&self, _folder: &str) -> io::Result<Vec<String>> {
        Err(io::Error::new(ErrorKind::Unsupported, "this loader cannot list files"))
    }

    /// Where a file really is, once symbolic links are followed. `None` if it is missing, or there are no links here.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }
}

/// The file system. Relative paths start from the working directory.
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Disk {
    /// The size of the largest file that it reads: 256 MiB.
    pub const MAX_BYTES: u64 = 256 << 20;
}

impl Loader for Disk {
    fn read(&self, path: &str) -> io::Result<Cow<'_, [u8]>> {
        // Asked before opening, because opening a pipe waits for its writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
            return Err(io::Error::new(ErrorKind::InvalidInput, format!("it is {kind}, not a file")));
        }
        let length = metadata.len();
        if length > Self::MAX_BYTES {
            let cause = format!("it has {length} bytes, over the limit of {} MiB", Self::MAX_BYTES >> 20);
            return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        fs::File::open(path)?.take(length).read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let entries = fs::read_dir(Path::new(".").join(folder))?;
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn real_path(&self, path: &str) -> Option<String> {
        fs::canonicalize(path).ok().map(|path| given(&path))
    }
}

/// Paths and their bytes, usually from `include_bytes!`. It needs no file system, so it serves the web too.
///
/// ```
/// # use quadrille_ecs::{Embedded, Loader};
/// const ASSETS: Embedded = Embedded::new(&[("levels/cave.txt", b"#.@.#\n#####")]);
/// assert_eq!(ASSETS.read("levels/cave.txt")?.len(), 11);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Embedded<'a>(&'a [(&'a str, &'a [u8])]);

impl<'a> Embedded<'a> {
    /// Serves these files.
    pub const fn new(files: &'a [(&'a str, &'a [u8])]) -> Self {
        Self(files)
    }
}

impl Loader for Embedded<'_> {
    fn read(&self, path: &str) -> io::Result<Cow<'_, [u8]>> {
        match self.0.iter().find(|(name, _)| normalize(name) == path) {
            Some(&(_, bytes)) => Ok(bytes.into()),
            None => Err(io::Error::new(ErrorKind::NotFound, "it is not among the embedded files")),
        }
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let name_in_folder = |path: String| {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", &path));
            (parent == folder).then(|| name.into())
        };
        Ok(self.0.iter().map(|(path, _)| normalize(path)).filter_map(name_in_folder).collect())
    }
}

impl std::fmt::Debug for Embedded<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

/// The form that loaders are given. Not `std::path`, since a file saved on one system is read on another.
pub fn normalize(path: &str) -> String {
    let path = path.replace('\\', "/");
    let (root, rest) = path.split_at(path.len() - path.trim_start_matches('/').len());
    let mut parts = Vec::new();
    for part in rest.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    root.to_owned() + &parts.join("/")
}

/// A path that the game gave, [normalized](normalize). It is never empty, so that an error can name it.
pub fn given(path: &Path) -> String {
    Some(normalize(&path.to_string_lossy())).filter(|path| !path.is_empty()).unwrap_or(".".into())
}
