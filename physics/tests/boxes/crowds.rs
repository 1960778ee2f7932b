//! Crowds, judged as a player would: nobody shakes, stacks or is pushed through a wall.

use glam::{Vec2, ivec2, vec2};
use quadrille_ecs::{Controller, Game, Input, Rng, TickRate, TimeScale, check_rollback};
use quadrille_physics::*;

use crate::support::*;

fn member(center: Vec2, width: f32) -> (Body, Crowd) {
    (Body::at(center).sized(width, width).pivot(0.5, 0.5), Crowd::default())
}

fn members(game: &Game) -> Vec<Body> {
    game.world().query::<&Body>().with::<&Crowd>().iter().copied().collect()
}

fn least_distance(bodies: &[Body]) -> f32 {
    let from = |(at, body): (usize, &Body)| {
        bodies[at + 1..].iter().map(|other| body.distance_to(other)).fold(f32::MAX, f32::min)
    };
    bodies.iter().enumerate().map(from).fold(f32::MAX, f32::min)
}

/// Walkers that all press toward a goal, from a square of 40 cells.
fn pressing(count: usize, map: TileMap, hz: u32, goal: Vec2) -> Game {
    let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(map);
    let rng = &mut Rng::new(1);
    for _ in 0..count {
        let (body, crowd) = member(vec2(rng.float(1.0..39.0), rng.float(1.0..39.0)), 0.75);
        game.spawn((body, crowd, TopDown::default().running(2.5, 0.1), Controller::default()));
    }
    game.on_fixed(move |tick| {
        for (body, pad) in tick.world.query_mut::<(&Body, &mut Controller)>() {
            pad.set(Input::default().with_stick((goal - body.center().to_vec2()).clamp_length_max(1.0)));
        }
    });
    game
}

#[test]
fn a_crowd_that_presses_on_a_point_comes_to_rest_without_stacking() {
    for hz in [30, 60, 120] {
        let mut game = pressing(600, TileMap::default(), hz, Vec2::splat(20.0));
        run(&mut game, 15 * hz);
        let before = members(&game);
        game.tick();
        let after = members(&game);
        // A sprite that turns back by less than a twentieth of a pixel does not look shaken.
        let shakes = |(a, b): &(&Body, &Body)| {
            a.moved().dot(b.moved()) < 0.0 && (a.moved() - b.moved()).length() > 0.05 * PX
        };
        assert_eq!(before.iter().zip(&after).filter(shakes).count(), 0, "at {hz} Hz");
        assert!(least_distance(&after) > 0.35, "{} at {hz} Hz", least_distance(&after));
    }
}

#[test]
fn nobody_is_pushed_through_a_wall() {
    let mut map = TileMap::new(50, 40).unwrap();
    (0..40).for_each(|y| map.set(ivec2(40, y), Tile::SOLID).unwrap());
    let mut game = pressing(800, map, 60, vec2(45.0, 20.0));
    run(&mut game, 900);
    let at_the_wall = members(&game).iter().filter(|body| body.bounds().max().to_vec2().x > 39.9).count();
    assert!(at_the_wall > 20, "{at_the_wall}");
    assert!(members(&game).iter().all(|body| body.bounds().max().to_vec2().x <= 40.0 && !body.is_crushed()));
}

#[test]
fn a_pile_on_one_spot_spreads_in_every_direction() {
    let mut game = Game::new(TileMap::default());
    (0..500).for_each(|_| _ = game.spawn(member(Vec2::ZERO, 0.75)));
    run(&mut game, 300);
    let bodies = members(&game);
    let reach = bodies.iter().fold(Vec2::ZERO, |reach, body| reach.max(body.center().to_vec2().abs()));
    assert!(
        least_distance(&bodies) > 0.7 && reach.min_element() > 8.0 && reach.max_element() < 60.0,
        "{reach}"
    );
}

/// Members of every size, some far away, some on one spot.
fn motley(seed: u64, mover: Mover) -> Game {
    let mut game = Game::new((mover, TileMap::default()));
    let rng = &mut Rng::new(seed);
    for _ in 0..*rng.pick(&[2, 30, 400]).unwrap() {
        let home = *rng.pick(&[Vec2::ZERO, Vec2::ZERO, vec2(-70_000.0, 300.0)]).unwrap();
        let spread = *rng.pick(&[0.0, 6.0, 15.0]).unwrap();
        let center = home + spread * vec2(rng.float(-1.0..1.0), rng.float(-1.0..1.0));
        game.spawn(member(center, *rng.pick(&[0.01, 0.4, 0.6, 0.75, 0.75, 0.75, 3.0, 40.0]).unwrap()));
    }
    game
}

#[test]
fn every_instruction_set_pushes_alike_and_a_rollback_changes_nothing() {
    for seed in 0..10 {
        let checksum = |set| {
            let mut game = motley(seed, Mover::using(set));
            run(&mut game, 12);
            game.checksum().unwrap()
        };
        let expected = check_rollback(|| motley(seed, Mover::default()), 12).unwrap();
        InstructionSet::available()
            .for_each(|set| assert_eq!(checksum(set), expected, "{set:?}, seed {seed}"));
    }
}

