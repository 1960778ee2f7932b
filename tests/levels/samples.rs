//! Other people's projects, against counts from a separate reader and against Tiled's own tools.
//!
//! `QUADRILLE_LEVELS` names a folder with the projects and an `expected.json`. Exports are written into it.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use quadrille::{Disk, Level, Project};
use serde_json::{Map, Value, json};

/// Each file, and its levels' counts: null for a map that is not orthogonal.
fn samples() -> Vec<(PathBuf, Value)> {
    let folder = PathBuf::from(env::var_os("QUADRILLE_LEVELS").expect("QUADRILLE_LEVELS is not set"));
    let expected: Map<_, _> =
        serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    assert!(!expected.is_empty());
    expected.into_iter().map(|(file, counts)| (folder.join(file), counts)).collect()
}

fn tiled_maps() -> Vec<PathBuf> {
    let maps = samples()
        .into_iter()
        .filter(|(file, counts)| file.extension().unwrap() == "tmx" && !counts.is_null());
    let maps: Vec<_> = maps.map(|(file, _)| file).collect();
    assert!(!maps.is_empty());
    maps
}

fn run(tool: &str, flags: &[&str], from: &Path, to: &Path) {
    let output =
        Command::new(tool).env("QT_QPA_PLATFORM", "offscreen").args(flags).arg(from).arg(to).output();
    assert!(output.as_ref().is_ok_and(|output| output.status.success()), "{tool}: {output:?}");
}

fn counts(level: &Level) -> Value {
    let size = level.pixel_size();
    json!({"width": size.x, "height": size.y, "tiles": level.tile_count(), "entities": level.objects().len()})
}

#[test]
#[ignore = "needs QUADRILLE_LEVELS"]
fn every_sample_gives_its_counts() {
    let prints = |project: &Project| project.levels().iter().map(Level::fingerprint).collect::<Vec<_>>();
    for (file, expected) in samples() {
        let bare = Project::load_without_images(&Disk, &file);
        if expected.is_null() {
            assert!(bare.unwrap_err().cause().contains("orthogonal"), "{file:?}");
            continue;
        }
        let (bare, whole) = (bare.unwrap(), Project::load(&Disk, &file).unwrap());
        assert_eq!(bare.levels().iter().map(counts).collect::<Value>(), expected, "{file:?}");
        assert_eq!(prints(&whole), prints(&bare), "{file:?}");
    }
}

#[test]
#[ignore = "needs QUADRILLE_LEVELS and tiled"]
fn every_map_gives_the_same_level_from_its_json_export() {
    for map in tiled_maps() {
        let export = map.with_extension("tmj");
        run("tiled", &["--export-map", "json"], &map, &export);
        assert_eq!(
            Project::load(&Disk, &export).unwrap().first(),
            Project::load(&Disk, &map).unwrap().first()
        );
    }
}

#[cfg(feature = "macroquad")]
mod pixels {
    use std::{cell::RefCell, rc::Rc};

    use macroquad::{
        Window,
        window::{Conf, next_frame},
    };
    use quadrille::prelude::*;

    use super::*;

    const WINDOW: UVec2 = uvec2(2560, 1440);
    /// Behind both pictures, unless the map has a color of its own.
    const BACKGROUND: [u8; 4] = [40, 0, 40, 255];
    /// Qt blends premultiplied bytes, and rounds at other steps than OpenGL.
    const ROUNDING: f32 = 3.0;

    /// Draws a level at its own size in the middle of the window.
    fn draw(level: &Level) -> Picture {
        let game = Game::new(level.clone());
        let mut camera = game.cosmetics().get_mut::<GameCamera>();
        (camera.view, camera.background) = (WINDOW, Some(Rgba(BACKGROUND)));
        drop(camera);
        let mut app = App::new(game);
        app.frame();
        app.screenshot().unwrap()
    }

