//! What every importer needs while it works: files, pictures, warnings and limits.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap},
};

use glam::{UVec2, Vec2};
use quadrille_render::{Paint, Picture, PictureError, PlacedTile, Scenery, TileArt};

use crate::{
    LevelError, Loader,
    error::{Result, fail},
    model::{layers::Reason, words::letters},
};

/// For all of a project's files, and what is unpacked from them, together.
const MAX_BYTES: usize = 1 << 30;
/// For all of a project's repeated art, where a few bytes can ask for any number of tiles.
const MAX_REPEATS: usize = 1 << 22;

pub(super) struct Import<'a> {
    loader: &'a dyn Loader,
    with_images: bool,
    pictures: BTreeMap<String, Picture>,
    bytes: usize,
    repeats: usize,
    /// The letters of each layer that the game names as solid, and whether it has been met.
    pub solid_layers: BTreeMap<String, bool>,
    pub files: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

impl<'a> Import<'a> {
    pub(super) fn new(loader: &'a dyn Loader, with_images: bool) -> Self {
        Self {
            loader,
            with_images,
            pictures: BTreeMap::new(),
            bytes: 0,
            repeats: 0,
            solid_layers: BTreeMap::new(),
            files: BTreeSet::new(),
            warnings: BTreeSet::new(),
        }
    }

    /// What the game says of a layer, if it names the solid ones.
    pub(super) fn choice(&mut self, layer: &str) -> Option<Reason> {
        if let Some(is_met) = self.solid_layers.get_mut(&letters(layer)) {
            *is_met = true;
            return Some(Reason::Chosen);
        }
        (!self.solid_layers.is_empty()).then_some(Reason::NotChosen)
    }

    /// The file that `stored`, a path written inside `file`, refers to. From a folder that is a symbolic link, `..`
    /// leads to one place for an editor that came through the link and to another for one that did not.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub(super) fn beside(&self, file: &str, stored: &str) -> String {
        use super::paths::beside;

        let as_written = beside(file, stored);
        if !stored.contains("..") || self.loader.real_path(&as_written).is_some() {
            return as_written;
        }
        let from_real_folder = self.real_path(file).map(|file| beside(&file, stored));
        from_real_folder.filter(|path| self.real_path(path).is_some()).unwrap_or(as_written)
    }

    pub(super) fn real_path(&self, file: &str) -> Option<String> {
        self.loader.real_path(file)
    }

    /// Sorted, as a file system's own order differs between machines.
    pub(super) fn list(&self, folder: &str) -> Result<Vec<String>> {
        let cannot = |error| LevelError::new(format!("cannot list the files beside it: {error}"));
        let mut files = self.loader.list(folder).map_err(cannot)?;
        files.sort();
        Ok(files)
    }

    /// A picture's size, even when loading without images. `None` if it cannot be read.
    pub(super) fn size_of_picture(&mut self, path: &str) -> Option<UVec2> {
        let with_images = std::mem::replace(&mut self.with_images, true);
        let picture = self.picture(path);
        self.with_images = with_images;
        Some(picture.ok()??.size())
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES {
            fail!("unpacked, the project is over the limit of {} MiB", MAX_BYTES >> 20);
        }
        Ok(())
    }

    pub(super) fn read(&mut self, path: &str) -> Result<Cow<'a, [u8]>> {
        let bytes = self
            .loader
            .read(path)
            .map_err(|error| LevelError::new(format!("cannot read {path}: {error}")))?;
        self.files.insert(path.into());
        self.spend(bytes.len())?;
        Ok(bytes)
    }

    /// Decodes each file once. `None` when loading without images.
    pub(super) fn picture(&mut self, path: &str) -> Result<Option<Picture>> {
        if self.with_images && !self.pictures.contains_key(path) {
            let bytes = self.read(path)?;
            let picture = match Picture::from_png(&bytes) {
                Ok(picture) => picture,
                Err(PictureError::NotPng) if is_aseprite(&bytes) => self.aseprite(path, &bytes)?,
                Err(PictureError::NotPng) => {
                    fail!("{path} is not a PNG or an Aseprite file: export it as one")
                }
                Err(error) => fail!("{path}: {error}"),
            };
            self.spend(picture.rgba().len())?;
            self.pictures.insert(path.into(), picture);
        }
        Ok(self.pictures.get(path).filter(|_| self.with_images).cloned())
    }

    #[cfg(feature = "aseprite")]
    fn aseprite(&mut self, path: &str, bytes: &[u8]) -> Result<Picture> {
        let (picture, warnings) = super::aseprite::first_frame(bytes).map_err(|error| error.in_file(path))?;
        self.warnings.extend(warnings.iter().map(|warning| format!("{path}: {warning}")));
        Ok(picture)
    }

    #[cfg(not(feature = "aseprite"))]
    fn aseprite(&mut self, path: &str, _: &[u8]) -> Result<Picture> {
        fail!("reading {path} needs quadrille's `aseprite` feature")
    }

    /// Covers an area with copies of `source` at its own size, cutting those at the far edges.
    pub(super) fn repeat(
        &mut self,
        art: &mut ArtTable,
        source: Source,
        (corner, area): (Vec2, UVec2),
        tiles: &mut Vec<PlacedTile>,
    ) -> Result<()> {
        if source.size.min(area).min_element() == 0 {
            return Ok(());
        }
        let (across, down) = (area.x.div_ceil(source.size.x), area.y.div_ceil(source.size.y));
        self.repeats = self.repeats.saturating_add((across as usize).saturating_mul(down as usize));
        if self.repeats > MAX_REPEATS {
            fail!("repeating its picture takes the project over the limit of {MAX_REPEATS} copies");
        }
        for start in (0..down).flat_map(|y| (0..across).map(move |x| UVec2::new(x, y) * source.size)) {
            let size = source.size.min(area - start);
            let art = art.index(Source { size, ..source }.paint(), size.as_vec2());
            tiles.push(PlacedTile::new(corner + start.as_vec2(), art));
        }
        Ok(())
    }
}

