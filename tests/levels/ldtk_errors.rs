//! Bad files, and files over the limits.

use std::fs;

use crate::support::{FILES, KEEP, edited, refused, with_file};
use quadrille::{Disk, Embedded, Level, Project};
use serde_json::{Value, json};

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    assert_eq!(
        edited(&[("ground/intGridCsv", json!([1, 2]))]).unwrap_err().to_string(),
        r#"keep.ldtk: level "Hall", layer "Ground": its data has the wrong length: 2 values for 4 x 4 = 16 cells"#
    );
}

#[test]
fn wrong_values_are_refused() {
    let cases = [
        ("/jsonVersion", json!("0.9.2"), "", "0.9.2 is too old"),
        ("/jsonVersion", Value::Null, "", "not an LDtk project"),
        ("/worlds", json!([]), "", "no levels"),
        ("/defs/tilesets/0/relPath", json!("gone.png"), "tileset \"Tiles\"", "cannot read gone.png"),
        ("/defs/tilesets/0/tileGridSize", json!(0), "tileset \"Tiles\"", "grid is 0"),
        ("/worlds/0/levels/1/externalRelPath", json!("gone.ldtkl"), "\"Cellar\"", "cannot read gone.ldtkl"),
        ("hall/bgRelPath", json!("gone.png"), "background", "cannot read gone.png"),
        ("hall/layerInstances", Value::Null, "\"Hall\"", "neither layers nor a file"),
        ("hall/pxWid", json!("wide"), "line 1, column", "expected u32"),
        ("hall/pxWid", json!(0), "\"Hall\"", "0 x 64 pixels"),
        ("hall/__bgColor", json!("red"), "line 1, column", "not a #rrggbb color"),
        ("vines/__tilesetDefUid", json!(99), "\"Vines\"", "no tileset with uid 99"),
        (
            "vines/gridTiles/0/t",
            json!(500),
            "\"Vines\"",
            "tile 500 at [0, 0], cut from [19, 1], is out of range",
        ),
        ("vines/gridTiles/0/src", json!([36, 0]), "\"Vines\"", "out of range"),
        ("vines/gridTiles/0/src", json!([-1, -1]), "\"Vines\"", "out of range"),
        ("ground/__gridSize", json!(0), "\"Ground\"", "grid is 0"),
        ("player/__tile/x", json!(99), "entity \"Player\" at [40, 64]", "out of range"),
        ("player/fieldInstances/0/__value", json!("three"), "field \"lives\"", "expected i64"),
    ];
    for (pointer, value, place, cause) in cases {
        refused(edited(&[(pointer, value)]), "keep.ldtk", place, cause);
    }
}

#[test]
fn damaged_files_are_refused() {
    let ([_, (cellar, room), (tiles, png), ..], keep) = (FILES, "keep.ldtk");
    refused(with_file(keep, &KEEP.as_bytes()[..900]), keep, "line ", "cut off");
    refused(with_file(keep, b""), keep, "", "empty");
    refused(with_file(keep, b"<map/>"), keep, "line 1, column 1", "not valid JSON");
    refused(with_file(keep, png), keep, "byte 0", "not UTF-8");
    refused(with_file(cellar, &room[..100]), cellar, "line ", "cut off");
    refused(with_file(tiles, &png[..60]), keep, "tileset", "art/tiles.png: the PNG image is cut off");
    refused(with_file(tiles, b"GIF89a"), keep, "tileset", "art/tiles.png is not a PNG");
    refused(Project::load(&Embedded::new(&FILES), cellar), cellar, "", "load the project's .ldtk");
    refused(Project::load(&Embedded::new(&FILES), tiles), tiles, "", "not that of a level format");
}

#[test]
fn what_is_over_a_limit_is_refused() {
    let over = |edits: &[_], place| refused(edited(edits), "keep.ldtk", place, "over the limit");
    over(&[("hall/pxWid", json!(4097 * 16)), ("hall/pxHei", json!(4096 * 16))], "Hall");
    over(&[("ground/__cWid", json!(u32::MAX)), ("ground/__cHei", json!(u32::MAX))], "Ground");
    over(
        &[("/defs/entities/0/tileRenderMode", json!("Repeat")), ("player/width", json!(u32::MAX))],
        "Player",
    );
    let json: Value = serde_json::from_str(KEEP).unwrap();
    let layer = &json["worlds"][0]["levels"][0]["layerInstances"][0];
    over(&[("hall/layerInstances", json!(vec![layer; Level::MAX_LAYERS + 1]))], "Hall");
    let deep = KEEP.replace("\"Thief\"", &("[".repeat(100_000) + &"]".repeat(100_000)));
    refused(with_file("keep.ldtk", deep.as_bytes()), "keep.ldtk", "line ", "recursion limit");
}

#[test]
fn the_disk_reads_only_files_of_a_sane_size() {
    let folder = tempfile::tempdir().unwrap();
    let check = |name, cause| refused(Project::load(&Disk, folder.path().join(name)), name, "", cause);
    check("gone.ldtk", "cannot read");
    fs::create_dir(folder.path().join("folder.ldtk")).unwrap();
    check("folder.ldtk", "a folder");
    fs::File::create(folder.path().join("huge.ldtk")).unwrap().set_len(Disk::MAX_BYTES + 1).unwrap();
    check("huge.ldtk", "over the limit of 256 MiB");
    if cfg!(unix) {
        let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe.ldtk")).status();
        assert!(made.unwrap().success());
        check("pipe.ldtk", "a pipe");
    }
}
