//! What the platformer sounds like. None of it can change the game.

use quadrille::prelude::*;

use super::rules::Feat;
use crate::sounds;

pub(super) fn install(game: &mut Game) -> Result<(), Error> {
    game.on_fixed(sounds::sound_jumps).in_stage(Stage::Late);
    game.on_frame(sound_feats);
    game.on_frame(hum_while_moving);
    sounds::install(game, "meadow")
}

fn sound_feats(frame: &mut Frame<'_>) {
    let events = frame.events;
    for feat in events.read::<Feat>() {
        events.send(match feat {
            Feat::Collected(at) => PlaySound::new("coin").at(at),
            Feat::Stomped(at) => PlaySound::new("stomp").at(at).vary_pitch(0.1),
            Feat::Won(_) => PlaySound::new("win"),
        });
    }
    for Damaged { entity, .. } in events.read() {
        if let Ok(life) = frame.world.get::<&Life>(entity) {
            events.send(PlaySound::new(if life.is_alive() { "hurt" } else { "lose" }));
        }
    }
}

fn hum_while_moving(frame: &mut Frame<'_>) {
    for (lift, hum) in frame.world.query_mut::<(&Body, &mut SoundLoop)>() {
        hum.volume = if lift.moved() == Vec2::ZERO { 0.0 } else { 0.4 };
    }
}
