//! Where an entity is, how large, and how fast.

pub(crate) mod bounds;
pub(crate) mod groups;
pub(crate) mod parent;
pub(crate) mod position;
mod stored;
pub(crate) mod tween;
pub(crate) mod velocity;

use std::fmt;

use bytemuck::{Pod, Zeroable};
use glam::{I64Vec2, IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::{
    Bounds, Friction, Position,
    body::position::to_cells,
    body::velocity::{Kept, starts_gently, vector_starts_gently},
};

/// The bits of [`Raw::flags`].
pub(crate) mod flag {
    pub(crate) const LEFT: u32 = 1 << 0;
    pub(crate) const RIGHT: u32 = 1 << 1;
    pub(crate) const CEILING: u32 = 1 << 2;
    pub(crate) const GROUND: u32 = 1 << 3;
    pub(crate) const CRUSHED: u32 = 1 << 4;
    /// Crushed in this tick, and not in the one before.
    pub(crate) const NEWLY_CRUSHED: u32 = 1 << 5;
    /// Asked to pass the one-way floor that it stands on.
    pub(crate) const DROPPING: u32 = 1 << 6;
    pub(crate) const ON_SLOPE: u32 = 1 << 9;
    pub(crate) const ON_ONE_WAY: u32 = 1 << 10;
    /// What each move works out afresh.
    pub(crate) const PER_MOVE: u32 = ((1 << 7) - 1) | ON_SLOPE | ON_ONE_WAY;
    pub(crate) const GHOST: u32 = 1 << 7;
    pub(crate) const POINT: u32 = 1 << 8;
    /// A ghost only until this tick's move ends, as a projectile is.
    pub(crate) const BRIEF_GHOST: u32 = 1 << 11;
    /// Has a speed that is building up too gently to outgrow the rest speed in one tick, and so is spared it.
    pub(crate) const GENTLE: u32 = 1 << 12;
    /// The low bit of a counter of teleports, which fills the bits up to the next flag.
    pub(crate) const TELEPORT: u32 = 1 << 15;
    pub(crate) const TELEPORTS: u32 = 0xffff * TELEPORT;
    /// Where an `f32` has its sign.
    pub(crate) const FACING_LEFT: u32 = 1 << 31;
}

/// A length and a pivot in one word: 1/65,536 cells above, and 1/64ths of that length in the low byte.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Extent(pub(crate) u32);

impl Extent {
    fn with_length(self, cells: f32) -> Self {
        let length = (cells.clamp(0.0, Body::MAX_SIZE) * 65_536.0 + 0.5) as u32;
        Self(length.max(1) << 8 | self.0 & 0xff)
    }

    fn with_pivot(self, pivot: f32) -> Self {
        Self(self.0 & !0xff | (pivot.clamp(0.0, 1.0) * 64.0 + 0.5) as u32)
    }

    /// The length in units.
    #[inline(always)]
    pub(crate) fn length(self) -> i32 {
        (self.0 >> 8 << 6) as i32
    }

    /// The units that lie before the pivot.
    #[inline(always)]
    pub(crate) fn before(self) -> i32 {
        (self.0 >> 8).wrapping_mul(self.0 & 0xff) as i32
    }
}

/// A body's words, in the [rows](groups) that vector code loads.
#[derive(Clone, Copy, Pod, Zeroable, Serialize, Deserialize)]
#[serde(from = "stored::Raw", into = "stored::Raw")]
#[repr(C)]
pub(crate) struct Raw {
    pub(crate) position: Position,
    pub(crate) speed: [f32; 2],
    pub(crate) flags: u32,
    pub(crate) gravity: f32,
    pub(crate) speed_kept: [Kept; 2],
    pub(crate) bump_kept: [Kept; 2],
    pub(crate) extent: [Extent; 2],
    pub(crate) bump: [f32; 2],
    /// The units that the last tick moved it: the history that smoothing draws from.
    pub(crate) moved: [i32; 2],
}

/// The component that gives an entity a place, a size and a velocity. Every tick moves it against the tile map.
///
/// Lengths are in cells and times in seconds. It moves by the sum of two velocities: its *speed*, which is what it
/// wants, and its *bump*, which is what happened to it and fades.
///
/// ```
/// # use quadrille_physics::*;
/// # use quadrille_ecs::Game;
/// let mut game = Game::new(TileMap::new(10, 10)?);
/// let ball = game.spawn((Body::at(Position::new(5.0, 2.0)).gravity(60.0),));
/// (0..60).for_each(|_| game.tick());
/// let body = game.world().get::<&Body>(ball).unwrap();
/// assert!(body.on_ground() && body.position() == Position::new(5.0, 10.0));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Body(pub(crate) Raw);

impl Body {
    /// The most cells that a side can measure. More is clamped, and NaN or 0 gives 1/65,536.
    pub const MAX_SIZE: f32 = 255.0;
    /// The most cells that a tick moves a body on each axis. Faster is clamped, and a NaN speed becomes 0.
    pub const MAX_STEP: f32 = 128.0;
    pub(crate) const MAX_GRAVITY: f32 = 1e9;

    /// A box of 0.75 by 0.875 cells with its feet here, no gravity, and no friction on its speed.
    pub fn at(position: impl Into<Position>) -> Self {
        let raw = Raw { position: position.into(), ..Zeroable::zeroed() };
        let body = Self(raw).sized(0.75, 0.875).pivot(0.5, 1.0);
        body.friction(Friction::NONE, Friction::NONE).bump_friction(Friction::BUMP, Friction::BUMP)
    }

    /// A body that moves as gameBase's entities do: a point, in substeps. See [`PointHooks`](crate::PointHooks).
    pub fn point_at(position: impl Into<Position>) -> Self {
        let mut body = Self::at(position).friction(Friction::BASE, Friction::BASE);
        body.0.flags |= flag::POINT;
        body
    }

    /// With this width and height.
    #[must_use]
    pub fn sized(mut self, width: f32, height: f32) -> Self {
        self.set_size(Vec2::new(width, height));
        self
    }

    /// With its position at this share of its width and height, to 1/64. The default is its feet: 0.5 and 1.
    #[must_use]
    pub fn pivot(mut self, x: f32, y: f32) -> Self {
        self.0.extent = [self.0.extent[0].with_pivot(x), self.0.extent[1].with_pivot(y)];
        self
    }

    /// With this downward acceleration, in cells a second squared.
    #[must_use]
    pub fn gravity(mut self, gravity: f32) -> Self {
        self.set_gravity(gravity);
        self
    }

    /// With this friction on its speed.
    #[must_use]
    pub fn friction(mut self, x: Friction, y: Friction) -> Self {
        self.set_friction(x, y);
        self
    }

    /// With this friction on its bump.
    #[must_use]
    pub fn bump_friction(mut self, x: Friction, y: Friction) -> Self {
        self.0.bump_kept = [x.into(), y.into()];
        self
    }

    /// With this speed.
    #[must_use]
    pub fn moving(mut self, speed: Vec2) -> Self {
        self.set_speed(speed);
        // A starting speed is no acceleration, so it is spared only if it is under the rest speed already.
        if !speed.to_array().iter().any(|axis| *axis != 0.0 && axis.abs() < velocity::REST_SPEED) {
            self.0.flags &= !flag::GENTLE;
        }
        self
    }

    /// Passing through everything.
    #[must_use]
    pub fn ghost(mut self) -> Self {
        self.set_ghost(true);
        self
    }

    /// Where its pivot is.
    #[inline]
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// How far the last tick moved it. A teleport resets this.
    #[inline]
    pub fn moved(&self) -> Vec2 {
        IVec2::from(self.0.moved).as_vec2() * to_cells(I64Vec2::ONE)
    }

    /// Where it was before the last tick.
    pub fn previous_position(&self) -> Position {
        Position::from_units(self.0.position.units() - self.moved_units())
    }

    /// Puts it somewhere else, and draws it there at once. Inside a wall, the next tick moves it to the nearest free
    /// place within four cells; with none, it stays and [is crushed](Self::is_crushed).
    pub fn teleport(&mut self, position: impl Into<Position>) {
        self.set_position(position);
        self.0.moved = [0; 2];
        self.count_teleport();
    }

    /// Puts it somewhere else with no sweep, as a step on a grid does. Unlike after a [teleport](Self::teleport), the
    /// camera and exponential smoothing glide there. Inside a wall it is freed in the same way.
    pub fn set_position(&mut self, position: impl Into<Position>) {
        self.0.position = position.into();
        self.0.flags &= !flag::CRUSHED;
    }

    /// Teleports along x only, as a screen wrap does.
    pub fn teleport_x(&mut self, x: f64) {
        self.teleport(Position::new(x, self.position().to_dvec2().y));
    }

    /// Teleports along y only.
    pub fn teleport_y(&mut self, y: f64) {
        self.teleport(Position::new(self.position().to_dvec2().x, y));
    }

    /// A number that changes with each teleport, for whatever trails a body and must then jump too.
    #[inline]
    pub fn teleport_count(&self) -> u16 {
        (self.0.flags / flag::TELEPORT) as u16
    }

    /// Its box.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [x, y] = self.0.extent;
        let min = self.0.position.units() - IVec2::new(x.before(), y.before()).as_i64vec2();
        Bounds { min, max: min + IVec2::new(x.length(), y.length()).as_i64vec2() }
    }

    /// The center of its box.
    #[inline]
    pub fn center(&self) -> Position {
        self.bounds().center()
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        IVec2::from(self.0.extent.map(Extent::length)).as_vec2() * to_cells(I64Vec2::ONE)
    }

    /// Resizes it around its pivot.
    pub fn set_size(&mut self, size: Vec2) {
        self.0.extent = [self.0.extent[0].with_length(size.x), self.0.extent[1].with_length(size.y)];
    }

    /// The share of its width and height at which its position lies.
    #[inline]
    pub fn pivot_point(&self) -> Vec2 {
        Vec2::from(self.0.extent.map(|extent| (extent.0 & 0xff) as f32 / 64.0))
    }

    /// The cells from its center to another's.
    pub fn distance_to(&self, other: &Self) -> f32 {
        (other.center() - self.center()).length()
    }

    /// The unit vector from its center toward another's; zero if they coincide.
    pub fn direction_to(&self, other: &Self) -> Vec2 {
        (other.center() - self.center()).normalize_or_zero()
    }

    /// Its own velocity, in cells a second: gameBase's `vBase`.
    #[inline]
    pub fn speed(&self) -> Vec2 {
        self.0.speed.into()
    }

    /// Sets its own velocity.
    #[inline]
    pub fn set_speed(&mut self, speed: Vec2) {
        self.be_gentle_if(vector_starts_gently(self.speed(), speed));
        self.0.speed = speed.into();
    }

    /// Sets its own velocity along x.
    #[inline]
    pub fn set_speed_x(&mut self, speed: f32) {
        self.be_gentle_if(starts_gently(self.0.speed[0], speed));
        self.0.speed[0] = speed;
    }

    /// Sets its own velocity along y; a jump is negative.
    #[inline]
    pub fn set_speed_y(&mut self, speed: f32) {
        self.be_gentle_if(starts_gently(self.0.speed[1], speed));
        self.0.speed[1] = speed;
    }

    /// Adds a knock, in cells a second, that fades whatever it does itself.
    #[inline]
    pub fn bump(&mut self, speed: Vec2) {
        self.be_gentle_if(vector_starts_gently(self.bump_speed(), self.bump_speed() + speed));
        self.nudge(speed);
    }

    /// Adds to its bump, and lets what is too small to matter be cut to 0, as the leftovers of a crowd's pushes should.
    #[inline]
    pub(crate) fn nudge(&mut self, speed: Vec2) {
        self.0.bump[0] += speed.x;
        self.0.bump[1] += speed.y;
    }

    #[inline(always)]
    pub(crate) fn be_gentle_if(&mut self, condition: bool) {
        if condition {
            self.0.flags |= flag::GENTLE;
        }
    }

    /// What is left of its bumps.
    #[inline]
    pub fn bump_speed(&self) -> Vec2 {
        self.0.bump.into()
    }

    /// Its speed plus its bump.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.speed() + self.bump_speed()
    }

    /// Clears its speed and its bump. [`Velocities::stop`](crate::Velocities::stop) clears added ones too.
    pub fn stop(&mut self) {
        (self.0.speed, self.0.bump) = ([0.0; 2], [0.0; 2]);
    }

    /// The cells a second squared that [`gravity`](Self::gravity) set.
    pub fn gravity_strength(&self) -> f32 {
        self.0.gravity
    }

    /// Whether it is a [ghost](Self::ghost).
    pub fn is_ghost(&self) -> bool {
        self.0.flags & flag::GHOST != 0
    }

    /// Sets its downward acceleration. One that is not finite gives none.
    pub fn set_gravity(&mut self, gravity: f32) {
        self.0.gravity =
            if gravity.is_finite() { gravity.clamp(-Self::MAX_GRAVITY, Self::MAX_GRAVITY) } else { 0.0 };
    }

    /// Sets the friction on its speed.
    pub fn set_friction(&mut self, x: Friction, y: Friction) {
        self.0.speed_kept = [x.into(), y.into()];
    }

    /// Lets it pass through everything, or not.
    pub fn set_ghost(&mut self, ghost: bool) {
        self.0.flags = self.0.flags & !flag::GHOST | if ghost { flag::GHOST } else { 0 };
    }

    /// 1 for right, -1 for left. Its sprite flips to match.
    #[inline]
    pub fn facing(&self) -> f32 {
        f32::from_bits(1.0_f32.to_bits() | self.0.flags & flag::FACING_LEFT)
    }

    /// Turns it toward the sign of `x`. Zero leaves it as it is.
    #[inline]
    pub fn face(&mut self, x: f32) {
        if x.abs() > 0.0 {
            self.0.flags = self.0.flags & !flag::FACING_LEFT | x.to_bits() & flag::FACING_LEFT;
        }
    }

    /// Whether a floor stopped its last move.
    #[inline]
    pub fn on_ground(&self) -> bool {
        self.has(flag::GROUND)
    }

    /// Whether that floor is one that it can [drop through](Self::drop_through).
    #[inline]
    pub fn on_one_way(&self) -> bool {
        self.has(flag::ON_ONE_WAY)
    }

    /// Lets its next move pass the one-way platform or ladder top that it stands on.
    pub fn drop_through(&mut self) {
        self.0.flags |= flag::DROPPING;
    }

    /// Whether a ceiling stopped its last move.
    #[inline]
    pub fn on_ceiling(&self) -> bool {
        self.has(flag::CEILING)
    }

    /// The side on which a wall stopped its last move: -1 for left, 1 for right.
    #[inline]
    pub fn on_wall(&self) -> Option<f32> {
        if !self.has(flag::LEFT | flag::RIGHT) {
            return None;
        }
        std::hint::cold_path();
        Some(if self.has(flag::LEFT) { -1.0 } else { 1.0 })
    }

    /// Whether it is caught in something solid, with no room to move out.
    pub fn is_crushed(&self) -> bool {
        self.has(flag::CRUSHED)
    }

    #[inline]
    pub(crate) fn has(&self, flags: u32) -> bool {
        self.0.flags & flags != 0
    }

    #[inline]
    pub(crate) fn moved_units(&self) -> I64Vec2 {
        IVec2::from(self.0.moved).as_i64vec2()
    }

    /// Ends a tick's move at `to`, having come `moved`.
    #[inline]
    pub(crate) fn arrive(&mut self, to: I64Vec2, moved: I64Vec2) {
        self.0.position = Position::from_units(to);
        self.0.moved = moved.to_array().map(|units| units.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
    }

    pub(crate) fn count_teleport(&mut self) {
        let count = self.0.flags.wrapping_add(flag::TELEPORT) & flag::TELEPORTS;
        self.0.flags = self.0.flags & !flag::TELEPORTS | count;
    }
}

impl fmt::Debug for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let contacts = [
            (flag::LEFT, "left"),
            (flag::RIGHT, "right"),
            (flag::CEILING, "ceiling"),
            (flag::GROUND, "ground"),
        ];
        let contacts: Vec<_> =
            contacts.iter().filter(|(bit, _)| self.has(*bit)).map(|(_, name)| name).collect();
        f.debug_struct("Body")
            .field("position", &self.position())
            .field("speed", &self.0.speed)
            .field("bump", &self.0.bump)
            .field("size", &self.size().to_array())
            .field("gravity", &self.0.gravity)
            .field("facing", &self.facing())
            .field("contacts", &contacts)
            .finish_non_exhaustive()
    }
}
