//! Collision that is drawn as shapes: solid objects, and the shapes that the tile editor gives to a tile.

use std::{collections::BTreeMap, f32::consts::TAU, ops::Range};

use glam::{UVec2, Vec2};
use quadrille_ecs::math::direction;
use quadrille_physics::{Shape, Slope};
use quadrille_render::{PlacedTile, TileArt};

use super::{Builder, Layer, node::Node, tilesets::TileRef};
use crate::{
    Field, Object,
    error::Result,
    model::terrain::{Kind, ValueLayer, with_heights},
};

/// How many cells off the mark a hand-drawn corner may be.
const TOLERANCE: f32 = 0.1;

/// Exact at right angles, where walls must stay in line with the grid.
pub(super) fn turn(point: Vec2, radians: f32) -> Vec2 {
    let unit = direction(radians);
    if unit.abs().min_element() < 1e-6 { unit.round() } else { unit }.rotate(point)
}

pub(super) fn is_round(node: &Node) -> bool {
    node.flag("ellipse") == Some(true) || node.flag("capsule") == Some(true)
}

fn rectangle(corner: Vec2, size: Vec2) -> Vec<Vec2> {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|unit| corner + unit * size).into()
}

fn ellipse(size: Vec2) -> Vec<Vec2> {
    let radius = size / 2.0;
    (0..32).map(|at| radius + radius * direction(at as f32 * TAU / 32.0)).collect()
}

pub(super) fn shapes(tile: &Node) -> impl Iterator<Item = &Node> {
    tile.all("objectgroup").flat_map(|group| group.all("object"))
}

/// One of a tile's shapes, in the tile's own pixels. `None` for a point or a line.
fn corners_of(shape: &Node) -> Result<Option<Vec<Vec2>>> {
    let position = shape.pair(["x", "y"], Vec2::ZERO)?;
    let size = shape.pair(["width", "height"], Vec2::ZERO)?;
    let rotation = (shape.float("rotation", 0.0)? % 360.0).to_radians();
    let corners = match shape.points("polygon")? {
        points if !points.is_empty() => points,
        _ if size.min_element() <= 0.0 => return Ok(None),
        _ if is_round(shape) => ellipse(size),
        _ => rectangle(Vec2::ZERO, size),
    };
    Ok(Some(corners.into_iter().map(|corner| position + turn(corner, rotation)).collect()))
}

/// For a tile of `size` pixels that fills one cell: the cell most like its shapes, and whether it is the same.
pub(super) fn nearest_shape(tile: &Node, size: Vec2) -> Result<(Shape, bool)> {
    let mut corners = Vec::new();
    for shape in shapes(tile) {
        let in_half_cells_from_bottom_left = |at: Vec2| at / size * Vec2::new(2.0, -2.0) + 2.0 * Vec2::Y;
        corners.extend(corners_of(shape)?.into_iter().flatten().map(in_half_cells_from_bottom_left));
    }
    let is_on_mark = |at: &Vec2| at.distance(at.round()) < 2.0 * TOLERANCE;
    let is_regular = shapes(tile).count() == 1 && corners.iter().all(is_on_mark);
    let top = |x| corners.iter().filter(|at| at.x.round() == x).map(|at| at.y.round() as i64).max();
    let has_foot = |x| corners.iter().any(|at| at.round() == Vec2::new(x, 0.0));
    let stands = is_regular && has_foot(0.0) && has_foot(2.0) && top(1.0).is_none();
    let heights = top(0.0).zip(top(2.0)).filter(|_| stands);
    Ok(match heights.and_then(with_heights) {
        Some(slope) => (Shape::Slope(slope), true),
        None => (Shape::Solid, heights == Some((2, 2))),
    })
}

/// The edge of something solid, in the level's pixels.
pub(super) struct Outline {
    corners: Vec<Vec2>,
    /// The global id of its tile, or 0.
    value: u32,
    names: Vec<String>,
    /// Whether a top edge that is one of the six slopes makes that slope.
    has_slopes: bool,
}

