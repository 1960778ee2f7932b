//! What is released when ticks run more than once.

use std::{cell::RefCell, rc::Rc};

use hecs::Entity;
use quadrille_ecs::*;

use crate::support::*;

/// Stands for a sound that plays. It is not `Clone`.
#[derive(Debug, Default, PartialEq)]
struct Voice(Option<u32>);
impl Cosmetic for Voice {}

type Released = Rc<RefCell<Vec<Option<u32>>>>;

/// One entity with voice 1 that dies in tick 20, and one with voice 2 that lives.
fn mortal_game() -> (Game, [Entity; 2], Released) {
    let mut game = Game::new(());
    game.register_handle::<Voice>();
    let entities = [1, 2].map(|voice| game.spawn((Voice(Some(voice)),)));
    game.on_fixed(move |tick| {
        if tick.number() == 20 {
            tick.commands.destroy(entities[0]);
        }
    });
    let released = Released::default();
    let log = released.clone();
    game.on_dispose(move |_, components| log.borrow_mut().push(components.get::<&Voice>().unwrap().0));
    (game, entities, released)
}

fn voices(game: &Game, entities: [Entity; 2]) -> [Option<u32>; 2] {
    entities.map(|entity| game.world().get::<&Voice>(entity).unwrap().0)
}

#[test]
fn scrubbing_over_a_death_disposes_once_and_the_revived_holds_nothing() {
    let (mut game, entities, released) = mortal_game();
    game.keep_history(10.0, 1 << 20);
    run(&mut game, 40);
    for tick in (0..40).rev().chain(0..=40).chain([5, 25, 10]) {
        game.seek(tick);
    }
    assert_eq!(released.take(), [Some(1)]);
    assert_eq!(voices(&game, entities), [None, Some(2)]);
    // Playing on is a new future, with a new death.
    run(&mut game, 30);
    assert_eq!(released.take(), [None]);
}

#[test]
fn a_replay_that_is_watched_twice_disposes_once() {
    let (mut recorded, ..) = mortal_game();
    let file = Memory::recording(&mut recorded);
    run(&mut recorded, 40);
    recorded.finish_recording().unwrap();
    let (mut game, _, released) = mortal_game();
    game.play(file.replay()).unwrap();
    game.seek(30);
    assert_eq!(released.take(), [Some(1)]);
    game.seek(0);
    game.play_to_end().unwrap();
    assert_eq!(released.take(), []);
}

#[test]
fn a_death_that_is_rolled_back_and_comes_again_is_disposed_of_once() {
    // After 21 ticks it is dead and not yet disposed of.
    for ticks in [21, 25] {
        let (mut game, _, released) = mortal_game();
        let saved = game.snapshot().unwrap();
        for _ in 0..3 {
            run(&mut game, ticks);
            game.roll_back(&saved).unwrap();
        }
        run(&mut game, 30);
        assert_eq!(released.take(), [Some(1)], "{ticks}");
    }
}

#[test]
fn after_a_restore_a_death_is_new_and_nothing_is_released_twice() {
    let (mut game, entities, released) = mortal_game();
    let saved = game.snapshot().unwrap();
    run(&mut game, 30);
    game.restore(&saved).unwrap();
    assert_eq!(voices(&game, entities), [None, Some(2)]);
    run(&mut game, 30);
    assert_eq!(released.take(), [Some(1), None]);
}
