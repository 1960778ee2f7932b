//! Paths, as seen from above.

use glam::{IVec2, Vec2, ivec2, vec2};
use quadrille_ai::PathFinder;
use quadrille_ecs::{Controller, Rng};
use quadrille_physics::*;

use crate::{
    flow::{MUD, brute_force, center, cost, index, random_cell, random_map},
    support::*,
};

fn size(span: i32) -> Vec2 {
    Vec2::splat(span as f32 - 0.25)
}

fn finder(span: i32) -> PathFinder {
    PathFinder::new(size(span)).cost("mud", MUD).cost("lava", 0)
}

fn length(points: &[Position]) -> f32 {
    points.array_windows().map(|&[from, to]| (to - from).length()).sum()
}

/// The boxes that a body has along a path, a twentieth of a line apart.
fn boxes_along(points: &[Position], size: Vec2) -> impl Iterator<Item = Bounds> {
    let line =
        |&[from, to]: &[Position; 2]| (0..=20).map(move |step| from + (to - from) * step as f32 / 20.0);
    points.array_windows().flat_map(line).map(move |center| Bounds::around(center, size))
}

#[test]
fn on_random_maps_that_change_a_path_is_as_cheap_as_brute_force_finds_and_the_body_fits_along_it() {
    let (mut found, mut refused) = (0, 0);
    for seed in 0..30 {
        let mut rng = Rng::new(seed);
        let span = 1 + seed as i32 % 3;
        let mut map = random_map(&mut rng, [0.3, 0.08, 0.03][span as usize - 1]);
        for _ in 0..3 {
            let open = |rng: &mut Rng, map: &TileMap| {
                std::iter::repeat_with(|| random_cell(rng))
                    .find(|cell| cost(map, *cell, span).is_some())
                    .unwrap()
            };
            let goal = open(&mut rng, &map);
            let distances = brute_force(&map, &[goal], span);
            for _ in 0..20 {
                let start = open(&mut rng, &map);
                let (from, to) = (center(start, span), center(goal, span));
                let Some(path) = finder(span).find(&map, from, to) else {
                    assert!(distances[index(start)].is_infinite(), "seed {seed}, {start} to {goal}");
                    refused += 1;
                    continue;
                };
                found += 1;
                let points = path.points();
                assert!(
                    (path.cost() - distances[index(start)]).abs() < 1e-3,
                    "seed {seed}, {start} to {goal}"
                );
                assert_eq!((points[0], points[points.len() - 1]), (from, to));
                // A diagonal step counts as 1.4, which is a little short.
                assert!(length(points) <= path.cost() * 1.011, "seed {seed}: {path:?}");
                for bounds in boxes_along(points, size(span)) {
                    let is_safe = map.tiles_in(bounds).all(|(_, tile)| !tile.is("lava"));
                    assert!(map.fits(bounds) && is_safe, "seed {seed}: {path:?}");
                }
            }
            for tile in [Tile::SOLID, Tile::EMPTY, Tile::EMPTY.tagged("mud")].repeat(3) {
                map.set(random_cell(&mut rng), tile).unwrap();
            }
        }
    }
    assert!(found > 1000 && refused > 100, "{found} and {refused}");
}

#[test]
fn open_ground_is_crossed_in_one_line_and_mud_only_where_that_is_cheaper() {
    let sketch = Sketch(
        "...........
         .....~.....
         a....~....b
         .....~....c",
    );
    let [a, b, c] = ['a', 'b', 'c'].map(|mark| sketch.middle(mark));
    let map = sketch.map();
    assert_eq!(PathFinder::new(size(1)).find(&map, a, c).unwrap().points(), [a, c]);
    let wades = |cost| {
        let path = PathFinder::new(size(1)).cost("mud", cost).find(&map, a, b).unwrap();
        let is_deep_in =
            |center: Position| map.get(center.cell()).is("mud") && (center.ratio().x - 0.5).abs() < 0.25;
        boxes_along(path.points(), Vec2::ZERO).any(|bounds| is_deep_in(bounds.min()))
    };
    assert_eq!([2, 3, 0].map(wades), [true, false, false]);
}

