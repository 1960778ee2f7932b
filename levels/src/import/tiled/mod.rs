//! Tiled maps: the map itself, and its groups of layers.

mod collision;
mod data;
mod json;
mod layers;
mod node;
mod objects;
mod outlines;
mod properties;
mod tilesets;
pub(super) mod world;
mod xml;

use std::{collections::BTreeMap, rc::Rc};

use glam::{UVec2, Vec2, Vec4};
use quadrille_render::{PlacedTile, Rgba, TileLayer};

use self::{data::Area, node::Node, objects::Template, tilesets::Tilesets};
use crate::{
    Level,
    error::{Result, fail},
    import::{
        context::{ArtTable, Import, opacity_byte},
        review,
    },
    model::{
        Parts,
        layers::Reason,
        terrain::{Terrain, check_grid},
    },
};

/// The level under construction.
struct Builder<'a, 'loader> {
    import: &'a mut Import<'loader>,
    file: &'a str,
    map: &'a Node,
    /// The pixels in one of the map's cells.
    cell: UVec2,
    tilesets: Tilesets,
    templates: BTreeMap<String, Rc<Template>>,
    art: ArtTable,
    level: Parts,
}

/// A layer, with what it has from the groups around it.
#[derive(Clone, Copy)]
struct Layer<'a> {
    node: &'a Node,
    hidden: bool,
    tint: Vec4,
    offset: Vec2,
    parallax: Vec2,
    reason: Reason,
}

impl Layer<'_> {
    fn name(&self) -> &str {
        self.node.text("name")
    }
}

fn place(layer: &Node) -> String {
    format!("layer {:?}", layer.text("name"))
}

pub(super) fn level(import: &mut Import, file: &str, name: &str, bytes: &[u8]) -> Result<Parts> {
    let map = &Node::parse(bytes, "map")?;
    match map.get("orientation") {
        Some("orthogonal") => {}
        Some(other) => {
            return Err(crate::LevelError::new(format!("it is {other}, but only orthogonal maps are read"))
                .at("orientation"));
        }
        None => {
            fail!("it is not a Tiled map or an LDtk project: it has no orientation and no \"jsonVersion\"")
        }
    }
    let cell = UVec2::new(map.required("tilewidth")?, map.required("tileheight")?);
    cell.to_array().into_iter().try_for_each(check_grid)?;

    let mut layers = Vec::new();
    let root = Layer {
        node: map,
        hidden: false,
        tint: Vec4::ONE,
        offset: Vec2::ZERO,
        parallax: Vec2::ONE,
        reason: Reason::Unmarked,
    };
    flatten(import, root, &mut layers)?;
    collision::guess_wall_layers(&mut layers);
    // An infinite map is as large as what is painted in it.
    let chunks = layers.iter().flat_map(|layer| layer.node.all("chunk"));
    let area = Area::around(chunks)?.map_or_else(|| Area::of(map), Ok)?;
    let pixels = area.size * cell;
    let level = Parts {
        name: name.into(),
        id: name.into(),
        world_position: area.corner * cell.as_ivec2(),
        pixels,
        terrain: Terrain::new(pixels, cell.min_element())?,
        ..Parts::default()
    };
    let (tilesets, templates, art) = Default::default();
    Builder { import, file, map, cell, tilesets, templates, art, level }.build(&layers)
}

/// Lists the layers within a group, from back to front.
fn flatten<'a>(import: &mut Import, group: Layer<'a>, layers: &mut Vec<Layer<'a>>) -> Result<()> {
    for node in group
        .node
        .children
        .iter()
        .filter(|node| !matches!(&*node.tag, "tileset" | "property" | "editorsettings"))
    {
        let layer = within(import, group, node).map_err(|error| error.at(place(node)))?;
        if node.tag == "group" {
            flatten(import, layer, layers)?;
        } else if layers.len() == Level::MAX_LAYERS {
            fail!("it is over the limit of {} layers", Level::MAX_LAYERS);
        } else {
            layers.push(layer);
        }
    }
    Ok(())
}

