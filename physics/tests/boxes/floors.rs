//! Things to stand on: crates, conveyors, ice and rafts.

use glam::{DVec2, Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Controller, Game, Input};
use quadrille_physics::*;

use crate::support::*;

fn spawn_crate(game: &mut Game, x: f64, y: f64) -> Entity {
    game.spawn((at(x, y).sized(1.0, 1.0).gravity(60.0), Crate::default()))
}

#[test]
fn crates_fall_into_a_stack_in_any_order_and_ride_a_lift_together() {
    for heights in [[-1.0, -3.0, -7.0], [-7.0, -3.0, -1.0]] {
        let mut game = Game::new(TileMap::default());
        let lift = game.spawn((at(0.0, 1.0).sized(3.0, 1.0), Solid::default()));
        let crates = heights.map(|y| spawn_crate(&mut game, 0.0, y));
        let hero = spawn_hero(&mut game, 0.0, -12.0);
        run(&mut game, 90);
        for speed in [vec2(7.5, -15.0), vec2(-7.5, 30.0)] {
            change(&mut game, lift, |body| body.set_speed(speed));
            run(&mut game, 16);
            let mut stack =
                [crates[0], crates[1], crates[2], hero].map(|it| place(&game, it) - place(&game, lift));
            stack.sort_by(|a, b| b.y.total_cmp(&a.y));
            assert_eq!(stack, [1.0, 2.0, 3.0, 4.0].map(|up| DVec2::new(0.0, -up)));
        }
    }
}

#[test]
fn a_crate_is_pushed_steadily_with_its_load_and_stops_at_another() {
    let mut game = Game::new(TileMap::new(20, 5).unwrap());
    let [pushed, load, other] =
        [(3.0, 5.0), (3.0, 4.0), (9.0, 5.0)].map(|(x, y)| spawn_crate(&mut game, x, y));
    spawn_hero(&mut game, 1.0, 5.0);
    hold(&mut game, stick(1.0, 0.0), 20);
    for _ in 0..30 {
        run(&mut game, 1);
        assert!((body(&game, pushed).moved().x - 0.05).abs() < 1e-6);
    }
    hold(&mut game, Input::default(), 3);
    assert_eq!(body(&game, pushed).moved(), Vec2::ZERO);
    hold(&mut game, stick(1.0, 0.0), 120);
    assert_eq!([pushed, load, other].map(|it| place(&game, it).x), [8.0, 8.0, 9.0]);
}

#[test]
fn a_pushed_crate_drops_into_a_hole_of_its_own_size_from_either_side() {
    for (side, start) in [(1.0, 2.03), (-1.0, 6.97)] {
        let mut game = Game::new(map("......... ####.####"));
        let pushed = spawn_crate(&mut game, start, 1.0);
        let hero = spawn_hero(&mut game, start - f64::from(side), 1.0);
        hold(&mut game, stick(side, 0.0), 180);
        assert_eq!(place(&game, pushed), DVec2::new(4.5, 2.0));
        assert_eq!(place(&game, hero).x, 4.5 + 4.125 * f64::from(side));
    }
}

#[test]
fn a_falling_crate_squeezes_a_body_out_and_does_not_crush_it() {
    let mut game = Game::new(map("..... ..... ..... ..... ##.##"));
    log_crushes(&mut game);
    let falling = spawn_crate(&mut game, 2.5, 1.0);
    let hero = spawn_hero(&mut game, 2.5, 5.0);
    run(&mut game, 60);
    assert_eq!([place(&game, falling).y, place(&game, hero).y], [5.0, 4.0]);
    assert!(crushes(&game).is_empty());
}

#[test]
fn seen_from_above_a_crate_is_pushed_along_either_axis() {
    let mut game = Game::new(TileMap::new(9, 9).unwrap());
    let pushed = game.spawn((at(4.5, 5.0).sized(1.0, 1.0), Crate::default()));
    game.spawn((at(4.5, 8.0), TopDown::default(), Controller::player(0)));
    hold(&mut game, stick(0.0, -1.0), 150);
    assert_eq!(place(&game, pushed), DVec2::new(4.5, 1.0));
}

/// A floor, or a field seen from above, of tiles with a tag.
fn paved(tile: Tile) -> Game {
    let mut map = TileMap::new(40, 4).unwrap();
    (0..40).for_each(|x| map.set(ivec2(x, 3), tile).unwrap());
    let mut game = Game::new(map);
    game.insert_resource(Surfaces::default().conveyor("belt", vec2(7.5, 0.0)).ice("ice", 0.1));
    game
}

#[test]
fn a_conveyor_carries_what_stands_on_it_up_to_a_wall() {
    let mut game = paved(Tile::SOLID.tagged("belt"));
    let riders =
        [spawn_hero(&mut game, 2.0, 3.0), spawn_crate(&mut game, 6.0, 3.0), spawn_hero(&mut game, 6.0, 2.0)];
    let bird = game.spawn((at(2.0, 3.0),));
    run(&mut game, 16);
    assert_eq!(riders.map(|rider| place(&game, rider).x), [4.0, 8.0, 8.0]);
    assert_eq!((body(&game, riders[0]).moved().x, place(&game, bird).x), (0.125, 2.0));
    run(&mut game, 400);
    assert_eq!(riders.map(|rider| place(&game, rider).x), [38.625, 39.5, 39.5]);

    let mut game = paved(Tile::EMPTY.tagged("belt"));
    let walkers = [3.5, 2.5].map(|y| game.spawn((at(2.0, y), TopDown::default(), Controller::default())));
    run(&mut game, 16);
    assert_eq!(walkers.map(|walker| place(&game, walker).x), [4.0, 2.0]);
}

#[test]
fn on_ice_it_takes_ten_times_as_far_to_stop() {
    for from_above in [false, true] {
        let [plain, icy] = ["stone", "ice"].map(|tag| {
            let mut game = paved(if from_above { Tile::EMPTY } else { Tile::SOLID }.tagged(tag));
            let hero = match from_above {
                true => {
                    game.spawn((at(2.0, 3.5), TopDown::default().running(8.0, 0.2), Controller::player(0)))
                }
                false => {
                    game.spawn((at(2.0, 3.0), Platformer::default().running(8.0, 0.2), Controller::player(0)))
                }
            };
            hold(&mut game, stick(1.0, 0.0), 130);
            let from = place(&game, hero).x;
            hold(&mut game, Input::default(), 130);
            place(&game, hero).x - from
        });
        assert!((icy / plain - 10.0).abs() < 1.0, "{icy} against {plain}");
    }
}

#[test]
fn a_raft_carries_walkers_and_crates_but_not_through_a_wall() {
    let mut game = Game::new(map("......... ......#.. ......... ........."));
    game.spawn((at(2.0, 4.0).sized(3.0, 3.5).ghost().moving(vec2(7.5, 0.0)), Raft));
    let walker = game.spawn((at(1.0, 3.5), TopDown::default(), Controller::default()));
    let cargo = game.spawn((at(2.5, 3.5), Crate::default()));
    let [blocked, ashore] = [2.0, 0.4].map(|y| game.spawn((at(3.0, y).sized(0.5, 0.25),)));
    let ghost = game.spawn((at(3.0, 3.0).ghost(),));
    run(&mut game, 40);
    assert_eq!(
        [walker, cargo, blocked, ashore, ghost].map(|it| place(&game, it).x),
        [6.0, 7.5, 5.75, 3.0, 3.0]
    );
}
