//! A run: its start, its waves and its end.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    cast::{self, Enemy},
    trail::{Trail, is_open},
};

const REST_SECONDS: f32 = 2.0;
const MOURNING_SECONDS: f32 = 2.0;
/// No more are sent while this many are about.
const MAX_ENEMIES: usize = 120;

/// The resource that says how the run is going.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// The hero, dead or alive.
    pub hero: Option<Entity>,
    /// Counted from 1.
    pub wave: u32,
    /// This run's points.
    pub score: u32,
    /// The most points of any run.
    pub best: u32,
    /// How many runs have ended.
    pub deaths: u32,
    /// How often a stray bullet has hit a wall.
    pub strays_in_walls: u64,
    /// How often a stray bullet has hit an enemy.
    pub strays_in_enemies: u64,
    /// The enemies of this wave that are still to come.
    pub(super) waiting: u32,
    /// The ticks until the next one does, or until a new run starts.
    delay: u32,
    pub(super) is_over: bool,
}

impl Progress {
    fn start_wave(&mut self, wave: u32, rate: TickRate) {
        (self.wave, self.waiting, self.delay) = (wave, wave_size(wave), rate.ticks(REST_SECONDS));
    }

    /// Whether the wave's first enemy is still to come.
    pub(super) fn is_resting(&self) -> bool {
        self.waiting == wave_size(self.wave)
    }

    pub(super) fn end_run(&mut self, rate: TickRate) {
        (self.is_over, self.deaths, self.delay) = (true, self.deaths + 1, rate.ticks(MOURNING_SECONDS));
    }
}

fn wave_size(wave: u32) -> u32 {
    4 + 3 * wave + wave * wave / 2
}

fn objects<'a>(level: &'a Level, letter: &'a str, word: &'a str) -> impl Iterator<Item = Position> {
    let fits = move |object: &&Object| {
        object.name() == letter
            || format!("{} {}", object.name(), object.label()).to_lowercase().contains(word)
    };
    level.objects().iter().filter(fits).map(|object| Position::from(object.center()) + Vec2::Y * 0.35)
}

pub(super) fn begin(tick: &mut Tick, level: &Level) {
    let (map, rate) = (tick.resources.get::<TileMap>(), tick.rate());
    let start = objects(level, "@", "player").next().or_else(|| {
        let cells = Bounds::new(Position::default(), map.size().as_vec2())
            .cells()
            .filter(|cell| is_open(&map, *cell));
        cells.min_by_key(|cell| (*cell - map.size() / 2).length_squared()).map(Position::in_cell)
    });
    let mut progress = tick.resources.get_mut::<Progress>();
    let hero = start.map(|feet| cast::hero(&mut tick.world, feet));
    *progress = Progress { hero, score: 0, is_over: false, ..*progress };
    progress.start_wave(1, rate);
}

pub(super) fn send_enemies(tick: &mut Tick) {
    let (mut progress, rate) = (tick.resources.get_mut::<Progress>(), tick.rate());
    let about = tick.world.query_mut::<&Enemy>().into_iter().len();
    if progress.delay > 0 {
        progress.delay -= 1;
    } else if progress.is_over {
        tick.resources.get_mut::<CurrentLevel>().restart();
    } else if progress.waiting == 0 && about == 0 {
        let next = progress.wave + 1;
        progress.start_wave(next, rate);
    } else if progress.waiting > 0 && about < MAX_ENEMIES {
        let (current, trail) = (tick.resources.get::<CurrentLevel>(), tick.resources.get::<Trail>());
        let mut places: Vec<_> = objects(current.level(), "S", "spawner").collect();
        for steps in [10..24, 0..10] {
            if places.is_empty() {
                places.extend(trail.cells_at(steps).into_iter().map(Position::in_cell));
            }
        }
        let Some(&feet) = tick.rng.pick(&places) else { return };
        let enemy = match tick.rng.int(0..10) {
            _ if progress.wave >= 3 && progress.waiting % 16 == 1 => Enemy::Giant,
            0..3 if progress.wave >= 2 => Enemy::Bat,
            3 if progress.wave >= 3 => Enemy::Spitter,
            _ => Enemy::Slime,
        };
        cast::enemy(&mut tick.world, enemy, feet, cast::HATCH_SECONDS);
        (progress.waiting, progress.delay) =
            (progress.waiting - 1, rate.ticks(1.6 / (2.0 + progress.wave as f32)));
    }
}
