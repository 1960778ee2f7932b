//! Times one workload, and prints the nanoseconds for an entity. `benches/against-release` builds it against today's
//! engine and against a release, so it uses only that release's API.
#![allow(dead_code, unexpected_cfgs, reason = "it borrows its workloads from the benchmarks and the demos")]

#[path = "../src/horde/first_api.rs"]
mod first_api;
#[path = "../../demos/src/horde/scene.rs"]
mod scene;
#[path = "../../demos/src/swarm/workload.rs"]
mod swarm;
#[path = "../src/horde/trail.rs"]
mod trail;
#[path = "../src/walkers/game.rs"]
mod walkers;

use std::{hint::black_box, io::stdin, time::Instant};

use quadrille::prelude::*;

const ENTITIES: usize = 20_000;
const STEPS_A_ROUND: usize = 20;

/// What a search or a learner steps: a hero who runs along a floor.
fn one_entity() -> Game {
    let level = Level::from_ascii("#..................#\n#.@................#\n####################").unwrap();
    let body = Body::at(level.marker("@").unwrap());
    let mut game = Game::new(level);
    game.spawn((body, Platformer::default(), Controller::player(0)));
    let mut ticks = 0_u32;
    game.inputs().set(0, move |_: &Observation| {
        ticks += 1;
        Input::default().with_stick(if ticks % 200 < 100 { Vec2::X } else { Vec2::NEG_X })
    });
    game
}

/// Sets the workload up, and then times a round for each line of input, so that two builds can take turns.
fn main() {
    let name = std::env::args().nth(1).expect("name a workload");
    let (game, warm_ticks) = match &*name {
        "swarm" => (swarm::game(ENTITIES, 7), 60),
        "walkers" => (walkers::game(ENTITIES, 0, 7), 120),
        "horde-sparse" => (first_api::game(ENTITIES, 7), 10),
        "horde-dense" => (first_api::game(ENTITIES, 7), 3300),
        "one-entity" => (one_entity(), 10),
        other => panic!("no workload is named {other}"),
    };
    let seconds = 1.0 / f64::from(game.rate().hz());
    let mut runner = Runner::new(game);
    (0..warm_ticks).for_each(|_| runner.run_for(seconds));
    let entities = if name == "one-entity" { 1 } else { ENTITIES };
    let steps = if entities == 1 { 40_000 } else { STEPS_A_ROUND };
    println!("ready");
    for line in stdin().lines().map_while(Result::ok) {
        let snapshot = (line == "restore").then(|| runner.game().snapshot().unwrap());
        let start = Instant::now();
        for _ in 0..steps {
            match &*line {
                "snapshot" => drop(black_box((runner.game().snapshot().unwrap(), runner.game().checksum().unwrap()))),
                "tick" => runner.game_mut().tick(),
                "restore" => {
                    runner.game_mut().restore(snapshot.as_ref().unwrap()).unwrap();
                    runner.game_mut().tick();
                }
                _ => runner.run_for(seconds),
            }
        }
        let nanoseconds = start.elapsed().as_secs_f64() * 1e9 / (steps * entities) as f64;
        let sum_of_places: f64 =
            runner.game().world().query::<&Body>().iter().map(|body| body.position().to_dvec2().element_sum()).sum();
        println!("{nanoseconds} {sum_of_places}");
    }
}
