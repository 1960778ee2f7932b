//! The first tier: a box among walls and one-way floors, whose whole move lies within one patch, and which either hits
//! nothing or moves less than a cell.

use super::{
    Habits, Rows,
    motion::{Adjacent, Axis, Leg, Motion},
    patch::{self, Address},
};
use crate::{
    Body,
    body::{flag, groups::FRACTION, position::BITS},
    lanes::{Lanes, Simd},
    mover::Step,
    tiles::patches::ROWS,
};

/// Each stage runs over this many groups before the next begins, so that their long chains of results overlap.
const BLOCK: usize = 4;

/// A group between two stages.
#[derive(Clone, Copy)]
struct Pending<S: Simd> {
    motion: Motion<S>,
    corner: [Lanes<S>; 2],
    address: Address<S>,
    /// As fetched.
    walls: Lanes<S>,
    platforms: Lanes<S>,
    slopes: Lanes<S>,
    /// Aligned.
    tracks: Lanes<S>,
}

/// Which planes there are, besides the walls.
#[derive(Clone, Copy)]
struct Present {
    platforms: bool,
    slopes: bool,
    tracks: bool,
}

/// With `PLAIN` there is nothing but walls and bare bodies, and the compiler leaves out all the rest.
#[inline(always)]
pub(super) fn run<S: Simd, const PLAIN: bool>(
    simd: S,
    bodies: &mut [Body],
    habits: Habits<'_>,
    step: &Step<'_>,
    prefetch: usize,
    declined: &mut Rows,
) {
    let planes = step.terrain.map.planes();
    let layout = planes.solid.layout();
    let habits = if PLAIN { Habits::NONE } else { habits };
    let platforms = planes.platforms.as_ref().filter(|_| !PLAIN);
    let slopes = planes.slopes.as_ref().filter(|_| !PLAIN);
    let tracks = step.terrain.solids.filter(|_| !PLAIN).map(|solids| solids.tracks());
    let present =
        Present { platforms: platforms.is_some(), slopes: slopes.is_some(), tracks: tracks.is_some() };
    let dt = step.rate.dt();
    let zero = Lanes::splat(simd, 0);
    let address = Address::new(layout, [zero; 2]);
    let motion = Motion::idle(simd);
    let mut block = [Pending {
        motion,
        corner: [zero; 2],
        address,
        walls: zero,
        platforms: zero,
        slopes: zero,
        tracks: zero,
    }; BLOCK];

    for (index, bodies) in bodies.chunks_mut(BLOCK * S::LANES).enumerate() {
        let first_row = index * BLOCK * S::LANES;
        let block = &mut block[..bodies.len() / S::LANES];
        for (pending, group) in block.iter_mut().zip(groups::<S>(bodies, first_row)) {
            pending.motion.load(simd, &group, habits, dt, flag::ON_SLOPE);
        }
        for (pending, group) in block.iter_mut().zip(groups::<S>(bodies, first_row)) {
            pending.corner = pending.motion.place(simd, &group, zero);
            pending.address = Address::new(layout, pending.corner);
        }
        for pending in &mut *block {
            pending.walls = pending.address.fetch(&planes.solid);
        }
        if let Some(platforms) = platforms {
            for pending in &mut *block {
                pending.platforms = pending.address.fetch(platforms);
            }
        }
        if let Some(slopes) = slopes {
            for pending in &mut *block {
                pending.slopes = pending.address.fetch(&slopes.any);
            }
        }
        if let Some(tracks) = tracks {
            for pending in &mut *block {
                pending.tracks = Address::in_tracks(tracks, pending.corner).read(tracks);
            }
        }
        for (pending, mut group) in block.iter().zip(groups::<S>(bodies, first_row)) {
            simd.prefetch(group.0.as_ptr().wrapping_add(prefetch * S::LANES));
            declined.add(group.1, pending.land(simd, habits, present, &mut group));
        }
    }
}

