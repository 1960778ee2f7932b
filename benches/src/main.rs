//! The benchmarks' command line.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use quadrille_benches::{
    Filter, Outcome, Rounds, Workload, benches, capacities, chart, compare, compare_sprites, fill_page,
    parse_outcomes, tables,
};

/// Measures Quadrille beside its peers. Build with `--release`, and with `--features peers` for all of them.
#[derive(Parser)]
enum Command {
    /// Times the implementations in interleaved rounds, and prints a table
    Compare {
        #[command(flatten)]
        filter: Filter,
        #[command(flatten)]
        rounds: Rounds,
        /// Prints a line of JSON for each result, in place of the table
        #[arg(long)]
        json: bool,
    },
    /// Times drawing in a window, beside `draw_texture_ex`
    Sprites {
        /// How many sprites
        #[arg(long, default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1000..=200_000))]
        entities: u32,
        /// How many times each implementation takes its turn
        #[arg(long, default_value_t = 11, value_parser = clap::value_parser!(u32).range(1..=1000))]
        rounds: u32,
        /// Prints a line of JSON for each result, in place of the table
        #[arg(long)]
        json: bool,
    },
    /// Finds how many entities this machine holds at 60 Hz
    Capacity,
    /// Measures how loading and drawing a level grow with its size
    Levels(quadrille_benches::LevelsArgs),
    /// Writes what `--json` printed into a page, and a chart beside it. `benches/publish` does it all
    Report {
        /// The lines of JSON
        results: PathBuf,
        /// The Markdown page
        #[arg(long)]
        page: PathBuf,
        /// The text for a part of the page that is not in the results
        #[arg(long = "text", num_args = 2, value_names = ["PART", "TEXT"], allow_hyphen_values = true)]
        texts: Vec<String>,
    },
    /// Only runs steps, for a profiler. They are all inside the function `profiled_steps`
    Profile {
        /// The benchmark
        #[arg(long, default_value = "swarm")]
        bench: String,
        /// The implementation
        #[arg(long = "impl", default_value = "quadrille")]
        implementation: String,
        /// The entity count
        #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1000..=10_000_000))]
        entities: u32,
        /// How many ticks or other steps
        #[arg(long, alias = "ticks", default_value_t = 100)]
        steps: u32,
    },
}

fn main() -> ExitCode {
    let command = Command::parse();
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, and its times mean nothing; use --release");
    }
    match run(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<(), Box<dyn std::error::Error>> {
    match command {
        Command::Compare { filter, rounds, json } => {
            for cases in filter.select(&benches())? {
                print(&compare(&cases, rounds)?, json)?;
            }
        }
        Command::Sprites { entities, rounds, json } => {
            print(&compare_sprites(entities as usize, rounds)?, json)?
        }
        Command::Capacity => capacities().for_each(|(count, what)| println!("{count} {what}")),
        Command::Levels(args) => println!("{}", quadrille_benches::levels(&args)?),
        Command::Report { results, page, texts } => {
            let outcomes = about(&results, parse_outcomes(&about(&results, fs::read_to_string(&results))?))?;
            let (old, svg) = (about(&page, fs::read_to_string(&page))?, page.with_extension("svg"));
            let texts: Vec<_> = texts.chunks_exact(2).map(|pair| (&*pair[0], &*pair[1])).collect();
            let new = about(&page, fill_page(&old, &outcomes, &texts))?;
            about(&page, fs::write(&page, new))?;
            about(&svg, fs::write(&svg, chart(&outcomes)))?;
        }
        Command::Profile { bench, implementation, entities, steps } => {
            let (entities, implementations) = (vec![entities as usize], vec![implementation]);
            for case in (Filter { benches: vec![bench], entities, implementations })
                .select(&benches())?
                .iter()
                .flatten()
            {
                let mut workload = case.build();
                workload.check()?;
                profiled_steps(&mut *workload, steps);
            }
        }
    }
    Ok(())
}

fn about<T>(file: &Path, result: Result<T, impl std::fmt::Display>) -> Result<T, String> {
    result.map_err(|error| format!("{}: {error}", file.display()))
}

fn print(outcomes: &[Outcome], json: bool) -> Result<(), serde_json::Error> {
    if !json {
        print!("{}", tables(outcomes));
        return Ok(());
    }
    outcomes.iter().try_for_each(|outcome| serde_json::to_string(outcome).map(|line| println!("{line}")))
}

#[inline(never)]
fn profiled_steps(workload: &mut dyn Workload, steps: u32) {
    (0..steps).for_each(|_| workload.step());
}
