//! Every demo is saved, and goes on in another process.

use std::{env, process::Command};

use quadrille::{Rng, Storage, prelude::*};
use quadrille_demos::golden::{self, Build};

use crate::support::{run, summary};

const FOLDER: &str = "QUADRILLE_TEST_LOAD_FROM";

/// The players follow from the tick alone, as a save does not hold what an AI has in mind.
fn with_scripted_players(build: Build) -> Game {
    let mut game = build(&golden::options()).unwrap();
    for player in 0..2 {
        game.inputs().set(player, move |seen: &Observation<'_>| {
            let mut rng = Rng::new(seen.tick / 20 * 2 + player as u64);
            let input = Input::default().with_stick(vec2(rng.float(-0.5..1.0), rng.float(-1.0..1.0)));
            input.with(Button::Jump, rng.chance(0.5)).with(Button::Fire, rng.chance(0.5))
        });
    }
    game
}

fn play_on(mut game: Game) -> (u64, u64, Vec<Sprite>) {
    (0..60).for_each(|_| game.tick());
    let sprites = game.world().query::<&Sprite>().iter().cloned().collect();
    (game.tick_count(), game.checksum().unwrap().0, sprites)
}

/// The test runs itself again as the other process.
#[test]
fn every_demo_plays_on_from_a_save_in_another_process() {
    if let Some(folder) = env::var_os(FOLDER) {
        let storage = Storage::in_folder(folder);
        for (name, build) in golden::RUNS {
            let mut game = with_scripted_players(*build);
            assert!(storage.load_game(name, &mut game).unwrap());
            storage.save(&format!("{name} later"), &play_on(game)).unwrap();
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::in_folder(folder.path());
    let mut rng = Rng::new(14);
    let mut expected = Vec::new();
    for (name, build) in golden::RUNS {
        let mut game = with_scripted_players(*build);
        assert_eq!(game.unsavable_types(), [""; 0], "{name}");
        (0..rng.int(30..240)).for_each(|_| game.tick());
        storage.save_game(name, &game).unwrap();
        expected.push((name, play_on(game)));
    }
    let mut other = Command::new(env::current_exe().unwrap());
    let output = other.arg("every_demo_plays_on_from_a_save").env(FOLDER, folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    for (name, outcome) in expected {
        assert_eq!(storage.load(&format!("{name} later")).unwrap(), Some(outcome), "{name}");
    }
}

#[test]
fn save_and_load_use_the_data_folder_and_nothing_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let data = ["--data", folder.path().to_str().unwrap()];
    let swarm = |flags: &[&str]| run([&["swarm", "--entities", "50", "--headless"], flags].concat());
    summary(&swarm(&[&["--ticks", "20", "--save", "mid"], &data[..]].concat()));
    let resumed = swarm(&[&["--ticks", "50", "--load", "mid", "--seed", "9"], &data[..]].concat());
    assert_eq!(summary(&resumed), summary(&swarm(&["--ticks", "50", "--save", "end"])));
    let nowhere = swarm(&["--load", "end"]);
    assert!(String::from_utf8_lossy(&nowhere.stderr).contains("no saved game \"end\""), "{nowhere:?}");
}
