use quadrille_ecs::*;
use serde::Serialize;

use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
struct Tint(u8);
impl Cosmetic for Tint {}

#[derive(Clone, Debug, Serialize)]
struct Stranger;

#[test]
fn a_restore_hands_out_the_same_ids_and_the_dead_stay_dead() {
    let mut game = brawl(0);
    let [_, b, _] = [1, 2, 3].map(|n| game.spawn((Spot(n),)));
    game.edit(|tick| tick.commands.destroy(b));
    game.dispose();
    let saved = game.snapshot().unwrap();
    let d = game.spawn((Spot(4),));
    game.restore(&saved).unwrap();
    assert!(!game.world().contains(d));
    assert_eq!(game.spawn((Spot(4),)), d);
    assert_eq!(d.id(), b.id());
    assert!(!game.world().contains(b));
}

#[test]
fn a_large_snapshot_is_exact_in_the_memory_of_a_dropped_one_and_spares_a_kept_one() {
    let mut game = brawl(0);
    game.register::<u8>().register::<String>();
    let empty = game.snapshot().unwrap();
    let mut kept = Vec::new();
    // The archetypes grow, shrink and change places from one snapshot to the next.
    for (count, text_first) in [(40_000, false), (50_000, false), (30_000, true), (30_001, true), (9, false)]
    {
        game.restore(&empty).unwrap();
        game.edit(|tick| {
            for is_text in [text_first, !text_first] {
                match is_text {
                    true => drop(tick.world.spawn_batch((0..100).map(|n| ((n + count).to_string(),)))),
                    false => drop(tick.world.spawn_batch((0..count).map(|n| ((n + count) as u8,)))),
                }
            }
        });
        let snapshot = game.snapshot().unwrap();
        kept.push((snapshot.clone(), game.checksum().unwrap()));
        let dropped = game.snapshot().unwrap();
        std::thread::spawn(|| drop((dropped, snapshot))).join().unwrap();
    }
    for (snapshot, checksum) in kept {
        game.restore(&snapshot).unwrap();
        assert_eq!(game.checksum().unwrap(), checksum);
    }
}

#[test]
fn a_large_resource_is_copied_into_the_memory_of_a_dropped_snapshot_and_spares_a_kept_one() {
    let mut game = brawl(0);
    game.insert_resource(Vec::<u8>::new()).register_large(Vec::<u8>::len);
    let mut kept = Vec::new();
    for (round, len) in [400_000, 500_000, 300_000, 9, 300_000].into_iter().enumerate() {
        game.edit(|tick| *tick.resources.get_mut() = vec![round as u8; len]);
        let snapshot = game.snapshot().unwrap();
        assert!((len..len + 100_000).contains(&snapshot.bytes()));
        kept.push((snapshot, game.checksum().unwrap()));
        game.edit(|tick| tick.resources.get_mut::<Vec<u8>>().fill(u8::MAX));
        drop(game.snapshot().unwrap());
    }
    for (snapshot, checksum) in kept {
        game.restore(&snapshot).unwrap();
        assert_eq!(game.checksum().unwrap(), checksum);
    }
}

#[test]
fn a_snapshot_restores_into_a_fresh_game() {
    let (mut game, mut other) = (played_brawl(), brawl(99));
    run(&mut game, 200);
    other.restore(&game.snapshot().unwrap()).unwrap();
    for game in [&mut game, &mut other] {
        game.inputs().set(0, masher(5));
    }
    assert_eq!(run(&mut game, 100), run(&mut other, 100));
}

#[test]
fn every_part_of_the_state_is_hashed_named_and_restored() {
    type Change = fn(&mut Tick, hecs::Entity);
    let changes: [(&str, Change); 7] = [
        ("Spot: Spot(1) against Spot(2)", |tick, e| tick.world.get::<&mut Spot>(e).unwrap().0 = 2),
        ("Cooldowns", |tick, e| tick.world.get::<&mut Cooldowns>(e).unwrap().set("dash", 1.0)),
        ("whether it exists", |tick, _| tick.commands.spawn(())),
        ("Tally", |tick, _| tick.resources.get_mut::<Tally>().0 = 1),
        ("Bang: absent against Bang(3)", |tick, _| tick.events.send(Bang(3))),
        ("random number generator", |tick, _| _ = tick.rng.bits()),
        ("timers", |tick, _| _ = tick.timers.after("wave", 1.0)),
    ];
    for (part, change) in changes {
        let mut game = brawl(0);
        let entity = game.spawn((Spot(1), Cooldowns::default()));
        let (saved, checksum) = (game.snapshot().unwrap(), game.checksum().unwrap());
        game.edit(|tick| change(tick, entity));
        assert_ne!(game.checksum().unwrap(), checksum, "{part}");
        let difference = game.compare(&saved, &game.snapshot().unwrap()).unwrap().to_string();
        assert!(difference.contains(part), "{difference}");
        game.restore(&saved).unwrap();
        assert_eq!(game.checksum().unwrap(), checksum, "{part}");
        assert_eq!(game.compare(&saved, &game.snapshot().unwrap()), None);
    }
}

