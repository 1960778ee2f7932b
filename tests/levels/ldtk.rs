//! What an LDtk project loads as.

use std::fs;

use crate::support::{FILES, KEEP, drawn, edited, keep, with_file};
use glam::{Vec2, ivec2, uvec2, vec2};
use quadrille::{Disk, Embedded, Field, Level, Project, Side, TileRules};
use quadrille_physics::Tile;
use quadrille_render::{Paint, PlacedTile};
use serde_json::{Value, json};

/// Each tile's source rectangle, then where it is drawn.
fn rectangles(level: &Level, tiles: &[PlacedTile]) -> Vec<([u32; 4], [f32; 4])> {
    let rectangle = |tile: &PlacedTile| {
        let (art, at) = (&level.scenery().art[tile.art as usize], tile.position);
        let Paint::Picture { corner, size, .. } = art.paint else { panic!("{art:?}") };
        ([corner.x, corner.y, size.x, size.y], [at.x, at.y, art.size.x, art.size.y])
    };
    tiles.iter().map(rectangle).collect()
}

fn int_grid(name: &str, grid: u32, cells: &[(usize, u32)]) -> Value {
    let side = 64_u32.div_ceil(grid);
    let mut values = vec![0; (side * side) as usize];
    cells.iter().for_each(|&(at, value)| values[at] = value);
    json!({
        "__identifier": name, "__type": "IntGrid", "__cWid": side, "__cHei": side, "__gridSize": grid,
        "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": 2,
        "intGridCsv": values, "autoLayerTiles": [], "gridTiles": [], "entityInstances": [],
    })
}

#[test]
fn worlds_and_levels_come_in_file_order() {
    let project = keep();
    let levels: Vec<_> =
        project.levels().iter().map(|l| (l.world(), l.name(), l.world_position(), l.tile_count())).collect();
    let expected = [
        ("Keep", "Hall", ivec2(128, -64), 5),
        ("Keep", "Cellar", ivec2(128, 0), 0),
        ("Road", "Mile_1", ivec2(0, 0), 0),
        ("Road", "Mile_2", ivec2(64, 0), 0),
    ];
    assert_eq!(levels, expected);
    let neighbor = &project.first().neighbors()[0];
    let cellar = project.level(&neighbor.level).unwrap();
    assert_eq!(
        (neighbor.side, cellar.pixel_size(), cellar.size()),
        (Side::South, uvec2(24, 16), uvec2(2, 1))
    );
    assert_eq!(project.files(), ["art/sky.png", "art/tiles.png", "keep.ldtk", "rooms/Cellar.ldtkl"]);
}

#[test]
fn the_pivot_places_the_box() {
    let project = keep();
    let player = project.first().object("Player").unwrap();
    assert_eq!(player.top_left() * 16.0, vec2(32.0, 32.0));
    assert_eq!((player.top_left() + player.size()) * 16.0, vec2(48.0, 64.0));
    let door = project.first().object("door-id").unwrap();
    assert_eq!(
        [door.position(), door.center(), door.feet()],
        [vec2(0.0, 1.0), vec2(0.5, 1.5), vec2(0.5, 2.0)]
    );

    let project = edited(&[("things/__pxTotalOffsetX", json!(8))]).unwrap();
    let player = project.first().object("Player").unwrap();
    assert_eq!(player.position(), vec2(3.0, 4.0));
    assert_eq!(player.fields()["route"].items()[0].as_point(), Some(vec2(2.0, 2.5)));
}

#[test]
fn fields_keep_their_types() {
    let project = keep();
    let (hall, player) = (project.first(), &project.first().objects()[0]);
    let expected = [
        ("lives", Field::Int(3)),
        ("speed", Field::Float(2.0)),
        ("armed", Field::Bool(true)),
        ("motto", Field::Text("Été\nau château".into())),
        ("cape", Field::Color(0xff8000.into())),
        ("class", Field::Enum("Thief".into())),
        ("route", Field::Array(vec![Field::Point(vec2(1.5, 2.5)), Field::Null])),
        ("home", Field::Reference { level: "hall-id".into(), object: "door-id".into() }),
        ("song", Field::File("music/air.ogg".into())),
        ("badge", Field::Art(player.art()[0].art)),
        ("title", Field::Null),
    ];
    for (name, field) in expected {
        assert_eq!(player.fields()[name], field, "{name}");
    }
    assert_eq!(
        (player.fields()["lives"].as_int(), player.fields()["class"].as_str()),
        (Some(3), Some("Thief"))
    );
    assert_eq!(
        (player.layer(), &*player.tags()[0], player.color()),
        ("Things", "actor", Some(0x00ff00.into()))
    );
    assert_eq!(player.fields()["cape"].as_color(), Some(0xff8000.into()));
    assert_eq!(hall.fields()["dark"].as_bool(), Some(false));
}

