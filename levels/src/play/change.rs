//! Leaving one level and starting the next.

use glam::DVec2;
use hecs::{Entity, World};
use quadrille_ecs::{Name, Tick};
use quadrille_physics::{Body, Parent, TileMap};

use super::{
    Arrival, Carried, CurrentLevel, LevelEntered, Levels,
    carried::{self, Children, bring, feet, has_room, is_player, put, travelers},
    crossing::{Crossing, Edge, lifts_of},
    sweep::Passage,
    transition,
};
use crate::{Level, Object, model::words::letters};

/// How long the other players cannot take the game back, after one has walked on.
const WAIT_SECONDS: f32 = 0.5;

impl Levels {
    /// Makes the change that [`CurrentLevel`] holds, if any.
    pub(super) fn change_level(&self, tick: &mut Tick) {
        let Some((index, arrival)) = tick.resources.get::<CurrentLevel>().next else { return };
        transition::release(tick);
        let moves = match arrival {
            Arrival::Walked(crossing) => Some(Moves::plan(tick, index, crossing)),
            _ => None,
        };
        // Children go, or stay, with their parents.
        tick.clear_level(|world| {
            world.query::<Entity>().without::<&Carried>().without::<&Parent>().iter().collect()
        });
        self.level_timers.iter().for_each(|name| tick.timers.cancel_named(name));
        let is_restart = tick.resources.get_mut::<CurrentLevel>().arrive(index, arrival);
        self.start(tick, arrival, moves, is_restart);
    }

    pub(super) fn start_first(&self, tick: &mut Tick, arrival: Arrival) {
        let map = tick.resources.get::<CurrentLevel>().fresh_map();
        tick.resources.insert(map);
        self.spawn_brought(tick);
        self.start(tick, arrival, None, false);
    }

    fn start(&self, tick: &mut Tick, arrival: Arrival, moves: Option<Moves>, is_restart: bool) {
        let current = tick.resources.get::<CurrentLevel>().clone();
        let level = current.level();
        let map = current.fresh_map();
        tick.resources.insert::<TileMap>(map.clone());
        let children = Children::note(&tick.world);
        let mut unplaced: Vec<_> = travelers(&tick.world).into_iter().map(|(entity, _)| entity).collect();
        if let Some(moves) = moves {
            moves.make(tick, &map);
        }
        if arrival == Arrival::Reloaded {
            carried::leave_walls(&tick.world, &map);
        }

        for (entity, marker) in self.spawn_objects(tick, &current) {
            if arrival == Arrival::Placed {
                put(&tick.world, entity, marker.feet());
                unplaced.retain(|other| *other != entity);
            }
        }
        tick.apply_commands();
        let door = current.entrance().filter(|_| matches!(arrival, Arrival::At(_)));
        let mut at_door = Vec::new();
        if let Some(door) = door {
            bring_to_door(&tick.world, &map, door, &unplaced, &mut at_door);
        } else if arrival == Arrival::Placed {
            place_without_marker(&tick.world, &map, &current, &unplaced, is_restart);
        }
        children.put_back(&mut tick.world);

        self.entered.iter().for_each(|hook| hook(tick, level));
        // A hook may have spawned a player.
        door.into_iter().for_each(|door| bring_to_door(&tick.world, &map, door, &[], &mut at_door));
        note_starts(tick);
        tick.events.send(LevelEntered { walked: matches!(arrival, Arrival::Walked(_)) });
    }

    /// Returns the carried entities that stood in for objects, with those objects.
    fn spawn_objects<'a>(&self, tick: &mut Tick, current: &'a CurrentLevel) -> Vec<(Entity, &'a Object)> {
        let carried = tick.world.query_mut::<(Entity, &Carried)>().into_iter();
        let stand_ins: Vec<_> = carried.map(|(entity, carried)| (entity, *carried)).collect();
        let mut stood_in = Vec::new();
        for object in current.level().objects().iter().filter(|object| !current.is_removed(object.key())) {
            let before = stood_in.len();
            let standing_in = stand_ins.iter().filter(|(_, carried)| self.stands_in(carried, object));
            stood_in.extend(standing_in.map(|(entity, _)| (*entity, object)));
            if stood_in.len() == before {
                self.spawner(object).into_iter().for_each(|spawn| spawn(tick, object));
            }
        }
        stood_in
    }

    fn stands_in(&self, carried: &Carried, object: &Object) -> bool {
        let Some(own) = carried.in_place_of else { return false };
        let has_function = |name: Name| self.spawners.iter().any(|(other, _)| name.is(other));
        [object.label(), object.name()].into_iter().any(|name| {
            let is_alike = can_be_alike(name) && carried.letters.is_some_and(|own| own.is(&letters(name)));
            // A game that has a function for each spelling means two things by them.
            own.is(name) || is_alike && !(has_function(own) && has_function(Name::new(name)))
        })
    }

    /// Spawns what the game [brings](Self::bring) to a first level that has no such object.
    fn spawn_brought(&self, tick: &mut Tick) {
        let current = tick.resources.get::<CurrentLevel>().clone();
        for name in &self.brought {
            let is_it = |object: &&Object| self.stands_in(&Carried::in_place_of(name), object);
            if !current.level().objects().iter().any(|object| is_it(&object))
                && let Some(object) = current.project().levels().iter().flat_map(Level::objects).find(is_it)
            {
                self.spawner(object).into_iter().for_each(|spawn| spawn(tick, object));
            }
        }
        tick.apply_commands();
    }
}

