//! Running a frame: the four per-frame phases around the ticks.

use std::ops::RangeInclusive;

use crate::{
    Clock, CosmeticWorld, Events, Frame, FrameTime, Game, HitStop, Inputs, Phase, RealCooldowns, Resources,
    ResourcesView, Scenes, SlowMotion, TickRate, Timeline, Timers,
    simulation::{
        Simulation,
        schedule::{Schedule, timed},
    },
    state::origins::Origin,
    time::{FINE_RATE, Pace},
    world::events::Stamp,
};

const MICROS_PER_SECOND: f64 = 1e6;

pub(super) type FrameFn = Box<dyn FnMut(&mut Frame<'_>)>;

#[derive(Clone, Copy)]
pub(crate) enum Transition {
    Enter,
    Exit,
}

/// All that gets a [`Frame`].
#[derive(Default)]
pub(super) struct FrameSystems {
    pub(super) schedule: Schedule<FrameFn>,
    pub(super) on_enter: Vec<FrameFn>,
    pub(super) on_exit: Vec<FrameFn>,
}

/// What lies outside the simulation, and follows frames rather than ticks.
pub(crate) struct Presentation {
    pub(super) cosmetics: Resources,
    pub(crate) inputs: Inputs,
    pub(super) real_timers: Timers,
    pub(super) time: FrameTime,
    pace: Pace,
    /// When slow motion and hit-stop were last looked for among the events.
    pace_read_to: Stamp,
}

impl Presentation {
    pub(super) fn new(rate: TickRate) -> Self {
        Self {
            cosmetics: Resources::default(),
            inputs: Inputs::default(),
            real_timers: Timers::new(None),
            time: FrameTime { rate, ..FrameTime::default() },
            pace: Pace::default(),
            pace_read_to: 0,
        }
    }

    fn frame<'a>(
        &'a mut self,
        sim: &'a mut Simulation,
        timeline: &'a mut Timeline,
        clock: &'a mut Clock,
        scenes: &'a mut Scenes,
    ) -> Frame<'a> {
        Frame {
            time: FrameTime { tick_count: sim.tick.number, ..self.time },
            world: CosmeticWorld(&mut sim.tick.world),
            resources: ResourcesView(&sim.tick.resources),
            destroyed: &sim.tick.destroyed,
            events: &sim.outbox.events,
            requests: &mut sim.requests,
            cosmetics: &mut self.cosmetics,
            timers: &mut self.real_timers,
            inputs: &mut self.inputs,
            timeline,
            clock,
            scenes,
        }
    }
}

impl Game {
    pub(crate) fn advance_pace(&mut self, real_dt: f32) -> f32 {
        self.presentation.pace.advance(real_dt)
    }

    pub(crate) fn run_frame(&mut self, clock: &mut Clock, scenes: &mut Scenes, covered: bool) {
        let paused = covered || !clock.is_advancing();
        let first_stamp = self.sim.outbox.stamp();
        self.timeline.keep_keyframe(&self.sim);
        self.count_time(clock, paused, covered);
        self.presentation.inputs.latch(&self.presentation.cosmetics, self.presentation.time);
        self.run_phase(Phase::Pre, clock, scenes);
        self.timeline.tend(paused);
        if !paused {
            self.run_ticks(clock);
        }
        for phase in [Phase::Frame, Phase::Post, Phase::Final] {
            self.run_phase(phase, clock, scenes);
        }
        if !paused {
            self.dispose();
        }
        self.announce_mistakes();
        self.read_pace_events();
        let unread_from = self.frame_systems.schedule.in_order().iter().map(|system| system.last_run).min();
        self.sim.outbox.events.prune(unread_from.unwrap_or(Stamp::MAX), first_stamp);
    }

