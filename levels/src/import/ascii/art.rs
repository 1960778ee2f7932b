//! The scenery of ASCII levels: mossy stone and timber, computed pixel by pixel.

use std::sync::LazyLock;

use glam::{UVec2, Vec2};
use quadrille_render::{Paint, Picture, PlacedTile, Rgba, Scenery, TileArt, TileLayer};

use super::{Block, GRID};

const NIGHT: u32 = 0x141828;
const MOSS: [u32; 3] = [0xa8e088, 0x62b06c, 0x3c7c5c];
const STONE: [u32; 3] = [0x56628a, 0x485377, 0x414b6d];
const MORTAR: u32 = 0x333b58;
const SHADOW: u32 = 0x272d46;
const WOOD: [u32; 3] = [0xe8b878, 0xb88450, 0x7a5238];

// Walls come first in the picture, one for each set of these open sides.
const TOP: u32 = 1;
const LEFT: u32 = 2;
const RIGHT: u32 = 4;
const BOTTOM: u32 = 8;
const PLATFORM: u32 = 16;
const LADDER: u32 = 17;
const SLOPE_UP: u32 = 18;
const SLOPE_DOWN: u32 = 19;
const UNDER_SLOPE_UP: u32 = 20;
const UNDER_SLOPE_DOWN: u32 = 21;
const TILES: u32 = 22;

static PICTURE: LazyLock<Option<Picture>> = LazyLock::new(|| {
    let width = TILES * GRID;
    let pixels = (0..width * GRID).map(|at| pixel(at % width / GRID, at % GRID, at / width));
    Picture::from_rgba(
        width,
        GRID,
        pixels.flat_map(|rgb| rgb.map_or(Rgba::CLEAR, Rgba::from).0).collect::<Vec<_>>(),
    )
    .ok()
});

pub(super) fn scenery(blocks: &[Block], width: usize) -> Scenery {
    let size = UVec2::splat(GRID);
    let art = |tile| {
        TileArt::new(Paint::Picture { index: 0, corner: UVec2::new(tile * GRID, 0), size }, size.as_vec2())
    };
    let place = |at: usize| Vec2::new((at % width) as f32, (at / width) as f32) * GRID as f32;
    let tiles =
        (0..blocks.len()).filter_map(|at| Some(PlacedTile::new(place(at), tile_at(blocks, width, at)?)));

    let mut scenery = Scenery::default();
    scenery.background = Some(NIGHT.into());
    scenery.pictures = vec![PICTURE.clone()];
    scenery.art = (0..TILES).map(art).collect();
    let mut layer = TileLayer::new("Tiles", tiles.collect(), &scenery.art);
    layer.depth = -1;
    scenery.layers = vec![layer];
    scenery
}

fn tile_at(blocks: &[Block], width: usize, at: usize) -> Option<u32> {
    let above = at.checked_sub(width).map_or(Block::Air, |above| blocks[above]);
    Some(match (blocks[at], above) {
        (Block::Air, _) => return None,
        (Block::Platform, _) => PLATFORM,
        (Block::Ladder, _) => LADDER,
        (Block::SlopeUp, _) => SLOPE_UP,
        (Block::SlopeDown, _) => SLOPE_DOWN,
        (Block::Wall, Block::SlopeUp) => UNDER_SLOPE_UP,
        (Block::Wall, Block::SlopeDown) => UNDER_SLOPE_DOWN,
        (Block::Wall, _) => {
            let open = |block: &Block| matches!(block, Block::Air | Block::Platform | Block::Ladder);
            let sides = [
                (TOP, open(&above)),
                (LEFT, at.is_multiple_of(width) || open(&blocks[at - 1])),
                (RIGHT, (at + 1).is_multiple_of(width) || open(&blocks[at + 1])),
                (BOTTOM, blocks.get(at + width).is_none_or(open)),
            ];
            sides.into_iter().filter(|side| side.1).map(|side| side.0).sum()
        }
    })
}

fn pixel(tile: u32, x: u32, y: u32) -> Option<u32> {
    let last = GRID - 1;
    match tile {
        PLATFORM => match y {
            0 => Some(WOOD[0]),
            1..=3 if x % 8 != 7 => Some(WOOD[1]),
            1..=4 => Some(WOOD[2]),
            _ => None,
        },
        LADDER => match (x, y % 4) {
            (3 | 11, _) => Some(WOOD[1]),
            (4 | 12, _) | (5..=10, 2) => Some(WOOD[2]),
            (5..=10, 1) => Some(WOOD[0]),
            _ => None,
        },
        SLOPE_UP => (y + x).checked_sub(last).map(|depth| ground(x, y, depth)),
        SLOPE_DOWN => y.checked_sub(x).map(|depth| ground(x, y, depth)),
        UNDER_SLOPE_UP => Some(ground(x, y, y + x + 1)),
        UNDER_SLOPE_DOWN => Some(ground(x, y, y + GRID - x)),
        sides => {
            let open = |side| sides & side != 0;
            let on_side = open(LEFT) && x == 0 || open(RIGHT) && x == last;
            let (on_top, on_bottom) = (open(TOP) && y == 0, open(BOTTOM) && y == last);
            if on_side && (on_top || on_bottom) {
                None
            } else if on_bottom || on_side && !(open(TOP) && y < 4) {
                Some(SHADOW)
            } else {
                Some(ground(x, y, if open(TOP) { y } else { GRID }))
            }
        }
    }
}

/// Brickwork, under a ragged fringe of moss, `depth` pixels below the surface.
fn ground(x: u32, y: u32, depth: u32) -> u32 {
    let fringe = 3 + (0b0110_0010_0111_0010 >> x & 1);
    let course = y / 8;
    match depth {
        0 => MOSS[0],
        _ if depth < fringe => MOSS[1],
        _ if depth == fringe => MOSS[2],
        _ if y % 8 == 7 || x == 3 + course * 8 => MORTAR,
        _ if y.is_multiple_of(8) => STONE[0],
        _ => STONE[1 + course as usize],
    }
}
