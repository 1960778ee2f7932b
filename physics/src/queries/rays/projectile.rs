use hecs::{Entity, World};
use quadrille_ecs::Tick;
use serde::{Deserialize, Serialize};

use super::{Hit, Ray, entities::Targets};
use crate::{Body, Collider, CollisionLayers, Overlaps, TileMap, body::flag};

/// The component that makes a [`Body`] fly straight through each tick and stop at the first thing on its way: a tile,
/// or a [`Collider`] on some layers, however fast either moves.
///
/// A hit sends a [`ProjectileHit`] and destroys it as the tick ends, so that systems in
/// [`Stage::Late`](quadrille_ecs::Stage::Late) can still read it. It needs no collider of its own.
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
        Self { layers, ignored: None, platforms: true, lingers: false }
    }

    /// Passing through an entity, such as its shooter or the last one that it pierced.
    pub fn ignoring(self, entity: Entity) -> Self {
        Self { ignored: Some(entity), ..self }
    }

    /// Passing through one-way platforms and the tops of ladders, which otherwise stop it from above.
    pub fn through_platforms(self) -> Self {
        Self { platforms: false, ..self }
    }

    /// Outliving its hits with its velocity unchanged, for the game to stop it, turn it or let it pierce.
    pub fn lingering(self) -> Self {
        Self { lingers: true, ..self }
    }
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
        self.index.rebuild(world);
        let mut index_is_stale = false;
        for (entity, body, projectile, is_indexed) in
            world.query_mut::<(Entity, &mut Body, &Projectile, hecs::Satisfies<&Collider>)>()
        {
            let moved = body.moved_units();
            let ray =
                Ray { platforms: projectile.platforms, ..Ray::new(body.bounds().offset(-moved), moved) };
            let targets = Targets {
                layers: projectile.layers,
                except: [projectile.ignored, Some(entity)],
                in_motion: true,
            };
            if let Some(hit) = ray.cast(Some(map), Some((self, targets))) {
                let gone = hit.bounds.min - ray.start.min;
                body.arrive(body.position().units() - moved + gone, gone);
                index_is_stale |= is_indexed;
                on_hit(ProjectileHit { projectile: entity, hit });
            }
        }
        if index_is_stale {
            self.index.rebuild(world);
        }
        self.pair_up();
    }
}

/// The mover takes one axis at a time and slides along walls, so it must leave a projectile's way alone.
pub(crate) fn with_projectiles_as_ghosts<T>(
    world: &mut World,
    move_bodies: impl FnOnce(&mut World) -> T,
) -> T {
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
        if tick.world.query_one_mut::<&Projectile>(projectile).is_ok_and(|spent| !spent.lingers) {
            tick.commands.destroy(projectile);
        }
    }
}
