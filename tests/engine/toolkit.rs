//! Life, statuses and charged actions.

use quadrille::{ChargeCompleted, Charges, Name, StatusEnded, StatusStarted, Statuses, prelude::*};

use crate::support::*;

fn ticks_of<E>(log: &Log<(u64, E)>) -> Vec<u64> {
    log.take().into_iter().map(|(tick, _)| tick).collect()
}

#[test]
fn several_hits_in_one_tick_give_one_death() {
    let mut game = Game::new(());
    let [slime, arrow, sword, bomb] = [(); 4].map(|()| game.spawn((Life::new(3),)));
    in_tick(&mut game, 2, move |tick| {
        let landed = [arrow, sword, bomb].map(|source| component::<Life>(tick, slime).hit(2, Some(source)));
        assert_eq!(landed, [true, true, false]);
        component::<Life>(tick, slime).heal(5);
    });
    let (damage, deaths) = (hear::<Damaged>(&mut game), hear::<Died>(&mut game));
    run_ticks(&mut game, 3);
    assert_eq!(game.destroyed().get::<&Life>(slime).unwrap().last_source(), Some(sword));
    run_ticks(&mut game, 3);
    let damage: Vec<_> = damage.take().iter().map(|(_, hit)| (hit.entity, hit.amount, hit.source)).collect();
    assert_eq!(damage, [(slime, 2, Some(arrow)), (slime, 1, Some(sword))]);
    let deaths: Vec<_> =
        deaths.take().iter().map(|(tick, death)| (*tick, death.entity, death.source)).collect();
    assert_eq!(deaths, [(2, slime, Some(sword))]);
}

#[test]
fn a_hit_between_ticks_is_announced_after_a_restore_and_after_a_load() {
    let mut game = Game::new(());
    let slime = game.spawn((Life::new(3),));
    let deaths = hear::<Died>(&mut game);
    game.tick();
    change(&mut game, slime, |life: &mut Life| life.kill(None));
    let snapshot = game.snapshot().unwrap();
    let saved = game.save().unwrap();
    let assert_dies = |game: &mut Game| {
        assert!(game.world().contains(slime));
        run_ticks(game, 3);
        assert!(deaths.take().len() == 1 && !game.world().contains(slime));
    };
    assert_dies(&mut game);
    game.restore(&snapshot).unwrap();
    assert_dies(&mut game);
    game.load(&saved).unwrap();
    assert_dies(&mut game);
}

#[test]
fn a_lingering_entity_dies_once_stays_and_can_be_revived() {
    let mut game = Game::new(());
    let (hero, deaths) = (game.spawn((Life::new(3).lingering(),)), hear::<Died>(&mut game));
    assert!(!change(&mut game, hero, |life: &mut Life| life.hit(0, None)));
    assert!(change(&mut game, hero, |life: &mut Life| life.kill(None)));
    run_ticks(&mut game, 5);
    assert_eq!((ticks_of(&deaths), copy_of::<Life>(&game, hero).is_alive()), (vec![0], false));
    change(&mut game, hero, |life: &mut Life| life.heal(u32::MAX));
    let life = copy_of::<Life>(&game, hero);
    assert_eq!((life.points(), life.max()), (3, 3));
}

/// Stuns for six ticks in tick 2, and does something more in tick 4.
fn stun_and(then: fn(&mut Statuses)) -> [Vec<u64>; 3] {
    let mut game = Game::new(());
    let hero = game.spawn((Statuses::default(),));
    in_tick(&mut game, 2, move |tick| component::<Statuses>(tick, hero).apply("stun", 0.1));
    in_tick(&mut game, 4, move |tick| then(component(tick, hero)));
    let on = ticks_when(&mut game, move |tick| component::<Statuses>(tick, hero).has("stun"));
    let (started, ended) = (hear::<StatusStarted>(&mut game), hear::<StatusEnded>(&mut game));
    run_ticks(&mut game, 30);
    [ticks_of(&started), on.take(), ticks_of(&ended)]
}

