//! The solver on the platformer's level, with a goal that never holds. The entities counted are the states that it keeps.

use quadrille::Solver;
use quadrille_demos::{Options, platformer};

use crate::{Bench, SEED, Workload, bench::Contender};

pub(crate) fn bench() -> Bench {
    let on = |threads| move |states| Search { threads, states: states as u64 };
    let contenders = vec![Contender::new("quadrille", on(1)), Contender::new("quadrille-two-threads", on(2))];
    Bench { name: "search", counts: &[10_000], contenders }
}

struct Search {
    threads: usize,
    states: u64,
}

impl Search {
    /// Returns how many states it kept.
    fn run(&self) -> Result<u64, String> {
        let build = || {
            let options = Options { headless: true, seed: SEED, ..Options::default() };
            platformer::game(&platformer::Args::default(), &options).expect("its assets are embedded")
        };
        let solver = Solver::new(build, Solver::platformer_inputs(), |_| false);
        let report = solver.threads(self.threads).max_states(self.states).solve();
        report.map(|report| report.states).map_err(|error| error.to_string())
    }
}

impl Workload for Search {
    fn step(&mut self) {
        _ = self.run();
    }

    fn check(&mut self) -> Result<(), String> {
        match self.run()? {
            kept if kept == self.states => Ok(()),
            kept => Err(format!("the search ended after {kept} states")),
        }
    }
}
