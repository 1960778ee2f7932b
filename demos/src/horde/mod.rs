//! A survivors-like: walk, collect gems, and last three minutes while the gun fires by itself. Its enemies are those of
//! the benchmarks' [`workload`].

mod ai;
mod looks;
mod noises;
mod rules;
pub mod scene;
pub mod workload;

pub use ai::play;
use quadrille::{Scaling, TouchButton, prelude::*};
pub use rules::Run;

use crate::{
    Failure, Options, art, hud,
    menus::{self, Title},
    phone,
};

const DEFAULT_ENEMIES: u32 = 4000;
pub(crate) const MAX_ENEMIES: u32 = 1_000_000;
const TITLE: Title =
    Title { name: "HORDE", goal: "Survive for three minutes.\nYour gun fires by itself.", touch_hint: None };

/// The horde's own flags.
#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// How many enemies there are, up to 1000000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ENEMIES)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_ENEMIES)))]
    pub entities: u32,
}

impl Default for Args {
    fn default() -> Self {
        Self { entities: DEFAULT_ENEMIES }
    }
}

/// The game. It needs no window: with `headless` in the options the AI plays.
///
/// # Errors
/// If the embedded art is damaged.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let mut game = workload::field(options.seed);
    game.add(art::atlas()?);
    rules::install(&mut game, args.entities);
    looks::install(&mut game)?;
    noises::install(&mut game)?;
    options.pilot().install(&mut game, DeviceInput::default, || play);
    let zooms = [("+", Key::Z, phone::UPPER), ("-", Key::X, phone::LOWER)];
    let mut buttons = zooms.map(|(label, key, place)| TouchButton::new(label, key, place)).to_vec();
    buttons.push(phone::stick());
    phone::install(&mut game, phone::VIEW, Scaling::Expand, buttons);
    game.on_pre(zoom).always();
    TITLE.install(&mut game, options);
    menus::add_pause(&mut game, |_, _| {});
    hud::list_keys(&mut game, &[("WASD", "move"), ("Z X", "zoom"), ("Tab", "AI"), ("M", "mute")], "pause");
    Ok(game)
}

fn zoom(frame: &mut Frame<'_>) {
    let devices = frame.cosmetics.get::<Devices>();
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    if devices.pressed(Key::Z) {
        camera.zoom = (camera.zoom * 2.0).min(2.0);
    }
    if devices.pressed(Key::X) {
        camera.zoom = (camera.zoom / 2.0).max(1.0 / 8.0);
    }
}