#[test]
fn cosmetics_are_kept_by_the_living_and_come_back_with_the_dead() {
    let mut game = brawl(0);
    game.register_cosmetic::<Tint>();
    let [lives, dies] = [1, 2].map(|tint| game.spawn((Spot(0), Tint(tint))));
    let (saved, checksum) = (game.snapshot().unwrap(), game.checksum().unwrap());
    game.edit(|tick| tick.world.query_mut::<&mut Tint>().into_iter().for_each(|tint| tint.0 += 10));
    assert_eq!(game.checksum().unwrap(), checksum);
    game.edit(|tick| tick.commands.destroy(dies));
    game.restore(&saved).unwrap();
    assert_eq!([lives, dies].map(|entity| game.world().get::<&Tint>(entity).unwrap().0), [11, 2]);
    assert!(game.destroyed().is_empty());
}

#[test]
fn an_unregistered_component_is_traced_to_where_it_came_from() {
    let mut game = brawl(0);
    game.on_fixed(|tick| tick.commands.spawn((Spot(0), Stranger))).named("summon");
    game.tick();
    assert_says(game.snapshot(), "[Spot], and it was first put together by the system `summon`");
    let mut game = brawl(0);
    game.spawn((Stranger,));
    assert_says(game.checksum(), "`game.spawn` of `(Stranger,)`");
}

#[test]
fn an_unregistered_resource_or_event_is_named() {
    assert_says(brawl(0).insert_resource(Stranger).snapshot(), "game.register::<Stranger>()");
    let mut game = brawl(0);
    game.edit(|tick| tick.events.send(Stranger));
    assert_says(game.checksum(), "game.register::<Stranger>()");
}

#[test]
fn a_failed_restore_leaves_the_game_as_it_was() {
    let richer = |add: fn(&mut Game)| {
        let mut game = brawl(0);
        add(game.register::<Stranger>());
        game
    };
    let others = [
        Game::new(()),
        Game::builder().id("brawl").rate(TickRate::HZ_30).build(()),
        richer(|game| _ = game.spawn((Stranger,))),
        richer(|game| _ = game.insert_resource(Stranger)),
        richer(|game| game.edit(|tick| tick.events.send(Stranger))),
    ];
    let mut game = played_brawl();
    let checksum = run(&mut game, 50).pop();
    for other in others {
        assert_says(game.restore(&other.snapshot().unwrap()), "from another game");
        assert_eq!(game.checksum().ok(), checksum);
    }
}

#[test]
fn a_snapshot_of_other_levels_is_refused_though_the_ids_are_alike() {
    let [mut cave, mut tower] = [1, 2].map(|fingerprint| {
        let mut game = Game::new(());
        game.set_level_fingerprint(fingerprint);
        game
    });
    let saved = cave.snapshot().unwrap();
    assert_says(tower.restore(&saved), "it has other levels");
    assert_says(tower.roll_back(&saved), "it has other levels");
    cave.restore(&saved).unwrap();
}

#[test]
fn the_two_zeros_hash_alike_and_so_do_all_nans() {
    let checksum = |single: f32, double: f64| {
        let mut game = Game::new(());
        game.register::<f32>().register::<Vec<Option<f64>>>();
        game.spawn((single,));
        game.insert_resource(vec![Some(double)]);
        game.checksum().unwrap()
    };
    assert_eq!(checksum(-0.0, -0.0), checksum(0.0, 0.0));
    let odd_nans = checksum(f32::from_bits(0xffc0_0001), f64::from_bits(0xfff0_0000_0000_0007));
    assert_eq!(odd_nans, checksum(f32::NAN, f64::NAN));
    let tiny = f32::from_bits(1);
    let others =
        [0.0, tiny, -tiny, f32::INFINITY, f32::NEG_INFINITY, f32::NAN].map(|single| checksum(single, 0.0));
    assert_eq!(std::collections::HashSet::from(others).len(), others.len());
}

