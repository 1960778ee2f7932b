//! Ready brains that are carried from level to level.

use quadrille::{ai::*, check_frame_rates, check_replay, check_rollback, prelude::*};

use crate::rooms::{Room, world};

/// They are of one size, so that what was learned of the first could be mistaken for the second.
const ROOMS: [Room; 2] = [
    (
        "yard",
        [0, 0],
        "................ ................ ................ ................ D......#.......P ################",
    ),
    (
        "hall",
        [99, 0],
        "P............... ##H##........... ..H............. ..H......##..... ..H......##..D.. ################",
    ),
];

/// A player, and each brain that is to come along through the door at this tick.
fn party(jumps: bool, door_tick: u64) -> (Game, [Entity; 3]) {
    let levels = Levels::new(world(&ROOMS)).spawn("P", |tick, marker| {
        tick.world.spawn((Body::at(marker.feet()), Controller::player(0)));
    });
    let mut game = Game::new((ReadyBrains, levels));
    let parts = || (Body::at(Position::new(2.5, 5.0)), Controller::default(), Carried::default());
    let party = [(); 3].map(|()| game.spawn(parts()));
    game.edit(|tick| {
        let [chaser, wanderer, guard] = party;
        tick.world.insert_one(chaser, Chase::players()).unwrap();
        tick.world.insert_one(wanderer, Wander::within(2.0).pausing(0.1)).unwrap();
        tick.world.insert_one(guard, Patrol::default()).unwrap();
        for member in party {
            match jumps {
                true => tick.world.insert_one(member, Platformer::default()).unwrap(),
                false => tick.world.insert_one(member, TopDown::default()).unwrap(),
            }
        }
    });
    game.on_fixed(move |tick| {
        if tick.number() == door_tick {
            assert!(tick.resources.get_mut::<CurrentLevel>().go_to_object("hall", "D"));
        }
    });
    (game, party)
}

#[test]
fn whatever_they_were_doing_they_go_on_in_the_next_level() {
    for (jumps, door_tick) in (5..90).step_by(12).flat_map(|tick| [(false, tick), (true, tick)]) {
        let (mut game, [chaser, wanderer, guard]) = party(jumps, door_tick);
        let center = |game: &Game, entity| game.world().get::<&Body>(entity).unwrap().center().to_vec2();
        (0..door_tick + 2).for_each(|_| game.tick());
        let mut beats = [[f32::MAX, f32::MIN]; 2];
        for _ in 0..400 {
            game.tick();
            for ([least, most], entity) in beats.iter_mut().zip([wanderer, guard]) {
                *least = least.min(center(&game, entity).x);
                *most = most.max(center(&game, entity).x);
            }
        }
        assert!(center(&game, chaser).distance(vec2(0.5, 0.5)) < 0.3, "{jumps} {door_tick}");
        let keeps_to_the_door = |[least, most]: [f32; 2]| least > 11.0 && most - least > 1.5;
        assert!(beats.into_iter().all(keeps_to_the_door), "{jumps} {door_tick}: {beats:?}");
    }
}

#[test]
fn a_change_of_level_passes_the_three_checks() {
    let build = || party(true, 40).0;
    let checksum = check_frame_rates(build, 120).unwrap();
    assert_eq!(check_replay(build, 120).unwrap(), checksum);
    assert_eq!(check_rollback(build, 120).unwrap(), checksum);
}
