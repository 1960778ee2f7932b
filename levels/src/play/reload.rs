//! Shows files in the running game as they are saved.

use std::{
    borrow::Cow,
    cell::RefCell,
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    rc::Rc,
    time::SystemTime,
};

use quadrille_ecs::{Frame, Game, Plugin, Timeline};
use quadrille_render::{Atlas, Picture, PictureId, Visuals};
use serde::{Deserialize, Serialize};

use super::CurrentLevel;
use crate::{Disk, Importer, Loader, Project};

const POLL_SECONDS: f64 = 0.15;

/// The [`Plugin`] that watches files while you work, and shows them in the running game once they are saved. It needs
/// the `hot-reload` feature and a file system.
///
/// A file that does not load leaves the old one in place, and its error on screen until it is saved again. Saved
/// levels wait while the game is recorded, replayed or played online, as none of those could follow the change.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_levels::*, quadrille_physics::*, quadrille_render::*};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("cave.txt");
/// std::fs::write(&path, "..#")?;
/// let levels = Levels::new(Project::load(&Disk, &path)?);
/// let mut runner = Runner::new(Game::new((levels, HotReload::default().levels(&path))));
/// std::fs::write(&path, "....#")?;
/// (0..60).for_each(|_| runner.run_for(1.0 / 60.0));
/// assert_eq!(runner.game().resources().get::<TileMap>().size().x, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct HotReload {
    watches: Vec<Watch>,
    /// The levels as last saved. They stay here once swapped in, as a rewind can undo that.
    loaded: Rc<RefCell<Option<Project>>>,
    /// Why they cannot be swapped in yet.
    held_back: Option<&'static str>,
    next_poll: f64,
}

type Load = Box<dyn FnMut(&Stamps, &mut Frame<'_>) -> Result<(), String>>;

struct Watch {
    load: Load,
    /// As the files were when last read, and at the last look.
    read: Option<Stamps>,
    seen: Stamps,
    error: Option<String>,
}

/// A loader that notes the time and length of each file that it is asked for, even one that is not there.
#[derive(Clone, Default, PartialEq)]
struct Stamps(RefCell<BTreeMap<String, Option<(SystemTime, u64)>>>);

#[derive(Serialize, Deserialize)]
struct SwapLevels;

impl HotReload {
    /// Watches the project that the game's [`Levels`](crate::Levels) play, with its images and other files.
    ///
    /// New looks show at once. New collision or objects restart the level, and [`Carried`](crate::Carried) bodies
    /// stay where they are. A player who is walled in moves to the nearest free place.
    pub fn levels(self, path: impl Into<PathBuf>) -> Self {
        let (path, loaded) = (path.into(), self.loaded.clone());
        self.watch(move |files, frame| {
            let current =
                frame.resources.try_get::<CurrentLevel>().ok_or("the game has no levels to reload")?;
            let importer = current.project().solid_layers.iter().fold(Importer::default(), Importer::solid);
            let project = importer.load(files, &path).map_err(|error| error.to_string())?;
            let is_new = current.project().levels() != project.levels();
            loaded.replace(Some(if is_new { project } else { current.project().clone() }));
            Ok(())
        })
    }

    /// Watches the PNG file of a picture in the game's [`Atlas`].
    pub fn picture(self, id: PictureId, path: impl AsRef<Path>) -> Self {
        let path = path.as_ref().to_string_lossy().into_owned();
        self.watch(move |files, frame| {
            let bytes = files.read(&path).map_err(|error| format!("{path}: {error}"))?;
            let picture = Picture::from_png(&bytes).map_err(|error| format!("{path}: {error}"))?;
            let mut atlas = frame.cosmetics.get_mut::<Atlas>();
            *atlas.picture_mut(id).ok_or(format!("{path}: its picture is not in the game's atlas"))? =
                picture;
            Ok(())
        })
    }

    /// Watches an [`Aseprite`](crate::Aseprite) file, whose clips are in the game's [`Atlas`] under `name`.
    #[cfg(feature = "aseprite")]
    pub fn aseprite(self, name: &str, path: impl Into<PathBuf>) -> Self {
        let (name, path) = (name.to_owned(), path.into());
        self.watch(move |files, frame| {
            let sprite = crate::Aseprite::load(files, &path).map_err(|error| error.to_string())?;
            sprite.add_to(&mut frame.cosmetics.get_mut::<Atlas>(), &name);
            Ok(())
        })
    }

    fn watch(mut self, load: impl FnMut(&Stamps, &mut Frame<'_>) -> Result<(), String> + 'static) -> Self {
        self.watches.push(Watch { load: Box::new(load), read: None, seen: Stamps::default(), error: None });
        self
    }

    /// Why files that have been saved are not showing. Once installed, it is one of the game's cosmetics.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.watches.iter().filter_map(|watch| watch.error.as_deref()).chain(self.held_back)
    }

    /// Brings the game to the levels as last saved, if it plays others.
    fn offer_levels(&mut self, frame: &mut Frame<'_>) {
        let both = self.loaded.borrow().clone().zip(frame.resources.try_get::<CurrentLevel>());
        let is_stale = both.is_some_and(|(saved, current)| !saved.first().is(current.project().first()));
        self.held_back = obstacle(frame.timeline()).filter(|_| is_stale);
        // A request would cut off the ticks that a rewind can still go forward to.
        let is_rewound = frame.timeline().reach().is_some_and(|reach| frame.time().tick_count < *reach.end());
        if is_stale && self.held_back.is_none() && !is_rewound {
            frame.request(SwapLevels);
        }
    }

    fn poll(&mut self, frame: &mut Frame<'_>) {
        if frame.time().real_elapsed < self.next_poll {
            return;
        }
        self.next_poll = frame.time().real_elapsed + POLL_SECONDS;
        for watch in &mut self.watches {
            let now = watch.read.as_ref().map(Stamps::now).unwrap_or_default();
            // A file that is still being written differs from one look to the next.
            let is_settled = std::mem::replace(&mut watch.seen, now) == watch.seen;
            if is_settled && watch.read.as_ref() != Some(&watch.seen) {
                watch.error = (watch.load)(watch.read.insert(Stamps::default()), frame).err();
            }
        }
    }
}

fn obstacle(timeline: &Timeline) -> Option<&'static str> {
    #[cfg(feature = "netplay")]
    if timeline.netplay().is_some() {
        return Some("the levels cannot change in netplay");
    }
    let recording = timeline.is_recording().then_some("the levels cannot change while the game is recorded");
    recording.or(timeline.replay().map(|_| "the levels cannot change while a replay plays"))
}

