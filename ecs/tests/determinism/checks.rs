//! Each check passes a sound game, and names the fault in one that is broken on purpose.

use std::{cell::Cell, rc::Rc};

use quadrille_ecs::*;

use crate::support::*;

#[derive(Clone, Debug)]
struct Glow(i32);
impl Cosmetic for Glow {}

/// The second entity has a `Mark` for the fault to show in.
#[derive(Clone, Debug, serde::Serialize)]
struct Mark(i32);

fn marked() -> Game {
    let mut game = Game::new(());
    game.register::<Mark>().register_cosmetic::<Glow>();
    game.spawn(());
    game.spawn((Mark(0), Glow(0), Controller::player(0)));
    game
}

#[test]
fn a_sound_game_passes_all_three_with_one_checksum() {
    let game = || {
        let mut game = brawl(1);
        game.inputs().set(0, masher(1));
        game.inputs().set(1, masher(2));
        game
    };
    let expected = run(&mut game(), 300)[299];
    let found = [check_frame_rates(game, 300), check_replay(game, 300), check_rollback(game, 300)];
    assert_eq!(found.map(Result::unwrap), [expected; 3]);
}

#[test]
fn a_tick_that_reads_a_cosmetic_value_fails_the_frame_rate_check() {
    let game = || {
        let mut game = marked();
        game.on_frame(|frame| frame.world.query_mut::<&mut Glow>().into_iter().for_each(|glow| glow.0 += 1));
        game.on_fixed(|tick| {
            let late = tick.number() >= 30;
            for (mark, glow) in tick.world.query_mut::<(&mut Mark, &Glow)>() {
                mark.0 = if late { glow.0 } else { 0 };
            }
        });
        game
    };
    assert_says(
        check_frame_rates(game, 100),
        "60 fps at 1x against 24 fps at 1x: they first differ in tick 30, at entity 1v1, Mark: Mark(30) against Mark(12)",
    );
}

#[test]
fn a_source_that_reaches_into_the_game_fails_only_the_replay_check() {
    let game = || {
        let (mut game, wish) = (marked(), Rc::new(Cell::new(0)));
        let side_door = wish.clone();
        game.inputs().set(0, move |seen: &Observation<'_>| {
            side_door.set(i32::from(seen.tick == 42));
            Input::default()
        });
        game.on_fixed(move |tick| {
            tick.world.query_mut::<&mut Mark>().into_iter().for_each(|mark| mark.0 += wish.get())
        });
        game
    };
    check_frame_rates(game, 100).unwrap();
    assert_says(check_replay(game, 100), "tick 42, at entity 1v1, Mark: Mark(1) against Mark(0)");
    assert_says(check_replay(game, 100), "neither an input nor a request");
}

#[test]
fn state_in_a_closure_that_only_wrong_inputs_touch_fails_only_the_rollback_check() {
    let game = || {
        let (mut game, mut has_jumped) = (marked(), false);
        game.inputs().set(0, Script::default());
        game.on_fixed(move |tick| {
            for (mark, pad) in tick.world.query_mut::<(&mut Mark, &Controller)>() {
                has_jumped |= pad.held(Button::Jump);
                mark.0 = has_jumped.into();
            }
        });
        game
    };
    check_frame_rates(game, 100).unwrap();
    check_replay(game, 100).unwrap();
    assert_says(
        check_rollback(game, 100),
        "at entity 1v1, Mark: Mark(0) against Mark(1). Look for state outside",
    );
}

#[test]
fn players_with_no_source_press_things() {
    assert_ne!(check_replay(|| brawl(0), 100).unwrap(), run(&mut brawl(0), 100)[99]);
}

#[test]
fn a_game_that_stops_or_is_not_registered_is_an_error_and_no_pass() {
    let pausing = || {
        let mut game = marked();
        game.on_frame(|frame| frame.clock.pause());
        game
    };
    assert_says(check_frame_rates(pausing, 100), "no more ticks after 1");
    let (short, unregistered) =
        (|game: &mut Game| game.stop_after(5), |game: &mut Game| _ = game.insert_resource(1_u8));
    for (change, cause) in
        [(short as fn(&mut Game), "no more ticks after 5"), (unregistered, "not registered")]
    {
        let game = || {
            let mut game = marked();
            change(&mut game);
            game
        };
        for outcome in [check_frame_rates(game, 10), check_replay(game, 10), check_rollback(game, 10)] {
            assert_says(outcome, cause);
        }
    }
}
