//! The hero, its gun, the gems, and how a run ends.

use quadrille::{Crowd, Rng, hecs::World, math, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    scene::{self, BULLET_SPEED, BULLETS, MIDDLE, VICTIMS},
    workload::{self, ENEMY},
};

const HERO: CollisionLayers = CollisionLayers::single(1);
pub(super) const GEM: CollisionLayers = CollisionLayers::single(2);

/// The seconds to last.
pub(super) const RUN_SECONDS: u32 = 180;
const RESTART_SECONDS: f32 = 4.0;
const HEARTS: u32 = 6;
/// Enemies come back at least this many cells from the hero, which is out of view.
const SPAWN_DISTANCE: f32 = 22.0;
const GUN_RANGE: f32 = 11.0;
const MAGNET_RANGE: f32 = 4.5;
/// The radians between two bullets of a volley.
const FAN: f32 = 0.2;

/// How the run stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Run {
    /// Who is played.
    pub hero: Entity,
    /// How long it has lasted.
    pub ticks: u32,
    /// From 1. Each makes the gun better.
    pub level: u32,
    /// Those collected toward the next level.
    pub gems: u32,
    /// The enemies killed.
    pub kills: u32,
    /// Once it has ended, whether the hero lasted.
    pub won: Option<bool>,
}

/// The event of a bullet hurting an enemy.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Wound {
    pub(super) at: Vec2,
    pub(super) damage: u32,
}

impl Run {
    fn new(hero: Entity) -> Self {
        Self { hero, ticks: 0, level: 1, gems: 0, kills: 0, won: None }
    }

    pub(super) fn gems_for_next_level(&self) -> u32 {
        4 + self.level * self.level
    }

    /// Enemies come back tougher as the run goes on.
    fn enemy_life(&self) -> u32 {
        8 + self.ticks / 100
    }
}

pub(super) fn install(game: &mut Game, enemies: u32) {
    let hero = game.spawn((
        scene::square(MIDDLE, 0.625),
        TopDown::default().running(5.5, 0.08),
        Controller::player(0),
        Collider::on(HERO).meets(ENEMY | GEM).round(),
        Crowd::yielding(0.15),
        Life::new(HEARTS).lingering(),
        Cooldowns::default(),
        Sprite::new("top-down hero walk").on_layer(1),
        Animation::default(),
        Effects::default(),
    ));
    let run = Run::new(hero);
    game.insert_resource(run).register_saved::<Run>("run").register_saved::<Wound>("wound");
    game.edit(|tick| {
        for _ in 0..enemies {
            let center = place_away_from(MIDDLE, SPAWN_DISTANCE / 3.0, &tick.resources.get(), &mut tick.rng);
            workload::spawn_enemy(tick, center, run.enemy_life());
        }
    });
    game.on_fixed(chase);
    game.on_fixed(fire);
    game.on_fixed(land_hits).in_stage(Stage::Late);
    game.on_fixed(collect_gems).in_stage(Stage::Late);
    game.on_fixed(bite).in_stage(Stage::Late);
    game.on_fixed(end_or_restart).in_stage(Stage::Last);
}

fn place_away_from(hero: Vec2, distance: f32, map: &TileMap, rng: &mut Rng) -> Vec2 {
    loop {
        let place = scene::free_place(map, rng);
        if place.distance(hero) > distance {
            return place;
        }
    }
}

fn hero_center(tick: &Tick) -> Position {
    tick.world.get::<&Body>(tick.resources.get::<Run>().hero).map_or(MIDDLE.into(), |body| body.center())
}

fn chase(tick: &mut Tick) {
    workload::chase(tick, hero_center(tick));
}

fn fire(tick: &mut Tick) {
    let run = *tick.resources.get::<Run>();
    let center = hero_center(tick);
    let map = tick.resources.get::<TileMap>();
    let place = |enemy| tick.world.get::<&Body>(enemy).map_or(center, |body| body.center());
    let in_sight = |enemy| map.has_line_of_sight(center, place(enemy));
    let Some(target) = tick.resources.get::<Overlaps>().nearest(center, GUN_RANGE, ENEMY, in_sight) else {
        return;
    };
    let aim = (place(target) - center).try_normalize().unwrap_or(Vec2::X);
    let reload = (0.4 - 0.02 * run.level as f32).max(0.1);
    let Ok(cooldowns) = tick.world.query_one_mut::<&mut Cooldowns>(run.hero) else { return };
    if run.won.is_some() || cooldowns.has_else_set("reload", reload) {
        return;
    }
    for bullet in 0..run.level.min(BULLETS) as i32 {
        // The first flies true, and the others to either side in turn.
        let side = if bullet % 2 == 0 { bullet / 2 } else { -(bullet + 1) / 2 };
        let speed = aim.rotate(math::direction(FAN * side as f32)) * BULLET_SPEED;
        tick.commands.spawn(workload::bullet(center.to_vec2(), speed, (1 + run.level / 3).min(VICTIMS)));
    }
}

