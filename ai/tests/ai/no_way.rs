//! Bad input gives a plain "no way".

use glam::{IVec2, Vec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ai::*;
use quadrille_ecs::{Brain, Controller, Game, Input, Observation, TickRate};
use quadrille_physics::*;
use serde::Serialize;

use crate::support::*;

fn route_finder() -> RouteFinder {
    RouteFinder::new(small_body(Position::default()), Platformer::default(), TickRate::HZ_60)
}

/// Both finders say so at once, and both kinds of follower within half a second.
#[track_caller]
fn assert_no_way(map: &TileMap, from: Position, to: Position) {
    assert_eq!(PathFinder::new(Vec2::splat(0.75)).find(map, from, to), None);
    assert_eq!(route_finder().find(map, from, to), None);
    let mut game = game_on(map.clone());
    let feet = from + vec2(0.0, 0.375);
    let both = [game.spawn(walker(feet, GoTo::new(to))), game.spawn(jumper(feet, GoTo::new(to)))];
    (0..30).for_each(|_| game.tick());
    assert_eq!(both.map(|entity| navigator(&game, entity).has_no_way()), [true; 2]);
}

const CELLS: Sketch = Sketch(
    "....#..#######
     ....#..#######
     a...#.b#######
     ##############
     ##############
     ##############
     ##############",
);

#[test]
fn a_goal_behind_a_wall_in_one_or_outside_the_map() {
    let outside = [[-3.0, 1.0], [1e9, -1e9], [f64::NAN, f64::INFINITY]].map(|[x, y]| Position::new(x, y));
    for goal in [CELLS.middle('b'), Position::new(10.5, 3.5)].into_iter().chain(outside) {
        assert_no_way(&CELLS.map(), CELLS.middle('a'), goal);
    }
}

#[test]
fn a_start_inside_a_wall_or_outside_the_map() {
    for start in [Position::new(10.5, 4.5), Position::new(-50.0, 1.5), Position::new(1e9, 1e9)] {
        assert_no_way(&CELLS.map(), start, CELLS.middle('a'));
    }
}

/// Charting all of its floors would take far too long.
#[test]
fn a_sealed_room_in_a_huge_map() {
    let mut map = TileMap::new(2048, 2048).unwrap();
    let floors = (2..2048).step_by(3).flat_map(|y| (0..2048).filter(|x| x % 8 < 5).map(move |x| ivec2(x, y)));
    floors.for_each(|cell| map.set(cell, Tile::SOLID).unwrap());
    let goal = ivec2(1002, 1000);
    let around = (0..9).map(|at| ivec2(at % 3 - 1, at / 3 - 1)).filter(|step| *step != IVec2::ZERO);
    around.for_each(|step| map.set(goal + step, Tile::SOLID).unwrap());
    assert_no_way(&map, Position::new(2.5, 1.5), middle_of(goal));
}

#[test]
fn a_map_with_no_floor_no_cells_or_no_map() {
    let mut open = TileMap::new(20, 200).unwrap();
    open.set_edges(Edges::OPEN);
    let (from, to) = (Position::new(2.5, 2.5), Position::new(9.5, 2.5));
    assert_eq!(route_finder().find(&TileMap::default(), from, to), None);
    assert_eq!(route_finder().find(&open, from, to), None);
    assert_eq!(PathFinder::new(Vec2::ONE).find(&TileMap::default(), from, to), None);
    for mut game in [game_on(open), game_on(TileMap::default()), Game::new(())] {
        let entity = game.add_brain::<GoTo>().spawn(jumper(from, GoTo::new(to)));
        for _ in 0..60 {
            game.tick();
            assert!(navigator(&game, entity).has_no_way());
        }
    }
}

#[test]
fn a_stale_entity() {
    #[derive(Clone, Debug, Serialize)]
    struct Steers(Entity, Navigator);

    impl Brain for Steers {
        fn think(&mut self, _: Entity, seen: &Observation<'_>) -> Input {
            self.1.go_to(CELLS.middle('a'), self.0, seen)
        }
    }

    let mut game = CELLS.game();
    let gone = game.spawn((small_body(CELLS.feet('a') + vec2(2.0, 0.0)),));
    game.edit(|tick| tick.commands.destroy(gone));
    game.tick();
    // This one may take its id.
    game.spawn((small_body(CELLS.feet('a') + vec2(3.0, 0.0)),));
    let steers =
        game.add_brain::<Steers>().spawn(walker(CELLS.feet('a'), Steers(gone, Navigator::default())));
    let chaser = game.spawn(walker(CELLS.feet('a'), Chase::entity(gone)));
    let coward = game.spawn(walker(CELLS.feet('a'), Flee::entity(gone)));
    (0..20).for_each(|_| game.tick());
    assert!(game.world().get::<&Steers>(steers).unwrap().1.has_no_way());
    let chase = game.world().get::<&Chase>(chaser).unwrap();
    assert!(chase.navigator().has_no_way() && chase.target().is_none());
    assert_eq!([steers, chaser, coward].map(|entity| body(&game, entity).position()), [CELLS.feet('a'); 3]);
}

#[test]
fn absurd_settings_leave_every_body_in_its_room() {
    for odd in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e-9, 1e30] {
        let mut game = CELLS.game();
        let (feet, goal) = (CELLS.feet('a') + Vec2::X, CELLS.middle('b'));
        assert_eq!(PathFinder::new(Vec2::splat(odd)).find(&CELLS.map(), CELLS.middle('a'), goal), None);
        game.spawn((small_body(feet), Controller::player(0)));
        game.spawn(jumper(feet, Chase::players().within(odd).stopping_at(odd)));
        game.spawn(jumper(feet, Flee::players().within(odd)));
        game.spawn(walker(feet, Wander::within(odd).pausing(odd)));
        game.spawn(walker(feet, Patrol::between([]).pausing(odd)));
        game.spawn((
            small_body(feet),
            TopDown::default().running(odd, odd),
            Controller::default(),
            GoTo::new(goal),
        ));
        let usual = Platformer::default();
        for legs in
            [usual.running(odd, odd), usual.jumping(odd, odd), usual.wall_jumping(odd, odd).climbing(odd)]
        {
            game.spawn((small_body(feet), legs, Controller::default(), GoTo::new(goal)));
            game.spawn((small_body(feet), legs, Controller::default(), Patrol::default()));
        }
        (0..40).for_each(|_| game.tick());
        assert!(game.world().query::<&Body>().iter().all(|body| body.center().cell().x < 4), "{odd}");
    }
}
