//! The metroidvania: its rules, its menus and its save.

use quadrille::{DeviceEvent, PadButton, Storage, prelude::*};
use quadrille_demos::{
    Options, Pilot, golden,
    quest::{self, Args, Progress},
};

use crate::support::{frames, hero, played_by, run, send, summary, tap, tick_until};

fn game(options: &Options) -> Game {
    quest::game(&Args::default(), options).unwrap()
}

fn progress(game: &Game) -> Progress {
    *game.resources().get()
}

fn room(game: &Game) -> String {
    game.resources().get::<CurrentLevel>().level().name().into()
}

/// With the hero at an object, and nobody at the keys.
fn game_at(room: &str, object: &str) -> Game {
    let mut game = game(&played_by(Pilot::Player));
    game.edit(|tick| assert!(tick.resources.get_mut::<CurrentLevel>().go_to_object(room, object)));
    assert!(tick_until(&mut game, 30, |game| !game.resources().get::<CurrentLevel>().is_leaving()));
    game
}

fn put_hero(game: &mut Game, x: f64, y: f64) {
    let (entity, _) = hero(game);
    game.edit(|tick| tick.world.get::<&mut Body>(entity).unwrap().teleport(Position::new(x, y)));
}

fn hearts(game: &Game) -> u32 {
    game.world().get::<&Life>(hero(game).0).unwrap().points()
}

fn bodies(game: &Game, clip: &str) -> Vec<Body> {
    let mut sprites = game.world().query::<(&Body, &Sprite)>();
    sprites.iter().filter(|(_, sprite)| sprite.clip() == Some(clip.into())).map(|(body, _)| *body).collect()
}

fn rows(runner: &Runner) -> Vec<String> {
    Menu::shown(runner).into_iter().map(|row| row.label).collect()
}

/// Taps a row of the menu with a finger.
fn choose(runner: &mut Runner, label: &str) {
    let row = Menu::shown(runner).into_iter().find(|row| row.label == label);
    let row = row.unwrap_or_else(|| panic!("no {label:?} in {:?}", rows(runner)));
    for place in [Some(row.center), None] {
        send(runner, DeviceEvent::Touch(0, place));
        frames(runner, 2);
    }
}

fn at_the_title(storage: Storage) -> Runner {
    let mut runner = Runner::new(game(&Options { storage, ..Options::default() }));
    frames(&mut runner, 3);
    runner
}

#[test]
fn the_ai_wins_and_its_replay_does_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("quest.replay");
    let mut game = game(&golden::options());
    game.record(&path, "").unwrap();
    let mut rooms = vec![room(&game)];
    while !progress(&game).won && game.tick_count() < 20_000 {
        game.tick();
        if rooms.last() != Some(&room(&game)) {
            rooms.push(room(&game));
        }
    }
    let won = progress(&game);
    assert!(won.won && won.dash && won.feather, "{won:?} at {:?} after {rooms:?}", hero(&game).1.position());
    game.finish_recording().unwrap();
    assert_eq!(game.diagnose(), []);

    let replayed = summary(&run(["--headless", "--replay", path.to_str().unwrap()]));
    assert_eq!(replayed["won"], true);
    assert_eq!(replayed["checksum"], game.checksum().unwrap().to_string());
    assert_eq!(summary(&run(["quest", "--headless", "--ticks", "5"]))["won"], false);
}

