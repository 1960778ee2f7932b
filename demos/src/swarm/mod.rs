//! Thousands of bodies that walk, jump and bump: the [`workload`] of the benchmarks, on screen.

pub mod workload;

use quadrille::{DrawLayers, Rng, Scaling, TouchButton, prelude::*};
use serde::{Deserialize, Serialize};
use workload::{BodySpec, SIDE};

use crate::{Failure, Options, art, hud, menus};

pub(crate) const MAX_BODIES: u32 = 4_000_000;
pub(crate) const DEFAULT_BODIES: u32 = 10_000;
const TINTS: [u32; 6] = [0xf8_71_71, 0xfb_bf_24, 0x4a_de_80, 0x38_bd_f8, 0xc0_84_fc, 0xf4_72_b6];
/// The critter's art, in cells.
const CRITTER: Vec2 = vec2(8.0 / 16.0, 9.0 / 16.0);
/// In view pixels a second.
const PAN_SPEED: f32 = 500.0;

/// The swarm's own flags.
#[derive(clap::Args, Clone, Debug)]
pub struct Args {
    /// How many bodies to start with, up to 4000000
    #[arg(long, value_name = "N", default_value_t = DEFAULT_BODIES)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_BODIES)))]
    pub entities: u32,
}

/// The request to add or remove bodies until there are this many.
#[derive(Serialize, Deserialize)]
struct Resize(u32);

/// The workload with sprites, a camera, timings and keys.
///
/// # Errors
/// If the embedded art is damaged.
pub fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let mut game = workload::game(0, options.seed);
    let map = game.resources().get::<TileMap>().clone();
    let specs = workload::bodies(&map, options.seed).take(args.entities as usize);
    game.edit(|tick| tick.world.extend(specs.map(critter)));
    game.on_request("resize", resize);

    game.add(art::atlas()?);
    let row = |y| (0..SIDE).map(|x| if map.is_solid(ivec2(x, y)) { '#' } else { '.' }).collect::<String>();
    let picture = Level::from_ascii(&(0..SIDE).map(row).collect::<Vec<_>>().join("\n"))?;
    game.cosmetics().get_mut::<DrawLayers>().set_scenery(picture.scenery().clone(), map);
    set_camera(&mut game.cosmetics().get_mut());
    game.on_pre(read_keys).always();
    let mut timing = hud::TickTiming::default();
    game.on_draw(hud::LAYER, Space::Window, move |canvas| draw_readings(canvas, &mut timing));
    let keys = [("+ -", "double, halve"), ("Arrows, drag", "pan"), ("Z X, wheel", "zoom"), ("F4", "freeze")];
    hud::list_keys(&mut game, &keys, "pause");
    menus::add_pause(&mut game, |_, _| {});
    game.cosmetics().get_mut::<Devices>().touch_buttons = vec![
        TouchButton::new("fewer", Key::Minus, vec2(46.0, -46.0)),
        TouchButton::new("more", Key::Equal, vec2(126.0, -46.0)),
        TouchButton::new("-", Key::X, vec2(-126.0, -46.0)),
        TouchButton::new("+", Key::Z, vec2(-46.0, -46.0)),
        TouchButton::new("menu", Key::Escape, vec2(-46.0, 46.0)),
    ];
    Ok(game)
}

fn critter(spec: BodySpec) -> (Body, Cooldowns, Sprite) {
    let (body, cooldowns) = spec.components();
    let mut sprite = Sprite::new("critter walk").tinted(TINTS[spec.bump_ticks as usize % TINTS.len()]);
    sprite.scale = spec.size / CRITTER;
    (body, cooldowns, sprite)
}

fn resize(tick: &mut Tick, Resize(count): Resize) {
    let (count, map) = (count.min(MAX_BODIES), tick.resources.get::<TileMap>());
    let mut rng = Rng::new(tick.rng.bits());
    let missing = tick.world.len()..count;
    tick.world.extend(missing.map(|_| critter(BodySpec::random(&map, &mut rng))));
    for entity in tick.world.query_mut::<Entity>().into_iter().skip(count as usize) {
        tick.commands.destroy(entity);
    }
}

fn set_camera(camera: &mut GameCamera) {
    let bounds = Bounds::new(Position::default(), Vec2::splat(SIDE as f32));
    (camera.view, camera.scaling, camera.zoom) = (uvec2(640, 360), Scaling::Expand, 0.5);
    (camera.follow, camera.bounds) = (Follow::Nothing, Some(bounds));
    camera.look_at(bounds.center());
}

fn read_keys(frame: &mut Frame<'_>) {
    let (devices, count) = (frame.cosmetics.get::<Devices>().clone(), frame.world.view().len());
    if devices.pressed(Key::Equal) || devices.pressed(Key::NumpadAdd) {
        frame.request(Resize((count * 2).max(100)));
    } else if devices.pressed(Key::Minus) || devices.pressed(Key::NumpadSubtract) {
        frame.request(Resize(count / 2));
    }
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    let steps = devices.wheel() + f32::from(devices.pressed(Key::Z)) - f32::from(devices.pressed(Key::X));
    camera.zoom = (camera.zoom * quadrille::math::pow(2.0, steps.round())).clamp(1.0 / 16.0, 4.0);
    let axis = |less, more| f32::from(devices.held(more)) - f32::from(devices.held(less));
    let arrows = vec2(axis(Key::Left, Key::Right), axis(Key::Up, Key::Down));
    let mut center =
        camera.center() + arrows * PAN_SPEED * frame.time().real_dt / (camera.grid * camera.zoom);
    if devices.held(Click::Left) {
        center = center + (camera.window_to_world(Vec2::ZERO) - camera.window_to_world(devices.motion()));
    }
    camera.look_at(center);
}

fn draw_readings(canvas: &mut Canvas<'_>, timing: &mut hud::TickTiming) {
    let tick_seconds = timing.seconds(canvas.game);
    let (count, fps) = (canvas.game.world().len(), canvas.clock.fps());
    let (millis, nanos) = (tick_seconds * 1e3, tick_seconds * 1e9 / f64::from(count.max(1)));
    let text = format!("{count:>7} bodies\n{millis:>7.2} ms a tick\n{nanos:>7.1} ns a body\n{fps:>7.0} fps");
    if !hud::is_debugging(canvas) {
        hud::panel(canvas, &text, Vec2::splat(4.0), Vec2::ZERO);
    }
}
