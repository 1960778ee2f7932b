//! What a benchmark is: implementations of one job, at several sizes.

use std::{
    ops::RangeInclusive,
    time::{Duration, Instant},
};

/// One implementation of a job, set up and warm.
pub trait Workload {
    /// Gets ready for a step.
    fn prepare(&mut self) {}

    /// Does the job once for every entity. Only this is timed.
    fn step(&mut self);

    /// Steps, and looks at what that did, so that no implementation wins by doing less.
    ///
    /// # Errors
    /// Says how the work falls short.
    fn check(&mut self) -> Result<(), String>;

    /// Prepares a step, and times it.
    fn timed_step(&mut self) -> Duration {
        self.prepare();
        let start = Instant::now();
        self.step();
        start.elapsed()
    }
}

/// A job and those who do it.
pub struct Bench {
    pub(crate) name: &'static str,
    pub(crate) counts: &'static [usize],
    /// The first is what the others are compared with.
    pub(crate) contenders: Vec<Contender>,
}

pub(crate) struct Contender {
    pub(crate) name: &'static str,
    counts: RangeInclusive<usize>,
    build: Box<dyn Fn(usize) -> Box<dyn Workload>>,
}

impl Contender {
    pub(crate) fn new<W: Workload + 'static>(
        name: &'static str,
        build: impl Fn(usize) -> W + 'static,
    ) -> Self {
        Self { name, counts: 0..=usize::MAX, build: Box::new(move |count| Box::new(build(count))) }
    }

    /// Left out at other counts, unless it is asked for by name.
    pub(crate) fn only_at(self, counts: RangeInclusive<usize>) -> Self {
        Self { counts, ..self }
    }
}

/// One contender at one size.
pub struct Case<'a> {
    /// The benchmark's name.
    pub bench: &'static str,
    pub(crate) contender: &'a Contender,
    /// The entity count.
    pub entities: usize,
}

impl Case<'_> {
    /// Sets it up and warms it.
    pub fn build(&self) -> Box<dyn Workload> {
        #[cfg(feature = "parallel")]
        crate::threads::keep_to_this_one();
        (self.contender.build)(self.entities)
    }
}

impl std::fmt::Display for Case<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {} {}", self.bench, self.contender.name, self.entities)
    }
}

/// Which cases to run. An empty list leaves nothing out.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Filter {
    /// Only these benchmarks, separated by commas
    #[arg(long = "bench", value_name = "NAMES", value_delimiter = ',')]
    pub benches: Vec<String>,
    /// These entity counts, in place of each benchmark's own
    #[arg(long, value_name = "COUNTS", value_delimiter = ',')]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1000..=10_000_000))]
    pub entities: Vec<usize>,
    /// Only these implementations
    #[arg(long = "impl", value_name = "NAMES", value_delimiter = ',')]
    pub implementations: Vec<String>,
}

impl Filter {
    /// The chosen cases, a list for each benchmark.
    ///
    /// # Errors
    /// If a name is not known, with those that are.
    pub fn select<'a>(&self, benches: &'a [Bench]) -> Result<Vec<Vec<Case<'a>>>, String> {
        check_names("benchmark", &self.benches, benches.iter().map(|bench| bench.name))?;
        let chosen = || benches.iter().filter(|bench| allows(&self.benches, bench.name));
        let contenders = chosen().flat_map(|bench| &bench.contenders);
        check_names("implementation", &self.implementations, contenders.map(|contender| contender.name))?;
        Ok(chosen().map(|bench| self.cases(bench)).filter(|cases| !cases.is_empty()).collect())
    }

    fn cases<'a>(&self, bench: &'a Bench) -> Vec<Case<'a>> {
        let counts = if self.entities.is_empty() { bench.counts } else { &self.entities };
        let by_name = !self.implementations.is_empty() && !self.entities.is_empty();
        let at = |entities| {
            let contenders = bench.contenders.iter().filter(move |contender| {
                allows(&self.implementations, contender.name)
                    && (by_name || contender.counts.contains(&entities))
            });
            contenders.map(move |contender| Case { bench: bench.name, contender, entities })
        };
        counts.iter().copied().flat_map(at).collect()
    }
}

fn allows(wanted: &[String], name: &str) -> bool {
    wanted.is_empty() || wanted.iter().any(|wanted| wanted == name)
}

fn check_names<'a>(
    kind: &str,
    wanted: &[String],
    known: impl Iterator<Item = &'a str>,
) -> Result<(), String> {
    let known: std::collections::BTreeSet<_> = known.collect();
    let Some(unknown) = wanted.iter().find(|name| !known.contains(name.as_str())) else { return Ok(()) };
    let hint = if cfg!(feature = "peers") { "" } else { " (`--features peers` adds more)" };
    Err(format!("no {kind} is named `{unknown}`; there are: {}{hint}", Vec::from_iter(known).join(", ")))
}
