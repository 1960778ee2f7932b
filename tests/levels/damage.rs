//! Our own files, cut and mutated thousands of times: each loads or is refused, with no panic or hang.

use glam::Vec2;
use quadrille::{Aseprite, Atlas, Embedded, Level, LevelError, Project, TileRules};

use crate::{
    aseprite,
    support::{FILES, KEEP, with_file},
    tiled,
};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    /// Mostly swaps numbers for awkward ones, which gets past the parser to the importer.
    fn mutate(&mut self, bytes: &mut Vec<u8>) {
        let numbers =
            ["0", "1", "3", "-1", "17", "0.5", "8192", "2147483647", "-2147483648", "4294967295", "1e39"];
        let at = self.below(bytes.len());
        match self.below(10) {
            0 => bytes.truncate(at + 1),
            1 => bytes[at] = self.below(256) as u8,
            _ => {
                let Some(start) = (at..bytes.len()).find(|&at| bytes[at].is_ascii_digit()) else { return };
                let length = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                bytes.splice(start..start + length, numbers[self.below(numbers.len())].bytes());
            }
        }
    }
}

#[test]
fn ldtk_and_ascii_files_load_or_are_refused() {
    let (mut random, mut loaded, rounds) = (Random(6), 0, 6000);
    let modes = ["FitInside", "Cover", "Repeat", "NineSlice", "FullSizeCropped"];
    for round in 0..rounds {
        let (path, bytes) = FILES[if round % 3 == 0 { random.below(FILES.len()) } else { 0 }];
        let mut bytes = bytes.to_vec();
        if path == "keep.ldtk" {
            let text = KEEP.replace("Cover", ["Cover", "Repeat"][random.below(2)]);
            let text = text.replace("Borders\": []", "Borders\": [2, 3, 4, 5]");
            bytes = text.replace("FitInside", modes[random.below(modes.len())]).into();
        }
        (0..=random.below(3)).for_each(|_| random.mutate(&mut bytes));
        loaded += exercise(with_file(path, &bytes));
        exercise(
            Level::from_ascii(&String::from_utf8_lossy(&bytes[..bytes.len().min(200)])).map(Project::from),
        );
    }
    assert_mixed(loaded, rounds);
}

#[test]
fn tiled_files_load_or_are_refused() {
    let (mut random, mut loaded, rounds) = (Random(7), 0, 6000);
    for _ in 0..rounds {
        let (path, bytes) = tiled::FILES[random.below(5)];
        let mut bytes = bytes.to_vec();
        (0..=random.below(3)).for_each(|_| random.mutate(&mut bytes));
        loaded += exercise(tiled::with_file(path, &bytes));
    }
    assert_mixed(loaded, rounds);
}

#[test]
fn aseprite_files_load_or_are_refused() {
    let (mut random, mut loaded, rounds) = (Random(8), 0, 20_000);
    let files = [aseprite::layered(), aseprite::indexed_tilemap(), aseprite::HERO.into()];
    for _ in 0..rounds {
        let mut bytes = files[random.below(files.len())].clone();
        for _ in 0..=random.below(4) {
            let (at, any) = (random.below(bytes.len()), random.below(256) as u8);
            match random.below(20) {
                0 => bytes.truncate(at + 1),
                kind => bytes[at] = [0, 1, 2, 3, 12, 255, any][kind % 7],
            }
        }
        match Aseprite::load(&Embedded::new(&[("a.ase", &bytes)]), "a.ase") {
            Ok(sprite) => {
                sprite.add_to(&mut Atlas::default(), "a");
                loaded += 1;
            }
            Err(error) => assert_eq!(error.file(), "a.ase"),
        }
    }
    assert_mixed(loaded, rounds);
}

/// Uses what loaded, and counts it.
fn exercise(project: Result<Project, LevelError>) -> usize {
    let Ok(project) = project.inspect_err(|error| assert_ne!(error.file(), "")) else { return 0 };
    for level in project.levels() {
        assert!(
            level.tiles(&TileRules::default()).all(|(cell, _)| cell.as_uvec2().cmplt(level.size()).all())
        );
        assert!(level.objects().iter().all(|object| object.feet().is_finite()));
        for layer in &level.scenery().layers {
            layer.visible(Vec2::ZERO, Vec2::splat(64.0), &mut Vec::new());
            assert!(layer.tiles().iter().all(|tile| (tile.art as usize) < level.scenery().art.len()));
        }
    }
    1
}

#[track_caller]
fn assert_mixed(loaded: usize, rounds: usize) {
    assert!(
        (rounds / 10..rounds * 9 / 10).contains(&loaded),
        "{loaded} loaded: both outcomes should be common"
    );
}
