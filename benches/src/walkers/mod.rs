//! The walkers: platformer characters that run and jump among slopes and one-way ledges.

pub(crate) mod game;
#[cfg(feature = "peers")]
mod on_bevy;
#[cfg(feature = "peers")]
mod on_rapier;
#[cfg(feature = "peers")]
mod plain;

use std::ops::Range;

use quadrille::prelude::*;

use crate::{
    Bench, SEED,
    stretch::{CHECKED_TICKS, Simulation, contender},
    swarm::Engine,
};

/// By their start all have landed. After that the crowd stays as it is.
pub(crate) const STEADY: Range<usize> = 120..3600;

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        contender("quadrille", STEADY, |count| on_engine(count, 0)),
        #[cfg(feature = "parallel")]
        crate::stretch::parallel_contender(STEADY, |count| on_engine(count, 0)),
        contender("quadrille-64-lifts", STEADY, |count| on_engine(count, 64)),
        #[cfg(feature = "peers")]
        contender("bevy_ecs", STEADY, |count| Checked(on_bevy::OnBevy::new(count))),
        #[cfg(feature = "peers")]
        contender("rapier2d", STEADY, |count| Checked(on_rapier::OnRapier::new(count))).only_at(0..=20_000),
    ];
    Bench { name: "walkers", counts: &[20_000, 100_000], contenders }
}

/// The walkers on some engine.
trait Walkers {
    fn tick(&mut self);

    /// Where each one's feet are, and whether it is on the ground. The order never changes.
    fn feet(&mut self) -> Vec<(Vec2, bool)>;
}

fn on_engine(count: usize, lifts: usize) -> Checked<Engine> {
    Checked(Engine::new(game::game(count, lifts, SEED)))
}

impl Walkers for Engine {
    fn tick(&mut self) {
        self.frame();
    }

    fn feet(&mut self) -> Vec<(Vec2, bool)> {
        let mut bodies = self.0.game().world().query::<&Body>().with::<&Platformer>();
        bodies.iter().map(|body| (body.position().to_vec2(), body.on_ground())).collect()
    }
}

struct Checked<W>(W);

impl<W: Walkers> Simulation for Checked<W> {
    fn tick(&mut self) {
        self.0.tick();
    }

    fn check(&mut self) -> Result<(), String> {
        (1..CHECKED_TICKS).for_each(|_| self.tick());
        let before = self.0.feet();
        self.tick();
        let after = self.0.feet();
        let percent = |count: usize| 100.0 * count as f64 / after.len() as f64;
        let moving =
            percent(before.iter().zip(&after).filter(|(before, after)| before.0.x != after.0.x).count());
        let standing_at = |heights: Range<f32>| {
            let height = |feet: Vec2| (7.5 - feet.y).rem_euclid(8.0) - 0.5;
            percent(
                after.iter().filter(|(feet, grounded)| *grounded && heights.contains(&height(*feet))).count(),
            )
        };
        let grounded = standing_at(-1.0..8.0);
        let on_slopes = standing_at(0.1..0.9);
        let on_ledges = standing_at(2.9..3.1);
        if moving > 95.0 && (45.0..70.0).contains(&grounded) && on_slopes > 2.0 && on_ledges > 2.0 {
            return Ok(());
        }
        Err(format!(
            "{moving:.1}% move, {grounded:.1}% are grounded, {on_slopes:.1}% on slopes and {on_ledges:.1}% on ledges, \
             where over 95%, 45 to 70%, over 2% and over 2% should"
        ))
    }
}
