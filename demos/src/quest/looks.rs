//! Poses, light, dust, sound and the camera. None of it can change the game.

use quadrille::{Light, Lighting, ObjectKey, Scaling, Tweenable, math, prelude::*};

use super::{
    Progress,
    cast::{DARKNESS, Lock, Thing},
    hero::{Bubble, Hero, SHIELD},
    progress::{Feat, LIT},
};
use crate::sounds;

const SPARK: u32 = 0xff_d0_60;
const WATER: u32 = 0x7f_d0_ff;
const DAWN: u32 = 0xff_e0_c8;
/// The draw layer of the rooms' furthest backdrop.
const SKY: i16 = -5;

/// How far the sun is up, from 0 to 1. It is a cosmetic.
struct Sunrise(f32);

pub(super) fn install(game: &mut Game) -> Result<(), Error> {
    game.add(Lighting::new(Rgba::WHITE, DARKNESS));
    let mut camera = game.cosmetics().get_mut::<GameCamera>();
    camera.view = uvec2(426, 240);
    camera.scaling = Scaling::Fit;
    camera.dead_zone = vec2(1.5, 2.5);
    camera.lead = vec2(0.0, -1.0);
    drop(camera);
    game.on_fixed(sounds::sound_jumps).in_stage(Stage::Late);
    game.on_fixed(kick_up_dust).in_stage(Stage::Late);
    game.on_frame(set_the_scene).always();
    game.insert_cosmetic(Sunrise(0.0)).on_draw(SKY, Space::View, draw_sunrise);
    game.on_frame(pose_hero);
    game.on_frame(look_ahead);
    game.on_frame(pose_things).always();
    game.on_frame(show_feats);
    game.on_frame(show_blows);
    sounds::install(game, "dusk")
}

/// Each room has its light and its music in the level's fields.
fn set_the_scene(frame: &mut Frame<'_>) {
    let current = frame.resources.get::<CurrentLevel>();
    let fields = current.level().fields();
    let is_dawn = frame.resources.get::<Progress>().won && fields["music"].as_str() == Some("dusk");
    let mut sunrise = frame.cosmetics.get_mut::<Sunrise>();
    sunrise.0 = if is_dawn { (sunrise.0 + frame.time().real_dt / 3.0).min(1.0) } else { 0.0 };
    let night = fields["light"].as_color().unwrap_or(Rgba::WHITE);
    frame.cosmetics.get_mut::<Lighting>().ambient = night.blend(DAWN.into(), sunrise.0);
    drop(sunrise);

    let is_fight_over = frame.world.query::<&Lock>().iter().len() == 0;
    let track = match fields["music"].as_str() {
        _ if is_dawn => "meadow",
        Some("siege") if is_fight_over => "dusk",
        track => track.unwrap_or("dusk"),
    };
    frame.cosmetics.insert(Music::new(track).fade(1.5));
}

/// Bands of color over the night sky, from blue down to gold.
fn draw_sunrise(canvas: &mut Canvas<'_>) {
    const BANDS: u8 = 16;
    let opacity = 0.85 * canvas.game.cosmetics().get::<Sunrise>().0;
    let size = canvas.size() / vec2(1.0, BANDS.into());
    for band in (0..BANDS).map(f32::from).filter(|_| opacity > 0.0) {
        let color = Rgba::from(0x58_90_e8).blend(0xff_b0_60.into(), (band / 10.0).min(1.0));
        canvas.rectangle(Vec2::Y * size * band, size, color.with_alpha(opacity));
    }
}

fn sparks(at: Position, count: u32, color: u32) -> Burst {
    Burst::new(at, count).color(color).on_layer(DARKNESS + 2)
}

/// In a tick, because a jump or a dash begins in just the one.
fn kick_up_dust(tick: &mut Tick) {
    let is_beat = tick.number().is_multiple_of(12);
    for (body, legs, abilities, effects) in
        tick.world.query_mut::<(&Body, &Platformer, &Abilities, &mut Effects)>()
    {
        let dust =
            |count| Burst::new(body.position(), count).color(0xc8_c0_d8).seconds(0.2..0.4).speed(1.0..3.0);
        if abilities.air_jumped() {
            tick.events.send(sparks(body.position(), 12, SPARK).toward(Vec2::Y, 2.5).seconds(0.2..0.4));
        } else if legs.jumped() || legs.landed(body) {
            effects.squash(if legs.jumped() { 1.3 } else { 0.7 });
            tick.events.send(dust(7).toward(Vec2::NEG_Y, 3.0));
        }
        if abilities.dashed() {
            effects.squash(0.7);
            tick.events.send(PlaySound::new("dash"));
        }
        if abilities.is_dashing() {
            tick.events.send(sparks(body.center(), 3, WATER).speed(0.3..1.5).seconds(0.2..0.4));
        } else if is_beat {
            let tip = body.position() - Vec2::Y * 1.2;
            tick.events.send(sparks(tip, 1, SPARK).size(0.07).toward(Vec2::NEG_Y, 1.0).speed(0.5..1.5));
        }
    }
}

