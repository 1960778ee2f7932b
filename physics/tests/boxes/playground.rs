//! Every ability at once, under random input, on random maps with slopes, ladders, lifts and crates.

use glam::{Vec2, ivec2, vec2};
use hecs::{Entity, Or};
use quadrille_ecs::*;
use quadrille_physics::*;

use crate::support::*;

const SIZE: glam::IVec2 = ivec2(26, 14);

fn random_map(rng: &mut Rng) -> TileMap {
    let mut map = TileMap::new(SIZE.x as u32, SIZE.y as u32).unwrap();
    for _ in 0..14 {
        let corner = ivec2(rng.int(0..SIZE.x - 4), rng.int(3..SIZE.y));
        let piece = *rng.pick(&["####", "/##\\", "ab#", "#cd", "---", "H", "#"]).unwrap();
        let tag = *rng.pick(&["belt", "ice", "stone", "stone"]).unwrap();
        for (letter, x) in piece.chars().zip(0..) {
            for y in 0..if piece.len() == 1 { 3 } else { 1 } {
                map.set(corner + ivec2(x, -y), Tile::new(shape(letter)).tagged(tag)).unwrap();
            }
        }
    }
    map
}

fn free_place(tick: &mut Tick, size: Vec2) -> Body {
    loop {
        let cell = ivec2(tick.rng.int(1..SIZE.x - 1), tick.rng.int(1..SIZE.y));
        let body = Body::at(Position::in_cell(cell)).sized(size.x, size.y);
        if body.fits(&tick.world, &tick.resources.get()) {
            return body;
        }
    }
}

fn playground(seed: u64) -> Game {
    let mut game = Game::builder().seed(seed).build(random_map(&mut Rng::new(seed)));
    game.insert_resource(Surfaces::default().conveyor("belt", vec2(-3.0, 0.0)).ice("ice", 0.1));
    game.edit(|tick| {
        for solid in [Solid::default(), Solid::ONE_WAY] {
            let way = vec2(tick.rng.float(-5.0..5.0), tick.rng.float(-4.0..4.0));
            let way = Tween::new(Vec2::ZERO).to(way, 1.0, Ease::InOut(Curve::Sine)).yoyo().forever();
            let lift = free_place(tick, vec2(2.5, 0.5));
            tick.world.spawn((lift, solid, BodyTween::new(way)));
        }
        for side in [1.0, 1.0, 1.0, 0.75, 0.75, 1.5] {
            let body = free_place(tick, Vec2::splat(side)).gravity(60.0);
            tick.world.spawn((body, Crate::default(), TimeScale::default()));
        }
        let moves = Abilities::default().air_jumps(2).dashing(4.0, 0.15, 0.2).crouching(0.5, 0.5);
        for (number, height) in [0.875, 1.0, 1.75, 1.75, 0.875, 1.25].into_iter().enumerate() {
            let pad = if number == 0 { Controller::player(0) } else { Controller::default() };
            let body = free_place(tick, vec2(0.75, height));
            let legs = Platformer::default().wall_jumping(3.0, 9.0);
            tick.world.spawn((
                body,
                legs,
                moves.slipping_into_gaps().keeping_lift_speed(),
                pad,
                TimeScale::default(),
            ));
        }
    });
    game.on_fixed(meddle);
    game
}

fn meddle(tick: &mut Tick) {
    for (entity, pad, legs) in tick.world.query_mut::<(Entity, &mut Controller, &mut Platformer)>() {
        if pad.player_index().is_none() && tick.rng.chance(0.1) {
            let input = stick(tick.rng.int(-1..2) as f32, tick.rng.int(-1..2) as f32);
            pad.set(input.with(Button::Jump, tick.rng.chance(0.4)).with(Button::Dash, tick.rng.chance(0.2)));
        }
        match tick.rng.int(0..300) {
            0 => legs.let_go(),
            1 => tick.commands.insert(entity, (Suspended::new(0.2),)),
            _ => {}
        }
    }
    for scale in tick.world.query_mut::<&mut TimeScale>() {
        if tick.rng.chance(0.02) {
            scale.set(*tick.rng.pick(&[0.0, 0.25, 1.0, 1.0, 1.0, 4.0, f32::MAX]).unwrap());
        }
    }
}

