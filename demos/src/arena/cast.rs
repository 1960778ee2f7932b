//! Who and what is in the arena.

use quadrille::{TopDown, hecs::World, prelude::*};
use serde::{Deserialize, Serialize};

pub(super) const HERO: CollisionLayers = CollisionLayers::single(0);
pub(super) const ENEMY: CollisionLayers = CollisionLayers::single(1);
pub(super) const HEART: CollisionLayers = CollisionLayers::single(2);

/// Sprites on it are drawn from the top of the screen down. Bullets and sparks fly on the next.
pub(super) const GROUND_LAYER: i16 = 0;
pub(super) const AIR_LAYER: i16 = 1;

const HEARTS: u32 = 5;
/// An enemy grows for this long before it moves or hurts, so that none appears on top of the hero.
pub(super) const HATCH_SECONDS: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Enemy {
    Slime,
    /// Fast and frail, and weaves as it comes.
    Bat,
    /// Keeps its distance and shoots.
    Spitter,
    /// Bursts into slimes.
    Giant,
}

pub(super) struct Breed {
    clip: &'static str,
    tint: u32,
    pub(super) blood: u32,
    pub(super) scale: f32,
    speed: f32,
    life: u32,
    pub(super) points: u32,
}

impl Enemy {
    pub(super) fn breed(self) -> Breed {
        let slime = Breed {
            clip: "slime walk",
            tint: 0xff_ff_ff,
            blood: 0x84_cc_1a,
            scale: 1.0,
            speed: 2.6,
            life: 3,
            points: 10,
        };
        match self {
            Self::Slime => slime,
            Self::Bat => {
                Breed { clip: "bat flight", blood: 0xef_44_44, speed: 5.0, life: 1, points: 15, ..slime }
            }
            Self::Spitter => {
                Breed { tint: 0xff_80_ff, blood: 0xe8_79_f9, speed: 3.2, life: 4, points: 25, ..slime }
            }
            Self::Giant => Breed { scale: 5.0 / 3.0, speed: 1.9, life: 24, points: 100, ..slime },
        }
    }
}

/// Fires along its owner's aim while the owner's controller holds Fire.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Gun {
    pub(super) aim: Vec2,
    pub(super) reload_seconds: f32,
    pub(super) bullet_speed: f32,
    pub(super) hits: CollisionLayers,
}

/// A bullet of the storm, as against one out of a gun.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stray;

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Enemy>("enemy").register_saved::<Gun>("gun").register_saved::<Stray>("stray");
}

pub(super) fn hero(world: &mut World, feet: Position) -> Entity {
    let gun = Gun { aim: Vec2::X, reload_seconds: 0.12, bullet_speed: 28.0, hits: ENEMY };
    let hero = world.spawn((
        walker(feet, 0.625),
        Controller::player(0),
        TopDown::default().running(7.0, 0.08),
        Collider::on(HERO).meets(ENEMY | HEART),
        gun,
        Life::new(HEARTS).lingering(),
        Cooldowns::default(),
        Sprite::new("top-down hero walk").on_layer(GROUND_LAYER),
        Animation::default(),
        Effects::default(),
    ));
    // Just below the hero's feet, so that it is sorted in front, and then lifted to the hands.
    let mut sprite = Sprite::new("gun").on_layer(GROUND_LAYER);
    (sprite.pivot, sprite.offset) = (Some(vec2(0.1, 0.53)), vec2(0.0, -0.33));
    world.spawn((Body::at(feet), Parent::new(hero).at(vec2(0.0, 0.02)), sprite));
    hero
}

fn walker(feet: Position, size: f32) -> Body {
    let skid = Friction::half_life(0.08);
    Body::at(feet).sized(size, size).bump_friction(skid, skid)
}

pub(super) fn enemy(world: &mut World, enemy: Enemy, feet: Position, hatch_seconds: f32) {
    let breed = enemy.breed();
    let entity = world.spawn((
        enemy,
        // Even a giant fits through a gap of one cell, as its trail may lead through one.
        walker(feet, (0.75 * breed.scale).min(0.98)),
        Controller::default(),
        TopDown::default().running(breed.speed, 0.25),
        Collider::on(ENEMY).pushed_by(ENEMY, 110.0 / (breed.scale * breed.scale)),
        Life::new(breed.life),
        Cooldowns::default().with("hatch", hatch_seconds),
        Sprite::new(breed.clip).tinted(breed.tint).on_layer(GROUND_LAYER),
        Animation::default(),
        Effects::default(),
    ));
    if enemy == Enemy::Spitter {
        let _ = world
            .insert_one(entity, Gun { aim: Vec2::X, reload_seconds: 1.8, bullet_speed: 8.0, hits: HERO });
    }
}

pub(super) fn heart(feet: Position) -> (Body, Collider, TimeToLive, Sprite) {
    (
        Body::at(feet),
        Collider::on(HEART),
        TimeToLive::new(12.0),
        Sprite::new("heart full").on_layer(GROUND_LAYER),
    )
}

pub(super) fn bullet(center: Position, speed: Vec2, hits: CollisionLayers) -> (Body, Projectile) {
    let body = Body::at(center).sized(0.25, 0.25).pivot(0.5, 0.5).moving(speed);
    (body, Projectile::hitting(hits).through_platforms())
}
