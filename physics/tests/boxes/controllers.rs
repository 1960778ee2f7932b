use std::ops::Range;

use glam::{Vec2, dvec2, vec2};
use hecs::{Component, Entity};
use quadrille_ecs::{Button, Controller, Game, Input, Script, TickRate};
use quadrille_physics::*;

use crate::support::*;

fn play(map: TileMap, body: Body, legs: impl Component, holds: &[(Range<u64>, Input)]) -> (Game, Entity) {
    let mut game = Game::new(map);
    let hero = game.spawn((body, legs, Controller::player(0)));
    let script =
        holds.iter().fold(Script::default(), |script, (ticks, input)| script.hold(ticks.clone(), *input));
    game.inputs().set(0, script);
    (game, hero)
}

/// The least y in these ticks, and how many of them jumped.
fn watch(game: &mut Game, hero: Entity, ticks: u32) -> (f64, u32) {
    (0..ticks).fold((f64::MAX, 0), |(peak, jumps), _| {
        game.tick();
        let jumped = game.world().get::<&Platformer>(hero).unwrap().jumped();
        (peak.min(place(game, hero).y), jumps + u32::from(jumped))
    })
}

fn room() -> TileMap {
    TileMap::new(40, 20).unwrap()
}

#[test]
fn a_jump_peaks_at_its_height_at_any_tick_rate() {
    for (hz, seconds) in [30, 60, 120].into_iter().flat_map(|hz| [(hz, 0.15), (hz, 0.35), (hz, 0.617)]) {
        let mut game = Game::builder().rate(TickRate::new(hz).unwrap()).build(room());
        let hero =
            game.spawn((at(5.0, 20.0), Platformer::default().jumping(4.0, seconds), Controller::player(0)));
        game.inputs().set(0, Script::default().hold(2..500, jump(stick(0.0, 0.0))));
        let (peak, jumps) = watch(&mut game, hero, 2 * hz);
        assert!((20.0 - peak - 4.0).abs() < 0.004 && jumps == 1, "{peak} at {hz} Hz");
    }
}

#[test]
fn letting_go_cuts_a_jump_short_but_not_a_spring() {
    let (mut game, hero) =
        play(room(), at(5.0, 20.0), Platformer::default(), &[(2..3, jump(stick(0.0, 0.0)))]);
    assert!((1.0..1.4).contains(&(20.0 - watch(&mut game, hero, 60).0)));
    let (mut game, hero) =
        play(room(), at(5.0, 20.0), Platformer::default(), &[(2..3, jump(stick(0.0, 0.0)))]);
    run(&mut game, 4);
    change(&mut game, hero, |body| body.set_speed_y(-30.0));
    assert!(20.0 - watch(&mut game, hero, 60).0 > 8.0);
}

#[test]
fn coyote_time_lasts_exactly_as_long_as_set() {
    let jumps_after = |late: u64, seconds: f32| {
        let ledge = map(&format!(".. .. .. .. .. #. {}", ".. ".repeat(20)));
        let legs = Platformer::default().coyote_time(seconds).jump_buffer(0.0);
        // It is off the ledge in tick 1, so tick 2 is the first that starts in the air.
        let (mut game, hero) = play(ledge, at(0.5, 5.0), legs, &[(1 + late..30, jump(stick(0.0, 0.0)))]);
        game.tick();
        change(&mut game, hero, |body| body.teleport_x(1.5));
        watch(&mut game, hero, 20).1
    };
    assert_eq!([(6, 0.1), (7, 0.1), (0, 0.0), (1, 0.0)].map(|(late, s)| jumps_after(late, s)), [1, 0, 1, 0]);
}

#[test]
fn a_press_just_before_landing_is_kept() {
    let jumps = |press: u64| {
        let (mut game, hero) =
            play(room(), at(5.0, 17.0), Platformer::default(), &[(press..99, jump(stick(0.0, 0.0)))]);
        watch(&mut game, hero, 40).1
    };
    let (mut game, hero) = play(room(), at(5.0, 17.0), Platformer::default(), &[]);
    while !game.world().get::<&Platformer>(hero).unwrap().landed(&body(&game, hero)) {
        game.tick();
    }
    assert_eq!([6, 7].map(|early| jumps(game.tick_count() - early)), [1, 0]);
}

#[test]
fn a_head_that_clips_a_corner_slips_past_it() {
    let peak = |x: f64| {
        let overhang = map("... ... ... #.. ... ...");
        let (mut game, hero) =
            play(overhang, at(x, 6.0), Platformer::default(), &[(2..99, jump(stick(0.0, 0.0)))]);
        6.0 - watch(&mut game, hero, 40).0
    };
    assert!((peak(1.2) - 3.25).abs() < 1e-3);
    assert_eq!(peak(1.1), 1.125);
}

#[test]
fn a_wall_slows_a_fall_and_can_be_jumped_off() {
    let holds = [(0..70, stick(-1.0, 0.0)), (60..99, jump(stick(-1.0, 0.0)))];
    let (mut game, hero) = play(room(), at(0.5, 5.0), Platformer::default().wall_jumping(3.0, 9.0), &holds);
    run(&mut game, 60);
    assert!(game.world().get::<&Platformer>(hero).unwrap().is_wall_sliding());
    assert!((body(&game, hero).moved().y * 60.0 - 3.0).abs() < 1e-3);
    let before = place(&game, hero);
    run(&mut game, 9);
    assert!(place(&game, hero).x > before.x + 1.3 && place(&game, hero).y < before.y - 2.0);

    let (mut game, hero) = play(TileMap::new(9, 99).unwrap(), at(0.5, 5.0), Platformer::default(), &holds);
    assert_eq!(watch(&mut game, hero, 70).1, 0);
    assert!((body(&game, hero).moved().y * 60.0 - 24.0).abs() < 1e-3);
}

