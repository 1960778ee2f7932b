//! Scenes in which plain code would cost the square of their size.

use quadrille::prelude::*;

use crate::{
    Bench,
    stretch::{CHECKED_TICKS, Simulation, contender},
    swarm::Engine,
};

const STEADY: std::ops::Range<usize> = 10..3600;
const COUNTS: &[usize] = &[1000, 10_000];

pub(crate) fn lifts() -> Bench {
    Bench {
        name: "growth-lifts",
        counts: COUNTS,
        contenders: vec![contender("quadrille", STEADY, Lifts::new)],
    }
}

pub(crate) fn piles() -> Bench {
    Bench {
        name: "growth-piles",
        counts: COUNTS,
        contenders: vec![contender("quadrille", STEADY, Piles::new)],
    }
}

/// Lifts in a row along a level, each with a rider.
struct Lifts(Engine);

impl Lifts {
    fn new(count: usize) -> Self {
        let mut game = Game::new(TileMap::default());
        for lift in 0..count / 2 {
            let top = Position::new(6.0 * lift as f64, 0.0);
            game.spawn((Body::at(top).sized(3.0, 0.5).pivot(0.5, 0.0), Solid::default()));
            game.spawn((Body::at(top).gravity(60.0),));
        }
        game.on_fixed(|tick| {
            let speed = if (tick.number() / 90).is_multiple_of(2) { -2.0 } else { 2.0 };
            for lift in tick.world.query_mut::<&mut Body>().with::<&Solid>() {
                lift.set_speed_y(speed);
            }
        });
        Self(Engine::new(game))
    }
}

impl Simulation for Lifts {
    fn tick(&mut self) {
        self.0.frame();
    }

    fn check(&mut self) -> Result<(), String> {
        (0..CHECKED_TICKS).for_each(|_| self.tick());
        let mut riders = self.0.0.game().world().query::<&Body>().without::<&Solid>();
        match riders.iter().filter(|rider| !rider.on_ground() || rider.moved().y == 0.0).count() {
            0 => Ok(()),
            left => Err(format!("{left} are not carried")),
        }
    }
}

/// Two piles of colliders side by side. Each looks for the other, and only one stray, which touches all of one pile, makes pairs.
struct Piles(Engine);

impl Piles {
    fn new(count: usize) -> Self {
        let [red, blue] = [0, 1].map(CollisionLayers::single);
        let square = |x| Body::at(Position::new(x, 0.0)).sized(1.0, 1.0);
        let mut game = Game::new(TileMap::default());
        for _ in 0..count / 2 {
            game.spawn((square(0.5), Collider::on(red).meets(blue)));
            game.spawn((square(1.5), Collider::on(blue).meets(red)));
        }
        game.spawn((square(-0.25), Collider::on(blue).meets(red)));
        Self(Engine::new(game))
    }
}

impl Simulation for Piles {
    fn tick(&mut self) {
        self.0.frame();
    }

    fn check(&mut self) -> Result<(), String> {
        (0..CHECKED_TICKS).for_each(|_| self.tick());
        let game = self.0.0.game();
        let found = game.resources().get::<Overlaps>().pairs().len();
        let expected = game.world().len() as usize / 2;
        if found == expected { Ok(()) } else { Err(format!("it finds {found} pairs of {expected}")) }
    }
}
