use quadrille::{DeviceEvent, prelude::*};
use quadrille_demos::{
    Options,
    smoothing::{self, Shown},
};

use crate::support::{frames, send, tap};

/// Paused, that many ticks into a motion.
fn paused(motion: Key, ticks: u32) -> Runner {
    let mut runner = Runner::new(smoothing::game(&Options::default()).unwrap());
    runner.clock_mut().pause();
    tap(&mut runner, motion);
    (0..ticks).for_each(|_| tap(&mut runner, Key::T));
    runner
}

fn drawn_x(runner: &Runner) -> [f32; 6] {
    runner.game().cosmetics().get::<Shown>().drawn.map(|position| position.to_vec2().x)
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{found:?} is not {expected:?}");
}

#[test]
fn scrubbing_shows_each_mode_s_formula_and_leaves_the_game_alone() {
    let mut runner = paused(Key::Digit1, 6);
    let before = runner.game().checksum().unwrap();
    (0..5).for_each(|_| tap(&mut runner, Key::Right));
    // From 2 2/3 to 3, at alpha 0.25.
    let expected = [1.0, 0.25, 0.156_25, 0.25, 1.25].map(|share| (8.0 + share) / 3.0);
    assert_near(&drawn_x(&runner), &expected);
    assert_eq!(runner.game().checksum().unwrap(), before);
}

#[test]
fn scrubbing_to_an_instant_shows_what_playing_to_it_does() {
    let (mut scrubbed, mut played) = (paused(Key::Digit3, 15), paused(Key::Digit3, 15));
    (0..10).for_each(|_| tap(&mut scrubbed, Key::Right));
    tap(&mut played, Key::N);
    assert_near(&drawn_x(&scrubbed), &drawn_x(&played));
}

#[test]
fn a_step_goes_on_from_the_instant_that_was_scrubbed_to() {
    // The linear mode, which in steady motion goes a third of a cell in a tick.
    let ticks_shown = |runner: &Runner| drawn_x(runner)[1] * 3.0;
    for nudges in [3, 12, 18] {
        let mut runner = paused(Key::Digit1, 6);
        (0..nudges).for_each(|_| tap(&mut runner, Key::Right));
        for (key, ticks) in [(Key::N, 0.5), (Key::T, 1.0), (Key::N, 0.5), (Key::N, 0.5)] {
            let before = ticks_shown(&runner);
            tap(&mut runner, key);
            frames(&mut runner, 1);
            let moved = ticks_shown(&runner) - before;
            assert!((ticks - 1e-3..ticks + 0.5).contains(&moved), "{moved} by {key}, after {nudges} nudges");
        }
    }
}

#[test]
fn the_slider_follows_a_drag_that_has_left_it() {
    let mut runner = paused(Key::Digit1, 6);
    let slider = Menu::shown(&runner).into_iter().find(|row| row.label.starts_with("alpha")).unwrap().center;
    for (at, alpha) in [(slider, 0.4995), (vec2(639.0, 10.0), 0.999), (vec2(0.0, 100.0), 0.0)] {
        send(&mut runner, DeviceEvent::Touch(0, Some(at)));
        frames(&mut runner, 1);
        assert_near(&[runner.game().cosmetics().get::<Shown>().alpha], &[alpha]);
    }
}

#[test]
fn only_extrapolation_enters_the_wall() {
    let mut runner = paused(Key::Digit2, 10);
    tap(&mut runner, Key::N);
    assert_eq!(drawn_x(&runner).map(|x| x > 8.625), [false, false, false, false, true, false]);
}

#[test]
fn no_mode_draws_a_teleport_on_its_way() {
    let mut runner = paused(Key::Digit5, 0);
    runner.clock_mut().resume();
    let mut arrived = false;
    for _ in 0..40 {
        frames(&mut runner, 1);
        assert!(drawn_x(&runner).iter().all(|x| !(4.3..7.9).contains(x)), "{:?}", drawn_x(&runner));
        arrived |= drawn_x(&runner)[1] > 7.9;
    }
    assert!(arrived);
}