#[test]
fn a_ladder_is_climbed_through_a_floor_and_back() {
    let tower = map("... ... #H# .H. .H. .H.");
    let holds = [(0..90, stick(0.0, -1.0)), (100..110, stick(0.0, 1.0)), (130..220, stick(0.0, 1.0))];
    let (mut game, hero) = play(tower, at(1.1, 6.0), Platformer::default(), &holds);
    run(&mut game, 100);
    assert_eq!((place(&game, hero), body(&game, hero).on_ground()), (dvec2(1.5, 2.0), true));
    run(&mut game, 12);
    let hanging = place(&game, hero);
    run(&mut game, 15);
    assert!(hanging.y > 2.5 && place(&game, hero) == hanging);
    run(&mut game, 90);
    assert_eq!(place(&game, hero).y, 6.0);
    assert!(!game.world().get::<&Platformer>(hero).unwrap().is_climbing());
}

#[test]
fn down_and_jump_drops_through_a_platform() {
    let (mut game, hero) =
        play(map(". - . ."), at(0.5, 1.0), Platformer::default(), &[(5..9, jump(stick(0.0, 1.0)))]);
    assert_eq!(watch(&mut game, hero, 60), (1.0, 0));
    assert_eq!(place(&game, hero).y, 4.0);
}

#[test]
fn top_down_speed_is_the_same_in_every_direction_and_comes_on_time() {
    for direction in [Vec2::X, Vec2::NEG_Y, Vec2::ONE, vec2(-1.0, 1.0)] {
        let holds = [(0..30, stick(direction.x, direction.y))];
        let (mut game, hero) = play(room(), at(20.0, 10.0), TopDown::default().running(6.0, 0.2), &holds);
        let speeds = [6, 6, 18, 12].map(|ticks| {
            run(&mut game, ticks);
            (body(&game, hero).speed().length() * 1000.0).round()
        });
        assert_eq!(speeds, [3000.0, 6000.0, 6000.0, 0.0]);
    }
}

#[test]
fn a_top_down_walker_slides_round_a_corner_on_every_side() {
    for ahead in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let travelled = |clip: f32| {
            let pillar = map("....... ....... ....... ...#... ....... ....... .......");
            let start = Vec2::splat(3.5) - 2.0 * ahead + ahead.perp() * (0.875 - clip);
            let walker = Body::at(start).sized(0.75, 0.75).pivot(0.5, 0.5);
            let (mut game, hero) =
                play(pillar, walker, TopDown::default(), &[(0..99, stick(ahead.x, ahead.y))]);
            for _ in 0..45 {
                game.tick();
                assert!(body(&game, hero).moved().length() < 0.1001);
            }
            (body(&game, hero).position() - Position::from(start)).dot(ahead)
        };
        assert!(travelled(0.3) > 3.5);
        assert_eq!(travelled(0.5), 1.125);
    }
}

#[test]
fn absurd_settings_are_harmless() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        let legs =
            Platformer::default().running(bad, bad).jumping(bad, bad).falling(bad, bad).short_jumps(bad);
        let legs = legs.air_control(bad).coyote_time(bad).corner_correction(bad).wall_jumping(bad, bad);
        let (mut game, hero) = play(room(), at(5.0, 20.0), legs, &[(2..9, jump(stick(1.0, 0.0)))]);
        let walker = game.spawn((at(5.0, 5.0), TopDown::default().running(bad, bad), Controller::player(0)));
        run(&mut game, 20);
        assert!(body(&game, hero).speed().is_finite() && body(&game, walker).speed().is_finite());
    }
}

#[test]
fn a_top_speed_of_zero_stops_a_running_body() {
    let (body, holds) = (at(5.0, 20.0).moving(vec2(8.0, 0.0)), [(0..10, stick(1.0, 0.0))]);
    for (mut game, hero) in [
        play(room(), body, Platformer::default().running(0.0, 0.1), &holds),
        play(room(), body, TopDown::default().running(0.0, 0.1), &holds),
    ] {
        (0..10).for_each(|_| game.tick());
        assert_eq!(place(&game, hero).x, 5.0);
    }
}

#[test]
fn a_platformer_jumps_by_the_action_that_it_is_given_and_by_no_other() {
    let jumps_by = |button: Button| {
        let mut game = Game::new(TileMap::new(10, 10).unwrap());
        let legs = Platformer::default().jump_button(Button::Dash);
        let hero = game.spawn((Body::at(Position::new(5.0, 10.0)), legs, Controller::player(0)));
        game.inputs().set(0, Script::default().hold(5..20, Input::default().with(button, true)));
        (0..15).for_each(|_| game.tick());
        !game.world().get::<&Body>(hero).unwrap().on_ground()
    };
    assert_eq!([Button::Jump, Button::Dash].map(jumps_by), [false, true]);
}
