use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{Cooldowns, Name, Tick, TimeScale, time::scale::ticks_of};

/// A component of actions that take time to wind up. It sends [`ChargeCompleted`].
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let mut charges = Charges::default();
/// charges.start("smash", 1.0);
/// let ogre = game.spawn((charges,));
/// (0..15).for_each(|_| game.tick());
/// assert_eq!(game.world().get::<&Charges>(ogre).unwrap().progress("smash"), Some(0.25));
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Charges(Cooldowns);

/// The event of one of an entity's [`Charges`] completing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChargeCompleted {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub action: Name,
}

impl Charges {
    /// Begins an action that completes in `seconds`, or begins it again.
    pub fn start(&mut self, action: &str, seconds: f32) {
        self.0.set(action, seconds);
    }

    /// Gives it up, so that it never completes. Returns whether it was under way.
    pub fn cancel(&mut self, action: &str) -> bool {
        self.0.take(action)
    }

    /// From 0 toward 1, while it is under way.
    pub fn progress(&self, action: &str) -> Option<f32> {
        self.0.has(action).then(|| 1.0 - self.0.ratio(action))
    }

    /// Whether it completed in this tick.
    pub fn completed(&self, action: &str) -> bool {
        self.0.ended(action)
    }
}

pub(crate) fn count_charges(tick: &mut Tick) {
    for (entity, Charges(timers), scale) in
        tick.world.query_mut::<(Entity, &mut Charges, Option<&TimeScale>)>()
    {
        timers.advance_by(ticks_of(scale), tick.rate);
        timers.just_ended().for_each(|action| tick.events.send(ChargeCompleted { entity, action }));
    }
}
