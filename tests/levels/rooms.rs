//! Going from room to room: edges, doors, transitions, and what stays behind.

use quadrille::{LevelTransition, Mover, ObjectKey, Particles, Rng, Velocities, check_rollback, prelude::*};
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

#[test]
fn a_fast_body_passes_no_wall_on_any_side() {
    let open = "....... ....... ....... ....... ....... ....... .......";
    let walled = "####### #.....# #.....# #.....# #.....# #.....# #######";
    for (rows, speed) in
        [open, walled].into_iter().flat_map(|rows| [20.0, 95.0, 400.0].map(|speed| (rows, speed)))
    {
        for toward in [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y] {
            let levels = Levels::new(world(&[("A", [0, 0], rows), ("B", (toward * 7).into(), open)]));
            let mut game = Game::builder().rate(TickRate::HZ_30).build(levels.walk_into_neighbors());
            player(&mut game, 0, at(3.5, 4.0).moving(toward.as_vec2() * speed));
            assert_eq!(visit(&mut game, 20), if rows == open { "AB" } else { "A" }, "{toward} at {speed}");
        }
    }
}

#[test]
fn a_crossing_stops_at_planks_and_solids_and_follows_ladders_and_slopes() {
    for rooms in [["... ... ---", "... ... ###"], ["... ... ...", "--- ... ###"]] {
        let mut game = walking(&[("A", [0, 0], rooms[0]), ("B", [0, 3], rooms[1])]);
        runner(&mut game, 0, at(1.5, 1.0).moving(vec2(0.0, 24.0)));
        assert_eq!(visit(&mut game, 30), "A");
        hold(&mut game, 0, stick(0.0, 1.0).with(Button::Jump, true));
        assert_eq!(visit(&mut game, 60), "AB");
    }

    let mut game = walking(&HALL);
    game.spawn((at(11.5, 2.0).sized(0.25, 1.0), Solid::default()));
    player(&mut game, 0, at(5.0, 2.0).moving(vec2(500.0, 0.0)));
    assert_eq!(visit(&mut game, 10), "A");

    let mut game = walking(&[("A", [0, 0], ".H. .H. ###"), ("B", [0, -4], "... .H. .H. .H.")]);
    runner(&mut game, 0, at(1.5, 2.0));
    hold(&mut game, 0, stick(0.0, -1.0));
    assert_eq!(visit(&mut game, 60), "AB");
    hold(&mut game, 0, stick(0.0, 1.0));
    assert_eq!(visit(&mut game, 90), "BA");

    let mut game =
        walking(&[("A", [0, 0], ".... .... .... .... .../"), ("B", [4, 0], ".... .... ./## /### ####")]);
    let wide = runner(&mut game, 0, at(1.0, 5.0).sized(1.5, 1.0));
    hold(&mut game, 0, stick(1.0, 0.0));
    assert_eq!(visit(&mut game, 90), "AB");
    assert_eq!(feet(&game, wide), vec2(3.25, 2.0));
}

#[test]
fn two_players_change_the_level_once_even_if_they_pull_apart() {
    for second in [0.0, -1.0, 1.0] {
        let mut game = walking(&HALL);
        let bodies = [
            runner(&mut game, 0, at(10.0, 2.0)),
            runner(&mut game, 1, at(3.0, 2.0)),
            game.spawn((at(5.0, 2.0).gravity(60.0), Carried::default())),
        ];
        hold(&mut game, 0, stick(1.0, 0.0));
        hold(&mut game, 1, stick(second, 0.0));
        assert_eq!(visit(&mut game, 120), "AB");
        for entity in bodies {
            assert!(feet(&game, entity).x > 0.0 && feet(&game, entity).y == 2.0, "{:?}", body(&game, entity));
        }
        hold(&mut game, 0, Input::default());
        hold(&mut game, 1, Input::default());
        visit(&mut game, 10);
        hold(&mut game, 1, stick(-1.0, 0.0));
        assert_eq!(visit(&mut game, 120), "BA", "once it has let go, the second player can lead");
    }
}

const SHAFT: [Room; 2] =
    [("A", [0, 0], "#...# #...# #...# #...# #####"), ("B", [0, -4], "##### #...# #...# #...#")];

