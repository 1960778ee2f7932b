//! Turns LDtk's layers into collision and scenery.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2};
use quadrille_render::{Paint, PlacedTile, Rgba, TileLayer};

use super::{Builder, defined, json, opacity_byte};
use crate::{
    Level,
    error::{Result, fail},
    import::review,
    model::{
        layers::Reason,
        terrain::{self, Kind, Terrain, ValueLayer},
        words::Words,
    },
};

/// For a value whose definition was deleted.
const GREY: Rgba = Rgba([128, 128, 128, 255]);

/// What a tile takes: itself, and its entry in its layer's index.
const TILE_BYTES: usize = size_of::<PlacedTile>() + 8;

fn place(layer: &json::Layer) -> String {
    format!("layer {:?}", layer.name)
}

impl Builder<'_, '_> {
    /// Unless the game chooses, the IntGrid layers that are named for collision make walls, or all of them if none is.
    pub(super) fn reasons(&mut self, layers: &[json::Layer]) -> Result<Vec<Reason>> {
        if layers.len() > Level::MAX_LAYERS {
            fail!("it has {} layers, over the limit of {}", layers.len(), Level::MAX_LAYERS);
        }
        let is_named =
            |layer: &json::Layer| layer.kind == "IntGrid" && Words::of(&layer.name).is_for_collision();
        let any_is_named = layers.iter().any(is_named);
        let guess = |layer: &json::Layer| match () {
            _ if layer.kind != "IntGrid" => Reason::NotIntGrid,
            _ if Words::of(&layer.name).says_no() => Reason::SaysNo,
            _ if is_named(layer) => Reason::NamedForCollision,
            _ if any_is_named => Reason::OtherIsForCollision,
            _ => Reason::AnyIntGrid,
        };
        let reason = |layer: &json::Layer| {
            let choice = if layer.kind == "Entities" { None } else { self.import.choice(&layer.name) };
            choice.unwrap_or_else(|| guess(layer))
        };
        Ok(layers.iter().map(reason).collect())
    }

    /// Looks at empty layers too, so that all the levels of a project agree on the size of a cell.
    pub(super) fn choose_grid(&mut self, layers: &[json::Layer], reasons: &[Reason]) -> Result<()> {
        for layer in layers {
            terrain::check_grid(layer.grid).map_err(|error| error.at(place(layer)))?;
        }
        let with_walls = layers.iter().zip(reasons).filter(|(_, reason)| reason.makes_walls());
        let finest = with_walls.map(|(layer, _)| layer.grid).min();
        self.level.terrain = Terrain::new(self.level.pixels, finest.unwrap_or(self.defs.default_grid))?;
        Ok(())
    }

    pub(super) fn layers(&mut self, layers: &[json::Layer], reasons: &[Reason]) -> Result<()> {
        let sprites = layers.iter().position(|layer| layer.kind == "Entities").map_or(-1, |at| at as i16);
        for (at, layer) in layers.iter().enumerate().rev() {
            let first_painted = self.level.terrain.layers.len();
            self.layer(layer, sprites - at as i16, reasons[at]).map_err(|error| error.at(place(layer)))?;
            let painted = &self.level.terrain.layers[first_painted..];
            self.level.layers.push(review::report(
                &layer.name,
                reasons[at],
                layer.kind == "Entities",
                painted,
            ));
        }
        Ok(())
    }

