//! Which pushers each member of a group has to meet in one row of squares.

use crate::lanes::{Lanes, MAX_LANES, Simd};

/// A run of pushers for each lane. They are met a *window* at a time: as many pushers as lanes can pick among.
pub(super) struct Runs<S: Simd> {
    start: Lanes<S>,
    end: Lanes<S>,
    last_end: u32,
    /// The window's first pusher.
    pub(super) window: u32,
    /// The most that any run has in the window.
    pub(super) longest: i32,
}

impl<S: Simd> Runs<S> {
    /// Each of the `members` gets three buckets, from the one that lies `ahead` of the first of `starts`.
    #[inline(always)]
    pub(super) fn new(starts: &[u32], ahead: Lanes<S>, furthest: u32, members: Lanes<S>) -> Self {
        let [start, end] = ends_of_runs(starts, ahead, furthest);
        let last_end = starts[furthest as usize + 3];
        let mut runs = Self { start, end: end & members, last_end, window: starts[0], longest: 0 };
        runs.measure();
        runs
    }

    /// Where each starts and ends, counted from the window's first pusher.
    #[inline(always)]
    pub(super) fn in_window(&self) -> [Lanes<S>; 2] {
        [(self.start - self.window).max(0), (self.end - self.window).min(S::WINDOW as u32)]
    }

    /// Returns whether any run gets that far.
    #[inline(always)]
    pub(super) fn move_to_next_window(&mut self) -> bool {
        self.window += S::WINDOW as u32;
        if self.window >= self.last_end {
            return false;
        }
        self.measure();
        true
    }

    #[inline(always)]
    fn measure(&mut self) {
        let [start, end] = self.in_window();
        self.longest = (end - start).greatest();
    }
}

/// The start of each bucket that lies `ahead` of the first, and of the third after it.
#[inline(always)]
fn ends_of_runs<S: Simd>(starts: &[u32], ahead: Lanes<S>, furthest: u32) -> [Lanes<S>; 2] {
    /// With the widest lanes, picking from so many windows is quicker than a load for each lane.
    const WINDOWS: usize = 3;
    let step = S::WINDOW - 3;
    if S::LANES < MAX_LANES || furthest as usize >= WINDOWS * step || starts.len() < WINDOWS * S::WINDOW {
        let [start, _, _, end] = ahead.load_from(starts);
        return [start, end];
    }
    let mut ends = [ahead.pick(starts), (ahead + 3).pick(starts)];
    if (furthest as usize) < step {
        return ends;
    }
    for first in (1..WINDOWS).map(|window| window * step) {
        let within = ahead - first as u32;
        ends[0] = within.choose(ends[0], within.pick(&starts[first..]));
        ends[1] = within.choose(ends[1], (within + 3).pick(&starts[first..]));
    }
    ends
}
