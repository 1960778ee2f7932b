//! Who is in a level: what each object becomes, and how beetles and lifts move.

use quadrille::{Collider, CollisionLayers, Platformer, Solid, prelude::*};
use serde::{Deserialize, Serialize};

use super::{props, rules::is_harmful};

pub(super) const HERO: CollisionLayers = CollisionLayers::single(0);
pub(super) const COIN: CollisionLayers = CollisionLayers::single(1);
pub(super) const BEETLE: CollisionLayers = CollisionLayers::single(2);
pub(super) const DOOR: CollisionLayers = CollisionLayers::single(3);

const HEARTS: u32 = 3;
const LIFT_SPEED: f32 = 3.5;
const LIFT_REST_SECONDS: f32 = 0.8;
/// The lift's picture, in cells.
const LIFT_ART: Vec2 = vec2(3.0, 0.5);

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hero {
    /// Whether the level's bottom edge is a pit. It is a floor instead if the hero's first landing was on it.
    pub(super) fears_pits: Option<bool>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Coin;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Beetle;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Door;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Lift {
    from: Position,
    to: Position,
    resting_ticks: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Start,
    Coin,
    Beetle,
    Door,
    Lift,
}

/// Other people's levels have names of their own, so an object goes by a word in its name, or by its ASCII letter.
const ROLES: [(Role, &str, &[&str]); 5] = [
    (Role::Start, "@", &["player", "hero", "start"]),
    (Role::Coin, "o", &["coin", "gem", "chest", "item", "pickup", "treasure"]),
    (Role::Beetle, "e", &["enemy", "mob", "monster"]),
    (Role::Door, "X", &["exit", "goal", "finish"]),
    (Role::Lift, "L", &["lift", "elevator"]),
];

fn role(object: &Object) -> Option<Role> {
    let name = format!("{} {}", object.name(), object.label()).to_lowercase();
    let fits = |letter: &str, words: &[&str]| {
        object.name() == letter || words.iter().any(|word| name.contains(word))
    };
    ROLES.into_iter().find(|(_, letter, words)| fits(letter, words)).map(|(role, ..)| role)
}

pub(super) fn install(game: &mut Game) {
    game.register_saved::<Hero>("hero")
        .register_saved::<Coin>("coin")
        .register_saved::<Beetle>("beetle")
        .register_saved::<Door>("door")
        .register_saved::<Lift>("lift");
    game.on_fixed(patrol);
    game.on_fixed(run_lifts);
}

/// A sprite whose 16-pixel frame is a cell, whatever the level's grid.
pub(super) fn sprite(level: &Level, clip: &str, layer: i16) -> Sprite {
    let mut sprite = Sprite::new(clip).on_layer(layer);
    sprite.scale = Vec2::splat(level.grid() as f32 / 16.0);
    sprite
}

pub(super) fn spawn(tick: &mut Tick, object: &Object) {
    let level = tick.resources.get::<CurrentLevel>().level().clone();
    let (body, moving) = (Body::at(object.feet()), Animation::default());
    match role(object) {
        Some(Role::Start) => {}
        Some(Role::Coin) => {
            let body = body.sized(0.625, 0.875).ghost();
            tick.commands.spawn((Coin, body, Collider::on(COIN), sprite(&level, "coin", 0), moving));
        }
        Some(Role::Beetle) => {
            let mut body = body.sized(0.75, 0.625);
            body.face(if tick.rng.chance(0.5) { 1.0 } else { -1.0 });
            let (legs, sprite) = (Platformer::default().running(2.0, 0.1), sprite(&level, "beetle walk", 1));
            tick.commands.spawn((
                Beetle,
                body,
                legs,
                Controller::default(),
                Collider::on(BEETLE),
                sprite,
                moving,
            ));
        }
        Some(Role::Door) => {
            let body = body.sized(0.5, 1.0).ghost();
            tick.commands.spawn((Door, body, Collider::on(DOOR), sprite(&level, "door closed", 0), moving));
        }
        Some(Role::Lift) => {
            let (from, size) = (object.top_left(), vec2(object.size().x, LIFT_ART.y));
            let named = object.fields().iter().find_map(|(_, field)| field.as_point());
            let to = named.map_or(from + vec2(4.0, 0.0), Vec2::floor);
            let mut sprite = sprite(&level, "lift", 0);
            sprite.scale *= size / LIFT_ART;
            let body = Body::at(from).sized(size.x, size.y).pivot(0.0, 0.0).ghost();
            let lift = Lift { from: from.into(), to: to.into(), resting_ticks: 0 };
            tick.commands.spawn((lift, body, Solid::ONE_WAY, sprite, SoundLoop::new("hum").range(12.0)));
        }
        None => props::spawn(tick, &level, object),
    }
}

pub(super) fn spawn_hero(tick: &mut Tick, level: &Level) {
    let start = level.objects().iter().find(|object| role(object) == Some(Role::Start));
    let feet = start.map_or_else(|| free_ground(&tick.resources.get()), |start| start.feet().into());
    tick.world.spawn((
        Hero::default(),
        Carried::default(),
        Controller::player(0),
        Body::at(feet).sized(0.625, 0.875),
        Platformer::default().jumping(3.4, 0.36).wall_jumping(6.0, 9.0),
        Collider::on(HERO).meets(COIN | BEETLE | DOOR),
        Life::new(HEARTS).lingering(),
        Cooldowns::default(),
        sprite(level, "hero idle", 2),
        Animation::default(),
        Effects::default(),
    ));
}

/// The free cell nearest the middle, preferring one with a floor and with room around it.
fn free_ground(map: &TileMap) -> Position {
    let is_free = |cell: IVec2| map.get(cell).shape() == Shape::Empty && !is_harmful(map.get(cell));
    let drawbacks = |cell: &IVec2| {
        let floorless = map.get(*cell + IVec2::Y).shape() == Shape::Empty;
        let cramped = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y].into_iter().any(|side| !is_free(*cell + side));
        (floorless, cell.y + 1 == map.size().y, cramped, (*cell - map.size() / 2).length_squared())
    };
    let cells = Bounds::new(Position::default(), map.size().as_vec2()).cells();
    Position::in_cell(cells.filter(|cell| is_free(*cell)).min_by_key(drawbacks).unwrap_or_default())
}

