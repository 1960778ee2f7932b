//! The footholds that the AI has found in a level, and the moves that join them.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, VecDeque},
};

use quadrille::prelude::*;

use super::rehearsal::{Outcome, Stance};

/// With this many, the chart is full. It bounds the cost of a search.
const MAX_FOOTHOLDS: usize = 2000;
/// The ticks that a detour may take to avoid losing a heart.
pub(super) const HURT_COST: u32 = 2000;

#[derive(Default)]
pub(super) struct Chart {
    by_cell: BTreeMap<[i32; 2], usize>,
    footholds: Vec<Foothold>,
    /// Nearest the hero first.
    unexplored: VecDeque<(usize, Stance)>,
}

#[derive(Default)]
pub(super) struct Foothold {
    /// The moves that end here: where from, and at what cost.
    ways_in: Vec<(usize, u32)>,
    /// The coins and doors that a move from here touches, and at what cost.
    pub(super) prizes: Vec<(Entity, u32)>,
    /// How often the hero has stood here since it last got what it wanted.
    pub(super) recent_visits: u32,
    pub(super) visited: bool,
}

impl Outcome {
    pub(super) fn cost(&self) -> u32 {
        self.ticks + HURT_COST * u32::from(self.hurt)
    }
}

impl Chart {
    pub(super) fn find(&self, stance: &Stance) -> Option<usize> {
        self.by_cell.get(&stance.body.position().cell().to_array()).copied()
    }

    /// The foothold of a stance, which is added if it is new and there is room.
    pub(super) fn note(&mut self, mut stance: Stance) -> Option<usize> {
        if self.find(&stance).is_none() && self.footholds.len() < MAX_FOOTHOLDS {
            self.by_cell.insert(stance.body.position().cell().into(), self.footholds.len());
            // What can be done from a standstill can be done however the hero arrives.
            stance.body.stop();
            stance.last_input = Input::default();
            self.unexplored.push_back((self.footholds.len(), stance));
            self.footholds.push(Foothold::default());
        }
        self.find(&stance)
    }

    pub(super) fn footholds(&mut self) -> &mut [Foothold] {
        &mut self.footholds
    }

    pub(super) fn is_complete(&self) -> bool {
        self.unexplored.is_empty()
    }

    /// Learns where the moves from one more foothold lead.
    pub(super) fn explore(&mut self, rehearse: impl FnOnce(Stance) -> Vec<Outcome>) {
        let Some((from, stance)) = self.unexplored.pop_front() else { return };
        for outcome in rehearse(stance) {
            self.footholds[from].prizes.extend(outcome.touched.iter().map(|prize| (*prize, outcome.cost())));
            let Some(to) = self.note(outcome.end).filter(|to| *to != from) else { continue };
            match self.footholds[to].ways_in.last_mut() {
                Some((last, cost)) if *last == from => *cost = outcome.cost().min(*cost),
                _ => self.footholds[to].ways_in.push((from, outcome.cost())),
            }
        }
    }

    /// For each foothold, the least cost of getting to one that `finish` gives a cost for, that cost included.
    pub(super) fn costs_to(&self, finish: impl Fn(&Foothold) -> Option<u32>) -> Vec<Option<u32>> {
        let ends = self.footholds.iter().enumerate();
        let mut queue: BinaryHeap<_> =
            ends.filter_map(|(at, end)| Some(Reverse((finish(end)?, at)))).collect();
        let mut costs = vec![None; self.footholds.len()];
        while let Some(Reverse((cost, at))) = queue.pop() {
            if costs[at].is_none() {
                costs[at] = Some(cost);
                let ways_in = self.footholds[at].ways_in.iter().filter(|(from, _)| costs[*from].is_none());
                queue.extend(ways_in.map(|(from, step)| Reverse((cost + step, *from))));
            }
        }
        costs
    }
}
