//! Shortest paths between random cells of a square map, in eight directions with no corner cut. A step finds 32, and
//! the entities counted are the map's cells.

#[cfg(feature = "peers")]
mod on_pathfinding;
mod scene;

use quadrille::{ai::PathFinder, prelude::*};
use scene::{Layout, STRAIGHT, Scene};

use crate::{Bench, Workload, bench::Contender};

pub(crate) fn scattered() -> Bench {
    bench("paths", Layout::Scattered)
}

pub(crate) fn rooms() -> Bench {
    bench("paths-rooms", Layout::Rooms)
}

fn bench(name: &'static str, layout: Layout) -> Bench {
    let contenders = vec![
        contender::<Engine>("quadrille", layout),
        #[cfg(feature = "peers")]
        contender::<on_pathfinding::AStar>("pathfinding", layout),
    ];
    Bench { name, counts: &[10_000, 100_000], contenders }
}

trait Finder {
    fn new(scene: &Scene) -> Self;

    /// Makes the path, and returns its length in the scene's units.
    fn find(&self, from: IVec2, to: IVec2) -> Option<u32>;
}

fn contender<F: Finder + 'static>(name: &'static str, layout: Layout) -> Contender {
    Contender::new(name, move |cells| {
        let scene = Scene::new(cells, layout);
        Paths { finder: F::new(&scene), scene }
    })
}

struct Paths<F> {
    finder: F,
    scene: Scene,
}

impl<F: Finder> Workload for Paths<F> {
    fn step(&mut self) {
        for trip in &self.scene.trips {
            std::hint::black_box(self.finder.find(trip.from, trip.to));
        }
    }

    fn check(&mut self) -> Result<(), String> {
        self.scene.trips.iter().try_for_each(|trip| match self.finder.find(trip.from, trip.to) {
            Some(length) if length == trip.length => Ok(()),
            found => Err(format!("it finds {found:?} for {trip:?}")),
        })
    }
}

/// It also smooths each path, which its peer does not.
struct Engine(TileMap);

impl Finder for Engine {
    fn new(scene: &Scene) -> Self {
        let mut map = TileMap::new(scene.side as u32, scene.side as u32).expect("it is within the limits");
        for cell in scene.cells().filter(|cell| !scene.is_open(*cell)) {
            map.set(cell, Tile::SOLID).expect("it is in the map");
        }
        Self(map)
    }

    fn find(&self, from: IVec2, to: IVec2) -> Option<u32> {
        let [from, to] = [from, to].map(|cell| Position::from(cell.as_vec2() + 0.5));
        let path = PathFinder::new(Vec2::splat(0.75)).find(&self.0, from, to)?;
        Some((std::hint::black_box(path).cost() * STRAIGHT as f32).round() as u32)
    }
}
