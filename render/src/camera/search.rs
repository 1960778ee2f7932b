//! Finding a player's body, which thousands of enemies may come before.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hecs::Entity;
use quadrille_ecs::{
    Controller, WorldView,
    cache::prefetch_past,
    threads::{BATCH, share},
};
use quadrille_physics::Body;

/// The first in a query's order. Only the controllers are read, on every thread if there are enough.
pub(super) fn body_of_player(world: WorldView<'_>, player: usize) -> Option<Entity> {
    let mut pads = world.query::<&Controller>().with::<&Body>();
    // The number of its batch times `BATCH`, plus its row there.
    let first = AtomicUsize::new(usize::MAX);
    share(pads.iter().len(), pads.iter_batched(BATCH as u32).enumerate(), |(batch, pads)| {
        let mut pads = pads.inspect(|pad| prefetch_past(*pad));
        if batch * BATCH < first.load(Relaxed)
            && let Some(row) = pads.position(|pad| pad.player_index() == Some(player))
        {
            first.fetch_min(batch * BATCH + row, Relaxed);
        }
    });
    let first = first.into_inner();
    let mut entities = world.query::<Entity>().with::<(&Controller, &Body)>();
    entities.iter_batched(BATCH as u32).nth(first / BATCH)?.nth(first % BATCH)
}
