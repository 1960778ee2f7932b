//! Time for each entity.

use quadrille::{ChargeCompleted, Charges, StatusEnded, Statuses, prelude::*};

use crate::support::*;

fn ticks_of<E>(log: &Log<(u64, E)>) -> Vec<u64> {
    log.take().into_iter().map(|(tick, _)| tick).collect()
}

/// Half a second of everything that counts down.
fn countdowns() -> (Cooldowns, Statuses, Charges, Tween, TimeToLive) {
    let (mut statuses, mut charges) = (Statuses::default(), Charges::default());
    statuses.apply("stun", 0.5);
    charges.start("smash", 0.5);
    let tween = Tween::new(0.0).to(1.0, 0.5, Ease::Linear);
    (Cooldowns::default().with("gun", 0.5), statuses, charges, tween, TimeToLive::new(1.0))
}

#[test]
fn every_countdown_ends_once_and_at_the_entity_s_pace() {
    for (scale, ticks) in [(0.25, 120), (1.0 / 3.0, 90), (1.0, 30), (1.5, 20), (4.0, 8), (16.0, 2)] {
        let mut game = Game::new(());
        let ogre = game.spawn(countdowns());
        game.edit(|tick| tick.commands.insert(ogre, (TimeScale::new(scale),)));
        let ended = ticks_when(&mut game, move |tick| {
            tick.world.get::<&Cooldowns>(ogre).is_ok_and(|cooldowns| cooldowns.ended("gun"))
        });
        let alive = ticks_when(&mut game, move |tick| tick.world.contains(ogre));
        let statuses = hear::<StatusEnded>(&mut game);
        let charges = hear::<ChargeCompleted>(&mut game);
        let tweens = hear::<quadrille::TweenEnded>(&mut game);
        run_ticks(&mut game, 300);
        for ends in [ended.take(), ticks_of(&statuses), ticks_of(&charges), ticks_of(&tweens)] {
            assert_eq!(ends, [ticks - 1], "at {scale}");
        }
        assert_eq!(alive.take().len() as f32 + 1.0, (60.0 / scale).ceil(), "at {scale}");
    }
}

#[test]
fn a_cooldown_that_ends_as_its_entity_freezes_ends_once() {
    for restarts in [false, true] {
        let mut game = Game::new(());
        let gunner = game.spawn((Cooldowns::default().with("gun", 0.1), TimeScale::default()));
        let ended = ticks_when(&mut game, move |tick| {
            let ended = component::<Cooldowns>(tick, gunner).ended("gun");
            if ended {
                component::<TimeScale>(tick, gunner).set(0.0);
                if restarts {
                    component::<Cooldowns>(tick, gunner).set("gun", 0.1);
                }
            }
            ended
        });
        run_ticks(&mut game, 60);
        assert_eq!(ended.take(), [5]);
    }
}

#[test]
fn a_scale_that_is_inserted_anew_in_every_tick_still_lets_time_pass() {
    let mut game = Game::new(());
    let spark = game.spawn((TimeToLive::new(0.5), TimeScale::new(0.25)));
    game.on_fixed(move |tick| tick.commands.insert(spark, (TimeScale::new(0.25),)));
    run_ticks(&mut game, 119);
    assert!(game.world().contains(spark));
    game.tick();
    assert!(!game.world().contains(spark));
}

#[test]
fn children_inherit_it_times_their_own_until_they_leave() {
    let mut game = Game::new(TileMap::default());
    let body = Body::at(Position::default());
    let boss = game.spawn((body, TimeScale::new(0.5)));
    let arm = game.spawn((body, Parent::new(boss), Cooldowns::default().with("swing", 1.0)));
    let blade = game.spawn((body, Parent::new(arm), TimeScale::new(4.0)));
    let bystander = game.spawn((body,));
    let scales =
        |game: &mut Game| game.edit(|tick| [arm, blade, bystander].map(|entity| tick.dt_of(entity) * 60.0));
    run_ticks(&mut game, 60);
    assert_eq!(scales(&mut game), [0.5, 2.0, 1.0]);
    assert_eq!(copy_of::<Cooldowns>(&game, arm).remaining("swing"), 0.5);
    change(&mut game, boss, |scale: &mut TimeScale| scale.set(0.0));
    run_ticks(&mut game, 60);
    assert_eq!(copy_of::<Cooldowns>(&game, arm).remaining("swing"), 0.5);
    game.edit(|tick| tick.commands.remove::<Parent>(arm));
    game.tick();
    assert_eq!(scales(&mut game), [1.0, 4.0, 1.0]);
}

#[test]
fn a_loop_of_parents_does_not_feed_on_its_own_scale() {
    let mut game = Game::new(TileMap::default());
    let [a, b] = [(); 2].map(|()| game.spawn((Body::at(Position::default()), TimeScale::new(0.5))));
    game.edit(|tick| {
        [(a, b), (b, a)].map(|(child, parent)| tick.commands.insert(child, (Parent::new(parent),)))
    });
    run_ticks(&mut game, 30);
    assert!(copy_of::<TimeScale>(&game, a).get() >= 0.125);
}

#[test]
fn bad_scales_are_clamped() {
    assert_eq!(BAD_NUMBERS.map(|scale| TimeScale::new(scale).get()), [1.0, 16.0, 0.0, 16.0, 0.0, 0.0]);
}
