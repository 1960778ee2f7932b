//! What happens when the hero meets something, and how a run ends and starts again.

use quadrille::{Overlaps, SlowMotion, prelude::*};
use serde::{Deserialize, Serialize};

use super::cast::{self, BEETLE, COIN, Coin, DOOR, HERO, Hero};

const STOMP_SPEED: f32 = 15.0;
const ENDING_SECONDS: f32 = 1.5;
/// The cooldown that keeps a hurt hero from being hurt again.
pub(super) const SHIELD: &str = "shield";
const SHIELD_SECONDS: f32 = 1.2;

/// The resource that says how the game stands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The coins collected since this level began.
    pub coins: u32,
    /// The coins that it began with.
    pub coins_in_level: u32,
    /// How many runs reached the door.
    pub wins: u32,
    /// How many ran out of hearts.
    pub deaths: u32,
    /// How many times a level has begun.
    pub starts: u32,
    /// How this run ended, and the ticks until the next.
    pub ending: Option<(Ending, u32)>,
}

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// At the door.
    Won,
    /// Out of hearts.
    Died,
}

/// The request to start again from the first level.
#[derive(Serialize, Deserialize)]
pub(super) struct Restart;

/// Events for the effects, each with its place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Feat {
    Collected(Position),
    Stomped(Position),
    Won(Position),
}

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Progress>("progress").register_saved::<Feat>("feat");
    game.on_request("restart", |tick, Restart| {
        tick.resources.get_mut::<Progress>().ending = Some((Ending::Died, 0))
    });
    game.on_fixed(hold_still_at_the_end);
    game.on_fixed(collect_coins).in_stage(Stage::Late);
    game.on_fixed(meet_dangers).in_stage(Stage::Late);
    game.on_fixed(fall_into_pits).in_stage(Stage::Late);
    game.on_fixed(end_run).in_stage(Stage::Late);
}

/// A hero who walked in from a neighboring level is there already.
pub(super) fn begin(tick: &mut Tick, level: &Level) {
    if tick.world.query_mut::<&Hero>().into_iter().len() == 0 {
        cast::spawn_hero(tick, level);
    }
    let mut progress = tick.resources.get_mut::<Progress>();
    (progress.coins, progress.starts) = (0, progress.starts + 1);
    progress.coins_in_level = tick.world.query_mut::<&Coin>().into_iter().len() as u32;
}

pub(crate) fn is_harmful(tile: Tile) -> bool {
    tile.is("spikes") || tile.is("lava")
}

/// Only the lower middle of a harmful cell hurts, which is where the points are.
pub(super) fn is_on_spikes(bounds: Bounds, map: &TileMap) -> bool {
    let points = |cell: IVec2| Bounds::new(Position::in_cell(cell) - vec2(0.375, 0.4), vec2(0.75, 0.4));
    map.tiles_in(bounds).any(|(cell, tile)| is_harmful(tile) && points(cell).overlaps(bounds))
}

/// Whether a body stands on the level's bottom edge, other than at the foot of a ladder.
pub(super) fn is_at_the_bottom(body: &Body, map: &TileMap) -> bool {
    let feet = body.position();
    feet.to_dvec2().y >= map.size().y.into() && map.get(feet.cell()).shape() == Shape::Empty
}

/// Bounces a hero who has come down on a beetle that it touches. Returns whether it had.
pub(super) fn stomp(hero: &mut Body, beetle: &Body) -> bool {
    let from_above = hero.moved().y > 0.0 && (hero.previous_position() - beetle.center()).y < 0.0;
    if from_above {
        hero.set_speed_y(-STOMP_SPEED);
    }
    from_above
}

fn hold_still_at_the_end(tick: &mut Tick) {
    if tick.resources.get::<Progress>().ending.is_some() {
        for pad in tick.world.query_mut::<&mut Controller>().with::<&Hero>() {
            pad.set(Input::default());
        }
    }
}

