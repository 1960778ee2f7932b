//! The command line. A new demo is a module, a variant of [`Demo`] and an arm of [`launch`]; and for the web,
//! an arm in [`address`].

use std::{ffi::OsString, ops::RangeInclusive, path::PathBuf, process::ExitCode};

use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, error::ErrorKind};
use quadrille::{Replay, Storage};

use crate::{
    Failure, ON_THE_WEB, Pilot, address, arena, golden, horde, lab, level_file, platformer, quest,
    run::{host, play, replays},
    smoothing, swarm, versus, view,
};

/// Slower than this, a run with no window would seem to hang.
const MIN_HEADLESS_SPEED: f64 = 0.01;
pub(crate) const SPEEDS: RangeInclusive<f64> = 0.0..=16.0;
pub(crate) const FRAME_RATES: RangeInclusive<f64> = 1.0..=10_000.0;

/// Games and labs that show what Quadrille does. On exit, a game prints its state as one line of JSON.
#[derive(Parser)]
#[command(name = "quadrille-demos", version)]
struct Cli {
    #[command(subcommand)]
    demo: Option<Demo>,
    #[command(flatten, next_help_heading = "Options of every demo")]
    options: Options,
}

impl Cli {
    fn conflict(&self) -> Option<String> {
        let Options { record, replay_path, screenshot, .. } = &self.options;
        let files = [("--record", record), ("--replay", replay_path), ("--screenshot", screenshot)];
        match (&self.demo, files.into_iter().find(|(_, file)| file.is_some())) {
            (Some(Demo::Inspect(_) | Demo::Checksums), Some((flag, _))) => {
                Some(format!("{flag} needs a game, and this command only prints"))
            }
            #[cfg(not(target_arch = "wasm32"))]
            (Some(Demo::Solve(_)), _) => crate::solve::conflict(&self.options),
            _ => self.options.conflict(),
        }
    }
}

#[derive(Subcommand)]
pub(crate) enum Demo {
    /// Run, jump, collect the coins and reach the door (the default)
    Platformer(platformer::Args),
    /// A small metroidvania: find a dash and a double jump, beat the boss and light the beacon
    Quest(quest::Args),
    /// Hold out against waves of enemies, aiming with the mouse
    Arena(arena::Args),
    /// Last three minutes against thousands of enemies, with live timings
    Horde(horde::Args),
    /// Thousands of bodies that walk, jump and bump, with live timings
    Swarm(swarm::Args),
    /// Watch the loop at 30 Hz: cells, velocities, phases, destroy and dispose
    Lab,
    /// One simulation, drawn side by side in each smoothing mode
    Smoothing,
    /// Two foxes race for coins: against the AI, at one keyboard, or over UDP
    Versus(versus::Args),
    /// Search the platformer for a way to its door. Exits with 3 if it finds none
    #[cfg(not(target_arch = "wasm32"))]
    Solve(crate::solve::Args),
    /// Print each level's size, its counts, what its layers became, and any warnings, as JSON
    Inspect(level_file::Args),
    /// Pan and zoom over a level, which reloads when it is saved
    View(view::Args),
    /// Print what this build makes of the runs whose checksums are pinned
    Checksums,
}

