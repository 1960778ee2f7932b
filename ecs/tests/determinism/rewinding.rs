use quadrille_ecs::*;

use crate::support::*;

fn with_history(seconds: f32, budget: usize) -> Game {
    let mut game = played_brawl();
    game.keep_history(seconds, budget);
    game
}

#[test]
fn scrubbing_back_and_forth_gives_each_ticks_state() {
    let mut game = with_history(10.0, 1 << 26);
    let mut checksums = run(&mut game, 100);
    game.request(Gift(1));
    checksums.extend(run(&mut game, 100));
    for tick in (1..=200).rev().chain(1..=200) {
        assert_eq!(game.seek(tick), tick);
        assert_eq!(game.checksum(), Ok(checksums[tick as usize - 1]), "tick {tick}");
    }
}

#[test]
fn it_keeps_the_last_seconds_and_no_more() {
    let mut game = with_history(2.0, 1 << 26);
    run(&mut game, 1000);
    assert_eq!(game.timeline().reach(), Some(870..=1000));
    assert_eq!(game.seek(0), 870);
}

#[test]
fn it_stays_within_its_budget() {
    let mut game = with_history(60.0, 30_000);
    let checksums: Vec<_> = (0..2000)
        .flat_map(|_| {
            assert!(game.timeline().history_bytes() <= 30_000);
            run(&mut game, 1)
        })
        .collect();
    let oldest = game.seek(0);
    assert!((1000..1970).contains(&oldest), "{oldest}");
    assert_eq!(game.checksum(), Ok(checksums[oldest as usize - 1]));
}

#[test]
fn playing_on_starts_a_new_future_and_the_recording_follows() {
    let (mut game, mut rng) = (with_history(10.0, 1 << 26), Rng::new(4));
    let (file, mut checksums) = (Memory::recording(&mut game), Vec::new());
    for round in 0..40 {
        game.request(Gift(round));
        checksums.extend(run(&mut game, rng.int(30..90) as u64));
        assert_eq!(*game.timeline().reach().unwrap().end(), game.tick_count());
        let tick = game.seek(game.tick_count().saturating_sub(rng.int(0..60) as u64).max(1));
        checksums.truncate(tick as usize);
        assert_eq!(game.checksum().ok(), checksums.last().copied());
    }
    game.finish_recording().unwrap();
    assert_eq!(played_back(file.replay()).checksum(), game.checksum());
}

#[test]
fn it_cannot_go_back_past_a_direct_edit() {
    let mut game = with_history(10.0, 1 << 26);
    run(&mut game, 50);
    game.spawn((Spot(0),));
    let checksum = game.checksum();
    run(&mut game, 50);
    assert_eq!((game.seek(0), game.checksum()), (50, checksum));
}

#[test]
fn a_history_that_cannot_be_kept_says_why_and_the_game_goes_on() {
    let mut unregistered = with_history(10.0, 1 << 26);
    unregistered.insert_resource(1_u8);
    for (mut game, cause) in
        [(unregistered, "`u8` is not registered"), (with_history(10.0, 100), "budget of 100")]
    {
        (0..50).for_each(|_| game.tick());
        assert_eq!(game.seek(10), 50);
        assert!(game.timeline().history_problem().unwrap().contains(cause));
    }
}

#[test]
fn a_game_that_asks_for_none_keeps_none() {
    let mut game = played_brawl();
    run(&mut game, 50);
    assert_eq!((game.seek(10), game.timeline().history_bytes()), (50, 0));
}

#[test]
fn rewinding_comes_back_after_a_crowded_moment() {
    let mut game = Game::new(());
    game.keep_history(10.0, 1 << 16);
    game.on_fixed(|tick| {
        if tick.number() == 10 {
            (0..6000).for_each(|_| tick.commands.spawn((TimeToLive::new(0.5), Cooldowns::default())));
        }
    });
    run(&mut game, 20);
    assert!(game.timeline().history_problem().unwrap().contains("of a budget of 65536"));
    let checksums = run(&mut game, 100);
    assert_eq!(game.timeline().history_problem(), None);
    assert_eq!((game.seek(110), game.checksum()), (110, Ok(checksums[89])));
}

/// Adding them all up in each tick would take minutes.
#[test]
fn a_quarter_of_a_million_requests_fit_in_the_history() {
    let mut game = Game::builder().rate(TickRate::new(1000).unwrap()).build(());
    game.register::<u32>().on_request("set", |tick, value: u32| tick.resources.insert(value));
    game.keep_history(1000.0, 1 << 26);
    for value in 0..250_000_u32 {
        game.request(value);
        game.tick();
    }
    assert!(game.timeline().history_bytes() > 250_000 * 56);
    assert_eq!(game.seek(1000), 1000);
    assert_eq!(*game.resources().get::<u32>(), 999);
    game.tick();
    assert!(game.timeline().history_bytes() < 2000 * 56 + 10_000);
}
