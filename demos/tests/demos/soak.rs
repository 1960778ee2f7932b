//! Long play with everything happening at random. Two simulated hours of each game:
//! `cargo test --test demos soak -- --ignored --nocapture`.

use allocation_counter::measure;
use quadrille::{Control, DeviceEvent, DrawList, Rng, prelude::*};
use quadrille_demos::{Options, Pilot, arena, horde, lab, platformer, quest};

use crate::support::{played_by, send};

/// Memory is read this many times in a run.
const READINGS: u64 = 8;
/// Pools and lists grow to the busiest moment so far, which a later one may beat.
const SLACK_BYTES: i64 = 64 << 10;
/// With the history and every scene.
const PEAK_BYTES: i64 = 16 << 20;
/// What the history may take. Only the horde's snapshots are large enough to fill it.
const HISTORY_BYTES: usize = 64 << 20;
const PLAY_KEYS: [Key; 7] = [Key::Left, Key::Right, Key::Right, Key::Up, Key::Down, Key::Space, Key::Space];
/// The menu, the AI's turn, and the overlay's freezing, stepping and rewinding.
const OTHER_KEYS: [Key; 9] =
    [Key::Escape, Key::Enter, Key::Tab, Key::F1, Key::F3, Key::F4, Key::F6, Key::F7, Key::F8];

type Build = fn(&Options) -> Game;
const PLATFORMER: Build = |options| platformer::game(&Default::default(), options).unwrap();
const ARENA: Build = |options| arena::game(&Default::default(), options).unwrap();
const QUEST: Build = |options| quest::game(&Default::default(), options).unwrap();
const HORDE: Build = |options| horde::game(&horde::Args { entities: 300 }, options).unwrap();

#[derive(Debug, Default)]
struct Counts {
    frames: u64,
    ticks: u64,
    quads: u64,
    pauses: u32,
    hitches: u32,
    scales: u32,
    scenes: u32,
    rewinds: u32,
}

struct Soak {
    runner: Runner,
    list: DrawList,
    rng: Rng,
    fps: f64,
    counts: Counts,
}

impl Soak {
    fn new(build: Build, seed: u64) -> Self {
        let mut game = build(&Options { seed, ..played_by(Pilot::Player) });
        game.add(DebugOverlay::default());
        let (runner, rng) = (Runner::new(game), Rng::new(seed));
        Self { runner, list: DrawList::default(), rng, fps: 60.0, counts: Counts::default() }
    }

    fn bottom(&mut self) -> &mut Game {
        self.runner.games_mut().next().unwrap()
    }

    /// True about once in this many seconds.
    fn every(&mut self, seconds: f64) -> bool {
        self.rng.chance((seconds * self.fps).recip() as f32)
    }

    fn touch_devices(&mut self) {
        let point = vec2(self.rng.float(-50.0..1400.0), self.rng.float(-50.0..800.0));
        let key = Control::from(*self.rng.pick(&PLAY_KEYS).unwrap());
        let other = Control::from(*self.rng.pick(&OTHER_KEYS).unwrap());
        let finger = self.rng.bits() % 3;
        for (seconds, events) in [
            (0.2, &[DeviceEvent::Pressed(key)][..]),
            (0.2, &[DeviceEvent::Released(key)]),
            (0.1, &[DeviceEvent::PointerMoved(point)]),
            (1.0, &[DeviceEvent::Touch(finger, Some(point))]),
            (1.0, &[DeviceEvent::Touch(finger, None)]),
            (3.0, &[DeviceEvent::Pressed(other), DeviceEvent::Released(other)]),
            (20.0, &[DeviceEvent::FocusLost]),
        ] {
            if self.every(seconds) {
                events.iter().for_each(|event| send(&mut self.runner, *event));
            }
        }
        if self.every(20.0) {
            let (size, dpi) = (point.max(Vec2::ZERO), self.rng.float(1.0..3.0));
            self.runner.game().cosmetics().get_mut::<GameCamera>().set_window(size, dpi);
            send(&mut self.runner, DeviceEvent::Resized(size));
        }
    }

    fn meddle_with_time(&mut self) {
        if self.every(10.0) {
            self.runner.clock_mut().pause();
            self.counts.pauses += 1;
        } else if self.every(0.5) {
            self.runner.clock_mut().resume();
        }
        if self.every(8.0) {
            let scale = *self.rng.pick(&[0.0, 0.1, 0.5, 1.0, 1.0, 1.0, 2.0, 4.0, 16.0]).unwrap();
            self.runner.clock_mut().set_scale(scale);
            self.fps = *self.rng.pick(&[24.0, 30.0, 60.0, 60.0, 144.0]).unwrap();
            self.counts.scales += 1;
        }
        if self.every(10.0) {
            let (now, back) = (self.bottom().tick_count(), self.rng.bits() % 300);
            self.counts.rewinds += u32::from(self.bottom().seek(now.saturating_sub(back)) < now);
        }
    }

