//! Noticing that a player is about to leave the level for a neighbor.
//!
//! The edges stay solid, so a body leaves only where there is a way in. Just before it would meet the edge it *hops*:
//! far enough to be wholly inside the neighbor, if a sweep finds nothing in the way.
//!
//! ```text
//!   here     | there          here     | there
//!       [ ]->|                         |[ ]
//! ```

use glam::{DVec2, Vec2};
use hecs::{Entity, World};
use quadrille_ecs::{Controller, Tick, TickRate, TimeScale};
use quadrille_physics::{Body, Bounds, Mover, Parent, Solid, Surfaces, TileMap, Velocities};
use serde::{Deserialize, Serialize};

use super::{Arrival, Carried, CurrentLevel, carried::root_of, sweep::Passage};

/// How far apart two boxes may be and still touch, in cells.
const TOUCH: f64 = 1.0 / 1024.0;
/// A jump that would fall back out of the level above sooner than this does not enter it.
const SHORTEST_VISIT: f32 = 0.1;

/// A way out of a level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Edge {
    Left,
    Right,
    Top,
    Bottom,
}

impl Edge {
    const ALL: [Self; 4] = [Self::Left, Self::Right, Self::Top, Self::Bottom];

    pub(super) fn outward(self) -> DVec2 {
        match self {
            Self::Left => DVec2::NEG_X,
            Self::Right => DVec2::X,
            Self::Top => DVec2::NEG_Y,
            Self::Bottom => DVec2::Y,
        }
    }

    /// How far outward a box starts and ends.
    fn span(self, bounds: Bounds) -> (f64, f64) {
        let ends = [bounds.min(), bounds.max()].map(|corner| corner.to_dvec2().dot(self.outward()));
        (ends[0].min(ends[1]), ends[0].max(ends[1]))
    }

    /// How far outward the edge itself is.
    fn place(self, level_size: DVec2) -> f64 {
        level_size.dot(self.outward()).max(0.0)
    }

    fn part_of(self, motion: Vec2) -> f64 {
        motion.as_dvec2().dot(self.outward())
    }

    fn stopped(self, body: &Body) -> bool {
        match self {
            Self::Left => body.on_wall() == Some(-1.0),
            Self::Right => body.on_wall() == Some(1.0),
            // It has lost its speed, and would only fall back.
            Self::Top => false,
            Self::Bottom => body.on_ground(),
        }
    }
}

/// A player's way into a neighbor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Crossing {
    /// The player, or what it is attached to.
    pub(super) leader: Entity,
    pub(super) edge: Edge,
    /// In cells, without the distance between the two levels' corners.
    pub(super) hop: DVec2,
    /// The speed of a lift that takes it there, if one does.
    pub(super) lift_speed: Option<Vec2>,
}

/// When in a tick to look for a crossing.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    /// At the speed that a body has from the tick before.
    BeforeControllers,
    /// At what that misses: a jump that starts under the edge, added velocities, and lifts.
    BeforeMover,
}

/// A [`Solid`] that is carrying or pushing a body toward an edge.
pub(super) struct Lift {
    pub(super) entity: Entity,
    bounds: Bounds,
    motion: Vec2,
    is_carried: bool,
}

/// Asks for the neighbor that a player is about to move into, if any.
pub(super) fn notice(tick: &Tick, look: Look) {
    let mut current = tick.resources.get_mut::<CurrentLevel>();
    let map = tick.resources.get::<TileMap>();
    for (player, controller) in &mut tick.world.query::<(Entity, &Controller)>().with::<(&Carried, &Body)>() {
        if controller.player_index().is_none() || current.next.is_some() {
            continue;
        }
        let leader = root_of(&tick.world, player);
        let Ok(mut body) = tick.world.get::<&Body>(leader).map(|body| *body) else { continue };
        if controller.stick().y > 0.5 {
            body.drop_through();
        }
        let traveler = Traveler { tick, map: &map, leader, body, look };
        let next = Edge::ALL.into_iter().find_map(|edge| traveler.way_out(&current, edge));
        // A lift cannot wait.
        let can_wait = next.is_some_and(|(_, crossing)| crossing.lift_speed.is_none());
        if !(can_wait && current.visit.keep_waiting(leader)) {
            current.next = next.map(|(index, crossing)| (index, Arrival::Walked(crossing)));
        }
    }
}

struct Traveler<'a> {
    tick: &'a Tick,
    map: &'a TileMap,
    leader: Entity,
    body: Body,
    look: Look,
}

