//! Chasing, fleeing, patrolling and wandering.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use hecs::Entity;
use quadrille_ai::*;
use quadrille_ecs::*;
use quadrille_physics::{navigation::DebugLine, *};

use crate::support::*;

/// It can be played from the side and from above.
const YARD: Sketch = Sketch(
    "........................
     ........................
     ...................c....
     ..........----...H####..
     .................H......
     .......##........H......
     a......##....d...H.....b
     ########################",
);

/// One of the two ways to move.
fn spawn(game: &mut Game, jumps: bool, feet: Position, brain: impl Brain) -> Entity {
    if jumps { game.spawn(jumper(feet, brain)) } else { game.spawn(walker(feet, brain)) }
}

fn spawn_player(game: &mut Game, player: usize, feet: Position) -> Entity {
    game.spawn((small_body(feet), Platformer::default(), Controller::player(player)))
}

fn gap(game: &Game, a: Entity, b: Entity) -> f32 {
    (body(game, a).center() - body(game, b).center()).length()
}

/// The least and the most x that it has in so many ticks.
fn beat(game: &mut Game, entity: Entity, ticks: u32) -> [f32; 2] {
    (0..ticks).fold([f32::MAX, f32::MIN], |[least, most], _| {
        game.tick();
        let x = body(game, entity).position().to_vec2().x;
        [least.min(x), most.max(x)]
    })
}

#[test]
fn a_chaser_catches_the_nearest_player_and_then_the_other() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let (far, near) =
            (spawn_player(&mut game, 0, YARD.feet('c')), spawn_player(&mut game, 1, YARD.feet('d')));
        let chaser = spawn(&mut game, jumps, YARD.feet('a'), Chase::players());
        for player in [near, far] {
            assert!(run_until(&mut game, 300, |game| gap(game, chaser, player) < 0.3), "{jumps}");
            assert_eq!(game.world().get::<&Chase>(chaser).unwrap().target(), Some(player));
            game.edit(|tick| tick.commands.destroy(player));
        }
    }
}

#[test]
fn a_chaser_catches_one_that_never_stops_running_and_jumping() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let rounds = Patrol::between(['c', 'b', 'd'].map(|mark| YARD.middle(mark)));
        let hare = game.spawn(jumper(YARD.feet('d'), rounds));
        let chaser = spawn(&mut game, jumps, YARD.feet('a'), Chase::entity(hare));
        assert!(run_until(&mut game, 900, |game| gap(game, chaser, hare) < 0.75), "{jumps}");
    }
}

#[test]
fn a_chaser_waits_until_its_quarry_is_near_and_keeps_its_distance() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let player = spawn_player(&mut game, 0, YARD.feet('b'));
        let chaser = spawn(&mut game, jumps, YARD.feet('d'), Chase::players().within(8.0).stopping_at(3.0));
        assert_eq!(beat(&mut game, chaser, 60), [13.5; 2]);
        change_body(&mut game, player, |body| body.set_position(YARD.feet('b') - vec2(3.0, 0.0)));
        (0..120).for_each(|_| game.tick());
        assert!((2.0..3.0).contains(&gap(&game, chaser, player)), "{jumps}");
    }
}

#[test]
fn one_that_flees_gets_clear_and_then_rests() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let player = spawn_player(&mut game, 0, YARD.feet('d') + Vec2::X);
        let coward = spawn(&mut game, jumps, YARD.feet('d'), Flee::players().within(9.0));
        (0..300).for_each(|_| game.tick());
        assert!(gap(&game, coward, player) >= 9.0, "{jumps}");
        let [least, most] = beat(&mut game, coward, 60);
        assert_eq!(least, most);
    }
}

#[test]
fn a_patrol_turns_at_walls_ledges_and_spikes() {
    let sketch = Sketch(
        "..a.........
         .####.......
         .....#.b..^.
         ############",
    );
    for (jumps, mark, ends) in [(true, 'a', [1.5, 4.5]), (true, 'b', [6.5, 9.5]), (false, 'b', [6.5, 9.5])] {
        let mut game = sketch.game();
        let guard = spawn(&mut game, jumps, sketch.feet(mark), Patrol::default().cost("spikes", 0));
        for _ in 0..2 {
            let beat = beat(&mut game, guard, 150);
            assert!(Vec2::from(beat).abs_diff_eq(ends.into(), 0.3), "{jumps} {mark}: {beat:?}");
        }
    }
}

