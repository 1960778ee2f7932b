//! A top-down shooter: hold out against waves of enemies that walk and shoot through the hero's own controller.

mod ai;
mod cast;
mod combat;
mod looks;
mod storm;
mod trail;
mod waves;

use std::path::PathBuf;

pub use ai::play;
use quadrille::{PadButton, Scaling, TouchButton, prelude::*};
pub use waves::Progress;

use crate::{
    Failure, Options, Pilot, art, hud, level_file,
    menus::{self, Title},
    phone, sounds,
};

pub(crate) const MAX_BULLETS: u32 = 2_000_000;
const TITLE: Title = Title {
    name: "ARENA",
    goal: "Hold out against\nwaves of enemies.",
    touch_hint: Some("Touch the field to fire."),
};

/// The arena's own flags.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Args {
    /// Play this LDtk project, Tiled map or ASCII level instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pub level: Option<PathBuf>,
    /// Keep this many stray bullets flying, up to 2000000. They hit walls and enemies, and spare the hero
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_BULLETS)))]
    pub bullets: u32,
}

/// The game, on the level that the flags name. It needs no window: with `headless` in the options the AI plays, so
/// [`Game::tick`] alone runs it.
///
/// The hero starts at the object named `Player` or `@`, and enemies at those named `Spawner` or `S`. A level
/// without them is played from its middle, with enemies anywhere.
///
/// # Errors
/// If the level does not load, or has no room for the hero.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let project = level_file::load(args.level.as_deref(), "arena.ldtk", options)?;
    let mut game = Game::builder().id("arena").seed(options.seed).build(art::atlas()?);
    game.insert_resource(Progress::default()).register_saved::<Progress>("progress");
    game.add(Levels::new(project).on_start(waves::begin));
    if game.world().is_empty() {
        return Err("the level is solid all through, so it has no room for the hero".into());
    }
    cast::install(&mut game);
    trail::install(&mut game);
    game.on_fixed(waves::send_enemies);
    game.on_fixed(ai::steer_enemies);
    combat::install(&mut game);
    storm::install(&mut game, args.bullets);
    looks::install(&mut game, args.bullets);
    sounds::install(&mut game, "siege")?;
    install_controls(&mut game, options.pilot());
    TITLE.install(&mut game, options);
    level_file::watch(&mut game, args.level.as_deref(), options);
    Ok(game)
}

fn install_controls(game: &mut Game, pilot: Pilot) {
    let mut bindings = Bindings::default().with(Button::Dash, Key::Space).with(Button::Dash, Click::Right);
    bindings.bind(Button::Dash, PadButton::LeftTrigger);
    bindings.mouse = true;
    pilot.install(game, move || DeviceInput::new(bindings.clone()), || play);
    // A finger anywhere else is the mouse, so it aims and fires.
    let buttons = vec![phone::stick(), TouchButton::action("dash", Button::Dash, phone::LOWER)];
    phone::install(game, phone::VIEW, Scaling::Expand, buttons);
    menus::add_pause(game, |_, _| {});
    let keys = [
        ("WASD", "move"),
        ("Mouse", "aim"),
        ("Click", "fire"),
        ("Space", "dash"),
        ("Tab", "AI"),
        ("M", "mute"),
    ];
    hud::list_keys(game, &keys, "pause");
}
