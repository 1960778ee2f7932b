//! The solver, on small games of its own.

use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use glam::{Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ai::*;
use quadrille_ecs::*;
use quadrille_physics::*;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
struct Exit;

#[derive(Clone, Debug, Serialize)]
struct Coin;

#[derive(Clone, Debug, Serialize)]
struct DoorKey;

#[derive(Clone, Debug, Serialize)]
struct Door;

/// `@` and `&` are players, `X` the exit, `o` a coin, and `k` the key to the doors `D`.
fn level<Legs: State>(picture: &str, legs: Legs) -> Game {
    let rows: Vec<_> = picture.split_whitespace().collect();
    let mut map = TileMap::new(rows[0].len() as u32, rows.len() as u32).unwrap();
    let mut game = Game::new(TileMap::default());
    game.register::<Exit>().register::<Coin>().register::<DoorKey>().register::<Door>();
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..) {
            let body = Body::at(Position::in_cell(ivec2(x, y))).sized(0.75, 0.75);
            match letter {
                '#' => map.set(ivec2(x, y), Tile::SOLID).unwrap(),
                '@' => _ = game.spawn((body, legs.clone(), Controller::player(0))),
                '&' => _ = game.spawn((body, legs.clone(), Controller::player(1))),
                'X' => _ = game.spawn((body.ghost(), Exit)),
                'o' => _ = game.spawn((body.ghost(), Coin)),
                'k' => _ = game.spawn((body.ghost(), DoorKey)),
                'D' => _ = game.spawn((body.sized(1.0, 1.0).ghost(), Solid::default(), Door)),
                _ => {}
            }
        }
    }
    game.insert_resource(map);
    game.on_fixed(|tick| {
        let players: Vec<_> =
            tick.world.query_mut::<&Body>().with::<&Controller>().into_iter().copied().collect();
        let mut keys = tick.world.query::<(Entity, &Body)>().with::<&DoorKey>();
        for (key, body) in &mut keys {
            if players.iter().any(|player| player.bounds().overlaps(body.bounds())) {
                tick.commands.destroy(key);
                tick.world
                    .query::<Entity>()
                    .with::<&Door>()
                    .iter()
                    .for_each(|door| tick.commands.destroy(door));
            }
        }
    });
    game
}

fn all_are_out(game: &Game) -> bool {
    let mut exits = game.world().query::<&Body>().with::<&Exit>();
    let mut players = game.world().query::<&Body>().with::<&Controller>();
    players.iter().all(|player| exits.iter().any(|exit| exit.bounds().overlaps(player.bounds())))
}

fn from_the_side(picture: &str) -> Solver<'_> {
    Solver::new(|| level(picture, Platformer::default()), Solver::platformer_inputs(), all_are_out)
}

fn from_above(picture: &str) -> Solver<'_> {
    Solver::new(|| level(picture, TopDown::default()), Solver::top_down_inputs(), all_are_out)
}

fn is_exhausted(solver: &Solver<'_>) -> bool {
    matches!(solver.solve().unwrap().answer, Answer::Exhausted)
}

const HURDLES: &str = "
    ............
    ............
    .......#....
    @..#...#...X";

#[test]
fn the_replay_and_the_steps_both_reach_the_goal_and_threads_change_nothing() {
    let build = || level(HURDLES, Platformer::default());
    let reports = [1, 2, 5].map(|threads| from_the_side(HURDLES).threads(threads).solve().unwrap());
    let solution = reports[0].solution().unwrap();
    for other in &reports[1..] {
        assert_eq!(other.states, reports[0].states);
        assert!(other.solution().unwrap().steps().eq(solution.steps()));
    }
    let [mut played, mut stepped] = [build(), build()];
    assert!(!all_are_out(&played));
    played.play(solution.replay().clone()).unwrap();
    played.play_to_end().unwrap();
    solution.steps().for_each(|inputs| stepped.step(inputs));
    assert!(all_are_out(&played));
    assert_eq!((played.checksum(), played.tick_count()), (stepped.checksum(), solution.ticks()));
}

#[test]
fn a_heuristic_saves_states() {
    let leftness = |game: &Game| {
        -game
            .world()
            .query::<&Body>()
            .with::<&Controller>()
            .iter()
            .map(|body| body.position().to_vec2().x)
            .sum::<f32>()
    };
    let field = format!("{0} {0} {0} ........@.......X {0} {0} {0}", ".".repeat(17));
    let plain = from_above(&field).solve().unwrap();
    let guided = from_above(&field).heuristic(leftness).solve().unwrap();
    assert!(guided.solution().is_some() && 2 * guided.states < plain.states, "{guided:?} {plain:?}");
    from_the_side(HURDLES).heuristic(|_| f32::NAN).assert_solved();
}

