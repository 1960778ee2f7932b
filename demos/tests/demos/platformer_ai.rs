use quadrille::prelude::*;
use quadrille_demos::{Options, Pilot, platformer};

use crate::support::{hero, played_by, progress, tick_until};

/// The coins that it had when it first won.
#[track_caller]
fn win(mut game: Game, ticks: u32) -> u32 {
    let won = tick_until(&mut game, ticks, |game| progress(game).wins == 1);
    assert!(won && progress(&game).deaths == 0, "{:?} at {:?}", progress(&game), hero(&game).1);
    progress(&game).coins
}

fn on(level: &str) -> Game {
    platformer::game_in(Level::from_ascii(level).unwrap(), &played_by(Pilot::Ai)).unwrap()
}

#[test]
fn it_collects_every_coin_and_reaches_the_door() {
    for seed in 0..8 {
        let game = platformer::game(&Default::default(), &Options { seed, ..played_by(Pilot::Ai) }).unwrap();
        assert_eq!(win(game, 3600), 21, "with seed {seed}");
    }
}

#[test]
fn it_goes_the_long_way_round_by_a_ladder_and_a_drop() {
    let level = "
        #...........o..#
        #H###########-##
        #H#########....#
        #H#########....#
        #H#########....#
        #H#########....#
        #H#########....#
        #H....e..@#.X.o#
        ################";
    assert_eq!(win(on(level), 900), 2);
}

#[test]
fn it_gives_up_on_a_coin_that_is_walled_in() {
    assert_eq!(win(on("#o#..........\n###.o..@...X.\n#############"), 600), 1);
}

#[test]
fn it_jumps_the_door_to_get_the_coin_behind_it() {
    assert_eq!(win(on("..........\n..........\n..........\n@...X....o\n##########"), 600), 1);
}

#[test]
fn with_nothing_to_collect_it_explores() {
    for end in [0, 20] {
        let mut game = on("..........@..........\n#####################");
        assert!(tick_until(&mut game, 600, |game| hero(game).1.position().cell().x == end));
    }
}

#[test]
fn it_keeps_out_of_pits() {
    assert_eq!(
        win(on("..............\n..............\n..@....o....X.\n.###...#...###\n.............."), 600),
        1
    );
    assert!(!tick_until(&mut on("...@...\n..###..\n......."), 600, |game| progress(game).deaths > 0));
}

#[test]
fn it_survives_a_level_with_no_room_to_stand() {
    let mut game = on("###\n###");
    assert!(tick_until(&mut game, 200, |game| progress(game).starts == 2));
}
