//! Writes small TrueType files whose letters are boxes.
//!
//! An em is 1,000 units, 800 of them above the baseline. Each letter is inked from 100 to 500 across and 700 high,
//! and advances by 600. The first two kern by -200.

use quadrille::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kerning {
    OldTable,
    Pairs,
    Classes,
}

pub(crate) fn load(letters: &str, kerning: Kerning) -> Typeface {
    Typeface::load(&Embedded::new(&[("tiny.ttf", &file(letters, kerning))]), "tiny.ttf").unwrap()
}

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u16).to_be_bytes()).collect()
}

/// `letters` are in ascending order.
pub(crate) fn file(letters: &str, kerning: Kerning) -> Vec<u8> {
    let count = letters.chars().count() as i32;
    // One contour of four points, with no instructions; each point's flags; then steps in x, and in y.
    let outline = words(&[1, 100, 0, 500, 700, 3, 0, 0x101, 0x101, 100, 0, 400, 0, 0, 700, 0, -700]);
    let starts: Vec<_> =
        [0].into_iter().chain(0..=count).map(|index| index * outline.len() as i32 / 2).collect();
    let groups = letters
        .chars()
        .zip(1..)
        .flat_map(|(letter, glyph)| words(&[0, letter as i32, 0, letter as i32, 0, glyph]));
    let cmap = words(&[0, 1, 3, 10, 0, 12, 12, 0, 0, 16 + 12 * count, 0, 0, 0, count]);
    let mut head = [0; 27];
    head[0] = 1;
    head[9] = 1000;
    let mut hhea = [0; 18];
    hhea[..4].copy_from_slice(&[1, 0, 800, -200]);
    hhea[17] = count + 1;
    let mut tables = vec![
        (b"cmap", cmap.into_iter().chain(groups).collect()),
        (b"glyf", outline.repeat(count as usize)),
        (b"head", words(&head)),
        (b"hhea", words(&hhea)),
        (b"hmtx", words(&[600, 100]).repeat(count as usize + 1)),
        (b"loca", words(&starts)),
        (b"maxp", words(&[0, 0x5000, count + 1])),
        match kerning {
            Kerning::OldTable => (b"kern", words(&[0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, -200])),
            // A header, the set of glyph 1, and the coverage.
            Kerning::Pairs => (b"GPOS", gpos(&[1, 18, 4, 0, 1, 12, 1, 2, -200, 1, 1, 1])),
            // A header, a matrix of 1 by 2, the coverage, and the left and right classes.
            Kerning::Classes => {
                (b"GPOS", gpos(&[2, 20, 4, 0, 26, 32, 1, 2, 0, -200, 1, 1, 1, 1, 0, 0, 1, 2, 1, 1]))
            }
        },
    ];
    tables.sort();
    let mut bytes = words(&[1, 0, tables.len() as i32, 0, 0, 0]);
    let mut offset = 12 + 16 * tables.len();
    for (tag, table) in &tables {
        bytes.extend(*tag);
        bytes.extend(words(&[0, 0, 0, offset as i32, 0, table.len() as i32]));
        offset += table.len();
    }
    bytes.extend(tables.into_iter().flat_map(|(_, table)| table));
    bytes
}

/// No scripts, and one `kern` feature with one lookup of this subtable.
fn gpos(subtable: &[i32]) -> Vec<u8> {
    let header = words(&[1, 0, 10, 12, 26, 0]);
    let features = [words(&[1]), b"kern".into(), words(&[8, 0, 1, 0])].concat();
    [header, features, words(&[1, 4, 2, 0, 1, 8]), words(subtable)].concat()
}