#[test]
fn a_patrol_visits_its_posts_in_turn_pauses_at_each_and_skips_one_in_a_wall() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let posts = [YARD.middle('c'), Position::new(7.5, 6.5), YARD.middle('a'), YARD.middle('b')];
        let guard = spawn(&mut game, jumps, YARD.feet('d'), Patrol::between(posts).pausing(0.5));
        for mark in ['c', 'a', 'b', 'c'] {
            let mut stayed = 0;
            let has_paused = run_until(&mut game, 600, |game| {
                let is_there = (body(game, guard).center() - YARD.middle(mark)).length() < 0.5;
                stayed = if is_there { stayed + 1 } else { 0 };
                stayed == 30
            });
            assert!(has_paused, "{jumps} {mark}");
            assert!(!game.world().get::<&Patrol>(guard).unwrap().navigator().has_no_way());
        }
    }
}

#[test]
fn wanderers_go_their_own_ways_near_home() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let both =
            [(); 2].map(|()| spawn(&mut game, jumps, YARD.feet('d'), Wander::within(3.0).pausing(0.2)));
        let mut columns = BTreeSet::new();
        let mut ticks_apart = 0;
        for _ in 0..900 {
            game.tick();
            columns.insert(body(&game, both[0]).center().cell().x);
            ticks_apart += u32::from(gap(&game, both[0], both[1]) > 1.0);
        }
        assert!(columns.len() >= 4 && columns.iter().all(|x| (10..=16).contains(x)), "{jumps}: {columns:?}");
        assert!(ticks_apart > 200, "{jumps}: {ticks_apart}");
    }
}

#[test]
fn chasers_wanderers_and_those_that_flee_get_where_they_are_going_and_keep_off_spikes() {
    let sketch = Sketch("............ ............ ............ ............ a.b..^^....c ############");
    for jumps in [false, true] {
        let mut game = sketch.game();
        spawn_player(&mut game, 0, sketch.feet('a'));
        let chaser = spawn(&mut game, jumps, sketch.feet('c'), Chase::players().cost("spikes", 0));
        let coward =
            spawn(&mut game, jumps, sketch.feet('b'), Flee::players().within(20.0).cost("spikes", 0));
        let wanderer =
            spawn(&mut game, jumps, sketch.feet('b'), Wander::within(9.0).pausing(0.0).cost("spikes", 0));
        let mut has_arrived = [false; 3];
        for _ in 0..600 {
            game.tick();
            assert_eq!([chaser, coward, wanderer].map(|entity| touches(&game, entity, "spikes")), [false; 3]);
            has_arrived[0] |= game.world().get::<&Chase>(chaser).unwrap().navigator().has_arrived();
            has_arrived[1] |= game.world().get::<&Flee>(coward).unwrap().navigator().has_arrived();
            has_arrived[2] |= game.world().get::<&Wander>(wanderer).unwrap().navigator().has_arrived();
        }
        assert_eq!(has_arrived, [true; 3], "{jumps}");
        assert!(gap(&game, chaser, coward) > 10.0, "{jumps}");
    }
}

/// Every brain with both kinds of legs, two players, a lift and a door that opens and shuts.
fn menagerie() -> Game {
    let mut game = YARD.game();
    let hero = spawn_player(&mut game, 0, YARD.feet('c'));
    spawn_player(&mut game, 1, YARD.feet('b'));
    game.spawn((
        Body::at(YARD.feet('d') - vec2(3.0, 1.0)).sized(2.0, 0.5).moving(vec2(0.2, -0.3)),
        Solid::default(),
    ));
    for jumps in [false, true] {
        spawn(&mut game, jumps, YARD.feet('a'), Chase::players());
        spawn(&mut game, jumps, YARD.feet('b'), Flee::entity(hero));
        spawn(&mut game, jumps, YARD.feet('d'), Patrol::default());
        spawn(&mut game, jumps, YARD.feet('d'), Patrol::between([YARD.middle('a'), YARD.middle('c')]));
        spawn(&mut game, jumps, YARD.feet('d'), Wander::within(5.0).pausing(0.1));
    }
    game.on_fixed(|tick| {
        let door = if tick.number() % 80 < 40 { Tile::EMPTY } else { Tile::SOLID };
        tick.resources.get_mut::<TileMap>().set(glam::ivec2(7, 4), door).unwrap();
    });
    game
}

