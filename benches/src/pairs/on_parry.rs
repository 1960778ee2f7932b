//! Pairs from parry's bounding volume hierarchy.

use parry2d::{
    bounding_volume::Aabb,
    math::Vector,
    partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace},
};
use quadrille::glam::Vec2;

use super::{Finder, scene::STEPS};

/// Keeps its tree and improves a part of it each step, as rapier's broad phase does.
pub(super) type Refitted = OnParry<false>;
/// Builds a new tree each step.
pub(super) type Rebuilt = OnParry<true>;

#[derive(Default)]
pub(super) struct OnParry<const REBUILDS: bool> {
    boxes: Vec<Aabb>,
    tree: Bvh,
    workspace: BvhWorkspace,
    pairs: Vec<[u32; 2]>,
}

impl<const REBUILDS: bool> Finder for OnParry<REBUILDS> {
    fn place(&mut self, boxes: impl Iterator<Item = [Vec2; 2]>) {
        // parry counts boxes that only touch, so these end half a step short.
        let corners = boxes.map(|[corner, size]| [corner, corner + size - 0.5 / STEPS]);
        let corners = corners.map(|corners| corners.map(|corner| Vector::new(corner.x, corner.y)));
        self.boxes = corners.map(|[min, max]| Aabb::new(min, max)).collect();
    }

    fn find(&mut self) -> usize {
        if REBUILDS || self.tree.is_empty() {
            self.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &self.boxes);
        } else {
            for (aabb, leaf) in self.boxes.iter().zip(0..) {
                self.tree.insert_or_update_partially(*aabb, leaf, 0.0);
            }
            self.tree.optimize_incremental(&mut self.workspace);
            self.tree.refit(&mut self.workspace);
        }
        self.pairs.clear();
        self.tree
            .traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| self.pairs.push([a, b]));
        self.pairs.len()
    }
}
