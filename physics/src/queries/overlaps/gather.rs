//! Reading every collider out of the world, in runs of those that are alike.

use glam::{I64Vec2, IVec2};
use hecs::{Batch, Entity, With, World};
use quadrille_ecs::{
    cache::prefetch_past,
    threads::{BATCH, share},
};

use super::{Collider, Entry, Outline, collider::Role, index::ORDINARY_MOVE};
use crate::{Body, Bounds};

type Entities = With<Entity, (&'static Body, &'static Collider)>;

/// The [`move_bits`] of a move that is longer than an ordinary one, or forward and just as long.
const FAST: u64 = (-2 * ORDINARY_MOVE) as u32 as u64 * (1 << 32 | 1);

/// Neighbors in a query of one role, size and pivot, at ordinary speeds or else just one. They share a group.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) role: Role,
    pub(super) size: I64Vec2,
    /// No move along either axis is longer.
    pub(super) furthest: u32,
    pub(super) len: u32,
}

/// A list for each piece of the work.
#[derive(Default)]
pub(super) struct Runs(Vec<Vec<Run>>);

impl Runs {
    /// Puts an entry for each collider in `entries`, in the order of a query.
    pub(super) fn gather(&mut self, world: &World, entries: &mut Vec<Entry>) {
        let mut query = world.query::<Entities>();
        entries.resize(query.iter().len(), Entry::NOBODY);
        self.0.iter_mut().for_each(Vec::clear);
        // hecs cuts each archetype into batches by itself.
        let mut entities = query.iter_batched(BATCH as u32);
        let mut unfilled = &mut entries[..];
        let mut first_piece = 0;
        for archetype in world.archetypes().filter(|archetype| !archetype.is_empty()) {
            let Some(colliders) = archetype.get::<&Collider>() else { continue };
            let Some(bodies) = archetype.get::<&Body>() else { continue };
            let entries = unfilled.split_off_mut(..bodies.len()).unwrap_or_default().chunks_mut(BATCH);
            let end_piece = first_piece + entries.len();
            self.0.resize_with(end_piece.max(self.0.len()), Vec::new);
            let pieces = bodies
                .chunks(BATCH)
                .zip(colliders.chunks(BATCH))
                .zip(entries)
                .zip(&mut self.0[first_piece..]);
            share(
                bodies.len(),
                pieces.zip(&mut entities),
                |((((bodies, colliders), entries), runs), entities)| {
                    gather_piece(bodies, colliders, entities, entries, runs);
                },
            );
            first_piece = end_piece;
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Run> {
        self.0.iter().flatten()
    }
}

/// The roles are compared first, as one loop for everything would run out of registers.
#[inline(never)]
fn gather_piece(
    mut bodies: &[Body],
    mut colliders: &[Collider],
    mut entities: Batch<'_, Entities>,
    mut entries: &mut [Entry],
    runs: &mut Vec<Run>,
) {
    while let Some(Collider { role, .. }) = colliders.first() {
        let is_alike = |collider: &&Collider| {
            prefetch_past(*collider);
            collider.role.bits() == role.bits()
        };
        let mut of_role = colliders.iter().take_while(is_alike).count();
        colliders = &colliders[of_role..];
        while of_role > 0 {
            let run = gather_run(*role, &bodies[..of_role], &mut entities, entries);
            entries = &mut entries[run.len as usize..];
            bodies = &bodies[run.len as usize..];
            of_role -= run.len as usize;
            runs.push(run);
        }
    }
}

/// Fills in the entries of the first body and of those like it that follow.
#[inline(always)]
fn gather_run(role: Role, bodies: &[Body], entities: &mut Batch<'_, Entities>, entries: &mut [Entry]) -> Run {
    let leader = &bodies[0];
    let extent = extent_of(leader);
    // From the body's position.
    let outline = Outline::within(leader.bounds(), role.round).bounds.offset(-leader.position().units());
    let size = outline.max - outline.min;
    let mut entry_of = |body: &Body| Entry {
        bounds: outline.offset(body.position().units()),
        entity: entities.next().expect("the query has the same rows"),
        moved: body.0.moved.into(),
    };
    if move_bits(leader) & FAST != 0 {
        entries[0] = entry_of(leader);
        let [x, y] = leader.0.moved.map(i32::unsigned_abs);
        return Run { role, size, furthest: x.max(y), len: 1 };
    }
    let mut len = 0;
    let mut moves = 0;
    for (body, entry) in bodies.iter().zip(entries) {
        prefetch_past(body);
        prefetch_past(entry);
        if extent_of(body) != extent || move_bits(body) & FAST != 0 {
            break;
        }
        *entry = entry_of(body);
        moves |= move_bits(body);
        len += 1;
    }
    Run { role, size, furthest: 1 << (moves as u32 | (moves >> 32) as u32 | 1).ilog2(), len }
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

impl Entry {
    const NOBODY: Self = Self {
        bounds: Bounds { min: I64Vec2::ZERO, max: I64Vec2::ZERO },
        entity: Entity::DANGLING,
        moved: IVec2::ZERO,
    };
}
