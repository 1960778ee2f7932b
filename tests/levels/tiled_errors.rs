//! Bad Tiled files, and those over the limits.

use crate::{
    support::refused,
    tiled::{FILES, YARD, edited, layer, packed, small, with_file},
};

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    assert_eq!(
        edited("7,0,0", "7,0,10").unwrap_err().to_string(),
        r#"yard.tmx: layer "Ground", cell [2, 3]: tile 1 is out of range of tileset "props""#
    );
}

#[test]
fn wrong_values_are_refused() {
    let cases = [
        ("orthogonal", "isometric", "orientation", "it is isometric, but only orthogonal"),
        ("sets/tiles.tsx", "gone.tsx", "tileset \"gone.tsx\"", "cannot read gone.tsx"),
        ("sets/tree.png", "gone.png", "tileset \"props\"", "cannot read gone.png"),
        ("sets/chest.tx", "gone.tx", "object 2", "cannot read gone.tx"),
        ("firstgid=\"1\"", "firstgid=\"2\"", "cell [0, 0]", "tile 1 is out of range of every tileset"),
        ("gid=\"2147483653\"", "gid=\"99\"", "object 3", "out of range"),
        ("7,0,0", "7,0", "\"Ground\"", "wrong length: 47 values for 8 x 6 = 48 cells"),
        ("7,0,0", "7,0,0,0", "\"Ground\"", "wrong length: too many"),
        ("7,0,0", "7,x,0", "\"Ground\"", "`x` in place of a tile id"),
        ("csv", "hex", "\"Ground\"", "not csv or base64"),
        ("tilewidth=\"8\"", "tilewidth=\"0\"", "", "grid is 0"),
        ("x=\"56\"", "x=\"NaN\"", "object 2", "not a number"),
        ("#ffc080", "orange", "\"Trees\"", "not a #rrggbb"),
        ("value=\"9\"", "value=\"nine\"", "property \"gold\"", "not valid"),
        ("height=\"6\"/>", "><data>AA==</data></image>", "line 15", "an image is embedded"),
        ("</group>", "</grope>", "line 38", "expected `</group>`"),
    ];
    for (from, to, place, cause) in cases {
        refused(edited(from, to), "yard.tmx", place, cause);
    }
}

#[test]
fn damaged_files_are_refused() {
    let [(tmx, _), (tmj, json), _, (tsx, tileset), ..] = FILES;
    for length in [400, YARD.len() - 8] {
        refused(with_file(tmx, &YARD.as_bytes()[..length]), tmx, "line ", "cut off");
    }
    refused(with_file(tmj, &json[..400]), tmj, "line ", "cut off");
    refused(with_file(tsx, &tileset[..300]), tsx, "line ", "cut off");
    refused(with_file(tmx, b" \n"), tmx, "", "empty");
    refused(with_file(tmx, tileset), tmx, "", "not a Tiled map");
    refused(with_file(tmj, b"{}"), tmj, "", "not a Tiled map or an LDtk project");
    refused(with_file(tmj, br#"{"layers": 3}"#), tmj, "", "its layers should not be 3");
    refused(with_file(tmj, br#"{"properties": {"a": "b"}}"#), tmj, "", "too old");
    let garbled = packed("", &[7; 32]).replace("compression=\"\"", "compression=\"zlib\"");
    refused(small(&layer("A", &garbled)), "small.tmx", "\"A\"", "damaged");
}

#[test]
fn what_is_over_a_limit_is_refused() {
    let over = |result| refused(result, "", "", "over the limit");
    over(edited(r#"width="8" height="6""#, r#"width="4097" height="4096""#));
    over(small(r#"<layer width="4000000000" height="4000000000"/>"#));
    over(small(
        r#"<layer><data><chunk x="-9999" width="1" height="9999"/><chunk width="1" height="1"/></data></layer>"#,
    ));
    over(small(&"<objectgroup/>".repeat(257)));
    over(small(&"<group>".repeat(100_000)));
    let deep = r#"{"layers": ["#.repeat(10_000) + &"]}".repeat(10_000);
    over(with_file("deep.tmj", deep.as_bytes()));
    for compression in ["zlib", "gzip", "zstd"] {
        refused(
            small(&layer("A", &packed(compression, &vec![0; 1 << 22]))),
            "small.tmx",
            "\"A\"",
            "too many",
        );
    }
}
