//! Running a demo's game, in a window or without one. What differs between a desktop and a browser is in [`host`].

#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web.rs")]
pub(crate) mod host;
pub(crate) mod net;
pub(crate) mod replays;

use macroquad::{
    input::{is_quit_requested, prevent_quit},
    window::next_frame,
};
use quadrille::prelude::*;
use serde::Serialize;

use crate::{Failure, ON_THE_WEB, Options, quest, tell};

const HEADLESS_TICKS: u64 = 600;
const HEADLESS_FPS: f64 = 60.0;

/// Builds a game and runs it as the options say. The game stays the bottom scene: titles and menus go over it.
///
/// `build` runs a second time, with `headless` set, if no window can be opened.
pub(crate) fn play(
    name: &str,
    options: Options,
    build: impl Fn(&Options) -> Result<Game, Failure>,
) -> Result<(), Failure> {
    let prepare = |options: &Options| -> Result<Game, Failure> {
        let mut game = build(options)?;
        game.add(DebugOverlay::default());
        options.ticks.into_iter().for_each(|ticks| game.stop_after(ticks));
        if options.headless {
            game.keep_history(0.0, 0);
        }
        if let Some(slot) = &options.load
            && !options.storage.load_game(slot, &mut game)?
        {
            return Err(format!("there is no saved game {slot:?}").into());
        }
        replays::start_playing(&mut game, options)?;
        Ok(game)
    };
    let mut options = options;
    if !options.headless {
        let window = App::window(&format!("Quadrille {name}"));
        if let Some(outcome) = host::in_window(window, windowed(prepare(&options)?, options.clone())) {
            return outcome;
        }
        options = Options { headless: true, input: None, ..options };
        if let Some(conflict) = options.conflict() {
            return Err(format!("there is no display to open a window on, and {conflict}").into());
        }
        tell("There is no display to open a window on, so the demo runs headless.");
    }
    options.ticks.get_or_insert(HEADLESS_TICKS);
    headless(prepare(&options)?, &options)
}

fn headless(mut game: Game, options: &Options) -> Result<(), Failure> {
    replays::start_recording(&mut game, options)?;
    let mut runner = Runner::new(game);
    set_clock(&mut runner, options)?;
    while !is_over(&mut runner) {
        runner.run_for(options.fps.unwrap_or(HEADLESS_FPS).recip());
        // A peer keeps real time, so there is no use in asking it again at once.
        if runner.game().time().ticks_this_frame == 0 && net::report(runner.game()).is_some() {
            host::nap();
        }
    }
    finish(&mut runner, options)
}

async fn windowed(mut game: Game, options: Options) -> Result<(), Failure> {
    replays::start_recording(&mut game, &options)?;
    let mut app = App::new(game);
    set_clock(app.runner_mut(), &options)?;
    prevent_quit();
    loop {
        app.update();
        let over =
            is_over(app.runner_mut()) && !shows_a_lost_match(app.runner(), &options) || is_quit_requested();
        // A stopped runner is not drawn, and the screenshot needs this frame.
        app.runner_mut().start();
        app.draw();
        if over {
            break;
        }
        next_frame().await;
    }
    finish(app.runner_mut(), &options)?;
    options
        .screenshot
        .filter(|_| !ON_THE_WEB)
        .map_or(Ok(()), |path| host::save(&path, &app.screenshot()?.to_png()))
}

fn set_clock(runner: &mut Runner, options: &Options) -> Result<(), Failure> {
    let clock = runner.clock_mut();
    let mut settings = clock.settings();
    settings.scale_tick_cap = true;
    clock.configure(settings)?;
    clock.set_scale(options.speed.unwrap_or(1.0));
    Ok(())
}

fn is_over(runner: &mut Runner) -> bool {
    runner.is_stopped() || runner.games_mut().any(|game| game.is_finished())
}

/// A match that broke off stays on screen with the cause until the player quits, unless the run has a set length.
fn shows_a_lost_match(runner: &Runner, options: &Options) -> bool {
    options.ticks.is_none()
        && !runner.is_stopped()
        && net::report(runner.game()).is_some_and(|net| net.failed)
}

/// The last line on stdout.
#[derive(Serialize)]
struct Summary {
    tick: u64,
    entities: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    hero: Option<[f64; 2]>,
    checksum: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    rollbacks: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    won: Option<bool>,
}

fn finish(runner: &mut Runner, options: &Options) -> Result<(), Failure> {
    let game = runner.games_mut().next().ok_or("there is no scene")?;
    replays::finish(game)?;
    if let Some(slot) = &options.save {
        options.storage.save_game(slot, game)?;
    }
    let network = net::report(game);
    if let Some(net::Report { failed: true, hold_up: Some(cause), .. }) = network {
        return Err(format!("{cause}, so the match ended at tick {}", game.tick_count()).into());
    }
    let mut played = game.world().query::<(&Body, &Controller)>();
    let hero = played.iter().find(|(_, controller)| controller.player_index() == Some(0));
    let summary = Summary {
        tick: game.tick_count(),
        entities: game.world().len(),
        hero: hero.map(|(body, _)| body.position().to_dvec2().into()),
        checksum: game.checksum()?.to_string(),
        rollbacks: network.map(|network| network.rollbacks),
        won: game.resources().try_get::<quest::Progress>().map(|progress| progress.won),
    };
    host::print(&serde_json::to_string(&summary)?)
}
