//! `solve`: searching the platformer for a way to its door.

mod chart;

use std::{
    fmt,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

use quadrille::{Solution, Solver, prelude::*};
use serde::Serialize;

use crate::{
    Failure, Options, level_file,
    platformer::{self, Ending, Progress},
    run::host,
    tell,
};

/// The failure of a search that went well, and has said all that there is to say.
#[derive(Debug)]
pub(crate) struct NoWay;

impl fmt::Display for NoWay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no way was found")
    }
}

impl std::error::Error for NoWay {}

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct Args {
    /// Solve this LDtk project, Tiled map or ASCII level instead of the built-in one
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Give up after keeping so many states
    #[arg(long, value_name = "N", default_value_t = 2_000_000)]
    max_states: u64,
    /// Give up before the search holds so many megabytes
    #[arg(long, value_name = "MB", default_value_t = 1000)]
    max_memory: u32,
}

/// The last line on stdout.
#[derive(Serialize)]
struct Summary {
    solved: bool,
    ticks: Option<u64>,
    states: u64,
}

/// A search plays no game in real time, so most of the flags of every demo mean nothing to it.
pub(crate) fn conflict(options: &Options) -> Option<String> {
    let flags = [
        ("--replay", options.replay_path.is_some()),
        ("--load", options.load.is_some()),
        ("--save", options.save.is_some()),
        ("--ticks", options.ticks.is_some()),
        ("--speed", options.speed.is_some()),
        ("--fps", options.fps.is_some()),
        ("--input", options.input.is_some()),
    ];
    let (flag, _) = flags.into_iter().find(|(_, is_given)| *is_given)?;
    Some(format!("{flag} cannot go with solve, which searches from the start of the level"))
}

pub(crate) fn run(args: &Args, options: &Options) -> Result<(), Failure> {
    let project = level_file::load(args.level.as_deref(), "platformer.ldtk", options)?;
    let seed = options.seed;
    let try_to_build =
        || platformer::game_in(project.clone(), &Options { seed, headless: true, ..Options::default() });
    let mut game = try_to_build()?;
    let build = || try_to_build().expect("the same game has just been built");
    options.record.iter().chain(&options.screenshot).try_for_each(|path| check_its_folder(path))?;

    let on_a_terminal = io::stderr().is_terminal();
    let show = |line: &str| {
        if on_a_terminal {
            _ = write!(io::stderr(), "\r\x1b[K{line}");
        }
    };
    let report = Solver::new(build, Solver::platformer_inputs(), |game| has_ended(game, Ending::Won))
        .avoid(|game| has_ended(game, Ending::Died))
        .heuristic(distance_to_the_door)
        .max_states(args.max_states)
        .max_memory((args.max_memory as usize).saturating_mul(1_000_000))
        .on_progress(|states| show(&format!("Searching: {states} states")))
        .solve()?;
    show("");
    tell(format_args!("The solver {report}."));

    if let Some(solution) = report.solution() {
        if let Some(path) = &options.record {
            game.record(path, &serde_json::to_string(&words_to_play(args, options))?)?;
        }
        let mut hops = false;
        for inputs in solution.steps() {
            game.step(inputs);
            hops |= platformer::is_in_a_pit(&game);
        }
        game.finish_recording()?;
        if hops {
            tell("That way hops along the bottom of a pit, which few players could.");
        }
    }
    if let Some(path) = &options.screenshot {
        host::save(path, &chart::draw(&report, build)?.to_png())?;
    }
    let ticks = report.solution().map(Solution::ticks);
    host::print(&serde_json::to_string(&Summary { solved: ticks.is_some(), ticks, states: report.states })?)?;
    if ticks.is_some() { Ok(()) } else { Err(NoWay.into()) }
}

/// The command line that builds the same game, for a replay to keep.
fn words_to_play(args: &Args, options: &Options) -> Vec<String> {
    let level = args.level.iter().map(|level| format!("--level={}", level.display()));
    let walls = options.solid.iter().map(|layer| format!("--solid={layer}"));
    ["platformer".into()].into_iter().chain(level).chain(walls).collect()
}

fn has_ended(game: &Game, how: Ending) -> bool {
    game.resources().get::<Progress>().ending.is_some_and(|(ending, _)| ending == how)
}

/// As the crow flies. In a level with no door it is infinite, so that a neighbor with one is searched first.
fn distance_to_the_door(game: &Game) -> f32 {
    let mut doors = game.world().query::<&Body>().with::<&platformer::Door>();
    let mut heroes = game.world().query::<&Body>().with::<&platformer::Hero>();
    let Some(hero) = heroes.iter().next() else { return f32::INFINITY };
    doors.iter().map(|door| (door.position() - hero.position()).length()).fold(f32::INFINITY, f32::min)
}

/// A search can be long, and a mistyped folder should not cost it.
fn check_its_folder(path: &Path) -> Result<(), Failure> {
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(format!("{}: there is no folder {}", path.display(), folder.display()).into()),
        None => Ok(()),
    }
}
