//! Levels drawn in text.

use crate::support::drawn;
use glam::vec2;
use quadrille::{Level, Project, TileRules};
use quadrille_render::Paint;

const MAP: &str = r"
    #.@ é
      -H

    #/##\#
";

#[test]
fn characters_become_tiles_and_objects() {
    let level = Level::from_ascii(MAP).unwrap();
    assert_eq!(drawn(&level, &TileRules::default()), ["#.....", "..-H..", "......", r"#/##\#"]);
    assert_eq!((level.grid(), level.pixel_size().to_array(), level.tile_count()), (16, [96, 64], 9));
    let objects: Vec<_> = level.objects().iter().map(|object| (object.name(), object.feet())).collect();
    assert_eq!(objects, [("@", vec2(2.5, 1.0)), ("é", vec2(4.5, 1.0))]);
    assert_eq!(level.objects()[0].top_left(), vec2(2.0, 0.0));
}

#[test]
fn the_way_it_is_typed_does_not_matter() {
    let level = Level::from_ascii(MAP).unwrap();
    let others = [
        MAP.replace('\n', "\r\n"),
        format!("\u{feff}{MAP}\n   \n"),
        MAP.replace("\n    ", "\n"),
        MAP.replace("\n    ", "\n\t\t"),
        MAP.replace('\n', "     \n"),
        MAP.replace('.', " "),
    ];
    for text in others {
        let other = Level::from_ascii(&text).unwrap();
        assert_eq!((&other, other.fingerprint()), (&level, level.fingerprint()), "{text:?}");
    }
}

#[test]
fn the_fingerprint_is_fixed_and_follows_play() {
    let of = |text: &str| Level::from_ascii(text).unwrap().fingerprint();
    assert_eq!(of(MAP), 13_315_347_401_444_868_668);
    for (from, to) in [("-H", "H-"), (".@", "@."), ("é", "e"), ("#/", "./")] {
        assert_ne!(of(&MAP.replace(from, to)), of(MAP), "{from}");
    }
}

#[test]
fn only_an_open_top_is_lit() {
    let level = Level::from_ascii("###\n###").unwrap();
    let (scenery, tiles) = (level.scenery(), level.scenery().layers[0].tiles());
    let green = |tile: usize| {
        let Paint::Picture { index, corner, .. } = scenery.art[tiles[tile].art as usize].paint else {
            panic!()
        };
        scenery.pictures[index as usize].as_ref().unwrap().rgba()[(corner.x as usize + 8) * 4 + 1]
    };
    assert!(green(1) > 200 && green(4) < 120);
}

#[test]
fn bad_text_is_refused() {
    let error = |text: &str| Level::from_ascii(text).unwrap_err().to_string();
    assert_eq!(error(" \n\n"), "ASCII level: it has no rows");
    assert_eq!(
        error("\n  ##\n  #\t#"),
        r"ASCII level: line 3, column 4: '\t' is not one cell wide: use spaces or dots"
    );
    assert!(error(&"#".repeat(32_769)).contains("32769 x 1 cells, over the limit"));
    assert!(error(&("#".repeat(4097) + &"\n#".repeat(4095))).contains("4097 x 4096 cells, over the limit"));
}

#[test]
fn a_project_of_several_keeps_their_objects_apart_and_names_the_one_at_fault() {
    let project = Project::from_ascii(&[("hall", MAP), ("cave", MAP)]).unwrap();
    let key = |level| project.level(level).unwrap().object("@").unwrap().key();
    assert_ne!(key("hall"), key("cave"));

    let error = |levels: &[(&str, &str)]| Project::from_ascii(levels).unwrap_err().to_string();
    assert_eq!(error(&[("hall", MAP), ("cave", "")]), r#"ASCII level "cave": it has no rows"#);
    assert_eq!(error(&[("hall", MAP), ("hall", MAP)]), r#"two ASCII levels are named "hall""#);
    assert_eq!(error(&[]), "a project needs at least one level");
}