fn launch(demo: Demo, options: Options) -> Result<(), Failure> {
    match demo {
        Demo::Platformer(args) => {
            play("platformer", options, move |options| {
                let mut game = platformer::game(&args, options)?;
                // A run of a set length is a test, which the player's own keys must not change.
                if !options.headless && options.ticks.is_none() {
                    platformer::add_options(&mut game, options.storage.clone());
                }
                Ok(game)
            })
        }
        Demo::Quest(args) => play("quest", options, move |options| quest::game(&args, options)),
        Demo::Arena(args) => play("arena", options, move |options| arena::game(&args, options)),
        Demo::Horde(args) => play("horde", options, move |options| horde::game(&args, options)),
        Demo::Swarm(args) => play("swarm", options, move |options| swarm::game(&args, options)),
        Demo::Lab => play("lab", options, lab::game),
        Demo::Smoothing => play("smoothing", options, smoothing::game),
        Demo::Versus(args) => play("versus", options, move |options| versus::game(&args, options)),
        Demo::Inspect(_) | Demo::View(_) if ON_THE_WEB => Err("a page has no files".into()),
        #[cfg(not(target_arch = "wasm32"))]
        Demo::Solve(args) => crate::solve::run(&args, &options),
        Demo::Inspect(args) => level_file::inspect(&args, &options),
        Demo::View(args) => play("view", options, move |options| view::game(&args, options)),
        Demo::Checksums => host::print(golden::checksums()?.trim_end()),
    }
}

/// The flags that every demo takes. The default is a plain run in a window.
#[derive(Args, Clone, Debug, Default)]
pub struct Options {
    /// Seed the game's random numbers
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    /// Run game time this many times as fast, from 0 to 16 [default: 1]
    #[arg(long, global = true, value_name = "X", allow_negative_numbers = true, value_parser = within(SPEEDS))]
    pub speed: Option<f64>,
    /// Stop after exactly this many ticks [default with --headless: 600]
    #[arg(long, global = true, value_name = "N")]
    pub ticks: Option<u64>,
    /// Save the last frame
    #[arg(long, global = true, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
    /// Open no window: the AI plays, and frames run as fast as they compute
    #[arg(long, global = true)]
    pub headless: bool,
    /// With --headless, make each frame last 1/F s, from 1 to 10000 [default: 60]
    #[arg(long, global = true, value_name = "F", allow_negative_numbers = true, value_parser = within(FRAME_RATES))]
    pub fps: Option<f64>,
    /// Who has the hero first [default: player, or ai with --headless]
    #[arg(long, global = true, value_name = "WHO")]
    pub input: Option<Pilot>,
    /// Write a replay of this run
    #[arg(long, global = true, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a replay to its end. It knows its demo, flags and seed
    #[arg(long = "replay", global = true, value_name = "FILE")]
    pub replay_path: Option<PathBuf>,
    /// Play the replay on where its checksums differ, as one from an earlier release may
    #[arg(long, global = true)]
    pub unchecked: bool,
    /// Make walls of this layer of the level, and of no layer that is not named so. Can be repeated
    #[arg(long, global = true, value_name = "LAYER")]
    pub solid: Vec<String>,
    /// Keep settings and saves here [default: the user's data folder, or nowhere with --headless]
    #[arg(long, global = true, value_name = "FOLDER")]
    pub data: Option<PathBuf>,
    /// Go on from the game that this slot holds. --ticks counts from the start of that game
    #[arg(long, global = true, value_name = "SLOT")]
    pub load: Option<String>,
    /// Save the game in this slot as the run ends
    #[arg(long, global = true, value_name = "SLOT")]
    pub save: Option<String>,
    /// The slots for settings and saves, once they are opened. Until then, they are in memory.
    #[arg(skip)]
    pub storage: Storage,
    /// The replay, once it is read.
    #[arg(skip)]
    pub replay: Option<Replay>,
    /// The demo's name and its own flags, for a recording to keep.
    #[arg(skip)]
    pub demo_words: Vec<String>,
}

impl Options {
    /// Who plays the hero first.
    pub fn pilot(&self) -> Pilot {
        if self.headless { Pilot::Ai } else { self.input.unwrap_or(Pilot::Player) }
    }

