//! What a steady tick asks of the allocator.

use glam::vec2;
use quadrille_ecs::Game;
use quadrille_physics::*;

use crate::scenes::{BLUE, RED, block};

#[test]
fn the_first_query_far_from_all_that_seeks_pairs_allocates_nothing() {
    let mut game = Game::new(TileMap::default());
    for at in 0..2000 {
        game.spawn((block(f64::from(at % 50) * 2.0, f64::from(at / 50) * 2.0, 1.0, 1.0), Collider::on(RED)));
    }
    game.spawn((block(0.0, 0.0, 1.0, 1.0), Collider::on(BLUE).meets(RED)));
    (0..3).for_each(|_| game.tick());
    let mut found = 0;
    let used = allocation_counter::measure(|| {
        found = game.resources().get::<Overlaps>().in_circle(Position::new(60.5, 60.5), 1.0, RED).count();
    });
    assert_eq!((found, used.count_total), (1, 0));
}

#[test]
fn a_steady_tick_and_small_queries_allocate_nothing() {
    let mut game = Game::new(TileMap::new(400, 400).unwrap());
    for at in 0..600 {
        let (x, y, size) =
            (f64::from(at % 30) * 9.0, f64::from(at / 30) * 9.0, [0.5, 1.0, 6.0][at as usize % 3]);
        game.spawn((block(x, y, size, size), Collider::on(RED).meets(RED | BLUE).with_events()));
        let parent = game.spawn((block(x, y, 0.5, 0.5), Collider::on(BLUE).pushed_by(RED, 0.0)));
        game.spawn((block(x, y, 0.5, 0.5), Parent::new(parent)));
        game.spawn((
            block(x + 1.0, y, 0.1, 0.1).moving(vec2(1.0, 0.0)),
            Projectile::hitting(RED).lingering(),
        ));
    }
    game.on_fixed(|tick| {
        tick.resources
            .get::<Overlaps>()
            .each::<&mut Body>(&mut tick.world, RED, BLUE, |red, _| red.face(-1.0));
    });
    (0..5).for_each(|_| game.tick());
    let mut found = 0;
    let used = allocation_counter::measure(|| {
        (0..5).for_each(|_| game.tick());
        let (overlaps, here) = (game.resources().get::<Overlaps>(), Position::new(50.0, 50.0));
        found += overlaps.in_circle(here, 12.0, RED).count().min(overlaps.pairs().len());
        found *= usize::from(overlaps.nearest(here, f32::INFINITY, BLUE, |_| true).is_some());
    });
    assert!(found > 0 && used.count_total == 0, "{found} found, {used:?}");
}
