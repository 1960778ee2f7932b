use crate::{Bounds, body::position::BITS};

/// The columns in a window.
pub(crate) const COLUMNS: i32 = 4;
/// The rows in a window.
pub(crate) const ROWS: i32 = 7;
/// Rows kept above and below the map. Even, and at least [`ROWS`], so that the outermost windows are all outside.
pub(crate) const MARGIN: i32 = 8;

/// One bit a cell, laid out so that a single 4-byte load gives every cell that a slow body can touch in a tick.
///
/// For each column there is a strip with a nibble a row: that cell and the three to its right. A *window* is seven
/// such nibbles, so the cell `x` right and `y` down from its corner is bit `4 * y + x`.
#[derive(Clone)]
pub(crate) struct Windows {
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
    /// The nibble at which a window starts. All beyond the margin look the same as the last one in it.
    #[inline(always)]
    pub(crate) fn locate(self, x: i32, y: i32) -> u32 {
        let (x, y) = (x.max(-COLUMNS).min(self.width), y.max(-MARGIN).min(self.height));
        x.wrapping_add(COLUMNS).wrapping_mul(self.nibbles_per_strip).wrapping_add(y).wrapping_add(MARGIN)
            as u32
    }
}

impl Windows {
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

    /// Every cell outside the map that some window shows.
    pub(crate) fn margin(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let Layout { width, height, .. } = self.layout;
        (-COLUMNS..width + COLUMNS).flat_map(move |x| {
            let beside = if (0..width).contains(&x) { 0..0 } else { 0..height };
            (-MARGIN..0).chain(beside).chain(height..height + MARGIN).map(move |y| (x, y))
        })
    }

    pub(crate) fn set(&mut self, x: i32, y: i32, on: bool) {
        for strip in (x - COLUMNS + 1).max(-COLUMNS)..=x.min(self.layout.width) {
            let nibble = ((strip + COLUMNS) * self.layout.nibbles_per_strip + y + MARGIN) as usize;
            let bit = 1 << (nibble % 2 * 4 + (x - strip) as usize);
            self.bytes[nibble / 2] = self.bytes[nibble / 2] & !bit | if on { bit } else { 0 };
        }
    }

    /// Reads the four bytes that hold the window at a byte, which is its nibble halved. An odd one starts four bits up.
    #[inline(always)]
    pub(crate) fn reader(&self) -> impl Fn(u32) -> u32 + Copy {
        let bytes = &self.bytes[..];
        let last = bytes.len().checked_sub(4).expect("the margins alone are longer");
        #[inline(always)]
        move |byte| {
            assert!(byte as usize <= last);
            bytes[byte as usize..byte as usize + 4].try_into().map_or(0, u32::from_le_bytes)
        }
    }

    /// Whether a box is small enough for one window and overlaps no cell that is on.
    #[inline(always)]
    pub(crate) fn is_surely_clear(&self, bounds: Bounds) -> bool {
        let (first, last) = (bounds.min >> BITS, (bounds.max - 1) >> BITS);
        let span = last - first;
        (span.x < COLUMNS.into()) & (span.y < ROWS.into()) && {
            let cells = (0x0111_1111 * ((2 << span.x) - 1)) & ((16 << (4 * span.y)) - 1);
            self.at(first.x as i32, first.y as i32) & cells == 0
        }
    }

    /// The window with this corner.
    #[inline(always)]
    pub(crate) fn at(&self, x: i32, y: i32) -> u32 {
        let nibble = self.layout.locate(x, y);
        self.reader()(nibble / 2) >> (nibble % 2 * 4)
    }
}
