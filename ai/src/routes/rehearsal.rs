//! Playing a move through on a copy of the body.

use quadrille_physics::{Position, navigation::Understudy};

use super::{
    course::{Course, Foothold, Hold},
    moves::{Attempt, Stage, line_up},
};
use crate::costs::WALL;

/// A body that cannot stop within this many seconds of landing has not landed.
const MAX_SECONDS_TO_STOP: f32 = 4.0;
/// One that needs less than this many cells to stop counts as stopped.
const SKID: f32 = 0.04;

/// Where a move ends.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub(super) foothold: Foothold,
    pub(super) stance: Position,
    /// The cost of its tiles, on average over its ticks.
    pub(super) mean_cost: f32,
}

/// Refuses a move that enters a forbidden tile. One that starts in them may go on until it is out.
struct Toll {
    sum: u32,
    ticks: u32,
    was_clear: bool,
}

impl Toll {
    fn pay(&mut self, me: &Understudy, course: &Course<'_>) -> Option<()> {
        let cost = course.cost_at(me.body.bounds());
        if cost == WALL && self.was_clear {
            return None;
        }
        self.was_clear = cost != WALL;
        self.sum += u32::from(if cost == WALL { u8::MAX } else { cost });
        self.ticks += 1;
        Some(())
    }
}

impl Course<'_> {
    /// Plays the rest of an attempt. `None` unless it comes to a foothold, and can stop there.
    pub(super) fn rehearse(&self, mut me: Understudy, attempt: &mut Attempt) -> Option<Landing> {
        let mut toll = Toll { sum: 0, ticks: 0, was_clear: self.cost_at(me.body.bounds()) != WALL };
        let foothold = loop {
            let input = attempt.input(&me, self);
            self.step(&mut me, input);
            toll.pay(&me, self)?;
            match attempt.stage(&me, self) {
                Stage::Underway => {}
                Stage::Landed(foothold) => break foothold,
                Stage::Failed => return None,
            }
        };
        let landing = Landing {
            foothold,
            stance: self.stance(foothold)?,
            mean_cost: toll.sum as f32 / toll.ticks as f32,
        };
        if foothold.hold == Hold::Ground {
            self.stop_at(me, landing, &mut toll)?;
        }
        Some(landing)
    }

    /// Where the feet are after each tick of the rest of an attempt.
    pub(super) fn trace(&self, mut me: Understudy, mut attempt: Attempt) -> impl Iterator<Item = Position> {
        std::iter::from_fn(move || {
            let input = attempt.input(&me, self);
            self.step(&mut me, input);
            matches!(attempt.stage(&me, self), Stage::Underway).then(|| me.body.position())
        })
    }

    fn stop_at(&self, mut me: Understudy, landing: Landing, toll: &mut Toll) -> Option<()> {
        for _ in 0..self.rate.ticks(MAX_SECONDS_TO_STOP) {
            let speed = me.body.velocity().x + self.surfaces.drift(&me.body, self.map).x;
            let braking = me.speed_change(self.map, self.surfaces, self.rate) / self.rate.dt();
            let is_dashing = me.abilities.is_some_and(|abilities| abilities.is_dashing());
            let is_near = (landing.stance - me.body.position()).x.abs() < 0.25;
            if is_near && !is_dashing && speed * speed <= 2.0 * braking * SKID {
                return Some(());
            }
            let input = line_up(&me, Hold::Ground, landing.stance, self);
            self.step(&mut me, input);
            toll.pay(&me, self)?;
            if !me.body.on_ground() || me.body.on_wall().is_some() && !is_near {
                return None;
            }
        }
        None
    }
}
