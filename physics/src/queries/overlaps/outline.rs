//! Exact tests on the shape of a collider: a box, or the circle in a square.

use glam::I64Vec2;

use crate::Bounds;

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// A square if it is round.
    pub(crate) bounds: Bounds,
    pub(crate) round: bool,
}

impl Outline {
    /// Of a body's box. A circle is as wide as the shorter side, and lies in the middle.
    #[inline]
    pub(crate) fn within(bounds: Bounds, round: bool) -> Self {
        if !round {
            return Self { bounds, round };
        }
        let size = bounds.max - bounds.min;
        // Sides are multiples of 64 units, so halves and the circle's center are exact.
        let trim = (size - size.min_element()) >> 1;
        Self { bounds: Bounds { min: bounds.min + trim, max: bounds.max - trim }, round }
    }

    pub(crate) fn point(at: I64Vec2) -> Self {
        Self { bounds: Bounds { min: at, max: at }, round: false }
    }

    /// The outline is all that lies within this of its [core](Self::core).
    #[inline]
    pub(crate) fn radius(self) -> i64 {
        if self.round { (self.bounds.max.x - self.bounds.min.x) >> 1 } else { 0 }
    }

    /// A box itself, or a circle's center.
    #[inline]
    pub(crate) fn core(self) -> Bounds {
        Bounds { min: self.bounds.min + self.radius(), max: self.bounds.max - self.radius() }
    }

    /// For two whose bounds overlap.
    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        debug_assert!(self.bounds.overlaps(other.bounds));
        !(self.round || other.round) || self.core_gap_squared(other) < squared(self.radius() + other.radius())
    }

    /// Whether it comes within `reach` of a point, or just touches that.
    pub(crate) fn is_within(self, reach: i64, point: I64Vec2) -> bool {
        self.core_gap_squared(Self::point(point)) <= squared(reach + self.radius())
    }

    /// The square of the units from a point to it. For a circle, that distance is rounded up to a unit.
    pub(crate) fn gap_squared(self, point: I64Vec2) -> i128 {
        let to_core = self.core_gap_squared(Self::point(point));
        if !self.round {
            return to_core;
        }
        let root = to_core.isqrt();
        let distance = root + i128::from(root * root < to_core);
        squared((distance as i64 - self.radius()).max(0))
    }

    #[inline]
    fn core_gap_squared(self, other: Self) -> i128 {
        let own = self.core();
        let other = other.core();
        let gap = (own.min - other.max).max(other.min - own.max).max(I64Vec2::ZERO);
        squared(gap.x) + squared(gap.y)
    }
}

#[inline]
pub(super) fn squared(length: i64) -> i128 {
    i128::from(length) * i128::from(length)
}
