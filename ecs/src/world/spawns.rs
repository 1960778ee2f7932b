//! Queued spawns, kept by their type.
//!
//! hecs's own buffer takes each bundle apart, and sorts and hashes its component types to put it back together.
//! A list of one type goes into its archetype as a batch.

use std::{
    any::{Any, TypeId, type_name},
    collections::VecDeque,
};

use hecs::{Bundle, Component, World};

#[derive(Default)]
pub(crate) struct Spawns {
    /// One for each type of bundle that has ever been queued.
    queues: Vec<Box<dyn Queue>>,
    /// The order of the spawns, which decides their ids: a queue, and how many come from it in a row.
    runs: Vec<(usize, usize)>,
}

trait Queue: Any + Send + Sync {
    fn spawn(&mut self, count: usize, world: &mut World);
    fn name_if_it_holds(&self, component: TypeId) -> Option<&'static str>;
}

impl<B: Bundle + Component> Queue for VecDeque<B> {
    fn spawn(&mut self, count: usize, world: &mut World) {
        world.spawn_batch(self.drain(..count)).for_each(drop);
    }

    fn name_if_it_holds(&self, component: TypeId) -> Option<&'static str> {
        B::with_static_ids(|ids| ids.contains(&component)).then(type_name::<B>)
    }
}

impl Spawns {
    pub(crate) fn push<B: Bundle + Component>(&mut self, bundle: B) {
        let holds = |index: &usize| (&*self.queues[*index] as &dyn Any).is::<VecDeque<B>>();
        match self.runs.last_mut() {
            Some((index, count)) if holds(index) => *count += 1,
            _ => {
                let index = (0..self.queues.len()).find(holds).unwrap_or_else(|| {
                    self.queues.push(Box::new(VecDeque::<B>::new()));
                    self.queues.len() - 1
                });
                self.runs.push((index, 1));
            }
        }
        let queue: &mut dyn Any = &mut *self.queues[self.runs[self.runs.len() - 1].0];
        queue.downcast_mut::<VecDeque<B>>().expect("the run's queue holds this type").push_back(bundle);
    }

    /// The type name of a bundle that has been spawned with this component.
    pub(crate) fn bundle_with(&self, component: TypeId) -> Option<&'static str> {
        self.queues.iter().find_map(|queue| queue.name_if_it_holds(component))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub(crate) fn run_on(&mut self, world: &mut World) {
        self.runs.drain(..).for_each(|(index, count)| self.queues[index].spawn(count, world));
    }
}
