//! The walkers on bevy_ecs: a box in fixed point on a grid of bytes, which meets slopes at the middle of its feet.

use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use quadrille::{
    Rng, Shape, Slope,
    glam::{BVec2, IVec2, Vec2, ivec2},
};

use super::{
    Walkers,
    game::{self, SIDE, Wanderer},
    plain::{Legs, Pad, SIZE},
};
use crate::SEED;

const BITS: i32 = 16;
const CELL: i32 = 1 << BITS;
const HALF_WIDTH: i32 = (SIZE.x / 2.0 * CELL as f32) as i32;
const HEIGHT: i32 = (SIZE.y * CELL as f32) as i32;
/// On the ground, walls this low are stepped onto, as at the top of a slope.
const STEP: i32 = CELL * 9 / 16;

#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Empty,
    Solid,
    OneWay,
    Up,
    Down,
}

/// With a border of walls.
#[derive(Resource)]
struct Map(Vec<Cell>);

#[derive(Resource)]
struct Dice(Rng);

#[derive(Component)]
struct Feet(IVec2);

/// Where it was before the tick, for smoothing.
#[derive(Component)]
struct Previous(IVec2);

pub(super) struct OnBevy {
    world: World,
    schedule: Schedule,
}

impl OnBevy {
    pub(super) fn new(count: usize) -> Self {
        let bordered = (-1..=SIDE).flat_map(|y| (-1..=SIDE).map(move |x| ivec2(x, y)));
        let cells = bordered.map(|cell| match game::shape_at(cell.max(IVec2::ZERO)) {
            _ if cell.min_element() < 0 || cell.max_element() == SIDE => Cell::Solid,
            Shape::Solid => Cell::Solid,
            Shape::OneWay => Cell::OneWay,
            Shape::Slope(Slope::Up) => Cell::Up,
            Shape::Slope(_) => Cell::Down,
            _ => Cell::Empty,
        });
        let mut world = World::new();
        world.insert_resource(Map(cells.collect()));
        world.insert_resource(Dice(Rng::new(SEED)));
        world.spawn_batch(game::cast(count, SEED).map(|(feet, ai)| {
            let feet = (feet * CELL as f32).as_ivec2();
            (Feet(feet), Previous(feet), Legs::default(), Pad::default(), ai)
        }));
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new()).add_systems((wander, walk).chain());
        Self { world, schedule }
    }
}

impl Walkers for OnBevy {
    fn tick(&mut self) {
        self.schedule.run(&mut self.world);
    }

    fn feet(&mut self) -> Vec<(Vec2, bool)> {
        let mut walkers = self.world.query::<(&Feet, &Legs)>();
        walkers
            .iter(&self.world)
            .map(|(feet, legs)| (feet.0.as_vec2() / CELL as f32, legs.on_ground))
            .collect()
    }
}

fn wander(mut walkers: Query<(&mut Wanderer, &mut Pad, &Legs)>, dice: ResMut<Dice>) {
    let Dice(rng) = dice.into_inner();
    walkers
        .iter_mut()
        .for_each(|(mut ai, mut pad, legs)| pad.set(ai.decide(legs.at_wall, legs.on_ground, rng)));
}

fn walk(mut walkers: Query<(&mut Feet, &mut Previous, &mut Legs, &Pad)>, map: Res<Map>) {
    walkers.iter_mut().for_each(|(mut feet, mut previous, mut legs, pad)| {
        previous.0 = feet.0;
        let wanted = legs.drive(pad);
        let stopped = map.slide(&mut feet.0, (wanted * CELL as f32).as_ivec2(), legs.on_ground);
        legs.stop(stopped, wanted);
    });
}

impl Map {
    #[inline]
    fn at(&self, x: i32, y: i32) -> Cell {
        self.0[(((y >> BITS) + 1) * (SIDE + 2) + (x >> BITS) + 1) as usize]
    }

    /// For a step of under a cell. Returns the axes on which something stopped it.
    #[inline]
    fn slide(&self, feet: &mut IVec2, step: IVec2, was_on_ground: bool) -> BVec2 {
        let front = feet.x + step.x + if step.x > 0 { HALF_WIDTH - 1 } else { -HALF_WIDTH };
        let lowest = feet.y - 1 - if was_on_ground { STEP } else { 0 };
        let at_wall = self.at(front, feet.y - HEIGHT) == Cell::Solid || self.at(front, lowest) == Cell::Solid;
        feet.x = match (at_wall, step.x > 0) {
            (false, _) => feet.x + step.x,
            (true, true) => (front & -CELL) - HALF_WIDTH,
            (true, false) => (front & -CELL) + CELL + HALF_WIDTH,
        };
        BVec2::new(
            at_wall,
            if step.y < 0 { self.rise(feet, step.y) } else { self.fall(feet, step, was_on_ground) },
        )
    }

    #[inline]
    fn rise(&self, feet: &mut IVec2, step: i32) -> bool {
        let head = feet.y - HEIGHT + step;
        let hits = self.at(feet.x - HALF_WIDTH, head) == Cell::Solid
            || self.at(feet.x + HALF_WIDTH - 1, head) == Cell::Solid;
        feet.y = if hits { (head & -CELL) + CELL + HEIGHT } else { feet.y + step };
        hits
    }

    #[inline]
    fn fall(&self, feet: &mut IVec2, step: IVec2, was_on_ground: bool) -> bool {
        // On the ground it follows a slope down.
        let reach = feet.y + step.y + if was_on_ground { step.x.abs() } else { 0 };
        let mut top = (feet.y - 1) & -CELL;
        while top <= reach {
            let floor = match self.at(feet.x, top) {
                Cell::Up => Some(top + CELL - 1 - (feet.x & (CELL - 1))),
                Cell::Down => Some(top + (feet.x & (CELL - 1))),
                _ => {
                    let holds = |x| match self.at(x, top) {
                        Cell::Solid => true,
                        Cell::OneWay => top >= feet.y,
                        _ => false,
                    };
                    (holds(feet.x - HALF_WIDTH) || holds(feet.x + HALF_WIDTH - 1)).then_some(top)
                }
            };
            if let Some(floor) = floor.filter(|floor| *floor <= reach) {
                feet.y = floor;
                return true;
            }
            top += CELL;
        }
        feet.y += step.y;
        false
    }
}
