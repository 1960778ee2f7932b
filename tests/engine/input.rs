//! From a key or a script to the tick that sees it.

use quadrille::{Control, DeviceEvent, PadButton, prelude::*};

use crate::support::*;

const PRESS: &str = "press";
const RELEASE: &str = "release";

fn log_jumps(game: &mut Game, hero: Entity) -> Log<(u64, &'static str)> {
    let (log, writer) = Log::pair();
    game.on_fixed(move |tick| {
        let (number, pad) = (tick.number(), component::<Controller>(tick, hero));
        writer.extend(pad.pressed(Button::Jump).then_some((number, PRESS)));
        writer.extend(pad.released(Button::Jump).then_some((number, RELEASE)));
    });
    log
}

/// A player at the keyboard, with ticks of 20 ms.
fn keyboard() -> (Runner, Entity, Log<(u64, &'static str)>) {
    let mut game = game_at(50, Visuals);
    let hero = game.spawn((Controller::player(0),));
    let log = log_jumps(&mut game, hero);
    game.inputs().set(0, DeviceInput::default());
    (Runner::new(game), hero, log)
}

#[test]
fn a_press_in_a_frame_with_no_tick_waits_for_the_next() {
    let (mut runner, _, log) = keyboard();
    send(&runner, &[down(Key::Space)]);
    play(&mut runner, 0.02, 200);
    assert_eq!((runner.game().tick_count(), log.take()), (1, vec![(0, PRESS)]));
}

#[test]
fn a_press_in_a_frame_of_two_ticks_is_seen_by_the_first_only() {
    let (mut runner, _, log) = keyboard();
    send(&runner, &[down(Key::Space)]);
    runner.run_for(0.04);
    assert_eq!((runner.game().tick_count(), log.take()), (2, vec![(0, PRESS)]));
}

#[test]
fn a_tap_between_two_ticks_gives_a_press_and_then_a_release() {
    let (mut runner, _, log) = keyboard();
    for (events, seconds) in [(&[down(Key::Space)][..], 0.003), (&[up(Key::Space)], 0.006), (&[], 0.011)] {
        send(&runner, events);
        runner.run_for(seconds);
    }
    play(&mut runner, 0.2, 50);
    assert_eq!(log.take(), [(0, PRESS), (1, RELEASE)]);
}

#[test]
fn two_taps_between_ticks_give_two_presses() {
    let (mut runner, _, log) = keyboard();
    send(&runner, &[down(Key::Space), up(Key::Space), down(Key::Space), up(Key::Space)]);
    play(&mut runner, 0.2, 50);
    assert_eq!(log.take(), [(0, PRESS), (1, RELEASE), (2, PRESS), (3, RELEASE)]);
}

#[test]
fn a_button_that_went_down_in_pause_must_be_pressed_again() {
    let (mut runner, _, log) = keyboard();
    runner.clock_mut().pause();
    send(&runner, &[down(Key::Space), up(Key::Space), down(Key::Space)]);
    play(&mut runner, 0.1, 50);
    runner.clock_mut().resume();
    play(&mut runner, 0.1, 50);
    send(&runner, &[up(Key::Space)]);
    play(&mut runner, 0.1, 50);
    assert_eq!(log.take(), []);
    send(&runner, &[down(Key::Space)]);
    play(&mut runner, 0.1, 50);
    assert_eq!(log.take(), [(10, PRESS)]);
}

#[test]
fn the_key_that_closes_a_menu_does_not_press_in_the_game_under_it() {
    let (mut runner, _, log) = keyboard();
    runner.scenes().push(Game::new(()));
    runner.run_for(0.02);
    let covered = runner.games_mut().next().unwrap();
    covered.cosmetics().get_mut::<Devices>().send(down(Key::Space));
    runner.scenes().pop();
    play(&mut runner, 0.2, 50);
    assert_eq!((runner.game().tick_count(), log.take()), (10, vec![]));
}

#[test]
fn losing_the_focus_or_the_gamepad_releases_once_and_the_next_press_counts() {
    let pad =
        [PadButton::Right, PadButton::South].map(|button| DeviceEvent::Pressed(Control::Pad(0, button)));
    let keys = [down(Key::Right), down(Key::Space)];
    for (hold, lose) in [(keys, DeviceEvent::FocusLost), (pad, DeviceEvent::PadUnplugged(0))] {
        let (mut runner, hero, log) = keyboard();
        let sticks = [&hold[..], &[lose], &[lose], &hold].map(|events| {
            send(&runner, events);
            play(&mut runner, 0.1, 50);
            copy_of::<Controller>(runner.game(), hero).stick().x
        });
        assert_eq!(sticks, [1.0, 0.0, 0.0, 1.0]);
        assert_eq!(log.take(), [(0, PRESS), (5, RELEASE), (15, PRESS)]);
    }
}

#[test]
fn an_ai_a_script_and_a_keyboard_that_do_the_same_give_the_same_game() {
    let play_with = |set_source: fn(&mut Game)| {
        let (mut game, hero) = jumping_game();
        let log = log_jumps(&mut game, hero);
        set_source(&mut game);
        let mut runner = Runner::new(game);
        for event in [down(Key::Space), up(Key::Space)] {
            send(&runner, &[event]);
            play(&mut runner, 10.0 * TICK, 60);
        }
        assert_eq!(log.take(), [(0, PRESS), (10, RELEASE)]);
        assert!(copy_of::<Body>(runner.game(), hero).position().to_vec2().y < 9.0);
        runner.game().checksum().unwrap()
    };
    let ai = play_with(|game| {
        game.inputs().set(0, |seen: &Observation<'_>| Input::default().with(Button::Jump, seen.tick < 10));
    });
    assert_eq!(play_with(|game| game.inputs().set(0, Script::default().hold(0..10, jump()))), ai);
    assert_eq!(play_with(|game| game.inputs().set(0, DeviceInput::default())), ai);
}

#[test]
fn swapping_the_source_under_a_held_button_is_no_new_press() {
    let (mut runner, _, log) = keyboard();
    send(&runner, &[down(Key::Space)]);
    play(&mut runner, 0.1, 50);
    runner.game_mut().inputs().set(0, Script::default().hold(0..100, jump()));
    play(&mut runner, 0.1, 50);
    runner.game_mut().inputs().set(0, DeviceInput::default());
    play(&mut runner, 0.1, 50);
    runner.game_mut().inputs().clear(0);
    play(&mut runner, 0.1, 50);
    assert_eq!(log.take(), [(0, PRESS), (15, RELEASE)]);
}

#[test]
fn a_controller_that_a_system_fills_has_presses_and_releases_too() {
    let mut game = Game::new(());
    let enemy = game.spawn((Controller::default(),));
    in_tick(&mut game, 2, move |tick| component::<Controller>(tick, enemy).set(jump()));
    in_tick(&mut game, 6, move |tick| component::<Controller>(tick, enemy).set(Input::default()));
    let log = log_jumps(&mut game, enemy);
    run_ticks(&mut game, 10);
    assert_eq!(log.take(), [(2, PRESS), (6, RELEASE)]);
}

#[test]
fn a_hero_who_spawns_under_a_held_button_sees_no_press() {
    let mut game = Game::new(());
    game.inputs().set(0, Script::default().hold(0..5, jump()));
    game.tick();
    let hero = game.spawn((Controller::player(0),));
    let log = log_jumps(&mut game, hero);
    run_ticks(&mut game, 10);
    assert_eq!(log.take(), [(5, RELEASE)]);
}
