//! Flow fields: the way to a goal from every cell at once.

mod costs;
mod neighbors;
mod plugin;
mod save;
mod spread;
mod steering;

use std::fmt;

use glam::Vec2;
use quadrille_ecs::{Name, Rng};
use quadrille_physics::{Body, Position, TileMap};
use serde::{Deserialize, Serialize};

use self::{
    costs::Costs,
    spread::{Spread, Way},
};
use crate::costs::span_of;

/// The way to the nearest goal from every cell of a [`TileMap`], as seen from above. One field steers any number of
/// bodies, at a few nanoseconds each.
///
/// Add it to the game as a plugin, which makes it a resource, or keep it in a component. [`update`](Self::update) it
/// once a tick. Each update does a fixed amount of work toward the next field while the last one still answers, so a
/// moving goal or a changed map costs no spike.
///
/// ```
/// # use {quadrille_ai::*, quadrille_physics::*, glam::*};
/// let mut map = TileMap::new(3, 3)?;
/// map.set(ivec2(1, 0), Tile::SOLID)?;
/// map.set(ivec2(1, 1), Tile::SOLID)?;
/// let mut field = FlowField::new(vec2(0.75, 0.75));
/// field.update(&map, [Position::new(2.5, 0.5)]);
/// assert_eq!(field.direction(Position::new(0.5, 0.5)), Some(Vec2::Y));
/// assert_eq!(field.distance(Position::new(0.5, 0.5)), Some(6.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone)]
pub struct FlowField {
    budget: u32,
    costs: Costs,
    /// As of the latest update.
    goals: Vec<Position>,
    /// The finished field, for each place of `costs`.
    ways: Vec<Way>,
    /// The next one.
    spread: Spread,
    stage: Stage,
    /// A hash of everything that the work so far was given, which stands for the fields in checksums.
    inputs_hash: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    Settled,
    ReadingMap,
    Spreading,
}

impl FlowField {
    /// For bodies of this width and height, each rounded up to whole cells, and at most 16.
    pub fn new(body_size: Vec2) -> Self {
        let span = span_of(body_size);
        let mut field = Self {
            budget: 8192,
            costs: Costs::new(span),
            goals: Vec::new(),
            ways: Vec::new(),
            spread: Spread::default(),
            stage: Stage::Settled,
            inputs_hash: 0,
        };
        field.note([span.x, span.y].map(i64::from));
        field
    }

    /// With cells that have this tag counting as `cost` cells each, so that bodies go round mud or fire if that is
    /// shorter. Other cells cost 1. A cost of 0 is a wall, as solid tiles and slopes are.
    #[must_use]
    pub fn cost(mut self, tag: &str, cost: u8) -> Self {
        let tag = Name::new(tag);
        self.costs.set(tag, cost);
        self.ways.clear();
        self.stage = Stage::Settled;
        self.note([tag.to_bits().into(), cost.into()]);
        self
    }

    /// Working on about this many cells in each update, and at least 64. The default is 8,192, with which the field
    /// of a map of 256 by 256 is 9 ticks old when it is ready.
    #[must_use]
    pub fn cells_per_update(mut self, cells: u32) -> Self {
        self.budget = cells.max(64);
        self.note([self.budget.into()]);
        self
    }

    /// Works toward the field for this map and these goals, each the place for a body's center. Goals outside the map
    /// count for nothing. The first update on a map of a new size works out the whole field.
    pub fn update(&mut self, map: &TileMap, goals: impl IntoIterator<Item = Position>) {
        self.goals.clear();
        self.goals.extend(goals);
        let mut budget = self.budget as usize;
        if self.costs.resize(map.size()) {
            self.ways = vec![Way::NONE; self.costs.places()];
            self.stage = Stage::Settled;
            budget = usize::MAX;
        }
        if self.stage == Stage::Settled && self.costs.is_stale(map) {
            self.costs.start_reading(map);
            self.stage = Stage::ReadingMap;
        } else if self.stage == Stage::Settled && !self.spread.goals().iter().copied().eq(self.goal_places())
        {
            self.start_spreading();
        }
        if self.stage == Stage::ReadingMap {
            self.note([map.tiles_hash() as i64, map.size().x.into(), map.size().y.into()]);
            if self.costs.read(map, &mut budget) {
                self.start_spreading();
            }
        }
        if self.stage == Stage::Spreading {
            self.note([self.spread.goals_hash() as i64]);
            if self.spread.advance(&self.costs, budget) {
                self.spread.swap_into(&mut self.ways);
                self.stage = Stage::Settled;
            }
        }
    }

    /// The unit vector along which a body whose center is here should go; `None` if no goal can be reached. Give it to
    /// a [`TopDown`](quadrille_physics::TopDown) as its stick.
    #[inline]
    pub fn direction(&self, center: Position) -> Option<Vec2> {
        let (place, off_middle) = self.costs.locate(center)?;
        let way = self.ways[place];
        let toward = match way.next() {
            Some(next) => next - off_middle,
            None if way == Way::NONE => return None,
            None => self.to_nearest_goal(center)?,
        };
        // glam's own would call into libm for the square root.
        let length = toward.length_squared().sqrt();
        Some(if length > 0.0 { toward / length } else { Vec2::ZERO })
    }

    /// The [`direction`](Self::direction) at a body's center, or none.
    #[inline]
    pub fn steer(&self, body: &Body) -> Vec2 {
        self.direction(body.center()).unwrap_or_default()
    }

    /// The cells from here to the nearest goal, each weighed by its cost, a diagonal one as 1.4. Past 3 million there
    /// is no way.
    pub fn distance(&self, center: Position) -> Option<f32> {
        self.ways[self.costs.locate(center)?.0].cells()
    }

    #[cold]
    fn to_nearest_goal(&self, center: Position) -> Option<Vec2> {
        let ways = self.goals.iter().map(|goal| *goal - center);
        ways.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }

    fn goal_places(&self) -> impl Iterator<Item = u32> {
        self.goals.iter().filter_map(|goal| self.costs.locate(*goal)).map(|(place, _)| place as u32)
    }

    fn start_spreading(&mut self) {
        let mut spread = std::mem::take(&mut self.spread);
        spread.start(&self.costs, self.goal_places());
        self.spread = spread;
        self.stage = Stage::Spreading;
    }

    fn note<const COUNT: usize>(&mut self, words: [i64; COUNT]) {
        self.inputs_hash =
            words.iter().fold(self.inputs_hash, |hash, word| Rng::new(hash ^ *word as u64).bits());
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FlowField {{ to {:?}, {:?}, {:016x} }}", self.goals, self.stage, self.inputs_hash)
    }
}
