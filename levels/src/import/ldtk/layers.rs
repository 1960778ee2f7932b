//! Turns LDtk's layers into collision and scenery.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use quadrille_render::{Paint, PlacedTile, Rgba, TileLayer};

use super::{Builder, defined, json, opacity_byte};
use crate::{
    Level,
    error::{Result, fail},
    model::{
        rules::is_for_collision,
        terrain::{self, Kind, Terrain, ValueLayer},
    },
};

/// For a value whose definition was deleted.
const GREY: Rgba = Rgba([128, 128, 128, 255]);

/// The IntGrid layers that are named for collision, or all of them if none is.
fn makes_walls(layer: &json::Layer, all: &[json::Layer]) -> bool {
    let named = |layer: &json::Layer| layer.kind == "IntGrid" && is_for_collision(&layer.name);
    named(layer) || layer.kind == "IntGrid" && !all.iter().any(named)
}

fn place(layer: &json::Layer) -> String {
    format!("layer {:?}", layer.name)
}

impl Builder<'_, '_> {
    /// Looks at empty layers too, so that all the levels of a project agree on the size of a cell.
    pub(super) fn choose_grid(&mut self, layers: &[json::Layer]) -> Result<()> {
        if layers.len() > Level::MAX_LAYERS {
            fail!("it has {} layers, over the limit of {}", layers.len(), Level::MAX_LAYERS);
        }
        for layer in layers {
            terrain::check_grid(layer.grid).map_err(|error| error.at(place(layer)))?;
        }
        let finest = layers.iter().filter(|layer| makes_walls(layer, layers)).map(|layer| layer.grid).min();
        self.level.terrain = Terrain::new(self.level.pixels, finest.unwrap_or(self.defs.default_grid))?;
        Ok(())
    }

