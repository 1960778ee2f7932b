//! The colliders on a path.

use std::cmp::Ordering;

use glam::I64Vec2;
use hecs::Entity;

use super::{
    path::{Contact, Obstacle, Path, Share},
    round,
};
use crate::{
    Bounds, CollisionLayers,
    queries::overlaps::{Entry, Index},
};

/// A long path is searched in pieces, each this many times as long as the boxes.
const PIECE: i64 = 4;

/// Which colliders count, and whether they are met as they made their last move or where it left them.
#[derive(Clone, Copy)]
pub(crate) struct Targets {
    pub(crate) layers: CollisionLayers,
    pub(crate) except: [Option<Entity>; 2],
    pub(crate) in_motion: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Met {
    pub(super) contact: Contact,
    pub(super) entity: Entity,
}

impl Met {
    /// Of two at the same moment, the one with the lower id is first.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        self.contact.compare(&other.contact).then(self.entity.id().cmp(&other.entity.id()))
    }
}

pub(super) fn first_entity(index: &Index, path: &Path, targets: Targets) -> Option<Met> {
    let mut first: Option<Met> = None;
    search(index, path, targets, |met| {
        if first.is_none_or(|first| met.compare(&first).is_lt()) {
            first = Some(met);
        }
        first.map(|first| first.contact.share)
    });
    first
}

/// Visits the colliders on a path in no useful order, some more than once. `visit` may answer with a share of the path
/// past which it wants no more.
#[inline]
pub(super) fn search(
    index: &Index,
    path: &Path,
    targets: Targets,
    mut visit: impl FnMut(Met) -> Option<Share>,
) {
    let mut wanted_until = None;
    let length = path.delta.abs().max_element();
    for group in index.groups_on(targets.layers) {
        let mut test = |entry: &Entry, wanted_until: &mut Option<Share>| {
            if let Some(contact) = contact_with(path, entry, group.is_round(), targets) {
                *wanted_until = visit(Met { contact, entity: entry.entity });
            }
        };
        // The index has each where its move ended. One more unit covers the rounding of the pieces.
        let margin = if targets.in_motion { group.moved + 1 } else { 1 };
        let grown = |area: Bounds| Bounds { min: area.min - margin, max: area.max + margin };
        let piece = PIECE * (group.size + margin + path.start.max - path.start.min).max_element();
        if length <= piece {
            index.search(group, grown(path.hull()), |entry| test(entry, &mut wanted_until));
            continue;
        }
        let all = index.entries_of(group);
        let pieces = length / piece + 1;
        let mut spent = 0;
        for at in 0..pieces {
            let from = Share(at, pieces);
            if wanted_until.is_some_and(|until| until.compare(from).is_lt()) {
                break;
            }
            let area = grown(path.hull_between(from.of(path.delta), Share(at + 1, pieces).of(path.delta)));
            spent += group.search_cost(area.max - area.min).map_or(all.len(), |cost| cost as usize);
            if spent >= all.len() {
                all.for_each(|entry| test(entry, &mut wanted_until));
                break;
            }
            index.search(group, area, |entry| test(entry, &mut wanted_until));
        }
    }
}

#[inline]
fn contact_with(path: &Path, entry: &Entry, round: bool, targets: Targets) -> Option<Contact> {
    let moved = if targets.in_motion { entry.moved.as_i64vec2() } else { I64Vec2::ZERO };
    let boxes = path.contact(Obstacle::collider(entry.bounds.offset(-moved), round, moved))?;
    if targets.except.contains(&Some(entry.entity)) {
        return None;
    }
    if round || path.round { round::refine(path, boxes) } else { Some(boxes) }
}
