//! Optional components. An entity without them pays nothing for them.

mod charges;
mod life;
mod sequence;
mod state_machine;
mod statuses;
mod time_to_live;
mod tween;

pub use charges::{ChargeCompleted, Charges};
use glam::Vec2;
pub(crate) use life::Locate;
pub use life::{Damaged, Died, Life};
pub use sequence::{Sequence, Steps};
pub use state_machine::StateMachine;
pub use statuses::{StatusEnded, StatusStarted, Statuses};
pub use time_to_live::TimeToLive;
pub use tween::{Curve, Ease, Tween, TweenEnded, Tweenable};

use crate::{
    Controller, Cooldowns, Game, HitStop, RealCooldowns, SlowMotion, Stage, Tick, TimeScale, input,
    time::scale,
};

/// Adds the systems and types that every game has.
pub(crate) fn install(game: &mut Game) {
    game.on_fixed(input::fill_controllers).in_stage(Stage::Early);
    game.on_fixed(scale::count_time_scales).in_stage(Stage::Early);
    game.on_fixed(count_cooldowns).in_stage(Stage::Early);
    game.on_fixed(statuses::count_statuses).in_stage(Stage::Early);
    game.on_fixed(charges::count_charges).in_stage(Stage::Early);
    game.on_fixed(time_to_live::expire).in_stage(Stage::Early);
    game.on_fixed(advance_scripts).in_stage(Stage::Early);
    // Again, so that a scale set by the game's logic moves parent and child alike in this tick.
    game.on_fixed(scale::inherit_time_scales).in_stage(Stage::Physics);
    game.on_fixed(statuses::announce_statuses).in_stage(Stage::Last);
    game.on_fixed(life::announce_damage).in_stage(Stage::Last);

    game.register::<Controller>().register::<Cooldowns>().register_cosmetic::<RealCooldowns>();
    game.register::<SlowMotion>().register::<HitStop>().register::<TimeToLive>();
    game.register::<Life>().register::<Damaged>().register::<Died>();
    game.register::<Statuses>().register::<StatusStarted>().register::<StatusEnded>();
    game.register::<Charges>().register::<ChargeCompleted>();
    game.register::<TimeScale>().register::<Sequence>().register::<StateMachine>();
    game.register::<Tween<f32>>().register::<Tween<Vec2>>().register::<TweenEnded>();
}

fn advance_scripts(tick: &mut Tick) {
    tween::advance_tweens::<f32>(tick);
    tween::advance_tweens::<Vec2>(tick);
    sequence::advance_sequences(tick);
    state_machine::advance_state_machines(tick);
}

fn count_cooldowns(tick: &mut Tick) {
    for archetype in tick.world.archetypes() {
        if let Some(mut column) = archetype.get::<&mut Cooldowns>() {
            if let Some(scales) = archetype.get::<&TimeScale>() {
                for (cooldowns, scale) in column.iter_mut().zip(scales.iter()) {
                    cooldowns.advance_by(scale.ticks(), tick.rate);
                }
                continue;
            }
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
