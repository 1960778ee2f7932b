//! What every build must reproduce. The files are never made again: they stand for what players have stored.

use std::{fs, path::PathBuf};

use quadrille::{Replay, Runner, check_frame_rates, check_replay, check_rollback};
use quadrille_demos::{Pilot, golden, platformer};

use crate::support::{frames, played_by, progress, run, summary};

const HINT: &str = "a released game must not change; a new demo adds its line from `cargo run -- checksums`";
/// Commands that are not games.
const TOOLS: [&str; 5] = ["checksums", "help", "inspect", "solve", "view"];

fn file(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("golden").join(name)
}

fn pinned(name: &str) -> String {
    let lines = fs::read_to_string(file("checksums.txt")).unwrap();
    let line = lines.lines().filter_map(|line| line.split_once(' ')).find(|(_, run)| *run == name);
    line.unwrap_or_else(|| panic!("{name} has no checksum: {HINT}")).0.into()
}

#[test]
fn this_build_gives_the_pinned_checksums() {
    let pinned = fs::read_to_string(file("checksums.txt")).unwrap();
    assert_eq!(golden::checksums().unwrap(), pinned.replace('\r', ""), "{HINT}");
}

#[test]
fn every_run_passes_the_three_checks_on_its_pinned_checksum() {
    for (name, build) in golden::RUNS {
        let (game, ticks) = (|| build(&golden::options()).unwrap(), golden::TICKS);
        for outcome in
            [check_frame_rates(game, ticks), check_replay(game, ticks), check_rollback(game, ticks)]
        {
            let checksum = outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(checksum.to_string(), pinned(name), "{name}: {HINT}");
        }
    }
}

#[test]
fn every_demo_in_the_list_prints_its_pinned_checksum_at_any_frame_rate_and_speed() {
    let help = String::from_utf8(run(["--help"]).stdout).unwrap();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let demos: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(demos.contains(&"versus"), "{help}");
    for demo in demos.into_iter().filter(|demo| !TOOLS.contains(demo)) {
        let found = golden::RUNS.iter().find(|(words, _)| words.split(' ').next() == Some(demo));
        let (words, _) = found.unwrap_or_else(|| panic!("add {demo} to `golden::RUNS`"));
        for pace in ["--fps 24", "--fps 60", "--fps 144", "--fps 240", "--speed 0.25", "--speed 4"] {
            let line = format!("{words} --headless --ticks {} {pace}", golden::TICKS);
            assert_eq!(summary(&run(line.split(' ')))["checksum"], pinned(words), "{line}: {HINT}");
        }
    }
}

#[test]
fn the_recorded_run_finishes_the_platformer() {
    let (path, mut game) =
        (file("platformer.replay"), platformer::game(&Default::default(), &golden::options()).unwrap());
    let played = game.play(Replay::open(&path).unwrap()).and_then(|()| game.play_to_end());
    played.unwrap_or_else(|error| panic!("{error}: {HINT}"));
    assert_eq!((progress(&game).wins, progress(&game).coins), (1, 21));
    let printed = summary(&run(["--headless", "--replay", path.to_str().unwrap()]));
    assert_eq!(printed["checksum"], game.checksum().unwrap().to_string());
}

#[test]
fn no_demo_makes_a_mistake() {
    for (name, build) in golden::RUNS {
        let mut runner = Runner::new(build(&played_by(Pilot::Ai)).unwrap());
        frames(&mut runner, 200);
        assert!(runner.game().tick_count() > 10, "{name} does not play");
        assert_eq!(runner.game().mistakes(), [], "{name}");
        assert_eq!(runner.game().diagnose(), [], "{name}");
    }
}
