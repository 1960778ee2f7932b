//! Small games that between them use each part of the physics. They use only the first release's API, and their rules
//! never change: the replays beside this file were recorded by that release.

use quadrille::{Crushed, Rng, Statuses, Velocities, prelude::*};
use serde_json::json;

pub(crate) type Build = fn() -> Game;

pub(crate) const GAMES: [(&str, Build); 6] = [
    ("slopes", slopes),
    ("lifts", lifts),
    ("bounce", bounce),
    ("crowd", crowd),
    ("projectiles", projectiles),
    ("rooms", rooms),
];

const HERO: CollisionLayers = CollisionLayers::single(0);
const ENEMY: CollisionLayers = CollisionLayers::single(1);

const HILLS: &str = r"
    ########################################
    #......................................#
    #....----........H........----.........#
    #................H.....................#
    #......../##\....H....##........./\....#
    #......./####\...H....##......../##\...#
    ####..##############..######..##########
    #......................................#
    #...---.....H.......---........#.......#
    #...........H..................#...--..#
    #.../\......H..../###\................/#
    #../##\.....H.../#####\.....#......../##
    ########################################";

const ROOM: &str = "
    ##############################
    #............................#
    #............................#
    #....###..........#..........#
    #.................#...---....#
    #.................#..........#
    #.........##.................#
    #.........##.......####......#
    #..--........................#
    #............................#
    #.......#.#.#................#
    #............................#
    ##############################";

fn on_map(id: &str, map: &str) -> Game {
    Game::builder().id(id).seed(7).build(Level::from_ascii(map).unwrap())
}

/// The middles of some cells' floors, each with no tile in it or above it.
fn free_places(game: &Game, count: usize) -> Vec<Position> {
    let map = game.resources().get::<TileMap>();
    let mut rng = Rng::new(count as u64);
    let cells = std::iter::repeat_with(|| ivec2(rng.int(1..map.size().x), rng.int(1..map.size().y)));
    let is_free = |cell: &IVec2| map.get(*cell) == Tile::EMPTY && map.get(*cell - IVec2::Y) == Tile::EMPTY;
    cells.filter(is_free).take(count).map(Position::in_cell).collect()
}

/// Gives each controller a new random input now and then, with the stick's y in this range.
fn press_at_random(game: &mut Game, stick_y: std::ops::Range<i32>) {
    game.on_fixed(move |tick| {
        for pad in tick.world.query_mut::<&mut Controller>() {
            if tick.rng.chance(0.05) {
                let stick = ivec2(tick.rng.int(-2..3), 2 * tick.rng.int(stick_y.clone())).as_vec2() / 2.0;
                pad.set(Input::default().with_stick(stick).with(Button::Jump, tick.rng.chance(0.3)));
            }
        }
    });
}

fn slopes() -> Game {
    let mut game = on_map("slopes", HILLS);
    for (index, feet) in free_places(&game, 48).into_iter().enumerate() {
        let legs = match index % 3 {
            0 => Platformer::default(),
            1 => Platformer::default().wall_jumping(3.0, 9.0),
            _ => Platformer::default().running(13.0, 0.2).jumping(4.5, 0.4),
        };
        let height = [0.875, 0.5, 1.75, 1.0][index % 4];
        game.spawn((Body::at(feet).sized(0.75, height), legs, Controller::default()));
    }
    press_at_random(&mut game, -1..2);
    game
}

