//! A bench for watching the loop: positions, velocities, smoothing, phases, and destroy before dispose.

mod draw;
mod sim;

use quadrille::{FrameTime, Resources, Scaling, Smoother, prelude::*};
use sim::{Experiment, GRID, HZ};

use crate::{
    Failure, Options, Pilot, art,
    buttons::{Area, Row},
    hud,
};

const VIEW: UVec2 = uvec2(640, 360);
/// Where the room's top left corner is in the view.
const ROOM_CORNER: Vec2 = vec2(8.0, 8.0);

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Pause,
    StepFrame,
    StepTick,
    Snapshot,
    Smooth,
    Swap,
    Try(Experiment),
}

const ROWS: [Row<Command>; 2] = [
    Row(
        Area::new(8.0, 290.0, 624.0, 22.0),
        &[
            (Key::P, "P", "pause", Command::Pause),
            (Key::N, "N", "step a frame", Command::StepFrame),
            (Key::T, "T", "step a tick", Command::StepTick),
            (Key::R, "R", "take readings", Command::Snapshot),
            (Key::I, "I", "smoothing", Command::Smooth),
        ],
    ),
    Row(
        Area::new(8.0, 316.0, 498.0, 22.0),
        &[
            (Key::Tab, "Tab", "AI plays", Command::Swap),
            (Key::B, "B", "bump", Command::Try(Experiment::Bump)),
            (Key::E, "E", "spawn an entity", Command::Try(Experiment::Spawn)),
            (Key::X, "X", "destroy latest", Command::Try(Experiment::DestroyLatest)),
        ],
    ),
];
/// Left, jump and right, for a mouse or a finger to hold.
const STEERING: Area = Area::new(510.0, 316.0, 122.0, 22.0);

/// What the lab has noted. It is one of the game's cosmetics.
#[derive(Debug, Default)]
pub struct Notes {
    /// The latest snapshot, as it is shown.
    pub readings: String,
    /// How often each of the five phases ran in the last frame that the game took part in.
    pub phase_runs: [u32; 5],
    /// A snapshot waits for the next frame, so that it comes after disposal.
    due: bool,
    was_paused: bool,
}

/// The lab.
///
/// # Errors
/// If the embedded art is damaged.
pub fn game(options: &Options) -> Result<Game, Failure> {
    let (seed, mut game) = (options.seed, sim::game(options.seed)?);
    game.add(art::atlas()?).insert_cosmetic(Notes { due: true, ..Notes::default() });
    options.pilot().install(&mut game, Hands::default, move || sim::wanderer(seed));
    set_camera(&mut game.cosmetics().get_mut());
    game.on_pre(take_readings).in_stage(Stage::Early).always();
    game.on_pre(obey_buttons).always();
    light_phases(&mut game);
    draw::install(&mut game);
    hud::list_keys(&mut game, &[("Arrows", "walk"), ("Space", "jump"), ("F3", "0.25x")]);
    Ok(game)
}

fn set_camera(camera: &mut GameCamera) {
    // The default window doubles the view, which gives a cell its 48 pixels on screen too.
    (camera.view, camera.scaling, camera.grid, camera.zoom) = (VIEW, Scaling::Fit, GRID, 0.5);
    camera.follow = Follow::Nothing;
    camera.look_at((VIEW.as_vec2() / 2.0 - ROOM_CORNER) / (GRID * camera.zoom));
}

fn obey_buttons(frame: &mut Frame<'_>) {
    for command in ROWS.iter().flat_map(|row| row.pressed(frame.cosmetics)).collect::<Vec<_>>() {
        match command {
            Command::Pause => frame.clock.toggle_pause(),
            Command::StepFrame => frame.clock.step_frame(),
            Command::StepTick => frame.clock.step_tick(),
            Command::Snapshot => {}
            Command::Smooth => {
                let mode = &mut frame.cosmetics.get_mut::<Smoother>().mode;
                *mode = if *mode == Smoothing::None { Smoothing::Linear } else { Smoothing::None };
            }
            Command::Swap => frame.cosmetics.get_mut::<Pilot>().swap(),
            Command::Try(experiment) => frame.request(experiment),
        }
        frame.cosmetics.get_mut::<Notes>().due |= command == Command::Snapshot || frame.clock.is_paused();
    }
}

