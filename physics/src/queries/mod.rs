//! Asking what is where: overlaps between entities, rays and projectiles. Each depends only on those before it.

pub(crate) mod overlaps;
pub(crate) mod projectiles;
pub(crate) mod rays;

use quadrille_ecs::{Game, Stage, Tick};

use crate::{Collider, OverlapEnded, OverlapStarted, Overlaps, Piercing, Projectile, ProjectileHit};

/// Call after the mover's system is added.
pub(crate) fn install(game: &mut Game) {
    game.insert_resource(Overlaps::default()).register_large(Overlaps::heap_bytes);
    game.register::<Collider>().register::<OverlapStarted>().register::<OverlapEnded>();
    game.register::<Projectile>().register::<ProjectileHit>().register::<Piercing>();
    game.on_fixed(find_overlaps).in_stage(Stage::Physics);
    game.on_fixed(projectiles::destroy_spent).in_stage(Stage::Last).only_with::<Projectile>();
}

fn find_overlaps(tick: &mut Tick) {
    let rate = tick.rate();
    let mut overlaps = tick.resources.get_mut::<Overlaps>();
    let may_meet = tick.census.may_have::<Collider>() || tick.census.may_have::<Projectile>();
    if !may_meet && overlaps.is_idle() {
        return;
    }
    overlaps.update_with_projectiles(&mut tick.world, &tick.resources.get(), |hit| tick.events.send(hit));
    overlaps.separate(&mut tick.world, rate);
    overlaps.ended().iter().for_each(|event| tick.events.send(*event));
    overlaps.started().iter().for_each(|event| tick.events.send(*event));
}
