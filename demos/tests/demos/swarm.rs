use quadrille::prelude::*;
use quadrille_demos::{
    Options,
    swarm::{self, workload},
};

use crate::support::tap;

#[test]
fn the_map_has_a_border_and_a_tenth_of_platforms() {
    let map = workload::map(3);
    let cells = || Bounds::new(Position::default(), Vec2::splat(256.0)).cells();
    let on_border = |cell: &IVec2| cell.min_element() == 0 || cell.max_element() == 255;
    assert!(cells().filter(on_border).all(|cell| map.is_solid(cell)));
    let platforms = cells().filter(|cell| !on_border(cell) && map.is_solid(*cell)).count();
    assert!((6553..6553 + 12).contains(&platforms), "{platforms}");
    for spec in workload::bodies(&map, 3).take(5000) {
        assert!(spec.components().0.bounds().cells().all(|cell| !map.is_solid(cell)), "{spec:?}");
    }
}

#[test]
fn nearly_all_bodies_move_in_a_tick_and_some_are_grounded() {
    let mut game = workload::game(5000, 1);
    for _ in 0..3 {
        (0..100).for_each(|_| game.tick());
        let share = |test: fn(&Body) -> bool| {
            game.world().query::<&Body>().iter().filter(|body| test(body)).count() as f32 / 5000.0
        };
        let (moving, grounded) = (share(|body| body.moved() != Vec2::ZERO), share(Body::on_ground));
        assert!(moving > 0.99 && (0.09..0.2).contains(&grounded), "{moving} move, {grounded} are grounded");
    }
}

#[test]
fn the_demo_moves_its_bodies_as_the_workload_does() {
    let shown = swarm::game(&swarm::Args { entities: 200 }, &Options::default()).unwrap();
    let [shown, bare] = [shown, workload::game(200, 0)].map(|mut game| {
        (0..60).for_each(|_| game.tick());
        game.world().query::<&Body>().iter().map(Body::position).collect::<Vec<_>>()
    });
    assert_eq!(shown, bare);
}

#[test]
fn keys_double_and_halve_the_swarm_even_in_pause() {
    let mut runner = Runner::new(swarm::game(&swarm::Args { entities: 200 }, &Options::default()).unwrap());
    runner.clock_mut().pause();
    for (key, count) in [(Key::Equal, 400), (Key::Minus, 200), (Key::Minus, 100)] {
        tap(&mut runner, key);
        assert_eq!(runner.game().world().len(), count);
    }
}
