//! Air jumps, dashes and crouches, suspended controllers, and bodies on a time of their own.

use glam::{DVec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Button, Controller, Cooldowns, Game, Input, TickRate, TimeScale, TimeToLive};
use quadrille_physics::*;

use crate::support::*;

fn with(map: TileMap, start: Body, abilities: Abilities) -> (Game, Entity) {
    let mut game = Game::new(map);
    let hero = game.spawn((start, Platformer::default(), abilities, Controller::player(0)));
    run(&mut game, 1);
    (game, hero)
}

fn in_a_hall(abilities: Abilities) -> (Game, Entity) {
    with(TileMap::new(60, 30).unwrap(), at(5.0, 30.0), abilities)
}

fn abilities(game: &Game, hero: Entity) -> Abilities {
    *game.world().get::<&Abilities>(hero).unwrap()
}

fn dash(input: Input) -> Input {
    input.with(Button::Dash, true)
}

/// Presses jump for some ticks, and returns how far the hero rises and in how many ticks.
fn leap(game: &mut Game, hero: Entity, held: u32) -> (f64, u32) {
    let from = place(game, hero).y;
    for tick in 0.. {
        let before = place(game, hero).y;
        hold(game, Input::default().with(Button::Jump, tick < held), 1);
        if place(game, hero).y >= before {
            hold(game, Input::default(), 1);
            return (from - before, tick);
        }
    }
    unreachable!()
}

#[test]
fn air_jumps_are_as_high_as_the_first_held_or_tapped_and_come_back_on_landing() {
    for held in [1, 6, 99] {
        let (mut game, hero) = in_a_hall(Abilities::default().air_jumps(2));
        for _ in 0..2 {
            let heights = [(); 4].map(|()| leap(&mut game, hero, held).0);
            assert!(heights[0] > 1.0 && heights[1..] == [heights[0], heights[0], 0.0], "{heights:?}");
            hold(&mut game, Input::default(), 90);
            assert_eq!(abilities(&game, hero).air_jumps_left(), 2);
        }
    }
}

#[test]
fn a_jump_in_coyote_time_costs_no_air_jump() {
    let (mut game, hero) = with(
        map("..... ..... ..... ..... #.... ..... ..... ....."),
        at(1.2, 4.0),
        Abilities::default().air_jumps(1),
    );
    while body(&game, hero).on_ground() {
        hold(&mut game, stick(1.0, 0.0), 1);
    }
    hold(&mut game, jump(Input::default()), 1);
    assert!(legs(&game, hero).jumped() && !abilities(&game, hero).air_jumped());
}

#[test]
fn a_dash_is_level_and_as_long_at_any_rate_and_scale() {
    for (hz, scale) in [(30, 1.0), (60, 1.0), (144, 1.0), (60, 0.3), (60, 4.0)] {
        let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(TileMap::default());
        let moves = (Platformer::default(), Abilities::default().dashing(4.0, 0.15, 0.0));
        let hero = game.spawn((at(0.0, 0.0), moves.0, moves.1, Controller::player(0), TimeScale::new(scale)));
        let mut end = DVec2::ZERO;
        hold(&mut game, dash(stick(-1.0, 0.0)), 1);
        while abilities(&game, hero).is_dashing() {
            end = place(&game, hero);
            run(&mut game, 1);
        }
        assert!(end.abs_diff_eq(DVec2::new(-4.0, 0.0), 1e-4), "{end} at {hz} Hz and {scale}");
        assert_eq!(body(&game, hero).speed().x, -8.0);
    }
}

#[test]
fn a_dash_waits_out_its_cooldown_and_comes_once_in_the_air() {
    let dashes = |game: &mut Game, hero, ticks| {
        let mut started = Vec::new();
        for tick in 0..ticks {
            hold(game, Input::default().with(Button::Dash, tick % 2 == 0), 1);
            started.extend(abilities(game, hero).dashed().then_some(tick));
        }
        started
    };
    let moves = Abilities::default().dashing(1.0, 0.1, 0.2);
    let (mut game, hero) = in_a_hall(moves);
    assert_eq!(dashes(&mut game, hero, 40), [0, 18, 36]);
    let (mut game, hero) = with(TileMap::default(), at(0.0, 0.0), moves);
    assert_eq!(dashes(&mut game, hero, 40), [0]);
    game.edit(|tick| tick.world.query_one_mut::<&mut Abilities>(hero).unwrap().refill());
    assert_eq!(dashes(&mut game, hero, 40), [0]);
}

