use crate::{
    Clock, CosmeticWorld, Destroyed, Events, Inputs, Request, Resources, ResourcesView, Scenes, TickRate,
    Timeline, Timers, simulation::requests::Requests,
};

/// What a system of the pre, frame, post or final phase gets: the simulation to read, and the rest to write.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The entities.
    pub world: CosmeticWorld<'a>,
    /// The simulation's resources.
    pub resources: ResourcesView<'a>,
    /// Values outside the simulation, such as the camera and the particles.
    pub cosmetics: &'a mut Resources,
    /// Events from the ticks and from other frame systems.
    pub events: &'a Events,
    /// Timers on real time.
    pub timers: &'a mut Timers,
    /// The entities that await disposal.
    pub destroyed: &'a Destroyed,
    /// Who plays each player.
    pub inputs: &'a mut Inputs,
    /// The clock that all scenes share.
    pub clock: &'a mut Clock,
    /// Changes of scene.
    pub scenes: &'a mut Scenes,
    pub(crate) requests: &'a mut Requests,
    pub(crate) timeline: &'a mut Timeline,
    pub(crate) time: FrameTime,
}

/// Where one game stands in time, as of its latest frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameTime {
    /// The frame's seconds of game time: 0 when paused or under another scene.
    pub dt: f32,
    /// The sum of `dt`.
    pub elapsed: f64,
    /// The frame's seconds of real time.
    pub real_dt: f32,
    /// The sum of `real_dt`.
    pub real_elapsed: f64,
    /// How far time has gone from the last tick toward the next, in `0.0..1.0`.
    pub alpha: f32,
    /// The frames that this game has been through.
    pub frame_count: u64,
    /// The ticks that the game has run.
    pub tick_count: u64,
    /// The ticks that this frame has run so far.
    pub ticks_this_frame: u32,
    /// The game's tick rate.
    pub rate: TickRate,
    /// Whether only the systems marked to run always are running.
    pub paused: bool,
    /// Whether another scene lies over this one.
    pub covered: bool,
}

impl Frame<'_> {
    /// This frame's deltas, alpha and counts.
    pub fn time(&self) -> FrameTime {
        self.time
    }

    /// Asks for a change to the simulation, made when this phase ends. See [`Request`].
    ///
    /// # Panics
    /// If the game has no handler for this type.
    #[track_caller]
    pub fn request<R: Request>(&mut self, request: R) {
        self.requests.push(&request);
    }

    /// What the game is recording, playing back or keeping for a rewind.
    pub fn timeline(&self) -> &Timeline {
        self.timeline
    }

    /// Asks for a [`Game::seek`](crate::Game::seek), made when this phase ends.
    pub fn seek(&mut self, tick_count: u64) {
        self.timeline.wanted_tick = Some(tick_count);
    }
}
