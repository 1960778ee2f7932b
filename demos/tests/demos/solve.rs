//! `solve`, on the platformer's own rules.

use std::{fs, process::Output};

use quadrille::{Picture, Replay};
use quadrille_demos::{Options, platformer};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{progress, run, summary};

struct Search {
    folder: TempDir,
    level: Option<std::path::PathBuf>,
    output: Output,
}

/// Solves an ASCII level, or the built-in one, and asks for a replay and a picture.
fn solve(ascii: Option<&str>, flags: &[&str]) -> Search {
    let folder = tempfile::tempdir().unwrap();
    let level = ascii.map(|ascii| {
        let path = folder.path().join("level.txt");
        fs::write(&path, ascii).unwrap();
        path
    });
    let files = [
        ("record", Some(folder.path().join("way.qrp"))),
        ("screenshot", Some(folder.path().join("way.png"))),
        ("level", level.clone()),
    ];
    let files: Vec<_> =
        files.into_iter().filter_map(|(flag, path)| Some(format!("--{flag}={}", path?.display()))).collect();
    let output =
        run(["solve"].into_iter().chain(files.iter().map(String::as_str)).chain(flags.iter().copied()));
    Search { folder, level, output }
}

impl Search {
    fn last_line(&self) -> Value {
        serde_json::from_str(str::from_utf8(&self.output.stdout).unwrap().lines().last().unwrap()).unwrap()
    }

    fn says(&self, words: &str) -> bool {
        String::from_utf8_lossy(&self.output.stderr).contains(words)
    }

    fn count_pixels(&self, rgb: u32) -> usize {
        let picture = Picture::from_png(&fs::read(self.folder.path().join("way.png")).unwrap()).unwrap();
        picture.rgba().chunks(4).filter(|pixel| pixel[..3] == rgb.to_be_bytes()[1..]).count()
    }

    /// The replay alone must rebuild the game at the command line, and must win.
    #[track_caller]
    fn assert_won(&self) {
        let found = summary(&self.output);
        assert_eq!(found["solved"], true);
        let path = self.folder.path().join("way.qrp");
        assert_eq!(summary(&run(["--headless", "--replay", path.to_str().unwrap()]))["tick"], found["ticks"]);
        let options = Options { headless: true, ..Options::default() };
        let mut game = platformer::game(&platformer::Args { level: self.level.clone() }, &options).unwrap();
        game.play(Replay::open(path).unwrap()).unwrap();
        game.play_to_end().unwrap();
        assert_eq!((progress(&game).wins, progress(&game).deaths), (1, 0));
    }

    #[track_caller]
    fn assert_no_way(&self, because: &str) {
        assert_eq!(self.output.status.code(), Some(3), "{:?}", self.output);
        assert_eq!((&self.last_line()["solved"], &self.last_line()["ticks"]), (&false.into(), &Value::Null));
        assert!(self.says(because), "{:?}", self.output);
        assert!(!self.folder.path().join("way.qrp").exists());
    }
}

const TRIED_EVERYTHING: &str = "having tried everything";
const TRAIL: u32 = 0xff_ff_ff;
const REACHED: u32 = 0x1f_5f_8b;

#[test]
fn it_finishes_the_built_in_level_and_draws_the_way() {
    let search = solve(None, &[]);
    search.assert_won();
    assert!(!search.says("pit") && search.count_pixels(TRAIL) > 2000 && search.count_pixels(REACHED) == 0);
}

#[test]
fn it_climbs_a_shaft_by_wall_jumps() {
    let shaft = "
        #.......#
        #......X#
        #...#####
        #...#####
        #...#####
        #...#####
        #...#####
        #...#####
        #...#####
        #.@.#####
        #########";
    solve(Some(shaft), &[]).assert_won();
}

/// Too wide to jump, with no wall to kick off on the way.
const CHASM: &str = "
    ....................
    ....................
    @..............X....
    ##....L........#####
    ....................
    ....................
    ....................
    ....................
    ....................
    ####################";

#[test]
fn it_waits_for_a_lift_and_finds_no_way_without_it() {
    solve(Some(CHASM), &[]).assert_won();
    solve(Some(&CHASM.replace('L', ".")), &[]).assert_no_way(TRIED_EVERYTHING);
}

#[test]
fn it_goes_the_long_way_round_a_level_of_40_by_10() {
    let level = "
        ########################################
        #......................................#
        #X.........e...........................#
        ####################################H###
        #...................................H..#
        #...................................H..#
        #...........#.......................H..#
        #..........##......####.##..........H..#
        #@...o....###...e...................H..#
        ########################################";
    let search = solve(Some(level), &[]);
    search.assert_won();
    assert!(search.last_line()["ticks"].as_u64().unwrap() > 400);
}

#[test]
fn it_says_no_to_a_sealed_door_and_draws_where_it_has_been() {
    let search = solve(Some("....###\n@...#X#\n#######"), &[]);
    search.assert_no_way(TRIED_EVERYTHING);
    // The eight free cells before the wall, less the hero's picture.
    assert!((7 * 256..8 * 256).contains(&search.count_pixels(REACHED)));
}

#[test]
fn it_says_no_to_a_door_out_of_reach() {
    let air = ".....................\n";
    let level = format!(
        "..........X..........\n..........-..........\n{}..........@..........\n#####################",
        air.repeat(5)
    );
    solve(Some(&level), &[]).assert_no_way(TRIED_EVERYTHING);
}

/// A jump that is pressed just before landing leaves the ground in the next tick.
#[test]
fn it_finds_that_the_hero_can_hop_along_the_bottom_of_a_pit_and_says_so() {
    let level = "
        .........................
        @.......................X
        ##......................#";
    let search = solve(Some(level), &[]);
    search.assert_won();
    assert!(search.says("hops along the bottom of a pit"));
}

#[test]
fn a_budget_that_runs_out_is_named() {
    solve(None, &["--max-states=100"]).assert_no_way("ran out of states");
    solve(None, &["--max-memory=1"]).assert_no_way("ran out of memory");
}

#[test]
fn a_level_with_no_door_or_no_room_has_no_way() {
    solve(Some("@..\n###"), &[]).assert_no_way(TRIED_EVERYTHING);
    solve(Some("###\n###"), &[]).assert_no_way(TRIED_EVERYTHING);
}

#[test]
fn a_flag_that_means_nothing_and_a_missing_folder_are_refused_before_the_search() {
    let ticks = solve(None, &["--ticks=5"]);
    assert!(ticks.output.status.code() == Some(2) && ticks.says("--ticks cannot go with solve"));
    let output = run(["solve", "--record=nowhere/way.qrp"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("there is no folder nowhere"));
}
