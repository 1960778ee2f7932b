//! Fitting a large box into one patch.
//!
//! A box that moves less than a cell can enter or leave only the outermost lines of the cells that it passes. It covers
//! those between them throughout, so it matters only whether any of those is a wall. They are laid over each other, the
//! box is shortened by as many cells, and it then moves as a small one does.
//!
//! ```text
//!  0 1 2 3 4 5 6              0 1 2 3
//!   [==========]->   becomes   [====]->
//!  a . . b . . c              a b . c
//! ```

use crate::{
    lanes::set_bits,
    mover::solids::TRACKS_SIDE,
    tiles::patches::{COLUMNS, FIRST_COLUMN, Patches, ROWS},
};

/// The most cells that a move may span on either axis. The reads grow with its area, and faster than the scalar mover's.
pub(super) const MOST_CELLS: i32 = 12;
/// Where a folded move ends in its patch.
pub(super) const LAST_COLUMN: i32 = COLUMNS - 1;
/// One row is left under it, for the slopes that a walk may follow down.
pub(super) const LAST_ROW: i32 = ROWS - 2;

/// How the cells of a patch are folded along one axis.
struct Lines {
    /// Those of the first line.
    first: u32,
    /// Those that the box covers throughout.
    inner: u32,
    inner_count: i32,
}

const ACROSS: Lines =
    Lines { first: FIRST_COLUMN as u32, inner: 0b0110 * FIRST_COLUMN as u32, inner_count: LAST_COLUMN - 1 };
const DOWN: Lines = Lines { first: 0xf, inner: 0xf_fff0, inner_count: LAST_ROW - 1 };

impl Lines {
    /// Takes the patch that starts at each distance from the corner.
    #[inline(always)]
    fn fold(&self, cut: i32, patch_at: impl Fn(i32) -> u32) -> u32 {
        let nearest = patch_at(0);
        if cut == 0 {
            return nearest;
        }
        let mut folded = nearest & (self.first | self.inner) | patch_at(cut) & !self.first;
        let mut distance = self.inner_count;
        while distance < cut {
            folded |= patch_at(distance) & self.inner;
            distance += self.inner_count;
        }
        folded
    }
}

/// The large boxes of a group. Each list has a word for every lane, first along x and then along y.
pub(super) struct Fold<'a> {
    /// A bit for each.
    pub(super) lanes: u64,
    pub(super) corners: [&'a [u32]; 2],
    /// The cells that each has been shortened by.
    pub(super) cut: [&'a [u32]; 2],
}

impl Fold<'_> {
    /// Replaces their patches of a plane of the map.
    #[inline(always)]
    pub(super) fn read(&self, plane: &Patches, patches: &mut [u32]) {
        self.read_wrapped(plane, !0, patches);
    }

    /// The same for the solids' tracks, which repeat.
    #[inline(always)]
    pub(super) fn read_tracks(&self, tracks: &Patches, patches: &mut [u32]) {
        self.read_wrapped(tracks, TRACKS_SIDE - 1, patches);
    }

    #[inline(never)]
    fn read_wrapped(&self, plane: &Patches, wrap: i32, patches: &mut [u32]) {
        for lane in set_bits(self.lanes) {
            let [column, row] = self.corners.map(|words| words[lane] as i32);
            let [columns, rows] = self.cut.map(|words| words[lane] as i32);
            patches[lane] = DOWN.fold(
                rows,
                #[inline(always)]
                |down| {
                    ACROSS.fold(
                        columns,
                        #[inline(always)]
                        |across| plane.at(column.wrapping_add(across) & wrap, row.wrapping_add(down) & wrap),
                    )
                },
            );
        }
    }
}