impl Traveler<'_> {
    fn way_out(&self, current: &CurrentLevel, edge: Edge) -> Option<(usize, Crossing)> {
        let Self { tick, body, .. } = self;
        let limit = edge.place(current.level().size().as_dvec2());
        let passes = |bounds: Bounds, motion: Vec2| edge.span(bounds.shifted(motion)).1 > limit;
        let lifts = lifts_of(&tick.world, body, edge, tick.dt());
        let fastest =
            lifts.iter().map(|lift| lift.motion).max_by(|a, b| edge.part_of(*a).total_cmp(&edge.part_of(*b)));
        let own_dt = tick.dt_of(self.leader);
        let own = limited(body.velocity() * own_dt);

        let is_leaving = match self.look {
            Look::BeforeControllers => {
                let leans_on_it = edge.stopped(body) && edge.span(body.bounds()).1 >= limit;
                passes(body.bounds(), own) || leans_on_it && edge.part_of(own) >= 0.0
            }
            Look::BeforeMover => {
                let belt =
                    tick.resources.try_get::<Surfaces>().map(|surfaces| surfaces.drift(body, self.map));
                let carried = belt.unwrap_or_default() * tick.dt() + fastest.unwrap_or_default();
                let extra = added_speed(&tick.world, self.leader) * own_dt + carried;
                (edge == Edge::Top || edge.part_of(extra) > 0.0)
                    && passes(body.bounds(), limited(own + extra))
            }
        };
        let carried_lifts = || lifts.iter().filter(|lift| lift.is_carried);
        let lift_is_leaving =
            self.look == Look::BeforeMover && carried_lifts().any(|lift| passes(lift.bounds, lift.motion));
        if !is_leaving && !lift_is_leaving || edge == Edge::Top && lifts.is_empty() && self.would_fall_back()
        {
            return None;
        }

        let own_rear = edge.span(body.bounds()).0;
        let lift_rear = carried_lifts().map(|lift| edge.span(lift.bounds).0).reduce(f64::min);
        let hop_from = |rear: f64| {
            let (index, hop) = self.way_in(current, edge, limit - rear, &lifts)?;
            let lift_speed = fastest.map(|motion| motion / tick.dt());
            Some((index, Crossing { leader: self.leader, edge, hop, lift_speed }))
        };
        let together = lift_rear.and_then(|rear| hop_from(rear.min(own_rear)));
        together.or_else(|| if is_leaving { hop_from(own_rear) } else { None })
    }

    /// The first neighbor that a hop of this many cells gets into, and the hop, which a slope may have bent.
    fn way_in(
        &self,
        current: &CurrentLevel,
        edge: Edge,
        cells: f64,
        lifts: &[Lift],
    ) -> Option<(usize, DVec2)> {
        let here = current.level();
        here.neighbors().iter().filter(|neighbor| neighbor.side.is_beside()).find_map(|neighbor| {
            let index = current.project().index_of(&neighbor.level)?;
            let passage = Passage::new(&self.tick.world, self.map, current, index, lifts)?;
            Some((index, passage.sweep(&self.body, edge, edge.outward() * cells)?))
        })
    }

    fn would_fall_back(&self) -> bool {
        let rate: TickRate = self.tick.rate();
        let mut world = World::new();
        let copy = world.spawn((self.body.ghost(),));
        if let Ok(velocities) = self.tick.world.get::<&Velocities>(self.leader) {
            world.insert_one(copy, (*velocities).clone()).expect("it was just spawned");
        }
        let mut mover = Mover::default();
        for _ in 0..rate.ticks(SHORTEST_VISIT) {
            mover.step(&mut world, &TileMap::default(), rate);
        }
        world.get::<&Body>(copy).is_ok_and(|later| (later.position() - self.body.position()).y > 0.0)
    }
}

fn limited(motion: Vec2) -> Vec2 {
    motion.clamp(Vec2::splat(-Body::MAX_STEP), Vec2::splat(Body::MAX_STEP))
}

fn added_speed(world: &World, entity: Entity) -> Vec2 {
    world.get::<&Velocities>(entity).map_or(Vec2::ZERO, |velocities| velocities.sum())
}

/// The solids that this tick's move will take toward an edge, with the body on them or ahead of them.
pub(super) fn lifts_of(world: &World, body: &Body, edge: Edge, dt: f32) -> Vec<Lift> {
    let mut solids = world.query::<(Entity, &Body, &Solid, Option<&Carried>)>().without::<&Parent>();
    let lifts = solids.iter().filter_map(|(entity, lift, solid, carried)| {
        let scale = world.get::<&TimeScale>(entity).map_or(1.0, |scale| scale.get());
        let motion = limited((lift.velocity() + added_speed(world, entity)) * dt * scale);
        let reach = edge.part_of(motion);
        let is_ahead = |toward: Edge, reach: f64| {
            let across = if toward.outward().x == 0.0 { Edge::Right } else { Edge::Bottom };
            let (start, end) = across.span(body.bounds());
            let (lift_start, lift_end) = across.span(lift.bounds());
            let gap = toward.span(body.bounds()).0 - toward.span(lift.bounds()).1;
            start < lift_end && lift_start < end && (-TOUCH..=reach + TOUCH).contains(&gap)
        };
        let can_push = *solid != Solid::ONE_WAY || edge == Edge::Top;
        let moves_it = reach > 0.0
            && (can_push && is_ahead(edge, reach) || body.on_ground() && is_ahead(Edge::Top, 0.0));
        moves_it.then(|| Lift { entity, bounds: lift.bounds(), motion, is_carried: carried.is_some() })
    });
    lifts.collect()
}
