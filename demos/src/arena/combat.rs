//! Shooting, dashing, getting hurt and dying.

use quadrille::{TopDown, math, prelude::*};

use super::{
    Progress,
    cast::{self, AIR_LAYER, ENEMY, Enemy, Gun, HEART, HERO, Stray},
};

const DASH_SPEED: f32 = 26.0;
const HEART_CHANCE: f32 = 0.05;
const SPARK: u32 = 0xfd_e6_8a;

pub(super) fn install(game: &mut Game) {
    game.on_fixed(dash);
    game.on_fixed(fire_guns);
    game.on_fixed(land_shots).in_stage(Stage::Late);
    game.on_fixed(touch).in_stage(Stage::Late);
    game.on_fixed(settle_deaths).in_stage(Stage::Last);
}

fn dash(tick: &mut Tick) {
    for (body, pad, life, cooldowns, effects) in
        tick.world.query_mut::<(&mut Body, &Controller, &Life, &mut Cooldowns, &mut Effects)>()
    {
        let Some(way) = pad.stick().try_normalize().filter(|_| pad.pressed(Button::Dash)) else { continue };
        if life.is_alive() && !cooldowns.has_else_set("dash", 0.7) {
            body.bump(way * DASH_SPEED);
            cooldowns.extend("safe", 0.25);
            effects.squash(0.7);
            tick.events.send(Burst::new(body.position(), 10).toward(-way, 1.0).color(0xcb_d5_e1));
            tick.events.send(PlaySound::new("dash").at(body.center()));
        }
    }
}

fn fire_guns(tick: &mut Tick) {
    let map = tick.resources.get::<TileMap>();
    for (body, pad, gun, cooldowns) in
        tick.world.query_mut::<(&Body, &Controller, &mut Gun, &mut Cooldowns)>()
    {
        let (input, center) = (pad.input(), body.center());
        let pointer = input.pointer().map(|pointer| Position::from(pointer) - center);
        let aims = [input.aim(), pointer.unwrap_or(input.stick())];
        gun.aim = aims.into_iter().find_map(Vec2::try_normalize).unwrap_or(gun.aim);
        let is_firing = pad.held(Button::Fire) || input.aim() != Vec2::ZERO;
        if !is_firing || cooldowns.has_else_set("reload", gun.reload_seconds) {
            continue;
        }
        let way = gun.aim.rotate(math::direction(tick.rng.float(-0.04..0.04)));
        // The muzzle may be poking through a wall.
        let muzzle = Ray::between(center, center + way * 0.6)
            .hit_tile(&map)
            .map_or(center + way * 0.6, |hit| hit.point);
        let color = if gun.hits == HERO { 0xf0_6b_ff } else { SPARK };
        let (body, projectile) = cast::bullet(muzzle, way * gun.bullet_speed, gun.hits);
        let sprite = Sprite::new("bullet").tinted(color).on_layer(AIR_LAYER);
        tick.commands.spawn((body, projectile, sprite, TimeToLive::new(3.0)));
        tick.events
            .send(Burst::new(muzzle, 3).toward(way, 0.9).seconds(0.05..0.15).speed(5.0..12.0).color(color));
        let pitch = if gun.hits == HERO { 0.6 } else { 1.0 };
        tick.events.send(PlaySound::new("shot").at(muzzle).pitch(pitch).vary_pitch(0.08));
        if pad.player_index().is_some() {
            tick.events.send(Jolt::Bump(way * -0.06));
        }
    }
}

type Victim<'a> = (&'a mut Body, &'a mut Life, &'a mut Cooldowns, &'a mut Effects, Option<&'a Enemy>);

