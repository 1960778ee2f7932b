//! Round colliders, against plain geometry in `f64`. Cases within a hair of touching are left out.

use glam::{DVec2, Vec2, vec2};
use hecs::{Entity, World};
use quadrille_ecs::Rng;
use quadrille_physics::*;

use crate::scenes::{RED, block};

const HAIR: f64 = 1e-4;

/// A box grown by a radius.
#[derive(Clone, Copy)]
struct Figure {
    center: DVec2,
    core: DVec2,
    radius: f64,
}

impl Figure {
    fn of(bounds: Bounds, round: bool) -> Self {
        let half = bounds.size().as_dvec2() / 2.0;
        let center = bounds.center().to_dvec2();
        if round {
            Self { center, core: DVec2::ZERO, radius: half.min_element() }
        } else {
            Self { center, core: half, radius: 0.0 }
        }
    }

    fn point(at: Position) -> Self {
        Self { center: at.to_dvec2(), core: DVec2::ZERO, radius: 0.0 }
    }

    /// Negative where they overlap.
    fn gap(self, other: Self) -> f64 {
        let apart = (self.center - other.center).abs() - self.core - other.core;
        apart.max(DVec2::ZERO).length() + apart.max_element().min(0.0) - self.radius - other.radius
    }
}

fn random_body(rng: &mut Rng) -> Body {
    let mut place = || f64::from(rng.float(-8.0..8.0));
    block(1e6 + place(), place(), rng.float(0.2..3.0), rng.float(0.2..3.0))
}

fn scene(seed: u64, count: usize) -> (World, Overlaps, Vec<(Entity, Figure)>) {
    let rng = &mut Rng::new(seed);
    let mut world = World::new();
    let mut spawn = || {
        let body = random_body(rng);
        let collider = Collider::on(RED).meets(RED);
        let collider = if rng.chance(0.7) { collider.round() } else { collider };
        (world.spawn((body, collider)), Figure::of(body.bounds(), collider.is_round()))
    };
    let figures = (0..count).map(|_| spawn()).collect();
    let mut overlaps = Overlaps::default();
    overlaps.update(&mut world);
    (world, overlaps, figures)
}

#[test]
fn pairs_and_queries_follow_the_circle() {
    let mut spared = 0;
    for seed in 0..20 {
        let (world, overlaps, figures) = scene(seed, 60);
        let pairs: Vec<_> = overlaps.pairs().collect();
        let bounds = |entity| world.get::<&Body>(entity).unwrap().bounds();
        let area = random_body(&mut Rng::new(!seed)).bounds();
        let in_box: Vec<_> = overlaps.in_box(area, RED).collect();
        let in_circle: Vec<_> = overlaps.in_circle(area.center(), 3.0, RED).collect();
        let agrees = |found: bool, gap: f64| gap.abs() < HAIR || found == (gap < 0.0);
        for (at, (a, of_a)) in figures.iter().enumerate() {
            for (b, of_b) in &figures[at + 1..] {
                let paired = pairs.contains(&[*a, *b]);
                assert!(agrees(paired, of_a.gap(*of_b)), "seed {seed}: {a:?} and {b:?}");
                spared += u32::from(!paired && bounds(*a).overlaps(bounds(*b)));
            }
            assert!(agrees(in_box.contains(a), of_a.gap(Figure::of(area, false))), "seed {seed}");
            assert!(
                agrees(in_circle.contains(a), of_a.gap(Figure::point(area.center())) - 3.0),
                "seed {seed}"
            );
        }
        let from = area.center() + vec2(0.0, 15.0);
        let closest = figures
            .iter()
            .min_by(|a, b| a.1.gap(Figure::point(from)).total_cmp(&b.1.gap(Figure::point(from))));
        assert_eq!(overlaps.nearest(from, f32::INFINITY, RED, |_| true), closest.map(|(entity, _)| *entity));
    }
    assert!(spared > 100, "only {spared} pairs of boxes were no pair of outlines");
}

