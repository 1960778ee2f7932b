//! Pairs and queries against the plainest code that could answer them.

use glam::{I64Vec2, Vec2};
use hecs::{Entity, World};
use quadrille_physics::{Bounds, Collider, CollisionLayers, Overlaps, Position};

use crate::scenes::{BLUE, RED, Scene, block, listed, some_layers};

const UNITS: f64 = (1 << 22) as f64;

fn gap_squared(point: Position, bounds: Bounds) -> i128 {
    let units = |at: Position| (at.to_dvec2() * UNITS).as_i64vec2();
    let gap = (units(bounds.min()) - units(point)).max(units(point) - units(bounds.max())).max(I64Vec2::ZERO);
    i128::from(gap.x).pow(2) + i128::from(gap.y).pow(2)
}

fn pairs_in(world: &World) -> Vec<[Entity; 2]> {
    let all = listed(world);
    let mut pairs = Vec::new();
    for (at, (a, a_box, of_a)) in all.iter().enumerate() {
        for (b, b_box, of_b) in &all[at + 1..] {
            let meet = of_a.mask().intersects(of_b.layers()) || of_b.mask().intersects(of_a.layers());
            pairs.extend((meet && a_box.overlaps(*b_box)).then_some([*a, *b]));
        }
    }
    pairs
}

#[test]
fn pairs_are_those_of_testing_every_two_in_the_order_of_ids() {
    // One value serves every scene, so nothing may be left over from the last.
    let (mut overlaps, mut total) = (Overlaps::default(), 0);
    for seed in 0..300 {
        let mut world = Scene::new(seed).world();
        overlaps.update(&mut world);
        let expected = pairs_in(&world);
        assert!(overlaps.pairs().eq(expected.iter().copied()), "seed {seed}");
        total += expected.len();
    }
    assert!(total > 100_000, "only {total} pairs were tried");
}

/// Piles that are tight, loose or on one spot, and that lie apart, side by side or in each other, among strays.
#[test]
fn piles_find_their_pairs_in_other_piles() {
    let mut overlaps = Overlaps::default();
    let mut total = 0;
    for seed in 0..40 {
        let mut scene = Scene::new(seed);
        let mut world = World::new();
        for (own, other) in [(RED, BLUE), (BLUE, RED)].repeat(3) {
            let center = scene.vector(-1.5, 1.5);
            let spread = *scene.rng.pick(&[0.0, 0.01, 0.3]).unwrap();
            for _ in 0..scene.rng.int(20..200) {
                let spread = if scene.rng.chance(0.02) { 2.0 } else { spread };
                let corner = (center + scene.vector(-spread, spread)).as_dvec2();
                let side = if scene.rng.chance(0.02) { 1.5 } else { 1.0 };
                world.spawn((block(corner.x, corner.y, side, side), Collider::on(own).meets(other)));
            }
        }
        overlaps.update(&mut world);
        let expected = pairs_in(&world);
        assert!(overlaps.pairs().eq(expected.iter().copied()), "seed {seed}");
        total += expected.len();
    }
    assert!(total > 100_000, "only {total} pairs were tried");
}

/// So few look for pairs that the index leaves the many where they lie. There are several batches of them.
#[test]
fn a_few_seekers_find_their_pairs_among_thousands() {
    let mut overlaps = Overlaps::default();
    let mut total = 0;
    for seed in 0..12 {
        let mut scene = Scene::new(seed);
        let mut world = World::new();
        for number in 0..9000 {
            let size = if number < 5000 { Vec2::ONE } else { scene.size() };
            let body = quadrille_physics::Body::at(scene.place()).sized(size.x, size.y);
            match number % 1000 {
                0 => world.spawn((body, Collider::on(CollisionLayers::NONE).meets(RED))),
                1..50 => world.spawn((body, Collider::on(RED), true)),
                _ => world.spawn((body, Collider::on(RED))),
            };
        }
        overlaps.update(&mut world);
        let (seekers, others): (Vec<_>, Vec<_>) =
            listed(&world).into_iter().partition(|it| it.2.mask() == RED);
        let mut expected = Vec::new();
        for (seeker, bounds, _) in seekers {
            let met = others.iter().filter(|other| other.1.overlaps(bounds));
            expected.extend(met.map(|other| [seeker.id().min(other.0.id()), seeker.id().max(other.0.id())]));
        }
        expected.sort_unstable();
        assert!(
            overlaps.pairs().map(|pair| pair.map(|it| it.id())).eq(expected.iter().copied()),
            "seed {seed}"
        );
        total += expected.len();
    }
    assert!(total > 1000, "only {total} pairs were tried");
}

