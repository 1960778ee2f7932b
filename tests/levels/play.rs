//! Playing levels: spawning, restarting, and going from one to the next.

use quadrille::{DrawList, LevelEntered, prelude::*};
use serde_json::{Value, json};

use crate::tiled;

/// An LDtk project of 16-pixel cells. Each room has a name, a corner, rows in which `#` is a wall and `@` and `o` are
/// entities, and neighbors.
type Room<'a> = (&'a str, [i32; 2], &'a [&'a str], &'a [(&'a str, &'a str)]);

fn world(rooms: &[Room]) -> Project {
    let level = |(name, [x, y], rows, neighbors): &Room| {
        let (width, cells) = (rows[0].len(), rows.concat());
        let layer = |name, kind, uid, values: Vec<u8>, entities: Vec<Value>| {
            json!({"__identifier": name, "__type": kind, "__cWid": width, "__cHei": rows.len(), "__gridSize": 16,
                "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": uid, "intGridCsv": values,
                "autoLayerTiles": [], "gridTiles": [], "entityInstances": entities})
        };
        let entities = cells.match_indices(['@', 'o']).map(|(at, letter)| {
            json!({"__identifier": if letter == "@" { "Player" } else { "Gold_Coin" }, "defUid": 1, "__pivot": [0, 0],
                "px": [at % width * 16, at / width * 16], "width": 16, "height": 16, "fieldInstances": []})
        });
        let walls = cells.bytes().map(|cell| u8::from(cell == b'#')).collect();
        json!({"identifier": name, "iid": name, "uid": 0, "worldX": x * 16, "worldY": y * 16, "pxWid": width * 16,
            "pxHei": rows.len() * 16, "fieldInstances": [],
            "__neighbours": neighbors.iter().map(|(dir, id)| json!({"dir": dir, "levelIid": id})).collect::<Value>(),
            "layerInstances": [layer("E", "Entities", 1, vec![], entities.collect()), layer("W", "IntGrid", 1, walls, vec![])]})
    };
    let project = json!({"jsonVersion": "1.5.3", "levels": rooms.iter().map(level).collect::<Value>(),
        "defs": {"layers": [{"uid": 1, "intGridValues": []}], "tilesets": [], "entities": [{"uid": 1}]}});
    Project::load(&Embedded::new(&[("w.ldtk", project.to_string().as_bytes())]), "w.ldtk").unwrap()
}

fn rooms() -> Project {
    world(&[
        ("West", [0, 0], &["####", "#o..", "#@..", "####"], &[("e", "East")]),
        (
            "East",
            [4, -1],
            &["######", "######", "#...o#", "..@.o#", "###.##"],
            &[("w", "West"), ("s", "Pit")],
        ),
        ("Pit", [6, 4], &["#.#", "#.#", "###"], &[("n", "East")]),
    ])
}

#[derive(Clone, Debug, serde::Serialize)]
struct Coin;

pub(crate) fn levels(project: impl Into<Project>, player: &'static str) -> Levels {
    let hero = move |tick: &mut Tick, object: &Object| {
        let body = Body::at(object.feet()).sized(0.5, 0.75);
        tick.world.spawn((body, Controller::player(0), Carried::in_place_of(player)));
    };
    Levels::new(project).spawn(player, hero).spawn("goldcoin", |tick, _| tick.commands.spawn((Coin,)))
}

pub(crate) fn hero(game: &Game) -> (Entity, Vec2) {
    let mut heroes = game.world().query::<(Entity, &Body)>();
    let heroes: Vec<_> = heroes.iter().map(|(entity, body)| (entity, body.position().to_vec2())).collect();
    assert_eq!(heroes.len(), 1);
    heroes[0]
}

pub(crate) fn with_hero(game: &mut Game, change: impl FnOnce(&mut Body)) {
    let entity = hero(game).0;
    game.edit(|tick| change(tick.world.query_one_mut::<&mut Body>(entity).unwrap()));
}

fn state(game: &Game) -> (String, usize) {
    (
        game.resources().get::<CurrentLevel>().level().name().into(),
        game.world().query::<&Coin>().iter().count(),
    )
}

/// Holds a speed for some ticks.
fn push(game: &mut Game, speed: Vec2, ticks: u32) {
    for _ in 0..ticks {
        with_hero(game, |body| body.set_speed(speed));
        game.tick();
    }
}

#[test]
fn each_object_goes_to_the_function_for_its_name() {
    let spawn = |number: u8| move |tick: &mut Tick, _: &Object| tick.commands.spawn((number,));
    let levels = Levels::new(Level::from_ascii("oO@$").unwrap()).spawn("o", spawn(1)).spawn("@", spawn(2));
    let game = Game::new(levels.spawn_others(spawn(3)).on_start(|tick, _| assert_eq!(tick.world.len(), 4)));
    assert!(game.world().query::<&u8>().iter().eq(&[1, 3, 2, 3]));
}

#[test]
fn a_restart_renews_everything_but_what_is_carried() {
    let mut game = Game::new(levels(rooms(), "Player"));
    let start = hero(&game);
    let stray = game.spawn((Coin,));
    push(&mut game, vec2(3.0, 0.0), 10);
    game.edit(|tick| {
        tick.resources.get_mut::<TileMap>().set(ivec2(0, 0), Tile::EMPTY).unwrap();
        tick.resources.get_mut::<CurrentLevel>().restart();
    });
    game.tick();
    game.tick();
    assert_eq!((hero(&game), state(&game)), (start, ("West".into(), 1)));
    assert!(!game.world().contains(stray) && game.resources().get::<TileMap>().is_solid(ivec2(0, 0)));
}