fn within<'a>(import: &mut Import, group: Layer<'a>, node: &'a Node) -> Result<Layer<'a>> {
    let tint = Vec4::from(node.color("tintcolor")?.unwrap_or(Rgba::WHITE).0.map(f32::from)) / 255.0;
    let parallax = group.parallax * node.pair(["parallaxx", "parallaxy"], Vec2::ONE)?;
    Ok(Layer {
        node,
        hidden: group.hidden || node.flag("visible") == Some(false),
        tint: group.tint * tint * Vec4::new(1.0, 1.0, 1.0, node.float("opacity", 1.0)?.clamp(0.0, 1.0)),
        offset: group.offset + node.pair(["offsetx", "offsety"], Vec2::ZERO)?,
        parallax: parallax.clamp(Vec2::splat(-1e3), Vec2::splat(1e3)),
        reason: collision::reason(import, group.reason, node),
    })
}

impl Builder<'_, '_> {
    fn build(mut self, layers: &[Layer]) -> Result<Parts> {
        self.art.scenery.background = self.map.color("backgroundcolor")?;
        self.level.fields = self.fields(&[(self.map, self.file)])?;
        self.open_tilesets()?;
        // Sprites are drawn where the topmost objects that a game could spawn are, or else over everything.
        let mut sprites = None;
        for layer in layers {
            let first_object = self.level.objects.len();
            let first_painted = self.level.terrain.layers.len();
            self.layer(layer).map_err(|error| error.at(place(layer.node)))?;
            let has_names = self.level.objects[first_object..].iter().any(|object| !object.name.is_empty());
            let painted = &self.level.terrain.layers[first_painted..];
            self.level.layers.push(review::report(layer.name(), layer.reason, has_names, painted));
            if has_names && !matches!(layer.reason, Reason::NamedForCollision | Reason::Chosen) {
                sprites = Some(self.art.scenery.layers.len());
            }
        }
        let sprites = sprites.unwrap_or(layers.len()) as i16;
        (1..).zip(&mut self.art.scenery.layers).for_each(|(nth, layer)| layer.depth = nth - sprites);
        Ok(Parts { scenery: self.art.scenery, ..self.level })
    }

    fn layer(&mut self, layer: &Layer) -> Result<()> {
        let tiles = match &*layer.node.tag {
            "layer" => self.tile_layer(layer)?,
            "objectgroup" => self.object_layer(layer)?,
            "imagelayer" => self.image_layer(layer)?,
            other => {
                self.warn(
                    layer,
                    format_args!("a layer of type {other:?} is not understood, and is left out"),
                );
                Vec::new()
            }
        };
        if !matches!(layer.node.text("mode"), "" | "normal") {
            self.warn(layer, "its blend mode is drawn as normal");
        }
        self.add_scenery(layer, tiles)
    }

    fn add_scenery(&mut self, layer: &Layer, tiles: Vec<PlacedTile>) -> Result<()> {
        let mut drawn = TileLayer::new(layer.name(), tiles, &self.art.scenery.art);
        (drawn.hidden, drawn.tint, drawn.parallax) =
            (layer.hidden, Rgba(layer.tint.to_array().map(opacity_byte)), layer.parallax);
        drawn.offset = self.drawn_offset(layer)?;
        self.art.scenery.layers.push(drawn);
        Ok(())
    }

    /// A parallax layer is in its place when the view is centered on the map's parallax origin.
    fn drawn_offset(&self, layer: &Layer) -> Result<Vec2> {
        let anchor = self.map.pair(["parallaxoriginx", "parallaxoriginy"], Vec2::ZERO)? - self.origin();
        Ok(layer.offset - anchor * (Vec2::ONE - layer.parallax))
    }

    /// Where the level's top-left corner is in the map, in pixels.
    fn origin(&self) -> Vec2 {
        self.level.world_position.as_vec2()
    }

    fn warn(&mut self, layer: &Layer, warning: impl std::fmt::Display) {
        self.import.warnings.insert(format!("{}: {warning}", place(layer.node)));
    }
}
