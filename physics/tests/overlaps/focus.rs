//! Among thousands, an update indexes only the colliders near what seeks them. No answer may show that.

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Game, Rng, Stage, check_rollback};
use quadrille_physics::*;

use crate::scenes::{BLUE, GREEN, RED};

const SIDE: f32 = 120.0;

fn within(rng: &mut Rng, reach: f32) -> Vec2 {
    vec2(rng.float(-reach..reach), rng.float(-reach..reach))
}

/// Thousands of red ones all over, some of them large or fast. Near one place there are a hero and bullets.
fn crowd(seed: u64) -> (Game, Position) {
    let rng = &mut Rng::new(seed);
    let middle = Position::from(*rng.pick(&[Vec2::ZERO, vec2(-3e6, 7e5)]).unwrap());
    let mut game = Game::new(TileMap::default());
    for number in 0..3000 {
        let size = if number % 400 < 390 { Vec2::ONE } else { within(rng, 30.0).abs() };
        let speed = if number % 97 == 0 { within(rng, 3000.0) } else { within(rng, 100.0) };
        let body = Body::at(middle + within(rng, SIDE / 2.0)).sized(size.x, size.y).moving(speed);
        game.spawn((body, if number < 1000 { Collider::on(RED).round() } else { Collider::on(RED) }));
    }
    let hero = middle + within(rng, 30.0);
    game.spawn((Body::at(hero).sized(3.0, 3.0), Collider::on(BLUE).meets(RED).with_events()));
    for number in 0..20 {
        let bullet = Body::at(hero + within(rng, 3.0)).sized(0.5, 0.5).moving(within(rng, 120.0));
        let flight = Projectile::hitting(RED).lingering();
        match number % 2 {
            0 => game.spawn((bullet, flight)),
            _ => game.spawn((bullet, flight, Piercing::new(50))),
        };
    }
    (game, hero)
}

/// All that an update finds, and what a box, a circle and a ray near `place` find after it.
fn answers(overlaps: &Overlaps, place: Position, rng: &mut Rng) -> Vec<Entity> {
    let near = place + within(rng, 4.0);
    let mut found: Vec<_> = overlaps.pairs().flatten().collect();
    found.extend(overlaps.in_box(Bounds::new(near, within(rng, 3.0).abs()), RED));
    found.extend(overlaps.in_circle(near, rng.float(0.0..3.0), RED));
    found.extend(overlaps.nearest(near, rng.float(0.0..3.0), RED, |_| true));
    let hit = Ray::between(near, near + within(rng, 4.0)).hit_entity(overlaps, RED);
    found.extend(
        hit.and_then(|hit| if let Target::Entity(entity) = hit.target { Some(entity) } else { None }),
    );
    found
}

#[test]
fn hits_pairs_and_queries_are_those_of_an_index_of_all() {
    let mut hits = 0;
    for seed in 0..16 {
        // Two that seek nothing that there is, on either side of the crowd, put all of it in focus.
        let outcome = |indexes_all: bool| {
            let (mut game, hero) = crowd(seed);
            for corner in [-1e4, 1e4].into_iter().filter(|_| indexes_all) {
                game.spawn((Body::at(hero + Vec2::splat(corner)), Projectile::hitting(GREEN)));
            }
            let seen = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
            let heard = seen.clone();
            game.on_fixed(move |tick| heard.borrow_mut().extend(tick.events.read::<ProjectileHit>()))
                .in_stage(Stage::Late);
            let rng = &mut Rng::new(seed);
            let found = [0.0, 0.0, 0.0, 20.0, 0.0, 20.0, 60.0, 0.0].map(|astray| {
                game.tick();
                [(); 5].map(|()| answers(&game.resources().get(), hero + Vec2::X * astray, rng))
            });
            (found, seen.take())
        };
        let focused = outcome(false);
        assert_eq!(focused, outcome(true), "seed {seed}");
        hits += focused.1.len();
    }
    assert!(hits > 500, "{hits}");
}

