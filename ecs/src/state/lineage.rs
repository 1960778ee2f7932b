//! Telling a snapshot of a game's own past from one of an undone future or of another game.
//!
//! Two futures hand the same handles to different entities, so only in its own past does a handle mean the same one.
//!
//! ```text
//! branch 0  --a--b--c       After a restore to b, the snapshots a, b and d are the past, and c is not.
//! branch 1       `--d--now
//! ```

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicU64, Ordering},
};

/// Netplay forks with every rollback. A snapshot from before this many counts as foreign.
const MAX_FORKS: usize = 1024;

fn next_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Names a stretch of play between two jumps back. No two in a process are equal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Branch(u64);

impl Branch {
    pub(crate) fn new() -> Self {
        Self(next_number())
    }
}

/// When a snapshot was taken.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    branch: Branch,
    /// Grows with time.
    order: u64,
}

pub(crate) struct Lineage {
    branch: Branch,
    /// Where each earlier branch was left, oldest first.
    forks: VecDeque<Moment>,
}

impl Default for Lineage {
    fn default() -> Self {
        Self { branch: Branch::new(), forks: VecDeque::new() }
    }
}

impl Lineage {
    pub(crate) fn now(&self) -> Moment {
        Moment { branch: self.branch, order: next_number() }
    }

    /// Starts a branch at a moment, and returns whether that was in the past.
    pub(crate) fn fork_at(&mut self, moment: Moment) -> bool {
        self.forks.push_back(self.now());
        let same_branch = self.forks.iter().rposition(|fork| fork.branch == moment.branch);
        let is_past = same_branch.is_some_and(|index| moment.order <= self.forks[index].order);
        self.forks.truncate(same_branch.unwrap_or(0));
        self.forks.push_back(moment);
        if self.forks.len() > MAX_FORKS {
            self.forks.pop_front();
        }
        self.branch = Branch::new();
        is_past
    }
}
