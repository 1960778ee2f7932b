//! The walls that the designer meant, and a warning where a file does not say.

use glam::{ivec2, vec2};
use quadrille::{Disk, Embedded, Field, Importer, Paint, Project, Side, Tile, TileRules};
use serde_json::{Value, json};

use crate::support::{FILES, drawn, edited};

fn path(name: &str) -> String {
    format!("{}/tests/data/walls/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn file(name: &str) -> Project {
    Project::load(&Disk, path(name)).unwrap()
}

fn walls(project: &Project) -> Vec<String> {
    drawn(project.first(), &TileRules::default())
}

/// A map of one row, whose tileset says this about its tiles.
fn tmx(width: usize, tiles: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{width}" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16">
        <image source="t.png" width="512" height="512"/>{tiles}</tileset>{layers}</map>"#
    )
}

fn layer(name: &str, cells: &str) -> String {
    let width = cells.split(',').count();
    format!(r#"<layer name="{name}" width="{width}" height="1"><data encoding="csv">{cells}</data></layer>"#)
}

fn load(importer: Importer, text: &str) -> Project {
    importer.without_images().load(&Embedded::new(&[("m.tmx", text.as_bytes())]), "m.tmx").unwrap()
}

fn guess(text: &str) -> Project {
    load(Importer::default(), text)
}

fn replaced(name: &str, from: &str, to: &str) -> Project {
    let text = std::fs::read_to_string(path(name)).unwrap();
    assert!(text.contains(from), "{from}");
    let text = text.replace(from, to);
    Project::load_without_images(&Embedded::new(&[(name, text.as_bytes())]), name).unwrap()
}

#[track_caller]
fn warns(project: &Project, parts: &[&str]) {
    let has_all = |warning: &String| parts.iter().all(|part| warning.contains(part));
    assert!(project.warnings().iter().any(has_all), "{:#?}", project.warnings());
}

const FLOOR: [&str; 4] = ["....", "....", "####", "...."];

#[test]
fn a_layer_of_collidables_is_the_collision_layer() {
    let project = file("collidables-layer.tmx");
    assert_eq!(walls(&project), FLOOR);
    assert_eq!(project.warnings(), [""; 0]);
    let became: Vec<_> = project.first().layers().iter().map(|layer| &layer.became).collect();
    assert_eq!(became, ["scenery", "walls", "objects"]);
}

#[test]
fn only_whole_words_count() {
    let one_tile = |name| guess(&tmx(1, "", &layer(name, "1")));
    for name in ["Walls", "WALL_2", "stoneWalls", "map-collision", "Colliders", "Solid1", "Walls_NoClimb"] {
        assert_eq!(walls(&one_tile(name)), ["#"], "{name}");
    }
    for name in ["Wallpaper", "Swallows", "Consolidated", "Platformer", "Bladder", "BGWalls", "waterfall"] {
        assert_eq!(walls(&one_tile(name)), ["."], "{name}");
    }
    for name in ["OneWay", "one_way", "oneway", "Jump Through", "Platforms"] {
        assert_eq!(walls(&one_tile(name)), ["-"], "{name}");
    }
    warns(&one_tile("stonewall"), &["\"stonewall\"", "only part of a word"]);
    let class = guess(&tmx(1, r#"<tile id="0" type="waterfall"/>"#, &layer("Collisions", "1")));
    warns(&class, &["\"waterfall\"", "only part of a word"]);
}

#[test]
fn a_name_that_says_no_never_makes_a_wall() {
    assert_eq!(walls(&file("no-collision-layer.tmx")), FLOOR);
    let shape = r#"<objectgroup><object width="16" height="16"/></objectgroup>"#;
    let names =
        ["No Collision", "NonCollidable", "non-colliders", "Non_Solid", "nocollision", "collision_off"];
    for name in names {
        let property =
            format!(r#"<properties><property name="{name}" type="bool" value="true"/></properties>"#);
        let plain = layer("Walls", "0,2");
        let cases = [
            (String::new(), layer(name, "0,2")),
            (format!(r#"<tile id="1">{shape}</tile>"#), layer(name, "0,2")),
            (String::new(), format!(r#"<group name="{name}">{plain}</group>"#)),
            (String::new(), plain.replace("<layer", &format!(r#"<layer class="{name}""#))),
            (String::new(), plain.replace("<data", &format!("{property}<data"))),
            (format!(r#"<tile id="1" type="{name}"/>"#), plain.clone()),
            (format!(r#"<tile id="1">{property}</tile>"#), plain.clone()),
            (
                String::new(),
                format!(
                    r#"<objectgroup><object x="16" width="16" height="16">{property}</object></objectgroup>"#
                ),
            ),
        ];
        for (tiles, layers) in cases {
            let row = &walls(&guess(&tmx(2, &tiles, &(layer("Walls", "1,0") + &layers))))[0];
            assert!(row == "#." || row == "#~", "{row}: {tiles} {layers}");
        }
        assert_eq!(walls(&replaced("wall-and-ground.ldtk", "Ground", name))[1], "#~~~#");
        assert_eq!(walls(&replaced("wall-and-ground.ldtk", "Map", name))[1], "~~~~~");
    }
}

#[test]
fn an_ambiguous_file_keeps_its_reading_and_warns() {
    let ground = file("ground-layer.tmx");
    assert_eq!(walls(&ground), ["...."; 4]);
    warns(&ground, &["no cell is solid", "\"ground\", \"noncollidable\"", "--solid"]);

    let twice = file("walls-twice.tmx");
    assert_eq!(walls(&twice), ["....", "..#.", "####", "...."]);
    warns(&twice, &["object layer \"walls\"", "tile layer \"walls\"", "\"Collisions\""]);

    let floor = file("wall-and-ground.ldtk");
    assert_eq!(walls(&floor), ["#####"; 5]);
    warns(&floor, &["\"Ground\" is solid", "\"Wall\"", "no_collision"]);
    for mend in ["Ground_no_collision", "Ground_solid"] {
        assert_eq!(replaced("wall-and-ground.ldtk", "Ground", mend).warnings(), [""; 0]);
    }
}

#[test]
fn a_game_names_its_solid_layers() {
    let ground = Importer::default().solid("Ground").load(&Disk, path("ground-layer.tmx")).unwrap();
    assert_eq!(walls(&ground), FLOOR);
    assert_eq!(ground.warnings(), [""; 0]);
    assert_ne!(ground.first().fingerprint(), file("ground-layer.tmx").first().fingerprint());

    let error = Importer::default().solid("floor").load(&Disk, path("ground-layer.tmx")).unwrap_err();
    assert!(error.cause().contains("no layer \"floor\"") && error.cause().contains("\"ground\""), "{error}");

    let tiles = r#"<tile id="1" type="solid"/><tile id="2" type="ladder"/>"#;
    let group = format!(r#"<group name="Rock">{}</group>"#, layer("Inner", "0,0,0,1,0"));
    let layers = [layer("Collisions", "1,2,0,0,0"), layer("Platforms", "0,0,1,0,3"), group].concat();
    let chosen = load(Importer::default().solid("platforms").solid("Rock"), &tmx(5, tiles, &layers));
    assert_eq!(walls(&chosen), [".~##H"]);
    assert_eq!(drawn(chosen.first(), &TileRules::literal()), [".~###"]);
}

#[test]
fn a_layer_of_tiles_in_ldtk_can_be_the_solid_one() {
    let project = Importer::default().solid("Vines").load(&Embedded::new(&FILES), "keep.ldtk").unwrap();
    let level = project.first();
    let map = level.tile_map(&TileRules::default());
    let vines = level.scenery().layers.iter().find(|layer| layer.name == "Vines").unwrap();
    let walls = level.tiles(&TileRules::default()).filter(|(cell, _)| map.is_solid(*cell)).count();
    assert!((1..=vines.tiles().len()).contains(&walls), "{walls}");
    for tile in vines.tiles() {
        assert!(
            map.is_solid(((tile.position + vines.offset + 1.0) / level.grid() as f32).round().as_ivec2())
        );
    }
}

#[test]
fn a_tile_object_collides_by_its_tile_s_own_shapes() {
    let bottom = |project: &Project| walls(project)[5..7].to_vec();
    assert_eq!(bottom(&file("shaped-objects.tmx")), ["..............", "..#.../......."]);
    let slope = r#"gid="3" x="96" y="112" width="16" height="16""#;
    let cases = [
        (r#"gid="2147483651" x="96" y="112" width="16" height="16""#, ["..............", "..#...\\......."]),
        (r#"gid="3" x="96" y="112" width="32" height="32""#, ["......./......", "..#.../#......"]),
        (r#"gid="3" x="96" y="112" width="32" height="16""#, ["..............", "..#...uU......"]),
        (
            r#"gid="3" x="96" y="96" width="16" height="16" rotation="90""#,
            ["..............", "..#...\\......."],
        ),
    ];
    for (object, rows) in cases {
        assert_eq!(bottom(&replaced("shaped-objects.tmx", slope, object)), rows, "{object}");
    }
}

#[test]
fn a_big_tile_collides_in_the_cells_that_its_shapes_cover() {
    let project = file("shaped-big-tiles.tmx");
    assert_eq!(
        walls(&project)[4..],
        ["..............", ".......##.....", "..#....##.....", ".............."]
    );
    let soft = drawn(project.first(), &TileRules::default().with_value(2, Tile::EMPTY));
    assert_eq!(soft[6], "..#...........");
    let upside_down = replaced("shaped-big-tiles.tmx", ",1,", ",1073741825,");
    assert_eq!(walls(&upside_down)[1], "..#...........");
}

#[test]
fn a_shape_that_is_turned_in_the_tile_editor_is_read_turned() {
    let ramp = r#"<tile id="0"><objectgroup><object x="16" y="16" rotation="180">
        <polygon points="0,0 16,0 0,16"/></object></objectgroup></tile>"#;
    assert_eq!(walls(&guess(&tmx(1, ramp, &layer("Collisions", "1")))), ["/"]);
}

#[test]
fn a_resized_image_gives_the_same_level_with_and_without_images() {
    let grown = std::fs::read_to_string(path("stale-image-size.tmx")).unwrap();
    let shrunk =
        grown.replace(r#"width="16" height="16"/></tileset>"#, r#"width="16" height="64"/></tileset>"#);
    let png = std::fs::read(path("tiles.png")).unwrap();
    for text in [grown, shrunk.replace("2,2,2,2", "4,4,4,4")] {
        let files = [("m.tmx", text.as_bytes()), ("tiles.png", &png)];
        let with = Project::load(&Embedded::new(&files), "m.tmx").unwrap();
        let without = Project::load_without_images(&Embedded::new(&files), "m.tmx").unwrap();
        assert_eq!(walls(&without), FLOOR);
        assert_eq!(with.first().fingerprint(), without.first().fingerprint());
        assert!(without.first().scenery().pictures.iter().all(Option::is_none));
        warns(&with, &["is [16, 32] pixels"]);
    }
}

#[test]
fn an_index_past_the_palette_is_transparent() {
    let project = file("past-the-palette.tmx");
    let pixels = project.first().scenery().pictures[0].as_ref().unwrap().rgba().as_chunks::<4>().0;
    assert!(pixels.contains(&[0; 4]));
}

#[test]
fn too_many_classes_lose_only_their_tags() {
    let tiles: String = (1..=300).map(|id| format!(r#"<tile id="{id}" type="prop_{id}"/>"#)).collect();
    let row = |cell: fn(usize) -> usize| (0..310).map(|x| cell(x).to_string()).collect::<Vec<_>>().join(",");
    let decor = layer("Decor", &row(|x| if x < 300 { x + 2 } else { 0 }));
    let project = guess(&tmx(310, &tiles, &(decor + &layer("Collisions", &row(|x| usize::from(x >= 290))))));
    let map = project.first().tile_map(&TileRules::default());
    assert_eq!((0..310).filter(|x| map.is_solid(ivec2(*x, 0))).count(), 20);
    assert!(map.get(ivec2(0, 0)).is("prop_1"));
    warns(&project, &["lose their tags"]);
}

#[test]
fn a_layer_whose_tileset_was_deleted_is_a_warning() {
    let project = edited(&[("vines/__tilesetDefUid", Value::Null)]).unwrap();
    warns(&project, &["\"Vines\"", "tileset has been deleted"]);
}

#[test]
fn ldtk_layers_are_cut_off_at_the_level_s_edge() {
    let tile = |x: i32, flips: u8| json!({"px": [x, 0], "src": [0, 0], "t": 0, "f": flips});
    let edits = [
        ("vines/gridTiles", json!([tile(-3, 0), tile(-3, 1), tile(-100, 0)])),
        ("vines/__pxTotalOffsetX", json!(0)),
        ("vines/__pxTotalOffsetY", json!(0)),
    ];
    let project = edited(&edits).unwrap();
    let scenery = project.first().scenery();
    let vines = scenery.layers.iter().find(|layer| layer.name == "Vines").unwrap();
    let cuts = vines.tiles().iter().map(|tile| match scenery.art[tile.art as usize].paint {
        Paint::Picture { corner, size, .. } => (tile.position.x, corner.x, size.y - size.x),
        other => panic!("{other:?}"),
    });
    assert_eq!(cuts.collect::<Vec<_>>(), [(0.0, 3, 3), (0.0, 0, 3)]);
}

#[test]
fn what_ldtk_levels_unpack_to_counts_toward_the_project_s_limit() {
    // Zeros after a PNG's end take no memory, and leave the project 4 MiB.
    let mut padded = vec![0; 1020 << 20];
    let png = std::fs::read(path("tiles.png")).unwrap();
    padded[..png.len()].copy_from_slice(&png);
    let mut project: Value =
        serde_json::from_slice(&std::fs::read(path("wall-and-ground.ldtk")).unwrap()).unwrap();
    let mut level = project["levels"][0].clone();
    project["levels"][0]["bgRelPath"] = json!("big.png");
    let layer = &mut level["layerInstances"][1];
    layer["__cWid"] = json!(128);
    layer["__cHei"] = json!(128);
    layer["intGridCsv"] = json!(vec![1; 128 * 128]);
    let file = level.to_string();
    level["layerInstances"] = Value::Null;
    level["externalRelPath"] = json!("room.ldtkl");
    project["levels"].as_array_mut().unwrap().extend(vec![level; 40]);

    let text = project.to_string();
    let files = [("w.ldtk", text.as_bytes()), ("room.ldtkl", file.as_bytes()), ("big.png", &padded)];
    let error = Project::load(&Embedded::new(&files), "w.ldtk").unwrap_err();
    assert!(error.cause().contains("limit of 1024 MiB") && error.file() == "room.ldtkl", "{error}");
}

#[cfg(unix)]
#[test]
fn a_tileset_is_found_from_a_folder_that_is_a_link() {
    let root = tempfile::tempdir().unwrap();
    let at = |path: &str| root.path().join(path);
    std::fs::create_dir_all(at("game/maps")).unwrap();
    for (name, bytes) in crate::tiled::FILES {
        std::fs::create_dir_all(at("game").join(name).parent().unwrap()).unwrap();
        std::fs::write(at("game").join(name), bytes).unwrap();
    }
    let moved = crate::tiled::YARD.replace("sets/", "../sets/").replace("sky.png", "../sky.png");
    std::fs::write(at("game/maps/yard.tmx"), moved).unwrap();
    std::os::unix::fs::symlink(at("game/maps"), at("link")).unwrap();
    let load = |path| Project::load(&Disk, at(path)).unwrap().first().clone();
    assert_eq!(load("link/yard.tmx"), load("game/maps/yard.tmx"));
}

#[test]
fn a_list_in_a_class_is_an_array_in_both_formats() {
    let xml = r#"<properties><property name="loot" type="class"><properties><property name="odds" type="list">
        <item type="int" value="2"/><item value="gem"/></property></properties></property></properties>"#;
    let list = json!([{"type": "int", "value": 2}, {"type": "string", "value": "gem"}]);
    let json = json!({"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": [{"name": "loot", "type": "class", "value": {"odds": list}}]});
    for text in [tmx(1, "", xml), json.to_string()] {
        assert_eq!(
            guess(&text).first().fields()["loot.odds"].items(),
            [Field::Int(2), Field::Text("gem".into())]
        );
    }
}

#[test]
fn a_tiled_world_is_a_project_with_neighbors() {
    let map = tmx(
        2,
        "",
        &(layer("Walls", "1,0") + r#"<objectgroup><object id="1" name="Key" x="16"/></objectgroup>"#),
    );
    let world = json!({"type": "world",
        "maps": [{"fileName": "a/cave.tmx", "x": -32, "y": 0}, {"fileName": "b\\cave.tmx", "x": 500, "y": 0}],
        "patterns": [{"regexp": "p(\\d+)-(\\d+)\\.tmx", "multiplierX": 32, "multiplierY": 16}]});
    let load = |world: &str| {
        let mut files =
            ["a/cave.tmx", "b/cave.tmx", "p0-1.tmx", "p0-0.tmx"].map(|name| (name, map.as_bytes())).to_vec();
        files.push(("land.world", world.as_bytes()));
        Project::load_without_images(&Embedded::new(&files), "land.world")
    };
    let project = load(&world.to_string()).unwrap();
    let ids: Vec<_> = project.levels().iter().map(|level| level.id()).collect();
    assert_eq!(ids, ["a/cave.tmx", "b\\cave.tmx", "p0-0", "p0-1"]);
    let cave = project.level("cave").unwrap();
    let neighbors: Vec<_> =
        cave.neighbors().iter().map(|neighbor| (&*neighbor.level, neighbor.side)).collect();
    assert_eq!(neighbors, [("p0-0", Side::East), ("p0-1", Side::SouthEast)]);
    assert_eq!((cave.world(), cave.world_position()), ("land", ivec2(-32, 0)));
    assert_eq!(cave.object("Key").unwrap().position(), vec2(1.0, 0.0));

    let faults = [
        (r#"{"maps": [{"fileName": "gone.tmx"}]}"#, "map \"gone.tmx\": cannot read gone.tmx"),
        (r#"{"maps": [{"fileName": "land.world"}]}"#, "not a Tiled map"),
        (r#"{"patterns": [{"regexp": "p.*"}]}"#, "must capture two numbers"),
        (r#"{"maps": ["#, "cut off"),
        ("{}", "no levels"),
    ];
    for (world, cause) in faults {
        let error = load(world).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
