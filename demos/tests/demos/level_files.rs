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
    let yard = json!({"name": "yard", "width": 64, "height": 48, "tiles": 27, "entities": 5});
    assert_eq!(summary(&run(["inspect", YARD])), json!({"levels": [yard]}));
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
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("warning: ").count(), 1, "{output:?}");
}
