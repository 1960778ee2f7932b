//! Tilesets, backgrounds, and the ways that LDtk fits a tile to an entity's box.

use glam::{UVec2, Vec2};
use quadrille_render::{PlacedTile, TileLayer};

use super::{Builder, defined, json};
use crate::{
    error::{Result, fail},
    import::context::Source,
    model::terrain::check_grid,
};

impl<'a> Builder<'a, '_> {
    /// A tileset and its whole picture, which is loaded only now that something uses it.
    pub(super) fn sheet(&mut self, uid: i64) -> Result<(&'a json::Tileset, Source)> {
        let tileset = defined(&self.defs.tilesets, "tileset", uid)?;
        if let Some(&sheet) = self.sheets.get(&uid) {
            return Ok((tileset, sheet));
        }
        let place = format!("tileset {:?}", tileset.identifier);
        check_grid(tileset.tile_grid_size).map_err(|error| error.at(&place))?;
        let picture = match &tileset.rel_path {
            Some(stored) => self
                .import
                .picture(&self.import.beside(self.defs.file, stored))
                .map_err(|error| error.at(&place))?,
            None => {
                self.warn(format!(
                    "{place}: it has no image file, as with LDtk's own icons, so it is not drawn"
                ));
                None
            }
        };
        let saved = UVec2::new(tileset.px_wid, tileset.px_hei);
        let sheet = self.art.add_picture(picture, saved);
        if sheet.size != saved {
            self.warn(format!(
                "{place}: its image is {} pixels, but was {saved} when the project was saved",
                sheet.size
            ));
        }
        self.sheets.insert(uid, sheet);
        Ok((tileset, sheet))
    }

    pub(super) fn source(&mut self, rect: &json::TileRect) -> Result<Source> {
        let ((tileset, sheet), (corner, size)) = (self.sheet(rect.tileset_uid)?, rect.corner_and_size());
        match sheet.part(corner, size).filter(|_| size.min_element() > 0) {
            Some(source) => Ok(source),
            None => fail!(
                "its tile of {size} pixels at {corner} is out of range of tileset {:?}",
                tileset.identifier
            ),
        }
    }

    pub(super) fn backdrop(&mut self, level: &json::Level, depth: i16) -> Result<()> {
        let Some(stored) = &level.bg_rel_path else { return Ok(()) };
        let picture = self.import.picture(&self.import.beside(self.defs.file, stored))?;
        let Some(json::Backdrop { top_left_px, scale, crop_rect: [x, y, width, height] }) = level.backdrop
        else {
            self.warn(format!("background {stored:?}: LDtk saved no position for it, so it is not drawn"));
            return Ok(());
        };
        let (corner, size) = (Vec2::new(x, y), Vec2::new(width, height));
        let loaded = picture.is_some();
        let whole = self.art.add_picture(picture, (corner + size).ceil().as_uvec2());
        let mut tiles = Vec::new();
        if level.bg_pos.as_deref() != Some("Repeat") {
            let Some(source) = whole.part(corner.round().as_uvec2(), size.round().as_uvec2().max(UVec2::ONE))
            else {
                fail!("the part of {stored:?} that it shows, from {corner}, is outside the image");
            };
            tiles.push(PlacedTile::new(top_left_px, self.art.index(source.paint(), size * scale)));
        } else if loaded {
            // One copy sits at the pivot, so the level's top and left edges may cut through the pattern.
            let pixels = self.level.pixels;
            let anchor =
                Vec2::new(level.bg_pivot_x, level.bg_pivot_y) * (pixels.as_vec2() - whole.size.as_vec2());
            let lead = (anchor.round().rem_euclid(whole.size.as_vec2()).as_uvec2()).min(whole.size - 1);
            let spans = |axis: usize| {
                let (lead, side, length) = (lead[axis], whole.size[axis], pixels[axis]);
                [[side - lead, lead, 0, lead.min(length)], [0, side, lead, length.saturating_sub(lead)]]
            };
            self.patchwork(whole, Vec2::ZERO, [&spans(0), &spans(1)], &mut tiles)?;
        }
        let mut layer = TileLayer::new("Background image", tiles, &self.art.scenery.art);
        layer.depth = depth;
        self.art.scenery.layers.push(layer);
        Ok(())
    }

    /// Lays `source` out in a box of `size` pixels whose pivot is at `position`.
    pub(super) fn fit(
        &mut self,
        source: Source,
        def: &json::EntityDef,
        (position, size, pivot): (Vec2, UVec2, Vec2),
    ) -> Result<Vec<PlacedTile>> {
        let (own, area) = (source.size.as_vec2(), size.as_vec2());
        let (corner, mut tiles) = (position - pivot * area, Vec::new());
        let (shown, drawn) = match (&*def.tile_render_mode, &def.nine_slice_borders[..]) {
            ("Repeat", _) => {
                self.import.repeat(&mut self.art, source, (corner, size), &mut tiles)?;
                return Ok(tiles);
            }
            ("NineSlice", &[top, right, bottom, left]) => {
                let across = slices(left, right, source.size.x, size.x);
                self.patchwork(
                    source,
                    corner,
                    [&across, &slices(top, bottom, source.size.y, size.y)],
                    &mut tiles,
                )?;
                return Ok(tiles);
            }
            ("FitInside", _) => (own, own * (area / own).min_element()),
            ("Cover", _) => (area / (area / own).max_element(), area),
            ("FullSizeCropped" | "Crop", _) => (own.min(area), own.min(area)),
            ("FullSizeUncropped", _) => (own, own),
            _ => (own, area),
        };
        if let Some(part) =
            source.part(((own - shown) * pivot).as_uvec2(), shown.round().as_uvec2().max(UVec2::ONE))
        {
            tiles.push(PlacedTile::new(position - pivot * drawn, self.art.index(part.paint(), drawn)));
        }
        Ok(tiles)
    }

    /// Repeats a part of `source` over each crossing of a column and a row.
    fn patchwork(
        &mut self,
        source: Source,
        corner: Vec2,
        spans: [&[Span]; 2],
        tiles: &mut Vec<PlacedTile>,
    ) -> Result<()> {
        for (x, y) in spans[1].iter().flat_map(|y| spans[0].iter().map(move |x| (x, y))) {
            let [from, size, to, area] = std::array::from_fn(|at| UVec2::new(x[at], y[at]));
            if let Some(part) = source.part(from, size) {
                self.import.repeat(&mut self.art, part, (corner + to.as_vec2(), area), tiles)?;
            }
        }
        Ok(())
    }
}

/// Along one axis: a start and a length in the source, then a start and a length to cover with them.
type Span = [u32; 4];

/// Two borders and the middle. Borders shrink to fit, and leave the middle a pixel to repeat.
fn slices(first: u32, last: u32, own: u32, length: u32) -> [Span; 3] {
    let room = length.min(own - u32::from(length > own));
    let first = first.min(room.saturating_sub(last).max(room / 2));
    let last = last.min(room - first);
    let middle = [first, own - first - last, first, length - first - last];
    [[0, first, 0, first], middle, [own - last, last, length - last, last]]
}
