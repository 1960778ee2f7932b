//! kira, in two halves: the [`Mixer`] gives orders from the game's thread, and the [`Mix`] makes the samples.

mod limiter;
mod music;
mod stream;
mod voices;

use std::{convert::Infallible, fmt, time::Duration};

use kira::{
    AudioManager, AudioManagerSettings, Capacities, Tween,
    backend::{Backend, Renderer},
    track::MainTrackBuilder,
};

use self::{limiter::Limiter, music::Tracks, voices::Voices};
use crate::{
    Music, Sounds,
    plan::{Buses, Plan},
    problems::Problems,
};

/// Every change of volume takes this long at least, as a jump would click. About a frame, so that changes join up.
const GLIDE_SECONDS: f32 = 0.015;
/// Room for every voice and track, and as many again that are fading out.
const SOUND_CAPACITY: usize = 128;

/// The finished sound, for a test, a video or an output of your own. [`Audio::capture`](crate::Audio::capture) gives it.
///
/// ```
/// # use {quadrille_audio::*, quadrille_ecs::*};
/// let mut sounds = Sounds::default();
/// sounds.add_samples("hum", 8_000, &[0.5; 8_000])?;
/// let mut game = Game::new(sounds);
/// game.on_enter(|frame| frame.events.send(PlaySound::new("hum").pan(-1.0)));
/// let mut mix = game.cosmetics().get::<Audio>().capture();
/// let mut runner = Runner::new(game);
/// runner.run_for(1.0 / 60.0);
/// let mut samples = [[0.0; 2]; 800];
/// mix.render(&mut samples);
/// let [left, right] = samples[799];
/// assert!(left > 0.5 && right == 0.0);
/// # Ok::<(), SoundError>(())
/// ```
pub struct Mix(Box<Renderer>);

impl Mix {
    /// Its pairs of samples in a second.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// Fills `samples` with the next pairs of left and right, from -1 to 1. It neither allocates nor locks, and can run
    /// on any thread.
    pub fn render(&mut self, samples: &mut [[f32; 2]]) {
        self.0.on_start_processing();
        self.0.process(samples.as_flattened_mut(), 2);
    }
}

impl fmt::Debug for Mix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mix").finish_non_exhaustive()
    }
}

/// A kira backend that only passes its renderer on.
struct Handover(Option<Renderer>);

impl Backend for Handover {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), Mix::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

type Kira = AudioManager<Handover>;

pub(crate) struct Mixer {
    kira: Box<Kira>,
    voices: Voices,
    tracks: Tracks,
}

impl Mixer {
    pub(crate) fn new() -> (Self, Mix) {
        let main_track = MainTrackBuilder::new().sound_capacity(SOUND_CAPACITY);
        let Ok(mut kira) = Kira::new(AudioManagerSettings {
            main_track_builder: main_track.with_built_effect(Box::new(Limiter::default())),
            capacities: Capacities { sub_track_capacity: 1, send_track_capacity: 1, ..Default::default() },
            ..Default::default()
        });
        let renderer = kira.backend_mut().0.take().expect("kira starts its backend when it is made");
        let mixer = Self { kira: Box::new(kira), voices: Voices::default(), tracks: Tracks::default() };
        (mixer, Mix(Box::new(renderer)))
    }

    pub(crate) fn play_effects(&mut self, plan: &Plan, sounds: &Sounds, buses: &Buses) {
        self.voices.update(&mut self.kira, plan, sounds, buses);
    }

    pub(crate) fn play_music(
        &mut self,
        music: Music,
        sounds: &Sounds,
        buses: &Buses,
        problems: &mut Problems,
    ) {
        self.tracks.update(&mut self.kira, music, sounds, buses, problems);
    }

    pub(crate) fn voices(&self) -> usize {
        self.voices.len()
    }
}

fn over(seconds: f32) -> Tween {
    Tween { duration: Duration::from_secs_f32(seconds), ..Default::default() }
}
