//! The map, the trips across it, and how long each must be.

use std::{cmp::Reverse, collections::BinaryHeap};

use quadrille::{Rng, prelude::*};

use crate::SEED;

/// The lengths of a step along an axis and of a diagonal one.
pub(super) const STRAIGHT: u32 = 5;
pub(super) const DIAGONAL: u32 = 7;
const TRIPS: usize = 32;
const ROOM: i32 = 12;

#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// A fifth of the cells are walls.
    Scattered,
    /// Most walls between two rooms have a door.
    Rooms,
}

#[derive(Clone, Debug)]
pub(super) struct Trip {
    pub(super) from: IVec2,
    pub(super) to: IVec2,
    pub(super) length: u32,
}

#[derive(Clone)]
pub(super) struct Scene {
    pub(super) side: i32,
    /// Row by row, with a border of walls.
    open: Vec<bool>,
    pub(super) trips: Vec<Trip>,
}

impl Scene {
    pub(super) fn new(cells: usize, layout: Layout) -> Self {
        let mut rng = Rng::new(SEED);
        let side = cells.isqrt() as i32;
        let mut scene = Self { side, open: vec![false; (side as usize + 2).pow(2)], trips: Vec::new() };
        for cell in scene.cells() {
            let in_room = cell % ROOM;
            let index = scene.index(cell) as usize;
            scene.open[index] = match layout {
                Layout::Scattered => !rng.chance(0.2),
                Layout::Rooms => {
                    in_room.min_element() > 0 || in_room.max_element() == ROOM / 2 && rng.chance(0.75)
                }
            };
        }
        while scene.trips.len() < TRIPS {
            let [from, to] = [(); 2].map(|()| ivec2(rng.int(0..side), rng.int(0..side)));
            let trip = scene.shortest(from, to).map(|length| Trip { from, to, length });
            scene.trips.extend(trip);
        }
        scene
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let side = self.side;
        (0..side).flat_map(move |y| (0..side).map(move |x| ivec2(x, y)))
    }

    pub(super) fn index(&self, cell: IVec2) -> u32 {
        ((cell.y + 1) * (self.side + 2) + cell.x + 1) as u32
    }

    #[cfg(feature = "peers")]
    pub(super) fn cell(&self, index: u32) -> IVec2 {
        let stride = self.side as u32 + 2;
        uvec2(index % stride, index / stride).as_ivec2() - 1
    }

    pub(super) fn is_open(&self, cell: IVec2) -> bool {
        self.open[self.index(cell) as usize]
    }

    /// Each neighbor that a step leads to, and that step's length.
    pub(super) fn steps_from(&self, index: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let row = self.side + 2;
        let steps = [(1, 0), (-1, 0), (0, row), (0, -row), (1, row), (-1, row), (1, -row), (-1, -row)];
        let is_open = move |step: i32| self.open[index.wrapping_add_signed(step) as usize];
        steps.into_iter().filter(move |&(x, y)| is_open(x + y) && is_open(x) && is_open(y)).map(
            move |(x, y)| {
                (index.wrapping_add_signed(x + y), if x == 0 || y == 0 { STRAIGHT } else { DIAGONAL })
            },
        )
    }

    /// By Dijkstra's algorithm.
    fn shortest(&self, from: IVec2, to: IVec2) -> Option<u32> {
        if !self.is_open(from) || !self.is_open(to) {
            return None;
        }
        let mut is_done = vec![false; self.open.len()];
        let mut queue = BinaryHeap::from([Reverse((0, self.index(from)))]);
        loop {
            let Reverse((length, index)) = queue.pop()?;
            if index == self.index(to) {
                return Some(length);
            }
            if !std::mem::replace(&mut is_done[index as usize], true) {
                let onward = self.steps_from(index).filter(|(next, _)| !is_done[*next as usize]);
                queue.extend(onward.map(|(next, step)| Reverse((length + step, next))));
            }
        }
    }
}
