use std::sync::atomic::{AtomicU32, Ordering};

use glam::UVec2;
use quadrille_ecs::Name;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;

use crate::Picture;

slotmap::new_key_type! {
    /// A handle to a picture in an [`Atlas`].
    pub struct PictureId;
}

/// What a [`Clip`] does after its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeat {
    /// Starts again.
    #[default]
    Loop,
    /// Stays on it.
    Once,
    /// Plays back to the first, and so on.
    PingPong,
}

/// Frames cut from pictures, and how long each shows. A still image is a clip of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub(crate) frames: Vec<ClipFrame>,
    pub(crate) repeat: Repeat,
    /// Of all its frames, each shown once.
    seconds: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClipFrame {
    pub(crate) picture: PictureId,
    pub(crate) corner: UVec2,
    pub(crate) size: UVec2,
    pub(crate) seconds: f32,
}

impl Clip {
    /// `count` frames of `size` pixels, side by side from `corner`, at 10 a second.
    pub fn strip(picture: PictureId, corner: UVec2, size: UVec2, count: u16) -> Self {
        let corner = |at: u16| corner.saturating_add(UVec2::new(size.x.saturating_mul(at.into()), 0));
        (0..count).fold(Self::default(), |clip, at| clip.then(picture, corner(at), size, 0.1))
    }

    /// With one more frame, which shows for `seconds`: from a millisecond to an hour.
    #[must_use]
    pub fn then(mut self, picture: PictureId, corner: UVec2, size: UVec2, seconds: f32) -> Self {
        self.frames.push(ClipFrame { picture, corner, size, seconds: frame_seconds(seconds) });
        self.seconds += f64::from(frame_seconds(seconds));
        self
    }

    /// At this many frames a second.
    #[must_use]
    pub fn fps(mut self, fps: f32) -> Self {
        self.frames.iter_mut().for_each(|frame| frame.seconds = frame_seconds(fps.recip()));
        self.seconds = self.frames.iter().fold(0.0, |sum, frame| sum + f64::from(frame.seconds));
        self
    }

    /// With this ending.
    #[must_use]
    pub fn repeat(self, repeat: Repeat) -> Self {
        Self { repeat, ..self }
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    /// The frame that shows `seconds` in, and how many times the clip has been played through by then.
    pub fn frame_at(&self, seconds: f64) -> (u16, u64) {
        let place = self.place_at(seconds);
        (place.frame, place.rounds)
    }

    pub(crate) fn place_at(&self, seconds: f64) -> Place {
        let last = self.frames.len().saturating_sub(1);
        let back = if self.repeat == Repeat::PingPong { 1..last } else { 0..0 }.rev();
        let duration = |at: usize| f64::from(self.frames[at].seconds);
        let length = back.clone().fold(self.seconds, |sum, at| sum + duration(at));
        // A microsecond's grace, so that rounding does not hold a frame for one more.
        let played = seconds.max(0.0) + 1e-6;
        if self.frames.is_empty() || self.repeat == Repeat::Once && played >= length {
            return Place { frame: last as u16, rounds: 1, until: f64::INFINITY, ..Place::default() };
        }
        let rounds = (played / length) as u64;
        let mut end = rounds as f64 * length;
        let mut shows = |at: &usize| {
            end += duration(*at);
            played < end
        };
        let (at, ahead) = match (0..self.frames.len()).find(&mut shows) {
            Some(at) => (at, &self.frames[at + 1..]),
            None => match back.clone().find(shows) {
                Some(at) => (at, &[][..]),
                None => return Place { rounds, ..Place::default() },
            },
        };
        let even_seconds = ahead.first().map_or(0.0, |next| next.seconds);
        let even_frames = ahead.iter().take_while(|frame| frame.seconds == even_seconds).count() as u16;
        Place { frame: at as u16, rounds, until: end - 1e-6, even_frames, even_seconds }
    }
}

/// Where a clip stands at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Place {
    pub(crate) frame: u16,
    /// How many times it has been played through.
    pub(crate) rounds: u64,
    /// The seconds into the clip until which both stay as they are.
    pub(crate) until: f64,
    /// This many of the frames that follow are equally long, and can be stepped through with no look at the clip.
    #[serde(skip)]
    even_frames: u16,
    #[serde(skip)]
    even_seconds: f32,
}

