//! Peers in one process, on loopback sockets that each test opens itself.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

use quadrille_ecs::*;

use crate::support::*;

const SOON: Duration = Duration::from_millis(300);
const PATIENT: Duration = Duration::from_secs(20);

fn end() -> Netplay {
    Netplay::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, 0))).unwrap()
}

fn connect(mut games: [Game; 2], disconnect: Duration) -> [Runner; 2] {
    let ends = [end(), end()];
    let addresses = ends.each_ref().map(Netplay::address);
    for (player, (game, end)) in games.iter_mut().zip(ends).enumerate() {
        game.inputs().set(player, masher(player as u64));
        let end = end.local(player).remote(1 - player, addresses[1 - player]);
        game.connect(end.input_delay(0).timeouts(PATIENT, disconnect)).unwrap();
    }
    games.map(Runner::new)
}

/// Frames of up to three ticks, in turn, so that each has to guess.
fn run_until(runners: &mut [Runner], done: impl Fn(&Game) -> bool) {
    let (start, mut rng) = (Instant::now(), Rng::new(1));
    while !runners.iter().all(|runner| done(runner.game())) {
        assert!(start.elapsed() < 3 * PATIENT, "it hangs");
        runners.iter_mut().for_each(|runner| runner.run_for(rng.float(0.0..0.05).into()));
    }
}

fn outcome(runner: &Runner) -> Result<(), NetplayError> {
    runner.game().timeline().netplay().unwrap().error.clone().map_or(Ok(()), Err)
}

#[test]
fn two_peers_end_as_one_local_game_does_with_no_event_twice_and_a_replay() {
    let [mut local, mut first, mut second] = [(); 3].map(|()| brawl(1));
    (0..2).for_each(|player| local.inputs().set(player, masher(player as u64)));
    let (heard, file) = (listen(&mut first), Memory::recording(&mut first));
    first.on_pre(|frame| frame.request(Gift(1)));
    first.stop_after(600);
    second.stop_after(600);
    let mut runners = connect([first, second], PATIENT);
    run_until(&mut runners, Game::is_finished);

    let expected = run(&mut local, 600)[599];
    for runner in &runners {
        outcome(runner).unwrap();
        assert!(runner.game().timeline().netplay().unwrap().rollbacks > 10);
        assert_eq!(runner.game().checksum(), Ok(expected));
    }
    runners[0].game_mut().finish_recording().unwrap();
    assert_eq!(played_back(file.replay()).checksum(), Ok(expected));

    let mut watched = brawl(1);
    let sent = listen(&mut watched);
    watched.play(file.replay()).unwrap();
    run_until(&mut [Runner::new(watched)], Game::is_finished);
    heard.borrow_mut().sort();
    assert!(sent.borrow().len() > 20);
    assert_eq!(heard, sent);
}

#[test]
fn a_peer_that_never_comes_gives_a_message() {
    let (silent, mut game) = (end(), brawl(1));
    game.connect(end().local(0).remote(1, silent.address()).timeouts(SOON, SOON)).unwrap();
    let mut runners = [Runner::new(game)];
    run_until(&mut runners, Game::is_finished);
    assert_says(outcome(&runners[0]), &format!("the peer at {} never answered", silent.address()));
    assert_eq!(runners[0].game().tick_count(), 0);
}

#[test]
fn a_peer_that_leaves_gives_a_message() {
    let mut runners = connect([brawl(1), brawl(1)], Duration::from_secs(1));
    // On a machine that stalls for a second, it has left already.
    run_until(&mut runners, |game| game.tick_count() > 30 || game.is_finished());
    run_until(&mut runners[..1], Game::is_finished);
    assert_says(outcome(&runners[0]), "has left");
}

#[test]
fn a_peer_with_another_seed_or_a_bug_is_told_apart() {
    let mut buggy = brawl(1);
    buggy.on_fixed(|tick| tick.resources.get_mut::<Tally>().0 ^= u64::from(tick.number() == 40));
    for (other, cause) in [(brawl(2), "another game, level, seed"), (buggy, "since tick 40")] {
        let mut runners = connect([brawl(1), other], PATIENT);
        run_until(&mut runners, Game::is_finished);
        let messages = runners.each_ref().map(|runner| outcome(runner).unwrap_err().to_string());
        assert!(messages.iter().all(|message| message.contains(cause)), "{messages:?}");
    }
}

