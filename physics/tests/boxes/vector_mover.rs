//! The vector mover, with every instruction set, against the scalar one.

use std::io::Write;

use glam::{Vec2, ivec2, vec2};
use quadrille_ecs::{Controller, Game, Rng};
use quadrille_physics::*;

use crate::{random::*, support::*};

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
