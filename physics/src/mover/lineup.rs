//! A small index of boxes, for crates and rafts.

use crate::Bounds;

/// Boxes sorted by their left sides.
#[derive(Clone, Debug)]
pub(super) struct Lineup<T> {
    pub(super) entries: Vec<(Bounds, T)>,
    /// In units.
    widest: i64,
}

impl<T> Default for Lineup<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), widest: 0 }
    }
}

impl<T> Lineup<T> {
    /// Of boxes in one column, the one with the lower `rank` comes first. No two may share a rank.
    pub(super) fn fill(&mut self, entries: impl IntoIterator<Item = (Bounds, T)>, rank: impl Fn(&T) -> u32) {
        self.entries.clear();
        self.entries.extend(entries);
        self.entries.sort_unstable_by_key(|(bounds, item)| (bounds.min.x, rank(item)));
        self.widest = self.entries.iter().map(|(bounds, _)| bounds.max.x - bounds.min.x).max().unwrap_or(0);
    }

    /// Those that overlap or touch `region`.
    pub(super) fn touching(&self, region: Bounds) -> impl Iterator<Item = &(Bounds, T)> {
        let first = self.entries.partition_point(|(bounds, _)| bounds.min.x < region.min.x - self.widest);
        let in_reach =
            self.entries[first..].iter().take_while(move |(bounds, _)| bounds.min.x <= region.max.x);
        in_reach.filter(move |(bounds, _)| {
            bounds.min.cmple(region.max).all() && bounds.max.cmpge(region.min).all()
        })
    }
}
