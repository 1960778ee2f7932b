//! Quadrille measured beside its peers. `docs/performance.md` has the workloads and the figures.

mod arena;
mod bench;
mod bodies;
mod capacity;
mod churn;
mod compare;
mod growth;
mod horde;
mod levels;
mod outcome;
mod pairs;
mod paths;
mod report;
mod search;
mod snapshot;
mod sprites;
mod stretch;
mod swarm;
#[cfg(feature = "parallel")]
mod threads;
mod walkers;

pub use bench::{Bench, Case, Filter, Workload};
pub use capacity::capacities;
pub use compare::{Rounds, compare};
pub use levels::{LevelsArgs, levels};
pub use outcome::{Outcome, tables};
pub use report::{chart, fill_page, parse_outcomes};
pub use sprites::{Scene, compare_sprites};
pub use walkers::game::game as walkers;

/// Every workload is generated from this.
const SEED: u64 = 7;

/// Every benchmark that needs no window, with the peers that this build has.
pub fn benches() -> Vec<Bench> {
    vec![
        walkers::bench(),
        horde::sparse(),
        horde::dense(),
        swarm::bench(),
        bodies::bench(),
        growth::lifts(),
        growth::piles(),
        pairs::bench(),
        paths::scattered(),
        paths::rooms(),
        churn::bench(),
        snapshot::bench(),
        arena::bench(),
        search::bench(),
        sprites::list::bench(),
    ]
}