#[test]
fn a_restore_never_gives_an_entity_the_cosmetics_of_another_that_had_its_handle() {
    let mut game = brawl(0);
    game.register_cosmetic::<Tint>();
    let start = game.snapshot().unwrap();
    let coin = game.spawn((Spot(0), Tint(1)));
    let with_coin = game.snapshot().unwrap();
    game.restore(&start).unwrap();
    assert_eq!(game.spawn((Spot(9), Tint(2))), coin);
    game.restore(&with_coin).unwrap();
    assert_eq!(*game.world().get::<&Tint>(coin).unwrap(), Tint(1));

    let mut other = brawl(0);
    other.register_cosmetic::<Tint>().spawn((Tint(3),));
    other.restore(&with_coin).unwrap();
    assert_eq!(*other.world().get::<&Tint>(coin).unwrap(), Tint(1));
}

#[test]
fn an_unregistered_component_is_named_and_naming_it_changes_nothing() {
    let summon = |registered: bool| {
        let mut game = brawl(0);
        if registered {
            game.register::<Stranger>();
        }
        game.on_fixed(|tick| {
            let [_, gone, _] = [0, 1, 2].map(|spot| tick.world.spawn((Spot(spot), Stranger)));
            tick.world.despawn(gone).unwrap();
            tick.commands.spawn((Stranger, Spot(3)));
        });
        game.tick();
        game
    };
    let mut game = summon(false);
    let name = if cfg!(debug_assertions) { "`Stranger`" } else { "one is in `(Stranger, Spot)`" };
    assert_says(game.snapshot(), &format!("not registered: {name}. Its"));
    assert_eq!(game.register::<Stranger>().checksum().unwrap(), summon(true).checksum().unwrap());
}

#[test]
fn a_snapshot_goes_on_alike_on_another_thread() {
    let build = || {
        let mut game = Game::new(());
        game.register::<i32>().insert_resource(0_i32);
        game.on_fixed(|tick| {
            *tick.resources.get_mut::<i32>() += tick.events.read::<i32>().sum::<i32>();
            tick.events.send(tick.rng.int(0..9));
            tick.commands.spawn((TimeToLive::new(0.1),));
        });
        game
    };
    let go_on = |game: &mut Game| {
        (0..20).for_each(|_| game.tick());
        game.checksum().unwrap()
    };
    let mut game = build();
    go_on(&mut game);
    let shared = game.snapshot().unwrap().clone();
    let elsewhere = std::thread::scope(|scope| {
        let thread = scope.spawn(|| {
            let mut other = build();
            other.restore(&shared).unwrap();
            go_on(&mut other)
        });
        thread.join().unwrap()
    });
    assert_eq!(elsewhere, go_on(&mut game));
}

#[test]
fn a_state_key_leaves_out_the_tick_count_and_nothing_else() {
    let mut game = Game::new(());
    let hero = game.spawn((Controller::player(0), Cooldowns::default()));
    game.tick();
    let (at_rest, checksum) = (game.state_key().unwrap(), game.checksum().unwrap());
    game.edit(|tick| tick.world.get::<&mut Cooldowns>(hero).unwrap().set("dash", 0.1));
    assert_ne!(game.state_key().unwrap(), at_rest);
    (0..10).for_each(|_| game.tick());
    assert_eq!(game.state_key().unwrap(), at_rest);
    assert_ne!(game.checksum().unwrap(), checksum);
    game.step(&[Input::default().with(Button::Jump, true)]);
    assert_ne!(game.state_key().unwrap(), at_rest);
}

#[test]
fn a_system_finds_its_components_after_a_restore_to_as_many_archetypes_of_other_types() {
    let mut game = Game::new(());
    let mut other = Game::new(());
    game.spawn((Cooldowns::default(),));
    other.spawn((TimeToLive::new(0.05),));
    let [plain, mortal] = [&game, &other].map(|game| game.snapshot().unwrap());
    game.tick();
    for snapshot in [&mortal, &plain, &mortal] {
        game.restore(snapshot).unwrap();
    }
    (0..10).for_each(|_| game.tick());
    assert_eq!(game.world().len(), 0);
}
