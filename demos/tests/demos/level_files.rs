//! `inspect`, `view` and `--level`, on files of each format.

use std::fs;

use serde_json::json;

use crate::support::{run, summary};

const YARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/yard/yard.tmx");

#[test]
fn inspect_counts_a_level_without_its_images() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my arène.ldtk");
    fs::write(&file, include_bytes!("../../assets/arena.ldtk")).unwrap();
    let arena = &summary(&run(["inspect", file.to_str().unwrap()]))["levels"][0];
    assert_eq!([&arena["width"], &arena["height"], &arena["entities"]], [800, 448, 9]);
    let report = summary(&run(["inspect", YARD]));
    let counts =
        ["name", "width", "height", "tiles", "entities", "solid"].map(|key| &report["levels"][0][key]);
    assert_eq!(json!(counts), json!(["yard", 64, 48, 27, 5, 9]));
}

#[test]
fn solid_chooses_layers_and_a_replay_remembers_them() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/walls/ground-layer.tmx");
    let guessed = summary(&run(["inspect", file]));
    assert_eq!(guessed["levels"][0]["solid"], 0);
    assert!(guessed["warnings"][0].as_str().unwrap().contains("no cell is solid"));
    let chosen = summary(&run(["inspect", file, "--solid", "ground", "--solid", "noncollidable"]));
    assert_eq!([&chosen["levels"][0]["solid"], &chosen["warnings"]], [&json!(5), &json!([])]);
    let ground = json!({"name": "ground", "became": "walls", "rule": "the game names it as solid"});
    assert_eq!(chosen["levels"][0]["layers"][0], ground);

    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("run.replay");
    let replay = replay.to_str().unwrap();
    let played =
        run(["--level", file, "--solid", "ground", "--headless", "--ticks", "20", "--record", replay]);
    assert_eq!(summary(&run(["--headless", "--replay", replay])), summary(&played));
}

#[test]
fn a_file_or_a_level_that_is_not_there_is_named() {
    for (arguments, message) in [
        (&["inspect", "gone.tmx"][..], "cannot read gone.tmx"),
        (&["inspect", "."], "cannot read .: it is a folder"),
        (&["view", "gone.ldtk"], "cannot read gone.ldtk"),
        (&["view", YARD, "--name", "attic"], "no level \"attic\", only yard"),
    ] {
        let output = run(arguments.iter().copied());
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains(message),
            "{output:?}"
        );
    }
}

#[test]
fn a_tiled_map_is_viewed_and_played() {
    assert_eq!(summary(&run(["view", YARD, "--headless", "--ticks", "5"]))["tick"], 5);
    let played = summary(&run(["platformer", "--level", YARD, "--headless", "--ticks", "0"]));
    assert_eq!(played["hero"], json!([0.5, 5.0]));
    assert_eq!(
        summary(&run(["--headless", "--level", YARD, "--ticks", "0"])),
        played,
        "it is the default demo"
    );
}

#[test]
fn with_no_display_a_warning_is_given_once() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sign.tmx");
    let map = r#"<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
        <objectgroup name="Signs"><object id="1" x="0" y="0" width="32" height="16"><text>Hi</text></object></objectgroup>
        </map>"#;
    fs::write(&file, map).unwrap();
    let output = run(["platformer", "--level", file.to_str().unwrap(), "--ticks", "1"]);
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("text objects").count(), 1, "{output:?}");
}
