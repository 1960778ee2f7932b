//! What tells one state from another.
//!
//! One key for a whole state would count each enemy's places times each other's, times every set of coins. So a state
//! has several *traits*, each of a player and one other thing, and is worth keeping if any of them is new. Their number
//! grows with the sum of those things, not their product.

use glam::{DVec2, Vec2};
use hecs::Satisfies;
use quadrille_ecs::{Controller, Game, Life, Rng, SnapshotError};
use quadrille_physics::{Abilities, Body, Bounds, Position, Solid, TileMap};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

use super::Solver;

/// A body within so many cells of a player can matter to its next moves.
const NEAR: f32 = 6.0;
/// A player so many cells outside the map is falling for ever.
const MARGIN: f32 = 8.0;
/// Speeds are told apart in steps of the resolution times this: by default, 6 cells a second.
const SPEED_STEPS: f32 = 12.0;

/// What a trait is about. States with a new `Place` are searched first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    /// Where a player is and how it moves, or the game's own key.
    Place,
    /// That, and a lift or another player.
    Help,
    /// That, and its life or how many entities of a kind there are.
    Stock,
    /// That, and any other body nearby.
    Company,
}

impl Topic {
    pub(super) const COUNT: usize = 4;
}

#[derive(Clone, Copy)]
pub(super) struct Trait {
    pub(super) topic: Topic,
    pub(super) hash: u64,
}

/// A player's entity, as far as the search looks at it.
#[derive(Clone, Copy)]
pub(super) struct Player {
    pub(super) body: Body,
    number: usize,
    /// A hash of the buttons held and the abilities left.
    readiness: u64,
    life: u32,
}

pub(super) fn list_players(game: &Game, players: &mut Vec<Player>) {
    players.clear();
    for (body, controller, abilities, life) in
        &mut game.world().query::<(&Body, &Controller, Option<&Abilities>, Option<&Life>)>()
    {
        let Some(number) = controller.player_index() else { continue };
        let buttons = controller.input().with_stick(Vec2::ZERO);
        let abilities = abilities.map(|it| (it.air_jumps_left(), it.is_dashing(), it.is_crouching()));
        let readiness = FxBuildHasher.hash_one((buttons, abilities));
        players.push(Player { body: *body, number, readiness, life: life.map_or(0, Life::points) });
    }
}

pub(super) fn any_has_left_the_map(game: &Game, players: &[Player]) -> bool {
    let size = game.resources().try_get::<TileMap>().map_or(Vec2::ZERO, |map| map.size().as_vec2());
    let around = Bounds::new(Position::default() - Vec2::splat(MARGIN), size + 2.0 * MARGIN);
    size != Vec2::ZERO && players.iter().any(|player| !around.contains(player.body.position()))
}

/// Reads the traits of states.
pub(super) struct Reader<'a> {
    pub(super) solver: &'a Solver<'a>,
    /// Whether the game began with a player that has a body.
    pub(super) has_bodies: bool,
}

impl Reader<'_> {
    /// Lists a state's traits, and returns one hash of those about places.
    pub(super) fn read(
        &self,
        game: &Game,
        players: &[Player],
        traits: &mut Vec<Trait>,
    ) -> Result<u64, SnapshotError> {
        traits.clear();
        let whole = match &self.solver.key {
            Some(key) => Some(key(game)),
            None if !self.has_bodies => Some(game.state_key()?),
            None => None,
        };
        let setting = whole.unwrap_or_else(|| self.setting(game));
        let mut places = setting;
        if whole.is_some() || players.is_empty() {
            traits.push(Trait { topic: Topic::Place, hash: mix(0, [setting as i64]) });
            return Ok(places);
        }
        for player in players {
            let place = self.place(setting, player);
            places = mix(places, [place as i64]);
            traits.push(Trait { topic: Topic::Place, hash: place });
            list_surroundings(game, player, |topic, hash| {
                traits.push(Trait { topic, hash: mix(place, [hash as i64]) });
            });
        }
        Ok(places)
    }

    /// When this changes, every place is new again.
    fn setting(&self, game: &Game) -> u64 {
        let tiles = game.resources().try_get::<TileMap>().map_or(0, |map| map.tiles_hash());
        let own = self.solver.extra_key.as_ref().map_or(0, |key| key(game));
        mix(0, [game.level_number() as i64, tiles as i64, own as i64])
    }

    fn place(&self, setting: u64, player: &Player) -> u64 {
        let Player { body, number, readiness, .. } = player;
        let cells = self.solver.resolution;
        let [x, y] = steps(body.position(), cells);
        let [speed_x, speed_y] = (body.velocity() / (cells * SPEED_STEPS)).round().as_i64vec2().to_array();
        let contacts = i64::from(body.on_ground()) + 2 * i64::from(body.on_wall().is_some());
        mix(setting, [*number as i64, *readiness as i64, x, y, speed_x, speed_y, contacts])
    }
}

fn list_surroundings(game: &Game, player: &Player, mut add: impl FnMut(Topic, u64)) {
    add(Topic::Stock, mix(1, [player.life.into()]));
    for (archetype, count) in (0..).zip(game.world().counts_by_archetype()) {
        add(Topic::Stock, mix(2, [archetype, count.into()]));
    }

    let is_waiting = player.body.moved() == Vec2::ZERO;
    let near = Bounds::around(player.body.center(), Vec2::splat(2.0 * NEAR));
    for (body, is_solid, controller) in
        &mut game.world().query::<(&Body, Satisfies<&Solid>, Option<&Controller>)>()
    {
        let number = controller.and_then(Controller::player_index);
        let is_near = body.bounds().overlaps(near);
        let is_scenery = body.is_ghost() && body.moved() == Vec2::ZERO;
        let topic = match number {
            Some(number) if number == player.number => continue,
            Some(_) => Topic::Help,
            // A lift is worth waiting for from afar.
            None if is_solid && (is_near || is_waiting) => Topic::Help,
            None if is_near && !is_scenery => Topic::Company,
            None => continue,
        };
        let [x, y] = steps(body.position(), 1.0);
        let heading = body.moved().to_array().map(|axis| i64::from(axis > 0.0) - i64::from(axis < 0.0));
        add(topic, mix(3, [topic as i64, x, y, heading[0], heading[1]]));
    }
}

fn steps(position: Position, cells: f32) -> [i64; 2] {
    (position.to_dvec2() / DVec2::splat(cells.into())).floor().as_i64vec2().to_array()
}

fn mix<const N: usize>(seed: u64, words: [i64; N]) -> u64 {
    words.into_iter().fold(seed, |hash, word| Rng::new(hash.rotate_left(1) ^ word as u64).bits())
}
