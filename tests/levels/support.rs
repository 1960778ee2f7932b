//! The small LDtk project that the level tests edit in memory.

use quadrille::{Embedded, Level, LevelError, Project, TileRules};
use quadrille_physics::{Shape, Slope, Tile};
use serde_json::Value;

pub(crate) const KEEP: &str = include_str!("../data/keep/keep.ldtk");
pub(crate) const FILES: [(&str, &[u8]); 5] = [
    ("keep.ldtk", KEEP.as_bytes()),
    ("rooms/Cellar.ldtkl", include_bytes!("../data/keep/rooms/Cellar.ldtkl")),
    ("art/tiles.png", include_bytes!("../data/keep/art/tiles.png")),
    ("art/sky.png", include_bytes!("../data/keep/art/sky.png")),
    ("old.ldtk", include_bytes!("../data/keep/old.ldtk")),
];

pub(crate) fn keep() -> Project {
    Project::load(&Embedded::new(&FILES), "keep.ldtk").unwrap()
}

/// Loads the project with one file replaced.
pub(crate) fn with_file(path: &str, bytes: &[u8]) -> Result<Project, LevelError> {
    let files = FILES.map(|file| if file.0 == path { (path, bytes) } else { file });
    Project::load(&Embedded::new(&files), if path == "old.ldtk" { path } else { "keep.ldtk" })
}

/// Loads the project with values replaced. Pointers may start with one of the short names below.
pub(crate) fn edited(edits: &[(&str, Value)]) -> Result<Project, LevelError> {
    let short = [
        ("player", "things/entityInstances/0"),
        ("vines", "hall/layerInstances/0"),
        ("things", "hall/layerInstances/1"),
        ("ground", "hall/layerInstances/2"),
        ("hall", "/worlds/0/levels/0"),
    ];
    let mut json: Value = serde_json::from_str(KEEP).unwrap();
    for (pointer, value) in edits {
        let pointer =
            short.iter().fold(pointer.to_string(), |pointer, (from, to)| pointer.replacen(from, to, 1));
        *json.pointer_mut(&pointer).expect(&pointer) = value.clone();
    }
    with_file("keep.ldtk", json.to_string().as_bytes())
}

/// Collision as rows of text. Half slopes are `u`, `U`, `D` and `d`, and a bare tag is `~`.
pub(crate) fn drawn(level: &Level, rules: &TileRules) -> Vec<String> {
    let mut rows = vec![vec!['.'; level.size().x as usize]; level.size().y as usize];
    for (cell, tile) in level.tiles(rules) {
        rows[cell.y as usize][cell.x as usize] = letter(tile);
    }
    rows.into_iter().map(String::from_iter).collect()
}

fn letter(tile: Tile) -> char {
    match tile.shape() {
        Shape::Solid => '#',
        Shape::OneWay => '-',
        Shape::Ladder => 'H',
        Shape::Slope(Slope::Up) => '/',
        Shape::Slope(Slope::Down) => '\\',
        Shape::Slope(Slope::UpLow) => 'u',
        Shape::Slope(Slope::UpHigh) => 'U',
        Shape::Slope(Slope::DownHigh) => 'D',
        Shape::Slope(Slope::DownLow) => 'd',
        _ => '~',
    }
}

#[track_caller]
pub(crate) fn refused(result: Result<Project, LevelError>, file: &str, place: &str, cause: &str) {
    let error = result.unwrap_err();
    assert!(
        error.file().ends_with(file) && error.place().contains(place) && error.cause().contains(cause),
        "{error}"
    );
}
