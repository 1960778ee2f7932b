//! The debug overlay's keys and bar for moving through time: rewinding live play, and watching a replay.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use quadrille_ecs::{Frame, Game, TickRate};

use super::panel::{ACCENT, PANEL, TEXT, notice};
use crate::{Canvas, Click, Devices, Key, TextStyle};

const HISTORY_SECONDS: f32 = 30.0;
const HISTORY_BYTES: usize = 64 << 20;
const REPLAY_KEYS: &str = "Space pause  Left/Right seek  Up/Down speed  Home start";
/// A held key scrubs at real speed at first, and gains this much speed each second.
const ACCELERATION: f32 = 2.0;
const SLOWEST: f64 = 0.125;
const TRACK: u32 = 0x47_55_69;

#[derive(Default)]
struct Transport {
    scrub: Option<Scrub>,
    /// The panel's corners as it was last drawn, and the ends of its bar, in shares of the window.
    hit_area: Option<(Vec2, Vec2, [f32; 2])>,
}

/// A key or the mouse button, held.
struct Scrub {
    /// In ticks, with the fraction that short frames add up to.
    position: f64,
    seconds: f32,
    dragging: bool,
    was_paused: bool,
}

pub(super) fn install(game: &mut Game) {
    game.insert_cosmetic(Transport::default()).keep_history(HISTORY_SECONDS, HISTORY_BYTES);
    game.on_pre(read_replay_keys).named("replay_keys").always();
    game.on_pre(scrub).always();
}

fn read_replay_keys(frame: &mut Frame<'_>) {
    if frame.timeline().replay().is_none() {
        return;
    }
    let keys = [Key::Space, Key::Up, Key::Down, Key::Home];
    let [pause, faster, slower, home] = keys.map(|key| frame.cosmetics.get::<Devices>().pressed(key));
    if pause {
        frame.clock.toggle_pause();
    }
    if faster != slower {
        frame.clock.set_scale((frame.clock.scale() * if faster { 2.0 } else { 0.5 }).max(SLOWEST));
    }
    if home {
        frame.seek(0);
    }
}

fn scrub(frame: &mut Frame<'_>) {
    let (time, reach, watching) =
        (frame.time(), frame.timeline().reach(), frame.timeline().replay().is_some());
    let (devices, mut transport) = (frame.cosmetics.get::<Devices>(), frame.cosmetics.get_mut::<Transport>());
    let down = |key| devices.held(key) || devices.pressed(key);
    let [back, forward] = [(Key::F7, Key::Left), (Key::F8, Key::Right)]
        .map(|(key, arrow)| down(key) || watching && down(arrow));
    let dragged = dragged_to(&transport, &devices);
    if !back && !forward && dragged.is_none() {
        if transport.scrub.take().is_some_and(|scrub| !scrub.was_paused) {
            frame.clock.resume();
        }
        return;
    }
    let (position, was_paused) = (time.tick_count as f64, frame.clock.is_paused());
    let scrub = transport.scrub.get_or_insert(Scrub { position, seconds: 0.0, dragging: false, was_paused });
    // With nowhere to go, the bar only says why.
    let Some(reach) = reach else { return scrub.was_paused = true };
    frame.clock.pause();
    // This frame's ticks were due before the pause, and would start a new future if they came after a seek.
    if !time.paused {
        return;
    }
    let (first, last) = (*reach.start() as f64, *reach.end() as f64);
    let ticks = time.real_dt * time.rate.hz() as f32 * (1.0 + ACCELERATION * scrub.seconds);
    let scrubbed = scrub.position + f64::from(ticks * (f32::from(forward) - f32::from(back)));
    scrub.position = dragged.map_or(scrubbed, |share| first + (last - first) * share).clamp(first, last);
    (scrub.seconds, scrub.dragging) = (scrub.seconds + time.real_dt, dragged.is_some());
    let tick_count = scrub.position.round() as u64;
    drop((devices, transport));
    frame.seek(tick_count);
}

/// How far along the bar the mouse holds it, if it does.
fn dragged_to(transport: &Transport, devices: &Devices) -> Option<f64> {
    let (min, max, [left, right]) = transport.hit_area?;
    let point = devices.pointer()? / devices.state.window;
    let on_it = point.cmpge(min).all() && point.cmple(max).all();
    let holding = transport.scrub.as_ref().is_some_and(|scrub| scrub.dragging || on_it);
    let grabs = on_it && devices.pressed(Click::Left) || holding && devices.held(Click::Left);
    grabs.then(|| ((point.x - left) / (right - left)).into())
}

/// `margin` is the room to leave under it.
pub(super) fn draw_bar(canvas: &mut Canvas<'_>, margin: f32) {
    let (game, size) = (canvas.game, canvas.size());
    let (timeline, mut transport) = (game.timeline(), game.cosmetics().get_mut::<Transport>());
    transport.hit_area = None;
    if timeline.replay().is_none() && transport.scrub.is_none() {
        return;
    }
    let Some(reach) = timeline.reach() else {
        let cause = timeline.history_problem().unwrap_or("this game keeps no history");
        return notice(canvas, &format!("No rewind: {cause}"));
    };
    let (status, keys) = captions(canvas, &reach);
    let extent = vec2(TextStyle::new(TEXT).measure(REPLAY_KEYS).x + 16.0, 40.0);
    let corner = vec2((size.x - extent.x) / 2.0, size.y - extent.y - margin).floor();
    let (bar, length) = (corner + vec2(8.0, 17.0), extent.x - 16.0);
    let done =
        game.tick_count().saturating_sub(*reach.start()) as f32 / (reach.end() - reach.start()).max(1) as f32;
    canvas.rectangle(corner, extent, PANEL);
    canvas.rectangle(bar, vec2(length, 4.0), TRACK);
    canvas.rectangle(bar, vec2(length * done, 4.0), ACCENT);
    canvas.rectangle(bar + vec2(length * done - 1.0, -2.0), vec2(3.0, 8.0), TEXT);
    canvas.text(&status, corner + vec2(8.0, 5.0), ACCENT);
    let tick = format!("tick {}", game.tick_count());
    canvas.text(&tick, corner + vec2(extent.x - 8.0, 5.0), TextStyle::new(TEXT).right_aligned());
    canvas.text(keys, corner + vec2(extent.x / 2.0, 28.0), TextStyle::new(TEXT).centered());
    transport.hit_area =
        Some((corner / size, (corner + extent) / size, [bar.x, bar.x + length].map(|x| x / size.x)));
    if let Some(error) = timeline.error().filter(|_| game.is_finished()) {
        notice(canvas, &error.to_string());
    }
}

fn captions(canvas: &Canvas<'_>, reach: &RangeInclusive<u64>) -> (String, &'static str) {
    let (now, rate) = (canvas.game.tick_count(), canvas.game.rate());
    let Some(replay) = canvas.game.timeline().replay() else {
        let seconds = reach.end().saturating_sub(now) as f32 * rate.dt();
        return (format!("REWIND -{seconds:.1} s"), "F7 back  F8 forward  let go to play on");
    };
    let [now, end] = [now, *reach.end()].map(|tick| minutes(tick.saturating_sub(*reach.start()), rate));
    let speed = if canvas.clock.is_paused() { "paused".into() } else { format!("{}x", canvas.clock.scale()) };
    let cut = if replay.is_cut_short() { " (cut short)" } else { "" };
    (format!("REPLAY {now}/{end}{cut} {speed}"), REPLAY_KEYS)
}

fn minutes(ticks: u64, rate: TickRate) -> String {
    let seconds = ticks / u64::from(rate.hz());
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
