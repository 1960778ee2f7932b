use quadrille_audio::{Audio, Listener, Music, PlaySound, SoundLoop};
use quadrille_ecs::{Game, HitStop, Name, Runner, SlowMotion};
use quadrille_physics::{Body, Position};
use quadrille_render::GameCamera;

use crate::support::{RATE, Recording, Session, assert_near, sounds, tone};

fn session() -> Session {
    Session::new(Game::new(sounds()))
}

fn hear(sound: PlaySound) -> Recording {
    let mut session = session();
    session.send(sound);
    session.steady()
}

fn long() -> PlaySound {
    PlaySound::new("long")
}

#[test]
fn an_effect_plays_once_as_recorded_and_frees_its_voice() {
    let mut session = session();
    assert_eq!(session.listen(2).peak(), 0.0);
    session.send(long());
    session.steady().levels(400).into_iter().for_each(|level| assert_near(level, 1.0));
    assert_eq!(session.audio.voices(), 1);
    session.listen(115);
    assert_eq!(session.steady().peak(), 0.0);
    assert_eq!(session.audio.voices(), 0);
}

#[test]
fn volume_pitch_and_pan_do_as_they_say() {
    assert_near(hear(long().volume(0.5)).level(400), 0.5);
    assert_near(hear(long().pitch(1.5)).level(600), 1.0);
    assert_near(hear(long().pitch(0.5)).level(200), 1.0);
    let [left, right] = hear(long().pan(-1.0)).levels(400);
    assert!(left > 1.0 && right == 0.0, "{left} {right}");
    assert_near(hear(long().pan(0.5)).level(400), 1.0);
}

#[test]
fn varied_pitch_stays_in_its_range_and_leaves_the_state_alone() {
    let mut session = session();
    let mut silent = Runner::new(Game::new(quadrille_render::Visuals));
    let mut pitches = Vec::new();
    for _ in 0..8 {
        session.send(PlaySound::new("high").pitch(4.0).vary_pitch(0.1));
        pitches.push(session.listen(6).hz());
        session.listen(30);
        (0..36).for_each(|_| silent.run_for(1.0 / 60.0));
    }
    pitches.sort_by(f32::total_cmp);
    assert!(pitches[0] > 3_500.0 && pitches[7] < 4_410.0 && pitches[7] - pitches[0] > 200.0, "{pitches:?}");
    session.send(long());
    assert_eq!(session.game().checksum().unwrap(), silent.game().checksum().unwrap());
}

#[test]
fn a_place_gives_pan_and_falloff() {
    let at = |x, range| hear(long().at(Position::new(x, 0.0)).range(range));
    let [left, right] = at(-8.0, 20.0).levels(400);
    assert!(left > 2.0 * right && right > 0.1, "{left} {right}");
    assert_near(at(8.0, 20.0).levels(400)[1], left);
    for (x, level) in [(0.0, 1.0), (10.0, 1.0), (15.0, 0.5), (20.0, 0.0), (900.0, 0.0)] {
        assert_near(at(x, 20.0).level(400), level);
    }
    // The view is 20 cells by 11.25.
    assert_near(hear(long().at(Position::new(10.0, 5.6))).level(400), 1.0);
    assert_eq!(hear(long().at(Position::new(24.0, 0.0))).peak(), 0.0);
}

#[test]
fn a_placed_sound_is_heard_from_the_moving_camera_or_from_a_listener() {
    let mut session = session();
    session.send(long().at(Position::new(5.0, 0.0)));
    let [left, right] = session.steady().levels(400);
    session.game().cosmetics().get_mut::<GameCamera>().look_at(Position::new(10.0, 0.0));
    let mirrored = session.steady().levels(400);
    assert!(right > left + 0.3);
    assert_near(mirrored[0], right);
    session.game().spawn((Body::point_at(Position::new(5.0, 0.0)), Listener));
    session.steady().levels(400).into_iter().for_each(|level| assert_near(level, 1.0));
}

#[test]
fn buses_scale_what_is_already_playing_without_a_click() {
    let mut session = session();
    session.game().insert_resource(Music::new("calm").fade(0.0));
    session.send(long());
    session.send(PlaySound::new("high").on_bus("voice"));
    session.listen(2);
    session.audio.set_volume(Audio::MASTER, 0.5);
    session.audio.set_volume(Audio::MUSIC, 0.5);
    session.audio.set_volume("voice", 0.0);
    assert!(session.listen(3).sharpest_step() < 0.06);
    let heard = session.steady();
    for (hz, level) in [(400, 0.5), (200, 0.25), (1_000, 0.0)] {
        assert_near(heard.level(hz), level);
    }
    assert_eq!([Audio::MUSIC, Audio::EFFECTS].map(|bus| session.audio.volume(bus)), [0.5, 1.0]);
}

#[test]
fn a_pause_holds_game_sounds_but_not_menu_sounds_or_music() {
    let mut session = session();
    session.game().insert_resource(Music::new("calm").fade(0.0));
    session.send(long());
    session.listen(60);
    session.runner.clock_mut().pause();
    session.send(PlaySound::new("high").menu());
    let paused = session.steady();
    for (hz, level) in [(400, 0.0), (1_000, 1.0), (200, 1.0)] {
        assert_near(paused.level(hz), level);
    }
    session.listen(150);
    session.runner.clock_mut().resume();
    session.listen(45);
    assert_near(session.steady().level(400), 1.0);
    session.listen(6);
    assert_near(session.steady().level(400), 0.0);
}

