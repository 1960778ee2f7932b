//! What is drawn, where and in what order, as far as that needs no window.

use quadrille::{AnimationEnded, DrawLayers, DrawList, Name, Particles, Quad, Repeat, Smoother, prelude::*};

use crate::{smoothing::MODES, support::*};

/// Its clips have three frames of 8 by 4 pixels, at ten a second. The view's middle, (160, 90), shows the origin.
fn stage() -> Game {
    let mut atlas = Atlas::default();
    let sheet = atlas.add_picture(Picture::from_rgba(24, 4, [255; 24 * 4 * 4]).unwrap());
    for (name, repeat) in [("loop", Repeat::Loop), ("once", Repeat::Once), ("ping-pong", Repeat::PingPong)] {
        atlas.add_clip(name, Clip::strip(sheet, UVec2::ZERO, uvec2(8, 4), 3).repeat(repeat));
    }
    Game::new((TileMap::default(), atlas))
}

fn cell_at(x: f64, y: f64) -> Body {
    Body::at(Position::new(x, y)).sized(1.0, 1.0)
}

fn quads(game: &Game) -> Vec<Quad> {
    let mut list = DrawList::default();
    list.build(game);
    list.quads().copied().collect()
}

/// The blue of each quad's tint, which the tests use as a label.
fn labels(game: &Game) -> Vec<u8> {
    quads(game).iter().map(|quad| quad.tint().0[2]).collect()
}

/// Where the art's top left and bottom right corners land, in pixels from the body's position.
fn corners(facing: f32, style: impl FnOnce(&mut Sprite, &mut Effects)) -> [f32; 4] {
    let (mut game, mut body) = (stage(), cell_at(0.0, 0.0));
    let (mut sprite, mut effects) = (Sprite::new("loop"), Effects::default());
    body.face(facing);
    style(&mut sprite, &mut effects);
    game.spawn((body, sprite, effects));
    let quad = quads(&game)[0];
    let [from, to] = [quad.corner(), quad.opposite()].map(|at| (at - vec2(160.0, 90.0)).round());
    [from.x, from.y, to.x, to.y]
}

#[test]
fn pivot_facing_flips_scale_and_rotation_place_the_art() {
    assert_eq!(corners(1.0, |_, _| {}), [-4.0, -4.0, 4.0, 0.0]);
    assert_eq!(corners(-1.0, |_, _| {}), [4.0, -4.0, -4.0, 0.0]);
    assert_eq!(
        corners(-1.0, |sprite, _| (sprite.flip_x, sprite.flip_y) = (true, true)),
        [-4.0, 0.0, 4.0, -4.0]
    );
    assert_eq!(corners(-1.0, |sprite, _| sprite.pivot = Some(Vec2::ZERO)), [0.0, 0.0, -8.0, 4.0]);
    assert_eq!(corners(-1.0, |sprite, _| sprite.offset = vec2(1.0, 1.0)), [-12.0, 12.0, -20.0, 16.0]);
    assert_eq!(corners(1.0, |sprite, _| sprite.scale = vec2(2.0, 3.0)), [-8.0, -12.0, 8.0, 0.0]);
    assert_eq!(
        corners(1.0, |sprite, _| sprite.rotation = std::f32::consts::FRAC_PI_2),
        [4.0, -4.0, 0.0, 4.0]
    );
    assert_eq!(corners(1.0, |_, effects| effects.squash(0.5)), [-6.0, -2.0, 6.0, 0.0]);
    assert_eq!(corners(1.0, |_, effects| effects.shake(1.0, 1.0))[0], 12.0);
}

#[test]
fn a_clip_that_the_atlas_lacks_is_a_magenta_box() {
    let mut game = stage();
    game.spawn((cell_at(0.0, 0.0), Sprite::new("typo")));
    assert_eq!(quads(&game)[0].tint(), 0xff00ff.into());
}

