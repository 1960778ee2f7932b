//! Starting, restarting and going through doors, and what stays behind.

use quadrille::{LevelTransition, Mover, ObjectKey, Particles, check_rollback};

use super::*;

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