#[inline(always)]
fn groups<S: Simd>(bodies: &mut [Body], first_row: usize) -> impl Iterator<Item = Adjacent<'_>> {
    let groups = bodies.chunks_exact_mut(S::LANES).enumerate();
    groups.map(move |(index, group)| Adjacent(group, first_row + index * S::LANES))
}

impl<S: Simd> Pending<S> {
    /// Cuts each move short at a wall, along x and then along y, and writes the bodies back.
    #[inline(always)]
    fn land(&self, simd: S, habits: Habits<'_>, present: Present, group: &mut Adjacent<'_>) -> u64 {
        let mut motion = self.motion;
        let Motion { x, y, flags, .. } = motion;
        let tangible = patch::tangible(flags);
        let walls = self.address.align(self.walls) & tangible;
        let own_columns = patch::columns(x.first, x.last);
        let own_rows = patch::rows(y.first, y.last);
        motion.decline(walls & own_rows & own_columns);

        if present.slopes {
            // A body on the ground may follow a slope down by as much as it walks.
            let bottom = y.reach + x.distance();
            let near = self.address.align(self.slopes) & patch::columns_to(x.reach) & patch::rows_to(bottom);
            motion.decline(near & tangible | bottom.exceeds((ROWS << BITS) - 1));
        }
        if present.tracks {
            motion.decline(self.tracks & patch::columns_to(x.reach) & patch::rows_to(y.reach) & tangible);
        }

        let walls_across = walls & patch::columns_to(x.reach);
        let across = stop(x, walls_across & own_rows);

        let left = x.first + across.moved;
        let right = x.last + across.moved;
        let walls_along = walls & patch::rows_to(y.reach);
        let in_the_way = walls_along & patch::columns(left, right);
        let mut platforms = flags.with(0);
        if present.platforms {
            // Only rows below the feet count. One unit more leaves out the floor that a dropping body stands on.
            let passed = patch::rows_to(y.last - flags.has(flag::DROPPING));
            let entered = patch::rows_to(y.reach).without(passed);
            platforms = self.address.align(self.platforms) & patch::columns(left, right) & entered & tangible;
        }
        let along = stop(y, in_the_way | platforms);

        // Which of its walls a long step hits first is unknown.
        motion.decline(x.is_long().without(across.free) | y.is_long().without(along.free));
        let on_platform = in_the_way.equals(0).without(along.free) & flag::ON_ONE_WAY;
        let contact_x = x.side().without(across.free);
        let contact_y = y.side().without(along.free).shift_left(2);
        if habits.bounces {
            motion.decline(contact_x | contact_y);
        } else if habits.slips != 0 {
            // Lining up with the grid leaves a box still in its second row, or in its last but one. A wall that fills
            // both of those has no corner to slip round. The same goes for columns.
            let wall = walls_across.without(own_columns);
            let gap_beside = (wall & patch::row(y.first).shift_left(4)).equals(0)
                | (wall & patch::row(y.last).shift_right(4)).equals(0);
            let wall = walls_along.without(own_rows);
            let gap_along =
                (wall & patch::column_after(left)).equals(0) | (wall & patch::column_before(right)).equals(0);
            motion.decline((contact_x & gap_beside | contact_y & gap_along) & habits.slips);
        }
        motion.finish(simd, [across, along], contact_x | contact_y | on_platform, group)
    }
}

/// Takes the whole step where `walls` is zero, and elsewhere goes as far as the next line of cells.
#[inline(always)]
fn stop<S: Simd>(Axis { step, first, last, .. }: Axis<S>, walls: Lanes<S>) -> Leg<S> {
    let room_behind = step.with(0) - (first & FRACTION);
    let room_ahead = step.with(FRACTION).without(last);
    let free = walls.equals(0);
    Leg { moved: free.choose(step, step.choose(room_behind, room_ahead)), free }
}
