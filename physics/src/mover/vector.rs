//! The box mover for the common case, as short branch-free loops over blocks that the compiler vectorises.
//!
//! It takes a box that moves less than a cell and stays within one [window](crate::windows::Windows) of the map.
//! Any other is marked and left to [`sweep`](super::sweep), with which it agrees bit for bit.

use bytemuck::{cast_mut, cast_ref};

use super::{
    Step,
    transpose::{Lanes, Quad, Transpose},
};
use crate::{
    Body,
    body::{Extent, flag},
    position::{BITS, CELL},
    velocity::faded,
    windows::{COLUMNS, ROWS, Windows},
};

pub(super) const BLOCK: usize = 32;
const FRACTION: i32 = CELL as i32 - 1;
/// The first column of every row of a window.
const FIRST_COLUMN: u32 = 0x0111_1111;

/// Where each group of four starts among a body's words.
const POSITION: usize = 0;
const VELOCITY: usize = 4;
const KEPT: usize = 8;
const MOVED_AND_FLAGS: usize = 12;
const FLAGS_AND_EXTENT: usize = 14;
const WORDS: usize = 18;

type Column = [u32; BLOCK];

/// A block of bodies as columns, and what one stage leaves for the next.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Block {
    /// Cell x and y, ratio x and y.
    position: [Column; 4],
    /// Speed x and y, bump x and y.
    velocity: [Column; 4],
    kept: [Column; 4],
    /// Flags, gravity, extent x and y.
    shape: [Column; 4],
    /// The units wanted, then the units moved.
    step: [Column; 2],
    /// The box's first and last unit on x, then on y, from the window's corner.
    edges: [Column; 4],
    window_byte: Column,
    window_shift: Column,
    window: Column,
    /// Not zero for a body that needs the plain mover.
    declined: Column,
}

