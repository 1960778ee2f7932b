//! Quadrille's algorithm with none of its tuning: a box in fixed point, swept along x and then along y.

use bevy_ecs::component::Component;
use quadrille::glam::{BVec2, IVec2, Vec2};
use quadrille_demos::swarm::workload::BodySpec;

use crate::swarm::plain::Grid;

const BITS: i32 = 22;
const CELL: f32 = (1 << BITS) as f32;

#[derive(Component)]
pub(super) struct SweptBox {
    corner: IVec2,
    size: IVec2,
}

impl SweptBox {
    pub(super) fn new(spec: &BodySpec) -> Self {
        let size = (spec.size * CELL).as_ivec2();
        let feet = (spec.cell << BITS) + IVec2::new(1 << (BITS - 1), 1 << BITS);
        Self { corner: feet - IVec2::new(size.x / 2, size.y), size }
    }

    #[inline]
    pub(super) fn in_cells(&self) -> Vec2 {
        self.corner.as_vec2() / CELL
    }

    #[inline]
    pub(super) fn slide(&mut self, cells: Vec2, grid: &Grid) -> BVec2 {
        let (wanted, Self { corner, size }) = ((cells * CELL).as_ivec2(), self);
        let rows = corner.y >> BITS..((corner.y + size.y - 1) >> BITS) + 1;
        let x = sweep(&mut corner.x, size.x, wanted.x, |x| rows.clone().any(|y| grid.is_solid(x, y)));
        let columns = corner.x >> BITS..((corner.x + size.x - 1) >> BITS) + 1;
        let y = sweep(&mut corner.y, size.y, wanted.y, |y| columns.clone().any(|x| grid.is_solid(x, y)));
        BVec2::new(x, y)
    }
}

/// Looks only at the lines of cells that the leading edge enters. Returns whether one stopped it.
#[inline]
fn sweep(start: &mut i32, length: i32, wanted: i32, is_blocked: impl Fn(i32) -> bool) -> bool {
    let stop = if wanted > 0 {
        let last = *start + length - 1;
        let mut entered = (last >> BITS) + 1..((last + wanted) >> BITS) + 1;
        entered.find(|line| is_blocked(*line)).map(|line| (line << BITS) - length)
    } else {
        let mut entered = (*start + wanted) >> BITS..*start >> BITS;
        entered.rfind(|line| is_blocked(*line)).map(|line| (line + 1) << BITS)
    };
    *start = stop.unwrap_or(*start + wanted);
    stop.is_some()
}
