//! The comparisons that the engine is tuned for.

use crate::{Outcome, outcome::markdown};

/// A benchmark, an entity count and an implementation.
type Key = (&'static str, usize, &'static str);

const WALKERS: Key = ("walkers", 20_000, "quadrille");
const SPARSE: Key = ("horde-sparse", 20_000, "quadrille");
const DENSE: Key = ("horde-dense", 20_000, "quadrille");
const SWARM: Key = ("swarm", 100_000, "quadrille");
const BODIES: Key = ("bodies", 20_000, "quadrille");
const PAIRS: Key = ("pairs", 100_000, "quadrille");

/// What is compared, our case, and the implementation of the same case whose time is divided by ours.
#[rustfmt::skip]
const SPEEDS: &[(&str, Key, &str)] = &[
    ("20k walkers, to `bevy_ecs`", WALKERS, "bevy_ecs"),
    ("The same, to rapier's character controller", WALKERS, "rapier2d"),
    ("A sparse horde of 20k, to `bevy_ecs`", SPARSE, "bevy_ecs"),
    ("A dense one, to `bevy_ecs`", DENSE, "bevy_ecs"),
    ("100k walkers on two threads, to one", ("walkers", 100_000, "quadrille-parallel"), "quadrille"),
    ("A sparse horde of 100k on two threads, to one", ("horde-sparse", 100_000, "quadrille-parallel"), "quadrille"),
    ("A dense one on two threads, to one", ("horde-dense", 100_000, "quadrille-parallel"), "quadrille"),
    ("A swarm of 100k, to `hecs`", SWARM, "hecs"),
    ("The same, to `bevy_ecs-swept`", SWARM, "bevy_ecs-swept"),
    ("The same, to `macroquad-platformer`", SWARM, "macroquad-platformer"),
    ("Pairs of 100k, to a plain grid", PAIRS, "plain-grid"),
    ("The same, to a parry tree that is kept", PAIRS, "parry2d"),
    ("Churn of 10k, to `bevy_ecs` with a sparse marker", ("churn", 10_000, "quadrille"), "bevy_ecs-sparse-marker"),
    ("Paths among 100k cells, to the `pathfinding` crate's A*", ("paths", 100_000, "quadrille"), "pathfinding"),
    ("The solver on two threads, to one", ("search", 10_000, "quadrille-two-threads"), "quadrille"),
    ("100k sprites, to `draw_texture_ex`", ("sprites", 100_000, "quadrille"), "draw_texture_ex"),
];

/// What is compared, and the two cases whose costs for an entity are divided.
#[rustfmt::skip]
const COSTS: &[(&str, Key, Key)] = &[
    ("64 lifts among 20k walkers, to none", ("walkers", 20_000, "quadrille-64-lifts"), WALKERS),
    ("A dense horde of 20k, to a sparse one", DENSE, ("horde-dense", 20_000, "quadrille-sparse")),
    ("An enemy among 100k, sparse, to a body of the swarm", ("horde-sparse", 100_000, "quadrille"), ("horde-sparse", 100_000, "swarm-body")),
    ("The same, dense", ("horde-dense", 100_000, "quadrille"), ("horde-dense", 100_000, "swarm-body")),
    ("A body of 3.5 cells square, to one of 0.75", ("bodies", 20_000, "quadrille-3.5-cells"), BODIES),
    ("Bodies of which half are children, to none", ("bodies", 20_000, "quadrille-children"), BODIES),
    ("A lift or a rider among 10k, to one among 1k", ("growth-lifts", 10_000, "quadrille"), ("growth-lifts", 1000, "quadrille")),
    ("A collider in piles of 10k, to one in piles of 1k", ("growth-piles", 10_000, "quadrille"), ("growth-piles", 1000, "quadrille")),
    ("Saving 10k bodies as bytes, to a snapshot", ("snapshot", 10_000, "save-game"), ("snapshot", 10_000, "snapshot-alone")),
    ("Loading them, to a snapshot", ("snapshot", 10_000, "load-game"), ("snapshot", 10_000, "snapshot-alone")),
    ("Saving a body among 100k, to one among 10k", ("snapshot", 100_000, "save-game"), ("snapshot", 10_000, "save-game")),
    ("Loading a body among 100k, to one among 10k", ("snapshot", 100_000, "load-game"), ("snapshot", 10_000, "load-game")),
    ("A body among 1M, to one among 10k", ("swarm", 1_000_000, "quadrille"), ("swarm", 10_000, "quadrille")),
];

pub(super) fn table(outcomes: &[Outcome]) -> Result<String, String> {
    let find = |key: Key| {
        let found = outcomes.iter().find(|it| (&*it.bench, it.entities, &*it.implementation) == key);
        found.ok_or(format!("there is no result for {} {} {}", key.0, key.2, key.1))
    };
    let mut rows = vec![vec!["Quadrille".into(), "Measured".into()]];
    for (what, ours, other) in SPEEDS {
        let speed = find((ours.0, ours.1, other))?.times(find(*ours)?);
        // With one decimal, 1.46 would read as 1.5.
        let decimals = if speed < 10.0 { 2 } else { 0 };
        rows.push(vec![(*what).into(), format!("{speed:.decimals$}x the speed")]);
    }
    for (what, first, second) in COSTS {
        rows.push(vec![(*what).into(), format!("{:.2}x the cost", find(*first)?.times(find(*second)?))]);
    }
    Ok(markdown(&rows))
}
