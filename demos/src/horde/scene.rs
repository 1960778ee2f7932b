//! The horde's map and numbers, in terms that any engine can use.

use std::f32::consts::TAU;

use quadrille::{Rng, hecs::World, math, prelude::*};

/// The map's width and height in cells.
pub const SIDE: i32 = 256;
/// An enemy's width and height.
pub const ENEMY_SIZE: f32 = 0.75;
/// In cells a second.
pub const ENEMY_SPEED: f32 = 2.5;
/// The seconds in which an enemy reaches that speed.
pub const ENEMY_SECONDS: f32 = 0.1;
/// The hits that kill an enemy.
pub const ENEMY_LIFE: u32 = 10;
/// The ticks between two volleys.
pub const VOLLEY_TICKS: u64 = 6;
/// The bullets of a volley.
pub const BULLETS: u32 = 16;
/// A bullet's width and height.
pub const BULLET_SIZE: f32 = 0.25;
/// In cells a second.
pub const BULLET_SPEED: f32 = 20.0;
/// How long a bullet flies.
pub const BULLET_SECONDS: f32 = 1.0;
/// The enemies that a bullet hits.
pub const VICTIMS: u32 = 5;
/// The bump that a hit gives, in cells a second.
pub const KNOCKBACK: f32 = 3.0;
/// How long an enemy reels after a hit.
pub const REEL_SECONDS: f32 = 0.2;
/// The middle of the map, round which the hero walks.
pub const MIDDLE: Vec2 = Vec2::splat(SIDE as f32 / 2.0);

const CIRCLE_RADIUS: f32 = 8.0;
/// At about 4 cells a second.
const CIRCLE_TICKS: u64 = 750;

/// 500 walls of 7 cells, across or down, none of them in the hero's circle.
pub fn map(seed: u64) -> TileMap {
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap_or_default();
    let mut rng = Rng::new(seed);
    let walls = std::iter::repeat_with(|| {
        let along = if rng.chance(0.5) { IVec2::X } else { IVec2::Y };
        let start = ivec2(rng.int(1..SIDE - 8), rng.int(1..SIDE - 8));
        (0..7).map(move |cells| start + along * cells)
    });
    let is_clear = |cell: IVec2| cell.as_vec2().distance(MIDDLE) > CIRCLE_RADIUS + 3.0;
    for cell in walls.filter(|wall| wall.clone().all(is_clear)).take(500).flatten() {
        map.set(cell, Tile::SOLID).expect("the walls lie in the map");
    }
    map
}

/// The middle of a random cell that is no wall.
pub fn free_place(map: &TileMap, rng: &mut Rng) -> Vec2 {
    loop {
        let cell = ivec2(rng.int(0..SIDE), rng.int(0..SIDE));
        if !map.is_solid(cell) {
            return cell.as_vec2() + 0.5;
        }
    }
}

/// The hero's center in a tick.
pub fn hero_at(tick: u64) -> Vec2 {
    MIDDLE + CIRCLE_RADIUS * math::direction(TAU * (tick % CIRCLE_TICKS) as f32 / CIRCLE_TICKS as f32)
}

/// The velocities of the bullets that are fired in a tick: a ring, which turns a little each time.
pub fn volley(tick: u64) -> impl Iterator<Item = Vec2> {
    let count = if tick.is_multiple_of(VOLLEY_TICKS) { BULLETS } else { 0 };
    let turn = (tick % 600) as f32 / 600.0;
    (0..count)
        .map(move |bullet| BULLET_SPEED * math::direction(TAU * (turn + bullet as f32 / BULLETS as f32)))
}

/// A square with its center here.
pub fn square(center: Vec2, side: f32) -> Body {
    Body::at(center).sized(side, side).pivot(0.5, 0.5)
}

/// What an enemy has besides its body and its collider.
pub fn enemy_parts(life: u32) -> (TopDown, Controller, Life, Cooldowns, Sprite, Animation, Effects) {
    (
        TopDown::default().running(ENEMY_SPEED, ENEMY_SECONDS),
        Controller::default(),
        Life::new(life).lingering(),
        Cooldowns::default(),
        Sprite::new("slime walk"),
        Animation::default(),
        Effects::default(),
    )
}

/// Hurts an enemy and knocks it along a bullet's way. Returns whether it is still alive.
pub fn hurt(world: &mut World, enemy: Entity, bullet: Entity, damage: u32) -> bool {
    let way = world.query_one_mut::<&Body>(bullet).map_or(Vec2::ZERO, |body| body.speed() / BULLET_SPEED);
    let parts = world.query_one_mut::<(&mut Body, &mut Life, &mut Cooldowns, &mut Effects)>(enemy);
    let Ok((body, life, cooldowns, effects)) = parts else { return true };
    life.hit(damage, None);
    effects.blink(0xff_ff_ff);
    if !cooldowns.has_else_set("reel", REEL_SECONDS) {
        body.bump(way * KNOCKBACK);
    }
    life.is_alive()
}

/// Brings a killed enemy back somewhere else.
pub fn revive(world: &mut World, enemy: Entity, center: Vec2) {
    if let Ok((body, life)) = world.query_one_mut::<(&mut Body, &mut Life)>(enemy) {
        body.teleport(center);
        body.stop();
        life.heal(u32::MAX);
    }
}

/// An atlas with the enemies' clip and no art, so that they are animated as in the demo.
pub fn blank_atlas() -> Atlas {
    let mut atlas = Atlas::default();
    let sheet = atlas.add_picture(Picture::from_rgba(4, 1, [255; 16]).expect("4 pixels are 16 bytes"));
    atlas.add_clip("slime walk", Clip::strip(sheet, UVec2::ZERO, UVec2::ONE, 4).fps(8.0));
    atlas
}