/// A hit's figure touches its target, and on the way there, or all the way for a miss, it overlaps nothing.
fn check_way(start: Figure, way: Vec2, hit: Option<Hit>, figures: &[(Entity, Figure)]) {
    let gone = way.as_dvec2().normalize() * f64::from(hit.map_or(way.length(), |hit| hit.distance));
    let at = |share: f64| Figure { center: start.center + gone * share, ..start };
    let least_gap =
        |figure: Figure| figures.iter().map(|(_, other)| figure.gap(*other)).fold(f64::MAX, f64::min);
    if least_gap(start) < -HAIR {
        return assert_eq!(hit.map(|hit| (hit.distance, hit.normal)), Some((0.0, Vec2::ZERO)));
    }
    assert!(
        (0..=200).all(|step| least_gap(at(f64::from(step) / 200.0)) > -HAIR),
        "it passed through one: {hit:?}"
    );
    let Some(hit) = hit else { return };
    let (_, target) = figures.iter().find(|(entity, _)| Target::Entity(*entity) == hit.target).unwrap();
    assert!(at(1.0).gap(*target).abs() < HAIR, "{hit:?}");
    assert!(
        Figure::point(hit.point).gap(*target).abs() < HAIR && Figure::point(hit.point).gap(at(1.0)) < HAIR,
        "{hit:?}"
    );
    let backed_off = Figure { center: at(1.0).center + hit.normal.as_dvec2() * 0.1, ..start };
    assert!((backed_off.gap(*target) - 0.1).abs() < HAIR, "{hit:?}");
}

#[test]
fn rays_sweeps_and_round_projectiles_stop_at_the_circle() {
    let mut hits = 0;
    for seed in 0..300 {
        let (mut world, mut overlaps, figures) = scene(seed, 8);
        let rng = &mut Rng::new(!seed);
        let body = random_body(rng);
        let way = vec2(rng.float(-12.0..12.0), rng.float(-12.0..12.0));
        let ray = Ray::between(body.center(), body.center() + way).hit_entity(&overlaps, RED);
        check_way(Figure::point(body.center()), way, ray, &figures);
        let sweep = Ray::sweeping(body.bounds(), way).hit_entity(&overlaps, RED);
        check_way(Figure::of(body.bounds(), false), way, sweep, &figures);

        world.spawn((
            body.moving(way * 60.0),
            Projectile::hitting(RED),
            Collider::on(CollisionLayers::NONE).round(),
        ));
        let map = TileMap::default();
        Mover::default().step(&mut world, &map, quadrille_ecs::TickRate::HZ_60);
        let mut shot = None;
        overlaps.update_with_projectiles(&mut world, &map, |event| shot = Some(event.hit));
        check_way(Figure::of(body.bounds(), true), way, shot, &figures);
        hits += [ray, sweep, shot].iter().flatten().filter(|hit| hit.distance > 0.0).count();
    }
    assert!(hits > 150, "{hits}");
}

#[test]
fn a_bullet_meets_a_moving_circle_where_it_is_at_that_moment() {
    let shoot = |target_speed: f32| {
        let mut world = World::new();
        let target = Body::at(Position::new(5.0, -5.0)).sized(2.0, 2.0).pivot(0.5, 0.5);
        world.spawn((target.moving(vec2(0.0, target_speed)), Collider::on(RED).round()));
        world.spawn((block(0.0, 0.0, 0.01, 0.01).moving(vec2(600.0, 0.0)), Projectile::hitting(RED)));
        Mover::default().step(&mut world, &TileMap::default(), quadrille_ecs::TickRate::HZ_60);
        let mut hit = None;
        Overlaps::default()
            .update_with_projectiles(&mut world, &TileMap::default(), |event| hit = Some(event.hit));
        hit
    };
    // They close along the diagonal, so the bullet meets the circle's lower left.
    let hit = shoot(600.0).unwrap();
    assert!(hit.normal.abs_diff_eq(vec2(-1.0, 1.0).normalize(), 0.02), "{hit:?}");
    assert!((hit.point.to_vec2() - vec2(4.29, 0.0)).length() < 0.03, "{hit:?}");
    assert_eq!(shoot(400.0), None);
}
