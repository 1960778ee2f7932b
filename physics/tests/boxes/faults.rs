//! Gentle accelerations, tunnels, ladders, lifts and springs: where simple rules meet.

use glam::{Vec2, vec2};
use hecs::{Entity, World};
use quadrille_ecs::{Button, Controller, Game, Input, Stage, TickRate};
use quadrille_physics::*;

use crate::support::*;

type Push = fn(&mut Body, &mut Velocities, f32);

/// The cells that some bodies go in four seconds. At low rates there are enough for the vector mover.
fn distance(hz: u32, start: Body, push: Push) -> f32 {
    let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(TileMap::default());
    let count = if hz <= 60 { 17 } else { 1 };
    let bodies: Vec<_> = (0..count).map(|_| game.spawn((start, Velocities::default()))).collect();
    game.on_fixed(move |tick| {
        let dt = tick.dt();
        tick.world.query_mut::<(&mut Body, &mut Velocities)>().into_iter().for_each(|(a, b)| push(a, b, dt));
    });
    run(&mut game, 4 * hz);
    assert!(bodies.iter().all(|body| place(&game, *body) == place(&game, bodies[0])));
    place(&game, bodies[0]).length() as f32
}

#[test]
fn a_gentle_acceleration_builds_up_alike_at_every_tick_rate_whoever_applies_it() {
    let free = at(0.0, 0.0).bump_friction(Friction::NONE, Friction::NONE);
    let pushes: [(Body, Push); 6] = [
        (free.gravity(0.4), |_, _, _| {}),
        (Body::point_at(Vec2::ZERO).friction(Friction::NONE, Friction::NONE).gravity(0.4), |_, _, _| {}),
        (free, |body, _, dt| body.set_speed_x(body.speed().x + 0.4 * dt)),
        (free, |body, _, dt| body.set_speed(body.speed() - Vec2::Y * 0.4 * dt)),
        (free, |body, _, dt| body.bump(Vec2::X * 0.4 * dt)),
        (free, |_, added, dt| added.set("wind", added.get("wind") + Vec2::X * 0.4 * dt)),
    ];
    for hz in [30, 60, 1000] {
        for (number, (start, push)) in pushes.into_iter().enumerate() {
            let cells = distance(hz, start, push);
            assert!((cells - 3.2).abs() < 0.04, "{cells} cells by push {number} at {hz} Hz");
        }
        let drag = Friction::half_life(0.5);
        let cells = distance(hz, free.friction(drag, drag), pushes[2].1);
        assert!((cells - 0.947).abs() < 0.03, "{cells} cells against friction at {hz} Hz");
    }
}

#[test]
fn a_slow_drift_lasts_with_no_friction_and_ends_with_some() {
    let drifting = at(0.0, 0.0).moving(vec2(0.01, 0.0));
    assert!((distance(60, drifting, |_, _, _| {}) - 0.04).abs() < 1e-4);
    let mut game = Game::new(TileMap::default());
    let rock = game.spawn((drifting.friction(Friction::BASE, Friction::BASE),));
    run(&mut game, 120);
    assert_eq!(body(&game, rock).speed(), Vec2::ZERO);
}

#[test]
fn a_controller_that_takes_long_to_get_going_gets_going() {
    let mut game = Game::new(TileMap::new(60, 4).unwrap());
    let start = (at(1.0, 4.0), Controller::player(0));
    let runners = [(); 17].map(|()| game.spawn((start.0, start.1, Platformer::default().running(4.0, 10.0))));
    let ships = [(); 17].map(|()| game.spawn((start.0, start.1, TopDown::default().running(4.0, 10.0))));
    hold(&mut game, stick(1.0, 0.0), 240);
    for mover in runners.into_iter().chain(ships) {
        assert!((place(&game, mover).x - 4.2).abs() < 0.04, "{:?}", body(&game, mover));
    }
}

#[test]
fn a_body_that_grows_in_a_tunnel_is_not_put_through_the_roof() {
    let tunnel =
        map("############## #............# #............# ############## #............# ##############");
    for height in [1.25, 1.75, 2.0] {
        let mut game = Game::new(tunnel.clone());
        let hero = game.spawn((at(7.0, 5.0).gravity(60.0),));
        assert!(game.edit(|tick| body_fits(&tick.world, &tunnel, 1.0) && !body_fits(&tick.world, &tunnel, height)));
        change(&mut game, hero, |body| body.set_size(vec2(0.75, height)));
        run(&mut game, 3);
        assert!(place(&game, hero).y == 5.0 && body(&game, hero).is_crushed(), "{:?}", body(&game, hero));
    }
}

fn body_fits(world: &World, map: &TileMap, height: f32) -> bool {
    at(7.0, 5.0).sized(0.75, height).fits(world, map)
}

#[test]
fn nor_through_a_solid_lid() {
    let mut game = Game::new(TileMap::new(14, 5).unwrap());
    game.spawn((at(7.0, 4.0).sized(14.0, 0.25), Solid::default()));
    let hero = game.spawn((at(7.0, 5.0).sized(0.75, 1.75),));
    assert!(!game.edit(|tick| body_fits(&tick.world, &tick.resources.get(), 1.75)));
    run(&mut game, 3);
    assert_eq!(place(&game, hero).y, 5.0);
}

