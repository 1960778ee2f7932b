//! gameBase's mover: a point that advances in substeps, with a hook after each.

use glam::{IVec2, Vec2};
use quadrille_ecs::Name;
use serde::Serialize;

use super::{Step, extras::Extras};
use crate::{Body, Position, TileMap, body::flag, body::position::CELL, body::velocity::Pace};

/// The longest substep, in cells.
pub(super) const SUBSTEP: f32 = 0.33;
/// How close a point comes to a wall or a ceiling, in cells.
pub(super) const CLEARANCE: f32 = 0.2;

/// A point body in the middle of its move, as a hook sees it.
#[non_exhaustive]
pub struct Substep<'a> {
    /// Its cell, before the ratio has been carried into it.
    pub cell: IVec2,
    /// Its ratio, which may have left 0 to 1.
    pub ratio: Vec2,
    /// Its own velocity, in cells a second.
    pub speed: Vec2,
    /// Its bump velocity.
    pub bump: Vec2,
    /// The tile map.
    pub map: &'a TileMap,
    contacts: u32,
    /// A later substep can carry it off the floor that it landed on.
    landed_in: Option<IVec2>,
}

impl Substep<'_> {
    /// The stock hook for x: stops a fifth of a cell short of a wall.
    #[inline]
    pub fn stop_at_walls(&mut self) {
        if self.ratio.x > 1.0 - CLEARANCE && self.is_solid(IVec2::X) {
            self.ratio.x = 1.0 - CLEARANCE;
            self.contacts |= flag::RIGHT;
        }
        if self.ratio.x < CLEARANCE && self.is_solid(IVec2::NEG_X) {
            self.ratio.x = CLEARANCE;
            self.contacts |= flag::LEFT;
        }
    }

    /// The stock hook for y: lands on a floor, and stops a fifth of a cell under a ceiling.
    #[inline]
    pub fn stop_at_floors(&mut self) {
        if self.ratio.y > 1.0 && self.is_solid(IVec2::Y) {
            self.land();
        }
        if self.ratio.y < CLEARANCE && self.is_solid(IVec2::NEG_Y) {
            self.ratio.y = CLEARANCE;
            self.contacts |= flag::CEILING;
        }
    }

    /// Stands it on its cell's floor, for a rule with floors of its own.
    #[inline]
    pub fn land(&mut self) {
        self.ratio.y = 1.0;
        self.speed.y = 0.0;
        self.bump.y = 0.0;
        self.landed_in = Some(self.cell);
    }

    /// Whether the hook would land it here, were it sinking. A body at rest takes no substep to find that out.
    #[cold]
    fn is_held_up_by(&self, hook: impl Fn(&mut Substep<'_>, usize)) -> bool {
        let ratio = Vec2::new(self.ratio.x, 1.0_f32.next_up());
        let speed = Vec2::new(self.speed.x, f32::EPSILON);
        let mut trial = Substep { ratio, speed, landed_in: None, ..*self };
        hook(&mut trial, 1);
        trial.landed_in.is_some()
    }

    #[inline]
    fn is_solid(&self, beside: IVec2) -> bool {
        self.map.is_solid(self.cell.wrapping_add(beside))
    }

    #[inline]
    fn carry(&mut self, axis: usize) {
        let ratio = self.ratio[axis];
        let cells = i32::from(ratio > 1.0) - i32::from(ratio < 0.0);
        self.ratio[axis] -= cells as f32;
        self.cell[axis] = self.cell[axis].wrapping_add(cells);
        if !(0.0..=1.0).contains(&self.ratio[axis]) {
            self.carry_far(axis);
        }
    }

    /// Only a hook can put the ratio this far out.
    #[cold]
    fn carry_far(&mut self, axis: usize) {
        let ratio = if self.ratio[axis].is_nan() {
            0.5
        } else {
            self.ratio[axis].clamp(-Body::MAX_STEP, Body::MAX_STEP)
        };
        self.ratio[axis] = ratio - ratio.floor();
        self.cell[axis] = self.cell[axis].wrapping_add(ratio.floor() as i32);
    }
}