#[test]
fn bad_settings_are_refused_with_the_cause() {
    let (taken, itself) = (end(), end());
    let (peer, own) = (taken.address(), itself.address());
    assert_says(Netplay::bind(peer), &format!("cannot listen on {peer}"));
    for (netplay, cause) in [
        (end().local(0).remote(2, peer), "the players are [0, 2]"),
        (end().local(0).remote(0, peer), "the players are [0, 0]"),
        (end().remote(0, peer), "no player is local"),
        (end().local(0).remote(1, peer).input_delay(9), "limit of 8 ticks"),
        (itself.local(0).remote(1, own), "own address"),
    ] {
        assert_says(brawl(0).connect(netplay), cause);
    }
    assert_says(brawl(0).insert_resource(1_u8).connect(end().local(0).remote(1, peer)), "not registered");
}

#[test]
fn when_two_of_three_peers_cannot_reach_each_other_all_three_end_with_the_cause() {
    let [hub, left, right, nowhere] = [(); 4].map(|()| end());
    let [at_hub, at_left, at_right, lost] = [&hub, &left, &right, &nowhere].map(Netplay::address);
    let ends = [
        hub.local(0).remote(1, at_left).remote(2, at_right).timeouts(PATIENT, PATIENT),
        left.local(1).remote(0, at_hub).remote(2, lost).timeouts(SOON, PATIENT),
        right.local(2).remote(0, at_hub).remote(1, lost).timeouts(SOON, PATIENT),
    ];
    let mut runners = ends.map(|end| {
        let mut game = brawl(1);
        game.connect(end).unwrap();
        Runner::new(game)
    });
    run_until(&mut runners, Game::is_finished);
    assert_says(outcome(&runners[0]), "gave up, saying: the peer at");
    runners.iter().for_each(|runner| assert_says(outcome(runner), "never answered"));
}

#[test]
fn peers_with_different_lists_of_players_both_end_with_the_cause() {
    type Listing = fn(Netplay, SocketAddr) -> Netplay;
    let wrong_lists: [(Listing, &str); 2] = [
        (|end, peer| end.remote(0, peer).local(1).local(2), "has players [1, 2] of 3"),
        (|end, peer| end.local(0).remote(1, peer), "has players [0] of 2"),
    ];
    for (list, cause) in wrong_lists {
        let [first, second] = [end(), end()];
        let [at_first, at_second] = [&first, &second].map(Netplay::address);
        let mut runners = [first.local(0).remote(1, at_second), list(second, at_first)].map(|end| {
            let mut game = brawl(1);
            game.connect(end.timeouts(PATIENT, PATIENT)).unwrap();
            Runner::new(game)
        });
        run_until(&mut runners, Game::is_finished);
        assert_says(
            outcome(&runners[0]),
            &format!("{cause}, and this game has it down for players [1] of 2"),
        );
        assert_says(outcome(&runners[1]), "has it down for");
    }
}

#[test]
fn a_peer_that_stops_alone_ends_well_and_the_other_is_told() {
    let mut early = brawl(1);
    early.stop_after(40);
    let mut runners = connect([early, brawl(1)], PATIENT);
    run_until(&mut runners, Game::is_finished);
    outcome(&runners[0]).unwrap();
    assert_eq!(runners[0].game().tick_count(), 40);
    assert_says(outcome(&runners[1]), "has stopped after 40 ticks");
}

#[test]
fn a_request_is_dropped_with_an_event_and_a_count() {
    let mut game = brawl(1);
    game.insert_cosmetic(Vec::<String>::new());
    game.on_frame(|frame| {
        let names = frame.events.read::<RequestDropped>().map(|dropped| dropped.name);
        frame.cosmetics.get_mut::<Vec<String>>().extend(names);
    });
    let [mut runner, _peer] = connect([game, brawl(1)], PATIENT);
    runner.game_mut().request(Gift(1));
    runner.run_for(0.01);
    assert_eq!(*runner.game().cosmetics().get::<Vec<String>>(), ["gift"]);
    assert_eq!(runner.game().timeline().netplay().unwrap().dropped_requests, 1);
}
