use std::{
    any::{Any, TypeId, type_name},
    cell::{Ref, RefCell, RefMut},
};

/// Values that belong to no entity, one of each type: a score, the tile map, the camera.
///
/// Borrows are checked at run time, so a system can hold several at once, beside a query.
///
/// ```
/// # use quadrille_ecs::Resources;
/// struct Score(u32);
/// let mut resources = Resources::default();
/// resources.insert(Score(0));
/// resources.get_mut::<Score>().0 += 10;
/// assert_eq!(resources.get::<Score>().0, 10);
/// ```
#[derive(Default)]
pub struct Resources {
    pub(crate) entries: Vec<Resource>,
}

pub(crate) struct Resource {
    pub(crate) id: TypeId,
    pub(crate) type_name: &'static str,
    pub(crate) value: RefCell<Box<dyn Any>>,
}

impl Resources {
    /// Adds a value, in place of any other of its type.
    pub fn insert<T: 'static>(&mut self, value: T) {
        if let Some(mut old) = self.try_get_mut::<T>() {
            return *old = value;
        }
        let value = RefCell::new(Box::new(value) as Box<dyn Any>);
        self.entries.push(Resource { id: TypeId::of::<T>(), type_name: type_name::<T>(), value });
    }

    /// Takes the value of this type out.
    pub fn remove<T: 'static>(&mut self) -> Option<T> {
        let at = self.entries.iter().position(|entry| entry.id == TypeId::of::<T>())?;
        self.entries.remove(at).value.into_inner().downcast().ok().map(|value| *value)
    }

    /// # Panics
    /// If there is none of this type, or it is borrowed for writing.
    #[track_caller]
    pub fn get<T: 'static>(&self) -> Ref<'_, T> {
        let Some(value) = self.try_get() else { missing::<T>() };
        value
    }

    /// # Panics
    /// If there is none of this type, or it is already borrowed.
    #[track_caller]
    pub fn get_mut<T: 'static>(&self) -> RefMut<'_, T> {
        let Some(value) = self.try_get_mut() else { missing::<T>() };
        value
    }

    /// Like [`get`](Self::get), for a value that may be absent.
    #[track_caller]
    pub fn try_get<T: 'static>(&self) -> Option<Ref<'_, T>> {
        let Ok(value) = self.entry(TypeId::of::<T>())?.value.try_borrow() else { borrowed::<T>() };
        Ref::filter_map(value, |value| value.downcast_ref()).ok()
    }

    /// Like [`get_mut`](Self::get_mut), for a value that may be absent.
    #[track_caller]
    pub fn try_get_mut<T: 'static>(&self) -> Option<RefMut<'_, T>> {
        let Ok(value) = self.entry(TypeId::of::<T>())?.value.try_borrow_mut() else { borrowed::<T>() };
        RefMut::filter_map(value, |value| value.downcast_mut()).ok()
    }

    pub(crate) fn entry(&self, id: TypeId) -> Option<&Resource> {
        self.entries.iter().find(|entry| entry.id == id)
    }
}

#[track_caller]
fn missing<T>() -> ! {
    panic!(
        "there is no `{}` here: insert one while building the game. If a spawn function needs it, do so before \
         adding the levels, which spawn their first objects as they are added",
        type_name::<T>()
    )
}

#[track_caller]
fn borrowed<T>() -> ! {
    panic!("`{}` is still borrowed: drop the earlier `get` or `get_mut` first", type_name::<T>())
}

/// The simulation's [`Resources`], to read only.
#[derive(Clone, Copy)]
pub struct ResourcesView<'a>(pub(crate) &'a Resources);

impl<'a> ResourcesView<'a> {
    /// See [`Resources::get`].
    #[track_caller]
    pub fn get<T: 'static>(self) -> Ref<'a, T> {
        self.0.get()
    }

    /// See [`Resources::try_get`].
    #[track_caller]
    pub fn try_get<T: 'static>(self) -> Option<Ref<'a, T>> {
        self.0.try_get()
    }
}
