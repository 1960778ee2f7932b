//! Sharing work among threads, with the `parallel` feature. The result never depends on how many there are.

use std::sync::Mutex;

use hecs::{Batch, Component, Entity, Query, With, World};

use super::cache;
#[cfg(feature = "parallel")]
use super::pool;
use crate::{Rng, Tick};

/// The entities in one piece of work. Each piece has its own generator, so this never changes.
pub const BATCH: usize = 4096;

/// Whether threads would beat a plain loop over this many entities. Waking them costs tens of microseconds.
#[inline]
fn pay_for(entities: usize) -> bool {
    entities >= 8 * BATCH && pool::threads() > 1
}

/// How many threads [`share`] the work on so many entities.
#[inline]
pub fn threads_for(entities: usize) -> usize {
    if pay_for(entities) { pool::threads() } else { 1 }
}

/// Runs each piece of the work on some `entities`: in order, or on every thread if there are enough.
#[inline]
pub fn share<Piece: Send>(entities: usize, pieces: impl Iterator<Item = Piece>, run: impl Fn(Piece) + Sync) {
    if pay_for(entities) { on_every_thread(pieces.collect(), &run) } else { pieces.for_each(run) }
}

/// As [`share`], but work that stays on one thread starts from the last piece. A game's own loop over the same rows has
/// just ended there, and left them in the core's cache.
#[inline]
pub fn share_backward<Piece: Send>(
    entities: usize,
    pieces: impl DoubleEndedIterator<Item = Piece>,
    run: impl Fn(Piece) + Sync,
) {
    if pay_for(entities) { on_every_thread(pieces.collect(), &run) } else { pieces.rev().for_each(run) }
}

/// Each thread starts on the same share of the rows in every system, and so finds them in its own core's cache. Then it
/// helps the others from their far ends.
fn on_every_thread<Piece: Send>(pieces: Vec<Piece>, run: &(impl Fn(Piece) + Sync)) {
    let pieces: Vec<_> = pieces.into_iter().map(|piece| Mutex::new(Some(piece))).collect();
    let threads = pool::threads();
    pool::run_on_each(&|thread| {
        let [start, end] = [thread, thread + 1].map(|share| share * pieces.len() / threads);
        let others = pieces[end..].iter().chain(&pieces[..start]).rev();
        pieces[start..end].iter().chain(others).filter_map(|piece| piece.lock().ok()?.take()).for_each(run);
    });
}

#[cfg(not(feature = "parallel"))]
mod pool {
    #[inline]
    pub(super) fn threads() -> usize {
        1
    }

    pub(super) fn run_on_each(work: &(dyn Fn(usize) + Sync)) {
        work(0);
    }
}

/// Calls `each` for every component of a type, on every thread if there are enough. It suits work that seldom has
/// anything to do.
#[inline]
pub fn share_each<T: Component>(world: &mut World, each: impl Fn(&mut T) + Sync) {
    // In a small game, borrowing columns would cost more than the work. A query borrows none.
    if (world.len() as usize) < BATCH {
        return world.query_mut::<&mut T>().into_iter().for_each(each);
    }
    for mut column in world.archetypes().filter_map(|archetype| archetype.get::<&mut T>()) {
        share(column.len(), column.chunks_mut(BATCH), |batch| cache::for_each_ahead(batch, &each));
    }
}

/// What a shared query has to say of a few of its entities. It keeps its memory from one use to the next.
pub struct Reports<T> {
    by_piece: Vec<Report<T>>,
    collected: Vec<(Entity, T)>,
}

/// Takes what there is to say of the entity at hand.
pub struct Report<T> {
    row: usize,
    said: Vec<(usize, T)>,
}

impl<T> Report<T> {
    /// Says one thing of it.
    pub fn add(&mut self, news: T) {
        self.said.push((self.row, news));
    }
}

impl<T> Default for Reports<T> {
    fn default() -> Self {
        Self { by_piece: Vec::new(), collected: Vec::new() }
    }
}

