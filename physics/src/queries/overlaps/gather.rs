//! Reading every collider out of the world, in runs of those that are alike.

use hecs::{Batch, Entity, With, World};
use quadrille_ecs::{
    cache::prefetch_past,
    threads::{BATCH, share},
};
use wide::u64x2;

use super::{
    Collider, Outline,
    collider::Role,
    index::ORDINARY_MOVE,
    roster::{Record, Roster, Run},
};
use crate::{Body, Bounds};

type Entities = With<Entity, (&'static Body, &'static Collider)>;

/// The [`move_bits`] of a move that is longer than an ordinary one, or forward and just as long.
const FAST: u64 = (-2 * ORDINARY_MOVE) as u32 as u64 * (1 << 32 | 1);

/// No run is longer. So few are still in the cache if they turn out unlike, and have to be read again.
const BLOCK: usize = 256;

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

#[inline(never)]
fn gather_piece(
    bodies: &[Body],
    colliders: &[Collider],
    mut entities: Batch<'_, Entities>,
    records: &mut [Record],
    runs: &mut Vec<Run>,
) {
    let blocks = bodies.chunks(BLOCK).zip(colliders.chunks(BLOCK)).zip(records.chunks_mut(BLOCK));
    for ((bodies, colliders), records) in blocks {
        match fill_records(bodies, colliders, &mut entities, records) {
            Some(moves) => runs.push(Run::alike(colliders[0].role, &bodies[0], bodies.len(), moves)),
            None => find_runs(bodies, colliders, runs),
        }
    }
}

/// Returns their [`move_bits`], joined, if all are alike and none is fast.
///
/// One loop reads every column, so that their waits for memory overlap.
#[inline(never)]
fn fill_records(
    bodies: &[Body],
    colliders: &[Collider],
    entities: &mut Batch<'_, Entities>,
    records: &mut [Record],
) -> Option<u64> {
    let extent = extent_of(&bodies[0]);
    let role = u64x2::from_array(colliders[0].role.bits());
    let mut other_extents = 0;
    let mut other_roles = u64x2::ZERO;
    let mut moves = 0;
    for (((body, collider), record), entity) in bodies.iter().zip(colliders).zip(records).zip(entities) {
        prefetch_past(&body.0.moved);
        prefetch_past(collider);
        prefetch_past(record);
        *record = Record { position: body.position(), moved: body.0.moved.into(), entity };
        other_extents |= extent_of(body) ^ extent;
        other_roles |= u64x2::from_array(collider.role.bits()) ^ role;
        moves |= move_bits(body);
    }
    (other_extents == 0 && other_roles == u64x2::ZERO && moves & FAST == 0).then_some(moves)
}

fn find_runs(bodies: &[Body], colliders: &[Collider], runs: &mut Vec<Run>) {
    let mut row = 0;
    while let Some(leader) = bodies.get(row) {
        let role = colliders[row].role;
        let alike = bodies[row..].iter().zip(&colliders[row..]).take_while(|(body, collider)| {
            collider.role == role && extent_of(body) == extent_of(leader) && move_bits(body) & FAST == 0
        });
        let (len, moves) = alike.fold((0, 0), |(len, moves), (body, _)| (len + 1, moves | move_bits(body)));
        runs.push(if len == 0 { Run::fast(role, leader) } else { Run::alike(role, leader, len, moves) });
        row += len.max(1);
    }
}

impl Run {
    /// Of so many bodies like this one, whose [`move_bits`] join to `moves`.
    fn alike(role: Role, leader: &Body, len: usize, moves: u64) -> Self {
        let furthest = 1 << (moves as u32 | (moves >> 32) as u32 | 1).ilog2();
        Self { role, outline: outline_of(role, leader), furthest, len: len as u32 }
    }

    /// Of one body that moves further than ordinary ones.
    fn fast(role: Role, body: &Body) -> Self {
        let [x, y] = body.0.moved.map(i32::unsigned_abs);
        Self { role, outline: outline_of(role, body), furthest: x.max(y), len: 1 }
    }
}

/// From the body's position.
#[inline]
fn outline_of(role: Role, body: &Body) -> Bounds {
    Outline::within(body.bounds(), role.round).bounds.offset(-body.position().units())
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
