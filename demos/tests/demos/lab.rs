use quadrille::{DeviceEvent, prelude::*};
use quadrille_demos::{
    Pilot,
    lab::{self, Notes},
};

use crate::support::{frames, hero, played_by, send, tap};

fn lab(pilot: Pilot) -> Runner {
    let mut runner = Runner::new(lab::game(&played_by(pilot)).unwrap());
    frames(&mut runner, 4);
    runner
}

fn live_and_pending(runner: &Runner) -> (u32, usize) {
    (runner.game().world().len() - 1, runner.game().destroyed().len())
}

fn readings(runner: &Runner) -> String {
    runner.game().cosmetics().get::<Notes>().readings.clone()
}

#[test]
fn an_entity_destroyed_in_pause_is_pending_until_a_frame_is_stepped() {
    let mut runner = lab(Pilot::Player);
    [Key::P, Key::E, Key::E, Key::X].into_iter().for_each(|key| tap(&mut runner, key));
    frames(&mut runner, 10);
    assert_eq!(live_and_pending(&runner), (1, 1));
    assert!(readings(&runner).ends_with('1'));
    tap(&mut runner, Key::N);
    frames(&mut runner, 1);
    assert_eq!(live_and_pending(&runner), (1, 0));
    assert!(readings(&runner).ends_with('0'));
}

#[test]
fn the_first_readings_have_the_hero_on_the_ground() {
    let readings = readings(&lab(Pilot::Player));
    assert!(
        readings.lines().any(|line| line.starts_with("on the ground") && line.ends_with("yes")),
        "{readings}"
    );
}

#[test]
fn a_test_entity_lives_72_ticks() {
    let mut runner = lab(Pilot::Player);
    [Key::P, Key::E].into_iter().for_each(|key| tap(&mut runner, key));
    (0..71).for_each(|_| runner.game_mut().tick());
    assert_eq!(live_and_pending(&runner).0, 1);
    runner.game_mut().tick();
    assert_eq!(live_and_pending(&runner).0, 0);
}

#[test]
fn two_stepped_frames_light_the_fixed_phase_once() {
    let mut runner = lab(Pilot::Player);
    tap(&mut runner, Key::P);
    let mut lit = [(); 2].map(|()| {
        tap(&mut runner, Key::N);
        runner.game().cosmetics().get::<Notes>().phase_runs
    });
    lit.sort();
    assert_eq!(lit, [[1, 0, 1, 1, 1], [1, 1, 1, 1, 1]]);
}

#[test]
fn the_readings_change_only_on_a_key_a_pause_or_a_step() {
    let mut runner = lab(Pilot::Ai);
    for key in [Key::R, Key::P, Key::T] {
        let before = readings(&runner);
        frames(&mut runner, 10);
        assert_eq!(readings(&runner), before);
        tap(&mut runner, key);
        frames(&mut runner, 1);
        assert_ne!(readings(&runner), before, "{key:?}");
        assert!(readings(&runner).lines().map(str::len).eq(before.lines().map(str::len)), "the layout moved");
    }
}

#[test]
fn the_buttons_answer_a_mouse_and_a_finger() {
    let mut runner = lab(Pilot::Player);
    let (spawn, walk_right) = (vec2(320.0, 326.0), vec2(615.0, 326.0));
    send(&mut runner, DeviceEvent::PointerMoved(spawn));
    tap(&mut runner, Click::Left);
    [Some(spawn), None].into_iter().for_each(|at| send(&mut runner, DeviceEvent::Touch(1, at)));
    frames(&mut runner, 1);
    assert_eq!(live_and_pending(&runner).0, 2);
    send(&mut runner, DeviceEvent::Touch(2, Some(walk_right)));
    frames(&mut runner, 20);
    assert!(hero(runner.game()).1.position().to_vec2().x > 4.5);
}