/// Takes a point off, and knocks the victim this way.
pub(super) fn hurt(tick: &mut Tick, victim: Entity, way: Vec2) {
    let Ok((body, life, cooldowns, effects, enemy)) = tick.world.query_one_mut::<Victim<'_>>(victim) else {
        return;
    };
    if cooldowns.has("safe") || !life.hit(1, None) {
        return;
    }
    effects.blink(0xff_ff_ff);
    effects.squash(0.75);
    match enemy {
        Some(enemy) => body.bump(way * 5.0 / (enemy.breed().scale * enemy.breed().scale)),
        None => {
            body.bump(way * 16.0);
            cooldowns.set("safe", 1.2);
            tick.events.send(Burst::new(body.center(), 16).color(0xf8_71_71).speed(3.0..9.0));
            tick.events.send(Jolt::Shake { cells: 0.35, seconds: 0.3 });
            tick.events.send(HitStop::new(0.08));
            tick.events.send(PlaySound::new("hurt"));
        }
    }
}

fn land_shots(tick: &mut Tick) {
    let shots = tick.events.read::<ProjectileHit>().filter_map(|event| {
        let mut shot = tick.world.query_one::<&Body>(event.projectile).without::<&Stray>();
        Some((event.hit, shot.get().ok()?.speed().normalize_or_zero()))
    });
    for (hit, way) in shots.collect::<Vec<_>>() {
        let back = hit.normal.try_normalize().unwrap_or(-way);
        tick.events.send(
            Burst::new(hit.point, 5).toward(back, 2.2).seconds(0.1..0.3).color(SPARK).on_layer(AIR_LAYER),
        );
        if let Target::Entity(victim) = hit.target {
            tick.events.send(PlaySound::new("hit").at(hit.point).vary_pitch(0.2));
            hurt(tick, victim, way);
        }
    }
}

fn touch(tick: &mut Tick) {
    let overlaps = tick.resources.get::<Overlaps>();
    overlaps.each::<(Entity, &Body, Option<&mut Life>)>(
        &mut tick.world,
        HERO,
        HEART,
        |(.., life), (heart, body, _)| {
            life.into_iter().for_each(|life| life.heal(1));
            tick.commands.destroy(heart);
            tick.events.send(Burst::new(body.center(), 14).color(0xfd_a4_af).gravity(-8.0));
            tick.events.send(PlaySound::new("coin").pitch(0.75));
        },
    );
    let mut bite = None;
    overlaps.each::<(Entity, &Body, &Cooldowns)>(
        &mut tick.world,
        HERO,
        ENEMY,
        |(hero, at, _), (_, enemy, cooldowns)| {
            if !cooldowns.has("hatch") {
                bite = Some((hero, enemy.direction_to(at)));
            }
        },
    );
    drop(overlaps);
    bite.into_iter().for_each(|(hero, way)| hurt(tick, hero, way));
}

fn settle_deaths(tick: &mut Tick) {
    let (mut progress, rate) = (tick.resources.get_mut::<Progress>(), tick.rate());
    for Died { entity, .. } in tick.events.read() {
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(entity) {
            progress.end_run(rate);
            body.set_speed(Vec2::ZERO);
            tick.commands.remove::<TopDown>(entity);
            tick.commands.remove::<Gun>(entity);
            tick.commands.remove::<Collider>(entity);
            tick.events.send(SlowMotion::new("death", 0.3, 1.0));
            tick.events.send(PlaySound::new("lose"));
        }
        let Some((enemy, body)) =
            tick.destroyed.get::<&Enemy>(entity).zip(tick.destroyed.get::<&Body>(entity))
        else {
            continue;
        };
        let breed = enemy.breed();
        progress.score += breed.points;
        progress.best = progress.best.max(progress.score);
        tick.events.send(
            Burst::new(body.center(), (18.0 * breed.scale) as u32)
                .color(breed.blood)
                .size(0.19)
                .speed(2.0..8.0),
        );
        tick.events.send(Jolt::Shake { cells: 0.08 * breed.scale * breed.scale, seconds: 0.15 });
        tick.events.send(PlaySound::new("burst").at(body.center()).pitch(1.0 / breed.scale).vary_pitch(0.15));
        if *enemy == Enemy::Giant {
            (0..4).for_each(|_| cast::enemy(&mut tick.world, Enemy::Slime, body.position(), 0.3));
        }
        if *enemy == Enemy::Giant || tick.rng.chance(HEART_CHANCE) {
            tick.commands.spawn(cast::heart(body.position()));
        }
    }
}
