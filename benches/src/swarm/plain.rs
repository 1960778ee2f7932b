//! The swarm as one would write it without Quadrille: flat components, counters for cooldowns, and gameBase's point
//! mover. The peers share this, so that they differ only in what each brings. Speeds are in cells a tick.

use quadrille::{
    Rng,
    glam::{IVec2, Vec2, ivec2, vec2},
};
use quadrille_demos::swarm::workload::{
    self, BUMP, BUMP_KEPT, BUMP_TICKS, BodySpec, GRAVITY, JUMP, JUMP_TICKS, SIDE, SPEED_KEPT, WALK,
};

use crate::SEED;

/// The map, and the bodies that start on it.
pub(super) fn scene(count: usize) -> (Grid, Vec<BodySpec>) {
    let map = workload::map(SEED);
    let cells = (0..SIDE * SIDE).map(|index| map.is_solid(ivec2(index % SIDE, index / SIDE)));
    (Grid { size: map.size(), cells: cells.collect() }, workload::bodies(&map, SEED).take(count).collect())
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::resource::Resource))]
pub(super) struct Grid {
    size: IVec2,
    pub(super) cells: Vec<bool>,
}

impl Grid {
    #[inline]
    pub(super) fn is_solid(&self, x: i32, y: i32) -> bool {
        x < 0 || y < 0 || x >= self.size.x || y >= self.size.y || self.cells[(y * self.size.x + x) as usize]
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(super) struct Place {
    cell: IVec2,
    ratio: Vec2,
}

impl Place {
    pub(super) fn new(spec: &BodySpec) -> Self {
        Self { cell: spec.cell, ratio: vec2(0.5, 1.0) }
    }

    #[inline]
    pub(super) fn in_cells(&self) -> Vec2 {
        self.cell.as_vec2() + self.ratio
    }
}

/// Where it was before the tick, for smoothing.
#[derive(Default)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(super) struct Previous(pub(super) Vec2);

#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(super) struct Motion {
    base: Vec2,
    bump: Vec2,
    base_kept: Vec2,
    bump_kept: Vec2,
    pub(super) gravity: f32,
}

impl Default for Motion {
    fn default() -> Self {
        let bump_kept = Vec2::splat(BUMP_KEPT);
        Self { base: Vec2::ZERO, bump: Vec2::ZERO, base_kept: SPEED_KEPT, bump_kept, gravity: GRAVITY }
    }
}

impl Motion {
    #[inline]
    pub(super) fn sum(&self) -> Vec2 {
        self.base + self.bump
    }

    #[inline]
    pub(super) fn stop(&mut self, axis: usize) {
        (self.base[axis], self.bump[axis]) = (0.0, 0.0);
    }

    /// Friction, which ends at rest, and then gravity.
    #[inline]
    pub(super) fn fade_and_fall(&mut self, contacts: &Contacts) {
        let fade = |speed: Vec2| Vec2::select(speed.abs().cmple(Vec2::splat(0.0005)), Vec2::ZERO, speed);
        (self.base, self.bump) = (fade(self.base * self.base_kept), fade(self.bump * self.bump_kept));
        if !contacts.ground {
            self.base.y += self.gravity;
        }
    }
}

#[derive(Default)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(super) struct Contacts {
    pub(super) ground: bool,
    /// -1 for a wall on the left, 1 for one on the right.
    pub(super) wall: i8,
}

#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(super) struct Walker {
    facing: f32,
    jump_ticks: i32,
    bump_ticks: i32,
}

impl Walker {
    pub(super) fn new(spec: &BodySpec) -> Self {
        Self { facing: spec.facing, jump_ticks: spec.jump_ticks, bump_ticks: spec.bump_ticks }
    }

    /// The game's logic.
    #[inline]
    pub(super) fn wander(&mut self, motion: &mut Motion, contacts: &Contacts, rng: &mut Rng) {
        (self.jump_ticks, self.bump_ticks) = ((self.jump_ticks - 1).max(0), self.bump_ticks - 1);
        if contacts.wall != 0 {
            self.facing = f32::from(-contacts.wall);
        }
        if contacts.ground && self.jump_ticks == 0 {
            self.jump_ticks = rng.int(JUMP_TICKS);
            motion.base.y = JUMP;
        }
        if self.bump_ticks == 0 {
            self.bump_ticks = BUMP_TICKS;
            motion.bump += BUMP * vec2(self.facing, 1.0);
        }
        motion.base.x += WALK * self.facing;
    }
}

/// Moves a point in substeps of at most 0.33 cell, with gameBase's stock collision rules.
#[inline]
pub(super) fn move_point(place: &mut Place, motion: &mut Motion, grid: &Grid) -> Contacts {
    let (Place { mut cell, mut ratio }, mut wall) = (*place, 0);
    let exact = (motion.sum().x.abs() + motion.sum().y.abs()) / 0.33;
    // Rounded up without `ceil`, which is a call into libm on the default x86-64.
    let substeps = exact as i32 + i32::from((exact as i32 as f32) < exact);
    let mut step = motion.sum() / substeps as f32;
    for _ in 0..substeps {
        ratio.x += step.x;
        if ratio.x > 0.8 && grid.is_solid(cell.x + 1, cell.y) {
            (ratio.x, wall) = (0.8, 1);
        }
        if ratio.x < 0.2 && grid.is_solid(cell.x - 1, cell.y) {
            (ratio.x, wall) = (0.2, -1);
        }
        carry(&mut ratio.x, &mut cell.x);
        ratio.y += step.y;
        if ratio.y > 1.0 && grid.is_solid(cell.x, cell.y + 1) {
            (ratio.y, step.y) = (1.0, 0.0);
            motion.stop(1);
        }
        if ratio.y < 0.2 && grid.is_solid(cell.x, cell.y - 1) {
            ratio.y = 0.2;
        }
        carry(&mut ratio.y, &mut cell.y);
    }
    *place = Place { cell, ratio };
    Contacts { ground: motion.base.y == 0.0 && ratio.y == 1.0 && grid.is_solid(cell.x, cell.y + 1), wall }
}

#[inline]
fn carry(ratio: &mut f32, cell: &mut i32) {
    while *ratio > 1.0 {
        (*ratio, *cell) = (*ratio - 1.0, *cell + 1);
    }
    while *ratio < 0.0 {
        (*ratio, *cell) = (*ratio + 1.0, *cell - 1);
    }
}
