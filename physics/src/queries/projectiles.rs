//! Bodies that fly straight and stop at what they hit.

use hecs::{Entity, World};
use quadrille_ecs::Tick;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::rays::{Met, Targets};
use crate::{Body, Collider, CollisionLayers, Hit, Overlaps, Ray, Target, TileMap, body::flag};

/// The component that makes a [`Body`] fly straight through each tick and stop at the first thing on its way: a tile,
/// or a [`Collider`] on some layers, however fast either moves.
///
/// A hit sends a [`ProjectileHit`] and destroys it as the tick ends, so that systems in
/// [`Stage::Late`](quadrille_ecs::Stage::Late) can still read it. It needs no collider of its own; with a
/// [round](Collider::round) one, other colliders meet that circle. [`Piercing`] lets it go through its victims.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::vec2};
/// const ENEMY: CollisionLayers = CollisionLayers::single(0);
///
/// let mut game = Game::new(TileMap::default());
/// let bat = game.spawn((Body::at(Position::new(50.0, 0.0)), Collider::on(ENEMY), Life::new(1)));
/// game.spawn((Body::at(Position::new(0.0, 0.0)).moving(vec2(6000.0, 0.0)), Projectile::hitting(ENEMY)));
/// game.on_fixed(|tick| {
///     for ProjectileHit { projectile, hit, .. } in tick.events.read() {
///         if let Target::Entity(victim) = hit.target
///             && let Ok(life) = tick.world.query_one_mut::<&mut Life>(victim)
///         {
///             life.hit(1, Some(projectile));
///         }
///     }
/// })
/// .in_stage(Stage::Late);
/// game.tick();
/// assert!(game.world().is_empty());
/// ```
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Projectile {
    layers: CollisionLayers,
    ignored: Option<Entity>,
    platforms: bool,
    lingers: bool,
    /// Left out when false, so that the checksums in released replays hold.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ignores_tiles: bool,
}

/// The event of a [`Projectile`] hitting something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProjectileHit {
    /// Which.
    pub projectile: Entity,
    /// What it hit, and where that was at that moment of the tick.
    pub hit: Hit,
}

impl Projectile {
    /// Stopped by tiles, and by the colliders on these layers.
    pub fn hitting(layers: CollisionLayers) -> Self {
        Self { layers, ignored: None, platforms: true, lingers: false, ignores_tiles: false }
    }

    /// Passing through an entity, such as its shooter.
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// Passing through one-way platforms and the tops of ladders, which otherwise stop it from above.
    pub fn through_platforms(self) -> Self {
        Self { platforms: false, ..self }
    }

    /// Passing through every tile, as a shot from a tower does. Give it a [`TimeToLive`](quadrille_ecs::TimeToLive), as
    /// the map's edge does not stop it either.
    pub fn through_walls(self) -> Self {
        Self { ignores_tiles: true, ..self }
    }

    /// Outliving its hits with its velocity unchanged, for the game to stop it or turn it.
    pub fn lingering(self) -> Self {
        Self { lingers: true, ..self }
    }
}

/// The component that lets a [`Projectile`] go through colliders. It hits each once, in order, and is stopped by its
/// last victim or by a tile.
///
/// ```
/// # use {quadrille_ecs::*, quadrille_physics::*, glam::vec2};
/// const ENEMY: CollisionLayers = CollisionLayers::single(0);
///
/// let mut game = Game::new(TileMap::default());
/// let [first, second, _spared] =
///     [5.0, 5.25, 9.0].map(|x| game.spawn((Body::at(Position::new(x, 0.0)), Collider::on(ENEMY))));
/// let bullet = Body::at(Position::default()).moving(vec2(900.0, 0.0));
/// game.spawn((bullet, Projectile::hitting(ENEMY), Piercing::new(2)));
/// game.on_fixed(move |tick| {
///     let victims: Vec<_> = tick.events.read::<ProjectileHit>().map(|event| event.hit.target).collect();
///     assert_eq!(victims, [Target::Entity(first), Target::Entity(second)]);
/// })
/// .in_stage(Stage::Late);
/// game.tick();
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piercing {
    left: u32,
    /// Sorted.
    victims: SmallVec<[Entity; 8]>,
    stopped: bool,
}

impl Piercing {
    /// Hitting this many in all, and at least one. Up to eight need no allocation.
    pub fn new(victims: u32) -> Self {
        Self { left: victims.max(1), victims: SmallVec::new(), stopped: false }
    }

