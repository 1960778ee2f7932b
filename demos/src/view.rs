//! A viewer for any level: its picture, its objects, and the collision that the default rules make of it.

use std::path::PathBuf;

use quadrille::{Scaling, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{Failure, Options, hud, level_file};

/// Window pixels a second.
const PAN_SPEED: f32 = 700.0;
/// Zoomed out, a frame draws at most about this many cells along a side.
const MAX_CELLS_ACROSS: f32 = 640.0;

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    /// An LDtk project, a Tiled map or an ASCII level
    file: PathBuf,
    /// Start in the level with this name [default: the first]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Default)]
struct Viewer {
    /// The id of the level that the camera was last fitted to.
    fitted: Option<String>,
    collision: bool,
    hides_objects: bool,
}

#[derive(Serialize, Deserialize)]
struct Show(String);

pub(crate) fn game(args: &Args, options: &Options) -> Result<Game, Failure> {
    let file = Some(&*args.file);
    let project = level_file::load(file, "", options)?;
    if let Some(name) = args.name.as_ref().filter(|name| project.level(name).is_none()) {
        let names: Vec<_> = project.levels().iter().map(Level::name).collect();
        return Err(format!("there is no level {name:?}, only {}", names.join(", ")).into());
    }
    let mut game = Game::builder().id("view").build(Levels::new(project));
    game.on_request("show", |tick, Show(level)| {
        tick.resources.get_mut::<CurrentLevel>().go_to(&level);
    });
    args.name.iter().for_each(|name| game.request(Show(name.clone())));
    game.insert_cosmetic(Viewer::default());
    game.on_frame(steer).in_stage(Stage::Late).always();
    game.on_draw(hud::LAYER, Space::World, draw_collision);
    game.on_draw(hud::LAYER, Space::World, draw_objects);
    game.on_draw(hud::LAYER, Space::Window, draw_title);
    let keys = [
        ("Arrows, drag", "pan"),
        ("Wheel, - +", "zoom"),
        ("F", "fit"),
        ("N P", "level"),
        ("C", "collision"),
        ("O", "objects"),
    ];
    hud::list_keys(&mut game, &keys, "quit");
    game.on_pre(hud::quit_on_escape).always();
    level_file::watch(&mut game, file, options);
    Ok(game)
}

fn steer(frame: &mut Frame<'_>) {
    let (current, devices) = (frame.resources.get::<CurrentLevel>(), frame.cosmetics.get::<Devices>());
    let (mut viewer, mut camera) =
        (frame.cosmetics.get_mut::<Viewer>(), frame.cosmetics.get_mut::<GameCamera>());
    let (level, levels) = (current.level(), current.project().levels());
    (camera.bounds, camera.follow, camera.scaling, camera.view) =
        (None, Follow::Nothing, Scaling::Expand, uvec2(640, 360));
    let view = camera.viewport().view_size();
    let farthest = view.max_element() / (MAX_CELLS_ACROSS * camera.grid);
    let taps = |plus: Key, minus: Key| i8::from(devices.pressed(plus)) - i8::from(devices.pressed(minus));

    if viewer.fitted.as_deref() != Some(level.id()) || devices.pressed(Key::F) {
        viewer.fitted = Some(level.id().into());
        // Whole window pixels to a pixel of art, where there is room for one.
        let scale = camera.viewport().scale();
        let fit = ((view - vec2(8.0, 40.0)) * scale / level.pixel_size().as_vec2()).min_element();
        camera.zoom = (if fit < 1.0 { fit } else { fit.floor() } / scale).max(farthest);
        let middle = level.pixel_size().as_vec2() / camera.grid / 2.0;
        camera.look_at(middle);
    }
    let held = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| devices.held(key)));
    let across = held([Key::Right, Key::D]) - held([Key::Left, Key::A]);
    let mut pan =
        vec2(across, held([Key::Down, Key::S]) - held([Key::Up, Key::W])) * PAN_SPEED * frame.time().real_dt;
    if devices.held(Click::Left) && !devices.pressed(Click::Left) {
        pan -= devices.motion();
    }
    // What is under the pointer stays under it.
    let middle = camera.world_to_window(camera.center());
    let pivot = devices.pointer().filter(|_| devices.wheel() != 0.0).unwrap_or(middle);
    let kept = camera.window_to_world(pivot + pan);
    let notches = devices.wheel() + f32::from(taps(Key::Equal, Key::Minus));
    camera.zoom = (camera.zoom * quadrille::math::pow(2.0, notches / 2.0)).min(16.0).max(farthest);
    let center = camera.center() + (kept - camera.window_to_world(pivot));
    camera.look_at(center);

    viewer.collision ^= devices.pressed(Key::C);
    viewer.hides_objects ^= devices.pressed(Key::O);
    let (step, at) = (taps(Key::N, Key::P), levels.iter().position(|other| other.id() == level.id()));
    let next = (at.unwrap_or(0) + levels.len()).saturating_add_signed(step.into()) % levels.len();
    let next = Show(levels[next].id().into());
    drop((devices, viewer, camera));
    if step != 0 {
        frame.request(next);
    }
}

