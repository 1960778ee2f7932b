//! The types that a game has registered, and what can be done with each without naming it.

use std::{
    any::{Any, TypeId, type_name},
    fmt::Debug,
    sync::Arc,
};

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, EntityRef, World};
use rustc_hash::FxHashMap;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::checksum::Hashing;
use crate::{
    Checksum, Destroyed,
    world::events::{AnyQueue, Queue},
};

/// A type that can be part of a snapshot: `#[derive(Clone, Debug, Serialize)]` makes it one.
///
/// Checksums hash what it serializes, so leave no field out that affects the game.
#[diagnostic::on_unimplemented(note = "add `#[derive(Clone, Debug, serde::Serialize)]` to `{Self}`")]
pub trait State: Component + Clone + Debug + Serialize {}

impl<T: Component + Clone + Debug + Serialize> State for T {}

/// One component of a whole archetype: a `Vec<T>`.
pub(crate) type Column = Shared;

/// A copy that snapshots share, among threads too.
pub(crate) type Shared = Arc<dyn Any + Send + Sync>;

/// The events of one type, likewise.
pub(crate) type SharedQueue = Arc<dyn AnyQueue + Send + Sync>;

/// How a type was registered.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// It decides the game.
    State(Hashing),
    /// The frame phases own it. Only a seek puts it back.
    Cosmetic,
    /// It is cosmetic, and ticks write it too, so every jump back undoes what they wrote.
    Look,
    /// It holds something outside the game, and is never copied.
    Handle,
}

/// A registered type, which may serve as a component, a resource or an event.
pub(crate) struct Entry {
    pub(crate) id: TypeId,
    /// Without module paths, so that moving a type keeps checksums.
    pub(crate) name: String,
    pub(crate) role: Role,
    pub(crate) kind: Box<dyn Kind>,
}

impl Entry {
    /// Absent for the types that checksums skip.
    pub(crate) fn hashing(&self) -> Option<Hashing> {
        match self.role {
            Role::State(hashing) => Some(hashing),
            Role::Cosmetic | Role::Look | Role::Handle => None,
        }
    }

    /// The same for equal values. A cosmetic one has only its `Debug` text to go by.
    pub(crate) fn fingerprint(&self, value: &dyn Any) -> Option<Checksum> {
        match self.hashing() {
            Some(hashing) => hashing.of_one(value),
            None => Some(Checksum(xxh3_64(self.kind.describe(value).as_bytes()))),
        }
    }
}

/// The world that a restore replaces, and which of its entities keep their value of one component.
pub(crate) struct Survivors<'a> {
    pub(crate) world: &'a World,
    /// These have not released anything yet.
    pub(crate) destroyed: &'a Destroyed,
    pub(crate) keeps: &'a dyn Fn(Entity) -> bool,
}

/// What can be done with a type without naming it. The defaults are for one that is only ever a component.
pub(crate) trait Kind {
    /// Into the memory of `spare`, if that is of this type. Also returns the bytes that the copy takes.
    fn copy_column(&self, archetype: &Archetype, spare: Option<Column>) -> (Column, usize);
    fn declare(&self, batch: &mut ColumnBatchType);
    /// Writes a value for each entity: the saved one, unless it survives with its own.
    fn fill(
        &self,
        batch: &ColumnBatchBuilder,
        saved: &Column,
        entities: &[Entity],
        survivors: Option<Survivors<'_>>,
    );
    /// Overwrites the column of an archetype that holds the same entities as were saved, but for the rows that `keeps` their own.
    fn overwrite_column(&self, archetype: &Archetype, saved: &Column, keeps: Option<&dyn Fn(usize) -> bool>);
    fn describe_on(&self, entity: EntityRef<'_>) -> Option<String>;

    fn in_column<'a>(&self, _column: &'a Column, _row: usize) -> Option<&'a dyn Any> {
        None
    }

    fn in_queue<'a>(&self, _queue: &'a dyn AnyQueue, _index: usize) -> Option<&'a dyn Any> {
        None
    }

    /// As [`copy_column`](Self::copy_column), for one value.
    fn share(&self, _value: &dyn Any, _spare: Option<Shared>) -> Option<(Shared, usize)> {
        None
    }

    /// What a value holds, and shares with no other.
    fn heap_bytes_of(&self, _value: &dyn Any) -> usize {
        0
    }

    fn share_queue(&self, _queue: &dyn AnyQueue) -> Option<SharedQueue> {
        None
    }

    fn copy(&self, _value: &dyn Any) -> Option<Box<dyn Any>> {
        None
    }

    fn overwrite(&self, _live: &mut dyn Any, _saved: &dyn Any) {}

    fn describe(&self, _value: &dyn Any) -> String {
        String::new()
    }
}

