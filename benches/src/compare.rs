//! Timing cases in interleaved rounds, so that a machine that drifts slows them all alike.

use std::{
    io::{IsTerminal, stderr},
    time::Duration,
};

use crate::{Outcome, Workload, bench::Case};

/// How long to measure.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Rounds {
    /// How many times each implementation takes its turn
    #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub rounds: u32,
    /// The milliseconds that a turn lasts at least
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u64).range(0..=10_000))]
    pub turn_ms: u64,
}

/// Builds the cases, times them, and checks the work of each before and after.
///
/// # Errors
/// If one of them does not do the work.
pub fn compare(cases: &[Case<'_>], rounds: Rounds) -> Result<Vec<Outcome>, String> {
    let check = |case: &Case<'_>, workload: &mut dyn Workload| {
        workload.check().map_err(|fault| format!("{case} does not do the work: {fault}"))
    };
    let mut running = Vec::new();
    for case in cases {
        progress(&format!("setting up {case}"));
        let mut workload = case.build();
        check(case, &mut *workload)?;
        running.push((case, workload, Vec::new()));
    }
    for round in 1..=rounds.rounds {
        progress(&format!("{}: round {round} of {}", cases[0].bench, rounds.rounds));
        for (case, workload, times) in &mut running {
            let seconds = seconds_per_step(&mut **workload, Duration::from_millis(rounds.turn_ms));
            times.push(seconds * 1e9 / case.entities as f64);
        }
    }
    progress("");
    let finish = |(case, mut workload, times): (&Case<'_>, Box<dyn Workload>, _)| {
        check(case, &mut *workload)?;
        Ok(Outcome::new(case.bench, case.entities, case.contender.name, times))
    };
    running.into_iter().map(finish).collect()
}

/// The first step refills the caches that the others' turns emptied. It counts only if it fills the turn alone, which
/// takes more data than a cache holds.
fn seconds_per_step(workload: &mut dyn Workload, turn: Duration) -> f64 {
    let first = workload.timed_step();
    if first >= turn {
        return first.as_secs_f64();
    }
    let (mut total, mut steps) = (Duration::ZERO, 0);
    while total < turn {
        total += workload.timed_step();
        steps += 1;
    }
    total.as_secs_f64() / f64::from(steps)
}

/// On a terminal each message replaces the last.
pub(crate) fn progress(message: &str) {
    if stderr().is_terminal() {
        eprint!("\r\x1b[K{message}");
    } else if !message.is_empty() {
        eprintln!("{message}");
    }
}
