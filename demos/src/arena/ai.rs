//! What the enemies and the hero's AI do with their controllers. Neither touches a body.

use std::f32::consts::TAU;

use quadrille::{math, prelude::*};

use super::{
    Progress,
    cast::{ENEMY, Enemy, HEART},
    trail::Trail,
};

const SPITTING_RANGE: f32 = 8.0;
const SHOOTING_RANGE: f32 = 11.0;
/// The hero's AI gives way to enemies within this many cells.
const PERSONAL_SPACE: f32 = 5.0;

fn has_room(map: &TileMap, body: &Body, way: Vec2) -> bool {
    Ray::sweeping(body.bounds(), way).hit_tile(map).is_none()
}

pub(super) fn steer_enemies(tick: &mut Tick) {
    let progress = *tick.resources.get::<Progress>();
    let Some(hero) = progress.hero.and_then(|hero| tick.world.query_one_mut::<&Body>(hero).ok().copied())
    else {
        return;
    };
    let (map, trail) = (tick.resources.get::<TileMap>(), tick.resources.get::<Trail>());
    let seconds = (tick.number() % 3600) as f32 * tick.dt();
    for (entity, enemy, body, cooldowns, controller) in
        tick.world.query_mut::<(Entity, &Enemy, &Body, &Cooldowns, &mut Controller)>()
    {
        let (toward, distance) = (body.direction_to(&hero), body.distance_to(&hero));
        let is_clear = has_room(&map, body, toward * (distance - 1.0).max(0.0));
        let heading = if is_clear { toward } else { trail.heading(body.center()).unwrap_or(toward) };
        let weave = toward.perp() * math::sin(4.0 * seconds + entity.id() as f32);
        let input = Input::default();
        controller.set(match enemy {
            _ if progress.is_over || cooldowns.has("hatch") => input,
            Enemy::Spitter if distance < SPITTING_RANGE && body.can_see(&hero, &map) => {
                input.with_stick(weave * 0.4).with_aim(toward).with(Button::Fire, true)
            }
            Enemy::Bat if is_clear => input.with_stick((heading + weave * 0.9).normalize_or_zero()),
            _ => input.with_stick(heading),
        });
    }
}

/// The hero's AI, an [`InputSource`]: it shoots the nearest enemy in sight, and keeps to open ground.
pub fn play(seen: &Observation<'_>) -> Input {
    let body_of = |entity| seen.world.get::<&Body>(entity).ok().map(|body| *body);
    let Some(hero) = seen.resources.get::<Progress>().hero.and_then(body_of) else { return Input::default() };
    let (map, overlaps) = (seen.resources.get::<TileMap>(), seen.resources.get::<Overlaps>());
    let nearest_in_sight = |layers| {
        let is_in_sight = |other| body_of(other).is_some_and(|other| hero.can_see(&other, &map));
        overlaps.nearest(hero.center(), SHOOTING_RANGE, layers, is_in_sight).and_then(body_of)
    };

    let home = Position::from(map.size().as_vec2() / 2.0) - hero.center();
    let heart = nearest_in_sight(HEART).map(|heart| hero.direction_to(&heart));
    let mut wish =
        heart.unwrap_or((home * 0.06).clamp_length_max(0.6) + home.perp().normalize_or_zero() * 0.3);
    let mut closest = f32::INFINITY;
    for enemy in overlaps.in_circle(hero.center(), PERSONAL_SPACE, ENEMY).filter_map(body_of) {
        let (away, distance) = (enemy.direction_to(&hero), enemy.distance_to(&hero).max(0.5));
        wish += (away + away.perp() * 0.4) * 8.0 / (distance * distance);
        closest = closest.min(distance);
    }
    let ways = (0..16).map(|turn| math::direction(turn as f32 * TAU / 16.0));
    let open = ways.filter(|way| has_room(&map, &hero, *way * 1.2));
    // It prefers the way that it is going, or it would dither.
    let wish = wish + hero.speed() * 0.06;
    let way = open.max_by(|a, b| a.dot(wish).total_cmp(&b.dot(wish))).unwrap_or_default();
    let input = Input::default().with_stick(way * wish.length().min(1.0)).with(Button::Dash, closest < 1.1);
    nearest_in_sight(ENEMY).map_or(input, |enemy| {
        let ahead = enemy.center() + enemy.speed() * hero.distance_to(&enemy) / 28.0;
        input.with_aim((ahead - hero.center()).normalize_or_zero()).with(Button::Fire, true)
    })
}
