//! The `parallel` feature.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Barrier,
};

use glam::vec2;
use quadrille_ecs::{Checksum, Controller, Cooldowns, Game, Life, Rng, threads::share};
use quadrille_physics::*;

use crate::{random::*, support::*};

/// Plays a game that is large enough for threads, and returns its checksum.
fn play() -> Checksum {
    let mut game = random_game(1, r"########-/", 3, Mover::default());
    let rng = &mut Rng::new(2);
    game.edit(|tick| tick.world.extend((0..40_000).map(|_| (random_body(rng), Cooldowns::default()))));
    let walker = |rng: &mut Rng| {
        let mut pad = Controller::default();
        pad.set(random_input(rng));
        let collider = Collider::on(CollisionLayers::single(0));
        (random_body(rng).ghost(), random_platformer(rng), pad, Crowd::default(), collider, Life::new(3))
    };
    game.edit(|tick| tick.world.extend((0..33_000).map(|_| walker(rng))));
    game.on_fixed(|tick| {
        tick.for_each_parallel::<(&mut Body, &mut Cooldowns)>(|(body, cooldowns), rng| {
            if !cooldowns.has_else_set("hop", rng.float(0.0..0.1)) {
                body.bump(vec2(rng.float(-5.0..5.0), -3.0));
            }
        });
        tick.for_each_parallel::<&mut Life>(|life, rng| _ = life.hit(rng.chance(0.1).into(), None));
    });
    run(&mut game, 8);
    // Too many on one spot for the crowd's shared sort.
    game.edit(|tick| {
        tick.world.extend((0..600).map(|_| (Body::at(vec2(5.0, 5.0)).ghost(), Crowd::default())))
    });
    run(&mut game, 2);
    game.checksum().unwrap()
}

fn play_in_a_pool_of(threads: usize) -> Checksum {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play)
}

#[test]
fn the_number_of_threads_never_changes_a_checksum() {
    assert_eq!([play_in_a_pool_of(2), play_in_a_pool_of(7), play()], [play_in_a_pool_of(1); 3]);
}

#[test]
fn games_on_several_threads_share_the_global_pool() {
    let games = [(); 3].map(|()| std::thread::spawn(play));
    assert_eq!(games.map(|game| game.join().unwrap()), [play_in_a_pool_of(1); 3]);
}

#[test]
fn a_panic_in_shared_work_reaches_the_caller_and_the_helpers_go_on() {
    const COUNT: u32 = 100_000;
    let game_that_fails_at = |bad: u32| {
        let mut game = Game::new(());
        game.edit(|tick| tick.world.extend((0..COUNT).map(|number| (number,))));
        game.on_fixed(move |tick| {
            tick.for_each_parallel::<&mut u32>(|number, _| {
                assert!(*number != bad, "a bad number");
                *number += 1;
            });
        });
        game
    };
    // The first is in the caller's share, and the last in a helper's.
    for bad in [0, COUNT - 1] {
        let mut game = game_that_fails_at(bad);
        let panic = catch_unwind(AssertUnwindSafe(|| game.tick())).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"a bad number"));
    }
    let mut game = game_that_fails_at(COUNT);
    game.tick();
    assert!(game.world().query::<&u32>().iter().copied().eq(1..=COUNT));
}

/// Games set that pool's stack size and start handler.
#[test]
fn a_game_outside_any_pool_is_helped_by_the_global_one() {
    let this_thread = || std::thread::current().id();
    let mut allowed = rayon::broadcast(|_| this_thread());
    allowed.push(this_thread());
    // No thread can take two of the pieces, so a helper takes one wherever there are helpers.
    let pieces = rayon::current_num_threads().min(2);
    let all_taken = Barrier::new(pieces);
    share(usize::MAX, 0..pieces, |_| {
        all_taken.wait();
        assert!(allowed.contains(&this_thread()));
    });
}
