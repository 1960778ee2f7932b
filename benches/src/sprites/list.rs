//! The part of drawing that needs no window: smoothing, culling and ordering.

use quadrille::DrawList;

use super::Scene;
use crate::{Bench, Workload, bench::Contender};

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        Contender::new("quadrille", |count| Listing::new(Scene::new(count, 1))),
        Contender::new("quadrille-churned", |count| Listing::new(Scene::new(count, 1).churned())),
        Contender::new("quadrille-by-y", |count| Listing::new(Scene::new(count, 1).sorted_by_y())),
    ];
    Bench { name: "draw-list", counts: &[1000, 10_000, 100_000], contenders }
}

struct Listing {
    scene: Scene,
    list: DrawList,
}

impl Listing {
    fn new(mut scene: Scene) -> Self {
        (0..10).for_each(|_| scene.advance());
        Self { scene, list: DrawList::default() }
    }
}

impl Workload for Listing {
    fn step(&mut self) {
        self.list.build(self.scene.game());
    }

    fn check(&mut self) -> Result<(), String> {
        self.step();
        let percent = 100 * self.list.quads().count() / self.scene.count();
        (85..97)
            .contains(&percent)
            .then_some(())
            .ok_or(format!("{percent}% are in view, where nine tenths should be"))
    }
}