/// The [`Kind`] of a type that snapshots clone. No state survives a restore, and leaving out the code for that makes every
/// game smaller.
pub(crate) struct Cloned<T, const MAY_SURVIVE: bool> {
    pub(crate) heap_bytes: Option<fn(&T) -> usize>,
}

impl<T: Component + Clone + Debug, const MAY_SURVIVE: bool> Kind for Cloned<T, MAY_SURVIVE> {
    fn copy_column(&self, archetype: &Archetype, spare: Option<Column>) -> (Column, usize) {
        let column = archetype.get::<&T>();
        let values: &[T] = column.as_deref().unwrap_or_default();
        let heap = self.heap_bytes.map_or(0, |bytes| values.iter().map(bytes).sum());
        let spare = spare.and_then(|spare| Arc::into_inner(spare.downcast::<Vec<T>>().ok()?));
        let mut copy = spare.unwrap_or_default();
        empty_and_fit(&mut copy, values.len());
        copy.extend_from_slice(values);
        (Arc::new(copy), size_of_val(values) + heap)
    }

    fn declare(&self, batch: &mut ColumnBatchType) {
        batch.add::<T>();
    }

    fn fill(
        &self,
        batch: &ColumnBatchBuilder,
        saved: &Column,
        entities: &[Entity],
        survivors: Option<Survivors<'_>>,
    ) {
        let saved = saved.downcast_ref::<Vec<T>>().expect("a column holds its own type");
        debug_assert_eq!(saved.len(), entities.len());
        if MAY_SURVIVE && let Some(Survivors { world, keeps, .. }) = survivors {
            let live = world.view::<&T>();
            let values = saved.iter().zip(entities).map(|(saved, entity)| {
                let own = live.get(*entity).filter(|_| keeps(*entity));
                own.unwrap_or(saved).clone()
            });
            write_column(batch, values);
        } else {
            write_column(batch, saved.iter().cloned());
        }
    }

    fn overwrite_column(&self, archetype: &Archetype, saved: &Column, keeps: Option<&dyn Fn(usize) -> bool>) {
        let saved = saved.downcast_ref::<Vec<T>>().expect("a column holds its own type");
        let mut live = archetype.get::<&mut T>().expect("the archetype has this type");
        if MAY_SURVIVE && let Some(keeps) = keeps {
            (0..saved.len()).filter(|row| !keeps(*row)).for_each(|row| live[row].clone_from(&saved[row]));
        } else {
            live.clone_from_slice(saved);
        }
    }

    fn describe_on(&self, entity: EntityRef<'_>) -> Option<String> {
        entity.get::<&T>().map(|value| format!("{:?}", *value))
    }

    fn in_column<'a>(&self, column: &'a Column, row: usize) -> Option<&'a dyn Any> {
        Some(column.downcast_ref::<Vec<T>>()?.get(row)?)
    }

    fn in_queue<'a>(&self, queue: &'a dyn AnyQueue, index: usize) -> Option<&'a dyn Any> {
        Some(&(queue as &dyn Any).downcast_ref::<Queue<T>>()?.sent.get(index)?.event)
    }

    fn share(&self, value: &dyn Any, mut spare: Option<Shared>) -> Option<(Shared, usize)> {
        let value = value.downcast_ref::<T>()?;
        let bytes = size_of::<T>() + self.heap_bytes_of(value);
        match spare.as_mut().and_then(Arc::get_mut) {
            Some(copy) => self.overwrite(copy, value),
            None => spare = Some(Arc::new(value.clone())),
        }
        Some((spare?, bytes))
    }

    fn heap_bytes_of(&self, value: &dyn Any) -> usize {
        self.heap_bytes.zip(value.downcast_ref()).map_or(0, |(bytes, value)| bytes(value))
    }

    fn share_queue(&self, queue: &dyn AnyQueue) -> Option<SharedQueue> {
        Some(Arc::new((queue as &dyn Any).downcast_ref::<Queue<T>>()?.clone()))
    }

    fn copy(&self, value: &dyn Any) -> Option<Box<dyn Any>> {
        Some(Box::new(value.downcast_ref::<T>()?.clone()))
    }

    fn overwrite(&self, live: &mut dyn Any, saved: &dyn Any) {
        let (live, saved) = live.downcast_mut::<T>().zip(saved.downcast_ref()).expect("both have this type");
        live.clone_from(saved);
    }

    fn describe(&self, value: &dyn Any) -> String {
        value.downcast_ref::<T>().map(|value| format!("{value:?}")).unwrap_or_default()
    }
}

