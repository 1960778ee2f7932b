use std::{cell::RefCell, rc::Rc};

use quadrille_audio::{Music, PlaySound, SoundLoop};
use quadrille_ecs::{Game, check_rollback};
use quadrille_physics::Position;

use crate::support::{Recording, Session, assert_near, sounds};

#[derive(Clone, Copy, Debug)]
enum Sender {
    System,
    DestroyHook,
}

/// How many blips are heard if ticks 10 to 19 are guessed, and then run again with a correction.
fn blips_heard(sender: Sender, guessed: &[u64], corrected: &[u64]) -> usize {
    let script = Rc::new(RefCell::new((guessed.to_vec(), Position::new(0.0, 0.0))));
    let mut game = Game::new(sounds());
    let in_tick = script.clone();
    game.on_fixed(move |tick| {
        let (ticks, place) = &*in_tick.borrow();
        match sender {
            _ if !ticks.contains(&tick.number()) => {}
            Sender::System => tick.events.send(PlaySound::new("blip").at(*place)),
            Sender::DestroyHook => {
                let doomed = tick.world.spawn(());
                tick.commands.destroy(doomed);
            }
        }
    });
    game.on_destroy(|tick, _| tick.events.send(PlaySound::new("blip")));
    let mut session = Session::new(game);
    let settled = session.listen(10).onsets();
    let snapshot = session.game().snapshot().unwrap();
    let undone = session.listen(10).onsets();
    *script.borrow_mut() = (corrected.to_vec(), Position::new(0.1, 0.0));
    session.game().roll_back(&snapshot).unwrap();
    // As in netplay, the ticks are made up within one frame.
    let mut settings = session.runner.clock().settings();
    settings.max_ticks_per_frame = 20;
    settings.max_delta = 1.0;
    session.runner.clock_mut().configure(settings).unwrap();
    session.runner.run_for(10.0 / 60.0);
    assert_eq!(session.game().tick_count(), 20);
    let mut made_up = Recording(vec![[0.0; 2]; 800]);
    session.mix.render(&mut made_up.0);
    settled + undone + made_up.onsets() + session.listen(30).onsets()
}

#[test]
fn a_rollback_does_not_play_a_sound_twice_even_when_it_moves() {
    for sender in [Sender::System, Sender::DestroyHook] {
        for (guessed, corrected) in [(15, 15), (15, 12), (15, 18), (18, 23), (19, 17), (19, 21)] {
            assert_eq!(blips_heard(sender, &[guessed], &[corrected]), 1, "{sender:?} {guessed} {corrected}");
        }
    }
}

#[test]
fn a_rollback_still_plays_what_is_new() {
    for sender in [Sender::System, Sender::DestroyHook] {
        assert_eq!(blips_heard(sender, &[], &[15]), 1, "{sender:?}");
        assert_eq!(blips_heard(sender, &[12], &[35]), 2, "{sender:?}");
        assert_eq!(blips_heard(sender, &[8], &[8, 11]), 2, "{sender:?}");
        let machine_gun = [12, 15, 18, 21, 24];
        assert_eq!(blips_heard(sender, &machine_gun, &machine_gun), 5, "{sender:?}");
        assert_eq!(blips_heard(sender, &machine_gun, &machine_gun.map(|tick| tick + 1)), 5, "{sender:?}");
    }
}

/// Blips every 10 ticks. At tick 60 a boss comes, with a roar, a hum and its music, and at 120 it goes.
fn boss_fight() -> Game {
    let mut game = Game::new(sounds());
    game.keep_history(10.0, 1 << 20);
    game.on_fixed(|tick| match tick.number() {
        60 => {
            tick.events.send(PlaySound::new("high").pitch(1.5));
            tick.commands.spawn((SoundLoop::new("high"),));
            tick.resources.insert(Music::new("boss").fade(0.0));
        }
        120 => {
            let boss = tick.world.iter().next().unwrap().entity();
            tick.commands.destroy(boss);
            tick.resources.insert(Music::new("calm").fade(0.0));
        }
        number if number % 10 == 0 => tick.events.send(PlaySound::new("blip")),
        _ => {}
    });
    game
}

#[test]
fn a_seek_is_silent_and_leaves_the_loops_and_music_of_that_time() {
    let mut session = Session::new(boss_fight());
    session.listen(130);
    assert_eq!(session.game().seek(81), 81);
    let in_the_fight = session.steady();
    // The roar, which was still sounding, is not heard on, nor again.
    for (hz, level) in [(1_000, 1.0), (700, 1.0), (200, 0.0), (1_500, 0.0), (400, 0.0)] {
        assert_near(in_the_fight.level(hz), level);
    }
    session.game().seek(21);
    session.listen(1);
    assert_eq!(session.audio.music(), None);
    session.listen(29);
    assert_eq!(session.steady().peak(), 0.0);
}

#[test]
fn scrubbing_plays_nothing_and_what_follows_a_rewind_is_heard_again() {
    let mut session = Session::new(boss_fight());
    assert_eq!(session.listen(55).onsets(), 6);
    session.runner.clock_mut().pause();
    for tick in [50, 31, 3, 44, 25] {
        session.game().seek(tick);
        assert_eq!(session.listen(2).peak(), 0.0);
    }
    session.runner.clock_mut().resume();
    assert_eq!(session.listen(30).onsets(), 3);
}

#[test]
fn restoring_a_checkpoint_cuts_effects_off_whichever_way_it_goes() {
    let mut session = Session::new(Game::new(sounds()));
    let early = session.game().snapshot().unwrap();
    session.listen(100);
    let late = session.game().snapshot().unwrap();
    for checkpoint in [early, late] {
        session.send(PlaySound::new("long"));
        assert_near(session.steady().level(400), 1.0);
        session.game().restore(&checkpoint).unwrap();
        assert_eq!(session.steady().peak(), 0.0);
    }
}

#[test]
fn a_game_with_sound_passes_the_rollback_check() {
    check_rollback(boss_fight, 150).unwrap();
}
