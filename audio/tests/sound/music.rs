use quadrille_audio::{Audio, Music, PlaySound, Sounds};
use quadrille_ecs::{Embedded, Game, Name};

use crate::support::{RATE, Session, TWO_TONES, assert_near, float_wav, sounds, tone};

fn playing(music: Music) -> Session {
    let mut game = Game::new(sounds());
    game.insert_resource(music.fade(0.0));
    let mut session = Session::new(game);
    session.listen(3);
    session
}

#[test]
fn music_repeats_with_no_seam_or_plays_once() {
    let repeated = playing(Music::new("calm")).listen(300);
    assert_near(repeated.level(200), 1.0);
    assert!(repeated.sharpest_step() < 0.007);
    let mut once = playing(Music::new("calm").once());
    assert_near(once.listen(24).level(200), 1.0);
    once.listen(4);
    assert_eq!(once.listen(60).peak(), 0.0);
}

#[test]
fn ogg_music_keeps_its_sides_and_its_exact_length() {
    let mut sounds = Sounds::default();
    sounds.load_music("theme", &Embedded::new(&[("theme.ogg", TWO_TONES)]), "theme.ogg").unwrap();
    let mut game = Game::new(sounds);
    game.insert_resource(Music::new("theme").fade(0.0));
    // A few samples too many in each round would put the rounds out of phase, and they would cancel.
    let heard = Session::new(game).listen(240);
    let [left, right] = [heard.levels(400), heard.levels(600)];
    assert!((left[0] - 2.0).abs() < 0.1 && left[1] < 0.1, "{left:?}");
    assert!((right[1] - 1.0).abs() < 0.1 && right[0] < 0.1, "{right:?}");
}

#[test]
fn a_cross_fade_takes_its_time_and_keeps_the_power_level() {
    let mut session = playing(Music::new("calm"));
    session.game().insert_resource(Music::new("boss").fade(1.0));
    for tenth in 0..10 {
        let heard = session.listen(6);
        let progress = (tenth as f32 + 0.5) / 10.0;
        assert_near(heard.level(200) * heard.level(200), 1.0 - progress);
        assert_near(heard.level(700) * heard.level(700), progress);
    }
    assert_near(session.steady().level(200), 0.0);
    session.game().insert_resource(Music::silence());
    assert!(session.listen(30).level(700) > 0.5);
    assert_eq!(session.steady().peak(), 0.0);
}

#[test]
fn music_plays_on_through_scenes_and_a_long_frame() {
    let mut unbroken = playing(Music::new("calm"));
    let mut session = playing(Music::new("calm"));
    session.runner.scenes().replace(Game::new(()));
    assert!(session.listen(240) == unbroken.listen(240));
    let mut same_music = Game::new(());
    same_music.insert_resource(Music::new("calm"));
    session.runner.scenes().replace(same_music);
    assert!(session.listen(10) == unbroken.listen(10));
    let mut two_seconds = vec![[0.0; 2]; 2 * RATE as usize];
    session.mix.render(&mut two_seconds);
    assert!(two_seconds == unbroken.listen(120).0);
}

#[test]
fn a_scene_on_top_brings_its_own_music_and_sounds_to_the_same_mixer() {
    let mut session = playing(Music::new("calm"));
    let mut more = Sounds::default();
    more.add_samples("till", RATE, &tone(1_500, 1.0)).unwrap();
    let mut shop = Game::new(more);
    shop.insert_cosmetic(Music::new("boss").fade(0.0));
    shop.on_enter(|frame| {
        frame.events.send(PlaySound::new("till"));
        frame.cosmetics.get::<Audio>().set_volume(Audio::MUSIC, 0.5);
    });
    session.runner.scenes().push(shop);
    let in_shop = session.steady();
    for (hz, level) in [(200, 0.0), (700, 0.5), (1_500, 1.0)] {
        assert_near(in_shop.level(hz), level);
    }
    session.runner.scenes().pop();
    assert_near(session.steady().level(200), 0.5);
    assert_eq!(session.audio.music(), Some(Name::new("calm")));
}

#[test]
fn long_music_is_not_decoded_whole() {
    let file = float_wav(&tone(200, 1.0).repeat(60));
    let mut sounds = Sounds::default();
    let mut session = None;
    let memory = allocation_counter::measure(|| {
        sounds.load_music("epic", &Embedded::new(&[("epic.wav", &file)]), "epic.wav").unwrap();
        let mut game = Game::new(sounds.clone());
        game.insert_resource(Music::new("epic").fade(0.0));
        assert_near(session.insert(Session::new(game)).steady().level(200), 1.0);
    });
    let beyond_the_file = memory.bytes_max as usize - file.len();
    assert!(beyond_the_file < 2 << 20, "{beyond_the_file} bytes, where the samples would take 23 MB");
}
