//! The threads that help a game's own, with the `parallel` feature.
//!
//! A game that runs in a rayon pool is helped by that pool. Any other is helped by the engine's, which has one thread
//! fewer than rayon's global pool, as the caller works too.

use std::{
    sync::{LazyLock, RwLock},
    thread::yield_now,
    time::{Duration, Instant},
};

pub(super) use rayon::current_num_threads as threads;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder, Yield};

/// Longer than most gaps between a frame's shared systems, and under 2% of a frame at 60 Hz.
const STAY_AWAKE: Duration = Duration::from_micros(300);

/// `None` if the system will not start them, which leaves the work to the global pool.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(threads() - 1);
    pool.thread_name(|index| format!("quadrille-{index}")).build().ok()
});

/// Gives each thread's `work` its number. The caller is the first, so the work starts before any other has woken.
pub(super) fn run_on_each(work: &(dyn Fn(usize) + Sync)) {
    debug_assert!(threads() > 1, "rayon takes a pool of 0 to mean one for each core");
    let at_work = RwLock::new(());
    if rayon::current_thread_index().is_none()
        && let Some(helpers) = &*HELPERS
    {
        helpers.in_place_scope(|scope| hand_out(scope, work, &at_work, stay_awake));
    } else {
        rayon::in_place_scope(|scope| hand_out(scope, work, &at_work, || ()));
    }
}

/// Each helper holds `at_work` while it works, and then calls `afterward`.
fn hand_out<'a>(
    scope: &Scope<'a>,
    work: &'a (dyn Fn(usize) + Sync),
    at_work: &'a RwLock<()>,
    afterward: fn(),
) {
    for thread in 1..threads() {
        scope.spawn(move |_| {
            let _until_done = at_work.read();
            work(thread);
            afterward();
        });
    }
    work(0);
    // The others are on their last pieces. The scope's own wait sleeps, and waking takes about as long as a piece.
    while at_work.try_write().is_err() {
        yield_now();
    }
    // A moment for the last of them to tell the scope.
    yield_now();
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
