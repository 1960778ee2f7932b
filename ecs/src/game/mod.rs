//! A game: its simulation, its systems, and what lies outside the simulation.

mod builder;
mod fixed;
pub(crate) mod frame;
mod per_frame;
pub(crate) mod requests;
pub(crate) mod runner;
pub(crate) mod scenes;
pub(crate) mod schedule;
mod systems;

use std::any::type_name;

pub use builder::{GameBuilder, Plugin};
use hecs::{DynamicBundle, Entity};
pub(crate) use per_frame::Transition;

use crate::{
    Destroyed, Events, FrameTime, Inputs, Request, Resources, ResourcesView, Tick, TickRate, Timeline,
    Timers, WorldView,
    game::requests::Requests,
    game::schedule::Schedule,
    state::snapshot::{Deliveries, Origin, Registry},
    time::Pace,
    world::events::Stamp,
};

/// A simulation and the systems that run it. The same value serves a window, a test and a benchmark.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let counter = game.spawn((0_u32,));
/// game.on_fixed(|tick| tick.world.query_mut::<&mut u32>().into_iter().for_each(|count| *count += 1));
/// game.tick();
/// assert_eq!(*game.world().get::<&u32>(counter).unwrap(), 1);
/// ```
pub struct Game {
    pub(crate) id: String,
    pub(crate) seed: u64,
    pub(crate) level_fingerprint: u64,
    pub(crate) sim: Tick,
    pub(crate) registry: Registry,
    /// What first made each archetype, so that an unregistered component can be found.
    pub(crate) origins: Vec<Origin>,
    pub(crate) deliveries: Deliveries,
    pub(crate) requests: Requests,
    pub(crate) inputs: Inputs,
    schedule: Schedule,
    hooks: systems::Hooks,
    cosmetics: Resources,
    frame_events: Events,
    frame_stamp: Stamp,
    real_timers: Timers,
    pace: Pace,
    pace_read_to: Stamp,
    pub(crate) time: FrameTime,
    pub(crate) last_tick: Option<u64>,
    pub(crate) timeline: Timeline,
}

impl Game {
    /// A game at 60 ticks a second with seed 0, set up by a plugin such as a level. `()` adds nothing.
    pub fn new(plugin: impl Plugin) -> Self {
        Self::builder().build(plugin)
    }

    /// Starts a game with another rate, seed or id.
    pub fn builder() -> GameBuilder {
        GameBuilder::default()
    }

    /// Installs another plugin.
    pub fn add(&mut self, plugin: impl Plugin) -> &mut Self {
        plugin.install(self);
        self
    }

    /// Spawns an entity while setting up.
    pub fn spawn<B: DynamicBundle>(&mut self, components: B) -> Entity {
        let entity = self.off_the_record(|game| game.sim.world.spawn(components));
        self.note_origin(Origin::Spawn(type_name::<B>()));
        entity
    }

    /// Adds a resource to the simulation while setting up.
    pub fn insert_resource<T: 'static>(&mut self, value: T) -> &mut Self {
        self.off_the_record(|game| game.sim.resources.insert(value));
        self
    }

    /// Changes the simulation directly, while setting up or in a test. A recording cannot hold it, and ends: in
    /// play, use a [`Request`].
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Tick) -> T) -> T {
        self.off_the_record(|game| game.between_ticks(Origin::Edit, |game| change(&mut game.sim)))
    }

    /// Applies a [`Request`] now, unless the game is playing a replay or is in netplay.
    ///
    /// # Panics
    /// If the game has no handler for this type.
    #[track_caller]
    pub fn request<R: Request>(&mut self, request: R) {
        self.requests.push(&request);
        self.apply_requests();
    }

    /// Runs no more ticks once this many have run, even in the middle of a frame.
    pub fn stop_after(&mut self, ticks: u64) {
        self.last_tick = Some(ticks);
    }

    /// Says which level data the game was built from, so that a replay of another is refused.
    pub fn set_level_fingerprint(&mut self, fingerprint: u64) {
        self.level_fingerprint = fingerprint;
    }

    /// The name that its replays carry.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The seed that it began with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its ticks a second.
    pub fn rate(&self) -> TickRate {
        self.sim.rate
    }

    /// How many ticks have run.
    pub fn tick_count(&self) -> u64 {
        self.sim.number
    }

    /// The deltas and alpha of its latest frame.
    pub fn time(&self) -> FrameTime {
        FrameTime { tick_count: self.sim.number, ..self.time }
    }

    /// The entities.
    pub fn world(&self) -> WorldView<'_> {
        WorldView(&self.sim.world)
    }

    /// The simulation's resources.
    pub fn resources(&self) -> ResourcesView<'_> {
        ResourcesView(&self.sim.resources)
    }

    /// The entities that await disposal.
    pub fn destroyed(&self) -> &Destroyed {
        &self.sim.destroyed
    }

    /// Values outside the simulation, such as the camera. Ticks cannot reach them and snapshots leave them be.
    pub fn cosmetics(&self) -> &Resources {
        &self.cosmetics
    }

    /// Adds a value to the [`cosmetics`](Self::cosmetics), in place of any other of its type.
    pub fn insert_cosmetic<T: 'static>(&mut self, value: T) -> &mut Self {
        self.cosmetics.insert(value);
        self
    }

    /// Who plays each player.
    pub fn inputs(&mut self) -> &mut Inputs {
        &mut self.inputs
    }

    /// The timers on real time.
    pub fn real_timers(&mut self) -> &mut Timers {
        &mut self.real_timers
    }

    pub(crate) fn note_origin(&mut self, origin: Origin) {
        self.origins.resize(self.sim.world.archetypes().len(), origin);
    }
}
