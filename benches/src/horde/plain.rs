//! The parts of the horde that one would write without Quadrille, in plain scalar code.

use bevy_ecs::prelude::*;
use quadrille::glam::{IVec2, Vec2};

use super::scene::{ENEMY_SIZE, SIDE};

/// The squares of the grid along a side, with a border. Each is as wide as an enemy.
const SQUARES: usize = (SIDE as f32 / ENEMY_SIZE) as usize + 5;
/// Those of Quadrille's crowds, so that the two pack alike.
const STIFFNESS: f32 = 600.0;
const FULL_NEIGHBORS: f32 = 9.0;
const MAX_PUSH: f32 = 150.0;

/// A uniform grid, sorted by counting.
#[derive(Resource, Default)]
pub(super) struct Grid {
    starts: Vec<u32>,
    centers: Vec<Vec2>,
    entities: Vec<Entity>,
    unsorted: Vec<(Vec2, Entity)>,
    /// In cells a second squared, by the order in which the enemies were given.
    pub(super) pushes: Vec<Vec2>,
    order: Vec<u32>,
}

#[inline]
fn square(at: Vec2) -> IVec2 {
    (at * ENEMY_SIZE.recip() + 2.0).as_ivec2().clamp(IVec2::ONE, IVec2::splat(SQUARES as i32 - 2))
}

#[inline]
fn index(square: IVec2) -> usize {
    square.y as usize * SQUARES + square.x as usize
}

impl Grid {
    pub(super) fn rebuild(&mut self, enemies: impl Iterator<Item = (Vec2, Entity)>) {
        self.unsorted.clear();
        enemies.for_each(|enemy| self.unsorted.push(enemy));
        self.starts.clear();
        self.starts.resize(SQUARES * SQUARES + 2, 0);
        self.unsorted.iter().for_each(|(center, _)| self.starts[index(square(*center)) + 2] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.centers.resize(self.unsorted.len(), Vec2::ZERO);
        self.entities.resize(self.unsorted.len(), Entity::PLACEHOLDER);
        self.order.resize(self.unsorted.len(), 0);
        for ((center, entity), given) in self.unsorted.iter().zip(0..) {
            let next = &mut self.starts[index(square(*center)) + 1];
            self.centers[*next as usize] = *center;
            self.entities[*next as usize] = *entity;
            self.order[*next as usize] = given;
            *next += 1;
        }
    }

    /// The places of those in a row of squares.
    #[inline]
    fn run(&self, y: i32, left: i32, right: i32) -> std::ops::Range<usize> {
        self.starts[index(IVec2::new(left, y))] as usize
            ..self.starts[index(IVec2::new(right, y)) + 1] as usize
    }

    pub(super) fn work_out_pushes(&mut self) {
        self.pushes.resize(self.centers.len(), Vec2::ZERO);
        for (place, center) in self.centers.iter().enumerate() {
            let IVec2 { x, y } = square(*center);
            let mut push = Vec2::ZERO;
            let mut neighbors = 0.0_f32;
            for row in y - 1..y + 2 {
                for other in &self.centers[self.run(row, x - 1, x + 1)] {
                    let away = *center - *other;
                    let squared = away.length_squared();
                    if squared < ENEMY_SIZE * ENEMY_SIZE {
                        push += away * (ENEMY_SIZE / (squared + 1e-7).sqrt() - 1.0);
                        neighbors += 1.0;
                    }
                }
            }
            let push = push * (STIFFNESS * FULL_NEIGHBORS / neighbors.max(FULL_NEIGHBORS));
            self.pushes[self.order[place] as usize] =
                push.clamp(Vec2::splat(-MAX_PUSH), Vec2::splat(MAX_PUSH));
        }
    }

    /// The enemies that come within `radius` of a short move.
    pub(super) fn along(&self, from: Vec2, step: Vec2, radius: f32) -> impl Iterator<Item = Entity> {
        let reach = radius + ENEMY_SIZE / 2.0;
        let first = square(from.min(from + step) - reach);
        let last = square(from.max(from + step) + reach);
        let touches = move |place: &usize| {
            let away = self.centers[*place] - from;
            let nearest = step * (away.dot(step) / step.length_squared()).clamp(0.0, 1.0);
            away.distance_squared(nearest) < reach * reach
        };
        (first.y..=last.y)
            .flat_map(move |y| self.run(y, first.x, last.x))
            .filter(touches)
            .map(|place| self.entities[place])
    }
}
