//! Aseprite files, as sprites and as tilesets.

mod bytes;
mod palette;
mod screen;

use std::{collections::BTreeMap, ops::RangeInclusive, path::Path};

use asefile::AsepriteFile;
use glam::UVec2;
use quadrille_render::{Atlas, Clip, Picture, Repeat};

use self::screen::Screened;
use crate::{
    LevelError, Loader,
    error::Result,
    import::{context::Import, paths::given},
};

/// An Aseprite file's frames, with its visible layers merged, and its tags.
///
/// ```
/// # use {quadrille_levels::{Aseprite, Disk}, quadrille_render::Atlas};
/// let mut atlas = Atlas::default();
/// Aseprite::load(&Disk, "../tests/data/art/hero.aseprite")?.add_to(&mut atlas, "hero");
/// assert_eq!(atlas.clip("hero/run").unwrap().frame_count(), 3);
/// # Ok::<(), quadrille_levels::LevelError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Aseprite {
    /// With how many seconds each shows.
    frames: Vec<(Picture, f32)>,
    tags: Vec<Tag>,
    warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
struct Tag {
    name: String,
    frames: RangeInclusive<u16>,
    backwards: bool,
    ping_pong: bool,
    /// How many times it goes through its frames, where 0 is for ever.
    passes: u16,
}

impl Aseprite {
    /// Reads an `.aseprite` or `.ase` file.
    ///
    /// # Errors
    /// If it is missing or damaged, has a side over [`Picture::MAX_SIDE`], or has more than 134,217,728 pixels in
    /// its frames and cels together.
    pub fn load(loader: &impl Loader, path: impl AsRef<Path>) -> Result<Self> {
        let file = given(path.as_ref());
        let read = || {
            let (parsed, Screened { mut tags, warnings, .. }) =
                parse(&Import::new(loader, true).read(&file)?)?;
            let timed = |at| Ok((picture(&parsed, at)?, parsed.frame(at).duration() as f32 / 1000.0));
            let frames = (0..parsed.num_frames()).map(timed).collect::<Result<_>>()?;
            let warnings = warnings.into_iter().map(String::from).chain(number_namesakes(&mut tags));
            let warnings = warnings.map(|warning| format!("{file}: {warning}")).collect();
            Ok(Self { frames, tags, warnings })
        };
        read().map_err(|error: LevelError| error.in_file(&file))
    }

    /// Adds a clip called `name` with every frame, and one called `name/tag` for each tag.
    ///
    /// A tag's clip has the tag's direction. It loops, unless the tag has a number of repeats. Of tags that share
    /// a name, the last has it, and those before are `name/tag#1`, `name/tag#2` and so on.
    pub fn add_to(&self, atlas: &mut Atlas, name: &str) {
        let pictures: Vec<_> =
            self.frames.iter().map(|(picture, _)| atlas.add_picture(picture.clone())).collect();
        let then = |clip: Clip, at: usize| {
            clip.then(pictures[at], UVec2::ZERO, self.frames[at].0.size(), self.frames[at].1)
        };
        atlas.add_clip(name, (0..pictures.len()).fold(Clip::default(), then));
        for tag in &self.tags {
            let repeat = match (tag.passes, tag.ping_pong) {
                (0, true) => Repeat::PingPong,
                (0, false) => Repeat::Loop,
                _ => Repeat::Once,
            };
            let clip = tag.order().into_iter().map(usize::from).fold(Clip::default(), then);
            atlas.add_clip(&format!("{name}/{}", tag.name), clip.repeat(repeat));
        }
    }

    /// What will look different than in Aseprite, for the game to show or log.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl Tag {
    fn order(&self) -> Vec<u16> {
        let mut order = Vec::new();
        for pass in 0..self.passes.max(1) {
            let mut frames: Vec<_> = self.frames.clone().collect();
            if self.backwards != (self.ping_pong && pass % 2 == 1) {
                frames.reverse();
            }
            // A bounce shows the frame at the end once.
            order.extend(&frames[usize::from(self.ping_pong && pass > 0)..]);
        }
        order
    }
}

/// Of the tags that share a name, the last keeps it and the others are numbered. Returns a warning for each of those.
fn number_namesakes(tags: &mut [Tag]) -> Vec<String> {
    let mut places = BTreeMap::<String, Vec<usize>>::new();
    for (place, tag) in tags.iter().enumerate() {
        places.entry(tag.name.clone()).or_default().push(place);
    }
    let mut warnings = Vec::new();
    for (name, places) in places {
        for (number, place) in (1..).zip(&places[..places.len() - 1]) {
            tags[*place].name = format!("{name}#{number}");
            warnings.push(format!(
                "a later tag is called {name:?} too, so one is renamed {:?}",
                tags[*place].name
            ));
        }
    }
    warnings
}

/// A tileset's picture, and the warnings about it.
pub(super) fn first_frame(bytes: &[u8]) -> Result<(Picture, Vec<&'static str>)> {
    let (parsed, screened) = parse(bytes)?;
    Ok((picture(&parsed, 0)?, screened.warnings.into_iter().collect()))
}

fn parse(bytes: &[u8]) -> Result<(AsepriteFile, Screened)> {
    let screened = Screened::new(bytes)?;
    let parsed = AsepriteFile::read(&screened.bytes[..]);
    Ok((parsed.map_err(|error| LevelError::new(format!("it is damaged: {error}")))?, screened))
}

fn picture(file: &AsepriteFile, frame: u32) -> Result<Picture> {
    let image = file.frame(frame).image();
    Picture::from_rgba(image.width(), image.height(), image.into_raw()).map_err(LevelError::new)
}
