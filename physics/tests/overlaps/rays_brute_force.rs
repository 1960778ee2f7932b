//! Rays against another method: every corner of each shape cast at every side of the other, in floating point.

use glam::{DVec2, IVec2, Vec2, dvec2, ivec2, vec2};
use hecs::Entity;
use quadrille_ecs::{Rng, TickRate};
use quadrille_physics::*;

use crate::scenes::{Scene, listed, some_layers};

const SIDE: i32 = 24;
const SLOPES: [(Slope, [f64; 2]); 6] = [
    (Slope::Up, [0.0, 1.0]),
    (Slope::Down, [1.0, 0.0]),
    (Slope::UpLow, [0.0, 0.5]),
    (Slope::UpHigh, [0.5, 1.0]),
    (Slope::DownHigh, [1.0, 0.5]),
    (Slope::DownLow, [0.5, 0.0]),
];

/// Clockwise on screen, from the top left.
type Corners = [DVec2; 4];

fn corners(bounds: Bounds) -> Corners {
    let (min, max) = (bounds.min().to_dvec2(), bounds.max().to_dvec2());
    [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)]
}

fn sides(shape: Corners) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> {
    let side = move |at: usize| (shape[at], shape[(at + 1) % 4] - shape[at]);
    (0..4).map(side).filter_map(|(from, along)| Some((from, along, -along.try_normalize()?.perp())))
}

fn overlap(a: Corners, b: Corners, slack: f64) -> bool {
    let parts = |one, other: Corners| {
        sides(one).any(|(from, _, normal)| other.iter().all(|corner| (*corner - from).dot(normal) >= -slack))
    };
    !parts(a, b) && !parts(b, a)
}

/// The share of `by` at which they meet, and the normal of `still` there.
fn meeting(moving: Corners, by: DVec2, still: Corners) -> Option<(f64, DVec2)> {
    if overlap(moving, still, 0.0) {
        return Some((0.0, DVec2::ZERO));
    }
    let cast = |points: Corners, by: DVec2, at: Corners, sign: f64| {
        sides(at).filter(move |side| side.2.dot(by) < 0.0).flat_map(move |(from, along, normal)| {
            points.into_iter().filter_map(move |point| {
                let [share, place] =
                    [along, by].map(|line| (from - point).perp_dot(line) / by.perp_dot(along));
                ((0.0..1.0).contains(&share) && (0.0..=1.0).contains(&place))
                    .then_some((share, normal * sign))
            })
        })
    };
    first(cast(moving, by, still, 1.0).chain(cast(still, -by, moving, -1.0)))
}