#[test]
fn a_lift_takes_its_rider_up_and_down_again() {
    let lifts = [(true, Solid::default()), (false, Solid::default()), (true, Solid::ONE_WAY)];
    for ((is_ghost, solid), seconds) in lifts.into_iter().flat_map(|lift| [(lift, 0.0), (lift, 0.2)]) {
        let levels =
            Levels::new(world(&SHAFT)).walk_into_neighbors().transition(LevelTransition::fade(seconds));
        let mut game = Game::new(levels);
        let mut platform = at(2.5, 4.0).sized(3.0, 1.0).moving(vec2(0.0, -3.0));
        platform.set_ghost(is_ghost);
        let lift = game.spawn((platform, solid, Carried::default()));
        let rider = runner(&mut game, 0, at(2.5, 3.0));
        game.on_fixed(|tick| assert_eq!(tick.events.read::<quadrille::Crushed>().count(), 0));
        assert_eq!(visit(&mut game, 62), "AB");
        assert_eq!(feet(&game, rider).y, feet(&game, lift).y - 1.0);
        game.edit(|tick| tick.world.get::<&mut Body>(lift).unwrap().set_speed_y(3.0));
        assert_eq!(visit(&mut game, 45), "BA");
        assert_eq!(feet(&game, rider).y, feet(&game, lift).y - 1.0);
    }
}

#[test]
fn whatever_moves_a_player_takes_it_across() {
    type Push = fn(&mut Game, Entity);
    let pushes: [Push; 4] = [
        |game, _| {
            _ = game.spawn((at(2.5, 3.0).sized(3.0, 1.0).ghost().moving(vec2(0.0, -3.0)), Solid::default()))
        },
        |game, entity| {
            let mut wind = Velocities::default();
            wind.set("wind", vec2(0.0, -3.0));
            game.edit(|tick| tick.commands.insert(entity, (wind,)));
        },
        |game, entity| {
            let balloon = game.spawn((at(2.5, 2.0).moving(vec2(0.0, -3.0)), Carried::default()));
            game.edit(|tick| tick.commands.insert(entity, (Parent::new(balloon),)));
        },
        |game, entity| {
            game.edit(|tick| tick.world.get::<&mut Body>(entity).unwrap().teleport_y(0.875));
            game.edit(|tick| tick.commands.insert(entity, (TopDown::default(),)));
            hold(game, 0, stick(0.0, -1.0));
        },
    ];
    for (number, push) in pushes.into_iter().enumerate() {
        let mut game = walking(&SHAFT);
        let entity = player(&mut game, 0, at(2.5, 2.0));
        push(&mut game, entity);
        game.on_fixed(|tick| assert_eq!(tick.events.read::<quadrille::Crushed>().count(), 0));
        assert_eq!(visit(&mut game, 60), "AB", "push {number}");
    }
}

#[test]
fn a_jump_enters_the_room_above_unless_it_would_fall_straight_back() {
    let mut game = walking(&[("A", [0, 0], "#...# #####"), SHAFT[1]]);
    runner(&mut game, 0, at(2.5, 1.0));
    visit(&mut game, 2);
    hold(&mut game, 0, Input::default().with(Button::Jump, true));
    assert_eq!(visit(&mut game, 10), "AB");

    let mut game = walking(&SHAFT);
    player(&mut game, 0, at(2.5, 0.88).gravity(60.0).moving(vec2(0.0, -1.5)));
    assert_eq!(visit(&mut game, 30), "A");
}

#[test]
fn nothing_that_a_destroy_hook_spawns_reaches_the_next_level() {
    struct Loot;
    let levels = Levels::new(world(&HALL)).spawn("c", |tick, _| _ = tick.world.spawn((Loot,)));
    let mut game = Game::new(levels);
    game.insert_resource(Vec::<(String, bool)>::new());
    game.on_destroy(|tick, entity| {
        let level = tick.resources.get::<CurrentLevel>().level().name().to_owned();
        tick.resources.get_mut::<Vec<_>>().push((level, tick.destroyed.went_with_level(entity)));
        tick.commands.spawn(("coin",));
    });
    let enemy = game.spawn((Loot,));
    game.on_fixed(move |tick| {
        tick.commands.destroy(enemy);
        tick.resources.get_mut::<CurrentLevel>().go_to("B");
    });
    game.tick();
    assert_eq!(game.world().len(), 0);
    // The enemy, and then the chest and the enemy's coin.
    let seen = [false, true, true].map(|went_with_level| ("A".to_owned(), went_with_level));
    assert_eq!(*game.resources().get::<Vec<(String, bool)>>(), seen);
}

