//! Crossing from a level into its neighbor. The edges stay solid, so a body leaves only where there is a way in.

use glam::DVec2;
use quadrille_ecs::{Controller, Tick};
use quadrille_physics::{Body, Bounds, Position, TileMap};

use super::{Arrival, Carried, CurrentLevel};

/// Asks for the neighbor that a player's body is about to move into, if any.
pub(super) fn notice_crossing(tick: &mut Tick) {
    let (mut current, dt) = (tick.resources.get_mut::<CurrentLevel>(), tick.dt());
    let size = current.level().size().as_dvec2();
    for (body, controller) in tick.world.query_mut::<(&Body, &Controller)>().with::<&Carried>() {
        let ahead = body.bounds().shifted(body.velocity() * dt);
        let (min, max) = (ahead.min().to_dvec2(), ahead.max().to_dvec2());
        // The move that takes the whole box just past each edge that it is about to cross.
        let (own_min, own_max) = (body.bounds().min().to_dvec2(), body.bounds().max().to_dvec2());
        let hops = [
            (min.x < 0.0 || body.on_wall() == Some(-1.0) && own_min.x <= 0.0, DVec2::X * -own_max.x),
            (
                max.x > size.x || body.on_wall() == Some(1.0) && own_max.x >= size.x,
                DVec2::X * (size.x - own_min.x),
            ),
            (min.y < 0.0, DVec2::Y * -own_max.y),
            (max.y > size.y || body.on_ground() && own_max.y >= size.y, DVec2::Y * (size.y - own_min.y)),
        ];
        if controller.player_index().is_some() && current.next.is_none() {
            let mut hops = hops.into_iter().filter(|(crossing, _)| *crossing);
            current.next = hops.find_map(|(_, hop)| way_in(&current, body, hop));
        }
    }
}

fn way_in(current: &CurrentLevel, body: &Body, hop: DVec2) -> Option<(usize, Arrival)> {
    let (here, project) = (current.level(), current.project());
    here.neighbors().iter().filter(|neighbor| neighbor.side.is_beside()).find_map(|neighbor| {
        let index = project.index_of(&neighbor.level)?;
        let there = &project.levels()[index];
        let shift =
            hop + (here.world_position() - there.world_position()).as_dvec2() / f64::from(here.grid());
        let mut arrived = *body;
        arrived.teleport(body.position().to_dvec2() + shift);
        let fits = there.grid() == here.grid() && has_room(current.shelf.map(index), &arrived);
        fits.then_some((index, Arrival::Walked(shift)))
    })
}

/// Moves each carried player that an edit has walled in to the nearest place with room.
pub(super) fn leave_walls(tick: &mut Tick) {
    let map = tick.resources.get::<TileMap>();
    for body in tick.world.query_mut::<&mut Body>().with::<(&Carried, &Controller)>() {
        if has_room(&map, body) {
            continue;
        }
        let mut moved = *body;
        let places = Bounds::new(Position::default(), map.size().as_vec2()).cells().map(Position::in_cell);
        let free = places.filter(|place| {
            moved.teleport(*place);
            has_room(&map, &moved)
        });
        let distance = |place: &Position| (*place - body.position()).length_squared();
        if let Some(place) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            body.teleport(place);
        }
    }
}

fn has_room(map: &TileMap, body: &Body) -> bool {
    body.bounds().cells().all(|cell| !map.is_solid(cell))
}