/// A component that gives a [point body](Body::point_at) a collision rule of the game's own.
///
/// ```
/// # use quadrille_physics::*;
/// fn bounce_off_walls(step: &mut Substep) {
///     let before = step.ratio.x;
///     step.stop_at_walls();
///     if step.ratio.x != before {
///         step.speed.x = -step.speed.x;
///     }
/// }
/// let hooks = PointHooks::new("bouncy", bounce_off_walls, |step| step.stop_at_floors());
/// ```
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PointHooks {
    pub(crate) name: Name,
    #[serde(skip)]
    after: [fn(&mut Substep<'_>); 2],
}

impl PointHooks {
    /// Each hook runs after a substep along its axis. `name` stands for the pair in checksums.
    ///
    /// For a body at rest on no solid tile, `after_y` is also tried on a copy, to learn whether it is on the ground.
    pub fn new(name: &str, after_x: fn(&mut Substep<'_>), after_y: fn(&mut Substep<'_>)) -> Self {
        Self { name: Name::new(name), after: [after_x, after_y] }
    }
}

#[inline]
pub(super) fn move_point(body: &mut Body, extras: Extras<'_>, hooks: Option<&PointHooks>, step: &Step<'_>) {
    match hooks {
        _ if body.has(flag::GHOST) => advance(body, extras, step, |_, _| {}),
        Some(hooks) => advance(body, extras, step, |point, axis| hooks.after[axis](point)),
        None => advance(body, extras, step, |point, axis| match axis {
            0 => point.stop_at_walls(),
            _ => point.stop_at_floors(),
        }),
    }
}

#[inline]
fn advance(body: &mut Body, mut extras: Extras<'_>, step: &Step<'_>, hook: impl Fn(&mut Substep<'_>, usize)) {
    let Pace { rate, scale, dt } = extras.pace;
    if dt == 0.0 {
        body.0.moved = [0; 2];
        return;
    }
    // Gravity comes after the move, so a shorter step would make a jump lower. This much more speed makes up for it.
    let pull = if scale != 1.0 && body.speed().y < 0.0 {
        0.5 * body.0.gravity * (1.0 - rate.dt() / dt)
    } else {
        0.0
    };
    let cells = extras.displacement(body, pull).abs();
    let exact = (cells.x + cells.y) / SUBSTEP;
    // Rounded up, with no call into libm.
    let substeps = exact as i32 + i32::from((exact as i32 as f32) < exact);
    let seconds = dt / substeps as f32;
    let start = body.position();
    let added = extras.added_speed() + Vec2::new(0.0, pull * dt);
    let speed = body.speed();
    let bump = body.bump_speed();
    let mut point = Substep {
        cell: start.cell(),
        ratio: start.ratio(),
        speed,
        bump,
        map: step.terrain.map,
        contacts: 0,
        landed_in: None,
    };
    for _ in 0..substeps {
        for axis in [0, 1] {
            let speed = point.speed[axis] + point.bump[axis] + added[axis];
            point.ratio[axis] += speed * seconds;
            if speed != 0.0 {
                hook(&mut point, axis);
            }
            point.carry(axis);
        }
    }
    // Between 2 and 4 an f32 counts in units, so its bits are the ratio, rounded.
    let ratio = point.ratio.to_array().map(|ratio| ((ratio + 2.0).to_bits() - 2.0_f32.to_bits()) as i32);
    body.0.position = Position { cell: point.cell.into(), ratio };
    body.0.moved = (body.position().units() - start.units()).as_ivec2().into();
    body.0.speed = point.speed.into();
    body.0.bump = point.bump.into();
    extras.fade(body);
    let stands = body.0.speed[1] == 0.0 && i64::from(ratio[1]) == CELL && !body.has(flag::GHOST);
    let grounded = stands
        && (point.landed_in == Some(point.cell) || point.is_solid(IVec2::Y) || point.is_held_up_by(hook));
    let contacts = point.contacts | if grounded { flag::GROUND } else { 0 };
    body.0.flags = body.0.flags & !flag::PER_MOVE | contacts;
    body.0.speed[1] += if grounded { 0.0 } else { body.0.gravity * dt };
}
