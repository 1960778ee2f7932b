//! The one simulation that every mode draws: a body that repeats a short motion.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

/// The room's width and height in cells.
pub(super) const ROOM: UVec2 = uvec2(12, 4);
pub(super) const RATE: TickRate = TickRate::HZ_30;
const WALL_COLUMN: i32 = 9;
const START: Vec2 = vec2(1.0, 4.0);

/// What the body does. As a request, it starts that motion afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Motion {
    Steady,
    Wall,
    Reversal,
    Jump,
    Teleport,
}

/// The resource that says which motion is playing, and how many ticks it has had.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Take {
    pub(super) motion: Motion,
    pub(super) age: u32,
}

impl Motion {
    fn ticks(self) -> u32 {
        match self {
            Self::Steady | Self::Jump => 30,
            Self::Wall | Self::Teleport => 24,
            Self::Reversal => 28,
        }
    }

    /// In cells a second.
    fn speed(self, age: u32) -> f32 {
        match self {
            Self::Steady | Self::Jump => 10.0,
            Self::Wall => 22.5,
            Self::Reversal if age < self.ticks() / 2 => 18.0,
            Self::Reversal => -18.0,
            Self::Teleport => 7.5,
        }
    }
}

pub(super) fn game(motion: Motion, seed: u64) -> Result<(Game, Entity), Error> {
    let map = TileMap::new(ROOM.x, ROOM.y)?;
    let mut game = Game::builder().id("smoothing").rate(RATE).seed(seed).build(map);
    let body = game.spawn((Body::at(START).sized(0.75, 0.875).gravity(90.0),));
    game.register_saved::<Take>("take").edit(|tick| start(tick, motion));
    game.on_request("start", start);
    game.on_fixed(act);
    Ok((game, body))
}

fn start(tick: &mut Tick, motion: Motion) {
    tick.resources.insert(Take { motion, age: 0 });
    let tile = if motion == Motion::Wall { Tile::SOLID } else { Tile::EMPTY };
    for y in 1..ROOM.y as i32 {
        // The cell is inside the map, which has just the two kinds of tile.
        let _ = tick.resources.get_mut::<TileMap>().set(ivec2(WALL_COLUMN, y), tile);
    }
    for body in tick.world.query_mut::<&mut Body>() {
        body.teleport(START);
        body.stop();
    }
}

fn act(tick: &mut Tick) {
    let Take { motion, age } = *tick.resources.get();
    if age == motion.ticks() {
        return start(tick, motion);
    }
    tick.resources.get_mut::<Take>().age += 1;
    for body in tick.world.query_mut::<&mut Body>() {
        body.set_speed_x(motion.speed(age));
        match (motion, age) {
            (Motion::Jump, 7) => body.set_speed_y(-22.0),
            (Motion::Teleport, 12) => body.teleport(body.position() + vec2(4.0, 0.0)),
            _ => {}
        }
    }
}
