//! `--record` and `--replay`.

use std::path::Path;

use clap::{ArgMatches, Command, parser::ValueSource};
use quadrille::{Game, Replay};

use crate::{Failure, ON_THE_WEB, Options, tell};

/// The demo's name and its own flags, as they were typed. A replay keeps them, so that it alone can rebuild the game.
pub(crate) fn demo_words(program: &Command, typed: &ArgMatches) -> Vec<String> {
    let Some((name, typed)) = typed.subcommand() else { return Vec::new() };
    let flags = program.find_subcommand(name).into_iter().flat_map(Command::get_arguments);
    let given =
        flags.filter(|flag| typed.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine));
    let words = given.filter_map(|flag| {
        let value = typed.get_raw(flag.get_id().as_str())?.next()?.display();
        Some(match flag.get_long() {
            Some(long) if flag.get_action().takes_values() => format!("--{long}={value}"),
            Some(long) => format!("--{long}"),
            None => value.to_string(),
        })
    });
    [name.into()].into_iter().chain(words).collect()
}

/// Reads the replay and takes its seed, unless one was typed. Returns the words to take the demo from, unless
/// another demo or flags of its own were typed.
pub(crate) fn open(
    path: &Path,
    options: &mut Options,
    typed: &ArgMatches,
) -> Result<Option<Vec<String>>, Failure> {
    let replay = Replay::open(path)?;
    if typed.value_source("seed") != Some(ValueSource::CommandLine) {
        options.seed = replay.seed();
    }
    let mut recorded: Vec<String> = serde_json::from_str(replay.setup()).unwrap_or_default();
    if recorded.is_empty() {
        recorded.push(replay.game_id().into());
    }
    let as_recorded = options.demo_words.is_empty() || options.demo_words == recorded[..1];
    // Its own end stops it, and a run of a set length shows no title.
    options.ticks.get_or_insert(u64::MAX);
    options.replay = Some(if options.unchecked { replay.unchecked() } else { replay });
    Ok(as_recorded.then_some(recorded))
}

pub(super) fn start_playing(game: &mut Game, options: &Options) -> Result<(), Failure> {
    options.replay.clone().filter(|_| !ON_THE_WEB).map_or(Ok(()), |replay| Ok(game.play(replay)?))
}

/// Called last, when nothing else can stop the game from starting, as it replaces the file.
pub(super) fn start_recording(game: &mut Game, options: &Options) -> Result<(), Failure> {
    let Some(path) = options.record.as_ref().filter(|_| !ON_THE_WEB) else { return Ok(()) };
    Ok(game.record(path, &serde_json::to_string(&options.demo_words)?)?)
}

pub(super) fn finish(game: &mut Game) -> Result<(), Failure> {
    if let Some(replay) = game.timeline().replay().filter(|replay| replay.is_cut_short()) {
        let end = replay.ticks().end;
        tell(format_args!("The replay was cut short: it plays as far as it is whole, to tick {end}."));
    }
    game.finish_recording()?;
    game.timeline().error().map_or(Ok(()), |error| Err(error.clone().into()))
}