#[test]
fn a_one_way_floor_is_crossed_only_upward() {
    let sketch = Sketch(".a. #-# .b.");
    let [a, b] = ['a', 'b'].map(|mark| sketch.middle(mark));
    assert!(finder(1).find(&sketch.map(), a, b).is_none());
    let mut game = sketch.game();
    let climber = game.spawn(walker(sketch.feet('b'), GoTo::new(a)));
    assert_arrives(&mut game, climber, 90);
}

#[test]
fn on_random_maps_walkers_of_every_size_and_gait_reach_the_end_of_their_paths() {
    let gaits =
        [TopDown::default(), TopDown::default().running(14.0, 0.0), TopDown::default().running(5.0, 0.4)];
    let mut walked = 0;
    for seed in 0..18 {
        let mut rng = Rng::new(seed);
        let span = 1 + seed as i32 % 2;
        let map = random_map(&mut rng, [0.25, 0.06][span as usize - 1]);
        let mut game = game_on(map.clone());
        let mut underway = Vec::new();
        for _ in 0..20 {
            let [from, to] = [(); 2].map(|()| center(random_cell(&mut rng), span));
            let Some(path) =
                finder(span).find(&map, from, to).filter(|_| map.fits(Bounds::around(from, size(span))))
            else {
                continue;
            };
            let body = Body::at(path.points()[0]).pivot(0.5, 0.5).sized(size(span).x, size(span).y);
            let mut brain = GoTo::new(to);
            brain.navigator = brain.navigator.cost("lava", 0);
            let walker = game.spawn((body, gaits[seed as usize % 3], Controller::default(), brain));
            underway.push((walker, *path.points().last().unwrap()));
        }
        walked += underway.len();
        run_until(&mut game, 1500, |game| {
            underway.retain(|(walker, end)| {
                !navigator(game, *walker).has_arrived()
                    || (body(game, *walker).center() - *end).length() > 0.2
            });
            underway.is_empty()
        });
        let stuck: Vec<_> =
            underway.iter().map(|(walker, _)| (body(&game, *walker), navigator(&game, *walker))).collect();
        assert!(stuck.is_empty(), "seed {seed}: {stuck:?}");
    }
    assert!(walked > 150, "{walked}");
}

const TWO_DOORS: Sketch = Sketch(
    "a.....#......
     ......d.....b
     ......#......
     ......#......
     ......e......",
);

#[test]
fn a_walker_takes_the_other_door_when_one_shuts_and_waits_for_one_to_open() {
    let mut game = TWO_DOORS.game();
    let walker = game.spawn(walker(TWO_DOORS.feet('a'), GoTo::new(TWO_DOORS.middle('b'))));
    (0..20).for_each(|_| game.tick());
    set_tile(&mut game, TWO_DOORS.cell('d'), Tile::SOLID);
    assert!(run_until(&mut game, 90, |game| body(game, walker).center().cell().y == 3));
    set_tile(&mut game, TWO_DOORS.cell('e'), Tile::SOLID);
    assert!(run_until(&mut game, 30, |game| navigator(game, walker).has_no_way()));
    (0..90).for_each(|_| game.tick());
    assert_eq!(body(&game, walker).center().cell(), TWO_DOORS.cell('d') - IVec2::X, "as near as it can");
    set_tile(&mut game, ivec2(6, 3), Tile::EMPTY);
    assert_arrives(&mut game, walker, 180);
}

#[test]
fn a_walker_that_is_thrown_behind_a_wall_finds_its_way_from_there() {
    let mut game = TWO_DOORS.game();
    let walker = game.spawn(walker(TWO_DOORS.feet('a'), GoTo::new(TWO_DOORS.middle('b'))));
    assert!(run_until(&mut game, 120, |game| body(game, walker).center().cell().x == 8));
    change_body(&mut game, walker, |body| body.set_position(TWO_DOORS.feet('e') - vec2(1.0, 1.0)));
    assert_arrives(&mut game, walker, 200);
}
