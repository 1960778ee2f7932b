//! Rays in the places where exactness matters: seams, corners, surfaces and absurd lengths.

use glam::{Vec2, ivec2, vec2};
use hecs::World;
use quadrille_physics::*;

use crate::scenes::{BLUE, RED, block};

pub(crate) fn map_of(rows: &[&str]) -> TileMap {
    let mut map = TileMap::new(rows[0].len() as u32, rows.len() as u32).unwrap();
    for (y, row) in (0..).zip(rows) {
        for (x, letter) in (0..).zip(row.chars()) {
            let shape = match letter {
                '#' => Shape::Solid,
                '-' => Shape::OneWay,
                'H' => Shape::Ladder,
                '/' => Shape::Slope(Slope::Up),
                'l' => Shape::Slope(Slope::DownLow),
                _ => Shape::Empty,
            };
            map.set(ivec2(x, y), Tile::new(shape)).unwrap();
        }
    }
    map
}

fn ray([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Ray {
    Ray::between(Position::new(x0, y0), Position::new(x1, y1))
}

#[track_caller]
fn assert_hits(hit: Option<Hit>, [x, y]: [f64; 2], normal: Vec2) {
    let hit = hit.expect("a hit");
    assert!(
        (hit.point - Position::new(x, y)).length() < 1e-6 && hit.normal.abs_diff_eq(normal, 1e-6),
        "{hit:?}"
    );
}

#[test]
fn nothing_slips_along_a_seam_or_between_two_corners() {
    let map = map_of(&["......", "..##..", "..##..", "....#.", "......"]);
    assert_hits(ray([0.5, 2.0], [5.5, 2.0]).hit_tile(&map), [2.0, 2.0], -Vec2::X);
    assert_hits(ray([3.0, 4.5], [3.0, 0.5]).hit_tile(&map), [3.0, 3.0], Vec2::Y);
    assert!(!map.has_line_of_sight(Position::new(3.5, 3.5), Position::new(4.5, 2.5)));
    // Aimed at the very seam of a flat wall, it still gets the wall's normal.
    assert_hits(ray([1.0, 1.0], [3.0, 3.0]).hit_tile(&map), [2.0, 2.0], -Vec2::X);
    assert_hits(ray([1.0, 3.0], [3.0, 1.0]).hit_tile(&map), [2.0, 2.0], -Vec2::X);
}

#[test]
fn feet_on_one_floor_see_each_other_and_a_box_slides_along_it() {
    let map = map_of(&["......", "......", "######"]);
    assert!(map.has_line_of_sight(Position::new(0.5, 2.0), Position::new(5.5, 2.0)));
    assert!(map.has_line_of_sight(Position::new(0.5, 0.5), Position::new(5.5, 2.0)));
    let resting = Bounds::new(Position::new(0.0, 1.0), Vec2::ONE);
    assert_eq!(Ray::sweeping(resting, vec2(5.0, 0.0)).hit_tile(&map), None);
    assert_hits(Ray::sweeping(resting, vec2(5.0, 0.1)).hit_tile(&map), [0.5, 2.0], -Vec2::Y);
}

#[test]
fn a_ray_that_starts_inside_hits_at_once_with_no_normal() {
    let hit = ray([1.5, 0.5], [0.5, 0.5]).hit_tile(&map_of(&[".#."])).unwrap();
    assert_eq!((hit.target, hit.point), (Target::Tile(ivec2(1, 0)), Position::new(1.5, 0.5)));
    assert_eq!((hit.normal, hit.distance), (Vec2::ZERO, 0.0));
}

#[test]
fn platforms_and_ladder_tops_stop_only_what_comes_from_above() {
    let map = map_of(&[".....", ".-.H.", "...H.", "....."]);
    for x in [1.5, 3.5] {
        assert_hits(ray([x, 0.5], [x, 3.5]).hit_tile(&map), [x, 1.0], -Vec2::Y);
        assert_eq!(ray([x, 0.5], [x, 3.5]).through_platforms().hit_tile(&map), None);
        assert_eq!(ray([x, 3.5], [x, 0.5]).hit_tile(&map), None);
        assert_eq!(ray([x, 1.1], [x, 3.5]).hit_tile(&map), None);
        assert!(map.has_line_of_sight(Position::new(x, 0.5), Position::new(x, 3.5)));
    }
    assert_eq!(ray([0.5, 1.2], [4.5, 1.8]).hit_tile(&map), None);
}

#[test]
fn slopes_are_solid_below_their_slanted_line() {
    let map = map_of(&["......", "./..l.", "......"]);
    assert_hits(ray([0.5, 1.25], [3.0, 1.25]).hit_tile(&map), [1.75, 1.25], vec2(-1.0, -1.0).normalize());
    assert_hits(ray([3.0, 1.25], [0.5, 1.25]).hit_tile(&map), [2.0, 1.25], Vec2::X);
    assert_hits(ray([4.5, 0.0], [4.5, 3.0]).hit_tile(&map), [4.5, 1.75], vec2(1.0, -2.0).normalize());
    assert_hits(ray([4.5, 3.0], [4.5, 0.0]).hit_tile(&map), [4.5, 2.0], Vec2::Y);
    assert_eq!(ray([3.0, 1.4], [5.5, 1.4]).hit_tile(&map), None);
    let falling = |x| Ray::sweeping(Bounds::new(Position::new(x, 0.0), Vec2::splat(0.5)), vec2(0.0, 2.0));
    assert_hits(falling(1.0).hit_tile(&map), [1.5, 1.5], vec2(-1.0, -1.0).normalize());
    assert_hits(falling(3.75).hit_tile(&map), [4.0, 1.5], -Vec2::Y);
}

#[test]
fn the_first_of_tiles_and_entities_is_hit() {
    let (map, mut world, mut overlaps) = (map_of(&["......#..."]), World::new(), Overlaps::default());
    let [me, friend, enemy, hidden] = [(0.0, RED), (2.0, BLUE), (4.0, RED), (8.0, RED)]
        .map(|(x, layer)| world.spawn((block(x, 0.0, 1.0, 1.0), Collider::on(layer))));
    overlaps.update(&mut world);
    let target = |ray: Ray, layers| ray.hit(&map, &overlaps, layers).unwrap().target;
    let (shot, late) = (ray([0.5, 0.5], [9.5, 0.5]), ray([5.5, 0.5], [9.5, 0.5]));
    assert_eq!(target(shot, RED), Target::Entity(me));
    assert_eq!(target(shot.ignoring(me), RED), Target::Entity(enemy));
    assert_eq!(target(shot.ignoring(me), RED | BLUE), Target::Entity(friend));
    assert_eq!(target(late, RED), Target::Tile(ivec2(6, 0)));
    assert_eq!(late.hit_entity(&overlaps, RED).unwrap().target, Target::Entity(hidden));
}

#[test]
fn rays_of_any_length_and_size_end() {
    let (mut map, mut world, mut overlaps) =
        (TileMap::new(300, 300).unwrap(), World::new(), Overlaps::default());
    map.set(ivec2(150, 150), Tile::SOLID).unwrap();
    world.extend((0..2000).map(|at| (block(f64::from(at) * 3.0, 900.0, 0.01, 0.01), Collider::on(RED))));
    overlaps.update(&mut world);
    let inside = Bounds::new(Position::new(9.0, 9.5), Vec2::ZERO);
    let edge = Ray::sweeping(inside, vec2(f32::INFINITY, f32::NAN)).hit(&map, &overlaps, RED).unwrap();
    assert_eq!((edge.target, edge.point), (Target::Tile(ivec2(300, 9)), Position::new(300.0, 9.5)));

    map.set_edges(Edges::OPEN);
    assert_hits(ray([-1e9, -1e9 + 0.5], [1e9, 1e9 + 0.5]).hit_tile(&map), [150.0, 150.5], -Vec2::X);
    let numbers = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MIN_POSITIVE, 0.0, -3e8, 7.5];
    let vectors = || numbers.into_iter().flat_map(|x| numbers.map(|y| vec2(x, y)));
    for (from, by) in vectors().flat_map(|from| vectors().map(move |by| (from, by))) {
        for size in [Vec2::NAN, vec2(1.0, 1e30)] {
            let hit = Ray::sweeping(Bounds::new(from.into(), size), by).hit(&map, &overlaps, RED);
            assert!(hit.is_none_or(|hit| hit.distance.is_finite() && hit.normal.is_finite()), "{hit:?}");
        }
    }
}