fn boxes_in(game: &Game, area: Bounds) -> Vec<Entity> {
    let mut all = game.world().query::<(Entity, &Body, &Collider)>();
    let boxes = all.iter().filter(|(.., collider)| collider.layers() == RED && !collider.is_round());
    boxes.filter(|(_, body, _)| body.bounds().overlaps(area)).map(|(entity, ..)| entity).collect()
}

#[test]
fn a_query_far_from_the_hero_sees_the_tick_that_was_restored_or_loaded() {
    let (mut game, hero) = crowd(1);
    let area = Bounds::around(hero + vec2(25.0, 0.0), Vec2::splat(12.0));
    let assert_current = |game: &Game| {
        let is_box = |entity: &Entity| !game.world().get::<&Collider>(*entity).unwrap().is_round();
        let found: Vec<_> = game.resources().get::<Overlaps>().in_box(area, RED).filter(is_box).collect();
        assert!(!found.is_empty());
        assert_eq!(found, boxes_in(game, area));
    };
    game.tick();
    let (snapshot, saved) = (game.snapshot().unwrap(), game.save().unwrap());
    game.tick();
    assert_current(&game);
    game.restore(&snapshot).unwrap();
    assert_current(&game);
    game.tick();
    game.load(&saved).unwrap();
    assert_current(&game);
}

#[test]
fn threads_may_all_ask_outside_the_focus_at_once() {
    let (mut game, hero) = crowd(2);
    game.tick();
    let overlaps = &*game.resources().get::<Overlaps>();
    let count = || overlaps.in_circle(hero + vec2(0.0, 25.0), 15.0, RED).count();
    let counts =
        std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(count)).map(|thread| thread.join().unwrap()));
    assert!(counts == [count(); 4] && count() > 20, "{counts:?}");
}

#[test]
fn a_game_whose_queries_wander_is_exact_under_rollback() {
    let build = || {
        let (mut game, hero) = crowd(3);
        game.on_fixed(move |tick| {
            let place = hero + within(&mut tick.rng, 12.0);
            let nearest = tick.resources.get::<Overlaps>().nearest(place, 3.0, RED, |_| true);
            nearest.into_iter().for_each(|entity| tick.commands.destroy(entity));
        });
        game
    };
    check_rollback(build, 70).unwrap();
}

#[test]
fn the_one_that_differs_among_thousands_alike_is_found_as_it_is() {
    let far = |cells: f32| Bounds::around(Position::from(Vec2::X * cells), Vec2::ONE);
    for row in [0, 1, 255, 256, 700, 4095, 4096, 4999] {
        let found = |odd: (Body, Collider), area: Bounds, layers| {
            let mut game = Game::new(TileMap::default());
            let usual = (Body::at(Position::default()), Collider::on(RED));
            let all: Vec<_> = (0..5000).map(|at| game.spawn(if at == row { odd } else { usual })).collect();
            let shot = Body::at(Position::new(50.0, -5.0)).moving(vec2(0.0, 600.0));
            let shot = game.spawn((shot, Projectile::hitting(RED)));
            game.tick();
            let inside: Vec<_> = game.resources().get::<Overlaps>().in_box(area, layers).collect();
            (inside == [all[row]], !game.world().contains(shot))
        };
        let body = Body::at(Position::default());
        assert_eq!(found((body, Collider::on(BLUE)), far(0.0), BLUE), (true, false), "row {row}");
        assert_eq!(
            found((body.sized(20.0, 1.0), Collider::on(RED)), far(9.0), RED),
            (true, false),
            "row {row}"
        );
        // It crosses the shot's way in the middle of the tick.
        let fast = body.moving(vec2(6000.0, 0.0));
        assert_eq!(found((fast, Collider::on(RED)), far(100.0), RED), (true, true), "row {row}");
    }
}
