//! Playing levels: their tiles, their objects, and the way from one to the next.

mod carried;
mod change;
mod crossing;
mod current;
mod display;
mod mistakes;
#[cfg(feature = "hot-reload")]
mod reload;
mod save;
mod sweep;
mod transition;

use std::rc::Rc;

use quadrille_ecs::{Game, Plugin, Stage, Tick};
use quadrille_physics::TileMap;

#[cfg(feature = "hot-reload")]
pub use self::reload::HotReload;
pub use self::{
    carried::Carried,
    current::{CurrentLevel, LevelEntered, ObjectMarks},
    transition::LevelTransition,
};
use self::{change::can_be_alike, crossing::Look, current::Arrival};
use crate::{Level, LevelError, Object, Project, TileRules, error::fail, model::words::letters};

type SpawnFn = Box<dyn Fn(&mut Tick, &Object)>;
type EnterFn = Box<dyn Fn(&mut Tick, &Level)>;

/// The [`Plugin`] that plays a project's levels: it sets the tile map, the scenery and the camera's bounds, and
/// spawns the objects. A [`Level`] alone is a plugin too, and spawns nothing.
///
/// The level is part of the simulation (see [`CurrentLevel`]), so replays and rewinds cross from one to the next.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_levels::*, quadrille_physics::*, quadrille_render::*};
/// struct Coin;
/// let levels = Levels::new(Level::from_ascii("o.o.o")?).spawn("o", |tick, coin| {
///     tick.world.spawn((Coin, Body::at(coin.feet())));
/// });
/// let mut game = Game::new(levels);
/// assert_eq!(game.world().len(), 3);
/// game.on_fixed(|tick| tick.resources.get_mut::<CurrentLevel>().restart());
/// game.tick();
/// assert_eq!(game.world().len(), 3);
/// # Ok::<(), LevelError>(())
/// ```
#[must_use]
pub struct Levels {
    project: Project,
    rules: TileRules,
    spawners: Vec<(String, SpawnFn)>,
    others: Option<SpawnFn>,
    entered: Vec<EnterFn>,
    walking: bool,
    first: (usize, Arrival),
    brought: Vec<String>,
    transition: Option<LevelTransition>,
    level_timers: Vec<String>,
    ends_particles: bool,
}

impl Levels {
    /// Starts in the first level of a [`Project`], or in a single [`Level`].
    pub fn new(project: impl Into<Project>) -> Self {
        Self {
            project: project.into(),
            rules: TileRules::default(),
            spawners: Vec::new(),
            others: None,
            entered: Vec::new(),
            walking: false,
            first: (0, Arrival::Placed),
            brought: Vec::new(),
            transition: None,
            level_timers: Vec::new(),
            ends_particles: false,
        }
    }

    /// Starts in the level with this name or id. The first level is then never spawned: see [`bring`](Self::bring).
    ///
    /// # Errors
    /// If there is none.
    pub fn start_in(self, level: &str) -> Result<Self, LevelError> {
        let Some(index) = self.project.index_of(level) else {
            let names: Vec<_> = self.project.levels().iter().map(Level::name).collect();
            fail!("there is no level {level:?}, only {}", names.join(", "));
        };
        Ok(Self { first: (index, Arrival::Placed), ..self })
    }

    /// Starts in a level with the players at one of its objects, as after [`CurrentLevel::go_to_object`].
    ///
    /// # Errors
    /// If there is no such level or object.
    pub fn start_at(self, level: &str, object: &str) -> Result<Self, LevelError> {
        match self.project.place_of(level, object) {
            Some((index, door)) => Ok(Self { first: (index, Arrival::At(door)), ..self }),
            None => {
                let _ = self.start_in(level)?;
                fail!("level {level:?} has no object {object:?}")
            }
        }
    }

    /// If the level that the game starts in has no object of this name, spawns the project's first one there. It is
    /// for a hero whose marker is in another level.
    pub fn bring(mut self, object: &str) -> Self {
        self.brought.push(object.into());
        self
    }

    /// With these meanings for what is painted in the levels.
    pub fn rules(self, rules: TileRules) -> Self {
        Self { rules, ..self }
    }

    /// Calls `spawn` for each object of this name as its level starts. Names are compared by their letters and
    /// digits, in any case. A Tiled object goes by its [label](Object::label) first.
    ///
    /// The scenery shows Tiled's tile objects, except those that go to a spawn function.
    pub fn spawn(mut self, name: &str, spawn: impl Fn(&mut Tick, &Object) + 'static) -> Self {
        self.spawners.push((name.into(), Box::new(spawn)));
        self
    }

    /// Calls `spawn` for each object that has a name but no other function.
    pub fn spawn_others(self, spawn: impl Fn(&mut Tick, &Object) + 'static) -> Self {
        Self { others: Some(Box::new(spawn)), ..self }
    }

