//! Entity against entity.

mod candidates;
mod changes;
mod collider;
mod focus;
mod gather;
mod index;
mod mistakes;
mod outline;
mod pairs;
mod piles;
mod places;
mod roster;
mod save;
mod separation;

use std::fmt;

pub use changes::{OverlapEnded, OverlapStarted};
pub use collider::{Collider, CollisionLayers};
use hecs::{Entity, Query, World};
use quadrille_ecs::Rng;
use serde::{Serialize, Serializer};

use self::{changes::Changes, focus::Indexes, pairs::Pairs, roster::Roster, separation::Paired};
pub(crate) use self::{
    index::{Entry, Index},
    outline::Outline,
};
use crate::{Bounds, buckets::Scratch};

/// The resource that knows where each [`Collider`] is and which of them overlap.
///
/// A game updates it in every tick just after bodies move, so read it in [`Stage::Late`](quadrille_ecs::Stage::Late). Until the next update it
/// describes that moment: it lists entities that have since been destroyed, and not those since spawned. Every
/// list is in the order of entity ids.
///
/// ```
/// # use quadrille_physics::*;
/// # use quadrille_ecs::{Game, Stage};
/// const HERO: CollisionLayers = CollisionLayers::single(0);
/// const COIN: CollisionLayers = CollisionLayers::single(1);
///
/// let mut game = Game::new(TileMap::default());
/// game.spawn((Body::at(Position::new(0.0, 0.0)), Collider::on(HERO).meets(COIN)));
/// let [near, far] = [0.5, 5.0].map(|x| game.spawn((Body::at(Position::new(x, 0.0)), Collider::on(COIN))));
/// game.on_fixed(|tick| {
///     for [_hero, coin] in tick.resources.get::<Overlaps>().between(HERO, COIN) {
///         tick.commands.destroy(coin);
///     }
/// })
/// .in_stage(Stage::Late);
/// game.tick();
/// assert!(!game.world().contains(near) && game.world().contains(far));
/// ```
///
/// # Invariants
///
/// - Answers are exact, in the fixed point of positions, at any distance from the origin. Where a ray meets a circle is
///   rounded, the same way on every machine.
/// - Touching is not overlapping, nor hitting. A ray can start on a surface, run along a floor or end on a wall.
/// - No ray passes along the seam between two walls, or between two that meet at a corner. Sight is the same both ways.
/// - A ray that starts inside something hits it at once, with a zero normal.
/// - Lists are in the order of entity ids. Of two hits at the same moment, a tile goes first, and then the lower id.
/// - Each `OverlapStarted` is followed by one `OverlapEnded`, also when either entity is destroyed.
/// - `Overlaps` is part of snapshots and checksums, so a restored game gives the same answers.
/// - Once its buffers have grown, an update on one thread allocates nothing. Nor does a query that finds up to 32 entities.
#[derive(Default)]
pub struct Overlaps {
    // Bodies may change after an update, so a restore could not rebuild these from the world: they are state.
    roster: Roster,
    indexes: Indexes,
    pairs: Pairs,
    changes: Changes,
    paired: Scratch<Paired>,
}

crate::buckets::clone_by_field!(Overlaps { roster, indexes, pairs, changes, paired });

impl Overlaps {
    /// Looks at a world's colliders afresh. A game does this itself; call it in a loop of your own.
    pub fn update(&mut self, world: &mut World) {
        self.look_at(world, std::iter::empty());
        self.pair_up();
    }

    /// `foreseen` gives the places that are about to be searched.
    pub(crate) fn look_at(&mut self, world: &World, foreseen: impl Iterator<Item = Bounds>) {
        self.roster.gather(world);
        self.indexes.rebuild(&self.roster, foreseen);
    }

    /// One that has every collider that touches `area` at any point of its move.
    #[inline]
    pub(crate) fn index_around(&self, area: Bounds) -> &Index {
        self.indexes.around(&self.roster, area)
    }

    pub(crate) fn pair_up(&mut self) {
        self.pairs.find(&self.indexes.focused);
        self.changes.update(&self.indexes.focused, &self.pairs);
    }

