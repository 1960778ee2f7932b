use quadrille::{DrawList, Scaling, Viewport, prelude::*};

use crate::support::*;

fn camera(runner: &Runner) -> std::cell::RefMut<'_, GameCamera> {
    runner.game().cosmetics().get_mut()
}

fn center_x(runner: &Runner) -> f64 {
    camera(runner).center().to_dvec2().x
}

/// A player's body at this x and speed, in cells, after the camera has found it.
fn following(x: f64, speed: f32, set_up: impl FnOnce(&mut GameCamera)) -> (Runner, Entity) {
    let mut game = Game::new((TileMap::default(), Visuals));
    let body = Body::at(Position::new(x, 0.0)).sized(1.0, 1.0).moving(vec2(speed, 0.0));
    let hero = game.spawn((body, Controller::player(0), Sprite::solid(0xffffff)));
    let mut runner = Runner::new(game);
    set_up(&mut camera(&runner));
    runner.run_for(0.0);
    (runner, hero)
}

fn left_edge_on_screen(runner: &Runner) -> f32 {
    let mut list = DrawList::default();
    list.build(runner.game());
    list.quads().next().unwrap().corner().x
}

#[test]
fn it_follows_the_drawn_position() {
    let (mut runner, _) = following(100.0, 600.0, |camera| camera.half_life = 0.0);
    runner.run_for(1.25 * TICK);
    assert_near(center_x(&runner), 102.5, 1e-4);
}

#[test]
fn the_followed_sprite_does_not_shimmer() {
    for scale in [1.0, 3.0, 5.0] {
        let (mut runner, _) = following(100.4 / 16.0, 0.2 * 60.0 / 16.0, |camera| {
            (camera.half_life, camera.lead) = (0.0, vec2(-60.3 / 16.0, 0.0));
            camera.set_window(vec2(320.0, 180.0) * scale, 1.0);
        });
        let first = left_edge_on_screen(&runner);
        assert_near(first, (160.0 + 60.3 - 8.0) * scale, 0.51);
        for frame in 0..600 {
            runner.run_for(if frame < 10 { TICK } else { 1.0 / 144.0 });
            assert_eq!(left_edge_on_screen(&runner), first, "at scale {scale}, frame {frame}");
        }
    }
}

#[test]
fn far_from_the_origin_a_slow_sprite_crosses_the_screen_as_it_does_near_it() {
    let [near, far] = [0.0, 2_783_488.0 / 16.0].map(|x| {
        let (mut runner, _) =
            following(x, 0.1 * 60.0 / 16.0, |camera| camera.set_window(vec2(3200.0, 1800.0), 1.0));
        camera(&runner).follow = Follow::Nothing;
        [(); 101].map(|()| {
            runner.run_for(TICK);
            left_edge_on_screen(&runner)
        })
    });
    assert_eq!(far, near);
    assert!(
        far.windows(2).all(|pair| pair[1] - pair[0] == 1.0),
        "a tenth of a pixel of art is one on screen"
    );
}

#[test]
fn a_room_smaller_than_the_view_is_centered_and_a_larger_one_s_edge_holds() {
    for (room, target, center) in
        [(200, -50, 100), (200, 20, 100), (200, 999, 100), (800, 20, 160), (800, 400, 400), (800, 790, 640)]
    {
        let bounds = Bounds::new(Position::default(), vec2(room as f32 / 16.0, 50.0));
        let (mut runner, _) = following(f64::from(target) / 16.0, 0.0, |camera| camera.bounds = Some(bounds));
        assert_near(center_x(&runner) * 16.0, center, 1e-4);
        play(&mut runner, 1.0, 60);
        assert_near(center_x(&runner) * 16.0, center, 1e-4);
    }
}

