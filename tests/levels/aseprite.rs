//! Aseprite files, written here chunk by chunk.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use quadrille::{Aseprite, Atlas, Embedded, LevelError, Project};

pub(crate) const HERO: &[u8] = include_bytes!("../data/art/hero.aseprite");
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A file, a frame or a chunk: each starts with its length and a number.
fn block(kind: u16, parts: &[&[u8]]) -> Vec<u8> {
    let data = parts.concat();
    [&(data.len() as u32 + 6).to_le_bytes()[..], &kind.to_le_bytes(), &data].concat()
}

/// 2 x 1 pixels. Frame `n` lasts `n + 1` tenths of a second.
fn file(depth: u16, frames: &[&[Vec<u8>]]) -> Vec<u8> {
    let frame = |(nth, chunks): (u16, &&[Vec<u8>])| {
        block(0xf1fa, &[&words(&[chunks.len() as u16, nth * 100, 0, 0, 0]), &chunks.concat()])
    };
    let body: Vec<_> = (1..).zip(frames).flat_map(frame).collect();
    block(0xa5e0, &[&words(&[frames.len() as u16, 2, 1, depth, 1]), &[0; 112], &body])
}

fn layer(flags: u16, kind: u16, depth: u16) -> Vec<u8> {
    block(0x2004, &[&words(&[flags, kind, depth, 0, 0, 0, 255, 0, 0, 0, 0])])
}

fn cel(layer: u16, x: u16, kind: u16, content: &[&[u8]]) -> Vec<u8> {
    block(0x2005, &[&words(&[layer, x, 0]), &[255], &words(&[kind]), &[0; 7], &content.concat()])
}

fn dot(layer: u16, x: u16, pixel: &[u8]) -> Vec<u8> {
    cel(layer, x, 2, &[&words(&[1, 1]), &zlib(pixel)])
}

/// One tag, `t`.
fn tag(from: u16, to: u16, direction: u8, repeats: u16) -> Vec<u8> {
    block(
        0x2018,
        &[&words(&[1, 0, 0, 0, 0, from, to]), &[direction], &words(&[repeats, 0, 0, 0, 0, 0, 1]), b"t"],
    )
}

/// Red and blue, under a hidden group and a reference layer, with a color profile and a chunk from the future.
pub(crate) fn layered() -> Vec<u8> {
    let first = [
        block(0x2007, &[&words(&[2, 0]), &[0; 16]]),
        block(0x2999, &[b"new"]),
        layer(1, 0, 0),
        layer(1, 0, 0),
        layer(0, 1, 0),
        layer(1, 0, 1),
        layer(65, 0, 0),
        tag(0, 1, 0, 0),
        cel(0, 0, 0, &[&words(&[2, 1]), &RED, &RED]),
        dot(1, 1, &BLUE),
        dot(3, 0, &BLUE),
        dot(4, 0, &BLUE),
    ];
    file(32, &[&first, &[cel(1, 0, 1, &[&words(&[0])])]])
}

/// Blue and red, as tiles of one pixel.
pub(crate) fn indexed_tilemap() -> Vec<u8> {
    let palette = block(0x2019, &[&words(&[3, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]), &RED, &[0; 2], &BLUE]);
    let tileset = block(0x2023, &[&words(&[0, 0, 6, 0, 3, 0, 1, 1]), &[0; 22], &zlib(&[0, 1, 2])]);
    let tiles = cel(0, 0, 3, &[&words(&[2, 1, 32, 0xffff, 0x1fff]), &[0; 22], &zlib(&words(&[2, 0, 1, 0]))]);
    file(8, &[&[palette, tileset, layer(1, 2, 0), tiles]])
}

fn load(bytes: &[u8]) -> Result<Aseprite, LevelError> {
    Aseprite::load(&Embedded::new(&[("a.ase", bytes)]), "a.ase")
}

fn as_tileset(bytes: &[u8]) -> Project {
    let map = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="a.aseprite"/></tileset>
        <layer name="Walls" width="1" height="1"><data encoding="csv">2</data></layer></map>"#;
    Project::load(&Embedded::new(&[("m.tmx", map.as_bytes()), ("a.aseprite", bytes)]), "m.tmx").unwrap()
}

