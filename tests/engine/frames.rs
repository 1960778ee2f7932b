//! The five phases, and what runs in each state of the loop.

use quadrille::{LastFrame, Phase, Phase::*, prelude::*};

use crate::support::*;

const WITH_TICK: [Phase; 5] = [Pre, Fixed, Phase::Frame, Post, Final];
const WITHOUT_TICK: [Phase; 4] = [Pre, Phase::Frame, Post, Final];

/// Logs the phases of ordinary systems, and the `dt` of one that runs always.
fn traced(hz: u32) -> (Runner, Log<Phase>, Log<f32>) {
    let (mut game, (log, fixed), (always, writer)) = (game_at(hz, ()), Log::pair(), Log::pair());
    let note = |phase| {
        let log = log.clone();
        move |_: &mut quadrille::Frame<'_>| log.push(phase)
    };
    game.on_final(note(Final));
    game.on_post(note(Post));
    game.on_frame(note(Phase::Frame));
    game.on_fixed(move |_| fixed.push(Fixed));
    game.on_pre(note(Pre));
    game.on_frame(move |frame| writer.push(frame.time().dt)).always();
    (Runner::new(game), log, always)
}

#[test]
fn phases_run_in_order_around_as_many_ticks_as_are_due() {
    let (mut runner, log, always) = traced(60);
    runner.run_for(0.04);
    assert_eq!(log.take(), [Pre, Fixed, Fixed, Phase::Frame, Post, Final]);
    runner.run_for(0.001);
    assert_eq!((log.take(), always.take()), (WITHOUT_TICK.into(), vec![0.04, 0.001]));
}

#[test]
fn systems_run_by_stage_and_then_as_they_were_added() {
    let (mut game, (log, _)) = (Game::new(()), Log::pair());
    for (name, stage) in [("d", Stage::Late), ("b", Stage::Logic), ("a", Stage::Early), ("c", Stage::Logic)] {
        let log = log.clone();
        game.on_fixed(move |_| log.push(name)).named(name).in_stage(stage);
    }
    game.tick();
    assert_eq!(log.take(), ["a", "b", "c", "d"]);
    game.on_pre(count_sheep);
    assert_eq!(game.systems().next().unwrap().name, "count_sheep");
    fn count_sheep(_: &mut quadrille::Frame<'_>) {}
}

#[test]
fn at_scale_zero_frames_run_with_no_time_and_no_ticks() {
    let (mut runner, log, always) = traced(60);
    runner.clock_mut().set_scale(0.0);
    runner.run_for(0.05);
    assert_eq!((log.take(), always.take()), (WITHOUT_TICK.into(), vec![0.0]));
    assert_eq!(runner.clock().frame_count(), 1);
}

#[test]
fn in_pause_only_the_clock_and_systems_marked_always_run() {
    let (mut runner, log, always) = traced(60);
    runner.clock_mut().pause();
    runner.run_for(0.05);
    assert_eq!((log.take(), always.take()), (vec![], vec![0.0]));
    assert_eq!((runner.clock().frame_count(), runner.game().time().real_dt), (1, 0.05));
}

#[test]
fn when_stopped_nothing_runs_and_starting_gives_no_spike() {
    let (mut runner, log, always) = traced(60);
    [0.0, 0.01].into_iter().for_each(|now| runner.frame(now));
    runner.clock_mut().pause();
    runner.stop();
    drop((log.take(), always.take()));
    runner.frame(5.0);
    assert_eq!((log.take(), always.take(), runner.clock().frame_count()), (vec![], vec![], 1));
    runner.start();
    runner.frame(60.0);
    assert_eq!((log.take(), runner.clock().raw_delta()), (WITHOUT_TICK.into(), 0.0));
    runner.frame(60.01);
    assert_eq!(runner.game().tick_count(), 0, "the remainder from before the stop is gone");
}

#[test]
fn resuming_from_a_pause_keeps_the_remainder() {
    let (mut runner, ..) = traced(60);
    runner.run_for(0.01);
    runner.clock_mut().pause();
    play(&mut runner, 1.0, 60);
    runner.clock_mut().resume();
    runner.run_for(0.01);
    assert_eq!(runner.game().tick_count(), 1);
}

#[test]
fn two_single_frames_at_30_hz_run_the_phases_twice_and_one_tick() {
    let (mut runner, log, _) = traced(30);
    for expected in [&WITHOUT_TICK[..], &WITH_TICK] {
        runner.clock_mut().step_frame();
        play(&mut runner, 0.1, 240);
        assert_eq!(log.take(), expected);
        assert!(runner.clock().is_paused());
    }
}

#[test]
fn a_single_tick_is_one_tick_at_any_scale_and_keeps_alpha() {
    for scale in [0.0, 0.25, 16.0] {
        let (mut runner, log, _) = traced(30);
        runner.run_for(0.025);
        log.take();
        runner.clock_mut().set_scale(scale);
        runner.clock_mut().step_tick();
        play(&mut runner, 0.2, 24);
        assert_eq!((log.take(), runner.game().time().alpha), (WITH_TICK.into(), 0.75));
    }
}

#[test]
fn a_game_s_rate_cannot_change_once_it_is_built() {
    let mut runner = Runner::new(game_at(30, ()));
    runner.clock_mut().configure(Default::default()).unwrap();
    play(&mut runner, 1.0, 60);
    assert_eq!(runner.game().tick_count(), 30);
}

#[test]
fn no_frame_length_poisons_the_runner() {
    for bad in BAD_NUMBERS.map(f64::from).into_iter().chain([1e12, -1e12]) {
        let mut runner = Runner::new(Game::new(()));
        runner.run_for(bad);
        let before = runner.game().tick_count();
        play(&mut runner, 1.0, 60);
        assert_eq!((before <= 3, runner.game().tick_count() - before), (true, 60), "after {bad}");
    }
}

#[test]
fn a_game_stops_after_its_last_tick_even_in_mid_frame() {
    let mut runner = Runner::new(Game::new(()));
    runner.game_mut().stop_after(4);
    play(&mut runner, 1.0, 20);
    assert_eq!((runner.game().tick_count(), runner.game().is_finished()), (4, true));
}

#[test]
fn the_previous_frame_s_position_is_readable() {
    let (mut game, (log, writer)) = (Game::new((TileMap::default(), Visuals)), Log::pair());
    let ball = game.spawn((Body::at(Position::default()).moving(vec2(60.0, 0.0)), LastFrame::default()));
    game.on_post(move |frame| writer.push(frame.world.get::<&LastFrame>(ball).unwrap().position()));
    play(&mut Runner::new(game), 0.1, 30);
    assert_eq!(log.take(), [None, Some(Position::new(2.0, 0.0)), Some(Position::new(4.0, 0.0))]);
}
