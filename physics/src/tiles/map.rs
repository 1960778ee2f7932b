use std::{fmt, sync::Arc};

use glam::IVec2;
use quadrille_ecs::Rng;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Bounds, Shape, Tile, tiles::planes::Planes};

const MAX_SIDE: u32 = 1 << 16;
const MAX_CELLS: u64 = 1 << 26;

/// Why a [`TileMap`] could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TileMapError {
    /// The width and height asked for.
    #[error(
        "a map of {0} by {1} cells is too large: the limits are {MAX_SIDE} a side and {MAX_CELLS} in all"
    )]
    TooLarge(u32, u32),
    /// The cell.
    #[error("cell {0} is outside the map")]
    Outside(IVec2),
    /// A map tells 256 combinations of shape and tag apart.
    #[error("a map holds at most 256 different tiles")]
    TooManyKinds,
}

/// Which sides of a [`TileMap`] have solid ground beyond them. The others are open without end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edges {
    /// Before column 0.
    pub left: bool,
    /// After the last column.
    pub right: bool,
    /// Above row 0.
    pub top: bool,
    /// Below the last row.
    pub bottom: bool,
}

impl Edges {
    /// Walled in: the default.
    pub const SOLID: Self = Self { left: true, right: true, top: true, bottom: true };
    /// Nothing outside.
    pub const OPEN: Self = Self { left: false, right: false, top: false, bottom: false };
}

/// The grid that bodies collide with. It is a resource of the simulation, and can change during play.
///
/// As a [`Plugin`](quadrille_ecs::Plugin) it adds itself and the physics to a game. The default map has no cells
/// and open edges. Clones share their cells until one changes, so snapshots of it cost nothing.
///
/// ```
/// # use quadrille_physics::*;
/// # use glam::ivec2;
/// let mut map = TileMap::new(8, 4)?;
/// map.set(ivec2(2, 3), Tile::SOLID)?;
/// assert!(map.is_solid(ivec2(2, 3)) && map.is_solid(ivec2(-1, 0)) && !map.is_solid(ivec2(0, 0)));
/// # Ok::<(), TileMapError>(())
/// ```
#[derive(Clone)]
pub struct TileMap(Arc<Grid>);

#[derive(Clone)]
struct Grid {
    size: IVec2,
    edges: Edges,
    /// Indexes into `kinds`, row by row.
    cells: Vec<u8>,
    kinds: Vec<Kind>,
    planes: Planes,
    /// The XOR of a hash of each cell that is not empty, kept up to date so that checksums need not read them all.
    digest: u64,
}

#[derive(Clone, Copy)]
struct Kind {
    tile: Tile,
    digest: u64,
}

impl Default for TileMap {
    fn default() -> Self {
        Self::of_size(IVec2::ZERO, Edges::OPEN)
    }
}

impl TileMap {
    /// An empty map with solid edges.
    ///
    /// # Errors
    /// Past 65,536 cells a side or 67,108,864 in all.
    pub fn new(width: u32, height: u32) -> Result<Self, TileMapError> {
        if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_CELLS {
            return Err(TileMapError::TooLarge(width, height));
        }
        Ok(Self::of_size(IVec2::new(width as i32, height as i32), Edges::SOLID))
    }

    fn of_size(size: IVec2, edges: Edges) -> Self {
        let mut map = Self(Arc::new(Grid {
            size,
            edges,
            cells: vec![0; (size.x * size.y) as usize],
            kinds: vec![Kind { tile: Tile::EMPTY, digest: 0 }],
            planes: Planes::new(size),
            digest: 0,
        }));
        map.set_edges(edges);
        map
    }

    /// Its columns and rows.
    pub fn size(&self) -> IVec2 {
        self.0.size
    }

    pub(crate) fn edges(&self) -> Edges {
        self.0.edges
    }

    /// Chooses what lies outside.
    pub fn set_edges(&mut self, edges: Edges) {
        let grid = Arc::make_mut(&mut self.0);
        grid.edges = edges;
        for (columns, y) in grid.planes.solid.margin() {
            let is_walled = grid.is_walled(columns.start.into(), y.into());
            grid.planes.set_margin(columns, y, is_walled);
        }
    }

    /// The tile in a cell. Outside the map it is solid or empty, as the [`Edges`] say.
    #[inline]
    pub fn get(&self, cell: IVec2) -> Tile {
        self.tile(cell.x.into(), cell.y.into())
    }

    /// Whether a cell is a wall.
    #[inline]
    pub fn is_solid(&self, cell: IVec2) -> bool {
        self.0.planes.solid.at(cell.x, cell.y) & 1 != 0
    }

    /// The cells inside the map that a box overlaps, with their tiles.
    pub fn tiles_in(&self, bounds: Bounds) -> impl Iterator<Item = (IVec2, Tile)> {
        let whole = Bounds::of_cell(0, 0).max * self.0.size.as_i64vec2();
        let inside = Bounds { min: bounds.min.max(Default::default()), max: bounds.max.min(whole) };
        inside.cells().map(|cell| (cell, self.get(cell)))
    }

