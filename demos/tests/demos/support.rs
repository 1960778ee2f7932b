use std::process::{Command, Output};

use quadrille::{Control, DeviceEvent, prelude::*};
use quadrille_demos::{Options, Pilot, platformer::Progress};
use serde_json::Value;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_quadrille-demos");
pub(crate) const FRAME: f64 = 1.0 / 60.0;

/// Runs the binary with no display.
pub(crate) fn run<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Output {
    Command::new(BINARY).args(arguments).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output().unwrap()
}

/// The closing JSON of a run that succeeded.
pub(crate) fn summary(output: &Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_str(str::from_utf8(&output.stdout).unwrap().lines().last().unwrap()).unwrap()
}

/// With no title.
pub(crate) fn played_by(pilot: Pilot) -> Options {
    Options { input: Some(pilot), ticks: Some(u64::MAX), ..Options::default() }
}

pub(crate) fn send(runner: &mut Runner, event: DeviceEvent) {
    runner.game().cosmetics().get_mut::<Devices>().send(event);
}

/// Presses and releases, and runs the two frames in which it takes full effect.
pub(crate) fn tap(runner: &mut Runner, control: impl Into<Control>) {
    let control = control.into();
    send(runner, DeviceEvent::Pressed(control));
    send(runner, DeviceEvent::Released(control));
    frames(runner, 2);
}

pub(crate) fn frames(runner: &mut Runner, count: u32) {
    (0..count).for_each(|_| runner.run_for(FRAME));
}

pub(crate) fn hero(game: &Game) -> (Entity, Body) {
    let mut played = game.world().query::<(Entity, &Body, &Controller)>();
    let (entity, body, _) = played.iter().find(|(.., pad)| pad.player_index() == Some(0)).unwrap();
    (entity, *body)
}

pub(crate) fn progress(game: &Game) -> Progress {
    *game.resources().get()
}

/// Returns whether the condition came true within that many ticks.
pub(crate) fn tick_until(game: &mut Game, ticks: u32, done: impl Fn(&Game) -> bool) -> bool {
    (0..ticks).any(|_| {
        game.tick();
        done(game)
    })
}
