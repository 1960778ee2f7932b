//! Frogs and the Toad King. Crawlers and moths have the engine's ready brains.

use quadrille::{Light, ReadyBrains, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    cast::{BREAKABLE, DARKNESS, HARMFUL},
    hero::Hero,
    progress::Feat,
};

const DROP_GRAVITY: f32 = 14.0;
/// The seconds that the king's leap takes, under its gravity of 50.
const LEAP_SECONDS: f32 = 0.95;

/// Sits, and spits at a flame that it can see.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Frog;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Toad;

pub(super) fn install(game: &mut Game) {
    game.add(ReadyBrains).register_saved::<Frog>("frog").register_saved::<Toad>("toad");
    game.on_fixed(run_frogs);
    game.on_fixed(run_toad);
}

fn flame(tick: &mut Tick) -> Body {
    let hero = tick.world.query_mut::<&Body>().with::<&Hero>().into_iter().next();
    hero.copied().unwrap_or(Body::at(Position::default()))
}

/// Water, which flies until it meets a wall or the floor.
fn water(clip: &str, mut body: Body, layers: CollisionLayers) -> impl quadrille::hecs::Bundle + use<> {
    body.face(body.speed().x);
    let (sprite, light) = (Sprite::new(clip).on_layer(DARKNESS + 1), Light::new(0x40_70_c0, 1.5));
    let flight = Projectile::hitting(CollisionLayers::NONE).through_platforms();
    (body, flight, Collider::on(layers), TimeScale::default(), sprite, Animation::default(), light)
}

/// A drop that comes down on `target` after this many seconds.
fn lob(from: Position, target: Position, seconds: f32) -> impl quadrille::hecs::Bundle + use<> {
    let speed = (target - from) / seconds - Vec2::Y * DROP_GRAVITY * seconds / 2.0;
    water("drop", Body::at(from).sized(0.4, 0.4).gravity(DROP_GRAVITY).moving(speed), HARMFUL | BREAKABLE)
}

fn run_frogs(tick: &mut Tick) {
    let flame = flame(tick);
    let map = tick.resources.get::<TileMap>();
    for (pattern, body, sprite) in
        tick.world.query_mut::<(&mut Sequence, &mut Body, &mut Sprite)>().with::<&Frog>()
    {
        body.face((flame.position() - body.position()).x);
        pattern.run(|steps| {
            steps.forever(|steps| {
                steps.wait_until(body.distance_to(&flame) < 10.0 && body.can_see(&flame, &map));
                steps.then(|| sprite.set_clip("frog puffed"));
                steps.wait(0.6);
                steps.then(|| {
                    sprite.set_clip("frog");
                    tick.commands.spawn(lob(body.center(), flame.center(), 1.1));
                    tick.events.send(PlaySound::new("croak").pitch(2.0).at(body.center()));
                });
                steps.wait(1.8);
            });
        });
    }
}

/// Two leaps that each send out waves, a fan of drops, and a nap. At half its life it hurries.
fn run_toad(tick: &mut Tick) {
    let flame = flame(tick);
    for (pattern, body, life, sprite) in
        tick.world.query_mut::<(&mut Sequence, &mut Body, &Life, &mut Sprite)>().with::<&Toad>()
    {
        let haste = if life.points() * 2 > life.max() { 1.0 } else { 0.65 };
        let gap = (flame.position() - body.position()).x;
        body.face(if body.on_ground() { gap } else { 0.0 });
        pattern.run(|steps| {
            steps.wait_until(gap.abs() < 13.0);
            steps.then(|| tick.events.send(PlaySound::new("croak").pitch(0.7)));
            steps.forever(|steps| {
                steps.repeat(2, |steps| {
                    steps.then(|| sprite.set_clip("toad"));
                    steps.wait(0.8 * haste);
                    steps.then(|| sprite.set_clip("toad crouch"));
                    steps.wait(0.6 * haste);
                    steps.then(|| {
                        sprite.set_clip("toad leap");
                        body.set_speed(vec2(
                            gap / LEAP_SECONDS,
                            -body.gravity_strength() * LEAP_SECONDS / 2.0,
                        ));
                    });
                    steps.wait_until(body.on_ground() && body.speed().y >= 0.0);
                    steps.then(|| {
                        body.stop();
                        for side in [-1.0, 1.0] {
                            let wave = Body::at(body.position()).sized(0.6, 0.6).moving(Vec2::X * 7.0 * side);
                            tick.commands.spawn(water("wave", wave, HARMFUL));
                        }
                        tick.events.send(Feat::Quake(body.position()));
                    });
                });
                steps.then(|| sprite.set_clip("toad spit"));
                steps.wait(0.8 * haste);
                steps.then(|| {
                    for aside in [-3.5, 0.0, 3.5] {
                        tick.commands.spawn(lob(body.center(), flame.position() + Vec2::X * aside, 1.6));
                    }
                    tick.events.send(PlaySound::new("croak"));
                    sprite.set_clip("toad rest");
                });
                steps.wait(2.2 * haste);
            });
        });
    }
}