impl Place {
    /// Moves on by one frame, and returns true, if it knows that one to show at these seconds.
    #[inline(always)]
    pub(crate) fn step_to(&mut self, seconds: f64) -> bool {
        let until = self.until + f64::from(self.even_seconds);
        let is_next = self.even_frames > 0 && (self.until..until).contains(&seconds);
        if is_next {
            self.frame = self.frame.wrapping_add(1);
            self.even_frames -= 1;
            self.until = until;
        }
        is_next
    }
}

fn frame_seconds(seconds: f32) -> f32 {
    if seconds.is_nan() { 0.1 } else { seconds.clamp(1e-3, 3600.0) }
}

/// The named art that [`Sprite`](crate::Sprite)s show. It is one of a game's cosmetics and needs no window.
///
/// Pictures are packed onto shared textures when first drawn, so using several costs nothing.
///
/// ```
/// # use {quadrille_render::*, glam::uvec2};
/// let mut atlas = Atlas::default();
/// let sheet = atlas.add_picture(Picture::from_rgba(64, 16, [255; 4096])?);
/// atlas.add_clip("run", Clip::strip(sheet, uvec2(0, 0), uvec2(16, 16), 4).fps(8.0));
/// assert_eq!(atlas.clip("run").unwrap().frame_at(0.3), (2, 0));
/// # Ok::<(), PictureError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    pub(crate) pictures: SlotMap<PictureId, Picture>,
    pub(crate) clips: FxHashMap<Name, Clip>,
    /// Two atlases with the same number have the same clips, so an animation knows when to look again.
    pub(crate) revision: u32,
}

impl Atlas {
    /// Adds a picture to cut clips from.
    pub fn add_picture(&mut self, picture: Picture) -> PictureId {
        self.pictures.insert(picture)
    }

    /// A picture, to replace it while the game runs.
    pub fn picture_mut(&mut self, id: PictureId) -> Option<&mut Picture> {
        self.pictures.get_mut(id)
    }

    /// Names a clip, in place of any other of that name.
    pub fn add_clip(&mut self, name: &str, clip: Clip) {
        static REVISIONS: AtomicU32 = AtomicU32::new(1);
        self.clips.insert(Name::new(name), clip);
        self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
    }

    /// The clip of this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips.get(&Name::new(name))
    }

    /// A frame past the end is the last.
    pub(crate) fn frame(&self, clip: Name, frame: u16) -> Option<(&Picture, &ClipFrame)> {
        let frames = &self.clips.get(&clip)?.frames;
        let frame = frames.get(usize::from(frame)).or(frames.last())?;
        Some((self.pictures.get(frame.picture)?, frame))
    }
}

#[cfg(test)]
mod tests {
    use quadrille_ecs::Rng;

    use super::*;

    #[test]
    fn going_on_from_a_place_comes_to_where_a_fresh_look_does() {
        let sheet = Atlas::default().add_picture(Picture::from_rgba(1, 1, [255; 4]).unwrap());
        let rng = &mut Rng::new(1);
        for repeat in [Repeat::Loop, Repeat::Once, Repeat::PingPong] {
            let then = |clip: Clip, _| clip.then(sheet, UVec2::ZERO, UVec2::ONE, rng.float(0.01..0.2));
            let clip = (0..7).fold(Clip::default(), then).repeat(repeat);
            let mut place = Place::default();
            let mut seconds = 0.0;
            for _ in 0..500 {
                seconds += f64::from(rng.float(0.0..0.1));
                if !place.step_to(seconds) {
                    place = clip.place_at(seconds);
                }
                let expected = clip.place_at(seconds);
                assert_eq!((place.frame, place.rounds), (expected.frame, expected.rounds), "{repeat:?}");
                assert!(place.until == expected.until || (place.until - expected.until).abs() < 1e-9);
            }
        }
    }
}
