use hecs::Entity;
use serde::{Deserialize, Serialize};

use crate::{Tick, TimeScale, time::scale::ticks_of};

/// A component that destroys its entity after some seconds of game time.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let spark = game.spawn((TimeToLive::new(0.5),));
/// (0..30).for_each(|_| game.tick());
/// assert!(!game.world().contains(spark));
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TimeToLive {
    seconds: f32,
    age: u32,
    ratio: f32,
}

impl TimeToLive {
    /// Rounded to ticks as a cooldown is.
    pub fn new(seconds: f32) -> Self {
        Self { seconds, age: 0, ratio: 1.0 }
    }

    /// The share of its life that is left: 1 down to 0.
    pub fn ratio(&self) -> f32 {
        self.ratio
    }
}

pub(crate) fn expire(tick: &mut Tick) {
    for (entity, life, scale) in tick.world.query_mut::<(Entity, &mut TimeToLive, Option<&TimeScale>)>() {
        let span = tick.rate.ticks(life.seconds);
        life.age = (life.age + ticks_of(scale)).min(span);
        life.ratio = 1.0 - life.age as f32 / span as f32;
        if life.age >= span {
            tick.commands.destroy(entity);
        }
    }
}
