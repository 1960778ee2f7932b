//! What a Tiled map loads as. `yard.tmj` is Tiled's own export of `yard.tmx`.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write};
use glam::{Vec2, ivec2, uvec2, vec2};
use quadrille::{Embedded, Field, Level, LevelError, Paint, Project, Rgba, Shape, Tile, TileRules};

use crate::support::drawn;

pub(crate) const YARD: &str = include_str!("../data/yard/yard.tmx");
pub(crate) const FILES: [(&str, &[u8]); 8] = [
    ("yard.tmx", YARD.as_bytes()),
    ("yard.tmj", include_bytes!("../data/yard/yard.tmj")),
    ("endless.tmx", include_bytes!("../data/yard/endless.tmx")),
    ("sets/tiles.tsx", include_bytes!("../data/yard/sets/tiles.tsx")),
    ("sets/chest.tx", include_bytes!("../data/yard/sets/chest.tx")),
    ("sets/tiles.png", include_bytes!("../data/yard/sets/tiles.png")),
    ("sets/tree.png", include_bytes!("../data/yard/sets/tree.png")),
    ("sky.png", include_bytes!("../data/yard/sky.png")),
];

pub(crate) fn load(path: &str) -> Level {
    Project::load(&Embedded::new(&FILES), path).unwrap().first().clone()
}

/// Loads the yard with one file replaced, or that file if it is a map.
pub(crate) fn with_file(path: &str, bytes: &[u8]) -> Result<Project, LevelError> {
    let files = [&[(path, bytes)][..], &FILES].concat();
    Project::load(&Embedded::new(&files), if path.starts_with("sets") { "yard.tmx" } else { path })
}

pub(crate) fn edited(from: &str, to: &str) -> Result<Project, LevelError> {
    assert!(YARD.contains(from), "{from}");
    with_file("yard.tmx", YARD.replacen(from, to, 1).as_bytes())
}

/// A map of 4 x 2 cells with these layers.
pub(crate) fn small(layers: &str) -> Result<Project, LevelError> {
    let map = format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="sets/tiles.tsx"/>{layers}</map>"#
    );
    with_file("small.tmx", map.as_bytes())
}

pub(crate) fn layer(name: &str, data: &str) -> String {
    format!(r#"<layer name="{name}" width="4" height="2">{data}</layer>"#)
}

fn csv(name: &str, cells: &str) -> String {
    layer(name, &format!(r#"<data encoding="csv">{cells}</data>"#))
}

fn collision(project: Result<Project, LevelError>) -> Vec<String> {
    drawn(project.unwrap().first(), &TileRules::default())
}

pub(crate) fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => write::ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "gzip" => write::GzEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(bytes, &mut out, ruzstd::encoding::CompressionLevel::Fastest),
        _ => out.extend(bytes),
    }
    format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>",
        BASE64_STANDARD.encode(out)
    )
}

#[test]
fn tmx_and_json_give_the_same_level() {
    let yard = load("yard.tmx");
    assert_eq!(
        (yard.pixel_size(), yard.grid(), yard.tile_count(), yard.objects().len()),
        (uvec2(64, 48), 8, 27, 5)
    );
    assert_eq!(yard, load("yard.tmj"));
    assert_eq!(&yard, with_file("yard.json", FILES[1].1).unwrap().first());
    let bare = Project::load_without_images(&Embedded::new(&FILES[..5]), "yard.tmx").unwrap();
    assert_eq!(bare.first().fingerprint(), yard.fingerprint());
}

#[test]
fn tilesets_and_templates_may_be_json_too() {
    let set = r#"{"type": "tileset", "name": "t", "tilewidth": 8, "tileheight": 8, "image": "sets/tiles.png",
        "tiles": [{"id": 0, "type": "Urn", "properties": [{"name": "full", "type": "bool", "value": true}]}]}"#;
    let template =
        r#"{"type": "template", "tileset": {"firstgid": 3, "source": "t.tsj"}, "object": {"gid": 3}}"#;
    let map = r#"{"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "layers": [{"type": "objectgroup", "objects": [{"id": 1, "template": "urn.tj", "x": 0, "y": 8}]}]}"#;
    let files =
        [("t.tsj", set.as_bytes()), ("urn.tj", template.as_bytes()), ("m.tmj", map.as_bytes()), FILES[5]];
    let project = Project::load(&Embedded::new(&files), "m.tmj").unwrap();
    let urn = project.first().object("Urn").unwrap();
    assert_eq!(
        (urn.top_left(), urn.size(), &urn.fields()["full"]),
        (Vec2::ZERO, Vec2::ONE, &Field::Bool(true))
    );
}