fn collect_coins(tick: &mut Tick) {
    for [_, coin] in tick.resources.get::<Overlaps>().between(HERO, COIN) {
        let Ok(body) = tick.world.get::<&Body>(coin) else { continue };
        tick.commands.destroy(coin);
        tick.resources.get_mut::<Progress>().coins += 1;
        tick.events.send(Feat::Collected(body.center()));
    }
}

fn meet_dangers(tick: &mut Tick) {
    if tick.resources.get::<Progress>().ending.is_some() {
        return;
    }
    let mut attacker = None;
    for pair @ [_, beetle] in tick.resources.get::<Overlaps>().between(HERO, BEETLE) {
        let mut bodies = tick.world.view_mut::<&mut Body>();
        let [Some(hero), Some(body)] = bodies.get_disjoint_mut(pair) else { continue };
        if stomp(hero, body) {
            tick.commands.destroy(beetle);
            let shell = cast::sprite(tick.resources.get::<CurrentLevel>().level(), "beetle squashed", 1);
            tick.commands.spawn((Body::at(body.position()).gravity(60.0), shell, TimeToLive::new(0.6)));
            tick.events.send(Feat::Stomped(body.center()));
            tick.events.send(HitStop::new(0.05));
        } else {
            attacker = Some((beetle, (hero.position() - body.position()).x.signum()));
        }
    }
    for (body, life, cooldowns) in tick.world.query_mut::<(&mut Body, &mut Life, &mut Cooldowns)>() {
        if body.is_crushed() {
            life.kill(None);
        }
        let touched = attacker.is_some() || is_on_spikes(body.bounds(), &tick.resources.get());
        if touched && !cooldowns.has_else_set(SHIELD, SHIELD_SECONDS) {
            life.hit(1, attacker.map(|(beetle, _)| beetle));
            body.set_speed(vec2(0.0, -12.0));
            body.bump(Vec2::X * 6.0 * attacker.map_or(-body.facing(), |(_, away)| away));
            tick.events.send(HitStop::new(0.08));
        }
    }
}

/// Whether the hero touches the bottom of a pit. One who jumps again at once lives, and released replays may hold such a run.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn is_in_a_pit(game: &Game) -> bool {
    let (map, mut heroes) = (game.resources().get::<TileMap>(), game.world().query::<(&Hero, &Body)>());
    heroes
        .iter()
        .any(|(hero, body)| hero.fears_pits == Some(true) && body.on_ground() && is_at_the_bottom(body, &map))
}

fn fall_into_pits(tick: &mut Tick) {
    for (hero, body, life) in tick.world.query_mut::<(&mut Hero, &Body, &mut Life)>() {
        // A tick after it arrives, since by then it has crossed into any level below.
        if body.on_ground() && body.moved().y == 0.0 {
            let at_the_bottom = is_at_the_bottom(body, &tick.resources.get());
            if *hero.fears_pits.get_or_insert(!at_the_bottom) && at_the_bottom {
                life.kill(None);
            }
        }
    }
}

fn end_run(tick: &mut Tick) {
    let (mut progress, ticks) = (tick.resources.get_mut::<Progress>(), tick.rate().ticks(ENDING_SECONDS));
    let at_door = tick.resources.get::<Overlaps>().between(HERO, DOOR).next().is_some();
    for (hero, body, life) in tick.world.query_mut::<(Entity, &Body, &Life)>().with::<&Hero>() {
        progress.ending = match progress.ending {
            Some((_, 0)) => {
                let mut current = tick.resources.get_mut::<CurrentLevel>();
                let first = current.project().first().id().to_owned();
                current.go_to(&first);
                tick.commands.destroy(hero);
                None
            }
            Some((ending, left)) => Some((ending, left - 1)),
            None if !life.is_alive() => {
                progress.deaths += 1;
                tick.events.send(SlowMotion::new("death", 0.35, 0.7));
                Some((Ending::Died, ticks))
            }
            None if at_door => {
                progress.wins += 1;
                tick.events.send(Feat::Won(body.center()));
                Some((Ending::Won, ticks))
            }
            None => None,
        };
    }
}
