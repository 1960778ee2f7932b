//! Reading a group of bodies, working out the move that each wants, and writing them back.

use glam::Vec2;

use super::patch;
use crate::{
    Body,
    body::{
        flag,
        groups::{
            BUMP_AND_MOVED, FRACTION, KEPT, ONE_CELL, POSITION, SPEED, load_row, load_two_rows, store_moves,
        },
        position::{BITS, CELL},
        velocity::{REST_SPEED, are_gentle},
    },
    lanes::{Lanes, Simd},
    mover::solids::Solids,
    tiles::patches::{COLUMNS, ROWS},
};

/// The rows that a move changes.
#[derive(Clone, Copy)]
pub(super) struct Outcome<S: Simd> {
    pub(super) position: [Lanes<S>; 4],
    pub(super) speed: [Lanes<S>; 4],
    pub(super) bump_and_moved: [Lanes<S>; 4],
}

impl<S: Simd> Outcome<S> {
    #[inline(always)]
    pub(super) fn write(self, group: &mut [Body]) {
        store_moves([self.position, self.speed, self.bump_and_moved], group, |lane| lane);
    }

    /// Writes each lane to its row.
    #[inline(always)]
    pub(super) fn write_into(self, chunk: &mut [Body], rows: &[u16]) {
        store_moves([self.position, self.speed, self.bump_and_moved], chunk, |lane| rows[lane].into());
    }

    /// Writes all but the lanes where `declined` is not zero, and returns a bit for each of those.
    #[inline(always)]
    pub(super) fn write_except(mut self, simd: S, declined: Lanes<S>, group: &mut [Body]) -> u64 {
        let declined_bits = declined.nonzero_bits();
        if declined_bits != 0 {
            self = Self {
                position: Lanes::keep_where(declined, load_row::<POSITION, S>(simd, group), self.position),
                speed: Lanes::keep_where(declined, load_row::<SPEED, S>(simd, group), self.speed),
                bump_and_moved: Lanes::keep_where(
                    declined,
                    load_row::<BUMP_AND_MOVED, S>(simd, group),
                    self.bump_and_moved,
                ),
            };
        }
        self.write(group);
        declined_bits
    }
}

#[inline(always)]
pub(super) fn faded<S: Simd>(speed: Lanes<S>, kept: Lanes<S>) -> Lanes<S> {
    let speed = speed.float_times(kept);
    speed.without(speed.magnitude().float_is_below(REST_SPEED))
}

/// Not zero for a body with a friction that has yet to learn the tick rate, which its sign bit shows.
#[inline(always)]
pub(super) fn unconverted<S: Simd>([a, b, c, d]: [Lanes<S>; 4]) -> Lanes<S> {
    (a | b | c | d).shift_right(31)
}

/// What a group of boxes is about to do.
#[derive(Clone, Copy)]
pub(super) struct Motion<S: Simd> {
    /// Cell x and y, ratio x and y.
    position: [Lanes<S>; 4],
    /// Speed x and y, bump x and y, as they will be if nothing is hit.
    velocity: [Lanes<S>; 4],
    pub(super) flags: Lanes<S>,
    pub(super) gravity: Lanes<S>,
    pub(super) x: Axis<S>,
    pub(super) y: Axis<S>,
    /// Not zero for a body that needs a later tier.
    pub(super) declined: Lanes<S>,
}

/// One axis of a move, in units from the corner of the body's patch.
///
/// ```text
/// | first      last     reach
/// |   [==========]------->|
/// ^ corner          step
/// ```
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    extent: Lanes<S>,
    pub(super) step: Lanes<S>,
    pub(super) first: Lanes<S>,
    pub(super) last: Lanes<S>,
    /// The last unit that it may cover on its way.
    pub(super) reach: Lanes<S>,
}

impl<S: Simd> Axis<S> {
    /// Places the patch to hold the move, with `margin` more on both sides. Returns its first cell, from the body's.
    ///
    /// The sums wrap, but read as unsigned, `reach` is never less than the step. So it also shows a step that is absurd.
    #[inline(always)]
    fn place(&mut self, ratio: Lanes<S>, margin: Lanes<S>) -> Lanes<S> {
        // As `Extent::length` and `Extent::before`.
        let length = self.extent.shift_right(8);
        let first = ratio - length * (self.extent & 0xff);
        let lowest = first + self.step.min(0) - margin;
        self.first = first - lowest.without(FRACTION);
        self.last = self.first + length.shift_left(6) - 1;
        self.reach = self.last + self.step.max(0) + margin;
        lowest.shift_right_signed(BITS)
    }

    /// Takes whole cells out of the middle of a box that reaches past this line of its patch, and returns how many.
    #[inline(always)]
    pub(super) fn shorten(&mut self, last_line: i32, chosen: Lanes<S>) -> Lanes<S> {
        let cells = (self.reach.shift_right(BITS) - last_line).max(0) & chosen;
        self.last = self.last - cells.shift_left(BITS);
        self.reach = self.reach - cells.shift_left(BITS);
        cells
    }

    #[inline(always)]
    pub(super) fn moved_by(self, units: Lanes<S>) -> Self {
        Self { first: self.first + units, last: self.last + units, ..self }
    }

    #[inline(always)]
    pub(super) fn distance(&self) -> Lanes<S> {
        self.step.absolute()
    }

    /// Not zero for a step that could enter two lines of cells.
    #[inline(always)]
    pub(super) fn is_long(&self) -> Lanes<S> {
        (self.step + ONE_CELL).shift_right(BITS + 1)
    }

