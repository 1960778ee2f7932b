//! The simulation. Nothing here knows whether a player is a person, the AI or a peer.

use quadrille::{Bounce, Platformer, prelude::*};
use serde::{Deserialize, Serialize};

pub(super) const GOAL: u8 = 10;
/// While it is on, a fox ignores its player.
pub(super) const STUNNED: &str = "stunned";
/// While it is on, nothing hurts a fox.
pub(super) const SHIELDED: &str = "shielded";
/// While it is on, a spilled coin cannot be taken.
pub(super) const FLYING: &str = "flying";
const MOST_COINS: usize = 3;
const SNOWBALL_SPEED: f32 = 15.0;

/// The resource that says how the match stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Score {
    /// The coins that each player holds.
    pub coins: [u8; 2],
    /// The rounds that each has won.
    pub rounds: [u32; 2],
    /// Who has just won one, until the next begins.
    pub winner: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Fox(pub(super) usize);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Coin;

/// With who threw it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Snowball(pub(super) usize);

/// An event for the looks.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Moment {
    Collected(Position),
    Splashed(Position),
    Struck(Position),
    Won(usize),
}

pub(super) fn install(game: &mut Game, arena: Level) -> Result<(), Error> {
    let starts = [arena.marker("1")?, arena.marker("2")?];
    let spots: Vec<_> = arena.objects().iter().filter(|spot| spot.name() == "o").map(Object::feet).collect();
    game.register_saved::<Score>("score")
        .register_saved::<Fox>("fox")
        .register_saved::<Coin>("coin")
        .register_saved::<Snowball>("snowball")
        .register_saved::<Moment>("moment");
    game.insert_resource(Score::default());
    game.edit(|tick| tick.timers.every("coin", 1.1));
    game.add(Levels::new(arena).on_start(move |tick, _| begin_round(tick, starts)));
    game.on_fixed(steer);
    game.on_fixed(move |tick| drop_coins(tick, &spots)).named("drop_coins");
    game.on_fixed(fight).in_stage(Stage::Late);
    game.on_fixed(collect).in_stage(Stage::Late);
    Ok(())
}

fn begin_round(tick: &mut Tick, starts: [Position; 2]) {
    let mut score = tick.resources.get_mut::<Score>();
    (score.coins, score.winner) = ([0; 2], None);
    for (player, start) in starts.into_iter().enumerate() {
        let mut body = Body::at(start).sized(0.625, 0.875);
        body.face([1.0, -1.0][player]);
        let legs = Platformer::default().jumping(3.4, 0.36);
        let (sprite, animation, effects) =
            (Sprite::new("hero idle").on_layer(1), Animation::default(), Effects::default());
        let pad = Controller::player(player);
        tick.world.spawn((Fox(player), body, legs, pad, Cooldowns::default(), sprite, animation, effects));
    }
}

fn steer(tick: &mut Tick) {
    for (Fox(player), body, pad, cooldowns) in
        tick.world.query_mut::<(&Fox, &Body, &mut Controller, &mut Cooldowns)>()
    {
        if cooldowns.has(STUNNED) {
            pad.set(Input::default());
        } else if pad.pressed(Button::Fire) && !cooldowns.has_else_set("throw", 0.9) {
            let speed = vec2(body.facing() * SNOWBALL_SPEED, -4.0);
            let ball =
                Body::at(body.center()).sized(0.375, 0.375).pivot(0.5, 0.5).gravity(16.0).moving(speed);
            tick.commands.spawn((Snowball(*player), ball, Sprite::new("bullet").on_layer(2)));
        }
    }
    if tick.timers.fired("next round") {
        tick.resources.get_mut::<CurrentLevel>().restart();
    }
}

fn coin(at: impl Into<Position>, speed: Vec2) -> impl quadrille::hecs::Bundle {
    let body = Body::at(at).sized(0.6, 0.9).gravity(35.0).moving(speed);
    let cooldowns = Cooldowns::default().with(FLYING, 0.4);
    (Coin, body, Bounce::new(0.45), cooldowns, Sprite::new("coin"), Animation::default())
}