#[test]
fn layers_keep_their_order_and_looks() {
    let project = keep();
    let (hall, scenery) = (project.first(), project.first().scenery());
    let order: Vec<_> =
        scenery.layers.iter().map(|layer| (&*layer.name, layer.depth, layer.hidden)).collect();
    assert_eq!(
        order,
        [("Background image", -5, false), ("Hills", -2, true), ("Ground", -1, false), ("Vines", 1, false)]
    );
    assert_eq!(scenery.background, Some(0x102030.into()));
    let [sky, hills, _, vines] = &scenery.layers[..] else { panic!() };
    assert_eq!(rectangles(hall, sky.tiles()), [([10, 0, 20, 20], [0.0, 0.0, 64.0, 64.0])]);
    assert_eq!([hills.shift(vec2(32.0, 32.0)), hills.shift(vec2(40.0, 40.0))], [Vec2::ZERO, vec2(4.0, 2.0)]);
    assert_eq!((vines.offset, vines.tint.0[3]), (vec2(3.0, -2.0), 128));
    // The offset takes two rows of pixels out of the level.
    let cell = [0.0, 2.0, 16.0, 14.0];
    assert_eq!(rectangles(hall, vines.tiles()), [([19, 3, 16, 14], cell), ([1, 19, 16, 14], cell)]);
    let looks: Vec<_> = vines.tiles().iter().map(|tile| (tile.flip_x, tile.flip_y, tile.opacity)).collect();
    assert_eq!(looks, [(false, false, 255), (true, true, 51)]);

    let project = edited(&[("/defs/layers/2/parallaxScaling", json!(true))]).unwrap();
    let hills = &project.first().scenery().layers[1];
    assert_eq!(
        (hills.offset, rectangles(project.first(), hills.tiles())[0].1),
        (Vec2::ZERO, [16.0, 8.0, 8.0, 8.0])
    );
}

#[test]
fn a_bare_int_grid_draws_its_colors() {
    let project = keep();
    let scenery = project.level("Cellar").unwrap().scenery();
    let tile = scenery.layers[0].tiles()[1];
    assert_eq!(
        (tile.position, scenery.art[tile.art as usize].paint),
        (vec2(16.0, 0.0), Paint::Color(0x2060ff.into()))
    );
}

#[test]
fn a_repeated_background_fills_the_level_from_its_pivot() {
    let project = edited(&[("hall/bgPos", json!("Repeat"))]).unwrap();
    let pieces = rectangles(project.first(), project.first().scenery().layers[0].tiles());
    assert_eq!(pieces.iter().map(|(_, [.., width, height])| width * height).sum::<f32>(), 64.0 * 64.0);
    assert!(pieces.contains(&([0, 0, 40, 20], [12.0, 22.0, 40.0, 20.0])), "{pieces:?}");
}

#[test]
fn an_entity_tile_is_fitted_to_its_box() {
    let fitted = |mode: &str| {
        let edits = [
            ("/defs/entities/0/tileRenderMode", json!(mode)),
            ("/defs/entities/0/nineSliceBorders", json!([2, 3, 4, 5])),
        ];
        let project = edited(&edits).unwrap();
        rectangles(project.first(), project.first().objects()[0].art())
    };
    let whole = [19, 19, 16, 16];
    assert_eq!(fitted("FitInside"), [(whole, [32.0, 48.0, 16.0, 16.0])]);
    assert_eq!(fitted("Stretch"), [(whole, [32.0, 32.0, 16.0, 32.0])]);
    assert_eq!(fitted("Cover"), [([23, 19, 8, 16], [32.0, 32.0, 16.0, 32.0])]);
    assert_eq!(fitted("Repeat"), [(whole, [32.0, 32.0, 16.0, 16.0]), (whole, [32.0, 48.0, 16.0, 16.0])]);
    let slices = fitted("NineSlice");
    assert_eq!(slices.iter().map(|(_, [.., width, height])| width * height).sum::<f32>(), 16.0 * 32.0);
    assert_eq!(slices.last(), Some(&([32, 31, 3, 4], [45.0, 60.0, 3.0, 4.0])));
}

#[test]
fn built_in_icons_are_a_warning() {
    let project = keep();
    assert!(project.first().object("Door").unwrap().art().is_empty());
    let [first, second, icons] = project.warnings() else { panic!("{:?}", project.warnings()) };
    assert!([first, second].iter().all(|empty_level| empty_level.contains("no cell is solid")));
    assert!(icons.starts_with("keep.ldtk: tileset \"Internal_Icons\""));
}

