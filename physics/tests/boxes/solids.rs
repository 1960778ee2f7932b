use glam::{Vec2, dvec2, vec2};
use hecs::Entity;
use quadrille_ecs::Game;
use quadrille_physics::*;

use crate::support::*;

/// With its top's middle at `x`, `y`.
fn lift(game: &mut Game, x: f64, y: f64, speed: Vec2, solid: Solid) -> Entity {
    game.spawn((at(x, y).sized(4.0, 0.5).pivot(0.5, 0.0).moving(speed).ghost(), solid))
}

#[test]
fn a_rider_walks_freely_on_a_lift_going_up_or_down() {
    for (solid, up) in [Solid::default(), Solid::ONE_WAY].into_iter().flat_map(|s| [(s, 1.0), (s, -1.0)]) {
        let mut game = Game::new(TileMap::default());
        lift(&mut game, 0.0, 0.0, vec2(0.0, -8.0 * PX_A_TICK * up), solid);
        let rider = at(0.0, 0.0).gravity(60.0).moving(vec2(PX_A_TICK, 0.0));
        let riders: Vec<_> = (0..40).map(|_| game.spawn((rider,))).collect();
        for _ in 0..20 {
            game.tick();
            assert!(riders.iter().all(|rider| body(&game, *rider).on_ground()));
        }
        assert!(
            riders.iter().all(|rider| place(&game, *rider) * 16.0 == dvec2(20.0, -160.0 * f64::from(up)))
        );
    }
}

#[test]
fn a_lift_carries_sideways_only_what_gravity_holds_on_it() {
    let mut game = Game::new(TileMap::default());
    lift(&mut game, 0.0, 0.0, vec2(7.5, 0.0), Solid::default());
    let [rider, floater] = [60.0, 0.0].map(|gravity| game.spawn((at(0.0, 0.0).gravity(gravity),)));
    run(&mut game, 8);
    assert_eq!((place(&game, rider), place(&game, floater)), (dvec2(1.0, 0.0), dvec2(0.0, 0.0)));
    assert_eq!(body(&game, rider).moved(), vec2(0.125, 0.0));
}

#[test]
fn being_lifted_into_the_ceiling_is_one_crush() {
    let mut game = Game::new(map("###### ...... ...... ...... ......"));
    log_crushes(&mut game);
    let lift = lift(&mut game, 3.0, 4.0, vec2(0.0, -7.0 * PX_A_TICK), Solid::default());
    let rider = game.spawn((at(3.0, 4.0).gravity(60.0),));
    run(&mut game, 6);
    change(&mut game, lift, Body::stop);
    run(&mut game, 30);
    assert_eq!(*crushes(&game), [rider]);
    assert!(body(&game, rider).is_crushed() && body(&game, rider).bounds().min().to_vec2().y == 1.0);
    change(&mut game, lift, |body| body.set_speed_y(5.0));
    run(&mut game, 20);
    assert!(!body(&game, rider).is_crushed() && body(&game, rider).on_ground());
}

#[test]
fn a_one_way_lift_leaves_its_rider_under_a_ceiling() {
    let mut game = Game::new(map("###### ...... ...... ...... ......"));
    log_crushes(&mut game);
    lift(&mut game, 3.0, 4.0, vec2(0.0, -5.0), Solid::ONE_WAY);
    let rider = game.spawn((at(3.0, 4.0).gravity(60.0),));
    run(&mut game, 90);
    assert_eq!((place(&game, rider).y, crushes(&game).len()), (5.0, 0));
}

#[test]
fn a_fast_solid_pushes_on_either_axis_and_crushes_against_another() {
    for axis in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let mut game = Game::new(TileMap::default());
        log_crushes(&mut game);
        let square = |cells: f32| Body::at(axis * cells).sized(1.0, 1.0).pivot(0.5, 0.5);
        game.spawn((square(0.0).moving(axis * 480.0), Solid::default()));
        game.spawn((square(21.0), Solid::default()));
        let pushed = game.spawn((square(3.0),));
        run(&mut game, 2);
        assert_eq!((body(&game, pushed).position(), crushes(&game).len()), ((axis * 17.0).into(), 0));
        game.tick();
        assert_eq!(*crushes(&game), [pushed]);
    }
}

#[test]
fn a_still_solid_is_a_wall_and_a_body_placed_inside_steps_out() {
    let mut game = Game::new(TileMap::default());
    game.spawn((at(5.3, 1.0).sized(2.0, 3.0), Solid::default()));
    let runner = game.spawn((at(0.0, 0.0).sized(0.5, 0.5).moving(vec2(6000.0, 0.0)),));
    let inside = game.spawn((at(6.2, 0.0).sized(0.5, 0.5),));
    game.tick();
    assert_eq!(body(&game, runner).on_wall(), Some(1.0));
    assert!((place(&game, runner).x - 4.05).abs() < 1e-6 && (place(&game, inside).x - 6.55).abs() < 1e-6);
}
