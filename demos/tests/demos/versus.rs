use quadrille::{DeviceEvent, prelude::*};
use quadrille_demos::{
    Options, Pilot, golden,
    versus::{self, Args, Score},
};

use crate::support::*;

#[test]
fn the_ai_wins_rounds_from_either_side_and_the_next_begins_afresh() {
    let mut rounds = [0; 2];
    for seed in 0..12 {
        let mut game = versus::game(&Args::default(), &Options { seed, ..golden::options() }).unwrap();
        let winner = |game: &Game| game.resources().get::<Score>().winner;
        assert!(tick_until(&mut game, 7200, |game| winner(game).is_some()), "nobody wins with seed {seed}");
        let player = winner(&game).unwrap();
        println!("seed {seed}: {:?} after {} ticks", game.resources().get::<Score>(), game.tick_count());
        rounds[player] += 1;
        assert!(tick_until(&mut game, 200, |game| winner(game).is_none()));
        let score = game.resources().get::<Score>();
        assert_eq!((score.coins, score.rounds[player]), ([0, 0], 1));
    }
    assert!(rounds.iter().all(|won| *won >= 2), "{rounds:?}");
}

#[test]
fn the_title_names_the_fox_that_the_keys_move() {
    let mut runner = Runner::new(versus::game(&Args::default(), &Options::default()).unwrap());
    frames(&mut runner, 2);
    assert!(Menu::shown(&runner)[0].label.starts_with("You are the orange fox"));
    tap(&mut runner, Key::Enter);
    send(&mut runner, DeviceEvent::Pressed(Key::Right.into()));
    frames(&mut runner, 20);
    let (orange, _) = hero(runner.game());
    assert_eq!(runner.game().world().get::<&Sprite>(orange).unwrap().clip(), Some("hero run".into()));
}

#[test]
fn two_players_share_the_keyboard() {
    let places = |runner: &Runner| -> Vec<_> {
        let mut foxes = runner.game().world().query::<&Body>().with::<&Controller>();
        foxes.iter().map(|body| body.position().to_vec2().x).collect()
    };
    let args = Args { two_players: true, ..Args::default() };
    let mut runner = Runner::new(versus::game(&args, &played_by(Pilot::Player)).unwrap());
    for (key, moves) in [(Key::D, [true, false]), (Key::Left, [false, true])] {
        let before = places(&runner);
        send(&mut runner, DeviceEvent::Pressed(key.into()));
        frames(&mut runner, 20);
        send(&mut runner, DeviceEvent::Released(key.into()));
        frames(&mut runner, 20);
        assert_eq!([0, 1].map(|player| places(&runner)[player] != before[player]), moves);
    }
}