    /// clap's own checks miss two flags that stand on either side of the demo's name.
    pub(crate) fn conflict(&self) -> Option<String> {
        if self.record.is_some() && self.replay_path.is_some() {
            Some("--record cannot go with --replay: copy the file instead".into())
        } else if self.unchecked && self.replay_path.is_none() {
            Some("--unchecked needs --replay".into())
        } else if self.load.is_some() && (self.record.is_some() || self.replay_path.is_some()) {
            Some("--load cannot go with --record or --replay: a replay starts where its game does".into())
        } else if !self.headless {
            self.fps.map(|_| "--fps needs --headless: a window runs at the display's rate".into())
        } else if self.screenshot.is_some() {
            Some("--screenshot needs a window, so it cannot go with --headless".into())
        } else if self.input == Some(Pilot::Player) {
            Some("--input player needs a window, so it cannot go with --headless".into())
        } else {
            let crawl = self.speed.filter(|speed| *speed < MIN_HEADLESS_SPEED);
            crawl.map(|_| {
                format!("with --headless, --speed must be at least {MIN_HEADLESS_SPEED} for the run to end")
            })
        }
    }
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

/// Runs the demo that the command line names, or on the web the page's address. The exit code is 2 for a wrong command
/// line, 3 if `solve` finds no way, and 1 for any other failure.
pub fn main() -> ExitCode {
    if ON_THE_WEB {
        return exit_code(start_from_address());
    }
    let parsed = parse(host::arguments()).and_then(|typed| {
        let cli = Cli::from_arg_matches(&typed)?;
        match cli.conflict() {
            Some(conflict) => Err(Cli::command().error(ErrorKind::ArgumentConflict, conflict)),
            None => Ok((cli, typed)),
        }
    });
    let (cli, typed) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    exit_code(start(cli, &typed))
}

fn start_from_address() -> Result<(), Failure> {
    let words = host::arguments();
    let words: Vec<_> = words.iter().filter_map(|word| word.to_str()).collect();
    let (name, pairs) = words.split_first().ok_or("the address names no demo")?;
    let (demo, mut options) = address::read(name, pairs)?;
    options.storage = open_storage(&options);
    launch(demo, options)
}

fn exit_code(outcome: Result<(), Failure>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        #[cfg(not(target_arch = "wasm32"))]
        Err(error) if error.is::<crate::solve::NoWay>() => ExitCode::from(3),
        Err(error) => {
            host::complain(&error);
            ExitCode::FAILURE
        }
    }
}

/// The default demo takes its own flags without being named.
fn parse(mut words: Vec<OsString>) -> Result<ArgMatches, clap::Error> {
    Cli::command().try_get_matches_from(&words).or_else(|error| {
        words.insert(words.len().min(1), "platformer".into());
        Cli::command().try_get_matches_from(words).map_err(|_| error)
    })
}

fn start(Cli { mut demo, mut options }: Cli, typed: &ArgMatches) -> Result<(), Failure> {
    options.storage = open_storage(&options);
    options.demo_words = replays::demo_words(&Cli::command(), typed);
    if let Some(path) = options.replay_path.clone()
        && let Some(recorded) = replays::open(&path, &mut options, typed)?
    {
        let unknown =
            |_| format!("the replay is from another game: no demo runs as `{}`", recorded.join(" "));
        let recorded =
            Cli::try_parse_from([&["quadrille-demos".into()], &recorded[..]].concat()).map_err(unknown)?;
        demo = recorded.demo;
        options.solid = recorded.options.solid;
    }
    for layer in &options.solid {
        if options.demo_words.is_empty() {
            options.demo_words.push("platformer".into());
        }
        options.demo_words.push(format!("--solid={layer}"));
    }
    launch(demo.unwrap_or(Demo::Platformer(Default::default())), options)
}

fn open_storage(options: &Options) -> Storage {
    match &options.data {
        #[cfg(not(target_arch = "wasm32"))]
        Some(folder) => Storage::in_folder(folder),
        None if options.headless => Storage::in_memory(),
        // A browser has one place for them, whatever `data` says.
        _ => Storage::for_game("Quadrille demos").unwrap_or_else(|error| {
            crate::tell(format_args!("warning: {error}, so nothing is kept after this run"));
            Storage::in_memory()
        }),
    }
}
