//! The `pathfinding` crate's A*, over cells that are plain indexes, with no allocation for their neighbors.

use quadrille::prelude::*;

use super::{
    Finder,
    scene::{DIAGONAL, STRAIGHT, Scene},
};

pub(super) struct AStar(Scene);

impl Finder for AStar {
    fn new(scene: &Scene) -> Self {
        Self(scene.clone())
    }

    fn find(&self, from: IVec2, to: IVec2) -> Option<u32> {
        let Self(scene) = self;
        let estimate = |index: &u32| {
            let gap = (scene.cell(*index) - to).abs().as_uvec2();
            STRAIGHT * gap.max_element() + (DIAGONAL - STRAIGHT) * gap.min_element()
        };
        let goal = scene.index(to);
        let steps = |index: &u32| scene.steps_from(*index);
        let found = pathfinding::prelude::astar(&scene.index(from), steps, estimate, |index| *index == goal);
        std::hint::black_box(found).map(|(_, length)| length)
    }
}
