//! The embedded sounds and music. `assets/sounds/synthesize.py` makes them.

use quadrille::{MenuSounds, prelude::*};

macro_rules! files {
    ($extension:literal: $($name:literal),*) => {
        [$(($name, include_bytes!(concat!("../assets/sounds/", $name, ".", $extension)).as_slice())),*]
    };
}

const EFFECTS: &[(&str, &[u8])] = &files!("wav":
    "burst", "coin", "dash", "hit", "hum", "hurt", "jump", "land", "lose", "shot", "stomp", "win",
    "bubble", "chime", "croak", "slash");
const MUSIC: &[(&str, &[u8])] = &files!("ogg": "meadow", "siege", "dusk", "hollow");

/// Gives a game every sound, starts its music, and lets M mute it.
pub(crate) fn install(game: &mut Game, music: &str) -> Result<(), Error> {
    let mut sounds = Sounds::default();
    for (name, _) in EFFECTS {
        sounds.load(name, &Embedded::new(EFFECTS), name)?;
    }
    for (name, _) in MUSIC {
        sounds.load_music(name, &Embedded::new(MUSIC), name)?;
    }
    game.add(sounds).insert_cosmetic(Music::new(music));
    game.cosmetics().get::<Audio>().follow_slow_motion(true);
    game.add(MenuSounds::new(PlaySound::new("land").volume(0.5), PlaySound::new("coin").volume(0.5)));
    game.on_pre(mute_on_key()).named("mute_on_key").always();
    Ok(())
}

/// For games with a [`Platformer`].
pub(crate) fn sound_jumps(tick: &mut Tick) {
    for (body, legs) in tick.world.query_mut::<(&Body, &Platformer)>() {
        if legs.jumped() {
            tick.events.send(PlaySound::new("jump").at(body.center()).vary_pitch(0.04));
        } else if legs.landed(body) {
            tick.events.send(PlaySound::new("land").at(body.center()).vary_pitch(0.1));
        }
    }
}

/// Unmuting brings back the volume that the player had.
fn mute_on_key() -> impl FnMut(&mut Frame<'_>) {
    let mut unmuted = 1.0;
    move |frame| {
        if frame.cosmetics.get::<Devices>().pressed(Key::M) {
            let audio = frame.cosmetics.get::<Audio>();
            let volume = audio.volume(Audio::MASTER);
            if volume > 0.0 {
                unmuted = volume;
            }
            audio.set_volume(Audio::MASTER, if volume > 0.0 { 0.0 } else { unmuted });
        }
    }
}