    pub(super) fn layers(&mut self, layers: &[json::Layer]) -> Result<()> {
        let sprites = layers.iter().position(|layer| layer.kind == "Entities").map_or(-1, |at| at as i16);
        for (at, layer) in layers.iter().enumerate().rev() {
            let added = self.layer(layer, sprites - at as i16, makes_walls(layer, layers));
            added.map_err(|error| error.at(place(layer)))?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &json::Layer, depth: i16, makes_walls: bool) -> Result<()> {
        let def = defined(&self.defs.layers, "layer", layer.layer_def_uid)?;
        let factor = Vec2::new(def.parallax_factor_x, def.parallax_factor_y).clamp(Vec2::NEG_ONE, Vec2::ONE);
        let scaling = def.parallax_scaling.unwrap_or(true);
        let scale = if scaling { (1.0 - factor.x).max(0.01) } else { 1.0 };

        let mut tiles = self.tiles(layer, def, scale)?;
        self.level.tile_count += tiles.len();
        match &*layer.kind {
            "IntGrid" => {
                let values = (1..)
                    .zip(&def.int_grid_values)
                    .map(|(nth, def)| (def.value.unwrap_or(nth), def))
                    .collect();
                self.values(layer, &values, makes_walls)?;
                if tiles.is_empty() {
                    tiles = self.colors(layer, &values, scale);
                }
            }
            "Entities" => {
                if factor != Vec2::ZERO && !layer.entity_instances.is_empty() {
                    self.warn(format!("{}: parallax does not apply to entities", place(layer)));
                }
                return self.entities(layer);
            }
            "Tiles" | "AutoLayer" => {}
            kind => self.warn(format!("{}: only the tiles of a {kind:?} layer are read", place(layer))),
        }

        let mut drawn = TileLayer::new(&layer.name, tiles, &self.art.scenery.art);
        drawn.hidden = layer.visible == Some(false);
        drawn.tint.0[3] = opacity_byte(layer.opacity);
        drawn.depth = depth;
        drawn.parallax = Vec2::ONE - factor;
        // The editor lines an unscaled layer up with the level when the view is on the level's center.
        let anchor = if scaling { Vec2::ZERO } else { self.level.pixels.as_vec2() / 2.0 };
        drawn.offset = layer.offset().as_vec2() * scale - anchor * factor;
        self.art.scenery.layers.push(drawn);
        Ok(())
    }

    fn tiles(&mut self, layer: &json::Layer, def: &json::LayerDef, scale: f32) -> Result<Vec<PlacedTile>> {
        let count = layer.auto_layer_tiles.len() + layer.grid_tiles.len();
        let mut tiles = Vec::with_capacity(count);
        if count == 0 {
            return Ok(tiles);
        }
        let Some(uid) = layer.tileset else { fail!("it has tiles but no tileset") };
        let (tileset, sheet) = self.sheet(uid)?;
        let side = tileset.tile_grid_size;
        let ids =
            0..i64::from(tileset.px_wid.div_ceil(side)).saturating_mul(tileset.px_hei.div_ceil(side).into());
        let slack = Vec2::new(def.tile_pivot_x, def.tile_pivot_y) * (layer.grid as f32 - side as f32);
        for tile in layer.auto_layer_tiles.iter().chain(&layer.grid_tiles) {
            let source =
                sheet.part(tile.src.as_uvec2(), UVec2::splat(side)).filter(|_| ids.contains(&tile.id));
            let Some(source) = source else {
                let (name, UVec2 { x, y }) = (&tileset.identifier, sheet.size);
                let (id, px, src) = (tile.id, tile.px, tile.src);
                fail!(
                    "tile {id} at {px}, cut from {src}, is out of range of tileset {name:?} ({x} x {y} pixels)"
                );
            };
            let art = self.art.index(source.paint(), source.size.as_vec2() * scale);
            let flips = glam::BVec2::new(tile.flips & 1 != 0, tile.flips & 2 != 0);
            // Where the image's edge cuts a tile short, mirroring moves what is left to the far side.
            let missing = Vec2::select(flips, (side - source.size).as_vec2(), Vec2::ZERO);
            let mut placed = PlacedTile::new((tile.px.as_vec2() + slack + missing) * scale, art);
            (placed.flip_x, placed.flip_y) = (flips.x, flips.y);
            placed.opacity = opacity_byte(tile.opacity.unwrap_or(1.0));
            tiles.push(placed);
        }
        Ok(tiles)
    }

    fn values(
        &mut self,
        json: &json::Layer,
        defs: &BTreeMap<u32, &json::ValueDef>,
        makes_walls: bool,
    ) -> Result<()> {
        let (size, found) =
            (terrain::check_size(json.columns.into(), json.rows.into())?, json.int_grid_csv.len());
        let cells = (size.x * size.y) as usize;
        if found != cells {
            fail!(
                "its data has the wrong length: {found} values for {} x {} = {cells} cells",
                size.x,
                size.y
            );
        }
        let (name, grid, offset) = (json.name.clone(), json.grid, json.offset());
        let mut layer = ValueLayer { name, grid, offset, size, makes_walls, ..ValueLayer::default() };
        let names = |value| defs.get(&value).and_then(|def| def.identifier.clone()).into_iter().collect();
        layer.fill(json.int_grid_csv.iter().copied(), |value| {
            Ok(Kind { value, names: names(value), ..Kind::default() })
        })?;
        if layer.kinds.is_empty() {
            return Ok(());
        }
        let (place, grid) = (place(json), self.level.terrain.grid);
        if !layer.fits(grid) {
            self.warn(format!(
                "{place}: its cells are out of line with the {grid}-pixel collision grid, and snap to it"
            ));
        }
        if !makes_walls {
            self.warn(format!(
                "{place}: it makes no walls by default, since another layer is named for collision"
            ));
        }
        if let Some(kind) = layer.kinds.iter().find(|kind| !defs.contains_key(&kind.value)) {
            self.warn(format!("{place}: value {} is painted but not defined", kind.value));
        }
        self.level.terrain.layers.push(layer);
        Ok(())
    }

    fn colors(
        &mut self,
        layer: &json::Layer,
        defs: &BTreeMap<u32, &json::ValueDef>,
        scale: f32,
    ) -> Vec<PlacedTile> {
        let side = layer.grid as f32 * scale;
        let painted = (0..).zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0);
        let tiles = painted.map(|(at, value): (u32, _)| {
            let paint = Paint::Color(defs.get(value).map_or(GREY, |def| def.color.0));
            let cell = UVec2::new(at % layer.columns, at / layer.columns);
            PlacedTile::new(cell.as_vec2() * side, self.art.index(paint, Vec2::splat(side)))
        });
        tiles.collect()
    }
}
