//! The swarm's cost against its entity count, as an SVG with two logarithmic axes.
#![expect(clippy::disallowed_methods, reason = "a chart is no simulation")]

use crate::{Outcome, outcome::short_count};

const SERIES: [(&str, &str); 9] = [
    ("rapier2d", "#92400e"),
    ("macroquad-platformer", "#be185d"),
    ("bevy_ecs", "#1d4ed8"),
    ("hecs", "#7c3aed"),
    ("bevy_ecs-parallel", "#0891b2"),
    ("bevy_ecs-swept", "#c2410c"),
    ("quadrille", "#15803d"),
    ("quadrille-parallel", "#65a30d"),
    ("floor", "#6b7280"),
];
const LEFT: f64 = 64.0;
const RIGHT: f64 = 560.0;
const TOP: f64 = 48.0;
const BOTTOM: f64 = 400.0;
const LABEL_HEIGHT: f64 = 15.0;

/// Draws the swarm's results from 1,000 to a million bodies.
pub fn chart(outcomes: &[Outcome]) -> String {
    let swarm =
        || outcomes.iter().filter(|it| it.bench == "swarm" && (1000..=1_000_000).contains(&it.entities));
    let decades = || swarm().map(|it| it.ns_per_entity.log10());
    let (low, high) = (decades().fold(1.0, f64::min) - 0.1, decades().fold(2.0, f64::max) + 0.1);
    let x = |count: usize| LEFT + (RIGHT - LEFT) * ((count as f64).log10() - 3.0) / 3.0;
    let y = |ns: f64| BOTTOM - (BOTTOM - TOP) * (ns.log10() - low) / (high - low);
    let text = |x: f64, y: f64, anchor: &str, color: &str, text: &str| {
        format!(r#"<text x="{x:.0}" y="{:.0}" text-anchor="{anchor}" fill="{color}">{text}</text>"#, y + 4.0)
    };
    let grid = |path: String| format!(r##"<path d="{path}" stroke="#e5e7eb"/>"##);
    let mut svg = vec![
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 450" font-family="sans-serif" font-size="13">"#.into(),
        r#"<rect width="740" height="450" fill="white"/>"#.into(),
        text(LEFT, 22.0, "start", "black", "The swarm: nanoseconds for one body and one tick. Lower is better."),
        text((LEFT + RIGHT) / 2.0, BOTTOM + 36.0, "middle", "black", "bodies"),
    ];
    for count in [1000, 10_000, 100_000, 1_000_000] {
        svg.push(grid(format!("M{:.0} {TOP}V{BOTTOM}", x(count))));
        svg.push(text(x(count), BOTTOM + 16.0, "middle", "black", &short_count(count)));
    }
    for ns in [0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0] {
        if (TOP..=BOTTOM).contains(&y(ns)) {
            svg.push(grid(format!("M{LEFT} {:.0}H{RIGHT}", y(ns))));
            svg.push(text(LEFT - 10.0, y(ns), "end", "black", &ns.to_string()));
        }
    }
    let mut labels = Vec::new();
    for (name, color) in SERIES {
        let points =
            swarm().filter(|it| it.implementation == name).map(|it| (x(it.entities), y(it.ns_per_entity)));
        let points: Vec<_> = points.collect();
        let path: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        let width = if name.starts_with("quadrille") { 3 } else { 2 };
        svg.push(format!(
            r#"<polyline points="{}" fill="none" stroke="{color}" stroke-width="{width}"/>"#,
            path.join(" ")
        ));
        svg.extend(
            points
                .iter()
                .map(|(x, y)| format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{color}"/>"#)),
        );
        labels.extend(points.last().map(|end| (*end, name, color)));
    }
    // From the top down, each label moves clear of the one before.
    labels.sort_by(|a, b| a.0.1.total_cmp(&b.0.1));
    let mut free = 0.0;
    for ((x, y), name, color) in labels {
        svg.push(text(x + 10.0, y.max(free), "start", color, name));
        free = y.max(free) + LABEL_HEIGHT;
    }
    svg.join("\n") + "\n</svg>\n"
}
