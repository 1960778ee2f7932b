//! The box mover for the common case: a box whose whole move lies within one window of the map, and which either hits
//! nothing or moves less than a cell.

use glam::IVec2;

use super::{
    FLAGS_AND_EXTENT, KEPT, Lanes, POSITION, Simd, VELOCITY, faded, load, locate, unconverted, write_back,
};
use crate::{
    Body,
    body::flag,
    body::position::{BITS, CELL},
    mover::{Solids, Step},
    tiles::patches::{COLUMNS, Layout, ROWS, Windows},
};

const FRACTION: i32 = CELL as i32 - 1;
/// The first column of every row of a window.
const FIRST_COLUMN: i32 = 0x0111_1111;
const BLOCK: usize = 4;
const CACHE_BYTES: usize = 16 << 20;

/// Each stage runs over a few groups before the next begins, so that their long chains of results overlap.
#[inline(always)]
pub(super) fn run<S: Simd>(
    simd: S,
    groups: &mut [S::Group],
    step: &Step<'_>,
    plain: &mut impl FnMut(&mut Body),
) {
    let (map, dt) = (step.terrain.map, step.rate.dt());
    let (walls, layout) = (map.solid_windows().reader(), map.solid_windows().layout());
    // Bodies that outgrow the cache come from further away, and must be asked for sooner.
    let ahead = if size_of_val(groups) > CACHE_BYTES { 4 * BLOCK } else { BLOCK };
    let mut moves = [Moves::idle(simd); BLOCK];
    for groups in groups.chunks_mut(BLOCK) {
        for (moves, group) in moves.iter_mut().zip(&*groups) {
            moves.load(simd, group, dt);
        }
        for (moves, group) in moves.iter_mut().zip(&*groups) {
            moves.aim(simd, group, layout);
        }
        if map.shaped_windows().is_some() || step.terrain.solids.is_some() {
            for (moves, group) in moves.iter_mut().zip(&*groups) {
                if let Some(shaped) = map.shaped_windows() {
                    moves.decline_near(shaped);
                }
                if let Some(solids) = step.terrain.solids {
                    moves.decline_near_solids(solids, group.as_ref());
                }
            }
        }
        for moves in &mut moves[..groups.len()] {
            moves.window.each().iter_mut().for_each(|window| *window = walls(*window));
        }
        for (moves, group) in moves.iter().zip(groups) {
            simd.prefetch(std::ptr::from_ref(group).wrapping_add(ahead));
            moves.land(group, plain);
        }
    }
}

/// What a group of bodies is about to do.
#[derive(Clone, Copy)]
struct Moves<S: Simd> {
    /// Cell x and y, ratio x and y.
    position: [Lanes<S>; 4],
    /// Speed x and y, bump x and y.
    velocity: [Lanes<S>; 4],
    flags: Lanes<S>,
    gravity: Lanes<S>,
    x: Axis<S>,
    y: Axis<S>,
    /// The byte at which the window starts, and once that is looked up, the word there.
    window: Lanes<S>,
    /// The bits to drop from that word: all of them for a ghost.
    window_shift: Lanes<S>,
    /// Not zero for a body that needs the plain mover.
    declined: Lanes<S>,
}

/// One axis of a move, in units from the window's corner.
#[derive(Clone, Copy)]
struct Axis<S: Simd> {
    extent: Lanes<S>,
    step: Lanes<S>,
    /// The box's first and last unit.
    first: Lanes<S>,
    last: Lanes<S>,
    /// The last unit that it covers on its way.
    reach: Lanes<S>,
}

impl<S: Simd> Axis<S> {
    /// Returns the window's first cell, from the body's own.
    ///
    /// The sums wrap, but read as unsigned, `reach` is never less than the step. So it also shows a step that is absurd.
    #[inline(always)]
    fn aim(&mut self, ratio: Lanes<S>) -> Lanes<S> {
        let Self { extent, step, .. } = *self;
        let length = extent.shift_right(8);
        let first = ratio - length * (extent & 0xff);
        let lowest = first + step.min(0);
        let first = first - lowest.without(FRACTION);
        let last = first + length.shift_left(6) - 1;
        (self.first, self.last, self.reach) = (first, last, last + step.max(0));
        lowest.shift_right_signed(BITS)
    }

    /// Given the walls on its way: the units that it moves, a mask of those that are free, and the contact flag, which
    /// is 1 for a wall behind and 2 for one ahead. Last comes what to decline: which wall a long move hits is unknown.
    #[inline(always)]
    fn stop(&self, walls: Lanes<S>) -> [Lanes<S>; 4] {
        let Self { step, first, last, .. } = *self;
        let room = step.choose(step.with(0) - (first & FRACTION), step.with(FRACTION).without(last));
        let (free, side) = (walls.equals(0), step.shift_right_signed(31) + 2);
        [
            free.choose(step, room),
            free,
            side.without(free),
            (step + CELL as i32).shift_right(BITS + 1).without(free),
        ]
    }
}

impl<S: Simd> Moves<S> {
    #[inline(always)]
    fn idle(simd: S) -> Self {
        let zero = Lanes { words: simd.splat(0), simd };
        let axis = Axis { extent: zero, step: zero, first: zero, last: zero, reach: zero };
        let (position, velocity) = ([zero; 4], [zero; 4]);
        Self {
            position,
            velocity,
            flags: zero,
            gravity: zero,
            x: axis,
            y: axis,
            window: zero,
            window_shift: zero,
            declined: zero,
        }
    }

