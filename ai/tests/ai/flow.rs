use glam::{IVec2, Vec2, ivec2, vec2};
use quadrille_ai::FlowField;
use quadrille_ecs::{Controller, Game, Input, Rng, check_frame_rates, check_replay, check_rollback};
use quadrille_physics::*;

const SIDE: i32 = 20;
pub(crate) const MUD: u8 = 4;

fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|at| ivec2(at % SIDE, at / SIDE))
}

pub(crate) fn index(cell: IVec2) -> usize {
    (cell.y * SIDE + cell.x) as usize
}

pub(crate) fn random_cell(rng: &mut Rng) -> IVec2 {
    ivec2(rng.int(0..SIDE), rng.int(0..SIDE))
}

pub(crate) fn random_map(rng: &mut Rng, walls: f32) -> TileMap {
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap();
    for cell in cells() {
        if rng.chance(walls) {
            map.set(cell, *rng.pick(&[Tile::SOLID, Tile::SOLID, Tile::EMPTY.tagged("lava")]).unwrap())
                .unwrap();
        } else if rng.chance(0.2) {
            map.set(cell, Tile::EMPTY.tagged("mud")).unwrap();
        }
    }
    map
}

fn field(span: i32) -> FlowField {
    FlowField::new(Vec2::splat(span as f32 - 0.25)).cost("mud", MUD).cost("lava", 0)
}

/// Of the block of cells from this one on.
pub(crate) fn center(cell: IVec2, span: i32) -> Position {
    (cell.as_vec2() + span as f32 / 2.0).into()
}

/// `None` where the body does not fit.
pub(crate) fn cost(map: &TileMap, cell: IVec2, span: i32) -> Option<f32> {
    let tiles = (0..span * span).map(|at| map.get(cell + ivec2(at % span, at / span)));
    tiles.into_iter().try_fold(1.0, |cost, tile| match tile {
        _ if tile == Tile::SOLID || tile.is("lava") => None,
        _ if tile.is("mud") => Some(MUD.into()),
        _ => Some(cost),
    })
}

/// Improves every cell from its neighbors until nothing changes.
pub(crate) fn brute_force(map: &TileMap, goals: &[IVec2], span: i32) -> Vec<f32> {
    let fits = |cell| cost(map, cell, span).is_some();
    let mut distances = vec![f32::INFINITY; cells().count()];
    goals.iter().for_each(|goal| distances[index(*goal)] = 0.0);
    let steps: Vec<_> = (0..9).map(|at| ivec2(at % 3 - 1, at / 3 - 1)).collect();
    loop {
        let before = distances.clone();
        for cell in cells().filter(|cell| fits(*cell)) {
            for step in steps.iter().filter(|step| {
                [IVec2::X, IVec2::Y, IVec2::ONE].iter().all(|axes| fits(cell + **step * *axes))
            }) {
                let length = if step.x * step.y == 0 { 1.0 } else { 1.4 };
                let by_there =
                    distances[index(cell + *step)] + length * cost(map, cell + *step, span).unwrap();
                distances[index(cell)] = distances[index(cell)].min(by_there);
            }
        }
        if before == distances {
            return distances;
        }
    }
}

fn assert_shortest(field: &FlowField, map: &TileMap, goals: &[IVec2], span: i32) {
    for (cell, expected) in
        cells().zip(brute_force(map, goals, span)).filter(|(cell, _)| cost(map, *cell, span).is_some())
    {
        let found = field.distance(center(cell, span)).unwrap_or(f32::INFINITY);
        assert!(found == expected || (found - expected).abs() < 1e-3, "{found} at {cell}, not {expected}");
        assert_eq!(field.direction(center(cell, span)).is_some(), expected.is_finite());
    }
}

fn random_goals(rng: &mut Rng, map: &TileMap, span: i32) -> Vec<IVec2> {
    let count = rng.int(1..4) as usize;
    std::iter::repeat_with(|| random_cell(rng))
        .filter(|cell| cost(map, *cell, span).is_some())
        .take(count)
        .collect()
}

