use quadrille::{DeviceEvent, prelude::*};

use crate::support::*;

fn debugged() -> Runner {
    Runner::new(game_at(30, (TileMap::default(), DebugOverlay::default())))
}

/// Taps a key, and runs a few frames.
fn tap(runner: &mut Runner, key: Key) {
    send(runner, &[down(key), up(key)]);
    (0..3).for_each(|_| runner.run_for(0.0));
}

fn overlay(runner: &Runner) -> DebugOverlay {
    runner.game().cosmetics().get::<DebugOverlay>().clone()
}

#[test]
fn f3_toggles_quarter_speed_and_resumes_and_f4_toggles_the_pause() {
    let mut runner = debugged();
    // A game and the tool that hosts it may both add it.
    runner.game_mut().add(DebugOverlay::default());
    let states = [Key::F3, Key::F3, Key::F4, Key::F4, Key::F4, Key::F3].map(|key| {
        tap(&mut runner, key);
        (runner.clock().scale(), runner.clock().is_paused())
    });
    assert_eq!(states, [(0.25, false), (1.0, false), (1.0, true), (1.0, false), (1.0, true), (0.25, false)]);
}

#[test]
fn f5_steps_a_frame_and_f6_a_tick() {
    let mut runner = debugged();
    let ticks = [Key::F5, Key::F5, Key::F6, Key::F6].map(|key| {
        tap(&mut runner, key);
        play(&mut runner, 0.5, 60);
        runner.game().tick_count()
    });
    assert_eq!(ticks, [0, 1, 2, 3]);
}

#[test]
fn f1_shows_it_and_f2_toggles_hitboxes() {
    let mut runner = debugged();
    let states = [Key::F1, Key::F2, Key::F1].map(|key| {
        tap(&mut runner, key);
        (overlay(&runner).shown, overlay(&runner).hitboxes)
    });
    assert_eq!(states, [(true, true), (true, false), (false, false)]);
}

#[test]
fn a_click_inspects_the_smallest_body_under_it_even_when_frozen() {
    let mut runner = debugged();
    let [large, small] = [4.0, 1.0].map(|side| {
        runner.game_mut().spawn((Body::at(Position::default()).sized(side, side), Life::new(77)))
    });
    tap(&mut runner, Key::F1);
    tap(&mut runner, Key::F4);
    let inspected = [vec2(160.0, 85.0), vec2(160.0, 40.0), vec2(10.0, 10.0)].map(|point| {
        let click = Click::Left.into();
        send(
            &runner,
            &[DeviceEvent::PointerMoved(point), DeviceEvent::Pressed(click), DeviceEvent::Released(click)],
        );
        runner.run_for(TICK);
        overlay(&runner).inspected
    });
    assert_eq!(inspected, [Some(small), Some(large), None]);
    assert!(runner.game().inspect(small).iter().any(|(name, value)| name == "Life" && value.contains("77")));
}

#[test]
fn it_reads_out_the_clock_the_counts_and_each_system_s_time() {
    let mut runner = debugged();
    let entities = [(); 3].map(|()| runner.game_mut().spawn(()));
    play(&mut runner, 1.0, 50);
    assert!(DebugOverlay::readings(runner.game(), runner.clock()).starts_with("RUN    scale 1.00x"));
    runner.clock_mut().pause();
    runner.game_mut().edit(|tick| tick.commands.destroy(entities[0]));
    let readings = DebugOverlay::readings(runner.game(), runner.clock());
    for reading in ["FREEZE", "50.0 fps", "20.00 ms", "tick 30", "2 entities, 1 pending"] {
        assert!(readings.contains(reading), "{readings}");
    }
    thread_local!(static NOW: std::cell::Cell<f64> = Default::default());
    let game = runner.game_mut();
    game.profile(Some(|| NOW.get()));
    game.on_fixed(|_| NOW.set(NOW.get() + 0.5)).named("slow");
    game.tick();
    assert_eq!(game.systems().find(|system| system.name == "slow").unwrap().seconds, 0.5);
}