#[test]
fn a_dash_crosses_a_pit_stops_at_a_wall_and_gives_way_to_a_jump() {
    let moves = Abilities::default().dashing(500.0, 0.2, 0.0);
    let (mut game, hero) = with(map("......#. ##...### ##...###"), at(1.0, 1.0), moves);
    hold(&mut game, dash(Input::default()), 20);
    assert_eq!(place(&game, hero), DVec2::new(5.625, 1.0));
    let (mut game, hero) = in_a_hall(moves.dashing(4.0, 0.2, 0.0));
    hold(&mut game, dash(Input::default()), 3);
    assert!((leap(&mut game, hero, 99).0 - 3.25).abs() < 1e-3 && place(&game, hero).x < 7.0);
}

#[test]
fn a_top_down_walker_dashes_along_the_stick() {
    let mut game = Game::new(TileMap::default());
    let moves = Abilities::default().dashing(5.0, 0.1, 1.0);
    let hero = game.spawn((at(0.0, 0.0), TopDown::default(), moves, Controller::player(0)));
    hold(&mut game, dash(stick(1.0, -1.0)), 6);
    assert!(place(&game, hero).abs_diff_eq(DVec2::new(1.0, -1.0).normalize() * 5.0, 1e-4));
    run(&mut game, 1);
    assert!((body(&game, hero).speed().length() - 6.0).abs() < 1e-4);
}

#[test]
fn a_croucher_crawls_and_stands_up_only_where_there_is_room() {
    for (pivot, lid) in [(1.0, false), (0.5, false), (1.0, true)] {
        let start = at(1.0, 3.0 - 1.75 * f64::from(1.0 - pivot)).sized(0.75, 1.75).pivot(0.5, pivot);
        let tunnel = map(if lid { "......... ......... ........." } else { "......... ..####... ........." });
        let (mut game, hero) = with(tunnel, start, Abilities::default().crouching(0.875, 0.5));
        if lid {
            game.spawn((at(4.0, 2.0).sized(4.0, 1.0), Solid::default()));
        }
        hold(&mut game, stick(1.0, 1.0), 30);
        assert_eq!(body(&game, hero).speed().x, 4.0);
        hold(&mut game, Input::default(), 30);
        assert!(abilities(&game, hero).is_crouching() && body(&game, hero).size().y == 0.875);
        hold(&mut game, stick(1.0, 0.0), 90);
        assert_eq!((body(&game, hero).size().y, body(&game, hero).bounds().max().to_vec2().y), (1.75, 3.0));
    }
}

#[test]
fn a_faller_slips_into_a_one_tile_gap_from_any_height_if_asked_to() {
    let entries = |abilities| {
        let enters = |step: &u32| {
            let shaft = map(&format!("{} ... {}", ".## ".repeat(12), ".## ".repeat(4)));
            let (mut game, hero) =
                with(shaft, at(0.6, 1.0 + f64::from(*step) * 0.37).sized(0.75, 1.0), abilities);
            hold(&mut game, stick(1.0, 0.0), 90);
            place(&game, hero) == DVec2::new(2.625, 13.0)
        };
        (0..20).filter(enters).count()
    };
    assert_eq!([Abilities::default(), Abilities::default().slipping_into_gaps()].map(entries), [0, 20]);
}

#[test]
fn a_jumper_keeps_its_lift_s_speed_if_asked_to() {
    let flight = |abilities, lift_speed| {
        let (mut game, hero) = with(TileMap::default(), at(0.0, -0.1), abilities);
        let lift = game.spawn((at(0.0, 1.0).sized(3.0, 1.0), Solid::default()));
        run(&mut game, 9);
        change(&mut game, lift, |body| body.set_speed(lift_speed));
        run(&mut game, 5);
        let height = leap(&mut game, hero, 99).0;
        (height, place(&game, hero).x - place(&game, lift).x)
    };
    let keeping = Abilities::default().keeping_lift_speed();
    assert!(flight(Abilities::default(), vec2(6.0, 0.0)).1 < -2.0);
    assert!(flight(keeping, vec2(6.0, 0.0)).1.abs() < 0.11);
    assert!(flight(keeping, vec2(0.0, -5.0)).0 > 5.0);
    assert_eq!(flight(keeping, vec2(0.0, 5.0)), flight(Abilities::default(), vec2(0.0, 5.0)));
}

#[test]
fn a_suspended_climber_flies_as_the_game_throws_it_and_then_answers_again() {
    let mut game = Game::new(map(&".H.................. ".repeat(20)));
    let hero = spawn_hero(&mut game, 1.5, 15.0);
    hold(&mut game, stick(0.0, -1.0), 5);
    change(&mut game, hero, |body| body.set_speed(vec2(12.0, 0.0)));
    game.edit(|tick| tick.commands.insert(hero, (Suspended::new(0.25),)));
    hold(&mut game, jump(stick(-1.0, 0.0)), 15);
    assert!(body(&game, hero).speed().x == 12.0 && body(&game, hero).speed().y > 10.0);
    run(&mut game, 1);
    assert!(body(&game, hero).speed().x < 12.0 && !legs(&game, hero).jumped());
}

