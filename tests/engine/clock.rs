use quadrille::{Clock, ClockSettings, Rng, SteadyTime, TickRate};

use crate::support::*;

fn settings(change: impl FnOnce(&mut ClockSettings)) -> ClockSettings {
    let mut settings = ClockSettings::default();
    change(&mut settings);
    settings
}

/// Aligned at time 0.
fn clock_with(change: impl FnOnce(&mut ClockSettings)) -> Clock {
    let mut clock = Clock::new(settings(change)).unwrap();
    clock.advance(0.0);
    clock
}

fn clock() -> Clock {
    clock_with(|_| {})
}

fn ticks_at(clock: &mut Clock, timestamp: f64) -> u32 {
    clock.advance(timestamp);
    clock.take_ticks()
}

fn deltas(clock: &Clock) -> [f64; 3] {
    [clock.raw_delta(), clock.real_dt(), clock.dt()]
}

fn totals(clock: &Clock) -> (f64, f64, u64) {
    (clock.real_elapsed(), clock.elapsed(), clock.frame_count())
}

#[test]
fn the_defaults_are_the_documented_ones() {
    let s = Clock::default().settings();
    assert_eq!([s.max_delta, s.scale, s.min_scale, s.max_scale, s.fps_window], [0.05, 1.0, 0.0, 16.0, 0.5]);
    assert_eq!((s.rate.hz(), s.max_ticks_per_frame, s.scale_tick_cap), (60, 5, false));
}

#[test]
fn the_first_timestamp_only_aligns() {
    let mut clock = Clock::default();
    assert_eq!((ticks_at(&mut clock, 500.0), deltas(&clock), totals(&clock)), (0, [0.0; 3], (0.0, 0.0, 0)));
    clock.advance(500.01);
    assert_eq!((deltas(&clock), totals(&clock)), ([0.01; 3], (0.01, 0.01, 1)));
}

#[test]
fn a_timestamp_that_goes_back_gives_an_empty_frame() {
    let mut clock = clock();
    clock.advance(-3.0);
    assert_eq!((deltas(&clock), clock.frame_count()), ([0.0; 3], 1));
    clock.advance(-2.99);
    assert_eq!(deltas(&clock), [0.01; 3]);
}

#[test]
fn the_clamp_comes_before_the_scale() {
    let mut clock = clock();
    clock.set_scale(16.0);
    clock.advance(2.0);
    assert_eq!(deltas(&clock), [2.0, 0.05, 0.8]);
}

#[test]
fn in_pause_real_time_runs_on_and_the_remainder_waits() {
    let mut clock = clock();
    assert_eq!(ticks_at(&mut clock, 0.025), 1);
    clock.pause();
    assert_eq!(deltas(&clock), [0.025; 3], "pausing touches only the flag");
    assert_eq!((ticks_at(&mut clock, 0.065), deltas(&clock)), (0, [0.04, 0.04, 0.0]));
    assert_eq!((totals(&clock), clock.alpha()), ((0.065, 0.025, 2), 0.5));
    clock.toggle_pause();
    assert_eq!((clock.is_paused(), clock.alpha()), (false, 0.5));
    assert_eq!(ticks_at(&mut clock, 0.065 + TICK / 2.0), 1);
}

#[test]
fn fps_is_that_of_the_last_full_window_of_raw_time() {
    let mut clock = clock();
    let readings = [0.2, 0.4, 0.6, 0.85, 1.1].map(|now| {
        clock.advance(now);
        (clock.fps() * 1e6).round() / 1e6
    });
    assert_eq!(readings, [0.0, 0.0, 5.0, 5.0, 4.0]);
}

#[test]
fn the_scale_is_clamped_and_one_that_is_not_finite_gives_the_configured_one() {
    let mut clock = clock_with(|settings| settings.scale = 2.0);
    let scales = [99.0, f64::NAN, -1.0, f64::INFINITY, 0.5, f64::NEG_INFINITY].map(|scale| {
        clock.set_scale(scale);
        clock.scale()
    });
    assert_eq!(scales, [16.0, 2.0, 0.0, 2.0, 0.5, 2.0]);
}

#[test]
fn every_setting_can_change_while_running() {
    let mut clock = clock();
    clock.set_scale(8.0);
    let new = settings(|s| {
        (s.max_delta, s.max_scale, s.rate, s.max_ticks_per_frame, s.fps_window) =
            (0.1, 2.0, TickRate::HZ_30, 4, 0.25);
    });
    clock.configure(new).unwrap();
    assert_eq!((ticks_at(&mut clock, 0.25), deltas(&clock), clock.fps()), (4, [0.25, 0.1, 0.2], 4.0));
    assert_eq!(ticks_at(&mut clock, 0.3), 3);
}

