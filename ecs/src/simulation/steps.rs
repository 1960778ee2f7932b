//! Running ticks, and the changes that come between them.

use super::{ROLLBACK_TICKS, Simulation, requests::EncodedRequest, schedule::timed};
use crate::{Input, MAX_PLAYERS, diagnosis::Notes, state::origins::Origin, world::events::Stamp};

/// Stamps within a tick: 0 before it, then its systems, then its destroy hooks.
pub(crate) const STAMPS_PER_TICK: Stamp = 1 << 16;

/// One of the two things that move a game on.
pub(crate) enum Step {
    Tick([Input; MAX_PLAYERS]),
    Request(EncodedRequest),
}

impl Simulation {
    /// Returns whether this game understands it.
    pub(crate) fn run_step(&mut self, step: &Step) -> bool {
        let number = self.tick.number;
        self.tick.census.follow(&self.tick.world);
        let may_be_undone = self.rollback_tick.get().is_some_and(|tick| number < tick + ROLLBACK_TICKS);
        if may_be_undone {
            self.looks.copy(&mut self.tick.world, &self.tick.census);
        }
        let understood = match step {
            Step::Tick(inputs) => {
                self.run_tick(*inputs);
                true
            }
            Step::Request(request) => {
                self.between_ticks(Origin::Request, |sim| sim.requests.apply(&mut sim.tick, request))
            }
        };
        self.tick.steps += 1;
        if may_be_undone {
            self.looks.note_changes(&mut self.tick.world, number);
        }
        if self.tick.number > number && self.trace.is_some() {
            let state = self.traced_state();
            self.trace.get_or_insert_default().push(state);
        }
        understood
    }

    fn run_tick(&mut self, inputs: [Input; MAX_PLAYERS]) {
        let tick = &mut self.tick;
        tick.last_inputs = std::mem::replace(&mut tick.inputs, inputs);
        tick.destroyed.begin_step(tick.steps);
        tick.timers.advance(1);

        let first_stamp = tick.number * STAMPS_PER_TICK;
        let last_stamp = first_stamp + STAMPS_PER_TICK - 1;
        Notes::drop_pending();
        let stopwatch = self.systems.stopwatch;
        for (system, stamp) in self.systems.in_order().iter_mut().zip(first_stamp + 1..) {
            debug_assert!(stamp < last_stamp, "a tick has stamps for only so many systems");
            if system.info.needs.is_some_and(|component| !tick.census.has(component)) {
                continue;
            }
            // A system reads what was sent since its own turn in the tick before.
            tick.events.open(stamp.saturating_sub(STAMPS_PER_TICK)..stamp);
            system.info.seconds = timed(stopwatch, || {
                (system.run)(tick);
                tick.apply_commands();
            });
            tick.census.follow(&tick.world);
            self.origins.note(&mut tick.world, &self.registry, Origin::System(system.info.name));
            self.notes.collect(system.info.name);
        }

        tick.events.open(last_stamp..last_stamp);
        tick.destroy_orphans();
        self.run_destroy_hooks();
        match self.rollback_tick.get() {
            Some(_) => self.outbox.collect_once(&mut self.tick.events, self.tick.number, &self.registry),
            None => self.outbox.collect(&mut self.tick.events),
        }
        self.tick.events.prune(first_stamp, first_stamp);
        self.tick.number += 1;
    }

    /// Makes a change with all that follows one in a tick: commands, destroy hooks and events.
    pub(crate) fn between_ticks<T>(&mut self, origin: Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let stamp = self.tick.number * STAMPS_PER_TICK;
        self.tick.events.open(stamp..stamp);
        self.tick.destroyed.begin_step(self.tick.steps);
        let result = change(self);
        self.tick.apply_commands();
        self.note_origin(origin);
        self.run_destroy_hooks();
        self.outbox.collect(&mut self.tick.events);
        result
    }

    pub(crate) fn note_origin(&mut self, origin: Origin) {
        self.tick.census.follow(&self.tick.world);
        self.origins.note(&mut self.tick.world, &self.registry, origin);
    }

    fn run_destroy_hooks(&mut self) {
        self.tick.run_destroy_hooks();
        self.tick.destroyed.show_all();
        self.note_origin(Origin::DestroyHook);
    }
}
