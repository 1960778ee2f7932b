//! A game: its simulation, its timeline, and the frame phases around them.

mod builder;
mod diagnosis;
pub(crate) mod frame;
mod history;
mod per_frame;
pub(crate) mod runner;
mod saves;
pub(crate) mod scenes;
mod state;
mod systems;

use std::any::type_name;

pub use builder::{GameBuilder, Plugin};
use hecs::{DynamicBundle, Entity};
pub(crate) use per_frame::Transition;

use self::per_frame::{FrameSystems, Presentation};
use crate::{
    Destroyed, FrameTime, Input, Inputs, Request, Resources, ResourcesView, Tick, TickRate, Timeline, Timers,
    WorldView, simulation::Simulation, state::origins::Origin,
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
    pub(crate) sim: Simulation,
    pub(crate) timeline: Timeline,
    pub(crate) presentation: Presentation,
    frame_systems: FrameSystems,
    diagnosis: diagnosis::Diagnosis,
    level_number: fn(ResourcesView<'_>) -> usize,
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
        self.timeline.off_the_record(&mut self.sim, |sim| {
            let entity = sim.tick.world.spawn(components);
            sim.note_origin(Origin::Spawn(type_name::<B>()));
            entity
        })
    }

    /// Adds a resource to the simulation while setting up.
    pub fn insert_resource<T: 'static>(&mut self, value: T) -> &mut Self {
        self.timeline.off_the_record(&mut self.sim, |sim| sim.tick.resources.insert(value));
        self
    }

    /// Changes the simulation directly, while setting up or in a test. A recording cannot hold it, and ends: in
    /// play, use a [`Request`].
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Tick) -> T) -> T {
        self.timeline
            .off_the_record(&mut self.sim, |sim| sim.between_ticks(Origin::Edit, |sim| change(&mut sim.tick)))
    }

    /// Applies a [`Request`] now. In netplay or in a replay it is [dropped](crate::RequestDropped).
    ///
    /// # Panics
    /// If the game has no handler for this type.
    #[track_caller]
    pub fn request<R: Request>(&mut self, request: R) {
        self.sim.requests.push(&request);
        self.apply_requests();
    }

    /// Runs one tick with no frame around it, for tests and servers. A [`Runner`](crate::Runner) runs whole frames.
    pub fn tick(&mut self) {
        self.sim.forget_frame();
        self.run_due_tick();
        self.announce_mistakes();
    }

    /// Runs one [`tick`](Self::tick) with these inputs for the first players and none for the rest, whatever their sources.
    /// It is recorded like any other. A replay that is being played keeps its own inputs.
    ///
    /// ```
    /// # use quadrille_ecs::*;
    /// let mut game = Game::new(());
    /// let hero = game.spawn((Controller::player(0),));
    /// game.step(&[Input::default().with(Button::Jump, true)]);
    /// assert!(game.world().get::<&Controller>(hero).unwrap().pressed(Button::Jump));
    /// ```
    pub fn step(&mut self, inputs: &[Input]) {
        let given = std::array::from_fn(|player| inputs.get(player).copied().unwrap_or_default());
        self.presentation.inputs.given = Some(given);
        self.tick();
        self.presentation.inputs.given = None;
    }

    /// Returns whether there was one to run.
    pub(crate) fn run_due_tick(&mut self) -> bool {
        self.timeline.run_due_tick(&mut self.sim, &mut self.presentation.inputs)
    }

    /// Disposes of the destroyed now, as the end of a frame does.
    pub fn dispose(&mut self) {
        self.sim.dispose();
    }

    /// Says which level data the game was built from, so that a replay or a snapshot of another is refused.
    pub fn set_level_fingerprint(&mut self, fingerprint: u64) {
        self.sim.identity.level_fingerprint = fingerprint;
    }

    /// Lets the levels crate tell the solver, which does not know it, which level is being played.
    #[doc(hidden)]
    pub fn number_levels_with(&mut self, level_number: fn(ResourcesView<'_>) -> usize) {
        self.level_number = level_number;
    }

    #[doc(hidden)]
    pub fn level_number(&self) -> usize {
        (self.level_number)(self.resources())
    }

    /// The name that its replays carry.
    pub fn id(&self) -> &str {
        &self.sim.identity.id
    }

    /// The seed that it began with.
    pub fn seed(&self) -> u64 {
        self.sim.identity.seed
    }

    /// Its ticks a second.
    pub fn rate(&self) -> TickRate {
        self.sim.tick.rate
    }

    /// How many ticks have run.
    pub fn tick_count(&self) -> u64 {
        self.sim.tick.number
    }

    /// The deltas and alpha of its latest frame.
    pub fn time(&self) -> FrameTime {
        FrameTime { tick_count: self.sim.tick.number, ..self.presentation.time }
    }

    /// The entities.
    pub fn world(&self) -> WorldView<'_> {
        WorldView(&self.sim.tick.world)
    }

    /// The simulation's resources.
    pub fn resources(&self) -> ResourcesView<'_> {
        ResourcesView(&self.sim.tick.resources)
    }

    /// The entities that await disposal.
    pub fn destroyed(&self) -> &Destroyed {
        &self.sim.tick.destroyed
    }

    /// Values outside the simulation, such as the camera. Ticks cannot reach them and snapshots leave them be.
    pub fn cosmetics(&self) -> &Resources {
        &self.presentation.cosmetics
    }

    /// Adds a value to the [`cosmetics`](Self::cosmetics), in place of any other of its type.
    pub fn insert_cosmetic<T: 'static>(&mut self, value: T) -> &mut Self {
        self.presentation.cosmetics.insert(value);
        self
    }

    /// Who plays each player.
    pub fn inputs(&mut self) -> &mut Inputs {
        &mut self.presentation.inputs
    }

    /// The timers on real time.
    pub fn real_timers(&mut self) -> &mut Timers {
        &mut self.presentation.real_timers
    }
}