fn drop_coins(tick: &mut Tick, spots: &[Vec2]) {
    let mut lying = Vec::new();
    for body in tick.world.query_mut::<&mut Body>().with::<&Coin>() {
        body.set_speed_x(body.speed().x * if body.on_ground() { 0.8 } else { 0.995 });
        lying.push(body.position().to_vec2());
    }
    if tick.timers.fired("coin") && lying.len() < MOST_COINS {
        let free = spots.iter().filter(|spot| lying.iter().all(|coin| coin.distance(**spot) > 1.0));
        if let Some(spot) = tick.rng.pick(&free.collect::<Vec<_>>()) {
            tick.commands.spawn(coin(**spot, vec2(0.0, -6.0)));
        }
    }
}

/// Both as they stand, so that neither player has the edge of going first.
fn foxes(tick: &mut Tick) -> Vec<(usize, Entity, Body, bool)> {
    let foxes = tick.world.query_mut::<(&Fox, Entity, &Body, &Cooldowns)>().into_iter();
    foxes.map(|(fox, entity, body, cooldowns)| (fox.0, entity, *body, cooldowns.has(STUNNED))).collect()
}

fn fight(tick: &mut Tick) {
    let (foxes, mut blows) = (foxes(tick), Vec::new());
    for (ball, Snowball(thrower), body) in tick.world.query_mut::<(Entity, &Snowball, &Body)>() {
        let hit = foxes
            .iter()
            .find(|(player, _, fox, _)| player != thrower && fox.bounds().overlaps(body.bounds()));
        blows.extend(hit.map(|(_, fox, ..)| (*fox, body.moved().x.signum(), 2)));
        if hit.is_some() || body.on_ground() || body.on_wall().is_some() {
            tick.commands.destroy(ball);
            tick.events.send(Moment::Splashed(body.center()));
        }
    }
    for (_, upper, from, _) in &foxes {
        for (_, lower, onto, _) in &foxes {
            let above = (onto.position() - from.position()).y > 0.4 && from.speed().y > 0.0;
            if above && from.bounds().overlaps(onto.bounds()) {
                blows.push((*lower, from.facing(), 3));
                tick.world
                    .query_one_mut::<&mut Body>(*upper)
                    .into_iter()
                    .for_each(|body| body.set_speed_y(-17.0));
            }
        }
    }
    blows.into_iter().for_each(|(fox, side, coins)| strike(tick, fox, side, coins));
}

fn strike(tick: &mut Tick, fox: Entity, side: f32, most_coins: u8) {
    let Ok((Fox(player), body, cooldowns, effects)) =
        tick.world.query_one_mut::<(&Fox, &mut Body, &mut Cooldowns, &mut Effects)>(fox)
    else {
        return;
    };
    let mut score = tick.resources.get_mut::<Score>();
    if score.winner.is_some() || cooldowns.has_else_set(SHIELDED, 2.0) {
        return;
    }
    cooldowns.set(STUNNED, 0.6);
    body.bump(vec2(side * 7.0, 0.0));
    body.set_speed_y(-8.0);
    effects.blink(0xff_ff_ff);
    effects.squash(0.6);
    tick.events.send(Moment::Struck(body.center()));
    let spilled = score.coins[*player].min(most_coins);
    score.coins[*player] -= spilled;
    for _ in 0..spilled {
        let speed = vec2(tick.rng.float(-7.0..7.0), tick.rng.float(-14.0..-9.0));
        tick.commands.spawn(coin(body.position(), speed));
    }
}

fn collect(tick: &mut Tick) {
    let foxes = foxes(tick);
    let mut score = tick.resources.get_mut::<Score>();
    for (entity, body, cooldowns) in tick.world.query_mut::<(Entity, &Body, &Cooldowns)>().with::<&Coin>() {
        let touching =
            foxes.iter().filter(|(.., fox, stunned)| !stunned && fox.bounds().overlaps(body.bounds()));
        let nearest = touching.min_by(|a, b| a.2.distance_to(body).total_cmp(&b.2.distance_to(body)));
        if let Some(&(player, ..)) = nearest.filter(|_| score.winner.is_none() && !cooldowns.has(FLYING)) {
            tick.commands.destroy(entity);
            tick.events.send(Moment::Collected(body.center()));
            score.coins[player] += 1;
            if score.coins[player] == GOAL {
                score.winner = Some(player);
                score.rounds[player] += 1;
                tick.timers.after("next round", 3.0);
                tick.events.send(Moment::Won(player));
            }
        }
    }
}
