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
    threads::{BATCH, Reports, share},
    time::scale,
};

/// Adds the systems and types that every game has.
pub(crate) fn install(game: &mut Game) {
    game.on_fixed(input::fill_controllers).in_stage(Stage::Early);
    game.on_fixed(scale::count_time_scales).in_stage(Stage::Early).only_with::<TimeScale>();
    game.on_fixed(count_cooldowns).in_stage(Stage::Early).only_with::<Cooldowns>();
    game.on_fixed(statuses::count_statuses).in_stage(Stage::Early).only_with::<Statuses>();
    game.on_fixed(charges::count_charges).in_stage(Stage::Early).only_with::<Charges>();
    game.on_fixed(time_to_live::expire).in_stage(Stage::Early).only_with::<TimeToLive>();
    game.on_fixed(advance_scripts).in_stage(Stage::Early);
    // Again, so that a scale set by the game's logic moves parent and child alike in this tick.
    game.on_fixed(scale::inherit_time_scales).in_stage(Stage::Physics).only_with::<TimeScale>();
    game.on_fixed(statuses::announce_statuses).in_stage(Stage::Last).only_with::<Statuses>();
    let mut victims = Reports::default();
    game.on_fixed(move |tick| life::announce_damage(tick, &mut victims))
        .named("announce_damage")
        .in_stage(Stage::Last)
        .only_with::<Life>();

    game.register_saved::<Controller>("quadrille.Controller");
    game.register_saved::<input::Possessions>("quadrille.Possessions");
    game.on_request("quadrille.Possess", input::Possess::apply);
    game.register_packed::<Cooldowns>("quadrille.Cooldowns");
    game.register_cosmetic::<RealCooldowns>().register_saved::<RealCooldowns>("quadrille.RealCooldowns");
    game.register_saved::<SlowMotion>("quadrille.SlowMotion");
    game.register_saved::<HitStop>("quadrille.HitStop");
    game.register_saved::<TimeToLive>("quadrille.TimeToLive");
    game.register_saved::<Life>("quadrille.Life");
    game.register_saved::<Damaged>("quadrille.Damaged");
    game.register_saved::<Died>("quadrille.Died");
    game.register_saved::<Statuses>("quadrille.Statuses");
    game.register_saved::<StatusStarted>("quadrille.StatusStarted");
    game.register_saved::<StatusEnded>("quadrille.StatusEnded");
    game.register_saved::<Charges>("quadrille.Charges");
    game.register_saved::<ChargeCompleted>("quadrille.ChargeCompleted");
    game.register_saved::<TimeScale>("quadrille.TimeScale");
    game.register_saved::<Sequence>("quadrille.Sequence");
    game.register_saved::<StateMachine>("quadrille.StateMachine");
    game.register_saved::<Tween<f32>>("quadrille.Tween<f32>");
    game.register_saved::<Tween<Vec2>>("quadrille.Tween<Vec2>");
    game.register_saved::<TweenEnded>("quadrille.TweenEnded");
}

fn advance_scripts(tick: &mut Tick) {
    if tick.census.may_have::<Tween<f32>>() {
        tween::advance_tweens::<f32>(tick);
    }
    if tick.census.may_have::<Tween<Vec2>>() {
        tween::advance_tweens::<Vec2>(tick);
    }
    if tick.census.may_have::<Sequence>() {
        sequence::advance_sequences(tick);
    }
    if tick.census.may_have::<StateMachine>() {
        state_machine::advance_state_machines(tick);
    }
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
            let rate = tick.rate;
            share(column.len(), column.chunks_mut(BATCH), |batch| Cooldowns::advance_all(batch, rate));
        }
    }
}