#[test]
fn it_stays_while_the_target_is_inside_the_dead_zone() {
    let (mut runner, _) =
        following(0.0, 6.0, |camera| (camera.dead_zone, camera.half_life) = (vec2(4.0, 4.0), 0.0));
    play(&mut runner, 0.3, 60);
    assert_near(center_x(&runner), 0.0, 1e-5);
    play(&mut runner, 0.7, 60);
    assert_near(center_x(&runner), 5.9 - 2.0, 1e-4);
}

#[test]
fn it_chases_shakes_and_recovers_from_a_bump_alike_at_any_frame_rate() {
    let jolts = [None, Some(Jolt::Bump(vec2(5.0, 0.0))), Some(Jolt::Shake { cells: 5.0, seconds: 1.0 })];
    let [calm, bumped, shaken] = jolts.map(|jolt| {
        let centers = FRAME_RATES.map(|fps| {
            let (mut runner, _) = following(0.0, 12.0, |camera| camera.dead_zone = vec2(1.0, 1.0));
            runner.game_mut().edit(|tick| jolt.map(|jolt| tick.events.send(jolt)));
            runner.run_for(0.0);
            play(&mut runner, 1.0 / 6.0, fps);
            center_x(&runner)
        });
        centers.into_iter().for_each(|x| assert_near(x, centers[4], 0.25 / 16.0));
        centers[4]
    });
    assert!((0.3..1.0).contains(&calm) && bumped - calm > 0.5 && (shaken - calm).abs() > 0.5);
}

#[test]
fn it_jumps_with_a_teleport_and_to_a_respawned_player() {
    let (mut runner, hero) = following(0.0, 0.0, |_| {});
    change(runner.game_mut(), hero, |body: &mut Body| body.teleport_x(500.0));
    runner.run_for(0.001);
    assert_eq!(center_x(&runner), 500.0);
    runner.game_mut().edit(|tick| tick.commands.destroy(hero));
    runner.run_for(TICK);
    assert_eq!(center_x(&runner), 500.0);
    runner.game_mut().spawn((Body::at(Position::new(-9.0, 0.0)), Controller::player(0)));
    runner.run_for(0.001);
    assert_eq!(center_x(&runner), -9.0);
}

#[test]
fn no_number_poisons_it() {
    for bad in BAD_NUMBERS {
        let (mut runner, _) = following(3.0, 0.0, |camera| {
            (camera.zoom, camera.grid, camera.half_life) = (bad, bad, bad);
            (camera.lead, camera.dead_zone) = (Vec2::splat(bad), Vec2::splat(bad));
            camera.set_window(Vec2::splat(bad), bad);
        });
        runner.game_mut().edit(|tick| {
            tick.events.send(Jolt::Bump(Vec2::splat(bad)));
            tick.events.send(Jolt::Bump(Vec2::splat(bad)));
            tick.events.send(Jolt::Shake { cells: bad, seconds: bad });
        });
        play(&mut runner, 0.1, 60);
        DrawList::default().build(runner.game());
        let mut sane = camera(&runner);
        (sane.half_life, sane.lead, sane.dead_zone) = (0.08, Vec2::ZERO, Vec2::ZERO);
        drop(sane);
        play(&mut runner, 70.0, 20);
        assert!((center_x(&runner) - 3.0).abs() < 1e-3, "{bad}: {:?}", camera(&runner));
    }
}

#[test]
fn the_pointer_maps_to_the_view_on_a_dense_display() {
    let viewport = Viewport::new(vec2(1280.0, 800.0), 2.0, uvec2(320, 180), Scaling::Whole);
    assert_eq!(viewport.scale(), 8.0);
    assert_eq!(viewport.window_to_view(vec2(640.0, 400.0)), vec2(160.0, 90.0));
    assert_eq!(viewport.window_to_view(vec2(0.0, 40.0)), Vec2::ZERO);
}