#[test]
fn a_pause_holds_even_when_the_device_misses_a_brief_resume() {
    let mut session = session();
    session.send(long());
    session.runner.clock_mut().pause();
    assert_eq!(session.listen(3).peak(), 0.0);
    for _ in 0..2 {
        session.runner.clock_mut().toggle_pause();
        session.runner.run_for(0.001);
    }
    assert_eq!(session.steady().peak(), 0.0);
}

#[test]
fn a_menu_scene_holds_the_game_and_its_last_click_outlives_it() {
    let mut session = session();
    session.send(long());
    session.listen(2);
    let mut menu = Game::new(());
    menu.on_frame(|frame| {
        if frame.time().frame_count == 20 {
            frame.events.send(PlaySound::new("high"));
            frame.scenes.pop();
        }
    });
    session.runner.scenes().push(menu);
    session.listen(1);
    assert_eq!(session.steady().peak(), 0.0);
    session.listen(11);
    let resumed = session.steady();
    assert_near(resumed.level(400), 1.0);
    assert_near(resumed.level(1_000), 1.0);
}

#[test]
fn game_sounds_follow_slow_motion_only_when_asked() {
    let mut session = session();
    session.send(long());
    session.send(PlaySound::new("high").menu());
    session.send(SlowMotion::new("focus", 0.5, 10.0));
    session.listen(40);
    assert_near(session.steady().level(400), 1.0);
    session.audio.follow_slow_motion(true);
    let slowed = session.steady();
    assert_near(slowed.level(200), 1.0);
    assert_near(slowed.level(1_000), 1.0);
    session.send(HitStop::new(1.0));
    assert_near(session.steady().level(100), 1.0);
}

#[test]
fn five_hundred_hits_a_tick_stay_under_the_cap_and_do_not_clip() {
    let mut sounds = sounds();
    let names: Vec<_> = (0..50).map(|index| format!("hit {index}")).collect();
    names.iter().for_each(|name| sounds.add_samples(name, RATE, &tone(400, 0.5)).unwrap());
    let mut game = Game::new(sounds);
    game.on_fixed(move |tick| {
        if tick.number() % 6 == 0 {
            names
                .iter()
                .cycle()
                .take(500)
                .for_each(|name| tick.events.send(PlaySound::new(name).volume(4.0)));
        }
    });
    let mut session = Session::new(game);
    let heard = session.listen(30);
    assert_eq!(session.audio.voices(), Audio::MAX_EFFECTS);
    assert!((0.9..0.99).contains(&heard.peak()), "{}", heard.peak());
    // Turned down, and not flattened: a clipped tone has a third harmonic.
    assert!(heard.level(1_200) < 0.01 * heard.level(400));
}

#[test]
fn a_flood_of_one_effect_leaves_the_others_playing_and_then_their_volume() {
    let mut session = session();
    session.send(PlaySound::new("high"));
    for _ in 0..20 {
        (0..500).for_each(|_| session.send(long().pitch(8.0)));
        session.listen(1);
        assert!(session.audio.voices() <= 9);
    }
    session.listen(40);
    assert_near(session.steady().level(1_000), 1.0);
}

#[test]
fn a_wrong_name_is_reported_once_and_wrong_numbers_are_harmless() {
    let mut session = session();
    session.game().insert_resource(Music::new("long"));
    session.game().spawn((SoundLoop::new("blip").volume(f32::NAN).pitch(f32::INFINITY).range(-1.0),));
    for wrong in [f32::NAN, f32::INFINITY, -1e30] {
        session.send(PlaySound::new("jmup"));
        session.send(Music::new("calm").fade(wrong).volume(wrong));
        session.send(long().volume(wrong).pitch(wrong).vary_pitch(wrong).pan(wrong));
        session.send(long().at(Position::new(1.0, 0.0)).range(wrong));
        session.audio.set_volume(Audio::MENU, wrong);
        assert!((0.1..1.0).contains(&session.listen(2).peak()));
    }
    let expected = [
        "`Music` is not an event: insert it as a resource",
        "no sound effect is named \"jmup\": see `Sounds::load`",
        "no music is named \"long\": see `Sounds::load_music`",
    ];
    assert_eq!(session.audio.problems(), expected);
}

#[test]
fn with_no_window_nothing_is_mixed_but_a_test_sees_what_was_played() {
    let mut game = Game::new(sounds());
    game.insert_resource(Music::new("calm"));
    game.on_fixed(|tick| tick.events.send(long()));
    let mut runner = Runner::new(game);
    runner.run_for(2.0 / 60.0);
    let audio = runner.game().cosmetics().get::<Audio>();
    assert_eq!(audio.started(), [Name::new("long"); 2]);
    assert_eq!(audio.music(), Some(Name::new("calm")));
    assert_eq!(audio.voices(), 0);
    assert!(audio.problems().is_empty());
}

#[test]
fn the_audio_thread_neither_allocates_nor_frees() {
    let mut game = Game::new(sounds());
    game.on_fixed(|tick| {
        tick.events.send(PlaySound::new(["long", "blip"][tick.number() as usize % 2]));
        tick.resources.insert(Music::new(["calm", "boss"][tick.number() as usize / 20 % 2]).fade(0.1));
        match tick.number() % 10 {
            0 => tick.commands.spawn((SoundLoop::new("high"),)),
            5 => tick.world.clear(),
            _ => {}
        }
    });
    let mut session = Session::new(game);
    let mut samples = [[0.0; 2]; 800];
    for _ in 0..120 {
        session.runner.run_for(1.0 / 60.0);
        let counts = allocation_counter::measure(|| session.mix.render(&mut samples));
        assert_eq!((counts.count_total, counts.count_current), (0, 0));
    }
    assert!(Recording(samples.into()).peak() > 0.1);
}