/// Thousands of one class, so that they are pushed a group at a time: loose, packed and piled, and some of them fast.
/// From seed 24 on they all have one width.
fn throng(seed: u64, mover: Mover) -> Game {
    let rng = &mut Rng::new(seed);
    let rate = TickRate::new(*rng.pick(&[30, 60, 240, 1000]).unwrap()).unwrap();
    let mut game = Game::builder().rate(rate).build((mover, TileMap::default()));
    let spreads = [&[60.0][..], &[12.0], &[60.0, 12.0, 1.0]][seed as usize % 3];
    for _ in 0..*rng.pick(&[20, 70, 1500, 4500]).unwrap() {
        let center = *rng.pick(spreads).unwrap() * vec2(rng.float(-1.0..1.0), rng.float(-1.0..1.0));
        let speed =
            if rng.chance(0.02) { 1e6 } else { 9.0 } * vec2(rng.float(-1.0..1.0), rng.float(-1.0..1.0));
        let width = if seed >= 24 { 0.5 } else { rng.float(0.5..0.99) };
        let body = Body::at(center).sized(width, rng.float(0.5..2.0)).moving(speed);
        game.spawn((body.pivot(rng.float(0.0..1.0), rng.float(0.0..1.0)), Crowd::default()));
    }
    game
}

#[test]
fn a_group_of_members_is_pushed_as_each_would_be_alone() {
    for seed in 0..32 {
        let checksum = |set| {
            let mut game = throng(seed, Mover::using(set));
            run(&mut game, 3);
            game.checksum().unwrap()
        };
        let expected = checksum(InstructionSet::Scalar);
        InstructionSet::available()
            .for_each(|set| assert_eq!(checksum(set), expected, "{set:?}, seed {seed}"));
    }
}

#[test]
fn a_crowd_of_any_size_is_pushed_alike_where_places_wrap_round() {
    for count in 2..80 {
        let checksum = |set| {
            let rng = &mut Rng::new(count);
            let mut game = Game::new((Mover::using(set), TileMap::default()));
            for _ in 0..count {
                let aside = vec2(rng.float(-2.0..2.0), rng.float(-2.0..2.0));
                let body = Body::at(Position::new(2_097_152.0, 0.0) + aside).sized(0.75, 0.75);
                game.spawn((body, Crowd::default()));
            }
            run(&mut game, 2);
            game.checksum().unwrap()
        };
        let expected = checksum(InstructionSet::Scalar);
        InstructionSet::available().for_each(|set| assert_eq!(checksum(set), expected, "{set:?}, {count}"));
    }
}

#[test]
fn each_push_is_that_of_adding_up_every_overlap() {
    let mut game = Game::new(TileMap::default());
    let rng = &mut Rng::new(3);
    for _ in 0..900 {
        let width = *rng.pick(&[0.3, 0.55, 0.75, 0.75, 0.9, 2.5]).unwrap();
        game.spawn(member(vec2(rng.float(-30.0..30.0), rng.float(-30.0..30.0)), width));
    }
    game.tick();
    let bodies = members(&game);
    let mut pushed = 0;
    for body in &bodies {
        let depth = |other: &Body| (body.size().x + other.size().x) / 2.0 - body.distance_to(other);
        let touching: Vec<_> =
            bodies.iter().filter(|other| depth(other) > -0.05 && body.distance_to(other) > 0.0).collect();
        let sum: Vec2 = touching.iter().map(|other| other.direction_to(body) * depth(other).max(0.0)).sum();
        // Each member is set aside by up to 1/64 of a cell, which turns the push of one that is very close.
        if touching.len() < 8 && touching.iter().all(|other| body.distance_to(other) > 0.5) {
            let expected = (sum * 600.0).clamp(Vec2::splat(-150.0), Vec2::splat(150.0)) / 60.0;
            let slack = 0.6 * touching.iter().map(|other| depth(other).max(0.5) * 2.0).sum::<f32>();
            assert!(body.bump_speed().abs_diff_eq(expected, slack), "{body:?}, expected {expected}");
            pushed += u32::from(expected.length() > 2.0 * slack);
        }
    }
    assert!(pushed > 50, "{pushed}");
}

#[test]
fn the_unyielding_the_frozen_and_children_push_and_are_not_pushed() {
    let mut game = Game::new(TileMap::default());
    let anchor = game.spawn((at(0.0, 50.0),));
    let stubborn = [
        game.spawn((member(vec2(0.0, 0.0), 1.0).0, Crowd::yielding(f32::NAN))),
        game.spawn((member(vec2(10.0, 0.0), 1.0).0, Crowd::default(), TimeScale::new(0.0))),
        game.spawn((member(vec2(20.0, 0.0), 1.0).0, Crowd::default(), Parent::new(anchor))),
    ];
    let others = [0.5, 10.5, 20.5].map(|x| game.spawn(member(vec2(x, 0.0), 1.0)));
    run(&mut game, 30);
    for (x, (stubborn, other)) in [0.0, 10.0, 20.0].into_iter().zip(stubborn.into_iter().zip(others)) {
        assert_eq!((place(&game, stubborn).x, body(&game, stubborn).velocity()), (x, Vec2::ZERO));
        assert!(place(&game, other).x > x + 1.0);
    }
}

#[test]
fn what_a_mover_remembers_of_a_crowd_that_grows_and_widens_changes_no_push() {
    let play = |keeps_mover: bool| {
        let rng = &mut Rng::new(1);
        let mut world = hecs::World::new();
        let mut mover = Mover::default();
        for tick in 0..60 {
            let width = [0.6, 0.9, 0.3, 2.0][tick / 15];
            let center = |rng: &mut Rng| vec2(rng.float(0.0..20.0), rng.float(0.0..20.0));
            world.extend((0..12).map(|_| member(center(rng), width)));
            if !keeps_mover {
                mover = Mover::default();
            }
            mover.step(&mut world, &TileMap::default(), TickRate::HZ_60);
        }
        Vec::from_iter(world.query_mut::<&Body>().into_iter().map(|body| (body.position(), body.velocity())))
    };
    assert_eq!(play(true), play(false));
}