#[test]
fn only_what_reaches_into_the_view_is_drawn() {
    let mut game = stage();
    let places = [
        (10.4, 0.0),
        (10.6, 0.0),
        (-10.4, 0.0),
        (-10.6, 0.0),
        (0.0, -5.5),
        (0.0, -5.7),
        (0.0, 6.5),
        (0.0, 6.7),
    ];
    for (label, (x, y)) in (0..).zip(places) {
        game.spawn((cell_at(x, y), Sprite::solid(label)));
    }
    let mut sprites = [8, 9, 10].map(Sprite::solid);
    (sprites[0].scale, sprites[1].rotation, sprites[2].visible) = (vec2(3.0, 1.0), -1.5, false);
    for (x, sprite) in [10.8, 10.8, 0.0].into_iter().zip(sprites) {
        game.spawn((cell_at(x, 0.0), sprite));
    }
    assert_eq!(labels(&game), [0, 2, 4, 6, 8, 9]);
}

#[test]
fn layers_go_in_order_and_the_order_within_one_outlasts_changes_to_others() {
    let mut game = stage();
    let spawn = |(label, layer)| game.spawn((cell_at(0.0, 0.0), Sprite::solid(label).on_layer(layer)));
    let entities = [(0, 5), (1, 0), (2, 0), (3, -5), (4, 0), (5, 0)].map(spawn);
    assert_eq!(labels(&game), [3, 1, 2, 4, 5, 0]);
    game.edit(|tick| {
        tick.commands.destroy(entities[1]);
        tick.commands.insert(entities[2], (Life::new(1),));
    });
    assert_eq!(labels(&game), [3, 2, 4, 5, 0]);
}

#[test]
fn y_sorting_goes_by_the_drawn_position() {
    let mut game = stage();
    game.cosmetics().get_mut::<DrawLayers>().sort_by_y(0, true);
    game.spawn((cell_at(0.0, 0.0).moving(vec2(0.0, 120.0)), Sprite::solid(0)));
    game.spawn((cell_at(0.0, 1.0), Sprite::solid(1)));
    game.spawn((cell_at(0.0, -5.0), Sprite::solid(2).on_layer(1)));
    let mut runner = Runner::new(game);
    runner.run_for(1.25 * TICK);
    assert_eq!(labels(runner.game()), [0, 1, 2]);
    runner.run_for(0.5 * TICK);
    assert_eq!(labels(runner.game()), [1, 0, 2]);
}

#[test]
fn y_sorting_is_stable_for_a_few_sprites_and_for_thousands() {
    for count in [20, 5000] {
        let (mut game, row) = (stage(), |number: u32| number * 7 % 11);
        game.cosmetics().get_mut::<DrawLayers>().sort_by_y(0, true);
        for number in 0..count {
            game.spawn((cell_at(0.0, f64::from(row(number)) - 6.0).pivot(0.5, 0.0), Sprite::solid(number)));
        }
        let mut expected: Vec<_> = (0..count).collect();
        expected.sort_by_key(|number| row(*number));
        assert!(quads(&game).iter().map(Quad::tint).eq(expected.into_iter().map(Rgba::from)));
    }
}

#[test]
fn clips_loop_stop_or_go_back_and_forth_and_say_when_they_end() {
    let clips = [("loop", "1201201201", 3), ("once", "1222222222", 1), ("ping-pong", "1210121012", 2)];
    for ((clip, frames, ends), fps) in clips.into_iter().flat_map(|clip| [20, 60, 250].map(|fps| (clip, fps)))
    {
        let (mut game, (ended, writer)) = (stage(), Log::pair());
        let entity = game.spawn((Sprite::new(clip), Animation::default()));
        game.on_post(move |frame| {
            writer.extend(frame.events.read::<AnimationEnded>().map(|e| (e.entity, e.clip)))
        });
        let mut runner = Runner::new(game);
        let shown = [(); 10].map(|()| {
            play(&mut runner, 0.1, fps);
            copy_of::<Sprite>(runner.game(), entity).frame.to_string()
        });
        assert_eq!(
            (&*shown.concat(), ended.take()),
            (frames, vec![(entity, Name::new(clip)); ends]),
            "{fps} fps"
        );
    }
}

