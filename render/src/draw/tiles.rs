//! The tiles that are on screen, as quads.

use glam::{DVec2, IVec2, Vec2};
use quadrille_physics::{Bounds, Position, Shape, TileMap};

use super::{Art, DrawList, Projection, Quad, quad::snap};
use crate::{Paint, PlacedTile, Rgba, Scenery, TileArt, TileLayer};

const NEW_WALL: Rgba = Rgba([112, 122, 152, 255]);

impl DrawList {
    pub(super) fn add_scenery(
        &mut self,
        scenery: &Scenery,
        hidden: &[(usize, u32)],
        view: &Projection,
        seconds: f64,
    ) {
        let center = view.center.to_dvec2() * f64::from(view.cell / view.texel);
        for (index, layer) in scenery.layers.iter().enumerate().filter(|(_, layer)| !layer.hidden) {
            let top_left = center - (layer.shift(center.as_vec2()) + view.size / view.texel / 2.0).as_dvec2();
            // One rounding for the whole layer, so that its tiles move as one.
            let origin = (-top_left * f64::from(view.texel) + 0.013).round();
            let (min, margin) = (top_left.as_vec2(), view.texel.recip());
            layer.visible(min - margin, min + view.size / view.texel + margin, &mut self.found);
            let quads = &mut self.layers.at(layer.depth).tiles;
            let shown = |at: &&u32| {
                [&self.removed[..], hidden].iter().all(|out| out.binary_search(&(index, **at)).is_err())
            };
            for at in self.found.iter().filter(shown) {
                let tile = &layer.tiles()[*at as usize];
                let Some(kind) = scenery.art.get(tile.art as usize) else { continue };
                let tint = layer.tint.times(Rgba([255, 255, 255, tile.opacity]));
                let look = match kind.paint_at(seconds) {
                    Paint::Color(color) => Some((Art::default(), tint.times(color))),
                    Paint::Picture { index, corner, size } => {
                        let picture = scenery.pictures.get(index as usize).and_then(Option::as_ref);
                        picture
                            .and_then(|picture| Art::of(&mut self.pages, picture, corner, size))
                            .map(|art| (art, tint))
                    }
                };
                quads.extend(look.map(|(art, tint)| tile_quad(tile, kind, origin, view.texel, art, tint)));
            }
        }
    }

    /// Shows where the map is no longer what the scenery depicts. It follows from the state, so rewinds undo it.
    pub(super) fn add_map_changes(
        &mut self,
        scenery: &Scenery,
        depicted: &TileMap,
        map: &TileMap,
        view: &Projection,
    ) {
        if map.has_same_tiles(depicted) {
            return;
        }
        let grid = view.cell / view.texel;
        for (cell, tile) in map.tiles_in(Bounds::around(view.center, view.size / view.cell)) {
            let before = depicted.get(cell);
            if tile == before {
                continue;
            }
            if before != Default::default() && cell.cmplt(depicted.size()).all() {
                self.remove_top_tile(scenery, (cell.as_vec2() + 0.5) * grid);
            }
            if tile.shape() != Shape::Empty {
                let corner = |cell: IVec2| view.place(Position::from(cell.as_dvec2()), Vec2::ZERO);
                self.layers.at(-1).particles.push(Quad::between(
                    corner(cell),
                    corner(cell + 1),
                    Art::default(),
                    NEW_WALL,
                ));
            }
        }
        self.removed.sort_unstable();
    }

    fn remove_top_tile(&mut self, scenery: &Scenery, point: Vec2) {
        let in_level = |(_, layer): &(usize, &TileLayer)| !layer.hidden && layer.parallax == Vec2::ONE;
        for (index, layer) in scenery.layers.iter().enumerate().rev().filter(in_level) {
            layer.visible(point - layer.offset - 0.25, point - layer.offset + 0.25, &mut self.found);
            if !self.found.is_empty() {
                return self.removed.extend(self.found.iter().map(|at| (index, *at)));
            }
        }
    }
}

fn tile_quad(tile: &PlacedTile, kind: &TileArt, origin: DVec2, texel: f32, art: Art, tint: Rgba) -> Quad {
    let on_screen = |point: Vec2| snap((origin + point.as_dvec2() * f64::from(texel)).as_vec2());
    let (mut from, mut to) = (on_screen(tile.position), on_screen(tile.position + tile.size(kind)));
    if tile.flip_x {
        std::mem::swap(&mut from.x, &mut to.x);
    }
    if tile.flip_y {
        std::mem::swap(&mut from.y, &mut to.y);
    }
    let mut quad = Quad::between(from, to, art, tint);
    if tile.flip_diagonal {
        std::mem::swap(&mut quad.across, &mut quad.down);
    }
    if kind.rotation == 0.0 { quad } else { quad.rotated((from + to) / 2.0, kind.rotation) }
}
