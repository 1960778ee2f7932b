//! The steps between a map's footholds, for one kind of body. They are worked out as searches come to them.

use std::{cell::RefCell, hash::Hasher};

use glam::{IVec2, ivec2};
use quadrille_physics::{Shape, TileMap, navigation::Understudy};
use rustc_hash::FxHashMap;

use super::{
    course::{Course, Foothold},
    repertoire::{Step, steps_from},
    search::Mark,
};
use crate::{costs::stamp_of, navigator::Outlook, recent::Recent};

/// Steps that depend on more cells than this are worked out again after any edit.
const MAX_WATCHED_CELLS: i64 = 16_384;

thread_local! {
    /// By the bytes of all that the steps depend on, but for the tiles.
    static CHARTS: RefCell<Recent<Vec<u8>, Nodes>> = const { RefCell::new(Recent::new()) };
}

/// Indexes depend on what was searched before, so nothing may be decided by them.
#[derive(Default)]
pub(super) struct Nodes {
    by_foothold: FxHashMap<Foothold, usize>,
    pub(super) all: Vec<Node>,
    /// How many searches there have been.
    pub(super) searches: u64,
}

pub(super) struct Node {
    pub(super) foothold: Foothold,
    pub(super) links: Vec<Link>,
    /// What the links were worked out from, if they have been.
    basis: Option<Basis>,
    pub(super) mark: Mark,
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) step: Step,
    pub(super) to: usize,
    pub(super) millis: u32,
}

/// An edit spoils only the links that it is near.
struct Basis {
    area: [IVec2; 2],
    area_hash: u64,
    /// The latest map that is known to have those tiles.
    map: u64,
}

pub(super) struct Chart<'a> {
    pub(super) nodes: &'a mut Nodes,
    pub(super) course: &'a Course<'a>,
    pub(super) model: Understudy,
    map: u64,
}

impl Chart<'_> {
    /// Lends the chart that all bodies like this one share.
    pub(super) fn with<T>(course: &Course<'_>, me: &Understudy, work: impl FnOnce(&mut Chart<'_>) -> T) -> T {
        let model = me.at_rest();
        let kind = (model, course.rate, course.surfaces, course.costs, course.map.size());
        let key = postcard::to_stdvec(&kind).expect("these are plain data");
        // The steps are those of the game's own pace, whatever this entity's is.
        let course = &Course::new(&model, &Outlook { dt: course.rate.dt(), ..**course });
        CHARTS.with_borrow_mut(|charts| {
            let nodes = charts.get_or_insert_with(key, Nodes::default);
            work(&mut Chart { nodes, course, model, map: stamp_of(course.map) })
        })
    }

    pub(super) fn index_of(&mut self, foothold: Foothold) -> usize {
        let Nodes { by_foothold, all, .. } = self.nodes;
        *by_foothold.entry(foothold).or_insert_with(|| {
            all.push(Node { foothold, links: Vec::new(), basis: None, mark: Mark::default() });
            all.len() - 1
        })
    }

    /// Makes a node's links right for the map as it is.
    pub(super) fn survey(&mut self, index: usize) {
        let map = self.course.map;
        let node = &mut self.nodes.all[index];
        if let Some(basis) = &mut node.basis
            && (basis.map == self.map || basis.area_hash == hash_of(map, basis.area))
        {
            basis.map = self.map;
            return;
        }
        self.course.take_area();
        let steps = steps_from(node.foothold, &self.model, self.course);
        let area = self.course.take_area();
        node.basis = Some(Basis { area, area_hash: hash_of(map, area), map: self.map });
        let link = |(step, seconds): (Step, f32)| Link {
            step,
            to: self.index_of(step.to),
            millis: (seconds * 1e3) as u32,
        };
        self.nodes.all[index].links = steps.into_iter().map(link).collect();
    }
}

fn hash_of(map: &TileMap, [first, last]: [IVec2; 2]) -> u64 {
    if (last - first + 1).as_i64vec2().element_product() > MAX_WATCHED_CELLS {
        return stamp_of(map);
    }
    let mut hasher = std::hash::DefaultHasher::new();
    for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y))) {
        let tile = map.get(cell);
        let shape = match tile.shape() {
            Shape::Empty => 0,
            Shape::Solid => 1,
            Shape::OneWay => 2,
            Shape::Ladder => 3,
            Shape::Slope(slope) => 8 + slope as u8,
            _ => 4,
        };
        hasher.write_u8(shape);
        tile.tag().inspect(|tag| hasher.write_u64(u64::from(tag.to_bits()) << 8 | 0xff));
    }
    hasher.finish()
}