#[test]
fn rules_give_values_their_meaning() {
    let (project, rules) = (keep(), TileRules::default);
    let hall = project.first();
    assert_eq!(drawn(hall, &rules()), ["....", "...H", ".~/H", "##.#"]);
    assert!(hall.tiles(&rules()).any(|tile| tile == (ivec2(1, 2), Tile::EMPTY.tagged("water"))));
    let ice = Tile::SOLID.tagged("ice");
    assert_eq!(hall.tiles(&rules().with("ICE", ice)).last(), Some((ivec2(3, 3), ice)));
    let only_ladders = rules().with_layer("Ground", Tile::EMPTY).with_value(2, Tile::SOLID);
    assert_eq!(drawn(hall, &only_ladders), ["....", "...#", "...#", "...."]);

    let names = "Ladders one-way Platform slope_down slopeUpLow slope_up_high slope_down_high slope_down_low lava spikes underwater_wall";
    for (name, letter) in names.split(' ').zip(r"H--\uUDd~~#".chars()) {
        let project = edited(&[("/defs/layers/1/intGridValues/4/identifier", json!(name))]).unwrap();
        assert_eq!(drawn(project.first(), &rules())[3], format!("##.{letter}"), "{name}");
    }
}

#[test]
fn coarse_layers_keep_their_outline_on_the_finest_grid() {
    let layers =
        json!([int_grid("Coarse", 32, &[(0, 4), (1, 5)]), int_grid("Fine", 16, &[(0, 2), (5, 2), (15, 1)])]);
    let top = |name: &str| {
        let edits = [
            ("hall/layerInstances", layers.clone()),
            ("/defs/layers/1/intGridValues/4/identifier", json!(name)),
        ];
        let project = edited(&edits).unwrap();
        assert!(!project.warnings().concat().contains("out of line") && project.first().grid() == 16);
        drawn(project.first(), &TileRules::default())
    };
    assert_eq!(top("platform"), ["H/--", "/#..", "....", "...#"]);
    assert_eq!(top("slope_down_high")[..2], ["H/Dd", "/###"]);
    assert_eq!(top("slope_up_low")[..2], ["H/..", "/#uU"]);
}

#[test]
fn a_layer_named_for_collision_alone_makes_walls() {
    let layers = json!([int_grid("Decor", 8, &[(9, 1), (11, 2)]), int_grid("Collisions", 16, &[(2, 1)])]);
    let project = edited(&[("hall/layerInstances", layers)]).unwrap();
    assert_eq!(drawn(project.first(), &TileRules::default())[0], "~H#.");
    let warnings = project.warnings().join("\n");
    assert!(
        warnings.contains("\"Decor\": it makes no walls") && warnings.contains("out of line"),
        "{warnings}"
    );
}

#[test]
fn version_0_9_3_loads() {
    let project = Project::load(&Embedded::new(&FILES), "old.ldtk").unwrap();
    let old = project.first();
    assert_eq!(drawn(old, &TileRules::default()), [".#"]);
    assert_eq!(rectangles(old, old.objects()[0].art()), [([19, 1, 16, 16], [0.0, 0.0, 16.0, 16.0])]);
    assert_eq!(project.level(&old.neighbors()[0].level).unwrap().name(), "Older");
}

#[test]
fn the_way_it_is_saved_does_not_matter() {
    let mut others = Vec::from(
        [
            format!("\u{feff}{KEEP}"),
            KEEP.replace('\n', "\r\n"),
            serde_json::from_str::<Value>(KEEP).unwrap().to_string(),
            KEEP.replace("art/", r".\\rooms\\..\\art\\").replace("rooms/", r"rooms\\"),
            KEEP.replace("\"uid\"", "\"newInLdtk9\": [{}], \"uid\""),
        ]
        .map(|text| with_file("keep.ldtk", text.as_bytes()).unwrap()),
    );
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in FILES {
        let path = folder.path().join("mes niveaux été 城").join(path.replace("keep.ldtk", "Keep.LDTK"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    others.push(Project::load(&Disk, folder.path().join("mes niveaux été 城/Keep.LDTK")).unwrap());
    others.push(Project::load(&Disk, "./src/../tests/data/keep/keep.ldtk").unwrap());
    for other in others {
        assert_eq!(other.levels(), keep().levels());
        assert_eq!(other.first().fingerprint(), keep().first().fingerprint());
    }
}

#[test]
fn the_fingerprint_follows_play_and_not_looks() {
    let usual = keep().first().fingerprint();
    let after = |pointer, value| edited(&[(pointer, value)]).unwrap().first().fingerprint();
    assert_eq!(after("vines/gridTiles", json!([])), usual);
    assert_eq!(after("hall/identifier", json!("Great_hall")), usual);
    assert_eq!(after("ground/visible", json!(false)), usual);
    assert_ne!(after("ground/intGridCsv/0", json!(1)), usual);
    assert_ne!(after("player/px/0", json!(41)), usual);
    assert_ne!(after("player/fieldInstances/0/__value", json!(4)), usual);
    assert_ne!(after("/defs/layers/1/intGridValues/0/identifier", json!("lava")), usual);

    let blind = Project::load_without_images(&Embedded::new(&FILES[..2]), "keep.ldtk").unwrap();
    assert_eq!((blind.first().fingerprint(), blind.first().tile_count()), (usual, 5));
}