#[test]
fn a_bad_setting_is_an_error_that_names_it_and_changes_nothing() {
    let bad = [
        ("scale", settings(|s| s.scale = 99.0)),
        ("max_delta", settings(|s| s.max_delta = f64::NAN)),
        ("max_scale", settings(|s| s.max_scale = f64::INFINITY)),
        ("min_scale", settings(|s| s.min_scale = -1.0)),
        ("max_ticks_per_frame", settings(|s| s.max_ticks_per_frame = 0)),
        ("fps_window", settings(|s| s.fps_window = 0.0)),
    ];
    for (name, settings) in bad {
        assert!(Clock::new(settings).unwrap_err().to_string().starts_with(name));
        let mut clock = clock();
        assert!(clock.configure(settings).is_err() && clock.settings() == ClockSettings::default());
    }
    assert_eq!(TickRate::new(1001).unwrap_err().to_string(), "tick rate is 1001, but must be from 1 to 1000");
}

#[test]
fn begin_clears_the_frame_and_keeps_the_counters() {
    let mut clock = clock();
    clock.set_scale(0.5);
    clock.advance(0.4);
    clock.pause();
    clock.begin(100.0);
    assert_eq!((deltas(&clock), clock.alpha(), clock.take_ticks()), ([0.0; 3], 0.0, 0));
    assert_eq!((totals(&clock), clock.scale(), clock.is_paused()), ((0.05, 0.025, 1), 0.5, true));
    clock.advance(100.1);
    assert_eq!((clock.raw_delta(), clock.fps()), (0.1, 4.0), "the fps window carries on");
}

#[test]
fn reset_starts_afresh_and_is_aligned_if_given_a_timestamp() {
    for (timestamp, frames) in [(None, 0), (Some(7.0), 1)] {
        let mut clock = clock_with(|settings| settings.scale = 2.0);
        clock.set_scale(3.0);
        clock.advance(1.0);
        clock.pause();
        clock.reset(timestamp);
        assert_eq!((totals(&clock), clock.scale(), clock.is_paused()), ((0.0, 0.0, 0), 2.0, false));
        assert_eq!((clock.fps(), clock.alpha(), clock.dropped()), (0.0, 0.0, 0.0));
        clock.advance(7.01);
        assert_eq!((clock.frame_count(), clock.raw_delta()), (frames, 0.01 * frames as f64));
    }
}

#[test]
fn an_outside_clock_can_set_the_last_timestamp() {
    let mut clock = clock();
    clock.advance(0.01);
    clock.set_last_timestamp(50.0);
    clock.advance(50.02);
    assert_eq!((clock.raw_delta(), totals(&clock)), (0.02, (0.03, 0.03, 2)));
}

#[test]
fn no_timestamp_poisons_it() {
    let calls: [fn(&mut Clock, f64); 4] =
        [Clock::advance, Clock::begin, Clock::set_last_timestamp, |clock, time| clock.reset(Some(time))];
    for (bad, call) in BAD_NUMBERS.into_iter().flat_map(|bad| calls.map(|call| (bad, call))) {
        let mut clock = clock();
        call(&mut clock, bad.into());
        ticks_at(&mut clock, 1.0);
        let ticks: u32 = (1..=120).map(|frame| ticks_at(&mut clock, 1.0 + f64::from(frame) * TICK)).sum();
        assert_eq!(ticks, 120, "after {bad}");
        assert_near(clock.fps(), 60.0, 1e-3);
        assert_near(clock.elapsed(), 2.05, 0.051);
    }
}

#[test]
fn a_display_at_the_tick_rate_gets_one_tick_every_frame_even_after_days() {
    for (hz, start) in [(60, 0.0), (60, 86_400.0), (50, 1e6), (144, 12.345), (997, 864_000.0)] {
        let mut clock = clock_with(|settings| settings.rate = TickRate::new(hz).unwrap());
        clock.begin(start);
        for frame in 1..=20_000 {
            assert_eq!(ticks_at(&mut clock, start + f64::from(frame) / f64::from(hz)), 1, "{hz} Hz, {frame}");
            assert_near(clock.dt(), 1.0 / f64::from(hz), 1e-6);
        }
    }
}

