//! What each object of the LDtk project becomes.

use quadrille::{Chase, Light, Patrol, hecs::EntityBuilder, prelude::*};
use serde::{Deserialize, Serialize};

use super::foes::{Frog, Toad};

pub(super) const HERO: CollisionLayers = CollisionLayers::single(0);
/// What costs a heart to touch.
pub(super) const HARMFUL: CollisionLayers = CollisionLayers::single(1);
/// What a slash hits.
pub(super) const BREAKABLE: CollisionLayers = CollisionLayers::single(2);
/// What has a [`Thing`].
pub(super) const THING: CollisionLayers = CollisionLayers::single(3);
/// The darkness lies on this draw layer, so what is over it glows.
pub(super) const DARKNESS: i16 = 10;
pub(super) const FLAME: u32 = 0xe0_a0_58;

/// Something that the hero finds by walking up to it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Thing {
    Ember,
    Heart,
    Dash,
    Feather,
    Lantern,
    Snail,
    Beacon,
}

/// A seal or a boss. The gates of its room open once it is gone.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Lock;

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Thing>("thing").register_saved::<Lock>("lock");
}

pub(super) fn spawn(tick: &mut Tick, object: &Object) {
    let body = |width, height| Body::at(object.feet()).sized(width, height);
    let thing = |thing: Thing, width, height| (thing, body(width, height).ghost(), Collider::on(THING));
    let mortal =
        |life, layers| (Life::new(life), Collider::on(layers), Cooldowns::default(), Effects::default());
    let foe = |life| mortal(life, HARMFUL | BREAKABLE);
    let flame = |radius| Light::new(FLAME, radius).flickering(0.04);
    let walker = (Platformer::default().running(2.0, 0.1), Controller::default(), Patrol::default());
    let flier = (TopDown::default().running(3.5, 0.4), Controller::default(), Chase::players().within(8.0));
    let rise = Tween::new(Vec2::ZERO).to(vec2(0.0, -3.0), 1.2, Ease::InOut(Curve::Cubic));

    let mut entity = EntityBuilder::new();
    let sprite = Sprite::new(&object.name().to_lowercase());
    entity.add_bundle((object.key(), sprite, Animation::default()));
    match object.name() {
        "Ember" => entity.add_bundle(thing(Thing::Ember, 1.0, 1.0)).add(flame(2.0)),
        "Heart" => entity.add_bundle(thing(Thing::Heart, 1.0, 1.0)).add(Light::new(0xff_80_90, 3.0)),
        "Dash" => entity.add_bundle(thing(Thing::Dash, 1.0, 1.5)).add(Light::new(0x90_d0_ff, 5.0)),
        "Feather" => entity.add_bundle(thing(Thing::Feather, 1.0, 1.5)).add(flame(5.0)),
        "Lantern" => entity.add_bundle(thing(Thing::Lantern, 1.5, 2.5)).add(flame(0.0)),
        "Beacon" => entity.add_bundle(thing(Thing::Beacon, 2.0, 4.0)).add(flame(0.0)),
        "Snail" => entity.add_bundle(thing(Thing::Snail, 5.0, 2.0)),
        "Torch" => entity.add_bundle((body(1.0, 1.0).ghost(), flame(5.0))),
        "Mushroom" => entity.add_bundle((body(1.0, 1.0).ghost(), Light::new(0x30_b0_b0, 3.5))),
        "Crawler" => entity.add_bundle(foe(2)).add_bundle(walker).add(body(0.8, 0.55)),
        "Moth" => entity.add_bundle(foe(2)).add_bundle(flier).add_bundle((body(0.7, 0.7), flame(1.5))),
        "Frog" => entity.add_bundle(foe(2)).add_bundle((Frog, body(0.8, 0.7).gravity(60.0))),
        "Toad" => entity.add_bundle(foe(24)).add_bundle((Toad, Lock, body(2.1, 1.9).gravity(50.0))),
        "Seal" => entity.add_bundle(mortal(3, BREAKABLE)).add_bundle((Lock, body(0.8, 1.6).ghost())),
        "Gate" => entity.add_bundle((Solid::default(), body(1.0, 3.0).ghost(), BodyTween::new(rise))),
        _ => entity.add(body(1.0, 1.0).ghost()),
    };
    // Foes pass in front of the furniture, and a bubble can slow them.
    if entity.has::<Life>() {
        entity.add_bundle((sprite.on_layer(1), TimeScale::default(), Sequence::default()));
    }
    tick.world.spawn(entity.build());
}
