use quadrille_ecs::*;

use crate::support::*;

fn playing(file: &Memory, prepare: impl FnOnce(&mut Game)) -> Game {
    let mut game = brawl(1);
    prepare(&mut game);
    game.play(file.replay()).unwrap();
    game
}

#[test]
fn live_input_and_requests_cannot_leak_in() {
    let (file, checksums) = recorded(120);
    let mut runner = Runner::new(playing(&file, |game| {
        game.inputs().set(1, |_: &Observation<'_>| panic!("a source was asked"));
        game.on_pre(|frame| frame.request(Gift(1)));
    }));
    runner.game_mut().request(Gift(2));
    (0..200).for_each(|_| runner.run_for(1.0 / 50.0));
    assert!(runner.game().is_finished() && runner.game().timeline().error().is_none());
    assert_eq!(runner.game().checksum(), Ok(checksums[119]));
}

#[test]
fn the_clock_pauses_it_and_sets_its_speed() {
    let (file, checksums) = recorded(120);
    let mut runner = Runner::new(playing(&file, |_| {}));
    runner.clock_mut().set_scale(4.0);
    (0..10).for_each(|_| runner.run_for(1.0 / 60.0));
    runner.clock_mut().pause();
    (0..10).for_each(|_| runner.run_for(1.0 / 60.0));
    assert_eq!(runner.game().checksum(), Ok(checksums[39]));
}

#[test]
fn seeking_anywhere_gives_that_ticks_state_within_the_budget() {
    let (file, checksums) = recorded(1200);
    for budget in [1, 20_000, 1 << 26] {
        let (mut game, mut rng) = (playing(&file, |game| game.keep_history(1.0, budget)), Rng::new(3));
        let first_keyframe = game.timeline().history_bytes();
        for _ in 0..30 {
            let tick = rng.int(1..1201) as u64;
            assert_eq!(game.seek(tick), tick);
            assert_eq!(game.checksum(), Ok(checksums[tick as usize - 1]));
            assert!(game.timeline().history_bytes() <= budget.max(first_keyframe));
        }
        assert_eq!((game.seek(u64::MAX), game.is_finished()), (1200, true));
        assert_eq!((game.seek(0), game.is_finished()), (0, false));
        game.play_to_end().unwrap();
    }
}

#[test]
fn a_seek_is_silent_and_what_is_played_after_it_is_heard() {
    let (file, _) = recorded(600);
    let mut game = playing(&file, |_| {});
    let heard = listen(&mut game);
    game.on_pre(|frame| {
        if frame.time().frame_count % 100 == 1 {
            frame.seek(500);
        }
    });
    let mut runner = Runner::new(game);
    let [first, second] = [(); 2].map(|()| {
        (0..100).for_each(|_| runner.run_for(1.0 / 60.0));
        heard.take()
    });
    assert!(!first.is_empty() && first.iter().all(|tick| *tick >= 500), "{first:?}");
    assert_eq!(first, second);
}

fn stray_at(tick_number: u64) -> impl FnMut(&mut Tick) {
    move |tick| tick.resources.get_mut::<Tally>().0 ^= u64::from(tick.number() == tick_number)
}

#[test]
fn a_desync_names_the_first_differing_tick_and_stops_there() {
    let (file, _) = recorded(200);
    for stray in [0, 59, 60, 137, 199] {
        let mut game = playing(&file, |game| _ = game.on_fixed(stray_at(stray)));
        assert_says(game.play_to_end(), &format!("first differ in tick {stray}"));
        assert_eq!(game.tick_count(), stray + 1);
    }
}

#[test]
fn a_large_world_is_checked_less_often_and_says_so() {
    let crowd = || {
        let mut game = Game::new(());
        game.register::<Tally>().insert_resource(Tally(0));
        game.edit(|tick| (0..8000).for_each(|_| tick.commands.spawn(())));
        game
    };
    let (mut game, mut other) = (crowd(), crowd());
    let file = Memory::recording(&mut game);
    (0..30).for_each(|_| game.tick());
    drop(game);
    other.on_fixed(stray_at(9));
    other.play(file.replay()).unwrap();
    assert_says(other.play_to_end(), "one of ticks 8 to 11");
}

#[test]
fn a_request_that_the_game_no_longer_knows_is_named() {
    let mut game = played_brawl();
    game.on_request("cheat", |_, _: u8| {});
    let file = Memory::recording(&mut game);
    game.request(1_u8);
    drop(game);
    assert_says(playing(&file, |_| {}).play_to_end(), "request \"cheat\"");
}

#[test]
fn seeking_to_the_end_takes_the_requests_after_the_last_tick() {
    let mut game = played_brawl();
    let file = Memory::recording(&mut game);
    run(&mut game, 30);
    game.request(Gift(1));
    game.finish_recording().unwrap();
    let mut again = playing(&file, |_| {});
    again.play_to_end().unwrap();
    for start in [0, 29, 30] {
        again.seek(start);
        again.seek(30);
        assert_eq!((again.checksum(), again.is_finished()), (game.checksum(), true), "from {start}");
    }
}