    /// How many more it can hit.
    pub fn left(&self) -> u32 {
        self.left
    }

    /// Announces each hit that is new, and returns the one that stops it.
    fn pass(&mut self, hits: impl Iterator<Item = Hit>, mut announce: impl FnMut(Hit)) -> Option<Hit> {
        for hit in hits {
            if let Target::Entity(victim) = hit.target {
                let Err(place) = self.victims.binary_search(&victim) else { continue };
                self.victims.insert(place, victim);
                self.left = self.left.saturating_sub(1);
            }
            announce(hit);
            self.stopped = self.left == 0 || matches!(hit.target, Target::Tile(_));
            if self.stopped {
                return Some(hit);
            }
        }
        None
    }
}

thread_local! {
    /// Working memory for piercing, kept so that a steady tick allocates nothing.
    static FOUND: std::cell::RefCell<Vec<Met>> = const { std::cell::RefCell::new(Vec::new()) };
}

impl Overlaps {
    /// Does what [`update`](Self::update) does, having first taken each [`Projectile`] back to the first thing that it
    /// met in its last move. A game does this itself; in a loop of your own, call it after each
    /// [`Mover::step`](crate::Mover::step), which lets projectiles pass through everything.
    pub fn update_with_projectiles(
        &mut self,
        world: &mut World,
        map: &TileMap,
        mut on_hit: impl FnMut(ProjectileHit),
    ) {
        self.look_along_flights(world);
        let mut index_is_stale = false;
        let projectiles =
            world.query_mut::<(Entity, &mut Body, &Projectile, Option<&Collider>, Option<&mut Piercing>)>();
        for (entity, body, projectile, collider, piercing) in projectiles {
            let moved = body.moved_units();
            let mut ray = Ray::new(body.bounds().offset(-moved), moved);
            ray.platforms = projectile.platforms;
            let map = (!projectile.ignores_tiles).then_some(map);
            ray.round = collider.is_some_and(Collider::is_round);
            let targets = Targets {
                layers: projectile.layers,
                except: [projectile.ignored, Some(entity)],
                in_motion: true,
            };
            let mut announce = |hit| on_hit(ProjectileHit { projectile: entity, hit });
            let stop = match piercing {
                None => ray.cast(map, Some((self, targets))).inspect(|hit| announce(*hit)),
                Some(piercing) => {
                    let mut found = FOUND.take();
                    let stop = piercing.pass(ray.cast_through(map, self, targets, &mut found), announce);
                    FOUND.set(found);
                    stop
                }
            };
            if let Some(hit) = stop {
                let gone = hit.bounds.min - ray.start.min;
                body.arrive(body.position().units() - moved + gone, gone);
                index_is_stale |= collider.is_some();
            }
        }
        if index_is_stale {
            self.look_along_flights(world);
        }
        self.pair_up();
    }

    fn look_along_flights(&mut self, world: &World) {
        let mut projectiles = world.query::<&Body>().with::<&Projectile>();
        self.look_at(world, projectiles.iter().map(|body| body.bounds().swept(-body.moved_units())));
    }
}

/// The mover takes one axis at a time and slides along walls, so it must leave a projectile's way alone.
pub(crate) fn with_projectiles_as_ghosts<T>(
    world: &mut World,
    move_bodies: impl FnOnce(&mut World) -> T,
) -> T {
    // The second flag marks those that were not ghosts already.
    const BOTH: u32 = flag::GHOST | flag::BRIEF_GHOST;
    for body in world.query_mut::<&mut Body>().with::<&Projectile>() {
        body.0.flags |= if body.has(flag::GHOST) { 0 } else { BOTH };
    }
    let result = move_bodies(world);
    for body in world.query_mut::<&mut Body>().with::<&Projectile>() {
        body.0.flags &= if body.has(flag::BRIEF_GHOST) { !BOTH } else { !0 };
    }
    result
}

pub(crate) fn destroy_spent(tick: &mut Tick) {
    for ProjectileHit { projectile, .. } in tick.events.read() {
        let Ok((flight, piercing)) = tick.world.query_one_mut::<(&Projectile, Option<&Piercing>)>(projectile)
        else {
            continue;
        };
        if !flight.lingers && piercing.is_none_or(|piercing| piercing.stopped) {
            tick.commands.destroy(projectile);
        }
    }
}
