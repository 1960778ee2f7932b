//! A small game: run and jump, stomp beetles, collect coins and reach the door.

mod ai;
mod cast;
mod looks;
mod menus;
mod noises;
mod props;
mod rules;

use std::path::PathBuf;

pub use ai::Ai;
pub(crate) use menus::add_options;
use quadrille::prelude::*;
pub use rules::{Ending, Progress};
#[cfg(not(target_arch = "wasm32"))]
pub(crate) use {
    cast::{Coin, Door, Hero},
    rules::{is_harmful, is_in_a_pit},
};

use crate::{Failure, Options, art, level_file};

/// The platformer's own flags.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// Play this LDtk project, Tiled map or ASCII level instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
}

/// The game, on the level that the flags name. What the level's importer warns of goes to stderr.
///
/// # Errors
/// If the level does not load.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let mut game = game_in(level_file::load(args.level.as_deref(), "platformer.ldtk", options)?, options)?;
    level_file::watch(&mut game, args.level.as_deref(), options);
    Ok(game)
}

/// The game in any project, or in a single [`Level`].
///
/// # Errors
/// If the embedded art is damaged.
pub fn game_in(project: impl Into<Project>, options: &Options) -> Result<Game, Failure> {
    let (project, mut atlas) = (project.into(), art::atlas()?);
    props::add_clips(&project, &mut atlas);
    let mut game = Game::builder().id("platformer").seed(options.seed).build(atlas);
    game.insert_resource(Progress::default());
    game.add(Levels::new(project).spawn_others(cast::spawn).on_start(rules::begin).walk_into_neighbors());
    cast::install(&mut game);
    rules::install(&mut game);
    looks::install(&mut game);
    noises::install(&mut game)?;
    menus::install(&mut game, options);
    options.pilot().install(&mut game, DeviceInput::default, Ai::default);
    Ok(game)
}