impl Plugin for HotReload {
    fn install(self, game: &mut Game) {
        let loaded = self.loaded.clone();
        game.add(Visuals).insert_cosmetic(self);
        game.on_request("swap levels", move |tick, SwapLevels| {
            if let Some(project) = loaded.borrow().clone() {
                tick.resources.get_mut::<CurrentLevel>().swap(project);
            }
        });
        game.on_pre(|frame| {
            if let Some(mut reload) = frame.cosmetics.remove::<Self>() {
                reload.poll(frame);
                reload.offer_levels(frame);
                frame.cosmetics.insert(reload);
            }
        })
        .named("hot_reload")
        .always();
        #[cfg(feature = "macroquad")]
        quadrille_render::GameDrawing::on_draw(game, i16::MAX, quadrille_render::Space::Window, draw_errors);
    }
}

#[cfg(feature = "macroquad")]
fn draw_errors(canvas: &mut quadrille_render::Canvas<'_>) {
    use glam::Vec2;

    const MARGIN: f32 = 6.0;
    let reload = canvas.game.cosmetics().get::<HotReload>();
    let text: String = reload.errors().map(|error| format!("Not reloaded: {error}\n")).collect();
    if !text.is_empty() {
        let style = quadrille_render::TextStyle::new(0xffffff).wrapped(canvas.size().x - 2.0 * MARGIN);
        let height = style.measure(&text).y + 2.0 * MARGIN;
        canvas.rectangle(Vec2::ZERO, Vec2::new(canvas.size().x, height), 0x8c1c2b);
        canvas.text(&text, Vec2::splat(MARGIN), style);
    }
}

impl Stamps {
    fn note(&self, path: &str) {
        let stamp = fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len())));
        self.0.borrow_mut().insert(path.into(), stamp.ok());
    }

    fn now(&self) -> Self {
        let now = Self::default();
        self.0.borrow().keys().for_each(|path| now.note(path));
        now
    }
}

impl Loader for Stamps {
    fn read(&self, path: &str) -> io::Result<Cow<'_, [u8]>> {
        self.note(path);
        Disk.read(path)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Disk.list(folder)
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Disk.real_path(path)
    }
}
