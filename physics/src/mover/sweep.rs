//! The box mover, written plainly. It takes the bodies that the vector mover leaves, and is its oracle in tests.

use glam::I64Vec2;

use super::{Extras, Step, terrain::Terrain};
use crate::{Body, Position, body::flag, position::vector_to_units};

/// Moves a box for one tick: along x, then along y.
pub(super) fn move_box(body: &mut Body, mut extras: Extras<'_>, step: &Step<'_>) {
    let was_crushed = body.is_crushed();
    let terrain = Terrain { map: step.map };
    let mut flags = 0;
    let mut moved = vector_to_units(extras.displacement(body, 0.5 * body.0.gravity, step.rate));
    if !body.has(flag::GHOST) {
        if terrain.is_blocked(body.bounds()) && !escape(body, &terrain) {
            (flags, moved) = (flag::CRUSHED, I64Vec2::ZERO);
            extras.rebound(body, 0, 0.0);
            extras.rebound(body, 1, 0.0);
        }
        let wanted = moved;
        moved.x = terrain.sweep(body.bounds(), 0, wanted.x);
        moved.y = terrain.sweep(body.bounds().offset(moved * I64Vec2::X), 1, wanted.y);
        for (axis, [before, after]) in
            [[flag::LEFT, flag::RIGHT], [flag::CEILING, flag::GROUND]].iter().enumerate()
        {
            if moved[axis] != wanted[axis] {
                flags |= if wanted[axis] < 0 { before } else { after };
                extras.rebound(body, axis, 0.0);
            }
        }
    }
    if flags & flag::CRUSHED != 0 && !was_crushed {
        flags |= flag::NEWLY_CRUSHED;
    }
    body.0.flags = body.0.flags & !flag::PER_MOVE | flags;
    body.arrive(body.position().units() + moved, moved);
    extras.fade(body, step.rate);
    if !body.has(flag::GROUND | flag::CEILING | flag::CRUSHED) {
        body.0.speed[1] += body.0.gravity * step.rate.dt();
    }
}

#[cold]
fn escape(body: &mut Body, terrain: &Terrain<'_>) -> bool {
    let way_out = terrain.way_out(body.bounds());
    way_out.inspect(|offset| body.teleport(Position::from_units(body.position().units() + *offset))).is_some()
}