#[test]
fn an_animation_runs_on_game_time_and_starts_again_only_for_another_clip() {
    let mut runner = Runner::new(stage());
    let entity = runner.game_mut().spawn((Sprite::new("loop"), Animation::default()));
    let frames =
        [("loop", 1.0), ("loop", 0.0), ("loop", 1.0), ("once", 0.5), ("once", 0.5)].map(|(clip, scale)| {
            change(runner.game_mut(), entity, |sprite: &mut Sprite| sprite.set_clip(clip));
            runner.clock_mut().set_scale(scale);
            play(&mut runner, 0.1, 60);
            copy_of::<Sprite>(runner.game(), entity).frame
        });
    assert_eq!(frames, [1, 1, 2, 0, 1]);
}

#[test]
fn no_speed_poisons_an_animation() {
    for bad in BAD_NUMBERS {
        let mut runner = Runner::new(stage());
        let entity = runner.game_mut().spawn((Sprite::new("loop"), Animation::default()));
        let frames = [bad, 1.0].map(|speed| {
            change(runner.game_mut(), entity, |animation: &mut Animation| animation.speed = speed);
            play(&mut runner, 0.1, 60);
            copy_of::<Sprite>(runner.game(), entity).frame
        });
        assert_eq!(frames[1], (frames[0] + 1) % 3, "{bad}");
    }
}

#[test]
fn squash_blink_and_shake_fade_alike_at_any_frame_rate_and_come_to_rest() {
    let readings = FRAME_RATES.map(|fps| {
        let (mut runner, mut effects) = (Runner::new(stage()), Effects::default());
        effects.squash(0.0);
        effects.blink(0xff0000);
        effects.shake(1.0, 0.5);
        effects.shake(0.1, 9.0);
        let entity = runner.game_mut().spawn((effects,));
        let [fading, rested] = [1.0 / 6.0, 1.0].map(|seconds| {
            play(&mut runner, seconds, fps);
            let effects = copy_of::<Effects>(runner.game(), entity);
            [effects.scale().x - 1.0, f32::from(effects.flood().0[3]) / 255.0, effects.offset().length()]
        });
        assert!(rested == [0.0; 3] && fading.iter().all(|left| (0.1..0.9).contains(left)), "{fading:?}");
        fading
    });
    readings.iter().flat_map(|at| at.iter().zip(readings[0])).for_each(|(a, b)| assert_near(*a, b, 1e-4));
}

fn after_burst(burst: Burst) -> Runner {
    let mut runner = Runner::new(stage());
    runner.game_mut().edit(|tick| tick.events.send(burst));
    runner.run_for(0.0);
    runner
}

fn live_particles(runner: &Runner) -> usize {
    runner.game().cosmetics().get::<Particles>().len()
}

#[test]
fn particles_fly_alike_at_any_frame_rate_hold_in_pause_and_die() {
    for fps in FRAME_RATES {
        let burst = Burst::new(Position::default(), 5).speed(8.0..8.0).toward(Vec2::X, 0.0).seconds(1.0..1.0);
        let mut runner = after_burst(burst.gravity(16.0).size(0.5).color(0x0000c8).fade_to(0x000000));
        play(&mut runner, 0.5, fps);
        runner.clock_mut().pause();
        play(&mut runner, 2.0, fps);
        let drawn = quads(runner.game());
        let look = (drawn.len(), drawn[0].corner(), drawn[0].opposite(), drawn[0].tint());
        assert_eq!(look, (5, vec2(204.0, 118.0), vec2(212.0, 126.0), 0x000096.into()));
        runner.clock_mut().resume();
        play(&mut runner, 0.6, fps);
        assert_eq!((live_particles(&runner), runner.game().world().len()), (0, 0));
    }
}

