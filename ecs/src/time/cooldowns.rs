use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error, ser::SerializeSeq};
use smallvec::SmallVec;

use super::{TickRate, rate::whole_units};
use crate::{
    Cosmetic, Name,
    saving::{Packed, put_words, take_words},
    world::cache::for_each_ahead,
};

/// Units a second on real time, and on game time until a tick tells the component its game's rate.
pub(crate) const FINE_RATE: u16 = 10_000;
/// `now` never runs past this, which leaves room for the longest cooldown. A new component starts here,
/// so that the hot loop's one comparison also catches those that have yet to learn the tick rate.
const REBASE_AT: u32 = 1 << 31;
/// In `length`: the previous run ended in the very tick that started this one, and its notice stands.
const RESTARTED: u32 = 1 << 31;
const INLINE: usize = 3;

/// Marks [`Cooldowns`] that count ticks.
#[derive(Clone, Copy, Debug)]
pub enum GameTime {}

/// Marks [`Cooldowns`] that run on in pause and slow motion.
#[derive(Clone, Copy, Debug)]
pub enum RealTime {}

/// [`Cooldowns`] on real time, for the frame phases. They are cosmetic.
pub type RealCooldowns = Cooldowns<RealTime>;

impl Cosmetic for RealCooldowns {}

/// A component of named countdowns. Three at a time need no allocation.
///
/// Seconds round to the nearest tick: at least one, at most a day's worth. A cooldown of `n` ticks set in
/// tick `t` is on through tick `t + n - 1`.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.spawn((Cooldowns::default(),));
/// game.on_fixed(|tick| {
///     for cooldowns in tick.world.query_mut::<&mut Cooldowns>() {
///         if !cooldowns.has_else_set("gun", 0.1) {
///             tick.commands.spawn(("bullet",));
///         }
///     }
/// });
/// (0..60).for_each(|_| game.tick());
/// assert_eq!(game.world().len(), 1 + 10);
/// ```
#[derive(Clone)]
pub struct Cooldowns<Time = GameTime> {
    slots: Slots,
    /// Slots hold their end, so a tick costs one increment however many there are.
    now: u32,
    rate: u16,
    time: PhantomData<Time>,
}

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
struct Slot {
    name: Name,
    end: u32,
    length: u32,
}

const UNUSED: Slot = Slot { name: Name::hashed(""), end: 0, length: 0 };

/// Eight bytes smaller than a `SmallVec` of the same capacity, as unused slots stand in for a length.
#[derive(Clone)]
enum Slots {
    Inline([Slot; INLINE]),
    Heap(Vec<Slot>),
}

impl Slots {
    fn all(&self) -> &[Slot] {
        match self {
            Self::Inline(slots) => slots,
            Self::Heap(slots) => slots,
        }
    }

    fn all_mut(&mut self) -> &mut [Slot] {
        match self {
            Self::Inline(slots) => slots,
            Self::Heap(slots) => slots,
        }
    }

    /// The arms are apart so that the common one unrolls.
    #[inline(always)]
    fn find(&self, name: Name) -> Option<&Slot> {
        match self {
            Self::Inline(slots) => slots.iter().find(|slot| slot.name == name),
            Self::Heap(slots) => find_on_heap(slots, name).map(|at| &slots[at]),
        }
    }

    #[inline(always)]
    fn find_mut(&mut self, name: Name) -> Option<&mut Slot> {
        match self {
            Self::Inline(slots) => slots.iter_mut().find(|slot| slot.name == name),
            Self::Heap(slots) => find_on_heap(slots, name).map(|at| &mut slots[at]),
        }
    }
}

#[cold]
fn find_on_heap(slots: &[Slot], name: Name) -> Option<usize> {
    slots.iter().position(|slot| slot.name == name)
}

impl Default for Cooldowns {
    fn default() -> Self {
        Self::starting_at(REBASE_AT)
    }
}

