//! Whether a body can get from one level into the next. The real mover answers, on copies of the cells on the way.

use glam::{DVec2, IVec2, Vec2};
use hecs::{Entity, Or, World};
use quadrille_ecs::TickRate;
use quadrille_physics::{
    Body, Bounds, Crate, Edges, InstructionSet, Mover, Parent, Shape, Solid, Tile, TileMap,
};

use super::{
    CurrentLevel,
    carried::{has_room, is_inside},
    crossing::{Edge, Lift},
};

/// Well under [`Body::MAX_STEP`], and short enough for an `f32` to be nearly exact.
const STEP: f64 = 32.0;
const TOLERANCE: f64 = 1.0 / 1024.0;

/// Two levels, and the solids in the first that may be in the way.
pub(super) struct Passage<'a> {
    here: &'a TileMap,
    there: &'a TileMap,
    /// The cells to add to a position here for the same place there.
    pub(super) offset: DVec2,
    obstacles: Vec<(Body, Solid)>,
}

impl<'a> Passage<'a> {
    /// `None` if the two levels' cells differ in size. `lifts` move along, so they are in nobody's way.
    pub(super) fn new(
        world: &World,
        map: &'a TileMap,
        current: &'a CurrentLevel,
        index: usize,
        lifts: &[Lift],
    ) -> Option<Self> {
        let here = current.level();
        let there = &current.project().levels()[index];
        let pixels = here.world_position().as_dvec2() - there.world_position().as_dvec2();
        let mut solids = world.query::<(Entity, &Body, Or<&Solid, &Crate>)>().without::<&Parent>();
        let standing = solids.iter().filter(|(entity, ..)| lifts.iter().all(|lift| lift.entity != *entity));
        (here.grid() == there.grid()).then(|| Self {
            here: map,
            there: current.designs.map(index),
            offset: pixels / f64::from(here.grid()),
            obstacles: standing
                .map(|(_, body, solid)| (*body, solid.left().copied().unwrap_or_default()))
                .collect(),
        })
    }

    /// The hop that puts the body wholly inside the other level, or `None` if something is in the way.
    pub(super) fn sweep(&self, body: &Body, edge: Edge, hop: DVec2) -> Option<DVec2> {
        let arrived = |hop: DVec2| moved(body, hop + self.offset);
        let fits = has_room(self.there, &arrived(hop));
        // One that was put far outside has no way to go.
        if hop.dot(edge.outward()) <= 0.0 {
            return fits.then_some(hop);
        }
        // A player can lean on a wall for long, so that is seen without a sweep.
        let is_slope = |(_, tile): (IVec2, Tile)| matches!(tile.shape(), Shape::Slope(_));
        let may_get_in = fits || body.is_ghost() || self.there.tiles_in(arrived(hop).bounds()).any(is_slope);
        if !may_get_in || !is_inside(self.there, &arrived(hop)) {
            return None;
        }
        // The two grids need not line up, so each level is swept by itself.
        slide(body, hop, self.here, (self.there, self.offset), &self.obstacles)?;
        let rise = slide(&moved(body, self.offset), hop, self.there, (self.here, -self.offset), &[])?;
        let hop = if fits { hop } else { hop + DVec2::Y * rise };
        is_inside(self.there, &arrived(hop)).then_some(hop)
    }
}

fn moved(body: &Body, cells: DVec2) -> Body {
    let mut moved = *body;
    moved.teleport(body.position().to_dvec2() + cells);
    moved
}

/// Moves a body along one axis through a map with open edges. If it gets all the way, returns how far down slopes
/// have moved it. `beyond` is the other level and the offset to it.
fn slide(
    body: &Body,
    way: DVec2,
    map: &TileMap,
    beyond: (&TileMap, DVec2),
    solids: &[(Body, Solid)],
) -> Option<f64> {
    let mut probe = *body;
    probe.set_gravity(0.0);
    let mut mover = Mover::using(InstructionSet::Scalar);
    let steps = (way.length() / STEP).ceil();
    let step = way / steps;
    for _ in 0..steps as u32 {
        // Slopes can lift it by as much as it walks.
        let margin = Vec2::new(1.0, 1.0 + step.x.abs() as f32);
        let region = Bounds::around(
            probe.center() + step.as_vec2() / 2.0,
            probe.size() + step.abs().as_vec2() + 2.0 * margin,
        );
        let corner = region.min().to_dvec2().floor();
        let mut world = World::new();
        for (solid, kind) in solids.iter().filter(|(solid, _)| solid.bounds().overlaps(region)) {
            let mut still = moved(solid, -corner).ghost().gravity(0.0);
            still.stop();
            world.spawn((still, *kind));
        }
        probe.stop();
        let start = moved(&probe, -corner).moving(step.as_vec2() * TickRate::HZ_60.hz() as f32);
        let entity = world.spawn((start,));
        mover.step(&mut world, &window(map, region, beyond)?, TickRate::HZ_60);

        let end = *world.get::<&Body>(entity).ok()?;
        let short_by = (step - end.moved().as_dvec2()).dot(step.normalize());
        if short_by > TOLERANCE || end.teleport_count() != start.teleport_count() {
            return None;
        }
        probe = moved(&end, corner);
    }
    Some(if way.y == 0.0 { probe.position().to_dvec2().y - body.position().to_dvec2().y } else { 0.0 })
}

/// A copy of the shapes in a region. Outside the map there are only the other level's ladders, so that one that goes
/// on there has no top to land on.
fn window(map: &TileMap, region: Bounds, (beyond, offset): (&TileMap, DVec2)) -> Option<TileMap> {
    let corner = region.min().to_dvec2().floor().as_ivec2();
    let size = (region.max().to_dvec2().ceil().as_ivec2() - corner).as_uvec2();
    let mut window = TileMap::new(size.x, size.y).ok()?;
    window.set_edges(Edges::OPEN);
    for cell in region.cells() {
        let is_in_map = cell.cmpge(IVec2::ZERO).all() && cell.cmplt(map.size()).all();
        let shape = match beyond.get((cell.as_dvec2() + 0.5 + offset).floor().as_ivec2()).shape() {
            _ if is_in_map => map.get(cell).shape(),
            Shape::Ladder => Shape::Ladder,
            _ => Shape::Empty,
        };
        window.set(cell - corner, Tile::new(shape)).ok()?;
    }
    Some(window)
}
