use std::{any::TypeId, cell::Cell, collections::VecDeque};

use super::{Checksum, Registry, checksum::hash_of};
use crate::{Events, world::events::AnyQueue};

const REMEMBERED_TICKS: u64 = 256;

/// Which events recent ticks have handed to the frame phases, so that a tick run again hands over only new ones.
#[derive(Default)]
pub(crate) struct Deliveries {
    /// Nothing can be rolled back, and so nothing is kept, until there is a snapshot.
    keeping: Cell<bool>,
    /// In order of tick.
    delivered: VecDeque<Delivery>,
}

struct Delivery {
    tick: u64,
    event_type: TypeId,
    contents: Vec<Option<Checksum>>,
}

impl Deliveries {
    pub(super) fn start(&self) {
        self.keeping.set(true);
    }

    pub(crate) fn forget(&mut self) {
        self.delivered.clear();
    }

    pub(crate) fn forward(&mut self, tick: u64, queue: &mut dyn AnyQueue, registry: &Registry, to: &Events) {
        let (event_type, fresh) = (queue.event_type().0, queue.fresh());
        if !self.keeping.get() || fresh.is_empty() {
            return queue.forward(to, &mut |_| true);
        }
        let entry = registry.get(event_type);
        let content = |index| entry.and_then(|entry| hash_of(entry, entry.kind.in_queue(queue, index)?));
        let mut new: Vec<_> = fresh.map(|index| (index, content(index))).collect();
        let delivered = self.contents(tick, event_type);
        // An equal event is the same one. Each old one left over then stands for a new one that came out a
        // little differently, such as a spark a pixel aside.
        let mut changed = 0;
        for old in &*delivered {
            match new.iter().position(|(_, content)| content == old) {
                Some(same) => drop(new.remove(same)),
                None => changed += 1,
            }
        }
        new.drain(..new.len().min(changed));
        delivered.extend(new.iter().map(|(_, content)| *content));
        queue.forward(to, &mut |index| new.binary_search_by_key(&index, |(index, _)| *index).is_ok());
    }

    fn contents(&mut self, tick: u64, event_type: TypeId) -> &mut Vec<Option<Checksum>> {
        while self.delivered.pop_front_if(|oldest| oldest.tick + REMEMBERED_TICKS < tick).is_some() {}
        let first = self.delivered.partition_point(|delivery| delivery.tick < tick);
        let mut same_tick = self.delivered.range(first..).take_while(|delivery| delivery.tick == tick);
        let found = same_tick.position(|delivery| delivery.event_type == event_type);
        if found.is_none() {
            self.delivered.insert(first, Delivery { tick, event_type, contents: Vec::new() });
        }
        &mut self.delivered[first + found.unwrap_or(0)].contents
    }
}
