//! The walkers on Quadrille, as the manual teaches. It keeps to the first release's API, to be built against that too.

use quadrille::{Rng, Slope, prelude::*};

pub(crate) const SIDE: i32 = 256;
const FLOOR_ROWS: i32 = 8;
const REPEAT_COLUMNS: i32 = 16;

/// ```text
/// ..-----.........
/// ................
/// ........../##\..
/// ################
/// ```
pub(crate) fn shape_at(cell: IVec2) -> Shape {
    let height = FLOOR_ROWS - 1 - cell.y % FLOOR_ROWS;
    match (height, cell.x % REPEAT_COLUMNS) {
        (0, _) | (1, 11 | 12) => Shape::Solid,
        (1, 10) => Shape::Slope(Slope::Up),
        (1, 13) => Shape::Slope(Slope::Down),
        (3, 2..=6) => Shape::OneWay,
        _ => Shape::Empty,
    }
}

pub(crate) fn cells() -> impl Iterator<Item = IVec2> {
    (0..SIDE * SIDE).map(|index| ivec2(index % SIDE, index / SIDE))
}

/// Each one's feet, on the floor of a free cell, and its AI.
pub(crate) fn cast(count: usize, seed: u64) -> impl Iterator<Item = (Vec2, Wanderer)> {
    let mut rng = Rng::new(!seed);
    let anywhere =
        std::iter::repeat_with(move || (ivec2(rng.int(0..SIDE), rng.int(0..SIDE)), rng.chance(0.5)));
    anywhere.filter(|(cell, _)| shape_at(*cell) == Shape::Empty).take(count).map(|(cell, right)| {
        (cell.as_vec2() + vec2(0.5, 1.0), Wanderer { heading: if right { 1.0 } else { -1.0 }, jump_ticks: 0 })
    })
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(crate) struct Wanderer {
    heading: f32,
    jump_ticks: u32,
}

impl Wanderer {
    /// Returns the stick's x, and whether Jump is held.
    #[inline(always)]
    pub(crate) fn decide(&mut self, at_wall: bool, on_ground: bool, rng: &mut Rng) -> (f32, bool) {
        if at_wall && rng.chance(0.2) {
            self.heading = -self.heading;
        }
        self.jump_ticks = self.jump_ticks.saturating_sub(1);
        // Drawn first: a branch on who is on the ground would be mispredicted half the time.
        if rng.chance(0.02) && on_ground {
            self.jump_ticks = 20;
        }
        (self.heading, self.jump_ticks > 0)
    }
}

/// The game, with this many walkers and lifts.
pub fn game(count: usize, lifts: usize, seed: u64) -> Game {
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).expect("it is within the limits");
    cells().for_each(|cell| map.set(cell, Tile::new(shape_at(cell))).expect("the cell is in the map"));
    let mut game = Game::builder().seed(seed).build(map);
    game.register::<Wanderer>();
    let walker = |(feet, ai)| (Body::at(feet), Platformer::default(), Controller::default(), ai);
    game.edit(|tick| tick.world.extend(cast(count, seed).map(walker)));
    // Two on each floor, between a ledge and a hill. They rise three cells and sink again.
    for lift in 0..lifts as i32 {
        let feet = ivec2(72 + 96 * (lift % 2), FLOOR_ROWS * (lift / 2 + 1) - 1).as_vec2() + vec2(0.5, 0.5);
        game.spawn((Body::at(feet).sized(3.0, 0.5).ghost(), Solid::ONE_WAY));
    }
    game.on_fixed(|tick| {
        let speed = if (tick.number() / 90).is_multiple_of(2) { -2.0 } else { 2.0 };
        tick.world
            .query_mut::<&mut Body>()
            .with::<&Solid>()
            .into_iter()
            .for_each(|lift| lift.set_speed_y(speed));
        tick.for_each_parallel::<(&Body, &mut Controller, &mut Wanderer)>(|(body, pad, ai), rng| {
            let (heading, jumps) = ai.decide(body.on_wall().is_some(), body.on_ground(), rng);
            pad.set(Input::default().with_stick(vec2(heading, 0.0)).with(Button::Jump, jumps));
        });
    })
    .named("wander");
    game
}
