//! What outlives a scene: the loaded sounds, the buses, the music and the device.

use std::{
    cell::{RefCell, RefMut},
    fmt,
    rc::Rc,
};

use quadrille_ecs::Name;

use crate::{
    Mix, Music, Sounds,
    cues::within,
    mixer::Mixer,
    output::Device,
    plan::{Buses, Plan, SceneId},
    problems::Problems,
};

/// The mixer that all scenes share. [`Sounds`] puts it among their cosmetics. A clone is the same mixer.
///
/// A later scene is given the first one's as it joins the stack, so keep no clone from before that.
///
/// ```
/// # use {quadrille_audio::*, quadrille_ecs::*};
/// let mut game = Game::new(Sounds::default());
/// game.on_frame(|frame| frame.cosmetics.get::<Audio>().set_volume(Audio::MUSIC, 0.5));
/// ```
#[derive(Clone)]
pub struct Audio(Rc<RefCell<State>>);

#[derive(Default)]
pub(crate) struct State {
    /// Whether the runner has been asked to give it to every scene.
    pub(crate) is_shared: bool,
    pub(crate) follows_slow_motion: bool,
    pub(crate) plan: Plan,
    pub(crate) problems: Problems,
    sounds: Sounds,
    buses: Buses,
    /// The music, and the scene that asked for it.
    music: Option<(SceneId, Music)>,
    started: Vec<Name>,
    output: Output,
}

#[derive(Default)]
enum Output {
    #[default]
    Unopened,
    Device(Mixer, Device),
    Captured(Mixer),
    Failed,
}

impl Audio {
    /// The bus that scales all the others.
    pub const MASTER: &str = "master";
    /// The bus of effects and loops, unless they name another.
    pub const EFFECTS: &str = "effects";
    /// The bus of [`Music`].
    pub const MUSIC: &str = "music";
    /// The bus of [menu sounds](crate::PlaySound::menu).
    pub const MENU: &str = "menu";

    /// The most effects that sound at once. One more cuts the oldest short.
    pub const MAX_EFFECTS: usize = 32;
    /// The most loops that sound at once: the loudest.
    pub const MAX_LOOPS: usize = 16;

    pub(crate) fn new() -> Self {
        Self(Rc::default())
    }

    /// Sets a bus's volume, from 0 to 1, for what is playing too. A bus can have any name, and starts at 1.
    pub fn set_volume(&self, bus: &str, volume: f32) {
        self.state().buses.0.insert(Name::new(bus), within(volume, 0.0, 1.0, 1.0));
    }

    /// A bus's own volume.
    pub fn volume(&self, bus: &str) -> f32 {
        self.state().buses.volume(Name::new(bus))
    }

    /// Whether effects and loops slow down and speed up with game time, between 1/4 and 4. At first they do not.
    pub fn follow_slow_motion(&self, follow: bool) {
        self.state().follows_slow_motion = follow;
    }

    /// Adds sounds in mid-game, in place of any of the same names.
    pub fn add(&self, sounds: Sounds) {
        self.state().sounds.absorb(sounds);
    }

    /// The effects that the latest frame played, even with no device, out of range or over the cap.
    pub fn started(&self) -> Vec<Name> {
        self.state().started.clone()
    }

    /// The music that is playing or fading in, or would be with a device.
    pub fn music(&self) -> Option<Name> {
        self.state().music.and_then(|(_, music)| music.name)
    }

    /// How many effects and loops the mixer is playing or holding in a pause.
    pub fn voices(&self) -> usize {
        match &self.state().output {
            Output::Device(mixer, _) | Output::Captured(mixer) => mixer.voices(),
            Output::Unopened | Output::Failed => 0,
        }
    }

    /// What has gone wrong in play, such as a name that was never loaded or a missing device. Each is also written
    /// once to stderr or the browser's console.
    pub fn problems(&self) -> Vec<String> {
        self.state().problems.0.clone()
    }

    /// From now on, hands the sound to the caller and not to a device.
    pub fn capture(&self) -> Mix {
        let (mixer, mix) = Mixer::new();
        self.state().output = Output::Captured(mixer);
        mix
    }

    pub(crate) fn state(&self) -> RefMut<'_, State> {
        self.0.borrow_mut()
    }

    /// Takes over what was loaded and set on the mixer that a scene had before it joined the stack.
    pub(crate) fn absorb(&self, other: &Self) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        let other = other.0.take();
        let mut state = self.state();
        state.sounds.absorb(other.sounds);
        state.buses.0.extend(other.buses.0);
        state.follows_slow_motion |= other.follows_slow_motion;
    }
}

impl State {
    /// Carries out the plan, once every scene has added to it.
    pub(crate) fn play_frame(&mut self, has_window: bool) {
        self.drop_unknown_effects();
        self.choose_music();
        self.started.clear();
        self.started.extend(self.plan.effects.iter().map(|cue| cue.sound.name));
        let music = self.music.map_or(Music::silence(), |(_, music)| music);
        let is_silent = self.plan.effects.is_empty() && self.plan.loops.is_empty() && music.name.is_none();
        if matches!(self.output, Output::Unopened) && has_window && !is_silent {
            let (mixer, mix) = Mixer::new();
            self.output = Output::Device(mixer, Device::open(mix));
        }
        if matches!(&self.output, Output::Device(_, device) if device.awaits_gesture()) {
            // They would all sound together when it came.
            self.plan.effects.clear();
        }
        if let Output::Device(mixer, _) | Output::Captured(mixer) = &mut self.output {
            mixer.play_effects(&self.plan, &self.sounds, &self.buses);
            mixer.play_music(music, &self.sounds, &self.buses, &mut self.problems);
        }
        if let Output::Device(_, device) = &mut self.output
            && let Err(cause) = device.tend()
        {
            self.problems.report(format!("there is no sound device, so the game is silent: {cause}"));
            self.output = Output::Failed;
        }
        self.plan.clear();
    }

    fn drop_unknown_effects(&mut self) {
        for cues in [&mut self.plan.effects, &mut self.plan.loops] {
            cues.retain(|cue| {
                let name = cue.sound.name;
                let is_known = self.sounds.effects.contains_key(&name);
                if !is_known {
                    self.problems.report(format!("no sound effect is named {name:?}: see `Sounds::load`"));
                }
                is_known
            });
        }
    }

    fn choose_music(&mut self) {
        // Music outlives its scene. But a scene that is still here and has stopped asking was rewound, or removed it.
        self.music.take_if(|(asker, _)| self.plan.scene(*asker).is_some());
        self.music = self.plan.music.or(self.music);
        if let Some((_, music)) = &mut self.music
            && let Some(name) = music.name.take_if(|name| !self.sounds.music.contains_key(name))
        {
            self.problems.report(format!("no music is named {name:?}: see `Sounds::load_music`"));
        }
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio")
            .field("voices", &self.voices())
            .field("music", &self.music())
            .finish_non_exhaustive()
    }
}
