//! The box mover, written plainly. It takes the bodies that the vector mover leaves, and is its oracle in tests.

use glam::I64Vec2;

use super::{
    Step,
    extras::Extras,
    floor::Floor,
    shove::{Shove, shove},
    terrain::Terrain,
};
use crate::{
    Body, Bounds, Position,
    body::{
        flag,
        position::{CELL, to_cells, vector_to_units},
    },
    controllers::Corners,
};

/// The contact flags for a move backward and forward along each axis.
const SIDES: [[u32; 2]; 2] = [[flag::LEFT, flag::RIGHT], [flag::CEILING, flag::GROUND]];

/// Moves a box for one tick: with the solids, then along x, then along y.
#[inline(always)]
pub(super) fn move_box(body: &mut Body, mut extras: Extras<'_>, step: &Step<'_>) {
    if extras.pace.dt == 0.0 {
        return hold_still(body, step.terrain);
    }
    let wanted = wanted_move(body, &mut extras);
    let (moved, flags) =
        if body.has(flag::GHOST) { (wanted, 0) } else { collide(body, wanted, &mut extras, step) };
    body.0.flags = body.0.flags & !flag::PER_MOVE | flags;
    body.arrive(body.position().units() + moved, moved);
    extras.fade(body);
    if !body.has(flag::GROUND | flag::CEILING | flag::CRUSHED) {
        body.0.speed[1] += body.0.gravity * extras.pace.dt;
    }
}

#[inline(always)]
fn wanted_move(body: &mut Body, extras: &mut Extras<'_>) -> I64Vec2 {
    let mut wanted = vector_to_units(extras.displacement(body, 0.5 * body.0.gravity));
    // However slowly its time runs, it must press on its floor to feel it.
    if extras.pace.scale < 1.0 && wanted.y == 0 && body.on_ground() && body.0.gravity > 0.0 {
        wanted.y = 1;
    }
    wanted
}

/// A frozen box keeps its velocities and contacts, but solids still move it.
#[cold]
fn hold_still(body: &mut Body, terrain: Terrain<'_>) {
    let was_crushed = body.is_crushed();
    let shove = if body.has(flag::GHOST) { Shove::default() } else { settle(body, terrain) };
    body.0.flags &= !(flag::CRUSHED | flag::NEWLY_CRUSHED);
    if shove.crushed {
        body.0.flags |= crush_flags(was_crushed);
    }
    body.arrive(body.position().units() + shove.moved, shove.moved);
}

fn crush_flags(was_crushed: bool) -> u32 {
    flag::CRUSHED | if was_crushed { 0 } else { flag::NEWLY_CRUSHED }
}

/// Returns how far the body gets and its contacts, and stops or bounces its velocities.
#[inline(always)]
fn collide(body: &mut Body, mut wanted: I64Vec2, extras: &mut Extras<'_>, step: &Step<'_>) -> (I64Vec2, u32) {
    let was_crushed = body.is_crushed();
    let shove = settle(body, step.terrain);
    if shove.crushed {
        extras.rebound(body, 0, 0.0);
        extras.rebound(body, 1, 0.0);
        return (shove.moved, crush_flags(was_crushed));
    }
    if shove.moved.y > 0 && body.has(flag::DROPPING) && body.on_one_way() {
        // It drops through a lift that is going down. With the lift's speed it starts a tick ahead, and stays ahead.
        body.0.speed[1] += to_cells(shove.moved).y / extras.pace.dt;
        wanted = wanted_move(body, extras);
    }
    let mut path = Path { terrain: step.terrain, bounds: body.bounds().offset(shove.moved), flags: 0 };
    path.follow(body, wanted, extras.corners);
    let moved = path.bounds.min - body.bounds().min;
    for (axis, [behind, ahead]) in SIDES.into_iter().enumerate() {
        if path.flags & (behind | ahead) != 0 {
            extras.hit(body, axis, wanted[axis], moved[axis] - shove.moved[axis]);
        }
    }
    (moved, path.flags)
}

/// Gets a body clear of what is solid.
#[inline(always)]
fn settle(body: &mut Body, terrain: Terrain<'_>) -> Shove {
    let bounds = body.bounds();
    let in_solid = terrain.solids.is_some_and(|solids| solids.blocked_before(bounds));
    if in_solid || terrain.is_in_tile(bounds) {
        // What a solid has crushed waits for it to leave, or it would pop out through the side.
        let waits = in_solid && body.is_crushed();
        return Shove { moved: I64Vec2::ZERO, crushed: waits || !escape(body, terrain) };
    }
    terrain.solids.map(|solids| shove(solids, terrain.map, bounds, body.0.gravity > 0.0)).unwrap_or_default()
}

