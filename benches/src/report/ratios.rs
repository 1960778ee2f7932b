//! The comparisons that the engine is tuned for.

use crate::{Outcome, outcome::markdown};

/// A benchmark, an entity count and an implementation.
type Key = (&'static str, usize, &'static str);

enum Goal {
    /// The other takes at least this many times as long.
    Faster(f64),
    /// Ours takes at most this many times as long.
    Within(f64),
}

use Goal::{Faster, Within};

const SWARM: Key = ("swarm", 100_000, "quadrille");

/// What is compared, our case, the other implementation and its count, and the goal.
#[rustfmt::skip]
const RATIOS: &[(&str, Key, (usize, &str), Goal)] = &[
    ("Swarm of 100k, to `hecs`", SWARM, (100_000, "hecs"), Faster(10.0)),
    ("The same, to `bevy_ecs`", SWARM, (100_000, "bevy_ecs"), Faster(10.0)),
    ("The same, to `macroquad-platformer`", SWARM, (100_000, "macroquad-platformer"), Faster(35.0)),
    ("The same, to `bevy_ecs-swept`", SWARM, (100_000, "bevy_ecs-swept"), Faster(4.0)),
    ("Swarm of 1M on threads, to `bevy_ecs-parallel`", ("swarm", 1_000_000, "quadrille-parallel"), (1_000_000, "bevy_ecs-parallel"), Faster(8.0)),
    ("A body among 1M, to one among 10k", ("swarm", 1_000_000, "quadrille"), (10_000, "quadrille"), Within(1.5)),
    ("64 archetypes, to one", ("swarm", 100_000, "quadrille-64-archetypes"), (100_000, "quadrille"), Within(2.0)),
    ("A tenth of the bodies fast, to none", ("swarm", 100_000, "quadrille-tenth-fast"), (100_000, "quadrille"), Within(2.0)),
    ("Point bodies, to `hecs`", ("swarm", 100_000, "quadrille-point"), (100_000, "hecs"), Faster(1.0)),
    ("Pairs of 100k, to a parry tree built afresh", ("pairs", 100_000, "quadrille"), (100_000, "parry2d-rebuilt"), Faster(8.0)),
    ("The same, to a parry tree that is kept", ("pairs", 100_000, "quadrille"), (100_000, "parry2d"), Faster(8.0)),
    ("Churn of 10k, to `bevy_ecs` at its best", ("churn", 10_000, "quadrille"), (10_000, "bevy_ecs-sparse-marker"), Faster(1.0)),
    ("A snapshot's cost a body at 100k, to 10k", ("snapshot", 100_000, "quadrille"), (10_000, "quadrille"), Within(1.5)),
    ("Saving 10k bodies as bytes, to a snapshot", ("snapshot", 10_000, "save-game"), (10_000, "snapshot-alone"), Within(20.0)),
    ("Loading them, to a snapshot", ("snapshot", 10_000, "load-game"), (10_000, "snapshot-alone"), Within(20.0)),
    ("Saving a body among 100k, to 10k", ("snapshot", 100_000, "save-game"), (10_000, "save-game"), Within(1.5)),
    ("Loading a body among 100k, to 10k", ("snapshot", 100_000, "load-game"), (10_000, "load-game"), Within(1.5)),
    ("A bullet among 20k, to one among 2k", ("arena", 20_000, "quadrille"), (2000, "quadrille"), Within(1.5)),
    ("100k sprites, to `draw_texture_ex`", ("sprites", 100_000, "quadrille"), (100_000, "draw_texture_ex"), Faster(5.0)),
    ("10k sprites of two textures, to the same", ("sprites-two-textures", 10_000, "quadrille"), (10_000, "draw_texture_ex"), Faster(20.0)),
];

/// What is timed, the case, and the most milliseconds that a step should take.
const TIMES: &[(&str, Key, f64)] = &[
    ("Snapshot and restore of 10k bodies", ("snapshot", 10_000, "quadrille"), 2.0),
    ("A frame of the arena with 20k bullets", ("arena", 20_000, "quadrille"), 1000.0 / 60.0 / 4.0),
];

pub(super) fn table(outcomes: &[Outcome]) -> Result<String, String> {
    let find = |key: Key| {
        let found = outcomes.iter().find(|it| (&*it.bench, it.entities, &*it.implementation) == key);
        found.ok_or(format!("there is no result for {} {} {}", key.0, key.2, key.1))
    };
    let row = |what: &str, measured, goal, met| {
        vec![what.into(), measured, goal, if met { "yes" } else { "**no**" }.into()]
    };
    let mut rows = vec![["Quadrille", "Measured", "Goal", "Met"].map(String::from).to_vec()];
    for (what, key, (count, name), goal) in RATIOS {
        let (ours, other) = (find(*key)?, find((key.0, *count, name))?);
        let (speed, cost) = (other.times(ours), ours.times(other));
        rows.push(match goal {
            Faster(goal) => {
                row(what, format!("{speed:.1}x the speed"), format!("at least {goal}x"), speed >= *goal)
            }
            Within(goal) => {
                row(what, format!("{cost:.2}x the cost"), format!("at most {goal}x"), cost <= *goal)
            }
        });
    }
    for (what, key, goal) in TIMES {
        let ms = find(*key)?.ns_per_entity * key.1 as f64 / 1e6;
        rows.push(row(what, format!("{ms:.2} ms"), format!("under {goal:.1} ms"), ms < *goal));
    }
    Ok(markdown(&rows))
}
