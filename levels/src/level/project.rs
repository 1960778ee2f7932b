use std::{path::Path, sync::Arc};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Level, LevelError, ascii,
    error::fail,
    import::{self, Import},
};
use crate::{Loader, loader::given};

/// The levels of one file, and of the files that it refers to. Clones share everything.
///
/// | Extension | Format |
/// |---|---|
/// | `.ldtk`, `.json` | An LDtk project, 0.9.3 or later. Needs the `ldtk` feature |
/// | `.tmx`, `.tmj`, `.json` | An orthogonal Tiled map. Needs the `tiled` feature |
/// | `.txt` | One level, as in [`Level::from_ascii`] |
///
/// Images are PNG files or, with the `aseprite` feature, Aseprite's own.
///
/// Besides the limits of [`Level`], [`Disk`](crate::Disk) and [`Picture`](quadrille_render::Picture), a project
/// may have 1 GiB of files, pictures and tiles once unpacked, 4,194,304 copies of repeated art, and values nested 128 deep.
#[derive(Clone, Debug)]
pub struct Project {
    levels: Arc<[Level]>,
    warnings: Arc<[String]>,
    files: Arc<[String]>,
}

impl Project {
    /// Loads every level, and the images that they use.
    ///
    /// # Errors
    /// If a file is missing, damaged, too old, in another format or over a limit, or there is no level.
    pub fn load(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::import(Import::new(loader, true), path.as_ref())
    }

    /// Loads every level but opens no image, for servers and tools. The levels play the same.
    ///
    /// # Errors
    /// As [`Self::load`], apart from images.
    pub fn load_without_images(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Self::import(Import::new(loader, false), path.as_ref())
    }

    fn import(mut import: Import, path: &Path) -> Result<Self, LevelError> {
        let file = given(path);
        let levels = read_levels(&mut import, &file).map_err(|error| error.in_file(&file))?;
        let warnings = import.warnings.iter().map(|warning| format!("{file}: {warning}")).collect();
        Ok(Self { levels: levels.into(), warnings, files: import.files.into_iter().collect() })
    }

    /// The levels of all its worlds, in file order. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// The first level in the file.
    pub fn first(&self) -> &Level {
        &self.levels[0]
    }

    /// The first level with this name or id.
    pub fn level(&self, name_or_id: &str) -> Option<&Level> {
        self.index_of(name_or_id).map(|index| &self.levels[index])
    }

    pub(crate) fn index_of(&self, name_or_id: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.name() == name_or_id || level.id() == name_or_id)
    }

    pub(crate) fn fingerprint(&self) -> u64 {
        let mix = |hash, level: &Level| xxh3_64_with_seed(&level.fingerprint().to_le_bytes(), hash);
        self.levels.iter().fold(0, mix)
    }

    /// What will look or collide differently than in the editor, for the game to show or log.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that was read, sorted, as the loader was asked for it.
    pub fn files(&self) -> &[String] {
        &self.files
    }
}

impl From<Level> for Project {
    fn from(level: Level) -> Self {
        Self { levels: [level].into(), warnings: [].into(), files: [].into() }
    }
}

fn read_levels(import: &mut Import, file: &str) -> Result<Vec<Level>, LevelError> {
    let bytes = import.read(file)?;
    let path = Path::new(file);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = match &*extension {
        "json" if import::text(&bytes)?.contains("\"jsonVersion\"") => "ldtk",
        "json" | "tmx" | "tmj" => "tiled",
        other => other,
    };
    let levels = match format {
        "txt" => vec![ascii::level(file, &name, import::text(&bytes)?)?],
        #[cfg(feature = "ldtk")]
        "ldtk" => super::ldtk::levels(import, file, import::text(&bytes)?)?,
        #[cfg(feature = "tiled")]
        "tiled" => vec![super::tiled::level(import, file, &name, &bytes)?],
        #[cfg(not(all(feature = "ldtk", feature = "tiled")))]
        _ if matches!(format, "ldtk" | "tiled") => fail!("reading it needs quadrille's `{format}` feature"),
        "ldtkl" => fail!("it is one level of an LDtk project: load the project's .ldtk file instead"),
        "tsx" | "tsj" | "tx" | "tj" | "world" => {
            fail!("it is a Tiled file but not a map: load a .tmx or .tmj")
        }
        _ => fail!("its extension is not that of a level format: use .ldtk, .tmx, .tmj, .json or .txt"),
    };
    if levels.is_empty() {
        fail!("it has no levels");
    }
    Ok(levels)
}