#[test]
fn it_fetches_a_key_and_walks_back_over_old_ground_to_the_door() {
    from_above("k.....@.DX").assert_solved();
    assert!(is_exhausted(&from_above("k#....@.DX")));
}

#[test]
fn it_lists_the_coins_that_cannot_be_reached() {
    let walled = "o#@.o";
    let game = level(walled, TopDown::default());
    let report = Solver::new(|| level(walled, TopDown::default()), Solver::top_down_inputs(), |_| false)
        .solve()
        .unwrap();
    let cell = |coin: &Entity| game.world().get::<&Body>(*coin).unwrap().center().cell();
    assert_eq!(report.never_reached::<Coin>(&game).iter().map(cell).collect::<Vec<_>>(), [ivec2(0, 0)]);
}

#[test]
fn two_players_both_get_out() {
    let inputs = [Vec2::ZERO, Vec2::X, Vec2::NEG_X].map(|stick| Input::default().with_stick(stick));
    let solver = || {
        Solver::new(
            || level("k.@#&.DX", TopDown::default()),
            inputs,
            |game| {
                let mut players = game.world().query::<(&Body, &Controller)>();
                players
                    .iter()
                    .any(|(body, pad)| pad.player_index() == Some(1) && body.position().cell().x == 7)
            },
        )
    };
    solver().players(2).assert_solved();
    assert!(is_exhausted(&solver()));
}

#[test]
fn it_waits_for_a_door_on_a_timer_and_walks_however_slowly() {
    let build = || {
        let mut game = level("@.DX", TopDown::default().running(0.5, 0.1));
        let door = game.world().query::<Entity>().with::<&Door>().iter().next().unwrap();
        game.edit(|tick| tick.world.insert_one(door, TimeToLive::new(6.0)).unwrap());
        game
    };
    assert!(Solver::new(build, Solver::top_down_inputs(), all_are_out).assert_solved().ticks() > 360);
}

#[test]
fn it_keeps_out_of_what_it_is_told_to_avoid() {
    let is_airborne = |game: &Game| {
        game.world()
            .query::<&Body>()
            .with::<&Controller>()
            .iter()
            .any(|body| body.position().to_vec2().y < 3.5)
    };
    assert!(is_exhausted(&from_the_side(HURDLES).avoid(is_airborne)));
}

#[test]
fn a_start_in_a_wall_a_map_with_no_floor_and_no_player_at_all_have_no_way() {
    let spoiled = |spoil: fn(&mut Tick)| {
        let build = move || {
            let mut game = level(".....X @...##", Platformer::default());
            game.edit(spoil);
            game
        };
        let goal = |game: &Game| game.world().len() == 2 && all_are_out(game);
        Solver::new(build, Solver::platformer_inputs(), goal).max_states(20_000)
    };
    spoiled(|_| {}).assert_solved();
    assert!(is_exhausted(&spoiled(|tick| {
        let mut map = tick.resources.get_mut::<TileMap>();
        (0..10).for_each(|cell| map.set(ivec2(cell % 5, cell / 5), Tile::SOLID).unwrap());
    })));
    assert!(is_exhausted(&spoiled(|tick| {
        tick.resources.get_mut::<TileMap>().set_edges(Edges::OPEN);
        tick.world
            .query_mut::<&mut Body>()
            .with::<&Controller>()
            .into_iter()
            .for_each(|body| body.teleport_y(3.0));
    })));
    assert!(is_exhausted(&spoiled(|tick| {
        tick.world
            .query::<Entity>()
            .with::<&Controller>()
            .iter()
            .for_each(|hero| tick.commands.destroy(hero));
    })));
    assert!(is_exhausted(&Solver::new(|| level(HURDLES, Platformer::default()), [], all_are_out)));
}

