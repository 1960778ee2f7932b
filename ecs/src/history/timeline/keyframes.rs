use std::collections::VecDeque;

use crate::{Snapshot, TickRate};

/// A seek runs at most this share of a second again, unless the keyframes have been thinned.
const PER_SECOND: u32 = 4;

/// Snapshots in order of time, from which any tick between them is simulated again.
pub(super) struct Keyframes {
    snapshots: VecDeque<Snapshot>,
    bytes: usize,
    ticks_apart: u64,
}

impl Keyframes {
    pub(super) fn new(rate: TickRate) -> Self {
        Self { snapshots: VecDeque::new(), bytes: 0, ticks_apart: rate.hz().div_ceil(PER_SECOND).into() }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn ticks_apart(&self) -> u64 {
        self.ticks_apart
    }

    pub(super) fn is_empty(&self) -> bool {
        self.snapshots.is_empty()
    }

    pub(super) fn get(&self, index: usize) -> Option<&Snapshot> {
        self.snapshots.get(index)
    }

    pub(super) fn is_due(&self, tick: u64) -> bool {
        self.snapshots.back().is_none_or(|last| tick >= last.tick_count() + self.ticks_apart)
    }

    pub(super) fn latest_up_to(&self, tick: u64) -> Option<&Snapshot> {
        self.get(self.snapshots.partition_point(|snapshot| snapshot.tick_count() <= tick).checked_sub(1)?)
    }

    pub(super) fn push(&mut self, snapshot: Snapshot) {
        debug_assert!(self.snapshots.back().is_none_or(|last| last.steps < snapshot.steps));
        self.bytes += snapshot.bytes();
        self.snapshots.push_back(snapshot);
    }

    pub(super) fn drop_oldest(&mut self) {
        self.bytes -= self.snapshots.pop_front().map_or(0, |oldest| oldest.bytes());
    }

    pub(super) fn retain(&mut self, keep: impl FnMut(&Snapshot) -> bool) {
        self.snapshots.retain(keep);
        self.bytes = self.snapshots.iter().map(Snapshot::bytes).sum();
    }

    /// Fits a budget and still spans the whole time, by dropping every other one. The first always stays.
    pub(super) fn thin_to(&mut self, budget: usize) {
        while self.bytes > budget && self.snapshots.len() > 1 {
            let mut keep = false;
            self.retain(|_| {
                keep = !keep;
                keep
            });
            self.ticks_apart *= 2;
        }
    }
}
