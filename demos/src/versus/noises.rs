//! What a match sounds like. Ticks send the sounds, so that one which a rollback moves is not heard twice.

use quadrille::prelude::*;

use super::rules::Moment;
use crate::sounds;

pub(super) fn install(game: &mut Game) -> Result<(), Error> {
    game.on_fixed(sounds::sound_jumps).in_stage(Stage::Late);
    game.on_fixed(sound_moments).in_stage(Stage::Late);
    sounds::install(game, "meadow")
}

fn sound_moments(tick: &mut Tick) {
    for moment in tick.events.read() {
        tick.events.send(match moment {
            Moment::Collected(at) => PlaySound::new("coin").at(at),
            Moment::Splashed(at) => PlaySound::new("hit").at(at).vary_pitch(0.15),
            Moment::Struck(at) => PlaySound::new("hurt").at(at),
            Moment::Won(_) => PlaySound::new("win"),
        });
    }
}
