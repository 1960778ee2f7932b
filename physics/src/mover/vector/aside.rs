//! Copies of the bodies that the first tier has declined, side by side for the second.
//!
//! The first tier then writes whole groups back with no care for them, which is quicker than sparing their lanes.

use bytemuck::Zeroable;

use super::{Rows, boxes::BLOCK};
use crate::{Body, lanes::set_bits};

/// It is emptied when it holds this many, so it has room for a block more.
const ENOUGH: usize = 48;
const ROOM: usize = ENOUGH + BLOCK;

pub(super) struct Aside {
    bodies: [Body; ROOM],
    /// Where each came from in the chunk.
    rows: [u16; ROOM],
    len: usize,
}

impl Aside {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { bodies: [Body(Zeroable::zeroed()); ROOM], rows: [0; ROOM], len: 0 }
    }

    /// Of some bodies that start at this row, those that have a bit.
    #[inline(always)]
    pub(super) fn add(&mut self, first_row: usize, bodies: &[Body], chosen: u64) {
        let mut len = self.len;
        for at in set_bits(chosen) {
            self.bodies[len] = bodies[at];
            self.rows[len] = (first_row + at) as u16;
            len += 1;
        }
        self.len = len;
    }

    #[inline(always)]
    pub(super) fn has_enough(&self) -> bool {
        self.len >= ENOUGH
    }

    /// Takes out the last so many with their rows. If there are fewer, and `fills_up`, the last is repeated.
    #[inline(always)]
    pub(super) fn take_group(&mut self, size: usize, fills_up: bool) -> Option<(&[Body], &[u16])> {
        if self.len < size {
            // The scalar mover is quicker than a group with one body in it.
            if !fills_up || self.len <= 1 {
                return None;
            }
            let last = self.len - 1;
            let (body, row) = (self.bodies[last], self.rows[last]);
            self.bodies[last..size].fill(body);
            self.rows[last..size].fill(row);
            self.len = size;
        }
        self.len -= size;
        Some((&self.bodies[self.len..][..size], &self.rows[self.len..][..size]))
    }

    /// Puts all back as they were, for the scalar mover.
    #[inline(always)]
    pub(super) fn put_back(&mut self, chunk: &mut [Body], declined: &mut Rows) {
        for (body, row) in self.bodies[..std::mem::take(&mut self.len)].iter().zip(&self.rows) {
            chunk[usize::from(*row)] = *body;
            declined.add((*row).into(), 1);
        }
    }
}