#[test]
fn a_status_starts_and_ends_once_and_is_shortened_only_when_asked() {
    let lasting_until = |end: u64| [vec![2], (2..end).collect(), vec![end]];
    assert_eq!(stun_and(|statuses| statuses.apply("stun", 0.02)), lasting_until(8));
    assert_eq!(stun_and(|statuses| statuses.apply("stun", 0.2)), lasting_until(16));
    assert_eq!(stun_and(|statuses| statuses.replace("stun", 0.02)), lasting_until(5));
    assert_eq!(stun_and(|statuses| statuses.clear("stun")), lasting_until(4));
}

#[test]
fn even_the_shortest_status_from_outside_a_tick_is_announced_by_name() {
    let mut game = Game::new(());
    let hero = game.spawn((Statuses::default(),));
    let (started, ended) = (hear::<StatusStarted>(&mut game), hear::<StatusEnded>(&mut game));
    change(&mut game, hero, |statuses: &mut Statuses| statuses.apply("wet", 0.0));
    run_ticks(&mut game, 3);
    let (&[(0, started)], &[(0, ended)]) = (&started.take()[..], &ended.take()[..]) else {
        panic!("not once")
    };
    assert_eq!(
        [(started.entity, started.status), (ended.entity, ended.status)],
        [(hero, Name::new("wet")); 2]
    );
}

#[test]
fn a_charge_progresses_and_completes_once_unless_cancelled() {
    let mut game = game_at(40, ());
    let (ogre, (progress, writer)) = (game.spawn((Charges::default(),)), Log::pair());
    in_tick(&mut game, 1, move |tick| {
        ["smash", "roar"].into_iter().for_each(|action| component::<Charges>(tick, ogre).start(action, 0.1));
    });
    in_tick(&mut game, 4, move |tick| assert!(component::<Charges>(tick, ogre).cancel("roar")));
    game.on_fixed(move |tick| writer.extend(component::<Charges>(tick, ogre).progress("smash")));
    let polled = ticks_when(&mut game, move |tick| component::<Charges>(tick, ogre).completed("smash"));
    let completed = hear::<ChargeCompleted>(&mut game);
    run_ticks(&mut game, 20);
    assert_eq!((progress.take(), polled.take()), (vec![0.0, 0.25, 0.5, 0.75], vec![5]));
    let completed: Vec<_> =
        completed.take().iter().map(|(tick, done)| (*tick, done.entity, done.action)).collect();
    assert_eq!(completed, [(5, ogre, Name::new("smash"))]);
}

#[test]
fn a_killing_blow_says_where_it_fell_and_how_hard() {
    let mut game = Game::new(TileMap::default());
    let slime = game.spawn((Body::at(Position::new(7.0, 3.0)).sized(1.0, 1.0), Life::new(3)));
    in_tick(&mut game, 0, move |tick| assert!(component::<Life>(tick, slime).hit(10, None)));
    let (log, writer) = Log::pair();
    game.on_fixed(move |tick| {
        writer.extend(tick.events.read::<Damaged>().map(|hit| (hit.amount, hit.dealt, hit.center())));
    })
    .in_stage(Stage::Late);
    let deaths = hear::<Died>(&mut game);
    run_ticks(&mut game, 2);
    let center = Some(quadrille::glam::dvec2(7.0, 2.5));
    assert_eq!(log.take(), [(3, 10, center)]);
    assert_eq!(deaths.take()[0].1.center(), center);
}

#[test]
fn a_float_range_leaves_out_its_end_and_every_other_draw_is_as_it_was() {
    let (mut rng, mut twin) = (quadrille::Rng::new(0), quadrille::Rng::new(0));
    let mut rounded_up = 0;
    for _ in 0..100_000 {
        let (drawn, plain) = (rng.float(10_000.0..10_001.0), 10_000.0 + twin.float(0.0..1.0));
        rounded_up += u32::from(plain == 10_001.0);
        assert_eq!(drawn, plain.min(10_001.0_f32.next_down()));
    }
    assert!(rounded_up > 0);
    assert_eq!(rng.float(3.0..3.0), 3.0);
}
