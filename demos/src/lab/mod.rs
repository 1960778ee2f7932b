//! A bench for watching the loop: positions, velocities, smoothing, phases, and destroy before dispose.

mod draw;
mod layout;
mod sim;

use layout::Layout;
use quadrille::{FrameTime, Resources, Scaling, Smoother, prelude::*};
use sim::{Experiment, GRID, HZ};

use crate::{
    Failure, Options, Pilot, art, hud,
    phone::{label, shortcut},
};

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
    /// Whether a phone shows the magnifier, and not the readings.
    magnifies: bool,
}

/// The lab.
///
/// # Errors
/// If the embedded art is damaged.
pub fn game(options: &Options) -> Result<Game, Failure> {
    let (seed, mut game) = (options.seed, sim::game(options.seed)?);
    game.add(art::atlas()?).insert_cosmetic(Notes::default());
    options.pilot().install(&mut game, Hands::default, move || sim::wanderer(seed));
    game.on_pre(place_camera).in_stage(Stage::Early).always();
    game.on_pre(take_readings).in_stage(Stage::Early).always();
    game.insert_cosmetic(Steering([false; 3]));
    game.on_menu(clock_buttons);
    game.on_menu(experiment_buttons);
    game.on_menu(steering_buttons);
    game.on_menu(phone_buttons);
    light_phases(&mut game);
    draw::install(&mut game);
    hud::list_keys_of_a_lab(&mut game, &[("Arrows", "walk"), ("Space", "jump"), ("F3", "0.25x")]);
    Ok(game)
}

fn place_camera(frame: &mut Frame<'_>) {
    let layout = Layout::of(frame.cosmetics);
    let cell = layout.room.size.x / frame.resources.get::<TileMap>().size().x as f32;
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    camera.view = layout.view;
    camera.scaling = Scaling::Fit;
    camera.grid = GRID;
    camera.zoom = cell / GRID;
    camera.follow = Follow::Nothing;
    camera.look_at((layout.view.as_vec2() / 2.0 - layout.room.corner) / cell);
}

fn clock_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).clock_buttons.toolbar(menu);
    if shortcut(menu, frame, Key::P).toggle("pause", &mut frame.clock.is_paused()) {
        frame.clock.toggle_pause();
    }
    if shortcut(menu, frame, Key::N).button(label(frame.cosmetics, "step a frame", "frame")) {
        frame.clock.step_frame();
        retake_paused_readings(frame);
    }
    if shortcut(menu, frame, Key::T).button(label(frame.cosmetics, "step a tick", "tick")) {
        frame.clock.step_tick();
        retake_paused_readings(frame);
    }
    if shortcut(menu, frame, Key::R).button(label(frame.cosmetics, "take readings", "read")) {
        frame.cosmetics.get_mut::<Notes>().due = true;
    }
    let mut smooth = frame.cosmetics.get::<Smoother>().mode != Smoothing::None;
    if shortcut(menu, frame, Key::I).toggle(label(frame.cosmetics, "smoothing", "smooth"), &mut smooth) {
        frame.cosmetics.get_mut::<Smoother>().mode = if smooth { Smoothing::Linear } else { Smoothing::None };
        retake_paused_readings(frame);
    }
}

fn experiment_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).experiment_buttons.toolbar(menu);
    let mut by_ai = *frame.cosmetics.get::<Pilot>() == Pilot::Ai;
    if shortcut(menu, frame, Key::Tab).toggle(label(frame.cosmetics, "AI plays", "AI"), &mut by_ai) {
        frame.cosmetics.get_mut::<Pilot>().swap();
    }
    for (key, label, experiment) in [
        (Key::B, "bump", Experiment::Bump),
        (Key::E, label(frame.cosmetics, "spawn an entity", "spawn"), Experiment::Spawn),
        (Key::X, label(frame.cosmetics, "destroy latest", "destroy"), Experiment::DestroyLatest),
    ] {
        if shortcut(menu, frame, key).button(label) {
            frame.request(experiment);
            retake_paused_readings(frame);
        }
    }
}

fn steering_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    Layout::of(frame.cosmetics).steering_buttons.toolbar(menu);
    frame.cosmetics.get_mut::<Steering>().0 = ["<", "jump", ">"].map(|label| menu.hold(label));
}

fn phone_buttons(menu: &mut Menu, frame: &mut Frame<'_>) {
    let Some(area) = Layout::of(frame.cosmetics).phone_buttons else { return };
    area.toolbar(menu);
    menu.toggle("gap", &mut frame.cosmetics.get_mut::<Notes>().magnifies);
    if menu.button("quit") {
        frame.scenes.stop();
    }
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
    // Before the first tick, the hero has not touched the ground that it stands on.
    let are_first = notes.readings.is_empty() && frame.time().tick_count > 0;
    if !std::mem::replace(&mut notes.due, stepping) && !just_paused && !are_first {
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
