//! Paths, as seen from above: the shortest way from one place to another.

mod follow;
mod grid;
mod search;
mod smooth;

use glam::{IVec2, Vec2};
use quadrille_ecs::Name;
use quadrille_physics::{Bounds, Position, Shape, Tile, TileMap};

pub(crate) use self::follow::PathFollower;
use self::{grid::Grid, search::Visit};
use crate::{
    costs::{STRAIGHT, TagCosts, WALL, span_of},
    enclosure::is_walled_in,
};

/// After this many places a search checks that its goal is not walled in, and a follower's gives up. They are all of a
/// map of 256 by 256.
const LONG_SEARCH: u32 = 65_536;

/// Finds shortest paths across a [`TileMap`], as seen from above, for bodies of one size.
///
/// It answers for the map as it is now, and is cheap to make. To have an entity walk the path, use a
/// [`Navigator`](crate::Navigator); for a crowd with one goal, a [`FlowField`](crate::FlowField).
///
/// ```
/// # use {quadrille_ai::*, quadrille_physics::*, glam::*};
/// let mut map = TileMap::new(3, 3)?;
/// map.set(ivec2(1, 0), Tile::SOLID)?;
/// map.set(ivec2(1, 1), Tile::SOLID)?;
/// let path = PathFinder::new(vec2(0.75, 0.75)).find(&map, Position::new(0.5, 0.5), Position::new(2.5, 0.5));
/// let corners = [[0.5, 0.5], [0.5, 2.5], [2.5, 2.5], [2.5, 0.5]].map(|[x, y]| Position::new(x, y));
/// assert!(path.is_some_and(|path| path.points() == corners && path.cost() == 6.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PathFinder {
    body_size: Vec2,
    costs: TagCosts,
}

/// What a [`PathFinder`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct GridPath {
    points: Vec<Position>,
    cost: f32,
}

impl GridPath {
    /// Where the body's center starts, turns and ends. It fits all along the straight lines between them.
    pub fn points(&self) -> &[Position] {
        &self.points
    }

    /// The cells that it crosses, each weighed by its cost, a diagonal one as 1.4. That is before it is smoothed, which
    /// only shortens it.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

/// A path that may stop short of its goal.
struct Approach {
    path: GridPath,
    reaches_goal: bool,
    places_searched: u32,
}

impl PathFinder {
    /// For bodies of this width and height, each rounded up to whole cells, and at most 16.
    pub fn new(body_size: Vec2) -> Self {
        Self::with_costs(body_size, TagCosts::default())
    }

    pub(crate) fn with_costs(body_size: Vec2, costs: TagCosts) -> Self {
        Self { body_size: body_size.max(Vec2::ZERO).min(span_of(body_size).as_vec2()), costs }
    }

    /// With cells that have this tag counting as `cost` cells each. Other cells cost 1. A cost of 0 is a wall, as solid
    /// tiles and slopes are.
    pub fn cost(mut self, tag: &str, cost: u8) -> Self {
        self.costs.set(Name::new(tag), cost);
        self
    }

    /// The cheapest path for a body's center. If the body does not fit at `to` itself, the path ends as near as it does,
    /// with the body over that cell. `None` if there is no way, or an end is in a wall or outside the map.
    pub fn find(&self, map: &TileMap, from: Position, to: Position) -> Option<GridPath> {
        self.with_grid(map, |grid| {
            let start = grid.place_for(map, from)?;
            grid.place_for(map, to)?;
            let is_wall =
                |cell: IVec2| cell.min_element() < 0 || self.costs.of_block(map, cell, IVec2::ONE) == WALL;
            let gives_up = || is_walled_in(to.cell(), from.cell(), is_wall);
            let approach = self.search(grid, map, (from, start), to, &gives_up);
            approach.reaches_goal.then_some(approach.path)
        })
    }

    /// Like [`find`](Self::find), but it can start on a forbidden tag, gives up on a long search, and with no way
    /// leads to the nearest that it found.
    fn approach(&self, map: &TileMap, from: Position, to: Position) -> Option<Approach> {
        self.with_grid(map, |grid| {
            let start = grid.place_for(map, from).or_else(|| grid.nearest_place(from))?;
            Some(self.search(grid, map, (from, start), to, &|| true))
        })
    }

    /// The middles of the `limit` nearest places that a body can reach without passing one that is not allowed.
    pub(crate) fn surroundings(
        &self,
        map: &TileMap,
        from: Position,
        limit: usize,
        is_allowed: &dyn Fn(Position) -> bool,
    ) -> Vec<Position> {
        let span = span_of(self.body_size);
        let mut found = Vec::new();
        self.with_grid(map, |grid| {
            let Some(start) = grid.place_for(map, from) else { return };
            let visit = |place| {
                let middle = grid::middle(place, span);
                if place != start && !is_allowed(middle) {
                    return Visit::Skip;
                }
                found.push(middle);
                if found.len() < limit { Visit::Expand } else { Visit::Stop }
            };
            grid.search(map, start, |_| 0, visit);
        });
        found
    }

    fn with_grid<T>(&self, map: &TileMap, work: impl FnOnce(&mut Grid) -> T) -> T {
        Grid::with(map, span_of(self.body_size), &self.costs, work)
    }

    /// `gives_up` is asked once, if the search gets long.
    fn search(
        &self,
        grid: &mut Grid,
        map: &TileMap,
        (from, start): (Position, IVec2),
        to: Position,
        gives_up: &dyn Fn() -> bool,
    ) -> Approach {
        let goal = grid.place_for(map, to);
        let aim = goal.unwrap_or_else(|| grid.clamped_place(to));
        let mut nearest = (u32::MAX, start);
        let mut places_searched = 0;
        let visit = |place| {
            let left = search::length_between(place, aim);
            if left < nearest.0 {
                nearest = (left, place);
            }
            places_searched += 1;
            if left == 0 || places_searched == LONG_SEARCH && gives_up() {
                Visit::Stop
            } else {
                Visit::Expand
            }
        };
        grid.search(map, start, |place| search::length_between(place, aim), visit);
        let (_, last) = nearest;
        grid.read_around(map, last.y);
        let end = self.spot_for(map, last, to);
        let points = smooth::pull_tight(grid, &grid.way_to(start, last), self.body_size, from, end);
        let path = GridPath { points, cost: grid.distance_to(last) as f32 / STRAIGHT as f32 };
        Approach { path, reaches_goal: goal == Some(last), places_searched }
    }

    /// Where a body that has come to a place should stop, to be as near `goal` as it can.
    fn spot_for(&self, map: &TileMap, place: IVec2, goal: Position) -> Position {
        let span = span_of(self.body_size);
        let middle = grid::middle(place, span);
        let off_middle = goal - middle;
        let is_open = |(_, tile): (IVec2, Tile)| {
            tile.shape() == Shape::Empty && self.costs.of_tiles([tile].into_iter()) != WALL
        };
        let between = Bounds::around(middle + off_middle / 2.0, self.body_size + off_middle.abs());
        if off_middle.abs().max_element() <= 0.5 && map.fits(between) && map.tiles_in(between).all(is_open) {
            return goal;
        }
        let room = (span.as_vec2() - self.body_size) / 2.0;
        middle + off_middle.clamp(-room, room)
    }
}
