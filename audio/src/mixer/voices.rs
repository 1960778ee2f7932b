//! The effects and loops that are sounding, and which give way when there are too many.

use kira::{
    Decibels, Panning, PlaybackRate,
    sound::{PlaybackState, static_sound::StaticSoundHandle},
};
use quadrille_ecs::{Rng, math};

use super::{GLIDE_SECONDS, Kira, over};
use crate::{
    Audio, Sounds,
    plan::{Buses, Cue, Heard, Plan},
};

/// Copies of an effect that start in one frame, the loudest first. More would only add up to one louder copy.
const MAX_COPIES_IN_A_FRAME: usize = 3;
/// Copies of an effect that sound at once, so that a machine gun leaves voices for everything else.
const MAX_COPIES: usize = 8;
/// How much louder a loop must be to take another's voice, so that two at one distance do not take turns.
const LOOP_ADVANTAGE: f32 = 1.25;

pub(super) struct Voices {
    /// Oldest first.
    effects: Vec<Voice>,
    loops: Vec<Voice>,
    /// Cues by how much they matter. Kept for its memory.
    ranked: Vec<(f32, Cue, Heard)>,
    rng: Rng,
}

struct Voice {
    cue: Cue,
    handle: StaticSoundHandle,
    heard: Heard,
    /// Its volume with that of the buses.
    gain: f32,
}

impl Default for Voices {
    fn default() -> Self {
        Self { effects: Vec::new(), loops: Vec::new(), ranked: Vec::new(), rng: Rng::new(0) }
    }
}

impl Voices {
    pub(super) fn len(&self) -> usize {
        self.effects.len() + self.loops.len()
    }

    pub(super) fn update(&mut self, kira: &mut Kira, plan: &Plan, sounds: &Sounds, buses: &Buses) {
        self.update_effects(plan, buses);
        self.start_effects(kira, plan, sounds, buses);
        self.update_loops(kira, plan, sounds, buses);
    }

    fn update_effects(&mut self, plan: &Plan, buses: &Buses) {
        self.effects.retain_mut(|voice| {
            let is_stale = match plan.scene(voice.cue.scene) {
                Some(scene) => scene.jumped && !voice.cue.sound.is_menu,
                // It rings on after its scene has gone, unless it was waiting for that scene to resume.
                None => voice.heard.paused,
            };
            voice.adjust(plan.hear(&voice.cue).unwrap_or(voice.heard), buses);
            !is_stale && voice.handle.state() != PlaybackState::Stopped
        });
    }

    fn start_effects(&mut self, kira: &mut Kira, plan: &Plan, sounds: &Sounds, buses: &Buses) {
        rank(&mut self.ranked, plan, &plan.effects, |_, heard| heard.volume);
        // Those that this frame has started are at the end of the list.
        let mut started = 0;
        for &(_, mut cue, mut heard) in &self.ranked {
            let is_copy = |voice: &Voice| voice.cue.sound.name == cue.sound.name;
            let new_copies = self.effects.iter().rev().take(started).filter(|voice| is_copy(voice)).count();
            if started == Audio::MAX_EFFECTS || new_copies == MAX_COPIES_IN_A_FRAME {
                continue;
            }
            if self.effects.iter().filter(|voice| is_copy(voice)).count() == MAX_COPIES {
                let oldest_copy = self.effects.iter().position(is_copy);
                self.effects.remove(oldest_copy.unwrap_or(0));
            } else if self.effects.len() == Audio::MAX_EFFECTS {
                self.effects.remove(0);
            }
            let variation = 1.0 + cue.sound.pitch_variation * self.rng.float(-1.0..1.0);
            cue.sound.pitch *= variation;
            heard.pitch *= variation;
            if let Some(voice) = Voice::start(kira, cue, heard, sounds, buses) {
                self.effects.push(voice);
                started += 1;
            }
        }
        debug_assert!(self.effects.len() <= Audio::MAX_EFFECTS);
    }

    fn update_loops(&mut self, kira: &mut Kira, plan: &Plan, sounds: &Sounds, buses: &Buses) {
        rank(&mut self.ranked, plan, &plan.loops, |cue, heard| {
            let is_sounding = self.loops.iter().any(|voice| voice.plays(cue));
            let weight = if is_sounding { heard.volume * LOOP_ADVANTAGE } else { heard.volume };
            // Those of a paused scene get only the voices that are left over.
            if heard.paused { -weight.recip() } else { weight }
        });
        self.ranked.truncate(Audio::MAX_LOOPS);
        self.loops.retain(|voice| self.ranked.iter().any(|(_, cue, _)| voice.plays(cue)));
        for &(_, cue, heard) in &self.ranked {
            match self.loops.iter_mut().find(|voice| voice.plays(&cue)) {
                Some(voice) => {
                    voice.cue = cue;
                    voice.adjust(heard, buses);
                }
                None => self.loops.extend(Voice::start(kira, cue, heard, sounds, buses)),
            }
        }
    }
}

/// Lists the cues that can be heard, heaviest first.
fn rank(ranked: &mut Vec<(f32, Cue, Heard)>, plan: &Plan, cues: &[Cue], weigh: impl Fn(&Cue, Heard) -> f32) {
    ranked.clear();
    for cue in cues {
        if let Some(heard) = plan.hear(cue).filter(|heard| heard.volume > 0.0) {
            ranked.push((weigh(cue, heard), *cue, heard));
        }
    }
    ranked.sort_unstable_by(|(first, ..), (second, ..)| second.total_cmp(first));
}

impl Voice {
    /// `None` if kira is full, as happens when the device has stopped taking samples.
    fn start(kira: &mut Kira, cue: Cue, heard: Heard, sounds: &Sounds, buses: &Buses) -> Option<Self> {
        let gain = heard.volume * buses.gain(cue.sound.bus);
        let mut data = sounds.effects.get(&cue.sound.name)?.clone();
        data.settings.volume = decibels(gain).into();
        data.settings.panning = Panning(heard.pan).into();
        data.settings.playback_rate = PlaybackRate(heard.pitch.into()).into();
        if cue.entity.is_some() {
            data = data.loop_region(..).fade_in_tween(over(GLIDE_SECONDS));
        }
        let mut handle = kira.play(data).ok()?;
        if heard.paused {
            handle.pause(over(0.0));
        }
        Some(Self { cue, handle, heard, gain })
    }

    fn plays(&self, cue: &Cue) -> bool {
        self.cue.entity == cue.entity && self.cue.scene == cue.scene && self.cue.sound.name == cue.sound.name
    }

    fn adjust(&mut self, heard: Heard, buses: &Buses) {
        let gain = heard.volume * buses.gain(self.cue.sound.bus);
        let glide = over(GLIDE_SECONDS);
        if heard != self.heard || gain != self.gain {
            self.handle.set_volume(decibels(gain), glide);
            self.handle.set_panning(Panning(heard.pan), glide);
            self.handle.set_playback_rate(PlaybackRate(heard.pitch.into()), glide);
        }
        // Goes by kira's own state, since it takes a resume and a pause that arrive together in the wrong order.
        match self.handle.state() {
            PlaybackState::Playing | PlaybackState::Resuming if heard.paused => self.handle.pause(glide),
            PlaybackState::Paused | PlaybackState::Pausing if !heard.paused => self.handle.resume(glide),
            _ => {}
        }
        self.heard = heard;
        self.gain = gain;
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.handle.stop(over(GLIDE_SECONDS));
    }
}

fn decibels(gain: f32) -> Decibels {
    let level = 20.0 * math::ln(gain) / std::f32::consts::LN_10;
    Decibels(level.max(Decibels::SILENCE.0))
}