#[test]
fn in_place_of_matches_the_objects_that_spawn_matches() {
    let objects = r#"<objectgroup><object id="1" type="the_player" x="8" y="16"/></objectgroup>"#;
    let mut game = Game::new(crate::play::levels(crate::tiled::small(objects).unwrap(), "ThePlayer"));
    for _ in 0..3 {
        current(&mut game, CurrentLevel::restart);
        game.tick();
    }
    assert_eq!(game.world().len(), 1);
}

#[test]
fn timers_and_particles_can_end_with_the_level() {
    let mut game =
        Game::new(Levels::new(world(&HALL)).end_timer_with_level("wave").end_particles_with_level());
    game.insert_resource([0, 0]);
    game.edit(|tick| ["wave", "day"].map(|name| tick.timers.after(name, 0.1)));
    game.on_fixed(|tick| {
        for (count, name) in tick.resources.get_mut::<[i32; 2]>().iter_mut().zip(["wave", "day"]) {
            *count += i32::from(tick.timers.fired(name));
        }
        if tick.number() == 2 {
            tick.events.send(Burst::new(Position::default(), 9));
            tick.resources.get_mut::<CurrentLevel>().restart();
        }
    });
    let mut runner = Runner::new(game);
    (0..10).for_each(|_| runner.run_for(1.0 / 60.0));
    assert_eq!(*runner.game().resources().get::<[i32; 2]>(), [0, 1]);
    assert!(runner.game().cosmetics().get::<Particles>().is_empty());
}

#[test]
fn a_game_starts_and_starts_again_at_any_object() {
    let levels =
        || with_hero(Levels::new(world(&HALL))).spawn("c", |_, _| panic!("the first level is not spawned"));
    let mut game = Game::new(levels().start_at("B", "D").unwrap().bring("P"));
    assert_eq!((room(&game), feet(&game, hero(&game))), ("B".into(), vec2(5.5, 2.0)));
    for (checkpoint, x) in [("D", 5.5), ("K", 8.5)] {
        assert!(current(&mut game, |current| current
            .set_checkpoint(current.level().object(checkpoint).unwrap().key())));
        hold(&mut game, 0, stick(1.0, 0.0));
        visit(&mut game, 20);
        current(&mut game, CurrentLevel::restart);
        game.tick();
        assert_eq!(feet(&game, hero(&game)), vec2(x, 2.0));
    }
    assert_eq!(room(&Game::new(levels().start_in("B").unwrap())), "B");
    let error = |levels: Result<Levels, quadrille::LevelError>| levels.err().unwrap().to_string();
    assert_eq!(error(levels().start_at("C", "D")), "there is no level \"C\", only A, B");
    assert_eq!(error(levels().start_at("B", "Z")), "level \"B\" has no object \"Z\"");
}

#[test]
fn a_level_that_is_left_while_setting_up_is_never_ticked() {
    let mut game = Game::new(Levels::new(world(&HALL)));
    current(&mut game, |current| current.go_to("B"));
    game.on_fixed(|tick| assert_eq!(tick.resources.get::<CurrentLevel>().level().name(), "B"));
    game.tick();
}

#[test]
fn a_restart_with_no_marker_goes_back_to_the_way_in() {
    let mut game = Game::new(with_hero(Levels::new(world(&HALL))).walk_into_neighbors());
    hold(&mut game, 0, stick(1.0, 0.0));
    assert_eq!(visit(&mut game, 150), "AB");
    hold(&mut game, 0, Input::default());
    current(&mut game, CurrentLevel::restart);
    assert_eq!(visit(&mut game, 2), "B");
    assert_eq!(feet(&game, hero(&game)), vec2(0.375, 2.0));
}