impl<T: Send> Reports<T> {
    /// Calls `each` for every entity that a query matches, on every thread if there are enough.
    ///
    /// It is quicker than having `Entity` in the query, which reads 16 more bytes of each.
    #[inline]
    pub fn collect<Q: Query>(&mut self, world: &mut World, each: impl Fn(Q::Item<'_>, &mut Report<T>) + Sync)
    where
        for<'a> Q::Item<'a>: Send,
    {
        let entities = world.query_mut::<Q>().into_iter().len();
        let pieces = world.query_mut::<Q>().into_iter_batched(BATCH as u32).count();
        let with_room = || Report { row: 0, said: Vec::with_capacity(64) };
        self.by_piece.resize_with(pieces.max(self.by_piece.len()), with_room);
        let batches = world.query_mut::<Q>().into_iter_batched(BATCH as u32).zip(&mut self.by_piece);
        share(entities, batches, |(batch, kept)| {
            // On this thread's stack, so that no two threads write to one line of the cache.
            let mut report = Report { row: 0, said: std::mem::take(&mut kept.said) };
            for (row, item) in batch.enumerate() {
                report.row = row;
                each(item, &mut report);
            }
            *kept = report;
        });

        let batches = world.query_mut::<With<Entity, Q>>().into_iter_batched(BATCH as u32);
        for (mut entities, report) in batches.zip(&mut self.by_piece) {
            let mut next_row = 0;
            let mut entity = Entity::DANGLING;
            for (row, news) in report.said.drain(..) {
                if row >= next_row {
                    entity = entities.nth(row - next_row).expect("both queries have the same rows");
                    next_row = row + 1;
                }
                self.collected.push((entity, news));
            }
        }
    }

    /// Takes out what was collected, in the query's order.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = (Entity, T)> {
        self.collected.drain(..)
    }
}

impl Tick {
    /// Calls `each` for every entity that a query matches: on all cores with the `parallel` feature, if there are
    /// enough entities to gain by it. The result is the same on any number of threads, and without the feature.
    ///
    /// `each` gets a generator of its own, seeded from the tick's. Let it change only what it is given.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// let mut game = Game::new(());
    /// let dice = game.spawn((0_i32,));
    /// game.on_fixed(|tick| tick.for_each_parallel::<&mut i32>(|pips, rng| *pips = rng.int(1..7)));
    /// game.tick();
    /// assert!((1..7).contains(&*game.world().get::<&i32>(dice).unwrap()));
    /// ```
    pub fn for_each_parallel<Q: Query>(&mut self, each: impl Fn(Q::Item<'_>, &mut Rng) + Sync)
    where
        for<'a> Q::Item<'a>: Send,
    {
        for_each::<Q>(&mut self.world, &mut self.rng, each);
    }

    /// The same, with a resource for `each` to read, such as a flow field.
    ///
    /// # Panics
    /// If there is no resource of this type.
    #[track_caller]
    pub fn for_each_parallel_with<Q: Query, R: Sync + 'static>(
        &mut self,
        each: impl Fn(Q::Item<'_>, &R, &mut Rng) + Sync,
    ) where
        for<'a> Q::Item<'a>: Send,
    {
        let resource = &*self.resources.get::<R>();
        for_each::<Q>(&mut self.world, &mut self.rng, |item, rng| each(item, resource, rng));
    }
}

fn for_each<Q: Query>(world: &mut World, rng: &mut Rng, each: impl Fn(Q::Item<'_>, &mut Rng) + Sync)
where
    for<'a> Q::Item<'a>: Send,
{
    let entities = if pay_for(world.len() as usize) { world.query_mut::<Q>().into_iter().len() } else { 0 };
    let mut seeds = Rng::new(rng.bits());
    let batches = world.query_mut::<Q>().into_iter_batched(BATCH as u32);
    let batches = batches.map(|batch| (batch, Rng::new(seeds.bits())));
    share(entities, batches, |(batch, mut rng): (Batch<'_, Q>, Rng)| {
        batch.for_each(|item| each(item, &mut rng))
    });
}