    /// Calls `hook` each time that a level starts, once its objects are spawned.
    pub fn on_start(mut self, hook: impl Fn(&mut Tick, &Level) + 'static) -> Self {
        self.entered.push(Box::new(hook));
        self
    }

    /// Lets a player's [`Carried`] body cross the level's edge wherever nothing in either level is in its way. A lift
    /// that takes it across comes too, if it is carried.
    pub fn walk_into_neighbors(self) -> Self {
        Self { walking: true, ..self }
    }

    /// Covers every change of level and every restart. The change waits for the first half, in which the [`Carried`]
    /// bodies stand still. It is drawn over the sprites and under layer 1,000, where a HUD can go.
    pub fn transition(self, transition: LevelTransition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// Cancels the timers of this name in `tick.timers` whenever the level changes or restarts.
    pub fn end_timer_with_level(mut self, name: &str) -> Self {
        self.level_timers.push(name.into());
        self
    }

    /// Removes every particle in the frame in which the level changes or restarts, those sent in that frame too.
    pub fn end_particles_with_level(self) -> Self {
        Self { ends_particles: true, ..self }
    }

    /// Makes a change that is due, unless the transition has yet to cover it.
    fn change_if_covered(&self, tick: &mut Tick) {
        if !transition::is_closing(&tick.resources.get()) {
            self.change_level(tick);
        }
    }

    fn before_systems(&self, tick: &mut Tick) {
        let current = tick.resources.get::<CurrentLevel>();
        let is_sent_on = tick.number() == 0 && current.next.is_some_and(|(index, _)| index != current.index);
        drop(current);
        // A level that was left while setting up is never played.
        if is_sent_on {
            self.change_level(tick);
        }
        // The census does not yet know what that level has spawned.
        if is_sent_on || tick.census.may_have::<Carried>() {
            change::note_starts(tick);
        }
    }

    fn before_mover(&self, tick: &mut Tick) {
        if self.walking {
            crossing::notice(tick, Look::BeforeMover);
            if matches!(tick.resources.get::<CurrentLevel>().next, Some((_, Arrival::Walked(_)))) {
                self.change_if_covered(tick);
            }
        }
        transition::hold(tick);
    }

    fn after_systems(&self, tick: &mut Tick) {
        let mut current = tick.resources.get_mut::<CurrentLevel>();
        current.visit.count_down_waits();
        transition::advance(&mut current);
        drop(current);
        self.change_if_covered(tick);
    }

    /// An exact name first, as an ASCII level tells `o` from `O` and `@` from `$`.
    fn spawner(&self, object: &Object) -> Option<&SpawnFn> {
        let found = [object.label(), object.name()].into_iter().find_map(|wanted| {
            let alike = |name: &str| can_be_alike(wanted) && letters(name) == letters(wanted);
            let exact = self.spawners.iter().rfind(|(name, _)| name == wanted && !name.is_empty());
            exact.or_else(|| self.spawners.iter().rfind(|(name, _)| alike(name)))
        });
        found.map(|(_, spawn)| spawn).or(self.others.as_ref().filter(|_| !object.name().is_empty()))
    }
}

impl Plugin for Levels {
    fn install(self, game: &mut Game) {
        let levels = Rc::new(self);
        game.set_level_fingerprint(levels.project.fingerprint());
        game.register::<CurrentLevel>();
        game.number_levels_with(|resources| {
            resources.try_get::<CurrentLevel>().map_or(0, |current| current.index)
        });
        save::register(game);
        let cover_ticks = levels.transition.map_or(0, |transition| transition.ticks(game.rate()));
        let mut current = CurrentLevel::new(levels.project.clone(), levels.rules.clone(), cover_ticks);
        let (index, arrival) = levels.first;
        current.arrive(index, arrival);
        game.insert_resource(current);

        let system = |run: fn(&Self, &mut Tick)| {
            let levels = levels.clone();
            move |tick: &mut Tick| run(&levels, tick)
        };
        game.on_fixed(system(Self::before_systems)).named("enter_level").in_stage(Stage::Early);
        if levels.walking {
            let cross = system(|levels, tick| {
                crossing::notice(tick, Look::BeforeControllers);
                levels.change_if_covered(tick);
            });
            game.on_fixed(cross).named("cross_level_edge").in_stage(Stage::Physics);
        }
        game.add(TileMap::default()).edit(|tick| levels.start_first(tick, arrival));
        if levels.walking || cover_ticks > 0 {
            game.on_fixed_before("move_bodies", system(Self::before_mover)).named("meet_level_edge");
        }
        display::install(game, levels.clone());
        mistakes::install(game, levels.clone());
        game.on_fixed(system(Self::after_systems)).named("change_level").in_stage(Stage::Last);
    }
}

impl Plugin for Level {
    fn install(self, game: &mut Game) {
        Levels::new(self).install(game);
    }
}
