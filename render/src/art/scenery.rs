//! What a level looks like. Everything here is in the level's pixels, with y down.

mod chunks;

use glam::{UVec2, Vec2};

use self::chunks::Chunks;
use crate::{Picture, Rgba};

/// A level's pictures, and the layers of tiles cut from them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scenery {
    /// What [`Paint::Picture`] refers to. `None` has no file or was not loaded, and draws nothing.
    pub pictures: Vec<Option<Picture>>,
    /// What [`PlacedTile::art`] refers to.
    pub art: Vec<TileArt>,
    /// From back to front.
    pub layers: Vec<TileLayer>,
    /// The color behind every layer.
    pub background: Option<Rgba>,
}

/// What a tile is filled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Paint {
    /// A rectangle of a picture.
    Picture {
        /// An index into [`Scenery::pictures`].
        index: u32,
        /// The rectangle's top-left corner.
        corner: UVec2,
        /// The rectangle's width and height.
        size: UVec2,
    },
    /// One color.
    Color(Rgba),
}

/// One kind of tile, shared by every place where it appears.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileArt {
    /// What fills it, unless it has `frames`.
    pub paint: Paint,
    /// The size that the paint is stretched to.
    pub size: Vec2,
    /// Radians clockwise about the tile's center, applied after its flips.
    pub rotation: f32,
    /// A looping animation: each paint, and for how many milliseconds it shows. Empty for a still tile.
    pub frames: Vec<(Paint, u32)>,
}

impl TileArt {
    /// A still, upright tile.
    pub fn new(paint: Paint, size: Vec2) -> Self {
        Self { paint, size, rotation: 0.0, frames: Vec::new() }
    }

    /// What fills it this long after its animation began.
    pub(crate) fn paint_at(&self, seconds: f64) -> Paint {
        let period: u64 = self.frames.iter().map(|&(_, millis)| u64::from(millis)).sum();
        let Some(mut left) = ((seconds * 1000.0) as u64).checked_rem(period) else { return self.paint };
        for &(paint, millis) in &self.frames {
            match left.checked_sub(millis.into()) {
                Some(rest) => left = rest,
                None => return paint,
            }
        }
        self.paint
    }
}

/// One tile of a layer, in 16 bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedTile {
    /// Its top-left corner before rotation, and before the layer's [shift](TileLayer::shift).
    pub position: Vec2,
    /// An index into [`Scenery::art`].
    pub art: u32,
    /// Mirrors left and right.
    pub flip_x: bool,
    /// Mirrors top and bottom.
    pub flip_y: bool,
    /// Swaps x and y, width and height included, before the other two flips.
    pub flip_diagonal: bool,
    /// From 0, unseen, to 255.
    pub opacity: u8,
}

impl PlacedTile {
    /// An opaque tile with no flip.
    pub fn new(position: Vec2, art: u32) -> Self {
        Self { position, art, flip_x: false, flip_y: false, flip_diagonal: false, opacity: 255 }
    }

    /// Its width and height before rotation, given its art.
    pub fn size(&self, art: &TileArt) -> Vec2 {
        if self.flip_diagonal { Vec2::new(art.size.y, art.size.x) } else { art.size }
    }
}

/// Tiles in drawing order, indexed by place.
///
/// ```
/// # use {glam::vec2, quadrille_render::*};
/// let art = [TileArt::new(Paint::Color(Rgba::WHITE), vec2(16.0, 16.0))];
/// let row = (0..1000).map(|x| PlacedTile::new(vec2(x as f32 * 16.0, 0.0), 0));
/// let layer = TileLayer::new("floor", row.collect(), &art);
/// let mut found = Vec::new();
/// layer.visible(vec2(40.0, 0.0), vec2(70.0, 90.0), &mut found);
/// assert_eq!(found, [2, 3, 4]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TileLayer {
    /// Its name in the editor.
    pub name: String,
    /// Whether to leave it undrawn.
    pub hidden: bool,
    /// Multiplies every tile's colors, and holds the layer's opacity.
    pub tint: Rgba,
    /// Moves every tile.
    pub offset: Vec2,
    /// How fast it scrolls: 1 is with the level, and 0 is not at all.
    pub parallax: Vec2,
    /// Greater depths are drawn later. Sprites default to 0, and cover tile layers of their own depth.
    pub depth: i16,
    tiles: Vec<PlacedTile>,
    chunks: Chunks,
}

