//! The page's address, which takes the place of the command line on the web. clap would add 80 kB to the download, and
//! its messages are for someone at a terminal.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use crate::{
    Failure, Options, Pilot, arena,
    cli::{Demo, FRAME_RATES, SPEEDS},
    horde, quest, swarm, versus,
};

const NEED_FILES: [&str; 4] = ["level", "record", "replay", "screenshot"];

/// The address's `name=value` pairs. One that no demo knows is ignored, as other sites add their own to a link.
struct Query<'a>(&'a [&'a str]);

impl Query<'_> {
    fn text(&self, name: &str) -> Option<String> {
        self.0.iter().find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.into()))
    }

    fn has(&self, name: &str) -> bool {
        self.text(name).is_some()
    }

    fn number<T>(&self, name: &str, range: RangeInclusive<T>) -> Result<Option<T>, Failure>
    where
        T: FromStr + PartialOrd + Display,
    {
        let Some(text) = self.text(name) else { return Ok(None) };
        match text.parse().ok().filter(|number| range.contains(number)) {
            None => Err(format!(
                "{name} must be a number from {} to {}, not “{text}”",
                range.start(),
                range.end()
            )
            .into()),
            number => Ok(number),
        }
    }
}

/// The demo of this name, as these pairs ask for it.
pub(crate) fn read(name: &str, pairs: &[&str]) -> Result<(Demo, Options), Failure> {
    let query = Query(pairs);
    if let Some(name) = NEED_FILES.into_iter().find(|name| query.has(name)) {
        return Err(format!("{name} needs a file, and a page has none").into());
    }
    Ok((demo(name, &query)?, options(&query)?))
}

fn demo(name: &str, query: &Query<'_>) -> Result<Demo, Failure> {
    Ok(match name {
        "platformer" => Demo::Platformer(Default::default()),
        "quest" => Demo::Quest(quest::Args { continues: query.has("continue") }),
        "arena" => {
            let bullets = query.number("bullets", 0..=arena::MAX_BULLETS)?;
            Demo::Arena(arena::Args { bullets: bullets.unwrap_or(0), level: None })
        }
        "horde" => {
            let entities = query.number("entities", 0..=horde::MAX_ENEMIES)?;
            Demo::Horde(entities.map_or_else(Default::default, |entities| horde::Args { entities }))
        }
        "swarm" => {
            let entities = query.number("entities", 0..=swarm::MAX_BODIES)?;
            Demo::Swarm(swarm::Args { entities: entities.unwrap_or(swarm::DEFAULT_BODIES) })
        }
        "lab" => Demo::Lab,
        "smoothing" => Demo::Smoothing,
        "versus" if query.has("net") => return Err("a browser cannot play over the network".into()),
        "versus" => {
            Demo::Versus(versus::Args { two_players: query.has("two-players"), ..Default::default() })
        }
        "checksums" => Demo::Checksums,
        _ => return Err(format!("there is no demo called “{name}”").into()),
    })
}

fn options(query: &Query<'_>) -> Result<Options, Failure> {
    let input = match query.text("input").as_deref() {
        None => None,
        Some("player") => Some(Pilot::Player),
        Some("ai") => Some(Pilot::Ai),
        Some(other) => return Err(format!("input must be player or ai, not “{other}”").into()),
    };
    let options = Options {
        seed: query.number("seed", 0..=u64::MAX)?.unwrap_or(0),
        speed: query.number("speed", SPEEDS)?,
        ticks: query.number("ticks", 0..=u64::MAX)?,
        headless: query.has("headless"),
        fps: query.number("fps", FRAME_RATES)?,
        input,
        solid: query.text("solid").into_iter().collect(),
        data: query.text("data").map(Into::into),
        load: query.text("load"),
        save: query.text("save"),
        ..Options::default()
    };
    options.conflict().map_or(Ok(options), |conflict| Err(conflict.replace("--", "").into()))
}

#[cfg(test)]
mod tests {
    use clap::Subcommand;

    use super::*;

    #[test]
    fn every_demo_that_needs_no_file_has_an_address() {
        let commands = Demo::augment_subcommands(clap::Command::new("demos"));
        let names = commands.get_subcommands().map(clap::Command::get_name);
        assert_eq!(
            names.filter(|name| read(name, &[]).is_err()).collect::<Vec<_>>(),
            ["solve", "inspect", "view"]
        );
    }

    #[test]
    fn what_another_site_adds_is_ignored() {
        let (demo, options) =
            read("swarm", &["fbclid=a=b", "seeds=x", "seed=3", "help=", "entities=50"]).unwrap();
        assert!(matches!(demo, Demo::Swarm(swarm::Args { entities: 50 })) && options.seed == 3);
    }

    #[test]
    fn a_wrong_value_is_explained_without_a_command_line() {
        let error = |pair| read("horde", &[pair]).err().unwrap().to_string();
        assert_eq!(error("speed=NaN"), "speed must be a number from 0 to 16, not “NaN”");
        assert_eq!(error("entities=-1"), "entities must be a number from 0 to 1000000, not “-1”");
        assert_eq!(error("record=x"), "record needs a file, and a page has none");
        assert!(error("fps=30").starts_with("fps needs headless"));
    }
}
