//! A replay of each demo, as the first release recorded it. They are never recorded again.

use crate::support::{run, summary};

#[test]
fn each_demo_plays_its_released_replay() {
    for demo in ["arena", "arena-bullets", "lab", "platformer", "smoothing", "swarm", "versus"] {
        let path = format!("{}/golden/released/{demo}.replay", env!("CARGO_MANIFEST_DIR"));
        let printed = summary(&run(["--headless", "--replay", &path]));
        assert_eq!(printed["tick"], 3000, "{demo}");
    }
}