    fn run_ticks(&mut self, clock: &mut Clock) {
        for _ in 0..clock.take_ticks() {
            let has_run = self.run_due_tick();
            self.presentation.time.ticks_this_frame += u32::from(has_run);
        }
        // With no tick to come, the last one is shown as it ended.
        let is_held = self.is_finished() || self.timeline.is_waiting();
        self.presentation.time.alpha = if is_held { 1.0_f32.next_down() } else { clock.alpha() };
    }

    fn count_time(&mut self, clock: &Clock, paused: bool, covered: bool) {
        let before = self.presentation.time;
        let dt = if paused { 0.0 } else { clock.dt() };
        let now = FrameTime {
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
        self.presentation.time = now;
        // Differences of rounded totals, so that rounding never adds up.
        let units =
            |rate: f64| ((now.real_elapsed * rate).round() - (before.real_elapsed * rate).round()) as u32;
        self.presentation.real_timers.advance(units(MICROS_PER_SECOND).into());
        for cooldowns in self.sim.tick.world.query_mut::<&mut RealCooldowns>() {
            cooldowns.advance(units(FINE_RATE.into()));
        }
    }

    fn read_pace_events(&mut self) {
        let Presentation { pace, pace_read_to, .. } = &mut self.presentation;
        let outbox = &mut self.sim.outbox;
        outbox.open_to_read(pace_read_to, false, true);
        outbox.events.read::<SlowMotion>().for_each(|event| pace.slow(event));
        outbox.events.read::<HitStop>().for_each(|event| pace.stop(event));
    }

    fn run_phase(&mut self, phase: Phase, clock: &mut Clock, scenes: &mut Scenes) {
        let paused = self.presentation.time.paused;
        let stopwatch = self.frame_systems.schedule.stopwatch;
        for system in self.frame_systems.schedule.in_order() {
            if system.info.phase != phase || (paused && !system.info.always) {
                continue;
            }
            self.sim.outbox.open_to_read(&mut system.last_run, paused, system.info.always);
            let mut frame = self.presentation.frame(&mut self.sim, &mut self.timeline, clock, scenes);
            system.info.seconds = timed(stopwatch, || (system.run)(&mut frame));
        }
        self.sim.note_origin(Origin::Edit);
        self.apply_requests();
    }

    /// Runs the systems that follow a seek, for the length of a tick.
    pub(super) fn run_phases_in_seek(&mut self, phases: RangeInclusive<Phase>) {
        let dt = self.rate().dt();
        let unheard = Events::default();
        let mut clock = Clock::default();
        let mut scenes = Scenes::default();
        for system in self.frame_systems.schedule.in_order() {
            if system.info.in_seeks && phases.contains(&system.info.phase) {
                let mut frame =
                    self.presentation.frame(&mut self.sim, &mut self.timeline, &mut clock, &mut scenes);
                frame.events = &unheard;
                frame.time = FrameTime { dt, real_dt: dt, paused: false, ..frame.time };
                (system.run)(&mut frame);
            }
        }
    }

    pub(crate) fn transition(&mut self, transition: Transition, clock: &mut Clock, scenes: &mut Scenes) {
        let hooks = match transition {
            Transition::Enter => &mut self.frame_systems.on_enter,
            Transition::Exit => &mut self.frame_systems.on_exit,
        };
        self.sim.outbox.open_to_send();
        let mut frame = self.presentation.frame(&mut self.sim, &mut self.timeline, clock, scenes);
        hooks.iter_mut().for_each(|hook| hook(&mut frame));
        self.apply_requests();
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
        self.sim.outbox.open_to_send();
        hook(&mut self.presentation.frame(&mut self.sim, &mut self.timeline, clock, scenes));
        self.apply_requests();
    }

    /// Does what a frame phase has asked for.
    pub(super) fn apply_requests(&mut self) {
        for request in std::mem::take(&mut self.sim.requests.queued) {
            self.timeline.request(&mut self.sim, request);
        }
        if let Some(tick_count) = self.timeline.wanted_tick.take() {
            self.seek(tick_count);
        }
    }
}
