//! One 30 Hz simulation, drawn side by side in each smoothing mode.

mod draw;
mod layout;
mod sim;

use std::collections::VecDeque;

use layout::Layout;
use quadrille::{FrameTime, Scaling, Smoother, WorldView, prelude::*};
use sim::{Motion, Take};

use crate::{
    Failure, Options, art, hud,
    phone::{label, shortcut},
};

/// In the order of the panels.
pub const MODES: [Smoothing; 6] = [
    Smoothing::None,
    Smoothing::Linear,
    Smoothing::Smoothstep,
    Smoothing::Hermite,
    Smoothing::Extrapolate,
    Smoothing::Exponential,
];
const TRAIL_FRAMES: usize = 40;
const SLOW: f64 = 0.1;
/// At 1 the next tick would run.
const MAX_ALPHA: f32 = 0.999;
const SCRUB_STEP: f32 = 0.05;

/// Each with its key, its label, and its label on a phone.
const MOTIONS: [(Motion, Key, &str, &str); 5] = [
    (Motion::Steady, Key::Digit1, "steady motion", "steady"),
    (Motion::Wall, Key::Digit2, "stop at a wall", "wall"),
    (Motion::Reversal, Key::Digit3, "reversal", "turn"),
    (Motion::Jump, Key::Digit4, "jump", "jump"),
    (Motion::Teleport, Key::Digit5, "teleport", "warp"),
];

/// What the panels show. It is one of the game's cosmetics.
#[derive(Debug, Default)]
pub struct Shown {
    /// The clock's alpha, or the one that was scrubbed to.
    pub alpha: f32,
    /// Where each of the [`MODES`] draws the body.
    pub drawn: [Position; 6],
    scrubbed: bool,
    /// Where the slider was dragged to in this frame.
    dragged_to: Option<f32>,
    /// Earlier frames, the latest first.
    trail: VecDeque<[Position; 6]>,
}

/// A smoother for each mode, as two of them remember what they drew.
struct Smoothers([Smoother; 6]);

impl Smoothers {
    fn new() -> Self {
        Self(MODES.map(|mode| {
            let mut smoother = Smoother::default();
            smoother.mode = mode;
            smoother
        }))
    }

    fn positions(&self, world: WorldView<'_>, body: Entity, time: FrameTime) -> [Position; 6] {
        self.0.each_ref().map(|smoother| smoother.position(world, body, time).unwrap_or_default())
    }
}

/// The comparison.
///
/// # Errors
/// If the embedded art is damaged.
pub fn game(options: &Options) -> Result<Game, Failure> {
    let (mut game, body) = sim::game(Motion::Steady, options.seed)?;
    game.add(art::atlas()?).insert_cosmetic(Shown::default());
    game.cosmetics().get_mut::<GameCamera>().scaling = Scaling::Fit;
    game.on_pre(fit_view).in_stage(Stage::Early).always();
    game.on_menu(motion_buttons);
    game.on_menu(clock_buttons);
    game.on_menu(alpha_slider);
    game.on_menu(quit_button);
    game.on_post(step_from_the_scrub).always();
    game.on_post(scrub).in_stage(Stage::Late).always();
    let smoothers = Smoothers::new();
    game.on_post(move |frame| {
        let (mut shown, time) = (frame.cosmetics.get_mut::<Shown>(), frame.time());
        let drawn = smoothers.positions(frame.world.view(), body, time);
        if !time.paused {
            shown.scrubbed &= frame.clock.is_paused();
            let drawn = if shown.scrubbed { shown.drawn } else { drawn };
            shown.trail.push_front(drawn);
            shown.trail.truncate(TRAIL_FRAMES);
        }
        if !shown.scrubbed {
            (shown.alpha, shown.drawn) = (time.alpha, drawn);
        }
    })
    .named("smooth_each_way")
    .always();
    // Each pane draws the walls itself.
    game.add(quadrille::PlainTiles::HIDDEN);
    game.on_draw(hud::LAYER, Space::View, move |canvas| draw::everything(canvas, body));
    hud::list_keys_of_a_lab(&mut game, &[("Left, Right or drag the slider", "scrub alpha")]);
    Ok(game)
}

fn fit_view(frame: &mut Frame<'_>) {
    let view = Layout::of(frame.cosmetics).view;
    frame.cosmetics.get_mut::<GameCamera>().view = view;
}

