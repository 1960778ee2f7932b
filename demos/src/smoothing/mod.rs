//! One 30 Hz simulation, drawn side by side in each smoothing mode.

mod draw;
mod sim;

use std::collections::VecDeque;

use quadrille::{FrameTime, Scaling, Smoother, WorldView, prelude::*};
use sim::{Motion, Take};

use crate::{Failure, Options, art, hud};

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

const MOTIONS: [(Key, &str, Motion); 5] = [
    (Key::Digit1, "steady motion", Motion::Steady),
    (Key::Digit2, "stop at a wall", Motion::Wall),
    (Key::Digit3, "reversal", Motion::Reversal),
    (Key::Digit4, "jump", Motion::Jump),
    (Key::Digit5, "teleport", Motion::Teleport),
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
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    (camera.view, camera.scaling) = (uvec2(640, 360), Scaling::Fit);
    drop(camera);
    game.on_menu(motion_buttons);
    game.on_menu(clock_buttons);
    game.on_menu(alpha_slider);
    game.on_post(scrub).in_stage(Stage::Late).always();
    let smoothers = Smoothers::new();
    game.on_post(move |frame| {
        let (mut shown, time) = (frame.cosmetics.get_mut::<Shown>(), frame.time());
        let drawn = smoothers.positions(frame.world.view(), body, time);
        if !time.paused {
            shown.scrubbed = false;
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
    hud::list_keys(&mut game, &[("Left, Right or drag the slider", "scrub alpha")]);
    Ok(game)
}

fn motion_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(8.0, 6.0), vec2(624.0, 20.0));
    let playing = frame.resources.get::<Take>().motion;
    for (key, label, motion) in MOTIONS {
        if menu.key(key).toggle(label, &mut (motion == playing)) {
            start(frame, motion);
        }
    }
}

fn clock_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(8.0, 318.0), vec2(624.0, 20.0));
    if menu.key(Key::P).toggle("pause", &mut frame.clock.is_paused()) {
        frame.clock.toggle_pause();
    }
    if menu.key(Key::N).button("step a frame") {
        frame.clock.step_frame();
    }
    if menu.key(Key::T).button("step a tick") {
        frame.clock.step_tick();
    }
    if menu.key(Key::R).button("restart") {
        let playing = frame.resources.get::<Take>().motion;
        start(frame, playing);
    }
    let mut slow = frame.clock.scale() == SLOW;
    if menu.key(Key::S).toggle("slow (0.1x)", &mut slow) {
        frame.clock.set_scale(if slow { SLOW } else { 1.0 });
    }
}

fn alpha_slider(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(426.0, 278.0), vec2(206.0, 34.0));
    let mut shown = frame.cosmetics.get_mut::<Shown>();
    let mut alpha = shown.alpha;
    if menu.slider(&format!("alpha (a) = {alpha:.3}"), &mut alpha, 0.0..=MAX_ALPHA) {
        shown.dragged_to = Some(alpha);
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
