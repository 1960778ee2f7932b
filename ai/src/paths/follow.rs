//! Walking a path.

use glam::Vec2;
use quadrille_ecs::Input;
use quadrille_physics::{Body, Position, Ray, TopDown};
use serde::{Deserialize, Serialize};

use super::PathFinder;
use crate::{
    navigator::{Outlook, Replanning, Travel},
    steering::approach_speed,
};

/// A search of more places than this for each tick of the usual wait makes the wait longer.
const PLACES_A_TICK: u32 = 128;
/// These are in cells.
const ARRIVED_WITHIN: f32 = 0.1;
const TURNS_WITHIN: f32 = 0.15;
const MISSES_WITHIN: f32 = 0.5;
const LEAST_PROGRESS: f32 = 0.02;
const LOST_BEYOND: f32 = 1.0;
/// It plans again after making no progress for this many seconds.
const PATIENCE: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PathFollower {
    replanning: Replanning,
    /// The next is last.
    ahead: Vec<Position>,
    reaches_goal: bool,
    /// How near it has been to the next point, and the ticks since it got nearer.
    nearest: Option<f32>,
    stalled: u32,
}

impl PathFollower {
    pub(crate) fn ahead(&self) -> impl Iterator<Item = Position> {
        self.ahead.iter().rev().copied()
    }

    pub(crate) fn follow(
        &mut self,
        body: &Body,
        legs: &TopDown,
        goal: Position,
        outlook: &Outlook<'_>,
    ) -> (Input, Travel) {
        self.replanning.count_tick();
        if self.replanning.is_due(goal, outlook) {
            self.plan(body, goal, outlook);
        }
        while self.is_at_corner(body, legs, outlook.dt) {
            self.ahead.pop();
            self.nearest = None;
        }
        let travel = match (self.replanning.is_for(goal), self.reaches_goal) {
            (false, _) => Travel::Planning,
            (true, true) => Travel::Underway,
            (true, false) => Travel::NoWay,
        };
        let Some(next) = self.ahead().next() else { return (Input::default(), travel) };
        let is_last = self.ahead.len() == 1;
        let mut way = next - body.center();
        // Between plans it keeps up with a goal that moves, unless that could lead it onto a dear tile.
        if is_last && self.reaches_goal && outlook.costs.is_empty() {
            way += self.replanning.goal_shift(goal).unwrap_or_default();
        }
        if is_last && way.length() < ARRIVED_WITHIN {
            return (Input::default(), if travel == Travel::Underway { Travel::Arrived } else { travel });
        }
        self.watch_progress(way.length(), outlook);
        let onward = self.ahead().nth(1).map(|after| after - next);
        (Input::default().with_stick(stick_for(way, onward, legs, outlook.dt)), travel)
    }

    /// Whether it has reached the next point, or only just missed it, and that is not the last.
    fn is_at_corner(&self, body: &Body, legs: &TopDown, dt: f32) -> bool {
        let [.., after, next] = self.ahead[..] else { return false };
        let way = next - body.center();
        let has_passed = way.dot(body.speed()) < 0.0 && way.dot(after - next) < 0.0;
        way.length() < if has_passed { MISSES_WITHIN } else { TURNS_WITHIN }.max(legs.run_speed() * dt)
    }

    fn plan(&mut self, body: &Body, goal: Position, outlook: &Outlook<'_>) {
        let Outlook { map, costs, .. } = *outlook;
        let is_in_plain_sight = || Ray::sweeping(body.bounds(), goal - body.center()).hit_tile(map).is_none();
        let mut work = 0;
        self.ahead.clear();
        self.nearest = None;
        self.reaches_goal = false;
        if !body.is_ghost() && !map.fits(body.bounds()) {
            // It is in a wall. The mover frees it if it can.
        } else if body.is_ghost() || costs.is_empty() && is_in_plain_sight() {
            self.ahead.push(goal);
            self.reaches_goal = true;
        } else if let Some(found) =
            PathFinder::with_costs(body.size(), costs.clone()).approach(map, body.center(), goal)
        {
            self.ahead.extend(found.path.points.iter().rev());
            self.reaches_goal = found.reaches_goal;
            work = found.places_searched;
        }
        self.replanning.note_plan(goal, self.reaches_goal, work / PLACES_A_TICK, outlook);
    }

    fn watch_progress(&mut self, distance: f32, outlook: &Outlook<'_>) {
        let nearest = self.nearest.unwrap_or(f32::MAX);
        if distance < nearest - LEAST_PROGRESS {
            self.nearest = Some(distance);
            self.stalled = 0;
        }
        self.stalled = self.stalled.saturating_add(1);
        if distance > nearest + LOST_BEYOND || self.stalled > outlook.rate.ticks(PATIENCE) {
            self.replanning.note_lost();
        }
    }
}

/// Slow enough to stop at the end, or to turn `onward` without swinging wide.
fn stick_for(way: Vec2, onward: Option<Vec2>, legs: &TopDown, dt: f32) -> Vec2 {
    let heading = way.normalize_or_zero();
    // Only the speed across the next line must be lost, and that goes with the sine of the turn.
    let spare_cells = onward.map_or(0.0, |onward| {
        let cosine = heading.dot(onward.normalize_or_zero()).clamp(0.0, 0.99);
        TURNS_WITHIN / (1.0 - cosine * cosine) - TURNS_WITHIN
    });
    let change = legs.run_speed() * dt / legs.run_up_seconds();
    heading * (approach_speed(way.length() + spare_cells, change, dt) / legs.run_speed()).min(1.0)
}
