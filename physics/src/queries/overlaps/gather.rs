//! Reading every collider out of the world, in runs of those that are alike.

use glam::IVec2;
use hecs::{Batch, Entity, With, World};
use quadrille_ecs::{
    cache::prefetch_past,
    threads::{BATCH, share},
};

use super::{
    Collider, Outline,
    collider::Role,
    index::ORDINARY_MOVE,
    roster::{Record, Roster, Run},
};
use crate::Body;

type Entities = With<Entity, (&'static Body, &'static Collider)>;

/// The [`move_bits`] of a move that is longer than an ordinary one, or forward and just as long.
const FAST: u64 = (-2 * ORDINARY_MOVE) as u32 as u64 * (1 << 32 | 1);

impl Roster {
    /// Lists every collider, in the order of a query.
    pub(super) fn gather(&mut self, world: &World) {
        let mut query = world.query::<Entities>();
        self.records.resize(query.iter().len(), Record::NOBODY);
        self.pieces.iter_mut().for_each(Vec::clear);
        // hecs cuts each archetype into batches by itself.
        let mut entities = query.iter_batched(BATCH as u32);
        let mut unfilled = &mut self.records[..];
        let mut first_piece = 0;
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let Some(colliders) = archetype.get::<&Collider>() else { continue };
            let Some(bodies) = archetype.get::<&Body>() else { continue };
            let records = unfilled.split_off_mut(..bodies.len()).unwrap_or_default().chunks_mut(BATCH);
            let end_piece = first_piece + records.len();
            self.pieces.resize_with(end_piece.max(self.pieces.len()), Vec::new);
            let pieces = bodies
                .chunks(BATCH)
                .zip(colliders.chunks(BATCH))
                .zip(records)
                .zip(&mut self.pieces[first_piece..]);
            share(
                bodies.len(),
                pieces.zip(&mut entities),
                |((((bodies, colliders), records), runs), entities)| {
                    gather_piece(bodies, colliders, entities, records, runs);
                },
            );
            first_piece = end_piece;
        }
        self.count_roles();
    }
}

/// A short loop for each column is quicker than one for all, which runs out of registers.
#[inline(never)]
fn gather_piece(
    bodies: &[Body],
    colliders: &[Collider],
    entities: Batch<'_, Entities>,
    records: &mut [Record],
    runs: &mut Vec<Run>,
) {
    let mut row = 0;
    while let Some(Collider { role, .. }) = colliders.get(row) {
        let is_alike = |collider: &&Collider| collider.role == *role;
        let end = row + colliders[row..].iter().take_while(is_alike).count();
        while row < end {
            row += runs.push_mut(gather_run(*role, &bodies[row..end], &mut records[row..])).len as usize;
        }
    }
    records.iter_mut().zip(entities).for_each(|(record, entity)| record.entity = entity);
}

/// Fills in the places and moves of the first body and of those like it that follow.
#[inline(always)]
fn gather_run(role: Role, bodies: &[Body], records: &mut [Record]) -> Run {
    let leader = &bodies[0];
    let extent = extent_of(leader);
    let outline = Outline::within(leader.bounds(), role.round).bounds.offset(-leader.position().units());
    let mut len = 0;
    let mut moves = 0;
    for (body, record) in bodies.iter().zip(records) {
        prefetch_past(body);
        prefetch_past(record);
        record.position = body.position();
        record.moved = IVec2::from(body.0.moved);
        if extent_of(body) != extent || move_bits(body) & FAST != 0 {
            break;
        }
        moves |= move_bits(body);
        len += 1;
    }
    if len == 0 {
        let [x, y] = leader.0.moved.map(i32::unsigned_abs);
        return Run { role, outline, furthest: x.max(y), len: 1 };
    }
    Run { role, outline, furthest: 1 << (moves as u32 | (moves >> 32) as u32 | 1).ilog2(), len }
}

#[inline(always)]
fn extent_of(body: &Body) -> u64 {
    bytemuck::cast(body.0.extent)
}

/// In each half, the highest bit is a power of two that the move along one axis does not exceed: the first bit that
/// differs from the sign, doubled. Unlike lengths, these are joined by one `|`.
#[inline(always)]
fn move_bits(body: &Body) -> u64 {
    let moved: u64 = bytemuck::cast(body.0.moved);
    moved ^ moved << 1
}
