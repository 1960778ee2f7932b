use quadrille::prelude::*;

use crate::support::*;

/// Logs the hooks that run, with the entity's number.
fn log_hooks(game: &mut Game) -> Log<(&'static str, u32)> {
    let (log, destroys) = Log::pair();
    let disposals = log.clone();
    game.on_destroy(move |tick, entity| {
        destroys.push(("destroy", *tick.destroyed.get::<&u32>(entity).unwrap()))
    });
    game.on_dispose(move |_, components| disposals.push(("dispose", *components.get::<&u32>().unwrap())));
    log
}

#[test]
fn there_is_no_cap_on_entities() {
    let mut game = Game::new(());
    game.edit(|tick| (0..200_000).for_each(|_| tick.commands.spawn((TimeToLive::new(0.03),))));
    let counts = [(); 2].map(|()| {
        game.tick();
        game.world().len()
    });
    assert_eq!(counts, [200_000, 0]);
}

#[test]
fn destroying_twice_runs_each_hook_once() {
    let mut game = Game::new(());
    let (entity, log) = (game.spawn((7_u32,)), log_hooks(&mut game));
    in_tick(&mut game, 0, move |tick| {
        assert!(!tick.commands.will_destroy(entity));
        tick.commands.destroy(entity);
        assert!(tick.commands.will_destroy(entity) && tick.world.contains(entity));
        tick.commands.destroy(entity);
    });
    game.on_fixed(move |tick| tick.commands.destroy(entity));
    play(&mut Runner::new(game), 0.2, 20);
    assert_eq!(log.take(), [("destroy", 7), ("dispose", 7)]);
}

#[test]
fn destroying_is_safe_in_a_loop_and_later_systems_skip_the_destroyed() {
    let (mut game, (seen, writer)) = (Game::new(()), Log::pair());
    (0..6_u32).for_each(|number| _ = game.spawn((number,)));
    game.on_fixed(|tick| {
        let numbered = tick.world.query_mut::<(Entity, &u32)>().into_iter();
        numbered.filter(|(_, number)| **number != 4).for_each(|(entity, _)| tick.commands.destroy(entity));
    });
    game.on_fixed(move |tick| writer.extend(tick.world.query_mut::<&u32>().into_iter().copied()));
    game.tick();
    assert_eq!((seen.take(), game.world().len(), game.destroyed().len()), (vec![4], 1, 5));
}

#[test]
fn the_destroyed_are_readable_by_ticks_until_theirs_ends_and_by_frames_until_theirs_does() {
    let (mut game, (frames, writer)) = (Game::new(()), Log::pair());
    let entity = game.spawn((7_u32,));
    in_tick(&mut game, 1, move |tick| tick.commands.destroy(entity));
    let ticks = ticks_when(&mut game, move |tick| tick.destroyed.get::<&u32>(entity).is_some());
    game.on_final(move |frame| {
        writer.push((frame.destroyed.len(), frame.destroyed.get::<&u32>(entity).map(|n| *n)))
    });
    play(&mut Runner::new(game), 0.1, 20);
    assert_eq!((ticks.take(), frames.take()), (vec![1], vec![(1, Some(7)), (0, None)]));
}

#[test]
fn a_destroy_hook_may_destroy_others_in_the_same_tick() {
    let mut game = Game::new(());
    let (barrels, log) = ([0_u32, 1, 2].map(|number| game.spawn((number,))), log_hooks(&mut game));
    game.on_destroy(move |tick, entity| {
        let next = (*tick.destroyed.get::<&u32>(entity).unwrap() + 1) % 3;
        tick.commands.destroy(barrels[next as usize]);
    });
    in_tick(&mut game, 0, move |tick| tick.commands.destroy(barrels[1]));
    game.tick();
    assert_eq!(log.take(), [("destroy", 1), ("destroy", 2), ("destroy", 0)]);
    game.dispose();
    assert_eq!(
        (log.take(), game.destroyed().len()),
        (vec![("dispose", 1), ("dispose", 2), ("dispose", 0)], 0)
    );
}

#[test]
fn nothing_is_disposed_of_in_pause_until_a_frame_is_stepped() {
    let mut game = Game::new(());
    let (entity, log) = (game.spawn((7_u32,)), log_hooks(&mut game));
    game.on_request("destroy", |tick, entity: Entity| tick.commands.destroy(entity));
    let mut runner = Runner::new(game);
    runner.clock_mut().pause();
    runner.game_mut().request(entity);
    play(&mut runner, 1.0, 60);
    assert_eq!((log.take(), runner.game().destroyed().len()), (vec![("destroy", 7)], 1));
    runner.clock_mut().step_frame();
    runner.run_for(TICK);
    assert_eq!((log.take(), runner.game().destroyed().len()), (vec![("dispose", 7)], 0));
}

#[test]
fn ids_are_reused_alike_at_any_frame_rate_and_each_death_is_disposed_of() {
    let handles = FRAME_RATES.map(|fps| {
        let (mut game, (spawned, writer)) = (Game::new(()), Log::pair());
        let log = log_hooks(&mut game);
        game.on_fixed(move |tick| {
            writer.push(tick.world.spawn((tick.number() as u32, TimeToLive::new(0.0))))
        });
        play(&mut Runner::new(game), 1.0, fps);
        assert!(
            log.take().iter().filter(|(hook, _)| *hook == "dispose").map(|(_, number)| *number).eq(0..59)
        );
        spawned.take()
    });
    assert!(handles.iter().all(|at_this_rate| *at_this_rate == handles[0]));
}

#[test]
fn a_stale_handle_never_reaches_the_entity_that_has_its_id() {
    let mut game = Game::new(());
    let stale = game.spawn((1_u32,));
    game.edit(|tick| tick.commands.destroy(stale));
    game.dispose();
    let heir = game.spawn((2_u32,));
    assert_eq!(heir.id(), stale.id());
    game.edit(|tick| {
        tick.commands.insert(stale, (3_u32,));
        tick.commands.remove::<u32>(stale);
        tick.commands.destroy(stale);
    });
    assert!(game.world().get::<&u32>(stale).is_err() && game.destroyed().is_empty());
    assert_eq!(copy_of::<u32>(&game, heir), 2);
    game.edit(|tick| tick.commands.destroy(heir));
    assert!(game.destroyed().contains(heir) && game.destroyed().get::<&u32>(stale).is_none());
    assert!(!game.destroyed().contains(Entity::DANGLING));
}

#[test]
fn a_time_to_live_counts_down_and_destroys_on_its_last_tick() {
    let mut game = game_at(30, ());
    let spark = game.spawn((TimeToLive::new(2.4),));
    run_ticks(&mut game, 54);
    assert_eq!(copy_of::<TimeToLive>(&game, spark).ratio(), 0.25);
    run_ticks(&mut game, 17);
    assert!(game.world().contains(spark));
    game.tick();
    assert!(game.destroyed().contains(spark));
}
