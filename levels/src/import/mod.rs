//! Reading each editor's files into the model.

mod ascii;
#[cfg(feature = "aseprite")]
mod aseprite;
mod context;
#[cfg(feature = "ldtk")]
mod ldtk;
mod paths;
#[cfg(feature = "tiled")]
mod tiled;

use std::path::Path;

#[cfg(feature = "aseprite")]
pub use self::aseprite::Aseprite;
use self::{context::Import, paths::given};
use crate::{Level, LevelError, Loader, Project, error::fail};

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
}

fn read_levels(import: &mut Import, file: &str) -> Result<Vec<Level>, LevelError> {
    let bytes = import.read(file)?;
    let path = Path::new(file);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format = match &*extension {
        "json" if context::text(&bytes)?.contains("\"jsonVersion\"") => "ldtk",
        "json" | "tmx" | "tmj" => "tiled",
        other => other,
    };
    let levels = match format {
        "txt" => vec![ascii::level(file, &name, context::text(&bytes)?)?],
        #[cfg(feature = "ldtk")]
        "ldtk" => ldtk::levels(import, file, context::text(&bytes)?)?,
        #[cfg(feature = "tiled")]
        "tiled" => vec![tiled::level(import, file, &name, &bytes)?],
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