fn lifts() -> Game {
    let mut game = on_map("lifts", ROOM);
    let routes = [
        (vec2(3.5, 7.0), vec2(0.0, 2.0), Solid::default()),
        (vec2(14.5, 5.0), vec2(0.0, 3.5), Solid::ONE_WAY),
        (vec2(20.5, 10.5), vec2(3.0, 0.0), Solid::default()),
        (vec2(22.0, 2.5), vec2(2.0, 1.0), Solid::ONE_WAY),
    ];
    for (start, speed, solid) in routes {
        game.spawn((Body::at(start).sized(2.5, 0.5).ghost().moving(speed), solid));
    }
    for feet in free_places(&game, 40) {
        game.spawn((Body::at(feet), Platformer::default(), Controller::default()));
    }
    game.on_fixed(|tick| {
        if tick.number() % 90 == 89 {
            for lift in tick.world.query_mut::<&mut Body>().with::<&Solid>() {
                lift.set_speed(Vec2::ZERO - lift.speed());
            }
        }
        for Crushed { entity, .. } in tick.events.read() {
            tick.world.query_one_mut::<&mut Body>(entity).unwrap().teleport(Position::new(8.5, 2.0));
        }
    });
    press_at_random(&mut game, 0..1);
    game
}

fn bounce() -> Game {
    let mut game = on_map("bounce", HILLS);
    for (index, feet) in free_places(&game, 48).into_iter().enumerate() {
        let ball = Body::at(feet).sized(0.5, 0.5).gravity([0.0, 40.0][index % 2]);
        let ball = game.spawn((ball, Bounce::new([1.0, 0.8, 0.3][index % 3])));
        if index % 4 == 0 {
            let gusts = Velocities::default().with("gust", Friction::BUMP, Friction::BASE);
            game.edit(|tick| tick.commands.insert(ball, (gusts,)));
            game.spawn((Body::at(feet), Parent::new(ball).at(vec2(0.25, -0.5))));
        }
    }
    game.on_fixed(|tick| {
        for (ball, gusts) in tick.world.query_mut::<(&mut Body, Option<&mut Velocities>)>().with::<&Bounce>()
        {
            if tick.rng.chance(0.01) {
                let kick = ivec2(tick.rng.int(-30..31), tick.rng.int(-30..31)).as_vec2();
                match gusts {
                    Some(gusts) => gusts.set("gust", kick),
                    None => ball.set_speed(kick),
                }
            }
        }
    });
    game
}

fn crowd() -> Game {
    let mut game = on_map("crowd", ROOM);
    let watcher = Collider::on(HERO).meets(ENEMY).with_events();
    let hero =
        game.spawn((Body::at(Position::new(15.0, 6.0)), watcher, TopDown::default(), Controller::player(0)));
    for (index, feet) in free_places(&game, 90).into_iter().enumerate() {
        let side = [0.75, 0.75, 0.5, 0.9][index % 4];
        let collider = Collider::on(ENEMY).pushed_by(ENEMY | HERO, [60.0, 110.0][index % 2]);
        let legs = TopDown::default().running(2.5, 0.2);
        game.spawn((Body::at(feet).sized(side, side), collider, legs, Controller::default()));
    }
    game.on_fixed(move |tick| {
        let prey = *tick.world.query_one_mut::<&Body>(hero).unwrap();
        for (body, pad) in tick.world.query_mut::<(&Body, &mut Controller)>() {
            if pad.player_index().is_none() {
                pad.set(Input::default().with_stick(body.direction_to(&prey)));
            }
        }
    });
    game.inputs().set(0, |seen: &Observation<'_>| {
        let mut rng = Rng::new(seen.tick / 50);
        Input::default().with_stick(ivec2(rng.int(-1..2), rng.int(-1..2)).as_vec2())
    });
    game
}