    /// tmxrasterizer does not follow templates, and it outlines the objects that have no tile. So it gets a copy with
    /// the first detached by Tiled, and the second hidden.
    fn rasterize(map: &Path) -> Picture {
        let folder = tempfile::tempdir().unwrap();
        let (copy, png) = (folder.path().join("map.tmx"), folder.path().join("map.png"));
        run("tiled", &["--detach-templates", "--export-map", "tmx"], map, &copy);
        let hide = |line: &str| match line.contains(" gid=") || line.contains(" visible=") {
            true => line.to_owned(),
            false => line.replace("<object ", "<object visible=\"0\" "),
        };
        let mut text: String = fs::read_to_string(&copy).unwrap().split_inclusive('\n').map(hide).collect();
        // Tiled 1.8 forgets this as it detaches.
        if fs::read_to_string(map).unwrap().contains("repeatx") && !text.contains("repeatx") {
            text = text.replace("<imagelayer ", "<imagelayer repeatx=\"1\" ");
        }
        fs::write(&copy, text).unwrap();
        run("tmxrasterizer", &["--no-smoothing"], &copy, &png);
        Picture::from_png(&fs::read(&png).unwrap()).unwrap()
    }

    /// How many of the level's pixels are not as in Tiled's picture, and how many of those have no match within a
    /// pixel's distance either.
    fn differences(level: &Level, ours: &Picture, theirs: &Picture) -> (u32, u32) {
        let pixel = |picture: &Picture, at: UVec2| {
            picture.rgba().as_chunks::<4>().0[(at.y * picture.size().x + at.x) as usize].map(f32::from)
        };
        // Tiled's picture has room for the layers' offsets.
        let layers = level.scenery().layers.iter().filter(|layer| layer.parallax == Vec2::ONE);
        let margin = layers.fold(Vec2::ZERO, |margin, layer| margin.max(-layer.offset)).ceil().as_uvec2();
        let (size, behind) = (
            level.pixel_size(),
            level.scenery().background.map_or(BACKGROUND, |color| color.0).map(f32::from),
        );
        let same = |our: UVec2, their: UVec2| {
            let (ours, theirs) = (pixel(ours, our + (WINDOW - size) / 2), pixel(theirs, their + margin));
            (0..3).all(|at| {
                (behind[at] + (theirs[at] - behind[at]) * theirs[3] / 255.0 - ours[at]).abs() <= ROUNDING
            })
        };
        let near =
            |at: UVec2| (0..9).map(move |nth| (at + uvec2(nth % 3, nth / 3)).clamp(UVec2::ONE, size) - 1);
        let wrong =
            (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))).filter(|&at| !same(at, at));
        wrong
            .fold((0, 0), |(all, far), at| (all + 1, far + u32::from(!near(at).any(|other| same(at, other)))))
    }

    #[test]
    #[ignore = "needs QUADRILLE_LEVELS, tmxrasterizer and a display of 2560 x 1440"]
    fn maps_draw_as_tmxrasterizer_draws_them() {
        let own =
            ["yard", "endless"].map(|name| Path::new("tests/data/yard").join(name).with_extension("tmx"));
        let levels = |map: &PathBuf| (map.clone(), Project::load(&Disk, map).unwrap().first().clone());
        let levels: Vec<_> = own.iter().chain(&tiled_maps()).map(levels).collect();
        let (drawn, wanted) = (Rc::new(RefCell::new(Vec::new())), levels.clone());
        let (conf, out) = (
            Conf { window_width: WINDOW.x as i32, window_height: WINDOW.y as i32, ..Conf::default() },
            drawn.clone(),
        );
        Window::from_config(conf, async move {
            for (_, level) in wanted {
                next_frame().await;
                out.borrow_mut().push(draw(&level));
            }
        });
        assert_eq!(drawn.borrow().len(), levels.len());

        let mut wrong = Vec::new();
        for ((map, level), ours) in levels.iter().zip(drawn.take()) {
            let (all, far) = differences(level, &ours, &rasterize(map));
            let pixels = level.pixel_size().x * level.pixel_size().y;
            println!("{}: {all} of {pixels} pixels differ, {far} by more than a pixel's shift", level.name());
            // Tiles must be exact. Objects between pixels, stretched or turned are sampled a little differently.
            let mut tiles = level.objects().iter().flat_map(Object::art);
            let allowed = if tiles.any(|tile| tile.position != tile.position.round()) {
                (pixels / 10_000, pixels / 1_000_000)
            } else {
                (0, 0)
            };
            wrong.extend((all > allowed.0 || far > allowed.1).then_some(map));
        }
        assert!(wrong.is_empty(), "{wrong:?}");
    }
}
