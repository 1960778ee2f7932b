use std::any::TypeId;

use hecs::World;

use crate::{
    Census, Commands, Destroyed, Events, Input, MAX_PLAYERS, Resources, Rng, TickRate, Timers,
    time::scale::Inheritance, toolkit::Locate, world::destroy_hooks::DestroyHook,
};

/// The whole simulation, as a system of the fixed phase gets it.
///
/// The parts are separate fields, so a loop over `world` can use the others.
#[non_exhaustive]
pub struct Tick {
    /// The entities.
    pub world: World,
    /// Spawns and destroys from inside a loop.
    pub commands: Commands,
    /// The only randomness that a tick may use.
    pub rng: Rng,
    /// Values that belong to no entity.
    pub resources: Resources,
    /// Messages to other systems, and to the frame phases.
    pub events: Events,
    /// Timers on game time.
    pub timers: Timers,
    /// The entities that this tick has destroyed so far.
    pub destroyed: Destroyed,
    /// As of the start of the running system. For the engine's own crates.
    #[doc(hidden)]
    pub census: Census,
    pub(crate) number: u64,
    /// Ticks plus requests: the place in a recording.
    pub(crate) steps: u64,
    pub(crate) rate: TickRate,
    pub(crate) inputs: [Input; MAX_PLAYERS],
    pub(crate) last_inputs: [Input; MAX_PLAYERS],
    /// Each with the component that names an owner.
    pub(crate) cascades: Vec<(TypeId, Cascade)>,
    pub(crate) destroy_hooks: Vec<DestroyHook>,
    pub(crate) inheritance: Inheritance,
    pub(crate) locate: Locate,
}

/// Destroys what depended on the entities that have just gone: the next generation, or if told to, all of them.
type Cascade = Box<dyn Fn(&World, &mut Commands, bool)>;

/// Each generation costs a look at every owned entity. Past this many, it pays to index them and take the rest at once.
const SHALLOW_GENERATIONS: usize = 32;

impl Tick {
    pub(crate) fn new(rate: TickRate, seed: u64) -> Self {
        Self {
            world: World::new(),
            commands: Commands::default(),
            rng: Rng::new(seed),
            resources: Resources::default(),
            events: Events::default(),
            timers: Timers::new(Some(rate)),
            destroyed: Destroyed::default(),
            census: Census::UNKNOWN,
            number: 0,
            steps: 0,
            rate,
            inputs: Default::default(),
            last_inputs: Default::default(),
            cascades: Vec::new(),
            destroy_hooks: Vec::new(),
            inheritance: Inheritance::default(),
            locate: |_, _| None,
        }
    }

    /// Applies the queued [`commands`](Self::commands) now, and not only when the system returns.
    #[inline]
    pub fn apply_commands(&mut self) {
        self.commands.run_on(&mut self.world);
        self.world.flush();
        if !self.commands.doomed.is_empty() {
            self.bury_the_doomed();
        }
    }

    fn bury_the_doomed(&mut self) {
        let mut generation = 0;
        while !self.commands.doomed.is_empty() {
            generation += 1;
            self.commands.doomed_set.clear();
            for entity in self.commands.doomed.drain(..) {
                self.destroyed.bury(&mut self.world, entity);
            }
            let all_at_once = generation > SHALLOW_GENERATIONS;
            self.cascades
                .iter()
                .for_each(|(_, cascade)| cascade(&self.world, &mut self.commands, all_at_once));
        }
    }

    /// Destroys what has an owner that was despawned directly, or was gone from the start.
    pub(crate) fn destroy_orphans(&mut self) {
        for (link, cascade) in &self.cascades {
            if self.census.may_have_type(*link) {
                cascade(&self.world, &mut self.commands, false);
            }
        }
        self.apply_commands();
    }

    /// How many ticks came before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The game's tick rate.
    pub fn rate(&self) -> TickRate {
        self.rate
    }

    /// The seconds that a tick lasts.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.rate.dt()
    }
}
