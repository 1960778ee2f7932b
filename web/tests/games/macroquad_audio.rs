//! Plays an asset through macroquad's own `audio` feature, beside an engine game that has no sound.

use macroquad::audio::{load_sound, play_sound_once};
use quadrille::prelude::*;

#[macroquad::main("Beep")]
async fn main() {
    play_sound_once(&load_sound("assets/win.wav").await.unwrap());
    App::new(Game::new(())).run().await;
}
