//! Bytes and allocations, as a counting allocator sees them.

use allocation_counter::measure;
use quadrille::{DrawList, prelude::*};
use quadrille_benches::Scene;
use quadrille_demos::{
    horde,
    swarm::workload::{self, RATE},
};

fn run_ticks(runner: &mut Runner, ticks: usize) {
    (0..ticks).for_each(|_| runner.run_for(1.0 / f64::from(RATE.hz())));
}

#[test]
fn a_body_with_two_cooldowns_takes_at_most_144_bytes() {
    let mut kept = None;
    let heap = measure(|| run_ticks(kept.insert(Runner::new(workload::game(100_000, 7))), 3));
    let each = heap.bytes_current as f64 / 100_000.0;
    println!("{each:.1} bytes a body, with the map and the rest of the game");
    assert!((size_of::<Body>() as f64..=144.0).contains(&each), "{each} bytes");
}

#[test]
fn a_steady_frame_allocates_nothing_drawing_included() {
    let scene = || Scene::new(5000, 2);
    let scenes =
        [("plain", scene()), ("churned", scene().churned()), ("by y", scene().churned().sorted_by_y())];
    for (name, mut scene) in scenes {
        let mut list = DrawList::default();
        let mut run_frames = |frames| {
            for _ in 0..frames {
                scene.advance();
                list.build(scene.game());
            }
        };
        assert!(measure(|| run_frames(10)).count_total > 0, "the first frames grow their buffers");
        assert_eq!(measure(|| run_frames(150)).count_total, 0, "{name}");
        assert!(list.quads().count() > 4000);
    }
}

#[test]
fn a_restore_into_a_game_of_the_same_shape_allocates_nothing() {
    let mut game = quadrille_benches::walkers(100, 2, 7);
    (0..10).for_each(|_| game.tick());
    let snapshot = game.snapshot().unwrap();
    let mut go_back_and_on = || {
        game.restore(&snapshot).unwrap();
        game.step(&[]);
    };
    (0..3).for_each(|_| go_back_and_on());
    assert_eq!(measure(|| (0..100).for_each(|_| go_back_and_on())).count_total, 0);
}

#[test]
fn a_large_snapshot_takes_over_the_memory_of_one_dropped_snapshot() {
    let mut game = quadrille_benches::walkers(10_000, 2, 7);
    game.tick();
    let mut three = Vec::new();
    let size = measure(|| three.extend([(); 3].map(|()| game.snapshot().unwrap()))).bytes_current / 3;
    let freed = -measure(|| drop(three)).bytes_current;
    assert!((2 * size * 9 / 10..2 * size * 11 / 10).contains(&freed), "{freed} of three times {size} bytes");

    let mut kept = None;
    let taken = measure(|| kept = game.snapshot().ok()).bytes_total as i64;
    assert!(kept.is_some() && taken < size / 10, "{taken} of {size} bytes");
}

#[test]
fn a_dropped_snapshot_does_not_make_an_edit_copy_the_map() {
    let mut game = Game::new(TileMap::new(1024, 1024).unwrap());
    drop(game.snapshot().unwrap());
    let edit = |tick: &mut Tick| tick.resources.get_mut::<TileMap>().set(IVec2::ONE, Tile::SOLID).unwrap();
    assert!(measure(|| game.edit(edit)).bytes_total < 10_000);
}

#[test]
fn memory_is_flat_over_a_million_spawns_and_disposals() {
    let mut game = workload::game(0, 7);
    let spec = workload::bodies(&workload::map(7), 7).next().unwrap();
    game.add(Visuals).on_fixed(move |tick| {
        for entity in tick.world.query_mut::<Entity>() {
            tick.commands.destroy(entity);
        }
        for _ in 0..1000 {
            let (body, cooldowns) = spec.components();
            // More cooldowns than fit inline, so that an entity that is never dropped shows.
            tick.commands.spawn((body, cooldowns.with("a", 1.0).with("b", 1.0), Sprite::solid(0)));
        }
    });
    let mut runner = Runner::new(game);
    run_ticks(&mut runner, 10);
    let heap = measure(|| run_ticks(&mut runner, 1000));
    assert!(heap.count_total >= 1_000_000, "{heap:?}");
    assert_eq!((heap.bytes_current, runner.game().world().len()), (0, 1000));
}

#[test]
fn a_steady_frame_of_the_walkers_or_the_horde_allocates_nothing() {
    let games =
        [("walkers", quadrille_benches::walkers(2000, 64, 7)), ("horde", horde::workload::game(2000, 7))];
    for (name, game) in games {
        let mut runner = Runner::new(game);
        let mut run_frames = |frames| (0..frames).for_each(|_| runner.run_for(1.0 / 60.0));
        // The hero goes round once, so the flow field has been made for every goal.
        run_frames(800);
        assert_eq!(measure(|| run_frames(150)).count_total, 0, "{name}");
    }
}

#[test]
fn a_steady_tick_of_children_and_of_colliders_that_push_allocates_nothing() {
    let layer = CollisionLayers::single(0);
    let mut game = Game::new(TileMap::default());
    let mut parent = game.spawn((Body::at(Position::default()).moving(Vec2::X),));
    for _ in 0..100 {
        let collider = Collider::on(layer).pushed_by(layer, 1.0);
        parent = game.spawn((Body::at(Position::default()), Parent::new(parent).at(Vec2::X / 2.0), collider));
    }
    (0..10).for_each(|_| game.tick());
    assert_eq!(measure(|| (0..100).for_each(|_| game.tick())).count_total, 0);
    assert_eq!(game.resources().get::<Overlaps>().pairs().len(), 99);
}
