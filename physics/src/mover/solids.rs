//! Bodies that block, carry and push the others.

use std::fmt;

use glam::{I64Vec2, IVec2};
use serde::{Deserialize, Serialize};

use super::floor::Floor;
use crate::{
    Body, Bounds,
    body::position::BITS,
    buckets::sort_by_keys,
    tiles::patches::{COLUMNS, Patches, ROWS},
};

/// The index cuts the world into squares of 8 cells.
const SQUARE_BITS: u32 = BITS + 3;
const BUCKETS_PER_ENTRY: usize = 4;
/// The tracks repeat every so many cells, along both axes.
pub(super) const TRACKS_SIDE: i32 = 256;

/// The component that makes a box [`Body`] block the others: a lift, a door, a crusher.
///
/// Move it by its speed. It carries the bodies that gravity holds on it and pushes those in its way. Nothing but a
/// tile stops it, and not even that if it is a [ghost](Body::ghost); a body with nowhere to go is
/// [`Crushed`](crate::Crushed). On an entity with a [`Parent`](crate::Parent) it does nothing.
///
/// ```
/// # use {quadrille_ecs::Game, quadrille_physics::*, glam::vec2};
/// let mut game = Game::new(TileMap::default());
/// let lift = Body::at(Position::new(0.0, 1.0)).sized(3.0, 1.0).moving(vec2(0.0, -7.5));
/// game.spawn((lift, Solid::default()));
/// let rider = game.spawn((Body::at(Position::new(0.0, 0.0)).gravity(60.0),));
/// (0..8).for_each(|_| game.tick());
/// let rider = game.world().get::<&Body>(rider).unwrap();
/// assert!(rider.on_ground() && rider.position() == Position::new(0.0, -1.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Solid {
    one_way: bool,
}

impl Solid {
    /// Blocks only what falls onto its top, and never crushes.
    pub const ONE_WAY: Self = Self { one_way: true };
}

/// A solid in this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// At the end of the tick.
    pub(super) bounds: Bounds,
    pub(super) moved: I64Vec2,
    pub(super) one_way: bool,
}

impl Block {
    pub(super) fn of(body: &Body, solid: Solid) -> Self {
        Self { bounds: body.bounds(), moved: body.moved_units(), one_way: solid.one_way }
    }

    pub(super) fn still(bounds: Bounds) -> Self {
        Self { bounds, moved: I64Vec2::ZERO, one_way: false }
    }

    /// A solid moves along x and then along y. This is where it is before its move along `axis`.
    pub(super) fn before(&self, axis: usize) -> Bounds {
        self.bounds.offset(-self.moved * I64Vec2::new(i64::from(axis == 0), 1))
    }

    /// All that it covers or touches in the tick.
    fn track(&self) -> Bounds {
        let path = self.bounds.swept(-self.moved);
        Bounds { min: path.min - 1, max: path.max + 1 }
    }

    /// The part of its track that can stop or move a box: of a one-way solid, only the way of its top.
    fn hard_track(&self) -> Bounds {
        let mut track = self.track();
        if self.one_way {
            track.max.y -= self.bounds.max.y - self.bounds.min.y;
        }
        track
    }
}

/// How many solids can bear on a box.
pub(super) enum Bearing<'a> {
    None,
    One(&'a Block),
    Several,
}

/// This tick's solids, indexed by the places that they passed through.
#[derive(Clone, Default)]
pub(super) struct Solids {
    blocks: Vec<Block>,
    /// Then only feet can meet them, as with most lifts.
    pub(super) are_one_way: bool,
    /// The numbers of the blocks, by the hash of each square that they cross. Bucket `b` starts at `starts[b]`.
    entries: Vec<u32>,
    starts: Vec<u32>,
    /// The cells that they cross, for the vector mover. Made with the first solid.
    tracks: Option<Patches>,
    unsorted: Vec<u32>,
    keys: Vec<u32>,
}

impl fmt::Debug for Solids {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} solids", self.blocks.len())
    }
}

