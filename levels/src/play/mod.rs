//! Playing levels: their tiles, their objects, and the way from one to the next.

mod current;
mod display;
#[cfg(feature = "hot-reload")]
mod reload;
mod walking;

use std::rc::Rc;

use glam::Vec2;
use hecs::{Entity, World};
use quadrille_ecs::{Game, Name, Plugin, Stage, Tick};
use quadrille_physics::{Body, Parent, TileMap};
use serde::Serialize;

use self::current::Arrival;
pub use self::current::{CurrentLevel, LevelEntered};
#[cfg(feature = "hot-reload")]
pub use self::reload::HotReload;
use crate::{Level, Object, Project, TileRules, model::words::letters};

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
}

/// The component that keeps an entity and its [children](Parent) when the level restarts or changes. Every other entity
/// is destroyed, and so is any child of one.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Carried {
    in_place_of: Option<Name>,
}

impl Carried {
    /// Also stands in for the objects of exactly this name: they spawn nothing while it lives, and it starts a level at
    /// their feet, unless it walked in.
    pub fn in_place_of(object: &str) -> Self {
        Self { in_place_of: Some(Name::new(object)) }
    }
}

impl Levels {
    /// Starts in the first level of a [`Project`], or in a single [`Level`].
    pub fn new(project: impl Into<Project>) -> Self {
        let (project, rules) = (project.into(), TileRules::default());
        Self { project, rules, spawners: Vec::new(), others: None, entered: Vec::new(), walking: false }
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

    /// Lets a player's [`Carried`] body cross the level's edge where a neighboring level has room for it.
    pub fn walk_into_neighbors(self) -> Self {
        Self { walking: true, ..self }
    }

    /// Makes the change that [`CurrentLevel`] holds, if any.
    fn change_level(&self, tick: &mut Tick) {
        let Some(arrival) = tick.resources.get_mut::<CurrentLevel>().arrive() else { return };
        // Children go, or stay, with their parents.
        for entity in tick.world.query_mut::<Entity>().without::<&Carried>().without::<&Parent>() {
            tick.commands.destroy(entity);
        }
        tick.apply_commands();
        self.start(tick, arrival);
    }

    fn start(&self, tick: &mut Tick, arrival: Arrival) {
        let (level, map) = {
            let current = tick.resources.get::<CurrentLevel>();
            (current.level().clone(), current.fresh_map())
        };
        tick.resources.insert::<TileMap>(map);
        let followers = followers(&tick.world);
        if let Arrival::Walked(shift) = arrival {
            for body in tick.world.query_mut::<&mut Body>().with::<&Carried>() {
                body.teleport(body.position().to_dvec2() + shift);
            }
        }
        if arrival == Arrival::Reloaded {
            walking::leave_walls(tick);
        }
        let carried = tick.world.query_mut::<(Entity, &Carried)>().into_iter();
        let stand_ins: Vec<_> =
            carried.filter_map(|(entity, carried)| Some((entity, carried.in_place_of?))).collect();
        for object in level.objects() {
            let mut standing_in = stand_ins
                .iter()
                .filter(|(_, name)| [object.name(), object.label()].map(Name::new).contains(name))
                .peekable();
            if standing_in.peek().is_none() {
                self.spawner(object).into_iter().for_each(|spawn| spawn(tick, object));
            }
            for (entity, _) in standing_in.filter(|_| arrival == Arrival::Placed) {
                if let Ok(body) = tick.world.query_one_mut::<&mut Body>(*entity) {
                    body.teleport(object.feet());
                    body.stop();
                }
            }
        }
        for (child, leader, offset) in followers {
            let place = tick.world.query_one_mut::<&Body>(leader).map(|leader| leader.position() + offset);
            if let (Ok(place), Ok(body)) = (place, tick.world.query_one_mut::<&mut Body>(child)) {
                body.teleport(place);
            }
        }
        tick.apply_commands();
        self.entered.iter().for_each(|hook| hook(tick, &level));
        tick.events.send(LevelEntered { walked: matches!(arrival, Arrival::Walked(_)) });
    }

    /// An exact name first, as an ASCII level tells `o` from `O` and `@` from `$`.
    fn spawner(&self, object: &Object) -> Option<&SpawnFn> {
        let found = [object.label(), object.name()].into_iter().find_map(|wanted| {
            let alike = |name: &str| wanted.chars().count() > 1 && letters(name) == letters(wanted);
            let exact = self.spawners.iter().rfind(|(name, _)| name == wanted && !name.is_empty());
            exact.or_else(|| self.spawners.iter().rfind(|(name, _)| alike(name)))
        });
        found.map(|(_, spawn)| spawn).or(self.others.as_ref().filter(|_| !object.name().is_empty()))
    }
}

/// Each child, its furthest ancestor, and the cells between them. Left to the next tick, it would be drawn in its old
/// place for a frame.
fn followers(world: &World) -> Vec<(Entity, Entity, Vec2)> {
    let parent = |entity: &Entity| world.get::<&Parent>(*entity).ok().map(|parent| parent.entity());
    let mut children = world.query::<(Entity, &Body)>().with::<&Parent>();
    let followers = children.iter().filter_map(|(child, body)| {
        let leader = std::iter::successors(parent(&child), parent).take(Parent::MAX_DEPTH).last()?;
        Some((child, leader, body.position() - world.get::<&Body>(leader).ok()?.position()))
    });
    followers.collect()
}

impl Plugin for Levels {
    fn install(self, game: &mut Game) {
        let levels = Rc::new(self);
        game.set_level_fingerprint(levels.project.fingerprint());
        game.register::<CurrentLevel>().register::<Carried>().register::<LevelEntered>();
        game.insert_resource(CurrentLevel::new(levels.project.clone(), levels.rules.clone()));
        if levels.walking {
            let levels = levels.clone();
            game.on_fixed(move |tick| {
                walking::notice_crossing(tick);
                levels.change_level(tick);
            })
            .named("cross_level_edge")
            .in_stage(Stage::Physics);
        }
        game.add(TileMap::default()).edit(|tick| levels.start(tick, Arrival::Placed));
        display::install(game, levels.clone());
        game.on_fixed(move |tick| levels.change_level(tick)).named("change_level").in_stage(Stage::Last);
    }
}

impl Plugin for Level {
    fn install(self, game: &mut Game) {
        Levels::new(self).install(game);
    }
}