#[test]
fn three_days_of_frames_lose_no_tick() {
    let mut clock = clock_with(|settings| settings.rate = TickRate::new(70).unwrap());
    let ticks: u32 = (1..=3 * 86_400 * 21).map(|frame| ticks_at(&mut clock, f64::from(frame) / 21.0)).sum();
    assert_eq!((ticks, clock.elapsed()), (3 * 86_400 * 70, 3.0 * 86_400.0));
}

#[test]
fn a_full_accumulator_yields_all_its_ticks_at_any_rate() {
    for hz in 7..=1000 {
        let mut clock = clock_with(|settings| settings.rate = TickRate::new(hz).unwrap());
        clock.set_scale(16.0);
        assert_eq!((ticks_at(&mut clock, 1.0), clock.alpha()), (5, 0.0), "{hz} Hz");
    }
}

#[test]
fn a_long_frame_starts_no_spiral_of_catching_up() {
    let mut clock = clock();
    assert_eq!([ticks_at(&mut clock, 2.0), ticks_at(&mut clock, 2.0 + TICK)], [3, 1]);
}

#[test]
fn dropped_time_is_reported_and_a_scaled_cap_drops_none() {
    for (scaled, simulated) in [(false, 50), (true, 160)] {
        let mut clock = clock_with(|settings| settings.scale_tick_cap = scaled);
        clock.set_scale(16.0);
        let ticks: u32 = (1..=600).map(|frame| ticks_at(&mut clock, f64::from(frame) * TICK)).sum();
        assert_eq!(ticks, simulated * 60);
        assert_near(clock.elapsed(), 160, 1e-5);
        assert_near(clock.dropped(), 160 - simulated, 1e-5);
    }
}

#[test]
fn all_game_time_is_simulated_dropped_or_waiting_in_alpha() {
    let (mut rng, mut clock, mut now, mut ticks) = (Rng::new(1), clock(), 0.0, 0);
    for _ in 0..20_000 {
        match rng.int(0..40) {
            0 => clock.toggle_pause(),
            1 => clock.set_scale(rng.float(-1.0..5.0).into()),
            2 => clock.step_frame(),
            3 => clock.step_tick(),
            4..8 => clock.resume(),
            _ => {}
        }
        now += f64::from(rng.float(-0.005..0.07));
        ticks += ticks_at(&mut clock, now);
        assert!((0.0..1.0).contains(&clock.alpha()));
        assert_near(
            (f64::from(ticks) + f64::from(clock.alpha())) * TICK + clock.dropped(),
            clock.elapsed(),
            2e-5,
        );
    }
}

#[test]
fn steadied_timestamps_of_whole_milliseconds_give_one_tick_a_frame() {
    for start in [0.0, 0.0004, 123.4567] {
        let (mut steady, mut clock) = (SteadyTime::default(), Clock::default());
        for frame in 0..20_000 {
            let read = ((start + f64::from(frame) * TICK) * 1e3).floor() / 1e3;
            assert_eq!(ticks_at(&mut clock, steady.filter(read)), u32::from(frame > 0), "frame {frame}");
        }
    }
}

#[test]
fn steadied_timestamps_never_drift_or_go_back() {
    let mut rng = Rng::new(2);
    for hz in [24.0, 59.94, 60.0, 60.5, 85.0, 144.0, 1000.0] {
        let (mut steady, mut now, mut last) = (SteadyTime::default(), 0.0, f64::MIN);
        for _ in 0..10_000 {
            now += if rng.chance(0.002) { 0.3 } else { 1.0 / hz };
            let read = now + f64::from(rng.float(0.0..0.0009));
            let time = steady.filter(read);
            assert_near(time, read, 0.004);
            assert!(time >= std::mem::replace(&mut last, time), "{hz} Hz");
        }
    }
}

#[test]
fn no_timestamp_poisons_the_steadying() {
    for bad in BAD_NUMBERS {
        let mut steady = SteadyTime::default();
        let times = [5.0, bad.into(), 6.0, 6.017].map(|time| steady.filter(time));
        assert_eq!(times[2], 6.0);
        assert_near(times[3], 6.017, 0.002);
    }
}

#[test]
fn a_timestamp_that_is_not_finite_costs_no_time() {
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut clock = Clock::default();
        [10.0, bad, 10.02].into_iter().for_each(|now| clock.advance(now));
        assert_eq!((clock.raw_delta(), clock.elapsed()), (0.02, 0.02));
    }
}
