//! The font that needs no file: ASCII, and the Latin letters of European languages.

use glam::{UVec2, ivec2, uvec2};

use super::face::Bitmap;

/// The pixels that a character takes, with the gaps to the next one and the next line.
pub(crate) const GLYPH: UVec2 = UVec2::new(6, 10);
pub(super) const ASCENT: i32 = 7;
/// An accent on a capital reaches this many rows into the gap above its line.
const HEADROOM: usize = 2;
/// For a character that no font has.
const MISSING: &str = "##### #...# #...# #...# #...# #...# #####";

/// A mark's two rows, and pairs of a letter with it and the letter without.
const MARKS_ABOVE: [([&str; 2], &str); 11] = [
    ([".#...", "..#.."], "ÀAÈEÌIÒOÙUàaèeìıòoùu"),
    (["...#.", "..#.."], "ÁAÉEÍIÓOÚUÝYĆCĹLŃNŔRŚSŹZáaéeíıóoúuýyćcĺlńnŕrśsźz"),
    (["..#..", ".#.#."], "ÂAÊEÎIÔOÛUŴWŶYâaêeîıôoûuŵwŷy"),
    ([".##.#", "#..#."], "ÃAÑNÕOãañnõo"),
    ([".....", ".#.#."], "ÄAËEÏIÖOÜUŸYäaëeïıöoüuÿy"),
    ([".###.", ".#.#."], "ÅAŮUåaůu"),
    ([".#.#.", "..#.."], "ČCĎDĚEŇNŘRŠSŤTŽZčcěeňnřršsžz"),
    (["#...#", ".###."], "ĂAĞGăağg"),
    (["..#.#", ".#.#."], "ŐOŰUőoűu"),
    ([".....", ".###."], "ĀAĒEĪIŌOŪUāaēeīıōoūu"),
    ([".....", "..#.."], "ĖEİIŻZėeżz"),
];
const MARKS_BELOW: [([&str; 2], &str); 2] =
    [(["..#..", ".##.."], "ÇCĢGĶKĻLŅNŞSŢTȘSȚTçcķkļlņnşsţtșsțt"), (["...#.", "...##"], "ĄAĘEĮIŲUąaęeįiųu")];

/// Each line of the file is a character and its rows of pixels.
fn drawn(letter: char) -> Option<Vec<&'static str>> {
    let rows = include_str!("font.txt").lines().find_map(|line| line.strip_prefix(letter))?;
    Some(rows.split_whitespace().collect())
}

/// The rows of the plain letter that `pairs` gives for `letter`.
fn plain(letter: char, pairs: &str) -> Option<Vec<&'static str>> {
    let at = pairs.chars().step_by(2).position(|marked| marked == letter)?;
    drawn(pairs.chars().nth(2 * at + 1)?)
}

/// A letter's rows, from [`HEADROOM`] above the line.
fn rows(letter: char) -> Option<Vec<&'static str>> {
    let on_line = |rows: Vec<&'static str>| [vec![""; HEADROOM], rows].concat();
    let marked_below =
        || MARKS_BELOW.iter().find_map(|(mark, pairs)| Some([plain(letter, pairs)?, mark.to_vec()].concat()));
    let marked_above =
        || MARKS_ABOVE.iter().find_map(|(mark, pairs)| Some(under(*mark, plain(letter, pairs)?)));
    drawn(letter).or_else(marked_below).map(on_line).or_else(marked_above)
}

fn under(mark: [&'static str; 2], mut letter: Vec<&'static str>) -> Vec<&'static str> {
    let is_tall = letter[0].contains('#');
    if is_tall {
        // It gives up a row, if possible one that it has twice, for the gap under the mark.
        let spare = letter.windows(2).position(|pair| pair[0] == pair[1]).unwrap_or(1);
        letter.remove(spare);
        [&mark[..], &[""], &letter].concat()
    } else {
        [&[""], &mark[..], &letter[1..]].concat()
    }
}

pub(super) fn rasterize(letter: char) -> Bitmap {
    let size = GLYPH + uvec2(0, HEADROOM as u32);
    let mut coverage = vec![0; (size.x * size.y) as usize];
    let rows = rows(letter).unwrap_or_else(|| [""; HEADROOM].into_iter().chain(MISSING.split(' ')).collect());
    for (pixels, row) in coverage.chunks_mut(size.x as usize).zip(rows) {
        row.match_indices('#').for_each(|(x, _)| pixels[x] = 255);
    }
    Bitmap { offset: ivec2(0, -ASCENT - HEADROOM as i32), size, coverage }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_letter_of_these_alphabets_has_a_shape_of_its_own() {
        let lower = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿœąćęłńśźżčďěňřšťůžőűğşăėįųūāēīķļņđľ";
        let ascii = ('!'..='~').collect::<String>();
        let mut seen = vec![(char::MAX, rasterize(char::MAX))];
        for letter in format!("{ascii}{lower}{}ßıİ¿¡«»€£°…", lower.to_uppercase()).chars() {
            let bitmap = rasterize(letter);
            let twin = seen.iter().find(|(_, other)| *other == bitmap).map(|(twin, _)| *twin);
            // Eth and the barred D share a capital.
            assert!(twin.is_none() || letter == 'Đ', "{letter} looks like {twin:?}");
            seen.push((letter, bitmap));
        }
    }
}
