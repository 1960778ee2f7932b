//! How many entities this machine holds at 60 Hz.

use std::time::Instant;

use quadrille::{DrawList, Runner};
use quadrille_demos::{horde, swarm};

use crate::{SEED, Scene, compare::progress, swarm::Engine, walkers};

const BUDGET_SECONDS: f64 = 1.0 / 60.0;
const TIMED_FRAMES: usize = 30;
/// The search ends when the counts that hold and fail are this close.
const PRECISION: f64 = 1.06;
const COUNTS: [f64; 2] = [1000.0, 16_000_000.0];

/// The most entities of each kind for which nine frames in ten take under a 60th of a second, on one thread and with a
/// tick in every frame. Each is measured when it is asked for.
pub fn capacities() -> impl Iterator<Item = (usize, &'static str)> {
    type Build = fn(usize) -> Runner;
    let settled = crate::swarm::STEADY.start;
    let kinds: [(&str, Build, usize); 4] = [
        ("walkers", |count| Runner::new(walkers::game::game(count, 0, SEED)), walkers::STEADY.start),
        (
            "enemies of the horde, 5 seconds in",
            |count| Runner::new(horde::workload::game(count, SEED)),
            crate::horde::SPARSE.end,
        ),
        ("bare bodies of the swarm", |count| Runner::new(swarm::workload::game(count, SEED)), settled),
        (
            "of those with a sprite each, ready for the graphics card",
            |count| Scene::new(count, 1).runner,
            settled,
        ),
    ];
    kinds.into_iter().map(|(what, build, warm_ticks)| (capacity(build, warm_ticks), what))
}

/// A frame also smooths, culls and orders the sprites, if there are any; the graphics card's share is left out.
fn capacity(build: fn(usize) -> Runner, warm_ticks: usize) -> usize {
    #[cfg(feature = "parallel")]
    crate::threads::keep_to_this_one();
    largest_within_budget(|count| {
        progress(&format!("trying {count}"));
        let mut engine = Engine(build(count));
        let mut list = DrawList::default();
        (0..warm_ticks).for_each(|_| engine.frame());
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