/// Visits the hash of each square that a box overlaps. The two factors spread rows and columns evenly.
#[inline]
fn each_square(bounds: Bounds, mut visit: impl FnMut(u32)) {
    let first = bounds.min >> SQUARE_BITS;
    let last = (bounds.max - 1) >> SQUARE_BITS;
    for y in first.y..last.y + 1 {
        for x in first.x..last.x + 1 {
            visit((x as u32).wrapping_mul(0x9e37_79b9).wrapping_add((y as u32).wrapping_mul(0xc13f_a9a9)));
        }
    }
}

/// Scales a hash to a number under `buckets`.
#[inline]
fn bucket_of(hash: u32, buckets: usize) -> usize {
    ((u64::from(hash) * buckets as u64) >> 32) as usize
}

impl Solids {
    /// Takes the solids once they have moved.
    pub(super) fn gather(&mut self, solids: impl Iterator<Item = Block>) {
        self.mark_tracks(false);
        self.refill(|blocks| blocks.extend(solids));
        self.mark_tracks(true);
    }

    /// Takes other blocks, with no tracks: enough for the scalar mover.
    pub(super) fn refill(&mut self, fill: impl FnOnce(&mut Vec<Block>)) {
        self.blocks.clear();
        fill(&mut self.blocks);
        self.are_one_way = self.blocks.iter().all(|block| block.one_way);
        if self.blocks.is_empty() {
            return;
        }
        self.unsorted.clear();
        self.keys.clear();
        for (block, number) in self.blocks.iter().zip(0..) {
            each_square(block.track(), |hash| {
                self.unsorted.push(number);
                self.keys.push(hash);
            });
        }
        let buckets = BUCKETS_PER_ENTRY * self.keys.len();
        self.keys.iter_mut().for_each(|key| *key = bucket_of(*key, buckets) as u32);
        sort_by_keys(&self.keys, buckets, &mut self.starts, &mut self.entries);
        self.entries.iter_mut().for_each(|entry| *entry = self.unsorted[*entry as usize]);
    }

    fn mark_tracks(&mut self, on: bool) {
        for block in &self.blocks {
            // A patch at the far edge reaches past it, so the first columns and rows stand there a second time.
            let tracks =
                self.tracks.get_or_insert_with(|| Patches::new(TRACKS_SIDE + COLUMNS, TRACKS_SIDE + ROWS));
            let track = block.hard_track();
            let first = (track.min >> BITS).as_ivec2();
            let count = (((track.max - 1) >> BITS).as_ivec2() - first + 1).min(IVec2::splat(TRACKS_SIDE));
            let first = first & (TRACKS_SIDE - 1);
            for copy in [-TRACKS_SIDE, 0, TRACKS_SIDE] {
                let columns = (first.x + copy).max(0)..(first.x + copy + count.x).min(TRACKS_SIDE + COLUMNS);
                if columns.is_empty() {
                    continue;
                }
                for row in (first.y..first.y + count.y).map(|row| row & (TRACKS_SIDE - 1)) {
                    tracks.set_run(columns.clone(), row, on);
                    if row < ROWS {
                        tracks.set_run(columns.clone(), row + TRACKS_SIDE, on);
                    }
                }
            }
        }
    }