pub(super) fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5])
}

/// A file's text, less any byte-order mark.
pub(super) fn text(bytes: &[u8]) -> Result<&str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(error) => {
            Err(LevelError::new("it is not UTF-8 text").at(format_args!("byte {}", error.valid_up_to())))
        }
    }
}

#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub(super) fn json<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        let (message, line, column) = (error.to_string(), error.line(), error.column());
        let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
        let cause = match error.classify() {
            _ if text.trim().is_empty() => return LevelError::new("the file is empty"),
            serde_json::error::Category::Eof => "the file is cut off".into(),
            serde_json::error::Category::Syntax => format!("it is not valid JSON: {message}"),
            _ => message.to_owned(),
        };
        LevelError::new(cause).at(format_args!("line {line}, column {column}"))
    })
}

pub(super) fn opacity_byte(opacity: f32) -> u8 {
    (opacity * 255.0).round() as u8
}

/// A rectangle of one of a level's pictures.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub picture: u32,
    pub corner: UVec2,
    pub size: UVec2,
}

impl Source {
    /// A part of this rectangle, cut to fit inside it. `None` if it starts outside.
    pub(super) fn part(self, corner: UVec2, size: UVec2) -> Option<Self> {
        let inside = corner.cmplt(self.size).all();
        inside.then(|| Self { corner: self.corner + corner, size: size.min(self.size - corner), ..self })
    }

    pub(super) fn paint(self) -> Paint {
        Paint::Picture { index: self.picture, corner: self.corner, size: self.size }
    }
}

/// A level's scenery under construction, with each kind of tile stored once.
#[derive(Default)]
pub(super) struct ArtTable {
    pub scenery: Scenery,
    known: HashMap<(Paint, [u32; 2]), u32>,
}

impl ArtTable {
    /// Adds a picture and returns all of it. `size` stands in for one that has no pixels.
    pub(super) fn add_picture(&mut self, picture: Option<Picture>, size: UVec2) -> Source {
        let size = picture.as_ref().map_or(size, Picture::size);
        self.scenery.pictures.push(picture);
        Source { picture: self.scenery.pictures.len() as u32 - 1, corner: UVec2::ZERO, size }
    }

    pub(super) fn index(&mut self, paint: Paint, size: Vec2) -> u32 {
        *self.known.entry((paint, size.to_array().map(f32::to_bits))).or_insert_with(|| {
            self.scenery.art.push(TileArt::new(paint, size));
            self.scenery.art.len() as u32 - 1
        })
    }
}
