use glam::{dvec2, ivec2, vec2};
use quadrille_ecs::{Game, TickRate};
use quadrille_physics::*;

use crate::support::*;

#[test]
fn a_fast_bullet_stops_at_a_thin_wall() {
    let mut game = Game::new(map("......#............."));
    let bullet = at(0.0, 0.5).sized(2.0 * PX, 2.0 * PX).pivot(0.0, 0.5).moving(vec2(200.0 * PX_A_TICK, 0.0));
    let bullet = game.spawn((bullet,));
    game.tick();
    assert_eq!((place(&game, bullet).x * 16.0, body(&game, bullet).on_wall()), (94.0, Some(1.0)));
}

#[test]
fn a_box_never_snags_on_a_flat_floor() {
    let mut game = Game::new(map(&format!("{} {}", ".".repeat(70), "#".repeat(70))));
    let walker = at(1.0, 1.0).sized(14.0 * PX, 14.0 * PX).gravity(60.0).moving(vec2(1.5 * PX_A_TICK, 0.0));
    // Enough of them to fill the vector mover's blocks.
    let walkers: Vec<_> = (0..70).map(|_| game.spawn((walker,))).collect();
    for _ in 0..600 {
        game.tick();
        assert!(
            walkers.iter().map(|e| body(&game, *e)).all(|body| body.on_ground() && body.on_wall().is_none())
        );
    }
    assert!(walkers.iter().all(|e| place(&game, *e) == dvec2(1.0 + 900.0 / 16.0, 1.0)));
}

#[test]
fn a_head_stops_at_the_ceiling_and_is_free_to_move_sideways() {
    let mut game = Game::new(map("###### ...... ......"));
    let jumper = game.spawn((at(1.0, 18.0 / 16.0).pivot(0.5, 0.0).moving(vec2(0.0, -7.0 * PX_A_TICK)),));
    game.tick();
    assert_eq!((place(&game, jumper).y * 16.0, body(&game, jumper).on_ceiling()), (16.0, true));
    change(&mut game, jumper, |body| body.set_speed_x(15.0));
    run(&mut game, 8);
    assert_eq!(place(&game, jumper), dvec2(3.0, 1.0));
}

#[test]
fn every_jump_lands_on_the_very_edge_of_a_one_way_platform() {
    let mut game = Game::new(map("... ... ... ... .-. ... ..."));
    let jumper = game.spawn((at(1.0 + 0.25 / 16.0, 4.0).pivot(1.0, 1.0).gravity(60.0),));
    for jump in 0..100 {
        change(&mut game, jumper, |body| body.set_speed_y(-5.0 - 0.13 * jump as f32));
        run(&mut game, 45);
        assert!(place(&game, jumper).y == 4.0 && body(&game, jumper).on_one_way(), "jump {jump}");
    }
}

#[test]
fn a_one_way_platform_never_blocks_from_below_or_the_side() {
    let mut game = Game::new(map("..... ..... .---. ..... ....."));
    let rising = game.spawn((at(2.5, 5.0).moving(vec2(0.0, -15.0)),));
    let passing = game.spawn((at(0.5, 2.5).moving(vec2(15.0, 0.0)),));
    run(&mut game, 16);
    assert_eq!((place(&game, rising), place(&game, passing)), (dvec2(2.5, 1.0), dvec2(4.5, 2.5)));
}

#[test]
fn dropping_passes_one_platform_and_no_solid_floor() {
    let mut game = Game::new(map(". - - # ."));
    let faller = game.spawn((at(0.5, 1.0).gravity(6000.0),));
    for floor in [2.0, 3.0, 3.0] {
        change(&mut game, faller, Body::drop_through);
        run(&mut game, 5);
        assert_eq!(place(&game, faller).y, floor);
    }
}

#[test]
fn only_the_top_of_a_ladder_is_a_floor() {
    let mut game = Game::new(map(". H H H"));
    let [above, inside] = [0.9, 1.9].map(|y| game.spawn((at(0.5, y).gravity(60.0),)));
    run(&mut game, 60);
    assert_eq!((place(&game, above).y, place(&game, inside).y), (1.0, 4.0));
}

const HILLS: &str = r"
    ..........................
    ..........................
    .../##\.......ab##cd......
    ../####\....ab######cd....
    ##########################";

#[test]
fn slopes_are_walked_up_and_down_without_hopping_or_slowing() {
    for (speed, width) in [(1.875, 0.75), (7.5, 0.75), (7.5, 0.125), (30.0, 1.5), (56.25, 0.5)] {
        for (direction, start) in [(1.0, 1.0), (-1.0, 25.0)] {
            let mut game = Game::new(map(HILLS));
            let walker = at(start, 4.0).sized(width, 1.5).gravity(60.0).moving(vec2(speed * direction, 0.0));
            let (walker, mut highest) = (game.spawn((walker,)), 4.0_f64);
            for tick in 1..=(24.0 * 60.0 / speed) as u32 {
                game.tick();
                let expected = start + f64::from(direction * speed) * f64::from(tick) / 60.0;
                assert!(body(&game, walker).on_ground(), "{speed} {width} {:?}", body(&game, walker));
                assert!((place(&game, walker).x - expected).abs() < 1e-3, "{:?}", body(&game, walker));
                highest = highest.min(place(&game, walker).y);
            }
            assert_eq!((highest, place(&game, walker).y), (2.0, 4.0));
        }
    }
}

