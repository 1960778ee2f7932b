//! Runs whose checksums are pinned in `golden/checksums.txt`, for any build on any machine to reproduce.

use quadrille::{Bounce, math, prelude::*};

use crate::{Failure, Options, arena, horde, lab, platformer, quest, smoothing, swarm, versus};

/// How long each run is.
pub const TICKS: u64 = 600;

/// Builds a game.
pub type Build = fn(&Options) -> Result<Game, Failure>;

/// Each run: the arguments that give the same at the command line, and its game. Only `bullets` is no demo.
pub const RUNS: &[(&str, Build)] = &[
    ("arena", |options| arena::game(&Default::default(), options)),
    ("bullets", |_| bullets()),
    ("horde --entities 300", |options| horde::game(&horde::Args { entities: 300 }, options)),
    ("lab", lab::game),
    ("platformer", |options| platformer::game(&Default::default(), options)),
    ("quest", |options| quest::game(&Default::default(), options)),
    ("smoothing", smoothing::game),
    ("swarm --entities 200", |options| swarm::game(&swarm::Args { entities: 200 }, options)),
    ("versus", |options| versus::game(&Default::default(), options)),
];

/// The options of every run.
pub fn options() -> Options {
    Options { headless: true, ..Options::default() }
}

/// What this build makes of the runs, in the form of `golden/checksums.txt`. It needs no window, clock or file.
///
/// # Errors
/// If a game cannot be built or hashed.
pub fn checksums() -> Result<String, Failure> {
    let line = |(name, build): &(&str, Build)| {
        let mut game = build(&options())?;
        (0..TICKS).for_each(|_| game.tick());
        Ok(format!("{} {name}\n", game.checksum()?))
    };
    RUNS.iter().map(line).collect()
}

/// 360 bullets a degree apart, which curve and bounce: any bit that differs in the portable maths grows.
fn bullets() -> Result<Game, Failure> {
    let mut game = Game::new(TileMap::new(64, 64)?);
    for degree in 0..360_u16 {
        let speed = math::direction(f32::from(degree).to_radians()) * 20.0;
        game.spawn((Body::at(Position::new(32.0, 32.0)).sized(0.25, 0.25).moving(speed), Bounce::new(1.0)));
    }
    game.on_fixed(|tick| {
        for body in tick.world.query_mut::<&mut Body>() {
            let (heading, speed) = (math::atan2(body.speed().y, body.speed().x), body.speed().length());
            let swerve = 0.01 * math::exp(math::sin(heading)) + 0.001 * math::ln(1.0 + speed);
            body.set_speed(math::direction(heading + swerve) * math::pow(speed, 0.9999));
        }
    });
    Ok(game)
}
