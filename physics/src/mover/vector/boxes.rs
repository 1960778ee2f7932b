//! The first tier: a box among walls and one-way floors that moves less than a cell, or else hits nothing and stays
//! within one patch.

use super::{
    Habits,
    aside::Aside,
    fold::{self, Fold},
    motion::{Axis, Leg, Motion},
    patch::{self, Address, Cells},
};
use crate::{
    Body,
    body::{flag, groups::FRACTION, position::BITS},
    lanes::{Lanes, Simd},
    mover::{Step, solids::Solids},
    tiles::{patches::ROWS, planes::Planes},
};

/// Each stage runs over up to this many bodies before the next begins, so that their long chains of results overlap.
pub(super) const BLOCK: usize = 64;

/// A group between two stages.
#[derive(Clone, Copy)]
pub(super) struct Pending<S: Simd> {
    motion: Motion<S>,
    address: Address<S>,
    address_in_tracks: Address<S>,
    walls: Lanes<S>,
    platforms: Lanes<S>,
    slopes: Lanes<S>,
    tracks: Lanes<S>,
    legs: [Leg<S>; 2],
    contacts: Lanes<S>,
}

/// What there is to meet, besides the walls.
#[derive(Clone, Copy)]
struct Present<'a> {
    platforms: bool,
    slopes: bool,
    solids: Option<&'a Solids>,
}

/// Moves up to a [`BLOCK`] of bodies in whole groups, which start at this row of the chunk. Those that it declines it sets aside,
/// and leaves nonsense in their place.
///
/// With `PLAIN` there is nothing but walls and bare bodies, and the compiler leaves out all the rest.
#[inline(always)]
pub(super) fn run<S: Simd, const PLAIN: bool>(
    simd: S,
    block: &mut [Pending<S>],
    (first_row, bodies): (usize, &mut [Body]),
    habits: Habits<'_>,
    step: &Step<'_>,
    prefetch: usize,
    aside: &mut Aside,
) {
    let planes = step.terrain.map.planes();
    let habits = if PLAIN { Habits::NONE } else { habits };
    let shapes = planes.shapes.as_deref().filter(|_| !PLAIN);
    let solids = step.terrain.solids.filter(|_| !PLAIN);
    let tracks = solids.map(Solids::tracks);
    let present = Present {
        platforms: !PLAIN && planes.platforms.is_some(),
        slopes: !PLAIN && planes.slopes.is_some(),
        solids,
    };
    let block = &mut block[..bodies.len() / S::LANES];
    // Each stage asks for a part of a later block. Asked for all at once, it would hold up the work.
    let later = bodies.as_ptr().wrapping_add(prefetch * S::LANES);

    for (index, (pending, group)) in block.iter_mut().zip(bodies.chunks_exact(S::LANES)).enumerate() {
        simd.prefetch(later.wrapping_add(index * S::LANES), 0..2);
        let added_speeds = habits.added_speeds.map(|speeds| &speeds[first_row + index * S::LANES..]);
        pending.motion.load(simd, group, added_speeds, step.rate.dt(), flag::ON_SLOPE);
    }
    let mut overhang = Lanes::splat(simd, 0);
    for (index, pending) in block.iter_mut().enumerate() {
        simd.prefetch(later.wrapping_add(index * S::LANES), 2..3);
        let corner = pending.motion.place([Lanes::splat(simd, 0); 2]);
        overhang = overhang | pending.motion.overhang();
        pending.address = Address::new(planes.solid.layout(), corner);
        if let Some(tracks) = tracks {
            pending.address_in_tracks = Address::in_tracks(tracks, corner);
        }
    }
    for (index, pending) in block.iter_mut().enumerate() {
        simd.prefetch(later.wrapping_add(index * S::LANES), 3..4);
        if let Some(shapes) = shapes {
            let Cells { solid, platforms, slopes, .. } = pending.address.read_shapes(shapes);
            pending.walls = solid;
            pending.platforms = platforms;
            pending.slopes = slopes;
        } else {
            pending.walls = pending.address.read(&planes.solid);
        }
    }
    if let Some(tracks) = tracks {
        for pending in &mut *block {
            pending.tracks = pending.address_in_tracks.read(tracks);
        }
    }
    if overhang.nonzero_bits() != 0 {
        for pending in &mut *block {
            pending.fold_large_boxes(planes, present);
        }
    }
    let mut declined = 0;
    for (index, pending) in block.iter_mut().enumerate() {
        simd.prefetch(later.wrapping_add(index * S::LANES), 4..5);
        declined |= pending.land(habits, present) << (index * S::LANES);
    }
    aside.add(first_row, bodies, declined);
    for (index, (pending, group)) in block.iter().zip(bodies.chunks_exact_mut(S::LANES)).enumerate() {
        simd.prefetch(later.wrapping_add(index * S::LANES), 5..6);
        pending.motion.outcome(pending.legs, pending.contacts).write(group);
    }
}

