//! When a box that moves in a straight line first meets a convex shape. It is all in integers, so it is exact.

use std::cmp::Ordering;

use glam::{I64Vec2, Vec2};

use crate::{Bounds, Slope, body::position::CELL};

/// A share of a path, as a fraction.
#[derive(Clone, Copy)]
pub(super) struct Share(pub(super) i64, pub(super) i64);

impl Share {
    const START: Self = Self(0, 1);

    #[inline]
    pub(super) fn compare(self, other: Self) -> Ordering {
        (i128::from(self.0) * i128::from(other.1)).cmp(&(i128::from(other.0) * i128::from(self.1)))
    }

    /// Rounded toward zero, so that nothing is carried into a wall.
    pub(super) fn of(self, units: I64Vec2) -> I64Vec2 {
        units
            .to_array()
            .map(|axis| (i128::from(axis) * i128::from(self.0) / i128::from(self.1)) as i64)
            .into()
    }
}

/// A shape that can be hit, where it is as the path starts.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub(super) hull: Bounds,
    /// A slope's heights at its left and right, in half cells.
    slant: Option<[i64; 2]>,
    /// The circle in the hull.
    pub(super) round: bool,
    /// How far it moves meanwhile.
    pub(super) moved: I64Vec2,
}

impl Obstacle {
    #[inline]
    pub(super) fn block(hull: Bounds) -> Self {
        Self::collider(hull, false, I64Vec2::ZERO)
    }

    #[inline]
    pub(super) fn collider(hull: Bounds, round: bool, moved: I64Vec2) -> Self {
        Self { hull, slant: None, round, moved }
    }

    pub(super) fn slope(mut cell: Bounds, slope: Slope) -> Self {
        let [left, right] = slope.half_cells();
        cell.min.y = cell.max.y - left.max(right) * CELL / 2;
        Self { slant: Some([left, right]), ..Self::block(cell) }
    }

