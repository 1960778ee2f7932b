//! A survivors-like: walk, collect gems, and last three minutes while the gun fires by itself. Its enemies are those of
//! the benchmarks' [`workload`].

mod ai;
mod looks;
mod rules;
pub mod scene;
pub mod workload;

pub use ai::play;
use quadrille::{PadButton, TouchButton, prelude::*};
pub use rules::Run;

use crate::{Failure, Options, Pilot, art, hud};

const DEFAULT_ENEMIES: u32 = 4000;

/// The horde's own flags.
#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// How many enemies there are, up to 1000000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ENEMIES)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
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
    options.pilot().install(&mut game, DeviceInput::default, || play);
    game.cosmetics().get_mut::<Devices>().touch_buttons = vec![TouchButton::stick(0, vec2(110.0, -130.0))];
    game.on_pre(read_keys).always();
    hud::list_keys(&mut game, &[("WASD", "move"), ("Z X", "zoom"), ("Tab", "AI"), ("P", "pause")]);
    Ok(game)
}

fn read_keys(frame: &mut Frame<'_>) {
    let devices = frame.cosmetics.get::<Devices>();
    if devices.pressed(Key::Tab) {
        frame.cosmetics.get_mut::<Pilot>().swap();
    }
    if devices.pressed(Key::P) || devices.pressed(PadButton::Start) {
        frame.clock.toggle_pause();
    }
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    if devices.pressed(Key::Z) {
        camera.zoom = (camera.zoom * 2.0).min(2.0);
    }
    if devices.pressed(Key::X) {
        camera.zoom = (camera.zoom / 2.0).max(1.0 / 8.0);
    }
}
