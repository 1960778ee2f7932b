//! Routes, as seen from the side: the walks, falls, jumps and climbs from one place to another.
//!
//! No formula says how far a body jumps. Each move is rehearsed with the real controller and mover: from a standstill to
//! chart the level, and again from where the follower really is before it commits itself.

mod chart;
mod course;
mod follow;
mod moves;
mod pacing;
mod rehearsal;
mod repertoire;
mod search;

use quadrille_ecs::{Input, Name, TickRate};
use quadrille_physics::{Abilities, Body, Platformer, Position, Surfaces, TileMap, navigation::Understudy};

use self::{chart::Chart, course::Course, search::Ending};
pub(crate) use self::{follow::RouteFollower, pacing::Pacing};
use crate::{costs::TagCosts, navigator::Outlook};

/// How many footholds around it an entity looks out from.
const SURROUNDINGS: u32 = 10;

/// Finds routes across a [`TileMap`], as seen from the side, for one [`Platformer`].
///
/// A route walks, falls, jumps, climbs ladders, passes one-way floors and jumps off walls, as far as that tuning allows.
/// To have an entity follow one, use a [`Navigator`](crate::Navigator).
///
/// ```
/// # use {quadrille_ai::*, quadrille_ecs::*, quadrille_physics::*, glam::*};
/// let mut map = TileMap::new(8, 8)?;
/// (4..8).try_for_each(|y| map.set(ivec2(6, y), Tile::SOLID))?;
/// let (floor, ledge) = (Position::new(1.5, 8.0), Position::new(6.5, 4.0));
/// let can_climb = |legs| RouteFinder::new(Body::at(floor), legs, TickRate::HZ_60).find(&map, floor, ledge).is_some();
/// assert!(!can_climb(Platformer::default()) && can_climb(Platformer::default().jumping(4.5, 0.4)));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RouteFinder {
    model: Understudy,
    rate: TickRate,
    surfaces: Surfaces,
    costs: TagCosts,
}

/// What a [`RouteFinder`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    points: Vec<Position>,
    cost: f32,
}

impl Route {
    /// Each place where the feet rest on the way, the start and the end included.
    pub fn points(&self) -> &[Position] {
        &self.points
    }

    /// About how many seconds it takes, with those on a tagged tile weighed by its cost.
    pub fn cost(&self) -> f32 {
        self.cost
    }
}

impl RouteFinder {
    /// For a body of this size and friction, wherever it is, in a game at this rate.
    pub fn new(body: Body, legs: Platformer, rate: TickRate) -> Self {
        let model = Understudy::new(body, legs, None, Input::default());
        Self { model, rate, surfaces: Surfaces::default(), costs: TagCosts::default() }
    }

    /// With air jumps and a dash, if these have them.
    pub fn abilities(mut self, abilities: Abilities) -> Self {
        self.model.abilities = Some(abilities);
        self
    }

    /// With the game's ice and conveyors.
    pub fn surfaces(mut self, surfaces: Surfaces) -> Self {
        self.surfaces = surfaces;
        self
    }

    /// With time in or on tiles that have this tag counting `cost` times. It never touches those that cost 0.
    pub fn cost(mut self, tag: &str, cost: u8) -> Self {
        self.costs.set(Name::new(tag), cost);
        self
    }

    /// A quick route between the floors or ladders at or under two points. `None` if it knows no way, or a point is in a
    /// wall or has no floor under it.
    ///
    /// It searches to the end in this one call. A [`Navigator`](crate::Navigator) spreads that over ticks.
    pub fn find(&self, map: &TileMap, from: Position, to: Position) -> Option<Route> {
        let Self { model, rate, surfaces, costs } = self;
        let outlook = Outlook { map, surfaces, costs, rate: *rate, dt: rate.dt(), turn: 0 };
        let course = Course::new(model, &outlook);
        let (start, goal) = (course.foothold_under(from)?, course.foothold_under(to)?);
        if course.is_walled_in(goal, start) {
            return None;
        }
        let found = Chart::with(&course, model, |chart| chart.find(start, Some(goal), to, u32::MAX));
        let points = course.stance(start).into_iter().chain(found.steps.iter().map(|step| step.feet));
        (found.ending == Ending::Goal).then(|| Route { points: points.collect(), cost: found.seconds })
    }
}

/// The middles of the body at footholds nearby, that it can reach without resting at one that is not allowed.
pub(crate) fn surroundings(
    me: &Understudy,
    outlook: &Outlook<'_>,
    is_allowed: &dyn Fn(Position) -> bool,
) -> Vec<Position> {
    let course = Course::new(me, outlook);
    let Some(start) = course.foothold_of(me) else { return Vec::new() };
    let is_allowed = |feet| is_allowed(course.center_over(feet));
    let found = Chart::with(&course, me, |chart| chart.surroundings(start, SURROUNDINGS, &is_allowed));
    found.into_iter().map(|feet| course.center_over(feet)).collect()
}