#[test]
fn new_tuning_keeps_the_state() {
    let mut game = Game::new(map(&".H. ".repeat(20)));
    let hero = spawn_hero(&mut game, 1.5, 15.0);
    hold(&mut game, stick(0.0, -1.0), 5);
    game.edit(|tick| {
        tick.world.query_one_mut::<&mut Platformer>(hero).unwrap().retune(Platformer::default().climbing(2.0))
    });
    assert!(legs(&game, hero).is_climbing());
    run(&mut game, 1);
    assert_eq!(body(&game, hero).speed().y, -2.0);
}

#[test]
fn a_slowed_jump_has_the_same_arc_and_moves_in_every_tick() {
    for (scale, ticks) in [(1.0, 21), (0.25, 84), (0.01, 2100), (4.0, 5)] {
        let (mut game, hero) = in_a_hall(Abilities::default());
        game.edit(|tick| tick.commands.insert(hero, (TimeScale::new(scale),)));
        run(&mut game, 3);
        assert!(body(&game, hero).on_ground());
        // It stops at the first tick that does not rise.
        let (height, rising) = leap(&mut game, hero, u32::MAX);
        assert!(
            (height / 3.25 - 1.0).abs() < 0.01 && rising == ticks,
            "{height} in {rising} ticks at {scale}"
        );
    }
}

#[test]
fn gravity_friction_and_bounce_are_scaled_for_boxes_and_points() {
    let thrown =
        |start: Body| start.gravity(50.0).moving(vec2(9.0, -18.0)).friction(Friction::BUMP, Friction::NONE);
    for start in [at(2.0, 9.0), Body::point_at(vec2(2.0, 9.0))].map(thrown) {
        let [(peak, end), (slow_peak, slow_end)] = [1, 4].map(|slowness| {
            let mut game = Game::new(TileMap::new(20, 9).unwrap());
            let ball = game.spawn((start, Bounce::new(0.5), TimeScale::new(1.0 / slowness as f32)));
            let heights = (0..60 * slowness).map(|_| {
                game.tick();
                9.0 - place(&game, ball).y
            });
            (heights.fold(0.0, f64::max), place(&game, ball))
        });
        assert!((slow_peak / peak - 1.0).abs() < 0.01, "{slow_peak} against {peak}");
        assert!(slow_end.abs_diff_eq(end, 0.1), "{slow_end} against {end}");
    }
}

#[test]
fn at_scale_1_a_body_moves_as_one_with_none_and_at_0_nothing_changes() {
    let mut game = Game::new(TileMap::new(60, 30).unwrap());
    let plain = spawn_hero(&mut game, 5.0, 30.0);
    let scaled = spawn_hero(&mut game, 5.0, 30.0);
    let parts = (
        TimeScale::default(),
        Cooldowns::default().with("gun", 9.0),
        TimeToLive::new(9.0),
        Abilities::default(),
    );
    game.edit(|tick| tick.commands.insert(scaled, parts));
    for tick in 0..100 {
        let input = stick(1.0, 0.0).with(Button::Jump, tick % 50 > 5);
        hold(&mut game, input, 1);
        assert_eq!(place(&game, plain), place(&game, scaled));
        if tick == 99 || tick == 15 {
            let set = |game: &mut Game, entity, scale| {
                game.edit(|tick| tick.commands.insert(entity, (TimeScale::new(scale),)))
            };
            [plain, scaled].into_iter().for_each(|entity| set(&mut game, entity, 0.0));
            let described = |game: &Game| {
                game.inspect(scaled).into_iter().filter(|(name, _)| name != "TimeScale").collect::<Vec<_>>()
            };
            let before = described(&game);
            run(&mut game, 30);
            assert_eq!(described(&game), before);
            game.edit(|tick| tick.commands.remove::<TimeScale>(plain));
            set(&mut game, scaled, 1.0);
        }
    }
}

#[test]
fn a_frozen_rider_is_still_carried() {
    let mut game = Game::new(TileMap::default());
    game.spawn((at(0.0, 1.0).sized(3.0, 1.0).moving(vec2(7.5, -7.5)), Solid::default()));
    let rider = game.spawn((at(0.0, 0.0).gravity(60.0), TimeScale::new(0.0)));
    run(&mut game, 8);
    assert_eq!(place(&game, rider), DVec2::new(1.0, -1.0));
}
