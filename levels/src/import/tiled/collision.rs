//! What in a map is solid. Tiled has no rule of its own for that, so these are the ways that its users say it.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{UVec2, Vec2};
use quadrille_ecs::math::direction;
use quadrille_physics::Shape;

use super::{Builder, Layer, node::Node, objects::turn, tilesets::Gid};
use crate::{
    Field, Fields, Object,
    error::Result,
    model::{
        letters,
        rules::is_for_collision,
        terrain::{Kind, ValueLayer, check_size, with_heights},
    },
};

fn means_solid(name: &str) -> bool {
    is_for_collision(name) || ["solid", "wall", "blocked", "blocking"].contains(&&*letters(name))
}

/// Its class, its properties that are true, and the text of those named for collision.
fn names(node: &Node) -> Vec<String> {
    let properties =
        node.all("property").filter_map(|property| match (property.text("name"), property.text("value")) {
            (name, "true") => Some(name),
            (_, "false" | "") => None,
            (name, value) => is_for_collision(name).then_some(value),
        });
    let class = if node.tag == "tile" { node.class() } else { node.get("class") };
    let mut names: Vec<String> = properties.map(Into::into).collect();
    names.sort();
    class.map(Into::into).into_iter().chain(names).collect()
}

pub(super) fn is_collision_layer(layer: &Node) -> bool {
    is_for_collision(layer.text("name")) || names(layer).iter().any(|name| means_solid(name))
}

/// Whether its name speaks of walls, and not of those in the background.
pub(super) fn is_wall_layer(layer: &Node) -> bool {
    let name = letters(layer.text("name"));
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    has(&["wall", "solid", "obstacle"]) && !has(&["back", "bg", "deco", "paper"])
}

/// Whether an object's properties make it part of the terrain.
pub(super) fn is_solid(fields: &Fields) -> bool {
    fields.iter().any(|(name, field)| match field {
        Field::Bool(true) => means_solid(name) || name == "static",
        _ => letters(name) == "bodytype" && field.as_str() == Some("static"),
    })
}

fn shapes(tile: &Node) -> impl Iterator<Item = &Node> {
    tile.all("objectgroup").flat_map(|group| group.all("object"))
}

pub(super) fn has_shapes(tile: &Node) -> bool {
    shapes(tile).next().is_some()
}

/// The cell that is most like a tile's collision shapes, and whether it is the same.
fn nearest_shape(tile: &Node, size: Vec2) -> Result<(Shape, bool)> {
    let mut corners = Vec::new();
    for shape in shapes(tile) {
        let (at, extent) =
            (shape.pair(["x", "y"], Vec2::ZERO)?, shape.pair(["width", "height"], Vec2::ZERO)?);
        let points = if shape.get("polygon").is_some() {
            shape.points("polygon")?
        } else {
            rectangle(Vec2::ZERO, extent)
        };
        // In half cells, from the bottom left.
        corners.extend(
            points.into_iter().map(|point| (at + point) / size * Vec2::new(2.0, -2.0) + 2.0 * Vec2::Y),
        );
    }
    let is_regular = shapes(tile).count() == 1 && corners.iter().all(|at| at.distance(at.round()) < 0.2);
    let top = |x| corners.iter().filter(|at| at.x.round() == x).map(|at| at.y.round() as i64).max();
    let has = |x| corners.iter().any(|at| at.round() == Vec2::new(x, 0.0));
    let heights = top(0.0).zip(top(2.0)).filter(|_| is_regular && has(0.0) && has(2.0) && top(1.0).is_none());
    Ok(heights
        .and_then(with_heights)
        .map_or((Shape::Solid, heights == Some((2, 2))), |slope| (Shape::Slope(slope), true)))
}

fn rectangle(corner: Vec2, size: Vec2) -> Vec<Vec2> {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|unit| corner + unit * size).into()
}

/// A solid object's edge, in the level's pixels.
pub(super) struct Outline {
    corners: Vec<Vec2>,
    names: Vec<String>,
}

impl Outline {
    /// From an object that is still in pixels. `None` for a point.
    pub(super) fn of(object: &Object, is_round: bool) -> Option<Self> {
        let (corner, radius) = (-object.pivot * object.size, object.size / 2.0);
        let around = |point| object.position + turn(point, object.rotation);
        let corners = match () {
            _ if !object.points.is_empty() => object.points.clone(),
            _ if object.size.min_element() <= 0.0 => return None,
            _ if is_round => {
                (0..32).map(|at| around(radius + radius * direction(at as f32 * TAU / 32.0))).collect()
            }
            _ => rectangle(corner, object.size).into_iter().map(around).collect(),
        };
        let set =
            object.fields.iter().filter(|(_, field)| **field == Field::Bool(true)).map(|(name, _)| name);
        let names = [object.name(), object.label()].into_iter().chain(set).filter(|name| !name.is_empty());
        Some(Self { corners, names: names.map(Into::into).collect() })
    }

    /// Its corners in cells, stretched to be at least a cell each way, so that a thin wall is not lost.
    fn in_cells(&self, grid: f32) -> (Vec<Vec2>, Vec2, Vec2) {
        let (min, max) =
            self.corners.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(*at), max.max(*at)));
        let (middle, size) = ((min + max) / 2.0 / grid, ((max - min) / grid).max(Vec2::splat(1e-3)));
        let (thin, cell) = (size.cmplt(Vec2::ONE), middle.floor() + 0.5);
        let stretch = |at: Vec2| Vec2::select(thin, cell + (at / grid - middle) / size, at / grid);
        (self.corners.iter().copied().map(stretch).collect(), stretch(min), stretch(max))
    }
}

