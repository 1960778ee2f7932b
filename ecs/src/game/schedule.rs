use std::any::type_name;

use crate::{Frame, Tick, world::events::Stamp};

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
}

pub(crate) type FrameFn = Box<dyn FnMut(&mut Frame<'_>)>;

pub(crate) struct FixedSystem {
    pub(crate) info: SystemInfo,
    pub(crate) run: Box<dyn FnMut(&mut Tick)>,
}

pub(crate) struct FrameSystem {
    pub(crate) info: SystemInfo,
    pub(crate) run: FrameFn,
    pub(crate) last_run: Stamp,
}

#[derive(Default)]
pub(crate) struct Schedule {
    pub(crate) fixed: Vec<FixedSystem>,
    pub(crate) per_frame: Vec<FrameSystem>,
    unsorted: bool,
    pub(crate) stopwatch: Option<fn() -> f64>,
}

impl Schedule {
    pub(crate) fn add_fixed<F: FnMut(&mut Tick) + 'static>(&mut self, run: F) -> SystemOptions<'_> {
        self.unsorted = true;
        let system =
            self.fixed.push_mut(FixedSystem { info: describe::<F>(Phase::Fixed), run: Box::new(run) });
        SystemOptions(&mut system.info)
    }

    pub(crate) fn add<F: FnMut(&mut Frame<'_>) + 'static>(
        &mut self,
        phase: Phase,
        run: F,
    ) -> SystemOptions<'_> {
        self.unsorted = true;
        let system = FrameSystem { info: describe::<F>(phase), run: Box::new(run), last_run: 0 };
        SystemOptions(&mut self.per_frame.push_mut(system).info)
    }

    pub(crate) fn sort(&mut self) {
        if std::mem::take(&mut self.unsorted) {
            self.fixed.sort_by_key(|system| system.info.stage);
            self.per_frame.sort_by_key(|system| (system.info.phase, system.info.stage));
        }
    }

    pub(crate) fn infos(&self) -> Vec<SystemInfo> {
        let fixed = self.fixed.iter().map(|system| system.info);
        let mut infos: Vec<_> = fixed.chain(self.per_frame.iter().map(|system| system.info)).collect();
        infos.sort_by_key(|info| (info.phase, info.stage));
        infos
    }
}

fn describe<F>(phase: Phase) -> SystemInfo {
    let path = type_name::<F>();
    let name = path.rsplit("::").find(|part| !part.starts_with('{')).unwrap_or(path);
    SystemInfo { name, phase, stage: Stage::Logic, seconds: 0.0, always: false }
}

/// Runs `work`, and returns the seconds that it took if there is a stopwatch.
#[inline]
pub(crate) fn timed(stopwatch: Option<fn() -> f64>, work: impl FnOnce()) -> f64 {
    let start = stopwatch.map_or(0.0, |now| now());
    work();
    stopwatch.map_or(0.0, |now| now() - start)
}
