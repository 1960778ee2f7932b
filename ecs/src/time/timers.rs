use serde::Serialize;
use slotmap::SlotMap;

use super::{TickRate, rate::MAX_SECONDS};
use crate::Name;

slotmap::new_key_type! {
    /// A handle to one of [`Timers`], for cancelling it. A stale one is harmless.
    pub struct TimerId;
}

const MICROS: f64 = 1e6;

/// Named timers that the engine advances: `tick.timers` on game time, `frame.timers` on real time.
///
/// A timer holds a name rather than a callback, so that snapshots can save it.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.edit(|tick| tick.timers.every("wave", 0.5));
/// game.on_fixed(|tick| {
///     if tick.timers.fired("wave") {
///         tick.world.spawn(("enemy",));
///     }
/// });
/// (0..60).for_each(|_| game.tick());
/// assert_eq!(game.world().len(), 2);
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Timers {
    /// Counts ticks of this rate; without one, microseconds.
    rate: Option<TickRate>,
    running: SlotMap<TimerId, Timer>,
    fired: Vec<(Name, u32)>,
}

#[derive(Clone, Debug, Serialize)]
struct Timer {
    name: Name,
    left: u64,
    period: Option<u64>,
}

impl Timers {
    pub(crate) fn new(rate: Option<TickRate>) -> Self {
        Self { rate, running: SlotMap::with_key(), fired: Vec::new() }
    }

    /// Fires once, `seconds` from now.
    pub fn after(&mut self, name: &str, seconds: f32) -> TimerId {
        self.running.insert(Timer { name: Name::new(name), left: self.units(seconds), period: None })
    }

    /// Fires every `seconds` until cancelled.
    pub fn every(&mut self, name: &str, seconds: f32) -> TimerId {
        let period = self.units(seconds);
        self.running.insert(Timer { name: Name::new(name), left: period, period: Some(period) })
    }

    /// Stops a timer. Returns whether it was running.
    pub fn cancel(&mut self, timer: TimerId) -> bool {
        self.running.remove(timer).is_some()
    }

    /// Stops every timer of this name, and forgets that any has just fired.
    pub fn cancel_named(&mut self, name: &str) {
        self.running.retain(|_, timer| !timer.name.is(name));
        self.fired.retain(|(fired, _)| !fired.is(name));
    }

    /// Whether a timer of this name fired in this tick (or, on real time, this frame).
    pub fn fired(&self, name: &str) -> bool {
        self.times_fired(name) > 0
    }

    /// How often: several timers can share a name, and a long frame can span several periods.
    pub fn times_fired(&self, name: &str) -> u32 {
        let name = Name::hashed(name);
        self.fired.iter().filter(|(fired, _)| *fired == name).map(|(_, times)| times).sum()
    }

    fn units(&self, seconds: f32) -> u64 {
        match self.rate {
            Some(rate) => rate.ticks(seconds).into(),
            None => ((f64::from(seconds.clamp(0.0, MAX_SECONDS)) * MICROS).round() as u64).max(1),
        }
    }

    /// Advances by ticks, or by microseconds.
    pub(crate) fn advance(&mut self, units: u64) {
        self.fired.clear();
        self.running.retain(|_, timer| {
            let Some(late) = units.checked_sub(timer.left) else {
                timer.left -= units;
                return true;
            };
            self.fired.push((timer.name, timer.period.map_or(1, |period| 1 + (late / period) as u32)));
            timer.period.inspect(|period| timer.left = period - late % period).is_some()
        });
    }
}
