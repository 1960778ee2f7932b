use serde::{Deserialize, Serialize};
use slotmap::{Key, SlotMap};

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

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Timer {
    name: Name,
    left: u64,
    period: Option<u64>,
}

/// Which slot the next timer takes is part of the state, and a slot map's own format forgets it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTimers {
    running: Vec<(TimerId, Timer)>,
    /// The handles that the next ones will get from the free slots, in order.
    next: Vec<TimerId>,
    fired: Vec<(Name, u32)>,
}

const NO_TIMER: Timer = Timer { name: Name::hashed(""), left: 0, period: None };

/// A slot's version is odd while it is in use, and 1 the first time.
fn slot_and_version(id: TimerId) -> (usize, u32) {
    let bits = id.data().as_ffi();
    (bits as u32 as usize, (bits >> 32) as u32)
}

impl Timers {
    pub(crate) fn to_saved(&self) -> SavedTimers {
        let mut copy = self.running.clone();
        let handles = std::iter::repeat_with(|| copy.insert(NO_TIMER));
        SavedTimers {
            running: self.running.iter().map(|(id, timer)| (id, timer.clone())).collect(),
            next: handles.take_while(|id| slot_and_version(*id).1 > 1).collect(),
            fired: self.fired.clone(),
        }
    }

    /// Fills every slot, the free ones as they were when last in use, and then frees those in their old order.
    pub(crate) fn from_saved(saved: SavedTimers, rate: TickRate) -> Option<Self> {
        // Slot 0 is never used.
        let mut slots = vec![(None, 0); 1 + saved.running.len() + saved.next.len()];
        for (id, timer) in saved.running {
            let (slot, version) = slot_and_version(id);
            *slots.get_mut(slot)? = (Some(timer).filter(|timer| timer.period != Some(0)), version);
        }
        for id in &saved.next {
            let (slot, version) = slot_and_version(*id);
            *slots.get_mut(slot)? = (Some(NO_TIMER), version.checked_sub(2)?);
        }
        let mut running: SlotMap<TimerId, Timer> =
            postcard::from_bytes(&postcard::to_stdvec(&slots).ok()?).ok()?;
        for id in saved.next.iter().rev() {
            let last_use = slotmap::KeyData::from_ffi(id.data().as_ffi() - (2 << 32));
            running.remove(last_use.into())?;
        }
        Some(Self { rate: Some(rate), running, fired: saved.fired })
    }
}

impl Timers {
    /// Like `clone_from`, which a derived `Clone` does not pass on to the fields.
    pub(crate) fn overwrite(&mut self, saved: &Self) {
        self.rate = saved.rate;
        self.running.clone_from(&saved.running);
        self.fired.clone_from(&saved.fired);
    }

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
