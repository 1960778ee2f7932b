//! How many entities this machine holds at 60 Hz.

use std::time::Instant;

use quadrille::DrawList;
use quadrille_demos::swarm::workload;

use crate::{
    SEED, Scene,
    compare::progress,
    swarm::{Engine, STEADY},
};

const BUDGET_SECONDS: f64 = 1.0 / 60.0;
const TIMED_FRAMES: usize = 30;
/// The search ends when the counts that hold and fail are this close.
const PRECISION: f64 = 1.06;
const COUNTS: [f64; 2] = [1000.0, 16_000_000.0];

/// The most swarm bodies for which nine frames in ten take under a 60th of a second, on one thread and with a tick
/// in every frame.
///
/// With `sprites`, a frame also smooths, culls and orders one for each body; the graphics card's share is left out.
pub fn capacity(sprites: bool) -> usize {
    #[cfg(feature = "parallel")]
    crate::threads::keep_to_this_one();
    largest_within_budget(|count| {
        progress(&format!("trying {count} bodies"));
        let runner =
            if sprites { Scene::new(count, 1).runner } else { Engine::new(workload::game(count, SEED)).0 };
        let (mut engine, mut list) = (Engine(runner), DrawList::default());
        (0..STEADY.start).for_each(|_| engine.frame());
        let frame = |_| {
            let start = Instant::now();
            engine.frame();
            list.build(engine.0.game());
            start.elapsed().as_secs_f64()
        };
        let mut seconds: Vec<_> = (0..TIMED_FRAMES).map(frame).collect();
        seconds.sort_by(f64::total_cmp);
        progress("");
        seconds[TIMED_FRAMES * 9 / 10 - 1]
    })
}

/// Cost is nearly in proportion to count, so each try says where to look next. Returns 0 if the fewest do not hold.
fn largest_within_budget(mut seconds: impl FnMut(usize) -> f64) -> usize {
    let (mut holds, mut fails, mut count) = (0.0, COUNTS[1], 20_000.0);
    while fails > holds * PRECISION && fails > COUNTS[0] {
        let room = BUDGET_SECONDS / seconds(count as usize);
        *(if room >= 1.0 { &mut holds } else { &mut fails }) = count;
        let margin = PRECISION.sqrt();
        count = (count * room).min(fails / margin).max(holds * margin).max(COUNTS[0]).round();
    }
    holds as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_ends_just_under_the_limit() {
        // 10 ns each, and twice that out of the cache.
        let cost = |count| count as f64 * if count > 200_000 { 20e-9 } else { 10e-9 };
        assert!((786_000..=833_333).contains(&largest_within_budget(cost)));
        assert_eq!(largest_within_budget(|_| 1.0), 0);
        assert!(largest_within_budget(|_| 1e-9) > 15_000_000);
    }
}
