//! How the arena looks. Nothing here changes the game.

use quadrille::{DrawLayers, Scaling, math, prelude::*};

use super::{
    Progress,
    cast::{Enemy, GROUND_LAYER, Gun, HATCH_SECONDS, Stray},
};
use crate::{Pilot, hud};

const ART_GRID: f32 = 16.0;
/// In view pixels from the window's edge.
const MARKER_INSET: Vec2 = vec2(5.0, 26.0);

pub(super) fn install(game: &mut Game, bullets: u32) {
    game.cosmetics().get_mut::<DrawLayers>().sort_by_y(GROUND_LAYER, true);
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    (camera.view, camera.scaling, camera.half_life) = (uvec2(400, 225), Scaling::Expand, 0.12);
    // A cell is as large as the sprites need, whatever the level's own art has.
    camera.zoom = ART_GRID / camera.grid;
    drop(camera);
    game.on_frame(pose_hero);
    game.on_frame(size_sprites);
    game.on_draw(hud::LAYER, Space::View, mark_enemies_out_of_view);
    game.on_draw(hud::LAYER, Space::View, draw_status);
    game.on_draw(hud::LAYER, Space::View, draw_crosshair);
    if bullets > 0 {
        let mut timing = hud::TickTiming::default();
        game.on_draw(hud::LAYER, Space::Window, move |canvas| draw_storm(canvas, bullets, &mut timing));
    }
}

fn pose_hero(frame: &mut Frame<'_>) {
    let Some(hero) = frame.resources.get::<Progress>().hero else { return };
    let flicker = (frame.time().elapsed * 7.0).fract() < 0.5;
    let Ok((body, gun, cooldowns, sprite, animation)) =
        frame.world.query_one_mut::<(&Body, Option<&Gun>, &Cooldowns, &mut Sprite, &mut Animation)>(hero)
    else {
        return;
    };
    let aim = gun.map(|gun| gun.aim);
    if body.speed().length() < 0.5 {
        animation.restart();
    }
    sprite.flip_x = aim.is_some_and(|aim| aim.x * body.facing() < 0.0);
    sprite.tint =
        Rgba::WHITE.with_alpha(if cooldowns.has("safe") && flicker && aim.is_some() { 0.4 } else { 1.0 });
    if aim.is_none() {
        (sprite.pivot, sprite.rotation) = (Some(vec2(0.5, 0.6)), std::f32::consts::FRAC_PI_2);
    }
    frame.cosmetics.get_mut::<GameCamera>().lead = aim.unwrap_or_default();
    for sprite in frame.world.query_mut::<&mut Sprite>().with::<&Parent>() {
        sprite.visible = aim.is_some();
        let aim = aim.unwrap_or_default();
        (sprite.rotation, sprite.flip_y) = (math::atan2(aim.y, aim.x), aim.x < 0.0);
    }
}

/// The scale at which a sprite's frame is a cell of the level.
pub(super) fn art_scale(current: &CurrentLevel) -> f32 {
    current.level().grid() as f32 / ART_GRID
}

fn size_sprites(frame: &mut Frame<'_>) {
    let unit = art_scale(&frame.resources.get());
    for (sprite, enemy) in
        frame.world.query_mut::<(&mut Sprite, Option<(&Enemy, &Cooldowns)>)>().without::<&Stray>()
    {
        let grown = enemy.map(|(enemy, cooldowns)| {
            enemy.breed().scale * (1.0 - cooldowns.remaining("hatch") / HATCH_SECONDS)
        });
        sprite.scale = Vec2::splat(unit * grown.unwrap_or(1.0));
    }
}

fn mark_enemies_out_of_view(canvas: &mut Canvas<'_>) {
    let (size, camera) = (canvas.size(), canvas.camera());
    for (enemy, body) in &mut canvas.game.world().query::<(&Enemy, &Body)>() {
        let at = camera.world_to_view(body.center());
        if at.clamp(Vec2::ZERO, size) != at {
            let corner = at.min(size - MARKER_INSET * vec2(1.0, 0.7)).max(MARKER_INSET).floor() - 1.0;
            canvas.rectangle(corner - 1.0, Vec2::splat(5.0), hud::PANEL);
            canvas.rectangle(corner, Vec2::splat(3.0), enemy.breed().blood);
        }
    }
}

fn draw_status(canvas: &mut Canvas<'_>) {
    let (game, size) = (canvas.game, canvas.size());
    let progress = *game.resources().get::<Progress>();
    let banner = if game.time().covered {
        None
    } else if progress.is_over {
        Some(("Overrun".into(), format!("{} points, in wave {}", progress.score, progress.wave)))
    } else {
        progress
            .is_resting()
            .then(|| (format!("Wave {}", progress.wave), format!("{} are coming", progress.waiting)))
    };
    if hud::is_debugging(canvas) {
        return;
    }
    if let Some((title, line)) = banner {
        hud::banner(canvas, &title, &line);
    }
    canvas.rectangle(Vec2::ZERO, vec2(size.x, 18.0), hud::PANEL);
    if let Some(life) = progress.hero.and_then(|hero| game.world().get::<&Life>(hero).ok()) {
        for heart in 0..life.max() {
            let clip = if heart < life.points() { "heart full" } else { "heart empty" };
            canvas.sprite(clip, 0, vec2(2.0 + 14.0 * heart as f32, 1.0));
        }
    }
    if *game.cosmetics().get::<Pilot>() == Pilot::Ai {
        canvas.text("AI", vec2(80.0, 6.0), hud::ACCENT);
    }
    let left = progress.waiting as usize + game.world().query::<&Enemy>().iter().len();
    let wave = format!("Wave {}: {left} left", progress.wave);
    let is_narrow = size.x < 340.0;
    canvas.text(
        &wave,
        vec2(size.x * if is_narrow { 0.6 } else { 0.45 }, 6.0).floor(),
        TextStyle::new(hud::TEXT).centered(),
    );
    let score = if is_narrow {
        progress.score.to_string()
    } else {
        format!("{}  Best {}", progress.score, progress.best)
    };
    canvas.text(&score, vec2(size.x - 5.0, 6.0), TextStyle::new(hud::ACCENT).right_aligned());
}

fn draw_crosshair(canvas: &mut Canvas<'_>) {
    let cosmetics = canvas.game.cosmetics();
    let devices = cosmetics.get::<Devices>();
    let is_lifted = devices.uses_touch() && !devices.held(Click::Left);
    let aims = *cosmetics.get::<Pilot>() == Pilot::Player && !canvas.game.time().covered && !is_lifted;
    let pointer = devices.pointer().filter(|_| aims);
    macroquad::input::show_mouse(pointer.is_none());
    if let Some(pointer) = pointer {
        canvas.sprite("crosshair", 0, canvas.camera().viewport().window_to_view(pointer) - ART_GRID / 2.0);
    }
}

fn draw_storm(canvas: &mut Canvas<'_>, bullets: u32, timing: &mut hud::TickTiming) {
    let Progress { strays_in_walls, strays_in_enemies, .. } = *canvas.game.resources().get();
    let millis = timing.seconds(canvas.game) * 1e3;
    let text = format!(
        "{bullets:>8} bullets\n{millis:>8.2} ms a tick\n{strays_in_walls:>8} hit walls\n{strays_in_enemies:>8} hit enemies"
    );
    hud::panel(canvas, &text, vec2(0.0, 30.0), Vec2::ZERO);
}
