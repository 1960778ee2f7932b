//! Going from room to room. Here are the rooms and players that its tests are made of.

mod doors;
mod edges;
mod mazes;

use quadrille::prelude::*;
use serde_json::{Value, json};

/// A name, a corner in cells, and rows. `#-H/\` are tiles, and letters are objects whose id is the room's name and
/// their own. An object in lower case has a field `to` that refers to its capital in the last room.
pub(crate) type Room<'a> = (&'a str, [i32; 2], &'a str);

fn size(rows: &str) -> IVec2 {
    let rows: Vec<_> = rows.split_whitespace().collect();
    ivec2(rows[0].len() as i32, rows.len() as i32)
}

pub(crate) fn world(rooms: &[Room]) -> Project {
    let last = rooms[rooms.len() - 1].0;
    let level = |&(name, corner, rows): &Room| {
        let own = size(rows);
        let cells: Vec<char> = rows.split_whitespace().flat_map(str::chars).collect();
        let values: Vec<_> = cells.iter().map(|cell| "#-H/\\".find(*cell).map_or(0, |at| at + 1)).collect();
        let objects = (0..).zip(&cells).filter(|(_, cell)| cell.is_alphabetic()).map(|(at, letter)| {
            let to = json!({"entityIid": format!("{last}{}", letter.to_uppercase()), "levelIid": last});
            json!({"__identifier": letter, "iid": format!("{name}{letter}"), "defUid": 9, "__pivot": [0.5, 1],
                "px": [at % own.x * 16 + 8, at / own.x * 16 + 16], "width": 16, "height": 16,
                "fieldInstances": [{"__identifier": "to", "__type": "EntityRef", "__value": to}]})
        });
        let neighbors = rooms.iter().filter_map(|&(other, other_corner, other_rows)| {
            let start = IVec2::from(other_corner) - IVec2::from(corner);
            let end = start + size(other_rows);
            let overlaps = start.cmplt(own) & end.cmpgt(IVec2::ZERO);
            let sides = [
                ("e", overlaps.y && start.x == own.x),
                ("w", overlaps.y && end.x == 0),
                ("s", overlaps.x && start.y == own.y),
                ("n", overlaps.x && end.y == 0),
            ];
            sides.into_iter().find(|side| side.1).map(|(side, _)| json!({"levelIid": other, "dir": side}))
        });
        let layer = |name: &str, kind: &str, values: &[usize], objects: Vec<Value>| {
            json!({"__identifier": name, "__type": kind, "__cWid": own.x, "__cHei": own.y, "__gridSize": 16,
                "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": 1, "intGridCsv": values,
                "autoLayerTiles": [], "gridTiles": [], "entityInstances": objects})
        };
        json!({"identifier": name, "iid": name, "uid": 0, "worldX": corner[0] * 16, "worldY": corner[1] * 16,
            "pxWid": own.x * 16, "pxHei": own.y * 16, "__neighbours": neighbors.collect::<Value>(),
            "layerInstances": [layer("Things", "Entities", &[], objects.collect()),
                layer("Collisions", "IntGrid", &values, vec![])]})
    };
    let names = ["wall", "one_way", "ladder", "slope_up", "slope_down"].into_iter().zip(1..);
    let values = names.map(|(name, value)| json!({"value": value, "identifier": name, "color": "#808080"}));
    let project = json!({"jsonVersion": "1.5.3", "levels": rooms.iter().map(level).collect::<Value>(),
        "defs": {"layers": [{"uid": 1, "intGridValues": values.collect::<Value>()}], "tilesets": [],
            "entities": [{"uid": 9}]}});
    Project::load(&Embedded::new(&[("w.ldtk", project.to_string().as_bytes())]), "w.ldtk").unwrap()
}

fn walking(rooms: &[Room]) -> Game {
    Game::new(Levels::new(world(rooms)).walk_into_neighbors())
}

fn at(x: f64, y: f64) -> Body {
    Body::at(Position::new(x, y))
}

fn player(game: &mut Game, number: usize, body: Body) -> Entity {
    game.spawn((body, Controller::player(number), Carried::default()))
}

fn runner(game: &mut Game, number: usize, body: Body) -> Entity {
    game.spawn((body, Platformer::default(), Controller::player(number), Carried::default()))
}

fn hold(game: &mut Game, number: usize, input: Input) {
    game.inputs().set(number, Script::default().hold(0..u64::MAX, input));
}

fn stick(x: f32, y: f32) -> Input {
    Input::default().with_stick(vec2(x, y))
}

fn body(game: &Game, entity: Entity) -> Body {
    *game.world().get::<&Body>(entity).unwrap()
}

fn feet(game: &Game, entity: Entity) -> Vec2 {
    body(game, entity).position().to_vec2()
}

fn room(game: &Game) -> String {
    game.resources().get::<CurrentLevel>().level().name().into()
}

/// Runs some ticks, and returns the rooms that the game was in, in order.
fn visit(game: &mut Game, ticks: u32) -> String {
    let mut rooms = vec![room(game)];
    for _ in 0..ticks {
        game.tick();
        rooms.push(room(game));
    }
    rooms.dedup();
    rooms.concat()
}

fn current<T>(game: &mut Game, change: impl FnOnce(&mut CurrentLevel) -> T) -> T {
    game.edit(|tick| change(&mut tick.resources.get_mut()))
}

const HALL: [Room; 2] = [
    ("A", [0, 0], "############ #.P.c....d.. ############"),
    ("B", [12, 0], "############ .....D..K..# ############"),
];

fn with_hero(levels: Levels) -> Levels {
    levels.spawn("P", |tick, marker| {
        let parts = (Platformer::default(), Controller::player(0), Carried::in_place_of("P"));
        let hero = tick.world.spawn(parts);
        tick.world.insert_one(hero, Body::at(marker.feet())).unwrap();
    })
}

fn hero(game: &Game) -> Entity {
    let heroes: Vec<_> = game.world().query::<Entity>().with::<&Platformer>().iter().collect();
    assert_eq!(heroes.len(), 1);
    heroes[0]
}
