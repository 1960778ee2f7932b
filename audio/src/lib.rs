//! Quadrille's sound effects, loops and music, mixed by kira.
//!
//! Most games use it through the `quadrille` crate. Start at [`Sounds`]. What a game plays is plain data, so a test
//! can check it with no window and no sound card.

mod audio;
mod cues;
mod files;
mod mixer;
mod output;
mod plan;
mod problems;
mod rollback;
mod scene;
mod sounds;

pub use audio::Audio;
pub use cues::{Listener, Music, PlaySound, SoundLoop};
pub use mixer::Mix;
pub use sounds::{SoundError, Sounds};
