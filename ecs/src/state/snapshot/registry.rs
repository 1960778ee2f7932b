use std::{
    any::{Any, TypeId, type_name},
    fmt::Debug,
    marker::PhantomData,
};

use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, Component, Entity, EntityRef, World};
use serde::Serialize;

use crate::{
    Cosmetic, Game,
    world::events::{AnyQueue, Queue},
};

/// A type that can be part of a snapshot: `#[derive(Clone, Debug, Serialize)]` makes it one.
///
/// Checksums hash what it serializes, so leave no field out that affects the game.
#[diagnostic::on_unimplemented(note = "add `#[derive(Clone, Debug, serde::Serialize)]` to `{Self}`")]
pub trait State: Component + Clone + Debug + Serialize {}

impl<T: Component + Clone + Debug + Serialize> State for T {}

/// One component of a whole archetype: a `Vec<T>`.
pub(crate) type Column = Box<dyn Any + Send + Sync>;
type Encode = fn(&dyn Any, &mut Vec<u8>) -> postcard::Result<()>;

/// A registered type, which may serve as a component, a resource or an event.
pub(crate) struct Entry {
    pub(crate) id: TypeId,
    /// Without module paths, so that moving a type keeps checksums.
    pub(crate) name: String,
    /// Absent for cosmetic types.
    pub(crate) encode: Option<Encode>,
    pub(crate) kind: Box<dyn Kind>,
}

/// What can be done with a type without naming it.
pub(crate) trait Kind {
    fn copy_column(&self, archetype: &Archetype) -> (Column, usize);
    fn declare(&self, batch: &mut ColumnBatchType);
    /// Writes a saved column; entities found in `keep_from` keep their value from there.
    fn fill(
        &self,
        batch: &ColumnBatchBuilder,
        column: &Column,
        entities: &[Entity],
        keep_from: Option<&World>,
    );
    fn each_in_archetype(&self, archetype: &Archetype, visit: &mut dyn FnMut(&dyn Any));
    fn in_column<'a>(&self, column: &'a Column, row: usize) -> Option<&'a dyn Any>;
    fn in_queue<'a>(&self, queue: &'a dyn AnyQueue, index: usize) -> Option<&'a dyn Any>;
    fn copy(&self, value: &dyn Any) -> Option<(Box<dyn Any>, usize)>;
    fn describe(&self, value: &dyn Any) -> String;
    fn describe_on(&self, entity: EntityRef<'_>) -> Option<String>;
}

struct Typed<T> {
    heap_bytes: Option<fn(&T) -> usize>,
    marker: PhantomData<T>,
}

impl<T: Component + Clone + Debug> Kind for Typed<T> {
    fn copy_column(&self, archetype: &Archetype) -> (Column, usize) {
        let column = archetype.get::<&T>();
        let values: &[T] = column.as_deref().unwrap_or_default();
        let heap = self.heap_bytes.map_or(0, |bytes| values.iter().map(bytes).sum());
        (Box::new(values.to_vec()), size_of_val(values) + heap)
    }

    fn declare(&self, batch: &mut ColumnBatchType) {
        batch.add::<T>();
    }

    fn fill(
        &self,
        batch: &ColumnBatchBuilder,
        column: &Column,
        entities: &[Entity],
        keep_from: Option<&World>,
    ) {
        let (Some(mut writer), Some(saved)) = (batch.writer::<T>(), column.downcast_ref::<Vec<T>>()) else {
            return;
        };
        let live = keep_from.map(World::view::<&T>);
        for (saved, entity) in saved.iter().zip(entities) {
            let value = live.as_ref().and_then(|live| live.get(*entity)).unwrap_or(saved);
            // The batch was sized for these entities, and building it checks that.
            let _ = writer.push(value.clone());
        }
    }

    fn each_in_archetype(&self, archetype: &Archetype, visit: &mut dyn FnMut(&dyn Any)) {
        archetype.get::<&T>().iter().flat_map(|column| column.iter()).for_each(|value| visit(value));
    }

