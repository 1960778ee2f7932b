use quadrille::prelude::*;

use crate::support::*;

fn scene(name: &str, log: &Log<String>) -> Game {
    let mut game = Game::builder().id(name).build(());
    let note = |what: &str| {
        let (log, line) = (log.clone(), format!("{what} {name}"));
        move |_: &mut Frame<'_>| log.push(line.clone())
    };
    game.on_enter(note("enter"));
    game.on_exit(note("exit"));
    game.on_frame(note("update"));
    game.on_post(note("hud")).always();
    game
}

#[test]
fn scenes_enter_update_and_exit_as_the_stack_changes() {
    let (log, _) = Log::pair();
    let mut runner = Runner::new(scene("title", &log));
    runner.scenes().replace(scene("play", &log));
    runner.run_for(TICK);
    assert_eq!(log.take(), ["enter title", "update title", "hud title", "exit title", "enter play"]);
    runner.scenes().push(scene("menu", &log));
    runner.run_for(TICK);
    assert_eq!(log.take(), ["update play", "hud play", "enter menu"]);
    runner.scenes().pop();
    runner.run_for(TICK);
    assert_eq!(log.take(), ["hud play", "update menu", "hud menu", "exit menu"]);
    runner.clock_mut().pause();
    runner.run_for(TICK);
    assert_eq!(log.take(), ["hud play"]);
    assert_eq!((runner.game().tick_count(), runner.clock().frame_count()), (1, 4));
}

#[test]
fn the_last_scene_exits_once_and_stops_the_runner() {
    let (log, _) = Log::pair();
    let mut runner = Runner::new(scene("only", &log));
    runner.scenes().pop();
    runner.scenes().pop();
    play(&mut runner, 1.0, 60);
    assert_eq!(log.take(), ["enter only", "update only", "hud only", "exit only"]);
    assert!(runner.is_stopped());
    runner.start();
    runner.run_for(TICK);
    assert_eq!(log.take(), ["enter only", "update only", "hud only"]);
}

#[test]
fn a_scene_pushed_after_the_last_has_gone_takes_its_place() {
    let (log, _) = Log::pair();
    let mut runner = Runner::new(scene("old", &log));
    runner.scenes().pop();
    runner.scenes().push(scene("new", &log));
    play(&mut runner, 2.0 * TICK, 60);
    assert_eq!(log.take()[3..], ["exit old", "enter new", "update new", "hud new"]);
}

#[test]
fn scenes_share_the_clock_s_scale_and_keep_their_own_rate_and_alpha() {
    let mut runner = Runner::new(game_at(30, ()));
    runner.clock_mut().set_scale(0.5);
    runner.scenes().push(game_at(100, ()));
    runner.run_for(0.05);
    play(&mut runner, 1.0, 60);
    assert_eq!(runner.games_mut().map(|game| game.tick_count()).collect::<Vec<_>>(), [0, 50]);
    runner.scenes().pop();
    runner.run_for(0.003);
    runner.run_for(0.0);
    assert_eq!(runner.game().time().alpha, 0.75);
}

#[test]
fn a_scene_s_slow_motion_does_not_slow_the_menu_over_it() {
    let mut runner = Runner::new(Game::new(()));
    runner.game_mut().edit(|tick| tick.events.send(SlowMotion::new("focus", 0.1, 10.0)));
    play(&mut runner, 1.0, 60);
    runner.scenes().push(Game::new(()));
    runner.run_for(0.0);
    play(&mut runner, 1.0, 60);
    assert_eq!(runner.game().tick_count(), 60);
}

#[test]
fn scenes_that_replace_each_other_on_entering_cannot_hang_a_frame() {
    fn restless(depth: u64) -> Game {
        let mut game = Game::builder().seed(depth).build(());
        game.on_enter(move |frame| frame.scenes.replace(restless(depth + 1)));
        game
    }
    let mut runner = Runner::new(restless(0));
    play(&mut runner, 1.0, 60);
    assert_eq!(runner.game().seed(), 60);
}

#[test]
fn a_menu_s_answer_is_a_request_that_the_next_tick_sees() {
    let (log, writer) = Log::pair();
    let mut play = Game::new(());
    play.insert_resource(0_u32).on_request("set", |tick, value: u32| tick.resources.insert(value));
    play.on_fixed(move |tick| writer.push(*tick.resources.get::<u32>()));
    let mut menu = Game::new(());
    menu.on_pre(|frame| frame.scenes.pop_then(|play| play.request(7_u32)));
    let mut runner = Runner::new(play);
    runner.scenes().push(menu);
    (0..4).for_each(|_| runner.run_for(TICK));
    assert_eq!(log.take(), [0, 7, 7]);
}

#[test]
fn an_answer_runs_after_the_exit_and_only_if_a_scene_is_left() {
    let (log, _) = Log::pair();
    let mut runner = Runner::new(scene("play", &log));
    runner.scenes().push(scene("menu", &log));
    for line in ["answer", "answer to nobody"] {
        let log = log.clone();
        runner.scenes().pop_then(move |_| log.push(line.into()));
    }
    runner.run_for(TICK);
    assert_eq!(log.take()[3..], ["enter menu", "exit menu", "answer", "exit play"]);
}

#[test]
fn a_scene_is_lent_whole_in_its_turn_among_the_changes() {
    let (log, _) = Log::pair();
    let note = || {
        let log = log.clone();
        move |game: &mut Game| log.push(format!("lent {}", game.id()))
    };
    let mut runner = Runner::new(Game::builder().id("play").build(()));
    let scenes = runner.scenes();
    scenes.push(Game::builder().id("menu").build(()));
    for _ in 0..3 {
        scenes.with_game(note());
        scenes.pop();
    }
    runner.run_for(TICK);
    assert_eq!(log.take(), ["lent menu", "lent play"]);
}
