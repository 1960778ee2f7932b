//! What setting text needs from a font file.

use std::panic::RefUnwindSafe;

use glam::{IVec2, UVec2};

/// Lengths are in ems. It is a trait so that a game that loads no font links none of the code behind it.
pub(super) trait Face: Send + Sync + RefUnwindSafe {
    /// How far a letter moves the pen, or `None` if the font lacks it.
    fn advance(&self, letter: char) -> Option<f32>;
    /// What to add to the advance between two letters that the font has.
    fn kerning(&self, left: char, right: char) -> f32;
    /// From the top of a line to its baseline.
    fn ascent(&self) -> f32;
    fn line_height(&self) -> f32;
    fn rasterize(&self, letter: char, pixels_per_em: f32) -> Bitmap;
}

/// How much of each pixel a letter covers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Bitmap {
    /// From the pen, on the baseline, to the top left corner.
    pub(super) offset: IVec2,
    pub(super) size: UVec2,
    pub(super) coverage: Vec<u8>,
}

impl Bitmap {
    /// Spread by `radius` pixels, for an outline. Square and cross-shaped steps take turns, which rounds the corners.
    pub(super) fn thickened(self, radius: u8) -> Self {
        (0..radius).fold(self, |bitmap, step| bitmap.grown(step % 2 == 0))
    }

    fn grown(&self, diagonally: bool) -> Self {
        let size = self.size + 2;
        let mut coverage = vec![0; (size.x * size.y) as usize];
        for (dx, dy) in (0..9).map(|at| (at % 3, at / 3)) {
            if diagonally || dx == 1 || dy == 1 {
                let rows = coverage.chunks_mut(size.x as usize).skip(dy);
                for (row, source) in rows.zip(self.coverage.chunks(self.size.x.max(1) as usize)) {
                    row[dx..].iter_mut().zip(source).for_each(|(to, from)| *to = (*to).max(*from));
                }
            }
        }
        Self { offset: self.offset - 1, size, coverage }
    }
}
