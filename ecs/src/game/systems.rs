//! Adding systems and hooks.

use std::any::{TypeId, type_name_of_val};

use hecs::{Component, Entity, EntityRef};

use crate::{Frame, Game, Phase, Request, SystemInfo, SystemOptions, Tick};

impl Game {
    /// Adds a system that runs once a frame, before the ticks.
    pub fn on_pre(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.add_frame_system(Phase::Pre, system)
    }

    /// Adds a system that runs in every tick, by default before bodies move.
    ///
    /// Keep what it remembers in components and resources: snapshots cannot see inside a closure.
    pub fn on_fixed(&mut self, system: impl FnMut(&mut Tick) + 'static) -> SystemOptions<'_> {
        self.sim.systems.add(Phase::Fixed, type_name_of_val(&system), Box::new(system))
    }

    /// Like [`on_fixed`](Self::on_fixed), but just before the system with this [name](Self::systems), such as
    /// `"move_bodies"`, and in its stage.
    ///
    /// # Panics
    /// If no system of a tick has that name.
    #[track_caller]
    pub fn on_fixed_before(
        &mut self,
        name: &str,
        system: impl FnMut(&mut Tick) + 'static,
    ) -> SystemOptions<'_> {
        self.on_fixed(system);
        self.sim.systems.move_last_before(name)
    }

    /// Adds a system that runs once a frame, after the ticks.
    pub fn on_frame(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.add_frame_system(Phase::Frame, system)
    }

    /// Adds a system that runs once a frame, after those of [`on_frame`](Self::on_frame).
    pub fn on_post(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.add_frame_system(Phase::Post, system)
    }

    /// Adds a system that runs last in a frame, just before the destroyed are disposed of.
    pub fn on_final(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.add_frame_system(Phase::Final, system)
    }

    fn add_frame_system(
        &mut self,
        phase: Phase,
        system: impl FnMut(&mut Frame<'_>) + 'static,
    ) -> SystemOptions<'_> {
        self.frame_systems.schedule.add(phase, type_name_of_val(&system), Box::new(system))
    }

    /// Adds the handler of a [`Request`]. Replays store `name`, so keep it when the type is renamed.
    ///
    /// # Panics
    /// If the name or the type already has one.
    #[track_caller]
    pub fn on_request<R: Request>(
        &mut self,
        name: &'static str,
        handler: impl FnMut(&mut Tick, R) + 'static,
    ) {
        self.sim.requests.handle(name, handler);
    }

    /// Adds a hook that runs once for each destroyed entity, when the tick ends. It finds the components in
    /// `tick.destroyed`, and may destroy others. When a level ends it runs [sooner](Tick::clear_level).
    pub fn on_destroy(&mut self, hook: impl FnMut(&mut Tick, Entity) + 'static) {
        self.sim.tick.destroy_hooks.push(Box::new(hook));
    }

    /// Adds a hook that runs once for each entity as it is disposed of, to release what it held outside the game.
    /// A death that a seek or a rollback runs again does not count again. See also [`register_handle`](Self::register_handle).
    pub fn on_dispose(&mut self, hook: impl FnMut(Entity, EntityRef<'_>) + 'static) {
        self.sim.disposal.hooks.push(Box::new(hook));
    }

    /// Adds a hook that runs when this scene joins the stack.
    pub fn on_enter(&mut self, hook: impl FnMut(&mut Frame<'_>) + 'static) {
        self.frame_systems.on_enter.push(Box::new(hook));
    }

    /// Adds a hook that runs when this scene leaves the stack.
    pub fn on_exit(&mut self, hook: impl FnMut(&mut Frame<'_>) + 'static) {
        self.frame_systems.on_exit.push(Box::new(hook));
    }

    /// Destroys every entity with a `T` together with the entity that `owner` reads from it.
    pub fn destroy_with_owner<T: Component>(&mut self, owner: fn(&T) -> Entity) {
        self.sim.tick.cascades.push((
            TypeId::of::<T>(),
            Box::new(move |world, commands, all_at_once| {
                for (entity, owned) in &mut world.query::<(Entity, &T)>() {
                    if !world.contains(owner(owned)) {
                        commands.destroy(entity);
                    }
                }
                if all_at_once {
                    let mut owned = world.query::<(Entity, &T)>();
                    commands.destroy_descendants(
                        owned.iter().map(|(entity, owned)| (owner(owned), entity)).collect(),
                    );
                }
            }),
        ));
    }

    /// Every system, in the order that they run.
    pub fn systems(&self) -> impl Iterator<Item = SystemInfo> {
        let mut infos: Vec<_> = self.sim.systems.infos().chain(self.frame_systems.schedule.infos()).collect();
        infos.sort_by_key(|info| (info.phase, info.stage));
        infos.into_iter()
    }

    /// Times each system with a stopwatch that reads seconds, or with `None` stops doing so.
    pub fn profile(&mut self, stopwatch: Option<fn() -> f64>) {
        self.sim.systems.stopwatch = stopwatch;
        self.frame_systems.schedule.stopwatch = stopwatch;
    }
}
