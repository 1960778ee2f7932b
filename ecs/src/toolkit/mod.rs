//! Optional components. An entity without them pays nothing for them.

mod charges;
mod life;
mod statuses;
mod time_to_live;

pub use charges::{ChargeCompleted, Charges};
pub use life::{Damaged, Died, Life};
pub use statuses::{StatusEnded, StatusStarted, Statuses};
pub use time_to_live::TimeToLive;

use crate::{Controller, Cooldowns, Game, HitStop, RealCooldowns, SlowMotion, Stage, Tick, input};

/// Adds the systems and types that every game has.
pub(crate) fn install(game: &mut Game) {
    game.on_fixed(input::fill_controllers).in_stage(Stage::Early);
    game.on_fixed(count_cooldowns).in_stage(Stage::Early);
    game.on_fixed(statuses::count_statuses).in_stage(Stage::Early);
    game.on_fixed(charges::count_charges).in_stage(Stage::Early);
    game.on_fixed(time_to_live::expire).in_stage(Stage::Early);
    game.on_fixed(statuses::announce_statuses).in_stage(Stage::Last);
    game.on_fixed(life::announce_damage).in_stage(Stage::Last);

    game.register::<Controller>().register::<Cooldowns>().register_cosmetic::<RealCooldowns>();
    game.register::<SlowMotion>().register::<HitStop>().register::<TimeToLive>();
    game.register::<Life>().register::<Damaged>().register::<Died>();
    game.register::<Statuses>().register::<StatusStarted>().register::<StatusEnded>();
    game.register::<Charges>().register::<ChargeCompleted>();
}

fn count_cooldowns(tick: &mut Tick) {
    for archetype in tick.world.archetypes() {
        if let Some(mut column) = archetype.get::<&mut Cooldowns>() {
            #[cfg(feature = "parallel")]
            if crate::world::threads::pay_for(column.len()) {
                use rayon::prelude::*;
                let (batches, rate) = (column.par_chunks_mut(crate::world::threads::BATCH), tick.rate);
                batches.for_each(|batch| Cooldowns::advance_all(batch, rate));
                continue;
            }
            Cooldowns::advance_all(&mut column, tick.rate);
        }
    }
}