impl<S: Simd> Pending<S> {
    #[inline(always)]
    pub(super) fn idle(simd: S, step: &Step<'_>) -> Self {
        let zero = Lanes::splat(simd, 0);
        let address = Address::new(step.terrain.map.planes().solid.layout(), [zero; 2]);
        Self {
            motion: Motion::idle(simd),
            address,
            address_in_tracks: address,
            walls: zero,
            platforms: zero,
            slopes: zero,
            tracks: zero,
            legs: [Leg { moved: zero, free: zero }; 2],
            contacts: zero,
        }
    }

    /// [Folds](fold) the boxes that do not fit in their patches, and declines those of them that are fast or huge.
    #[inline(always)]
    fn fold_large_boxes(&mut self, planes: &Planes, present: Present<'_>) {
        let overhang = self.motion.overhang();
        if overhang.nonzero_bits() == 0 {
            return;
        }
        let [column, row] = self.motion.place([overhang.with(0); 2]);
        let Motion { x, y, flags, .. } = self.motion;
        let is_huge = x.reach.max(y.reach).exceeds((fold::MOST_CELLS << BITS) - 1);
        self.motion.decline(overhang.is_nonzero() & (x.is_long() | y.is_long() | is_huge));
        let chosen = overhang.is_nonzero() & self.motion.declined.equals(0);
        let columns = self.motion.x.shorten(fold::LAST_COLUMN, chosen);
        let rows = self.motion.y.shorten(fold::LAST_ROW, chosen);
        let fold = Fold {
            lanes: (chosen & patch::tangible(flags)).nonzero_bits(),
            corners: [column.words(), row.words()],
            cut: [columns.words(), rows.words()],
        };
        fold.read(&planes.solid, self.walls.each());
        if let Some(platforms) = planes.platforms.as_ref().filter(|_| present.platforms) {
            fold.read(platforms, self.platforms.each());
        }
        if let Some(slopes) = planes.slopes.as_ref().filter(|_| present.slopes) {
            fold.read(slopes, self.slopes.each());
        }
        if let Some(solids) = present.solids {
            fold.read_tracks(solids.tracks(), self.tracks.each());
        }
    }

    /// Cuts each move short at a wall, along x and then along y. Returns a bit for each body that is declined.
    #[inline(always)]
    fn land(&mut self, habits: Habits<'_>, present: Present<'_>) -> u64 {
        let mut motion = self.motion;
        let Motion { x, y, flags, .. } = motion;
        let tangible = patch::tangible(flags);
        let walls = self.walls & tangible;
        let own_columns = patch::columns(x.first, x.last);
        let own_rows = patch::rows(y.first, y.last);
        motion.decline(walls & own_rows & own_columns);

        if present.slopes {
            // A body on the ground may follow a slope down by as much as it walks.
            let bottom = y.reach + x.distance();
            let near = self.slopes & patch::columns_to(x.reach) & patch::rows_to(bottom);
            motion.decline(near & tangible | bottom.exceeds((ROWS << BITS) - 1));
        }
        if let Some(solids) = present.solids {
            motion.decline(self.tracks & motion.cells_for(solids, flags.with(0)) & tangible);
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
            platforms = self.platforms & patch::columns(left, right) & entered & tangible;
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
            // Lining up with the grid leaves a box still in its second row, or in its last but one. A wall there is
            // no corner to slip round. The same goes for columns.
            if habits.slips & (flag::LEFT | flag::RIGHT) != 0 {
                let wall = walls_across.without(own_columns);
                let walls =
                    [wall & patch::row(y.last).shift_right(4), wall & patch::row(y.first).shift_left(4)];
                motion.decline(contact_x & may_slip(y, walls, habits.slip_reach));
            }
            let wall = walls_along.without(own_rows);
            let walls = [wall & patch::column_before(right), wall & patch::column_after(left)];
            let x = x.moved_by(across.moved);
            motion.decline(contact_y & habits.slips & may_slip(x, walls, habits.slip_reach));
        }
        self.legs = [across, along];
        self.contacts = contact_x | contact_y | on_platform;
        motion.declined.nonzero_bits()
    }
}

/// A mask of the boxes that could line up with the grid along an axis, as `Path::slip` has it: within `reach`, not
/// against their step, and where the `walls` on the way back or on the way forward are zero.
#[inline(always)]
fn may_slip<S: Simd>(Axis { step, first, last, .. }: Axis<S>, walls: [Lanes<S>; 2], reach: i32) -> Lanes<S> {
    let zero = step.with(0);
    let not_back = (last & FRACTION).exceeds(reach) | step.exceeds(0) | walls[0];
    let not_forward = zero.with(FRACTION).without(first).exceeds(reach) | zero.exceeds(step) | walls[1];
    not_back.equals(0) | not_forward.equals(0)
}

/// Takes the whole step where `walls` is zero, and elsewhere goes as far as the next line of cells.
#[inline(always)]
fn stop<S: Simd>(Axis { step, first, last, .. }: Axis<S>, walls: Lanes<S>) -> Leg<S> {
    let room_behind = step.with(0) - (first & FRACTION);
    let room_ahead = step.with(FRACTION).without(last);
    let free = walls.equals(0);
    Leg { moved: free.choose(step, step.choose(room_behind, room_ahead)), free }
}