impl RealCooldowns {
    /// None running.
    pub fn real_time() -> Self {
        Self::starting_at(1)
    }

    /// Advances by units of [`FINE_RATE`]. A cooldown that ends within them ends now, for this frame's notice.
    pub(crate) fn advance(&mut self, units: u32) {
        self.pass(units);
        if self.now > REBASE_AT {
            self.rebase(FINE_RATE);
        }
    }
}

impl Cooldowns {
    /// Counts one tick. A [`Game`](crate::Game) does this itself; call it only in a loop of your own.
    #[inline]
    pub fn advance(&mut self, rate: TickRate) {
        if self.now >= REBASE_AT {
            self.rebase(rate.hz() as u16);
        }
        self.now += 1;
    }

    /// Counts the ticks of an entity with a time scale. With none, it only drops the last tick's notices.
    #[inline]
    pub(crate) fn advance_by(&mut self, ticks: u32, rate: TickRate) {
        if self.now >= REBASE_AT {
            self.rebase(rate.hz() as u16);
        }
        if ticks == 1 { self.now += 1 } else { self.pass(ticks) }
    }

    /// Advances many. Counting first and asking afterward takes few instructions for each.
    pub(crate) fn advance_all(all: &mut [Self], rate: TickRate) {
        for_each_ahead(all, |cooldowns| {
            cooldowns.now = cooldowns.now.wrapping_add(1);
            if cooldowns.now >= REBASE_AT {
                cooldowns.count_again(rate);
            }
        });
    }

    #[cold]
    #[inline(never)]
    fn count_again(&mut self, rate: TickRate) {
        self.now -= 1;
        self.advance(rate);
    }
}

impl<Time> Cooldowns<Time> {
    fn starting_at(now: u32) -> Self {
        Self { slots: Slots::Inline([UNUSED; INLINE]), now, rate: FINE_RATE, time: PhantomData }
    }

    /// Moves `now` on by any number of units, so that `ended` is true of just those that ran out within them.
    fn pass(&mut self, units: u32) {
        let (before, now) = (self.now, self.now + units);
        for slot in self.slots.all_mut() {
            slot.length &= !RESTARTED;
            slot.end = if slot.end > before { slot.end.max(now) } else { 0 };
        }
        self.now = now;
    }

    /// The same cooldowns with one more running, for spawning.
    #[must_use]
    pub fn with(mut self, name: &str, seconds: f32) -> Self {
        self.set(name, seconds);
        self
    }

    /// Starts a cooldown, or starts it again.
    #[inline(always)]
    pub fn set(&mut self, name: &str, seconds: f32) {
        let (now, length) = (self.now, whole_units(seconds, self.rate));
        match self.slots.find_mut(Name::hashed(name)) {
            Some(slot) => {
                slot.length = length | (u32::from(slot.ended(now)) * RESTARTED);
                slot.end = now + length;
            }
            None => self.add(name, length),
        }
    }

    #[cold]
    fn add(&mut self, name: &str, length: u32) {
        let (now, new) = (self.now, Slot { name: Name::new(name), end: self.now + length, length });
        if let Some(idle) = self.slots.all_mut().iter_mut().find(|slot| slot.end < now) {
            *idle = new;
        } else {
            self.slots = Slots::Heap([self.slots.all(), &[new]].concat());
        }
    }

    /// Like [`set`](Self::set), unless that would shorten it.
    pub fn extend(&mut self, name: &str, seconds: f32) {
        if self.units_left(name) < whole_units(seconds, self.rate) {
            self.set(name, seconds);
        }
    }

    /// Whether it is running.
    #[inline(always)]
    pub fn has(&self, name: &str) -> bool {
        let (name, now) = (Name::hashed(name), self.now);
        let is_running = |slot: &Slot| slot.name == name && slot.end > now;
        match &self.slots {
            Slots::Inline([first, second, third]) => {
                is_running(first) || is_running(second) || is_running(third)
            }
            Slots::Heap(slots) => find_on_heap(slots, name).is_some_and(|at| slots[at].end > now),
        }
    }

