//! When a moving outline first meets another, where either is round.
//!
//! Seen from one's center, the other's center meets a box with rounded corners: the two cores added up, and grown by
//! the two radii. Its flat sides are those of the two bounding boxes, so only its corners need more than
//! [`Path::contact`]. They are worked out in `f64`, whose arithmetic and square root are the same on every machine.

use glam::{DVec2, I64Vec2, Vec2};

use super::path::{Contact, Face, Path, Share};
use crate::{Bounds, queries::overlaps::Outline};

/// The parts into which a path is divided, to say where on it a curve is met.
const PARTS: i64 = 1 << 52;

struct Meeting {
    /// From the obstacle's center to the mover's as the path starts, and how that changes on it.
    start: DVec2,
    delta: DVec2,
    /// Half the size of the two cores together.
    core: DVec2,
    outlines: [Outline; 2],
}

impl Meeting {
    fn new(path: &Path, contact: &Contact) -> Self {
        let own = Outline { bounds: path.start, round: path.round };
        let other = Outline { bounds: contact.obstacle.hull, round: contact.obstacle.round };
        let twice_center = |bounds: Bounds| bounds.min + bounds.max;
        let size = |outline: Outline| outline.core().max - outline.core().min;
        Self {
            start: (twice_center(own.bounds) - twice_center(other.bounds)).as_dvec2() / 2.0,
            delta: (path.delta - contact.obstacle.moved).as_dvec2(),
            core: (size(own) + size(other)).as_dvec2() / 2.0,
            outlines: [own, other],
        }
    }

    fn at(&self, share: Share) -> DVec2 {
        self.start + self.delta * (share.0 as f64 / share.1 as f64)
    }
}

/// The contact of the outlines, given that of their bounding boxes.
pub(super) fn refine(path: &Path, boxes: Contact) -> Option<Contact> {
    let meeting = Meeting::new(path, &boxes);
    let entry = meeting.at(boxes.share);
    if entry.abs().cmplt(meeting.core).any() {
        return Some(if boxes.face == Face::Inside { boxes } else { boxes.on_curve(boxes.share) });
    }
    // Measured from where it enters the corner, the numbers are no larger than the circle however long the path is.
    let from_corner = entry - meeting.core * entry.signum();
    let radius = meeting.outlines.map(Outline::radius).iter().sum::<i64>() as f64;
    let outside = from_corner.length_squared() - radius * radius;
    if outside < 0.0 && boxes.face == Face::Inside {
        return Some(boxes);
    }
    // The earlier root of |from_corner + t * delta| = radius.
    let approach = -from_corner.dot(meeting.delta);
    let discriminant = approach * approach - meeting.delta.length_squared() * outside;
    if approach <= 0.0 || discriminant <= 0.0 {
        return None;
    }
    let further = (outside / (approach + discriminant.sqrt())).max(0.0);
    let share = boxes.share.0 as f64 / boxes.share.1 as f64 + further;
    (share < 1.0).then(|| boxes.on_curve(Share((share * PARTS as f64) as i64, PARTS)))
}

/// Where the two touch, and the unit vector out of the obstacle there.
pub(super) fn touch(path: &Path, contact: &Contact) -> (I64Vec2, Vec2) {
    let meeting = Meeting::new(path, contact);
    let apart = meeting.at(contact.share);
    let normal = (apart - apart.clamp(-meeting.core, meeting.core)).normalize_or_zero();
    let [own, other] = meeting.outlines;
    let point = match other.round {
        true => {
            other.core().min
                + contact.share.of(contact.obstacle.moved)
                + (normal * other.radius() as f64).as_i64vec2()
        }
        false => own.core().min + contact.share.of(path.delta) - (normal * own.radius() as f64).as_i64vec2(),
    };
    (point, normal.as_vec2())
}
