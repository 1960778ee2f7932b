//! What it costs a body to be at each place of the map.

use glam::{IVec2, Vec2, ivec2};
use quadrille_ecs::Name;
use quadrille_physics::{
    Position, TileMap,
    simd::{Centers, Lanes, Simd},
};
use serde::{Deserialize, Serialize};

use crate::costs::{MAX_SPAN, TagCosts, WALL};

/// A *place* is a block of cells as large as the body, named by its top left cell. Places are numbered row by row, with
/// a border of walls, so that every place in the map has eight neighbors.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Costs {
    span: IVec2,
    by_tag: TagCosts,
    size: IVec2,
    by_place: Vec<u8>,
    /// Of the map, when the reading began, and for as long as every row was read from that same map.
    tiles_hash: Option<u64>,
    unread_row: i32,
}

impl Costs {
    pub(super) fn heap_bytes(&self) -> usize {
        self.by_place.len()
    }

    pub(super) fn new(span: IVec2) -> Self {
        Self {
            span,
            by_tag: TagCosts::default(),
            size: IVec2::ZERO,
            by_place: Vec::new(),
            tiles_hash: None,
            unread_row: 0,
        }
    }

    pub(super) fn set(&mut self, tag: Name, cost: u8) {
        self.by_tag.set(tag, cost);
        // With no size, the next update starts afresh.
        self.size = IVec2::ZERO;
        self.by_place.clear();
        self.unread_row = 0;
    }

    /// Returns whether the size is new.
    pub(super) fn resize(&mut self, size: IVec2) -> bool {
        let is_new = self.size != size || self.by_place.is_empty();
        if is_new {
            self.size = size;
            self.by_place = vec![WALL; self.stride() * (size.y as usize + 2)];
            self.tiles_hash = None;
            self.unread_row = 0;
        }
        is_new
    }

    /// From one row of places to the next.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    pub(super) fn places(&self) -> usize {
        self.by_place.len()
    }

    /// Whether prefetching all of a field over it beats doing so for each of so many reads. It has to fit in the cache,
    /// at up to 400 KB, and have no more lines of 16 places than there are reads.
    #[inline]
    pub(super) fn is_worth_caching_for(&self, reads: usize) -> bool {
        self.places() <= 80_000 && self.places() / 16 <= reads
    }

    pub(super) fn by_place(&self) -> &[u8] {
        &self.by_place
    }

    pub(super) fn highest(&self) -> u8 {
        self.by_tag.highest()
    }

    /// The place of a body with this center, and how far that center is from the place's middle.
    #[inline]
    pub(super) fn locate(&self, center: Position) -> Option<(usize, Vec2)> {
        let in_first_cell =
            if self.span == IVec2::ONE { center } else { center - (self.span - 1).as_vec2() / 2.0 };
        let cell = in_first_cell.cell();
        let is_inside = cell.as_uvec2().cmplt(self.size.as_uvec2()).all();
        is_inside.then(|| (self.place_of(cell), in_first_cell.ratio() - 0.5))
    }

    /// The same for a group. A center outside the map gets place 0, which is in the border.
    #[inline(always)]
    pub(super) fn locate_group<S: Simd>(&self, centers: &Centers<S>) -> (Lanes<S>, [Lanes<S>; 2]) {
        let [[x, y], [ratio_x, ratio_y]] = centers.cell_and_ratio(self.span - 1);
        let is_outside =
            (x | y).shift_right_signed(31) | x.exceeds(self.size.x - 1) | y.exceeds(self.size.y - 1);
        let place = (y + 1) * self.stride() as u32 + x + 1;
        (place.without(is_outside), [ratio_x.float_minus(0.5), ratio_y.float_minus(0.5)])
    }

    /// The middle of the place that this cell names, if the body fits there.
    pub(super) fn middle_if_open(&self, cell: IVec2) -> Option<Position> {
        let middle = Position::from(cell.as_dvec2() + self.span.as_dvec2() / 2.0);
        self.locate(middle).filter(|(place, _)| self.by_place[*place] != WALL).map(|_| middle)
    }

    #[inline]
    fn place_of(&self, cell: IVec2) -> usize {
        (cell.y as usize + 1) * self.stride() + cell.x as usize + 1
    }

    /// Whether a place has all eight neighbors.
    pub(super) fn is_in_map(&self, place: usize) -> bool {
        let [x, y] = [place % self.stride(), place / self.stride()];
        (1..=self.size.x as usize).contains(&x) && (1..=self.size.y as usize).contains(&y)
    }

    /// Whether it keeps its invariants, as one from a file may not.
    pub(super) fn is_whole(&self) -> bool {
        let is_in_range = self.span.cmpge(IVec2::ONE).all()
            && self.span.max_element() <= MAX_SPAN
            && self.size.min_element() >= 0
            && (0..=self.size.y).contains(&self.unread_row);
        if !is_in_range || self.by_place.is_empty() {
            return is_in_range && self.size == IVec2::ZERO;
        }
        let highest = self.highest();
        let fits = |(place, cost): (usize, &u8)| *cost == WALL || *cost <= highest && self.is_in_map(place);
        self.stride().checked_mul(self.size.y as usize + 2) == Some(self.places())
            && self.by_place.iter().enumerate().all(fits)
    }

    pub(super) fn is_stale(&self, map: &TileMap) -> bool {
        self.tiles_hash != Some(map.tiles_hash())
    }

    pub(super) fn start_reading(&mut self, map: &TileMap) {
        self.tiles_hash = Some(map.tiles_hash());
        self.unread_row = 0;
    }

    /// Reads rows while the budget lasts, and returns whether that was all of them.
    pub(super) fn read(&mut self, map: &TileMap, budget: &mut usize) -> bool {
        // An edit that is undone before the reading ends would otherwise stay in the rows read meanwhile.
        if self.is_stale(map) {
            self.tiles_hash = None;
        }
        // Reading a cell takes about a quarter as long as spreading to one.
        let row_cost = (self.size.x * self.span.element_product()) as usize / 4 + 1;
        while self.unread_row < self.size.y && *budget > 0 {
            for cell in (0..self.size.x).map(|x| ivec2(x, self.unread_row)) {
                let place = self.place_of(cell);
                self.by_place[place] = self.by_tag.of_block(map, cell, self.span);
            }
            self.unread_row += 1;
            *budget = budget.saturating_sub(row_cost);
        }
        self.unread_row == self.size.y
    }
}
