//! The swarm as a WebAssembly module, for `benches/in-browser`.
#![allow(dead_code, reason = "it borrows its workload from the demos")]

#[path = "../../demos/src/swarm/workload.rs"]
mod workload;

use std::cell::RefCell;

use quadrille::Runner;

thread_local!(static RUNNER: RefCell<Runner> = RefCell::new(Runner::new(workload::game(20_000, 7))));

/// Runs frames of one tick each.
#[unsafe(no_mangle)]
pub extern "C" fn run(frames: u32) {
    RUNNER.with_borrow_mut(|runner| (0..frames).for_each(|_| runner.run_for(1.0 / 30.0)));
}

#[unsafe(no_mangle)]
pub extern "C" fn checksum() -> u64 {
    RUNNER.with_borrow(|runner| runner.game().checksum().expect("its types are registered").0)
}
