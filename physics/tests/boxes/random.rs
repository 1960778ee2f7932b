//! Seeded random maps, bodies and games.

use glam::{Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Button, Controller, Game, Input, Rng, TickRate};
use quadrille_physics::*;

use crate::support::shape;

const SIDE: i32 = 24;

pub(crate) fn random_map(rng: &mut Rng, letters: &str) -> TileMap {
    let (letters, density): (Vec<_>, _) = (letters.chars().collect(), rng.float(0.02..0.25));
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap();
    for cell in (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE)) {
        if rng.chance(density) {
            map.set(cell, Tile::new(shape(*rng.pick(&letters).unwrap()))).unwrap();
        }
    }
    map
}

pub(crate) fn random_speed(rng: &mut Rng) -> Vec2 {
    let limit = *rng.pick(&[0.0, 2.0, 10.0, 10.0, 50.0, 62.0, 400.0, 9000.0]).unwrap();
    vec2(rng.float(-limit..limit), rng.float(-limit..limit))
}

pub(crate) fn random_body(rng: &mut Rng) -> Body {
    // Whole and half cells often, as that is where edges meet exactly.
    let mut length = |limit: f32| match rng.float(0.0..limit) {
        cells if rng.chance(0.3) => (cells * 2.0).round() / 2.0,
        cells => cells,
    };
    let body = Body::at(vec2(length(SIDE as f32), length(SIDE as f32))).pivot(length(1.0), length(1.0));
    let body = body.sized(length(1.5), length(2.0)).gravity(length(100.0)).moving(random_speed(rng));
    match rng.int(0..10) {
        0 => body.sized(rng.float(0.0..5.0), rng.float(0.0..8.0)),
        1 | 2 => body.friction(Friction::half_life(rng.float(0.0..1.0)), Friction::BASE),
        _ => body,
    }
}

/// Often 0 or absurd.
fn random_setting(rng: &mut Rng, usual: f32) -> f32 {
    match rng.int(0..12) {
        0 => 0.0,
        1 => 1e7,
        _ => usual * rng.float(0.3..2.0),
    }
}

pub(crate) fn random_top_down(rng: &mut Rng) -> TopDown {
    let legs = TopDown::default().running(random_setting(rng, 6.0), random_setting(rng, 0.1));
    legs.corner_correction(rng.float(0.0..1.0))
}

pub(crate) fn random_platformer(rng: &mut Rng) -> Platformer {
    let legs = Platformer::default()
        .running(random_setting(rng, 8.0), random_setting(rng, 0.08))
        .air_control(random_setting(rng, 0.5))
        .jumping(random_setting(rng, 3.0), random_setting(rng, 0.3))
        .short_jumps(random_setting(rng, 1.0))
        .falling(random_setting(rng, 1.25), random_setting(rng, 24.0))
        .coyote_time(random_setting(rng, 0.1))
        .jump_buffer(random_setting(rng, 0.1))
        .corner_correction(rng.float(0.0..1.0));
    if rng.chance(0.2) { legs.wall_jumping(3.0, 9.0) } else { legs }
}

pub(crate) fn random_input(rng: &mut Rng) -> Input {
    let stick = random_speed(rng) * vec2(1.0, f32::from(rng.chance(0.4)));
    Input::default().with_stick(stick).with(Button::Jump, rng.chance(0.5))
}

pub(crate) fn stir(tick: &mut quadrille_ecs::Tick) {
    for (body, pad) in tick.world.query_mut::<(&mut Body, Option<&mut Controller>)>().without::<&Solid>() {
        match tick.rng.int(0..24) {
            0 | 1 => body.set_speed(random_speed(&mut tick.rng)),
            2 => body.bump(random_speed(&mut tick.rng)),
            3 => body.drop_through(),
            4..8 => pad.into_iter().for_each(|pad| pad.set(random_input(&mut tick.rng))),
            _ => {}
        }
    }
    for body in tick.world.query_mut::<&mut Body>().with::<&Solid>() {
        if tick.rng.chance(0.1) {
            let home = (Vec2::splat(SIDE as f32 / 2.0) - body.position().to_vec2()) * 2.0;
            body.set_speed(home + random_speed(&mut tick.rng).clamp_length_max(300.0));
        }
    }
}

/// A map of `letters` with 150 bodies, and as many solids as asked.
pub(crate) fn random_game(seed: u64, letters: &str, solids: u32, mover: Mover) -> Game {
    let rng = &mut Rng::new(seed);
    let mut map = random_map(rng, letters);
    if seed % 4 == 3 {
        map.set_edges(Edges { left: false, top: false, ..Edges::SOLID });
    }
    let rate = TickRate::new(*rng.pick(&[30, 60, 60, 144]).unwrap()).unwrap();
    let mut game = Game::builder().seed(seed).rate(rate).build((mover, map));
    // Groups of 16, then one of 8, then single bodies.
    for _ in 0..8 * 16 + 8 + 3 {
        game.spawn((random_body(rng),));
    }
    if letters != "#" {
        for _ in 0..19 {
            let mut gusts = Velocities::default().with("gust", Friction::BUMP, Friction::NONE);
            gusts.set("gust", random_speed(rng));
            game.spawn((random_body(rng), gusts));
            game.spawn((random_body(rng), Bounce::new(rng.float(0.0..1.0))));
            game.spawn((random_body(rng), random_top_down(rng), Controller::default()));
            game.spawn((random_body(rng), random_platformer(rng), Controller::default()));
        }
    }
    for _ in 0..solids {
        let block = random_body(rng).sized(rng.float(0.1..5.0), rng.float(0.1..3.0)).gravity(0.0).ghost();
        game.spawn((block, if rng.chance(0.25) { Solid::ONE_WAY } else { Solid::default() }));
    }
    game.on_fixed(stir);
    game
}

pub(crate) fn bodies(game: &Game) -> Vec<(Entity, Body)> {
    game.world().query::<(Entity, &Body)>().without::<&Solid>().iter().map(|(e, body)| (e, *body)).collect()
}