/// Each body that solids block, with whether it overlaps a tile and whether a solid or a crate.
fn overlaps(game: &Game) -> Vec<(Entity, Body, [bool; 2])> {
    let mut solids = game.world().query::<(Entity, &Body, Or<&Solid, &Crate>)>();
    let solids: Vec<_> = solids.iter().filter(|(_, _, kind)| kind.left() != Some(&Solid::ONE_WAY)).collect();
    let mut bodies = game.world().query::<(Entity, &Body)>().without::<&Solid>();
    let described = bodies.iter().map(|(entity, body)| {
        let is_crate = game.world().get::<&Crate>(entity).is_ok();
        // Of two crates that are pressed together, one is crushed.
        let counts = |other: &Body| !(is_crate && other.is_crushed());
        let in_solid = solids
            .iter()
            .any(|(it, other, _)| *it != entity && counts(other) && other.bounds().overlaps(body.bounds()));
        (entity, *body, [!game.resources().get::<TileMap>().fits(body.bounds()), in_solid])
    });
    described.collect()
}

#[test]
fn nobody_ends_in_a_wall_or_stuck() {
    let mut uses = [0; 5];
    for seed in 0..16 {
        let mut game = playground(seed);
        for tick in 0..600 {
            game.tick();
            for (entity, body, [in_wall, in_solid]) in overlaps(&game) {
                assert!(
                    !in_wall && (!in_solid || body.is_crushed()),
                    "seed {seed}, tick {tick}: {entity:?} {body:?}"
                );
            }
            for (legs, moves) in &mut game.world().query::<(&Platformer, &Abilities)>() {
                let used = [
                    moves.air_jumped(),
                    moves.dashed(),
                    moves.is_crouching(),
                    legs.is_climbing(),
                    legs.jumped(),
                ];
                uses.iter_mut().zip(used).for_each(|(count, used)| *count += u32::from(used));
            }
        }
        // With the lifts gone and time back to normal, everyone must come free and answer the stick.
        let mut game = calmed(game);
        let mut visited = Vec::new();
        for input in [stick(-1.0, 0.0), jump(stick(1.0, 0.0)), jump(stick(-1.0, 0.0))] {
            hold(&mut game, Input::default(), 30);
            hold(&mut game, input, 10);
            visited.push(overlaps(&game));
        }
        for (entity, last, _) in &visited[2] {
            assert!(!last.is_crushed(), "seed {seed}: {entity:?} {last:?}");
            let mut places = visited.iter().flatten().filter(|(it, ..)| it == entity);
            let has_moved = places.any(|(_, body, _)| body.position() != last.position());
            assert!(
                has_moved || game.world().get::<&Crate>(*entity).is_ok(),
                "seed {seed}: {entity:?} {last:?}"
            );
        }
    }
    assert!(uses.iter().all(|count| *count > 100), "{uses:?}");
}

/// The same crates and walkers in a game with no lifts and no meddling, all played by player 0.
fn calmed(game: Game) -> Game {
    let mut calm = Game::new(game.resources().get::<TileMap>().clone());
    for (body, kind) in &mut game.world().query::<(&Body, &Crate)>() {
        calm.spawn((*body, *kind));
    }
    for (body, legs, moves) in &mut game.world().query::<(&Body, &Platformer, &Abilities)>() {
        calm.spawn((*body, *legs, *moves, Controller::player(0)));
    }
    calm
}

#[test]
fn it_passes_the_three_checks() {
    for seed in 0..2 {
        check_frame_rates(|| playground(seed), 200).unwrap();
        check_replay(|| playground(seed), 200).unwrap();
        check_rollback(|| playground(seed), 200).unwrap();
    }
}