fn draw_collision(canvas: &mut Canvas<'_>) {
    if !canvas.game.cosmetics().get::<Viewer>().collision {
        return;
    }
    let (map, visible) = (canvas.game.resources().get::<TileMap>(), canvas.camera().visible());
    let inside = |(cell, _): &(IVec2, Tile)| cell.min_element() >= 0 && cell.cmplt(map.size()).all();
    for (cell, tile) in map.tiles_in(visible).filter(inside) {
        let (corner, wall) = (cell.as_vec2(), Rgba::from(0xef4444).with_alpha(0.55));
        match tile.shape() {
            Shape::Solid => canvas.rectangle(corner, Vec2::ONE, wall),
            Shape::OneWay => canvas.rectangle(corner, vec2(1.0, 0.25), hud::ACCENT),
            Shape::Ladder => canvas.rectangle(corner, Vec2::ONE, Rgba::from(0x22c55e).with_alpha(0.55)),
            Shape::Slope(slope) => {
                let [left, right] = slope.heights();
                for x in (0..8).map(|step| step as f32 / 8.0) {
                    let height = left + (right - left) * (x + 1.0 / 16.0);
                    canvas.rectangle(corner + vec2(x, 1.0 - height), vec2(0.125, height), wall);
                }
            }
            _ if tile != Tile::EMPTY => {
                canvas.rectangle(corner + 0.25, Vec2::splat(0.5), Rgba::from(0x38bdf8).with_alpha(0.7))
            }
            _ => {}
        }
    }
}

fn draw_objects(canvas: &mut Canvas<'_>) {
    if canvas.game.cosmetics().get::<Viewer>().hides_objects {
        return;
    }
    let current = canvas.game.resources().get::<CurrentLevel>();
    let pixel = (canvas.camera().zoom * canvas.camera().grid).recip();
    for object in current.level().objects().iter().filter(|object| !object.name().is_empty()) {
        let (corner, size) = (object.top_left(), object.size().max(Vec2::splat(3.0 * pixel)));
        let color = object.color().unwrap_or(hud::ACCENT.into());
        for side in [vec2(size.x, pixel), vec2(pixel, size.y)] {
            canvas.rectangle(corner, side, color);
            canvas.rectangle(corner + size - side, side, color);
        }
        let name = if object.label().is_empty() { object.name() } else { object.label() };
        canvas.text(name, corner + vec2(size.x / 2.0, -9.0 * pixel), TextStyle::new(hud::TEXT).centered());
    }
}

fn draw_title(canvas: &mut Canvas<'_>) {
    let current = canvas.game.resources().get::<CurrentLevel>();
    let (level, levels) = (current.level(), current.project().levels());
    let nth = levels.iter().position(|other| other.id() == level.id()).unwrap_or(0) + 1;
    let UVec2 { x, y } = level.size();
    let title = format!("{} ({nth}/{})  {x} x {y} cells of {} px", level.name(), levels.len(), level.grid());
    if !hud::is_debugging(canvas) {
        hud::panel(canvas, &title, Vec2::ZERO, Vec2::ZERO);
    }
}
