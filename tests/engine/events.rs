use std::rc::Rc;

use quadrille::prelude::*;

use crate::support::*;

type FrameSystem = Box<dyn FnMut(&mut Frame<'_>)>;

fn reader<E: Clone + 'static>() -> (Log<E>, FrameSystem) {
    let (log, writer) = Log::pair();
    (log, Box::new(move |frame| writer.extend(frame.events.read())))
}

/// A reader in each of the four frame phases.
fn frame_readers<E: Clone + 'static>(game: &mut Game) -> [Log<E>; 4] {
    [Game::on_pre, Game::on_frame, Game::on_post, Game::on_final].map(|add| {
        let (log, system) = reader();
        add(game, system);
        log
    })
}

#[test]
fn each_reader_sees_each_event_once_whether_a_frame_holds_no_ticks_or_five() {
    let mut game = game_at(100, ());
    let [early, own, late] = [Stage::Early, Stage::Logic, Stage::Late].map(|stage| {
        let (log, writer) = Log::pair();
        game.on_fixed(move |tick| {
            if stage == Stage::Logic && tick.number() < 11 {
                tick.events.send(tick.number());
            }
            writer.extend(tick.events.read::<u64>());
        })
        .in_stage(stage);
        log
    });
    let in_frames = frame_readers::<u64>(&mut game);
    let mut runner = Runner::new(game);
    let ticks = [0.05, 0.001, 0.001, 0.05, 0.002, 0.01, 0.05, 0.001].map(|seconds| {
        runner.run_for(seconds);
        runner.game().time().ticks_this_frame
    });
    assert_eq!(ticks, [5, 0, 0, 5, 0, 1, 5, 0]);
    for log in in_frames.iter().chain([&early, &own, &late]) {
        assert_eq!(log.take(), (0..11).collect::<Vec<_>>());
    }
}

#[test]
fn an_event_from_a_frame_reaches_the_frame_phases_and_never_a_tick() {
    let mut game = Game::new(());
    game.on_post(|frame| frame.events.send(frame.time().frame_count));
    let (in_frames, in_ticks) = (frame_readers::<u64>(&mut game), hear::<u64>(&mut game));
    play(&mut Runner::new(game), 0.1, 30);
    assert_eq!(in_frames.map(|log| log.take()), [&[1, 2][..], &[1, 2], &[1, 2, 3], &[1, 2, 3]]);
    assert_eq!(in_ticks.take(), []);
}

#[test]
fn events_from_between_ticks_and_from_destroy_hooks_arrive_once() {
    let mut game = Game::new(());
    let doomed = game.spawn(());
    in_tick(&mut game, 1, move |tick| tick.commands.destroy(doomed));
    game.on_destroy(|tick, _| tick.events.send("hook"));
    game.on_request("greet", |tick, (): ()| tick.events.send("request"));
    let (in_frames, in_ticks) = (frame_readers::<&str>(&mut game), hear::<&str>(&mut game));
    game.request(());
    play(&mut Runner::new(game), 0.1, 60);
    assert_eq!(in_ticks.take(), [(0, "request"), (2, "hook")]);
    assert_eq!(in_frames.map(|log| log.take()), [["request", "hook"]; 4]);
}

#[test]
fn events_do_not_pile_up_in_pause_or_return_on_resume() {
    let (mut game, click) = (Game::new(()), Rc::new(()));
    let (ordinary, (counts, writer), sent) = (frame_readers::<Rc<()>>(&mut game), Log::pair(), click.clone());
    game.on_pre(move |frame| writer.push(frame.events.read::<Rc<()>>().count())).always();
    game.on_post(move |frame| {
        if frame.time().paused {
            frame.events.send(sent.clone());
        }
    })
    .always();
    let mut runner = Runner::new(game);
    runner.clock_mut().pause();
    for _ in 0..10_000 {
        runner.run_for(TICK);
        assert!(Rc::strong_count(&click) <= 4);
    }
    runner.clock_mut().resume();
    play(&mut runner, 3.0 * TICK, 60);
    assert_eq!(counts.take(), [&[0][..], &[1; 10_000], &[0, 0]].concat());
    assert!(ordinary.iter().all(|log| log.take().is_empty()));
}

#[test]
fn an_event_that_a_pause_cuts_off_waits_for_its_reader() {
    let mut game = Game::new(());
    in_tick(&mut game, 0, |tick| tick.events.send('!'));
    let in_frames = frame_readers::<char>(&mut game);
    let mut runner = Runner::new(game);
    for _ in 0..3 {
        runner.run_for(TICK);
        runner.clock_mut().pause();
        play(&mut runner, 0.5, 60);
        runner.clock_mut().resume();
    }
    assert_eq!(in_frames.map(|log| log.take()), [['!']; 4]);
}

#[test]
fn events_that_nobody_reads_are_dropped() {
    let (mut game, unread) = (Game::new(Visuals), Rc::new(()));
    let sent = unread.clone();
    game.on_fixed(move |tick| tick.events.send(sent.clone()));
    run_ticks(&mut game, 100);
    assert!(Rc::strong_count(&unread) <= 4);
    let mut runner = Runner::new(game);
    play(&mut runner, 2.0, 60);
    assert!(Rc::strong_count(&unread) <= 4);
}
