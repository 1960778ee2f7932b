//! Time scale, slow motion and hit-stop.

use quadrille::prelude::*;

use crate::support::*;

fn runner_after<E: Clone + 'static>(events: &[E]) -> Runner {
    let mut runner = Runner::new(Game::new(()));
    runner.game_mut().edit(|tick| events.iter().for_each(|event| tick.events.send(event.clone())));
    runner.run_for(0.0);
    runner
}

fn speed_after(runner: &mut Runner, seconds: f64) -> f64 {
    play(runner, seconds, 100);
    runner.clock().dt() / runner.clock().real_dt()
}

#[test]
fn a_jump_ends_the_same_at_any_speed() {
    let jump_with = |scale: f64, seconds: f64, slowed: bool| {
        let (mut game, _) = jumping_game();
        game.inputs().set(0, Script::default().hold(5..20, jump().with_stick(Vec2::X)));
        let mut runner = Runner::new(game);
        if slowed {
            runner.game_mut().on_frame(|frame| match frame.time().frame_count {
                10 => frame.events.send(SlowMotion::new("focus", 0.3, 0.5)),
                50 => frame.events.send(HitStop::new(0.1)),
                _ => {}
            });
            runner.game_mut().stop_after(60);
        }
        runner.clock_mut().set_scale(scale);
        play(&mut runner, seconds, 60);
        (runner.game().tick_count(), runner.game().checksum().unwrap())
    };
    let normal = jump_with(1.0, 1.0, false);
    assert_eq!(normal.0, 60);
    assert_eq!(
        [jump_with(0.25, 4.0, false), jump_with(4.0, 0.25, false), jump_with(1.0, 2.0, true)],
        [normal; 3]
    );
    assert_ne!(jump_with(1.0, 0.9, false).1, normal.1);
}

#[test]
fn slow_motions_multiply_and_the_speed_eases_there_and_back() {
    let mut runner = runner_after(&[SlowMotion::new("a", 0.5, 1.0), SlowMotion::new("b", 0.4, 2.0)]);
    assert!((0.3..0.9).contains(&speed_after(&mut runner, 0.05)));
    assert_near(speed_after(&mut runner, 0.85), 0.2, 1e-6);
    assert_near(speed_after(&mut runner, 1.0), 0.4, 1e-6);
    assert!((0.5..0.9).contains(&speed_after(&mut runner, 0.17)));
    assert_eq!(speed_after(&mut runner, 1.0), 1.0);
}

#[test]
fn a_slow_motion_replaces_one_of_its_name_and_multiplies_the_scale() {
    let mut runner = runner_after(&[SlowMotion::new("a", 0.1, 9.0), SlowMotion::new("a", 0.5, 1.0)]);
    runner.clock_mut().set_scale(3.0);
    assert_near(speed_after(&mut runner, 0.9), 1.5, 1e-6);
    assert_near(speed_after(&mut runner, 0.9), 3.0, 1e-6);
}

#[test]
fn a_slow_motion_waits_out_a_pause() {
    let mut runner = runner_after(&[SlowMotion::new("a", 0.5, 1.0)]);
    runner.clock_mut().pause();
    play(&mut runner, 5.0, 60);
    runner.clock_mut().resume();
    assert_near(speed_after(&mut runner, 0.9), 0.5, 1e-6);
}

#[test]
fn hit_stop_all_but_freezes_at_once_and_the_longest_counts() {
    let mut runner = runner_after(&[HitStop::new(0.06), HitStop::new(0.02)]);
    let speeds = [(); 7].map(|()| speed_after(&mut runner, 0.01));
    assert!(speeds[..6].iter().all(|speed| *speed > 0.0 && *speed < 0.05), "{speeds:?}");
    assert_eq!(speeds[6], 1.0);
}

#[test]
fn slow_motion_and_hit_stop_take_as_much_time_at_any_frame_rate() {
    for fps in FRAME_RATES {
        let (mut slowed, mut stopped) =
            (runner_after(&[SlowMotion::new("a", 0.2, 0.11)]), runner_after(&[HitStop::new(0.045)]));
        play(&mut slowed, 1.0, fps);
        play(&mut stopped, 1.0, fps);
        assert_near(slowed.clock().elapsed(), 1.0 - 0.8 * 0.11, 1e-3);
        assert_near(stopped.clock().elapsed(), 1.0 - 0.98 * 0.045, 1e-3);
    }
}

#[test]
fn no_number_leaves_the_game_slowed() {
    for bad in BAD_NUMBERS {
        assert_eq!(speed_after(&mut runner_after(&[SlowMotion::new("a", bad, 0.5)]), 1.5), 1.0, "{bad}");
        assert_eq!(speed_after(&mut runner_after(&[HitStop::new(bad)]), 1.5), 1.0, "{bad}");
    }
    assert_eq!(speed_after(&mut runner_after(&[SlowMotion::new("a", 0.5, f32::NAN)]), 0.1), 1.0);
}

#[test]
fn one_jump_ends_the_same_at_any_speed() {
    let ends = [(1.0, 1.0), (0.25, 4.0), (4.0, 0.25)].map(|(scale, seconds)| {
        let (mut game, hero) = jumping_game();
        game.inputs().set(0, Script::default().hold(10..20, jump()));
        let mut runner = Runner::new(game);
        runner.clock_mut().set_scale(scale);
        play(&mut runner, seconds, 60);
        assert!(!copy_of::<Body>(runner.game(), hero).on_ground());
        (runner.game().tick_count(), runner.game().checksum().unwrap())
    });
    assert_eq!(ends, [(60, ends[0].1); 3]);
}