fn light_phases(game: &mut Game) {
    let count =
        |phase: usize| move |frame: &mut Frame<'_>| frame.cosmetics.get_mut::<Notes>().phase_runs[phase] += 1;
    game.on_pre(|frame| frame.cosmetics.get_mut::<Notes>().phase_runs = [1, 0, 0, 0, 0]).named("light_pre");
    // A tick cannot reach the cosmetics, so it sends word.
    #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
    struct Ticked;
    game.register_saved::<Ticked>("ticked").on_fixed(|tick| tick.events.send(Ticked)).named("light_fixed");
    game.on_frame(|frame| {
        frame.cosmetics.get_mut::<Notes>().phase_runs[1] = frame.events.read::<Ticked>().count() as u32;
    })
    .named("count_ticks");
    game.on_frame(count(2)).named("light_frame");
    game.on_post(count(3)).named("light_post");
    game.on_final(count(4)).named("light_final");
}

fn take_readings(frame: &mut Frame<'_>) {
    let (mut notes, paused) = (frame.cosmetics.get_mut::<Notes>(), frame.clock.is_paused());
    let just_paused = !std::mem::replace(&mut notes.was_paused, paused) && paused;
    let stepping = paused && frame.clock.is_advancing();
    if !std::mem::replace(&mut notes.due, stepping) && !just_paused {
        return;
    }
    let (world, time) = (frame.world.view(), frame.time());
    for (hero, body) in world.query::<(Entity, &Body)>().with::<&Controller>().iter() {
        let drawn = frame.cosmetics.get::<Smoother>().position(world, hero, time).unwrap_or(body.position());
        let pair = |name: &str, Vec2 { x, y }: Vec2, decimals: usize| {
            format!("{name:<17}{x:>9.decimals$}{y:>9.decimals$}")
        };
        notes.readings = [
            format!("tick {:<12}alpha {:.3}", time.tick_count, time.alpha),
            format!("{:>26}{:>9}", "x", "y"),
            pair("cell   cx, cy", body.position().cell().as_vec2(), 0),
            pair("ratio  xr, yr", body.position().ratio(), 3),
            pair("base   cells/tick", body.speed() / HZ, 3),
            pair("bump   cells/tick", body.bump_speed() / HZ, 3),
            pair("sum    cells/tick", body.velocity() / HZ, 3),
            pair("before px", body.previous_position().to_vec2() * GRID, 1),
            pair("raw    px", body.position().to_vec2() * GRID, 1),
            pair("drawn  px", drawn.to_vec2() * GRID, 1),
            format!("on the ground{:>13}", if body.on_ground() { "yes" } else { "no" }),
            format!("live, pending{:>13}{:>9}", world.len(), frame.destroyed.len()),
        ]
        .join("\n");
    }
}

/// The devices, and the on-screen [`STEERING`].
#[derive(Default)]
struct Hands {
    devices: DeviceInput,
    steering: [bool; 3],
    /// A tap on the jump button waits for a tick.
    jump: bool,
}

impl InputSource for Hands {
    fn latch(&mut self, cosmetics: &Resources, time: FrameTime) {
        self.devices.latch(cosmetics, time);
        self.steering = [0, 1, 2].map(|button| STEERING.column(button, 3).is_held(cosmetics));
        self.jump |= self.steering[1];
    }

    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        let (input, [left, _, right]) = (self.devices.poll(seen), self.steering);
        let jump = std::mem::take(&mut self.jump) || input.held(Button::Jump);
        input
            .with_stick(input.stick() + Vec2::X * (f32::from(right) - f32::from(left)))
            .with(Button::Jump, jump)
    }
}