#[test]
fn climbing_down_a_ladder_stops_on_the_plank_at_its_foot() {
    for (speed, start) in [(5.0, 1.0), (7.5, 2.0)] {
        let mut game = Game::new(map("#.H.# #.H.# #.H.# #---# #...# #...# #####"));
        let hero = game.spawn((at(2.5, start), Platformer::default().climbing(speed), Controller::player(0)));
        hold(&mut game, stick(0.0, 1.0), 120);
        assert!(place(&game, hero).y == 3.0 && body(&game, hero).on_ground());
        hold(&mut game, jump(stick(0.0, 1.0)), 60);
        assert_eq!(place(&game, hero).y, 6.0);
    }
}

#[test]
fn down_and_jump_drops_through_a_one_way_lift_at_any_speed() {
    for speed in [-3.5, 0.0, 0.5, 1.0, 2.0, 3.5, 6.0, 20.0, 23.5, 24.5, 26.0, 30.0, 40.0, 100.0] {
        let mut game = Game::new(TileMap::default());
        let lift = game.spawn((at(0.0, 0.5).sized(3.0, 0.5), Solid::ONE_WAY));
        let hero = spawn_hero(&mut game, 0.0, 0.0);
        run(&mut game, 2);
        change(&mut game, lift, |body| body.set_speed_y(speed));
        run(&mut game, 5);
        hold(&mut game, jump(stick(0.0, 1.0)), 1);
        assert!(place(&game, hero).y > place(&game, lift).y - 0.5, "at {speed}");
        run(&mut game, 60);
        assert!(!body(&game, hero).on_ground(), "at {speed}");
    }
}

/// Drops onto a floor that springs at this speed, and returns how high the bounce goes.
fn bounce_height(speed: f32, presses: bool, holds: bool) -> f64 {
    let mut game = Game::new(TileMap::new(5, 30).unwrap());
    let hero = spawn_hero(&mut game, 2.5, 27.0);
    game.on_fixed(move |tick| {
        for body in tick.world.query_mut::<&mut Body>().into_iter().filter(|body| body.on_ground()) {
            body.set_speed_y(-speed);
        }
    })
    .in_stage(Stage::Late);
    while !body(&game, hero).on_ground() {
        let pressed = presses && place(&game, hero).y > 29.2;
        hold(&mut game, Input::default().with(Button::Jump, pressed), 1);
    }
    let heights = (0..38).map(|_| {
        hold(&mut game, Input::default().with(Button::Jump, presses && holds), 1);
        30.0 - place(&game, hero).y
    });
    heights.fold(0.0, f64::max)
}

#[test]
fn a_jump_never_slows_a_faster_rise() {
    for (speed, holds) in [(30.0, true), (30.0, false), (16.0, true), (16.0, false)] {
        let (plain, pressed) = (bounce_height(speed, false, false), bounce_height(speed, true, holds));
        assert!(pressed >= plain - 0.01, "{pressed} cells with the press and {plain} without, at {speed}");
    }
}

fn climber() -> (Game, Entity) {
    let mut game = Game::new(map(&"..H.. ".repeat(30)));
    let hero = spawn_hero(&mut game, 2.5, 30.0);
    hold(&mut game, stick(0.0, -1.0), 60);
    (game, hero)
}

#[test]
fn an_upward_speed_throws_a_climber_off_the_ladder() {
    for (held, speed) in [(0.0, -15.0), (-1.0, -15.0), (0.0, -3.0)] {
        let (mut game, hero) = climber();
        hold(&mut game, stick(0.0, held), 2);
        change(&mut game, hero, |body| body.set_speed_y(speed));
        run(&mut game, 2);
        assert!(!legs(&game, hero).is_climbing() && body(&game, hero).speed().y < speed + 2.0);
    }
}

#[test]
fn one_that_lets_go_falls_until_the_stick_has_been_let_go_too() {
    let (mut game, hero) = climber();
    game.edit(|tick| tick.world.query_one_mut::<&mut Platformer>(hero).unwrap().let_go());
    let from = place(&game, hero).y;
    run(&mut game, 20);
    assert!(place(&game, hero).y > from + 1.0 && !legs(&game, hero).is_climbing());
    hold(&mut game, Input::default(), 1);
    hold(&mut game, stick(0.0, -1.0), 1);
    assert!(legs(&game, hero).is_climbing());
}

#[test]
fn controllers_can_be_driven_in_a_loop_of_one_s_own_as_in_a_game() {
    let room = TileMap::new(40, 10).unwrap();
    let mut game = Game::new(room.clone());
    let (mut world, mut mover) = (World::new(), Mover::default());
    let parts = (at(3.0, 10.0), Platformer::default());
    let own = world.spawn((parts.0, parts.1, Controller::default()));
    let walker = world.spawn((parts.0, TopDown::default(), Controller::default()));
    let played = game.spawn((parts.0, parts.1, Controller::player(0)));
    let mut jumps = 0;
    for tick in 0..120 {
        let input = stick(1.0, 0.0).with(Button::Jump, tick >= 5);
        world.query_mut::<&mut Controller>().into_iter().for_each(|pad| pad.advance(input));
        mover.drive(&mut world, &room, TickRate::HZ_60);
        mover.step(&mut world, &room, TickRate::HZ_60);
        hold(&mut game, input, 1);
        assert_eq!(world.get::<&Body>(own).unwrap().position(), body(&game, played).position());
        jumps += u32::from(world.get::<&Platformer>(own).unwrap().jumped());
    }
    assert_eq!(jumps, 1);
    assert!(world.get::<&Body>(walker).unwrap().position().to_vec2().x > 14.0);
}
