//! A flow field as a game would write its own: a breadth-first search, run again whenever the hero changes cell.

use quadrille::prelude::*;

use super::scene::SIDE;

/// With a border of walls.
const STRIDE: usize = SIDE as usize + 2;
const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Trail {
    goal: Vec2,
    #[serde(skip)]
    walls: Vec<bool>,
    #[serde(skip)]
    steps: Vec<u16>,
    #[serde(skip)]
    queue: Vec<u32>,
}

#[inline]
fn index(at: Vec2) -> usize {
    (at.y as i32 + 1) as usize * STRIDE + (at.x as i32 + 1) as usize
}

impl Trail {
    pub(crate) fn new(map: &TileMap) -> Self {
        let cell = |index: usize| ivec2((index % STRIDE) as i32 - 1, (index / STRIDE) as i32 - 1);
        let walls = (0..STRIDE * STRIDE).map(|index| map.is_solid(cell(index))).collect();
        Self { goal: Vec2::ZERO, walls, steps: vec![UNREACHED; STRIDE * STRIDE], queue: Vec::new() }
    }

    pub(crate) fn follow(&mut self, goal: Vec2) {
        if index(std::mem::replace(&mut self.goal, goal)) == index(goal) {
            return;
        }
        self.steps.fill(UNREACHED);
        self.steps[index(goal)] = 0;
        self.queue.clear();
        self.queue.push(index(goal) as u32);
        let mut done = 0;
        while let Some(cell) = self.queue.get(done).map(|cell| *cell as usize) {
            for next in [cell - 1, cell + 1, cell - STRIDE, cell + STRIDE] {
                if self.steps[next] == UNREACHED && !self.walls[next] {
                    self.steps[next] = self.steps[cell] + 1;
                    self.queue.push(next as u32);
                }
            }
            done += 1;
        }
    }

    /// Toward the middle of the cell that is a step nearer on each axis.
    #[inline]
    pub(crate) fn direction(&self, at: Vec2) -> Vec2 {
        let cell = index(at);
        let is_nearer = |next: usize| i32::from(self.steps[next] < self.steps[cell]);
        let right = is_nearer(cell + 1);
        let down = is_nearer(cell + STRIDE);
        let step = ivec2(right - (is_nearer(cell - 1) & !right), down - (is_nearer(cell - STRIDE) & !down));
        let diagonal = cell.wrapping_add_signed(step.y as isize * STRIDE as isize + step.x as isize);
        let step = if self.walls[diagonal] { step * IVec2::X } else { step };
        let aim = if self.steps[cell] == 0 { self.goal } else { (at.as_ivec2() + step).as_vec2() + 0.5 };
        (aim - at) / (aim - at).length_squared().sqrt().max(1e-6)
    }
}