#[test]
fn a_tileset_is_the_visible_layers_of_the_first_frame() {
    let grey = file(16, &[&[layer(1, 0, 0), dot(0, 1, &[9, 255])]]);
    for (bytes, pixels) in
        [(layered(), [RED, BLUE]), (indexed_tilemap(), [BLUE, RED]), (grey, [[0; 4], [9, 9, 9, 255]])]
    {
        let project = as_tileset(&bytes);
        assert_eq!(project.first().scenery().pictures[0].as_ref().unwrap().rgba(), pixels.as_flattened());
        assert_eq!(project.warnings(), [""; 0]);
    }
}

#[test]
fn tags_become_clips_with_their_directions_and_repeats() {
    // The frames last 1, 2, 3 and 4 tenths, so how long each step shows says which it is.
    let cases: [(u8, u16, &[usize]); 7] = [
        (0, 0, &[2, 3, 4, 2, 3]),
        (1, 0, &[4, 3, 2, 4, 3]),
        (2, 0, &[2, 3, 4, 3, 2, 3]),
        (3, 0, &[4, 3, 2, 3, 4, 3]),
        (0, 1, &[2, 3]),
        (1, 2, &[4, 3, 2, 4, 3]),
        (2, 2, &[2, 3, 4, 3]),
    ];
    for (direction, repeats, expected) in cases {
        let mut atlas = Atlas::default();
        load(&file(32, &[&[tag(1, 3, direction, repeats)], &[], &[], &[]])).unwrap().add_to(&mut atlas, "a");
        assert_eq!(atlas.clip("a").unwrap().frame_count(), 4);
        let shown: Vec<_> =
            (0..60).map(|at| atlas.clip("a/t").unwrap().frame_at(f64::from(at) / 10.0 + 0.05).0).collect();
        let tenths: Vec<_> = shown.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        assert_eq!(&tenths[..expected.len()], expected, "direction {direction}, {repeats} repeats");
        assert_eq!(tenths.len() == expected.len() + 1, repeats > 0, "only a count ends it");
    }
}

#[test]
fn what_will_look_different_is_warned_about() {
    let mut raised = dot(0, 0, &RED);
    raised[15] = 1;
    let bytes = file(32, &[&[layer(1, 0, 0), raised]]);
    assert_eq!(load(&bytes).unwrap().warnings(), ["a.ase: a cel's z-index is not applied"]);
    assert_eq!(as_tileset(&bytes).warnings(), ["m.tmx: a.aseprite: a cel's z-index is not applied"]);
}

#[test]
fn damaged_files_are_refused() {
    let with = |chunk| file(32, &[&[layer(1, 0, 0), chunk]]);
    let cases = [
        (b"GIF89a".to_vec(), "not an Aseprite file"),
        (HERO[..HERO.len() - 1].to_vec(), "frame 4: the file is cut off"),
        (with(dot(1, 0, &RED)), "a layer that is not there"),
        (with(layer(1, 0, 2)), "a group that is not there"),
        (with(dot(0, 0, &[0; 1 << 16])), "wrong length"),
        (with(dot(0, 0, &[])), "wrong length"),
        (with(cel(0, 0, 1, &[&words(&[7])])), "linked to one that is not there"),
        (with(cel(0, 0, 2, &[&words(&[65_535, 65_535])])), "over the limit"),
        (with(tag(0, 1, 0, 0)), "frames that are not there"),
    ];
    for (bytes, cause) in cases {
        let error = load(&bytes).unwrap_err().to_string();
        assert!(error.starts_with("a.ase: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn an_index_past_either_kind_of_palette_is_transparent() {
    let new = block(0x2019, &[&words(&[2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]), &RED]);
    let old = block(0x0004, &[&words(&[1]), &[0, 2, 0, 0, 0], &RED[..3]]);
    for palette in [new, old] {
        let project =
            as_tileset(&file(8, &[&[palette, layer(1, 0, 0), cel(0, 0, 0, &[&words(&[2, 1]), &[1, 7]])]]));
        assert_eq!(
            project.first().scenery().pictures[0].as_ref().unwrap().rgba(),
            [RED, [0; 4]].as_flattened()
        );
    }
}

#[test]
fn two_tags_of_one_name_are_both_reachable() {
    let sprite = load(&file(32, &[&[tag(0, 0, 0, 0), tag(1, 2, 0, 0)], &[], &[]])).unwrap();
    let mut atlas = Atlas::default();
    sprite.add_to(&mut atlas, "a");
    assert_eq!(["a/t#1", "a/t"].map(|name| atlas.clip(name).unwrap().frame_count()), [1, 2]);
    assert_eq!(sprite.warnings(), ["a.ase: a later tag is called \"t\" too, so one is renamed \"t#1\""]);
}
