//! The map's shapes as planes of one bit a cell, which is how the movers read it.

use glam::IVec2;

use super::patches::Patches;
use crate::{Shape, Slope};

/// All but the first plane are made with the first cell that needs them.
#[derive(Clone)]
pub(crate) struct Planes {
    pub(crate) solid: Patches,
    /// One-way floors and the tops of ladders.
    pub(crate) platforms: Option<Patches>,
    pub(crate) slopes: Option<Box<SlopePlanes>>,
}

#[derive(Clone)]
pub(crate) struct SlopePlanes {
    pub(crate) any: Patches,
    /// It is higher on the right.
    pub(crate) rising: Patches,
    /// It climbs half a cell, not a whole one.
    pub(crate) gentle: Patches,
    /// Its low end is half a cell up.
    pub(crate) raised: Patches,
}

impl Planes {
    pub(super) fn new(size: IVec2) -> Self {
        Self { solid: Patches::new(size.x, size.y), platforms: None, slopes: None }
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
            let planes = self.slopes.get_or_insert_with(|| {
                Box::new(SlopePlanes { any: empty(), rising: empty(), gentle: empty(), raised: empty() })
            });
            let [left, right] = slope.map_or([0, 0], Slope::half_cells);
            planes.any.set(x, y, slope.is_some());
            planes.rising.set(x, y, right > left);
            planes.gentle.set(x, y, left.abs_diff(right) == 1);
            planes.raised.set(x, y, left.min(right) == 1);
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let count = 1 + usize::from(self.platforms.is_some()) + 4 * usize::from(self.slopes.is_some());
        count * self.solid.heap_bytes()
    }
}