    fn in_column<'a>(&self, column: &'a Column, row: usize) -> Option<&'a dyn Any> {
        Some(column.downcast_ref::<Vec<T>>()?.get(row)?)
    }

    fn in_queue<'a>(&self, queue: &'a dyn AnyQueue, index: usize) -> Option<&'a dyn Any> {
        Some(&(queue as &dyn Any).downcast_ref::<Queue<T>>()?.sent.get(index)?.event)
    }

    fn copy(&self, value: &dyn Any) -> Option<(Box<dyn Any>, usize)> {
        let value = value.downcast_ref::<T>()?;
        let bytes = size_of::<T>() + self.heap_bytes.map_or(0, |bytes| bytes(value));
        Some((Box::new(value.clone()), bytes))
    }

    fn describe(&self, value: &dyn Any) -> String {
        value.downcast_ref::<T>().map(|value| format!("{value:?}")).unwrap_or_default()
    }

    fn describe_on(&self, entity: EntityRef<'_>) -> Option<String> {
        entity.get::<&T>().map(|value| format!("{:?}", *value))
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) entries: Vec<Entry>,
}

impl Registry {
    pub(crate) fn get(&self, id: TypeId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    fn add<T: Component + Clone + Debug>(
        &mut self,
        encode: Option<Encode>,
        heap_bytes: Option<fn(&T) -> usize>,
    ) {
        if self.get(TypeId::of::<T>()).is_none() {
            let kind = Box::new(Typed { heap_bytes, marker: PhantomData });
            self.entries.push(Entry {
                id: TypeId::of::<T>(),
                name: short_name(type_name::<T>()),
                encode,
                kind,
            });
        }
    }
}

/// postcard gives the same bytes on every machine, whatever its word size or byte order.
fn encode<T: State>(value: &dyn Any, bytes: &mut Vec<u8>) -> postcard::Result<()> {
    postcard::to_io(&value.downcast_ref::<T>(), bytes).map(drop)
}

pub(crate) fn short_name(path: &str) -> String {
    let pieces = path.split_inclusive(|c: char| !(c.is_alphanumeric() || c == '_' || c == ':'));
    pieces.filter_map(|piece| piece.rsplit("::").next()).collect()
}

impl Game {
    /// Lets snapshots, checksums and the inspector handle a component, resource or event of the game's own.
    ///
    /// A game that never takes a snapshot need not register anything.
    pub fn register<T: State>(&mut self) -> &mut Self {
        self.registry.add::<T>(Some(encode::<T>), None);
        self
    }

    /// Like [`register`](Self::register), for a type whose clones hold much heap memory, which then counts toward
    /// the rewind budget.
    pub fn register_large<T: State>(&mut self, heap_bytes: fn(&T) -> usize) -> &mut Self {
        self.registry.add::<T>(Some(encode::<T>), Some(heap_bytes));
        self
    }

    /// Registers a [`Cosmetic`] component. Checksums skip it, and an entity that lives through a restore keeps it.
    pub fn register_cosmetic<T: Cosmetic + Clone + Debug>(&mut self) -> &mut Self {
        self.registry.add::<T>(None, None);
        self
    }

    /// The name and `Debug` text of each component of an entity, for inspectors. Empty if it is gone.
    pub fn inspect(&self, entity: Entity) -> Vec<(String, String)> {
        let Ok(entity) = self.sim.world.entity(entity) else { return Vec::new() };
        let described = |entry: &Entry| Some((entry.name.clone(), entry.kind.describe_on(entity)?));
        let mut components: Vec<_> = self.registry.entries.iter().filter_map(described).collect();
        let unregistered = entity.len() - components.len();
        if unregistered > 0 {
            components.push((format!("{unregistered} more"), "not registered".into()));
        }
        components
    }
}
