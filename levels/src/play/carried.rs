//! What goes from one level to the next, and where it is put there.

use std::collections::{HashSet, VecDeque};

use glam::{DVec2, IVec2, Vec2};
use hecs::{Entity, World};
use quadrille_ecs::{Controller, Name};
use quadrille_physics::{Body, Bounds, Parent, Position, Solid, TileMap};
use serde::{Deserialize, Serialize};

use crate::model::words::letters;

/// The component that keeps an entity and its [children](Parent) when the level restarts or changes. Every other entity
/// is destroyed, and so is any child of one.
///
/// When a player walks into a neighbor, a carried body that cannot follow by itself is brought to that player's side.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Carried {
    pub(super) in_place_of: Option<Name>,
    /// The same name's letters. They follow from it, so checksums leave them out.
    #[serde(default, with = "quadrille_ecs::saving::unhashed")]
    pub(super) letters: Option<Name>,
}

impl Carried {
    /// Also stands in for the objects of this name, matched as [`Levels::spawn`](crate::Levels::spawn) matches them:
    /// they spawn nothing while it lives, and it starts a level at their feet, unless it came in by an edge or a door.
    pub fn in_place_of(object: &str) -> Self {
        Self { in_place_of: Some(Name::new(object)), letters: Some(Name::new(&letters(object))) }
    }
}

/// An entity's furthest ancestor, or itself.
pub(super) fn root_of(world: &World, entity: Entity) -> Entity {
    let parent = |entity: &Entity| world.get::<&Parent>(*entity).ok().map(|parent| parent.entity());
    // A loop of parents has no end.
    std::iter::successors(Some(entity), parent).take(world.len() as usize).last().unwrap_or(entity)
}

/// The carried bodies that move by themselves.
pub(super) fn travelers(world: &World) -> Vec<(Entity, Body)> {
    let mut carried = world.query::<(Entity, &Body)>().with::<&Carried>().without::<&Parent>();
    carried.iter().map(|(entity, body)| (entity, *body)).collect()
}

pub(super) fn is_player(world: &World, entity: Entity) -> bool {
    world.get::<&Controller>(entity).is_ok_and(|controller| controller.player_index().is_some())
}

/// Each child, its furthest ancestor, and the cells between them. Left to the next tick, it would be drawn in its old
/// place for a frame.
pub(super) struct Children(Vec<(Entity, Entity, Vec2)>);

impl Children {
    pub(super) fn note(world: &World) -> Self {
        let mut children = world.query::<(Entity, &Body)>().with::<&Parent>();
        let offsets = children.iter().filter_map(|(child, body)| {
            let root = root_of(world, child);
            Some((child, root, body.position() - world.get::<&Body>(root).ok()?.position()))
        });
        Self(offsets.collect())
    }

    pub(super) fn put_back(self, world: &mut World) {
        for (child, root, offset) in self.0 {
            let place = world.query_one_mut::<&Body>(root).map(|root| root.position() + offset);
            if let (Ok(place), Ok(body)) = (place, world.query_one_mut::<&mut Body>(child)) {
                body.teleport(place);
            }
        }
    }
}

pub(super) fn has_room(map: &TileMap, body: &Body) -> bool {
    body.bounds().cells().all(|cell| !map.is_solid(cell))
}

pub(super) fn is_inside(map: &TileMap, body: &Body) -> bool {
    let level = Bounds::new(Position::default(), map.size().as_vec2());
    level.contains(body.bounds().min()) && level.contains(body.bounds().max())
}

/// The middle of a body's bottom edge, whatever its pivot.
pub(super) fn feet(body: &Body) -> DVec2 {
    DVec2::new(body.center().to_dvec2().x, body.bounds().max().to_dvec2().y)
}

/// Teleports a body, and stops it.
pub(super) fn put(world: &World, entity: Entity, place: impl Into<Position>) {
    if let Ok(mut body) = world.get::<&mut Body>(entity) {
        body.teleport(place);
        body.stop();
    }
}

/// Stands a body at `anchor`, or else in the nearest place with room that no wall cuts off from there.
pub(super) fn bring(world: &World, map: &TileMap, entity: Entity, anchor: DVec2) {
    let Ok(body) = world.get::<&Body>(entity).map(|body| *body) else { return };
    let is_solid = |entity| world.satisfies::<&Solid>(entity);
    let mut in_the_way = travelers(world);
    in_the_way.retain(|(other, _)| *other != entity && (is_solid(entity) || is_solid(*other)));

    let standing_at = |place: DVec2| {
        let mut moved = body;
        moved.teleport(body.position().to_dvec2() - feet(&body) + place);
        moved
    };
    let is_free = |moved: &Body| {
        has_room(map, moved) && in_the_way.iter().all(|(_, other)| !other.bounds().overlaps(moved.bounds()))
    };
    let half_width = f64::from(body.size().x) / 2.0;
    let in_cell =
        |cell: IVec2| [0.5, half_width, 1.0 - half_width].map(|x| cell.as_dvec2() + DVec2::new(x, 1.0));
    let places = || {
        let near = cells_around(map, Position::from(anchor).cell()).flat_map(in_cell);
        [anchor].into_iter().chain(near).map(standing_at)
    };
    let out_of_walls = || places().find(|moved| has_room(map, moved));
    let moved = places().find(is_free).or_else(out_of_walls).unwrap_or_else(|| standing_at(anchor));
    put(world, entity, moved.position());
}

/// The cells that can be walked to from one, nearest first. From inside a wall, the way leads out of it first.
fn cells_around(map: &TileMap, start: IVec2) -> impl Iterator<Item = IVec2> {
    let last = (map.size() - 1).max(IVec2::ZERO);
    let start = start.clamp(IVec2::ZERO, last);
    let mut queue = VecDeque::from([start]);
    // Only ever looked up, so its order never matters.
    let mut seen = HashSet::from([start]);
    std::iter::from_fn(move || {
        let cell = queue.pop_front()?;
        for step in [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y] {
            let next = (cell + step).clamp(IVec2::ZERO, last);
            if (map.is_solid(cell) || !map.is_solid(next)) && seen.insert(next) {
                queue.push_back(next);
            }
        }
        Some(cell)
    })
}

/// Moves each carried body with a controller that an edit has walled in to the nearest place with room.
pub(super) fn leave_walls(world: &World, map: &TileMap) {
    for body in &mut world.query::<&mut Body>().with::<(&Carried, &Controller)>() {
        if has_room(map, body) {
            continue;
        }
        let mut moved = *body;
        let places = Bounds::new(Position::default(), map.size().as_vec2()).cells().map(Position::in_cell);
        let free = places.filter(|place| {
            moved.teleport(*place);
            has_room(map, &moved)
        });
        let distance = |place: &Position| (*place - body.position()).length_squared();
        if let Some(place) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            body.teleport(place);
        }
    }
}