#[test]
fn a_body_rests_on_a_slope_and_can_jump_off_it() {
    let mut game = Game::new(map(HILLS));
    let stander = game.spawn((Body::at(Position::in_cell(ivec2(2, 3))).sized(0.5, 0.5).gravity(60.0),));
    run(&mut game, 60);
    let rest = place(&game, stander);
    run(&mut game, 60);
    assert_eq!((place(&game, stander), rest.y), (rest, 4.0 - (rest.x + 0.25 - 2.0)));
    change(&mut game, stander, |body| body.set_speed(vec2(-3.0, -1.0)));
    game.tick();
    assert!(!body(&game, stander).on_ground());
}

#[test]
fn the_back_and_underside_of_a_slope_are_walls() {
    let mut game = Game::new(map("..... ../.. ..... ....."));
    let behind = game.spawn((at(4.5, 2.0).sized(0.5, 0.5).moving(vec2(-600.0, 0.0)),));
    let below = game.spawn((at(2.5, 4.0).sized(0.5, 0.5).moving(vec2(0.0, -600.0)),));
    game.tick();
    assert_eq!((place(&game, behind), place(&game, below)), (dvec2(3.25, 2.0), dvec2(2.5, 2.5)));
}

#[test]
fn a_ceiling_stops_a_climb() {
    let mut game = Game::new(map("#### .../ ####"));
    let climber = game.spawn((at(1.0, 2.0).sized(0.5, 0.75).gravity(60.0).moving(vec2(7.0, 0.0)),));
    run(&mut game, 60);
    assert_eq!(place(&game, climber), dvec2(3.0, 1.75));
}

#[test]
fn a_perfect_ball_keeps_its_height_and_a_soft_one_comes_to_rest() {
    for hz in [30, 60, 120] {
        let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(TileMap::new(4, 10).unwrap());
        let [perfect, soft] =
            [1.0, 0.6].map(|share| game.spawn((at(2.0, 5.0).gravity(40.0), Bounce::new(share))));
        run(&mut game, 20 * hz);
        let mut peak = 10.0_f64;
        for _ in 0..2 * hz {
            game.tick();
            peak = peak.min(place(&game, perfect).y);
            assert_eq!((place(&game, soft).y, body(&game, soft).speed().y), (10.0, 0.0));
        }
        assert!((peak - 5.0).abs() < 0.05, "{peak} at {hz} Hz");
    }
}

#[test]
fn open_edges_let_a_body_leave() {
    let mut open_below = TileMap::new(3, 3).unwrap();
    open_below.set_edges(Edges { bottom: false, ..Edges::SOLID });
    let mut game = Game::new(open_below);
    let faller = game.spawn((at(1.0, 1.0).moving(vec2(60.0, 60.0)),));
    run(&mut game, 50);
    assert_eq!(place(&game, faller), dvec2(2.625, 51.0));
}

#[test]
fn a_body_inside_a_wall_takes_the_shortest_way_out_or_is_crushed_once() {
    let mut game = Game::new(map(&format!("{0} {1} {1} {1} {1} {1} {1} {1}", "..........", "##########")));
    log_crushes(&mut game);
    let [shallow, deep] = [2.5, 7.5].map(|y| game.spawn((at(5.0, y).gravity(60.0),)));
    run(&mut game, 10);
    assert_eq!((place(&game, shallow), place(&game, deep)), (dvec2(5.0, 1.0), dvec2(5.0, 7.5)));
    assert_eq!(*crushes(&game), [deep]);
}

#[test]
fn a_tile_changed_in_play_blocks_at_once() {
    let mut game = Game::new(map("......"));
    let walkers: Vec<_> = (0..40).map(|_| game.spawn((at(0.5, 1.0).moving(vec2(15.0, 0.0)),))).collect();
    game.tick();
    game.edit(|tick| tick.resources.get_mut::<TileMap>().set(ivec2(3, 0), Tile::SOLID)).unwrap();
    run(&mut game, 30);
    assert!(walkers.iter().all(|walker| place(&game, *walker).x == 2.625));
}

#[test]
fn absurd_numbers_neither_hang_a_tick_nor_spread() {
    let mut game = Game::new(map(HILLS));
    let bystander = game.spawn((at(1.0, 4.0).gravity(60.0),));
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0] {
        let bodies =
            [at(9.0, 2.0).moving(vec2(bad, bad)), at(9.0, 2.0).gravity(bad), at(9.0, 2.0).sized(bad, bad)];
        for body in bodies.into_iter().chain([at(bad.into(), bad.into())]) {
            for _ in 0..3 {
                game.spawn((body,));
            }
            game.spawn((body, Bounce::new(bad)));
        }
    }
    run(&mut game, 10);
    assert_eq!(place(&game, bystander), dvec2(1.0, 4.0));
    assert!(game.world().query::<&Body>().iter().all(|body| body.velocity().is_finite()));
}

#[test]
fn what_the_movers_read_outside_the_map_is_what_its_edges_say() {
    for (width, height) in [(0, 0), (1, 1), (3, 2), (9, 7)] {
        let mut map = TileMap::new(width, height).unwrap();
        for bits in 0..16 {
            let [left, right, top, bottom] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
            map.set_edges(Edges { left, right, top, bottom });
            for cell in (-12..22).flat_map(|x| (-12..22).map(move |y| glam::ivec2(x, y))) {
                assert_eq!(map.is_solid(cell), map.get(cell) == Tile::SOLID, "{cell} of {map:?}");
            }
        }
    }
}
