//! `--bullets`: stray bullets, each replaced as it hits a wall or an enemy.

use std::f32::consts::TAU;

use quadrille::{math, prelude::*};

use super::{
    Progress,
    cast::{self, ENEMY, Stray},
    combat::hurt,
    looks::art_scale,
    trail::is_open,
};

/// A storm does the harm of at most this many bullets, or a large one would leave no enemy to hit.
const HARMFUL: f32 = 100.0;
const PLACES_TRIED: usize = 16;

pub(super) fn install(game: &mut Game, bullets: u32) {
    if bullets > 0 {
        game.on_fixed(move |tick| land_strays(tick, HARMFUL / bullets as f32))
            .named("land_strays")
            .in_stage(Stage::Late);
        game.on_fixed(move |tick| top_up(tick, bullets)).named("top_up_strays").in_stage(Stage::Last);
        game.edit(|tick| top_up(tick, bullets));
    }
}

fn land_strays(tick: &mut Tick, harm: f32) {
    let (mut progress, mut wounds) = (tick.resources.get_mut::<Progress>(), Vec::new());
    let strays = tick.world.view_mut::<&Stray>();
    for ProjectileHit { hit, .. } in
        tick.events.read().filter(|event: &ProjectileHit| strays.contains(event.projectile))
    {
        if let Target::Entity(enemy) = hit.target {
            progress.strays_in_enemies += 1;
            wounds.extend(tick.rng.chance(harm).then_some((enemy, -hit.normal)));
        } else {
            progress.strays_in_walls += 1;
        }
    }
    drop((progress, strays));
    wounds.into_iter().for_each(|(enemy, way)| hurt(tick, enemy, way));
}

fn top_up(tick: &mut Tick, bullets: u32) {
    let (map, rng) = (tick.resources.get::<TileMap>(), &mut tick.rng);
    let flying = tick.world.query_mut::<&Stray>().into_iter().len() as u32;
    // The thicker the storm, the fainter and finer each bullet, so that the game still shows through.
    let density = bullets as f32 / map.size().as_vec2().element_product();
    let mut sprite = Sprite::new("bullet")
        .on_layer(cast::AIR_LAYER)
        .tinted(Rgba::from(0x7d_d3_fc).with_alpha((8.0 / density).clamp(0.1, 0.8)));
    sprite.scale = Vec2::splat(art_scale(&tick.resources.get()) * if density < 1.0 { 0.67 } else { 0.33 });
    let strays = (flying..bullets).map(|_| {
        let mut cells = std::iter::repeat_with(|| ivec2(rng.int(0..map.size().x), rng.int(0..map.size().y)));
        let cell = cells.by_ref().take(PLACES_TRIED).find(|cell| is_open(&map, *cell)).unwrap_or_default();
        let center = Position::in_cell(cell) + vec2(rng.float(-0.35..0.35), rng.float(-0.85..-0.15));
        let speed = math::direction(rng.float(0.0..TAU)) * rng.float(6.0..14.0);
        let (body, projectile) = cast::bullet(center, speed, ENEMY);
        (body, projectile, sprite, Stray)
    });
    tick.world.spawn_batch(strays).for_each(drop);
}
