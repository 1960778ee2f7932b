use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Level;

/// The levels of one file, and of the files that it refers to. Clones share everything.
///
/// | Extension | Format |
/// |---|---|
/// | `.ldtk`, `.json` | An LDtk project, 0.9.3 or later. Needs the `ldtk` feature |
/// | `.tmx`, `.tmj`, `.json` | An orthogonal Tiled map. Needs the `tiled` feature |
/// | `.world` | A Tiled world, with a level for each of its maps. Needs the `tiled` feature |
/// | `.txt` | One level, as in [`Level::from_ascii`] |
///
/// Images are PNG files or, with the `aseprite` feature, Aseprite's own.
///
/// Besides the limits of [`Level`], [`Disk`](crate::Disk) and [`Picture`](quadrille_render::Picture), a project
/// may have 1 GiB of files, pictures and tiles once unpacked, 4,194,304 copies of repeated art, and values nested 128 deep.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) levels: Arc<[Level]>,
    pub(crate) warnings: Arc<[String]>,
    pub(crate) files: Arc<[String]>,
    /// The layers that it was told are solid, so that it can be loaded again alike.
    #[cfg_attr(not(feature = "hot-reload"), expect(dead_code, reason = "only a hot reload loads it again"))]
    pub(crate) solid_layers: Arc<[String]>,
}

impl Project {
    /// Of levels that come from no file.
    pub(crate) fn of_levels(levels: Arc<[Level]>) -> Self {
        Self { levels, warnings: [].into(), files: [].into(), solid_layers: [].into() }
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

    /// The index of a level, and that of an object in it. An id wins over a name, as references give ids.
    pub(crate) fn place_of(&self, level: &str, object: &str) -> Option<(usize, usize)> {
        let index = self.index_of(level)?;
        let objects = self.levels[index].objects();
        let by_id = objects.iter().position(|other| other.id() == object);
        Some((index, by_id.or_else(|| objects.iter().position(|other| other.is_called(object)))?))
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
        Self::of_levels([level].into())
    }
}