/// What [`TileRules`](crate::TileRules) call an object.
pub(super) fn names_of(object: &Object) -> Vec<String> {
    let set = object.fields.iter().filter(|(_, field)| **field == Field::Bool(true)).map(|(name, _)| name);
    let names = [object.name(), object.label()].into_iter().chain(set).filter(|name| !name.is_empty());
    names.map(Into::into).collect()
}

impl Outline {
    /// From an object that is still in pixels. `None` for a point.
    pub(super) fn of(object: &Object, is_round: bool) -> Option<Self> {
        let place = |point| object.position + turn(point, object.rotation);
        let corners = match () {
            _ if !object.points.is_empty() => object.points.clone(),
            _ if object.size.min_element() <= 0.0 => return None,
            _ if is_round => ellipse(object.size).into_iter().map(place).collect(),
            _ => rectangle(-object.pivot * object.size, object.size).into_iter().map(place).collect(),
        };
        Some(Self { corners, value: 0, names: names_of(object), has_slopes: false })
    }

    /// Its corners in cells, stretched to be at least a cell each way, so that a thin wall is not lost.
    fn in_cells(&self, grid: f32) -> (Vec<Vec2>, Vec2, Vec2) {
        let min = self.corners.iter().copied().fold(Vec2::MAX, Vec2::min);
        let max = self.corners.iter().copied().fold(Vec2::MIN, Vec2::max);
        let middle = (min + max) / 2.0 / grid;
        let size = ((max - min) / grid).max(Vec2::splat(1e-3));
        let is_thin = size.cmplt(Vec2::ONE);
        let stretch =
            |at: Vec2| Vec2::select(is_thin, middle.floor() + 0.5 + (at / grid - middle) / size, at / grid);
        (self.corners.iter().copied().map(stretch).collect(), stretch(min), stretch(max))
    }

    /// The rows of a column of cells in which its top edge is a slope.
    fn slopes_in(&self, column: u32, grid: f32) -> Vec<(f32, Slope)> {
        // Where it starts and ends going down, just inside each side of the column.
        let [left, right] =
            [0.01, 0.99].map(|inset| crossings(&self.corners, 0, (column as f32 + inset) * grid));
        let slope = |([left_top, left_end], [right_top, right_end]): (&[f32; 2], &[f32; 2])| {
            let row = (left_top.min(*right_top) / grid + TOLERANCE).floor();
            let half_cells = |y: f32| 2.0 * (row + 1.0 - y / grid);
            let heights = Vec2::new(half_cells(*left_top), half_cells(*right_top));
            let stands = half_cells(left_end.min(*right_end)) < 2.0 * TOLERANCE;
            let is_on_mark = heights.abs_diff_eq(heights.round(), 2.0 * TOLERANCE);
            let slope = with_heights(heights.round().as_i64vec2().into())?;
            (stands && is_on_mark).then_some((row, slope))
        };
        left.as_chunks().0.iter().zip(right.as_chunks().0).filter_map(slope).collect()
    }
}

/// Where a polygon's edges cross the line that is `at` on one axis: places on the other axis, sorted.
fn crossings(corners: &[Vec2], axis: usize, at: f32) -> Vec<f32> {
    let other = 1 - axis;
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut places: Vec<f32> = edges
        .filter(|(a, b)| (a[axis] <= at) != (b[axis] <= at))
        .map(|(a, b)| a[other] + (at - a[axis]) / (b[axis] - a[axis]) * (b[other] - a[other]))
        .collect();
    places.sort_by(f32::total_cmp);
    places
}

/// Those of `count` cells whose centers lie in a span.
fn cells_within(from: f32, to: f32, count: u32) -> Range<u32> {
    let first_after = |at: f32| ((at - 0.5).ceil() as u32).min(count);
    first_after(from)..first_after(to).max(first_after(from))
}

