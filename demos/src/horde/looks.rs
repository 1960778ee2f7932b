//! How the horde looks. Nothing here changes the game.

use std::collections::VecDeque;

use quadrille::{Crowd, DrawLayers, Scaling, prelude::*};

use super::{
    Run,
    rules::{RUN_SECONDS, Wound},
};
use crate::{Pilot, art, hud};

const ART_GRID: u32 = 16;
const GEM_COLOR: u32 = 0x67_e8_f9;
/// The average colors of their art.
const FLOOR_COLOR: u32 = 0x43_38_5b;
const WALL_COLOR: u32 = 0x8e_92_b2;
const NUMBER_SECONDS: f64 = 0.5;
/// More would hide the enemies.
const MOST_NUMBERS: usize = 40;

/// The damage numbers, oldest first, each with the time at which it appeared.
#[derive(Default)]
struct Numbers(VecDeque<(Wound, f64)>);

pub(super) fn install(game: &mut Game) -> Result<(), Error> {
    add_clips(&mut game.cosmetics().get_mut())?;
    let side = game.resources().get::<TileMap>().size().as_vec2();
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    camera.view = uvec2(560, 315);
    camera.scaling = Scaling::Expand;
    camera.half_life = 0.08;
    camera.follow = Follow::Player(0);
    camera.bounds = Some(Bounds::new(Position::default(), side));
    drop(camera);
    game.cosmetics().get_mut::<DrawLayers>().sort_by_y(0, true);
    game.insert_cosmetic(Numbers::default());
    game.on_frame(gather_numbers);
    game.on_frame(pose_hero);
    game.on_draw(-10, Space::World, draw_map);
    game.on_draw(hud::LAYER, Space::World, draw_numbers);
    game.on_draw(hud::LAYER, Space::Window, draw_status);
    let mut timing = hud::TickTiming::default();
    game.on_draw(hud::LAYER, Space::Window, move |canvas| draw_timings(canvas, &mut timing));
    Ok(())
}

fn add_clips(atlas: &mut Atlas) -> Result<(), Error> {
    let tiles = atlas.add_picture(Picture::from_png(art::TILES)?);
    let row = |row: u32, count| Clip::strip(tiles, uvec2(0, row * ART_GRID), UVec2::splat(ART_GRID), count);
    atlas.add_clip("wall", row(16, 16));
    atlas.add_clip("floor", row(17, 4));

    // A diamond, lit from the top left.
    let size = uvec2(7, 9);
    let pixel = |index: u32| {
        let at = ivec2((index % size.x) as i32 - 3, (index / size.x) as i32 - 4);
        match at.x.abs() + at.y.abs() {
            5.. => [0; 4],
            4 => [14, 60, 90, 255],
            _ if at.x + at.y < 0 => [207, 250, 254, 255],
            _ => [34, 200, 238, 255],
        }
    };
    let pixels: Vec<u8> = (0..size.x * size.y).flat_map(pixel).collect();
    let gem = atlas.add_picture(Picture::from_rgba(size.x, size.y, pixels)?);
    atlas.add_clip("gem", Clip::strip(gem, UVec2::ZERO, size, 1));
    Ok(())
}

fn gather_numbers(frame: &mut Frame<'_>) {
    let now = frame.time().elapsed;
    let Numbers(numbers) = &mut *frame.cosmetics.get_mut::<Numbers>();
    numbers.retain(|(_, since)| now - since < NUMBER_SECONDS);
    let room = MOST_NUMBERS - numbers.len();
    numbers.extend(frame.events.read::<Wound>().take(room.min(2)).map(|wound| (wound, now)));
}

fn pose_hero(frame: &mut Frame<'_>) {
    let hero = frame.resources.get::<Run>().hero;
    let flickers = (frame.time().elapsed * 7.0).fract() < 0.5;
    let parts = frame.world.query_one_mut::<(&Body, &Life, &Cooldowns, &mut Sprite, &mut Animation)>(hero);
    let Ok((body, life, cooldowns, sprite, animation)) = parts else { return };
    if body.speed().length() < 0.5 {
        animation.restart();
    }
    sprite.rotation = if life.is_alive() { 0.0 } else { std::f32::consts::FRAC_PI_2 };
    sprite.tint = Rgba::WHITE.with_alpha(if cooldowns.has("safe") && flickers { 0.6 } else { 1.0 });
}

