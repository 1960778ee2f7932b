//! Quadrille measured beside its peers. `docs/performance.md` has the workloads and the figures.

mod bench;
mod compare;
mod outcome;
mod swarm;

pub use bench::{Bench, Filter, Workload};
pub use compare::{Rounds, compare, time_step};
pub use outcome::{Outcome, table};

/// Every workload is generated from this.
const SEED: u64 = 7;

/// Every benchmark that needs no window, with the peers that this build has.
pub fn benches() -> Vec<Bench> {
    vec![swarm::bench()]
}