    /// The contact flag for a wall on the way: 1 for one behind, and 2 for one ahead.
    #[inline(always)]
    pub(super) fn side(&self) -> Lanes<S> {
        self.step.shift_right_signed(31) + 2
    }
}

/// How a move ended on one axis.
#[derive(Clone, Copy)]
pub(super) struct Leg<S: Simd> {
    pub(super) moved: Lanes<S>,
    /// A mask of the bodies that nothing stopped.
    pub(super) free: Lanes<S>,
}

impl<S: Simd> Motion<S> {
    #[inline(always)]
    pub(super) fn idle(simd: S) -> Self {
        let zero = Lanes::splat(simd, 0);
        let axis = Axis { extent: zero, step: zero, first: zero, last: zero, reach: zero };
        Self {
            position: [zero; 4],
            velocity: [zero; 4],
            flags: zero,
            gravity: zero,
            x: axis,
            y: axis,
            declined: zero,
        }
    }

    /// Works out each body's step, as `Extras::displacement` does, and its velocities afterward. It declines a body
    /// with any of the `refused` flags.
    #[inline(always)]
    pub(super) fn load(
        &mut self,
        simd: S,
        group: &[Body],
        added_speeds: Option<&[Vec2]>,
        dt: f32,
        refused: u32,
    ) {
        let [position, [speed_x, speed_y, flags, gravity]] = load_two_rows::<POSITION, S>(simd, group);
        self.position = position;
        let [kept, [width, height, bump_x, bump_y]] = load_two_rows::<KEPT, S>(simd, group);
        self.flags = flags;
        self.gravity = gravity;
        self.x.extent = width;
        self.y.extent = height;
        let mut velocity_x = speed_x.float_plus(bump_x);
        let mut velocity_y = speed_y.float_plus(bump_y);
        if let Some(added_speeds) = added_speeds {
            let added_speeds = &added_speeds[..S::LANES];
            let [added_x, added_y, ..] = Lanes::load(simd, |lane| {
                bytemuck::cast([added_speeds[lane].x, added_speeds[lane].y, 0.0, 0.0])
            });
            velocity_x = velocity_x.float_plus(added_x);
            velocity_y = velocity_y.float_plus(added_y);
        }
        let pull = self.gravity.float_times(0.5).float_times(dt);
        self.x.step = velocity_x.float_times(dt * CELL as f32).round();
        self.y.step = velocity_y.float_plus(pull).float_times(dt * CELL as f32).round();

        let gained = self.gravity.float_times(dt);
        let falling = faded(speed_y, kept[1]).float_plus(gained);
        self.velocity = [faded(speed_x, kept[0]), falling, faded(bump_x, kept[2]), faded(bump_y, kept[3])];
        self.declined =
            unconverted(kept) | self.flags & (flag::POINT | flag::GENTLE | refused) | are_gentle(gained);
    }

    /// Finds the corner of the patch for each box before and after, with some more units on both sides along each
    /// axis. The caller must see to any [`overhang`](Self::overhang).
    #[inline(always)]
    pub(super) fn place(&mut self, margins: [Lanes<S>; 2]) -> [Lanes<S>; 2] {
        let [cell_x, cell_y, ratio_x, ratio_y] = self.position;
        let column = cell_x + self.x.place(ratio_x, margins[0]);
        let row = cell_y + self.y.place(ratio_y, margins[1]);
        [column, row]
    }

    /// Not zero for a box whose move, as it was last [placed](Self::place), does not fit in its patch.
    #[inline(always)]
    pub(super) fn overhang(&self) -> Lanes<S> {
        self.x.reach.shift_right(BITS + COLUMNS.ilog2()) | self.y.reach.shift_right(BITS).exceeds(ROWS - 1)
    }

    /// The cells of its patch in which these solids could bear on each box, as [`Solids::bearing_on`] has it. Takes the
    /// margin along y that it was [placed](Self::place) with.
    #[inline(always)]
    pub(super) fn cells_for(&self, solids: &Solids, margin: Lanes<S>) -> Lanes<S> {
        let Self { x, y, .. } = self;
        let top = if solids.are_one_way { y.last + y.step.min(0) - margin } else { margin.with(0) };
        patch::columns_to(x.reach) & patch::rows(top, y.reach)
    }

    /// Leaves the bodies for which `reason` is not zero to a later tier.
    #[inline(always)]
    pub(super) fn decline(&mut self, reason: Lanes<S>) {
        self.declined = self.declined | reason;
    }

    /// Of the declined too, for which it is nonsense.
    #[inline(always)]
    pub(super) fn outcome(&self, [x, y]: [Leg<S>; 2], contacts: Lanes<S>) -> Outcome<S> {
        // As `Position::from_units`: a ratio along y runs from one unit to a whole cell.
        let [cell_x, cell_y, ratio_x, ratio_y] = self.position;
        let to_x = ratio_x + x.moved;
        let to_y = ratio_y + y.moved - 1;
        let position = [
            cell_x + to_x.shift_right_signed(BITS),
            cell_y + to_y.shift_right_signed(BITS),
            to_x & FRACTION,
            (to_y & FRACTION) + 1,
        ];
        let [speed_x, speed_y, bump_x, bump_y] = self.velocity;
        let flags = self.flags.without(flag::PER_MOVE) | contacts;
        Outcome {
            position,
            speed: [speed_x & x.free, speed_y & y.free, flags, self.gravity],
            bump_and_moved: [bump_x & x.free, bump_y & y.free, x.moved, y.moved],
        }
    }
}
