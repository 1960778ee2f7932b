//! A game as a learner meets it: reset, step and observe, in many copies on all cores.
//!
//! The learner here is the simplest there is. It keeps its best plan, and tries changes to it at random.
use quadrille::{Rng, Snapshot, prelude::*};

const MAP: &str = "
    ..............................
    ..............................
    ...............#..............
    .@......#......#......##......
    ##############################";
const MOVES: usize = 20;
const TICKS_A_MOVE: u32 = 12;
const GENERATIONS: u64 = 12;
const COPIES: u64 = 32;

/// Whether to hold jump, in each move. The stick is always held right.
type Plan = [bool; MOVES];

fn build() -> Result<Game, Error> {
    let level = Level::from_ascii(MAP)?;
    let body = Body::at(level.marker("@")?);
    let mut game = Game::new(level);
    game.spawn((body, Platformer::default(), Controller::player(0)));
    Ok(game)
}

/// One episode. Returns how far the hero got.
fn play(game: &mut Game, start: &Snapshot, plan: Plan) -> Result<f32, Error> {
    game.restore(start)?; // Reset,
    for jump in plan {
        let input = Input::default().with_stick(Vec2::X).with(Button::Jump, jump);
        (0..TICKS_A_MOVE).for_each(|_| game.step(&[input])); // step,
    }
    Ok(game.world().query::<&Body>().iter().map(|hero| hero.position().to_vec2().x).sum()) // and observe.
}

/// A game stays on the thread that built it. Snapshots go between threads.
fn play_all(start: &Snapshot, plans: &[Plan]) -> Vec<f32> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let play_some = |plans: &[Plan]| -> Vec<f32> {
        let mut game = build().expect("it was built before");
        plans.iter().map(|plan| play(&mut game, start, *plan).expect("it is the same game")).collect()
    };
    std::thread::scope(|scope| {
        let shares = plans.chunks(plans.len().div_ceil(cores));
        let threads: Vec<_> = shares.map(|share| scope.spawn(move || play_some(share))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("no thread panics")).collect()
    })
}

fn main() -> Result<(), Error> {
    let start = build()?.snapshot()?;
    let mut rng = Rng::new(1);
    let mut best = ([false; MOVES], 0.0);
    for generation in 1..=GENERATIONS {
        let plans: Vec<Plan> = (0..COPIES).map(|_| best.0.map(|jump| jump ^ rng.chance(0.1))).collect();
        for (plan, distance) in plans.iter().zip(play_all(&start, &plans)) {
            if distance > best.1 {
                best = (*plan, distance);
            }
        }
        println!("after {} episodes the best plan gets {:.1} cells", generation * COPIES, best.1);
    }
    Ok(())
}
