//! The lab's simulation: gameBase's hero in a small room, and short-lived test entities.

use quadrille::{Rng, prelude::*};
use serde::{Deserialize, Serialize};

/// The pixels in a cell.
pub(super) const GRID: f32 = 48.0;
pub(super) const HZ: f32 = 30.0;
const PROBE_SECONDS: f32 = 2.4;
/// The sheet's frames are a third of a cell.
const ART_SCALE: Vec2 = Vec2::splat(GRID / 16.0);

const ROOM: &str = "
    ################
    #..............#
    #..............#
    #.........###..#
    #..............#
    #.....##.......#
    #..@..##......##
    ################";

/// A test entity, numbered in the order of spawning.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Probe(u64);

/// How many test entities there have been.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Spawned(u64);

/// What the lab's buttons ask of the simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Experiment {
    Bump,
    Spawn,
    DestroyLatest,
}

pub(super) fn game(seed: u64) -> Result<Game, Error> {
    let room = Level::from_ascii(ROOM)?;
    let map = room.tile_map(&TileRules::default());
    let mut game = Game::builder().id("lab").rate(TickRate::HZ_30).seed(seed).build(map);
    let [x, y] = [0.84, 0.94].map(|kept| Friction::per_tick(kept, TickRate::HZ_30));
    let body = Body::at(room.marker("@")?).sized(0.625, 0.875).gravity(0.05 * HZ * HZ).friction(x, y);
    game.spawn((
        body,
        Controller::player(0),
        Cooldowns::default(),
        enlarged("hero idle"),
        Animation::default(),
    ));
    game.register_saved::<Probe>("probe").register_saved::<Spawned>("spawned").insert_resource(Spawned(0));
    game.on_fixed(walk_and_jump);
    game.on_request("experiment", experiment);
    Ok(game)
}

fn enlarged(clip: &str) -> Sprite {
    let mut sprite = Sprite::new(clip);
    sprite.scale = ART_SCALE;
    sprite
}

fn walk_and_jump(tick: &mut Tick) {
    for (body, pad, cooldowns, sprite) in
        tick.world.query_mut::<(&mut Body, &Controller, &mut Cooldowns, &mut Sprite)>()
    {
        let walk = pad.stick().x;
        body.set_speed_x(body.speed().x + 0.045 * HZ * walk);
        body.face(walk);
        if body.on_ground() {
            cooldowns.set("coyote", 0.1);
        }
        if pad.pressed(Button::Jump) && cooldowns.take("coyote") {
            body.set_speed_y(-0.85 * HZ);
        }
        let on_foot = if walk == 0.0 { "hero idle" } else { "hero run" };
        sprite.set_clip(if body.on_ground() { on_foot } else { "hero jump" });
    }
}

fn experiment(tick: &mut Tick, experiment: Experiment) {
    match experiment {
        Experiment::Bump => {
            for body in tick.world.query_mut::<&mut Body>().with::<&Controller>() {
                body.bump(vec2(-0.4 * body.facing(), -0.2) * HZ);
            }
        }
        Experiment::Spawn => {
            let mut spawned = tick.resources.get_mut::<Spawned>();
            spawned.0 += 1;
            let body = Body::at(vec2(tick.rng.float(2.0..14.0), 2.0)).sized(0.75, 0.625).gravity(30.0);
            let body = body.moving(vec2(tick.rng.float(-3.0..3.0), 0.0));
            let looks = (enlarged("slime walk"), Animation::default());
            tick.world.spawn((Probe(spawned.0), body, TimeToLive::new(PROBE_SECONDS), looks.0, looks.1));
        }
        Experiment::DestroyLatest => {
            let probes = tick.world.query_mut::<(Entity, &Probe)>().into_iter();
            if let Some((latest, _)) = probes.max_by_key(|(_, probe)| probe.0) {
                tick.commands.destroy(latest);
            }
        }
    }
}

/// An AI that walks, and at a wall either jumps or turns.
pub(super) fn wanderer(seed: u64) -> impl InputSource {
    let (mut rng, mut heading) = (Rng::new(seed), 1.0);
    move |seen: &Observation<'_>| {
        let mut heroes = seen.world.query::<&Body>().with::<&Controller>();
        let Some(body) = heroes.iter().next().filter(|body| body.on_ground()) else {
            return Input::default().with_stick(vec2(heading, 0.0));
        };
        let blocked = body.on_wall() == Some(heading);
        let jump = rng.chance(if blocked { 0.5 } else { 0.03 });
        if blocked && !jump {
            heading = -heading;
        }
        Input::default().with_stick(vec2(heading, 0.0)).with(Button::Jump, jump)
    }
}
