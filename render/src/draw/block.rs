//! Turning sprites into quads, a block at a time.
//!
//! A sprite's numbers are gathered into columns. Its x and y then take the same steps, so one flat loop, which the
//! compiler vectorizes, does the arithmetic for both.

use bytemuck::Zeroable;
use glam::Vec2;

use super::{
    Art, LayerStack, Projection, Quad,
    quad::{snap, snap_length},
};
use crate::Rgba;

pub(super) const BLOCK: usize = 64;

type Pairs<T = f32> = [[T; 2]; BLOCK];

#[derive(Zeroable)]
pub(super) struct Block {
    /// The cells from the view's center to what it turns and stretches around; pixels from the corner once placed.
    pub(super) anchors: Pairs,
    /// In pixels.
    pub(super) sizes: Pairs,
    /// The share of its size that lies between its anchor and its center.
    pub(super) levers: Pairs,
    /// -1 where it is mirrored, and otherwise 1.
    pub(super) mirrors: Pairs,
    pub(super) looks: [Look; BLOCK],
    pub(super) rotations: [f32; BLOCK],
    pub(super) ids: [u32; BLOCK],
    pub(super) layers: [i16; BLOCK],
    half_view: Pairs,
    corners: Pairs,
    /// 1 where it is in view along that axis.
    in_view: Pairs<u32>,
    /// Where the next block's quads are likely to go.
    pub(super) next_quad: *const Quad,
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(super) struct Look {
    pub(super) art: Art,
    pub(super) tint: Rgba,
    pub(super) flood: Rgba,
}

impl Block {
    pub(super) fn new(view: &Projection) -> Self {
        Self { half_view: [(view.size * 0.5).into(); BLOCK], ..Self::zeroed() }
    }

    /// Adds those of the first `rows` that are in view to their layers.
    #[inline(never)]
    pub(super) fn emit(&mut self, rows: usize, view: &Projection, layers: &mut LayerStack, y_sorted: &[i16]) {
        let rows = rows.min(BLOCK);
        self.place(rows, view.cell);
        let depth = self.layers[0];
        let is_usual = |row: usize| (self.layers[row] == depth) & (self.rotations[row] == 0.0);
        if !(0..rows).fold(true, |all, row| all & is_usual(row)) {
            return self.emit_one_by_one(rows, view, layers, y_sorted);
        }
        // No branch asks whether a sprite is in view, as none could guess.
        let (mut shown, mut count) = ([0; BLOCK], 0);
        for (row, [x, y]) in self.in_view[..rows].iter().enumerate() {
            shown[count % BLOCK] = row;
            count += (x & y) as usize;
        }
        let (layer, shown) = (layers.at(depth), shown[..count].iter().map(|row| row % BLOCK));
        layer.sprites.extend(shown.clone().map(|row| self.upright(row)));
        self.next_quad = layer.sprites.as_ptr_range().end;
        layer.ids.extend(shown.clone().map(|row| self.ids[row]));
        if y_sorted.contains(&depth) {
            layer.ys.extend(shown.map(|row| self.y_key(row)));
        }
    }

    fn emit_one_by_one(&self, rows: usize, view: &Projection, layers: &mut LayerStack, y_sorted: &[i16]) {
        let (mut layer, mut by_y) = (layers.at(self.layers[0]), y_sorted.contains(&self.layers[0]));
        for row in 0..rows {
            let (mut quad, mut in_view) = (self.upright(row), self.in_view[row] == [1, 1]);
            if self.rotations[row] != 0.0 {
                quad = quad.rotated(snap(Vec2::from(self.anchors[row])), self.rotations[row]);
                in_view = quad.is_within(view.size);
            }
            if in_view {
                if layer.depth != self.layers[row] {
                    (layer, by_y) = (layers.at(self.layers[row]), y_sorted.contains(&self.layers[row]));
                }
                layer.sprites.push(quad);
                layer.ids.push(self.ids[row]);
                layer.ys.extend(by_y.then(|| self.y_key(row)));
            }
        }
    }

    /// Puts both corners on whole pixels, and leaves the size between them.
    fn place(&mut self, rows: usize, cell: f32) {
        for at in 0..2 * rows {
            let (half_view, size) = (self.half_view.as_flattened()[at], self.sizes.as_flattened()[at]);
            let anchor = self.anchors.as_flattened()[at] * cell + half_view;
            let center = snap_length(anchor) + self.levers.as_flattened()[at] * size;
            let half = size * 0.5 * self.mirrors.as_flattened()[at];
            let corner = snap_length(center - half);
            self.anchors.as_flattened_mut()[at] = anchor;
            self.corners.as_flattened_mut()[at] = corner;
            self.sizes.as_flattened_mut()[at] = snap_length(center + half) - corner;
            self.in_view.as_flattened_mut()[at] =
                u32::from((center - half_view).abs() < half.abs() + half_view);
        }
    }

    #[inline(always)]
    fn upright(&self, row: usize) -> Quad {
        let (Look { art, tint, flood }, [width, height]) = (self.looks[row], self.sizes[row]);
        Quad { corner: self.corners[row], across: [width, 0.0], down: [0.0, height], art, tint, flood }
    }

    /// In 1/256 of a pixel, and shifted so that the unsigned order is the signed one.
    #[inline(always)]
    fn y_key(&self, row: usize) -> u32 {
        (self.anchors[row][1] * 256.0) as i32 as u32 ^ 1 << 31
    }
}