    fn change_scenes(&mut self) {
        let covered = self.runner.games_mut().count() > 1;
        if self.every(if covered { 1.0 } else { 15.0 }) {
            let other = || lab::game(&Options::default()).unwrap();
            match (covered, self.rng.chance(0.2)) {
                (false, _) => self.runner.scenes().push(other()),
                (true, true) => self.runner.scenes().replace(other()),
                // The menu may close itself in this frame too, and then the game exits and enters again.
                (true, false) => self.runner.scenes().pop(),
            }
            self.counts.scenes += 1;
        }
    }

    fn frame(&mut self) {
        self.touch_devices();
        self.meddle_with_time();
        self.change_scenes();
        let hitch = self.every(10.0);
        let seconds =
            if hitch { self.rng.float(0.1..60.0) } else { self.rng.float(0.8..1.2) / self.fps as f32 };
        let before = self.bottom().tick_count();
        self.runner.run_for(seconds.into());
        // Escape and the menu can quit.
        self.runner.start();
        for game in self.runner.games_mut() {
            self.list.build(game);
            self.counts.quads += self.list.quads().count() as u64;
        }
        self.counts.ticks += self.bottom().tick_count().saturating_sub(before);
        self.counts.frames += 1;
        self.counts.hitches += u32::from(hitch);
    }

    /// Drops what depends on the moment, so that readings compare: the AI's plans, the other scenes and the history.
    fn settle(&mut self) {
        let timeline = self.bottom().timeline();
        assert_eq!((timeline.history_problem(), timeline.error().map(ToString::to_string)), (None, None));
        assert!(timeline.reach().is_some_and(|reach| reach.end() - reach.start() <= 31 * 60));
        *self.bottom().cosmetics().get_mut::<Pilot>() = Pilot::Player;
        self.runner.run_for(0.0);
        while self.runner.games_mut().count() > 1 {
            self.runner.scenes().pop();
            self.runner.run_for(0.0);
            self.runner.start();
        }
        self.bottom().keep_history(30.0, HISTORY_BYTES);
        // The list keeps those scenes' pictures until they have gone undrawn for over a thousand frames.
        (0..1300).for_each(|_| self.list.build(self.runner.game()));
    }

    /// Plays until the game itself has run this long, and returns how many more bytes it holds in the last quarter
    /// than in the second.
    fn growth(mut self, minutes: u64) -> i64 {
        let (mut held, mut settled, mut peaks) = (0, Vec::new(), Vec::new());
        for reading in 1..=READINGS {
            let used = measure(|| {
                while self.counts.ticks < minutes * 3600 * reading / READINGS {
                    self.frame();
                }
                self.settle();
            });
            peaks.push(held + used.bytes_max as i64);
            held += used.bytes_current;
            settled.push(held);
        }
        let name = self.bottom().id().to_owned();
        println!("{name}: {:?}\nbytes held: {settled:?}\npeaks: {peaks:?}", self.counts);
        let Counts { frames, quads, pauses, hitches, scales, scenes, rewinds, .. } = self.counts;
        assert!(quads > frames && [pauses, hitches, scales, scenes, rewinds].iter().all(|count| *count >= 3));
        let limit = PEAK_BYTES + if name == "horde" { HISTORY_BYTES as i64 } else { 0 };
        assert!(peaks.iter().all(|peak| *peak < limit));
        settled[6].min(settled[7]) - settled[2].min(settled[3])
    }
}

fn stays_flat(build: Build, minutes: u64) {
    let growth = Soak::new(build, 1).growth(minutes);
    assert!(growth < SLACK_BYTES, "it grew by {growth} bytes");
}

#[test]
fn minutes_of_the_platformer_keep_memory_flat() {
    stays_flat(PLATFORMER, 6);
}

#[test]
fn minutes_of_the_quest_keep_memory_flat() {
    stays_flat(QUEST, 3);
}

/// Or the history would overrun its budget.
#[test]
fn a_snapshot_of_the_horde_counts_its_flow_field() {
    let mut game = HORDE(&played_by(Pilot::Ai));
    (0..60).for_each(|_| game.tick());
    let mut snapshot = None;
    let held = measure(|| snapshot = game.snapshot().ok()).bytes_current as f64;
    let counted = snapshot.unwrap().bytes() as f64;
    assert!((1.0..1.5).contains(&(counted / held)), "it counts {counted} bytes of {held}");
}

#[test]
fn a_leak_of_sixteen_bytes_a_tick_is_noticed() {
    let leaky: Build = |options| {
        let mut game = PLATFORMER(options);
        game.on_fixed(|_| _ = std::hint::black_box(Box::leak(Box::new([0_u8; 16]))));
        game
    };
    assert!(Soak::new(leaky, 1).growth(6) > SLACK_BYTES);
}

#[test]
#[ignore = "takes a minute or two"]
fn two_hours_of_the_platformer_keep_memory_flat() {
    stays_flat(PLATFORMER, 120);
}

#[test]
#[ignore = "takes a minute or two"]
fn two_hours_of_the_arena_keep_memory_flat() {
    stays_flat(ARENA, 120);
}

#[test]
#[ignore = "takes a minute or two"]
fn two_hours_of_the_quest_keep_memory_flat() {
    stays_flat(QUEST, 120);
}

#[test]
#[ignore = "takes a minute or two"]
fn two_hours_of_the_horde_keep_memory_flat() {
    stays_flat(HORDE, 120);
}