#[test]
fn a_door_leads_to_the_object_that_it_refers_to() {
    let mut game = Game::new(with_hero(Levels::new(world(&HALL))));
    let pet = game.spawn((at(3.0, 2.0), Carried::default()));
    let door = game.resources().get::<CurrentLevel>().level().object("d").unwrap().clone();
    assert!(!current(&mut game, |current| current.follow(&door.fields()["gone"])
        || current.go_to_object("B", "d")));
    assert!(current(&mut game, |current| current.follow(&door.fields()["to"])));
    assert_eq!(visit(&mut game, 1), "AB");
    assert_eq!([feet(&game, hero(&game)), feet(&game, pet)], [vec2(5.5, 2.0); 2]);
    assert!(current(&mut game, |current| current.go_to_object("A", "d")));
    game.tick();
    assert_eq!(feet(&game, hero(&game)), vec2(9.5, 2.0), "the door wins over the marker");
    assert_eq!(game.resources().get::<CurrentLevel>().entrance().map(Object::key), Some(door.key()));
}

#[test]
fn objects_stay_collected_and_opened() {
    let levels = Levels::new(world(&HALL)).spawn_others(|tick, object| {
        let is_open = tick.resources.get::<CurrentLevel>().is_marked(object.key(), "opened");
        tick.world.spawn((object.key(), is_open));
    });
    let mut game = Game::new(levels);
    game.register::<bool>();
    let things = |game: &Game| {
        Vec::from_iter(game.world().query::<(&ObjectKey, &bool)>().iter().map(|(key, open)| (*key, *open)))
    };
    let [(marker, _), (coin, _), (door, _)] = things(&game)[..] else { panic!() };
    let before = game.snapshot().unwrap();
    let checksum = game.checksum().unwrap();
    current(&mut game, |current| current.remove(coin));
    current(&mut game, |current| current.mark(door, "opened", true));
    assert_ne!(game.checksum().unwrap(), checksum);
    for level in ["B", "A"] {
        current(&mut game, |current| current.go_to(level));
        game.tick();
    }
    assert_eq!(things(&game), [(marker, false), (door, true)]);
    game.restore(&before).unwrap();
    assert!(!game.resources().get::<CurrentLevel>().is_removed(coin));
}

#[test]
fn a_checkpoint_and_the_marks_carry_over_to_a_game_whose_levels_were_edited() {
    let build = |rows| {
        let project = world(&[("A", [0, 0], "P..c ####"), ("B", [4, 0], rows)]);
        let mut game = Game::new(Levels::new(project).spawn_others(|tick, object| {
            tick.world.spawn((object.key(),));
        }));
        let hero = player(&mut game, 0, at(0.5, 1.0));
        (game, hero)
    };
    let (mut today, _) = build(".c.L ####");
    let project = today.resources().get::<CurrentLevel>().project().clone();
    let [coin, lantern] = ["c", "L"].map(|name| project.levels()[1].object(name).unwrap().key());
    current(&mut today, |current| current.remove(coin));
    let storage = quadrille::Storage::in_memory();
    storage.save("game", &(lantern, today.resources().get::<CurrentLevel>().marks())).unwrap();

    let (mut tomorrow, hero) = build("c....L ######");
    let (checkpoint, marks) = storage.load("game").unwrap().unwrap();
    tomorrow.edit(|tick| {
        let mut current = tick.resources.get_mut::<CurrentLevel>();
        current.set_marks(marks);
        assert!(!current.go_to_key(ObjectKey::default()) && !current.is_leaving());
        assert!(current.go_to_key(checkpoint) && current.is_leaving());
    });
    tomorrow.tick();
    assert!(room(&tomorrow) == "B" && body(&tomorrow, hero).position() == Position::new(5.5, 1.0));
    assert!(tomorrow.world().query::<&ObjectKey>().iter().eq([&lantern]));
}

