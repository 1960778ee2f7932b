use std::ops::Range;

use crate::{Bounds, body::position::BITS, lanes::fours};

/// The columns in a patch.
pub(crate) const COLUMNS: i32 = 4;
/// The rows in a patch.
pub(crate) const ROWS: i32 = 7;
/// The first cell of every row of a patch.
pub(crate) const FIRST_COLUMN: i32 = 0x0111_1111;
/// Rows kept above and below the map. Even, and at least [`ROWS`], so that the outermost patches are all outside.
pub(crate) const MARGIN: i32 = 8;

/// One bit a cell, laid out so that a single 4-byte load gives every cell that a slow body can touch in a tick.
///
/// For each column there is a strip with a nibble a row: that cell and the three to its right. A *patch* is seven
/// such nibbles, so the cell `x` right and `y` down from its corner is bit `4 * y + x`:
///
/// ```text
///  0  1  2  3
///  4  5  6  7
///  .  .  .  .
/// 24 25 26 27
/// ```
#[derive(Clone)]
pub(crate) struct Patches {
    bytes: Vec<u8>,
    layout: Layout,
}

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) width: i32,
    pub(crate) height: i32,
    pub(crate) nibbles_per_strip: i32,
}

impl Layout {
    /// The nibble at which a patch starts. All beyond the margin look the same as the last one in it.
    #[inline(always)]
    pub(crate) fn locate(self, x: i32, y: i32) -> u32 {
        let strip = x.max(-COLUMNS).min(self.width) + COLUMNS;
        let row = y.max(-MARGIN).min(self.height) + MARGIN;
        (strip * self.nibbles_per_strip + row) as u32
    }

    /// Each byte that shows some cells of a row, with their bits in it. A cell shows in its own strip and in the three
    /// to its left.
    #[inline]
    pub(super) fn bits_of(self, columns: Range<i32>, y: i32) -> impl Iterator<Item = (usize, u8)> {
        ((columns.start - COLUMNS + 1).max(-COLUMNS)..columns.end.min(self.width + 1)).map(move |strip| {
            let nibble = ((strip + COLUMNS) * self.nibbles_per_strip + y + MARGIN) as usize;
            // The difference of two powers of two is the run of bits from the lower up to the higher.
            let cells = (1_u8 << (columns.end - strip).min(COLUMNS)) - (1 << (columns.start - strip).max(0));
            (nibble / 2, cells << (nibble % 2 * 4))
        })
    }
}

impl Patches {
    pub(crate) fn new(width: i32, height: i32) -> Self {
        let layout = Layout { width, height, nibbles_per_strip: (height + 2 * MARGIN + 1) & !1 };
        Self { bytes: vec![0; ((width + COLUMNS + 1) * layout.nibbles_per_strip / 2) as usize], layout }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Every cell outside the map that some patch shows, as runs of columns in a row. No run passes a corner of the map.
    pub(crate) fn margin(&self) -> impl Iterator<Item = (Range<i32>, i32)> + use<> {
        let Layout { width, height, .. } = self.layout;
        let rows = -MARGIN..height + MARGIN;
        let beside = rows.flat_map(move |y| [(-COLUMNS..0, y), (width..width + COLUMNS, y)]);
        let above_and_below = (-MARGIN..0).chain(height..height + MARGIN).map(move |y| (0..width, y));
        beside.chain(above_and_below)
    }

    pub(crate) fn set(&mut self, x: i32, y: i32, on: bool) {
        self.set_run(x..x + 1, y, on);
    }

    /// Sets some cells of a row.
    #[inline]
    pub(crate) fn set_run(&mut self, columns: Range<i32>, y: i32, on: bool) {
        for (byte, bits) in self.layout.bits_of(columns, y) {
            self.bytes[byte] = self.bytes[byte] & !bits | if on { bits } else { 0 };
        }
    }

    /// A patch is in the four from its nibble halved. An odd one starts four bits up.
    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether a box overlaps any cell that is on.
    #[inline(always)]
    pub(crate) fn any_in(&self, bounds: Bounds) -> bool {
        let first = (bounds.min >> BITS).as_ivec2();
        let last = ((bounds.max - 1) >> BITS).as_ivec2();
        let mut x = first.x;
        while x <= last.x {
            // 2^n - 1 is the first n bits, and the product repeats them in every row.
            let columns = FIRST_COLUMN as u32 * ((2 << (last.x - x).min(COLUMNS - 1)) - 1);
            let mut y = first.y;
            while y <= last.y {
                let rows = (16 << (COLUMNS * (last.y - y).min(ROWS - 1))) - 1;
                if self.at(x, y) & columns & rows != 0 {
                    return true;
                }
                y += ROWS;
            }
            x += COLUMNS;
        }
        false
    }

    /// The patch with this corner.
    #[inline(always)]
    pub(crate) fn at(&self, x: i32, y: i32) -> u32 {
        let nibble = self.layout.locate(x, y);
        u32::from_le_bytes(fours(&self.bytes)(nibble / 2)) >> (nibble % 2 * 4)
    }
}
