//! Moving the bodies of one archetype: a chunk at a time, and on every thread if there are enough.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use glam::Vec2;
use hecs::Archetype;
use quadrille_ecs::{
    Census, TimeScale, cache,
    threads::{BATCH, share, share_backward},
};

use super::{
    Bounce, PointHooks, Step,
    extras::Extras,
    point::move_point,
    sweep::move_box,
    vector::{CHUNK, Habits, MoveChunk},
};
use crate::{
    Body, InstructionSet, Parent, Platformer, TopDown, Velocities,
    body::{flag, groups::ONE_CELL, velocity::Pace},
    controllers::Corners,
};

/// Bodies that outgrow the cache come from further away, and must be asked for sooner.
const CACHE_BYTES: usize = 16 << 20;
/// Their sums lie on the stack, which is wiped for each chunk however few it has.
const CHUNK_WITH_VELOCITIES: usize = 1024;
/// Fewer bodies than this are not worth setting the vector mover up for.
pub(super) const FEW: usize = 3;

/// Whether nothing but a controller can bear on how a body moves among tiles.
#[inline]
pub(super) fn has_no_extras(census: &Census) -> bool {
    !(census.may_have::<Velocities>()
        || census.may_have::<PointHooks>()
        || census.may_have::<Bounce>()
        || census.may_have::<TimeScale>()
        || census.may_have::<Parent>())
}

/// Returns whether any body was newly crushed.
pub(super) fn move_archetype(
    archetype: &Archetype,
    census: &Census,
    set: InstructionSet,
    step: &Step<'_>,
) -> bool {
    let Some(mut bodies) = archetype.get::<&mut Body>() else { return false };
    let mut velocities =
        census.may_have::<Velocities>().then(|| archetype.get::<&mut Velocities>()).flatten();
    let hooks = census.may_have::<PointHooks>().then(|| archetype.get::<&PointHooks>()).flatten();
    let bounces = census.may_have::<Bounce>().then(|| archetype.get::<&Bounce>()).flatten();
    let platformers = census.may_have::<Platformer>().then(|| archetype.get::<&Platformer>()).flatten();
    let top_downs = census.may_have::<TopDown>().then(|| archetype.get::<&TopDown>()).flatten();
    let scales = census.may_have::<TimeScale>().then(|| archetype.get::<&TimeScale>()).flatten();
    let columns = Columns {
        scales: scales.as_deref(),
        hooks: hooks.as_deref(),
        bounces: bounces.as_deref(),
        platformers: platformers.as_deref(),
        top_downs: top_downs.as_deref(),
    };
    let prefetch = if size_of_val(&bodies[..]) > CACHE_BYTES { 4 } else { 1 };
    let batch = Batch { first_row: 0, bodies: &mut bodies, velocities: velocities.as_deref_mut() };
    if set == InstructionSet::Scalar || batch.bodies.len() < FEW {
        return batch.move_each(&columns, step);
    }
    let chunk = if batch.velocities.is_some() { CHUNK_WITH_VELOCITIES } else { CHUNK };
    let any_crushed = AtomicBool::new(false);
    let move_piece = |batch: Batch<'_>| {
        let is_crushed = match columns.hooks.is_some() || columns.scales.is_some() {
            true => batch.move_each(&columns, step),
            false => {
                batch.pieces(chunk).fold(false, |any, it| any | it.move_chunk(&columns, set, step, prefetch))
            }
        };
        any_crushed.fetch_or(is_crushed, Relaxed);
    };
    // Start where the last pass ended: controllers go backward, and a game's own loop forward. `Batch::pieces`, which
    // `Velocities` need, only goes forward.
    let is_driven = columns.platformers.is_some() || columns.top_downs.is_some();
    match batch {
        Batch { bodies, velocities: None, .. } if !is_driven => {
            let count = bodies.len();
            let pieces = bodies.chunks_mut(BATCH).enumerate();
            share_backward(count, pieces, |(index, bodies)| {
                move_piece(Batch { first_row: index * BATCH, bodies, velocities: None });
            });
        }
        batch => share(batch.bodies.len(), batch.pieces(BATCH), move_piece),
    }
    any_crushed.into_inner()
}

/// The whole columns of the components that the mover only reads.
struct Columns<'a> {
    scales: Option<&'a [TimeScale]>,
    hooks: Option<&'a [PointHooks]>,
    bounces: Option<&'a [Bounce]>,
    platformers: Option<&'a [Platformer]>,
    top_downs: Option<&'a [TopDown]>,
}