    /// Whether it was running; if not, it is now.
    #[inline(always)]
    pub fn has_else_set(&mut self, name: &str, seconds: f32) -> bool {
        let running = self.has(name);
        if !running {
            std::hint::cold_path();
            self.set(name, seconds);
        }
        running
    }

    /// Stops it, with no notice of completion.
    #[inline]
    pub fn unset(&mut self, name: &str) {
        self.take(name);
    }

    /// Whether it was running; it is not any more.
    #[inline]
    pub fn take(&mut self, name: &str) -> bool {
        let now = self.now;
        let running = self.slots.find_mut(Name::hashed(name)).filter(|slot| slot.end > now);
        running.map(|slot| slot.end = if slot.ended(now) { now } else { 0 }).is_some()
    }

    /// Whether it ran out in this tick (or, on real time, this frame). True once for each completion.
    #[inline]
    pub fn ended(&self, name: &str) -> bool {
        self.slots.find(Name::hashed(name)).is_some_and(|slot| slot.ended(self.now))
    }

    /// The seconds left; 0 if it is not running.
    pub fn remaining(&self, name: &str) -> f32 {
        self.units_left(name) as f32 / f32::from(self.rate)
    }

    /// The share left: 1 when set, down to 0.
    pub fn ratio(&self, name: &str) -> f32 {
        let running = self.slots.find(Name::hashed(name)).filter(|slot| slot.end > self.now);
        running.map_or(0.0, |slot| (slot.end - self.now) as f32 / (slot.length & !RESTARTED) as f32)
    }

    fn units_left(&self, name: &str) -> u32 {
        self.slots.find(Name::hashed(name)).map_or(0, |slot| slot.end.saturating_sub(self.now))
    }

    pub(crate) fn running(&self) -> impl Iterator<Item = Name> {
        self.slots.all().iter().filter(|slot| slot.end > self.now).map(|slot| slot.name)
    }

    pub(crate) fn just_ended(&self) -> impl Iterator<Item = Name> {
        self.slots.all().iter().filter(|slot| slot.ended(self.now)).map(|slot| slot.name)
    }

    /// Moves `now` back to 1 and converts to `rate`.
    #[cold]
    fn rebase(&mut self, rate: u16) {
        let (now, old_rate) = (self.now, u64::from(self.rate));
        let convert = |units: u32| match units {
            0 => 0,
            _ => ((u64::from(units) * u64::from(rate) + old_rate / 2) / old_rate).max(1) as u32,
        };
        for slot in self.slots.all_mut() {
            slot.end = slot.end.checked_sub(now).map_or(0, |left| 1 + convert(left));
            slot.length = convert(slot.length & !RESTARTED);
        }
        (self.now, self.rate) = (1, rate);
    }
}

impl Slot {
    #[inline(always)]
    fn ended(&self, now: u32) -> bool {
        (self.end == now) | (self.length == self.end.wrapping_sub(now) | RESTARTED) & (self.end > now)
    }
}

/// Only what a game can observe. Saved replays hold hashes of this, so the layout may change and this may not.
impl<Time> Serialize for Cooldowns<Time> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return (self.rate, self.now, self.slots.all()).serialize(serializer);
        }
        (self.rate, Observed { slots: self.slots.all(), now: self.now }).serialize(serializer)
    }
}

/// Serializes as a list of the cooldowns that are running or have just ended.
struct Observed<'a> {
    slots: &'a [Slot],
    now: u32,
}

impl Serialize for Observed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { slots, now } = *self;
        let current = || slots.iter().filter(|slot| slot.end >= now);
        let mut list = serializer.serialize_seq(Some(current().count()))?;
        for slot in current() {
            list.serialize_element(&(slot.name, slot.end - now, slot.length & !RESTARTED, slot.ended(now)))?;
        }
        list.end()
    }
}

