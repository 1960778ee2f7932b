//! Running a frame: the four per-frame phases around the ticks.

use crate::{
    Clock, CosmeticWorld, Frame, FrameTime, Game, HitStop, Phase, RealCooldowns, ResourcesView, Scenes,
    SlowMotion, game::schedule::timed, time::FINE_RATE, world::events::Stamp,
};

#[derive(Clone, Copy)]
pub(crate) enum Transition {
    Enter,
    Exit,
}

impl Game {
    pub(crate) fn advance_pace(&mut self, real_dt: f32) -> f32 {
        self.pace.advance(real_dt)
    }

    pub(crate) fn run_frame(&mut self, clock: &mut Clock, scenes: &mut Scenes, covered: bool) {
        self.schedule.sort();
        let paused = covered || !clock.is_advancing();
        let first_stamp = self.frame_stamp;
        self.count_time(clock, paused, covered);
        self.inputs.latch(&self.cosmetics, self.time);
        self.run_phase(Phase::Pre, clock, scenes);
        self.tend_timeline(paused);
        if !paused {
            for _ in 0..clock.take_ticks() {
                self.time.ticks_this_frame += u32::from(self.run_due_tick());
            }
            // With no tick to come, the last one is shown as it ended.
            let held = self.is_finished() || self.timeline.is_waiting();
            self.time.alpha = if held { 1.0_f32.next_down() } else { clock.alpha() };
        }
        for phase in [Phase::Frame, Phase::Post, Phase::Final] {
            self.run_phase(phase, clock, scenes);
        }
        if !paused {
            self.dispose();
        }
        self.read_pace_events();
        let unread_from = self.schedule.per_frame.iter().map(|system| system.last_run).min();
        self.frame_events.prune(unread_from.unwrap_or(Stamp::MAX), first_stamp);
    }

    fn count_time(&mut self, clock: &Clock, paused: bool, covered: bool) {
        let (before, dt) = (self.time, if paused { 0.0 } else { clock.dt() });
        self.time = FrameTime {
            dt: dt as f32,
            elapsed: before.elapsed + dt,
            real_dt: clock.real_dt() as f32,
            real_elapsed: before.real_elapsed + clock.real_dt(),
            frame_count: before.frame_count + 1,
            ticks_this_frame: 0,
            paused,
            covered,
            ..before
        };
        // Differences of rounded totals, so that rounding never adds up.
        let units = |rate: f64| {
            ((self.time.real_elapsed * rate).round() - (before.real_elapsed * rate).round()) as u32
        };
        self.real_timers.advance(units(1e6).into());
        for cooldowns in self.sim.world.query_mut::<&mut RealCooldowns>() {
            cooldowns.advance(units(FINE_RATE.into()));
        }
    }

    fn read_pace_events(&mut self) {
        self.frame_stamp += 1;
        self.frame_events.open_in_frame(self.pace_read_to..self.frame_stamp, false, true);
        self.pace_read_to = self.frame_stamp;
        self.frame_events.read::<SlowMotion>().for_each(|event| self.pace.slow(event));
        self.frame_events.read::<HitStop>().for_each(|event| self.pace.stop(event));
    }

    fn run_phase(&mut self, phase: Phase, clock: &mut Clock, scenes: &mut Scenes) {
        let (paused, stopwatch) = (self.time.paused, self.schedule.stopwatch);
        let mut systems = std::mem::take(&mut self.schedule.per_frame);
        for system in
            systems.iter_mut().filter(|system| system.info.phase == phase && (system.info.always || !paused))
        {
            self.frame_stamp += 1;
            let since = std::mem::replace(&mut system.last_run, self.frame_stamp);
            self.frame_events.open_in_frame(since..self.frame_stamp, paused, system.info.always);
            system.info.seconds = timed(stopwatch, || (system.run)(&mut self.frame(clock, scenes)));
        }
        self.schedule.per_frame = systems;
        self.note_origin(crate::state::snapshot::Origin::Edit);
        self.apply_requests();
    }

    pub(crate) fn transition(&mut self, transition: Transition, clock: &mut Clock, scenes: &mut Scenes) {
        let mut hooks = std::mem::take(self.transition_hooks(transition));
        self.between_frames(clock, scenes, |frame| hooks.iter_mut().for_each(|hook| hook(frame)));
        *self.transition_hooks(transition) = hooks;
        if let Transition::Exit = transition {
            self.dispose();
        }
    }

    pub(crate) fn between_frames(
        &mut self,
        clock: &mut Clock,
        scenes: &mut Scenes,
        hook: impl FnOnce(&mut Frame<'_>),
    ) {
        self.frame_stamp += 1;
        self.frame_events.open(self.frame_stamp..self.frame_stamp);
        hook(&mut self.frame(clock, scenes));
        self.apply_requests();
    }

    fn transition_hooks(&mut self, transition: Transition) -> &mut Vec<crate::game::schedule::FrameFn> {
        match transition {
            Transition::Enter => &mut self.hooks.enter,
            Transition::Exit => &mut self.hooks.exit,
        }
    }

    fn frame<'a>(&'a mut self, clock: &'a mut Clock, scenes: &'a mut Scenes) -> Frame<'a> {
        Frame {
            time: self.time(),
            world: CosmeticWorld(&mut self.sim.world),
            resources: ResourcesView(&self.sim.resources),
            cosmetics: &mut self.cosmetics,
            events: &self.frame_events,
            timers: &mut self.real_timers,
            destroyed: &self.sim.destroyed,
            inputs: &mut self.inputs,
            requests: &mut self.requests,
            timeline: &mut self.timeline,
            clock,
            scenes,
        }
    }
}
