//! Events on their way from the ticks to the frame phases.

use std::{any::TypeId, collections::BTreeMap};

use rustc_hash::FxHashMap;

use super::ROLLBACK_TICKS;
use crate::{Checksum, Events, state::registry::Registry, world::events::Stamp};

/// The event that tells the frame phases of a [seek](crate::Game::seek) or a [restore](crate::Game::restore), so that
/// they can drop what belongs to the moment that was left: trails, messages, sounds. A rollback sends none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimeJumped {
    /// How many ticks had run before the jump.
    pub from: u64,
    /// How many have now.
    pub to: u64,
}

#[derive(Default)]
pub(crate) struct Outbox {
    /// What the frame phases read.
    pub(crate) events: Events,
    /// Counts the turns of frame systems and of whatever sends to them.
    stamp: Stamp,
    /// Whether ticks are being run only to reach another, so that nobody is to hear of them.
    pub(crate) is_muted: bool,
    /// The fingerprints of the events that recent ticks have handed over, by tick and type.
    delivered: BTreeMap<(u64, TypeId), Vec<Option<Checksum>>>,
}

impl Outbox {
    pub(crate) fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Starts the turn of a frame system, which reads what was sent since its last and moves that mark on.
    pub(crate) fn open_to_read(&mut self, last_run: &mut Stamp, paused: bool, reads_paused: bool) {
        self.stamp += 1;
        self.events.open_in_frame(*last_run..self.stamp, paused, reads_paused);
        *last_run = self.stamp;
    }

    /// Starts the turn of something that reads nothing.
    pub(crate) fn open_to_send(&mut self) -> &Events {
        self.stamp += 1;
        self.events.open(self.stamp..self.stamp);
        &self.events
    }

    pub(super) fn clear(&mut self) {
        self.events.prune(Stamp::MAX, Stamp::MAX);
    }

    /// Makes every event new, whichever tick sends it.
    pub(crate) fn forget_delivered(&mut self) {
        self.delivered.clear();
    }

    /// Takes over what has been sent since the last call.
    pub(super) fn collect(&mut self, from: &mut Events) {
        self.open_to_send();
        for queue in from.queues.get_mut() {
            queue.forward(&self.events, &mut |_| !self.is_muted);
        }
    }

    /// Like [`collect`](Self::collect), but leaves out each event for which an earlier run of this tick gave an equal one.
    pub(super) fn collect_once(&mut self, from: &mut Events, tick: u64, registry: &Registry) {
        if self.is_muted {
            return self.collect(from);
        }
        self.open_to_send();
        while self.delivered.first_key_value().is_some_and(|((oldest, _), _)| oldest + ROLLBACK_TICKS < tick)
        {
            self.delivered.pop_first();
        }
        for queue in from.queues.get_mut() {
            let fresh = queue.fresh();
            if fresh.is_empty() {
                continue;
            }
            let event_type = queue.event_type().0;
            let entry = registry.get(event_type);
            let delivered = self.delivered.entry((tick, event_type)).or_default();
            let mut unmatched = FxHashMap::<_, u32>::default();
            for fingerprint in delivered.iter() {
                *unmatched.entry(*fingerprint).or_default() += 1;
            }
            let mut is_new = Vec::with_capacity(fresh.len());
            for index in fresh.clone() {
                let fingerprint =
                    entry.and_then(|entry| entry.fingerprint(entry.kind.in_queue(&**queue, index)?));
                let equals = unmatched.get_mut(&fingerprint).filter(|count| **count > 0);
                is_new.push(equals.is_none());
                match equals {
                    Some(count) => *count -= 1,
                    None => delivered.push(fingerprint),
                }
            }
            queue.forward(&self.events, &mut |index| is_new[index - fresh.start]);
        }
    }
}