fn pose_hero(frame: &mut Frame<'_>) {
    let fade = math::exp(-4.0 * frame.time().dt);
    for (body, abilities, life, cooldowns, sprite, light) in
        frame.world.query_mut::<(&Body, &Abilities, &Life, &Cooldowns, &mut Sprite, &mut Light)>()
    {
        let shield = cooldowns.ratio(SHIELD);
        sprite.set_clip(match body.on_ground() {
            _ if shield > 0.8 || !life.is_alive() => "hero hurt",
            _ if abilities.is_dashing() => "hero dash",
            true if body.speed().x.abs() > 0.5 => "hero run",
            true => "hero idle",
            false if body.speed().y < 0.0 => "hero jump",
            false => "hero fall",
        });
        let is_blinking = life.is_alive() && (shield * 16.0) as u32 % 2 == 1;
        sprite.tint = Rgba::WHITE.with_alpha(if is_blinking { 0.4 } else { 1.0 });
        let radius = if life.is_alive() { 7.0 } else { 0.0 };
        light.radius = radius + (light.radius - radius) * fade;
    }
}

/// So that even a phone shows the far side of a gap.
fn look_ahead(frame: &mut Frame<'_>) {
    let mut camera = frame.cosmetics.get_mut::<GameCamera>();
    let fade = math::exp(-1.5 * frame.time().dt);
    for body in frame.world.query_mut::<&Body>().with::<&Hero>() {
        let ahead = 3.0 * body.facing();
        camera.lead.x = ahead + (camera.lead.x - ahead) * fade;
    }
}

fn pose_things(frame: &mut Frame<'_>) {
    let current = frame.resources.get::<CurrentLevel>();
    let won = frame.resources.get::<Progress>().won;
    let fade = math::exp(-3.0 * frame.time().real_dt);
    let bob = 0.1 * math::sin(3.0 * frame.time().elapsed as f32) - 0.15;
    for (thing, key, sprite, light) in
        frame.world.query_mut::<(&Thing, &ObjectKey, &mut Sprite, &mut Light)>()
    {
        let (clip, radius) = match thing {
            Thing::Lantern if current.is_marked(*key, LIT) => ("lantern lit", 7.0),
            Thing::Lantern => ("lantern", 1.5),
            Thing::Beacon if won => ("beacon lit", 30.0),
            Thing::Beacon => ("beacon", 0.0),
            _ => {
                sprite.offset.y = bob;
                continue;
            }
        };
        sprite.set_clip(clip);
        light.radius = radius + (light.radius - radius) * fade;
    }
    for (age, sprite) in frame.world.query_mut::<(&TimeToLive, &mut Sprite)>().with::<&Bubble>() {
        sprite.scale = Vec2::splat((25.0 * (1.0 - age.ratio())).min(1.0));
        sprite.tint = Rgba::WHITE.with_alpha((6.0 * age.ratio()).min(1.0));
    }
    // A gate rises into the wall, not over it.
    frame.world.query_mut::<&mut Sprite>().with::<&Solid>().into_iter().for_each(|gate| gate.layer = -2);
}

fn show_feats(frame: &mut Frame<'_>) {
    let events = frame.events;
    for feat in events.read::<Feat>() {
        let (sound, burst, shake) = match feat {
            Feat::Found(Thing::Ember, _, at) => ("coin", sparks(at, 12, SPARK), 0.0),
            Feat::Found(Thing::Lantern | Thing::Snail, _, at) => ("chime", sparks(at, 20, SPARK), 0.0),
            Feat::Found(Thing::Beacon, _, at) => {
                let fountain = sparks(at, 200, SPARK).toward(Vec2::NEG_Y, 1.5).speed(4.0..16.0);
                ("win", fountain.seconds(1.0..3.0).gravity(8.0), 0.2)
            }
            Feat::Found(_, _, at) => ("win", sparks(at, 40, SPARK).speed(3.0..9.0), 0.0),
            Feat::Unlocked(at) => ("burst", sparks(at, 60, 0xd8_90_ff).speed(3.0..12.0).size(0.2), 0.3),
            Feat::Hurt(at) => ("hurt", sparks(at, 14, 0xf6_e7_c8).gravity(15.0), 0.25),
            Feat::Quake(at) => ("stomp", sparks(at, 24, WATER).toward(Vec2::NEG_Y, 2.5).gravity(20.0), 0.3),
            Feat::TalkedAgain(_) => continue,
        };
        // A dialogue may hold the game in this very frame, and its fanfare should not wait.
        events.send(if matches!(feat, Feat::Found(..)) {
            PlaySound::new(sound).menu()
        } else {
            PlaySound::new(sound)
        });
        events.send(burst);
        if shake > 0.0 {
            events.send(Jolt::Shake { cells: shake, seconds: 0.35 });
        }
        if matches!(feat, Feat::Unlocked(_)) {
            events.send(SlowMotion::new("unlocked", 0.3, 0.6));
        }
    }
}

fn show_blows(frame: &mut Frame<'_>) {
    let events = frame.events;
    for blow in events.read::<Damaged>() {
        if let Ok(effects) = frame.world.query_one_mut::<&mut Effects>(blow.entity) {
            effects.blink(Rgba::WHITE);
        }
        events.send(HitStop::new(0.05));
        events.send(PlaySound::new("hit").vary_pitch(0.1));
        blow.center().into_iter().for_each(|at| events.send(sparks(at.into(), 6, SPARK).seconds(0.1..0.3)));
    }
    for death in events.read::<Died>() {
        let is_hero = frame.world.get::<&Hero>(death.entity).is_ok();
        events.send(PlaySound::new(if is_hero { "lose" } else { "stomp" }));
        death
            .center()
            .into_iter()
            .for_each(|at| events.send(sparks(at.into(), 16, 0xf5_9a_b0).gravity(12.0)));
    }
    for ProjectileHit { hit, .. } in events.read() {
        events.send(sparks(hit.point, 6, WATER).toward(hit.normal, 2.0).gravity(20.0));
    }
}
