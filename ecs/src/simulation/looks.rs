//! Which looks recent ticks have changed. A rollback undoes those, and leaves what the frame phases did: they are not
//! going to do it again.

use std::{any::TypeId, collections::VecDeque};

use hecs::{Component, Entity, World};
use rustc_hash::FxHashSet;

use super::ROLLBACK_TICKS;
use crate::Census;

/// One component of one entity.
pub(crate) type Look = (TypeId, Entity);

#[derive(Default)]
pub(crate) struct LookChanges {
    /// For each type of look, its values before the current step.
    copies: Vec<Box<dyn Copies>>,
    /// In order of tick.
    changes: VecDeque<(u64, Look)>,
}

trait Copies {
    fn copy(&mut self, world: &mut World, census: &Census);
    fn each_changed(&self, world: &mut World, visit: &mut dyn FnMut(Look));
}

impl<T: Component + Clone + PartialEq> Copies for Vec<(Entity, T)> {
    fn copy(&mut self, world: &mut World, census: &Census) {
        self.clear();
        if !census.may_have::<T>() {
            return;
        }
        self.extend(
            world.query_mut::<(Entity, &T)>().into_iter().map(|(entity, look)| (entity, look.clone())),
        );
    }

    fn each_changed(&self, world: &mut World, visit: &mut dyn FnMut(Look)) {
        if self.is_empty() {
            return;
        }
        let now = world.view_mut::<&T>();
        for (entity, before) in self {
            if now.get(*entity) != Some(before) {
                visit((TypeId::of::<T>(), *entity));
            }
        }
    }
}

impl LookChanges {
    pub(crate) fn watch<T: Component + Clone + PartialEq>(&mut self) {
        self.copies.push(Box::new(Vec::<(Entity, T)>::new()));
    }

    pub(super) fn copy(&mut self, world: &mut World, census: &Census) {
        self.copies.iter_mut().for_each(|copies| copies.copy(world, census));
    }

    /// Compares the world with the last [`copy`](Self::copy).
    pub(super) fn note_changes(&mut self, world: &mut World, tick: u64) {
        while self.changes.pop_front_if(|(oldest, _)| *oldest + ROLLBACK_TICKS < tick).is_some() {}
        for copies in &self.copies {
            copies.each_changed(world, &mut |look| self.changes.push_back((tick, look)));
        }
    }

    /// Takes out the changes from this tick on.
    pub(crate) fn undo_from(&mut self, tick: u64) -> FxHashSet<Look> {
        let first = self.changes.partition_point(|(changed, _)| *changed < tick);
        self.changes.drain(first..).map(|(_, look)| look).collect()
    }
}
