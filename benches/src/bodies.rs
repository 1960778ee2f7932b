//! What size and a parent add to the cost of a body. The bodies cross a hall with pillars, and turn at what they hit.

use quadrille::{Rng, prelude::*};

use crate::{
    Bench, SEED,
    stretch::{CHECKED_TICKS, Simulation, contender},
    swarm::Engine,
};

const SIDE: i32 = 256;
const PILLARS_APART: i32 = 16;
/// The most along each axis, in cells a second.
const SPEED: f32 = 6.0;
const CHILD_OFFSET: Vec2 = vec2(0.5, -0.25);
const STEADY: std::ops::Range<usize> = 60..3600;

pub(crate) fn bench() -> Bench {
    let contenders = vec![
        contender("quadrille", STEADY, |count| Hall::new(count, 0.75, 1)),
        contender("quadrille-3.5-cells", STEADY, |count| Hall::new(count, 3.5, 1)),
        contender("quadrille-8-cells", STEADY, |count| Hall::new(count, 8.0, 1)),
        contender("quadrille-children", STEADY, |count| Hall::new(count, 0.75, 2)),
        contender("quadrille-chains-of-4", STEADY, |count| Hall::new(count, 0.75, 4)),
    ];
    Bench { name: "bodies", counts: &[20_000], contenders }
}

#[derive(Clone, Debug, serde::Serialize)]
struct Course(Vec2);

struct Hall(Engine);

impl Hall {
    /// The bodies are square, and form chains in which each is the child of the one before.
    fn new(count: usize, side: f32, chain: usize) -> Self {
        let mut map = TileMap::new(SIDE as u32, SIDE as u32).expect("it is within the limits");
        let lines = || (0..SIDE).step_by(PILLARS_APART as usize);
        for cell in lines().flat_map(|y| lines().map(move |x| ivec2(x, y))) {
            map.set(cell, Tile::SOLID).expect("the cell is in the map");
        }
        let mut game = Game::new(map);
        let mut rng = Rng::new(SEED);
        for _ in 0..count / chain {
            let pillar = IVec2::from([(); 2].map(|()| rng.int(0..SIDE / PILLARS_APART))) * PILLARS_APART;
            let gap = Vec2::from([(); 2].map(|()| rng.float(1.0..PILLARS_APART as f32 - side)));
            let body = Body::at(pillar.as_vec2() + gap).sized(side, side).pivot(0.0, 0.0);
            let course = Course(Vec2::from([(); 2].map(|()| rng.float(-SPEED..SPEED))));
            let mut parent = game.spawn((body, course));
            for _ in 1..chain {
                parent = game.spawn((body, Parent::new(parent).at(CHILD_OFFSET)));
            }
        }
        game.register::<Course>().on_fixed(turn);
        Self(Engine::new(game))
    }
}

fn turn(tick: &mut Tick) {
    for (body, Course(speed)) in tick.world.query_mut::<(&mut Body, &mut Course)>() {
        if body.on_wall().is_some() {
            speed.x = -speed.x;
        }
        if body.on_ground() || body.on_ceiling() {
            speed.y = -speed.y;
        }
        body.set_speed(*speed);
    }
}

impl Simulation for Hall {
    fn tick(&mut self) {
        self.0.frame();
    }

    fn check(&mut self) -> Result<(), String> {
        let mut turns = 0;
        for _ in 0..CHECKED_TICKS {
            self.tick();
            let mut bodies = self.0.0.game().world().query::<&Body>();
            turns += bodies.iter().filter(|body| body.on_wall().is_some()).count();
        }
        let world = self.0.0.game().world();
        let still = world.query::<&Body>().iter().filter(|body| body.moved() == Vec2::ZERO).count();
        let has_strayed = |(body, link): &(&Body, &Parent)| {
            let parent = world.get::<&Body>(link.entity());
            !parent.is_ok_and(|parent| body.position() - parent.position() == CHILD_OFFSET)
        };
        let strays = world.query::<(&Body, &Parent)>().iter().filter(has_strayed).count();
        if turns > 0 && 100 * still < world.len() as usize && strays == 0 {
            return Ok(());
        }
        Err(format!("{turns} have met a wall, {still} stand still, and {strays} have left their parents"))
    }
}
