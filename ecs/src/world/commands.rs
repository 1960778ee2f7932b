use hecs::{Bundle, CommandBuffer, Component, DynamicBundle, Entity, World};
use rustc_hash::FxHashSet;

use crate::world::spawns::Spawns;

/// Changes to the set of entities, queued from inside a loop and applied when the system returns.
///
/// Commands on an entity that is already gone do nothing.
#[derive(Default)]
pub struct Commands {
    pub(crate) spawns: Spawns,
    /// Everything from the first insert or remove on, so that the order holds.
    buffer: CommandBuffer,
    is_buffering: bool,
    pub(crate) doomed: Vec<Entity>,
    /// The same entities, only ever looked up: its order never matters.
    pub(crate) doomed_set: FxHashSet<Entity>,
}

impl Commands {
    /// Spawns an entity. Outside a loop, `tick.world.spawn` does it at once and returns the handle.
    ///
    /// For an `EntityBuilder`'s components, [`insert`](Self::insert) them into `tick.world.reserve_entity()`.
    pub fn spawn(&mut self, components: impl Bundle + Component) {
        if self.is_buffering { self.buffer.spawn(components) } else { self.spawns.push(components) }
    }

    /// Adds components to an entity, in place of any of the same types.
    pub fn insert(&mut self, entity: Entity, components: impl DynamicBundle) {
        self.is_buffering = true;
        self.buffer.insert(entity, components);
    }

    /// Takes a component off an entity.
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        self.is_buffering = true;
        self.buffer.remove_one::<T>(entity);
    }

    /// Takes an entity out of every later query; see [`Destroyed`](crate::Destroyed). A second call does nothing.
    pub fn destroy(&mut self, entity: Entity) {
        if self.doomed_set.insert(entity) {
            self.doomed.push(entity);
        }
    }

    /// Whether this system has queued the entity's destruction. One that an earlier system destroyed is not queued,
    /// but gone: `world.contains` tells that.
    pub fn will_destroy(&self, entity: Entity) -> bool {
        self.doomed_set.contains(&entity)
    }

    /// Adds all that the doomed own, however indirectly. Each link is an owner and what it owns.
    pub(crate) fn destroy_descendants(&mut self, mut links: Vec<(Entity, Entity)>) {
        links.sort_unstable();
        let mut next = 0;
        while let Some(&doomed) = self.doomed.get(next) {
            let first = links.partition_point(|(owner, _)| *owner < doomed);
            for (_, owned) in links[first..].iter().take_while(|(owner, _)| *owner == doomed) {
                self.destroy(*owned);
            }
            next += 1;
        }
    }

    /// Applies all but the destroys.
    #[inline]
    pub(crate) fn run_on(&mut self, world: &mut World) {
        if !self.spawns.is_empty() {
            self.spawns.run_on(world);
        }
        if std::mem::take(&mut self.is_buffering) {
            self.buffer.run_on(world);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn any_mix_of_commands_gives_the_ids_and_query_order_of_direct_calls() {
        let (mut rng, mut commands) = (Rng::new(1), Commands::default());
        let [mut queued, mut direct] = [World::new(), World::new()];
        let first = [&mut queued, &mut direct].map(|world| world.spawn((0_u32,)))[0];
        for value in 0..2000_u32 {
            let ((), ()) = match rng.int(0..20) {
                0 => (commands.insert(first, (value, true)), direct.insert(first, (value, true)).unwrap()),
                1 => (commands.remove::<bool>(first), _ = direct.remove_one::<bool>(first)),
                2..5 => (commands.run_on(&mut queued), ()),
                5..10 => (commands.spawn((value,)), _ = direct.spawn((value,))),
                10..15 => (commands.spawn((value, true)), _ = direct.spawn((value, true))),
                _ => (commands.spawn((false, value)), _ = direct.spawn((false, value))),
            };
        }
        commands.run_on(&mut queued);
        let rows = |world: &mut World| -> Vec<_> {
            let rows = world.query_mut::<(Entity, &u32, Option<&bool>)>().into_iter();
            rows.map(|(entity, value, flag)| (entity, *value, flag.copied())).collect()
        };
        assert_eq!(rows(&mut queued), rows(&mut direct));
    }
}
