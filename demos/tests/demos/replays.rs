//! `--record` and `--replay`.

use std::fs;

use quadrille::{Replay, prelude::*};
use quadrille_demos::{Pilot, golden, platformer};
use tempfile::TempDir;

use crate::{command_line::assert_fails, support::*};

fn path_in(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn record(line: &str, path: &str) -> serde_json::Value {
    summary(&run(line.split(' ').chain(["--headless", "--record", path])))
}

#[test]
fn a_replay_alone_rebuilds_any_demo_with_its_flags_and_seed() {
    let folder = TempDir::new().unwrap();
    let path = path_in(&folder, "a run.replay");
    for (words, _) in golden::RUNS.iter().filter(|(words, _)| *words != "bullets") {
        let recorded = record(&format!("{words} --seed 5 --ticks 700"), &path);
        let name = words.split(' ').next().unwrap();
        assert_eq!(summary(&run(["--headless", "--fps", "37", "--replay", &path])), recorded);
        assert_eq!(summary(&run([name, "--headless", "--replay", &path])), recorded);
    }
}

#[test]
fn a_replay_covers_a_swap_to_the_ai_and_a_restart_from_the_menu() {
    let folder = TempDir::new().unwrap();
    let path = path_in(&folder, "menus.replay");
    let mut game = platformer::game(&Default::default(), &played_by(Pilot::Player)).unwrap();
    game.record(&path, "").unwrap();
    let mut runner = Runner::new(game);
    for key in [Key::Space, Key::Tab, Key::Escape, Key::Down, Key::Enter, Key::Tab] {
        tap(&mut runner, key);
        frames(&mut runner, 40);
    }
    assert_eq!(progress(runner.game()).starts, 2);
    runner.game_mut().finish_recording().unwrap();
    let played = summary(&run(["--headless", "--replay", &path]));
    assert_eq!(played["checksum"], runner.game().checksum().unwrap().to_string());
}

#[test]
fn a_replay_that_was_cut_short_plays_its_whole_part_and_says_so() {
    let folder = TempDir::new().unwrap();
    let path = path_in(&folder, "cut.replay");
    record("versus --ticks 200", &path);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() - 5]).unwrap();
    let output = run(["--headless", "--replay", &path]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("cut short"));
    assert_eq!(summary(&output), record("versus --ticks 180", &path));
}

#[test]
fn a_wrong_replay_exits_with_1_and_names_the_cause() {
    let folder = TempDir::new().unwrap();
    let [good, damaged, foreign, level] =
        ["good.replay", "damaged.replay", "pong.replay", "room.txt"].map(|name| path_in(&folder, name));
    record("platformer --ticks 100", &good);
    let mut bytes = fs::read(&good).unwrap();
    bytes[150] ^= 1;
    fs::write(&damaged, bytes).unwrap();
    fs::write(&level, "#.@.#\n#####").unwrap();
    Game::builder().id("pong").build(()).record(&foreign, "").unwrap();
    for (arguments, cause) in [
        (&["lab", "--replay", &good][..], "another game"),
        (&["--replay", &foreign], "another game"),
        (&["platformer", "--level", &level, "--replay", &good], "another level"),
        (&["--seed", "1", "--replay", &good], "another seed"),
        (&["--replay", &damaged], "damaged"),
        (&["--replay", &level], "not a Quadrille replay"),
        (&["--replay", "absent.replay"], "absent.replay"),
    ] {
        assert_fails(arguments.iter().copied().chain(["--headless"]), 1, cause);
    }
}

#[test]
fn a_run_that_does_not_start_leaves_the_old_recording() {
    let folder = TempDir::new().unwrap();
    let path = path_in(&folder, "best.replay");
    record("lab --ticks 50", &path);
    assert_fails(["platformer", "--headless", "--level", "absent.ldtk", "--record", &path], 1, "absent.ldtk");
    assert_fails(["--screenshot", "a.png", "--record", &path], 1, "no display");
    assert_fails(["--record", &path, "lab", "--replay", &path], 2, "--record");
    assert_eq!(Replay::open(&path).unwrap().ticks(), 0..50);
}