    /// Works out each body's move, and its velocities afterward if it hits nothing.
    #[inline(always)]
    fn load(&mut self, simd: S, group: &S::Group, dt: f32) {
        [self.flags, self.gravity, self.x.extent, self.y.extent] = load::<FLAGS_AND_EXTENT, S>(simd, group);
        let [speed_x, speed_y, bump_x, bump_y] = load::<VELOCITY, S>(simd, group);
        let pull = self.gravity.float_times(0.5).float_times(dt);
        self.x.step = speed_x.float_plus(bump_x).float_times(dt * CELL as f32).round();
        self.y.step = speed_y.float_plus(bump_y).float_plus(pull).float_times(dt * CELL as f32).round();
        let kept = load::<KEPT, S>(simd, group);
        let falling = faded(speed_y, kept[1]).float_plus(self.gravity.float_times(dt));
        self.velocity = [faded(speed_x, kept[0]), falling, faded(bump_x, kept[2]), faded(bump_y, kept[3])];
        self.declined = unconverted(kept) | self.flags & (flag::POINT | flag::ON_SLOPE);
    }

    /// Finds the window that holds each box before and after.
    #[inline(always)]
    fn aim(&mut self, simd: S, group: &S::Group, layout: Layout) {
        self.position = load::<POSITION, S>(simd, group);
        let ([cell_x, cell_y, ratio_x, ratio_y], flags) = (self.position, self.flags);
        let (corner_x, corner_y) = (self.x.aim(ratio_x), self.y.aim(ratio_y));
        let too_far = self.x.reach.shift_right(BITS + COLUMNS.ilog2())
            | self.y.reach.shift_right(BITS).exceeds(ROWS - 1);
        (self.window, self.window_shift) = locate(layout, cell_x + corner_x, cell_y + corner_y, flags);
        self.declined = self.declined | too_far;
    }

    /// Declines each body with one of these cells on its way, or as far below as it might follow a slope down.
    #[inline(always)]
    fn decline_near(&mut self, cells: &Windows) {
        let (mut window, Axis { step, reach, .. }) = (self.window, self.x);
        window.each().iter_mut().for_each(|window| *window = cells.reader()(*window));
        let bottom = self.y.reach + step.max(step.with(0) - step);
        let near = window.shift_right(self.window_shift) & columns_to(reach) & rows_to(bottom);
        self.declined = self.declined | near | bottom.exceeds((ROWS << BITS) - 1);
    }

    #[inline(always)]
    fn decline_near_solids(&mut self, solids: &Solids, bodies: &[Body]) {
        for (lane, body) in bodies.iter().enumerate() {
            let step = IVec2::new(self.x.step.each()[lane] as i32, self.y.step.each()[lane] as i32);
            self.declined.each()[lane] |= u32::from(solids.are_near(body.bounds(), step.as_i64vec2()));
        }
    }

    /// Cuts each move short at a wall, along x and then along y, and writes the bodies back.
    #[inline(always)]
    fn land(&self, group: &mut S::Group, plain: &mut impl FnMut(&mut Body)) {
        let (Self { x, y, .. }, window) = (self, self.window.shift_right(self.window_shift));
        let beside = window & rows(y.first, y.last);
        let inside = beside & columns(x.first, x.last);
        let [dx, free_x, contact_x, long_x] = x.stop(beside & columns_to(x.reach));
        let [dy, free_y, contact_y, long_y] =
            y.stop(window & columns(x.first + dx, x.last + dx) & rows_to(y.reach));
        let flags = self.flags.without(flag::PER_MOVE) | contact_x | contact_y.shift_left(2);

        let [cell_x, cell_y, ratio_x, ratio_y] = self.position;
        let (to_x, to_y) = (ratio_x + dx, ratio_y + dy - 1);
        let (cell_x, cell_y) =
            (cell_x + to_x.shift_right_signed(BITS), cell_y + to_y.shift_right_signed(BITS));
        let position = [cell_x, cell_y, to_x & FRACTION, (to_y & FRACTION) + 1];

        let [speed_x, speed_y, bump_x, bump_y] = self.velocity;
        let velocity = [speed_x & free_x, speed_y & free_y, bump_x & free_x, bump_y & free_y];

        let declined = self.declined | inside | long_x | long_y;
        write_back([position, velocity, [dx, dy, flags, self.gravity]], declined, group, plain);
    }
}

/// A window's cells in some columns, given as a nibble for each column that may hold the unit.
#[inline(always)]
fn by_column<S: Simd>(unit: Lanes<S>, [a, b, c, d]: [i32; 4]) -> Lanes<S> {
    let table = [a * FIRST_COLUMN, b * FIRST_COLUMN, c * FIRST_COLUMN, d * FIRST_COLUMN];
    Lanes { words: unit.simd.look_up(unit.shift_right(BITS).words, table), ..unit }
}

/// A window's cells from its first column through the one that holds this unit.
#[inline(always)]
fn columns_to<S: Simd>(last: Lanes<S>) -> Lanes<S> {
    by_column(last, [0b0001, 0b0011, 0b0111, 0b1111])
}

#[inline(always)]
fn columns<S: Simd>(first: Lanes<S>, last: Lanes<S>) -> Lanes<S> {
    by_column(first, [0b1111, 0b1110, 0b1100, 0b1000]) & columns_to(last)
}

#[inline(always)]
fn rows_to<S: Simd>(last: Lanes<S>) -> Lanes<S> {
    last.with(16).shift_left(last.shift_right(BITS - 2) & 0b11100) - 1
}

#[inline(always)]
fn rows<S: Simd>(first: Lanes<S>, last: Lanes<S>) -> Lanes<S> {
    rows_to(last) + 1 - first.with(1).shift_left(first.shift_right(BITS - 2) & 0b11100)
}