#[test]
fn the_pool_of_particles_is_bounded_and_no_number_keeps_it_full() {
    for bad in BAD_NUMBERS {
        let burst = Burst::new(Position::default(), u32::MAX).speed(bad..bad).size(bad).gravity(bad);
        let mut runner = after_burst(burst.seconds(0.0..bad));
        assert_eq!(live_particles(&runner), 20_000);
        assert!(quads(runner.game()).iter().all(|quad| quad.corner().is_finite()), "{bad}");
        runner.clock_mut().set_scale(16.0);
        play(&mut runner, 4.0, 20);
        assert_eq!(live_particles(&runner), 0, "{bad}");
    }
}

#[test]
fn switching_every_cosmetic_while_playing_changes_no_checksum() {
    fn meddle(frame: &mut Frame<'_>) {
        let count = frame.time().frame_count as usize;
        frame.cosmetics.get_mut::<Smoother>().mode = MODES[count / 7 % 6];
        frame.cosmetics.get_mut::<DrawLayers>().sort_by_y(0, count.is_multiple_of(2));
        frame.cosmetics.get_mut::<GameCamera>().zoom = 0.5 + (count % 3) as f32;
        frame.events.send(Jolt::Shake { cells: 1.0, seconds: 0.2 });
        frame.events.send(Burst::new(Position::new(4.0, 11.0), 3));
        for (sprite, effects, animation) in
            frame.world.query_mut::<(&mut Sprite, &mut Effects, &mut Animation)>()
        {
            sprite.set_clip(["loop", "once"][count / 9 % 2]);
            (sprite.smoothing, sprite.visible) =
                (MODES.get(count / 5 % 9).copied(), !count.is_multiple_of(4));
            effects.squash(0.5);
            effects.blink(0xffffff);
            effects.shake(1.0, 1.0);
            animation.speed = count as f32;
        }
    }
    let checksums = [false, true].map(|meddling| {
        let (mut game, hero) = jumping_game();
        game.edit(|tick| tick.commands.insert(hero, (Animation::default(),)));
        game.on_fixed(|tick| {
            let body = cell_at(tick.rng.float(1.0..9.0).into(), 9.0).gravity(30.0);
            let look = (Sprite::new("loop"), Effects::default(), Animation::default());
            tick.world.spawn((body, TimeToLive::new(0.5), look.0, look.1, look.2));
        });
        game.inputs().set(0, Script::default().hold(9..70, jump().with_stick(Vec2::X)));
        if meddling {
            game.add(Atlas::clone(&stage().cosmetics().get())).on_frame(meddle);
        }
        let (mut runner, mut list) = (Runner::new(game), DrawList::default());
        [(); 288].map(|()| {
            runner.run_for(1.0 / 144.0);
            list.build(runner.game());
            (runner.game().checksum().unwrap(), list.quads().count())
        })
    });
    assert_eq!(checksums[0].map(|(checksum, _)| checksum), checksums[1].map(|(checksum, _)| checksum));
    assert_ne!(checksums[0], checksums[1], "the pictures do differ");
}

#[test]
fn at_scale_zero_and_in_pause_the_picture_stands_still() {
    let holds: [fn(&mut quadrille::Clock); 2] = [|clock| clock.set_scale(0.0), |clock| clock.pause()];
    for hold in holds {
        let (mut runner, mut effects) = (after_burst(Burst::new(Position::default(), 5)), Effects::default());
        effects.squash(0.2);
        let body = cell_at(0.0, 0.0).moving(Vec2::ONE);
        runner.game_mut().spawn((
            body,
            Controller::player(0),
            Sprite::new("loop"),
            Animation::default(),
            effects,
        ));
        runner.game_mut().edit(|tick| {
            tick.events.send(Jolt::Shake { cells: 1.0, seconds: 1.0 });
            tick.events.send(Jolt::Bump(Vec2::ONE));
        });
        play(&mut runner, 0.06, 50);
        let before = quads(runner.game());
        hold(runner.clock_mut());
        play(&mut runner, 0.5, 60);
        assert_eq!((before.len(), quads(runner.game())), (6, before));
    }
}
