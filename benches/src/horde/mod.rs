//! The horde: enemies that chase a hero round walls, push each other apart, and are shot.

mod first_api;
#[cfg(feature = "peers")]
mod on_bevy;
#[cfg(feature = "peers")]
mod plain;
mod trail;

use std::ops::Range;

use quadrille::prelude::*;
use quadrille_demos::horde::{scene, workload};

use crate::{
    Bench, SEED,
    stretch::{CHECKED_TICKS, Simulation, contender},
    swarm::{self, Engine},
};

/// The first 5 seconds, but for the ticks in which buffers grow.
pub(crate) const SPARSE: Range<usize> = 10..300;
/// Seconds 55 to 60, when they have packed round the hero.
pub(crate) const DENSE: Range<usize> = 3300..3600;

pub(crate) fn sparse() -> Bench {
    bench("horde-sparse", SPARSE)
}

pub(crate) fn dense() -> Bench {
    let mut bench = bench("horde-dense", DENSE);
    // A yardstick, timed in the same rounds.
    bench.contenders.push(contender("quadrille-sparse", SPARSE, on_engine).only_at(0..=20_000));
    bench
}

fn on_engine(count: usize) -> Checked<Engine> {
    Checked::new(Engine::new(workload::game(count, SEED)))
}

fn bench(name: &'static str, timed: Range<usize>) -> Bench {
    let on_first_api = |count| Checked::new(Engine::new(first_api::game(count, SEED)));
    let contenders = vec![
        contender("quadrille", timed.clone(), on_engine),
        #[cfg(feature = "parallel")]
        crate::stretch::parallel_contender(timed.clone(), on_engine).only_at(100_000..=usize::MAX),
        contender("quadrille-pushed-by", timed.clone(), on_first_api).only_at(0..=20_000),
        #[cfg(feature = "peers")]
        contender("bevy_ecs", timed.clone(), |count| Checked::new(on_bevy::swept(count))).only_at(0..=20_000),
        #[cfg(feature = "peers")]
        contender("macroquad-platformer", timed, |count| Checked::new(on_bevy::on_platformer(count)))
            .only_at(0..=20_000),
        swarm::yardstick().only_at(100_000..=usize::MAX),
    ];
    Bench { name, counts: &[20_000, 100_000], contenders }
}

/// The horde on some engine.
trait Horde {
    fn tick(&mut self);

    /// Each enemy's center and life. The order never changes.
    fn enemies(&mut self) -> Vec<(Vec2, u32)>;
}

impl Horde for Engine {
    fn tick(&mut self) {
        self.frame();
    }

    fn enemies(&mut self) -> Vec<(Vec2, u32)> {
        let mut enemies = self.0.game().world().query::<(&Body, &Life)>();
        enemies.iter().map(|(body, life)| (body.center().to_vec2(), life.points())).collect()
    }
}

struct Checked<H> {
    horde: H,
    ticks: usize,
}

impl<H> Checked<H> {
    fn new(horde: H) -> Self {
        Self { horde, ticks: 0 }
    }
}

impl<H: Horde> Simulation for Checked<H> {
    fn tick(&mut self) {
        self.horde.tick();
        self.ticks += 1;
    }

    fn check(&mut self) -> Result<(), String> {
        let before = self.horde.enemies();
        (0..CHECKED_TICKS).for_each(|_| self.tick());
        let after = self.horde.enemies();
        let map = scene::map(SEED);
        let both = || before.iter().zip(&after);
        let percent = |count: usize| 100.0 * count as f64 / after.len() as f64;
        let from_middle = |(center, _): &(Vec2, u32)| center.distance(scene::MIDDLE);

        let hit = both().filter(|(before, after)| before.1 != after.1).count();
        let in_walls = after.iter().filter(|(center, _)| map.is_solid(center.as_ivec2())).count();
        let nearer =
            percent(both().filter(|(before, after)| from_middle(after) < from_middle(before)).count());
        // Where discs that just touch would all fit.
        let pile_radius = 12.0 + 0.4 * (after.len() as f32).sqrt();
        let packed = percent(after.iter().filter(|enemy| from_middle(enemy) < pile_radius).count());
        let mut spots: Vec<_> =
            after.iter().map(|(center, _)| (*center * 8.0).as_ivec2().to_array()).collect();
        spots.sort_unstable();
        spots.dedup();
        let apart = percent(spots.len());

        let chases = if self.ticks < DENSE.start { nearer > 85.0 } else { packed > 30.0 };
        if chases && hit > 0 && in_walls == 0 && apart > 90.0 {
            return Ok(());
        }
        Err(format!(
            "{nearer:.1}% come nearer, {packed:.1}% are packed round the hero, {apart:.1}% have a spot of their own, \
             {hit} were hit and {in_walls} are in walls"
        ))
    }
}
