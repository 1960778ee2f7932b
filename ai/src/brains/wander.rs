use hecs::Entity;
use quadrille_ecs::{Brain, Input, Observation, Rng};
use quadrille_physics::{Body, Position, TileMap};
use serde::{Deserialize, Serialize};

use super::sane;
use crate::{Navigator, costs::stamp_of};

/// It gives up on a place that it has not reached in this many seconds.
const PATIENCE: f32 = 10.0;
/// A body that has moved more cells than this between two thoughts was put there.
const LONGEST_STRIDE: f32 = 2.0;

/// The [`Brain`] that strolls to random places near where it started, and rests at each. See
/// [`ReadyBrains`](crate::ReadyBrains).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Wander {
    radius: f32,
    pause_seconds: f32,
    /// Where it first thought. That and the entity seed its choices.
    home: Option<Position>,
    /// Where it was when it last thought, and the stamp of the map.
    last_seen: Option<(Position, u64)>,
    rng: Rng,
    goal: Option<Position>,
    /// The ticks until it sets off, or with a goal until it gives up.
    wait: u32,
    pub(super) navigator: Navigator,
}

impl Wander {
    /// Choosing places within this many cells of its home. If it is knocked further, it goes back. In another level it
    /// makes a new home.
    pub fn within(cells: f32) -> Self {
        let navigator = Navigator::default();
        Self {
            radius: sane(cells),
            pause_seconds: 1.0,
            home: None,
            last_seen: None,
            rng: Rng::new(0),
            goal: None,
            wait: 0,
            navigator,
        }
    }

    /// Resting about this many seconds at each place. The default is 1.
    pub fn pausing(self, seconds: f32) -> Self {
        Self { pause_seconds: sane(seconds), ..self }
    }

    fn rest(&mut self, seen: &Observation<'_>) {
        self.goal = None;
        self.wait = seen.rate.ticks(self.pause_seconds * self.rng.float(0.5..1.5));
    }

    fn settle_in(&mut self, me: Entity, here: Position, seen: &Observation<'_>) -> Position {
        let [x, y] = here.to_vec2().to_array().map(f32::to_bits);
        self.rng = Rng::new(Rng::new(me.to_bits().get()).bits() ^ (u64::from(x) << 32 | u64::from(y)));
        self.rest(seen);
        *self.home.insert(here)
    }

    /// A change of level is a new map and a new place at once.
    fn is_in_new_level(&mut self, here: Position, seen: &Observation<'_>) -> bool {
        let map = seen.resources.try_get::<TileMap>().map_or(0, |map| stamp_of(&map));
        let last = self.last_seen.replace((here, map));
        last.is_some_and(|(there, old_map)| old_map != map && (here - there).length() > LONGEST_STRIDE)
    }
}

impl Brain for Wander {
    fn think(&mut self, me: Entity, seen: &Observation<'_>) -> Input {
        let Ok(here) = seen.world.get::<&Body>(me).map(|body| body.center()) else { return Input::default() };
        if self.is_in_new_level(here, seen) {
            self.home = None;
        }
        let home = self.home.unwrap_or_else(|| self.settle_in(me, here, seen));
        self.wait = self.wait.saturating_sub(1);
        if self.goal.is_none() && self.wait == 0 {
            let places =
                self.navigator.surroundings(me, seen, &|place| (place - home).length() <= self.radius);
            let near_home: Vec<_> =
                places.into_iter().filter(|place| (*place - home).length() <= self.radius).collect();
            self.goal = Some(self.rng.pick(&near_home).copied().unwrap_or(home));
            self.wait = seen.rate.ticks(PATIENCE);
        }
        let Some(goal) = self.goal else { return self.navigator.stop(me, seen) };
        let input = self.navigator.go_to(goal, me, seen);
        if self.navigator.has_arrived() || self.navigator.has_no_way() || self.wait == 0 {
            self.rest(seen);
        }
        input
    }
}
