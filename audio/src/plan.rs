//! What the scenes want heard in one frame, and how loud and where each sound is.

use hecs::Entity;
use quadrille_ecs::Name;
use quadrille_physics::{Bounds, Position};
use rustc_hash::FxHashMap;

use crate::{Audio, Music, PlaySound, cues::within};

/// How far a sound at the view's edge is panned. All the way is tiring in headphones.
const EDGE_PAN: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SceneId(pub(crate) u64);

/// Each scene adds to it, from the bottom of the stack up.
#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) scenes: Vec<Scene>,
    pub(crate) effects: Vec<Cue>,
    pub(crate) loops: Vec<Cue>,
    /// That of the topmost scene that has any.
    pub(crate) music: Option<(SceneId, Music)>,
}

/// How a scene stands in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Scene {
    pub(crate) id: SceneId,
    pub(crate) paused: bool,
    /// Whether a seek or a restore has made what is sounding out of date.
    pub(crate) jumped: bool,
    /// Multiplies the pitch of its game sounds.
    pub(crate) speed: f32,
    pub(crate) listener: Position,
    pub(crate) view: Bounds,
}

/// A sound, and whose it is.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub(crate) scene: SceneId,
    /// Only a loop has one.
    pub(crate) entity: Option<Entity>,
    pub(crate) sound: PlaySound,
}

/// A sound as it reaches the speakers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Heard {
    /// Its own volume and its falloff. The buses come on top.
    pub(crate) volume: f32,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
    pub(crate) paused: bool,
}

impl Plan {
    pub(crate) fn scene(&self, id: SceneId) -> Option<&Scene> {
        self.scenes.iter().find(|scene| scene.id == id)
    }

    /// `None` once its scene has left the stack.
    pub(crate) fn hear(&self, cue: &Cue) -> Option<Heard> {
        self.scene(cue.scene).map(|scene| scene.hear(&cue.sound))
    }

    pub(crate) fn clear(&mut self) {
        self.scenes.clear();
        self.effects.clear();
        self.loops.clear();
        self.music = None;
    }
}

impl Scene {
    fn hear(&self, sound: &PlaySound) -> Heard {
        let mut heard = Heard { volume: sound.volume, pan: sound.pan, pitch: sound.pitch, paused: false };
        if !sound.is_menu {
            heard.paused = self.paused;
            heard.pitch *= self.speed;
        }
        if let Some(position) = sound.position {
            let offset = position - self.listener;
            let view = self.view.size();
            let range = sound.range.unwrap_or(view.length()).max(f32::MIN_POSITIVE);
            heard.volume *= within(2.0 - 2.0 * offset.length() / range, 0.0, 1.0, 0.0);
            heard.pan += EDGE_PAN * within(2.0 * offset.x / view.x, -1.0, 1.0, 0.0);
        }
        heard
    }
}

/// The volume of each bus that has been given one.
#[derive(Default)]
pub(crate) struct Buses(pub(crate) FxHashMap<Name, f32>);

impl Buses {
    pub(crate) fn volume(&self, bus: Name) -> f32 {
        self.0.get(&bus).copied().unwrap_or(1.0)
    }

    /// What a sound on this bus is multiplied by.
    pub(crate) fn gain(&self, bus: Name) -> f32 {
        let own = if bus.is(Audio::MASTER) { 1.0 } else { self.volume(bus) };
        own * self.volume(Name::new(Audio::MASTER))
    }
}
