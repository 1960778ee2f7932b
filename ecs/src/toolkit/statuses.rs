use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Cooldowns, Events, Name, Tick, TimeScale, time::scale::ticks_of};

/// A component of timed effects, such as stun. It sends [`StatusStarted`] and [`StatusEnded`].
///
/// ```
/// # use quadrille_ecs::Statuses;
/// let mut statuses = Statuses::default();
/// statuses.apply("stun", 2.0);
/// statuses.apply("stun", 0.5);
/// assert_eq!(statuses.remaining("stun"), 2.0);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Statuses {
    timers: Cooldowns,
    announced: SmallVec<[Name; 4]>,
}

/// The event of one of an entity's [`Statuses`] beginning. Making it longer is no new beginning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatusStarted {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub status: Name,
}

/// The event of one of an entity's [`Statuses`] running out or being cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatusEnded {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub status: Name,
}

impl Statuses {
    /// Makes an effect last at least `seconds` from now.
    pub fn apply(&mut self, status: &str, seconds: f32) {
        self.timers.extend(status, seconds);
    }

    /// Makes it last exactly `seconds` from now, even if that is shorter.
    pub fn replace(&mut self, status: &str, seconds: f32) {
        self.timers.set(status, seconds);
    }

    /// Ends it now.
    pub fn clear(&mut self, status: &str) {
        self.timers.unset(status);
    }

    /// Whether it is in effect.
    pub fn has(&self, status: &str) -> bool {
        self.timers.has(status)
    }

    /// Its seconds left.
    pub fn remaining(&self, status: &str) -> f32 {
        self.timers.remaining(status)
    }
}

impl Statuses {
    #[inline]
    fn is_idle(&self) -> bool {
        self.announced.is_empty() && self.timers.running().next().is_none()
    }

    /// Sends an event for each status that has ended or started since the last call.
    fn announce(&mut self, entity: Entity, events: &Events) {
        let Self { timers, announced } = self;
        announced.retain(|&mut status| {
            let running = timers.running().any(|running| running == status);
            if !running {
                events.send(StatusEnded { entity, status });
            }
            running
        });
        for status in timers.running() {
            if !announced.contains(&status) {
                announced.push(status);
                events.send(StatusStarted { entity, status });
            }
        }
    }
}

pub(crate) fn count_statuses(tick: &mut Tick) {
    let mut any_running = false;
    for (entity, statuses, scale) in tick.world.query_mut::<(Entity, &mut Statuses, Option<&TimeScale>)>() {
        // Those applied between ticks must be announced before they can run out.
        if !statuses.is_idle() {
            statuses.announce(entity, &tick.events);
            any_running = true;
        }
        statuses.timers.advance_by(ticks_of(scale), tick.rate);
    }
    if any_running {
        announce_statuses(tick);
    }
}

pub(crate) fn announce_statuses(tick: &mut Tick) {
    for (entity, statuses) in tick.world.query_mut::<(Entity, &mut Statuses)>() {
        if !statuses.is_idle() {
            statuses.announce(entity, &tick.events);
        }
    }
}
