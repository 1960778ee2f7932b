//! The map's shapes as planes of one bit a cell, which is how the movers read it.

use std::ops::Range;

use glam::IVec2;

use super::patches::Patches;
use crate::{Shape, Slope};

/// All but the first plane are made with the first cell that needs them.
#[derive(Clone)]
pub(crate) struct Planes {
    pub(crate) solid: Patches,
    /// One-way floors and the tops of ladders.
    pub(crate) platforms: Option<Patches>,
    pub(crate) slopes: Option<Patches>,
    /// If there are platforms or slopes: four planes with their bytes taking turns, so that one load gives a patch of
    /// each. Together they spell each cell's shape:
    ///
    /// | Plane | 0 | 1 | 2 | 3 |
    /// |---|---|---|---|---|
    /// | No slope | It is solid | It is a platform | 0 | 0 |
    /// | A slope | It is higher on the right | It climbs half a cell | Its low end is half a cell up | 1 |
    pub(crate) shapes: Option<Vec<[u8; 4]>>,
}

impl Planes {
    pub(super) fn new(size: IVec2) -> Self {
        Self { solid: Patches::new(size.x, size.y), platforms: None, slopes: None, shapes: None }
    }

    pub(super) fn set(&mut self, IVec2 { x, y }: IVec2, shape: Shape, above: Shape) {
        let layout = self.solid.layout();
        let empty = || Patches::new(layout.width, layout.height);
        self.solid.set(x, y, shape == Shape::Solid);

        let is_platform = shape == Shape::OneWay || shape == Shape::Ladder && above != Shape::Ladder;
        if is_platform || self.platforms.is_some() {
            self.platforms.get_or_insert_with(empty).set(x, y, is_platform);
        }

        let slope = if let Shape::Slope(slope) = shape { Some(slope) } else { None };
        if slope.is_some() || self.slopes.is_some() {
            self.slopes.get_or_insert_with(empty).set(x, y, slope.is_some());
        }

        if self.shapes.is_none() && (is_platform || slope.is_some()) {
            self.shapes = Some(self.solid.bytes().iter().map(|walls| [*walls, 0, 0, 0]).collect());
        }
        let spelling = match slope.map(Slope::half_cells) {
            Some([left, right]) => [right > left, left.abs_diff(right) == 1, left.min(right) == 1, true],
            None => [shape == Shape::Solid, is_platform, false, false],
        };
        self.spell(x..x + 1, y, spelling);
    }

    /// Sets some cells outside the map.
    pub(super) fn set_margin(&mut self, columns: Range<i32>, y: i32, is_walled: bool) {
        self.solid.set_run(columns.clone(), y, is_walled);
        self.spell(columns, y, [is_walled, false, false, false]);
    }

    fn spell(&mut self, columns: Range<i32>, y: i32, spelling: [bool; 4]) {
        let Some(shapes) = &mut self.shapes else { return };
        for (byte, bits) in self.solid.layout().bits_of(columns, y) {
            for (plane, on) in shapes[byte].iter_mut().zip(spelling) {
                *plane = *plane & !bits | if on { bits } else { 0 };
            }
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let count = 1 + usize::from(self.platforms.is_some()) + usize::from(self.slopes.is_some());
        (count + 4 * usize::from(self.shapes.is_some())) * self.solid.heap_bytes()
    }
}
