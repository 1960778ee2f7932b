//! Moving through time with the debug overlay's keys.

use quadrille::{Replay, prelude::*};

use crate::support::*;

/// The hero runs right for ever, and at tick 100 a wall appears behind it.
fn running() -> Game {
    let (mut game, _) = jumping_game();
    game.inputs().set(0, Script::default().hold(0..u64::MAX, Input::default().with_stick(Vec2::X)));
    in_tick(&mut game, 100, |tick| {
        tick.resources.get_mut::<TileMap>().set(ivec2(1, 1), Tile::SOLID).unwrap();
    });
    game.add(DebugOverlay::default());
    game
}

fn hold(runner: &mut Runner, key: Key, seconds: f64) -> u64 {
    send(runner, &[down(key)]);
    play(runner, seconds, 60);
    send(runner, &[up(key)]);
    runner.game().tick_count()
}

fn has_wall(runner: &Runner) -> bool {
    runner.game().resources().get::<TileMap>().is_solid(ivec2(1, 1))
}

#[test]
fn holding_f7_scrubs_back_tiles_and_camera_included_and_letting_go_plays_on() {
    let mut runner = Runner::new(running());
    play(&mut runner, 2.5, 60);
    let (checksum, had_wall) = (runner.game().checksum(), has_wall(&runner));
    let tick = hold(&mut runner, Key::F7, 1.0);
    assert!((20..50).contains(&tick) && had_wall && !has_wall(&runner), "{tick}");
    let camera = runner.game().cosmetics().get::<GameCamera>().center().to_vec2().x;
    assert_near(camera, 4.0 + 8.0 * tick as f32 / 60.0, 0.2);
    runner.game_mut().stop_after(150);
    play(&mut runner, 3.0, 60);
    assert_eq!(runner.game().checksum(), checksum);
}

#[test]
fn f8_goes_forward_as_far_as_the_game_had_come_and_a_frozen_game_stays_frozen() {
    let mut runner = Runner::new(running());
    play(&mut runner, 1.0, 60);
    runner.clock_mut().pause();
    assert_eq!(hold(&mut runner, Key::F7, 2.0), 0);
    assert_eq!(hold(&mut runner, Key::F8, 2.0), 60);
    play(&mut runner, 1.0, 60);
    assert!(runner.clock().is_paused());
}

#[test]
fn a_replay_has_keys_to_pause_speed_up_and_seek() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, mut again, path) = (running(), running(), folder.path().join("run.replay"));
    game.record(&path, "").unwrap();
    run_ticks(&mut game, 600);
    drop(game);
    again.play(Replay::open(&path).unwrap()).unwrap();
    let mut runner = Runner::new(again);
    let start = hold(&mut runner, Key::Up, 0.5);
    play(&mut runner, 1.0, 60);
    assert_eq!(runner.game().tick_count(), start + 120);
    let paused_at = hold(&mut runner, Key::Space, 0.5);
    assert!(runner.clock().is_paused());
    assert!(hold(&mut runner, Key::Right, 1.0) > paused_at + 100);
    assert_eq!(hold(&mut runner, Key::Home, 0.1), 0);
}
