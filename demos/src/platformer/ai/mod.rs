//! An AI that plays by the same stick and button as a person, and knows no level in advance.
//!
//! It charts the level by rehearsing moves in a private game, a foothold a tick. Whenever a move ends it rehearses
//! them all again from where it really is, beetles included, and takes the one that leaves the least way to go.

mod chart;
mod moves;
mod rehearsal;

use quadrille::{Platformer, prelude::*};

use self::{
    chart::{Chart, HURT_COST},
    moves::Move,
    rehearsal::{Outcome, Rehearsal, Stance},
};
use super::{
    Progress,
    cast::{Coin, Door, Hero},
};

/// These costs are in ticks. Each return to a foothold makes it dearer, which breaks any loop.
const REVISIT_COST: u32 = 6;
const CLOSE_CALL_COST: u32 = 60;
const DEAD_END_COST: u32 = 10 * HURT_COST;

/// The [`InputSource`] that heads for the nearest coin, then for the door, and with neither in reach explores.
///
/// A tick costs it at most two rehearsals of 28 moves and three searches of 2,000 footholds, on any level.
#[derive(Default)]
pub struct Ai {
    rehearsal: Rehearsal,
    chart: Chart,
    doing: Option<Move>,
    /// The game as the last tick saw it.
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    Coins,
    Door,
    /// Somewhere that it has not stood yet.
    Explore,
}

impl Aim {
    fn wants(self, prize: Entity, seen: &Observation<'_>) -> bool {
        match self {
            Self::Coins => seen.world.get::<&Coin>(prize).is_ok(),
            Self::Door => seen.world.get::<&Door>(prize).is_ok(),
            Self::Explore => false,
        }
    }
}

impl InputSource for Ai {
    fn poll(&mut self, seen: &Observation<'_>) -> Input {
        let mut heroes = seen.world.query::<(&Body, &Platformer, &Controller)>().with::<&Hero>();
        let Some((&body, &legs, pad)) = heroes.iter().next() else { return Input::default() };
        let hero = Stance { body, legs, last_input: pad.input() };
        self.notice(*seen.resources.get());
        if self.progress.ending.is_some() {
            return Input::default();
        }
        self.doing.take_if(|doing| doing.is_over(&body, &legs));
        if self.doing.is_none() {
            self.doing = self.choose(hero, seen);
        }
        self.chart.explore(|stance| self.rehearsal.among_tiles(stance, seen));
        self.doing.as_mut().map(|doing| doing.input(&body)).unwrap_or_default()
    }
}

impl Ai {
    fn notice(&mut self, now: Progress) {
        let before = std::mem::replace(&mut self.progress, now);
        // Fewer coins than before means a rewind.
        if now.starts != before.starts || now.coins < before.coins {
            (self.chart, self.doing) = Default::default();
        } else if now.coins > before.coins {
            self.chart.footholds().iter_mut().for_each(|foothold| foothold.recent_visits = 0);
        }
    }

    fn choose(&mut self, hero: Stance, seen: &Observation<'_>) -> Option<Move> {
        let here = self.chart.note(hero).or_else(|| {
            // It has walked off a full chart.
            self.chart = Chart::default();
            self.chart.note(hero)
        })?;
        let foothold = &mut self.chart.footholds()[here];
        (foothold.visited, foothold.recent_visits) = (true, foothold.recent_visits + 1);
        let (aim, to_go) = self.aim_from(here, seen);
        let outcomes = self.rehearsal.live(hero, seen);
        let cost = |outcome: &Outcome| {
            let end = self.chart.find(&outcome.end);
            let touches = |aim: Aim| outcome.touched.iter().any(|prize| aim.wants(*prize, seen));
            let rest = end.and_then(|end| to_go[end]).unwrap_or(DEAD_END_COST);
            let revisits = end.map_or(0, |end| self.chart.footholds()[end].recent_visits);
            outcome.cost()
                + if touches(aim) { 0 } else { rest + REVISIT_COST * revisits }
                + CLOSE_CALL_COST * u32::from(outcome.ends_by_a_beetle)
                + HURT_COST * u32::from(aim != Aim::Door && touches(Aim::Door))
        };
        let costs: Vec<_> = outcomes.iter().map(cost).collect();
        outcomes.iter().zip(costs).min_by_key(|(_, cost)| *cost).map(|(outcome, _)| outcome.tried)
    }

    /// The first aim that is within reach, and the cost of meeting it from each foothold.
    fn aim_from(&mut self, here: usize, seen: &Observation<'_>) -> (Aim, Vec<Option<u32>>) {
        // Until the chart is complete, there may be coins that it has yet to find a way to.
        let aims = [Aim::Coins, Aim::Door].into_iter().take(1 + usize::from(self.chart.is_complete()));
        for aim in aims {
            let to_go = self.chart.costs_to(|foothold| {
                foothold
                    .prizes
                    .iter()
                    .filter(|(prize, _)| aim.wants(*prize, seen))
                    .map(|(_, cost)| *cost)
                    .min()
            });
            if to_go[here].is_some() {
                return (aim, to_go);
            }
        }
        let to_go = self.chart.costs_to(|foothold| (!foothold.visited).then_some(0));
        if to_go[here].is_none() {
            for foothold in self.chart.footholds() {
                (foothold.visited, foothold.recent_visits) = (false, 0);
            }
        }
        (Aim::Explore, to_go)
    }
}