/// From a saved game, which has every slot: an idle one decides where the next cooldown goes.
impl<'de, Time> Deserialize<'de> for Cooldowns<Time> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return Err(D::Error::custom("this format has only a digest of cooldowns"));
        }
        let (rate, now, slots) = <(u16, u32, SmallVec<[Slot; INLINE]>)>::deserialize(deserializer)?;
        Self::of_slots(rate, now, &slots).ok_or_else(|| D::Error::custom("its cooldowns are not valid"))
    }
}

impl<Time> Cooldowns<Time> {
    #[inline]
    fn of_slots(rate: u16, now: u32, slots: &[Slot]) -> Option<Self> {
        let slots = slots.try_into().map_or_else(|_| Slots::Heap(slots.into()), Slots::Inline);
        (rate > 0).then_some(Self { slots, now, rate, time: PhantomData })
    }
}

impl Packed for Cooldowns {
    #[inline]
    fn pack(&self, bytes: &mut Vec<u8>) {
        put_words(bytes, [self.rate.into(), self.now, self.slots.all().len() as u32]);
        self.slots
            .all()
            .iter()
            .for_each(|slot| put_words(bytes, [slot.name.to_bits(), slot.end, slot.length]));
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Option<Self> {
        let [rate, now, count] = take_words(bytes)?;
        let mut slots = SmallVec::<[Slot; INLINE]>::new();
        for _ in 0..count {
            let [name, end, length] = take_words(bytes)?;
            slots.push(Slot { name: Name::from_bits(name), end, length });
        }
        Self::of_slots(rate.try_into().ok()?, now, &slots)
    }
}

impl<Time> fmt::Debug for Cooldowns<Time> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let running = self.slots.all().iter().filter(|slot| slot.end > self.now);
        let seconds = |slot: &Slot| (slot.end - self.now) as f32 / f32::from(self.rate);
        f.debug_map().entries(running.map(|slot| (slot.name, seconds(slot)))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_at_a_time_need_no_allocation_however_many_names_take_turns() {
        let mut cooldowns = Cooldowns::default();
        for number in 0..100 {
            cooldowns.advance(TickRate::HZ_60);
            cooldowns.set(&number.to_string(), 2.0 / 60.0);
        }
        cooldowns.advance(TickRate::HZ_60);
        cooldowns.set("last", 1.0);
        assert!(matches!(cooldowns.slots, Slots::Inline(_)) && size_of::<Cooldowns>() <= 48);
    }

    #[test]
    fn the_checksum_s_bytes_hold_what_is_running_and_nothing_of_the_past() {
        let bytes = |earlier: &[&str], seconds| {
            let mut cooldowns = Cooldowns::default();
            earlier.iter().for_each(|name| cooldowns.set(name, 1.0 / 60.0));
            (0..=earlier.len()).for_each(|_| cooldowns.advance(TickRate::HZ_60));
            postcard::to_stdvec(&cooldowns.with("dash", seconds)).unwrap()
        };
        assert_eq!(bytes(&[], 0.5), bytes(&["a", "b", "c", "d"], 0.5));
        assert_ne!(bytes(&[], 0.5), bytes(&[], 0.6));
    }

    #[test]
    fn a_cooldown_that_spans_the_counter_s_rebase_keeps_its_length() {
        let mut cooldowns = Cooldowns::default();
        cooldowns.advance(TickRate::HZ_60);
        cooldowns.now = REBASE_AT - 3;
        cooldowns.set("a", 0.1);
        let states = [(); 7].map(|()| {
            cooldowns.advance(TickRate::HZ_60);
            (cooldowns.has("a"), cooldowns.ended("a"))
        });
        assert_eq!(states[..5], [(true, false); 5]);
        assert_eq!(states[5..], [(false, true), (false, false)]);
    }
}