impl Block {
    /// Moves the bodies that it can, and hands each of the others, untouched, to `plain`.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        simd: impl Transpose,
        bodies: &mut [Body; BLOCK],
        step: &Step<'_>,
        plain: &mut impl FnMut(&mut Body),
    ) {
        self.load(simd, bodies);
        self.aim(step);
        let windows = step.terrain.map.solid_windows();
        for (window, byte) in self.window.iter_mut().zip(&self.window_byte) {
            *window = windows.load(*byte);
        }
        if let Some(shaped) = step.terrain.map.shaped_windows() {
            self.decline_near(shaped);
        }
        if let Some(solids) = step.terrain.solids {
            for (declined, body) in self.declined.iter_mut().zip(&*bodies) {
                *declined |= u32::from(solids.are_near(body.bounds()));
            }
        }
        self.collide();
        self.slow_down(step.rate.dt());
        for (group, bodies) in bodies.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let declined = lanes(&self.declined, group);
            if declined == [0; 8] {
                self.store(simd, group, bodies);
            } else {
                let before = *bodies;
                self.store(simd, group, bodies);
                let mut left =
                    declined.iter().rev().fold(0_u32, |bits, lane| bits << 1 | u32::from(*lane != 0));
                while left != 0 {
                    let lane = left.trailing_zeros() as usize;
                    bodies[lane] = before[lane];
                    plain(&mut bodies[lane]);
                    left &= left - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn load(&mut self, simd: impl Transpose, bodies: &[Body; BLOCK]) {
        for (group, bodies) in bodies.as_chunks::<8>().0.iter().enumerate() {
            load_quad::<POSITION>(simd, bodies, &mut self.position, group);
            load_quad::<VELOCITY>(simd, bodies, &mut self.velocity, group);
            load_quad::<KEPT>(simd, bodies, &mut self.kept, group);
            load_quad::<FLAGS_AND_EXTENT>(simd, bodies, &mut self.shape, group);
        }
    }

    #[inline(always)]
    fn store(&self, simd: impl Transpose, group: usize, bodies: &mut [Body; 8]) {
        let ([x, y], [flags, gravity, ..]) = (&self.step, &self.shape);
        store_quad::<POSITION>(simd, self.position.each_ref(), group, bodies);
        store_quad::<VELOCITY>(simd, self.velocity.each_ref(), group, bodies);
        store_quad::<MOVED_AND_FLAGS>(simd, [x, y, flags, gravity], group, bodies);
    }

    /// Works out each body's move, and the window that holds its box before and after.
    #[inline(always)]
    fn aim(&mut self, step: &Step<'_>) {
        let (dt, layout) = (step.rate.dt(), step.terrain.map.solid_windows().layout());
        for lane in 0..BLOCK {
            let speed = |column: usize| f32::from_bits(self.velocity[column][lane]);
            let pull = 0.5 * f32::from_bits(self.shape[1][lane]) * dt;
            let x =
                Axis::new(self.position[2][lane], self.shape[2][lane], (speed(0) + speed(2)) * dt, COLUMNS);
            let y = Axis::new(
                self.position[3][lane],
                self.shape[3][lane],
                (speed(1) + speed(3) + pull) * dt,
                ROWS,
            );
            let corner = |axis: usize, cells: i32| (self.position[axis][lane] as i32).wrapping_add(cells);
            let nibble = layout.locate(corner(0, x.corner), corner(1, y.corner));
            (self.window_byte[lane], self.window_shift[lane]) = (nibble / 2, nibble % 2 * 4);
            (self.step[0][lane], self.edges[0][lane], self.edges[1][lane]) =
                (x.step as u32, x.first as u32, x.last as u32);
            (self.step[1][lane], self.edges[2][lane], self.edges[3][lane]) =
                (y.step as u32, y.first as u32, y.last as u32);
            let unconverted =
                (self.kept[0][lane] | self.kept[1][lane] | self.kept[2][lane] | self.kept[3][lane]) >> 31;
            self.declined[lane] = u32::from(!(x.fits & y.fits))
                | unconverted
                | self.shape[0][lane] & (flag::POINT | flag::ON_SLOPE);
        }
    }

    /// Declines each body with one of these cells on its way, or in the row below, where it might follow a slope down.
    #[inline(always)]
    fn decline_near(&mut self, cells: &Windows) {
        for lane in 0..BLOCK {
            let far_edge = |axis: usize| {
                (self.edges[2 * axis + 1][lane] as i32).wrapping_add((self.step[axis][lane] as i32).max(0))
            };
            let bottom = far_edge(1).wrapping_add(CELL as i32);
            let window = cells.load(self.window_byte[lane]).wrapping_shr(self.window_shift[lane]);
            self.declined[lane] |=
                window & columns(0, far_edge(0), 0) & rows(0, bottom, 0) | u32::from(bottom >= ROWS << BITS);
        }
    }

    /// Cuts each move short at a wall, along x and then along y.
    #[inline(always)]
    fn collide(&mut self) {
        for lane in 0..BLOCK {
            let flags = self.shape[0][lane];
            let window = if flags & flag::GHOST == 0 {
                self.window[lane].wrapping_shr(self.window_shift[lane])
            } else {
                0
            };
            let (left, right) = (self.edges[0][lane] as i32, self.edges[1][lane] as i32);
            let (top, bottom) = (self.edges[2][lane] as i32, self.edges[3][lane] as i32);
            let (dx, dy) = (self.step[0][lane] as i32, self.step[1][lane] as i32);

            let beside = window & rows(top, bottom, 0);
            self.declined[lane] |= beside & columns(left, right, 0);
            let (dx, x_contact) = stop(beside & columns(left, right, dx), left, right, dx, flag::LEFT);
            let hit = window & columns(left, right, dx) & rows(top, bottom, dy);
            let (dy, y_contact) = stop(hit, top, bottom, dy, flag::CEILING);

            (self.step[0][lane], self.step[1][lane]) = (dx as u32, dy as u32);
            self.shape[0][lane] = flags & !flag::PER_MOVE | x_contact | y_contact;
            let x = (self.position[2][lane] as i32).wrapping_add(dx);
            let y = (self.position[3][lane] as i32).wrapping_add(dy).wrapping_sub(1);
            self.position[0][lane] = self.position[0][lane].wrapping_add_signed(x >> BITS);
            self.position[1][lane] = self.position[1][lane].wrapping_add_signed(y >> BITS);
            (self.position[2][lane], self.position[3][lane]) =
                ((x & FRACTION) as u32, (y & FRACTION) as u32 + 1);
        }
    }

    /// Applies walls, friction and gravity to the velocities.
    #[inline(always)]
    fn slow_down(&mut self, dt: f32) {
        for lane in 0..BLOCK {
            let flags = self.shape[0][lane];
            let (free_x, free_y) =
                (flags & (flag::LEFT | flag::RIGHT) == 0, flags & (flag::CEILING | flag::GROUND) == 0);
            let fade = |column: usize| {
                faded(f32::from_bits(self.velocity[column][lane]), f32::from_bits(self.kept[column][lane]))
            };
            let falling = fade(1) + f32::from_bits(self.shape[1][lane]) * dt;
            let (speed_x, bump_x, bump_y) = (fade(0), fade(2), fade(3));
            self.velocity[0][lane] = if free_x { speed_x.to_bits() } else { 0 };
            self.velocity[1][lane] = if free_y { falling.to_bits() } else { 0 };
            self.velocity[2][lane] = if free_x { bump_x.to_bits() } else { 0 };
            self.velocity[3][lane] = if free_y { bump_y.to_bits() } else { 0 };
        }
    }
}

/// One axis of one body's move. Sums wrap, as a body that does not fit gives nonsense that is thrown away.
struct Axis {
    step: i32,
    /// The window's first cell, from the body's own.
    corner: i32,
    first: i32,
    last: i32,
    fits: bool,
}

impl Axis {
    #[inline(always)]
    fn new(ratio: u32, extent: u32, cells: f32, window_length: i32) -> Self {
        // Between 2 and 4 an f32 counts in units, so its bits are the step, rounded.
        let step = (cells + 3.0).to_bits().wrapping_sub(3.0_f32.to_bits()) as i32;
        let first = (ratio as i32).wrapping_sub(Extent(extent).before());
        let lowest = first.wrapping_add(step.min(0));
        let first = first.wrapping_sub(lowest & !FRACTION);
        let last = first.wrapping_add(Extent(extent).length()).wrapping_sub(1);
        let fits = (cells.abs() < 1.0) & (last.wrapping_add(step.max(0)) < window_length << BITS);
        Self { step, corner: lowest >> BITS, first, last, fits }
    }
}

#[inline(always)]
fn columns(left: i32, right: i32, step: i32) -> u32 {
    let column = |edge: i32| (edge.wrapping_add(step) >> BITS) as u32;
    (2 * FIRST_COLUMN).wrapping_shl(column(right)).wrapping_sub(FIRST_COLUMN.wrapping_shl(column(left)))
}

#[inline(always)]
fn rows(top: i32, bottom: i32, step: i32) -> u32 {
    let row = |edge: i32| (edge.wrapping_add(step) >> (BITS - 2)) as u32 & 0b11100;
    (16_u32 << row(bottom)).wrapping_sub(1 << row(top))
}

/// The step and the contact flag, given the walls in the way. `low_side` is the flag for a wall behind.
#[inline(always)]
fn stop(walls: u32, first: i32, last: i32, step: i32, low_side: u32) -> (i32, u32) {
    let (room, contact) =
        if step < 0 { (-(first & FRACTION), low_side) } else { (!last & FRACTION, low_side << 1) };
    if walls == 0 { (step, 0) } else { (room, contact) }
}

#[inline(always)]
fn lanes(column: &Column, group: usize) -> Lanes {
    column.as_chunks().0[group]
}

#[inline(always)]
fn load_quad<const AT: usize>(
    simd: impl Transpose,
    bodies: &[Body; 8],
    columns: &mut [Column; 4],
    group: usize,
) {
    let mut rows: [Quad; 8] = [[0; 4]; 8];
    for (row, body) in rows.iter_mut().zip(bodies) {
        row.copy_from_slice(&cast_ref::<_, [u32; WORDS]>(&body.0)[AT..AT + 4]);
    }
    for (column, lanes) in columns.iter_mut().zip(simd.to_columns(rows)) {
        column.as_chunks_mut().0[group] = lanes;
    }
}

#[inline(always)]
fn store_quad<const AT: usize>(
    simd: impl Transpose,
    [a, b, c, d]: [&Column; 4],
    group: usize,
    bodies: &mut [Body; 8],
) {
    let rows = simd.to_rows([lanes(a, group), lanes(b, group), lanes(c, group), lanes(d, group)]);
    for (row, body) in rows.iter().zip(bodies) {
        cast_mut::<_, [u32; WORDS]>(&mut body.0)[AT..AT + 4].copy_from_slice(row);
    }
}