/// A single character is not, as an ASCII level tells `o` from `O`.
pub(super) fn can_be_alike(name: &str) -> bool {
    name.chars().count() > 1
}

/// Where each carried body goes when a player walks on. It is worked out while the old level is still there.
struct Moves {
    crossing: Crossing,
    /// The cells to add to every carried position.
    shift: DVec2,
    /// Those for whom that would mean going through a wall, or staying outside.
    stragglers: Vec<Entity>,
    keeps_lift: bool,
}

impl Moves {
    fn plan(tick: &Tick, index: usize, crossing: Crossing) -> Self {
        let current = tick.resources.get::<CurrentLevel>();
        let map = tick.resources.get::<TileMap>();
        let leader = tick.world.get::<&Body>(crossing.leader).ok().map(|body| *body);
        let lifts = leader.map_or(Vec::new(), |body| lifts_of(&tick.world, &body, crossing.edge, tick.dt()));
        // Only a reload in the middle of a transition could have changed the size of a cell.
        let passage = Passage::new(&tick.world, &map, &current, index, &lifts);
        let can_follow = |(entity, body): &(Entity, Body)| {
            let gets_through =
                |passage: &Passage| passage.sweep(body, crossing.edge, crossing.hop) == Some(crossing.hop);
            *entity == crossing.leader || passage.as_ref().is_some_and(gets_through)
        };
        let (followers, stragglers): (Vec<_>, Vec<_>) =
            travelers(&tick.world).into_iter().partition(can_follow);
        Self {
            keeps_lift: followers.iter().any(|(entity, _)| lifts.iter().any(|lift| lift.entity == *entity)),
            crossing,
            shift: crossing.hop + passage.as_ref().map_or(DVec2::ZERO, |passage| passage.offset),
            stragglers: stragglers.into_iter().map(|(entity, _)| entity).collect(),
        }
    }

    fn make(self, tick: &mut Tick, map: &TileMap) {
        let Crossing { leader, edge, lift_speed, .. } = self.crossing;
        for body in tick.world.query_mut::<&mut Body>().with::<&Carried>() {
            body.teleport(body.position().to_dvec2() + self.shift);
        }
        let mut anchor = None;
        if let Ok(body) = tick.world.query_one_mut::<&mut Body>(leader) {
            anchor = Some(feet(body));
            // Its lift has stayed behind, so it is thrown clear.
            if let Some(speed) = lift_speed.filter(|_| edge == Edge::Top && !self.keeps_lift) {
                body.set_speed_y(body.speed().y.min(speed.y));
            }
        }
        for entity in self.stragglers {
            let own_place = tick.world.get::<&Body>(entity).ok().map(|body| feet(&body));
            anchor.or(own_place).into_iter().for_each(|anchor| bring(&tick.world, map, entity, anchor));
        }
        let others = travelers(&tick.world).into_iter().filter(|(entity, _)| *entity != leader);
        let ticks = tick.rate().ticks(WAIT_SECONDS);
        tick.resources.get_mut::<CurrentLevel>().visit.waiting =
            others.map(|(entity, _)| (entity, ticks)).collect();
    }
}

/// Brings these, and any player that is not yet there.
fn bring_to_door(world: &World, map: &TileMap, door: &Object, these: &[Entity], done: &mut Vec<Entity>) {
    for (entity, _) in travelers(world) {
        if (these.contains(&entity) || is_player(world, entity)) && !done.contains(&entity) {
            bring(world, map, entity, door.feet().as_dvec2());
            done.push(entity);
        }
    }
}

/// On a restart a player goes back to where it came in. Whoever is then in a wall or outside joins a player.
fn place_without_marker(
    world: &World,
    map: &TileMap,
    current: &CurrentLevel,
    unplaced: &[Entity],
    is_restart: bool,
) {
    for (entity, place) in &current.visit.starts {
        if is_restart && unplaced.contains(entity) {
            put(world, *entity, *place);
        }
    }
    for (entity, body) in travelers(world) {
        if unplaced.contains(&entity) && !has_room(map, &body) {
            let mut others = travelers(world).into_iter();
            let player = others.find(|(other, body)| is_player(world, *other) && has_room(map, body));
            bring(world, map, entity, feet(&player.map_or(body, |(_, player)| player)));
        }
    }
}

/// Remembers where each player first stood in this level.
pub(super) fn note_starts(tick: &mut Tick) {
    let starts = &mut tick.resources.get_mut::<CurrentLevel>().visit.starts;
    starts.retain(|(entity, _)| tick.world.contains(*entity));
    for (entity, body, carried) in &mut tick.world.query::<(Entity, &Body, &Carried)>().without::<&Parent>() {
        let starts_again = carried.in_place_of.is_some() || is_player(&tick.world, entity);
        if starts_again && starts.iter().all(|(known, _)| *known != entity) {
            starts.push((entity, body.position()));
        }
    }
}
