//! A bench for watching the loop: positions, velocities, smoothing, phases, and destroy before dispose.

mod draw;
mod sim;

use quadrille::{FrameTime, Resources, Scaling, Smoother, prelude::*};
use sim::{Experiment, GRID, HZ};

use crate::{Failure, Options, Pilot, art, hud};

const VIEW: UVec2 = uvec2(640, 360);
/// Where the room's top left corner is in the view.
const ROOM_CORNER: Vec2 = vec2(8.0, 8.0);

/// Which of the on-screen buttons for left, jump and right a mouse or a finger holds.
struct Steering([bool; 3]);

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
    game.insert_cosmetic(Steering([false; 3]));
    game.on_menu(clock_buttons);
    game.on_menu(experiment_buttons);
    game.on_menu(steering_buttons);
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

fn clock_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(8.0, 290.0), vec2(624.0, 22.0));
    if menu.key(Key::P).toggle("pause", &mut frame.clock.is_paused()) {
        frame.clock.toggle_pause();
    }
    if menu.key(Key::N).button("step a frame") {
        frame.clock.step_frame();
        retake_paused_readings(frame);
    }
    if menu.key(Key::T).button("step a tick") {
        frame.clock.step_tick();
        retake_paused_readings(frame);
    }
    if menu.key(Key::R).button("take readings") {
        frame.cosmetics.get_mut::<Notes>().due = true;
    }
    let mut smooth = frame.cosmetics.get::<Smoother>().mode != Smoothing::None;
    if menu.key(Key::I).toggle("smoothing", &mut smooth) {
        frame.cosmetics.get_mut::<Smoother>().mode = if smooth { Smoothing::Linear } else { Smoothing::None };
        retake_paused_readings(frame);
    }
}

fn experiment_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(8.0, 316.0), vec2(498.0, 22.0));
    let mut by_ai = *frame.cosmetics.get::<Pilot>() == Pilot::Ai;
    if menu.key(Key::Tab).toggle("AI plays", &mut by_ai) {
        frame.cosmetics.get_mut::<Pilot>().swap();
    }
    for (key, label, experiment) in [
        (Key::B, "bump", Experiment::Bump),
        (Key::E, "spawn an entity", Experiment::Spawn),
        (Key::X, "destroy latest", Experiment::DestroyLatest),
    ] {
        if menu.key(key).button(label) {
            frame.request(experiment);
            retake_paused_readings(frame);
        }
    }
}

fn steering_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    menu.toolbar(vec2(510.0, 316.0), vec2(122.0, 22.0));
    frame.cosmetics.get_mut::<Steering>().0 = ["<", "jump", ">"].map(|label| menu.hold(label));
}

fn retake_paused_readings(frame: &Frame<'_>) {
    frame.cosmetics.get_mut::<Notes>().due |= frame.clock.is_paused();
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

/// The devices, and the on-screen [`Steering`].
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
        self.steering = cosmetics.get::<Steering>().0;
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
