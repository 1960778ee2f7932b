//! How the horde sounds. Nothing here changes the game.

use quadrille::prelude::*;

use super::{Run, rules::Wound};
use crate::sounds;

/// A late volley wounds dozens in a second, which would be one long buzz.
const SECONDS_BETWEEN_HITS: f64 = 0.08;

pub(super) fn install(game: &mut Game) -> Result<(), Error> {
    sounds::install(game, "siege")?;
    let mut last_hit = 0.0;
    game.on_frame(move |frame| {
        let now = frame.time().real_elapsed;
        if frame.events.read::<Wound>().count() > 0 && now - last_hit > SECONDS_BETWEEN_HITS {
            last_hit = now;
            frame.events.send(PlaySound::new("hit").volume(0.4).vary_pitch(0.15));
        }
    });
    let mut before = *game.resources().get::<Run>();
    game.on_frame(move |frame| {
        let run = *frame.resources.get::<Run>();
        let is_bitten = frame.events.read::<Jolt>().count() > 0;
        let sound = match run.won.filter(|_| before.won.is_none()) {
            Some(true) => Some("win"),
            Some(false) => Some("lose"),
            None if is_bitten => Some("hurt"),
            None => (run.level > before.level).then_some("coin"),
        };
        sound.into_iter().for_each(|name| frame.events.send(PlaySound::new(name)));
        before = run;
    });
    Ok(())
}
