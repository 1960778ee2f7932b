//! The point mover for the common case: the stock hooks, and a move that stays within one patch of the map.

use super::{
    Rows,
    motion::{Outcome, faded, unconverted},
    patch::{Address, tangible},
};
use crate::{
    Body,
    body::{
        flag,
        groups::{BUMP_AND_MOVED, KEPT, ONE_CELL, POSITION, SPEED, load_row},
        position::BITS,
        velocity::are_gentle,
    },
    lanes::{Lanes, Simd},
    mover::{
        Step,
        point::{CLEARANCE, SUBSTEP},
    },
    tiles::patches::COLUMNS,
};

/// The most cells of a move along x and y: with the clearance, it crosses one column and two rows.
const REACH: [f32; 2] = [0.75, 1.75];
/// The patch's row that a point starts in.
const START_ROW: i32 = 3;

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, bodies: &mut [Body], step: &Step<'_>, declined: &mut Rows) {
    for (index, group) in bodies.chunks_exact_mut(S::LANES).enumerate() {
        declined.add(index * S::LANES, move_group(simd, group, step));
    }
}

#[inline(always)]
fn move_group<S: Simd>(simd: S, group: &mut [Body], step: &Step<'_>) -> u64 {
    let walls = &step.terrain.map.planes().solid;
    let dt = step.rate.dt();
    let [cell_x, cell_y, ratio_x, ratio_y] = load_row::<POSITION, S>(simd, group);
    let [speed_x, mut speed_y, flags, gravity] = load_row::<SPEED, S>(simd, group);
    let [bump_x, mut bump_y, ..] = load_row::<BUMP_AND_MOVED, S>(simd, group);
    let velocity_x = speed_x.float_plus(bump_x);
    let far_x = velocity_x.float_times(dt).magnitude();
    let far_y = speed_y.float_plus(bump_y).float_times(dt).magnitude();
    let fits = far_x.float_is_below(REACH[0]) & far_y.float_is_below(REACH[1]);
    let exact = far_x.float_plus(far_y).float_over(SUBSTEP) & fits;
    // A mask is -1, so taking it away rounds up.
    let mut substeps = exact.round() - exact.round().as_float().float_is_below(exact);
    let seconds = flags.with(dt).float_over(substeps.as_float());

    // It starts in the patch's second column, or in the third if it is going left.
    let column = velocity_x.shift_right(31) + 1;
    let address = Address::new(walls.layout(), [cell_x - column, cell_y - START_ROW]);
    let mut point = Point { patch: address.read(walls) & tangible(flags), bit: column + COLUMNS * START_ROW };
    let mut x = Axis::new(cell_x, ratio_x);
    let mut y = Axis::new(cell_y, ratio_y);
    let mut contacts = flags.with(0);
    while substeps.nonzero_bits() != 0 {
        let active = substeps.exceeds(0);
        let [left, right] = x.advance(&mut point, velocity_x & active, seconds & active, 1, 1.0 - CLEARANCE);
        let velocity_y = speed_y.float_plus(bump_y) & active;
        let [ceiling, ground] = y.advance(&mut point, velocity_y, seconds & active, COLUMNS, 1.0);
        speed_y = speed_y.without(ground);
        bump_y = bump_y.without(ground);
        contacts = contacts | left & flag::LEFT | right & flag::RIGHT | ceiling & flag::CEILING;
        substeps = substeps + active;
    }

    let to_x = x.units();
    let to_y = y.units();
    let kept @ [kept_x, kept_y, bump_kept_x, bump_kept_y] = load_row::<KEPT, S>(simd, group);
    let speed_y = faded(speed_y, kept_y);
    let grounded = speed_y.equals(0) & to_y.equals(ONE_CELL) & point.is_solid(COLUMNS);
    let flags_now = flags.without(flag::PER_MOVE) | contacts | grounded & flag::GROUND;
    let falling = speed_y.float_plus(gravity.float_times(dt).without(grounded));
    let moved_x = (x.cell - cell_x).shift_left(BITS) + to_x - ratio_x;
    let moved_y = (y.cell - cell_y).shift_left(BITS) + to_y - ratio_y;
    let declined = flags.with(flag::POINT).without(flags & fits)
        | unconverted(kept)
        | flags & flag::GENTLE
        | are_gentle(gravity.float_times(dt));
    let outcome = Outcome {
        position: [x.cell, y.cell, to_x, to_y],
        speed: [faded(speed_x, kept_x), falling, flags_now, gravity],
        bump_and_moved: [faded(bump_x, bump_kept_x), faded(bump_y, bump_kept_y), moved_x, moved_y],
    };
    outcome.write_except(simd, declined, group)
}

/// A patch, and the bit of it that the point is in.
struct Point<S: Simd> {
    patch: Lanes<S>,
    bit: Lanes<S>,
}

impl<S: Simd> Point<S> {
    /// A mask of the points with a wall this many bits away.
    #[inline(always)]
    fn is_solid(&self, offset: i32) -> Lanes<S> {
        self.patch.has((self.bit + offset).power_of_two())
    }
}

struct Axis<S: Simd> {
    cell: Lanes<S>,
    /// An `f32`.
    ratio: Lanes<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn new(cell: Lanes<S>, units: Lanes<S>) -> Self {
        Self { cell, ratio: units.as_float().float_times(1.0 / ONE_CELL as f32) }
    }

    /// One substep, with its stock hook and its carry. Returns masks of the contacts behind and ahead.
    #[inline(always)]
    fn advance(
        &mut self,
        point: &mut Point<S>,
        speed: Lanes<S>,
        seconds: Lanes<S>,
        stride: i32,
        limit: f32,
    ) -> [Lanes<S>; 2] {
        let ratio = self.ratio.float_plus(speed.float_times(seconds));
        let still = speed.magnitude().equals(0);
        let ahead = (ratio.with(limit).float_is_below(ratio) & point.is_solid(stride)).without(still);
        let behind = (ratio.float_is_below(CLEARANCE) & point.is_solid(-stride)).without(still);
        let ratio = ahead.choose(limit, behind.choose(CLEARANCE, ratio));
        let over = ratio.with(1.0).float_is_below(ratio);
        let under = ratio.float_is_below(0.0);
        self.ratio = ratio.float_plus(over & -1.0 | under & 1.0);
        self.cell = self.cell - over + under;
        point.bit = point.bit + (over & stride | under & -stride);
        [behind, ahead]
    }

    /// Between 2 and 4 an `f32` counts in units, so its bits are the ratio, rounded.
    #[inline(always)]
    fn units(&self) -> Lanes<S> {
        self.ratio.float_plus(2.0) - 2.0_f32.to_bits()
    }
}