fn first(meetings: impl Iterator<Item = (f64, DVec2)>) -> Option<(f64, DVec2)> {
    meetings.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn random_map(rng: &mut Rng) -> TileMap {
    let mut map = TileMap::new(SIDE as u32, SIDE as u32).unwrap();
    let [left, right, top, bottom] = [(); 4].map(|()| rng.chance(0.5));
    map.set_edges(Edges { left, right, top, bottom });
    for _ in 0..rng.int(0..120) {
        let slope = Shape::Slope(rng.pick(&SLOPES).unwrap().0);
        let shape = *rng.pick(&[Shape::Solid, Shape::OneWay, Shape::Ladder, slope, slope]).unwrap();
        map.set(ivec2(rng.int(0..SIDE), rng.int(0..SIDE)), Tile::new(shape)).unwrap();
    }
    map
}

/// The outline of each cell in and round the map that is not empty, and whether only its top counts.
fn outlines(map: &TileMap) -> Vec<(IVec2, Corners, bool)> {
    let cells = Bounds::new(Position::new(-8.0, -8.0), Vec2::splat(SIDE as f32 + 16.0)).cells();
    let outline = |cell: IVec2| {
        let (mut outline, shape) =
            (corners(Bounds::new(cell.as_vec2().into(), Vec2::ONE)), map.get(cell).shape());
        if let Some((_, [left, right])) = SLOPES.iter().find(|(slope, _)| shape == Shape::Slope(*slope)) {
            (outline[0].y, outline[1].y) = (outline[2].y - left, outline[2].y - right);
        }
        let is_rung = shape == Shape::Ladder && map.get(cell - IVec2::Y).shape() == Shape::Ladder;
        let top_only = matches!(shape, Shape::OneWay | Shape::Ladder);
        (shape != Shape::Empty && !is_rung).then_some((cell, outline, top_only))
    };
    cells.filter_map(outline).collect()
}

#[track_caller]
fn assert_same(hit: Option<Hit>, expected: Option<(f64, DVec2)>, by: DVec2, seed: u64) {
    let same = match (hit, expected) {
        (Some(hit), Some((share, normal))) => {
            (f64::from(hit.distance) - share * by.length()).abs() < 1e-3
                && hit.normal.as_dvec2().abs_diff_eq(normal, 1e-6)
        }
        _ => hit.is_none() && expected.is_none(),
    };
    assert!(same, "seed {seed}: {hit:?} is not {expected:?} of {by}");
}

fn touches(point: Position, shape: Corners) -> bool {
    overlap([point.to_dvec2(); 4], shape, -1e-5)
}

#[test]
fn rays_and_sweeps_hit_the_tile_that_trying_every_cell_finds() {
    let mut hits = 0;
    for seed in 0..60 {
        let mut rng = Rng::new(seed);
        let map = random_map(&mut rng);
        let outlines = outlines(&map);
        for _ in 0..60 {
            let (is_point, platforms, reach) = (rng.chance(0.5), rng.chance(0.7), rng.float(0.0..1.0));
            let mut vector = |low: f32, high: f32| vec2(rng.float(low..high), rng.float(low..high));
            let (from, to) = (vector(-3.0, SIDE as f32 + 3.0), vector(-3.0, SIDE as f32 + 3.0));
            let start = Bounds::new(from.into(), if is_point { Vec2::ZERO } else { vector(0.05, 3.0) });
            let by = Position::from((to - from) * reach).to_dvec2();
            let ray = Ray::sweeping(start, by.as_vec2());
            let hit = if platforms { ray } else { ray.through_platforms() }.hit_tile(&map);
            let meetings = outlines.iter().filter_map(|(_, outline, top_only)| {
                meeting(corners(start), by, *outline).filter(|met| !top_only || platforms && met.1.y < -0.999)
            });
            assert_same(hit, first(meetings), by, seed);

            let Some(hit) = hit.filter(|hit| hit.normal != Vec2::ZERO) else { continue };
            let (_, outline, _) =
                outlines.iter().find(|(cell, ..)| hit.target == Target::Tile(*cell)).unwrap();
            assert!(touches(hit.point, *outline), "seed {seed}: {hit:?}");
            assert!(is_point || touches(hit.point, corners(hit.bounds)), "seed {seed}: {hit:?}");
            // A ricochet must not find itself inside what it hit.
            let rest = if is_point { Bounds::new(hit.point, Vec2::ZERO) } else { hit.bounds };
            assert_eq!(Ray::sweeping(rest, hit.normal * 1e-4).hit_tile(&map), None, "seed {seed}: {hit:?}");
            hits += 1;
        }
    }
    assert!(hits > 1000, "only {hits} hits were tried");
}

#[test]
fn sight_is_the_same_both_ways_even_through_corners_and_along_seams() {
    let mut seen = [0; 2];
    for seed in 0..100 {
        let mut rng = Rng::new(seed);
        let map = random_map(&mut rng);
        for _ in 0..300 {
            let [a, b] =
                [(); 2].map(|()| Position::from(ivec2(rng.int(0..24), rng.int(0..24)).as_vec2() / 2.0));
            assert_eq!(map.has_line_of_sight(a, b), map.has_line_of_sight(b, a), "seed {seed}: {a:?} {b:?}");
            seen[usize::from(map.has_line_of_sight(a, b))] += 1;
        }
    }
    assert!(seen.iter().all(|count| *count > 5000), "{seen:?}");
}

#[test]
fn rays_and_projectiles_hit_the_entity_that_trying_every_one_finds() {
    let (map, mut mover, mut overlaps, mut hits) =
        (TileMap::default(), Mover::default(), Overlaps::default(), 0);
    for seed in 0..400 {
        let mut scene = Scene::new(seed).off_lattice();
        let mut world = scene.world();
        for body in world.query_mut::<&mut Body>() {
            let speed = if scene.rng.chance(0.1) { 900.0 } else { 20.0 };
            body.set_speed(scene.vector(-speed, speed));
        }
        let shots = [(); 20].map(|()| {
            let (layers, size, speed) =
                (some_layers(&mut scene.rng), scene.vector(0.01, 0.6), scene.rng.float(1.0..40.0));
            let body =
                Body::at(scene.place()).sized(size.x, size.y).moving(scene.vector(-speed, speed) * speed);
            (world.spawn((body, Projectile::hitting(layers))), layers)
        });
        mover.step(&mut world, &map, TickRate::HZ_30);
        let moved = |entity: Entity| {
            let body = world.get::<&Body>(entity).unwrap();
            body.position().to_dvec2() - body.previous_position().to_dvec2()
        };
        let targets: Vec<_> =
            listed(&world).into_iter().map(|(entity, at, collider)| (at, moved(entity), collider)).collect();
        let shots = shots
            .map(|(shot, layers)| (shot, layers, world.get::<&Body>(shot).unwrap().bounds(), moved(shot)));
        let mut events = Vec::new();
        overlaps.update_with_projectiles(&mut world, &map, |event| events.push(event));

        for (shot, layers, end, by) in shots {
            let targets = || targets.iter().filter(|(.., collider)| collider.layers().intersects(layers));
            let before = |bounds, moved: DVec2| corners(bounds).map(|corner| corner - moved);
            let met = targets()
                .filter_map(|(at, moved, _)| meeting(before(end, by), by - *moved, before(*at, *moved)));
            assert_same(
                events.iter().find(|event| event.projectile == shot).map(|event| event.hit),
                first(met),
                by,
                seed,
            );

            let start = if scene.rng.chance(0.5) { end } else { Bounds::new(end.min(), Vec2::ZERO) };
            let by = Position::from(by.as_vec2() * 4.0).to_dvec2();
            let hit = Ray::sweeping(start, by.as_vec2()).hit_entity(&overlaps, layers);
            assert_same(
                hit,
                first(targets().filter_map(|(at, ..)| meeting(corners(start), by, corners(*at)))),
                by,
                seed,
            );
            hits += usize::from(hit.is_some_and(|hit| hit.distance > 0.0));
        }
    }
    assert!(hits > 200, "only {hits} hits were tried");
}