#[test]
fn queries_find_what_testing_every_collider_finds() {
    let (mut overlaps, mut total) = (Overlaps::default(), 0);
    for seed in 0..200 {
        let mut scene = Scene::new(seed);
        let mut world = scene.world();
        overlaps.update(&mut world);
        let all = listed(&world);
        for _ in 0..20 {
            let (place, size, layers) = (scene.place(), scene.size(), some_layers(&mut scene.rng));
            let on_layers = || all.iter().filter(|(.., collider)| collider.layers().intersects(layers));
            let area = Bounds::new(place, size);
            let boxed = on_layers().filter(|(_, bounds, _)| bounds.overlaps(area)).map(|found| found.0);
            assert!(overlaps.in_box(area, layers).eq(boxed), "seed {seed}");

            let reach = ((f64::from(size.x) * UNITS).round_ties_even() as i128).pow(2);
            let circled = || on_layers().filter(|(_, bounds, _)| gap_squared(place, *bounds) <= reach);
            assert!(
                overlaps.in_circle(place, size.x, layers).eq(circled().map(|found| found.0)),
                "seed {seed}"
            );
            total += circled().count();

            let accept = |entity: Entity| !entity.id().is_multiple_of(3);
            let closest = |among: &mut dyn Iterator<Item = &(Entity, Bounds, Collider)>| {
                among
                    .filter(|found| accept(found.0))
                    .min_by_key(|found| gap_squared(place, found.1))
                    .map(|f| f.0)
            };
            assert_eq!(
                overlaps.nearest(place, size.x, layers, accept),
                closest(&mut circled()),
                "seed {seed}"
            );
            let anywhere = overlaps.nearest(place, f32::INFINITY, layers, accept);
            assert_eq!(anywhere, closest(&mut on_layers()), "seed {seed}");
        }
    }
    assert!(total > 10_000, "only {total} were found");
}

#[test]
fn absurd_queries_give_plain_answers() {
    let mut world = World::new();
    let all: Vec<_> = (0..500)
        .map(|x| world.spawn((block(f64::from(x) * 2e6, 0.0, 0.01, 0.01), Collider::on(RED))))
        .collect();
    let mut overlaps = Overlaps::default();
    overlaps.update(&mut world);
    let (origin, corner) = (Position::default(), Position::new(f64::NEG_INFINITY, f64::INFINITY));
    for radius in [f32::NAN, -1.0, f32::NEG_INFINITY] {
        assert_eq!(overlaps.in_circle(origin, radius, CollisionLayers::ALL).count(), 0);
        assert_eq!(overlaps.nearest(origin, radius, CollisionLayers::ALL, |_| true), None);
    }
    assert!(overlaps.in_circle(origin, f32::INFINITY, RED).eq(all.iter().copied()));
    assert!(overlaps.in_box(Bounds::new(origin, Vec2::INFINITY), RED).eq(all.iter().copied()));
    assert_eq!(overlaps.in_box(Bounds::new(corner, Vec2::NAN), RED).count(), 0);
    assert_eq!(overlaps.nearest(corner, f32::INFINITY, RED, |_| true), Some(all[0]));
    assert_eq!(overlaps.nearest(corner, f32::INFINITY, RED, |_| false), None);
}
