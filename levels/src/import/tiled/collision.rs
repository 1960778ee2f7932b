//! What in a map is solid. Tiled has no rule of its own for that, so these are the ways that its users say it.

use glam::{UVec2, Vec2};
use quadrille_physics::Shape;

use super::{
    Builder, Layer,
    node::Node,
    outlines::{nearest_shape, shapes},
    tilesets::{Gid, TileRef},
};
use crate::{
    Field, Fields,
    error::Result,
    import::context::Import,
    model::{
        layers::Reason,
        terrain::{Kind, ValueLayer, check_size},
        words::{Words, letters},
    },
};

fn is_for_collision(name: &str) -> bool {
    Words::of(name).is_for_collision()
}

fn means_solid(name: &str) -> bool {
    is_for_collision(name) || ["solid", "wall", "blocked", "blocking"].contains(&&*letters(name))
}

/// Whether it has a property such as `collides` that is false.
fn is_switched_off(node: &Node) -> bool {
    node.all("property")
        .any(|property| property.text("value") == "false" && means_solid(property.text("name")))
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

/// What the game, the layer itself or else the group around it says about its walls.
pub(super) fn reason(import: &mut Import, of_group: Reason, layer: &Node) -> Reason {
    let choice = import.choice(layer.text("name"));
    if let Some(choice) = choice {
        return if of_group == Reason::Chosen { of_group } else { choice };
    }
    let name = Words::of(layer.text("name"));
    let marks = names(layer);
    let is_marked = name.is_for_collision() || marks.iter().any(|mark| means_solid(mark));
    if name.says_no() || marks.iter().any(|mark| Words::of(mark).says_no()) {
        Reason::SaysNo
    } else if is_marked && of_group != Reason::SaysNo {
        Reason::NamedForCollision
    } else {
        of_group
    }
}

/// Layers that are named for walls make them only in a map that has none named for collision.
pub(super) fn guess_wall_layers(layers: &mut [Layer]) {
    let any_is_named = layers.iter().any(|layer| layer.reason == Reason::NamedForCollision);
    for layer in layers.iter_mut().filter(|layer| layer.reason == Reason::Unmarked) {
        if Words::of(layer.name()).is_for_walls() {
            layer.reason = match () {
                _ if is_switched_off(layer.node) => Reason::SaysNo,
                _ if any_is_named => Reason::OtherIsForCollision,
                _ => Reason::NamedForWalls,
            };
        }
    }
}

/// Whether an object's properties make it part of the terrain.
pub(super) fn is_solid(fields: &Fields) -> bool {
    fields.iter().any(|(name, field)| match field {
        Field::Bool(true) => means_solid(name) || name == "static",
        _ => letters(name) == "bodytype" && field.as_str() == Some("static"),
    })
}

pub(super) fn has_shapes(tile: &TileRef) -> bool {
    tile.node().is_some_and(|node| shapes(node).next().is_some())
}

impl Builder<'_, '_> {
    pub(super) fn add_tile_collision(
        &mut self,
        layer: &Layer,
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
        let mut painted = ValueLayer { offset, size: square, ..self.value_layer(layer) };
        painted.fill(values, |gid| self.kind(layer, Gid(gid)))?;
        let has_shapes = painted.kinds.iter().any(|kind| kind.shape.is_some());
        let matters = painted.makes_walls || has_shapes && !layer.reason.forbids_walls();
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

    pub(super) fn value_layer(&self, layer: &Layer) -> ValueLayer {
        ValueLayer {
            name: layer.name().into(),
            grid: self.level.terrain.grid,
            makes_walls: layer.reason.makes_walls(),
            reason: layer.reason,
            of_tiles: true,
            ..ValueLayer::default()
        }
    }

    /// A tile of a tile layer, apart from its shape.
    pub(super) fn named_kind(&mut self, layer: &Layer, gid: Gid) -> Result<Kind> {
        let mut kind = Kind { value: gid.id(), flips: gid.flips(), ..Kind::default() };
        kind.names.extend(self.tile(gid)?.node().into_iter().flat_map(names));
        // What the game chooses is solid, whatever the layer says of itself.
        if layer.reason != Reason::Chosen {
            kind.names.extend(names(layer.node));
        }
        self.import.spend(kind.names.iter().map(|name| size_of::<String>() + name.len()).sum())?;
        Ok(kind)
    }

    fn kind(&mut self, layer: &Layer, gid: Gid) -> Result<Kind> {
        let mut kind = self.named_kind(layer, gid)?;
        let tile = self.tile(gid)?;
        let Some(node) = tile.node() else { return Ok(kind) };
        if has_shapes(&tile) {
            let (shape, is_exact) = nearest_shape(node, self.source(&tile)?.size.as_vec2())?;
            kind.shape = Some(shape);
            if !is_exact && !layer.reason.forbids_walls() {
                let set = tile.set.node.text("name");
                let cause = "collision shapes other than whole tiles and slopes fill their cell";
                self.import.warnings.insert(format!("tileset {set:?}: {cause}"));
            }
        } else if names(node).iter().any(|name| means_solid(name)) {
            kind.shape = Some(Shape::Solid);
        } else if !matches!(layer.reason, Reason::NamedForCollision | Reason::Chosen) && is_switched_off(node)
        {
            kind.shape = Some(Shape::Empty);
        }
        Ok(kind)
    }
}
