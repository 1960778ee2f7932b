//! What the frame phases hear when ticks run more than once.

use quadrille_ecs::*;

use crate::support::*;

fn firing_at(ticks: &[u64]) -> Script {
    let fire = Input::default().with(Button::Fire, true);
    ticks.iter().fold(Script::default(), |script, tick| script.hold(*tick..tick + 1, fire))
}

/// Plays ten ticks with one script, goes back, and plays them with another.
fn heard(
    first: &[u64],
    second: &[u64],
    go_back: fn(&mut Game, &Snapshot) -> Result<(), SnapshotError>,
) -> Vec<u64> {
    let mut game = brawl(0);
    let (heard, saved) = (listen(&mut game), game.snapshot().unwrap());
    let mut runner = Runner::new(game);
    for script in [first, second] {
        go_back(runner.game_mut(), &saved).unwrap();
        runner.game_mut().inputs().set(0, firing_at(script));
        (0..10).for_each(|_| runner.run_for(1.0 / 60.0));
    }
    heard.take()
}

#[test]
fn an_event_is_delivered_once_though_its_tick_runs_again() {
    assert_eq!(heard(&[2, 6], &[2, 6], Game::roll_back), [2, 6]);
}

#[test]
fn an_event_that_only_the_corrected_tick_sends_is_delivered() {
    assert_eq!(heard(&[2], &[2, 4], Game::roll_back), [2, 4]);
}

#[test]
fn after_a_restore_everything_is_new() {
    assert_eq!(heard(&[2, 6], &[2, 6], Game::restore), [2, 6, 2, 6]);
}

#[test]
fn a_corrected_tick_delivers_every_event_that_it_has_not_given_an_equal_of() {
    let mut game = Game::new(());
    game.register::<Bang>();
    let mut runs = [vec![1], vec![7, 1], vec![1, 8], vec![8, 1, 1]].into_iter();
    game.on_fixed(move |tick| runs.next().into_iter().flatten().for_each(|n| tick.events.send(Bang(n))));
    let (heard, saved) = (listen(&mut game), game.snapshot().unwrap());
    let mut runner = Runner::new(game);
    for _ in 0..4 {
        runner.run_for(1.0 / 60.0);
        runner.game_mut().roll_back(&saved).unwrap();
    }
    assert_eq!(heard.take(), [1, 7, 8, 1]);
}

#[test]
fn cosmetic_events_are_told_apart_too() {
    #[derive(Clone, Debug, PartialEq)]
    struct Spark(u8);
    impl Cosmetic for Spark {}

    let mut game = Game::new(());
    game.register_cosmetic::<Spark>().insert_cosmetic(Vec::<Spark>::new());
    let mut runs = [1, 2, 1].into_iter();
    game.on_fixed(move |tick| tick.events.send(Spark(runs.next().unwrap())));
    game.on_frame(|frame| frame.cosmetics.get_mut::<Vec<Spark>>().extend(frame.events.read()));
    let saved = game.snapshot().unwrap();
    let mut runner = Runner::new(game);
    for _ in 0..3 {
        runner.run_for(1.0 / 60.0);
        runner.game_mut().roll_back(&saved).unwrap();
    }
    assert_eq!(*runner.game().cosmetics().get::<Vec<Spark>>(), [Spark(1), Spark(2)]);
}

/// Matching each against each would take minutes.
#[test]
fn a_tick_with_half_a_million_events_rolls_back() {
    const COUNT: u64 = 500_000;
    let mut game = Game::new(());
    game.register::<Bang>();
    let mut runs = [0..COUNT, COUNT / 2..COUNT + 3].into_iter();
    game.on_fixed(move |tick| runs.next().unwrap().rev().for_each(|n| tick.events.send(Bang(n))));
    let heard = listen(&mut game);
    let saved = game.snapshot().unwrap();
    let mut runner = Runner::new(game);
    runner.run_for(1.0 / 60.0);
    assert_eq!(heard.take().len() as u64, COUNT);
    runner.game_mut().roll_back(&saved).unwrap();
    runner.run_for(1.0 / 60.0);
    assert_eq!(heard.take(), [COUNT + 2, COUNT + 1, COUNT]);
}

#[test]
fn a_seek_and_a_restore_say_that_time_jumped_and_a_rollback_does_not() {
    let mut game = played_brawl();
    game.keep_history(10.0, 1 << 26);
    game.insert_cosmetic(Vec::<(u64, u64)>::new());
    game.on_frame(|frame| {
        let jumps = frame.events.read::<TimeJumped>().map(|jump| (jump.from, jump.to));
        frame.cosmetics.get_mut::<Vec<(u64, u64)>>().extend(jumps);
    })
    .always();
    let start = game.snapshot().unwrap();
    run(&mut game, 50);
    let mut runner = Runner::new(game);
    runner.clock_mut().pause();
    let game = runner.game_mut();
    for tick in [20, 20, 23] {
        game.seek(tick);
    }
    game.restore(&start).unwrap();
    game.roll_back(&start).unwrap();
    runner.run_for(0.01);
    assert_eq!(*runner.game().cosmetics().get::<Vec<(u64, u64)>>(), [(50, 20), (20, 23), (23, 0)]);
}
