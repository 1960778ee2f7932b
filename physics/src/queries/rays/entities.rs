//! The first collider on a path.

use glam::I64Vec2;
use hecs::Entity;

use super::path::{Contact, Obstacle, Path, Share};
use crate::{
    Bounds, CollisionLayers,
    queries::overlaps::{Entry, Index},
};

/// A long path is searched in pieces, each this many times as long as the boxes.
const PIECE: i64 = 4;

/// Which colliders count, and whether they are met as they made their last move or where it left them.
#[derive(Clone, Copy)]
pub(super) struct Targets {
    pub(super) layers: CollisionLayers,
    pub(super) except: [Option<Entity>; 2],
    pub(super) in_motion: bool,
}

/// Of two at the same moment, the one with the lower id.
pub(super) fn first_entity(index: &Index, path: &Path, targets: Targets) -> Option<(Contact, Entity)> {
    let mut best: Option<(Contact, Entity)> = None;
    let test = |best: &mut Option<(Contact, Entity)>, entry: &Entry| {
        let moved = if targets.in_motion { entry.moved.as_i64vec2() } else { I64Vec2::ZERO };
        let mut obstacle = Obstacle::block(entry.bounds.offset(-moved));
        obstacle.moved = moved;
        let Some(contact) = path.contact(obstacle) else { return };
        let is_first = best.is_none_or(|(first, entity)| {
            contact.compare(&first).then(entry.entity.id().cmp(&entity.id())).is_lt()
        });
        if is_first && !targets.except.contains(&Some(entry.entity)) {
            *best = Some((contact, entry.entity));
        }
    };
    let length = path.delta.abs().max_element();
    for group in index.groups_on(targets.layers) {
        // The index has each where its move ended. One more unit covers the rounding of the pieces.
        let margin = if targets.in_motion { group.moved + 1 } else { 1 };
        let grown = |area: Bounds| Bounds { min: area.min - margin, max: area.max + margin };
        let piece = PIECE * (group.size + margin + path.start.max - path.start.min).max_element();
        if length <= piece {
            index.search(group, grown(path.hull()), |entry| test(&mut best, entry));
            continue;
        }
        let (all, pieces, mut spent) = (index.entries_of(group), length / piece + 1, 0);
        for at in 0..pieces {
            let (from, to) = (Share(at, pieces), Share(at + 1, pieces));
            if best.is_some_and(|(contact, _)| contact.share.compare(from).is_lt()) {
                break;
            }
            let area = grown(path.hull_between(from.of(path.delta), to.of(path.delta)));
            spent += group.search_cost(area.max - area.min).map_or(all.len(), |cost| cost as usize);
            if spent >= all.len() {
                all.iter().for_each(|entry| test(&mut best, entry));
                break;
            }
            index.search(group, area, |entry| test(&mut best, entry));
        }
    }
    best
}