    fn layer(&mut self, layer: &json::Layer, depth: i16, reason: Reason) -> Result<()> {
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
                self.values(layer, &values, reason)?;
                if tiles.is_empty() {
                    tiles = self.colors(layer, &values, scale)?;
                }
            }
            "Entities" => {
                if factor != Vec2::ZERO && !layer.entity_instances.is_empty() {
                    self.warn(format!("{}: parallax does not apply to entities", place(layer)));
                }
                return self.entities(layer);
            }
            "Tiles" | "AutoLayer" if reason == Reason::Chosen => self.solid_tiles(layer)?,
            "Tiles" | "AutoLayer" => {}
            kind => self.warn(format!("{}: only the tiles of a {kind:?} layer are read", place(layer))),
        }

        if factor == Vec2::ZERO {
            self.clip(&mut tiles, layer.offset().as_vec2());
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
        self.import.spend(count * TILE_BYTES)?;
        let mut tiles = Vec::with_capacity(count);
        if count == 0 {
            return Ok(tiles);
        }
        let Some(uid) = layer.tileset else {
            self.warn(format!("{}: its tileset has been deleted, so its tiles are not drawn", place(layer)));
            return Ok(tiles);
        };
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
        reason: Reason,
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
        let mut layer = self.value_layer(json, reason)?;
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
        if reason == Reason::OtherIsForCollision {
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

    fn value_layer(&mut self, json: &json::Layer, reason: Reason) -> Result<ValueLayer> {
        let size = terrain::check_size(json.columns.into(), json.rows.into())?;
        self.import.spend((size.x * size.y) as usize * size_of::<u16>())?;
        Ok(ValueLayer {
            name: json.name.clone(),
            grid: json.grid,
            offset: json.offset(),
            size,
            makes_walls: reason.makes_walls(),
            reason,
            ..ValueLayer::default()
        })
    }

    /// Walls wherever a layer of tiles has one.
    fn solid_tiles(&mut self, json: &json::Layer) -> Result<()> {
        let mut layer = self.value_layer(json, Reason::Chosen)?;
        let mut is_painted = vec![false; (layer.size.x * layer.size.y) as usize];
        for tile in json.auto_layer_tiles.iter().chain(&json.grid_tiles) {
            let cell = (tile.px.as_vec2() / json.grid as f32).round().as_ivec2().as_uvec2();
            if cell.cmplt(layer.size).all() {
                is_painted[(cell.y * layer.size.x + cell.x) as usize] = true;
            }
        }
        layer.fill(is_painted.into_iter().map(u32::from), |value| Ok(Kind { value, ..Kind::default() }))?;
        self.level.terrain.layers.push(layer);
        Ok(())
    }

    fn colors(
        &mut self,
        layer: &json::Layer,
        defs: &BTreeMap<u32, &json::ValueDef>,
        scale: f32,
    ) -> Result<Vec<PlacedTile>> {
        let side = layer.grid as f32 * scale;
        let painted = (0_u32..).zip(&layer.int_grid_csv).filter(|(_, value)| **value != 0);
        let count = painted.clone().count();
        self.import.spend(count * TILE_BYTES)?;
        let mut tiles = Vec::with_capacity(count);
        for (at, value) in painted {
            let paint = Paint::Color(defs.get(value).map_or(GREY, |def| def.color.0));
            let cell = UVec2::new(at % layer.columns, at / layer.columns);
            tiles.push(PlacedTile::new(cell.as_vec2() * side, self.art.index(paint, Vec2::splat(side))));
        }
        Ok(tiles)
    }

    /// Cuts off what sticks out of the level, as the editor does.
    fn clip(&mut self, tiles: &mut Vec<PlacedTile>, offset: Vec2) {
        let level_size = self.level.pixels.as_vec2();
        tiles.retain_mut(|tile| {
            let art = &self.art.scenery.art[tile.art as usize];
            let corner = tile.position + offset;
            let cut_before = (-corner).max(Vec2::ZERO).round();
            let cut_after = (corner + art.size - level_size).max(Vec2::ZERO).round();
            let left = art.size - cut_before - cut_after;
            let is_seen = left.min_element() > 0.0;
            if is_seen && left != art.size {
                let mut paint = art.paint;
                if let Paint::Picture { corner, size, .. } = &mut paint {
                    let flips = glam::BVec2::new(tile.flip_x, tile.flip_y);
                    *corner += Vec2::select(flips, cut_after, cut_before).as_uvec2();
                    *size = left.as_uvec2();
                }
                tile.position += cut_before;
                tile.art = self.art.index(paint, left);
            }
            is_seen
        });
    }
}
