//! How each type that can be saved is written and read.

use std::{
    any::{Any, TypeId},
    marker::PhantomData,
    sync::Arc,
};

use hecs::{Archetype, Component};
use serde::{Serialize, de::DeserializeOwned};

use super::envelope::{read_values, write_value};
use crate::{
    ResourcesView,
    state::registry::{Column, Shared, SharedQueue},
    world::events::{AnyQueue, Queue, Stamp},
};

/// An engine component that crowds have, which is saved as bare little-endian words, with no field names.
pub trait Packed: Sized {
    /// Adds its words.
    fn pack(&self, bytes: &mut Vec<u8>);
    /// Takes its words off the front. `None` if they are missing or wrong.
    fn unpack(bytes: &mut &[u8]) -> Option<Self>;
}

/// Adds words to a [`Packed`] value.
#[inline]
pub fn put_words<const COUNT: usize>(bytes: &mut Vec<u8>, words: [u32; COUNT]) {
    bytes.extend_from_slice(words.map(u32::to_le_bytes).as_flattened());
}

/// Takes words off the front of a [`Packed`] value.
#[inline]
pub fn take_words<const COUNT: usize>(bytes: &mut &[u8]) -> Option<[u32; COUNT]> {
    let words = bytes.split_off(..4 * COUNT)?.as_chunks().0;
    Some(std::array::from_fn(|index| u32::from_le_bytes(words[index])))
}

/// Writes and reads runs of one type.
pub(crate) trait Format: 'static {
    type Value: Component + Clone;
    fn write(&self, values: &[Self::Value], bytes: &mut Vec<u8>) -> Result<(), String>;
    fn read(
        &self,
        bytes: &[u8],
        count: usize,
        running: ResourcesView<'_>,
    ) -> Result<Vec<Self::Value>, String>;
}

/// By its own serde implementations.
pub(crate) struct Direct<T>(pub(crate) PhantomData<T>);

impl<T: Component + Clone + Serialize + DeserializeOwned> Format for Direct<T> {
    type Value = T;

    fn write(&self, values: &[T], bytes: &mut Vec<u8>) -> Result<(), String> {
        values.iter().try_for_each(|value| write_value(value, bytes))?;
        check_reads_back::<T>(bytes, values.len())
    }

    fn read(&self, bytes: &[u8], count: usize, _: ResourcesView<'_>) -> Result<Vec<T>, String> {
        read_each(bytes, count, Ok)
    }
}

type ToForm<T, Form> = Box<dyn Fn(&T) -> Result<Form, String>>;
type FromForm<T, Form> = Box<dyn Fn(Form, ResourcesView<'_>) -> Result<T, String>>;

/// By way of another type.
pub(crate) struct Converted<T, Form> {
    pub(crate) to: ToForm<T, Form>,
    pub(crate) from: FromForm<T, Form>,
}

impl<T: Component + Clone, Form: Serialize + DeserializeOwned + 'static> Format for Converted<T, Form> {
    type Value = T;

    fn write(&self, values: &[T], bytes: &mut Vec<u8>) -> Result<(), String> {
        values.iter().try_for_each(|value| write_value(&(self.to)(value)?, bytes))?;
        check_reads_back::<Form>(bytes, values.len())
    }

    fn read(&self, bytes: &[u8], count: usize, running: ResourcesView<'_>) -> Result<Vec<T>, String> {
        read_each(bytes, count, |form| (self.from)(form, running))
    }
}

pub(crate) struct AsWords<T>(pub(crate) PhantomData<T>);

impl<T: Component + Clone + Packed> Format for AsWords<T> {
    type Value = T;

    fn write(&self, values: &[T], bytes: &mut Vec<u8>) -> Result<(), String> {
        bytes.reserve(size_of_val(values));
        values.iter().for_each(|value| value.pack(bytes));
        Ok(())
    }

    fn read(&self, mut bytes: &[u8], count: usize, _: ResourcesView<'_>) -> Result<Vec<T>, String> {
        let mut values = Vec::with_capacity(count.min(bytes.len() / 4));
        for _ in 0..count {
            values.push(T::unpack(&mut bytes).ok_or("its data is damaged")?);
        }
        Ok(values)
    }
}

