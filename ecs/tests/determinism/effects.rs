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
fn a_second_event_in_a_corrected_tick_is_delivered_and_a_changed_one_is_not() {
    let mut game = Game::new(());
    game.register::<Bang>();
    let mut runs = [vec![1], vec![7, 1], vec![1, 8]].into_iter();
    game.on_fixed(move |tick| runs.next().into_iter().flatten().for_each(|n| tick.events.send(Bang(n))));
    let (heard, saved) = (listen(&mut game), game.snapshot().unwrap());
    let mut runner = Runner::new(game);
    for _ in 0..3 {
        runner.run_for(1.0 / 60.0);
        runner.game_mut().roll_back(&saved).unwrap();
    }
    assert_eq!(heard.take(), [1, 7]);
}
