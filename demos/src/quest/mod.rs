//! Wick, a small metroidvania: a candle finds a dash and a double jump, beats the Toad King and lights the beacon.
//!
//! The rules are in `cast`, `hero`, `foes` and `progress`, and the menus in `menus`. `looks` changes nothing in the game.

mod ai;
mod art;
mod cast;
mod foes;
mod hero;
mod hud;
mod looks;
mod menus;
mod progress;

pub use ai::Ai;
pub use progress::Progress;
use quadrille::{LevelTransition, prelude::*};

use crate::{Failure, Options};

/// The quest's own flags.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// Go on from the last lantern, with no title
    #[arg(long = "continue")]
    pub continues: bool,
}

/// The game, in its first room.
///
/// # Errors
/// If the embedded art is damaged, or `--continue` finds no game that it can read.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let levels = Levels::new(Project::load(&art::FILES, "quest.ldtk")?)
        .spawn("Player", hero::spawn)
        .spawn_others(cast::spawn)
        .on_start(hero::arrive)
        .walk_into_neighbors()
        .transition(LevelTransition::fade(0.3));
    let mut game = Game::builder().id("quest").seed(options.seed).build(art::atlas()?);
    game.insert_resource(Progress::default()).add(levels);
    cast::install(&mut game);
    hero::install(&mut game);
    foes::install(&mut game);
    progress::install(&mut game);
    looks::install(&mut game)?;
    hud::install(&mut game);
    menus::install(&mut game, args, options)?;
    options.pilot().install(&mut game, DeviceInput::default, Ai::default);
    Ok(game)
}
