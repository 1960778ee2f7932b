//! Which components a world has ever held, so that a small game does not pay for queries that can find nothing.

use std::{any::TypeId, hash::BuildHasher};

use hecs::{Archetype, Component, World};
use rustc_hash::FxBuildHasher;

const WORDS: usize = 8;

/// A bit for each type of component in a world's archetypes. Types can share a bit, so only a "no" is certain.
#[derive(Clone, Copy, Default)]
pub struct Census {
    bits: [u64; WORDS],
    /// The address and count of the archetypes that were looked at. A world only ever gains archetypes.
    taken_of: (usize, usize),
}

impl Census {
    /// For a world that has not been looked at.
    pub const UNKNOWN: Self = Self { bits: [u64::MAX; WORDS], taken_of: (0, 0) };

    /// False only if no entity has a `T`.
    #[inline]
    pub fn may_have<T: 'static>(&self) -> bool {
        self.may_have_type(TypeId::of::<T>())
    }

    /// As `archetype.has`, and quicker where no entity has a `T`.
    #[inline]
    pub fn finds<T: Component>(&self, archetype: &Archetype) -> bool {
        self.may_have::<T>() && archetype.has::<T>()
    }

    #[inline]
    pub(crate) fn may_have_type(&self, id: TypeId) -> bool {
        self.has(Mark::of(id))
    }

    #[inline]
    pub(crate) fn has(&self, mark: Mark) -> bool {
        self.bits[mark.word()] & mark.bit() != 0
    }

    /// Looks again if the world has gained an archetype, or is another.
    #[inline]
    pub(crate) fn follow(&mut self, world: &World) {
        let address = world.archetypes().next().map_or(0, |first| std::ptr::from_ref(first).addr());
        let now = (address, world.archetypes().len());
        if now != self.taken_of {
            self.count(world);
            self.taken_of = now;
        }
    }

    #[cold]
    fn count(&mut self, world: &World) {
        self.bits = [0; WORDS];
        for id in world.archetypes().flat_map(|archetype| archetype.component_types()) {
            let mark = Mark::of(id);
            self.bits[mark.word()] |= mark.bit();
        }
    }
}

/// A type's bit in a [`Census`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark(u16);

impl Mark {
    #[inline]
    pub(crate) fn of(id: TypeId) -> Self {
        Self(FxBuildHasher.hash_one(id) as u16)
    }

    #[inline]
    fn word(self) -> usize {
        usize::from(self.0) / 64 % WORDS
    }

    #[inline]
    fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}
