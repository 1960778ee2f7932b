//! Seeded random worlds, checked by geometry written apart from the mover's. `f64` holds every position exactly.

use glam::{DVec2, IVec2};
use quadrille_physics::*;

use crate::{random::*, support::*};

fn corners(bounds: Bounds) -> (DVec2, DVec2) {
    (bounds.min().to_dvec2(), bounds.max().to_dvec2())
}

fn is_in_tile(map: &TileMap, (min, max): (DVec2, DVec2)) -> bool {
    let (first, last) = (min.floor().as_ivec2(), max.ceil().as_ivec2());
    let cells = (first.y..last.y).flat_map(|y| (first.x..last.x).map(move |x| IVec2::new(x, y)));
    cells.into_iter().any(|cell| {
        let (left, right) = match map.get(cell).shape() {
            Shape::Solid => (1.0, 1.0),
            Shape::Slope(Slope::Up) => (0.0, 1.0),
            Shape::Slope(Slope::Down) => (1.0, 0.0),
            Shape::Slope(Slope::UpLow) => (0.0, 0.5),
            Shape::Slope(Slope::UpHigh) => (0.5, 1.0),
            Shape::Slope(Slope::DownHigh) => (1.0, 0.5),
            Shape::Slope(_) => (0.5, 0.0),
            _ => return false,
        };
        let height = |x: f64| left + (right - left) * (x - f64::from(cell.x)).clamp(0.0, 1.0);
        max.y > f64::from(cell.y + 1) - height(min.x).max(height(max.x))
    })
}

#[test]
fn a_box_never_ends_in_a_wall_or_passes_one() {
    let mut contacts = 0;
    for seed in 0..40 {
        let mut game = random_game(seed, "#", 0, Mover::default());
        let map = game.resources().get::<TileMap>().clone();
        for _ in 0..40 {
            game.tick();
            for (_, body) in bodies(&game).into_iter().filter(|(_, body)| !body.is_crushed()) {
                let (min, max) = corners(body.bounds());
                let moved = body.position().to_dvec2() - body.previous_position().to_dvec2();
                let (old_min, old_max) = (min - moved, max - moved);
                let (turn_min, turn_max) = (min - moved * DVec2::Y, max - moved * DVec2::Y);
                let legs =
                    [(old_min.min(turn_min), old_max.max(turn_max)), (turn_min.min(min), turn_max.max(max))];
                assert!(!legs.into_iter().any(|leg| is_in_tile(&map, leg)), "seed {seed}: {body:?}");
                contacts += u32::from(body.on_wall().is_some());
            }
        }
    }
    assert!(contacts > 10_000, "{contacts}");
}

#[test]
fn no_body_ends_inside_anything_solid_unless_its_crush_was_reported() {
    let (mut crushed, mut free) = (0, 0);
    for seed in 0..60 {
        let mut game = random_game(seed, r"###-H/\abcd", seed as u32 % 9, Mover::default());
        log_crushes(&mut game);
        let (map, mut reported) = (game.resources().get::<TileMap>().clone(), Vec::new());
        for _ in 0..50 {
            game.tick();
            game.edit(|tick| reported.append(&mut tick.resources.get_mut()));
            reported.retain(|entity| body(&game, *entity).is_crushed());
            let mut solids = game.world().query::<(&Body, &Solid)>();
            let solids: Vec<_> =
                solids.iter().filter(|s| *s.1 != Solid::ONE_WAY).map(|s| s.0.bounds()).collect();
            for (entity, body) in bodies(&game) {
                let inside = is_in_tile(&map, corners(body.bounds()))
                    || solids.iter().any(|s| s.overlaps(body.bounds()));
                assert!(!inside || reported.contains(&entity), "seed {seed}: {body:?}");
                *(if inside { &mut crushed } else { &mut free }) += 1;
            }
        }
    }
    assert!(crushed > 100 && free > 10 * crushed, "{crushed} {free}");
}

#[test]
fn all_of_it_survives_a_snapshot() {
    for seed in 0..8 {
        let mut game = random_game(seed, r"###-H/\abcd", 5, Mover::default());
        run(&mut game, 15);
        let saved = game.snapshot().unwrap();
        run(&mut game, 15);
        let expected = game.checksum().unwrap();
        game.restore(&saved).unwrap();
        run(&mut game, 15);
        assert_eq!(game.checksum().unwrap(), expected);
    }
}
