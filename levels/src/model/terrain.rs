//! Collision as the designer painted it, and its reduction to one grid of tiles.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};
use quadrille_physics::{Shape, Slope, Tile};

use crate::{
    Level, TileRules,
    error::{Result, fail},
    model::layers::Reason,
};

/// Keeps every pixel of a level exact in an `f32`.
const MAX_PIXELS: u32 = 1 << 24;

#[derive(Default, PartialEq)]
pub(crate) struct Terrain {
    /// Pixels along a cell's side.
    pub grid: u32,
    pub size: UVec2,
    /// From back to front.
    pub layers: Vec<ValueLayer>,
}

/// One layer of painted values, on a grid of its own.
#[derive(Default, PartialEq)]
pub(crate) struct ValueLayer {
    pub name: String,
    pub grid: u32,
    /// In pixels.
    pub offset: IVec2,
    pub size: UVec2,
    /// Whether values that no rule knows are solid.
    pub makes_walls: bool,
    pub reason: Reason,
    /// Whether it was filled from the outlines of objects.
    pub of_objects: bool,
    /// Whether its values are tiles painted for their looks, most of which mean nothing.
    pub of_tiles: bool,
    /// In order of first use, so that neither unused values nor the editor's order matter.
    pub kinds: Vec<Kind>,
    /// Row by row: 0 for nothing, or one more than an index into `kinds`.
    pub cells: Vec<u16>,
}

/// A painted value and what the editor calls it.
#[derive(Default, PartialEq)]
pub(crate) struct Kind {
    pub value: u32,
    pub names: Vec<String>,
    /// What the editor says that it is, where its names do not.
    pub shape: Option<Shape>,
    /// Across, down and diagonally.
    pub flips: [bool; 3],
}

impl Kind {
    /// A slope turns with its picture. One that ends up on the ceiling or on its side is a wall.
    fn flip(&self, tile: Tile) -> Tile {
        let Shape::Slope(slope) = tile.shape() else { return tile };
        let ([across, down, diagonal], (left, right)) = (self.flips, heights(slope));
        // Swapping x and y leaves `/` as it is, and takes `\` to the top right corner.
        let (upright, mirrored) = match slope {
            Slope::Down if diagonal => (down, !across),
            _ => (!down && (!diagonal || slope == Slope::Up), across),
        };
        let turned = with_heights(if mirrored { (right, left) } else { (left, right) }).filter(|_| upright);
        tile.with_shape(turned.map_or(Shape::Solid, Shape::Slope))
    }
}

/// Refuses a grid of cells that is over the limits.
pub(crate) fn check_size(width: u64, height: u64) -> Result<UVec2> {
    let (side, cells) = (Level::MAX_SIDE, Level::MAX_CELLS);
    if width.max(height) > side.into() || width * height > cells.into() {
        fail!("it is {width} x {height} cells, over the limit of {side} on a side and {cells} in all");
    }
    Ok(UVec2::new(width as u32, height as u32))
}

/// Refuses a cell or tile size that nothing can be divided by or drawn at.
pub(crate) fn check_grid(grid: u32) -> Result<()> {
    if !(1..=8192).contains(&grid) {
        fail!("its grid is {grid} pixels, but must be from 1 to 8192");
    }
    Ok(())
}

impl Terrain {
    pub(crate) fn new(pixels: UVec2, grid: u32) -> Result<Self> {
        check_grid(grid)?;
        let size = check_size(pixels.x.div_ceil(grid).into(), pixels.y.div_ceil(grid).into())?;
        if pixels.min_element() == 0 || pixels.max_element() > MAX_PIXELS {
            fail!("it is {} x {} pixels, but each side must be from 1 to {MAX_PIXELS}", pixels.x, pixels.y);
        }
        Ok(Self { grid, size, layers: Vec::new() })
    }

    pub(crate) fn tiles(&self, rules: &TileRules) -> impl Iterator<Item = (IVec2, Tile)> + use<'_> {
        let palettes: Vec<_> = self.layers.iter().map(|layer| layer.palette(rules)).collect();
        (0..self.size.y as i32).flat_map(move |y| {
            let mut row = vec![Tile::EMPTY; self.size.x as usize];
            for (layer, palette) in self.layers.iter().zip(&palettes) {
                layer.paint(&mut row, y, self.grid.into(), palette);
            }
            (0..)
                .zip(row)
                .filter(|(_, tile)| *tile != Tile::EMPTY)
                .map(move |(x, tile)| (IVec2::new(x, y), tile))
        })
    }
}

