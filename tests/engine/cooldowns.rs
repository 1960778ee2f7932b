//! Cooldowns and timers, on game time and on real time.

use quadrille::{RealCooldowns, Rng, prelude::*};

use crate::support::*;

fn started() -> Cooldowns {
    let mut cooldowns = Cooldowns::default();
    cooldowns.advance(TickRate::HZ_60);
    cooldowns
}

#[test]
fn a_cooldown_of_n_ticks_is_on_for_n_and_then_gives_one_notice() {
    let mut game = Game::new(());
    let hero = game.spawn((Cooldowns::default(),));
    in_tick(&mut game, 3, move |tick| component::<Cooldowns>(tick, hero).set("dash", 0.05));
    let on = ticks_when(&mut game, move |tick| component::<Cooldowns>(tick, hero).has("dash"));
    let ended = ticks_when(&mut game, move |tick| component::<Cooldowns>(tick, hero).ended("dash"));
    run_ticks(&mut game, 20);
    assert_eq!((on.take(), ended.take()), (vec![3, 4, 5], vec![6]));
}

#[test]
fn a_gun_on_a_tenth_of_a_second_fires_ten_times_a_second_at_any_rates() {
    for (hz, fps) in [30, 50, 60, 120].into_iter().flat_map(|hz| FRAME_RATES.map(|fps| (hz, fps))) {
        let mut game = game_at(hz, ());
        let gun = game.spawn((Cooldowns::default(),));
        let shots =
            ticks_when(&mut game, move |tick| !component::<Cooldowns>(tick, gun).has_else_set("gun", 0.1));
        let mut runner = Runner::new(game);
        let mut settings = runner.clock().settings();
        settings.max_ticks_per_frame = 8;
        runner.clock_mut().configure(settings).unwrap();
        play(&mut runner, 3.0, fps);
        assert_eq!(shots.take().len(), 30, "{hz} Hz at {fps} fps");
    }
}

#[test]
fn seconds_round_to_the_nearest_tick_from_one_up_to_a_day() {
    let day = 86_400 * 60;
    let cases = [(0.04, 2), (0.045, 3), (0.001, 1), (0.0, 1), (-5.0, 1), (f32::NAN, 1), (f32::INFINITY, day)];
    for (seconds, ticks) in cases {
        // The first has yet to learn its game's rate.
        for mut cooldowns in [Cooldowns::default(), started()].map(|cooldowns| cooldowns.with("a", seconds)) {
            let lasted = (1..).find(|_| {
                cooldowns.advance(TickRate::HZ_60);
                !cooldowns.has("a")
            });
            assert_eq!(lasted, Some(ticks), "{seconds} s");
        }
    }
}

#[test]
fn cooldowns_agree_with_plain_counters_whatever_is_done_to_them() {
    const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
    for seed in 0..20 {
        let (mut rng, mut cooldowns) = (Rng::new(seed), started());
        let (mut left, mut length, mut ended) = ([0; 6], [1; 6], [false; 6]);
        for _ in 0..1000 {
            let (at, ticks) = (rng.int(0..6) as usize, rng.int(1..6));
            let (name, seconds, was_on) = (NAMES[at], ticks as f32 / 60.0, left[at] > 0);
            let (mut set, mut stop) = (false, false);
            match rng.int(0..8) {
                0 => (set, ()) = (true, cooldowns.set(name, seconds)),
                1 => (set, ()) = (ticks > left[at], cooldowns.extend(name, seconds)),
                2 => (set, ()) = (!was_on, assert_eq!(cooldowns.has_else_set(name, seconds), was_on)),
                3 => (stop, ()) = (true, assert_eq!(cooldowns.take(name), was_on)),
                4 => (stop, ()) = (true, cooldowns.unset(name)),
                _ => {
                    cooldowns.advance(TickRate::HZ_60);
                    (ended, left) = (left.map(|left| left == 1), left.map(|left| (left - 1).max(0)));
                }
            }
            if set || stop {
                (left[at], length[at]) = (if set { ticks } else { 0 }, ticks);
            }
            for (at, name) in NAMES.into_iter().enumerate() {
                assert_eq!((cooldowns.has(name), cooldowns.ended(name)), (left[at] > 0, ended[at]));
                assert_eq!(cooldowns.remaining(name), left[at] as f32 / 60.0);
                assert_eq!(cooldowns.ratio(name), left[at] as f32 / length[at] as f32);
            }
        }
    }
}