#[test]
fn a_transition_covers_the_change_and_keeps_the_hero_s_speed() {
    let build = || {
        let levels = with_hero(Levels::new(world(&HALL))).walk_into_neighbors();
        let mut game = Game::new(levels.transition(LevelTransition::slide(0.2)));
        hold(&mut game, 0, stick(1.0, 0.0));
        game
    };
    let mut game = build();
    let cover = |game: &Game| (game.resources().get::<CurrentLevel>().cover() * 6.0).round();
    let mut speed = 0.0;
    while cover(&game) == 0.0 {
        speed = body(&game, hero(&game)).speed().x;
        game.tick();
    }
    let mut seen = String::new();
    for _ in 0..12 {
        seen += &format!("{}{} ", room(&game), cover(&game));
        game.tick();
        assert!(room(&game) == "A" || body(&game, hero(&game)).speed().x == speed);
    }
    assert_eq!(seen, "A1 A2 A3 A4 A5 B6 B5 B4 B3 B2 B1 B0 ");
    check_rollback(build, 100).unwrap();
}

#[test]
#[should_panic = "before adding the levels"]
fn a_spawn_function_that_lacks_a_resource_explains_the_order() {
    Game::new(Levels::new(world(&HALL)).spawn("c", |tick, _| *tick.resources.get_mut::<u32>() += 1));
}

#[test]
fn a_level_gets_a_mover_whatever_came_before_or_after() {
    let level = || Level::from_ascii(".\n.\n#").unwrap();
    let mut after_a_map = Game::new(());
    after_a_map.insert_resource(TileMap::default()).add(level());
    let chosen = Game::new((level(), Mover::using(quadrille::InstructionSet::Portable)));
    let mover = format!("{:?}", chosen.cosmetics().get::<std::rc::Rc<std::cell::RefCell<Mover>>>());
    assert!(mover.contains("Portable"), "{mover}");
    for mut game in [after_a_map, chosen] {
        let ball = game.spawn((at(0.5, 1.0).moving(vec2(0.0, 30.0)),));
        game.tick();
        assert_eq!(feet(&game, ball).y, 1.5);
    }
}

/// Three by three rooms, with walls strewn so thickly that many pockets are sealed.
struct Maze {
    side: IVec2,
    walls: Vec<bool>,
    /// The cells that can be reached from the start.
    open: Vec<bool>,
}

impl Maze {
    fn new(rng: &mut Rng) -> Self {
        let side = ivec2(rng.int(5..10), rng.int(5..10));
        let cells = (9 * side.x * side.y) as usize;
        let mut maze =
            Self { side, walls: (0..cells).map(|_| rng.chance(0.25)).collect(), open: vec![false; cells] };
        let start = side + 2;
        for cell in Bounds::new(start.as_vec2().into(), vec2(2.0, 2.0)).cells() {
            let index = maze.index(cell).unwrap();
            maze.walls[index] = false;
        }
        let mut queue = vec![start];
        while let Some(cell) = queue.pop() {
            if let Some(index) = maze.index(cell).filter(|index| !maze.walls[*index] && !maze.open[*index]) {
                maze.open[index] = true;
                queue.extend([IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| cell + step));
            }
        }
        maze
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let is_inside = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(3 * self.side).all();
        is_inside.then_some((cell.y * 3 * self.side.x + cell.x) as usize)
    }

    fn project(&self) -> Project {
        let rooms = [4, 0, 1, 2, 3, 5, 6, 7, 8].map(|number| {
            let corner = ivec2(number % 3, number / 3) * self.side;
            let letter = |x, y| if self.walls[self.index(corner + ivec2(x, y)).unwrap()] { '#' } else { '.' };
            let row = |y| (0..self.side.x).map(|x| letter(x, y)).chain([' ']).collect::<String>();
            (number.to_string(), corner, (0..self.side.y).map(row).collect::<String>())
        });
        world(&rooms.each_ref().map(|(name, corner, rows)| (&**name, corner.to_array(), &**rows)))
    }
}

