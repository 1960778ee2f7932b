//! Getting an entity to a place, however it moves.

mod lines;
mod replanning;

use hecs::Entity;
use quadrille_ecs::{Controller, Input, Name, Observation, ResourcesView, TickRate, TimeScale, WorldView};
use quadrille_physics::{
    Abilities, Body, Platformer, Position, Surfaces, TileMap, TopDown, navigation::Understudy,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::replanning::Replanning;
use crate::{
    PathFinder,
    costs::TagCosts,
    paths::PathFollower,
    routes::{self, RouteFollower},
};

/// How many places around it an entity that is seen from above considers.
const SURROUNDINGS: usize = 256;

/// Finds an entity's way to a goal and gives the input that follows it. Keep one in a [`Brain`](quadrille_ecs::Brain).
///
/// An entity with a [`Platformer`] walks, jumps and climbs a [`Route`](crate::Route). Any other takes a
/// [`GridPath`](crate::GridPath) by its stick. It plans again when the goal moves, when the map changes and when it is
/// knocked off its way. With no way, it goes as near as it can.
///
/// ```
/// # use {quadrille_ai::*, quadrille_ecs::*, quadrille_physics::*, hecs::Entity};
/// #[derive(Clone, Debug, serde::Serialize)]
/// struct GoHome(Position, Navigator);
///
/// impl Brain for GoHome {
///     fn think(&mut self, me: Entity, seen: &Observation) -> Input {
///         self.1.go_to(self.0, me, seen)
///     }
/// }
///
/// let mut game = Game::new(TileMap::new(12, 6)?);
/// game.add_brain::<GoHome>();
/// let brain = GoHome(Position::new(9.5, 6.0), Navigator::default());
/// let cat = game.spawn((Body::at(Position::new(1.5, 6.0)), Platformer::default(), Controller::default(), brain));
/// (0..90).for_each(|_| game.tick());
/// assert!(game.world().get::<&GoHome>(cat).unwrap().1.has_arrived());
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Navigator {
    costs: TagCosts,
    travel: Travel,
    follower: Follower,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Travel {
    #[default]
    Planning,
    Underway,
    Arrived,
    NoWay,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Follower {
    #[default]
    None,
    Path(PathFollower),
    Route(Box<RouteFollower>),
}

/// What a follower plans by.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub(crate) map: &'a TileMap,
    pub(crate) surfaces: &'a Surfaces,
    pub(crate) costs: &'a TagCosts,
    pub(crate) rate: TickRate,
    /// The seconds of the entity's own time for which an input holds.
    pub(crate) dt: f32,
    /// A number of its own, which spreads the plans of many over several ticks.
    pub(crate) turn: u32,
}

/// An entity, as far as its way of moving goes.
#[expect(clippy::large_enum_variant, reason = "a box would be an allocation for each entity and tick")]
pub(crate) enum Walker {
    FromAbove(Body, TopDown),
    FromTheSide(Understudy),
}

impl Navigator {
    /// With cells that have this tag counting as `cost` cells each. It keeps off those that cost 0.
    #[must_use]
    pub fn cost(mut self, tag: &str, cost: u8) -> Self {
        self.costs.set(Name::new(tag), cost);
        self.follower = Follower::None;
        self
    }

    /// This tick's input for `me`. Call it once a tick.
    ///
    /// From above, `goal` is for the body's center. From the side, it is the floor or ladder at or under that point.
    pub fn go_to(&mut self, goal: Position, me: Entity, seen: &Observation<'_>) -> Input {
        let Self { costs, follower, .. } = self;
        let outcome = look(costs, me, seen, |walker, outlook| {
            loop {
                match (&walker, &mut *follower) {
                    (Walker::FromAbove(body, legs), Follower::Path(path)) => {
                        return path.follow(body, legs, goal, outlook);
                    }
                    (Walker::FromTheSide(me), Follower::Route(route)) => {
                        return route.follow(me, goal, outlook);
                    }
                    (Walker::FromAbove(..), _) => *follower = Follower::Path(PathFollower::default()),
                    (Walker::FromTheSide(_), _) => *follower = Follower::Route(Box::default()),
                }
            }
        });
        let (input, travel) = outcome.unwrap_or((Input::default(), Travel::NoWay));
        self.travel = travel;
        input
    }

    /// This tick's input for an entity with nowhere to go. It forgets its way, but first finishes a jump.
    pub fn stop(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        self.travel = Travel::Planning;
        let Follower::Route(route) = &mut self.follower else {
            self.follower = Follower::None;
            return Input::default();
        };
        let landing = look(&self.costs, me, seen, |walker, outlook| match walker {
            Walker::FromTheSide(me) => route.come_to_rest(&me, outlook),
            Walker::FromAbove(..) => None,
        });
        landing.flatten().unwrap_or_else(|| {
            self.follower = Follower::None;
            Input::default()
        })
    }

    /// Like [`stop`](Self::stop), for one whose goal is gone.
    pub(crate) fn give_up(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let input = self.stop(me, seen);
        self.travel = Travel::NoWay;
        input
    }

    /// Whether the latest [`go_to`](Self::go_to) found it at its goal.
    pub fn has_arrived(&self) -> bool {
        self.travel == Travel::Arrived
    }

    /// Whether the latest [`go_to`](Self::go_to) found that the goal cannot be reached, or that the entity is gone. It
    /// keeps looking for as long as it is asked.
    pub fn has_no_way(&self) -> bool {
        self.travel == Travel::NoWay
    }

    /// Lends the entity and what it plans by. `None` if it is gone, or has no body or no map.
    pub(crate) fn look<T>(
        &self,
        me: Entity,
        seen: &Observation<'_>,
        work: impl FnOnce(Walker, &Outlook<'_>) -> T,
    ) -> Option<T> {
        look(&self.costs, me, seen, work)
    }

    /// Goals nearby that it can reach without passing one that is not allowed.
    pub(crate) fn surroundings(
        &self,
        me: Entity,
        seen: &Observation<'_>,
        is_allowed: &dyn Fn(Position) -> bool,
    ) -> Vec<Position> {
        let found = self.look(me, seen, |walker, outlook| match walker {
            Walker::FromAbove(body, _) => {
                let finder = PathFinder::with_costs(body.size(), self.costs.clone());
                finder.surroundings(outlook.map, body.center(), SURROUNDINGS, is_allowed)
            }
            Walker::FromTheSide(me) => routes::surroundings(&me, outlook, is_allowed),
        });
        found.unwrap_or_default()
    }
}

fn look<T>(
    costs: &TagCosts,
    me: Entity,
    seen: &Observation<'_>,
    work: impl FnOnce(Walker, &Outlook<'_>) -> T,
) -> Option<T> {
    look_in(costs, me, seen.world, seen.resources, seen.rate, work)
}

fn look_in<T>(
    costs: &TagCosts,
    me: Entity,
    world: WorldView<'_>,
    resources: ResourcesView<'_>,
    rate: TickRate,
    work: impl FnOnce(Walker, &Outlook<'_>) -> T,
) -> Option<T> {
    type Legs<'a> = (Option<&'a Platformer>, Option<&'a Abilities>, Option<&'a TopDown>);
    let mut query = world.query_one::<(&Body, Legs<'_>, Option<&Controller>, Option<&TimeScale>)>(me);
    let (body, (platformer, abilities, top_down), pad, scale) = query.get().ok()?;
    let last_input = pad.map(Controller::input).unwrap_or_default();
    let walker = match platformer {
        Some(legs) => Walker::FromTheSide(Understudy::new(*body, *legs, abilities.copied(), last_input)),
        None => Walker::FromAbove(*body, top_down.copied().unwrap_or_default()),
    };
    let map = resources.try_get::<TileMap>()?;
    let surfaces = resources.try_get::<Surfaces>();
    let plain = Surfaces::default();
    let outlook = Outlook {
        map: &map,
        surfaces: surfaces.as_deref().unwrap_or(&plain),
        costs,
        rate,
        // A slowed entity thinks once in each tick of its own.
        dt: rate.dt() * scale.map_or(1.0, |scale| scale.get().max(1.0)),
        turn: me.id(),
    };
    Some(work(walker, &outlook))
}