#[test]
fn distances_are_the_shortest_and_follow_edits_and_goals_a_part_at_a_time() {
    for seed in 0..12 {
        let rng = &mut Rng::new(seed);
        let span = 1 + seed as i32 % 2;
        let mut map = random_map(rng, 0.25 / (span * span) as f32);
        let mut field = field(span).cells_per_update(64);
        let goals = random_goals(rng, &map, span);
        field.update(&map, goals.iter().map(|goal| center(*goal, span)));
        assert_shortest(&field, &map, &goals, span);

        // Edits come in the middle of the work, and one of them is undone.
        let old_map = map.clone();
        let flicker = random_cell(rng);
        for round in 0..5 {
            map.set(random_cell(rng), Tile::SOLID).unwrap();
            map.set(flicker, if round == 1 { Tile::SOLID } else { old_map.get(flicker) }).unwrap();
            field.update(&map, [center(random_cell(rng), span)]);
            if round == 0 {
                assert_shortest(&field, &old_map, &goals, span);
            }
        }
        let goals = random_goals(rng, &map, span);
        (0..40).for_each(|_| field.update(&map, goals.iter().map(|goal| center(*goal, span))));
        assert_shortest(&field, &map, &goals, span);
    }
}

/// A walker in every cell from which the goal can be reached.
fn chase(seed: u64, span: i32) -> (Game, Position) {
    let rng = &mut Rng::new(seed);
    let map = random_map(rng, 0.25 / (span * span) as f32);
    let goal = center(random_goals(rng, &map, span)[0], span);
    let mut field = field(span).cells_per_update(64);
    field.update(&map, [goal]);
    let mut game = Game::new(map.clone());
    for start in cells().filter(|cell| cost(&map, *cell, span).is_some()).map(|cell| center(cell, span)) {
        if field.distance(start).is_some() {
            let side = span as f32 - 0.25;
            game.spawn((
                Body::at(start).sized(side, side).pivot(0.5, 0.5),
                TopDown::default(),
                Controller::default(),
            ));
        }
    }
    game.insert_resource(field).register_saved::<FlowField>("field");
    game.on_fixed(|tick| {
        tick.for_each_parallel_with::<(&Body, &mut Controller), FlowField>(|(body, pad), field, _| {
            pad.set(Input::default().with_stick(field.steer(body)));
        });
    });
    (game, goal)
}

#[test]
fn every_body_that_follows_the_field_arrives() {
    let mut arrived = 0;
    for seed in 0..8 {
        let (mut game, goal) = chase(seed, 1 + seed as i32 % 2);
        (0..700).for_each(|_| game.tick());
        for body in &mut game.world().query::<&Body>() {
            assert!((body.center() - goal).length() < 1.0, "seed {seed}: {body:?} is not at {goal:?}");
            arrived += 1;
        }
    }
    assert!(arrived > 1000, "{arrived}");
}

#[test]
fn it_is_exact_under_rollback_and_saves_while_the_goal_moves_and_the_map_changes() {
    let build: fn() -> Game = || {
        let (mut game, _) = chase(2, 1);
        game.on_fixed(|tick| {
            if tick.rng.chance(0.1) {
                tick.resources.get_mut::<TileMap>().set(random_cell(&mut tick.rng), Tile::EMPTY).unwrap();
            }
            let goal = Position::new((tick.number() / 5) as f64, 10.5);
            tick.resources.get_mut::<FlowField>().update(&tick.resources.get(), [goal]);
        });
        game
    };
    let checksums = [check_frame_rates, check_replay, check_rollback].map(|check| check(build, 60).unwrap());
    assert_eq!(checksums, [checksums[0]; 3]);

    for saved_at in [0, 13, 22, 31] {
        let mut game = build();
        (0..saved_at).for_each(|_| game.tick());
        let mut loaded = build();
        loaded.load(&game.save().unwrap()).unwrap();
        (saved_at..60).for_each(|_| loaded.tick());
        assert_eq!(loaded.checksum().unwrap(), checksums[0], "saved at tick {saved_at}");
    }
}

#[test]
fn absurd_input_gives_no_way() {
    let inside = Position::new(1.5, 1.5);
    let map = TileMap::new(4, 4).unwrap();
    let mut field = FlowField::new(Vec2::NAN).cells_per_update(0);
    assert_eq!(field.direction(inside), None, "before any update");
    field.update(&TileMap::default(), [inside]);
    assert_eq!(field.direction(inside), None, "on a map with no cells");
    field.update(&map, [Position::new(-1.0, 1e12)]);
    assert_eq!((field.direction(inside), field.distance(inside)), (None, None), "with the goal outside");
    (0..3).for_each(|_| field.update(&map, [inside]));
    assert_eq!((field.direction(inside), field.direction(Position::new(9.0, 1.0))), (Some(Vec2::ZERO), None));
    assert_eq!(field.direction(Position::new(1.25, 1.5)), Some(vec2(1.0, 0.0)));

    let mut giant = FlowField::new(Vec2::INFINITY);
    giant.update(&map, [inside]);
    assert_eq!(giant.direction(inside), None);
}
