//! The survivors-like.

use quadrille::prelude::*;
use quadrille_demos::{
    Options, Pilot,
    horde::{self, Args, Run},
};

use crate::support::{played_by, tick_until};

fn game(options: &Options) -> Game {
    horde::game(&Args { entities: 600 }, options).unwrap()
}

fn run(game: &Game) -> Run {
    *game.resources().get()
}

#[test]
fn the_ai_kills_collects_gems_and_gains_levels() {
    let mut game = game(&played_by(Pilot::Ai));
    assert!(tick_until(&mut game, 3600, |game| run(game).level == 4), "{:?}", run(&game));
    assert!(run(&game).kills >= 5 + 8 + 13 && run(&game).won.is_none());
    assert_eq!(game.world().query::<&TopDown>().iter().len(), 1 + 600, "the killed come back");
}

#[test]
fn a_run_ends_with_the_hero_or_the_time_and_then_starts_again() {
    for lasts in [false, true] {
        let mut game = game(&played_by(Pilot::Player));
        let hero = run(&game).hero;
        game.edit(|tick| match lasts {
            true => tick.resources.get_mut::<Run>().ticks = 180 * 60 - 1,
            false => _ = tick.world.get::<&mut Life>(hero).unwrap().kill(None),
        });
        game.tick();
        assert_eq!(run(&game).won, Some(lasts));
        assert!(tick_until(&mut game, 300, |game| run(game).won.is_none()));
        assert_eq!((run(&game).ticks, game.world().get::<&Life>(hero).unwrap().points()), (0, 6));
    }
}
