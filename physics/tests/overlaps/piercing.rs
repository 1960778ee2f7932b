//! Projectiles that go through their victims.

use glam::{ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Game, Stage, check_frame_rates, check_replay, check_rollback};
use quadrille_physics::*;

use crate::scenes::{RED, block};

type Log = Vec<Target>;

/// A bullet flies right from 0 toward a wall in column 20, through colliders whose left sides are at these places.
fn range(places: &[f64], speed: f32, victims: u32) -> (Game, Vec<Target>, Entity) {
    let mut map = TileMap::new(40, 3).unwrap();
    map.set(ivec2(20, 1), Tile::SOLID).unwrap();
    let mut game = Game::new(map);
    game.register::<Log>().insert_resource(Log::new());
    let targets = places
        .iter()
        .map(|x| Target::Entity(game.spawn((block(*x, 1.0, 1.0, 1.0), Collider::on(RED)))))
        .collect();
    let bullet = block(0.0, 1.25, 0.25, 0.25).moving(vec2(speed, 0.0));
    let bullet = game.spawn((bullet, Projectile::hitting(RED), Piercing::new(victims)));
    game.on_fixed(|tick| {
        tick.resources
            .get_mut::<Log>()
            .extend(tick.events.read::<ProjectileHit>().map(|event| event.hit.target))
    })
    .in_stage(Stage::Late);
    (game, targets, bullet)
}

fn hits(game: &mut Game) -> Log {
    (0..300).for_each(|_| game.tick());
    game.resources().get::<Log>().clone()
}

#[test]
fn overlapping_victims_are_hit_once_each_in_order_at_any_speed() {
    for speed in [5.0, 20.0, 300.0, 7000.0] {
        let (mut game, targets, bullet) = range(&[5.5, 5.0, 9.0, 25.0], speed, 10);
        assert_eq!(
            hits(&mut game),
            [targets[1], targets[0], targets[2], Target::Tile(ivec2(20, 1))],
            "at {speed}"
        );
        assert!(!game.world().contains(bullet));
    }
}

#[test]
fn the_last_victim_stops_it() {
    for (victims, speed) in [(0, 20.0), (1, 7000.0), (3, 20.0), (3, 7000.0), (12, 7000.0)] {
        let (mut game, targets, bullet) = range(&[5.0; 14], speed, victims);
        assert_eq!(hits(&mut game), targets[..victims.max(1) as usize]);
        assert!(!game.world().contains(bullet));
    }
}

#[test]
fn it_loses_none_of_its_move_to_a_victim_that_it_passes() {
    let (mut game, _, bullet) = range(&[2.0, 4.0], 600.0, 3);
    game.tick();
    assert!((game.world().get::<&Body>(bullet).unwrap().position().to_vec2().x - 10.0).abs() < 1e-4);
    assert_eq!(game.world().get::<&Piercing>(bullet).unwrap().left(), 1);
}

#[test]
fn it_remembers_its_victims_through_a_rollback() {
    for check in [check_frame_rates, check_replay, check_rollback] {
        let build: fn() -> Game = || range(&[2.0, 2.5, 3.0], 5.0, 3).0;
        check(build, 60).unwrap();
    }
}
