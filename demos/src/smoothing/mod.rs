//! One 30 Hz simulation, drawn side by side in each smoothing mode.

mod draw;
mod sim;

use std::collections::VecDeque;

use quadrille::{FrameTime, Scaling, Smoother, WorldView, prelude::*};
use sim::{Motion, Take};

use crate::{
    Failure, Options, art,
    buttons::{Area, Row},
    hud,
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

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Start(Motion),
    Restart,
    Pause,
    StepFrame,
    StepTick,
    Slow,
}

const ROWS: [Row<Command>; 2] = [
    Row(
        Area::new(8.0, 6.0, 624.0, 20.0),
        &[
            (Key::Digit1, "1", "steady motion", Command::Start(Motion::Steady)),
            (Key::Digit2, "2", "stop at a wall", Command::Start(Motion::Wall)),
            (Key::Digit3, "3", "reversal", Command::Start(Motion::Reversal)),
            (Key::Digit4, "4", "jump", Command::Start(Motion::Jump)),
            (Key::Digit5, "5", "teleport", Command::Start(Motion::Teleport)),
        ],
    ),
    Row(
        Area::new(8.0, 318.0, 624.0, 20.0),
        &[
            (Key::P, "P", "pause", Command::Pause),
            (Key::N, "N", "step a frame", Command::StepFrame),
            (Key::T, "T", "step a tick", Command::StepTick),
            (Key::R, "R", "restart", Command::Restart),
            (Key::S, "S", "slow (0.1x)", Command::Slow),
        ],
    ),
];
const SLIDER: Area = Area::new(426.0, 288.0, 206.0, 24.0);

/// What the panels show. It is one of the game's cosmetics.
#[derive(Debug, Default)]
pub struct Shown {
    /// The clock's alpha, or the one that was scrubbed to.
    pub alpha: f32,
    /// Where each of the [`MODES`] draws the body.
    pub drawn: [Position; 6],
    scrubbed: bool,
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
    game.on_pre(obey_buttons).always();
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

fn obey_buttons(frame: &mut Frame<'_>) {
    for command in ROWS.iter().flat_map(|row| row.pressed(frame.cosmetics)).collect::<Vec<_>>() {
        let playing = frame.resources.get::<Take>().motion;
        match command {
            Command::Start(motion) => start(frame, motion),
            Command::Restart => start(frame, playing),
            Command::Pause => frame.clock.toggle_pause(),
            Command::StepFrame => frame.clock.step_frame(),
            Command::StepTick => frame.clock.step_tick(),
            Command::Slow => frame.clock.set_scale(if frame.clock.scale() == SLOW { 1.0 } else { SLOW }),
        }
    }
}

fn start(frame: &mut Frame<'_>, motion: Motion) {
    frame.request(motion);
    frame.cosmetics.insert(Shown::default());
}

fn scrub(frame: &mut Frame<'_>) {
    let (devices, mut shown) = (frame.cosmetics.get::<Devices>(), frame.cosmetics.get_mut::<Shown>());
    let nudge = f32::from(devices.pressed(Key::Right)) - f32::from(devices.pressed(Key::Left));
    let alpha = match SLIDER.pointer(frame.cosmetics).filter(|_| SLIDER.is_held(frame.cosmetics)) {
        Some(point) => point.x / SLIDER.size.x,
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