fn projectiles() -> Game {
    let mut game = on_map("projectiles", HILLS);
    for feet in free_places(&game, 30) {
        let target = (Collider::on(ENEMY), Life::new(100_000), Statuses::default());
        let entity = game.spawn((Body::at(feet), Platformer::default(), Controller::default()));
        game.edit(|tick| tick.commands.insert(entity, target));
    }
    let guns = free_places(&game, 5);
    game.on_fixed(move |tick| {
        let speed = ivec2(tick.rng.int(-90..91), tick.rng.int(-30..31)).as_vec2();
        let muzzle = guns[tick.number() as usize % guns.len()] - vec2(0.0, 0.25);
        let bullet = Body::at(muzzle).sized(0.25, 0.25).moving(speed);
        tick.commands.spawn((bullet, Projectile::hitting(ENEMY), TimeToLive::new(1.0)));
    });
    game.on_fixed(|tick| {
        for ProjectileHit { projectile, hit, .. } in tick.events.read() {
            if let Target::Entity(victim) = hit.target {
                let (body, life, statuses) =
                    tick.world.query_one_mut::<(&mut Body, &mut Life, &mut Statuses)>(victim).unwrap();
                life.hit(1, Some(projectile));
                statuses.apply("burning", 0.3);
                body.bump(vec2(0.0 - 4.0 * hit.normal.x, 0.0));
            }
        }
    })
    .in_stage(Stage::Late);
    press_at_random(&mut game, 0..1);
    game
}

/// An LDtk level of 12 by 4 cells with a floor, a hero or a coin, and a wall on the side that has no neighbor.
fn room(name: &str, index: usize, object: &str, neighbor: (&str, &str)) -> serde_json::Value {
    let wall = [0, 11][index];
    let cells: Vec<_> = (0..48).map(|at| u8::from(at >= 36 || at % 12 == wall)).collect();
    let object = json!({"__identifier": object, "iid": object, "defUid": 9, "px": [88, 48], "width": 16,
        "height": 16, "__pivot": [0.5, 1], "fieldInstances": []});
    let layer = |name: &str, kind: &str, uid: u32, cells: &[u8], objects: &[serde_json::Value]| {
        json!({"__identifier": name, "__type": kind, "__cWid": 12, "__cHei": 4, "__gridSize": 16, "__opacity": 1,
            "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": uid, "intGridCsv": cells,
            "autoLayerTiles": [], "gridTiles": [], "entityInstances": objects})
    };
    json!({"identifier": name, "iid": name, "uid": index, "worldX": 192 * index, "worldY": 0, "pxWid": 192,
        "pxHei": 64, "__neighbours": [{"levelIid": neighbor.0, "dir": neighbor.1}],
        "layerInstances": [layer("Things", "Entities", 1, &[], &[object]), layer("Collisions", "IntGrid", 2, &cells, &[])]})
}

fn rooms() -> Game {
    let walls = json!({"uid": 2, "intGridValues": [{"value": 1, "identifier": "wall", "color": "#808080"}]});
    let project = json!({"jsonVersion": "1.5.3",
        "defs": {"layers": [{"uid": 1}, walls], "tilesets": [], "entities": [{"uid": 9}]},
        "levels": [room("West", 0, "Player", ("East", "e")), room("East", 1, "Coin", ("West", "w"))]})
    .to_string();
    let project = Project::load_without_images(&Embedded::new(&[("w.ldtk", project.as_bytes())]), "w.ldtk");
    let levels = Levels::new(project.unwrap())
        .walk_into_neighbors()
        .spawn("Player", |tick, start| {
            let parts = (Platformer::default(), Controller::player(0), Carried::in_place_of("Player"));
            let hero = tick.world.spawn(parts);
            tick.world.insert_one(hero, Body::at(start.feet())).unwrap();
        })
        .spawn("Coin", |tick, coin| _ = tick.world.spawn((Body::at(coin.feet()).gravity(30.0),)));
    let mut game = Game::builder().id("rooms").build(levels);
    game.on_fixed(|tick| {
        if tick.number() % 700 == 699 {
            tick.resources.get_mut::<CurrentLevel>().go_to("West");
        }
    });
    game.inputs().set(0, |seen: &Observation<'_>| {
        let heading = if (seen.tick / 130).is_multiple_of(2) { 1.0 } else { -1.0 };
        Input::default().with_stick(vec2(heading, 0.0)).with(Button::Jump, seen.tick % 97 < 3)
    });
    game
}
