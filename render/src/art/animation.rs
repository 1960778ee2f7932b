use hecs::Entity;
use quadrille_ecs::{
    Cosmetic, Frame, Name, TimeScale,
    cache::prefetch_past,
    threads::{Report, Reports},
};

use super::atlas::Place;
use crate::{Atlas, Clip, Sprite};

const MAX_SEEK_SECONDS: f64 = 86_400.0;

/// The cosmetic component that plays a [`Sprite`]'s clip on its entity's time, from the start whenever the clip changes.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_render::*, glam::uvec2};
/// let mut atlas = Atlas::default();
/// let sheet = atlas.add_picture(Picture::from_rgba(4, 1, [255; 16])?);
/// atlas.add_clip("spin", Clip::strip(sheet, uvec2(0, 0), uvec2(1, 1), 4).fps(40.0));
/// let mut game = Game::new(atlas);
/// let coin = game.spawn((Sprite::new("spin"), Animation::default()));
/// let mut runner = Runner::new(game);
/// runner.run_for(0.05);
/// assert_eq!(runner.game().world().get::<&Sprite>(coin).unwrap().frame, 2);
/// # Ok::<(), PictureError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Animation {
    /// 1 is the clip's own pace; from 0 to 1,000.
    pub speed: f32,
    clip: Option<Name>,
    seconds: f64,
    /// As last looked up, in the atlas of this revision.
    place: Place,
    atlas_revision: u32,
    keeps_place: bool,
    announces: bool,
    /// What [`Animation::seek_frame`] asked for, until the clip is at hand.
    wanted_frame: Option<u16>,
    /// Whether it has been put somewhere since it was last played, so that nothing on the way there is announced.
    jumped: bool,
}

impl Cosmetic for Animation {}

impl Default for Animation {
    fn default() -> Self {
        Self {
            speed: 1.0,
            clip: None,
            seconds: 0.0,
            place: Place::default(),
            atlas_revision: 0,
            keeps_place: false,
            announces: false,
            wanted_frame: None,
            jumped: true,
        }
    }
}

impl Animation {
    /// Sending [`FrameReached`] for each frame that it comes to.
    #[must_use]
    pub fn announcing_frames(self) -> Self {
        Self { announces: true, ..self }
    }

    /// Plays the current clip from its start.
    pub fn restart(&mut self) {
        self.seconds = 0.0;
        self.place = Place::default();
        self.wanted_frame = None;
        self.jumped = true;
    }

    /// Jumps to this many seconds into the sprite's clip, even one that has just been set. NaN or less than 0 gives 0.
    pub fn seek(&mut self, seconds: f32) {
        self.restart();
        self.seconds = if seconds > 0.0 { f64::from(seconds).min(MAX_SEEK_SECONDS) } else { 0.0 };
        self.keep_place();
    }

    /// Jumps to the start of a frame of the sprite's clip. One past the end is the last.
    pub fn seek_frame(&mut self, frame: u16) {
        self.seek(0.0);
        self.wanted_frame = Some(frame);
    }

    /// Lets a change of clip in this frame carry on from the same moment, as from "run" to "run and shoot".
    pub fn keep_place(&mut self) {
        self.keeps_place = true;
    }

    /// The seconds for which it has played its clip.
    pub fn seconds(&self) -> f32 {
        self.seconds as f32
    }

    /// Takes up another clip.
    fn change_clip(&mut self, clip: Option<Name>) {
        self.clip = clip;
        if self.keeps_place {
            self.place = Place::default();
            self.jumped = true;
        } else {
            self.restart();
        }
    }

    /// Plays it if that needs no look at its clip, as in most frames. Returns whether it did.
    #[inline(always)]
    fn play_on(&mut self, sprite: &mut Sprite, playing: &Playing<'_>) -> bool {
        let is_as_before = self.speed.to_bits() == 1.0_f32.to_bits()
            && self.atlas_revision == playing.atlas_revision
            && self.clip.is_some_and(|clip| sprite.clip == Some(clip));
        if !is_as_before {
            return false;
        }
        let seconds = self.seconds + playing.plain_dt;
        if seconds >= self.place.until || self.place.frame != sprite.frame {
            std::hint::cold_path();
            if self.announces || !self.place.step_to(seconds) {
                return false;
            }
            sprite.frame = self.place.frame;
        }
        self.seconds = seconds;
        self.keeps_place = false;
        true
    }

