//! Running ticks, and the changes that come between them.

use crate::{
    Game, Input, MAX_PLAYERS, game::requests::EncodedRequest, game::schedule::timed, history::replay::Step,
    state::snapshot::Origin, world::events::Stamp,
};

/// Stamps within a tick: 0 before it, then its systems, then its destroy hooks.
const STAMPS_PER_TICK: Stamp = 1 << 16;
/// Hooks that keep spawning and destroying are cut off here, as they would never end.
const MAX_DESTROY_ROUNDS: usize = 1 << 20;

impl Game {
    /// Runs one tick with no frame around it, for tests and servers. A [`Runner`](crate::Runner) runs whole frames.
    pub fn tick(&mut self) {
        self.forget_frame();
        self.run_due_tick();
    }

    /// Disposes of the destroyed now, as the end of a frame does.
    pub fn dispose(&mut self) {
        let hooks = &mut self.hooks.dispose;
        self.sim
            .destroyed
            .dispose(|entity, components| hooks.iter_mut().for_each(|hook| hook(entity, components)));
    }

    /// Drops what ticks have left for frame phases that are not going to run.
    pub(crate) fn forget_frame(&mut self) {
        self.dispose();
        self.frame_events.prune(Stamp::MAX, Stamp::MAX);
    }

    pub(crate) fn simulate(&mut self, inputs: [Input; MAX_PLAYERS]) {
        self.schedule.sort();
        let sim = &mut self.sim;
        sim.last_inputs = std::mem::replace(&mut sim.inputs, inputs);
        sim.destroyed.hide_earlier();
        sim.timers.advance(1);
        let first_stamp = sim.number * STAMPS_PER_TICK;
        for (system, stamp) in self.schedule.fixed.iter_mut().zip(first_stamp + 1..) {
            sim.events.open(stamp.saturating_sub(STAMPS_PER_TICK)..stamp);
            system.info.seconds = timed(self.schedule.stopwatch, || {
                (system.run)(sim);
                sim.apply_commands();
            });
            self.origins.resize(sim.world.archetypes().len(), Origin::System(system.info.name));
        }
        let last_stamp = first_stamp + STAMPS_PER_TICK - 1;
        sim.events.open(last_stamp..last_stamp);
        sim.destroy_orphans();
        self.run_destroy_hooks();
        self.forward_events(true);
        self.sim.events.prune(first_stamp, first_stamp);
        self.sim.number += 1;
        self.sim.steps += 1;
    }

    /// Does what a frame phase has asked for.
    pub(crate) fn apply_requests(&mut self) {
        for request in std::mem::take(&mut self.requests.queued) {
            if self.timeline.driver().is_none() {
                self.take_new_step(&Step::Request(request));
            }
        }
        if let Some(tick_count) = self.timeline.wanted_tick.take() {
            self.seek(tick_count);
        }
    }

    /// Returns whether this game understands it.
    pub(crate) fn apply_request(&mut self, request: &EncodedRequest) -> bool {
        self.sim.steps += 1;
        self.between_ticks(Origin::Request, |game| game.requests.apply(&mut game.sim, request))
    }

    pub(super) fn between_ticks<T>(&mut self, origin: Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let stamp = self.sim.number * STAMPS_PER_TICK;
        self.sim.events.open(stamp..stamp);
        self.sim.destroyed.hide_earlier();
        let result = change(self);
        self.sim.apply_commands();
        self.note_origin(origin);
        self.run_destroy_hooks();
        self.forward_events(false);
        result
    }

    fn run_destroy_hooks(&mut self) {
        let (sim, mut done) = (&mut self.sim, 0);
        for round in 0.. {
            let dead = sim.destroyed.len();
            if done == dead || self.hooks.destroy.is_empty() {
                break;
            }
            assert!(
                round < MAX_DESTROY_ROUNDS,
                "destroy hooks keep spawning and destroying entities without end"
            );
            for index in done..dead {
                let Some(entity) = sim.destroyed.nth(index) else { break };
                self.hooks.destroy.iter_mut().for_each(|hook| hook(sim, entity));
            }
            done = dead;
            sim.apply_commands();
        }
        sim.destroyed.show_all();
        self.note_origin(Origin::DestroyHook);
    }

    fn forward_events(&mut self, from_tick: bool) {
        self.frame_stamp += 1;
        self.frame_events.open(self.frame_stamp..self.frame_stamp);
        for queue in self.sim.events.queues.get_mut() {
            match from_tick {
                _ if self.timeline.seeking => queue.forward(&self.frame_events, &mut |_| false),
                true => {
                    self.deliveries.forward(self.sim.number, &mut **queue, &self.registry, &self.frame_events)
                }
                false => queue.forward(&self.frame_events, &mut |_| true),
            }
        }
    }
}