impl Builder<'_, '_> {
    pub(super) fn add_tile_collision(
        &mut self,
        layer: &Layer,
        makes_walls: bool,
        (corner, size): (Vec2, UVec2),
        gids: &[u32],
    ) -> Result<()> {
        // Cells are square, so an oblong tile makes several.
        let (grid, cell) = (self.level.terrain.grid, self.cell);
        let square = (size * cell + grid / 2) / grid;
        check_size(square.x.into(), square.y.into())?;
        self.import.spend(2 * ((square.x * square.y) as usize - gids.len()))?;
        let tile_at =
            |at: u32, axis: usize| ((at * grid + grid / 2) / cell[axis]).min(size[axis] - 1) as usize;
        let columns: Vec<_> = (0..square.x).map(|x| tile_at(x, 0)).collect();
        let rows = (0..square.y).map(|y| &gids[tile_at(y, 1) * size.x as usize..]);
        let values =
            rows.flat_map(|row| columns.iter().map(|&x| if Gid(row[x]).id() == 0 { 0 } else { row[x] }));

        let offset = (corner + layer.offset).round().as_ivec2();
        let mut painted = ValueLayer { offset, size: square, ..self.value_layer(layer, makes_walls) };
        let of_layer = names(layer.node);
        painted.fill(values, |gid| self.kind(layer, Gid(gid), &of_layer))?;
        let matters = makes_walls || painted.kinds.iter().any(|kind| kind.shape.is_some());
        if matters && (!painted.fits(grid) || cell.max_element() % grid != 0) {
            self.warn(
                layer,
                format_args!(
                    "its cells are out of line with the {grid}-pixel collision grid, and snap to it"
                ),
            );
        }
        self.level.terrain.layers.push(painted);
        Ok(())
    }

    fn value_layer(&self, layer: &Layer, makes_walls: bool) -> ValueLayer {
        let (name, grid) = (layer.name().into(), self.level.terrain.grid);
        ValueLayer { name, grid, makes_walls, of_tiles: true, ..ValueLayer::default() }
    }

    fn kind(&mut self, layer: &Layer, gid: Gid, of_layer: &[String]) -> Result<Kind> {
        let tile = self.tile(gid)?;
        let mut kind = Kind { value: gid.id(), flips: gid.flips(), ..Kind::default() };
        if let Some(node) = tile.node() {
            kind.names = names(node);
            let is_off =
                |property: &Node| means_solid(property.text("name")) && property.text("value") == "false";
            if has_shapes(node) {
                let (shape, is_exact) = nearest_shape(node, self.cell.as_vec2())?;
                kind.shape = Some(shape);
                if !is_exact {
                    let set = tile.set.node.text("name");
                    let warning = format!(
                        "tileset {set:?}: collision shapes other than whole tiles and slopes fill their cell"
                    );
                    self.import.warnings.insert(warning);
                }
            } else if kind.names.iter().any(|name| means_solid(name)) {
                kind.shape = Some(Shape::Solid);
            } else if !layer.for_collision && node.all("property").any(is_off) {
                kind.shape = Some(Shape::Empty);
            }
        }
        kind.names.extend_from_slice(of_layer);
        self.import.spend(kind.names.iter().map(|name| size_of::<String>() + name.len()).sum())?;
        Ok(kind)
    }

    /// Fills the cells whose centers are inside the outlines.
    pub(super) fn add_outline_collision(&mut self, layer: &Layer, outlines: &[Outline]) -> Result<()> {
        if outlines.is_empty() {
            return Ok(());
        }
        let (size, grid) = (self.level.terrain.size, self.level.terrain.grid);
        self.import.spend(6 * (size.x * size.y) as usize)?;
        let (mut values, mut crossings) = (vec![0; (size.x * size.y) as usize], Vec::new());
        let mut kinds = BTreeMap::new();
        for outline in outlines {
            let next = kinds.len() as u32 + 1;
            let value = *kinds.entry(&outline.names).or_insert(next);
            let (corners, min, max) = outline.in_cells(grid as f32);
            let first = |at: f32, count: u32| ((at - 0.5).ceil() as u32).min(count);
            let rows = first(min.y, size.y)..first(max.y, size.y);
            let width = first(max.x, size.x).saturating_sub(first(min.x, size.x)) as usize;
            self.import.spend(rows.len().saturating_mul(corners.len() + width))?;
            for row in rows {
                let y = row as f32 + 0.5;
                let edges = corners
                    .iter()
                    .zip(corners.iter().cycle().skip(1))
                    .filter(|(a, b)| (a.y <= y) != (b.y <= y));
                crossings.clear();
                crossings
                    .extend(edges.map(|(a, b)| first(a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x), size.x)));
                crossings.sort_unstable();
                for [from, to] in crossings.as_chunks().0 {
                    values[(row * size.x + from) as usize..(row * size.x + to) as usize].fill(value);
                }
            }
            if outline.corners.iter().any(|at| (*at / grid as f32).round() * grid as f32 != *at) {
                self.warn(layer, format_args!("its solid objects snap to the {grid}-pixel collision grid"));
            }
        }
        let kinds: BTreeMap<_, _> = kinds.into_iter().map(|(names, value)| (value, names)).collect();
        let mut painted = ValueLayer { size, ..self.value_layer(layer, true) };
        painted.fill(values, |value| Ok(Kind { names: kinds[&value].clone(), ..Kind::default() }))?;
        self.level.terrain.layers.push(painted);
        Ok(())
    }
}