#[test]
fn going_to_a_level_puts_the_carried_at_their_marker_and_moves_the_view() {
    let mut runner = Runner::new(Game::new(levels(rooms(), "Player")));
    let entity = hero(runner.game()).0;
    let go_to = |runner: &mut Runner, name| {
        runner.game_mut().edit(|tick| tick.resources.get_mut::<CurrentLevel>().go_to(name))
    };
    assert!(!go_to(&mut runner, "Nowhere") && go_to(&mut runner, "East"));
    runner.run_for(1.0 / 60.0);
    assert_eq!((hero(runner.game()), state(runner.game())), ((entity, vec2(2.5, 4.0)), ("East".into(), 2)));
    assert_eq!(runner.game().cosmetics().get::<GameCamera>().bounds.unwrap().size(), vec2(6.0, 5.0));
}

#[test]
fn a_player_walks_into_a_neighbor_and_back() {
    let mut game = Game::new(levels(rooms(), "Player").walk_into_neighbors());
    game.insert_resource(Vec::<bool>::new());
    game.on_fixed(|tick| {
        tick.resources
            .get_mut::<Vec<bool>>()
            .extend(tick.events.read::<LevelEntered>().map(|event| event.walked))
    });
    let entity = hero(&game).0;
    push(&mut game, vec2(6.0, 0.0), 30);
    assert_eq!((hero(&game).0, hero(&game).1.y, state(&game)), (entity, 4.0, ("East".into(), 2)));
    assert!((0.5..1.5).contains(&hero(&game).1.x), "{:?}", hero(&game));
    push(&mut game, vec2(-6.0, 0.0), 60);
    assert_eq!((hero(&game), state(&game)), ((entity, vec2(1.25, 3.0)), ("West".into(), 1)));
    assert_eq!(*game.resources().get::<Vec<bool>>(), [false, true, true]);
}

#[test]
fn an_edge_stays_solid_where_the_neighbor_has_a_wall_or_walking_is_off() {
    for (levels, y) in
        [(levels(rooms(), "Player").walk_into_neighbors(), 2.0), (levels(rooms(), "Player"), 3.0)]
    {
        let mut game = Game::new(levels);
        with_hero(&mut game, |body| body.teleport_y(y));
        push(&mut game, vec2(6.0, 0.0), 60);
        assert_eq!((hero(&game).1, state(&game).0), (vec2(3.75, y as f32), "West".into()));
    }
}

#[test]
fn a_player_falls_into_the_level_below_and_rises_out_of_it() {
    let mut game = Game::new(levels(rooms(), "Player").walk_into_neighbors());
    push(&mut game, vec2(6.0, 0.0), 30);
    with_hero(&mut game, |body| body.teleport_x(3.5));
    push(&mut game, vec2(0.0, 12.0), 30);
    assert_eq!((hero(&game).1, state(&game).0), (vec2(1.5, 2.0), "Pit".into()));
    push(&mut game, vec2(0.0, -12.0), 30);
    assert_eq!((hero(&game).1, state(&game).0), (vec2(3.5, 2.75), "East".into()));
}

#[test]
fn a_rewind_crosses_back_into_the_level_before() {
    let mut game = Game::new(levels(rooms(), "Player").walk_into_neighbors());
    game.register::<Coin>();
    with_hero(&mut game, |body| body.set_speed_x(6.0));
    let snapshot = game.snapshot().unwrap();
    let play = |game: &mut Game| {
        (0..30).for_each(|_| game.tick());
        (game.checksum().unwrap(), state(game))
    };
    let first = play(&mut game);
    game.restore(&snapshot).unwrap();
    assert_eq!(
        (&*first.1.0, &*state(&game).0, game.resources().get::<TileMap>().size()),
        ("East", "West", ivec2(4, 4))
    );
    assert_eq!(play(&mut game), first);
}

#[test]
fn a_tile_object_is_scenery_unless_the_game_spawns_it() {
    let quads = |levels: Levels| {
        let mut list = DrawList::default();
        list.build(&Game::new(levels));
        list.quads().count()
    };
    let yard = || Levels::new(tiled::load("yard.tmx"));
    assert_eq!(quads(yard().spawn("chest", |_, _| {})), quads(yard()) - 1);
    assert_eq!(quads(yard().spawn_others(|_, _| {})), quads(yard()) - 1, "one with no name stays");
    assert_eq!(hero(&Game::new(levels(tiled::load("yard.tmx"), "hero"))).1, vec2(0.5, 5.0));
}

#[test]
fn children_share_their_parent_s_fate_when_the_level_changes() {
    let mut game = Game::new(levels(rooms(), "Player"));
    let (carried, body) = (hero(&game).0, Body::at(Position::default()));
    let sword = game.spawn((body, Parent::new(carried).at(vec2(0.5, 0.0))));
    let glint = game.spawn((body, Parent::new(sword).at(Vec2::ZERO)));
    let cart = game.spawn((body,));
    let lamp = game.spawn((body, Parent::new(cart)));
    game.edit(|tick| tick.resources.get_mut::<CurrentLevel>().go_to("East"));
    game.tick();
    assert_eq!(game.world().get::<&Body>(glint).unwrap().position(), Position::new(3.0, 4.0), "with no lag");
    game.tick();
    assert_eq!(
        [sword, glint, cart, lamp].map(|entity| game.world().contains(entity)),
        [true, true, false, false]
    );
    assert_eq!(game.world().get::<&Body>(glint).unwrap().position(), Position::new(3.0, 4.0));
}