#[test]
fn a_cooldown_that_ends_just_before_a_pause_completes_once() {
    for ticks_before_pause in 4..8 {
        let mut game = Game::new(());
        let hero = game.spawn((Cooldowns::default().with("dash", 0.1),));
        let ended = ticks_when(&mut game, move |tick| component::<Cooldowns>(tick, hero).ended("dash"));
        let mut runner = Runner::new(game);
        for frames in [ticks_before_pause, 100, 20] {
            play(&mut runner, f64::from(frames) * TICK, 60);
            runner.clock_mut().toggle_pause();
        }
        assert_eq!(ended.take(), [5]);
    }
}

#[test]
fn a_real_cooldown_runs_through_pause_and_slow_motion_and_ends_once() {
    for (fps, paused) in FRAME_RATES.into_iter().flat_map(|fps| [(fps, true), (fps, false)]) {
        let (mut game, (ends, writer)) = (Game::new(()), Log::pair());
        let toast = game.spawn((RealCooldowns::real_time().with("show", 0.499),));
        game.on_frame(move |frame| {
            let ended = frame.world.get::<&RealCooldowns>(toast).unwrap().ended("show");
            writer.extend(ended.then_some(frame.time().frame_count));
        })
        .always();
        let mut runner = Runner::new(game);
        if paused {
            runner.clock_mut().pause()
        } else {
            runner.clock_mut().set_scale(0.1)
        }
        play(&mut runner, 1.0, fps);
        assert_eq!(ends.take(), [u64::from(fps / 2)]);
    }
}

#[test]
fn timers_on_game_time_fire_once_or_repeat_until_cancelled() {
    let mut game = Game::new(());
    let (once, every, never) = game.edit(|tick| {
        (tick.timers.after("once", 0.05), tick.timers.every("every", 0.1), tick.timers.after("never", 1.0))
    });
    let logs =
        ["once", "every", "never"].map(|name| ticks_when(&mut game, move |tick| tick.timers.fired(name)));
    in_tick(&mut game, 20, move |tick| {
        assert_eq!(
            [once, every, never, never].map(|timer| tick.timers.cancel(timer)),
            [false, true, true, false]
        );
    });
    let mut runner = Runner::new(game);
    for seconds in [0.1, 5.0, 2.0] {
        play(&mut runner, seconds, 60);
        runner.clock_mut().toggle_pause();
    }
    assert_eq!(logs.map(|log| log.take()), [&[2][..], &[5, 11, 17], &[]]);
}

#[test]
fn timers_on_real_time_run_in_pause_and_lose_no_period() {
    for fps in FRAME_RATES {
        let (mut game, (fired, writer)) = (Game::new(()), Log::pair());
        game.real_timers().every("blink", 0.01);
        game.real_timers().after("hide", 0.5);
        let cancelled = game.real_timers().after("hide", 0.7);
        game.real_timers().cancel(cancelled);
        game.on_pre(move |frame| {
            writer.push((frame.timers.times_fired("blink"), frame.timers.fired("hide")))
        })
        .always();
        let mut runner = Runner::new(game);
        runner.clock_mut().pause();
        play(&mut runner, 2.0, fps);
        let fired = fired.take();
        assert_eq!(fired.iter().map(|(blinks, _)| blinks).sum::<u32>(), 200);
        assert!((1..).zip(fired).all(|(frame, (_, hidden))| hidden == (frame == fps / 2)));
    }
}

#[test]
fn a_timer_of_no_length_fires_every_tick_and_an_endless_one_lasts_a_day() {
    for bad in BAD_NUMBERS {
        let mut game = Game::new(());
        game.edit(|tick| tick.timers.every("bad", bad));
        game.real_timers().every("bad", bad);
        let fired = ticks_when(&mut game, |tick| tick.timers.fired("bad"));
        let mut runner = Runner::new(game);
        play(&mut runner, 1.0, 60);
        let endless = bad > 1.0;
        assert_eq!(fired.take().len(), if endless { 0 } else { 60 });
        assert_eq!(runner.game_mut().real_timers().fired("bad"), !endless);
    }
}
