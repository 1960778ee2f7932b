//! Seeded random worlds, checked by geometry written apart from the mover's. `f64` holds every position exactly.

use std::io::Write;

use glam::{DVec2, IVec2, Vec2, ivec2, vec2};
use hecs::Entity;
#[cfg(feature = "parallel")]
use quadrille_ecs::Life;
use quadrille_ecs::{Button, Controller, Game, Input, Rng, TickRate};
use quadrille_physics::*;

use crate::support::*;

const SIDE: i32 = 24;

fn random_map(rng: &mut Rng, letters: &str) -> TileMap {
    let (letters, density): (Vec<_>, _) = (letters.chars().collect(), rng.float(0.02..0.25));
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap();
    for cell in (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE)) {
        if rng.chance(density) {
            map.set(cell, Tile::new(shape(*rng.pick(&letters).unwrap()))).unwrap();
        }
    }
    map
}

fn random_speed(rng: &mut Rng) -> Vec2 {
    let limit = *rng.pick(&[0.0, 2.0, 10.0, 10.0, 50.0, 62.0, 400.0, 9000.0]).unwrap();
    vec2(rng.float(-limit..limit), rng.float(-limit..limit))
}

fn random_body(rng: &mut Rng) -> Body {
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

fn random_top_down(rng: &mut Rng) -> TopDown {
    let legs = TopDown::default().running(random_setting(rng, 6.0), random_setting(rng, 0.1));
    legs.corner_correction(rng.float(0.0..1.0))
}

fn random_platformer(rng: &mut Rng) -> Platformer {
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

fn random_input(rng: &mut Rng) -> Input {
    let stick = random_speed(rng) * vec2(1.0, f32::from(rng.chance(0.4)));
    Input::default().with_stick(stick).with(Button::Jump, rng.chance(0.5))
}

fn stir(tick: &mut quadrille_ecs::Tick) {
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
fn random_game(seed: u64, letters: &str, solids: u32, mover: Mover) -> Game {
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

fn corners(bounds: Bounds) -> (DVec2, DVec2) {
    (bounds.min().to_dvec2(), bounds.max().to_dvec2())
}

fn is_in_tile(map: &TileMap, (min, max): (DVec2, DVec2)) -> bool {
    let (first, last) = (min.floor().as_ivec2(), max.ceil().as_ivec2());
    let cells = (first.y..last.y).flat_map(|y| (first.x..last.x).map(move |x| IVec2::new(x, y)));
    cells.into_iter().any(|cell| {
        let (left, right) = match map.get(cell).shape() {
            Shape::Solid => (1.0, 1.0),
            Shape::Slope(Slope::Up) => (0.0, 1.0),
            Shape::Slope(Slope::Down) => (1.0, 0.0),
            Shape::Slope(Slope::UpLow) => (0.0, 0.5),
            Shape::Slope(Slope::UpHigh) => (0.5, 1.0),
            Shape::Slope(Slope::DownHigh) => (1.0, 0.5),
            Shape::Slope(_) => (0.5, 0.0),
            _ => return false,
        };
        let height = |x: f64| left + (right - left) * (x - f64::from(cell.x)).clamp(0.0, 1.0);
        max.y > f64::from(cell.y + 1) - height(min.x).max(height(max.x))
    })
}

fn bodies(game: &Game) -> Vec<(Entity, Body)> {
    game.world().query::<(Entity, &Body)>().without::<&Solid>().iter().map(|(e, body)| (e, *body)).collect()
}

#[test]
fn a_box_never_ends_in_a_wall_or_passes_one() {
    let mut contacts = 0;
    for seed in 0..40 {
        let mut game = random_game(seed, "#", 0, Mover::default());
        let map = game.resources().get::<TileMap>().clone();
        for _ in 0..40 {
            game.tick();
            for (_, body) in bodies(&game).into_iter().filter(|(_, body)| !body.is_crushed()) {
                let (min, max) = corners(body.bounds());
                let moved = body.position().to_dvec2() - body.previous_position().to_dvec2();
                let (old_min, old_max) = (min - moved, max - moved);
                let (turn_min, turn_max) = (min - moved * DVec2::Y, max - moved * DVec2::Y);
                let legs =
                    [(old_min.min(turn_min), old_max.max(turn_max)), (turn_min.min(min), turn_max.max(max))];
                assert!(!legs.into_iter().any(|leg| is_in_tile(&map, leg)), "seed {seed}: {body:?}");
                contacts += u32::from(body.on_wall().is_some());
            }
        }
    }
    assert!(contacts > 10_000, "{contacts}");
}

#[test]
fn no_body_ends_inside_anything_solid_unless_its_crush_was_reported() {
    let (mut crushed, mut free) = (0, 0);
    for seed in 0..60 {
        let mut game = random_game(seed, r"###-H/\abcd", seed as u32 % 9, Mover::default());
        log_crushes(&mut game);
        let (map, mut reported) = (game.resources().get::<TileMap>().clone(), Vec::new());
        for _ in 0..50 {
            game.tick();
            game.edit(|tick| reported.append(&mut tick.resources.get_mut()));
            reported.retain(|entity| body(&game, *entity).is_crushed());
            let mut solids = game.world().query::<(&Body, &Solid)>();
            let solids: Vec<_> =
                solids.iter().filter(|s| *s.1 != Solid::ONE_WAY).map(|s| s.0.bounds()).collect();
            for (entity, body) in bodies(&game) {
                let inside = is_in_tile(&map, corners(body.bounds()))
                    || solids.iter().any(|s| s.overlaps(body.bounds()));
                assert!(!inside || reported.contains(&entity), "seed {seed}: {body:?}");
                *(if inside { &mut crushed } else { &mut free }) += 1;
            }
        }
    }
    assert!(crushed > 100 && free > 10 * crushed, "{crushed} {free}");
}

#[test]
fn every_instruction_set_agrees_with_the_scalar_mover_bit_for_bit() {
    // Straight to stderr, past the harness, so that a log shows what this machine could check.
    let sets: Vec<_> = InstructionSet::available().collect();
    writeln!(std::io::stderr(), "instruction sets: {sets:?}").unwrap();
    for seed in 0..40 {
        let kinds = [("#", 0), (r"#######-H/\abcd", 0), (r"###-/\", 3), ("##-H", 0), (r"#/\abcd", 1)];
        let (letters, solids) = kinds[seed as usize % kinds.len()];
        let mut games: Vec<_> = InstructionSet::available()
            .map(|set| (set, random_game(seed, letters, solids, Mover::using(set))))
            .collect();
        for tick in 0..50 {
            games.iter_mut().for_each(|(_, game)| game.tick());
            let (scalar, expected) = (&games[0].1, games[0].1.checksum().unwrap());
            for (set, game) in &games[1..] {
                let difference = || game.compare(&scalar.snapshot().unwrap(), &game.snapshot().unwrap());
                assert_eq!(
                    game.checksum().unwrap(),
                    expected,
                    "{set:?}, seed {seed}, tick {tick}: {:?}",
                    difference()
                );
            }
        }
    }
}

/// With the scalar mover, after each tick.
fn assert_every_set_agrees(seed: u64, ticks: usize, build: impl Fn(Mover) -> Game) {
    let checksums = |set| {
        let mut game = build(Mover::using(set));
        let after_a_tick = |_| {
            game.tick();
            game.checksum().unwrap()
        };
        (0..ticks).map(after_a_tick).collect::<Vec<_>>()
    };
    let expected = checksums(InstructionSet::Scalar);
    InstructionSet::available().for_each(|set| assert_eq!(checksums(set), expected, "{set:?}, seed {seed}"));
}

/// The vector controller keeps what it has worked out while the tuning stays the same. There are more than one chunk of them.
#[test]
fn every_instruction_set_agrees_on_thousands_that_mostly_share_their_tunings() {
    for seed in 0..3 {
        assert_every_set_agrees(seed, 10, |mover| {
            let mut game = random_game(seed, r"##-/\ab", 2, mover);
            let rng = &mut Rng::new(seed);
            let mut legs = Platformer::default();
            for _ in 0..4500 {
                if rng.chance(0.01) {
                    legs = random_platformer(rng);
                }
                let own = if rng.chance(0.01) { legs.jump_buffer(0.5) } else { legs };
                game.spawn((random_body(rng), own, Controller::default()));
            }
            game
        });
    }
}

#[test]
fn every_instruction_set_agrees_among_many_one_way_lifts() {
    for seed in 0..20 {
        assert_every_set_agrees(seed, 40, |mover| {
            let mut game = random_game(seed, r"##-/\", 0, mover);
            let rng = &mut Rng::new(seed);
            for _ in 0..25 {
                let lift =
                    random_body(rng).sized(rng.float(1.0..6.0), rng.float(0.1..3.0)).gravity(0.0).ghost();
                game.spawn((lift.moving(random_speed(rng).clamp_length_max(9.0)), Solid::ONE_WAY));
            }
            game
        });
    }
}

/// A few slow lifts of both kinds, each with a crowd on and around its top.
#[test]
fn every_instruction_set_agrees_on_the_riders_of_lifts() {
    let build = |seed: u64, mover| {
        let rng = &mut Rng::new(seed);
        let map = if seed.is_multiple_of(4) { TileMap::default() } else { random_map(rng, r"#---/\a.....") };
        let mut game = Game::builder().seed(seed).build((mover, map));
        for _ in 0..5 {
            let top = vec2(rng.float(2.0..22.0), rng.float(2.0..22.0));
            let lift = Body::at(top).sized(rng.float(1.0..20.0), rng.float(0.1..2.0)).pivot(0.5, 0.0).ghost();
            game.spawn((lift, if rng.chance(0.5) { Solid::ONE_WAY } else { Solid::default() }));
            for _ in 0..60 {
                let feet = top + vec2(rng.float(-3.0..3.0), rng.float(-1.0..0.5).min(0.0));
                let mut rider = Body::at(feet).sized(rng.float(0.1..1.2), rng.float(0.1..2.0));
                rider = rider.gravity(if rng.chance(0.1) { 0.0 } else { rng.float(10.0..90.0) });
                rider.set_ghost(rng.chance(0.02));
                match rng.int(0..6) {
                    0 => game.spawn((rider, Platformer::default(), Controller::default())),
                    1 => game.spawn((rider, Bounce::new(0.5))),
                    _ => game.spawn((rider,)),
                };
            }
        }
        game.on_fixed(|tick| {
            for (body, solid) in tick.world.query_mut::<(&mut Body, Option<&Solid>)>() {
                let speed = vec2(tick.rng.float(-16.0..16.0), tick.rng.float(-16.0..16.0));
                match tick.rng.int(0..40) {
                    0 | 1 => body.set_speed(speed * if solid.is_some() { Vec2::Y } else { vec2(0.3, 0.0) }),
                    2 => body.set_speed(speed),
                    3 if tick.rng.chance(0.2) => body.drop_through(),
                    _ => {}
                }
            }
        });
        game
    };
    (0..40).for_each(|seed| assert_every_set_agrees(seed, 60, |mover| build(seed, mover)));

    let mut game = build(0, Mover::default());
    run(&mut game, 20);
    let riders = bodies(&game).iter().filter(|(_, body)| body.on_ground()).count();
    assert!(riders > 50, "{riders}");
}

#[test]
fn a_one_way_lift_that_overtakes_a_sinking_crowd_catches_none_of_it() {
    let mut game = Game::new(TileMap::default());
    game.spawn((at(0.0, 0.0).sized(4.0, 0.5).moving(vec2(0.0, 12.0)), Solid::ONE_WAY));
    (0..64).for_each(|number| _ = game.spawn((at(0.0, 0.013 * f64::from(number)).moving(vec2(0.0, 6.0)),)));
    run(&mut game, 30);
    assert!(bodies(&game).iter().all(|(_, body)| body.speed().y == 6.0));
}

/// The vector mover keeps those that a reach which they all share cannot take round a corner.
#[test]
fn every_instruction_set_agrees_on_crowds_that_slip_round_corners() {
    for seed in 0..24 {
        assert_every_set_agrees(seed, 40, |mover| {
            let mut game = random_game(seed, "#", 0, mover);
            let rng = &mut Rng::new(seed);
            let reach = *rng.pick(&[0.0, 0.25, 0.4, 0.5, 0.9, 3.0]).unwrap();
            for number in 0..300 {
                // In every other game one slips further than the rest.
                let reach = if number == 150 && seed % 2 == 1 { 0.99 } else { reach };
                let legs = TopDown::default().corner_correction(reach);
                game.spawn((random_body(rng).gravity(0.0), legs, Controller::default()));
            }
            game
        });
    }
}

/// Boxes too large for a patch of the map, with room to move, among small ones. Some are at the map's edges and beyond.
#[test]
fn every_instruction_set_agrees_on_large_boxes() {
    const HALL: i32 = 64;
    let build = |seed: u64, mover| {
        let rng = &mut Rng::new(seed);
        let letters: Vec<_> = ["#", "##-H", r"###-/\ab"][seed as usize % 3].chars().collect();
        let mut map = TileMap::new(HALL as u32, HALL as u32).unwrap();
        map.set_edges(if rng.chance(0.3) { Edges::OPEN } else { Edges::SOLID });
        for _ in 0..rng.int(10..60) {
            let tile = Tile::new(shape(*rng.pick(&letters).unwrap()));
            map.set(ivec2(rng.int(0..HALL), rng.int(0..HALL)), tile).unwrap();
        }
        let mut game = Game::builder().seed(seed).build((mover, map));
        let reach = *rng.pick(&[0.25, 0.5, 0.9]).unwrap();
        for number in 0..192 {
            let longest = *rng.pick(&[2.0, 6.0, 6.0, 12.0, 20.0]).unwrap();
            let mut length = |limit: f32| match rng.float(0.0..limit) {
                cells if rng.chance(0.4) => (cells * 2.0).round() / 2.0,
                cells => cells,
            };
            let place = vec2(length(HALL as f32), length(HALL as f32));
            let size = vec2(length(longest), length(longest));
            let mut body = random_body(rng).sized(size.x, size.y);
            body.teleport(place);
            body.set_ghost(rng.chance(0.02));
            match number % 6 {
                0 | 1 => game.spawn((
                    body,
                    TopDown::default().corner_correction(reach).running(30.0, 0.05),
                    Controller::default(),
                )),
                2 => game.spawn((body, random_platformer(rng), Controller::default())),
                3 => game.spawn((body, Bounce::new(0.8))),
                _ => game.spawn((body,)),
            };
        }
        let kind = if seed % 8 == 1 { Solid::ONE_WAY } else { Solid::default() };
        for _ in 0..6 * (seed % 2) {
            let place = vec2(rng.float(-2.0..HALL as f32), rng.float(-2.0..HALL as f32));
            game.spawn((Body::at(place).moving(random_speed(rng).clamp_length_max(9.0)).ghost(), kind));
        }
        game.on_fixed(stir);
        game
    };
    (0..48).for_each(|seed| assert_every_set_agrees(seed, 60, |mover| build(seed, mover)));

    let mut game = build(0, Mover::default());
    let mut contacts = 0;
    for _ in 0..60 {
        game.tick();
        let is_large = |body: &Body| body.size().x > 4.0 || body.size().y > 7.0;
        contacts +=
            bodies(&game).iter().filter(|(_, body)| is_large(body) && body.on_wall().is_some()).count();
    }
    assert!(contacts > 100, "{contacts}");
}

#[test]
fn a_lift_carries_a_crowd_across_the_seams_of_the_solids_tracks() {
    for corner in [-1.5, 254.5, 511.0] {
        let mut game = Game::new(TileMap::default());
        let lift = at(corner, corner).sized(4.0, 1.0).pivot(0.5, 0.0).moving(vec2(4.0, 4.0));
        game.spawn((lift, Solid::default()));
        let riders = [(); 16].map(|()| game.spawn((at(corner, corner).gravity(60.0),)));
        for _ in 0..60 {
            game.tick();
            assert!(riders.iter().all(|rider| body(&game, *rider).on_ground()), "from {corner}");
        }
        assert!((place(&game, riders[0]) - (corner + 4.0)).length() < 1e-4);
    }
}

#[test]
fn every_instruction_set_moves_points_as_the_scalar_mover_does() {
    for seed in 0..24 {
        let checksums = |set| {
            let mut game = random_game(seed, "#", 0, Mover::using(set));
            // A few boxes stay among them.
            game.edit(|tick| {
                for body in tick.world.query_mut::<&mut Body>().into_iter().skip(5) {
                    *body = Body::point_at(body.position())
                        .gravity(tick.rng.float(0.0..90.0))
                        .moving(body.speed());
                    body.set_ghost(tick.rng.chance(0.05));
                }
            });
            [(); 80].map(|()| {
                game.tick();
                game.checksum().unwrap()
            })
        };
        let expected = checksums(InstructionSet::Scalar);
        InstructionSet::available()
            .for_each(|set| assert_eq!(checksums(set), expected, "{set:?}, seed {seed}"));
    }
}

#[cfg(feature = "parallel")]
#[test]
fn the_number_of_threads_never_changes_a_checksum() {
    let play = |threads| {
        let workers = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        workers.install(|| {
            let mut game = random_game(1, r"########-/", 3, Mover::default());
            let (rng, cooldowns) = (&mut Rng::new(2), quadrille_ecs::Cooldowns::default());
            game.edit(|tick| tick.world.extend((0..40_000).map(|_| (random_body(rng), cooldowns.clone()))));
            let walker = |rng: &mut Rng| {
                let mut pad = Controller::default();
                pad.set(random_input(rng));
                let collider = Collider::on(CollisionLayers::single(0));
                (
                    random_body(rng).ghost(),
                    random_platformer(rng),
                    pad,
                    Crowd::default(),
                    collider,
                    Life::new(3),
                )
            };
            game.edit(|tick| tick.world.extend((0..33_000).map(|_| walker(rng))));
            game.on_fixed(|tick| {
                tick.for_each_parallel::<(&mut Body, &mut quadrille_ecs::Cooldowns)>(
                    |(body, cooldowns), rng| {
                        if !cooldowns.has_else_set("hop", rng.float(0.0..0.1)) {
                            body.bump(vec2(rng.float(-5.0..5.0), -3.0));
                        }
                    },
                );
                tick.for_each_parallel::<&mut Life>(|life, rng| _ = life.hit(rng.chance(0.1).into(), None));
            });
            run(&mut game, 8);
            game.checksum().unwrap()
        })
    };
    assert_eq!([play(2), play(7)], [play(1); 2]);
}

#[test]
fn all_of_it_survives_a_snapshot() {
    for seed in 0..8 {
        let mut game = random_game(seed, r"###-H/\abcd", 5, Mover::default());
        run(&mut game, 15);
        let saved = game.snapshot().unwrap();
        run(&mut game, 15);
        let expected = game.checksum().unwrap();
        game.restore(&saved).unwrap();
        run(&mut game, 15);
        assert_eq!(game.checksum().unwrap(), expected);
    }
}
