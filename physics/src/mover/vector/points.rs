//! The point mover for the common case: the stock hooks, and a move that stays within one window of the map.

use super::{
    FLAGS_AND_EXTENT, KEPT, Lanes, POSITION, Simd, VELOCITY, faded, load, locate, magnitude, unconverted,
    write_back,
};
use crate::{
    Body,
    body::flag,
    body::position::{BITS, CELL},
    mover::{
        Step,
        point::{CLEARANCE, SUBSTEP},
    },
    tiles::patches::COLUMNS,
};

/// The most cells of a move along x and y: with the clearance, it crosses one column and two rows.
const REACH: [f32; 2] = [0.75, 1.75];
/// The window's row that a point starts in.
const START_ROW: i32 = 3;

#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    groups: &mut [S::Group],
    step: &Step<'_>,
    plain: &mut impl FnMut(&mut Body),
) {
    let (windows, dt) = (step.terrain.map.solid_windows(), step.rate.dt());
    for group in groups {
        let [cell_x, cell_y, ratio_x, ratio_y] = load::<POSITION, S>(simd, group);
        let [speed_x, mut speed_y, bump_x, mut bump_y] = load::<VELOCITY, S>(simd, group);
        let [flags, gravity, ..] = load::<FLAGS_AND_EXTENT, S>(simd, group);
        let velocity_x = speed_x.float_plus(bump_x);
        let far_x = magnitude(velocity_x.float_times(dt));
        let far_y = magnitude(speed_y.float_plus(bump_y).float_times(dt));
        let fits = far_x.float_is_below(REACH[0]) & far_y.float_is_below(REACH[1]);
        let exact = far_x.float_plus(far_y).float_over(SUBSTEP) & fits;
        let mut substeps = exact.round() - exact.round().as_float().float_is_below(exact);
        let seconds = flags.with(dt).float_over(substeps.as_float());

        let column = velocity_x.shift_right(31) + 1;
        let (mut window, shift) = locate(windows.layout(), cell_x - column, cell_y - START_ROW, flags);
        window.each().iter_mut().for_each(|window| *window = windows.reader()(*window));
        let (window, bit) = (window.shift_right(shift), column + COLUMNS * START_ROW);
        let mut point = Point { window, bit };
        let (mut x, mut y) = (Axis::new(cell_x, ratio_x), Axis::new(cell_y, ratio_y));
        let mut contacts = flags.with(0);
        while simd.nonzero(substeps.words) != 0 {
            let active = substeps.exceeds(0);
            let [left, right] =
                x.advance(&mut point, velocity_x & active, seconds & active, 1, 1.0 - CLEARANCE);
            let velocity_y = speed_y.float_plus(bump_y) & active;
            let [ceiling, ground] = y.advance(&mut point, velocity_y, seconds & active, COLUMNS, 1.0);
            (speed_y, bump_y, substeps) =
                (speed_y.without(ground), bump_y.without(ground), substeps + active);
            contacts = contacts | left & flag::LEFT | right & flag::RIGHT | ceiling & flag::CEILING;
        }

        let (to_x, to_y, kept) = (x.units(), y.units(), load::<KEPT, S>(simd, group));
        let speed_y = faded(speed_y, kept[1]);
        let grounded = speed_y.equals(0) & to_y.equals(CELL as i32) & point.is_solid(COLUMNS);
        let flags_now = flags.without(flag::PER_MOVE) | contacts | grounded & flag::GROUND;
        let falling = speed_y.float_plus(gravity.float_times(dt).without(grounded));
        let velocity = [faded(speed_x, kept[0]), falling, faded(bump_x, kept[2]), faded(bump_y, kept[3])];
        let moved_x = (x.cell - cell_x).shift_left(BITS) + to_x - ratio_x;
        let moved_y = (y.cell - cell_y).shift_left(BITS) + to_y - ratio_y;
        let declined = flags.with(flag::POINT).without(flags & fits) | unconverted(kept);
        let results = [[x.cell, y.cell, to_x, to_y], velocity, [moved_x, moved_y, flags_now, gravity]];
        write_back(results, declined, group, plain);
    }
}

/// A window, and the bit of it that the point is in.
struct Point<S: Simd> {
    window: Lanes<S>,
    bit: Lanes<S>,
}

impl<S: Simd> Point<S> {
    /// A mask of the points with a wall this many bits away.
    #[inline(always)]
    fn is_solid(&self, offset: i32) -> Lanes<S> {
        self.window.shift_left(self.bit.with(31 - offset) - self.bit).shift_right_signed(31)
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
        Self { cell, ratio: units.as_float().float_times(1.0 / CELL as f32) }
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
        let (ratio, still) = (self.ratio.float_plus(speed.float_times(seconds)), magnitude(speed).equals(0));
        let ahead = (ratio.with(limit).float_is_below(ratio) & point.is_solid(stride)).without(still);
        let behind = (ratio.float_is_below(CLEARANCE) & point.is_solid(-stride)).without(still);
        let ratio = ahead.choose(limit, behind.choose(CLEARANCE, ratio));
        let (over, under) = (ratio.with(1.0).float_is_below(ratio), ratio.float_is_below(0.0));
        self.ratio = ratio.float_plus(over & -1.0 | under & 1.0);
        (self.cell, point.bit) = (self.cell - over + under, point.bit + (over & stride | under & -stride));
        [behind, ahead]
    }

    /// Between 2 and 4 an `f32` counts in units, so its bits are the ratio, rounded.
    #[inline(always)]
    fn units(&self) -> Lanes<S> {
        self.ratio.float_plus(2.0) - 2.0_f32.to_bits()
    }
}