    /// Each pair once, the lower id first.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = [Entity; 2]> {
        self.pairs.all().iter().map(|pair| self.pairs.entities(*pair))
    }

    /// The [pairs](Self::pairs) that have one entity on the `first` layers and the other on the `second`, each once
    /// and turned that way round. One of the two must [meet](Collider::meets) the other.
    pub fn between(
        &self,
        first: CollisionLayers,
        second: CollisionLayers,
    ) -> impl Iterator<Item = [Entity; 2]> {
        if cfg!(debug_assertions) {
            self.check_that_they_can_pair(first, second);
        }
        self.pairs.all().iter().filter_map(move |pair| {
            let members = self.pairs.members(*pair);
            let [a, b] = members.map(|member| member.entity);
            let [on_a, on_b] =
                members.map(|member| self.indexes.focused.groups[member.group as usize].role.layers);
            let forward = (on_a.intersects(first) && on_b.intersects(second)).then_some([a, b]);
            forward.or((on_b.intersects(first) && on_a.intersects(second)).then_some([b, a]))
        })
    }

    /// Hands over the components of both entities of each pair [between](Self::between) some layers, skipping
    /// pairs in which either is gone or does not match the query. Put an `Option` round what only one side has.
    ///
    /// ```
    /// # use quadrille_physics::*;
    /// const BALL: CollisionLayers = CollisionLayers::single(0);
    /// let mut world = hecs::World::new();
    /// let [red, _blue] = [1_u32, 2]
    ///     .map(|color| world.spawn((Body::at(Position::default()), Collider::on(BALL).meets(BALL), color)));
    /// let mut overlaps = Overlaps::default();
    /// overlaps.update(&mut world);
    /// overlaps.each::<&mut u32>(&mut world, BALL, BALL, |a, b| std::mem::swap(a, b));
    /// assert_eq!(*world.get::<&u32>(red).unwrap(), 2);
    /// ```
    pub fn each<Q: Query>(
        &self,
        world: &mut World,
        first: CollisionLayers,
        second: CollisionLayers,
        mut visit: impl FnMut(Q::Item<'_>, Q::Item<'_>),
    ) {
        for pair in self.between(first, second) {
            if let [Ok(a), Ok(b)] = world.query_disjoint_mut::<Q, 2>(pair) {
                visit(a, b);
            }
        }
    }

    /// What the last update found to have started. A game sends these as events.
    pub fn started(&self) -> &[OverlapStarted] {
        &self.changes.started
    }

    /// What the last update found to have ended. A game sends these as events.
    pub fn ended(&self) -> &[OverlapEnded] {
        &self.changes.ended
    }

    /// Whether an update that finds no collider would change nothing.
    pub(super) fn is_idle(&self) -> bool {
        self.roster.records.is_empty() && self.ended().is_empty()
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.roster.heap_bytes()
            + self.indexes.focused.heap_bytes()
            + self.pairs.heap_bytes()
            + size_of_val(&self.changes.current[..])
    }

    /// A sum of a hash of each collider, which is the same however the index lays them out.
    fn digest(&self) -> u64 {
        let mix = |hash: u64, word: i64| Rng::new(hash ^ word as u64).bits();
        let mut sum = 0_u64;
        for (run, records) in self.roster.runs() {
            let role = run.role;
            let role = [role.layers.0, role.mask.0, role.pushed_by.0].map(i64::from).into_iter().fold(0, mix);
            let role = if run.role.round { mix(role, 1) } else { role };
            for entry in records.iter().map(|record| run.entry(record)) {
                let vectors = [entry.bounds.min, entry.bounds.max, entry.moved.as_i64vec2()];
                let words = vectors.into_iter().flat_map(|vector| vector.to_array());
                sum = sum.wrapping_add(words.fold(role ^ entry.entity.to_bits().get(), mix));
            }
        }
        sum
    }
}

/// A checksum gets only what it needs. A human-readable format, as a save is, gets all.
impl Serialize for Overlaps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.to_saved().serialize(serializer);
        }
        (self.digest(), &self.changes.current, self.started(), self.ended()).serialize(serializer)
    }
}

impl fmt::Debug for Overlaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colliders = self.roster.records.len();
        let pairs = self.pairs.all().len();
        write!(f, "Overlaps {{ {colliders} colliders: {:016x}, {pairs} pairs }}", self.digest())
    }
}
