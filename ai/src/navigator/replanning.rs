//! When to plan again.

use glam::Vec2;
use quadrille_physics::Position;
use serde::{Deserialize, Serialize};

use super::Outlook;
use crate::costs::stamp_of;

/// The least seconds between two plans for much the same goal.
const INTERVAL: f32 = 0.2;
/// The seconds until it looks again for a way that was not there, as the entity itself may have changed.
const RETRY: f32 = 2.0;
/// The plans of many entities are spread over this many ticks.
const TURNS: u32 = 8;
/// A goal that has moved this many cells is worth a new plan, and one that has moved the next many is another goal.
const GOAL_MOVED: f32 = 0.25;
const OTHER_GOAL: f32 = 3.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Replanning {
    last: Option<Plan>,
    /// The ticks since then, or since the start.
    age: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Plan {
    goal: Position,
    map: u64,
    reaches_goal: bool,
    is_lost: bool,
    /// The ticks until another is allowed.
    rest: u32,
}

impl Replanning {
    pub(crate) fn count_tick(&mut self) {
        // It stops counting once nothing waits on it, so that an entity at rest stays in one state.
        let is_waiting = self.last.is_none_or(|plan| !plan.reaches_goal || self.age < plan.rest);
        self.age = self.age.saturating_add(is_waiting.into());
    }

    pub(crate) fn has_planned(&self) -> bool {
        self.last.is_some()
    }

    /// How far the goal has moved since the last plan; `None` if that was for another.
    pub(crate) fn goal_shift(&self, goal: Position) -> Option<Vec2> {
        Some(goal - self.last?.goal).filter(|shift| shift.length() < OTHER_GOAL)
    }

    /// Whether the last plan was for this very goal, give or take a little.
    pub(crate) fn is_for(&self, goal: Position) -> bool {
        self.goal_shift(goal).is_some_and(|shift| shift.length() <= GOAL_MOVED)
    }

    pub(crate) fn is_due(&self, goal: Position, outlook: &Outlook<'_>) -> bool {
        let Some(plan) = self.last else { return self.age > outlook.turn % TURNS };
        let is_stale = || {
            plan.is_lost
                || !self.is_for(goal)
                || plan.map != stamp_of(outlook.map)
                || !plan.reaches_goal && self.age >= plan.rest.saturating_add(outlook.rate.ticks(RETRY))
        };
        self.goal_shift(goal).is_none() || self.age >= plan.rest && is_stale()
    }

    /// A plan that took much work is kept for `extra_ticks` more.
    pub(crate) fn note_plan(
        &mut self,
        goal: Position,
        reaches_goal: bool,
        extra_ticks: u32,
        outlook: &Outlook<'_>,
    ) {
        let rest =
            outlook.rate.ticks(INTERVAL) + outlook.turn % TURNS + extra_ticks.min(outlook.rate.ticks(RETRY));
        self.last = Some(Plan { goal, map: stamp_of(outlook.map), reaches_goal, is_lost: false, rest });
        self.age = 0;
    }

    pub(crate) fn note_lost(&mut self) {
        if let Some(plan) = &mut self.last {
            plan.is_lost = true;
        }
    }
}