    /// The most units that any has moved along an axis.
    pub(super) fn furthest_move(&self) -> i64 {
        self.blocks.iter().map(|block| block.moved.abs().max_element()).max().unwrap_or(0)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    #[inline(always)]
    pub(super) fn tracks(&self) -> &Patches {
        self.tracks.as_ref().expect("the mover is given solids only if there are some")
    }

    /// Visits every block whose track overlaps `region`, some more than once, among others.
    #[inline]
    pub(super) fn each_near<'a>(&'a self, region: Bounds, mut visit: impl FnMut(&'a Block)) {
        each_square(region, |hash| {
            let bucket = bucket_of(hash, BUCKETS_PER_ENTRY * self.entries.len());
            let numbers = &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            numbers.iter().for_each(|number| visit(&self.blocks[*number as usize]));
        });
    }

    #[inline]
    fn any_near(&self, region: Bounds, test: impl Fn(&Block) -> bool) -> bool {
        let mut any = false;
        self.each_near(region, |block| any |= test(block));
        any
    }

    /// Whether one overlaps or touches a box at any time in the tick.
    pub(super) fn touch(&self, bounds: Bounds) -> bool {
        self.any_near(bounds, |block| block.track().overlaps(bounds))
    }

    /// Those that can bear on a box of this height that stays within `way`. A one-way solid has to meet its feet.
    #[inline(never)]
    pub(super) fn bearing_on(&self, way: Bounds, height: i64) -> Bearing<'_> {
        let feet = Bounds { min: way.min + I64Vec2::Y * (height - 1), ..way };
        let mut found = Bearing::None;
        self.each_near(if self.are_one_way { feet } else { way }, |block| {
            if block.hard_track().overlaps(if block.one_way { feet } else { way }) {
                found = match found {
                    Bearing::None => Bearing::One(block),
                    Bearing::One(first) if std::ptr::eq(first, block) => Bearing::One(block),
                    _ => Bearing::Several,
                };
            }
        });
        found
    }

    pub(super) fn block(&self, bounds: Bounds) -> bool {
        !self.are_one_way && self.any_near(bounds, |block| !block.one_way && block.bounds.overlaps(bounds))
    }

    /// Whether the box was inside one before they moved.
    pub(super) fn blocked_before(&self, bounds: Bounds) -> bool {
        !self.are_one_way && self.any_near(bounds, |block| !block.one_way && block.before(0).overlaps(bounds))
    }

    /// The box around all those that `bounds` is inside.
    pub(super) fn around(&self, bounds: Bounds) -> Option<Bounds> {
        let mut around: Option<Bounds> = None;
        self.each_near(bounds, |block| {
            if !block.one_way && block.bounds.overlaps(bounds) {
                around = Some(around.map_or(block.bounds, |around| around.joined(block.bounds)));
            }
        });
        around
    }

    /// How much of `wanted` they leave a free box to move along an axis. One-way ones do not count.
    pub(super) fn room(&self, bounds: Bounds, axis: usize, wanted: i64) -> i64 {
        if self.are_one_way {
            return wanted;
        }
        let path = bounds.swept(I64Vec2::AXES[axis] * wanted);
        let mut room = wanted;
        self.each_near(path, |block| {
            if !block.one_way && block.bounds.overlaps(path) {
                room = match wanted > 0 {
                    true => room.min(block.bounds.min[axis] - bounds.max[axis]),
                    false => room.max(block.bounds.max[axis] - bounds.min[axis]),
                };
            }
        });
        room
    }

    /// Whether the top of a one-way solid has just come down past the feet of a box, by more than `fall`.
    pub(super) fn overtakes(&self, bounds: Bounds, fall: i64) -> bool {
        self.any_near(bounds.swept(I64Vec2::Y * fall), |block| {
            let gap = block.bounds.min.y - bounds.max.y;
            block.one_way
                && block.moved.y > fall
                && (0..fall).contains(&gap)
                && block.bounds.overlaps_on(0, bounds)
        })
    }

    /// The nearest top under a box, and how far down it is.
    pub(super) fn floor(&self, bounds: Bounds, reach: i64, dropping: bool) -> Option<(i64, Floor)> {
        let mut nearest: Option<(i64, Floor)> = None;
        self.each_near(bounds.swept(I64Vec2::Y * reach), |block| {
            let gap = block.bounds.min.y - bounds.max.y;
            let least_gap = i64::from(dropping && block.one_way);
            if gap >= least_gap && block.bounds.overlaps_on(0, bounds) {
                let found = (gap, if block.one_way { Floor::OneWay } else { Floor::Solid });
                nearest = Some(nearest.map_or(found, |nearest| nearest.min(found)));
            }
        });
        nearest
    }
}
