//! Other people's LDtk projects, against counts from a separate reader.
#![cfg(feature = "ldtk")]

use std::{env, fs, path::PathBuf};

use quadrille::{Disk, Level, Project};
use serde_json::{Map, Value, json};

fn counts(level: &Level) -> Value {
    let size = level.pixel_size();
    json!({"width": size.x, "height": size.y, "tiles": level.tile_count(), "entities": level.objects().len()})
}

#[test]
#[ignore = "needs QUADRILLE_LEVELS to name a folder of sample projects with an expected.json"]
fn every_ldtk_sample_gives_its_counts() {
    let folder = PathBuf::from(env::var_os("QUADRILLE_LEVELS").expect("QUADRILLE_LEVELS is not set"));
    let mut expected: Map<_, _> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    expected.retain(|file, _| file.ends_with(".ldtk"));
    assert!(!expected.is_empty());
    for (file, expected) in expected {
        let project = Project::load_without_images(&Disk, folder.join(&file)).unwrap();
        assert_eq!(project.levels().iter().map(counts).collect::<Value>(), expected, "{file}");
        match Project::load(&Disk, folder.join(&file)) {
            Ok(whole) => {
                let prints =
                    |project: &Project| project.levels().iter().map(Level::fingerprint).collect::<Vec<_>>();
                assert_eq!(prints(&whole), prints(&project), "{file}");
            }
            Err(error) => assert!(error.cause().contains(".aseprite is not a PNG"), "{error}"),
        }
    }
}
