//! Reading each editor's files into the model.

mod ascii;
#[cfg(feature = "aseprite")]
mod aseprite;
mod context;
#[cfg(feature = "ldtk")]
mod ldtk;
mod paths;
mod review;
#[cfg(feature = "tiled")]
mod tiled;

use std::{collections::BTreeSet, path::Path};

#[cfg(feature = "aseprite")]
pub use self::aseprite::Aseprite;
use self::{context::Import, paths::given};
use crate::{Level, LevelError, Loader, Project, error::fail, model::words::letters};

impl Project {
    /// Loads every level, and the images that they use.
    ///
    /// # Errors
    /// If a file is missing, damaged, too old, in another format or over a limit, or there is no level.
    pub fn load(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Importer::default().load(loader, path)
    }

    /// Loads every level but no image, for servers and tools. The levels play the same.
    ///
    /// # Errors
    /// As [`Self::load`], apart from images.
    pub fn load_without_images(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self, LevelError> {
        Importer::default().without_images().load(loader, path)
    }
}

/// Loads a [`Project`] in another way than [`Project::load`] does.
///
/// ```
/// # use quadrille_levels::{Disk, Importer};
/// let project = Importer::default().solid("Ground").load(&Disk, "../tests/data/yard/yard.tmx")?;
/// let ground = project.first().layers().iter().find(|layer| layer.name == "Ground").unwrap();
/// assert_eq!(ground.rule, "the game names it as solid");
/// # Ok::<(), quadrille_levels::LevelError>(())
/// ```
///
#[doc = include_str!("reference.md")]
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Importer {
    solid_layers: Vec<String>,
    skips_images: bool,
}

impl Importer {
    /// Makes this layer, or this Tiled group, a collision layer. Call it once for each.
    ///
    /// Layers are then no longer guessed at: in all the others, no name, shape or property makes anything that a body
    /// collides with. Names are compared by their letters and digits, in any case.
    pub fn solid(mut self, layer: impl AsRef<str>) -> Self {
        self.solid_layers.push(layer.as_ref().into());
        self
    }

    /// Loads no image, as in [`Project::load_without_images`].
    pub fn without_images(self) -> Self {
        Self { skips_images: true, ..self }
    }

    /// Loads every level.
    ///
    /// # Errors
    /// As [`Project::load`], or if no level has a layer that was named as [solid](Self::solid).
    pub fn load(&self, loader: &impl Loader, path: impl AsRef<Path>) -> Result<Project, LevelError> {
        let file = given(path.as_ref());
        let mut import = Import::new(loader, !self.skips_images);
        import.solid_layers = self.solid_layers.iter().map(|name| (letters(name), false)).collect();
        let levels = read_levels(&mut import, &file).map_err(|error| error.in_file(&file))?;
        self.check_layers_exist(&import, &levels).map_err(|error| error.in_file(&file))?;
        levels.iter().for_each(|level| review::warn_of_doubts(&mut import, level));
        Ok(Project {
            levels: levels.into(),
            warnings: import.warnings.iter().map(|warning| format!("{file}: {warning}")).collect(),
            files: import.files.into_iter().collect(),
            solid_layers: self.solid_layers.as_slice().into(),
        })
    }

    fn check_layers_exist(&self, import: &Import, levels: &[Level]) -> Result<(), LevelError> {
        if let Some(missing) = self.solid_layers.iter().find(|name| !import.solid_layers[&letters(name)]) {
            let layers = levels.iter().flat_map(Level::layers);
            let names = Vec::from_iter(BTreeSet::from_iter(layers.map(|layer| format!("{:?}", layer.name))));
            fail!("it has no layer {missing:?} that can be solid. Its layers: {}", names.join(", "));
        }
        Ok(())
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
        "txt" => {
            // Its one layer has this name.
            import.choice("Collisions");
            vec![ascii::level(file, &name, context::text(&bytes)?)?]
        }
        #[cfg(feature = "ldtk")]
        "ldtk" => ldtk::levels(import, file, context::text(&bytes)?)?,
        #[cfg(feature = "tiled")]
        "tiled" => vec![Level::new(tiled::level(import, file, &name, &bytes)?)],
        #[cfg(feature = "tiled")]
        "world" => tiled::world::levels(import, file, context::text(&bytes)?)?,
        #[cfg(not(feature = "tiled"))]
        "world" => fail!("reading it needs quadrille's `tiled` feature"),
        #[cfg(not(all(feature = "ldtk", feature = "tiled")))]
        _ if matches!(format, "ldtk" | "tiled") => fail!("reading it needs quadrille's `{format}` feature"),
        "ldtkl" => fail!("it is one level of an LDtk project: load the project's .ldtk file instead"),
        "tsx" | "tsj" | "tx" | "tj" => {
            fail!("it is a Tiled file but not a map: load a .tmx or .tmj")
        }
        _ => {
            fail!("its extension is not that of a level format: use .ldtk, .tmx, .tmj, .world, .json or .txt")
        }
    };
    if levels.is_empty() {
        fail!("it has no levels");
    }
    Ok(levels)
}