#[test]
fn every_encoding_gives_the_same_level() {
    let gids: [u32; 8] = [1, 0, 0x8000_0003, 4, 0, 0, 8, 2];
    let expected = small(&csv("A", &gids.map(|gid| gid.to_string()).join(","))).unwrap();
    assert_eq!(expected.first().tile_count(), 5);
    let elements =
        gids.map(|gid| if gid == 0 { "<tile/>".into() } else { format!("\n <tile gid=\"{gid}\"/>") });
    let others =
        ["", "zlib", "gzip", "zstd"].map(|name| packed(name, gids.map(u32::to_le_bytes).as_flattened()));
    for data in others.into_iter().chain([format!("<data>{}\n</data>", elements.concat())]) {
        assert_eq!(small(&layer("A", &data)).unwrap().first(), expected.first(), "{data}");
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_level() {
    let json = str::from_utf8(FILES[1].1).unwrap();
    let pretty =
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(json).unwrap()).unwrap();
    let variants = [
        ("yard.tmx", format!("\u{feff}{}", YARD.replace('\n', "\r\n"))),
        ("yard.tmx", YARD.replace("sets/", ".\\sets\\")),
        ("yard.tmx", YARD.replace("<imagelayer", "<!-- a <note> --><imagelayer novel='1'")),
        ("yard.tmj", json.replace(" 8,", " 8.0,").replace(" 2,", " 2.0,")),
        ("yard.tmj", format!("\u{feff}{}", pretty.replace('\n', "\r\n"))),
    ];
    for (path, text) in variants {
        assert_eq!(with_file(path, text.as_bytes()).unwrap().first(), &load("yard.tmx"), "{text}");
    }
    let moved = FILES.map(|(path, bytes)| (format!("/my games/été/{path}"), bytes));
    let moved = moved.each_ref().map(|(path, bytes)| (&**path, *bytes));
    assert_eq!(Project::load(&Embedded::new(&moved), moved[0].0).unwrap().first(), &load("yard.tmx"));
}

#[test]
fn a_flipped_tile_keeps_its_picture_and_its_properties() {
    let project = small(&csv("A", "2147483653,0,0,0,0,0,0,0")).unwrap();
    let (level, scenery) = (project.first(), project.first().scenery());
    let [tile] = scenery.layers[0].tiles() else { panic!() };
    assert_eq!((tile.flip_x, tile.flip_y, tile.flip_diagonal), (true, false, false));
    let fifth = Paint::Picture { index: 0, corner: uvec2(1, 10), size: uvec2(8, 8) };
    assert_eq!(scenery.art[tile.art as usize].paint, fifth);
    assert_eq!(drawn(level, &TileRules::default()), ["H...", "...."]);
    assert_eq!(load("yard.tmx").object("3").unwrap().fields()["ladder"], Field::Bool(true));
}

#[test]
fn collision_comes_from_shapes_properties_and_objects() {
    let yard = load("yard.tmx");
    let rows = ["........", "........", "..---...", "......H.", "./#\\.~H.", "########"];
    assert_eq!(drawn(&yard, &TileRules::default()), rows);
    let rules = TileRules::default().with_value(7, Tile::SOLID).with_layer("Collisions", Tile::EMPTY);
    assert_eq!(drawn(&yard, &rules)[2..4], ["........", "#.....H."]);
}

#[test]
fn a_ladder_in_water_keeps_both_meanings() {
    let map = load("yard.tmx").tile_map(&TileRules::default());
    assert_eq!(map.get(ivec2(6, 4)), Tile::new(Shape::Ladder).tagged("water"));
}

#[test]
fn a_layers_name_says_whether_plain_tiles_are_solid() {
    let cells = "1,0,0,0,0,0,0,0";
    let named = [
        ("Ground", "...."),
        ("Walls", "#..."),
        ("Back walls", "...."),
        ("collision", "#..."),
        ("Ladders", "H..."),
    ];
    for (name, row) in named {
        assert_eq!(collision(small(&csv(name, cells)))[0], row, "{name}");
    }
    assert_eq!(collision(small(&(csv("Walls", cells) + &csv("Collisions", "0,1,0,0,0,0,0,0"))))[0], ".#..");
    let marked = r#"<properties><property name="collides" type="bool" value="true"/></properties>"#;
    assert_eq!(collision(small(&format!("<group>{marked}{}</group>", csv("A", cells))))[0], "#...");
}

#[test]
fn a_slope_turns_with_its_picture() {
    let flipped = (0..8_u32).map(|flips| (flips << 29 | 3).to_string()).collect::<Vec<_>>().join(",");
    assert_eq!(collision(small(&csv("A", &flipped))), ["//##", "\\\\##"]);
}

#[test]
fn solid_objects_fill_the_cells_whose_centers_they_hold() {
    let shapes = [
        (r#"<object x="0" y="0"><polygon points="0,0 32,16 0,16"/></object>"#, ["#...", "###."]),
        (r#"<object x="16" y="0" width="16" height="8" rotation="90"/>"#, [".#..", ".#.."]),
        (r#"<object x="25" y="-99" width="1" height="999"/>"#, ["...#", "...#"]),
        (r#"<object x="0" y="0" width="64" height="32"><ellipse/></object>"#, [".###", "####"]),
    ];
    for (object, rows) in shapes {
        assert_eq!(
            collision(small(&format!(r#"<objectgroup name="Solids">{object}</objectgroup>"#))),
            rows,
            "{object}"
        );
    }
}

#[test]
fn oblong_tiles_make_several_square_cells() {
    let map = format!(
        r#"<map orientation="orthogonal" width="4" height="2" tilewidth="16" tileheight="8">
        <tileset firstgid="1" source="sets/tiles.tsx"/>{}</map>"#,
        csv("Walls", "0,1,0,0,0,0,0,1")
    );
    assert_eq!(collision(with_file("wide.tmx", map.as_bytes())), ["..##....", "......##"]);
}

#[test]
fn objects_have_what_their_templates_and_tiles_give() {
    let yard = load("yard.tmx");
    let (hero, chest) = (yard.object("hero").unwrap(), yard.object("Chest").unwrap());
    assert_eq!((hero.name(), hero.feet()), ("Player", vec2(0.5, 5.0)));
    assert_eq!((chest.label(), chest.top_left(), chest.size()), ("spare", vec2(7.0, 4.0), Vec2::ONE));
    let owner = Field::Reference { level: "yard".into(), object: "1".into() };
    let fields = [Field::Int(9), Field::Bool(false), owner, Field::File("sets/creak.ogg".into())];
    assert!(chest.fields().iter().map(|field| field.1).eq(&fields), "{:?}", chest.fields());
    assert_eq!(yard.object("patrol").unwrap().points(), [vec2(1.0, 2.0), vec2(3.0, 1.5)]);
    let fields =
        [Field::Color(Rgba([16, 32, 48, 128])), Field::Text("Dig & delve\ncafé".into()), Field::Float(0.1)];
    assert!(yard.fields().iter().map(|field| field.1).eq(&fields), "{:?}", yard.fields());
}

#[test]
fn a_class_gives_the_same_dotted_fields_from_both_formats() {
    let xml = r#"<properties><property name="loot" type="class"><properties>
        <property name="odds" type="float" value="2"/><property name="kind" value="gem"/>
        </properties></property></properties>"#;
    let json = r#"{"orientation": "orthogonal", "width": 4, "height": 2, "tilewidth": 8, "tileheight": 8,
        "properties": [{"name": "loot", "type": "class", "value": {"odds": 2, "kind": "gem"}}]}"#;
    let level = small(xml).unwrap().first().clone();
    assert_eq!(
        (level.fields()["loot.odds"].as_float(), level.fields()["loot.kind"].as_str()),
        (Some(2.0), Some("gem"))
    );
    assert_eq!(with_file("small.tmj", json.as_bytes()).unwrap().first(), &level);
}

#[test]
fn layers_take_on_their_groups() {
    let project = edited(r#"name="Front""#, r#"name="Front" visible="0" parallaxx="0.5""#).unwrap();
    let layers = &project.first().scenery().layers;
    let trees = &layers[2];
    assert_eq!((trees.hidden, trees.tint.0), (true, [255, 192, 128, 128]));
    assert_eq!((trees.offset, trees.parallax), (vec2(3.0, -1.0), vec2(0.5, 1.0)));
    assert!(layers.iter().map(|layer| layer.depth).eq([-3, -2, -1, 0, 1]));
}

#[test]
fn a_parallax_layer_is_in_its_place_when_the_view_is_on_the_origin() {
    let map = YARD
        .replace("infinite=", r#"parallaxoriginx="40" infinite="#)
        .replace("repeatx=", r#"parallaxx="0.25" repeatx="#);
    let project = with_file("yard.tmx", map.as_bytes()).unwrap();
    let sky = &project.first().scenery().layers[0];
    assert_eq!([40.0, 44.0].map(|x| sky.shift(vec2(x, 0.0))), [vec2(3.0, 10.0), vec2(6.0, 10.0)]);
}

#[test]
fn an_animated_tile_has_its_frames() {
    let yard = load("yard.tmx");
    let art = yard.scenery().art.iter().find(|art| !art.frames.is_empty()).unwrap();
    let paint = |x| Paint::Picture { index: 1, corner: uvec2(x, 10), size: uvec2(8, 8) };
    assert_eq!(art.frames, [(paint(19), 100), (paint(28), 300)]);
}

#[test]
fn an_infinite_map_starts_at_its_top_left_chunk() {
    let level = load("endless.tmx");
    assert_eq!((level.world_position(), level.size()), (ivec2(-128, -128), uvec2(32, 32)));
    let walls: Vec<_> = level.tiles(&TileRules::default()).map(|(cell, _)| cell - 16).collect();
    assert_eq!(walls, [ivec2(-2, -1), ivec2(-1, -1), ivec2(1, 0)]);
    assert_eq!(level.object("Player").unwrap().position(), vec2(14.5, 17.0));
    let drawn = level.scenery().layers[0].tiles().iter().map(|tile| tile.position / 8.0 - 16.0);
    assert!(drawn.eq([vec2(1.0, 0.0), vec2(-1.0, -1.0), vec2(-2.0, -1.0)]), "its render order is left-up");
}

#[test]
fn what_will_look_or_collide_differently_is_warned_about() {
    let cases = [
        (r#"<objectgroup><object><text>Hi</text></object></objectgroup>"#, "text objects are not drawn"),
        (r#"<objectgroup mode="multiply"/>"#, "blend mode"),
        (r#"<hologram/>"#, "not understood"),
        (
            r#"<objectgroup name="Walls"><object x="3" width="9" height="9"/></objectgroup>"#,
            "snap to the 8-pixel",
        ),
        (
            r#"<objectgroup name="Walls"><object><polyline points="0,0 9,9"/></object></objectgroup>"#,
            "not solid",
        ),
        (r#"<imagelayer><image source="sky.png" width="9" height="9"/></imagelayer>"#, "was [9, 9]"),
    ];
    for (layers, warning) in cases {
        let project = small(&(csv("Floor", "2,0,0,0,0,0,0,0") + layers)).unwrap();
        assert!(
            matches!(project.warnings(), [only] if only.contains(warning)),
            "{layers}: {:?}",
            project.warnings()
        );
    }
    assert_eq!(small(&csv("Walls", "1,2,3,4,5,6,7,8")).unwrap().warnings(), [""; 0]);
}
