//! Plays an asset through macroquad's own `audio` feature, beside an engine game that has no sound.

use macroquad::audio::{PlaySoundParams, load_sound, play_sound};
use quadrille::prelude::*;

#[macroquad::main("Beep")]
async fn main() {
    let sound = load_sound("assets/win.wav").await.unwrap();
    play_sound(&sound, PlaySoundParams { looped: true, volume: 1.0 });
    App::new(Game::new(())).run().await;
}