#[cold]
fn escape(body: &mut Body, terrain: Terrain<'_>) -> bool {
    let Some(offset) = terrain.way_out(body.bounds(), body.position().units()) else { return false };
    body.teleport(Position::from_units(body.position().units() + offset));
    true
}

/// A free box on its way, and what it has met.
struct Path<'a> {
    terrain: Terrain<'a>,
    bounds: Bounds,
    flags: u32,
}

impl Path<'_> {
    #[inline(always)]
    fn follow(&mut self, body: &Body, wanted: I64Vec2, corners: Corners) {
        let walked = self.terrain.walk(self.bounds, wanted.x);
        self.advance(0, wanted, walked, corners);
        if wanted.y <= 0 {
            return self.advance(1, wanted, I64Vec2::Y * self.terrain.rise(self.bounds, wanted.y), corners);
        }
        // Going down a slope, the ground falls away by as much as the body walks.
        let hug = if body.on_ground() && body.0.gravity > 0.0 { walked.x.abs() } else { 0 };
        let mut floor = self.terrain.floor(self.bounds, wanted.y + hug, body.has(flag::DROPPING));
        if let Some((gap, Floor::OneWay)) = floor
            && self.is_overtaken(body, wanted.y)
        {
            let beyond = self.terrain.floor(self.bounds.offset(I64Vec2::Y * gap), wanted.y - gap, true);
            floor = beyond.map(|(further, floor)| (gap + further, floor));
        }
        let holds = |&(gap, floor): &(i64, Floor)| {
            gap < wanted.y || floor == Floor::Slope || body.has(flag::ON_SLOPE)
        };
        match floor.filter(holds) {
            None => self.bounds = self.bounds.offset(I64Vec2::Y * wanted.y),
            Some((gap, Floor::Solid)) if gap < wanted.y => self.advance(1, wanted, I64Vec2::Y * gap, corners),
            Some((gap, floor)) => {
                self.bounds = self.bounds.offset(I64Vec2::Y * gap);
                self.flags |= flag::GROUND
                    | match floor {
                        Floor::Solid => 0,
                        Floor::Slope => flag::ON_SLOPE,
                        Floor::OneWay => flag::ON_ONE_WAY,
                    };
            }
        }
    }

    /// A body at its top speed is not caught by a faster lift that passes it, such as the one that it has dropped through.
    fn is_overtaken(&self, body: &Body, fall: i64) -> bool {
        let is_at_top_speed = !body.on_ground() && body.moved_units().y >= fall;
        is_at_top_speed && self.terrain.solids.is_some_and(|solids| solids.overtakes(body.bounds(), fall))
    }

    /// Takes the part of a move along `axis` that is `free`, and notes the contact if that is not all of it.
    #[inline(always)]
    fn advance(&mut self, axis: usize, wanted: I64Vec2, free: I64Vec2, corners: Corners) {
        self.bounds = self.bounds.offset(free);
        let left = wanted[axis] - free[axis];
        if left == 0 {
            return;
        }
        let side = SIDES[axis][usize::from(wanted[axis] > 0)];
        let slips = corners.sides & side != 0 && self.slip(axis, left, wanted[1 - axis], corners);
        if !slips {
            self.flags |= side;
        }
    }

    /// Moves aside to line up with a gap, though never against the body's own `drift`. Returns whether it could.
    #[inline(never)]
    fn slip(&mut self, axis: usize, left: i64, drift: i64, corners: Corners) -> bool {
        let Self { terrain, bounds, .. } = *self;
        let across = 1 - axis;
        let aside = |units| I64Vec2::AXES[across] * units;
        let opens_the_way = |units: &i64| {
            (1..=corners.reach).contains(&units.abs())
                && units.signum() * drift >= 0
                && terrain.slide(bounds, across, *units) == aside(*units)
                && terrain.slide(bounds.offset(aside(*units)), axis, left)[axis] != 0
        };
        // Back until its far side lies on a line of the grid, or on until its near side does.
        let alignments = [-(bounds.max[across] & (CELL - 1)), -bounds.min[across] & (CELL - 1)];
        let Some(units) = alignments.into_iter().filter(opens_the_way).min_by_key(|units| units.abs()) else {
            return false;
        };
        let taken = if corners.gradual { units.clamp(-left.abs(), left.abs()) } else { units };
        let left = if corners.gradual { left - left.signum() * taken.abs() } else { left };
        self.bounds = bounds.offset(aside(taken));
        self.bounds = self.bounds.offset(terrain.slide(self.bounds, axis, left));
        true
    }
}
