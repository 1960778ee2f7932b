//! Finds a layer's tiles by place.
//!
//! Each tile is filed once, under the chunk that holds its corner, and a search widens by how far tiles
//! reach from their corners. Tiles of very different sizes go in separate grids, so that one backdrop does
//! not widen the search for all the rest. Only occupied chunks take memory.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{PlacedTile, TileArt};

const TILES_PER_SIDE: f32 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Chunks(Vec<Grid>);

/// The tiles whose longer sides round up to the same power of two.
#[derive(Clone, Debug, Default, PartialEq)]
struct Grid {
    chunks_per_pixel: f32,
    /// The box around any of its tiles, from that tile's position.
    reach: (Vec2, Vec2),
    /// Sorted by chunk.
    runs: Vec<Run>,
}

/// Consecutive tiles in one chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    chunk: (i32, i32),
    start: u32,
    end: u32,
}

impl Chunks {
    pub(super) fn new(tiles: &[PlacedTile], art: &[TileArt]) -> Self {
        let mut grids = BTreeMap::<u64, Grid>::new();
        for (at, tile) in (0..u32::MAX).zip(tiles) {
            let Some(art) = art.get(tile.art as usize) else { continue };
            let (low, high) = reach(tile.size(art), art.rotation);
            let side = u64::from((high - low).max_element() as u32).next_power_of_two();
            let chunks_per_pixel = (side as f32 * TILES_PER_SIDE).recip();
            let grid = grids.entry(side).or_insert_with(|| Grid { chunks_per_pixel, ..Grid::default() });
            grid.reach = (grid.reach.0.min(low), grid.reach.1.max(high));
            let chunk = grid.row_and_column(tile.position);
            match grid.runs.last_mut() {
                Some(run) if run.chunk == chunk && run.end == at => run.end += 1,
                _ => grid.runs.push(Run { chunk, start: at, end: at + 1 }),
            }
        }
        for grid in grids.values_mut() {
            grid.runs.sort_unstable();
            grid.runs.shrink_to_fit();
        }
        Self(grids.into_values().collect())
    }

    pub(super) fn find(&self, tiles: &[PlacedTile], min: Vec2, max: Vec2, found: &mut Vec<u32>) {
        found.clear();
        for grid in &self.0 {
            let (min, max) = (min - grid.reach.1, max - grid.reach.0);
            let inside = |&at: &u32| {
                let position = tiles[at as usize].position;
                position.cmpgt(min).all() && position.cmplt(max).all()
            };
            let ((top, left), (bottom, right)) = (grid.row_and_column(min), grid.row_and_column(max));
            let mut runs = &grid.runs[..];
            while let Some(&Run { chunk: (row, column), start, end }) =
                runs.first().filter(|run| run.chunk.0 <= bottom)
            {
                let skipped = if row < top || column < left {
                    runs.partition_point(|run| run.chunk < (row.max(top), left))
                } else if column > right {
                    runs.partition_point(|run| run.chunk.0 <= row)
                } else {
                    found.extend((start..end).filter(inside));
                    1
                };
                runs = &runs[skipped..];
            }
        }
        found.sort_unstable();
    }
}

impl Grid {
    fn row_and_column(&self, position: Vec2) -> (i32, i32) {
        let chunk = (position * self.chunks_per_pixel).floor();
        (chunk.y as i32, chunk.x as i32)
    }
}

fn reach(size: Vec2, rotation: f32) -> (Vec2, Vec2) {
    if rotation == 0.0 {
        return (Vec2::ZERO, size);
    }
    let radius = size.length() / 2.0;
    (size / 2.0 - radius, size / 2.0 + radius)
}