fn land_hits(tick: &mut Tick) {
    let hero = hero_center(tick).to_vec2();
    let mut run = tick.resources.get_mut::<Run>();
    for ProjectileHit { projectile, hit, .. } in tick.events.read() {
        let Target::Entity(enemy) = hit.target else { continue };
        // An earlier bullet of this tick may have killed it, and so sent it far away.
        let Some(center) = tick.world.get::<&Body>(enemy).ok().map(|body| body.center()) else { continue };
        if (center - hit.point).length() > 2.0 {
            continue;
        }
        let damage = tick.rng.int(8..13) as u32 + run.level / 2;
        tick.events.send(Wound { at: center.to_vec2(), damage });
        if scene::hurt(&mut tick.world, enemy, projectile, damage) {
            continue;
        }
        run.kills += 1;
        tick.events.send(Burst::new(center, 5).color(0x84_cc_1a).size(0.16).speed(2.0..6.0));
        let gem = Sprite::new("gem").on_layer(-1);
        tick.commands.spawn((
            scene::square(center.to_vec2(), 0.5).ghost(),
            Collider::on(GEM),
            TimeToLive::new(20.0),
            gem,
        ));
        let far_off = place_away_from(hero, SPAWN_DISTANCE, &tick.resources.get(), &mut tick.rng);
        respawn(&mut tick.world, enemy, far_off, &run);
    }
}

fn respawn(world: &mut World, enemy: Entity, center: Vec2, run: &Run) {
    scene::revive(world, enemy, center);
    if let Ok((life, sprite)) = world.query_one_mut::<(&mut Life, &mut Sprite)>(enemy) {
        *life = Life::new(run.enemy_life()).lingering();
        // They redden as they toughen.
        let green = 255 - (170 * run.ticks / (60 * RUN_SECONDS)).min(170);
        sprite.tint = Rgba([255, green as u8, 255, 255]);
    }
}

fn collect_gems(tick: &mut Tick) {
    let center = hero_center(tick);
    let overlaps = tick.resources.get::<Overlaps>();
    let mut run = tick.resources.get_mut::<Run>();
    if run.won.is_some() {
        return;
    }
    for gem in overlaps.in_circle(center, MAGNET_RANGE, GEM) {
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(gem) {
            body.set_speed((center - body.center()).normalize_or_zero() * 14.0);
        }
    }
    for [_, gem] in overlaps.between(HERO, GEM) {
        tick.commands.destroy(gem);
        run.gems += 1;
    }
    if run.gems >= run.gems_for_next_level() {
        run.gems -= run.gems_for_next_level();
        run.level += 1;
        tick.world.query_one_mut::<&mut Life>(run.hero).into_iter().for_each(|life| life.heal(1));
        tick.events.send(Burst::new(center, 40).color(0x67_e8_f9).speed(6.0..12.0).on_layer(2));
    }
}

/// A bite costs a heart, and throws the crowd back to make room.
fn bite(tick: &mut Tick) {
    let center = hero_center(tick);
    let run = *tick.resources.get::<Run>();
    let overlaps = tick.resources.get::<Overlaps>();
    let hero = tick.world.query_one_mut::<(&mut Life, &mut Cooldowns, &mut Effects)>(run.hero);
    let Ok((life, cooldowns, effects)) = hero else { return };
    if run.won.is_some()
        || overlaps.between(HERO, ENEMY).next().is_none()
        || cooldowns.has_else_set("safe", 1.5)
    {
        return;
    }
    life.hit(1, None);
    effects.blink(0xf8_71_71);
    tick.events.send(Jolt::Shake { cells: 0.3, seconds: 0.3 });
    for enemy in overlaps.in_circle(center, 4.0, ENEMY) {
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(enemy) {
            body.bump((body.center() - center).normalize_or_zero() * 9.0);
        }
    }
}

fn end_or_restart(tick: &mut Tick) {
    let last_tick = RUN_SECONDS * tick.rate().hz();
    let mut run = tick.resources.get_mut::<Run>();
    let hero = tick.world.query_one_mut::<(&mut Body, &mut Life, &mut Cooldowns)>(run.hero);
    let Ok((body, life, cooldowns)) = hero else { return };
    if run.won.is_none() {
        run.ticks += 1;
        if run.ticks >= last_tick || !life.is_alive() {
            run.won = Some(life.is_alive());
            cooldowns.set("restart", RESTART_SECONDS);
        }
        return;
    }
    if !life.is_alive() {
        body.stop();
    }
    if cooldowns.has("restart") {
        return;
    }
    *run = Run::new(run.hero);
    life.heal(HEARTS);
    body.teleport(MIDDLE);
    let colliders: Vec<_> =
        tick.world.query_mut::<(Entity, &Collider)>().into_iter().map(|(it, on)| (it, on.layers())).collect();
    for (entity, layers) in colliders {
        if layers == GEM {
            tick.commands.destroy(entity);
        } else if layers == ENEMY {
            let center = place_away_from(MIDDLE, SPAWN_DISTANCE / 3.0, &tick.resources.get(), &mut tick.rng);
            respawn(&mut tick.world, entity, center, &run);
        }
    }
}