#[test]
fn each_budget_ends_the_search_and_says_which() {
    let ending = |solver: Solver<'_>| match solver.solve().unwrap() {
        SolverReport { answer: Answer::OutOfBudget(budget), states, .. } => (budget, states),
        other => panic!("{other:?}"),
    };
    assert_eq!(ending(from_the_side(HURDLES).max_states(50)), (Budget::States, 50));
    assert_eq!(ending(from_the_side(HURDLES).max_time(Duration::ZERO)), (Budget::Time, 1));
    let short_of_memory = |threads| ending(from_the_side(HURDLES).max_memory(100_000).threads(threads));
    assert_eq!(short_of_memory(1).0, Budget::Memory);
    assert_eq!(short_of_memory(1), short_of_memory(3));
}

#[test]
fn a_search_never_holds_more_memory_than_its_budget() {
    let hall = format!("{0} {0} {0} {0} {0} {0} @{1}", ".".repeat(300), "o".repeat(299));
    let budget = 4 << 20;
    let solver = Solver::new(|| level(&hall, Platformer::default()), Solver::platformer_inputs(), |_| false);
    let solver = solver.threads(1).max_memory(budget);
    let mut answer = None;
    let used = allocation_counter::measure(|| answer = Some(solver.solve().unwrap().answer));
    assert!(matches!(answer, Some(Answer::OutOfBudget(Budget::Memory))));
    assert!((budget / 4..budget).contains(&(used.bytes_max as usize)), "{used:?}");
}

/// A lock with no bodies: jump doubles the number, and fire adds one, in a ring of 16.
fn lock() -> Game {
    let mut game = Game::new(());
    game.register::<u32>().spawn((0_u32, Controller::player(0)));
    game.on_fixed(|tick| {
        for (number, pad) in tick.world.query_mut::<(&mut u32, &Controller)>() {
            *number = (*number << u32::from(pad.pressed(Button::Jump))) % 16;
            *number = (*number + u32::from(pad.pressed(Button::Fire))) % 16;
        }
    });
    game
}

fn number(game: &Game) -> u32 {
    game.world().query::<&u32>().iter().sum()
}

#[test]
fn a_game_with_no_bodies_is_searched_by_its_whole_state_or_by_its_own_key() {
    let inputs = [
        Input::default(),
        Input::default().with(Button::Jump, true),
        Input::default().with(Button::Fire, true),
    ];
    Solver::new(lock, inputs, |game| number(game) == 13).assert_solved();
    assert!(is_exhausted(&Solver::new(lock, inputs, |game| number(game) == 16)));
    assert!(is_exhausted(&Solver::new(lock, inputs, |game| number(game) == 13).key(|game| number(game) > 0)));
    assert_eq!(Solver::new(lock, inputs, |game| number(game) == 0).assert_solved().ticks(), 0);
}

#[test]
fn progress_that_only_the_game_knows_is_found_once_it_is_told_apart() {
    let build = || {
        let mut game = level("...@...X", TopDown::default());
        game.register::<bool>().insert_resource(false);
        game.on_fixed(|tick| {
            let is_at_the_lever =
                tick.world.query_mut::<&Body>().into_iter().any(|body| body.position().cell().x == 0);
            *tick.resources.get_mut::<bool>() |= is_at_the_lever;
        });
        game
    };
    let is_pulled = |game: &Game| *game.resources().get::<bool>();
    let solver =
        || Solver::new(build, Solver::top_down_inputs(), |game| is_pulled(game) && all_are_out(game));
    assert!(is_exhausted(&solver()));
    solver().tell_apart_by(is_pulled).assert_solved();
}

#[test]
fn a_game_that_cannot_be_searched_says_why() {
    struct Unregistered;
    let build = || {
        let mut game = lock();
        game.spawn((Unregistered,));
        game
    };
    assert!(matches!(Solver::new(build, [], |_| false).solve(), Err(SolverError::Snapshot(_))));
    assert!(matches!(from_the_side(HURDLES).players(8).solve(), Err(SolverError::TooManyInputs(_))));

    // The first game that is built, which is the one that checks the way, has a wind that the others lack.
    let built = AtomicU32::new(0);
    let build = || {
        let mut game = level("@....X", TopDown::default());
        let wind = if built.fetch_add(1, Ordering::Relaxed) == 0 { vec2(-5.0, 0.0) } else { Vec2::ZERO };
        game.on_fixed(move |tick| {
            tick.world
                .query_mut::<&mut Body>()
                .with::<&Controller>()
                .into_iter()
                .for_each(|body| body.bump(wind))
        });
        game
    };
    let outcome = Solver::new(build, Solver::top_down_inputs(), all_are_out).solve();
    assert!(matches!(outcome, Err(SolverError::NotDeterministic)), "{outcome:?}");
}
