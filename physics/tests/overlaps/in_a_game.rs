//! Overlaps as a game meets them: events, changes to both of a pair, crowds and snapshots.

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Game, Life, Stage, TickRate};
use quadrille_physics::*;

use crate::scenes::{BLUE, GREEN, RED, block};

type Log = Vec<(u64, bool, Entity, Entity)>;

/// A game that logs the tick of each start (`true`) and end.
fn logging() -> Game {
    let mut game = Game::new(TileMap::default());
    game.register::<Log>().insert_resource(Log::new());
    game.on_fixed(|tick| {
        let (mut log, now) = (tick.resources.get_mut::<Log>(), tick.number());
        log.extend(tick.events.read::<OverlapEnded>().map(|it| (now, false, it.entity, it.other)));
        log.extend(tick.events.read::<OverlapStarted>().map(|it| (now, true, it.entity, it.other)));
    })
    .in_stage(Stage::Late);
    game
}

#[test]
fn crossing_a_trigger_starts_and_ends_once() {
    let mut game = logging();
    let walker = game.spawn((block(0.0, 0.0, 1.0, 1.0).moving(vec2(15.0, 0.0)), Collider::on(RED)));
    let trigger = game.spawn((block(2.0, 0.0, 2.0, 1.0), Collider::on(BLUE).meets(RED).with_events()));
    // It pairs with the trigger, but the trigger does not meet it.
    game.spawn((block(3.0, 0.0, 1.0, 1.0), Collider::on(GREEN).meets(CollisionLayers::ALL)));
    (0..30).for_each(|_| game.tick());
    assert_eq!(*game.resources().get::<Log>(), [(4, true, trigger, walker), (15, false, trigger, walker)]);
}

#[test]
fn a_destroyed_entity_ends_its_overlap_even_if_its_id_is_reused_on_the_spot() {
    let mut game = logging();
    let trigger = game.spawn((block(0.0, 0.0, 2.0, 2.0), Collider::on(BLUE).meets(RED).with_events()));
    let guest = (block(0.0, 0.0, 1.0, 1.0), Collider::on(RED));
    let first = game.spawn(guest);
    game.tick();
    game.edit(|tick| tick.commands.destroy(first));
    let second = game.spawn(guest);
    assert_eq!(first.id(), second.id());
    game.tick();
    game.edit(|tick| [trigger, second].map(|entity| tick.commands.destroy(entity)));
    (0..2).for_each(|_| game.tick());
    let expected = [(0, true, first), (1, false, first), (1, true, second), (2, false, second)];
    assert_eq!(*game.resources().get::<Log>(), expected.map(|(at, start, who)| (at, start, trigger, who)));
}

#[test]
fn both_of_a_pair_can_be_changed_and_the_gone_are_skipped() {
    let mut game = Game::new(TileMap::default());
    let fighter =
        |layer| (block(0.0, 0.0, 1.0, 1.0), Collider::on(layer).meets(CollisionLayers::ALL), Life::new(100));
    let [early, hero, late, gone] = [BLUE, RED, BLUE, BLUE].map(|layer| game.spawn(fighter(layer)));
    game.on_fixed(move |tick| tick.commands.destroy(gone)).in_stage(Stage::Late);
    game.on_fixed(|tick| {
        tick.resources.get::<Overlaps>().each::<&mut Life>(&mut tick.world, RED, BLUE, |hero, enemy| {
            hero.hit(1, None);
            enemy.hit(10, None);
        });
    })
    .in_stage(Stage::Late);
    game.tick();
    assert_eq!([early, hero, late].map(|who| game.world().get::<&Life>(who).unwrap().points()), [90, 98, 90]);
}

fn crowd(rate: TickRate, count: usize) -> Game {
    let mut game = Game::builder().rate(rate).build(TileMap::new(12, 12).unwrap());
    for _ in 0..count {
        game.spawn((block(0.5, 5.0, 0.8, 0.8), Collider::on(RED).pushed_by(RED | BLUE, 60.0)));
    }
    game
}

