//! Finding every pair of overlapping boxes, when all of them have moved.

mod on_grid;
#[cfg(feature = "peers")]
mod on_parry;
mod scene;

use quadrille::{hecs::World, prelude::*};
use scene::{Layout, Scene};

use crate::{Bench, Workload, bench::Contender};

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        contender::<Engine>("quadrille", Layout::Even),
        contender::<on_grid::OnGrid>("plain-grid", Layout::Even),
        #[cfg(feature = "peers")]
        contender::<on_parry::Refitted>("parry2d", Layout::Even),
        #[cfg(feature = "peers")]
        contender::<on_parry::Rebuilt>("parry2d-rebuilt", Layout::Even),
        contender::<Engine>("quadrille-mixed-sizes", Layout::MixedSizes),
        #[cfg(feature = "peers")]
        contender::<on_parry::Refitted>("parry2d-mixed-sizes", Layout::MixedSizes),
        contender::<Engine>("quadrille-huge-trigger", Layout::HugeTrigger),
        #[cfg(feature = "peers")]
        contender::<on_parry::Refitted>("parry2d-huge-trigger", Layout::HugeTrigger),
        contender::<Engine>("quadrille-far-flung", Layout::FarFlung),
        #[cfg(feature = "peers")]
        contender::<on_parry::Refitted>("parry2d-far-flung", Layout::FarFlung),
    ];
    Bench { name: "pairs", counts: &[10_000, 100_000], contenders }
}

/// A broad phase.
trait Finder: Default {
    /// Takes each box's corner and size, as a mover would have left them. This is not timed.
    fn place(&mut self, boxes: impl Iterator<Item = [Vec2; 2]>);

    /// Lists the pairs, and returns how many there are.
    fn find(&mut self) -> usize;
}

fn contender<F: Finder + 'static>(name: &'static str, layout: Layout) -> Contender {
    Contender::new(name, move |count| {
        let mut pairs = Pairs { finder: F::default(), scene: Scene::new(count, layout) };
        pairs.prepare();
        pairs.step();
        pairs
    })
}

struct Pairs<F> {
    finder: F,
    scene: Scene,
}

impl<F: Finder> Workload for Pairs<F> {
    fn prepare(&mut self) {
        self.scene.drift();
        self.finder.place(self.scene.boxes());
    }

    fn step(&mut self) {
        self.finder.find();
    }

    fn check(&mut self) -> Result<(), String> {
        self.prepare();
        let (found, expected) = (self.finder.find(), self.scene.count_pairs());
        if found == expected { Ok(()) } else { Err(format!("it finds {found} pairs of {expected}")) }
    }
}

#[derive(Default)]
struct Engine {
    world: World,
    overlaps: Overlaps,
}

impl Finder for Engine {
    fn place(&mut self, boxes: impl Iterator<Item = [Vec2; 2]>) {
        let bodies = boxes.map(|[corner, size]| Body::at(corner).pivot(0.0, 0.0).sized(size.x, size.y));
        if self.world.is_empty() {
            let layer = CollisionLayers::single(0);
            self.world.extend(bodies.map(|body| (body, Collider::on(layer).meets(layer))));
        } else {
            self.world.query_mut::<&mut Body>().into_iter().zip(bodies).for_each(|(old, new)| *old = new);
        }
    }

    fn find(&mut self) -> usize {
        self.overlaps.update(&mut self.world);
        self.overlaps.pairs().len()
    }
}
