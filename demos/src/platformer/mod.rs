//! Run and jump through a level.

use std::path::PathBuf;

use quadrille::prelude::*;

use crate::{Failure, Options, art, hud};

/// The platformer's own flags.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// Play the first level of this project instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
}

/// The game.
///
/// # Errors
/// If the level does not load.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let project = match &args.level {
        Some(path) => Project::load(&Disk, path)?,
        None => Project::load(&art::ASSETS, "platformer.ldtk")?,
    };
    let levels = Levels::new(project).spawn("player", |tick, start| {
        let body = Body::at(start.feet()).sized(0.625, 0.875).gravity(60.0);
        tick.world.spawn((body, Controller::player(0), Sprite::new("hero idle"), Animation::default()));
    });
    let mut game = Game::builder().id("platformer").seed(options.seed).build((levels, art::atlas()?));
    game.on_fixed(|tick| {
        for (body, pad) in tick.world.query_mut::<(&mut Body, &Controller)>() {
            body.set_speed_x(8.0 * pad.stick().x);
            body.face(pad.stick().x);
            if body.on_ground() && pad.pressed(Button::Jump) {
                body.set_speed_y(-21.0);
            }
        }
    });
    hud::list_keys(&mut game, &[("Arrows", "run"), ("Space", "jump")]);
    Ok(game)
}