fn draw_map(canvas: &mut Canvas<'_>) {
    let map = canvas.game.resources().get::<TileMap>();
    let visible = canvas.camera().visible();
    // The canvas draws art at the view's own scale, so any other zoom gets plain colors.
    let has_art = canvas.camera().zoom == 1.0;
    canvas.rectangle(Vec2::ZERO, map.size().as_vec2(), FLOOR_COLOR);
    for (cell, tile) in map.tiles_in(visible) {
        let corner = cell.as_vec2();
        match (tile == Tile::SOLID, has_art) {
            (true, true) => {
                let sides = [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X].into_iter().zip([1, 2, 4, 8]);
                let exposed = sides.filter(|(side, _)| !map.is_solid(cell + *side)).map(|(_, bit)| bit).sum();
                canvas.sprite("wall", exposed, corner);
            }
            (true, false) => canvas.rectangle(corner, Vec2::ONE, WALL_COLOR),
            (false, true) => {
                let variety = quadrille::Rng::new((cell.x << 16 | cell.y) as u64).int(-12..4).max(0);
                canvas.sprite("floor", variety as u16, corner);
            }
            (false, false) => {}
        }
    }
}

fn draw_numbers(canvas: &mut Canvas<'_>) {
    let now = canvas.game.time().elapsed;
    for (Wound { at, damage }, since) in &canvas.game.cosmetics().get::<Numbers>().0 {
        let age = ((now - since) / NUMBER_SECONDS) as f32;
        let color = Rgba::from(hud::TEXT).with_alpha(2.0 - 2.0 * age.max(0.5));
        canvas.text(&damage.to_string(), *at - Vec2::Y * (0.7 + age), TextStyle::new(color).centered());
    }
}

fn draw_status(canvas: &mut Canvas<'_>) {
    if hud::is_debugging(canvas) {
        return;
    }
    let game = canvas.game;
    let size = canvas.size();
    let run = *game.resources().get::<Run>();
    canvas.rectangle(Vec2::ZERO, vec2(size.x, 21.0), hud::PANEL);
    let progress = run.gems as f32 / run.gems_for_next_level() as f32;
    canvas.rectangle(Vec2::Y * 18.0, vec2(size.x * progress.min(1.0), 3.0), GEM_COLOR);
    if let Ok(life) = game.world().get::<&Life>(run.hero) {
        for heart in 0..life.max() {
            let clip = if heart < life.points() { "heart full" } else { "heart empty" };
            canvas.sprite(clip, 0, vec2(2.0 + 14.0 * heart as f32, 1.0));
        }
    }
    if *game.cosmetics().get::<Pilot>() == Pilot::Ai {
        canvas.text("AI", vec2(94.0, 6.0), hud::ACCENT);
    }
    let left = RUN_SECONDS.saturating_sub(run.ticks / game.rate().hz());
    let clock = format!("{}:{:02}", left / 60, left % 60);
    canvas.text(&clock, vec2(size.x / 2.0, 6.0).floor(), TextStyle::new(hud::TEXT).centered());
    let score = format!("Level {}  {} kills", run.level, run.kills);
    let short = format!("Level {}", run.level);
    canvas.text(
        if size.x < 340.0 { &short } else { &score },
        vec2(size.x - 5.0, 6.0),
        TextStyle::new(hud::ACCENT).right_aligned(),
    );

    match run.won {
        _ if game.time().covered => {}
        Some(true) => hud::banner(canvas, "You lasted", &score),
        Some(false) => hud::banner(canvas, "Overrun", &score),
        None if run.ticks < 3 * game.rate().hz() => {
            hud::banner(canvas, "Hold out", "Gems make your gun better")
        }
        None => {}
    }
}

fn draw_timings(canvas: &mut Canvas<'_>, timing: &mut hud::TickTiming) {
    let enemies = canvas.game.world().query::<&Crowd>().iter().len() - 1;
    let millis = timing.seconds(canvas.game) * 1e3;
    let text = format!("{enemies:>5} enemies\n{millis:>5.2} ms a tick\n{:>5.0} fps", canvas.clock.fps());
    if !hud::is_debugging(canvas) {
        hud::panel(canvas, &text, vec2(0.0, 21.0), Vec2::ZERO);
    }
}
