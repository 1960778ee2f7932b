//! Object layers, and the templates that objects are made from.

use std::rc::Rc;

use glam::Vec2;
use quadrille_render::PlacedTile;

use super::{
    Builder, Layer, collision,
    node::Node,
    outlines::{self, Outline, turn},
    tilesets::{Gid, TileRef},
};
use crate::{
    Field, Fields, Object,
    error::{Result, fail},
    import::context::opacity_byte,
    model::terrain::Kind,
};

pub(super) struct Template {
    file: String,
    object: Node,
    tile: Option<(Gid, TileRef)>,
}

/// An object, which has from its template whatever it does not say itself.
#[derive(Clone, Copy)]
struct Instance<'a>(&'a Node, Option<&'a Template>);

impl<'a> Instance<'a> {
    /// The node to read an attribute from.
    fn with(self, name: &str) -> &'a Node {
        self.1.filter(|_| self.0.get(name).is_none()).map_or(self.0, |template| &template.object)
    }

    fn float(self, name: &str, default: f32) -> Result<f32> {
        self.with(name).float(name, default)
    }

    fn nodes(self) -> impl DoubleEndedIterator<Item = &'a Node> {
        [self.0].into_iter().chain(self.1.map(|template| &template.object))
    }
}

impl Builder<'_, '_> {
    pub(super) fn object_layer(&mut self, layer: &Layer) -> Result<Vec<PlacedTile>> {
        let (mut shown, mut outlines) = (Vec::new(), Vec::new());
        for node in layer.node.all("object") {
            let place = format_args!("object {}", node.text("id"));
            let template = node.get("template").map(|stored| self.template(stored)).transpose();
            let template = template.map_err(|error| error.at(place))?;
            let instance = Instance(node, template.as_deref());
            let (object, own_outlines) = self.object(instance, layer).map_err(|error| error.at(place))?;
            if instance.with("visible").flag("visible") != Some(false) {
                shown.extend(
                    object.art.first().map(|tile| (object.position.y, self.level.objects.len(), *tile)),
                );
            }
            outlines.extend(own_outlines);
            self.level.objects.push(object);
        }
        if layer.node.text("draworder") != "index" {
            shown.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        self.add_outline_collision(layer, &outlines)?;
        let tiles = (0..).zip(shown).map(|(at, (_, object, mut tile))| {
            self.level.objects[object].in_scenery = Some((self.art.scenery.layers.len(), at));
            tile.position -= layer.offset;
            tile
        });
        Ok(tiles.collect())
    }

    fn template(&mut self, stored: &str) -> Result<Rc<Template>> {
        let file = self.import.beside(self.file, stored);
        if !self.templates.contains_key(&file) {
            let bytes = self.import.read(&file)?;
            let template = self.read_template(&file, &bytes).map_err(|error| error.in_file(&file))?;
            self.templates.insert(file.clone(), Rc::new(template));
        }
        Ok(self.templates[&file].clone())
    }

    fn read_template(&mut self, file: &str, bytes: &[u8]) -> Result<Template> {
        let root = Node::parse(bytes, "template")?;
        let Some(object) = root.child("object").cloned() else { fail!("it has no object") };
        let tile = match (object.int("gid")?.map(Gid), root.child("tileset")) {
            (None, _) => None,
            (Some(gid), Some(entry)) if gid.id() >= entry.required("firstgid")? => {
                let id = gid.id() - entry.required::<u32>("firstgid")?;
                Some((gid, TileRef { set: self.tileset(entry, file)?, id }))
            }
            (Some(gid), _) => fail!("tile {} is out of range of every tileset", gid.id()),
        };
        Ok(Template { file: file.into(), object, tile })
    }

    fn object(&mut self, own: Instance, layer: &Layer) -> Result<(Object, Vec<Outline>)> {
        let tile = match own.0.int("gid")?.map(Gid).filter(|gid| gid.id() != 0) {
            Some(gid) => Some((gid, self.tile(gid)?)),
            None => own.1.and_then(|template| template.tile.clone()),
        };
        let of_tile = tile.as_ref().and_then(|(_, tile)| Some((tile.node()?, &*tile.set.file)));
        let of_template = own.1.map(|template| (&template.object, &*template.file));
        let owners: Vec<_> = [of_tile, of_template, Some((own.0, self.file))].into_iter().flatten().collect();
        let label = own.with("name").text("name");
        let class = owners.iter().rev().find_map(|(node, _)| node.class());

        // In pixels, until the end.
        let position = own.0.pair(["x", "y"], Vec2::ZERO)? + layer.offset - self.origin();
        let rotation = (own.float("rotation", 0.0)? % 360.0).to_radians();
        let mut object = Object {
            name: class.unwrap_or(label).into(),
            label: label.into(),
            id: own.0.get("id").map_or_else(|| format!("#{}", self.level.objects.len()), Into::into),
            layer: layer.name().into(),
            position,
            size: Vec2::new(own.float("width", 0.0)?, own.float("height", 0.0)?),
            rotation,
            fields: self.fields(&owners)?,
            color: layer.node.color("color")?,
            ..Object::default()
        };
        if let Some((gid, tile)) = &tile {
            self.dress(&mut object, *gid, tile)?;
            object.art[0].opacity = opacity_byte(own.float("opacity", 1.0)?);
        }
        if let Some(text) = own.nodes().find_map(|node| node.child("text")) {
            self.warn(layer, "text objects are not drawn: their words are in the field \"text\"");
            let others = object.fields.iter().map(|(name, field)| (name.into(), field.clone()));
            object.fields =
                Fields::new(others.chain([("text".into(), Field::Text(text.text("text").into()))]).collect());
            self.import.spend(text.text("text").len())?;
        }
        let is_line = own.with("polyline").get("polyline").is_some();
        let shape = if is_line { "polyline" } else { "polygon" };
        object.points = own
            .with(shape)
            .points(shape)?
            .into_iter()
            .map(|point| position + turn(point, rotation))
            .collect();
        let text = object.name.len() + object.label.len() + object.layer.len();
        self.import.spend(size_of::<Object>() + text + size_of_val(&object.points[..]))?;

        let shaped_tile = tile.as_ref().map(|(_, tile)| tile).filter(|tile| collision::has_shapes(tile));
        let is_scenery = object.name.is_empty() && shaped_tile.is_some();
        let is_solid = layer.reason.makes_walls() || is_scenery || collision::is_solid(&object.fields);
        let mut outlines = Vec::new();
        if is_solid && !layer.reason.forbids_walls() {
            if let Some(tile) = shaped_tile {
                let kind = Kind { names: outlines::names_of(&object), ..Kind::default() };
                outlines = self.tile_outlines(layer, tile, object.art[0], &kind)?;
            } else if let Some(outline) = Outline::of(&object, own.nodes().any(outlines::is_round))
                && !is_line
            {
                outlines.push(outline);
            } else {
                self.warn(layer, "points and lines have no inside, so they are not solid");
            }
        }
        let grid = self.level.terrain.grid as f32;
        object
            .points
            .iter_mut()
            .chain([&mut object.position, &mut object.size])
            .for_each(|pixels| *pixels /= grid);
        Ok((object, outlines))
    }

    /// Gives a tile object its pivot and its picture.
    fn dress(&mut self, object: &mut Object, gid: Gid, tile: &TileRef) -> Result<()> {
        let own = self.source(tile)?.size.as_vec2();
        object.size = Vec2::select(object.size.cmpgt(Vec2::ZERO), object.size, own);
        let alignment = tile
            .set
            .node
            .get("objectalignment")
            .filter(|name| *name != "unspecified")
            .unwrap_or("bottomleft");
        let along = |low, high| {
            if alignment.contains(low) {
                0.0
            } else if alignment.contains(high) {
                1.0
            } else {
                0.5
            }
        };
        object.pivot = Vec2::new(along("left", "right"), along("top", "bottom"));
        let (size, _) = tile.set.fit(own, object.size);
        let center = (Vec2::splat(0.5) - object.pivot) * object.size + tile.set.offset * size / own;
        let mut placed = gid.placed(Vec2::ZERO, self.tile_art(tile, size, object.rotation)?);
        let drawn = placed.size(&self.art.scenery.art[placed.art as usize]);
        placed.position = object.position + turn(center, object.rotation) - drawn / 2.0;
        object.art.push(placed);
        Ok(())
    }
}
