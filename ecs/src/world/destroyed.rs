use std::ops::Range;

use hecs::{Entity, EntityRef, World};

use crate::WorldView;

/// Entities that have been destroyed and not yet disposed of.
///
/// They have left the world, so no query meets them, but their components can be read here by the old handle:
/// in a tick until that tick ends, in the frame phases until the frame ends.
///
/// ```
/// # use quadrille_ecs::*;
/// let mut game = Game::new(());
/// let coin = game.spawn((25_u32,));
/// game.insert_resource(0_u32);
/// game.on_fixed(move |tick| tick.commands.destroy(coin));
/// game.on_destroy(|tick, entity| {
///     *tick.resources.get_mut::<u32>() += *tick.destroyed.get::<&u32>(entity).unwrap();
/// });
/// (0..3).for_each(|_| game.tick());
/// assert_eq!(*game.resources().get::<u32>(), 25);
/// ```
#[derive(Default)]
pub struct Destroyed {
    graveyard: World,
    /// In destroy order.
    graves: Vec<Grave>,
    /// By entity id, the place in `graves` of its latest death. Entries are checked, never cleared.
    latest: Vec<u32>,
    /// Earlier ticks' graves are hidden from a tick, or it could tell how many ticks a frame holds.
    visible_from: usize,
    /// The tick or request that is running, as a count of steps.
    step: u64,
    /// How many of this step's dead the destroy hooks are done with.
    hooked: usize,
    pub(crate) is_clearing_level: bool,
}

struct Grave {
    /// The handle that it had in the world.
    entity: Entity,
    /// Its handle in the graveyard.
    remains: Entity,
    /// When it was destroyed.
    step: u64,
    with_level: bool,
}

impl Destroyed {
    /// A component of a destroyed entity: `destroyed.get::<&Body>(entity)`.
    pub fn get<'a, T: hecs::ComponentRefShared<'a>>(&'a self, entity: Entity) -> Option<T::Ref> {
        WorldView(&self.graveyard).get::<T>(self.grave(entity)?.remains).ok()
    }

    /// Whether the entity is here.
    pub fn contains(&self, entity: Entity) -> bool {
        self.grave(entity).is_some()
    }

    /// Whether it was destroyed because its level ended or restarted, and so should drop no loot and score no points.
    pub fn went_with_level(&self, entity: Entity) -> bool {
        self.grave(entity).is_some_and(|grave| grave.with_level)
    }

    /// The entities, in the order that they were destroyed.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.graves[self.visible_from..].iter().map(|grave| grave.entity)
    }

    /// How many await disposal.
    pub fn len(&self) -> usize {
        self.graves.len() - self.visible_from
    }

    /// Whether none do.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn components(&self, entity: Entity) -> Option<EntityRef<'_>> {
        self.graveyard.entity(self.grave(entity)?.remains).ok()
    }

    fn grave(&self, entity: Entity) -> Option<&Grave> {
        let latest = *self.latest.get(entity.id() as usize)? as usize;
        let visible = self.graves.get(self.visible_from..=latest)?;
        // An id can die more than once in a frame; only then does this look past the last grave.
        let reused = visible.last()?.entity.id() == entity.id();
        reused.then(|| visible.iter().rfind(|grave| grave.entity == entity))?
    }

    /// Moves an entity out of `world`, which frees its id at once.
    pub(crate) fn bury(&mut self, world: &mut World, entity: Entity) {
        let Ok(components) = world.take(entity) else { return };
        let id = entity.id() as usize;
        if self.latest.len() <= id {
            self.latest.resize(id + 1, u32::MAX);
        }
        self.latest[id] = self.graves.len() as u32;
        let remains = self.graveyard.spawn(components);
        self.graves.push(Grave { entity, remains, step: self.step, with_level: self.is_clearing_level });
    }

    /// The dead that the destroy hooks have yet to see, which from now on count as seen.
    pub(crate) fn take_unhooked(&mut self) -> Range<usize> {
        let dead = self.len();
        std::mem::replace(&mut self.hooked, dead)..dead
    }

    pub(crate) fn nth(&self, index: usize) -> Option<Entity> {
        self.graves.get(self.visible_from + index).map(|grave| grave.entity)
    }

    /// Those that a restore has brought back were never destroyed, so no dispose hook may see them.
    pub(crate) fn forget_revived(&mut self, world: &World) {
        for revived in self.graves.extract_if(.., |grave| world.contains(grave.entity)) {
            self.graveyard.despawn(revived.remains).expect("each grave has its remains");
        }
        for (index, grave) in self.graves.iter().enumerate() {
            self.latest[grave.entity.id() as usize] = index as u32;
        }
    }

    /// Hides the dead of earlier steps.
    pub(crate) fn begin_step(&mut self, step: u64) {
        self.step = step;
        self.hooked = 0;
        self.visible_from = self.graves.len();
    }

    pub(crate) fn show_all(&mut self) {
        self.visible_from = 0;
    }

    /// Shows `hook` each, with the step of its death, and lets them go.
    pub(crate) fn dispose(&mut self, mut hook: impl FnMut(u64, Entity, EntityRef<'_>)) {
        if self.graves.is_empty() {
            return;
        }
        for grave in self.graves.drain(..) {
            if let Ok(components) = self.graveyard.entity(grave.remains) {
                hook(grave.step, grave.entity, components);
            }
        }
        self.graveyard.clear();
        self.visible_from = 0;
    }
}