#[test]
fn a_pile_on_one_spot_spreads_out_and_stays_inside_the_walls() {
    let mut game = crowd(TickRate::default(), 40);
    let boulder = game.spawn((block(1.0, 5.0, 1.0, 1.0), Collider::on(BLUE)));
    (0..600).for_each(|_| game.tick());
    assert_eq!(game.resources().get::<Overlaps>().pairs().len(), 0);
    let room = Bounds::new(Position::default(), Vec2::splat(12.0));
    for body in &mut game.world().query::<&Body>() {
        assert!(room.contains(body.bounds().min()) && room.contains(body.bounds().max()));
    }
    assert_eq!(game.world().get::<&Body>(boulder).unwrap().position(), Position::new(1.0, 5.0));
}

#[test]
fn the_push_of_any_crowd_is_at_most_the_acceleration_asked_for() {
    for rate in [TickRate::HZ_30, TickRate::default()] {
        let mut game = crowd(rate, 200);
        game.tick();
        let fastest =
            game.world().query::<&Body>().iter().map(|body| body.velocity().length()).fold(0.0, f32::max);
        assert!((fastest - 60.0 * rate.dt()).abs() < 1e-4, "{fastest}");
    }
}

#[test]
fn a_collider_that_has_gone_since_the_update_neither_pushes_nor_is_pushed() {
    let collider = Collider::on(RED).pushed_by(RED, 60.0);
    let mut world = hecs::World::new();
    let [kept, replaced, stripped] =
        [0.0, 0.5, -0.5].map(|x| world.spawn((block(x, 0.0, 1.0, 1.0), collider)));
    let mut overlaps = Overlaps::default();
    overlaps.update(&mut world);
    overlaps.separate(&mut world, TickRate::default());
    assert!(world.get::<&Body>(replaced).unwrap().bump_speed().x > 0.0);

    world.query_mut::<&mut Body>().into_iter().for_each(Body::stop);
    world.despawn(replaced).unwrap();
    let heir = world.spawn((block(0.5, 0.0, 1.0, 1.0), collider));
    assert_eq!(heir.id(), replaced.id());
    world.remove_one::<Collider>(stripped).unwrap();
    overlaps.separate(&mut world, TickRate::default());
    let bumps = [kept, heir, stripped].map(|entity| world.get::<&Body>(entity).unwrap().bump_speed());
    assert_eq!(bumps, [Vec2::ZERO; 3]);
}

#[test]
fn a_restored_game_answers_and_goes_on_as_the_first_did() {
    let mut game = logging();
    for at in 0..60 {
        let body = block(f64::from(at % 8), f64::from(at / 8), 1.2, 1.2);
        game.spawn((body, Collider::on(RED).meets(RED).with_events().pushed_by(RED, 30.0)));
    }
    // Asks before the update and moves after it, so what the index holds is not what the world holds.
    game.on_fixed(|tick| {
        let found = tick.resources.get::<Overlaps>().nearest(Position::new(4.0, 4.0), 9.0, RED, |_| true);
        found.into_iter().for_each(|found| tick.commands.destroy(found));
    });
    game.on_fixed(|tick| {
        for body in tick.world.query_mut::<&mut Body>() {
            body.teleport(body.position() + vec2(tick.rng.float(-1.0..1.0), 0.0));
        }
    })
    .in_stage(Stage::Late);
    (0..5).for_each(|_| game.tick());
    let saved = game.snapshot().unwrap();
    let run = |game: &mut Game| {
        let pairs: Vec<_> = game.resources().get::<Overlaps>().pairs().collect();
        (0..20).for_each(|_| game.tick());
        (pairs, game.resources().get::<Log>().clone(), game.checksum().unwrap())
    };
    let first = run(&mut game);
    game.restore(&saved).unwrap();
    assert!(!first.0.is_empty() && run(&mut game) == first);
}

#[test]
fn the_checksum_covers_where_the_overlaps_last_saw_each_collider() {
    let [near, far] = [1.0, 2.0].map(|x| {
        let mut game = Game::new(TileMap::default());
        let entity = game.spawn((block(x, 0.0, 1.0, 1.0), Collider::on(RED)));
        game.tick();
        game.edit(|tick| tick.world.insert_one(entity, block(0.0, 0.0, 1.0, 1.0)).unwrap());
        game.checksum().unwrap()
    });
    assert_ne!(near, far);
}
