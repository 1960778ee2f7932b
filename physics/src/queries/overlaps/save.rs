//! [`Overlaps`] in a saved game: the colliders as the last update saw them. The index and the pairs follow from those.

use glam::IVec2;
use hecs::{Entity, World};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::{Collider, OverlapEnded, OverlapStarted, Overlaps, collider::Role};
use crate::{Body, Bounds, body::Extent};

/// Lists are kept by entity id, so a damaged one must not be taken at its word.
const MAX_ID: u32 = 1 << 24;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedOverlaps {
    groups: Vec<(Role, Vec<SavedCollider>)>,
    current: Vec<[Entity; 2]>,
    started: Vec<OverlapStarted>,
    ended: Vec<OverlapEnded>,
}

/// With how far it had moved.
#[derive(Serialize, Deserialize)]
struct SavedCollider(Entity, Bounds, IVec2);

impl Overlaps {
    pub(super) fn to_saved(&self) -> SavedOverlaps {
        let index = self.indexes.whole(&self.roster);
        let groups = index.groups.iter().map(|group| {
            let entries = index.entries_of(group);
            (
                group.role,
                entries.map(|entry| SavedCollider(entry.entity, entry.bounds, entry.moved)).collect(),
            )
        });
        SavedOverlaps {
            groups: groups.collect(),
            current: self.changes.current.clone(),
            started: self.changes.started.clone(),
            ended: self.changes.ended.clone(),
        }
    }
}

fn body_with(bounds: Bounds, moved: IVec2) -> Body {
    let mut body = Body::at(bounds.min());
    // An extent counts 64 units as one, above a pivot of 0.
    let longest = (Body::MAX_SIZE as i64) << 16;
    body.0.extent = (bounds.max - bounds.min)
        .to_array()
        .map(|units| Extent(((units >> 6).clamp(1, longest) as u32) << 8));
    body.0.moved = moved.into();
    body
}

impl<'de> Deserialize<'de> for Overlaps {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = SavedOverlaps::deserialize(deserializer)?;
        // The index is built from a world of stand-ins, whose ids count up from 0.
        let mut stand_ins = World::new();
        let mut entities = Vec::new();
        for (role, colliders) in saved.groups {
            for SavedCollider(entity, bounds, moved) in colliders {
                let mut collider = Collider::on(role.layers);
                collider.role = role;
                stand_ins.spawn((body_with(bounds, moved), collider));
                entities.push(entity);
            }
        }
        let mut ids: Vec<_> = entities.iter().map(|entity| entity.id()).collect();
        ids.sort_unstable();
        if ids.last() >= Some(&MAX_ID) || ids.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(D::Error::custom("its entities are not valid"));
        }
        let mut overlaps = Self::default();
        overlaps.roster.gather(&stand_ins);
        for record in &mut overlaps.roster.records {
            record.entity = entities[record.entity.id() as usize];
        }
        overlaps.indexes.rebuild(&overlaps.roster, std::iter::empty());
        overlaps.pair_up();
        overlaps.changes.current = saved.current;
        overlaps.changes.started = saved.started;
        overlaps.changes.ended = saved.ended;
        Ok(overlaps)
    }
}
