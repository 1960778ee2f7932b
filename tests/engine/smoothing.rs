use quadrille::{Smoother, Smoothing::*, Velocities, prelude::*};

use crate::support::*;

pub(crate) const MODES: [Smoothing; 6] =
    [Smoothing::None, Linear, Smoothstep, Hermite, Extrapolate, Exponential];

/// A body at x = 100 that moves this many cells a tick, in a room whose right wall is at 131.
fn moving(mode: Smoothing, per_tick: f32) -> (Runner, Entity) {
    let mut game = Game::new((TileMap::new(131, 10).unwrap(), Visuals));
    game.cosmetics().get_mut::<Smoother>().mode = mode;
    let body = Body::at(Position::new(100.0, 5.0)).sized(2.0, 1.0).moving(vec2(per_tick * 60.0, 0.0));
    let entity = game.spawn((body, Sprite::solid(0xffffff)));
    let mut runner = Runner::new(game);
    drawn_after(&mut runner, entity, 0.0);
    (runner, entity)
}

/// Runs a frame that lasts this many ticks.
fn drawn_after(runner: &mut Runner, entity: Entity, ticks: f64) -> f64 {
    runner.run_for(ticks * TICK);
    let game = runner.game();
    game.cosmetics().get::<Smoother>().position(game.world(), entity, game.time()).unwrap().to_dvec2().x
}

/// The drawn positions in frames of a quarter of a tick.
fn path<const N: usize>(runner: &mut Runner, entity: Entity) -> [f64; N] {
    [(); N].map(|()| (drawn_after(runner, entity, 0.25) * 1e4).round() / 1e4)
}

#[test]
fn each_mode_draws_where_its_formula_says_globally_or_for_one_entity() {
    assert_eq!(Smoother::default().mode, Linear);
    for (mode, x) in MODES.into_iter().zip([110.0, 102.5, 101.5625, 102.5, 112.5]) {
        let (mut global, entity) = moving(mode, 10.0);
        assert_near(drawn_after(&mut global, entity, 1.25), x, 1e-4);
        let (mut own, entity) = moving(Exponential, 10.0);
        change(own.game_mut(), entity, |sprite: &mut Sprite| sprite.smoothing = Some(mode));
        assert_near(drawn_after(&mut own, entity, 1.25), x, 1e-4);
        assert_near(copy_of::<Body>(own.game(), entity).position().to_dvec2().x, 110.0, 1e-5);
    }
}

#[test]
fn added_velocities_count_for_the_modes_that_use_velocity() {
    for (mode, x) in [(Hermite, 102.5), (Extrapolate, 112.5)] {
        let ((mut runner, entity), mut added) = (moving(mode, 4.0), Velocities::default());
        added.set("wind", vec2(360.0, 0.0));
        runner.game_mut().edit(|tick| tick.commands.insert(entity, (added,)));
        assert_near(drawn_after(&mut runner, entity, 1.25), x, 1e-4);
    }
}

#[test]
fn at_a_wall_only_hermite_and_extrapolate_go_past_the_true_position() {
    for mode in MODES {
        let (mut runner, entity) = moving(mode, 14.5);
        let furthest = path::<40>(&mut runner, entity).into_iter().fold(0.0, f64::max);
        assert_eq!(furthest > 130.0, matches!(mode, Hermite | Extrapolate), "{mode:?} reaches {furthest}");
    }
}

#[test]
fn hermite_keeps_the_velocity_at_both_ends_of_a_tick() {
    let (mut runner, entity) = moving(Hermite, 10.0);
    drawn_after(&mut runner, entity, 1.0);
    change(runner.game_mut(), entity, |body: &mut Body| body.set_speed_x(120.0));
    // From 110 at 10 a tick to 112 at 2: the middle is the mean plus an eighth of the difference.
    assert_near(drawn_after(&mut runner, entity, 1.5), 112.0, 1e-4);
}

#[test]
fn exponential_trails_alike_at_any_frame_rate_however_often_it_is_asked() {
    let drawn_at = |fps: u32, asked_early: bool| {
        let (mut runner, entity) = moving(Exponential, 0.5);
        if asked_early {
            runner.game_mut().on_pre(move |frame| {
                frame.cosmetics.get::<Smoother>().position(frame.world.view(), entity, frame.time());
            });
        }
        (0..fps / 2).map(|_| drawn_after(&mut runner, entity, 60.0 / f64::from(fps))).last().unwrap()
    };
    assert!((112.0..114.5).contains(&drawn_at(60, false)));
    for fps in FRAME_RATES {
        assert_near(drawn_at(fps, false), drawn_at(60, false), 1e-3);
        assert_near(drawn_at(fps, true), drawn_at(60, false), 1e-3);
    }
}

