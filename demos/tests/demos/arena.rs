use quadrille::{DeviceEvent, prelude::*};
use quadrille_demos::{
    Pilot,
    arena::{self, Args, Progress},
};

use crate::support::{frames, hero, played_by, run, send, summary, tap, tick_until};

fn game(pilot: Pilot, bullets: u32) -> Game {
    arena::game(&Args { bullets, ..Args::default() }, &played_by(pilot)).unwrap()
}

fn in_level(text: &str, pilot: Pilot) -> Result<Game, String> {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("level.txt");
    std::fs::write(&level, text).unwrap();
    arena::game(&Args { level: Some(level), bullets: 0 }, &played_by(pilot))
        .map_err(|error| error.to_string())
}

fn progress(game: &Game) -> Progress {
    *game.resources().get()
}

#[test]
fn the_ai_clears_four_waves() {
    let mut game = game(Pilot::Ai, 0);
    assert!(tick_until(&mut game, 9000, |game| progress(game).wave == 5), "{:?}", progress(&game));
    assert!(progress(&game).deaths == 0 && progress(&game).score > 800, "{:?}", progress(&game));
}

#[test]
fn enemies_find_a_hero_behind_walls_and_death_starts_a_new_run() {
    let level = "###########\n#S........#\n#########.#\n#...#...#.#\n#@#...#...#\n###########";
    let mut game = in_level(level, Pilot::Player).unwrap();
    let (first, start) = hero(&game);
    assert!(tick_until(&mut game, 3000, |game| progress(game).deaths == 1));
    assert!(tick_until(&mut game, 200, |game| hero(game).0 != first));
    let (second, body) = hero(&game);
    assert_eq!((body.position(), game.world().get::<&Life>(second).unwrap().points()), (start.position(), 5));
    assert_eq!(game.world().query::<&Controller>().iter().len(), 1);
}

#[test]
fn a_click_fires_toward_the_mouse_and_tab_hands_over() {
    let mut runner = Runner::new(game(Pilot::Player, 0));
    frames(&mut runner, 2);
    let (start, way) = (hero(runner.game()).1, vec2(-0.6, -0.8));
    let pointer = runner.game().cosmetics().get::<GameCamera>().world_to_window(start.center() + way * 5.0);
    send(&mut runner, DeviceEvent::PointerMoved(pointer));
    tap(&mut runner, Click::Left);
    let shots: Vec<_> =
        runner.game().world().query::<&Body>().with::<&Projectile>().iter().map(Body::speed).collect();
    assert!(shots.len() == 1 && shots[0].normalize().abs_diff_eq(way, 0.05), "{shots:?}");
    tap(&mut runner, Key::Tab);
    frames(&mut runner, 60);
    assert!(hero(runner.game()).1.distance_to(&start) > 0.5);
}

#[test]
fn the_storm_keeps_its_number_and_hits_walls_and_enemies() {
    let mut game = game(Pilot::Player, 1500);
    for _ in 0..300 {
        game.tick();
        let (mut bullets, map) =
            (game.world().query::<&Body>().with::<&Projectile>(), game.resources().get::<TileMap>());
        let flying = bullets.iter().filter(|body| body.bounds().cells().all(|cell| !map.is_solid(cell)));
        assert_eq!(flying.count(), 1500);
    }
    assert!(progress(&game).strays_in_walls > 3000 && progress(&game).strays_in_enemies > 100);
}

#[test]
fn it_is_the_same_game_at_any_frame_rate_and_after_a_restore() {
    let headless =
        |fps| summary(&run(["arena", "--headless", "--bullets", "200", "--ticks", "700", "--fps", fps]));
    let mut game = game(Pilot::Ai, 200);
    (0..400).for_each(|_| game.tick());
    let saved = game.snapshot().unwrap();
    (0..100).for_each(|_| game.tick());
    game.restore(&saved).unwrap();
    (0..300).for_each(|_| game.tick());
    for fps in ["23", "144"] {
        assert_eq!(headless(fps)["checksum"], game.checksum().unwrap().to_string());
    }
}

#[test]
fn a_level_with_no_markers_is_played_and_one_with_no_room_is_refused() {
    let mut game = in_level(&["................"; 12].join("\n"), Pilot::Ai).unwrap();
    assert!(tick_until(&mut game, 1500, |game| progress(game).wave == 2));
    assert!(in_level("###\n###", Pilot::Ai).err().unwrap().contains("no room for the hero"));
}
