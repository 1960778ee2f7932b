//! Loading sounds, and giving them to a game.

use std::{fmt, path::Path, sync::Arc};

use kira::{Frame, sound::static_sound::StaticSoundData};
use quadrille_ecs::{Game, Loader, Name, Plugin, paths};
use rustc_hash::FxHashMap;

use crate::{
    Audio,
    files::{self, Decoder},
    scene,
};

/// A sound did not load.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
#[non_exhaustive]
pub struct SoundError {
    /// The file, or for [`Sounds::add_samples`] the sound's name.
    pub path: String,
    /// What is wrong with it.
    pub cause: String,
}

/// Sound effects and music, by name. As a [`Plugin`] it gives them to a game, and to all of that game's scenes.
///
/// A game in a window opens the sound device when it first plays something. Clones share their samples.
///
/// ```no_run
/// # use {quadrille_audio::*, quadrille_ecs::*};
/// let mut sounds = Sounds::default();
/// sounds.load("jump", &Disk, "assets/jump.wav")?;
/// sounds.load_music("theme", &Disk, "assets/theme.ogg")?;
/// let mut game = Game::new(sounds);
/// game.insert_resource(Music::new("theme"));
/// game.on_fixed(|tick| if tick.number() == 60 { tick.events.send(PlaySound::new("jump")) });
/// # Ok::<(), SoundError>(())
/// ```
#[derive(Clone, Default)]
pub struct Sounds {
    pub(crate) effects: FxHashMap<Name, StaticSoundData>,
    /// Whole files, still encoded.
    pub(crate) music: FxHashMap<Name, Arc<[u8]>>,
}

impl Sounds {
    /// The size of the largest file: 64 MiB.
    pub const MAX_BYTES: usize = 64 << 20;
    /// The length of the longest sound effect. Music has no such limit.
    pub const MAX_EFFECT_SECONDS: usize = 30;

    /// Decodes a WAV or Ogg Vorbis file as a sound effect, in place of any other of that name.
    ///
    /// # Errors
    /// If the file is missing, cut off, damaged, of another format or over a limit.
    pub fn load(
        &mut self,
        name: &str,
        loader: &dyn Loader,
        path: impl AsRef<Path>,
    ) -> Result<(), SoundError> {
        let effect = read(loader, path.as_ref(), |bytes| {
            let mut decoder = Decoder::open(bytes)?;
            let mut frames = Vec::new();
            while decoder.read(&mut frames)? {
                check_length(frames.len(), decoder.sample_rate())?;
            }
            effect(decoder.sample_rate(), frames)
        })?;
        self.effects.insert(Name::new(name), effect);
        Ok(())
    }

    /// Checks a WAV or Ogg Vorbis file and keeps it as music, which is decoded bit by bit as it plays.
    ///
    /// # Errors
    /// As [`load`](Self::load), but at any length.
    pub fn load_music(
        &mut self,
        name: &str,
        loader: &dyn Loader,
        path: impl AsRef<Path>,
    ) -> Result<(), SoundError> {
        let file = read(loader, path.as_ref(), |bytes| {
            let has_samples = Decoder::open(bytes.clone())?.read(&mut Vec::new())?;
            if has_samples { Ok(bytes) } else { Err(files::NO_SAMPLES.into()) }
        })?;
        self.music.insert(Name::new(name), file);
        Ok(())
    }

    /// Adds a sound effect that the game has synthesized: mono samples from -1 to 1.
    ///
    /// # Errors
    /// If there are none, one is not finite, or the rate or the length is over a limit.
    pub fn add_samples(&mut self, name: &str, sample_rate: u32, samples: &[f32]) -> Result<(), SoundError> {
        let make = || {
            files::check_format(1, sample_rate)?;
            check_length(samples.len(), sample_rate)?;
            files::check_finite(samples.iter().copied())?;
            effect(sample_rate, samples.iter().copied().map(Frame::from_mono).collect())
        };
        let effect = make().map_err(|cause| SoundError { path: name.into(), cause })?;
        self.effects.insert(Name::new(name), effect);
        Ok(())
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.effects.extend(other.effects);
        self.music.extend(other.music);
    }
}

fn read<T>(
    loader: &dyn Loader,
    path: &Path,
    decode: impl FnOnce(Arc<[u8]>) -> Result<T, String>,
) -> Result<T, SoundError> {
    let path = paths::given(path);
    let outcome = match loader.read(&path) {
        Ok(bytes) if bytes.len() > Sounds::MAX_BYTES => {
            Err(format!("it has {} bytes, over the limit of {} MiB", bytes.len(), Sounds::MAX_BYTES >> 20))
        }
        Ok(bytes) => decode(bytes.into()),
        Err(error) => Err(error.to_string()),
    };
    outcome.map_err(|cause| SoundError { path, cause })
}

fn check_length(frames: usize, sample_rate: u32) -> Result<(), String> {
    let limit = Sounds::MAX_EFFECT_SECONDS;
    if frames > limit * sample_rate as usize {
        return Err(format!("it is longer than the {limit} seconds that an effect can be: load it as music"));
    }
    Ok(())
}

fn effect(sample_rate: u32, frames: Vec<Frame>) -> Result<StaticSoundData, String> {
    if frames.is_empty() {
        return Err(files::NO_SAMPLES.into());
    }
    Ok(StaticSoundData { sample_rate, frames: frames.into(), settings: Default::default(), slice: None })
}

impl Plugin for Sounds {
    fn install(self, game: &mut Game) {
        scene::install(game);
        game.cosmetics().get::<Audio>().add(self);
    }
}

impl fmt::Debug for Sounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sounds")
            .field("effects", &self.effects.keys())
            .field("music", &self.music.keys())
            .finish()
    }
}
