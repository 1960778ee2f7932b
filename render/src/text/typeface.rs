use std::{fmt, path::Path, sync::Mutex};

use quadrille_ecs::{Loader, paths::given};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use xxhash_rust::xxh3::xxh3_64;

use super::{face::Face, truetype::TrueType};

/// Every font so far, so that a scene can load its own each time that it is built.
static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());

/// It does not name `TrueType`, so that a game that loads no font links no rasterizer.
#[derive(Clone, Copy)]
struct Loaded {
    bytes: &'static [u8],
    face: &'static dyn Face,
}

/// A TTF or OTF font, for [`TextStyle::font`](crate::TextStyle::font). It needs no window.
///
/// It is a small handle to copy freely. The font stays in memory until the program ends, and only once however
/// often it is loaded.
///
/// ```no_run
/// # use {quadrille_ecs::Disk, quadrille_render::*};
/// let latin = Typeface::load(&Disk, "assets/title.ttf")?;
/// let both = latin.with_fallback(Typeface::load(&Disk, "assets/kana.otf")?);
/// let size = TextStyle::new(0xffffff).font(both, 16.0).measure("Start はじめる");
/// # Ok::<(), FontError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Typeface {
    pub(super) face: &'static dyn Face,
    pub(super) fallback: Option<&'static dyn Face>,
}

/// Why a font did not load: the file, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct FontError {
    file: String,
    cause: String,
}

impl Typeface {
    /// The size of the largest font file: 64 MiB.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads a font. Of a collection, it takes the first.
    ///
    /// # Errors
    /// If the file is missing, cut off, damaged, of another format, or over [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn load(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self, FontError> {
        let file = given(path.as_ref());
        let bytes = loader.read(&file).map_err(|error| error.to_string());
        bytes.and_then(|bytes| Self::keep(&bytes)).map_err(|cause| FontError { file, cause })
    }

    fn keep(bytes: &[u8]) -> Result<Self, String> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(format!(
                "it has {} bytes, over the limit of {} MiB",
                bytes.len(),
                Self::MAX_BYTES >> 20
            ));
        }
        let mut loaded = LOADED.lock().expect("nothing panics while it is locked");
        let face = match loaded.iter().find(|font| font.bytes == bytes) {
            Some(font) => font.face,
            None => {
                let face: &TrueType = Box::leak(Box::new(TrueType::parse(bytes)?));
                loaded.push_mut(Loaded { bytes: face.bytes(), face }).face
            }
        };
        Ok(Self { face, fallback: None })
    }

    /// With a second font for the characters that it lacks. After that comes the built-in font, and then a box.
    #[must_use]
    pub fn with_fallback(self, other: Self) -> Self {
        Self { fallback: Some(other.face), ..self }
    }

    /// Whether it or its fallback has a character.
    pub fn has(self, letter: char) -> bool {
        self.find(letter).is_some()
    }

    /// The font that has a letter, and its advance there.
    pub(super) fn find(self, letter: char) -> Option<(&'static dyn Face, f32)> {
        let mut faces = [self.face].into_iter().chain(self.fallback);
        faces.find_map(|face| Some((face, face.advance(letter)?)))
    }
}

/// What tells one font from another.
pub(super) fn address(face: &dyn Face) -> usize {
    std::ptr::from_ref(face).addr()
}

impl PartialEq for Typeface {
    fn eq(&self, other: &Self) -> bool {
        address(self.face) == address(other.face) && self.fallback.map(address) == other.fallback.map(address)
    }
}

/// A font file starts with a checksum of each of its tables, so its start tells it from any other.
fn signature(font: Loaded) -> u64 {
    xxh3_64(&font.bytes[..font.bytes.len().min(4096)])
}

fn find_loaded(is_it: impl Fn(Loaded) -> bool) -> Option<Loaded> {
    LOADED.lock().expect("nothing panics while it is locked").iter().copied().find(|font| is_it(*font))
}

/// Only which files it is. They must be [loaded](Typeface::load) before it is read back.
impl Serialize for Typeface {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sign = |face: &dyn Face| {
            let font = find_loaded(|font| address(font.face) == address(face));
            font.map(signature).ok_or_else(|| <S::Error as ser::Error>::custom("its font is not from a file"))
        };
        (sign(self.face)?, self.fallback.map(sign).transpose()?).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Typeface {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let find = |wanted: u64| -> Result<&'static dyn Face, D::Error> {
            let font = find_loaded(|font| signature(font) == wanted);
            font.map(|font| font.face).ok_or_else(|| {
                <D::Error as de::Error>::custom("its font is not loaded: load it while building the game")
            })
        };
        let (face, fallback) = <(u64, Option<u64>)>::deserialize(deserializer)?;
        Ok(Self { face: find(face)?, fallback: fallback.map(find).transpose()? })
    }
}

impl fmt::Debug for Typeface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Typeface")
    }
}