#[test]
fn a_teleport_is_drawn_at_its_end_for_every_alpha() {
    type Teleport = fn(&mut Body);
    let teleports: [(Teleport, f64); 3] = [
        (|body| body.teleport(Position::new(-30.0, 5.0)), -30.0),
        (|body| body.teleport_x(-30.0), -30.0),
        (|body| body.teleport_y(8.0), 110.0),
    ];
    for (mode, (teleport, x)) in MODES.into_iter().flat_map(|mode| teleports.map(|way| (mode, way))) {
        let (mut runner, entity) = moving(mode, 5.0);
        let game = runner.game_mut();
        game.on_fixed(move |tick| {
            if tick.number() == 1 {
                teleport(component(tick, entity));
            }
        })
        .in_stage(Stage::Late);
        assert_eq!(path::<11>(&mut runner, entity)[7..], [x; 4], "{mode:?}");
    }
}

#[test]
fn an_entity_that_is_spawned_and_placed_is_never_drawn_elsewhere() {
    for mode in MODES {
        let (mut runner, old) = moving(mode, 5.0);
        // With its id and its count of teleports, only the handle tells the new one from the old.
        change(runner.game_mut(), old, |body: &mut Body| body.teleport_y(4.0));
        path::<6>(&mut runner, old);
        let new = runner.game_mut().edit(|tick| {
            tick.commands.destroy(old);
            tick.apply_commands();
            let new = tick.world.spawn((Body::at(Position::default()).ghost(),));
            component::<Body>(tick, new).teleport(Position::new(500.0, 200.0));
            new
        });
        assert_eq!((new.id(), path(&mut runner, new)), (old.id(), [500.0; 12]), "{mode:?}");
        let game = runner.game();
        assert!(game.cosmetics().get::<Smoother>().position(game.world(), old, game.time()).is_none());
    }
}

#[test]
fn an_item_that_changes_parent_stays_where_it_is() {
    for mode in MODES {
        let (mut runner, first) = moving(mode, 0.0);
        let second = runner.game_mut().spawn((Body::at(Position::new(300.0, 5.0)).ghost(),));
        let item = runner.game_mut().spawn((Body::at(Position::new(110.0, 5.0)), Parent::new(first)));
        in_tick(runner.game_mut(), 2, move |tick| tick.commands.insert(item, (Parent::new(second),)));
        assert_eq!(path(&mut runner, item), [110.0; 24], "{mode:?}");
    }
}

#[test]
fn a_child_is_drawn_at_its_offset_from_its_parent_even_through_a_teleport() {
    let (mut runner, parent) = moving(Linear, 10.0);
    let child =
        runner.game_mut().spawn((Body::at(Position::default()), Parent::new(parent).at(vec2(8.0, 0.0))));
    assert_near(drawn_after(&mut runner, child, 1.5), 113.0, 1e-4);
    in_tick(runner.game_mut(), 1, move |tick| component::<Body>(tick, parent).teleport_x(20.0));
    assert_near(drawn_after(&mut runner, child, 1.0), 33.0, 1e-4);
}

#[test]
fn a_pause_holds_the_drawn_position_and_resuming_never_goes_back() {
    for (mode, by_menu) in MODES.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let (mut runner, entity) = moving(mode, 10.0);
        let held = drawn_after(&mut runner, entity, 1.4);
        assert!(mode != Linear || (held - 104.0).abs() < 1e-4);
        let (seen, writer) = Log::pair();
        let watch = move |frame: &mut Frame<'_>| {
            let drawn = frame.cosmetics.get::<Smoother>().position(frame.world.view(), entity, frame.time());
            writer.push(drawn.unwrap().to_dvec2().x);
        };
        runner.game_mut().on_post(watch).always();
        if by_menu {
            runner.scenes().push(game_at(47, ()))
        } else {
            runner.clock_mut().pause()
        }
        runner.run_for(0.0);
        play(&mut runner, 1.0, 144);
        if by_menu {
            runner.scenes().pop()
        } else {
            runner.clock_mut().resume()
        }
        runner.run_for(0.0);
        seen.take().into_iter().for_each(|x| assert_near(x, held, 1e-5));
        let after = path::<4>(&mut runner, entity);
        assert!(after[0] >= held - 1e-4 && after.is_sorted(), "{mode:?}: {held}, then {after:?}");
    }
}

#[test]
fn exponential_glides_after_a_step_and_jumps_after_a_teleport() {
    let (mut runner, entity) = moving(Exponential, 0.0);
    change(runner.game_mut(), entity, |body: &mut Body| body.set_position(Position::new(101.0, 5.0)));
    let half_life = 0.03 / TICK;
    assert_near(drawn_after(&mut runner, entity, half_life), 100.5, 1e-3);
    assert_near(drawn_after(&mut runner, entity, half_life), 100.75, 1e-3);
    change(runner.game_mut(), entity, |body: &mut Body| body.teleport(Position::new(102.0, 5.0)));
    assert_near(drawn_after(&mut runner, entity, 0.25), 102.0, 1e-5);
}
