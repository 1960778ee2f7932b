//! The threads that help a game's own, with the `parallel` feature: those of the rayon pool that it runs in, or else
//! those of the global one.

use std::{
    sync::RwLock,
    thread::yield_now,
    time::{Duration, Instant},
};

use rayon::Yield;
pub(super) use rayon::current_num_threads as threads;

/// Longer than most gaps between a frame's shared systems, and under 2% of a frame at 60 Hz.
const STAY_AWAKE: Duration = Duration::from_micros(300);

/// Gives each thread's `work` its number. The caller is the first, so the work starts before any other has woken.
pub(super) fn run_on_each(work: &(dyn Fn(usize) + Sync)) {
    // A caller in the pool could take the job of staying awake itself, and hold up its game.
    let is_outside_the_pool = rayon::current_thread_index().is_none();
    let at_work = &RwLock::new(());
    rayon::in_place_scope(|scope| {
        for thread in 1..threads() {
            scope.spawn(move |_| {
                let _until_done = at_work.read();
                work(thread);
                if is_outside_the_pool {
                    stay_awake();
                }
            });
        }
        work(0);
        // The others are on their last pieces. The scope's own wait sleeps, and waking takes about as long as a piece.
        while at_work.try_write().is_err() {
            yield_now();
        }
        // A moment for the last of them to tell the scope.
        yield_now();
    });
}

/// Once its job is done, this helper looks for the next for [`STAY_AWAKE`]. rayon's own wait ends within a frame's gaps,
/// and on a busy machine a thread that sleeps can take a millisecond to wake.
fn stay_awake() {
    rayon::spawn(|| {
        let start = Instant::now();
        while start.elapsed() < STAY_AWAKE && rayon::yield_now() == Some(Yield::Idle) {
            yield_now();
        }
    });
}
