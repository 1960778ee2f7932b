//! The candle: its slash and its bubble, and what hurts it.

use quadrille::{Light, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    Progress,
    cast::{BREAKABLE, DARKNESS, FLAME, HARMFUL, HERO, THING, Thing},
    progress::Feat,
};

pub(super) const SIZE: Vec2 = vec2(0.6, 0.85);
/// Cells ahead of the hero's middle.
pub(super) const SLASH_REACH: f32 = 2.0;
/// The cooldown that keeps a hurt hero from being hurt again.
pub(super) const SHIELD: &str = "shield";
/// The cooldown until the next bubble.
pub(super) const BREATH: &str = "breath";
const BUBBLE_RADIUS: f32 = 3.5;
const BUBBLE_PACE: f32 = 0.3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Hero {
    /// Where thorns send it back to.
    footing: Position,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Slash;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Bubble;

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Hero>("hero").register_saved::<Slash>("slash").register_saved::<Bubble>("bubble");
    game.on_fixed(slash_and_blow);
    game.on_fixed(slow_foes_in_bubbles);
    game.on_fixed(cut).in_stage(Stage::Late);
    game.on_fixed(suffer).in_stage(Stage::Late);
}

pub(super) fn legs() -> Platformer {
    Platformer::default().running(7.5, 0.07).jumping(3.3, 0.36).air_control(0.9).falling(1.25, 20.0)
}

pub(super) fn spawn(tick: &mut Tick, start: &Object) {
    let progress = *tick.resources.get::<Progress>();
    tick.world.spawn((
        Hero { footing: start.feet().into() },
        Carried::in_place_of("Player"),
        Controller::player(0),
        Body::at(start.feet()).sized(SIZE.x, SIZE.y),
        legs(),
        progress.abilities(),
        Collider::on(HERO).meets(HARMFUL | THING),
        Life::new(progress.hearts()).lingering(),
        Cooldowns::default(),
        Sprite::new("hero idle").on_layer(DARKNESS + 1),
        Animation::default(),
        Effects::default(),
        Light::new(FLAME, 7.0).flickering(0.03),
    ));
}

/// A dead hero is lit again as it arrives at its lantern, while the fade still hides it.
pub(super) fn arrive(tick: &mut Tick, _: &Level) {
    let hearts = tick.resources.get::<Progress>().hearts();
    for (entity, hero, body, life) in tick.world.query_mut::<(Entity, &mut Hero, &Body, &mut Life)>() {
        hero.footing = body.position();
        if !life.is_alive() {
            *life = Life::new(hearts).lingering();
        }
        tick.commands.remove::<Suspended>(entity);
    }
}

/// Only the lower half of a cell of thorns hurts, which is where the points are.
pub(super) fn is_on_thorns(body: &Body, map: &TileMap) -> bool {
    let points = |cell: IVec2| Bounds::new(Position::in_cell(cell) - vec2(0.4, 0.5), vec2(0.8, 0.5));
    map.tiles_in(body.bounds()).any(|(cell, tile)| tile.is("spikes") && points(cell).overlaps(body.bounds()))
}

fn slash_and_blow(tick: &mut Tick) {
    let mut things = tick.world.query::<(&Thing, &Body)>();
    let snail = things.iter().find(|(thing, _)| **thing == Thing::Snail).map(|(_, snail)| snail.bounds());
    let mut heroes = tick.world.query::<(Entity, &Body, &Controller, &mut Cooldowns)>().with::<&Hero>();
    for (hero, body, pad, cooldowns) in &mut heroes {
        if !tick.world.get::<&Life>(hero).is_ok_and(|life| life.is_alive()) {
            continue;
        }
        let glowing = |clip| Sprite::new(clip).on_layer(DARKNESS + 2);
        if pad.held(Button::Fire) && !cooldowns.has_else_set("slash", 0.3) {
            let offset = vec2(body.facing() * SLASH_REACH / 2.0, 0.1);
            let mut arc = Body::at(body.position() + offset).sized(SLASH_REACH, 1.6).ghost();
            arc.face(body.facing());
            let looks = (glowing("slash"), Animation::default());
            tick.commands.spawn((Slash, arc, Parent::new(hero), TimeToLive::new(0.15), looks.0, looks.1));
            tick.events.send(PlaySound::new("slash").vary_pitch(0.1));
        }
        // Beside the snail, the same button talks.
        let is_alone = snail.is_none_or(|snail| !snail.overlaps(body.bounds()));
        let has_bubble = tick.resources.get::<Progress>().bubble;
        if pad.pressed(Button::Use) && has_bubble && is_alone && !cooldowns.has_else_set(BREATH, 6.0) {
            let place = Body::at(body.center()).pivot(0.5, 0.5).ghost();
            let glow = Light::new(0x50_80_c0, 2.0 * BUBBLE_RADIUS);
            tick.commands.spawn((Bubble, place, TimeToLive::new(4.0), glowing("bubble"), glow));
            tick.events.send(PlaySound::new("bubble"));
        }
    }
}

