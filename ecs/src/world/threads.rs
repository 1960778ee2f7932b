//! Sharing a query's work among threads, with the `parallel` feature. The result never depends on how many there are.

use hecs::{Query, World};

use crate::{Rng, Tick};

/// The entities in one piece of work. Each piece has its own generator, so this never changes.
pub(crate) const BATCH: usize = 4096;

/// Whether threads would beat a plain loop over this many entities. Waking them costs tens of microseconds.
#[cfg(feature = "parallel")]
pub(crate) fn pay_for(entities: usize) -> bool {
    entities >= 8 * BATCH && rayon::current_num_threads() > 1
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
    #[cfg(feature = "parallel")]
    let shared = pay_for(world.query_mut::<Q>().into_iter().len());
    let mut seeds = Rng::new(rng.bits());
    let batches = world.query_mut::<Q>().into_iter_batched(BATCH as u32);
    let batches = batches.map(|batch| (batch, Rng::new(seeds.bits())));
    let run = |(batch, mut rng): (hecs::Batch<'_, Q>, Rng)| batch.for_each(|item| each(item, &mut rng));
    #[cfg(feature = "parallel")]
    if shared {
        use rayon::prelude::*;
        return batches.par_bridge().for_each(run);
    }
    batches.for_each(run);
}
