use std::any::TypeId;

use crate::world::{census::Mark, events::Stamp};

/// The five phases of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Once, before the ticks: read menus and debug keys.
    Pre,
    /// Once for each tick that is due: everything that decides the game.
    Fixed,
    /// Once: react to events, animate.
    Frame,
    /// Once: place the camera.
    Post,
    /// Once: remember positions. The destroyed are disposed of after it.
    Final,
}

/// Where in its phase a system runs. Within a stage, systems run in the order that they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Stage {
    /// In a tick the engine counts cooldowns and fills controllers here.
    Early,
    /// The default: decide what everything wants to do.
    Logic,
    /// In a tick the engine moves bodies and finds overlaps here.
    Physics,
    /// React to where everything ended up.
    Late,
    /// In a tick the engine sends the notices of life and status here.
    Last,
}

/// A system's name and place, and its cost if the game is being profiled.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SystemInfo {
    /// The function's name, unless it was given another.
    pub name: &'static str,
    /// Its phase.
    pub phase: Phase,
    /// Its stage.
    pub stage: Stage,
    /// The seconds that its latest run took; see [`Game::profile`](crate::Game::profile).
    pub seconds: f64,
    pub(crate) always: bool,
    pub(crate) in_seeks: bool,
    /// The component without which it has nothing to do.
    pub(crate) needs: Option<Mark>,
}

/// Names and places a system that has just been added.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// game.on_fixed(|_| {}).named("score").in_stage(Stage::Late);
/// game.on_fixed(|_| {}).named("walk");
/// let names: Vec<_> = game.systems().map(|system| system.name).collect();
/// assert!(names.iter().position(|n| *n == "walk") < names.iter().position(|n| *n == "score"));
/// ```
pub struct SystemOptions<'a>(&'a mut SystemInfo);

impl SystemOptions<'_> {
    /// Names it, for the debug overlay and for error messages.
    pub fn named(self, name: &'static str) -> Self {
        self.0.name = name;
        self
    }

    /// Runs it in another stage than [`Stage::Logic`].
    pub fn in_stage(self, stage: Stage) -> Self {
        self.0.stage = stage;
        self
    }

    /// Runs it in pause and under other scenes too, as menus and HUDs need. There are no ticks then, so this
    /// does nothing for the fixed phase.
    pub fn always(self) -> Self {
        self.0.always = true;
        self
    }

    /// Runs a frame system for each tick that a [seek](crate::Game::seek) passes too, which lasts a tick's length,
    /// so that what it animates arrives as it was. There it reads no events, and nobody gets those that it sends.
    pub fn in_seeks(self) -> Self {
        self.0.in_seeks = true;
        self
    }

    /// For the engine's crates. A fixed system may be skipped while no entity has a `T`.
    #[doc(hidden)]
    pub fn only_with<T: 'static>(self) -> Self {
        self.0.needs = Some(Mark::of(TypeId::of::<T>()));
        self
    }
}

pub(crate) struct System<Run> {
    pub(crate) info: SystemInfo,
    pub(crate) run: Run,
    /// For a frame system, which reads the events since then.
    pub(crate) last_run: Stamp,
}

/// Systems in the order that they run: those of a tick, or those of a frame.
pub(crate) struct Schedule<Run> {
    systems: Vec<System<Run>>,
    /// A system gets its stage after it is added, so sorting waits until they run.
    is_sorted: bool,
    pub(crate) stopwatch: Option<fn() -> f64>,
}

impl<Run> Default for Schedule<Run> {
    fn default() -> Self {
        Self { systems: Vec::new(), is_sorted: true, stopwatch: None }
    }
}

impl<Run> Schedule<Run> {
    /// `path` is the type name of its function.
    pub(crate) fn add(&mut self, phase: Phase, path: &'static str, run: Run) -> SystemOptions<'_> {
        // A closure goes by the function that it is written in.
        let name = path.rsplit("::").find(|part| !part.starts_with('{')).unwrap_or(path);
        let info = SystemInfo {
            name,
            phase,
            stage: Stage::Logic,
            seconds: 0.0,
            always: false,
            in_seeks: false,
            needs: None,
        };
        self.is_sorted = false;
        SystemOptions(&mut self.systems.push_mut(System { info, run, last_run: 0 }).info)
    }

    #[track_caller]
    pub(crate) fn move_last_before(&mut self, name: &str) -> SystemOptions<'_> {
        let mut last = self.systems.pop().expect("it has just been added");
        let Some(index) = self.systems.iter().position(|system| system.info.name == name) else {
            panic!("there is no system named {name:?} to run before: add its plugin first")
        };
        last.info.stage = self.systems[index].info.stage;
        self.systems.insert(index, last);
        SystemOptions(&mut self.systems[index].info)
    }

    pub(crate) fn in_order(&mut self) -> &mut [System<Run>] {
        if !self.is_sorted {
            self.systems.sort_by_key(|system| (system.info.phase, system.info.stage));
            self.is_sorted = true;
        }
        &mut self.systems
    }

    pub(crate) fn infos(&self) -> impl Iterator<Item = SystemInfo> {
        self.systems.iter().map(|system| system.info)
    }
}

/// Runs `work`, and returns the seconds that it took if there is a stopwatch.
#[inline]
pub(crate) fn timed(stopwatch: Option<fn() -> f64>, work: impl FnOnce()) -> f64 {
    let start = stopwatch.map_or(0.0, |now| now());
    work();
    stopwatch.map_or(0.0, |now| now() - start)
}
