//! Telling a sound that a rollback has only moved from a new one.
//!
//! The engine withholds an event that a tick sends again just as it did before. But a corrected input usually moves a
//! jump by a tick or two, or a hit by a pixel. So the sounds of undone ticks are kept, and each stands in for one
//! later sound of its name that comes at about the same time.

use std::collections::BTreeMap;

use quadrille_ecs::{Name, Tick, TickRate};
use rustc_hash::FxHashMap;

use crate::PlaySound;

/// How far a sound can move and still be the same one: a little more than netplay predicts.
const SAME_WITHIN_SECONDS: f32 = 0.15;
const REMEMBERED_TICKS: u64 = 256;

/// How many sounds there were, by tick and name.
type Counts = BTreeMap<(u64, Name), u32>;

#[derive(Default)]
pub(crate) struct Repeats {
    next_tick: u64,
    heard: Counts,
    undone: Counts,
    /// Played by the latest frame, though no tick has shown them yet. The next one shows those of destroy hooks.
    unclaimed: Vec<Name>,
    /// What the ticks since the latest frame have sent.
    verdicts: FxHashMap<Name, Verdicts>,
}

#[derive(Default)]
struct Verdicts {
    new: u32,
    any_repeated: bool,
}

impl Repeats {
    /// Runs late in every tick, whether it is new or run again.
    pub(crate) fn watch(&mut self, tick: &Tick) {
        let now = tick.number();
        if now < self.next_tick {
            self.undo_from(now);
        }
        self.unclaimed.clear();
        self.next_tick = now + 1;
        for sound in tick.events.read::<PlaySound>() {
            let is_repeat = self.take_undone(sound.name, now, tick.rate());
            let verdicts = self.verdicts.entry(sound.name).or_default();
            verdicts.any_repeated |= is_repeat;
            verdicts.new = verdicts.new.saturating_add(u32::from(!is_repeat));
            *self.heard.entry((now, sound.name)).or_default() += 1;
        }
        for counts in [&mut self.heard, &mut self.undone] {
            while counts.first_key_value().is_some_and(|((then, _), _)| then + REMEMBERED_TICKS < now) {
                counts.pop_first();
            }
        }
    }

    /// Removes the repeats from the sounds that have reached a frame.
    pub(crate) fn filter(&mut self, sounds: &mut Vec<PlaySound>, rate: TickRate) {
        // Where only some of a name are new, they are the latest.
        sounds.reverse();
        sounds.retain(|sound| sound.is_menu || self.admit(sound.name, rate));
        sounds.reverse();
        self.verdicts.clear();
    }

    /// After a seek, what happens next is new.
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }

    fn admit(&mut self, name: Name, rate: TickRate) -> bool {
        match self.verdicts.get_mut(&name) {
            Some(verdicts) if verdicts.new > 0 => {
                verdicts.new -= 1;
                true
            }
            Some(verdicts) if verdicts.any_repeated => false,
            _ => {
                // In a pause no tick comes to clear the list.
                if !self.unclaimed.contains(&name) {
                    self.unclaimed.push(name);
                }
                !self.take_undone(name, self.next_tick, rate)
            }
        }
    }

    fn undo_from(&mut self, first_tick: u64) {
        let undone = self.heard.extract_if(.., |(tick, _), _| *tick >= first_tick);
        let unclaimed = self.unclaimed.iter().map(|name| ((self.next_tick, *name), 1));
        for (key, count) in undone.chain(unclaimed) {
            *self.undone.entry(key).or_default() += count;
        }
    }

    /// Uses up the undone sound of this name that is nearest in time, if one is near enough.
    fn take_undone(&mut self, name: Name, now: u64, rate: TickRate) -> bool {
        if self.undone.is_empty() {
            return false;
        }
        let reach = u64::from(rate.ticks(SAME_WITHIN_SECONDS));
        let candidates = (0..=reach).flat_map(|gap| [now.saturating_sub(gap), now + gap]);
        for key in candidates.map(|tick| (tick, name)) {
            if let Some(count) = self.undone.get_mut(&key) {
                *count -= 1;
                if *count == 0 {
                    self.undone.remove(&key);
                }
                return true;
            }
        }
        false
    }
}