impl Builder<'_, '_> {
    /// A tile's own shapes, where it is drawn: scaled, flipped and turned with its picture.
    pub(super) fn tile_outlines(
        &mut self,
        layer: &Layer,
        tile: &TileRef,
        placed: PlacedTile,
        kind: &Kind,
    ) -> Result<Vec<Outline>> {
        let own_size = self.source(tile)?.size.as_vec2();
        let art: &TileArt = &self.art.scenery.art[placed.art as usize];
        let size = placed.size(art);
        let rotation = art.rotation;
        let mirror =
            Vec2::new(if placed.flip_x { -1.0 } else { 1.0 }, if placed.flip_y { -1.0 } else { 1.0 });
        let place = |corner: Vec2| {
            let from_middle = corner / own_size - 0.5;
            let swapped =
                if placed.flip_diagonal { Vec2::new(from_middle.y, from_middle.x) } else { from_middle };
            placed.position + size / 2.0 + turn(swapped * mirror * size, rotation)
        };
        let mut outlines = Vec::new();
        for shape in tile.node().into_iter().flat_map(shapes) {
            let Some(corners) = corners_of(shape)? else {
                self.warn(layer, "points and lines have no inside, so they are not solid");
                continue;
            };
            let names: usize = kind.names.iter().map(|name| size_of::<String>() + name.len()).sum();
            self.import.spend(size_of::<Outline>() + size_of_val(&corners[..]) + names)?;
            let corners = corners.into_iter().map(place).collect();
            outlines.push(Outline {
                corners,
                value: kind.value,
                names: kind.names.clone(),
                has_slopes: true,
            });
        }
        Ok(outlines)
    }

    /// Fills the cells whose centers are inside the outlines.
    pub(super) fn add_outline_collision(&mut self, layer: &Layer, outlines: &[Outline]) -> Result<()> {
        if outlines.is_empty() {
            return Ok(());
        }
        let size: UVec2 = self.level.terrain.size;
        let grid = self.level.terrain.grid as f32;
        self.import.spend(6 * (size.x * size.y) as usize)?;
        // Each cell holds 0, or one more than an index into `kinds`.
        let mut values = vec![0; (size.x * size.y) as usize];
        let mut kinds = Vec::new();
        let mut known = BTreeMap::new();
        for outline in outlines {
            let mut value_of = |slope: Option<Slope>| {
                *known.entry((outline.value, &outline.names, slope.map(|slope| slope as u8))).or_insert_with(
                    || {
                        kinds.push((outline, slope));
                        kinds.len() as u32
                    },
                )
            };
            let (corners, min, max) = outline.in_cells(grid);
            let rows = cells_within(min.y, max.y, size.y);
            let columns = cells_within(min.x, max.x, size.x);
            self.import.spend((rows.len() + 2 * columns.len()).saturating_mul(corners.len()))?;
            self.import.spend(rows.len() * columns.len())?;

            let solid = value_of(None);
            for row in rows {
                for [from, to] in crossings(&corners, 1, row as f32 + 0.5).as_chunks().0 {
                    let cells = cells_within(*from, *to, size.x);
                    values[(row * size.x) as usize..][cells.start as usize..cells.end as usize].fill(solid);
                }
            }
            for column in columns.filter(|_| outline.has_slopes) {
                for (row, slope) in outline.slopes_in(column, grid) {
                    if (0.0..size.y as f32).contains(&row) {
                        values[(row as u32 * size.x + column) as usize] = value_of(Some(slope));
                    }
                }
            }
            if outline.corners.iter().any(|at| (*at / grid).round() * grid != *at) {
                self.warn(layer, format_args!("its solid objects snap to the {grid}-pixel collision grid"));
            }
        }
        let of_objects = layer.node.tag == "objectgroup";
        let mut painted = ValueLayer { size, makes_walls: true, of_objects, ..self.value_layer(layer) };
        painted.fill(values, |value| {
            let (outline, slope) = kinds[value as usize - 1];
            let names = outline.names.clone();
            Ok(Kind { value: outline.value, names, shape: slope.map(Shape::Slope), ..Kind::default() })
        })?;
        self.level.terrain.layers.push(painted);
        Ok(())
    }
}
