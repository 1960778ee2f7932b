//! Tile layers and image layers.

use glam::{BVec2, UVec2, Vec2};
use quadrille_render::PlacedTile;
use rustc_hash::FxHashMap;

use super::{
    Builder, Layer,
    collision::has_shapes,
    data::{self, Area},
    node::Node,
    tilesets::Gid,
};
use crate::error::Result;

/// What a layer's cell takes while the layer is read: its id, twice over, and its collision value.
const CELL_BYTES: usize = 10;

impl Builder<'_, '_> {
    pub(super) fn tile_layer(&mut self, layer: &Layer) -> Result<Vec<PlacedTile>> {
        let (area, mut gids) = self.cells(layer.node)?;
        let count = gids.iter().filter(|&&gid| Gid(gid).id() != 0).count();
        self.import.spend(count * size_of::<PlacedTile>())?;
        self.level.tile_count += count;

        let order = self.map.text("renderorder");
        let backwards = BVec2::new(order.starts_with("left"), order.ends_with("up"));
        let corner = (area.corner * self.cell.as_ivec2()).saturating_sub(self.level.world_position).as_vec2();
        let mut tiles = Vec::with_capacity(count);
        let mut known = FxHashMap::default();
        let mut outlines = Vec::new();
        for at in (0..area.size.y).flat_map(|y| (0..area.size.x).map(move |x| UVec2::new(x, y))) {
            let at = UVec2::select(backwards, area.size - 1 - at, at);
            let index = (at.y * area.size.x + at.x) as usize;
            let gid = Gid(gids[index]);
            if gid.id() == 0 {
                continue;
            }
            let (mut tile, needs_outlines) = match known.get(&gid.0) {
                Some(&found) => found,
                None => {
                    let place = format_args!("cell {}", area.corner + at.as_ivec2());
                    let tile = self.in_cell(gid).map_err(|error| error.at(place))?;
                    let needs_outlines = !self.fills_its_cell(tile) && has_shapes(&self.tile(gid)?);
                    *known.entry(gid.0).or_insert((tile, needs_outlines))
                }
            };
            tile.position += corner + (at * self.cell).as_vec2();
            tiles.push(tile);
            // Such a tile collides where its shapes are, and not in the cell that it is painted in.
            if needs_outlines && !layer.reason.forbids_walls() {
                gids[index] = 0;
                tile.position += layer.offset;
                let kind = self.named_kind(layer, gid)?;
                outlines.extend(self.tile_outlines(layer, &self.tile(gid)?, tile, &kind)?);
            }
        }
        if count > 0 {
            self.add_tile_collision(layer, (corner, area.size), &gids)?;
        }
        self.add_outline_collision(layer, &outlines)?;
        Ok(tiles)
    }

    /// Whether a tile in the cell at (0, 0) covers that cell, give or take under half of one on each side.
    fn fills_its_cell(&self, tile: PlacedTile) -> bool {
        let cell = self.cell.as_vec2();
        let end = tile.position + tile.size(&self.art.scenery.art[tile.art as usize]);
        tile.position.abs().max((end - cell).abs()).cmplt(cell / 2.0).all()
    }

    /// A layer's ids as one rectangle, whether it is stored whole or in chunks.
    fn cells(&mut self, layer: &Node) -> Result<(Area, Vec<u32>)> {
        let Some(area) = Area::around(layer.all("chunk"))? else {
            if self.map.flag("infinite") == Some(true) && layer.text("data").trim().is_empty() {
                return Ok(Default::default());
            }
            let area = Area::of(layer)?;
            self.import.spend(area.cells() * CELL_BYTES)?;
            return Ok((area, data::decode(layer, layer, area)?));
        };
        self.import.spend(area.cells() * CELL_BYTES)?;
        let mut gids = vec![0; area.cells()];
        for chunk in layer.all("chunk") {
            let own = Area::of(chunk)?;
            self.import.spend(own.cells())?;
            let cells = data::decode(layer, chunk, own)
                .map_err(|error| error.at(format_args!("chunk {}", own.corner)))?;
            let start = (own.corner - area.corner).as_uvec2();
            for (y, row) in (start.y..).zip(cells.chunks(own.size.x.max(1) as usize)) {
                gids[(y * area.size.x + start.x) as usize..][..row.len()].copy_from_slice(row);
            }
        }
        Ok((area, gids))
    }

    /// A tile in the cell at (0, 0). One of another size stands on the cell's bottom left corner.
    fn in_cell(&mut self, gid: Gid) -> Result<PlacedTile> {
        let tile = self.tile(gid)?;
        let (own, cell) = (self.source(&tile)?.size.as_vec2(), self.cell.as_vec2());
        let room = if tile.set.node.text("tilerendersize") == "grid" { cell } else { own };
        let (size, inset) = tile.set.fit(own, room);
        let mut placed = gid.placed(Vec2::ZERO, self.tile_art(&tile, size, 0.0)?);
        let (height, inset) =
            if placed.flip_diagonal { (room.x, Vec2::new(inset.y, inset.x)) } else { (room.y, inset) };
        placed.position = Vec2::new(0.0, cell.y - height) + inset + tile.set.offset * size / own;
        Ok(placed)
    }

    pub(super) fn image_layer(&mut self, layer: &Layer) -> Result<Vec<PlacedTile>> {
        let mut tiles = Vec::new();
        if layer.node.text("image").is_empty() {
            return Ok(tiles);
        }
        let source = self.image(layer.node, self.file)?;
        let (size, corner) =
            (source.size.as_vec2().max(Vec2::ONE), layer.node.pair(["x", "y"], Vec2::ZERO)? - self.origin());
        // A repeating image covers all that a view can show while it is centered within the level.
        let (pixels, offset) = (self.level.pixels.as_vec2(), self.drawn_offset(layer)?);
        let (travel, margin) = (pixels * layer.parallax, (pixels * (Vec2::ONE - layer.parallax)).abs() / 2.0);
        let (min, max) = (travel.min(Vec2::ZERO) - margin - offset, travel.max(Vec2::ZERO) + margin - offset);
        let start = corner + ((min - corner) / size).floor() * size;
        let repeats = ["repeatx", "repeaty"].map(|name| layer.node.flag(name) == Some(true));
        let repeats = BVec2::new(repeats[0], repeats[1]);
        let area = Vec2::select(repeats, ((max - start) / size).ceil() * size, size).as_uvec2();
        self.import.repeat(
            &mut self.art,
            source,
            (Vec2::select(repeats, start, corner), area),
            &mut tiles,
        )?;
        Ok(tiles)
    }
}
