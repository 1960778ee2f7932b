//! Drawing a tile map that has no art.

use glam::{Vec2, vec2};
use quadrille_ecs::{Game, Plugin};
use quadrille_physics::{Bounds, Position, Shape, TileMap};

use super::{Art, DrawList, Projection, Quad};
use crate::{Rgba, Visuals};

/// Under sprites, as a level's tiles are.
const LAYER: i16 = -1;
/// A slope is drawn as this many columns.
const SLOPE_STEPS: u8 = 16;
/// In cells: of a one-way floor, and of a ladder's rails and rungs.
const PLANK: f32 = 0.25;
const RAIL: f32 = 0.125;

/// The [`Plugin`] that draws the game's [`TileMap`] in one color, for a map that is made in code. It follows edits.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut map = TileMap::new(8, 4)?;
/// map.set(glam::ivec2(2, 3), Tile::SOLID)?;
/// let game = Game::new((map, PlainTiles::new(0x56628a)));
/// let mut list = DrawList::default();
/// list.build(&game);
/// assert_eq!(list.quads().count(), 1);
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct PlainTiles(Rgba);

impl PlainTiles {
    /// Draws nothing, and tells [`Game::diagnose`] that this is meant.
    pub const HIDDEN: Self = Self(Rgba::CLEAR);

    /// In this color.
    pub fn new(color: impl Into<Rgba>) -> Self {
        Self(color.into())
    }
}

impl Plugin for PlainTiles {
    fn install(self, game: &mut Game) {
        game.add(Visuals).insert_cosmetic(self);
    }
}

impl DrawList {
    pub(super) fn add_plain_tiles(&mut self, game: &Game, view: &Projection) {
        let Some(PlainTiles(color)) = game.cosmetics().try_get().as_deref().copied() else { return };
        let Some(map) = game.resources().try_get::<TileMap>().filter(|_| color != Rgba::CLEAR) else {
            return;
        };
        let quads = &mut self.layers.at(LAYER).tiles;
        for (cell, tile) in map.tiles_in(Bounds::around(view.center, view.size / view.cell)) {
            // Shared corners are worked out alike, so that neighbors meet with no seam.
            let place =
                |point: Vec2| view.place(Position::from(cell.as_dvec2() + point.as_dvec2()), Vec2::ZERO);
            each_box(tile.shape(), |min, max| {
                quads.push(Quad::between(place(min), place(max), Art::default(), color))
            });
        }
    }
}

/// The boxes that picture a shape, in shares of its cell.
fn each_box(shape: Shape, mut add: impl FnMut(Vec2, Vec2)) {
    match shape {
        Shape::Empty => {}
        Shape::OneWay => add(Vec2::ZERO, vec2(1.0, PLANK)),
        Shape::Ladder => {
            for left in [RAIL, 1.0 - 2.0 * RAIL] {
                add(vec2(left, 0.0), vec2(left + RAIL, 1.0));
            }
            for top in [RAIL, 0.5 + RAIL] {
                add(vec2(2.0 * RAIL, top), vec2(1.0 - 2.0 * RAIL, top + RAIL));
            }
        }
        Shape::Slope(slope) => {
            let [left, right] = slope.heights();
            let width = f32::from(SLOPE_STEPS).recip();
            for step in 0..SLOPE_STEPS {
                let x = f32::from(step) * width;
                let height = left + (right - left) * (x + width / 2.0);
                add(vec2(x, 1.0 - height), vec2(x + width, 1.0));
            }
        }
        _ => add(Vec2::ZERO, Vec2::ONE),
    }
}