fn motion_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).motion_buttons.toolbar(menu);
    let playing = frame.resources.get::<Take>().motion;
    for (motion, key, long, short) in MOTIONS {
        if shortcut(menu, frame, key).toggle(label(frame.cosmetics, long, short), &mut (motion == playing)) {
            start(frame, motion);
        }
    }
}

fn clock_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).clock_buttons.toolbar(menu);
    if shortcut(menu, frame, Key::P).toggle("pause", &mut frame.clock.is_paused()) {
        frame.clock.toggle_pause();
    }
    if shortcut(menu, frame, Key::N).button(label(frame.cosmetics, "step a frame", "frame")) {
        frame.clock.step_frame();
    }
    if shortcut(menu, frame, Key::T).button(label(frame.cosmetics, "step a tick", "tick")) {
        frame.clock.step_tick();
    }
    if shortcut(menu, frame, Key::R).button(label(frame.cosmetics, "restart", "again")) {
        let playing = frame.resources.get::<Take>().motion;
        start(frame, playing);
    }
    let mut slow = frame.clock.scale() == SLOW;
    if shortcut(menu, frame, Key::S).toggle(label(frame.cosmetics, "slow (0.1x)", "slow"), &mut slow) {
        frame.clock.set_scale(if slow { SLOW } else { 1.0 });
    }
}

fn alpha_slider(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).slider.toolbar(menu);
    let mut shown = frame.cosmetics.get_mut::<Shown>();
    let mut alpha = shown.alpha;
    if menu.slider(&format!("alpha (a) = {alpha:.3}"), &mut alpha, 0.0..=MAX_ALPHA) {
        shown.dragged_to = Some(alpha);
    }
}

fn quit_button(menu: &mut Menu, frame: &mut Frame<'_>) {
    let Some(area) = Layout::of(frame.cosmetics).quit_button else { return };
    area.toolbar(menu);
    if menu.button("quit") {
        frame.scenes.stop();
    }
}

fn start(frame: &mut Frame<'_>, motion: Motion) {
    frame.request(motion);
    frame.cosmetics.insert(Shown::default());
}

fn scrub(frame: &mut Frame<'_>) {
    let (devices, mut shown) = (frame.cosmetics.get::<Devices>(), frame.cosmetics.get_mut::<Shown>());
    let nudge = f32::from(devices.pressed(Key::Right)) - f32::from(devices.pressed(Key::Left));
    let alpha = match shown.dragged_to.take() {
        Some(alpha) => alpha,
        None if nudge != 0.0 => ((shown.alpha / SCRUB_STEP).round() + nudge) * SCRUB_STEP,
        None => return,
    };
    frame.clock.pause();
    (shown.alpha, shown.scrubbed) = (alpha.clamp(0.0, MAX_ALPHA), true);
    shown.drawn = drawn_at(*frame.resources.get(), shown.alpha).unwrap_or(shown.drawn);
}

/// Scrubbing leaves the clock where it was, so a step is counted from the instant that is shown.
fn step_from_the_scrub(frame: &mut Frame<'_>) {
    let time = frame.time();
    let mut shown = frame.cosmetics.get_mut::<Shown>();
    if time.paused || !shown.scrubbed || !frame.clock.is_paused() {
        return;
    }
    let alpha = shown.alpha + time.dt * sim::RATE.hz() as f32 - time.ticks_this_frame as f32;
    if alpha >= 1.0 {
        // That instant is in a tick that the clock has not come to.
        shown.alpha = alpha - 1.0;
        frame.clock.step_tick();
    } else {
        shown.alpha = alpha.max(0.0);
        shown.drawn = drawn_at(*frame.resources.get(), shown.alpha).unwrap_or(shown.drawn);
    }
}

/// Plays the take again up to the instant, since two of the modes depend on all that came before it.
fn drawn_at(take: Take, alpha: f32) -> Result<[Position; 6], Error> {
    let (game, body) = sim::game(take.motion, 0)?;
    let (tick, smoothers) = (f64::from(game.rate().hz()).recip(), Smoothers::new());
    let mut runner = Runner::new(game);
    let mut drawn = Default::default();
    for ticks in [0.0].into_iter().chain((0..take.age).map(|_| 1.0)).chain([alpha.into()]) {
        runner.run_for(tick * ticks);
        drawn = smoothers.positions(runner.game().world(), body, runner.game().time());
    }
    Ok(drawn)
}
