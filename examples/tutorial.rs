//! The game that docs/tutorial.md builds. Arrows run and climb, Space jumps, R restarts, Tab swaps in an AI.

use quadrille::prelude::*;
use serde::{Deserialize, Serialize};

const MAP: &str = r"
    ..............................
    ......................o.o.....
    ....................------H...
    .........o................H...
    ......../##\..............H...
    .@..o../####\..o.....x....H..o
    ##############################";

const HERO: CollisionLayers = CollisionLayers::single(0);
const COIN: CollisionLayers = CollisionLayers::single(1);
const ENEMY: CollisionLayers = CollisionLayers::single(2);

#[derive(Clone, Debug, Serialize)]
struct Score(u32);

#[derive(Serialize, Deserialize)]
struct Restart;

fn levels() -> Result<Levels, Error> {
    Ok(Levels::new(Level::from_ascii(MAP)?)
        .spawn("@", |tick, at| {
            tick.world.spawn((
                Body::at(at.feet()),
                Platformer::default(),
                Controller::player(0),
                Collider::on(HERO).meets(COIN | ENEMY),
                Sprite::solid(0x4ade80),
                Effects::default(),
            ));
        })
        .spawn("o", |tick, at| {
            let body = Body::at(at.center()).sized(0.4, 0.4).pivot(0.5, 0.5);
            tick.world.spawn((body, Collider::on(COIN), Sprite::solid(0xfacc15)));
        })
        .spawn("x", |tick, at| {
            let (body, legs) = (Body::at(at.feet()).sized(0.9, 0.6), Platformer::default().running(2.0, 0.1));
            tick.world.spawn((
                body,
                legs,
                Controller::default(),
                Collider::on(ENEMY),
                Sprite::solid(0xf87171),
            ));
        })
        .on_start(|tick, _| tick.resources.insert(Score(0))))
}

fn game() -> Result<Game, Error> {
    let mut game = Game::builder().id("tutorial").build(levels()?);
    game.register::<Score>();
    game.on_fixed(patrol);
    game.on_fixed(touch).in_stage(Stage::Late);
    game.on_fixed(squash).in_stage(Stage::Late);
    game.on_request("restart", |tick, Restart| tick.resources.get_mut::<CurrentLevel>().restart());
    game.on_pre(read_keys);
    game.on_draw(10, Space::View, |canvas| {
        let text = format!("Coins {}   R restart   Tab AI", canvas.game.resources().get::<Score>().0);
        canvas.text(&text, vec2(4.0, 4.0), 0xffffff);
    });
    game.add(DebugOverlay::default());
    Ok(game)
}

fn patrol(tick: &mut Tick) {
    let leftward = tick.number() % 240 < 120;
    for pad in tick.world.query_mut::<&mut Controller>() {
        if pad.player_index().is_none() {
            pad.set(Input::default().with_stick(if leftward { Vec2::NEG_X } else { Vec2::X }));
        }
    }
}

fn touch(tick: &mut Tick) {
    let overlaps = tick.resources.get::<Overlaps>();
    for [_, coin] in overlaps.between(HERO, COIN) {
        tick.resources.get_mut::<Score>().0 += 1;
        tick.commands.destroy(coin);
        if let Ok(body) = tick.world.get::<&Body>(coin) {
            tick.events.send(Burst::new(body.center(), 10).color(0xfacc15));
        }
    }
    if overlaps.between(HERO, ENEMY).next().is_some() {
        tick.resources.get_mut::<CurrentLevel>().restart();
        tick.events.send(Jolt::Shake { cells: 0.3, seconds: 0.3 });
    }
}

fn squash(tick: &mut Tick) {
    for (legs, body, effects) in tick.world.query_mut::<(&Platformer, &Body, &mut Effects)>() {
        if legs.jumped() {
            effects.squash(1.3);
        } else if legs.landed(body) {
            effects.squash(0.7);
        }
    }
}

fn read_keys(frame: &mut Frame) {
    let pressed = |key| frame.cosmetics.get::<Devices>().pressed(key);
    let (restart, swap) = (pressed(Key::R), pressed(Key::Tab));
    if restart {
        frame.request(Restart);
    }
    if swap && frame.inputs.get_mut::<DeviceInput>(0).is_some() {
        frame.inputs.set(0, run_right);
    } else if swap {
        frame.inputs.set(0, DeviceInput::default());
    }
}

/// Runs to the right, and jumps over what is in its way.
fn run_right(seen: &Observation) -> Input {
    let mut bodies = seen.world.query::<(&Body, &Collider)>();
    let bodies: Vec<_> = bodies.iter().collect();
    let on = |layer| bodies.iter().filter(move |(_, collider)| collider.layers() == layer);
    let threat = on(HERO).any(|(hero, _)| on(ENEMY).any(|(enemy, _)| hero.distance_to(enemy) < 3.0));
    Input::default().with_stick(Vec2::X).with(Button::Jump, threat)
}

fn window() -> macroquad::window::Conf {
    App::window("Tutorial")
}

#[macroquad::main(window)]
async fn main() -> Result<(), Error> {
    App::new(game()?).run().await;
    Ok(())
}

#[test]
fn the_ai_collects_the_coins_on_the_ground() -> Result<(), Error> {
    let mut game = game()?;
    game.inputs().set(0, run_right);
    (0..300).for_each(|_| game.tick());
    assert_eq!(game.resources().get::<Score>().0, 4);
    Ok(())
}

#[test]
fn it_is_deterministic() {
    let build = || game().unwrap();
    quadrille::check_frame_rates(build, 300).unwrap();
    quadrille::check_replay(build, 300).unwrap();
    quadrille::check_rollback(build, 300).unwrap();
}