impl ValueLayer {
    /// The tile for each of its kinds.
    pub(crate) fn palette(&self, rules: &TileRules) -> Vec<Tile> {
        self.kinds.iter().map(|kind| kind.flip(rules.tile(self, kind))).collect()
    }

    /// Takes `size.x * size.y` values, where 0 is nothing. `kind` is asked once about each other value.
    pub(crate) fn fill(
        &mut self,
        values: impl IntoIterator<Item = u32>,
        mut kind: impl FnMut(u32) -> Result<Kind>,
    ) -> Result<()> {
        let mut known = BTreeMap::from([(0, 0)]);
        self.cells.reserve_exact((self.size.x * self.size.y) as usize);
        for value in values {
            let next = known.len();
            let Ok(cell) = u16::try_from(*known.entry(value).or_insert(next)) else {
                fail!("it has more different values than the limit of {}", u16::MAX);
            };
            if usize::from(cell) == next {
                self.kinds.push(kind(value)?);
            }
            self.cells.push(cell);
        }
        Ok(())
    }

    /// Whether each of its cells is a whole number of the level's cells.
    pub(crate) fn fits(&self, grid: u32) -> bool {
        self.grid.is_multiple_of(grid) && self.offset % grid as i32 == IVec2::ZERO
    }

    /// Lays this layer over one row of the level, whose cells each take the value at their center.
    fn paint(&self, row: &mut [Tile], y: i32, grid: i64, palette: &[Tile]) {
        let own = i64::from(self.grid);
        let parts = if own % grid == 0 { own / grid } else { 1 };
        let locate = |cell: i64, offset: i32, count: u32| {
            let pixel = cell * grid + grid / 2 - i64::from(offset);
            (0..own * i64::from(count))
                .contains(&pixel)
                .then(|| ((pixel / own) as usize, pixel % own * parts / own))
        };
        let Some((own_y, part_y)) = locate(y.into(), self.offset.y, self.size.y) else { return };
        let cells = &self.cells[own_y * self.size.x as usize..];
        for (x, tile) in (0..).zip(row) {
            let Some((own_x, part_x)) = locate(x, self.offset.x, self.size.x) else { continue };
            let Some(kind) = cells[own_x].checked_sub(1) else { continue };
            let new = part_of(palette[usize::from(kind)], part_x, part_y, parts);
            let (winner, loser) = if rank(new) >= rank(*tile) { (new, *tile) } else { (*tile, new) };
            let has_tag = winner != Tile::new(winner.shape());
            *tile = if has_tag { winner } else { loser.with_shape(winner.shape()) };
        }
    }
}

fn rank(tile: Tile) -> u8 {
    match tile.shape() {
        Shape::Solid => 5,
        Shape::Slope(_) => 4,
        Shape::Ladder => 3,
        Shape::OneWay => 2,
        _ => (tile != Tile::EMPTY).into(),
    }
}

/// Each slope's height at its left and right edges, in half cells.
const SLOPES: [(Slope, (i64, i64)); 6] = [
    (Slope::Up, (0, 2)),
    (Slope::Down, (2, 0)),
    (Slope::UpLow, (0, 1)),
    (Slope::UpHigh, (1, 2)),
    (Slope::DownHigh, (2, 1)),
    (Slope::DownLow, (1, 0)),
];

fn heights(slope: Slope) -> (i64, i64) {
    SLOPES.into_iter().find(|known| known.0 == slope).map_or((2, 2), |known| known.1)
}

pub(crate) fn with_heights(heights: (i64, i64)) -> Option<Slope> {
    SLOPES.into_iter().find(|known| known.1 == heights).map(|known| known.0)
}

/// One of the `parts` x `parts` cells that make up a coarser tile, so that the whole keeps its outline.
fn part_of(tile: Tile, x: i64, y: i64, parts: i64) -> Tile {
    match tile.shape() {
        Shape::OneWay if y > 0 => Tile::EMPTY,
        Shape::Slope(slope) if parts > 1 => {
            let (left, right) = heights(slope);
            let start = left * parts + (right - left) * x - 2 * (parts - 1 - y);
            match with_heights((start, start + right - left)) {
                Some(part) => tile.with_shape(Shape::Slope(part)),
                None if start > 0 => tile.with_shape(Shape::Solid),
                None => Tile::EMPTY,
            }
        }
        _ => tile,
    }
}