/// The [`Kind`] of a component that moves from one world to the next, and is otherwise made empty.
pub(crate) struct Moved<T> {
    pub(crate) empty: fn() -> T,
}

impl<T: Component + Debug> Kind for Moved<T> {
    fn copy_column(&self, _: &Archetype, _: Option<Column>) -> (Column, usize) {
        (Arc::new(()), 0)
    }

    fn declare(&self, batch: &mut ColumnBatchType) {
        batch.add::<T>();
    }

    fn fill(
        &self,
        batch: &ColumnBatchBuilder,
        _: &Column,
        entities: &[Entity],
        survivors: Option<Survivors<'_>>,
    ) {
        let take_own = |entity: Entity| {
            let Survivors { world, destroyed, .. } = survivors.as_ref()?;
            let components = world.entity(entity).ok().or_else(|| destroyed.components(entity))?;
            components.get::<&mut T>().map(|mut own| std::mem::replace(&mut *own, (self.empty)()))
        };
        let values = entities.iter().map(|entity| take_own(*entity).unwrap_or_else(self.empty));
        write_column(batch, values);
    }

    fn overwrite_column(&self, archetype: &Archetype, _: &Column, keeps: Option<&dyn Fn(usize) -> bool>) {
        if keeps.is_none() {
            archetype.get::<&mut T>().expect("the archetype has this type").fill_with(self.empty);
        }
    }

    fn describe_on(&self, entity: EntityRef<'_>) -> Option<String> {
        entity.get::<&T>().map(|value| format!("{:?}", *value))
    }
}

/// Leaves room for just so many, so that a snapshot holds no more than it counts.
pub(crate) fn empty_and_fit<T>(values: &mut Vec<T>, count: usize) {
    values.clear();
    values.shrink_to(count);
    values.reserve_exact(count);
}

fn write_column<T: Component>(batch: &ColumnBatchBuilder, values: impl Iterator<Item = T>) {
    let mut writer = batch.writer::<T>().expect("the type was declared");
    for value in values {
        let has_room = writer.push(value).is_ok();
        debug_assert!(has_room, "the batch was sized for these entities");
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    /// In order of registration, which is the order that a checksum takes them in.
    pub(crate) entries: Vec<Entry>,
    /// Each type's place among them.
    places: FxHashMap<TypeId, usize>,
}

impl Registry {
    pub(crate) fn get(&self, id: TypeId) -> Option<&Entry> {
        self.places.get(&id).map(|place| &self.entries[*place])
    }

    /// For a type in a snapshot that has been admitted.
    pub(crate) fn admitted(&self, id: TypeId) -> &Entry {
        self.get(id).expect("an admitted snapshot holds only registered types")
    }

    /// The types that decide the game.
    pub(crate) fn hashed(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.hashing().is_some())
    }

    /// Returns whether it is new. A type keeps its first registration.
    pub(crate) fn add<T: 'static>(&mut self, role: Role, kind: impl Kind + 'static) -> bool {
        let id = TypeId::of::<T>();
        let is_new = self.get(id).is_none();
        if is_new {
            self.places.insert(id, self.entries.len());
            self.entries.push(Entry { id, name: short_name(type_name::<T>()), role, kind: Box::new(kind) });
        }
        is_new
    }
}

/// A type's name without its module paths.
pub(crate) fn short_name(path: &str) -> String {
    let pieces = path.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}
