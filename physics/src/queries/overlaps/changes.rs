//! Noticing which overlaps have started and ended.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{candidates::Pair, index::Index, pairs::Pairs};
use crate::buckets::Scratch;

/// The event of a collider [with events](crate::Collider::with_events) starting to overlap one that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OverlapStarted {
    /// The one with events. If both have them, each gets its own.
    pub entity: Entity,
    /// What it met.
    pub other: Entity,
}

/// The event that follows each [`OverlapStarted`] once, when the two part or either is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OverlapEnded {
    /// The one with events.
    pub entity: Entity,
    /// What it had met.
    pub other: Entity,
}

#[derive(Default)]
pub(super) struct Changes {
    /// Each collider with events beside each that it meets, by id.
    pub(super) current: Vec<[Entity; 2]>,
    pub(super) started: Vec<OverlapStarted>,
    pub(super) ended: Vec<OverlapEnded>,
    previous: Scratch<Vec<[Entity; 2]>>,
}

crate::buckets::clone_by_field!(Changes { current, started, ended, previous });

impl Changes {
    pub(super) fn update(&mut self, index: &Index, pairs: &Pairs) {
        let Self { current, started, ended, previous: Scratch(previous) } = self;
        std::mem::swap(current, previous);
        current.clear();
        if index.groups.iter().any(|group| group.role.sends_events) {
            for members in pairs.all().iter().map(|pair| pairs.members(*pair)) {
                let roles = members.map(|member| index.groups[member.group as usize].role);
                for (own, other) in [(0, 1), (1, 0)] {
                    if roles[own].sends_events && roles[own].mask.intersects(roles[other].layers) {
                        current.push([members[own].entity, members[other].entity]);
                    }
                }
            }
            current.sort_unstable_by_key(|pair| order(*pair));
        }
        started.clear();
        started.extend(missing(current, previous).map(|[entity, other]| OverlapStarted { entity, other }));
        ended.clear();
        ended.extend(missing(previous, current).map(|[entity, other]| OverlapEnded { entity, other }));
    }
}

fn order([first, second]: [Entity; 2]) -> Pair {
    Pair::new(first.id(), second.id())
}

/// Those of one sorted list that another lacks. Whole handles are compared, as an id may have been reused.
fn missing(these: &[[Entity; 2]], from: &[[Entity; 2]]) -> impl Iterator<Item = [Entity; 2]> {
    let mut from = from.iter().peekable();
    these.iter().copied().filter(move |pair| {
        while from.next_if(|other| order(**other) < order(*pair)).is_some() {}
        from.peek() != Some(&pair)
    })
}
