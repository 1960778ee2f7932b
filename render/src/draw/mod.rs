//! Everything about drawing a game that needs no graphics card.

mod block;
mod labels;
mod mistakes;
mod order;
mod pages;
pub(crate) mod plain_tiles;
mod quad;
pub(crate) mod smoothing;
mod sprites;
mod tiles;
pub(crate) mod visuals;

use order::Sorter;
pub(crate) use pages::Pages;
pub use quad::Quad;
pub(crate) use quad::{Art, Projection};
use quadrille_ecs::Game;
use quadrille_physics::TileMap;
#[cfg(feature = "macroquad")]
pub(crate) use sprites::art_of;

use crate::{DrawLayers, GameCamera, text::Glyphs};

/// What a game shows in one frame: smoothed, culled and in order. The window draws it; a test can read it.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, quadrille_render::*};
/// let mut game = Game::new(Visuals);
/// game.spawn((Body::at(Position::new(0.0, 0.0)), Sprite::solid(0xff0000)));
/// game.spawn((Body::at(Position::new(500.0, 0.0)), Sprite::solid(0x00ff00)));
/// let mut list = DrawList::default();
/// list.build(&game);
/// assert_eq!(list.quads().map(Quad::tint).collect::<Vec<_>>(), [0xff0000.into()]);
/// ```
#[derive(Default)]
pub struct DrawList {
    pub(crate) layers: LayerStack,
    pub(crate) pages: Pages,
    pub(crate) glyphs: Glyphs,
    /// Tiles to leave out, by layer and index.
    removed: Vec<(usize, u32)>,
    found: Vec<u32>,
    sorter: Sorter,
}

/// In order of depth.
#[derive(Default)]
pub(crate) struct LayerStack(pub(crate) Vec<Layer>);

#[derive(Default)]
pub(crate) struct Layer {
    pub(crate) depth: i16,
    tiles: Vec<Quad>,
    sprites: Vec<Quad>,
    /// What each sprite is sorted by: its entity's id, and before that its y if the layer is sorted so.
    ids: Vec<u32>,
    ys: Vec<u32>,
    particles: Vec<Quad>,
    labels: Vec<Quad>,
}

impl Layer {
    pub(crate) fn batches(&self) -> [&[Quad]; 4] {
        [&self.tiles, &self.sprites, &self.particles, &self.labels]
    }
}

impl LayerStack {
    fn at(&mut self, depth: i16) -> &mut Layer {
        match self.0.binary_search_by_key(&depth, |layer| layer.depth) {
            Ok(at) => &mut self.0[at],
            Err(at) => self.0.insert_mut(at, Layer { depth, ..Layer::default() }),
        }
    }
}

impl DrawList {
    /// Fills it from a game, reusing its memory. A game with no [`Visuals`](crate::Visuals) shows nothing.
    pub fn build(&mut self, game: &Game) {
        self.pages.next_frame();
        self.glyphs.next_frame();
        self.removed.clear();
        for Layer { tiles, sprites, ids, ys, particles, labels, .. } in &mut self.layers.0 {
            [tiles, sprites, particles, labels].into_iter().for_each(Vec::clear);
            [ids, ys].into_iter().for_each(Vec::clear);
        }
        let Some(layers) = game.cosmetics().try_get::<DrawLayers>() else { return };
        let view = Projection::of(&game.cosmetics().get::<GameCamera>());
        if let Some((scenery, depicted)) = &layers.scenery {
            let scenery = (**scenery).as_ref();
            if let Some(map) = game.resources().try_get::<TileMap>() {
                self.add_map_changes(scenery, depicted, &map, &view);
            }
            self.add_scenery(scenery, &layers.hidden_tiles, &view, game.time().elapsed);
        }
        self.add_plain_tiles(game, &view);
        self.add_sprites(game, &view, &layers.y_sorted);
        self.add_particles(game, &view);
        self.add_labels(game, &view);
        self.layers.0.iter_mut().for_each(|layer| self.sorter.sort(layer));
    }

    /// Every quad, from back to front.
    pub fn quads(&self) -> impl Iterator<Item = &Quad> {
        self.layers.0.iter().flat_map(Layer::batches).flatten()
    }
}