#[test]
fn in_random_worlds_nobody_passes_a_wall_or_is_left_outside_and_no_crossing_flickers() {
    let mut crossings = 0;
    for seed in 0..20 {
        let mut rng = Rng::new(seed);
        let maze = Maze::new(&mut rng);
        let rate = TickRate::new(*rng.pick(&[20, 30, 60, 144]).unwrap()).unwrap();
        let fade = LevelTransition::fade(if rng.chance(0.3) { 0.1 } else { 0.0 });
        let mut game = Game::builder()
            .rate(rate)
            .build(Levels::new(maze.project()).walk_into_neighbors().transition(fade));
        let mut bodies = Vec::new();
        let players = rng.int(1..5) as usize;
        for number in 0..players + 2 {
            let size = [rng.float(0.3..0.95), rng.float(0.3..0.95)];
            let body = at(3.0, 3.0).sized(size[0], size[1]);
            bodies.push(if number < players {
                player(&mut game, number, body)
            } else {
                game.spawn((body, Carried::default()))
            });
        }
        let lift = game.spawn((at(3.0, 3.5).sized(0.9, 0.5), Solid::ONE_WAY, Carried::default()));
        bodies.push(lift);

        // Each keeps to one direction for a third of a second, so that only a fault can take a room back within it.
        let mut speeds = vec![Vec2::ZERO; bodies.len()];
        let mut entered = Vec::new();
        for tick in 0..rate.ticks(4.0) {
            if tick % rate.ticks(0.33) == 0 {
                let top = *rng.pick(&[8.0, 40.0, 300.0]).unwrap();
                speeds.fill_with(|| vec2(rng.float(-top..top), rng.float(-top..top)));
                speeds[bodies.len() - 1] = vec2(0.0, rng.float(-6.0..0.0));
                entered = vec![room(&game)];
            }
            game.edit(|tick| {
                for (entity, speed) in bodies.iter().zip(&speeds) {
                    tick.world.get::<&mut Body>(*entity).unwrap().set_speed(*speed);
                }
            });
            game.tick();

            let corner = game.resources().get::<CurrentLevel>().level().world_position() / 16;
            for entity in &bodies {
                let is_fine = |cell: IVec2| {
                    cell.cmpge(IVec2::ZERO).all()
                        && cell.cmplt(maze.side).all()
                        && maze.open[maze.index(corner + cell).unwrap()]
                };
                let body = body(&game, *entity);
                assert!(
                    body.bounds().cells().all(is_fine),
                    "seed {seed}, tick {tick}: {body:?} in {}",
                    room(&game)
                );
            }
            if entered.last() != Some(&room(&game)) {
                entered.push(room(&game));
                crossings += 1;
                let flickers = matches!(&entered[..], [.., a, b, c, d] if a == c && b == d);
                assert!(!flickers, "seed {seed}, tick {tick}: {entered:?}");
            }
        }
    }
    assert!(crossings > 50, "only {crossings} crossings");
}

#[test]
fn a_conveyor_and_a_dash_take_a_player_into_the_next_room_and_a_frozen_one_stays() {
    let rooms =
        [("West", [0, 0], "........ ........ ########"), ("East", [8, 0], "........ ........ ########")];
    let room_after = |set_up: fn(&mut Game, Entity)| {
        let mut game = walking(&rooms);
        let hero = runner(&mut game, 0, at(6.0, 2.0));
        set_up(&mut game, hero);
        (0..40).for_each(|_| game.tick());
        game.resources().get::<CurrentLevel>().level().name().to_owned()
    };
    let carried = room_after(|game, _| {
        game.insert_resource(Surfaces::default().conveyor("belt", vec2(5.0, 0.0)));
        let belt = Tile::SOLID.tagged("belt");
        game.edit(|tick| {
            (0..8).for_each(|x| tick.resources.get_mut::<TileMap>().set(ivec2(x, 2), belt).unwrap())
        });
    });
    let dashed = room_after(|game, hero| {
        let parts = (Abilities::default().dashing(4.0, 0.15, 0.0), TimeScale::new(4.0));
        game.edit(|tick| tick.commands.insert(hero, parts));
        hold(game, 0, Input::default().with(Button::Dash, true));
    });
    let frozen = room_after(|game, hero| {
        game.edit(|tick| {
            tick.commands.insert(hero, (at(7.6, 2.0).moving(vec2(8.0, 0.0)), TimeScale::new(0.0)))
        });
    });
    assert_eq!([carried, dashed, frozen], ["East", "East", "West"]);
}
