//! The hero's AI.

use quadrille::prelude::*;

use super::{Run, rules::GEM, scene::MIDDLE, workload::ENEMY};

/// Keeps away from the enemies that are close, and otherwise goes for the nearest gem in sight.
pub fn play(seen: &Observation<'_>) -> Input {
    let center_of = |entity| seen.world.get::<&Body>(entity).ok().map(|body| body.center());
    let Some(hero) = center_of(seen.resources.get::<Run>().hero) else { return Input::default() };
    let overlaps = seen.resources.get::<Overlaps>();
    let map = seen.resources.get::<TileMap>();

    let threats = overlaps.in_circle(hero, 3.0, ENEMY).filter_map(center_of);
    let away: Vec2 = threats.map(|enemy| (hero - enemy) / (hero - enemy).length_squared().max(0.1)).sum();
    let in_sight = |gem| center_of(gem).is_some_and(|gem| map.has_line_of_sight(hero, gem));
    let gem = overlaps.nearest(hero, 14.0, GEM, in_sight).and_then(center_of);
    let lure = (gem.unwrap_or(MIDDLE.into()) - hero).clamp_length_max(1.0);
    Input::default().with_stick((away * 3.0 + lure).clamp_length_max(1.0))
}
