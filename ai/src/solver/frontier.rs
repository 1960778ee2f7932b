//! The states that wait for their turn, and the order of their turns.

use std::{cmp::Ordering, collections::BinaryHeap, sync::Arc};

use quadrille_ecs::Snapshot;

use super::{expand::Hold, traits::Topic};

/// A state that has not been expanded: `hold`, from `parent`.
pub(super) struct Waiting {
    /// Its place among all the states, in the order that they were found.
    pub(super) number: u32,
    pub(super) parent: Arc<Snapshot>,
    pub(super) hold: Hold,
    pub(super) estimate: f32,
}

impl Waiting {
    fn tick_count(&self) -> u64 {
        self.parent.tick_count() + u64::from(self.hold.ticks)
    }
}

/// The greatest goes first. No two are equal, so the order is the same in every run.
impl Ord for Waiting {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_estimate = other.estimate.total_cmp(&self.estimate);
        by_estimate.then_with(|| (other.tick_count(), other.number).cmp(&(self.tick_count(), self.number)))
    }
}

impl PartialOrd for Waiting {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Waiting {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Waiting {}

#[derive(Default)]
pub(super) struct Frontier {
    /// By the first topic in which each was new.
    queues: [BinaryHeap<Waiting>; Topic::COUNT],
    turn: usize,
}

impl Frontier {
    pub(super) fn push(&mut self, topic: Topic, state: Waiting) {
        self.queues[topic as usize].push(state);
    }

    pub(super) fn len(&self) -> usize {
        self.queues.iter().map(BinaryHeap::len).sum()
    }

    /// Takes up to `count` states. New places come first. When there are none the other topics take turns, as any of
    /// them may be what the level needs.
    pub(super) fn take(&mut self, count: usize) -> Vec<Waiting> {
        let [places, others @ ..] = &mut self.queues;
        if !places.is_empty() {
            return std::iter::from_fn(|| places.pop()).take(count).collect();
        }
        let next = || {
            (0..others.len()).find_map(|_| {
                self.turn = (self.turn + 1) % others.len();
                others[self.turn].pop()
            })
        };
        std::iter::from_fn(next).take(count).collect()
    }
}
