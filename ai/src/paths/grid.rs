//! A map as one size of body sees it.

use std::cell::RefCell;

use glam::{DVec2, IVec2, ivec2};
use quadrille_physics::{Position, TileMap};

use super::search::Marks;
use crate::{
    costs::{TagCosts, WALL, is_platform},
    recent::Recent,
};

thread_local! {
    /// By the map's size, the span and the costs.
    static GRIDS: RefCell<Recent<(IVec2, IVec2, TagCosts), Grid>> = const { RefCell::new(Recent::new()) };
}

/// A *place* is a block of cells as large as the body, named by its top left cell. Places are stored row by row, with
/// a border of walls. A row is read when a search first comes near it, so an edit to a large map costs little.
pub(super) struct Grid {
    pub(super) span: IVec2,
    size: IVec2,
    by_tag: TagCosts,
    tiles_hash: u64,
    is_row_read: Vec<bool>,
    pub(super) costs: Vec<u8>,
    /// Whether a one-way floor keeps the body from coming down into a place.
    pub(super) platforms: Vec<bool>,
    pub(super) marks: Marks,
}

pub(super) fn middle(place: IVec2, span: IVec2) -> Position {
    (place.as_dvec2() + span.as_dvec2() / 2.0).into()
}

impl Grid {
    /// Lends the grid of this map.
    pub(super) fn with<T>(
        map: &TileMap,
        span: IVec2,
        by_tag: &TagCosts,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        GRIDS.with_borrow_mut(|grids| {
            let grid =
                grids.get_or_insert_with((map.size(), span, by_tag.clone()), || Self::new(map, span, by_tag));
            if grid.tiles_hash != map.tiles_hash() {
                grid.tiles_hash = map.tiles_hash();
                grid.is_row_read.fill(false);
            }
            work(grid)
        })
    }

    fn new(map: &TileMap, span: IVec2, by_tag: &TagCosts) -> Self {
        let size = map.size();
        let places = (size.x as usize + 2) * (size.y as usize + 2);
        Self {
            span,
            size,
            by_tag: by_tag.clone(),
            tiles_hash: map.tiles_hash(),
            is_row_read: vec![false; size.y as usize],
            costs: vec![WALL; places],
            platforms: vec![false; places],
            marks: Marks::new(places, by_tag.highest()),
        }
    }

    /// From one row of places to the next.
    #[inline]
    pub(super) fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    /// Of a place in the map or its border.
    #[inline]
    pub(super) fn index(&self, place: IVec2) -> usize {
        (place.y + 1) as usize * self.stride() + (place.x + 1) as usize
    }

    #[inline]
    pub(super) fn contains(&self, place: IVec2) -> bool {
        place.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// Whether the cost of a place is up to date.
    pub(super) fn knows(&self, place: IVec2) -> bool {
        self.contains(place) && self.is_row_read[place.y as usize]
    }

    /// Makes sure of a row and the two beside it.
    #[inline]
    pub(super) fn read_around(&mut self, map: &TileMap, row: i32) {
        for row in row - 1..=row + 1 {
            if self.is_row_read.get(row as usize) == Some(&false) {
                self.read(map, row);
            }
        }
    }

    #[cold]
    fn read(&mut self, map: &TileMap, row: i32) {
        for place in (0..self.size.x).map(|x| ivec2(x, row)) {
            let index = self.index(place);
            self.costs[index] = self.by_tag.of_block(map, place, self.span);
            self.platforms[index] =
                (0..self.span.x).any(|x| is_platform(map, place + ivec2(x, self.span.y - 1)));
        }
        self.is_row_read[row as usize] = true;
    }

    /// A point in units in which each place's middle is the whole numbers that name it.
    pub(super) fn in_places(&self, center: Position) -> DVec2 {
        center.to_dvec2() - self.span.as_dvec2() / 2.0
    }

    /// The place whose middle is nearest, open or not, if that is in the map.
    pub(super) fn nearest_place(&self, center: Position) -> Option<IVec2> {
        let place = (center - (self.span - 1).as_vec2() / 2.0).cell();
        self.contains(place).then_some(place)
    }

    pub(super) fn clamped_place(&self, center: Position) -> IVec2 {
        (center - (self.span - 1).as_vec2() / 2.0).cell().min(self.size - 1).max(IVec2::ZERO)
    }

    /// The nearest open place that has this point in it.
    pub(super) fn place_for(&mut self, map: &TileMap, center: Position) -> Option<IVec2> {
        let cell = Some(center.cell()).filter(|cell| self.contains(*cell))?;
        (0..self.span.y).for_each(|up| self.read_around(map, cell.y - up));
        let wanted = self.in_places(center);
        let distance = |place: &IVec2| place.as_dvec2().distance_squared(wanted);
        let places = (0..self.span.y).flat_map(|y| (0..self.span.x).map(move |x| cell - ivec2(x, y)));
        let open = places.filter(|place| self.contains(*place) && self.costs[self.index(*place)] != WALL);
        open.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
