//! Tweens, in the simulation and for looks.

use quadrille::{TweenEnded, prelude::*};

use crate::support::*;

const CURVES: [Curve; 10] = {
    use Curve::*;
    [Sine, Quad, Cubic, Quart, Quint, Expo, Circ, Back, Elastic, Bounce]
};

#[test]
fn every_easing_goes_from_0_to_1_without_a_jump() {
    for ease in CURVES.into_iter().flat_map(|curve| [Ease::In(curve), Ease::Out(curve), Ease::InOut(curve)]) {
        assert_eq!([-1.0, f32::NAN, 0.0, 1.0, 2.0].map(|time| ease.at(time)), [0.0, 0.0, 0.0, 1.0, 1.0]);
        for step in 0..10_000 {
            let [a, b] = [step, step + 1].map(|step| ease.at(step as f32 / 10_000.0));
            // The circle is the steepest: it ends upright.
            assert!((a - b).abs() < 0.015, "{ease:?} jumps from {a} to {b}");
        }
    }
    let halfway = [0.2929, 0.25, 0.125, 0.0625, 0.0312, 0.0303, 0.134, -0.0877, -0.0152, 0.2344];
    for (curve, wanted) in CURVES.into_iter().zip(halfway) {
        assert_near(Ease::In(curve).at(0.5), wanted, 1e-4);
    }
}

fn samples<const N: usize>(mut tween: Tween) -> [f32; N] {
    [(); N].map(|()| {
        tween.advance(0.5);
        tween.value()
    })
}

#[test]
fn a_tween_delays_chains_repeats_and_yoyos() {
    let rise = || Tween::new(0.0).to(4.0, 1.0, Ease::Linear);
    assert_eq!(samples(rise().delay(1.0)), [0.0, 0.0, 2.0, 4.0, 4.0]);
    assert_eq!(samples(rise().wait(0.5).to(2.0, 1.0, Ease::Linear)), [2.0, 4.0, 4.0, 3.0, 2.0, 2.0]);
    assert_eq!(samples(rise().repeat(2).delay(0.5)), [0.0, 2.0, 0.0, 2.0, 4.0, 4.0]);
    assert_eq!(samples(rise().yoyo()), [2.0, 4.0, 2.0, 0.0, 0.0]);
    assert_eq!(samples(rise().yoyo().forever()), [2.0, 4.0, 2.0, 0.0, 2.0, 4.0]);
}

#[test]
fn it_ends_once_and_in_the_right_tick_at_any_rate() {
    for hz in [10, 30, 50, 60, 120, 1000] {
        let mut game = game_at(hz, ());
        game.spawn((Tween::new(Vec2::ZERO).to(Vec2::ONE, 0.1, Ease::Linear).repeat(7),));
        let ended = hear::<TweenEnded>(&mut game);
        run_ticks(&mut game, hz);
        let ticks: Vec<_> = ended.take().iter().map(|(tick, _)| tick + 1).collect();
        assert_eq!(ticks, [u64::from(hz * 7 / 10)]);
    }
}

#[test]
fn bad_durations_and_counts_give_finite_values() {
    for (seconds, rounds) in BAD_NUMBERS.into_iter().flat_map(|bad| [(bad, 0), (bad, u32::MAX)]) {
        let tween = Tween::new(1.0_f32).to(2.0, seconds, Ease::Linear).delay(seconds).repeat(rounds);
        for mut tween in [tween.clone(), tween.yoyo().forever()] {
            for dt in BAD_NUMBERS {
                tween.advance(dt);
                assert!((1.0..=2.0).contains(&tween.value()), "{tween:?}");
                tween.seek(dt);
            }
        }
    }
}

fn feet(game: &Game, entity: Entity) -> Position {
    copy_of::<Body>(game, entity).position()
}

#[test]
fn a_tweened_lift_carries_its_rider_and_ends_exactly_there_and_back() {
    for ease in [Ease::Linear, Ease::InOut(Curve::Cubic), Ease::Out(Curve::Bounce)] {
        let mut game = Game::new(TileMap::default());
        let way = BodyTween::new(Tween::new(Vec2::ZERO).to(vec2(70.0, -30.0), 0.3, ease));
        let lift = game.spawn((Body::at(Position::new(0.0, 1.0)).sized(3.0, 1.0), Solid::default(), way));
        let rider = game.spawn((Body::at(Position::default()).gravity(60.0),));
        let ended = hear::<TweenEnded>(&mut game);
        run_ticks(&mut game, 40);
        assert_eq!(
            [feet(&game, lift), feet(&game, rider)],
            [Position::new(70.0, -29.0), Position::new(70.0, -30.0)]
        );
        change(&mut game, lift, |tween: &mut BodyTween| tween.set_forward(false));
        run_ticks(&mut game, 40);
        assert_eq!([feet(&game, lift), feet(&game, rider)], [Position::new(0.0, 1.0), Position::default()]);
        assert_eq!(ended.take().iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [17, 57]);
    }
}

#[test]
fn a_tweened_body_stops_at_a_wall_and_falls_once_it_is_let_go() {
    let mut game = Game::new(TileMap::new(10, 10).unwrap());
    let way = BodyTween::new(Tween::new(Vec2::ZERO).to(vec2(500.0, 0.0), 0.5, Ease::Linear));
    let bat = game.spawn((Body::at(Position::new(2.0, 3.0)).sized(1.0, 1.0).gravity(60.0), way));
    run_ticks(&mut game, 30);
    assert_eq!(feet(&game, bat), Position::new(9.5, 3.0));
    run_ticks(&mut game, 60);
    assert_eq!(feet(&game, bat), Position::new(9.5, 10.0));
}

#[test]
fn a_tween_goes_on_from_where_its_body_is_teleported_and_moves_a_child_s_offset() {
    let mut game = Game::new(TileMap::default());
    let way = || BodyTween::new(Tween::new(Vec2::ONE).to(vec2(5.0, 1.0), 1.0, Ease::Linear));
    let knight = game.spawn((Body::at(Position::default()), way()));
    let lance = game.spawn((Body::at(Position::new(0.0, -1.0)), Parent::new(knight), way()));
    run_ticks(&mut game, 30);
    change(&mut game, knight, |body: &mut Body| body.teleport_y(50.0));
    run_ticks(&mut game, 40);
    assert_eq!(
        [feet(&game, knight), feet(&game, lance)],
        [Position::new(4.0, 50.0), Position::new(8.0, 49.0)]
    );
}

#[test]
fn only_a_sprite_tween_on_real_time_runs_in_pause() {
    let mut tweens = SpriteTween::default();
    tweens.rotation = Some(Tween::new(0.0).to(2.0, 1.0, Ease::Linear));
    tweens.scale = Some(Tween::new(Vec2::ONE).to(Vec2::splat(3.0), 1.0, Ease::Linear).real_time());
    let mut runner = Runner::new(Game::new(Visuals));
    let coin = runner.game_mut().spawn((Sprite::new("coin"), tweens, TimeScale::new(0.5)));
    play(&mut runner, 0.5, 60);
    runner.clock_mut().pause();
    play(&mut runner, 1.0, 60);
    let sprite = copy_of::<Sprite>(runner.game(), coin);
    assert_near(sprite.rotation, 0.5, 1e-4);
    assert_eq!(sprite.scale, Vec2::splat(3.0));
    assert!(copy_of::<SpriteTween>(runner.game(), coin).scale.is_none());
}