    /// Twice the height of a slope's surface over a point.
    fn depth(&self, [left, right]: [i64; 2], point: I64Vec2) -> i64 {
        left * CELL + (right - left) * (point.x - self.hull.min.x) - 2 * (self.hull.max.y - point.y)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Face {
    /// None: the path starts in the obstacle.
    Inside,
    Left,
    Right,
    Top,
    Bottom,
    Slant,
    /// Either of the two is round.
    Curve,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub(super) share: Share,
    pub(super) face: Face,
    /// It reached two faces at once.
    at_corner: bool,
    pub(super) obstacle: Obstacle,
}

impl Contact {
    pub(super) fn on_curve(self, share: Share) -> Self {
        Self { share, face: Face::Curve, at_corner: false, ..self }
    }

    /// A face goes before a corner, or the seam between two cells of a flat wall could give a sideways normal.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let rank = |contact: &Self| (contact.face != Face::Inside, contact.at_corner);
        self.share.compare(other.share).then(rank(self).cmp(&rank(other)))
    }

    pub(super) fn normal(&self) -> Vec2 {
        match (self.face, self.obstacle.slant) {
            (Face::Left, _) => Vec2::NEG_X,
            (Face::Right, _) => Vec2::X,
            (Face::Top, _) => Vec2::NEG_Y,
            (Face::Bottom, _) => Vec2::Y,
            (Face::Slant, Some([left, right])) => Vec2::new((left - right) as f32, -2.0).normalize(),
            _ => Vec2::ZERO,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Path {
    pub(super) start: Bounds,
    pub(super) delta: I64Vec2,
    /// What moves is the circle in `start`.
    pub(super) round: bool,
    is_point: bool,
}

impl Path {
    /// What has no thickness would slip between two cells, so it gets one unit, taken from its own way. It can then
    /// start and end on a surface without hitting it. Across its way, it keeps to the cell that its position is in.
    #[inline]
    pub(super) fn new(mut start: Bounds, mut delta: I64Vec2) -> Self {
        let is_point = start.min == start.max;
        for axis in 0..2 {
            if start.min[axis] == start.max[axis] {
                let forward = if delta[axis] == 0 { axis == 0 } else { delta[axis] > 0 };
                start.min[axis] -= i64::from(!forward);
                start.max[axis] += i64::from(forward);
                delta[axis] -= delta[axis].signum();
            }
        }
        Self { start, delta, round: false, is_point }
    }

    /// The box round all of it.
    #[inline]
    pub(super) fn hull(&self) -> Bounds {
        self.hull_between(I64Vec2::ZERO, self.delta)
    }

    #[inline]
    pub(super) fn hull_between(&self, from: I64Vec2, to: I64Vec2) -> Bounds {
        Bounds { min: self.start.min + from.min(to), max: self.start.max + from.max(to) }
    }

    /// The last moment before they overlap, if they ever do.
    #[inline]
    pub(super) fn contact(&self, obstacle: Obstacle) -> Option<Contact> {
        let own = self.start;
        let hull = obstacle.hull;
        let delta = self.delta - obstacle.moved;
        let slant = obstacle.slant.map_or((1, 0), |heights @ [left, right]| {
            (obstacle.depth(heights, self.toe(own, heights)), (right - left) * delta.x + 2 * delta.y)
        });
        // How far past each face it starts, and how much further it goes. It overlaps while it is past them all.
        let faces = [
            (Face::Slant, slant),
            (Face::Top, (own.max.y - hull.min.y, delta.y)),
            (Face::Bottom, (hull.max.y - own.min.y, -delta.y)),
            (Face::Left, (own.max.x - hull.min.x, delta.x)),
            (Face::Right, (hull.max.x - own.min.x, -delta.x)),
        ];
        if faces.iter().any(|(_, (past, further))| (*past <= 0) & (past + further <= 0)) {
            return None;
        }
        let mut contact = Contact { share: Share::START, face: Face::Inside, at_corner: false, obstacle };
        for (face, (past, further)) in faces.into_iter().filter(|(_, (past, _))| *past <= 0) {
            let share = Share(-past, further);
            match share.compare(contact.share) {
                Ordering::Less => {}
                Ordering::Equal if contact.face != Face::Inside => contact.at_corner = true,
                _ => contact = Contact { share, face, at_corner: false, obstacle },
            }
        }
        let has_left =
            |(past, further): (i64, i64)| further < 0 && Share(past, -further).compare(contact.share).is_le();
        (!faces.into_iter().any(|(_, face)| has_left(face))).then_some(contact)
    }

    /// The corner that meets a slope. For a point it is the opposite one, so that its thickness never starts inside.
    fn toe(&self, own: Bounds, [left, right]: [i64; 2]) -> I64Vec2 {
        let x = if (right > left) != self.is_point { own.max.x } else { own.min.x };
        I64Vec2::new(x, if self.is_point { own.min.y } else { own.max.y })
    }

    /// How far it has moved at a contact, and where the two touch.
    pub(super) fn arrival(&self, contact: &Contact) -> (I64Vec2, I64Vec2) {
        let Contact { share, face, obstacle, .. } = *contact;
        let mut moved = share.of(self.delta);
        let own = self.start.offset(moved);
        let hull = obstacle.hull.offset(share.of(obstacle.moved));
        let mut low = own.min.max(hull.min);
        let mut high = own.max.min(hull.max);
        if let Some(heights @ [left, right]) = obstacle.slant.filter(|_| face != Face::Inside) {
            // Only the peak reaches the top of the hull, and only some of each side is there.
            if face == Face::Top {
                low.x = if right > left { hull.max.x } else { hull.min.x };
                high.x = low.x;
            } else if matches!(face, Face::Left | Face::Right) {
                low.y = low.y.max(hull.max.y - if face == Face::Left { left } else { right } * CELL / 2);
            } else if face == Face::Slant {
                let mut toe = self.toe(own, heights);
                let sunk = (obstacle.depth(heights, toe) + 1) >> 1;
                toe.y -= sunk;
                moved.y -= sunk.max(0);
                return (moved, toe);
            }
        }
        // Rounded away from the thickness that a point was given.
        let mut point: I64Vec2 = (low + high + I64Vec2::Y) >> 1;
        match face {
            Face::Left => point.x = hull.min.x,
            Face::Right => point.x = hull.max.x,
            Face::Top => point.y = hull.min.y,
            Face::Bottom => point.y = hull.max.y,
            Face::Slant | Face::Inside | Face::Curve => {}
        }
        (moved, point)
    }
}
