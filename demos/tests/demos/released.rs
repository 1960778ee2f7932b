//! A replay of each demo, as the first release recorded it. They are never recorded again.

use crate::{
    command_line::assert_fails,
    support::{run, summary},
};

#[test]
fn each_demo_plays_its_released_replay() {
    for demo in ["arena", "arena-bullets", "lab", "platformer", "smoothing", "swarm", "versus"] {
        let path = format!("{}/golden/released/{demo}.replay", env!("CARGO_MANIFEST_DIR"));
        let printed = summary(&run(["--headless", "--replay", &path]));
        assert_eq!(printed["tick"], 3000, "{demo}");
    }
}

#[test]
fn one_that_no_longer_matches_says_who_made_it_and_plays_unchecked() {
    let path = format!("{}/golden/released/swarm.replay", env!("CARGO_MANIFEST_DIR"));
    let changed = ["swarm", "--entities", "3", "--headless", "--replay", &path];
    assert_fails(changed, 1, "An earlier release");
    assert_eq!(summary(&run(changed.into_iter().chain(["--unchecked"])))["tick"], 3000);
    assert_fails(["--unchecked"], 2, "needs --replay");
}