#[test]
fn a_game_that_is_quit_at_a_lantern_continues_in_a_new_process() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().to_str().unwrap();
    let resume = |ticks| run(["quest", "--continue", "--headless", "--data", data, "--ticks", ticks]);
    assert!(String::from_utf8_lossy(&resume("1").stderr).contains("no saved quest"));

    let mut runner = at_the_title(Storage::in_folder(data));
    assert!(!rows(&runner).contains(&"Continue".into()));
    choose(&mut runner, "New game");
    tap(&mut runner, Key::Tab);
    let is_at_the_lantern =
        |game: &Game| room(game) == "The_Cistern" && !bodies(game, "lantern lit").is_empty();
    assert!((0..8000).any(|_| {
        frames(&mut runner, 1);
        is_at_the_lantern(runner.game())
    }));
    let left = progress(runner.game());
    tap(&mut runner, Key::Escape);
    frames(&mut runner, 2);
    choose(&mut runner, "Save and quit");
    frames(&mut runner, 2);
    choose(&mut runner, "Quit");
    assert!(runner.is_stopped() && left.dash && left.embers > 0 && !left.feather);

    // The AI has yet to take a step.
    assert_eq!(summary(&resume("1"))["hero"], serde_json::json!([4.5, 26.0]));
    let mut runner = at_the_title(Storage::in_folder(data));
    choose(&mut runner, "Continue");
    frames(&mut runner, 30);
    assert!(is_at_the_lantern(runner.game()));
    assert_eq!(Progress { ticks: left.ticks, ..progress(runner.game()) }, left);
    runner.game_mut().edit(|tick| tick.resources.get_mut::<CurrentLevel>().go_to("Moth_Grotto"));
    frames(&mut runner, 30);
    assert_eq!((room(runner.game()).as_str(), bodies(runner.game(), "dash").len()), ("Moth_Grotto", 0));

    assert_eq!(summary(&resume("5000"))["won"], true);
}

#[test]
fn a_new_game_asks_before_it_replaces_a_save_even_a_damaged_one() {
    let storage = Storage::in_memory();
    storage.save("quest progress", &"not a quest".to_owned()).unwrap();
    let mut runner = at_the_title(storage.clone());
    assert!(rows(&runner).iter().any(|row| row.starts_with("The saved game was not read")));
    choose(&mut runner, "New game");
    choose(&mut runner, "Keep it");
    assert_eq!(storage.load("quest progress").unwrap(), Some("not a quest".to_owned()));
    choose(&mut runner, "New game");
    choose(&mut runner, "Start over");
    assert_eq!(runner.game().id(), "quest");
}

#[test]
fn a_hero_who_quits_as_it_dies_can_walk_when_the_game_continues() {
    let mut runner = at_the_title(Storage::in_memory());
    choose(&mut runner, "New game");
    frames(&mut runner, 30);
    let (entity, _) = hero(runner.game());
    runner.game_mut().edit(|tick| tick.world.get::<&mut Life>(entity).unwrap().hit(3, None));
    let crawler = bodies(runner.game(), "crawler")[0].position().to_dvec2();
    put_hero(runner.game_mut(), crawler.x, crawler.y);
    frames(&mut runner, 5);
    assert_eq!(hearts(runner.game()), 0);
    tap(&mut runner, Key::Escape);
    for label in ["Save and quit", "Continue"] {
        frames(&mut runner, 2);
        choose(&mut runner, label);
    }
    frames(&mut runner, 100);
    send(&mut runner, DeviceEvent::Pressed(Key::Right.into()));
    frames(&mut runner, 10);
    assert!(hearts(runner.game()) == 4 && hero(runner.game()).1.speed().x > 7.0);
}

#[test]
fn the_beacon_brings_the_ending_and_a_new_game_after_it_has_found_nothing() {
    let mut runner = at_the_title(Storage::in_memory());
    choose(&mut runner, "New game");
    frames(&mut runner, 30);
    let to_the_beacon =
        |tick: &mut Tick| tick.resources.get_mut::<CurrentLevel>().go_to_object("The_Beacon", "Beacon");
    runner.game_mut().edit(to_the_beacon);
    frames(&mut runner, 330);
    assert!(rows(&runner).contains(&"Keep exploring".into()), "{:?}", rows(&runner));
    for label in ["Save and quit", "New game", "Start over"] {
        choose(&mut runner, label);
        frames(&mut runner, 30);
    }
    assert_eq!(room(runner.game()), "Dusk_Glade");
    assert_eq!(Progress { ticks: 0, ..progress(runner.game()) }, Progress::default());
}

