//! Adding systems and hooks.

use hecs::{Component, Entity, EntityRef};

use crate::{Frame, Game, Phase, Request, SystemInfo, SystemOptions, Tick, game::schedule::FrameFn};

type DestroyFn = Box<dyn FnMut(&mut Tick, Entity)>;
type DisposeFn = Box<dyn FnMut(Entity, EntityRef<'_>)>;

#[derive(Default)]
pub(super) struct Hooks {
    pub(super) destroy: Vec<DestroyFn>,
    pub(super) dispose: Vec<DisposeFn>,
    pub(super) enter: Vec<FrameFn>,
    pub(super) exit: Vec<FrameFn>,
}

impl Game {
    /// Adds a system that runs once a frame, before the ticks.
    pub fn on_pre(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.schedule.add(Phase::Pre, system)
    }

    /// Adds a system that runs in every tick, by default before bodies move.
    ///
    /// Keep what it remembers in components and resources: snapshots cannot see inside a closure.
    pub fn on_fixed(&mut self, system: impl FnMut(&mut Tick) + 'static) -> SystemOptions<'_> {
        self.schedule.add_fixed(system)
    }

    /// Adds a system that runs once a frame, after the ticks.
    pub fn on_frame(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.schedule.add(Phase::Frame, system)
    }

    /// Adds a system that runs once a frame, after those of [`on_frame`](Self::on_frame).
    pub fn on_post(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.schedule.add(Phase::Post, system)
    }

    /// Adds a system that runs last in a frame, just before the destroyed are disposed of.
    pub fn on_final(&mut self, system: impl FnMut(&mut Frame<'_>) + 'static) -> SystemOptions<'_> {
        self.schedule.add(Phase::Final, system)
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
        self.requests.handle(name, handler);
    }

    /// Adds a hook that runs once for each destroyed entity, when the tick ends. It finds the components in
    /// `tick.destroyed`, and may destroy others.
    pub fn on_destroy(&mut self, hook: impl FnMut(&mut Tick, Entity) + 'static) {
        self.hooks.destroy.push(Box::new(hook));
    }

    /// Adds a hook that runs once for each entity as it is disposed of, to release what it held outside the game.
    pub fn on_dispose(&mut self, hook: impl FnMut(Entity, EntityRef<'_>) + 'static) {
        self.hooks.dispose.push(Box::new(hook));
    }

    /// Adds a hook that runs when this scene joins the stack.
    pub fn on_enter(&mut self, hook: impl FnMut(&mut Frame<'_>) + 'static) {
        self.hooks.enter.push(Box::new(hook));
    }

    /// Adds a hook that runs when this scene leaves the stack.
    pub fn on_exit(&mut self, hook: impl FnMut(&mut Frame<'_>) + 'static) {
        self.hooks.exit.push(Box::new(hook));
    }

    /// Destroys every entity with a `T` together with the entity that `owner` reads from it.
    pub fn destroy_with_owner<T: Component>(&mut self, owner: fn(&T) -> Entity) {
        self.sim.cascades.push(Box::new(move |world, commands, all_at_once| {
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
        }));
    }

    /// Every system, in the order that they run.
    pub fn systems(&self) -> impl Iterator<Item = SystemInfo> {
        self.schedule.infos().into_iter()
    }

    /// Times each system with a stopwatch that reads seconds, or with `None` stops doing so.
    pub fn profile(&mut self, stopwatch: Option<fn() -> f64>) {
        self.schedule.stopwatch = stopwatch;
    }
}