/// Found now, it costs the programmer a minute. Found on loading, it costs the player the save.
fn check_reads_back<T: DeserializeOwned>(bytes: &[u8], count: usize) -> Result<(), String> {
    read_values::<T>(bytes, count, |_| Ok(())).map_err(|cause| format!("it would not load again: {cause}"))
}

fn read_each<Form: DeserializeOwned, T>(
    bytes: &[u8],
    count: usize,
    convert: impl Fn(Form) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut values = Vec::new();
    read_values(bytes, count, |form| convert(form).map(|value| values.push(value)))?;
    Ok(values)
}

/// A [`Format`] without its type, which may serve as a component, a resource or an event.
pub(crate) trait Codec {
    fn write_column(&self, archetype: &Archetype, bytes: &mut Vec<u8>) -> Result<(), String>;
    fn write_resource(&self, value: &dyn Any, bytes: &mut Vec<u8>) -> Result<(), String>;
    fn write_events(&self, queue: &dyn AnyQueue, bytes: &mut Vec<u8>) -> Result<(), String>;
    fn read_column(&self, bytes: &[u8], count: usize, running: ResourcesView<'_>) -> Result<Column, String>;
    fn read_resource(&self, bytes: &[u8], running: ResourcesView<'_>) -> Result<Shared, String>;
    fn read_events(
        &self,
        bytes: &[u8],
        stamps: &[Stamp],
        running: ResourcesView<'_>,
    ) -> Result<SharedQueue, String>;
}

impl<F: Format> Codec for F {
    fn write_column(&self, archetype: &Archetype, bytes: &mut Vec<u8>) -> Result<(), String> {
        self.write(archetype.get::<&F::Value>().as_deref().unwrap_or_default(), bytes)
    }

    fn write_resource(&self, value: &dyn Any, bytes: &mut Vec<u8>) -> Result<(), String> {
        self.write(std::slice::from_ref(value.downcast_ref().expect("a resource has its own type")), bytes)
    }

    fn write_events(&self, queue: &dyn AnyQueue, bytes: &mut Vec<u8>) -> Result<(), String> {
        let queue: &Queue<F::Value> = (queue as &dyn Any).downcast_ref().expect("a queue has its own type");
        self.write(&Vec::from_iter(queue.sent.iter().map(|sent| sent.event.clone())), bytes)
    }

    fn read_column(&self, bytes: &[u8], count: usize, running: ResourcesView<'_>) -> Result<Column, String> {
        Ok(Arc::new(self.read(bytes, count, running)?))
    }

    fn read_resource(&self, bytes: &[u8], running: ResourcesView<'_>) -> Result<Shared, String> {
        Ok(Arc::new(self.read(bytes, 1, running)?.remove(0)))
    }

    fn read_events(
        &self,
        bytes: &[u8],
        stamps: &[Stamp],
        running: ResourcesView<'_>,
    ) -> Result<SharedQueue, String> {
        let events = self.read(bytes, stamps.len(), running)?;
        Ok(Arc::new(Queue::of(events.into_iter().zip(stamps.iter().copied()))))
    }
}

pub(crate) struct Savable {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) name: &'static str,
    pub(crate) codec: Box<dyn Codec>,
}

/// The types that a game can save.
#[derive(Default)]
pub(crate) struct Savables(pub(crate) Vec<Savable>);

impl Savables {
    #[track_caller]
    pub(crate) fn add<F: Format>(&mut self, name: &'static str, format: F) {
        let id = TypeId::of::<F::Value>();
        let type_name = std::any::type_name::<F::Value>();
        match self.0.iter().find(|other| other.id == id || other.name == name) {
            None => self.0.push(Savable { id, type_name, name, codec: Box::new(format) }),
            Some(same) if same.id == id && same.name == name => {}
            Some(other) => {
                panic!(
                    "`{type_name}` cannot be saved as {name:?}: `{}` is saved as {:?}",
                    other.type_name, other.name
                )
            }
        }
    }

    pub(crate) fn of_type(&self, id: TypeId) -> Option<&Savable> {
        self.0.iter().find(|savable| savable.id == id)
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Savable> {
        self.0.iter().find(|savable| savable.name == name)
    }
}