impl TileLayer {
    /// Indexes `tiles`, which are in drawing order. One whose art is not in `art` is never visible.
    pub fn new(name: impl Into<String>, tiles: Vec<PlacedTile>, art: &[TileArt]) -> Self {
        let (name, chunks) = (name.into(), Chunks::new(&tiles, art));
        Self {
            name,
            hidden: false,
            tint: Rgba::WHITE,
            offset: Vec2::ZERO,
            parallax: Vec2::ONE,
            depth: 0,
            tiles,
            chunks,
        }
    }

    /// Every tile, in drawing order.
    pub fn tiles(&self) -> &[PlacedTile] {
        &self.tiles
    }

    /// What offset and parallax add to each tile's position while the view is centered on `center`.
    pub fn shift(&self, center: Vec2) -> Vec2 {
        self.offset + center * (Vec2::ONE - self.parallax)
    }

    /// Replaces `found` with the indices of the tiles that touch a rectangle, in drawing order.
    ///
    /// The rectangle is in the tiles' own coordinates: subtract the [shift](Self::shift) from the view.
    /// Where sizes are mixed, tiles just outside may come too. The cost follows what is found, not
    /// the size of the layer, and nothing is allocated once `found` has room.
    pub fn visible(&self, min: Vec2, max: Vec2, found: &mut Vec<u32>) {
        self.chunks.find(&self.tiles, min, max, found);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    fn grey(value: u8) -> Paint {
        Paint::Color(Rgba([value; 4]))
    }

    #[test]
    fn a_placed_tile_is_small() {
        assert_eq!(size_of::<PlacedTile>(), 16);
    }

    #[test]
    fn frames_loop() {
        let mut art = TileArt::new(grey(0), Vec2::ONE);
        assert_eq!(art.paint_at(3.0), grey(0));
        art.frames = vec![(grey(1), 250), (grey(9), 0), (grey(2), 500)];
        assert_eq!(
            [0.0, 0.249, 0.25, 0.749, 0.75, f64::NAN].map(|at| art.paint_at(at)),
            [1, 1, 2, 2, 1, 1].map(grey)
        );
    }

    #[test]
    fn a_rotated_tile_is_found_where_it_swings_to() {
        let art = [TileArt { rotation: 1.57, ..TileArt::new(grey(0), vec2(100.0, 2.0)) }];
        let (layer, mut found) = (TileLayer::new("", vec![PlacedTile::new(Vec2::ZERO, 0)], &art), Vec::new());
        layer.visible(vec2(45.0, -45.0), vec2(55.0, -40.0), &mut found);
        assert_eq!(found, [0]);
    }

    #[test]
    fn the_index_agrees_with_looking_at_every_tile() {
        let mut state = 1_u32;
        let mut next = |bound: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 8) % bound
        };
        let art = [4.0, 16.0, 64.0, 900.0].map(|side| TileArt::new(grey(0), vec2(side, side / 2.0)));
        let place = |x: u32, y: u32| vec2(x as f32, y as f32) - 2000.0;
        let mut tiles: Vec<_> =
            (0..2500).map(|at| PlacedTile::new(place(at % 250 * 16, at / 250 * 400), 1)).collect();
        tiles.extend((0..2500).map(|_| PlacedTile::new(place(next(4000), next(4000)), next(5))));
        let (layer, mut found) = (TileLayer::new("", tiles.clone(), &art), Vec::new());
        let mut views =
            vec![(Vec2::NEG_INFINITY, Vec2::INFINITY), (Vec2::NAN, Vec2::NAN), (Vec2::MAX, Vec2::MIN)];
        views.extend(
            (0..200).map(|_| place(next(4000), next(4000))).map(|min| (min, min + vec2(640.0, 360.0))),
        );
        for (min, max) in views {
            let touches = |tile: &PlacedTile| {
                let art = art.get(tile.art as usize);
                art.is_some_and(|art| {
                    tile.position.cmplt(max).all() && (tile.position + art.size).cmpgt(min).all()
                })
            };
            layer.visible(min, max, &mut found);
            assert_eq!(found, (0..5000).filter(|&at| touches(&tiles[at as usize])).collect::<Vec<_>>());
        }
    }
}