#[test]
fn each_scaling_fits_the_view_to_the_window_in_its_own_way() {
    let fit = |window, scaling| {
        let viewport = Viewport::new(window, 1.0, uvec2(320, 180), scaling);
        (viewport.scale(), viewport.view_to_window(Vec2::ZERO), viewport.view_size())
    };
    let (window, view) = (vec2(800.0, 600.0), vec2(320.0, 180.0));
    assert_eq!(fit(window, Scaling::Whole), (2.0, vec2(80.0, 120.0), view));
    assert_eq!(fit(window, Scaling::Fit), (2.5, vec2(0.0, 75.0), view));
    assert_eq!(fit(window, Scaling::Expand), (2.0, Vec2::ZERO, vec2(400.0, 300.0)));
    assert_eq!(fit(vec2(160.0, 100.0), Scaling::Whole), (0.5, vec2(0.0, 5.0), view));
}

#[test]
fn the_world_maps_to_the_window_and_back_at_any_zoom_and_density() {
    for (zoom, dpi, scale) in [(1.0, 1.0, 4.0), (2.5, 2.0, 8.0), (0.5, 1.5, 6.0)] {
        let (mut camera, center) = (GameCamera::default(), Position::new(1e6, -7.0));
        camera.zoom = zoom;
        camera.set_window(vec2(1280.0, 800.0), dpi);
        camera.look_at(center);
        let point = camera.world_to_window(center + vec2(2.0, -1.0));
        assert_eq!(point, vec2(640.0, 400.0) + vec2(2.0, -1.0) * 16.0 * zoom * scale / dpi);
        assert_eq!(camera.window_to_world(point), center + vec2(2.0, -1.0));
        assert_eq!(camera.visible().size(), vec2(20.0, 11.25) / zoom);
    }
}

#[test]
fn it_jumps_with_a_child_whose_parent_teleports() {
    let (mut runner, hero) = following(0.0, 0.0, |_| {});
    let lamp = runner.game_mut().spawn((Body::at(Position::new(2.0, 0.0)), Parent::new(hero)));
    camera(&runner).follow = Follow::Entity(lamp);
    runner.run_for(TICK);
    change(runner.game_mut(), hero, |body: &mut Body| body.teleport_x(500.0));
    runner.run_for(TICK);
    assert_eq!(center_x(&runner), 502.0);
}

#[test]
fn once_it_has_caught_up_uneven_frames_do_not_shake_the_followed_sprite() {
    let ((mut runner, _), mut rng) = (following(0.0, 7.3, |_| {}), quadrille::Rng::new(3));
    camera(&runner).set_window(vec2(1280.0, 720.0), 1.0);
    play(&mut runner, 2.0, 60);
    let settled = left_edge_on_screen(&runner);
    for _ in 0..500 {
        runner.run_for(rng.float(0.002..0.045).into());
        assert_eq!(left_edge_on_screen(&runner), settled);
    }
}

#[test]
fn it_glides_into_new_bounds_with_no_jump() {
    let room = |x: f64| Bounds::new(Position::new(x, -5.0), vec2(20.0, 10.0));
    for fps in FRAME_RATES {
        let (mut runner, _) = following(19.0, 0.0, |camera| camera.bounds = Some(room(0.0)));
        for frame in 1..=fps {
            camera(&runner).glide_into(room(20.0), 1.0);
            let before = center_x(&runner);
            runner.run_for(1.0 / f64::from(fps));
            assert!((0.0..32.0 / f64::from(fps)).contains(&(center_x(&runner) - before)));
            if frame == fps / 2 {
                assert_near(center_x(&runner), 20.0, 1e-3);
            }
        }
        assert_near(center_x(&runner), 30.0, 1e-4);
    }
}

#[test]
fn it_keeps_every_player_in_view_and_zooms_back_in_when_they_meet() {
    let (mut runner, hero) = following(0.0, 0.0, |camera| camera.follow = Follow::Players);
    let friend = Body::at(Position::default()).moving(vec2(28.0, -12.0));
    let friend = runner.game_mut().spawn((friend, Controller::player(1)));
    runner.game_mut().spawn((Body::at(Position::new(500.0, 0.0)), Controller::default()));
    for _ in 0..60 {
        runner.run_for(TICK);
        for player in [hero, friend] {
            assert!(camera(&runner).visible().contains(copy_of::<Body>(runner.game(), player).center()));
        }
    }
    play(&mut runner, 1.0, 60);
    assert_near(camera(&runner).visible().size().x, 40.0, 1e-3);
    change(runner.game_mut(), friend, |body: &mut Body| *body = Body::at(Position::new(2.0, 0.0)));
    play(&mut runner, 5.0, 60);
    assert_near(camera(&runner).visible().size().x, 20.0, 1e-2);
}