/// The hero has no `TimeScale`, so it keeps its own pace.
fn slow_foes_in_bubbles(tick: &mut Tick) {
    let mut bubbles = tick.world.query::<&Body>().with::<&Bubble>();
    for (body, scale) in &mut tick.world.query::<(&Body, &mut TimeScale)>() {
        let is_caught = bubbles.iter().any(|bubble| bubble.distance_to(body) < BUBBLE_RADIUS);
        scale.set(if is_caught { BUBBLE_PACE } else { 1.0 });
    }
}

/// A slash hits each foe once, and bats drops out of the air.
fn cut(tick: &mut Tick) {
    let mut arcs = tick.world.query_mut::<(Entity, &Body)>().with::<&Slash>().into_iter();
    let Some((slash, arc)) = arcs.next().map(|(slash, arc)| (slash, *arc)) else { return };
    for foe in tick.resources.get::<Overlaps>().in_box(arc.bounds(), BREAKABLE) {
        match tick.world.query_one_mut::<(&mut Life, &mut Body, Option<&Controller>)>(foe) {
            Ok((life, ..)) if life.last_source() == Some(slash) => {}
            Ok((life, body, walks)) => {
                life.hit(1, Some(slash));
                body.bump(Vec2::X * arc.facing() * if walks.is_some() { 9.0 } else { 0.0 });
            }
            Err(_) => tick.commands.destroy(foe),
        }
    }
}

fn suffer(tick: &mut Tick) {
    let map = tick.resources.get::<TileMap>();
    let touched = tick.resources.get::<Overlaps>().between(HERO, HARMFUL).next();
    let attacker = touched.and_then(|[_, foe]| Some(tick.world.get::<&Body>(foe).ok()?.position()));
    for (entity, hero, body, life, cooldowns) in
        tick.world.query_mut::<(Entity, &mut Hero, &mut Body, &mut Life, &mut Cooldowns)>()
    {
        let is_firm = |side: f32| map.is_solid((body.position() + vec2(side, 0.5)).cell());
        let is_pricked = is_on_thorns(body, &map);
        if body.on_ground() && !is_pricked && is_firm(-0.9) && is_firm(0.9) {
            hero.footing = body.position();
        }
        let is_struck = attacker.is_some() && !cooldowns.has(SHIELD);
        if !life.is_alive() || !is_pricked && !is_struck {
            continue;
        }
        // One blow that knocks the hero into thorns costs one heart, not two.
        if !cooldowns.has(SHIELD) {
            life.hit(1, None);
        }
        cooldowns.set(SHIELD, 1.2);
        tick.events.send(Feat::Hurt(body.center()));
        if !life.is_alive() {
            body.set_speed(vec2(0.0, -8.0));
        } else if is_pricked {
            body.teleport(hero.footing);
            body.stop();
        } else if let Some(attacker) = attacker {
            body.set_speed(vec2(6.0 * (body.position() - attacker).x.signum(), -9.0));
        }
        let stun = if life.is_alive() { Suspended::new(0.25) } else { Suspended::UNTIL_REMOVED };
        tick.commands.insert(entity, (stun,));
    }
}
