//! What a game asks to hear.

use quadrille_ecs::{Cosmetic, Name};
use quadrille_physics::Position;

use crate::Audio;

/// An event that plays a sound effect once. Send it from a tick or a frame.
///
/// It is no part of the state: a rollback does not play it twice, and a seek does not play it at all.
///
/// ```
/// # use {quadrille_audio::*, quadrille_ecs::*, quadrille_physics::*};
/// # let mut game = Game::new(Sounds::default());
/// game.on_fixed(|tick| tick.events.send(PlaySound::new("coin").at(Position::new(3.0, 4.0)).vary_pitch(0.05)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "it is heard only once it is sent as an event"]
pub struct PlaySound {
    pub(crate) name: Name,
    pub(crate) bus: Name,
    pub(crate) volume: f32,
    pub(crate) pitch: f32,
    pub(crate) pitch_variation: f32,
    pub(crate) pan: f32,
    pub(crate) position: Option<Position>,
    pub(crate) range: Option<f32>,
    pub(crate) is_menu: bool,
}

impl Cosmetic for PlaySound {}

impl PlaySound {
    /// The effect that was loaded under this name, as recorded, on the [effects](Audio::EFFECTS) bus.
    pub fn new(name: &str) -> Self {
        Self::named(Name::new(name), Name::new(Audio::EFFECTS))
    }

    fn named(name: Name, bus: Name) -> Self {
        Self {
            name,
            bus,
            volume: 1.0,
            pitch: 1.0,
            pitch_variation: 0.0,
            pan: 0.0,
            position: None,
            range: None,
            is_menu: false,
        }
    }

    /// Multiplies its amplitude, by 0 to 4.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: within(volume, 0.0, 4.0, 1.0), ..self }
    }

    /// Multiplies its speed, by 1/8 to 8. 2 is an octave up.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch: within(pitch, 0.125, 8.0, 1.0), ..self }
    }

    /// Raises or lowers the pitch at random by up to this share, at most 0.5. It does not draw on `tick.rng`.
    pub fn vary_pitch(self, share: f32) -> Self {
        Self { pitch_variation: within(share, 0.0, 0.5, 0.0), ..self }
    }

    /// Moves it toward one speaker, from -1 (left) to 1 (right).
    pub fn pan(self, pan: f32) -> Self {
        Self { pan: within(pan, -1.0, 1.0, 0.0), ..self }
    }

    /// Places it in the world, so that it is panned and fades with its distance from the camera or the [`Listener`].
    pub fn at(self, position: impl Into<Position>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// The cells at which a placed sound falls silent. Within half of that it has its full volume.
    ///
    /// The default is the view's diagonal, so whatever is on screen is heard in full.
    pub fn range(self, cells: f32) -> Self {
        Self { range: Some(cells), ..self }
    }

    /// Puts it on a bus of any name, for [`Audio::set_volume`].
    pub fn on_bus(self, bus: &str) -> Self {
        Self { bus: Name::new(bus), ..self }
    }

    /// Makes it a menu sound: it is on the [menu](Audio::MENU) bus, and ignores pause, slow motion and seeking.
    pub fn menu(self) -> Self {
        Self { is_menu: true, ..self.on_bus(Audio::MENU) }
    }
}

/// A component that repeats a sound effect for as long as the entity has it, from the entity's body if it has one.
///
/// ```
/// # use {quadrille_audio::*, quadrille_ecs::*, quadrille_physics::*};
/// # let mut game = Game::new(Sounds::default());
/// game.spawn((Body::at(Position::new(3.0, 4.0)), SoundLoop::new("engine").range(12.0)));
/// game.on_frame(|frame| {
///     for (body, engine) in frame.world.query_mut::<(&Body, &mut SoundLoop)>() {
///         engine.pitch = 1.0 + body.speed().length() / 20.0;
///     }
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use]
pub struct SoundLoop {
    /// Multiplies its amplitude, by 0 to 4. At 0 it takes no voice.
    pub volume: f32,
    /// Multiplies its speed, by 1/8 to 8.
    pub pitch: f32,
    name: Name,
    bus: Name,
    range: Option<f32>,
}

impl Cosmetic for SoundLoop {}

impl SoundLoop {
    /// The effect that was loaded under this name, on the [effects](Audio::EFFECTS) bus.
    pub fn new(name: &str) -> Self {
        Self { volume: 1.0, pitch: 1.0, name: Name::new(name), bus: Name::new(Audio::EFFECTS), range: None }
    }

    /// Sets its [`volume`](field@Self::volume).
    pub fn volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets its [`pitch`](field@Self::pitch).
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// See [`PlaySound::range`].
    pub fn range(self, cells: f32) -> Self {
        Self { range: Some(cells), ..self }
    }

    /// Puts it on a bus of any name, for [`Audio::set_volume`].
    pub fn on_bus(self, bus: &str) -> Self {
        Self { bus: Name::new(bus), ..self }
    }

    pub(crate) fn sound(&self, position: Option<Position>) -> PlaySound {
        let sound = PlaySound::named(self.name, self.bus).volume(self.volume).pitch(self.pitch);
        PlaySound { position, range: self.range, ..sound }
    }
}

/// The music that a scene wants. Insert it as a resource, or from a frame phase as a cosmetic, which then overrides.
///
/// Checksums skip it, but snapshots hold it, so the right track plays after a rewind. When it changes, the tracks
/// cross-fade. A scene that has none leaves the music as it is.
///
/// ```
/// # use {quadrille_audio::*, quadrille_ecs::*};
/// # let mut game = Game::new(Sounds::default());
/// game.insert_resource(Music::new("caves"));
/// game.on_fixed(|tick| if tick.number() == 600 { tick.resources.insert(Music::new("boss").fade(2.0)) });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[must_use = "it is heard only once it is inserted as a resource"]
pub struct Music {
    pub(crate) name: Option<Name>,
    pub(crate) volume: f32,
    pub(crate) fade_seconds: f32,
    pub(crate) repeats: bool,
}

impl Cosmetic for Music {}

impl Music {
    /// The music that was loaded under this name, repeating, on the [music](Audio::MUSIC) bus.
    pub fn new(name: &str) -> Self {
        Self { name: Some(Name::new(name)), ..Self::silence() }
    }

    /// Fades out whatever plays.
    pub fn silence() -> Self {
        Self { name: None, volume: 1.0, fade_seconds: 0.5, repeats: true }
    }

    /// Multiplies its amplitude, by 0 to 4. Changing only this does not restart the track.
    pub fn volume(self, volume: f32) -> Self {
        Self { volume: within(volume, 0.0, 4.0, 1.0), ..self }
    }

    /// The seconds, up to 60, in which it fades in while the track before it fades out. The default is 0.5.
    pub fn fade(self, seconds: f32) -> Self {
        Self { fade_seconds: within(seconds, 0.0, 60.0, 0.0), ..self }
    }

    /// Plays it to its end and no more.
    pub fn once(self) -> Self {
        Self { repeats: false, ..self }
    }
}

/// A component that makes its entity's body the place that sounds are heard from, instead of the camera's center.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Listener;

impl Cosmetic for Listener {}

/// Keeps a number that a game got wrong out of the mix, where one NaN would silence everything.
pub(crate) fn within(value: f32, min: f32, max: f32, if_nan: f32) -> f32 {
    if value.is_nan() { if_nan } else { value.clamp(min, max) }
}