#[test]
fn a_gamepad_starts_the_game_talks_to_the_snail_and_pauses() {
    let mut runner = at_the_title(Storage::in_memory());
    tap(&mut runner, PadButton::South);
    frames(&mut runner, 30);
    put_hero(runner.game_mut(), 22.0, 12.0);
    frames(&mut runner, 2);
    tap(&mut runner, PadButton::North);
    let mut heard = Vec::new();
    while runner.game().id() != "quest" && heard.len() < 20 {
        frames(&mut runner, 2);
        heard.extend(rows(&runner));
        tap(&mut runner, PadButton::North);
    }
    assert!(heard.iter().any(|line| line.contains("[Pad North] blows a bubble")), "{heard:?}");
    frames(&mut runner, 5);
    assert_eq!(runner.game().id(), "quest");
    assert!(progress(runner.game()).bubble && bodies(runner.game(), "bubble").is_empty());
    tap(&mut runner, PadButton::Start);
    frames(&mut runner, 2);
    assert!(rows(&runner).contains(&"Resume".into()));
}

#[test]
fn a_bubble_slows_foes_and_not_the_hero() {
    let speeds = |blows: bool| {
        let mut game = game_at("Dusk_Glade", "Player");
        game.edit(|tick| tick.resources.get_mut::<Progress>().bubble = true);
        (0..10).for_each(|_| game.tick());
        put_hero(&mut game, 42.5, 11.0);
        let input = Input::default().with(Button::Use, blows).with_stick(Vec2::NEG_X);
        game.inputs().set(0, move |_: &Observation<'_>| input);
        (0..10).for_each(|_| game.tick());
        [hero(&game).1, bodies(&game, "crawler")[0]].map(|body| body.moved().x.abs() * 60.0)
    };
    let ([hero, crawler], [hero_in_bubble, crawler_in_bubble]) = (speeds(false), speeds(true));
    assert!(hero > 7.0 && hero == hero_in_bubble);
    assert!((crawler_in_bubble / crawler - 0.3).abs() < 0.01, "{crawler_in_bubble} and {crawler}");
}

#[test]
fn a_moth_flies_round_a_wall_to_the_flame() {
    let mut game = game_at("Moth_Grotto", "Lantern");
    put_hero(&mut game, 35.5, 14.0);
    let (map, flame) = (game.resources().get::<TileMap>().clone(), hero(&game).1);
    assert!(bodies(&game, "moth").iter().all(|moth| !moth.can_see(&flame, &map)));
    assert!(tick_until(&mut game, 240, |game| hearts(game) == 3));
}

#[test]
fn the_gate_rises_once_its_seal_is_broken_and_stays_open() {
    let mut game = game_at("The_Aqueduct", "Seal");
    let gate = |game: &Game| bodies(game, "gate")[0].position().to_vec2().y;
    assert!(!tick_until(&mut game, 30, |game| gate(game) != 8.0));
    game.inputs().set(0, |_: &Observation<'_>| Input::default().with(Button::Fire, true));
    assert!(tick_until(&mut game, 120, |game| (5.5..7.5).contains(&gate(game))));
    assert!(tick_until(&mut game, 60, |game| gate(game) == 5.0));
    game.edit(|tick| tick.resources.get_mut::<CurrentLevel>().restart());
    assert!(tick_until(&mut game, 30, |game| bodies(game, "gate").len() + bodies(game, "seal").len() == 0));
}

#[test]
fn thorns_cost_a_heart_and_the_last_heart_leads_to_the_lantern_with_what_was_found() {
    let mut game = game_at("The_Well", "Lantern");
    (0..20).for_each(|_| game.tick());
    game.edit(|tick| tick.resources.get_mut::<CurrentLevel>().go_to_object("The_Chasm", "Sign"));
    (0..20).for_each(|_| game.tick());
    for left in [3, 2, 1, 0] {
        put_hero(&mut game, 11.5, 7.0);
        assert!(tick_until(&mut game, 60, |game| hearts(game) == left));
        assert!(left == 0 || hero(&game).1.position() == Position::new(4.5, 11.0));
        (0..80).for_each(|_| game.tick());
    }
    assert_eq!((room(&game).as_str(), hero(&game).1.position()), ("The_Well", Position::new(13.5, 26.0)));
    assert_eq!((hearts(&game), progress(&game).deaths, progress(&game).embers), (4, 1, 1));
    game.edit(|tick| tick.resources.get_mut::<CurrentLevel>().go_to_object("The_Chasm", "Sign"));
    (0..20).for_each(|_| game.tick());
    assert_eq!(bodies(&game, "ember").len(), 2);
}