#[test]
fn players_at_an_edge_of_its_bounds_stay_in_view_and_do_not_zoom_it_out() {
    let level = Bounds::new(Position::new(-40.0, -29.0), vec2(80.0, 30.0));
    let (mut runner, hero) = following(0.0, -30.0, |camera| {
        camera.follow = Follow::Players;
        camera.bounds = Some(level);
    });
    let friend = Body::at(Position::new(2.0, 0.0)).moving(vec2(-7.0, 0.0));
    let friend = runner.game_mut().spawn((friend, Controller::player(1)));
    let play_until = |runner: &mut Runner, runs: Entity, stop: f32| {
        while copy_of::<Body>(runner.game(), runs).position().to_vec2().x > stop {
            runner.run_for(TICK);
            for player in [hero, friend] {
                assert!(camera(runner).visible().contains(copy_of::<Body>(runner.game(), player).center()));
            }
        }
        change(runner.game_mut(), runs, |body: &mut Body| body.set_speed(Vec2::ZERO));
    };
    play_until(&mut runner, hero, -39.0);
    assert!(camera(&runner).visible().size().x > 30.0);
    play_until(&mut runner, friend, -37.0);
    play(&mut runner, 5.0, 60);
    assert_near(camera(&runner).visible().size().x, 20.0, 1e-2);
    assert_near(camera(&runner).visible().min().to_vec2().x, -40.0, 1e-2);
}

#[test]
fn tweens_pan_and_zoom_it() {
    let (mut runner, _) = following(0.0, 0.0, |camera| {
        camera.pan(Tween::new(Vec2::ZERO).to(vec2(8.0, 0.0), 0.5, Ease::Linear).yoyo());
        camera.tween_zoom(Tween::new(1.0).to(3.0, 1.0, Ease::Linear));
    });
    play(&mut runner, 0.5, 60);
    assert_near(center_x(&runner), 8.0, 1e-3);
    assert_near(camera(&runner).zoom, 2.0, 1e-3);
    play(&mut runner, 1.0, 60);
    assert_eq!(center_x(&runner), 0.0);
    assert_eq!(camera(&runner).zoom, 3.0);
}

#[test]
fn it_finds_the_player_behind_others_with_controllers() {
    let mut game = Game::new((TileMap::default(), Visuals));
    let at = |x| Body::at(Position::new(x, 0.0));
    game.spawn((Controller::player(0),));
    (0..40).for_each(|x| _ = game.spawn((at(x.into()), Controller::default())));
    game.spawn((at(60.0), Controller::player(1), Life::new(1)));
    game.spawn((at(500.0), Controller::player(0), Life::new(1)));
    let mut runner = Runner::new(game);
    runner.run_for(0.0);
    assert_eq!(center_x(&runner), 500.0);
}

#[test]
fn among_thousands_of_controllers_it_follows_the_player_s_first_body() {
    for first in [0, 4095, 4096, 39_990] {
        let mut game = Game::new((TileMap::default(), Visuals));
        game.spawn((Body::at(Position::default()), Controller::player(1), Life::new(1)));
        for number in 0..40_000 {
            let is_played = number == first || number == 39_999;
            let pad = if is_played { Controller::player(0) } else { Controller::default() };
            game.spawn((Body::at(Position::new(number.into(), 0.0)), pad));
        }
        let mut runner = Runner::new(game);
        runner.run_for(0.0);
        assert_near(center_x(&runner), first, 1e-3);
    }
}
