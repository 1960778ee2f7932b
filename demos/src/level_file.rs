//! Levels that the command line names: loading, watching and inspecting them.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Once,
};

use quadrille::{Importer, prelude::*};
use serde::Serialize;

use crate::{Failure, Options, art, tell};

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    /// An LDtk project, a Tiled map or world, or an ASCII level
    file: PathBuf,
}

/// The file, or else the demo's own project. What the importer warns of goes to stderr.
pub(crate) fn load(file: Option<&Path>, built_in: &str, options: &Options) -> Result<Project, Failure> {
    let project = match file {
        Some(file) => importer(options).load(&Disk, file)?,
        None => importer(options).load(&art::ASSETS, built_in)?,
    };
    warn(&project);
    Ok(project)
}

fn importer(options: &Options) -> Importer {
    options.solid.iter().fold(Importer::default(), Importer::solid)
}

/// Only once, as a demo that finds no display loads its level again.
fn warn(project: &Project) {
    static WARNED: Once = Once::new();
    WARNED
        .call_once(|| project.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}"))));
}

/// In a window, has the game follow the file as it is saved.
#[cfg_attr(target_arch = "wasm32", expect(unused_variables, reason = "the web has no files"))]
pub(crate) fn watch(game: &mut Game, file: Option<&Path>, options: &Options) {
    #[cfg(not(target_arch = "wasm32"))]
    if let Some(file) = file.filter(|_| !options.headless) {
        game.add(quadrille::HotReload::default().levels(file));
    }
}

#[derive(Serialize)]
struct Report<'a> {
    levels: Vec<Counts<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Counts<'a> {
    name: &'a str,
    width: u32,
    height: u32,
    tiles: usize,
    entities: usize,
    solid: usize,
    layers: Vec<Layer<'a>>,
}

#[derive(Serialize)]
struct Layer<'a> {
    name: &'a str,
    became: &'a str,
    rule: &'a str,
}

pub(crate) fn inspect(args: &Args, options: &Options) -> Result<(), Failure> {
    let project = importer(options).without_images().load(&Disk, &args.file)?;
    warn(&project);
    let levels = project.levels().iter().map(|level| Counts {
        name: level.name(),
        width: level.pixel_size().x,
        height: level.pixel_size().y,
        tiles: level.tile_count(),
        entities: level.objects().len(),
        solid: level.tiles(&TileRules::default()).filter(|(_, tile)| tile.shape() == Shape::Solid).count(),
        layers: level
            .layers()
            .iter()
            .map(|layer| Layer { name: &layer.name, became: &layer.became, rule: layer.rule })
            .collect(),
    });
    let report = Report { levels: levels.collect(), warnings: project.warnings() };
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?)
}