impl Columns<'_> {
    fn corners(&self, row: usize) -> Corners {
        Corners::of(self.platformers.map(|column| &column[row]), self.top_downs.map(|column| &column[row]))
    }

    /// No body in these rows slips further.
    fn slip_reach(&self, rows: Range<usize>) -> i32 {
        let reach = match (self.platformers, self.top_downs) {
            // Platformers seldom meet a ceiling, and are too large to be read for it.
            (Some(_), _) => None,
            (None, Some(column)) => TopDown::shared_reach(&column[rows]),
            (None, None) => Some(0),
        };
        reach.map_or(ONE_CELL, |reach| reach.clamp(0, ONE_CELL.into()) as i32)
    }
}

/// Some rows of the columns that the mover writes.
struct Batch<'a> {
    first_row: usize,
    bodies: &'a mut [Body],
    velocities: Option<&'a mut [Velocities]>,
}

impl<'a> Batch<'a> {
    fn pieces(self, rows: usize) -> impl Iterator<Item = Batch<'a>> {
        let mut velocities = self.velocities.map(|column| column.chunks_mut(rows));
        self.bodies.chunks_mut(rows).enumerate().map(move |(index, bodies)| Batch {
            first_row: self.first_row + index * rows,
            bodies,
            velocities: velocities.as_mut().and_then(Iterator::next),
        })
    }

    fn move_each(mut self, columns: &Columns<'_>, step: &Step<'_>) -> bool {
        (0..self.bodies.len()).fold(false, |any, row| any | self.move_one(row, columns, step))
    }

    fn move_chunk(
        mut self,
        columns: &Columns<'_>,
        set: InstructionSet,
        step: &Step<'_>,
        prefetch: usize,
    ) -> bool {
        let added_speeds = self.velocities.as_deref().map(|column| {
            let mut sums = [Vec2::ZERO; CHUNK_WITH_VELOCITIES];
            sums.iter_mut().zip(column).for_each(|(sum, velocities)| *sum = velocities.sum());
            sums
        });
        let habits = Habits {
            slips: columns.corners(self.first_row).sides,
            slip_reach: columns.slip_reach(self.first_row..self.first_row + self.bodies.len()),
            bounces: columns.bounces.is_some(),
            added_speeds: added_speeds.as_ref().map(|sums| &sums[..]),
        };
        let declined = set.run(MoveChunk { bodies: self.bodies, habits, step, prefetch });
        for (row, velocities) in self.velocities.iter_mut().flat_map(|column| column.iter_mut()).enumerate() {
            if !declined.contains(row) {
                stop_and_fade(velocities, &self.bodies[row], step);
            }
        }
        // Their other components have not been read yet. Asked for now, they all come at once.
        for row in declined.iter().map(|row| self.first_row + row) {
            columns.top_downs.inspect(|column| cache::prefetch(&column[row]));
            columns.platformers.inspect(|column| cache::prefetch(&column[row]));
        }
        declined.iter().fold(false, |any, row| any | self.move_one(row, columns, step))
    }

    /// With the scalar mover. Returns whether the body was newly crushed.
    #[inline(never)]
    fn move_one(&mut self, row: usize, columns: &Columns<'_>, step: &Step<'_>) -> bool {
        let body = &mut self.bodies[row];
        let in_archetype = self.first_row + row;
        let extras = Extras {
            velocities: self.velocities.as_mut().map(|column| &mut column[row]),
            bounce: columns.bounces.map(|column| column[in_archetype]),
            corners: columns.corners(in_archetype),
            pace: Pace::new(step.rate, columns.scales.map_or(1.0, |column| column[in_archetype].get())),
        };
        if body.has(flag::POINT) {
            move_point(body, extras, columns.hooks.map(|column| &column[in_archetype]), step);
        } else {
            move_box(body, extras, step);
        }
        body.has(flag::NEWLY_CRUSHED)
    }
}

/// Does to a body's added velocities what the vector mover has done to its own two.
fn stop_and_fade(velocities: &mut Velocities, body: &Body, step: &Step<'_>) {
    let stopped =
        glam::BVec2::new(body.has(flag::LEFT | flag::RIGHT), body.has(flag::CEILING | flag::GROUND));
    velocities.speeds().for_each(|speed| *speed = Vec2::select(stopped, Vec2::ZERO, *speed));
    velocities.fade(Pace::new(step.rate, 1.0));
}