#[test]
fn all_of_them_pass_the_three_checks() {
    let checksum = check_frame_rates(menagerie, 150).unwrap();
    assert_eq!(check_replay(menagerie, 150).unwrap(), checksum);
    assert_eq!(check_rollback(menagerie, 150).unwrap(), checksum);
}

#[test]
fn a_save_at_any_moment_plays_on_alike_on_a_thread_that_has_searched_nothing() {
    let mut game = menagerie();
    for _ in 0..6 {
        let save = game.save().unwrap();
        let play_on = |game: &mut Game| {
            (0..37).for_each(|_| game.tick());
            game.checksum().unwrap()
        };
        let elsewhere = std::thread::spawn(move || {
            let mut game = menagerie();
            game.load(&save).unwrap();
            play_on(&mut game)
        });
        assert_eq!(play_on(&mut game), elsewhere.join().unwrap());
    }
}

#[test]
fn a_chaser_that_was_possessed_goes_on_from_where_it_was_left() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        let hero = spawn_player(&mut game, 0, YARD.feet('c'));
        let chaser = spawn(&mut game, jumps, YARD.feet('d'), Chase::players());
        (0..30).for_each(|_| game.tick());
        game.request(Possess::new(0, chaser));
        (0..60).for_each(|_| game.step(&[Input::default().with_stick(Vec2::NEG_X)]));
        assert!(gap(&game, chaser, hero) > 7.0);
        game.request(Possess::release(0));
        assert!(run_until(&mut game, 300, |game| gap(game, chaser, hero) < 0.3), "{jumps}");
    }
}

#[test]
fn a_ready_brain_can_play_for_a_player() {
    let mut game = YARD.game();
    let hero = spawn_player(&mut game, 0, YARD.feet('a'));
    let coin = game.spawn((small_body(YARD.feet('c')),));
    game.inputs().set(0, Autopilot(Chase::entity(coin)));
    assert!(run_until(&mut game, 400, |game| gap(game, hero, coin) < 0.3));
}

fn lines(game: &Game) -> Vec<DebugLine> {
    DebugLine::all(game, Bounds::new(Position::default(), vec2(24.0, 8.0)))
}

#[test]
fn the_overlay_gets_an_unbroken_line_from_the_body_to_its_goal() {
    for jumps in [false, true] {
        let mut game = YARD.game();
        game.add(Navigator::shown(|brain: &GoTo| &brain.navigator));
        let entity = spawn(&mut game, jumps, YARD.feet('a'), GoTo::new(YARD.middle('c')));
        (0..45).for_each(|_| game.tick());
        let lines = lines(&game);
        assert!((lines[0].from - body(&game, entity).center()).length() < 1e-3);
        assert!((lines[lines.len() - 1].to - YARD.middle('c')).length() < 0.2);
        let map = YARD.map();
        assert!(lines.array_windows().all(|[a, b]| a.to == b.from && map.has_line_of_sight(a.from, a.to)));
    }
}

#[test]
fn the_overlay_gets_an_arrow_for_each_cell_of_a_flow_field() {
    let corridor = Sketch("...b#.");
    let mut game = corridor.game();
    let mut field = FlowField::new(Vec2::ONE);
    field.update(&corridor.map(), [corridor.middle('b')]);
    game.add(field.clone()).add(field);
    let shafts = lines(&game).into_iter().filter(|line| (line.to - line.from).y == 0.0);
    let arrows: Vec<_> = shafts.map(|line| (line.to.cell().x, (line.to - line.from).x > 0.0)).collect();
    assert_eq!(arrows, [(0, true), (1, true), (2, true)]);
}
