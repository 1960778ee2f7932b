//! Seeking in an animation, keeping its place, and hearing of its frames.

use quadrille::{AnimationEnded, FrameReached, Repeat, prelude::*};

use crate::support::*;

/// With clips of four frames at ten a second.
fn animated(clip: &str, animation: Animation) -> (Runner, Entity) {
    let mut atlas = Atlas::default();
    let sheet = atlas.add_picture(Picture::from_rgba(4, 1, [255; 16]).unwrap());
    for (name, repeat) in [("run", Repeat::Loop), ("shoot", Repeat::Loop), ("die", Repeat::Once)] {
        atlas.add_clip(name, Clip::strip(sheet, uvec2(0, 0), uvec2(1, 1), 4).repeat(repeat));
    }
    let mut game = Game::new(atlas);
    let hero = game.spawn((Sprite::new(clip), animation, TimeScale::default()));
    (Runner::new(game), hero)
}

fn heard<E: Clone + 'static>(runner: &mut Runner) -> Log<E> {
    let (log, writer) = Log::pair();
    runner.game_mut().on_post(move |frame| writer.extend(frame.events.read()));
    log
}

fn frame_after(runner: &mut Runner, hero: Entity, clip: &str, act: fn(&mut Animation)) -> u16 {
    change(runner.game_mut(), hero, act);
    change(runner.game_mut(), hero, |sprite: &mut Sprite| sprite.set_clip(clip));
    runner.run_for(0.01);
    copy_of::<Sprite>(runner.game(), hero).frame
}

#[test]
fn it_seeks_and_keeps_its_place_with_no_false_ending() {
    let (mut runner, hero) = animated("run", Animation::default());
    let ended = heard::<AnimationEnded>(&mut runner);
    assert_eq!(frame_after(&mut runner, hero, "run", |animation| animation.seek(1.05)), 2);
    assert_eq!(frame_after(&mut runner, hero, "shoot", Animation::keep_place), 2);
    assert_eq!(frame_after(&mut runner, hero, "run", |_| {}), 0);
    assert_eq!(frame_after(&mut runner, hero, "shoot", |animation| animation.seek_frame(1)), 1);
    assert_eq!(frame_after(&mut runner, hero, "shoot", |animation| animation.seek_frame(99)), 3);
    assert_eq!(frame_after(&mut runner, hero, "shoot", |animation| animation.seek(f32::NAN)), 0);
    assert_eq!(ended.take(), []);
}

#[test]
fn each_frame_is_announced_once_even_if_it_is_skipped() {
    for fps in FRAME_RATES {
        for (clip, wanted) in [("run", &[0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2][..]), ("die", &[0, 1, 2, 3])] {
            let (mut runner, hero) = animated(clip, Animation::default().announcing_frames());
            change(runner.game_mut(), hero, |scale: &mut TimeScale| scale.set(6.3));
            let reached = heard::<FrameReached>(&mut runner);
            play(&mut runner, 1.0 / 6.0, fps);
            let frames: Vec<_> = reached.take().iter().map(|reached| reached.frame).collect();
            assert_eq!(frames, wanted, "at {fps}");
        }
    }
}

#[test]
fn among_thousands_each_event_names_its_own_entity_in_the_order_of_a_query() {
    let (mut runner, _) = animated("die", Animation::default());
    for number in 0..9000 {
        let mut animation = Animation::default().announcing_frames();
        animation.speed = if number % 7 == 0 { 1.0 } else { 0.0 };
        match number % 10 {
            0 => runner.game_mut().spawn((Sprite::new("run"), animation, Life::new(1))),
            1 => runner.game_mut().spawn((Sprite::new("run"),)),
            _ => runner.game_mut().spawn((Sprite::new("run"), animation)),
        };
    }
    runner.run_for(0.01);
    let ended = heard::<AnimationEnded>(&mut runner);
    (0..50).for_each(|_| runner.run_for(0.01));
    let mut animations = runner.game().world().query::<(Entity, &Animation)>();
    let playing: Vec<_> =
        animations.iter().filter(|(_, it)| it.speed > 0.0).map(|(entity, _)| entity).collect();
    assert!(playing.len() > 1000);
    assert_eq!(Vec::from_iter(ended.take().into_iter().map(|event| event.entity)), playing);
}

#[test]
fn it_shows_the_frame_that_its_clip_has_for_its_time_whatever_the_frames_lengths() {
    let lengths = [0.1, 0.1, 0.1, 0.23, 0.05, 0.05, 0.004, 0.004, 0.1];
    for (repeat, fps) in [Repeat::Loop, Repeat::Once, Repeat::PingPong].into_iter().zip([61, 29, 143]) {
        let mut atlas = Atlas::default();
        let sheet = atlas.add_picture(Picture::from_rgba(1, 1, [255; 4]).unwrap());
        let add = |clip: Clip, seconds| clip.then(sheet, uvec2(0, 0), uvec2(1, 1), seconds);
        let clip = lengths.into_iter().fold(Clip::default(), add).repeat(repeat);
        atlas.add_clip("uneven", clip.clone());
        let mut runner = Runner::new(Game::new(atlas));
        let hero = runner.game_mut().spawn((Sprite::new("uneven"), Animation::default()));
        let ended = heard::<AnimationEnded>(&mut runner);
        let mut rounds = 0;
        for number in 0..3 * fps {
            if number % 10 == 9 {
                change(runner.game_mut(), hero, |sprite: &mut Sprite| sprite.frame = 77);
            }
            runner.run_for(1.0 / f64::from(fps));
            rounds += ended.take().len() as u64;
            let shown = (copy_of::<Sprite>(runner.game(), hero).frame, rounds);
            let seconds = copy_of::<Animation>(runner.game(), hero).seconds();
            assert_eq!(shown, clip.frame_at(seconds.into()), "{repeat:?} at {seconds}");
        }
        assert!(rounds > 0);
    }
}