    #[inline(never)]
    fn play(&mut self, sprite: &mut Sprite, scale: f32, playing: &Playing<'_>, report: &mut Report<Notice>) {
        let Playing { atlas, frame_dt, .. } = *playing;
        let dt = f64::from((frame_dt * (self.speed.clamp(0.0, 1000.0) * scale)).max(0.0));
        if self.clip != sprite.clip {
            self.change_clip(sprite.clip);
        }
        self.keeps_place = false;
        let is_due = self.seconds + dt >= self.place.until || self.atlas_revision != atlas.revision;
        if !is_due || self.find_place(atlas, dt, report) {
            self.seconds += dt;
            sprite.frame = self.place.frame;
        }
    }

    /// Finds where its clip stands `dt` seconds on. Returns whether the atlas has such a clip.
    #[inline(always)]
    fn find_place(&mut self, atlas: &Atlas, dt: f64, report: &mut Report<Notice>) -> bool {
        let Some(name) = self.clip else { return false };
        let Some(clip) = atlas.clips.get(&name) else { return false };
        let rounds = match self.jumped || self.announces {
            true => self.pass_frames(clip, dt, |frame| report.add(Notice::Reached(name, frame))),
            false => self.place.rounds,
        };
        if self.atlas_revision != atlas.revision || !self.place.step_to(self.seconds + dt) {
            self.place = clip.place_at(self.seconds + dt);
        }
        if self.place.rounds > rounds {
            report.add(Notice::Ended(name));
        }
        self.atlas_revision = atlas.revision;
        true
    }

    /// Makes the jump that is waiting, and tells `reached` of the frames in the next `dt` seconds. Returns the rounds
    /// that it had played before those.
    #[inline(never)]
    fn pass_frames(&mut self, clip: &Clip, dt: f64, mut reached: impl FnMut(u16)) -> u64 {
        if let Some(frame) = self.wanted_frame.take() {
            let before = &clip.frames[..usize::from(frame).min(clip.frames.len().saturating_sub(1))];
            self.seconds = before.iter().map(|frame| f64::from(frame.seconds)).sum();
        }
        if std::mem::take(&mut self.jumped) {
            self.place = clip.place_at(self.seconds);
            if self.announces {
                reached(self.place.frame);
            }
        }
        let rounds = self.place.rounds;
        let seconds = self.seconds + dt;
        // A slow frame skips pictures, and each is announced, up to once there and back.
        for _ in 0..if self.announces { 2 * clip.frames.len() } else { 0 } {
            if seconds < self.place.until {
                break;
            }
            self.place = clip.place_at(self.place.until + 1e-7);
            if self.place.until.is_finite() {
                reached(self.place.frame);
            }
        }
        rounds
    }
}

/// The event of an [announcing](Animation::announcing_frames) animation coming to a frame, even one that is skipped:
/// the time for a footstep. Only the frame phases get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameReached {
    /// Whose.
    pub entity: Entity,
    /// Which clip.
    pub clip: Name,
    /// Which frame, from 0.
    pub frame: u16,
}

/// The event of an [`Animation`] reaching its clip's end, each time round. Only the frame phases get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEnded {
    /// Whose.
    pub entity: Entity,
    /// Which clip.
    pub clip: Name,
}

/// An event that waits until every thread has played its animations.
pub(crate) enum Notice {
    Reached(Name, u16),
    Ended(Name),
}

/// What every animation shares in one frame.
struct Playing<'a> {
    atlas: &'a Atlas,
    atlas_revision: u32,
    frame_dt: f32,
    /// The seconds that pass for one at its clip's own pace.
    plain_dt: f64,
}

pub(crate) fn animate(frame: &mut Frame<'_>, notices: &mut Reports<Notice>) {
    let atlas = &*frame.cosmetics.get::<Atlas>();
    let frame_dt = frame.time().dt;
    let playing =
        Playing { atlas, atlas_revision: atlas.revision, frame_dt, plain_dt: frame_dt.max(0.0).into() };
    notices.collect::<(&mut Sprite, &mut Animation, Option<&TimeScale>)>(
        frame.world.edit_without_determinism(),
        #[inline(always)]
        move |(sprite, animation, scale), report| {
            prefetch_past(sprite);
            prefetch_past(animation);
            if scale.is_some() || !animation.play_on(sprite, &playing) {
                animation.play(sprite, scale.map_or(1.0, TimeScale::get), &playing, report);
            }
        },
    );
    for (entity, notice) in notices.drain() {
        match notice {
            Notice::Reached(clip, number) => frame.events.send(FrameReached { entity, clip, frame: number }),
            Notice::Ended(clip) => frame.events.send(AnimationEnded { entity, clip }),
        }
    }
}