/// Beetles hold the stick as a player would, and turn at walls, ledges and spikes.
pub(super) fn patrol(tick: &mut Tick) {
    let map = tick.resources.get::<TileMap>();
    for (body, pad) in tick.world.query_mut::<(&Body, &mut Controller)>().with::<&Beetle>() {
        let ahead = |down: f32| map.get((body.position() + vec2(0.45 * body.facing(), down)).cell());
        let is_open = |down: f32| match ahead(down).shape() {
            // Only a ladder's top bears weight.
            Shape::Ladder => down < 0.0 || ahead(down - 1.0).shape() == Shape::Ladder,
            shape => shape == Shape::Empty,
        };
        let ledge = [-0.1, 0.4, 0.9].into_iter().all(is_open);
        let turn =
            body.on_wall() == Some(body.facing()) || body.on_ground() && (ledge || is_harmful(ahead(-0.1)));
        pad.set(Input::default().with_stick(Vec2::X * if turn { -body.facing() } else { body.facing() }));
    }
}

pub(super) fn run_lifts(tick: &mut Tick) {
    let rate = tick.rate();
    for (lift, body) in tick.world.query_mut::<(&mut Lift, &mut Body)>() {
        if (lift.to - body.position()).length() < 1e-3 {
            *lift = Lift { from: lift.to, to: lift.from, resting_ticks: rate.ticks(LIFT_REST_SECONDS) };
        }
        lift.resting_ticks = lift.resting_ticks.saturating_sub(1);
        let top_speed = if lift.resting_ticks > 0 { 0.0 } else { LIFT_SPEED };
        body.set_speed(((lift.to - body.position()) / rate.dt()).clamp_length_max(top_speed));
    }
}
