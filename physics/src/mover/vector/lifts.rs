//! The moving solids in the second tier. One that is all that a body can meet, and that it can only stand on, shoves
//! it and is then one more floor. A body that meets any other is declined.

use glam::I64Vec2;

use super::{motion::Motion, patch::Address};
use crate::{
    Body, Bounds,
    body::{flag, position::CELL},
    lanes::{Lanes, MAX_LANES, Simd, set_bits},
    mover::{
        floor::Floor,
        shove::shove_from_below,
        solids::{Bearing, Block, Solids},
    },
};

/// The longest move of a lift along an axis: 15 cells a second at 60 Hz.
const FURTHEST: i64 = CELL / 4;
/// A lift's ends are cut to this far from a body, which is outside its patch.
const OUT_OF_REACH: i64 = 8 * CELL;

/// Each body's lift, where its move ends, in units from the top left corner of where the body starts.
#[derive(Clone, Copy)]
pub(super) struct Lifts<S: Simd> {
    /// How far it carries the body or pushes it up, if no tile is in the way.
    pub(super) shove: [Lanes<S>; 2],
    pub(super) left: Lanes<S>,
    pub(super) right: Lanes<S>,
    pub(super) top: Lanes<S>,
    /// A [`Floor`].
    pub(super) kind: Lanes<S>,
}

/// The same for one body, in the same order.
type Lift = [i32; 6];
/// It lies far above the body, and so is no floor.
const NO_LIFT: Lift = [0, 0, 0, 0, -OUT_OF_REACH as i32, 0];

impl<S: Simd> Lifts<S> {
    /// For bodies that have been placed at this corner. The tracks mark whole cells, so a body in one is then tested
    /// against the solids themselves.
    #[inline(always)]
    pub(super) fn find(
        simd: S,
        motion: &mut Motion<S>,
        corner: [Lanes<S>; 2],
        solids: &Solids,
        group: &[Body],
    ) -> Self {
        let tracks = Address::in_tracks(solids.tracks(), corner).read(solids.tracks());
        let in_tracks = tracks & motion.cells_for(solids, motion.x.distance());
        let mut columns = NO_LIFT.map(|word| [word as u32; MAX_LANES]);
        let mut declined = [0; MAX_LANES];
        for lane in set_bits((in_tracks & motion.declined.equals(0)).nonzero_bits()) {
            let step =
                [motion.x.step.words()[lane], motion.y.step.words()[lane]].map(|step| (step as i32).into());
            match lift_for(&group[lane], step.into(), solids) {
                Some(lift) => {
                    columns.iter_mut().zip(lift).for_each(|(column, word)| column[lane] = word as u32)
                }
                None => declined[lane] = 1,
            }
        }
        motion.decline(Lanes::read(simd, &declined));
        Self {
            shove: [Lanes::read(simd, &columns[0]), Lanes::read(simd, &columns[1])],
            left: Lanes::read(simd, &columns[2]),
            right: Lanes::read(simd, &columns[3]),
            top: Lanes::read(simd, &columns[4]),
            kind: Lanes::read(simd, &columns[5]),
        }
    }
}

/// `None` if it takes the scalar mover.
#[inline(never)]
fn lift_for(body: &Body, step: I64Vec2, solids: &Solids) -> Option<Lift> {
    let bounds = body.bounds();
    let height = bounds.max.y - bounds.min.y;
    // A slope lifts or lowers a body by no more than it walks.
    let climb = I64Vec2::Y * step.x.abs();
    let way = bounds.swept(step).swept(climb).swept(-climb);
    let shoved_way = Bounds { min: way.min - FURTHEST, max: way.max + FURTHEST };
    let lift = match solids.bearing_on(shoved_way, height) {
        Bearing::None => Some(NO_LIFT),
        Bearing::One(block) => as_lift(block, body, step),
        Bearing::Several => None,
    };
    // One that meets nothing is not shoved, and so keeps to the narrower way.
    lift.or_else(|| matches!(solids.bearing_on(way, height), Bearing::None).then_some(NO_LIFT))
}

#[inline(always)]
fn as_lift(block: &Block, body: &Body, step: I64Vec2) -> Option<Lift> {
    let bounds = body.bounds();
    let may_overtake = !body.on_ground() && (1..block.moved.y).contains(&step.y);
    if body.has(flag::GHOST | flag::DROPPING) || may_overtake || block.moved.abs().max_element() > FURTHEST {
        return None;
    }
    let shove = shove_from_below(block, bounds, body.0.gravity > 0.0);
    let stays_above = bounds.max.y <= block.before(0).min.y && bounds.max.y + shove.y <= block.bounds.min.y;
    if !block.one_way && !stays_above {
        return None;
    }
    let [left, right] = [block.bounds.min.x, block.bounds.max.x]
        .map(|x| (x - bounds.min.x).clamp(-OUT_OF_REACH, OUT_OF_REACH));
    let kind = if block.one_way { Floor::OneWay } else { Floor::Solid };
    Some([shove.x, shove.y, left, right, block.bounds.min.y - bounds.min.y, kind as i64].map(|it| it as i32))
}
