//! Bodies that block, carry and push the others.

use glam::I64Vec2;
use serde::Serialize;

use super::terrain::{Floor, Terrain};
use crate::{Body, Bounds, TileMap, body::position::BITS};

/// The index is a grid of this many buckets a side, which wraps round.
const SIDE: i64 = 64;
/// A bucket is 4 cells wide.
const BUCKET_BITS: u32 = BITS + 2;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Solid {
    one_way: bool,
}

impl Solid {
    /// Blocks only what falls onto its top, and never crushes.
    pub const ONE_WAY: Self = Self { one_way: true };
}

#[derive(Clone, Copy, Debug)]
struct Block {
    /// At the end of this tick.
    bounds: Bounds,
    moved: I64Vec2,
    one_way: bool,
}

impl Block {
    /// A solid moves along x and then along y. This is where it is before its move along `axis`.
    fn before(&self, axis: usize) -> Bounds {
        self.bounds.offset(-self.moved * I64Vec2::new(i64::from(axis == 0), 1))
    }
}

/// This tick's solids, indexed by the places that they passed through.
#[derive(Clone, Debug, Default)]
pub(super) struct Solids {
    blocks: Vec<Block>,
    /// Buckets and the blocks in them, sorted.
    entries: Vec<(u16, u32)>,
    /// A row of buckets a word, and a bit for each that holds any.
    occupied: Vec<u64>,
}

fn buckets(bounds: Bounds) -> impl Iterator<Item = u16> {
    let span = move |axis: usize| {
        let first = bounds.min[axis] >> BUCKET_BITS;
        (first..(first + SIDE).min((bounds.max[axis] >> BUCKET_BITS) + 1)).map(|line| line & (SIDE - 1))
    };
    span(1).flat_map(move |y| span(0).map(move |x| (y * SIDE + x) as u16))
}

impl Solids {
    /// Takes the solids once they have moved.
    pub(super) fn gather<'a>(&mut self, solids: impl Iterator<Item = (&'a Body, &'a Solid)>) {
        self.blocks.clear();
        self.blocks.extend(solids.map(|(body, solid)| Block {
            bounds: body.bounds(),
            moved: body.moved_units(),
            one_way: solid.one_way,
        }));
        if self.blocks.is_empty() {
            return;
        }
        self.entries.clear();
        for (block, index) in self.blocks.iter().zip(0..) {
            self.entries.extend(buckets(block.bounds.swept(-block.moved)).map(|bucket| (bucket, index)));
        }
        self.entries.sort_unstable();
        self.occupied.clear();
        self.occupied.resize(SIDE as usize, 0);
        for (bucket, _) in &self.entries {
            self.occupied[usize::from(*bucket) / 64] |= 1 << (bucket % 64);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Every block whose path touches `region`, some more than once, among others.
    fn near(&self, region: Bounds) -> impl Iterator<Item = &Block> {
        let occupied = |bucket: &u16| self.occupied[usize::from(*bucket) / 64] >> (bucket % 64) & 1 != 0;
        buckets(region).filter(occupied).flat_map(|bucket| {
            let from = self.entries.partition_point(|(other, _)| *other < bucket);
            let entries = self.entries[from..].iter().take_while(move |(other, _)| *other == bucket);
            entries.map(|(_, index)| &self.blocks[*index as usize])
        })
    }

    /// Whether a box might touch one, before this step or on it.
    #[inline]
    pub(super) fn are_near(&self, bounds: Bounds, step: I64Vec2) -> bool {
        let path = bounds.swept(step);
        let region = Bounds { min: path.min - 1, max: path.max + 1 };
        self.near(region).any(|block| block.bounds.swept(-block.moved).overlaps(region))
    }

    pub(super) fn block(&self, bounds: Bounds) -> bool {
        self.around(bounds).is_some()
    }

    /// Whether the box was inside one before they moved.
    pub(super) fn blocked_before(&self, bounds: Bounds) -> bool {
        self.near(bounds).any(|block| !block.one_way && block.before(0).overlaps(bounds))
    }

    /// The box around all those that `bounds` is inside.
    pub(super) fn around(&self, bounds: Bounds) -> Option<Bounds> {
        let blocking = self.near(bounds).filter(|block| !block.one_way && block.bounds.overlaps(bounds));
        blocking
            .map(|block| block.bounds)
            .reduce(|a, b| Bounds { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    /// How much of `wanted` they leave a free box to move along an axis. One-way ones do not count.
    pub(super) fn room(&self, bounds: Bounds, axis: usize, wanted: i64) -> i64 {
        let path = bounds.swept(I64Vec2::AXES[axis] * wanted);
        let in_the_way = self.near(path).filter(|block| !block.one_way && block.bounds.overlaps(path));
        in_the_way.fold(wanted, |room, block| match wanted > 0 {
            true => room.min(block.bounds.min[axis] - bounds.max[axis]),
            false => room.max(block.bounds.max[axis] - bounds.min[axis]),
        })
    }

    /// The nearest top under a box, and how far down it is.
    pub(super) fn floor(&self, bounds: Bounds, reach: i64, dropping: bool) -> Option<(i64, Floor)> {
        let below = self.near(bounds.swept(I64Vec2::Y * reach)).filter(|b| b.bounds.overlaps_on(0, bounds));
        let floors = below.filter_map(|block| {
            let gap = block.bounds.min.y - bounds.max.y;
            let floor = if block.one_way { Floor::OneWay } else { Floor::Solid };
            (gap >= i64::from(dropping && block.one_way)).then_some((gap, floor))
        });
        floors.min()
    }

    /// How far their moves take a box that was free of them, and whether that crushed it.
    pub(super) fn shove(&self, start: Bounds, rides: bool, map: &TileMap) -> (I64Vec2, bool) {
        let (tiles, mut moved) = (Terrain { map, solids: None }, I64Vec2::ZERO);
        for axis in [0, 1] {
            let bounds = start.offset(moved);
            let is_under = |block: &&Block| {
                let before = block.before(axis);
                rides && before.min.y == bounds.max.y && before.overlaps_on(0, bounds)
            };
            // Standing on two, it goes with the one that moves further.
            let carriers = self.near(bounds).filter(is_under).map(|block| block.moved[axis]);
            let carried = carriers.max_by_key(|units| (units.abs(), *units)).unwrap_or(0);
            let (mut least, mut most, mut lifted) = (i64::MIN, i64::MAX, carried);
            // A push can drive it into a block that is further off, so look again as far as it is going.
            let (mut wanted, mut searched) = (carried, None);
            while searched.replace(wanted) != Some(wanted) {
                for block in self.near(bounds.swept(I64Vec2::AXES[axis] * wanted)) {
                    let (before, units) = (block.before(axis), block.moved[axis]);
                    let (ahead, behind) =
                        (before.min[axis] - bounds.max[axis], before.max[axis] - bounds.min[axis]);
                    match (block.one_way, before.overlaps_on(1 - axis, bounds)) {
                        (true, true) if axis == 1 && ahead >= 0 => lifted = lifted.min(ahead + units),
                        (false, true) if ahead >= 0 => most = most.min(ahead + units),
                        (false, true) if behind <= 0 => least = least.max(behind + units),
                        _ => {}
                    }
                }
                wanted = lifted.min(most).max(least);
            }
            if least > most {
                return (moved, true);
            }
            let step = tiles.slide(bounds, axis, wanted);
            moved += step;
            if !(least..=most).contains(&step[axis]) {
                return (moved, true);
            }
        }
        (moved, self.block(start.offset(moved)))
    }
}