    /// Changes a cell. A body that this walls in is moved out by the next tick.
    ///
    /// # Errors
    /// If the cell is outside the map, or the tile would be its 257th kind.
    pub fn set(&mut self, cell: IVec2, tile: Tile) -> Result<(), TileMapError> {
        let index = self.0.index(cell.x.into(), cell.y.into()).ok_or(TileMapError::Outside(cell))?;
        if self.get(cell) == tile {
            return Ok(());
        }
        let above = self.get(cell - IVec2::Y).shape();
        let below = self.get(cell + IVec2::Y).shape();
        let grid = Arc::make_mut(&mut self.0);
        let kind = grid.kinds.iter().position(|kind| kind.tile == tile).unwrap_or(grid.kinds.len());
        let kind = u8::try_from(kind).map_err(|_| TileMapError::TooManyKinds)?;
        if usize::from(kind) == grid.kinds.len() {
            grid.kinds.push(Kind { tile, digest: tile.digest() });
        }
        for kind in
            [std::mem::replace(&mut grid.cells[index], kind), kind].into_iter().filter(|kind| *kind != 0)
        {
            grid.digest ^= Rng::new(grid.kinds[usize::from(kind)].digest ^ index as u64).bits();
        }
        grid.planes.set(cell, tile.shape(), above);
        if below == Shape::Ladder {
            grid.planes.set(cell + IVec2::Y, below, tile.shape());
        }
        Ok(())
    }

    /// Whether both hold the same tiles. It compares hashes, so it costs nothing.
    pub fn has_same_tiles(&self, other: &Self) -> bool {
        (self.0.size, self.0.digest) == (other.0.size, other.0.digest)
    }

    /// A hash of its tiles, the same on every machine, to notice a change by.
    pub fn tiles_hash(&self) -> u64 {
        self.0.digest
    }

    #[inline]
    fn tile(&self, x: i64, y: i64) -> Tile {
        match self.0.index(x, y) {
            Some(index) => self.0.kinds[usize::from(self.0.cells[index])].tile,
            None if self.0.is_walled(x, y) => Tile::SOLID,
            None => Tile::EMPTY,
        }
    }

    #[inline]
    pub(crate) fn shape(&self, x: i64, y: i64) -> Shape {
        self.tile(x, y).shape()
    }

    #[inline]
    pub(crate) fn planes(&self) -> &Planes {
        &self.0.planes
    }

    /// What a clone made now would add to memory once this map changes again.
    pub(crate) fn unshared_bytes(&self) -> usize {
        if Arc::strong_count(&self.0) == 1 { self.0.cells.len() + self.0.planes.heap_bytes() } else { 0 }
    }
}

impl Grid {
    #[inline]
    fn index(&self, x: i64, y: i64) -> Option<usize> {
        let (width, height) = (self.size.x as u64, self.size.y as u64);
        ((x as u64) < width && (y as u64) < height).then(|| (y as u64 * width + x as u64) as usize)
    }

    fn is_walled(&self, x: i64, y: i64) -> bool {
        let Edges { left, right, top, bottom } = self.edges;
        left && x < 0 || right && x >= self.size.x.into() || top && y < 0 || bottom && y >= self.size.y.into()
    }
}

/// A map in a saved game.
#[derive(Serialize, Deserialize)]
struct SavedMap {
    size: glam::UVec2,
    edges: Edges,
    /// Those that are no longer used too, as they count toward the limit.
    kinds: Vec<Tile>,
    /// Row by row: an index into `kinds`, and how many cells have it.
    runs: Vec<(u8, u32)>,
}

impl TryFrom<SavedMap> for TileMap {
    type Error = Box<dyn std::error::Error>;

    fn try_from(saved: SavedMap) -> Result<Self, Self::Error> {
        let cells: u64 = saved.runs.iter().map(|(_, length)| u64::from(*length)).sum();
        let is_whole = cells == u64::from(saved.size.x) * u64::from(saved.size.y);
        if !is_whole || saved.kinds.first() != Some(&Tile::EMPTY) || saved.kinds.len() > 256 {
            return Err("its cells do not add up".into());
        }
        let mut map = Self::new(saved.size.x, saved.size.y)?;
        map.set_edges(saved.edges);
        Arc::make_mut(&mut map.0).kinds =
            saved.kinds.iter().map(|&tile| Kind { tile, digest: tile.digest() }).collect();
        let mut start = 0;
        for (kind, length) in saved.runs {
            let tile = *saved.kinds.get(usize::from(kind)).ok_or("a cell has no kind")?;
            for index in (start..start + length).take_while(|_| kind != 0) {
                map.set(glam::UVec2::new(index % saved.size.x, index / saved.size.x).as_ivec2(), tile)?;
            }
            start += length;
        }
        Ok(map)
    }
}

impl<'de> Deserialize<'de> for TileMap {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedMap::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}

/// A checksum gets its size, its edges and a hash of its cells. A human-readable format, as a save is, gets all.
impl Serialize for TileMap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            let Grid { size, edges, cells, kinds, .. } = &*self.0;
            let kinds = kinds.iter().map(|kind| kind.tile).collect();
            let runs = cells.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect();
            return SavedMap { size: size.as_uvec2(), edges: *edges, kinds, runs }.serialize(serializer);
        }
        (self.0.size, self.0.edges, self.0.digest).serialize(serializer)
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Grid { size, edges, digest, .. } = &*self.0;
        write!(f, "TileMap {{ {} by {}, {edges:?}, cells: {digest:016x} }}", size.x, size.y)
    }
}
